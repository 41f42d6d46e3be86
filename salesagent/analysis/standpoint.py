"""The day at which an analysis stands, and which periods are whole as seen from there."""

from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from salesagent.database.engine import Grain
from salesagent.database.probes import Probes
from salesagent.errors import Refused
from salesagent.semantics.facts import FactSql
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import DAY, Calendar, Period, add_months, day_text

_RECENT_MONTHS = 4
_LATE_DAYS = 4  # data that ends longer ago than a long weekend is said to
_MONTHLY_DAYS = 25


@dataclass(frozen=True)
class Standpoint:
    calendar: Calendar
    first: date  # of the data
    day: date  # the last that counts
    gap: int  # the days that may usually pass between two with records
    remark: str = ""

    @property
    def end(self) -> date:
        return self.day + DAY

    @property
    def is_monthly(self) -> bool:
        """Whether the records are of whole months, so that nothing is known of a part of one."""
        return self.gap >= _MONTHLY_DAYS

    @property
    def settled_end(self) -> date:
        """The end of what can be set against the same days of another period."""
        return self.finished("month") if self.is_monthly else self.end

    def finished(self, grain: Grain) -> date:
        """The end of the last whole period. Today is not over."""
        return start_of(self.calendar, min(self.end, self.calendar.today), grain)

    def begun(self, grain: Grain) -> date:
        """The start of the first whole period."""
        period = self.calendar.containing(self.first, grain)
        start, end = period.ends
        return start if self.covers(period) else end

    def covers(self, period: Period) -> bool:
        """Whether the data had begun when it did, give or take a holiday."""
        return (self.first - period.ends[0]).days < max(self.gap, min(7, period.length.days // 10))

    def last_months(self, count: int) -> Period:
        """The latest whole ones, or all of the data if it has none."""
        end = self.finished("month")
        end = end if end > self.first else self.end
        return Period(max(add_months(end, -count), self.first).replace(day=1), end)

    @property
    def coverage(self) -> str:
        return f"The data covers {day_text(self.first)} to {day_text(self.day)}."


def start_of(calendar: Calendar, day: date, grain: Grain) -> date:
    return calendar.containing(day, grain).ends[0]


def end_of(calendar: Calendar, day: date, grain: Grain) -> date:
    return calendar.containing(day, grain).ends[1]


def find_standpoint(fact: FactSql, probes: Probes, calendar: Calendar, end: date | None) -> Standpoint:
    """From all of the fact's rows: a segment that has gone quiet must not look like data that has ended."""
    fact.moment  # noqa: B018  refuses a fact with no date, with the reason
    if not (covered := fact.coverage(patient=True)):
        raise Refused(f"{spoken(fact.node.name)} has no dated rows.")
    first, limit = covered[0], min(calendar.today, end - DAY if end else date.max)
    if fact.fact.grain != "day" and limit < calendar.today:
        limit = start_of(Calendar(limit), limit + DAY, fact.fact.grain) - DAY
    if limit < first:
        raise Refused(f"The data begins on {day_text(first)}, which is after {day_text(limit)}.")
    last = min(covered[1], limit)
    if fact.fact.grain != "day":
        day, gap = last, 31 if fact.fact.grain == "month" else 366
    else:
        days = _days_with_records(fact, probes, Period(add_months(last, -_RECENT_MONTHS), last + DAY))
        days = days if len(days) > 1 else _days_with_records(fact, probes, Period(first, last + DAY)) or [last]
        gaps = sorted((later - earlier).days for earlier, later in pairwise(days)) or [1]
        gap = gaps[len(gaps) * 9 // 10]
        gap = max(gap, 31) if gap >= _MONTHLY_DAYS else gap
        # The days after the last record count as quiet ones if such a pause is usual, or if records follow.
        ends = [limit, *(end_of(calendar, days[-1], grain) - DAY for grain in ("month", "week"))]
        is_followed = covered[1] > limit and limit < calendar.today
        day = next((e for e in ends if e <= limit and (is_followed or (e - days[-1]).days < gap)), days[-1])
        # Data that is no longer being loaded may end on any of its quiet days.
        month_end = end_of(calendar, days[-1], "month") - DAY
        if (limit - month_end).days > _LATE_DAYS and (month_end - days[-1]).days < min(gaps[-1], _LATE_DAYS):
            day = month_end
    is_late = (limit - day).days > _LATE_DAYS
    remark = f"The data ends on {day_text(day)}, so this is as of that day." if is_late else ""
    return Standpoint(calendar, first, day, gap, remark)


def _days_with_records(fact: FactSql, probes: Probes, period: Period) -> list[date]:
    rows = probes.rows(
        f"SELECT DISTINCT {fact.period_label('day')} {fact.dates_source()[0]} "
        f"WHERE {' AND '.join(fact.within(period))} ORDER BY 1 DESC LIMIT 150"
    )
    return sorted(date.fromisoformat(day) for (day,) in rows or [] if day)
