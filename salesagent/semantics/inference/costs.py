"""What a line's goods cost: by its own columns, or by those of its product."""

from dataclasses import replace
from itertools import combinations

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.naming import CURRENCY_WORDS
from salesagent.semantics.inference.numbers import Numbers, first_numbers, read_numbers
from salesagent.semantics.inference.prices import of_one_unit, spread
from salesagent.semantics.inference.roles import with_role
from salesagent.semantics.inference.stored_amounts import added
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.inference.taxes import less_tax

_OF_ANY_COST = CURRENCY_WORDS | word_set("cost amount value cent pence unit each per line item price extended")
# One cost, worked out in several ways.
_VALUATIONS = word_set("""
    total standard std average avg last latest actual estimated est budget budgeted planned landed list fifo lifo
    previous prev prior old new next supplier vendor min max target expected invoice moving replacement
    current original base local net gross quoted purchase buy wholesale sale good sold product percent rate
    ex excl inc incl
""")


def cost_columns(place: Place | None, price: Numbers | None) -> list[Field]:
    """Where the line's "cost" is what the customer pays, so is the product's."""
    named = [item for item in with_role(place, "cost") if not price or item.words != price.field.words] if place else []
    # A maker sells at its wholesale price.
    return [item for item in named if not item.has("wholesale") or item.has("cost")] or named


def is_what_was_paid(cost: Field, revenue: Amount, tax: Numbers | None) -> bool:
    """A "cost" that is the revenue, with or without its tax, is the customer's."""
    numbers = read_numbers(cost)
    paid = [Amount.of(numbers), *([less_tax(Amount.of(numbers), tax)] if tax else [])] if numbers else []
    return any(map(revenue.agrees_with, paid))


def cost_of_the_line(own: list[Field], listed: list[Field], quantity: Numbers | None, revenue: Amount) -> Amount | None:
    """`listed` are the product's, which stand in where a line has none."""
    if not (cost := _in_all(own) or first_numbers(own, prefer="total", avoid="price")):
        return None
    is_whole = cost.field.has("total line extended")
    is_said_so = cost.field.has("unit each per") or (cost.field.has("price") and len(cost.values) < 50)
    if not (is_said_so or (not is_whole and _is_per_unit(cost, quantity, revenue))):
        return _times(cost, None)
    cost = of_one_unit(cost)
    if None in cost.sample and (usual := first_numbers(listed, prefer="unit standard")):
        remark = f"{cost.remark} (or else {usual.field.reference})"
        cost = replace(cost, sql=f"coalesce({cost.sql}, {of_one_unit(usual).sql})", remark=remark)
    return _times(cost, quantity)


def listed_cost(on_the_day: Numbers | None, listed: list[Field], quantity: Numbers | None) -> Amount | None:
    cost = _in_all(listed) or first_numbers(listed, prefer="unit standard")
    cost = on_the_day or (cost and of_one_unit(cost))
    return _times(cost, quantity) if cost else None


def _times(cost: Numbers, quantity: Numbers | None) -> Amount:
    amount = Amount("cost", cost.sql, cost.field.reference + cost.remark)
    return amount.times(quantity) if quantity else amount


def _in_all(items: list[Field]) -> Numbers | None:
    """Such as those of paper and of outwork, where no column holds their total."""
    columns = list(filter(None, map(read_numbers, items)))
    kinds = [frozenset(column.field.words) - _OF_ANY_COST for column in columns]
    is_alike = len({column.field.has("unit each per") for column in columns}) == 1
    if len(set(kinds)) < max(2, len(columns)) or not is_alike or any(not k or k & _VALUATIONS for k in kinds):
        return None
    if any(_are_about_equal(one, other) for one, other in combinations(columns, 2)):
        return None
    others = "".join(f" plus {column.field.column.name}" for column in columns[1:])
    whole = added(columns)
    return replace(columns[0], sql=whole.sql, sample=list(whole.sample), remark=others)


def _are_about_equal(one: Numbers, other: Numbers) -> bool:
    """Then they are more likely one cost at two times than two parts of it."""
    shares = [a / b for a, b in zip(one.sample, other.sample, strict=True) if a and b]
    return bool(shares) and sum(0.8 < share < 1.25 for share in shares) > 0.8 * len(shares)


def _is_per_unit(cost: Numbers, quantity: Numbers | None, revenue: Amount) -> bool:
    """Under the right reading, cost is a steadier share of revenue, whatever the quantity."""
    rows = zip(cost.sample, revenue.sample, quantity.sample if quantity else (), strict=False)
    shares = [(spent / earned, count) for spent, earned, count in rows if spent and count and earned and earned > 0]
    return bool(shares) and spread([share * count for share, count in shares]) < spread([s for s, _ in shares])
