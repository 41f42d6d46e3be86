"""The average of what customers thought of a sale or a product."""

from salesagent.semantics.inference.metrics import Metrics
from salesagent.semantics.inference.numbers import read_numbers
from salesagent.semantics.inference.survey import Place

_WHOSE = frozenset({"customer", "product", "order", "review", "star", "satisfaction", "guest"})
_BEST = 10


def add_rating(place: Place, metrics: Metrics) -> bool:
    """Whether the table has one."""
    for item in place.fields:
        is_named_so = item.words[-1:] in (("rating",), ("star",)) and _WHOSE.issuperset(item.words[:-1])
        numbers = read_numbers(item) if is_named_so else None
        if numbers and numbers.values and 0 <= min(numbers.values) <= max(numbers.values) <= _BEST:
            names = dict.fromkeys(["rating", "customer rating", "review score", "star rating", " ".join(item.words)])
            synonyms = [*names, *(f"{word} {name}" for word in ("average", "avg") for name in names)]
            described = f"average of {item.reference}"
            metrics.add(
                "average_rating", fact=place.name, average=numbers.sql, description=described, synonyms=synonyms
            )
            return True
    return False
