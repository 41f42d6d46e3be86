"""Settles which two periods a change is between, so that they are alike and both within the data."""

from dataclasses import replace
from datetime import date
from typing import Literal

from salesagent.analysis.bridges import Change
from salesagent.analysis.standpoint import Standpoint
from salesagent.analysis.study import Study
from salesagent.analysis.wording import during
from salesagent.errors import Refused
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import DAY, Period, add_months, months_between

Direction = Literal["rise", "fall"]
_SEASONAL_DAYS = 28  # a shorter period would meet other weekdays a year earlier


def changes_asked_about(
    study: Study, metric: str, period: str | None, compare_to: str | None, expected: Direction | None
) -> list[Change]:
    """The one to explain, and then the other usual comparison if none was named."""
    standpoint = study.standpoint(metric)
    finished = standpoint.finished("month")
    named = study.layer.period(period) if period else Period(add_months(finished, -1), finished, "month")
    current = _known_part(study, named, standpoint)
    candidates = _earlier_periods(study, current, compare_to, standpoint)
    if not (covered := [earlier for earlier in candidates if standpoint.covers(earlier)]):
        raise Refused(f"There is no whole {study.calendar.name(candidates[-1])} to compare with. {standpoint.coverage}")
    now = _value(study, metric, current)
    changes = [Change(metric, earlier, current, _value(study, metric, earlier), now) for earlier in covered]
    if not any(change.before or change.now for change in changes):
        raise study.nothing(metric, " in either period")
    changes.sort(key=lambda change: not change.before)
    # Last year comes first because it takes the season out, unless the move that was asked about is not there.
    moves = [change.size * {"rise": 1, "fall": -1, None: 0}[expected] for change in changes]
    return changes[::-1] if moves[-1] > 0 and moves[0] < moves[-1] / 3 else changes


def _value(study: Study, metric: str, period: Period) -> float:
    rows = study.measure(metric, period=period).rows
    if rows and rows[0][0] is None:
        raise Refused(f"There is no {spoken(metric)}{study.scope} {during(period, study.calendar)} to compare.")
    return float(rows[0][0]) if rows else 0.0


def _known_part(study: Study, period: Period, standpoint: Standpoint) -> Period:
    if not period.start:
        raise Refused("A change needs a period with a start, such as `last quarter`.")
    end = min(period.end or standpoint.settled_end, standpoint.settled_end)
    if end <= max(period.start, standpoint.first):
        raise Refused(f"There is nothing to explain for {study.calendar.name(period)}. {standpoint.coverage}")
    return replace(period, end=end)


def _earlier_periods(study: Study, period: Period, compare_to: str | None, standpoint: Standpoint) -> list[Period]:
    calendar, compare, (start, end) = study.calendar, study.layer.comparison(compare_to), period.ends
    whole = calendar.containing(start, period.grain) if period.grain else period
    is_cut = (
        whole.start == start and whole.end != end and (not isinstance(compare, Period) or compare.grain == period.grain)
    )
    if is_cut:
        study.notes.append(f"{calendar.name(whole)} is not over, so it is compared with the same days of the other.")
    if isinstance(compare, Period):
        if not (compare.start and compare.end):
            raise Refused("Compare with a period that has a start and an end, such as `2025-Q3`.")
        compare = _moved_to(period, compare.start) if is_cut else compare
        since, until = compare.ends
        if until > standpoint.settled_end or (since < end and start < until):
            raise Refused(f"Compare with another period that is over, and does not overlap. {standpoint.coverage}")
        return [compare]
    usual = {"last_year": period.earlier("year"), "previous_period": period.previous()}
    fits_a_year = usual["last_year"].ends[1] <= start
    if compare == "last_year" and not fits_a_year:
        raise Refused("A period of more than a year overlaps itself a year earlier. Compare with `previous period`.")
    if compare:
        return [usual[compare]]
    is_seasonal = fits_a_year and period.length >= _SEASONAL_DAYS * DAY
    return list(dict.fromkeys(usual.values())) if is_seasonal else [usual["previous_period"]]


def _moved_to(period: Period, day: date) -> Period:
    start = period.ends[0]
    if start.day == 1 == day.day:
        return period.earlier("month", months_between(day, start))
    return period.earlier("day", (start - day).days)
