"""Dates and periods, in prose, in cells and in column names."""

import calendar
import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from salesagent.checks.figures.lexicon import words_for
from salesagent.checks.figures.tokens import fold
from salesagent.semantics.periods import MONTH_NAMES

Day = tuple[int, int, int]  # the year is 0 where none was given

_YEAR = r"(?:19[89]\d|20[0-4]\d)"
_ENDS = r"(?!\d|[.,]\d|\s?[%€万])"
_OF_YEAR = rf"(?:,?[ -]?(?:of |de |del |fy ?)?(?P<year>{_YEAR}|(?<=fy)\d\d){_ENDS}| ?'(?P<short>\d\d)\b)?"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_NTH = r"(?:st|nd|rd|th|er|re|e|o|\.o?|°)"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m\b)?"
_ISO = re.compile(r"(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d)(?:[ T].*)?)?")


class Period(NamedTuple):
    first: Day
    last: Day

    @property
    def year(self) -> int:
        return self.first[0]

    @property
    def months(self) -> int:
        return (self.last[0] - self.first[0]) * 12 + self.last[1] - self.first[1] + 1

    @property
    def is_day(self) -> bool:
        return self.first == self.last

    @property
    def is_year(self) -> bool:
        return self.months == 12 and self.first[1] == 1

    def overlaps(self, other: "Period") -> bool:
        if self.year and other.year:
            return self.first <= other.last and other.first <= self.last
        if self.first[0] != self.last[0] or other.first[0] != other.last[0]:
            return True
        return self.first[1:] <= other.last[1:] and other.first[1:] <= self.last[1:]

    def in_year(self, year: int) -> "Period":
        return Period((year, *self.first[1:]), (year + self.last[0] - self.first[0], *self.last[1:]))

    def previous(self) -> "Period":
        """The run of as many whole months that comes before."""
        year, month = divmod(self.year * 12 + self.first[1] - 1 - self.months, 12)
        return whole_months(year if self.year else 0, month + 1, self.months)


def whole_months(year: int, first: int, count: int = 1) -> Period:
    return Period((year, first, 1), (year, first + count - 1, 31))


def span(periods: list[Period]) -> Period:
    """From the first to the last. Those without a year take that of another."""
    year = max(period.year for period in periods)
    dated = [period if period.year else period.in_year(year) for period in periods]
    return Period(min(period.first for period in dated), max(period.last for period in dated))


def length_in_days(period: Period) -> int:
    return (as_date(*period.last) - as_date(*period.first)).days + 1


def as_date(year: int, month: int, day: int) -> date:
    """The nearest real day, since every month of a Period ends on the 31st."""
    year = min(year, date.max.year) if year > 0 else 2001
    return date(year, month, min(max(day, 1), calendar.monthrange(year, month)[1]))


def find_periods(text: str, language: str) -> Iterator[tuple[int, int, Period | None]]:
    """Start, end and meaning. A time of day or a week number has none."""
    folded = fold(text).replace("_", " ")
    for pattern in _patterns(language):
        for match in pattern.finditer(folded):
            if not _is_ordinary_word(match, text):
                yield *match.span(), _meaning(match.groupdict(), language)
                folded = f"{folded[: match.start()]}{'¤' * len(match[0])}{folded[match.end() :]}"


def period_of_cell(value: object) -> Period | None:
    if isinstance(value, date):
        return Period(*[(value.year, value.month, value.day)] * 2)
    if not isinstance(value, str) or len(value) > 40:
        return None
    if match := _ISO.fullmatch(value):
        year, month = int(match[1]), int(match[2])
        return Period(*[(year, month, int(match[3]))] * 2) if match[3] else whole_months(year, month)
    found = next(find_periods(value.title(), "en"), None)
    return found[2] if found and found[1] - found[0] == len(value) else None


def period_named(text: str) -> Period | None:
    """All that a column's name or a reading's period covers."""
    periods = [period for _, _, period in find_periods(text[:200].title(), "en") if period]
    return span(periods) if periods else None


def _is_ordinary_word(match: re.Match[str], text: str) -> bool:
    """Such as "may", or Portuguese "set": a short month name needs a capital or a number beside it."""
    name = match.groupdict().get("name") or ""
    is_ambiguous = name == "march" or (0 < len(name) <= 3 and name not in ("mai", "mei", "maj"))
    return is_ambiguous and match[0].rstrip(".") == name and text[match.start()].islower()


def _meaning(parts: dict[str, str | None], language: str) -> Period | None:
    given = {key: value for key, value in parts.items() if value}
    year = int(given.get("year") or given.get("lead") or given.get("short") or 0)
    year += 2000 if 0 < year < 100 else 0
    if nth := given.get("nth"):
        months = 6 if "half" in given else 3
        place = _place(nth, language)
        return whole_months(year, (place - 1) * months + 1, months) if 0 < place * months <= 12 else None
    month = _months(language)[given["name"]] if "name" in given else int(given.get("month", 0))
    day = int(given.get("day") or given.get("later") or 0)
    if "either" in given and language == "en" and month <= 12 and day <= 12 and month != day:
        return None
    if month > 12 >= day > 0:
        month, day = day, month
    if not 1 <= month <= 12:
        return whole_months(year, 1, 12) if year else None
    last_day = int(given.get("till") or given.get("upto") or day)
    return Period((year, month, day), (year, month, last_day)) if day else whole_months(year, month)


def _place(nth: str, language: str) -> int:
    if nth.isdecimal():
        return int(nth)
    ordinals = words_for(language, "ordinal") | {"一": 1, "二": 2, "三": 3, "四": 4, "上": 1, "下": 2}
    return int(next(place for word, place in ordinals.items() if nth.startswith(word.rstrip("*"))))


@cache
def _months(language: str) -> dict[str, int]:
    names = {form.lower(): month for month, name in enumerate(MONTH_NAMES, 1) for form in (name, name[:3])}
    names["sept"] = 9
    if language not in ("en", "zh", "ja"):
        from babel.dates import get_month_names

        for named in (
            get_month_names("wide", "format", language),
            get_month_names("wide", "stand-alone", language),
            get_month_names("abbreviated", "format", language),
        ):
            names |= {fold(name).rstrip("."): month for month, name in named.items()}
    return names


@cache
def _patterns(language: str) -> list[re.Pattern[str]]:
    """The most specific first."""

    def any_of(role: str) -> str:
        return "|".join(word.replace("*", r"\w*") for word in words_for(language, role)) or "(?!)"

    names = "|".join(sorted(_months(language), key=len, reverse=True))
    day_after = rf"(?: (?P<later>{_DAY})(?:st|nd|rd|th)?(?:-(?P<till>{_DAY}))?\b{_ENDS}(?! (?!was|is|has)[a-z]+s\b))?"
    patterns = [
        rf"(?P<year>\d{{4}})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?:[ t]{_CLOCK})?(?!\d)",
        rf"(?P<year>{_YEAR})(?:-w\d\d|[-/](?P<month>\d\d)){_ENDS}",
        rf"(?P<day>\d\d?)(?P<either>[./-])(?P<month>\d\d?)(?P=either)(?P<year>{_YEAR}|(?<=/)\d\d)(?!\d)",
        rf"(?P<month>0[1-9]|1[0-2])/(?P<year>{_YEAR}){_ENDS}",
        r"(?:(?P<year>\d{4}) ?年 ?)?(?P<month>\d\d?) ?月(?:(?P<day>\d\d?)日)?",
        r"(?:(?P<year>\d{4}) ?年 ?)?第?(?P<nth>[1-4一二三四上下])(?:季度|四半期|(?P<half>半年|半期))",
        rf"(?:(?:fy ?)?(?P<lead>{_YEAR})[ -]?)?(?:[qt]|(?P<half>h))(?P<nth>[1-4])(?![a-z]){_ENDS}{_OF_YEAR}",
        rf"(?P<nth>{any_of('ordinal')}|[1-4]){_NTH}?[ -](?<!\d[ -])"
        rf"(?:{any_of('quarter')}|(?P<half>{any_of('semester')}))\b{_OF_YEAR}",
        rf"(?:(?P<day>{_DAY}){_NTH}?(?: ?(?:-|to|and|bis|au|al|til) ?(?P<upto>{_DAY}){_NTH}?)? (?:de |of )?)?"
        rf"(?P<name>{names})\b(?:\.(?= \d))?"
        rf"{day_after if language == 'en' else ''}{_OF_YEAR}",
        rf"{_CLOCK}|\d\d? ?[ap]m\b|(?:week|kw|woche|semaine|semana|uke|w) ?\d\d?\b{_ENDS}",
        rf"(?<![$€£#])(?:fy ?)?(?P<year>{_YEAR}|(?<=fy)\d\d){_ENDS}(?![a-z])",
    ]
    return [re.compile(rf"(?<![a-z\d])(?<!\d[.,])(?:{pattern})") for pattern in patterns]
