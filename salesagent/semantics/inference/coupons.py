"""The rate of a coupon that a sale refers to, which its prices may or may not have had taken off."""

from dataclasses import replace

from salesagent.semantics.inference.discounts import is_named_as_rate, read_discount
from salesagent.semantics.inference.naming import concept_of
from salesagent.semantics.inference.numbers import first_numbers
from salesagent.semantics.inference.prices import find_price
from salesagent.semantics.inference.roles import with_role
from salesagent.semantics.inference.star import Star

_OFFERS = frozenset({"coupon", "voucher", "promo", "promotion", "discount", "offer", "campaign"})
_NEARLY = 0.25
_ENOUGH_LINES = 100
_MOST_COMPARED = 20_000


def take_off(star: Star) -> None:
    """Or, if the prices do not tell, offer both readings."""
    money, price = star.money, find_price(star.fact)
    offers = (p for p in star.lookups if p.parent in star.sale_tables and _OFFERS.intersection(p.words))
    rates = filter(None, (first_numbers(with_role(place, "discount")) for place in offers))
    rate = next(filter(is_named_as_rate, rates), None)
    if not (price and rate and price.sql in money.readings[0].sql):
        return
    (discount,), gross = read_discount(rate, None, None, []), replace(money.readings[0], sample=())
    in_the_prices = _share_in_the_prices(star, discount.value.sql)
    if in_the_prices is not None and abs(in_the_prices) < _NEARLY:
        money.readings, money.discounts = [discount.taken_off(gross)], discount.given_away(gross)
    elif in_the_prices is None or abs(in_the_prices - 1) > _NEARLY:
        money.readings.append(discount.taken_off(gross))


def _share_in_the_prices(star: Star, rate: str) -> float | None:
    """0 if a product costs the same with a discount as without, and 1 if it costs that rate less."""
    named = [f for f in star.fact.fields if concept_of(f.stem) == "product" or f.words in (("title",), ("name",))]
    wares, price = star.product.key if star.product else named, find_price(star.fact)
    if not (wares and price):
        return None
    lines = (
        f"SELECT {wares[0].sql} AS ware, {price.sql} AS paid, {rate} AS off "
        f"{star.source_for(rate)} LIMIT {_MOST_COMPARED}"
    )
    sql = (
        "SELECT count(CASE WHEN off > 0 THEN 1 END), avg(CASE WHEN off > 0 THEN paid END), "
        f"avg(CASE WHEN off = 0 THEN paid END), sum(off) FROM ({lines}) AS lines GROUP BY ware"
    )
    rows = [list(map(float, row)) for row in star.fact.survey.rows(sql, scans=star.sale_tables) or [] if all(row)]
    if sum(count for count, *_ in rows) < _ENOUGH_LINES:
        return None
    return sum(count * (1 - paid / usual) for count, paid, usual, _ in rows) / sum(row[3] for row in rows)
