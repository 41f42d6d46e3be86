"""Finds the table that records the sales, and the order that each of its rows belongs to."""

from salesagent.semantics.inference.joins import Joins
from salesagent.semantics.inference.naming import CONCEPTS, concept_of
from salesagent.semantics.inference.roles import amount_rank, with_role
from salesagent.semantics.inference.survey import Field, Place, Survey

LINE_WORDS = {"line", "item", "detail", "entry", "row"}
_NOT_SALES = {
    "supplier", "vendor", "procurement", "expense", "salary", "payroll", "cart", "wishlist", "quote", "quotation",
    "return", "refund", "target", "budget", "quota", "forecast", "goal", "inventory", "stock", "price", "commission",
    "shipment", "po", "credit", "tax", "discount", "promotion", "demand",
}  # fmt: skip
_COPIES = {
    "legacy",
    "archive",
    "old",
    "backup",
    "bak",
    "staging",
    "tmp",
    "temp",
    "copy",
    "summary",
    "agg",
    "test",
    "log",
}
_LEAST_SCORE = 5


def candidates(survey: Survey, joins: Joins) -> list[tuple[int, Place]]:
    """Tables that may hold sales, likeliest first."""
    places = [Place(survey, table) for table in survey.tables]
    scored = sorted(((_score(place, len(places)), place) for place in places), key=lambda pair: -pair[0])
    scored = [pair for pair in scored[:8] if pair[0] >= _LEAST_SCORE]
    # Lines come before their header, whose total says nothing about products.
    return sorted(
        scored,
        key=lambda pair: (
            -max(
                [pair[0]]
                + [
                    score + 1
                    for score, other in scored
                    if with_role(pair[1], "quantity")
                    and is_header(other)
                    and any(link[1] is other.table for link in joins.links(pair[1].table))
                ]
            )
        ),
    )


def _score(place: Place, tables: int) -> int:
    words = set(place.words)
    amounts = [amount_rank(item) for item in with_role(place, "amount")]
    quantity, price = bool(with_role(place, "quantity")), bool(with_role(place, "price"))
    refers_to = {concept_of(item.stem) for item in place.fields if item.is_key and item.stem != place.words}
    is_sale = bool(words & (CONCEPTS["order"] | {"revenue"})) or (bool(words & LINE_WORDS) and "order" in refers_to)
    if not (amounts or price or (quantity and is_sale)):
        return 0
    is_dated = any(item.column.kind == "date" or item.has("date month year time") for item in place.fields)
    buys = (
        bool(words & _NOT_SALES) or {"purchase", "order"} <= words or ("supplier" in refers_to and "purchase" in words)
    )
    is_thing = (
        place.concept in ("customer", "product", "rep", "store", "supplier")
        and not is_sale
        and "order" not in refers_to
    )
    return (
        5 * is_sale
        + 3 * (tables == 1)
        + 2 * (max(amounts, default=0) >= 4)
        + 2 * bool(amounts or (quantity and price))
        + quantity
        + (is_dated or "order" in refers_to)
        + len(refers_to & {"customer", "product", "order"})
        + 2 * ("payment" in words and "customer" in refers_to)
        - 12 * buys
        - 8 * (is_thing and tables > 1)
        - 3 * ("payment" in words and is_sale)
        - 4 * bool(words & _COPIES)
        - 5 * ("view" in place.table.kind) * any(table.kind == "table" for table in place.survey.tables)
    )


def is_header(place: Place) -> bool:
    return place.concept == "order"


def header_of(fact: Place, places: list[Place]) -> Place | None:
    return next((place for place in places if place.parent is fact and is_header(place)), None)


def order_key(fact: Place) -> Field | None:
    """In a table with no header: the column that tells one order from another."""
    named = [
        item
        for item in fact.fields
        if concept_of(item.stem) == "order" and (item.is_key or len(item.words) == 1) and item.column.kind != "date"
    ]
    named = [item for item in named if item.is_key or item.words != ("sale",)]
    # In a table of sales that has an order number, sale_id is the line's.
    return min(named, key=lambda item: (item.variety == 1, not item.has("order")), default=None)


def is_of_the_order(item: Field, key: Field | None) -> bool:
    """Whether a column holds the order's value, on all of its lines or on the first, and not the line's own."""
    if key is None:
        return False
    lines: dict[object, list[object]] = {}
    for order, value in zip(key.sample, item.sample, strict=True):
        lines.setdefault(order, []).append(value)
    several = [values for values in lines.values() if len(values) > 1 and any(values)]
    alike = [values for values in several if len({value for value in values if value not in (None, "")}) == 1]
    return len(several) >= 2 and len(alike) >= 0.95 * len(several)
