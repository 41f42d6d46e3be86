"""What a line's amount holds that is no revenue, as a column elsewhere shows: tax, or all of it, if it was free."""

from collections.abc import Callable
from dataclasses import replace

from salesagent.semantics.inference import flags
from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.roles import role_of
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.taxes import tax_rate_of

_INCLUDING = "incl inc including include included inclusive"


def take_out_included_tax(star: Star) -> None:
    """Where a name or a flag says that it is in the price, and only its rate is stored."""
    fields, revenue = [item for place in star.sale_tables for item in place.fields], star.money.readings[0]
    rate = next(filter(None, map(tax_rate_of, filter(None, [*star.sale_tables, star.product]))), None)
    if (
        not rate
        or ", less tax" in revenue.words
        or any(f.has("tax vat") and f.sql in revenue.sql for f in fields if role_of(f) == "extra")
    ):
        return
    named = [
        item
        for item in fields
        if item.has(_INCLUDING) and (item.has("tax vat") or item.words[-1] in _INCLUDING.split())
    ]
    if switch := next((item for item in named if flags.is_yes_or_no(item)), None):
        share, words = f"CASE WHEN {flags.is_set(switch)} THEN {rate.sql} END", f" where {switch.column.name} says so"
    elif any(item.sql in revenue.sql for item in named):
        share, words = rate.sql, ""
    else:
        return
    _change(
        star,
        lambda sql: f"({sql}) / ({star.fact.survey.dialect.fraction(1)} + coalesce({share}, 0))",
        f", less tax at {rate.field.column.name}{words}",
    )


def zero_free_lines(star: Star) -> None:
    """They may keep their usual price. Their goods and their cost still count."""
    for item in (item for place in star.sale_tables for item in place.fields):
        if is_free := flags.free_of_charge(item):
            _change(
                star,
                lambda sql: f"CASE WHEN {is_free} THEN 0 ELSE {sql} END",
                f", but nothing for rows that are free by {item.column.name},",
            )
            return


def _change(star: Star, sql: Callable[[str], str], words: str) -> None:
    def changed(amount: Amount) -> Amount:
        return replace(amount, sql=sql(amount.sql), words=amount.words + words)

    star.money.readings = list(map(changed, star.money.readings))
    star.money.discounts = star.money.discounts and changed(star.money.discounts)
