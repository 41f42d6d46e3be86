"""A result as the check sees it: what names each row, when it is, and its columns of numbers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from salesagent.checks.figures.lexicon import WEEKDAYS
from salesagent.checks.figures.periods import Period, as_date, period_named, period_of_cell, span, whole_months
from salesagent.results import Result
from salesagent.spelling import name_words, phrase_key, singular

Rows = tuple[int, ...]

# The axes of periods, beside those of names, which are columns.
TIME, YEAR = "(time)", "(year)"

_LARGEST = 1e100  # which leaves room to multiply
_SAMPLE = 20
_MOST_NAMED_DAYS = 62
_LONGEST_NAME = 120
_NUMBER_AS_TEXT = re.compile(r"\s*(\(|-)?[$€£]?\s?(-)?(\d[\d,]{0,30}(?:\.\d{1,30})?)\s?[%€]?\)?\s*")
_FILTER = re.compile(r"(\w{1,60})[\"`\])]?\s*=\s*'((?:[^']|''){1,80})'")
_DATE_LITERAL = re.compile(r"(<\s*(?:date\s*|timestamp\s*)?)?'(\d{4}(?:-\d\d){0,2})[ T']", re.IGNORECASE)
_LIMIT = re.compile(r"\b(?:limit|fetch first|top)\s+(\d{1,9})\b", re.IGNORECASE)
_TEXT_LITERAL = re.compile(r"'((?:[^']|'')*)'")
# A condition on a key or a rank, or an inner query for the first few.
_PICK = re.compile(
    r"\b(\w{0,60}(?:id|key|no|code|sku|rank|rnk|rn))\W?\s*(?:<?=|in)\s*\(?\s*('[^']{1,80}'|\d+|select\b)"
    r"|(limit) (\d+)\s*\)"
)
_KEY_WORDS = frozenset("id no nr key code sku zip hour".split())
_MONTHS_IN = {"year": 12, "yr": 12, "quarter": 3, "qtr": 3, "month": 1, "mo": 1}


def number_in(value: object) -> float | None:
    if type(value) is float:  # by far the commonest, in a result of up to a million cells
        return value if -_LARGEST < value < _LARGEST else None
    if isinstance(value, str):
        if not (match := _NUMBER_AS_TEXT.fullmatch(value)):
            return None
        has_decimal_comma = re.fullmatch(r"\d+,\d\d?", match[3])
        return float(match[3].replace(",", "." if has_decimal_comma else "")) * (-1 if match[1] or match[2] else 1)
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return None
    try:
        return number_in(float(value))
    except (OverflowError, ValueError):  # a huge integer, or a signalling NaN
        return None


def words_of(name: str) -> list[str]:
    return [singular(word) for word in name_words(name)]


@dataclass(eq=False)
class Sheet:
    result: Result
    index: int | None  # in the answer's results; None for an earlier turn's

    def __post_init__(self) -> None:
        self.size = len(self.result.rows)
        self.is_cut = self.result.truncated
        self.all_rows: Rows = tuple(range(self.size))
        self.names: dict[str, dict[str, list[int]]] = {}  # by column, the rows that have each name
        self.keys: set[str] = set()  # columns whose numbers name rather than measure
        self.numbers: dict[int, list[float | None]] = {}
        self.times: list[list[Period | None]] = []
        for column, name in enumerate(self.result.columns):
            self._sort_column(column, name, [row[column] if column < len(row) else None for row in self.result.rows])
        self._measures = {column for column in self.numbers if self.result.columns[column] not in self.keys}
        self._described: dict[int, str] = {}
        self._join_year_and_month()
        self._name_weekdays()
        self.currencies = self._row_currencies()
        self.filters = self._filters()
        for name, value in self.filters.items():
            self.names.setdefault(name, {value: list(self.all_rows)})

    @cached_property
    def is_top(self) -> bool:
        """Whether the query's own limit may have left rows out."""
        return self.size in map(int, _LIMIT.findall(self.result.sql)) or bool(
            self.result.reading and re.search(rf"\b(?:top|bottom) {self.size}\b", self.result.reading.subject)
        )

    @cached_property
    def period(self) -> Period | None:
        """What the query as a whole covers, where it says so."""
        if self.result.reading:
            return period_named(self.result.reading.period)
        literals = _DATE_LITERAL.findall(self.result.sql)
        periods = []
        for is_end, literal in literals:
            if period := period_of_cell(literal):
                ends_month_before = is_end and period.first[2] == 1
                periods.append(whole_months(*period.first[:2]).previous() if ends_month_before else period)
        is_open_ended = len(periods) == 1 and (len(literals[0][1]) == 10 or re.search("[<>]", self.result.sql))
        return span(periods) if periods and not is_open_ended else None

    @cached_property
    def rows_by_period(self) -> dict[Period, list[int]]:
        rows = defaultdict(list)
        for periods in self.times:
            for row, period in enumerate(periods):
                if period:
                    rows[period].append(row)
        return rows

    @cached_property
    def picks(self) -> set[tuple[str, ...]]:
        """The conditions by which its query may pick something without naming it."""
        return set(_PICK.findall(self.result.sql.lower()))

    def speaks_of(self, name: str) -> bool:
        """Whether its query or title has the name, or a part of it as in `LIKE '%Duarte%'`."""
        key = f" {phrase_key(name)} "
        return key in self._described_as or any(part in key for part in self._literals)

    @cached_property
    def _described_as(self) -> str:
        result = self.result
        filters = result.reading.filters if result.reading else []
        return f" {phrase_key(' '.join([result.sql, result.title or '', *result.columns, *filters]))} "

    @cached_property
    def _literals(self) -> set[str]:
        keys = {text: phrase_key(text.replace("''", "'")) for text in _TEXT_LITERAL.findall(self.result.sql)}
        return {key if "%" in text else f" {key} " for text, key in keys.items() if len(key) > 2}

    def rows_with(self, names: frozenset[str]) -> frozenset[int]:
        return frozenset(row for named in self.names.values() for name in names for row in named.get(name, ()))

    def rows_with_all(self, names: Iterable[frozenset[str]]) -> Rows:
        """Names that no row has are passed over."""
        picks = [rows for each in names if (rows := self.rows_with(each))]
        return tuple(sorted(frozenset.intersection(*picks))) if picks else ()

    def describe(self, row: int) -> str:
        """A row by its first names."""
        if row not in self._described:
            cells = (value for column, value in enumerate(self.result.rows[row]) if column not in self._measures)
            names = [str(value)[:60] for value in cells if _is_name(value)]
            self._described[row] = ", ".join(names[:2] or list(self.filters.values())[:2])
        return self._described[row]

    def _sort_column(self, column: int, name: str, values: list[object]) -> None:
        sample = [value for value in values[: 50 * _SAMPLE] if value is not None][:_SAMPLE]
        words = words_of(name) or [""]
        if periods := _numbered_periods(words, values, sample):
            self.times.append(periods)
        elif _mostly([period_of_cell(value) for value in sample]) and not _mostly([number_in(v) for v in sample]):
            known = {value: period_of_cell(value) for value in {value for value in values if _is_name(value)}}
            self.times.append([known[value] if _is_name(value) else None for value in values])
        else:
            is_numeric = not sample or _mostly([number_in(value) for value in sample])
            if is_numeric:
                self.numbers[column] = [number_in(value) for value in values]
            if is_numeric and words[-1] not in _KEY_WORDS and not (words[-1] == "number" and len(words) > 1):
                return
            if is_numeric:
                self.keys.add(name)
            rows = self.names[name] = defaultdict(list)
            for row, value in enumerate(values):
                if _is_name(value):
                    rows[str(value)].append(row)

    def _join_year_and_month(self) -> None:
        if len(self.times) != 2:
            return
        for years, parts in (self.times, self.times[::-1]):
            if years[0] and years[0].is_year and parts[0] and not parts[0].year:
                self.times = [[y and part and part.in_year(y.year) for y, part in zip(years, parts, strict=True)]]

    def _name_weekdays(self) -> None:
        days = self.times[0] if len(self.times) == 1 and self.size <= _MOST_NAMED_DAYS and not self.names else []
        for row, day in enumerate(days):
            if day and day.is_day:
                weekday = as_date(*day.first).weekday()
                for name in (WEEKDAYS[weekday], "Weekend" if weekday >= 5 else "Weekdays"):
                    self.names.setdefault(TIME, {}).setdefault(name, []).append(row)

    def _row_currencies(self) -> dict[int, str]:
        named = (rows for name, rows in self.names.items() if "currency" in words_of(name))
        return {row: code for code, rows in next(named, {}).items() if len(code) == 3 for row in rows}

    def _filters(self) -> dict[str, str]:
        """Columns that the query holds to one value, which then names every row."""
        _, _, conditions = re.sub(r"(?i)\bwhere\b", "\0", self.result.sql).rpartition("\0")
        found = _FILTER.findall(conditions) if conditions != self.result.sql else []
        found = [(name, value.replace("''", "'")) for name, value in found]
        names = [name for name, _ in found]
        return {name: value for name, value in found if names.count(name) == 1 and not number_in(value[:4])}


def _is_name(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= _LONGEST_NAME
    return number_in(value) is not None if isinstance(value, int) else hasattr(value, "year")


def _mostly(parsed: list[float | None] | list[Period | None]) -> bool:
    return 2 * sum(item is not None for item in parsed) > len(parsed)


def _numbered_periods(words: list[str], values: list[object], sample: list[object]) -> list[Period | None]:
    """For a column such as `year` or `month` that holds bare numbers."""
    months = next((_MONTHS_IN[word] for word in words if word in _MONTHS_IN), 0)
    if not months or len(words) > 2 or not (words[-1] in _MONTHS_IN or words[-1] in ("num", "number", "no")):
        return []

    def period(value: object) -> Period | None:
        number = number_in(value) or 0.0
        if months == 12:
            return whole_months(int(number), 1, 12) if 1900 < number < 2100 and number.is_integer() else None
        is_valid = number.is_integer() and 1 <= number <= 12 / months
        return whole_months(0, (int(number) - 1) * months + 1, months) if is_valid else None

    return [period(value) for value in values] if sample and all(map(period, sample)) else []
