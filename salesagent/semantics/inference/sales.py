"""Finds the table that records the sales, and the order that each of its rows belongs to."""

from itertools import chain

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.dates import find_date
from salesagent.semantics.inference.joins import Joins
from salesagent.semantics.inference.naming import CONCEPTS, PIECES_OF_BUSINESS, THINGS, concept_of, table_words
from salesagent.semantics.inference.partners import keys_to_orders
from salesagent.semantics.inference.roles import amount_rank, role_of, with_role
from salesagent.semantics.inference.survey import LINE_WORDS, Field, Place, Survey

_NOT_SALES = word_set("""
    supplier vendor procurement expense salary payroll cart wishlist quote quotation return refund target budget quota
    forecast goal inventory stock price commission shipment po credit tax discount promotion demand balance
    estimate basket
""")
_COPIES = word_set("legacy archive old backup bak staging tmp temp copy summary agg test log")
_LASTING = word_set("subscription contract membership policy lease agreement plan card vehicle address")
_LEAST_SCORE = 5


def candidates(survey: Survey, joins: Joins) -> list[tuple[int, Place]]:
    """Tables that may hold sales, each with its score, likeliest first."""
    scores = {place: _score(place) for place in (Place(survey, table) for table in survey.tables)}
    likely = [
        place for place in sorted(scores, key=scores.__getitem__, reverse=True)[:8] if scores[place] >= _LEAST_SCORE
    ]

    unnamed = [place for place, score in scores.items() if 0 < score < _LEAST_SCORE and _looks_like_sales(place)]
    likely += sorted(unnamed, key=lambda place: -len(place.fields[0].sample))[:2] if not likely else []

    def standing(place: Place) -> int:
        """Lines come before their header, whose total says nothing about products."""
        if not (with_role(place, "quantity") or LINE_WORDS & set(place.words)):
            return scores[place] - 4 * settles_an_order(place)
        referred = {link.table for link in joins.links(place.table)}
        return max(
            [
                scores[place],
                *(
                    scores[o] + 1
                    for o in likely
                    if o.table in referred
                    and (o.concept == "order" or LINE_WORDS & set(place.words) or _is_part_of(place, o))
                ),
            ]
        )

    return [(scores[place], place) for place in sorted(likely, key=standing, reverse=True)]


def _looks_like_sales(place: Place) -> bool:
    """Under any name, such as Day Book: dated amounts, with a buyer, a discount, or a price for each of something."""
    has_money = with_role(place, "amount") or (with_role(place, "price") and with_role(place, "quantity"))
    has_buyer = any(concept_of(tuple(w for w in item.stem if w != "name")) == "customer" for item in place.fields)
    is_sold = has_buyer or with_role(place, "discount") or (with_role(place, "price") and with_role(place, "quantity"))
    is_bought = not has_buyer and any(item.has("supplier vendor payee employee") for item in place.fields)
    return bool(has_money and is_sold and not is_bought and place.concept not in THINGS and find_date([place]).date)


def _is_part_of(place: Place, other: Place) -> bool:
    """As job_charges are of jobs."""
    return place.words[:-1] == other.words


def settles_an_order(place: Place) -> bool:
    """As a table of receipts does, whose rows each say what was paid for an invoice."""
    is_of_an_order = any(
        f.is_key and f.stem not in ((), place.words) and concept_of(f.stem) in ("order", None) for f in place.fields
    )
    is_money_in = any(item.has("paid received") for item in with_role(place, "amount")[:1])
    return is_of_an_order and (is_money_in or place.words[-1] in ("payment", "receipt"))


def _score(place: Place) -> int:
    words, tables = set(place.words), place.survey.tables
    amounts = [amount_rank(item) for item in with_role(place, "amount")]
    quantity, price = bool(with_role(place, "quantity")), bool(with_role(place, "price"))
    refers_to = {concept_of(item.stem) for item in place.fields if item.is_key and item.stem != place.words}
    is_line = bool(words & LINE_WORDS) and ("order" in refers_to or (quantity and len(words) > 1))
    is_line |= (
        place.words[-1] in LINE_WORDS - {"item"} and len(words) > 1 and bool(price or amounts) and bool(refers_to)
    )
    is_line |= (quantity or price) and refers_to >= {"order", "product"}
    is_line |= quantity and price and any(item.is_key and item.stem == place.words[:-1] != () for item in place.fields)
    is_sale = is_line or bool(words & (CONCEPTS["order"] | {"revenue", "pos"}))
    is_sale |= place.words[-1] in PIECES_OF_BUSINESS and "customer" in refers_to
    if not (amounts or price or (quantity and is_sale) or (is_line and refers_to >= {"order", "product"})):
        return 0
    is_dated = any(item.column.kind == "date" or item.has("date month year time") for item in place.fields)
    is_buying = {"purchase", "order"} <= words or ("supplier" in refers_to and "purchase" in words)
    is_buying |= (
        "purchase" in words and "customer" not in refers_to and any("sale" in table_words(t.name) for t in tables)
    )
    is_thing = place.concept in THINGS and not is_sale and "order" not in refers_to
    named = {concept_of(tuple(word for word in item.words if word != "name")) for item in place.fields}
    is_ledger = bool(named & {"customer", "product"}) and any(item.column.kind == "date" for item in place.fields)
    points = [
        (5, is_sale),
        (3, len(tables) == 1 or (is_ledger and not is_sale)),
        (2, max(amounts, default=0) >= 4),
        (2, bool(amounts) or (quantity and price)),
        (1, quantity),
        (1, is_dated or "order" in refers_to),
        (len(refers_to & {"customer", "product", "order", "rep", "store"}), True),
        (-3 if is_sale else 2, "payment" in words and (is_sale or "customer" in refers_to)),
        (-12, is_buying or bool(words & _NOT_SALES)),
        (-8, is_thing and len(tables) > 1),
        (-4, bool(words & _COPIES) and not all(_COPIES & set(table_words(table.name)) for table in tables)),
        (-5, "view" in place.table.kind and any(table.kind == "table" for table in tables)),
    ]
    return sum(value for value, applies in points if applies)


def header_of(fact: Place, places: list[Place]) -> Place | None:
    """By its name, because the fact is named as its lines, or because the customer is known through it."""
    parents = [
        p for p in places if p.parent is fact or (p.parent and p.parent.parent is fact and keys_to_orders(p.parent))
    ]
    parents = [place for place in parents if not keys_to_orders(place)]
    keyed = (p for p in parents if p.key[1:] and fact.table.primary_key and _is_a_customers_document(p, fact))
    stem = tuple(word for word in fact.words if word not in LINE_WORDS)
    if stem == fact.words and any(_is_part_of(fact, place) and place.concept not in THINGS for place in parents):
        stem = stem[:-1]
    named = (place for place in parents if stem != fact.words and set(place.words) - {"header"} == set(stem))
    akin = (
        place
        for place in parents
        if stem not in ((), fact.words) and place.words[: len(stem)] == stem and not place.concept
    )
    is_line = fact.concept != "order" and not any(place.concept == "customer" for place in parents)
    events = (place for place in parents if is_line and _is_a_customers_event(place, places))
    return next(chain(named, keyed, (place for place in parents if place.concept == "order"), akin, events), None)


def _is_a_customers_document(place: Place, fact: Place) -> bool:
    """Whose key, with a line's number, is the fact's."""
    is_part = {item.column.name for item in place.via} < set(fact.table.primary_key)
    parties = (item for item in place.fields if item.is_key and item not in place.key)
    return is_part and any(concept_of(item.stem) == "customer" for item in parties)


def _is_a_customers_event(place: Place, places: list[Place]) -> bool:
    """Such as a stay or a job, whose charges the fact holds. A subscription outlasts any one sale."""
    is_dated = any(item.column.kind == "date" or item.has("date on at") for item in place.fields)
    has_customer = any(other.parent is place and other.concept == "customer" for other in places)
    is_named = any(item.has("name title") for item in place.fields)
    return is_dated and has_customer and not (place.concept or is_named or place.words[-1] in _LASTING)


def order_key(fact: Place) -> Field | None:
    """In a table with no header: the column that tells one order from another."""
    named = [
        item
        for item in fact.fields
        if concept_of(item.stem) == "order"
        and item.column.kind != "date"
        and not role_of(item)
        and (item.values or not item.sample)
        and (item.is_key or (len(item.words) == 1 and item.words != ("sale",)))
    ]
    first = fact.fields[0]  # a trade's own word for an order, such as load_no or job_number
    if not named and first.has("number ref") and first.is_key and first.variety == 1 and len(first.stem) == 1:
        named = [] if concept_of(first.stem) or first.has("line row sequence serial s sr sl") else [first]
    named = named or [item for item in fact.fields if _groups_the_rows_of_one_day(item)][:1]
    # In a table of sales that has an order number, sale_id is the line's.
    return min(named, key=lambda item: (not item.is_key, item.variety == 1, not item.has("order")), default=None)


def _groups_the_rows_of_one_day(item: Field) -> bool:
    """As a basket's number does, or a check's. A customer comes back on other days."""
    days = [f for f in item.place.fields if f.column.kind == "date" or f.has("date day")]
    if not (days and item.is_key and 0.1 < item.variety < 0.9 and len(item.values) >= 100):
        return False
    is_unnamed = not concept_of(item.stem) and not item.has("batch lot load etl shift session time week")
    pairs = {(key, str(day)[:10]) for key, day in zip(item.sample, days[0].sample, strict=False)}
    return is_unnamed and len(pairs) == len(set(item.sample)) > len({day for _, day in pairs})


def is_of_the_order(item: Field, key: Field | None) -> bool:
    """Whether a column holds the order's value, on all of its lines or on the first, and not the line's own."""
    if key is None:
        return False
    if any(other.words == ("line", "item", "unit", "price") for other in item.place.fields):
        return item.words[:2] != ("line", "item")
    lines: dict[object, list[object]] = {}
    for order, value in zip(key.sample, item.sample, strict=True):
        lines.setdefault(order, []).append(value)
    several = [values for values in lines.values() if len(values) > 1 and any(values)]
    alike = [values for values in several if len({value for value in values if value not in (None, "")}) == 1]
    return len(several) >= 2 and len(alike) >= 0.95 * len(several)
