"""Tells orders apart in a table with no header, and which of its columns are the order's and not the line's."""

from itertools import pairwise

from salesagent.semantics.inference.dates import find_date
from salesagent.semantics.inference.labels import holds_codes, keeps_its_name
from salesagent.semantics.inference.naming import (
    concept_of,
)
from salesagent.semantics.inference.roles import role_of, with_role
from salesagent.semantics.inference.survey import Field, Place
from salesagent.spelling import plural

_OTHER_BUNDLES = "batch lot load etl shift session time week shipment tracking parcel route run deposit payout"
_COUNTED = "order transaction appointment booking visit"


def order_key(fact: Place) -> Field | None:
    """In a table with no header: the column that tells one order from another."""
    named = [
        item
        for item in fact.fields
        if concept_of(item.stem) == "order"
        and item.column.kind != "date"
        and not role_of(item)
        and (item.values or not item.sample)
        and not counts_orders(item)
        and (item.is_key or (len(item.words) == 1 and item.words != ("sale",)))
    ] or [item for item in fact.fields[:1] if item.words == ("ticket",) and item.variety == 1]
    first = fact.fields[0]  # a trade's own word for an order, such as load_no or job_number
    if not named and first.has("number ref") and first.is_key and first.variety == 1 and len(first.stem) == 1:
        named = [] if concept_of(first.stem) or first.has("line row sequence serial s sr sl") else [first]
    if all(item.variety == 1 and not item.has("order invoice receipt") for item in named):  # it may number the lines
        named += [item for item in fact.fields if _groups_the_rows_of_one_day(item, of_one_customer=bool(named))][:1]
    # In a table of sales that has an order number, sale_id is the line's.
    return min(
        named,
        key=lambda item: (not (item.is_key or holds_codes(item)), item.variety == 1, not item.has("order")),
        default=None,
    )


def counts_orders(item: Field) -> bool:
    """As a day's order_count does, or its appointments."""
    is_a_plural = item.words[1:] == () and item.column.name.lower() == plural("".join(item.words))
    is_named_so = (item.has("order transaction") and item.has("of count")) or (is_a_plural and item.has(_COUNTED))
    return is_named_so and item.column.kind == "number" and not item.is_key


def _groups_the_rows_of_one_day(item: Field, *, of_one_customer: bool) -> bool:
    """As a basket's number does, or a check's. A customer comes back on other days."""
    is_its_name = item.words[1:] == ("name",) and concept_of(item.words[:1]) == "order"
    is_a_number = item.is_key or is_its_name or (item.column.kind == "text" and not role_of(item) and holds_codes(item))
    if not (is_a_number and 0.1 < item.variety < 0.9 and len(item.values) >= 100):
        return False
    if concept_of(item.stem) not in (None, "order") or item.has(_OTHER_BUNDLES):
        return False
    if of_one_customer and item.has("payment"):
        return False
    buyer = next((f for f in item.place.fields if concept_of(f.stem) == "customer"), None)
    needs_a_buyer = of_one_customer or not (item.is_key or is_its_name or len(item.words) == 1)
    if (buyer and not keeps_its_name(item, buyer)) or (needs_a_buyer and not buyer):
        return False  # a van's run, or a day's takings
    dated = find_date([item.place]).date or ""
    days = [f for f in item.place.fields if f.sql in dated] or [f for f in item.place.fields if f.has("date day time")]
    if not days or item in days:
        return False
    pairs = {(key, str(day)[:10]) for key, day in zip(item.sample, days[0].sample, strict=False) if key is not None}
    return len(pairs) == len(set(item.values)) > len({day for _, day in pairs})


def is_on_first_lines_only(item: Field, key: Field | None) -> bool:
    """Whether an order's further lines leave the column empty, as in a web shop's export."""
    lines: dict[object, list[bool]] = {}
    for order, value in zip(key.sample, item.sample, strict=True) if key and key.place is item.place else ():
        lines.setdefault(order, []).append(value not in (None, ""))
    several = [filled for filled in lines.values() if filled[1:] and any(filled)]
    return len(several) >= 2 and all(sum(filled) == 1 for filled in several) and any(map(_is_total, item.place.fields))


def _is_total(item: Field) -> bool:
    """An order's, which its further lines leave empty too."""
    return item.has("total subtotal") and len(item.values) < 0.95 * len(item.sample)


def is_of_the_order(item: Field, key: Field | None) -> bool:
    """Whether a column holds the order's value, on all of its lines or on the first, and not the line's own."""
    if key is None:
        return _repeats_on_following_rows(item)
    if any(other.words == ("line", "item", "unit", "price") for other in item.place.fields):
        return item.words[:2] != ("line", "item")
    lines: dict[object, list[object]] = {}
    for order, value in zip(key.sample, item.sample, strict=True):
        lines.setdefault(order, []).append(value)
    several = [values for values in lines.values() if len(values) > 1 and any(values)]
    alike = [values for values in several if len({value for value in values if value not in (None, "")}) == 1]
    return len(several) >= 2 and len(alike) >= 0.95 * len(several)


def _repeats_on_following_rows(item: Field) -> bool:
    """With no number to go by, an "order total" is known by its runs, while what was bought changes."""
    quantities = with_role(item.place, "quantity") if item.has("order invoice receipt") else []
    if not quantities or item in quantities or item.variety < 0.05:
        return False
    rows = pairwise(zip(item.sample, quantities[0].sample, strict=True))
    runs = sum(bool(own) and own == after and count != next_count for (own, count), (after, next_count) in rows)
    return runs >= max(2, 0.1 * len(item.sample))
