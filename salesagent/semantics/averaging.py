"""What an average per day, week, month, quarter or year is taken over."""

from datetime import date

from salesagent.database.engine import Grain
from salesagent.errors import Refused
from salesagent.semantics.periods import DAY, DAYS_IN, MONTHS_IN, Calendar, Period, months_between


def averaged_period(period: Period, unit: Grain, covered: tuple[date, date], calendar: Calendar) -> Period:
    """The finished part of a period that the data covers. A stub of a month would drag the average down."""
    step: Grain = unit if unit in MONTHS_IN else "day"
    today = calendar.today + DAY * (unit in MONTHS_IN)  # on its last day, a month is as good as over
    first, last, present = (calendar.containing(day, step) for day in (*covered, today))
    start = max(filter(None, [period.start, first.start]))
    end = min(filter(None, [period.end, last.end, present.start]))
    if start >= end or start + DAY * DAYS_IN.get(unit, 1) > end:
        dates = Period(covered[0], covered[1] + DAY).dates
        raise Refused(f"That period has no finished {unit} to average. The data covers {dates}.")
    if any(calendar.containing(edge, step).start != edge for edge in (start, end)):
        raise Refused(f"An average per {unit} needs a period of whole {unit}s.")
    return period if (start, end) == (period.start, period.end) else Period(start, end)


def length_in(period: Period, unit: Grain) -> float:
    start, end = period.ends
    if unit in DAYS_IN:
        return (end - start).days / DAYS_IN[unit]
    return months_between(start, end) / MONTHS_IN[unit]
