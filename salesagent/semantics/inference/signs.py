"""What a table is by its shape and its values, where its name does not tell: a record of selling, or lines of one."""

from statistics import median

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference import verdicts
from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.dates import find_date, has_own_date
from salesagent.semantics.inference.flags import is_yes_or_no
from salesagent.semantics.inference.joins import Joins
from salesagent.semantics.inference.naming import THINGS, concept_of, is_understood
from salesagent.semantics.inference.numbers import first_numbers, read_numbers
from salesagent.semantics.inference.quantities import has_counts, may_count_units, priced_elsewhere
from salesagent.semantics.inference.roles import role_of, taxes_in, with_role
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.inference.taxes import is_taxed
from salesagent.spelling import phrase_key

LASTING = word_set("subscription membership policy lease agreement plan card vehicle address")
_MOST_LINES_EACH = 10


def signs_of_selling(place: Place, joins: Joins) -> int:
    """Two or more make it likely: a buyer, a discount or a price for each of something, or two lesser signs."""
    tables = [place, *[other for other in referred_by(place, joins) if holds_lines_of(place, other)][:1]]
    fields = [item for table in tables for item in table.fields]
    referred = [other for table in tables for other in referred_by(table, joins)]
    parties = {other.concept for other in referred} | set(map(_party_in, fields))
    is_bought = "customer" not in parties and ("supplier" in parties or any(item.has("payee") for item in fields))
    if is_bought or not (find_date(tables).date or "date" in parties):
        return 0
    signs = [
        (2, "customer" in parties),
        (2, any(with_role(table, "discount") for table in tables)),
        (2, with_role(place, "price") and may_count_units(place)),
        (1, "rep" in parties),
        (1, with_role(place, "cost")),
        (1, any(item.has("tax vat") for item in fields)),
        (1, any(map(marks_cancellations, tables))),
        (1, len(referred) > 1),
        (1, any(item.has("charged billed invoiced") for item in with_role(place, "amount"))),
    ]
    return sum(weight for weight, is_there in signs if is_there)


def is_time_at_a_rate(place: Place, joins: Joins) -> bool:
    """As a timesheet is, whose job holds the rate that is billed."""
    rates = (rate for other in referred_by(place, joins) for rate in with_role(other, "price"))
    is_timed = any(item.has("hour day") and item.column.kind == "number" for item in place.fields)
    return is_timed and any(rate.has("bill billing billed charge client sell") for rate in rates)


def is_a_bare_record(place: Place) -> bool:
    """Named as a sale or a registration, with keys, a date and words, and no number that could be money or a count."""
    is_named_so = place.words in (
        ("sale",),
        ("order",),
        ("purchase",),
        ("registration",),
        ("enrolment",),
        ("enrollment",),
    )
    numbers = (f for f in place.fields if not f.is_key and (f.column.kind == "number" or role_of(f)))
    return is_named_so and all(map(is_yes_or_no, numbers)) and has_own_date(place)


def is_priced_by_a_list(place: Place, joins: Joins) -> bool:
    """It holds no money, but just one table that it refers to has one price."""
    prices = [
        f for other in referred_by(place, joins) for f in other.fields if role_of(f) == "price" or f.words == ("fee",)
    ]
    listed = first_numbers(prices) if len(prices) == 1 else None
    is_of_an_order = any(other.concept == "order" for other in referred_by(place, joins))
    return bool(listed and (is_a_bare_record(place) or (is_of_an_order and priced_elsewhere(place, listed))))


def holds_lines_of(place: Place, other: Place) -> bool:
    """Of a table that it refers to: an event that has the date, no name, and a few of its rows each."""
    is_an_event = other.concept in (None, "order") and other.words[-1] not in LASTING and not is_named(other)
    if not is_an_event or has_own_date(place) or not has_own_date(other):
        return False
    return not is_rarer(place, other) and _size(place) <= _MOST_LINES_EACH * _size(other)


def is_rarer(place: Place, other: Place) -> bool:
    """As returns are than orders."""
    return _size(place) < 0.6 * _size(other)


def is_named(place: Place) -> bool:
    return any(
        item.words in (("name",), ("title",), (*place.words, "name"), (*place.words, "title")) for item in place.fields
    )


def is_a_catalogue(place: Place) -> bool:
    """As a short table of tickets is, that has a name for each, and no date."""
    is_of_goods = bool(with_role(place, "price")) or (place.words == ("ticket",) and _size(place) < 100)
    return is_named(place) and is_of_goods and not find_date([place]).date


def _size(place: Place) -> int:
    """Without an estimate, all large tables are alike."""
    return min(len(place.fields[0].sample), 1_000) if place.table.row_estimate is None else place.table.row_estimate


def referred_by(place: Place, joins: Joins) -> list[Place]:
    return [Place(place.survey, link.table) for link in joins.links(place.table)]


def _party_in(item: Field) -> str | None:
    concept = concept_of(tuple(word for word in item.stem if word != "name"))
    return concept if concept in THINGS else None


def marks_cancellations(place: Place) -> bool:
    return any(map(_marks_cancellations, place.fields))


def _marks_cancellations(item: Field) -> bool:
    values = set(map(str, item.values)) if item.column.kind == "text" else set()
    is_said = len(values) < 12 and any(verdicts.PLAINLY_UNDONE.fullmatch(phrase_key(v.split(" - ")[0])) for v in values)
    return is_said or item.has("cancelled void voided")


def amount_by_values(place: Place) -> Field | None:
    """In a table with no known name for its money: what the tax is a rate of, or the one column of sums of money."""
    if may_count_units(place) or has_counts(place) or with_role(place, "discount") or not has_own_date(place):
        return None  # it might then be the price of one, or the amount before a discount
    plain = [item for item in place.fields if not (item.is_key or role_of(item) or is_understood(item.words))]
    columns = [numbers for numbers in map(read_numbers, plain) if numbers and len(set(numbers.values)) > 30]
    if tax := first_numbers(taxes_in(place)):
        columns = [numbers for numbers in columns if is_taxed(Amount.of(numbers), tax, None)]
    else:
        columns = [numbers for numbers in columns if numbers.currency or is_in_cents_or_so(numbers.values)]
    return columns[0].field if len(columns) == 1 else None


def is_in_cents_or_so(values: list[float]) -> bool:
    """To two places, as a weight or a distance seldom is."""
    has_cents = sum(round(100 * value) % 10 > 0 for value in values) > len(values) / 5
    return has_cents and all(abs(100 * value - round(100 * value)) < 1e-4 for value in values) and median(values) >= 5
