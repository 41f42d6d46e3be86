"""What a line's amount holds that is no revenue, as a column elsewhere shows: tax, or all of it, if it was free."""

from dataclasses import replace

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference import flags
from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.numbers import first_numbers, is_tax_rate
from salesagent.semantics.inference.quantities import time_charged
from salesagent.semantics.inference.roles import taxes_in, with_role
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.taxes import is_taxed, less_tax, tax_rate_of
from salesagent.semantics.inference.totals import by_order, mostly_equal, totals_of

_OF_A_HIRE = word_set("day night week month hire hired rental rented number of billed charged duration")
_SURCHARGES = "rush surge express priority urgent urgency peak premium overtime weekend holiday price rate"
_INCLUDING = "incl inc including include included inclusive"


def take_out_included_tax(star: Star) -> None:
    """Where a name or a flag says that it is in the price, and only its rate is stored."""
    fields, revenue = [item for place in star.sale_tables for item in place.fields], star.money.readings[0]
    tables_of_rates = [place for place in star.lookups if {"tax", "vat"} & set(place.words)]
    rate = next(filter(None, map(tax_rate_of, filter(None, [*star.sale_tables, *tables_of_rates, star.product]))), None)
    taxes = [f for place in star.sale_tables for f in taxes_in(place) if not (rate and rate.field is f)]
    if not rate or star.money.readings[1:] or any(item.sql in revenue.sql for item in (rate.field, *taxes)):
        return
    named = [f for f in fields if f.has(_INCLUDING) and (f.has("tax vat") or f.words[-1] in ("inc", "incl"))]
    is_vat = (
        "tax" not in rate.field.column.name.lower() + rate.field.place.name.lower()
        or rate.field.place in tables_of_rates
    )
    if is_vat and not (taxes or any(f.has("discount net") for f in fields)):  # or "gross" may be before those
        named += [item for item in fields if item.has("gross")]
    # The flag speaks of the prices. An amount beside them has been worked out with it in mind.
    is_priced = not with_role(star.fact, "amount") and not any(
        f.has("net ex excl") and f.sql in revenue.sql for f in fields
    )
    if switch := next((f for f in named if is_priced and f.has("tax vat") and flags.is_yes_or_no(f)), None):
        share, words = f"CASE WHEN {flags.is_set(switch)} THEN {rate.sql} END", f" where {switch.column.name} says so"
    elif any(item.sql in revenue.sql for item in named):
        share, words = rate.sql, ""
    else:
        return
    one = star.fact.survey.dialect.fraction(1)
    _change(star, f"({{}}) / ({one} + coalesce({share}, 0))", f", less tax at {rate.field.column.name}{words}")


def take_out_the_orders_tax(star: Star) -> None:
    """Where the lines come to a total that has the header's tax in it."""
    taxes = taxes_in(star.header) if star.header else []
    if not (star.header and (tax := first_numbers(taxes)) and len(star.money.readings) == 1) or is_tax_rate(tax):
        return
    for total in totals_of(star.header)[:3]:
        whole = Amount.of(total)
        if is_taxed(less_tax(whole, tax), tax, None) and not is_taxed(whole, tax, None):
            rows = by_order(star, [star.money.readings[0].sql], [total.sql, tax.sql])
            if (pairs := [(row[0], row[1]) for row in rows if row[2]]) and mostly_equal(pairs):
                one = star.fact.survey.dialect.fraction(1)
                share = f"coalesce({one} * {tax.sql} / nullif({total.sql}, 0), 0)"
                _change(star, f"({{}}) * (1 - {share})", f", less its part of {tax.field.reference}")
                return


def multiply_by_the_orders_span(star: Star) -> None:
    """A line's weekly rate is due for each of the weeks that its hire lasts."""
    price = star.money.price
    if not (star.header and price) or with_role(star.fact, "amount") or time_charged(star.fact, price):
        return
    span = time_charged(star.header, price) if price.field.has("per daily nightly weekly monthly") else None
    if span and set(span.field.words) <= _OF_A_HIRE:
        _change(star, f"({{}}) * {span.sql}", f", times {span.field.reference}")


def multiply_by_a_surcharge(star: Star) -> None:
    """Such as a rush_multiplier of 1 or 1.5, where no amount is stored."""
    named = (f for f in star.fact.fields if f.has("multiplier mult factor") and f.has(_SURCHARGES))
    factor = first_numbers(list(named)) if star.money.price and not with_role(star.fact, "amount") else None
    if factor and min(factor.values) == 1 < max(factor.values) <= 5:
        _change(star, f"({{}}) * coalesce({factor.sql}, 1)", f", times {factor.field.column.name}")


def zero_free_lines(star: Star) -> None:
    """They may keep their usual price. Their goods and their cost still count."""
    for item in (item for place in star.sale_tables for item in place.fields):
        if is_free := flags.free_of_charge(item):
            _change(
                star,
                f"CASE WHEN {is_free} THEN 0 ELSE {{}} END",
                f", but nothing for rows that are free by {item.column.name},",
            )
            return


def _change(star: Star, around: str, words: str) -> None:
    """`around` has {} for the amount."""

    def changed(amount: Amount) -> Amount:
        return replace(amount, sql=around.replace("{}", amount.sql, 1), words=amount.words + words)

    star.money.readings = list(map(changed, star.money.readings))
    star.money.discounts = star.money.discounts and changed(star.money.discounts)
