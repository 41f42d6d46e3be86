"""A column of numbers, and the part of it that some names and periods pick."""

import math
import re
from bisect import bisect_left
from collections.abc import Container, Iterable
from functools import cached_property

from salesagent.checks.figures.lexicon import currencies, lexicon_of
from salesagent.checks.figures.mentions import Mention
from salesagent.checks.figures.periods import Period, find_periods, period_named
from salesagent.checks.figures.sheets import Rows, Sheet, number_in, words_of

Scope = tuple[Mention, ...]

_SAMPLE = 200  # rows, to tell what kind of number a column holds
_RATE_WORDS = frozenset("pct percent percentage rate share ratio margin growth discount attainment".split())
_MEAN_WORDS = frozenset("avg average mean median aov per price min max rank running cumulative".split())
_COUNT_WORDS = frozenset("count cnt n num number unit qty quantity".split())
_MONEY_WORDS = frozenset("revenue sale amount value price cost profit spend spent fee usd eur".split())
_IDLE_WORDS = frozenset("a of the in to total sum count cnt n num number usd eur year earlier".split())


def _key(scope: Scope) -> object:
    return tuple(mention.meaning for mention in scope)


class Series:
    def __init__(self, sheet: Sheet, name: str, values: list[float | None], unit: str, asked: list[Period]) -> None:
        """`asked` are the periods of the questions that no query's dates explain, such as a fiscal quarter."""
        self.sheet, self.name, self.values, self.unit, self.asked = sheet, name, values, unit, asked
        self.column = -1  # in the result
        self.sources = [self]  # the result's columns that it is worked out from
        self.pools = False  # whether `total` gives one value for several rows that do not add up
        self.amounts = [value or 0.0 for value in self.values]
        self.at = self.amounts.__getitem__
        self.period = period_named(self.name)
        self._all_words = frozenset(words_of(self.name))
        # In a column's name, a lead is a prospect.
        self.roles = {role for word in self._all_words - {"lead"} for role in lexicon_of("en").roles(word)}
        self.is_key = self.name in self.sheet.keys
        self.is_earlier = "earlier" in self.roles or {"last", "year"} <= self._all_words
        self.is_yardstick = self.is_earlier or "premise" in self.roles
        self.given_total = number_in(sheet.result.totals.get(self.name))
        self.peers: list[Series] = []  # the other measures of all results, likeliest partners first
        self.others: list[Series] = []  # all of them, of which `peers` are the first few
        self._totals: dict[Rows, float] = {}
        self._picked: dict[object, frozenset[int] | None] = {}
        self._periods: dict[object, list[Period]] = {}
        self._scopes: dict[object, Rows] = {}

    @classmethod
    def of_column(cls, sheet: Sheet, column: int, asked: list[Period]) -> "Series":
        name = sheet.result.columns[column]
        series = cls(sheet, name, sheet.numbers[column], sheet.result.units.get(name, ""), asked)
        series.column = column
        return series

    @cached_property
    def words(self) -> frozenset[str]:
        """Those of its name that say what it measures."""
        name = self.name[:200]
        for start, end, _ in find_periods(name.title(), "en"):
            name = f"{name[:start]}{' ' * (end - start)}{name[end:]}"
        return frozenset(words_of(name)) - _IDLE_WORDS - {"prev", "previous", "prior", "last", "this", "current"}

    @cached_property
    def filled(self) -> Rows:
        if None not in self.values:
            return self.sheet.all_rows
        return tuple(row for row, value in enumerate(self.values) if value is not None)

    @cached_property
    def ranked(self) -> Rows:
        """Largest first."""
        return tuple(sorted(self.filled, key=self.at, reverse=True))

    @cached_property
    def is_rate(self) -> bool:
        if self.unit:
            return self.unit == "percent"
        is_named = "%" in self.name or not self._all_words.isdisjoint(_RATE_WORDS | {"yoy", "mom", "qoq"})
        return (is_named and self._largest < 1000) or (0 < self._largest <= 1 and not self._is_whole)

    @cached_property
    def percent_factors(self) -> tuple[int, ...]:
        """What turns a cell into percent."""
        if self.unit:
            return (100,) if self.is_rate else ()
        is_scaled = bool(re.search(r"\b100(?:\.0*)?\s*\*|\*\s*100\b", self.sheet.result.sql))
        if not self.is_rate:
            return (1,) if is_scaled and not self.is_count and not self.is_money else ()
        says_percent = "%" in self.name or not self._all_words.isdisjoint(("pct", "percent", "percentage"))
        if is_scaled:
            return (1,) if says_percent or self._largest > 1 else (1, 100)
        return (100,) if self._largest <= 1 and not says_percent else (1, 100)

    @cached_property
    def is_count(self) -> bool:
        if self.unit not in ("", "number") or not self._is_whole or self.is_money:
            return False
        is_counted = re.search(
            rf"(?i)count\s*\([^()]*\)\s*(?:as\s+)?\"?{re.escape(self.name)}\b", self.sheet.result.sql
        )
        is_named = "thing" in self.roles and len(self._all_words) == 1
        return bool(self.unit or is_counted or is_named or not self._all_words.isdisjoint(_COUNT_WORDS))

    @property
    def is_number_of_things(self) -> bool:
        """Likely a count, even if neither its name nor the query says so."""
        return self._is_whole and self.adds_up and not self.is_money and not self.is_rate

    @cached_property
    def is_money(self) -> bool:
        if self.unit:
            return self.unit not in ("number", "percent")
        return not self._all_words.isdisjoint(_MONEY_WORDS) and self._all_words.isdisjoint(_COUNT_WORDS | _RATE_WORDS)

    @cached_property
    def is_change(self) -> bool:
        return not self.roles.isdisjoint(("change", "rise", "versus"))

    @cached_property
    def is_mean(self) -> bool:
        return "average" in self.roles

    @cached_property
    def is_gap(self) -> bool:
        """Or an error: a distance, whose sign means what the query's author chose."""
        return not self._all_words.isdisjoint(("gap", "diff", "difference", "spread", "error", "deviation", "mape"))

    @cached_property
    def may_be_change(self) -> bool:
        """Whatever its name, since the query subtracts or its name says nothing known."""
        subtracts = re.search(r"[\w)\"]\s*-\s*[a-z(\"]|\)\s*-\s*1", re.sub("'[^']*'", "", self.sheet.result.sql), re.I)
        return bool(subtracts) and not self.sheet.result.reading

    @cached_property
    def has_losses(self) -> bool:
        return min(self.amounts, default=0) < 0

    @cached_property
    def is_sorted(self) -> bool:
        return self.ranked == self.filled

    @cached_property
    def adds_up(self) -> bool:
        result = self.sheet.result
        if result.reading and (result.totals or not self.is_money):
            return self.name in result.totals or self.name == "share"
        is_share = "share" in self.roles or "total" in self.roles
        return not self.is_key and (is_share if self.is_rate else self._all_words.isdisjoint(_MEAN_WORDS))

    @cached_property
    def _largest(self) -> float:
        return max((abs(self.at(row)) for row in self.filled[:_SAMPLE]), default=0)

    @cached_property
    def _is_whole(self) -> bool:
        return all(self.at(row).is_integer() for row in self.filled[:_SAMPLE])

    @cached_property
    def cells(self) -> list[tuple[int, int]]:
        """Made once, since each of many figures may point at all of them."""
        return [(row, self.column) for row in self.sheet.all_rows]

    @cached_property
    def _total_of_all(self) -> float:
        return math.fsum(self.amounts)

    def without(self, rows: Container[int]) -> Rows:
        return tuple(row for row in self.filled if row not in rows)

    def total(self, rows: Rows) -> float:
        if rows is self.filled or rows is self.sheet.all_rows:
            return self._total_of_all  # looking so many rows up would take as long as adding them
        if rows not in self._totals:
            self._totals[rows] = math.fsum(map(self.at, rows))
        return self._totals[rows]

    def near(self, size: float, step: float) -> Rows:
        """A few rows whose value is within a step of this size, with either sign."""
        starts = (bisect_left(self.ranked, -(value + step), key=lambda row: -self.at(row)) for value in (size, -size))
        return tuple(row for start in starts for row in self.ranked[start : start + 8])

    def periods(self, scope: Scope) -> list[Period]:
        """Those of its rows, in order."""
        if (key := _key(scope)) not in self._periods:
            found = {period for times in self.sheet.times[:1] for row in self.rows(scope) if (period := times[row])}
            self._periods[key] = sorted(found)
        return self._periods[key]

    def currency(self, rows: Iterable[int]) -> set[str]:
        """The codes that these rows are in, where the result says."""
        named = {
            word.upper() for word in (self.unit.lower(), *self._all_words) if len(word) == 3 and word in currencies()
        }
        by_row = self.sheet.currencies
        return named or ({by_row[row] for row in rows if row in by_row} if by_row and not self.is_count else set())

    def measures_like(self, other: "Series") -> bool:
        return self.words == other.words and self.is_rate == other.is_rate

    def is_measured_against(self, other: "Series") -> bool:
        """Whether the other column holds the same rows' target, or their earlier values."""
        is_before = bool(other.period and self.period and other.period < self.period)
        return other.sheet is self.sheet and (other.is_yardstick or is_before)

    def distance_to(self, other: "Series") -> tuple[bool, bool, int]:
        return not self.measures_like(other), other.sheet is not self.sheet, abs(other.column - self.column)

    def rows(self, scope: Scope) -> Rows:
        """Those that all the mentions allow."""
        if (key := _key(scope)) not in self._scopes:
            picks = [picked for mention in scope if (picked := self.picked_by(mention)) is not None]
            rows = sorted(frozenset.intersection(*picks)) if picks else None
            self._scopes[key] = self.filled if rows is None else tuple(r for r in rows if self.values[r] is not None)
        return self._scopes[key]

    def picked_by(self, mention: Mention) -> frozenset[int] | None:
        """None if the mention says nothing about which of these rows is meant."""
        if mention.meaning not in self._picked:
            picked = self._in_period(mention.period) if mention.period else self._named(mention)
            self._picked[mention.meaning] = None if picked is None or len(picked) == self.sheet.size else picked
        return self._picked[mention.meaning]

    def picked_by_any(self, mentions: Iterable[Mention]) -> set[int]:
        return {row for mention in mentions for row in self.picked_by(mention) or ()}

    def _named(self, mention: Mention) -> frozenset[int] | None:
        rows = self.sheet.rows_with(mention.names)
        return rows if rows or mention.axis in self.sheet.names else None

    def _in_period(self, period: Period) -> frozenset[int] | None:
        if self.period and not self.is_change and not self.period.overlaps(period):
            return frozenset()
        by_period, whole = self.sheet.rows_by_period, self.sheet.period
        if period == whole and not self.is_earlier:  # even where its first week began earlier
            return None
        if not by_period:
            is_outside = whole and not self.period and not whole.overlaps(period) and period not in self.asked
            return frozenset() if is_outside and not self.is_earlier and not self.is_change else None
        if period.is_day and not next(iter(by_period)).is_day:
            return None
        if self.period:
            period = period.in_year(0)
        elif self.is_earlier and period.year and "year" in self._all_words:
            period = period.in_year(period.year + 1)
        picked = frozenset(row for when, rows in by_period.items() if when.overlaps(period) for row in rows)
        # A date beside each row, such as a sign-up, need not be the period that the numbers cover.
        covers_numbers = not picked and self.sheet.period and self.sheet.period.overlaps(period) and self.sheet.names
        return None if covers_numbers and len(by_period) == self.sheet.size and next(iter(by_period)).is_day else picked
