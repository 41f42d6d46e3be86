"""What a result's columns are: labels or measures, and which measures may share an axis."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from salesagent.formatting import is_number
from salesagent.results import Result
from salesagent.spelling import name_words

TIME_WORDS = frozenset("year yr fy quarter qtr month week weekday dow day date hour".split())
_KEYS = {"id", "key", "no", "code", "zip", "postcode", "sku", "rank"}
_OF_TIME = set("order sale sales invoice ship fiscal calendar iso of the number num".split())
_DERIVED = {"change", "share", "growth", "diff", "difference", "delta", "variance", "gap", "cumulative", "running"}
_REFERENCES = set("target budget plan quota goal previous prev prior last earlier before expected usual ly py".split())
_WHEN = re.compile(
    r"\d+|[qh]|a|to|this|current|now|after|actual|ytd|period"
    r"|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(tember)?|(oct|nov|dec)(ober|ember)?"
)
_AMOUNTS = set("revenue sales cost costs profit amount spend income turnover".split())
_OF_AMOUNTS = _AMOUNTS | {"total", "net", "gross", "sum"}
_FURTHEST_APART = 25  # times: a smaller series would lie flat along the axis


@dataclass(frozen=True)
class Column:
    name: str
    place: int
    values: list[Any]
    unit: str | None
    is_points: bool = False  # a difference between two percentages

    @cached_property
    def words(self) -> list[str]:
        return name_words(self.name)

    @cached_property
    def is_measure(self) -> bool:
        """Numbers, other than those that name something: ids, years and months."""
        known = [value for value in self.values if value is not None]
        if not known or not all(map(is_number, known)):
            return False
        if self.unit or not all(math.isfinite(value) and value == int(value) for value in known):
            return True
        words = set(self.words)
        is_key = bool(_KEYS.intersection(self.words[-1:])) or self.words[1:][-1:] == ["number"]
        is_time = bool(words & TIME_WORDS) and words <= TIME_WORDS | _OF_TIME
        is_year = (self.place == 0 or bool(words & {"year", "cohort"})) and all(1900 <= n <= 2100 for n in known)
        return not (is_key or is_time or is_year)

    @cached_property
    def numbers(self) -> list[float | None]:
        return [float(value) if is_number(value) and math.isfinite(value) else None for value in self.values]

    @property
    def is_derived(self) -> bool:
        return bool(_DERIVED.intersection(self.words)) or "%" in self.name

    @property
    def is_reference(self) -> bool:
        return bool(_REFERENCES.intersection(self.words))

    @property
    def is_sorted(self) -> bool:
        known = [number for number in self.numbers if number is not None]
        return len(set(known)) > 1 and sorted(known) in (known, known[::-1])

    @property
    def stem(self) -> set[str]:
        """What is measured, without when: "revenue" of "revenue a year earlier"."""
        return {word for word in self.words if not _WHEN.fullmatch(word)} - _REFERENCES - TIME_WORDS

    def shares_axis_with(self, other: "Column") -> bool:
        if self.unit != other.unit or self.is_derived != other.is_derived:
            return False
        if other.name in ("low", "high"):  # a forecast's bounds are no series of their own
            return False
        if self.stem == other.stem:
            return True
        small, large = sorted(max(abs(number or 0) for number in column.numbers) for column in (self, other))
        if large > small * _FURTHEST_APART or self.is_derived:
            return False
        if self.unit not in (None, "number"):
            return True
        # Orders and units are both plain numbers, so here only the names can tell.
        are_amounts = all(column.stem & _AMOUNTS and column.stem <= _OF_AMOUNTS for column in (self, other))
        return are_amounts or (not other.stem and other.is_reference)


def _is_points(result: Result, name: str) -> bool:
    """A relative change has "%" in its name, or another word such as "recent"."""
    return result.units.get(name) == "percent" and (f"{name} %" in result.columns or name in ("change", "effect"))


def columns_of(result: Result) -> list[Column]:
    return [
        Column(name, place, [row[place] for row in result.rows], result.units.get(name), _is_points(result, name))
        for place, name in enumerate(result.columns)
    ]
