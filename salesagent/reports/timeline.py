"""Which dates the sales cover, and so which periods are whole and can be compared."""

import math
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from salesagent.analysis.standpoint import Standpoint, end_of, start_of
from salesagent.database.engine import Grain
from salesagent.formatting import ISO_DAY
from salesagent.semantics.facts import NONE
from salesagent.semantics.periods import DAY, MONTHS_IN, Calendar, Period, day_text, months_between

_LONGEST_SILENCE = 10 * DAY  # at a month's end: where sales are rare, a longer one may still be the end of the data


@dataclass(frozen=True)
class Timeline:
    standpoint: Standpoint  # as the analyses see it, so that a report and they agree on what is whole
    first: date
    last: date  # with a sale, up to today
    end: date  # of what can be set against the same days of another period
    starts: list[date]  # of each month, or year, that has sales
    step: Grain  # what a review covers unless it is told otherwise
    oddities: list[str]

    @property
    def calendar(self) -> Calendar:
        return self.standpoint.calendar

    @property
    def span(self) -> Period:
        return Period(self.first, max(self.end, self.standpoint.end))

    @property
    def dates(self) -> str:
        return Period(self.first, self.last + DAY).dates

    def covers_start(self, period: Period) -> bool:
        return replace(self.standpoint, first=self.first).covers(period)

    def covers(self, period: Period) -> bool:
        return self.covers_start(period) and bool(period.end and period.end <= self.end)

    def default_period(self) -> Period:
        """The last complete month that has sales, or all of the data if there is none."""
        end = self.calendar.today
        if self.step == "month" and not self.standpoint.is_monthly:
            end = min(end, self.last + _LONGEST_SILENCE)
        finished = (p for p in self.periods(self.step) if self.covers(p) and p.end and p.end <= end)
        return next(finished, self.span)

    def periods(self, grain: Grain) -> list[Period]:
        """Those that have sales, the latest first."""
        return list(dict.fromkeys(self.calendar.containing(start, grain) for start in reversed(self.starts)))

    def choices(self) -> list[str]:
        """The names of the periods that a review can be asked for, the default first."""
        grains: tuple[Grain, ...] = ("month", "quarter", "year")
        usable = [grain for grain in grains if MONTHS_IN[grain] >= MONTHS_IN[self.step]]
        periods = [self.default_period(), *(period for grain in usable for period in self.periods(grain))]
        return list(dict.fromkeys(map(self.calendar.name, periods)))


def timeline_of(standpoint: Standpoint, last: date, labels: list[str], stored: Grain) -> Timeline | None:
    """`labels` are those of the months, or years, that have sales. None if none of them has begun."""
    calendar = standpoint.calendar
    days = (f"{label.removeprefix('FY')}-01-01"[:10] for label in labels)
    # Systems write "no date" as the year 1, before which no period can be counted back.
    found = sorted({date.fromisoformat(day) for day in days if ISO_DAY.fullmatch(day) and day >= "1000"})
    if not (starts := [start for start in found if start <= calendar.today]):
        return None
    oddities = ["Some sales have no date, and are in no period."] * (NONE in labels)
    oddities += [f"Sales dated after {day_text(calendar.today)} are in no period so far."] * (starts != found)
    step = "year" if stored == "year" else _rhythm(starts)
    first, last, end = max(standpoint.first, starts[0]), min(last, standpoint.day), standpoint.settled_end
    if step != "month":
        first = start_of(calendar, starts[0], step)
        end = min(end_of(calendar, starts[-1], step), start_of(calendar, calendar.today + DAY, step))
        last = max(last, end - DAY)
    return Timeline(standpoint, first, last, end, starts, step, oddities)


def _rhythm(starts: list[date]) -> Grain:
    """Quarterly and yearly totals are often stored under one day of their period."""
    apart = [months_between(start, later) for start, later in pairwise(starts)]
    if len(apart) < 2 or math.gcd(*apart) != min(apart):
        return "month"
    return "year" if min(apart) == 12 else "quarter" if min(apart) == 3 else "month"
