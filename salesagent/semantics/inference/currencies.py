"""Sales in several currencies, where the rows hold a converted amount or the rate to convert by."""

import re

from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.metrics import drop_metrics
from salesagent.semantics.inference.naming import CURRENCY_WORDS
from salesagent.semantics.inference.numbers import Numbers, first_numbers, read_numbers
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.survey import Field
from salesagent.semantics.model import Inferred

# By the worth of one unit, which shows whether a rate multiplies or divides. Those of a group are too close.
_BY_WORTH = (
    "KWD BHD OMR", "GBP", "EUR CHF", "USD", "CAD AUD NZD SGD", "PLN AED SAR ILS MYR BRL RON", "DKK CNY HKD SEK NOK",
    "MXN ZAR CZK THB", "INR PHP", "JPY", "HUF", "KRW CLP", "IDR VND",
)  # fmt: skip
_RANKS = {code: rank for rank, group in enumerate(_BY_WORTH) for code in group.split()}


def convert_at_stored_rates(star: Star, found: Inferred) -> None:
    """Only where one currency has the rate 1 throughout, and the other rates are plainly to it or from it."""
    fields = [item for place in star.sale_tables for item in place.fields]
    named = star.currency_of(star.sale_tables)
    listed = [place.via[0] for place in star.lookups if [item.sql for item in place.key] == [named]]
    code = next((item for item in fields if item.sql == named or item in listed), None)
    rates = [item for item in code.place.fields if _is_a_rate(item)] if code else []
    if not (code and len(rates) == 1 and (rate := read_numbers(rates[0])) and (read := _base_and_way(code, rate))):
        return
    if any(item.has("customer") for item in (code, rate.field)):  # only what the amounts were shown in
        return
    base, operator = read
    own, is_missing = {place.name for place in star.sale_tables}, f"coalesce({rate.sql}, 0) <= 0"
    if code.place is not star.sale_tables[-1] or not _is_in_the_orders_currency(
        found.metrics["revenue"].sum, star, base
    ):
        return
    literal = code.place.survey.dialect.literal(base)
    lacking = f"SELECT 1 FROM {code.place.source} WHERE {is_missing} AND upper({code.sql}) <> {literal} LIMIT 1"
    if code.place.survey.rows(lacking, scans=[code.place]) != []:
        return
    factor = f"{code.place.survey.dialect.fraction(1)} {operator} coalesce(nullif({rate.sql}, 0), 1)"
    unknown = set()
    for name, metric in found.metrics.items():
        if metric.unit == "money" and metric.fact in own and _is_in_the_orders_currency(metric.sum, star, base):
            if "cost" in name:
                unknown.add(name)  # it is as often kept in the books' currency as in the order's
            else:
                metric.sum = f"({metric.sum}) * {factor}"
                metric.description = f"{metric.description}, converted to {base} by {rate.field.column.name}"
    _drop(unknown, found)
    found.currency = base
    for name in own:
        found.facts[name].currency = None
    for dimension in (d for name, d in found.dimensions.items() if d.sql == code.sql or "currency" in name):
        dimension.only_when_named = True  # "in GBP" then speaks of the amounts


def at_an_unexplained_rate(star: Star) -> list[Amount]:
    """With no currency beside it, nothing shows which way a rate converts, or whether it has been applied."""
    fields, amount = [item for place in star.sale_tables for item in place.fields], star.money.readings[0]
    rate = first_numbers([item for item in fields if _is_a_rate(item)])
    is_open = not (star.money.currency or star.currency_of(star.sale_tables) or any(f.has("currency") for f in fields))
    if not (rate and is_open and len(set(rate.values)) > 1 and _is_in_the_orders_currency(amount.sql, star, "")):
        return []
    factor, name = f"coalesce(nullif({rate.sql}, 0), 1)", rate.field.column.name
    return [
        Amount("times_the_rate", f"({amount.sql}) * {factor}", f"{amount.words}, times {name}"),
        Amount("over_the_rate", f"({amount.sql}) / {factor}", f"{amount.words}, divided by {name}"),
    ]


def _is_a_rate(item: Field) -> bool:
    is_named_so = item.has("fx exchange exch xrate forex") or (item.has("rate") and item.has("currency conversion"))
    is_to_one = item.has("rate") and bool({"base", *CURRENCY_WORDS} & set(item.words)) and item.has("to")
    return (is_named_so or is_to_one) and item.column.kind == "number" and not (item.is_key or item.has("date gain"))


def _base_and_way(code: Field, rate: Numbers) -> tuple[str, str] | None:
    rows = {(str(name).upper(), value) for name, value in zip(code.sample, rate.sample, strict=True) if name}
    foreign = {(name, value) for name, value in rows if value and value != 1}
    bases = {name for name, _ in rows} - {name for name, _ in foreign}
    if len(bases) != 1 or not foreign or (base := bases.pop()) not in _RANKS:
        return None
    if any(abs(_RANKS.get(name, _RANKS[base]) - _RANKS[base]) >= 6 and 0.1 < value < 10 for name, value in foreign):
        return None  # a rate for a hundred yen
    is_to_base = {
        (value > 1) == (_RANKS[name] < _RANKS[base])
        for name, value in foreign
        if name in _RANKS and _RANKS[name] != _RANKS[base]
    }
    return (base, "*" if is_to_base.pop() else "/") if len(is_to_base) == 1 else None


def _is_in_the_orders_currency(sql: str | None, star: Star, base: str) -> bool:
    """A product's price or cost is in the books' currency, and so is an amount that is named for them."""
    in_the_books = (
        f for p in star.sale_tables for f in p.fields if f.has(f"base home company functional reporting {base.lower()}")
    )
    elsewhere = [*in_the_books, *(item for place in star.lookups for item in place.fields)]
    return bool(sql) and not any(re.search(rf"(?<!\w){re.escape(item.sql)}(?!\w)", sql or "") for item in elsewhere)


def drop_unconverted(star: Star, found: Inferred) -> None:
    """Where revenue has been converted, the amounts beside it may not have been, and would add different currencies."""
    fields = [item for place in star.sale_tables for item in place.fields]
    converted = [item.sql for item in fields if star.money.currency and item.has(star.money.currency.lower())]
    if not any(sql in star.money.readings[0].sql for sql in converted):
        return
    if not any(item.has("currency") and not item.has("rate") and len(set(item.values)) > 1 for item in fields):
        return
    mixed = {
        name
        for name, metric in found.metrics.items()
        if metric.unit == "money"
        and metric.fact in {place.name for place in star.sale_tables}
        and not any(sql in metric.aggregate[1] for sql in converted)
    }
    _drop(mixed, found)


def _drop(names: set[str], found: Inferred) -> None:
    offered = {name for doubt in found.doubts for option in doubt.options for name in option.metrics.values()}
    drop_metrics(found, names - offered, kept=offered)
