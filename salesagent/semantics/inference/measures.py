"""Further columns that add up over the sales, such as litres or a marketing spend, and what people call them."""

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.amounts import Amount, correlation_of
from salesagent.semantics.inference.naming import CURRENCY_WORDS, PIECES_OF_BUSINESS, concept_of, is_understood
from salesagent.semantics.inference.numbers import read_numbers
from salesagent.semantics.inference.roles import role_of
from salesagent.semantics.inference.survey import Field
from salesagent.spelling import name_words, plural, singular

_UNITS = [
    line.split()
    for line in """
        tonne ton tonnage mt weight
        kg kilo kilogram kgs weight
        lb lbs pound weight
        litre liter
        kilometre kilometer km
        metre meter
        yard
        gallon
        mile
        hour
        minute
        night
        day
        week
        gram weight
        word
        pallet
        pax passenger traveller traveler people
        participant attendee people
    """.strip().splitlines()
]
# With any other word, as in bottle_litres or gross_tonnes, it may be of one unit, or include the lorry.
_OF_THE_WHOLE_ROW = word_set("volume sold total net weight shipped delivered billed charged in number of")
_NO_SUMS = "rate percent per each is has flag type method date term year month week star term sleep age limit"
_LASTING = word_set("duration length contract campaign runtime billable")
_DONE = word_set("""
    parked stayed hired rented booked worked stored used pumped dispensed hauled carried collected processed flown
    driven travelled traveled translated supplied poured loaded washed treated cleaned printed logged attended
""")
_EXPENSES = word_set("marketing advertising")


def names_of_measure(item: Field) -> list[str]:
    """Its name as a metric, and then its synonyms. None unless it is a measure of the whole row."""
    rest = [word for word in item.words if word not in _OF_THE_WHOLE_ROW]
    if item.has("count") and rest[:1] == ["word"] and item.column.kind == "number":
        return ["words", "word count"]
    counted = [word for word in rest if other_names(word) and word not in name_words(item.column.name)]  # plurals
    if len(counted) == 1 and len(rest) == 2 and _is_all_of_them(rest[rest[0] in counted], item):
        return [plural(counted[0]), " ".join(rest), *other_names(counted[0])[1:]]
    is_a_date = rest == ["week"] and not counted
    if len(rest) == 1 and rest[0] != "weight" and not is_a_date and (names := other_names(rest[0])):
        return [plural(rest[0]), *names[1:]]
    if _is_spent(item):
        return [item.words[0], f"{item.words[0]} spend", f"{item.words[0]} expense"]
    if item.words in (("guest", "count"), ("number", "of", "guest")) and item.place.concept == "order":
        return ["guests", "covers", "guest count"]
    if (role_of(item) and not (role_of(item) == "amount" and is_money(item))) or item.has(_NO_SUMS):
        return []
    own = [word for word in item.words if word not in CURRENCY_WORDS | {"amount", "cent", "pence", "total"}]
    if is_money(item):
        return [" ".join(own)] if own[1:] or own[0] not in ("pay", "charge") else []
    if len(own) == 2 and own[1] in ("night", "hour", "mile") and item.column.kind == "number":
        return [plural(" ".join(own))]
    if own[1:] == ["count"] and item.column.kind == "number" and concept_of(tuple(own[:1])) in (None, "customer"):
        return [plural(own[0]), " ".join(own)] if own[0] != "customer" else []
    is_a_count = len(own) == 1 and plural(own[0]) in name_words(item.column.name) and item.column.kind == "number"
    return [plural(own[0])] if is_a_count and not concept_of((own[0],)) and len(own[0]) > 2 else []


def _is_all_of_them(word: str, item: Field) -> bool:
    """As in gallons_pumped, rental_days and duration_minutes, but not days_overdue or hours_estimated."""
    is_the_sale = word in PIECES_OF_BUSINESS or word in item.place.words or concept_of((word,)) == "order"
    return is_the_sale or word in _LASTING or word in _DONE


def goes_with(item: Field, revenue: Amount) -> bool:
    """A column of one unknown word, such as hammer, adds up if it rises and falls with the revenue."""
    is_unknown = len(item.words) == 1 and not (is_understood(item.words) or role_of(item) or item.has(_NO_SUMS))
    numbers = read_numbers(item) if is_unknown and item.column.kind == "number" and not item.is_key else None
    rows = [pair for pair in zip(numbers.sample, revenue.sample, strict=False) if all(pair)] if numbers else []
    return len(set(rows)) > 30 and correlation_of(rows) > 0.8


def is_money(item: Field) -> bool:
    return _is_spent(item) or item.has("income pay charge surcharge deposit bond levy duty gratuity royalty payout")


def _is_spent(item: Field) -> bool:
    return bool(_EXPENSES.intersection(item.words[:1])) and set(item.words[1:]) <= {"spend", "expense"}


def other_names(unit: str) -> list[str]:
    """Itself first. None if it is no unit of measure."""
    return next(([unit, *(name for name in names if name != unit)] for names in _UNITS if unit in names), [])


def as_written(item: Field) -> list[str]:
    """A haulage_charge is "haulage" to those who named it, though it is shipping to the inference."""
    words = [singular(word) for word in name_words(item.column.name)]
    own = [word for word in words if word not in ("amount", "amt", "total", "value", "cent")]
    bare = [word for word in own if word not in ("charge", "fee", "cost")]
    meant = ["delivery"] * item.has("delivery")
    return [" ".join(name) for name in (own, bare, meant) if name and all(len(word) > 3 for word in name)]
