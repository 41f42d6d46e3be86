"""Labels that are periods, as even steps of time with none skipped."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise

from salesagent.charts.columns import TIME_WORDS, Column
from salesagent.printing import one_line
from salesagent.semantics.periods import MONTH_NAMES, WEEKDAY_NAMES, day_text

_MOST_STEPS = 20_000
_YEAR = re.compile(r"(FY)?((?:19|20)\d\d)(?:\.0)?")
_PART_OF_YEAR = re.compile(r"(FY)?(\d{4})[-/ ]?([QW]?)(\d\d?)")
_NAMES = [[name[:3].casefold() for name in names] for names in (MONTH_NAMES, WEEKDAY_NAMES)]

_Steps = tuple[Sequence[int], Callable[[int], str]]  # a number for each label, and the name of any number


@dataclass(frozen=True)
class Timeline:
    labels: list[str]
    places: list[int]  # of each value, in `labels`


def timeline_of(column: Column) -> Timeline | None:
    texts = [one_line(value).strip() for value in column.values]
    is_named_so = bool((TIME_WORDS | {"period", "cohort"}).intersection(column.words))
    steps = _years(texts, is_named_so) or _parts_of_years(texts, column) or _moments(texts, column)
    if not (steps := steps or (_counted(texts) if is_named_so else None)):
        return None
    numbers, name = steps
    first, last = min(numbers), max(numbers)
    if last - first > _MOST_STEPS:
        return None
    return Timeline([name(n) for n in range(first, last + 1)], [n - first for n in numbers])


def joined(year: Column, part: Column) -> Column | None:
    """One column of periods, from a column of years and one of months or quarters."""
    mark = "Q" if {"quarter", "qtr"}.intersection(part.words) else "" if "month" in part.words else None
    years = [_YEAR.fullmatch(one_line(value)) for value in year.values]
    parts = [re.fullmatch(r"Q?(\d\d?)(?:\.0)?", one_line(value)) for value in part.values]
    if mark is None or not all(years) or not all(parts):
        return None
    labels = [f"{a[2]}-{mark}{b[1]}" for a, b in zip(years, parts, strict=True) if a and b]
    return Column(part.name, year.place, labels, None)


def _month(number: int) -> str:
    return f"{MONTH_NAMES[number % 12][:3]} {number // 12}"


def _years(texts: list[str], is_named_so: bool) -> _Steps | None:
    found = [match for text in texts if (match := _YEAR.fullmatch(text))]
    if len(found) < len(texts):
        return None
    years = [int(match[2]) for match in found]
    if not is_named_so and max(years) - min(years) >= len(set(years)):  # may as well be stores 1902 and 2040
        return None
    return years, lambda year: f"{found[0][1] or ''}{year}"


def _parts_of_years(texts: list[str], column: Column) -> _Steps | None:
    found = [match for text in texts if (match := _PART_OF_YEAR.fullmatch(text))]
    if len(found) < len(texts) or len({match[3] for match in found}) > 1:
        return None
    if texts[0].isdigit() and not TIME_WORDS.intersection(column.words):
        return None
    fiscal, mark = found[0][1] or "", found[0][3]
    pairs = [(int(match[2]), int(match[4])) for match in found]
    if mark == "W" or "week" in column.words:  # engines number weeks differently, so none is filled in
        names = dict(sorted(zip(pairs, texts, strict=True)))
        places = {pair: place for place, pair in enumerate(names)}
        return [places[pair] for pair in pairs], list(names.values()).__getitem__
    parts = 4 if mark or {"quarter", "qtr"}.intersection(column.words) else 12
    if not all(1 <= part <= parts for _, part in pairs):
        return None
    numbers = [year * parts + part - 1 for year, part in pairs]
    return numbers, _month if parts == 12 else lambda n: f"Q{n % 4 + 1} {fiscal}{n // 4}"


def _moments(texts: list[str], column: Column) -> _Steps | None:
    if not (re.match(r"\d{4}-\d\d-\d\d", texts[0]) or TIME_WORDS.intersection(column.words)):
        return None
    try:
        moments = [datetime.fromisoformat(text).replace(tzinfo=None) for text in texts]
    except ValueError:
        return None
    are_days = len({moment.time() for moment in moments}) == 1
    if are_days and all(moment.day == 1 for moment in moments):
        months = [moment.year * 12 + moment.month - 1 for moment in moments]
        if "quarter" in column.words and not any(month % 3 for month in months):
            return [month // 3 for month in months], lambda n: f"Q{n % 4 + 1} {n // 4}"
        if "month" not in column.words and not any(month % 12 for month in months):
            return [month // 12 for month in months], str
        return months, _month
    if are_days:
        days = [moment.toordinal() for moment in moments]
        step = 7 if math.gcd(*(day - days[0] for day in days)) == 7 else 1
        return [day // step for day in days], lambda n: day_text(date.fromordinal(n * step + days[0] % step))
    if any(moment.minute or moment.second for moment in moments):
        return None
    hour = timedelta(hours=1)
    hours = [(moment - datetime.min) // hour for moment in moments]
    return hours, lambda n: f"{day_text(datetime.min + n * hour)} {n % 24:02}:00"


def _counted(texts: list[str]) -> _Steps | None:
    """Hours, months or weekdays with no year, by number or by name."""
    if all(re.fullmatch(r"\d{1,3}", text) for text in texts):
        return [int(text) for text in texts], str
    seen = list(dict.fromkeys(texts))
    for names in [*_NAMES, ["q1", "q2", "q3", "q4"]]:
        places = [names.index(key) for text in seen if (key := text[:3].casefold()) in names]
        if len(places) == len(seen) and all((b - a) % len(names) == 1 for a, b in pairwise(places)):
            order = {text: place for place, text in enumerate(seen)}
            return [order[text] for text in texts], seen.__getitem__
    return None
