"""Four of PostgreSQL's date functions, for SQLite, which reads only ISO dates and knows no time zones."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from typing import Any
from zoneinfo import ZoneInfo

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_FIELDS = {
    "YYYY": r"(?P<year>\d{4})",
    "YY": r"(?P<short_year>\d\d)",
    "MONTH": r"(?P<name>[a-z]{3})[a-z]*",
    "MON": r"(?P<name>[a-z]{3})[a-z]*",
    "MM": r"(?P<month>\d\d?)",
    "DD": r"(?P<day>\d\d?)",
}


@cache
def _pattern(layout: str) -> re.Pattern[str]:
    # Where the layout has a separator, so must the text: 14/03 is not month 1 and day 4.
    parts = re.findall(f"{'|'.join(_FIELDS)}|\\W+", layout.upper().strip())
    return re.compile("".join(_FIELDS.get(part, r"\W+") for part in parts) + r"(?!\d)")


@lru_cache(maxsize=65_536)  # dates repeat
def to_date(text: object, layout: str) -> str | None:
    """Like PostgreSQL's, it ignores a time of day at the end, and fails on anything else."""
    if text is None:
        return None
    if not (match := _pattern(layout).match(str(text).strip().lower())):
        raise ValueError(text)
    parts = match.groupdict()
    year = int(parts.get("year") or 1970 + (int(parts["short_year"]) - 70) % 100)
    month = _MONTHS.index(parts["name"]) + 1 if "name" in parts else int(parts.get("month", 1))
    return date(year, month, int(parts.get("day", 1))).isoformat()


def make_date(year: Any, month: Any, day: Any) -> str | None:
    return None if None in (year, month, day) else date(int(year), int(month), int(day)).isoformat()


def to_timestamp(seconds: float | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(float(seconds), UTC).isoformat(" ")


def timezone(zone: str, text: str | None) -> str | None:
    """A time without an offset is taken as UTC, as SQLite's own functions take it."""
    if not text:
        return None
    moment = datetime.fromisoformat(re.sub(r" ?UTC$", "Z", text))
    local = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(ZoneInfo(zone))
    return local.replace(tzinfo=None).isoformat(" ")


DATE_FUNCTIONS: dict[str, tuple[int, Callable[..., str | None]]] = {
    "make_date": (3, make_date),
    "timezone": (2, timezone),
    "to_date": (2, to_date),
    "to_timestamp": (1, to_timestamp),
}
