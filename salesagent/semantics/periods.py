"""Spans of days, and the calendar that cuts them."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from salesagent.database.engine import Grain

MONTH_NAMES = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
WEEKDAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS_IN: dict[str, int] = {"month": 1, "quarter": 3, "year": 12}
DAYS_IN: dict[str, int] = {"day": 1, "week": 7}
DAY = timedelta(1)


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def months_between(start: date, end: date) -> int:
    """Whatever their days."""
    return (end.year - start.year) * 12 + end.month - start.month


def advance(day: date, grain: str, count: int) -> date:
    return add_months(day, MONTHS_IN[grain] * count) if grain in MONTHS_IN else day + DAY * DAYS_IN[grain] * count


def day_text(day: date) -> str:
    return f"{day.day} {MONTH_NAMES[day.month - 1][:3]} {day.year}"


@dataclass(frozen=True)
class Period:
    """From `start` up to, but not including, `end`. None leaves that side open."""

    start: date | None = None
    end: date | None = None
    # What it is one of, even if cut at today: "year to date" steps back by a year.
    grain: Grain | None = None

    def earlier(self, grain: str, count: int = 1) -> "Period":
        assert self.start
        assert self.end
        # A whole month maps to a whole month, and "up to the 30th" to the 30th or the month's end.
        end = advance(self.end, grain, -count) if self.end.day == 1 else advance(self.end - DAY, grain, -count) + DAY
        return replace(self, start=advance(self.start, grain, -count), end=end)

    def previous(self) -> "Period":
        assert self.start
        assert self.end
        if self.grain:
            return self.earlier(self.grain)
        if self.start.day == self.end.day == 1:
            return self.earlier("month", months_between(self.start, self.end))
        return self.earlier("day", (self.end - self.start).days)

    @property
    def ends(self) -> tuple[date, date]:
        """The start and the end, of one that is known to have both."""
        assert self.start
        assert self.end
        return self.start, self.end

    @property
    def length(self) -> timedelta:
        return self.ends[1] - self.ends[0]

    @property
    def series_grain(self) -> Grain:
        """For its course over time, where no step is named. Two months would make a line of two points."""
        return "day" if self.start and self.end and self.end - self.start <= 62 * DAY else "month"

    @property
    def dates(self) -> str:
        last = day_text(self.end - DAY) if self.end else ""
        if not self.start:
            return f"up to {last}" if self.end else "all dates"
        first = day_text(self.start)
        if not self.end or first == last:
            return first if self.end else f"from {first}"
        return f"{first.removesuffix(last[-5:])} to {last}"


@dataclass(frozen=True)
class Calendar:
    today: date
    fiscal_year_start: int = 1
    week_start: int = 0  # Monday

    @property
    def fiscal_shift(self) -> int:
        """The months that turn a date into its fiscal twin. A fiscal year is named for the year it ends in."""
        return (13 - self.fiscal_year_start) % 12

    def containing(self, day: date, grain: Grain) -> Period:
        if grain in MONTHS_IN:
            start = add_months(day.replace(day=1), -((day.month - self.fiscal_year_start) % MONTHS_IN[grain]))
        else:
            start = day - DAY * ((day.weekday() - self.week_start) % DAYS_IN[grain])
        return Period(start, advance(start, grain, 1), grain)

    def to_date(self, period: Period) -> Period:
        """Cut at the end of today, if it runs past that."""
        started = period.start is None or period.start <= self.today
        runs_on = period.end is None or period.end > self.today + DAY
        return replace(period, end=self.today + DAY) if started and runs_on else period

    def label(self, day: date, grain: Grain) -> str:
        """The same text as the engines' `period_label_sql`."""
        if grain in DAYS_IN:
            return str(self.containing(day, grain).start)
        if grain == "month":
            return str(day)[:7]
        twin = add_months(day, self.fiscal_shift)
        year = f"{'FY' if self.fiscal_shift else ''}{twin.year}"
        return year if grain == "year" else f"{year}-Q{(twin.month + 2) // 3}"

    def labels(self, first: date, last: date, grain: Grain) -> Iterator[str]:
        day = self.containing(first, grain).start
        while day and day <= last:
            yield self.label(day, grain)
            day = advance(day, grain, 1)

    def name(self, period: Period) -> str:
        """Such as "Q3 2025", or the dates if it has no name."""
        if start := period.start:
            span = (start, period.end)
            if span == (date(start.year, 1, 1), date(start.year + 1, 1, 1)):
                return str(start.year)
            for grain in ("year", "quarter", "month"):
                whole = self.containing(start, grain)
                if span == (whole.start, whole.end):
                    if grain == "month":
                        return f"{MONTH_NAMES[start.month - 1]} {start.year}"
                    return " ".join(reversed(self.label(start, grain).split("-")))
        return period.dates

    def row_label(self, period: Period) -> str:
        """As in a series, if it is a whole month, quarter or year."""
        start, grain = period.start, period.grain
        if start and grain and grain in MONTHS_IN and period == self.containing(start, grain):
            return self.label(start, grain)
        return self.name(period)

    def describe(self, period: Period) -> str:
        name = self.name(period)
        return name if name == period.dates else f"{name} ({period.dates})"
