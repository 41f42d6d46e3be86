"""Which periods a forecast is about."""

import re
from dataclasses import replace

from salesagent.analysis.standpoint import Standpoint, end_of, start_of
from salesagent.analysis.study import Study
from salesagent.database.engine import Grain
from salesagent.errors import Refused
from salesagent.semantics.period_phrases import names_no_year, parse_period
from salesagent.semantics.periods import DAY, Period, advance

_USUAL_PERIODS: dict[Grain, int] = {"day": 14, "week": 8, "month": 6, "quarter": 2, "year": 1}
_MOST_PERIODS = 400
_NEXT = re.compile(r"next (\d{1,3}) (day|week|month|quarter|year)s?")


def horizon(
    study: Study, standpoint: Standpoint, periods: int | None, text: str | None, grain: Grain, fitted: Grain
) -> Period:
    """The whole periods that the forecast is about."""
    calendar = study.calendar
    if periods is not None and not 1 <= periods <= _MOST_PERIODS:
        raise Refused(f"Ask for 1 to {_MOST_PERIODS} periods.")
    if not text:
        start = standpoint.finished(grain)
        return Period(start, advance(start, grain, periods or _USUAL_PERIODS[grain]))
    span = _period_ahead(text, standpoint) or study.layer.period(text)
    if not span.end:
        raise Refused("A forecast needs a period with an end, such as `next quarter`.")
    span = replace(span, start=span.start or standpoint.finished(grain))
    if span.ends[1] <= standpoint.finished(fitted):
        raise Refused(f"{calendar.name(span)} is over, so there is nothing to forecast. Ask what it came to.")
    if any(start_of(calendar, day, fitted) != day for day in span.ends):
        raise Refused(f"A forecast by {fitted} needs a period of whole {fitted}s.")
    return span


def _period_ahead(text: str, standpoint: Standpoint) -> Period | None:
    """In a forecast "this year" runs to its end, "March" is the coming one, and "next" counts from the data's end."""
    calendar = standpoint.calendar
    if calendar.today - standpoint.day > 31 * DAY:
        calendar = replace(calendar, today=standpoint.day)
    if match := _NEXT.fullmatch(text.lower().strip()):
        grain: Grain = match[2]  # type: ignore[assignment]
        start = end_of(calendar, calendar.today, grain)
        return Period(start, advance(start, grain, int(match[1])))
    if not (period := parse_period(text, calendar)) or not (period.start and period.end):
        return period
    if period.grain and period.end == calendar.today + DAY:
        period = calendar.containing(period.start, period.grain)
    is_past = period.end and period.end <= calendar.today
    return period.earlier("year", -1) if is_past and names_no_year(text, calendar) else period
