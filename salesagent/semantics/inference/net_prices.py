"""A line's discount may only record what has come off its price already. The product's usual price shows that."""

from dataclasses import replace
from statistics import median

from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.numbers import first_numbers
from salesagent.semantics.inference.roles import with_role
from salesagent.semantics.inference.star import Star

_COMPARED_LINES = 1_000
_LEAST_LINES = 10


def keep_as_charged(star: Star) -> None:
    money = star.money
    price, priced, given = money.price, money.priced, money.discounts
    if not (price and priced and given and len(money.readings) == 1):
        return
    count, one = money.quantity.sql if money.quantity else "1", star.fact.survey.dialect.fraction(1)
    ways = [
        given.sql,
        f"({given.sql}) * {count}",  # it was on each unit
        f"{one} * ({given.sql}) * {priced.sql} / nullif({priced.sql} - ({given.sql}), 0)",  # it was a rate
    ]
    as_stored, *as_restored = _misfits(star, [priced.sql, *(f"{priced.sql} + {way}" for way in ways)], count)
    best = min(as_restored)
    is_named_so = price.field.has("discounted") or {"after", "discount"} <= set(price.field.words)
    if 8 * best < as_stored or (is_named_so and not as_stored < best):
        money.readings = [replace(priced, words=f"{priced.words}, which is after discounts,")]
        way = ways[as_restored.index(best)] if best < as_stored else ways[2 * given.words.startswith("the rate")]
        money.discounts, money.priced = Amount(given.name, way, given.words), None


def _misfits(star: Star, amounts: list[str], count: str) -> list[float]:
    """For each amount, how far the discounted lines typically lie from their product's usual price."""
    assert star.money.discounts
    listed = first_numbers(with_role(star.product, "price")) if star.product else None
    wares = [*(star.product.key if star.product else ()), *(f for f in star.fact.fields if f.has("product sku item"))]
    known = [wares[0].sql if wares else "0", listed.sql if listed else "0", count, star.money.discounts.sql]
    lines = star.first_rows(", ".join([*known, *amounts]), None, _COMPARED_LINES)
    rows = [(ware, *(float(value or 0) for value in row)) for ware, *row in lines if row[1] and row[3]]
    ever_undiscounted = {ware for ware, _, _, off, *_ in rows if wares and not off}
    usual: dict[object, float] = {}  # the latest before each line, since prices rise
    gaps = []
    for ware, on_the_list, units, off, *tried in rows:
        if not off:
            usual[ware] = tried[0] / units
        elif full := usual.get(ware) if ware in ever_undiscounted else on_the_list:
            gaps.append([abs(amount / units / full - 1) for amount in tried])
    # A floor, so that rounding to the cent decides nothing.
    return [median(each) + 0.001 for each in zip(*gaps, strict=True)] if gaps[_LEAST_LINES:] else [1] * len(amounts)
