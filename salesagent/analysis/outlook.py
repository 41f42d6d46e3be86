"""One series carried forward: what is already in, what is still to come, and sums over several periods."""

import math
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from salesagent.analysis.series import SEASONS, Series
from salesagent.analysis.standpoint import Standpoint
from salesagent.analysis.study import Study, number
from salesagent.database.engine import Grain
from salesagent.errors import Refused
from salesagent.formatting import count_of
from salesagent.semantics.periods import DAYS_IN, MONTHS_IN, Period, advance, months_between

if TYPE_CHECKING:
    from salesagent.analysis.methods import Prediction

# A season, and then enough periods to try the methods on.
_LEAST_HISTORY: dict[Grain, int] = {"day": 42, "week": 26, "month": 18, "quarter": 10, "year": 10}
_PATTERN_PERIODS = 6
_LEAST_TO_COME = 0.002  # even its last day is not over


@dataclass(frozen=True)
class Estimate:
    so_far: float
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Outlook:
    series: Series
    prediction: "Prediction"
    to_come: float | None  # the share of the unfinished period that usually falls in its remaining days

    def over(self, period: Period) -> Estimate:
        """The period is made of whole ones of the series, past or future."""
        series = self.series
        start, stop = (steps_between(series.end, day, series.grain) for day in period.ends)
        known = sum(series.values[max(0, len(series.values) + start) :]) if start < 0 else 0.0
        shares = [float(step >= start) for step in range(stop)]
        so_far = known + (series.so_far if start <= 0 else 0.0)
        if start <= 0 and self.to_come is not None:
            known, shares[0] = so_far, max(self.to_come, _LEAST_TO_COME)
        floor = so_far if min(series.values) >= 0 else -math.inf
        return Estimate(so_far, *(max(floor, known + amount) for amount in self.prediction.total(shares)))


def look_ahead(series: Series, end: date, to_come: float | None) -> Outlook:
    """Raises `Refused` if the history is too short to reach `end`."""
    grain, count = series.grain, len(series.values)
    steps, season = steps_between(series.end, end, grain), SEASONS[grain]
    if count < _LEAST_HISTORY[grain]:
        raise Refused(
            f"There is too little history to forecast: {count_of(count, f'whole {grain}')}, "
            f"and it takes {_LEAST_HISTORY[grain]} to try a method on the past."
        )
    if sum(map(bool, series.values[-_LEAST_HISTORY[grain] :])) < _LEAST_HISTORY[grain] / 3:
        raise Refused(f"There is too little history to forecast: most of the latest {grain}s have no sales.")
    if steps > (most := count * 3 // 4):
        raise Refused(f"With {count} {grain}s of history I forecast up to {most} ahead, and that is {steps} ahead.")
    from salesagent.analysis.methods import predict  # statsmodels takes most of a second to load

    return Outlook(series, predict(series.values, season if count >= 1.5 * season else 1, steps), to_come)


def steps_between(start: date, end: date, grain: Grain) -> int:
    if grain in MONTHS_IN:
        return months_between(start, end) // MONTHS_IN[grain]
    return (end - start).days // DAYS_IN[grain]


def share_to_come(study: Study, metric: str, grain: Grain, standpoint: Standpoint) -> float | None:
    """Learned from the latest periods, since some firms bill most on the first day, and some on the last."""
    start = standpoint.finished(grain)
    if standpoint.end <= start or standpoint.is_monthly or grain == "day":
        return None
    elapsed = (standpoint.end - start) / (advance(start, grain, 1) - start)
    earlier = Period(advance(start, grain, -_PATTERN_PERIODS), start)
    late = whole = 0.0
    for label, value in study.measure(metric, grain="day", period=earlier).rows:
        period = study.calendar.containing(day := date.fromisoformat(label), grain)
        passed = elapsed * period.length.days - (day - period.ends[0]).days
        late += number(value) * min(1, max(0, 1 - passed))
        whole += number(value)
    return min(1, max(0, late / whole)) if whole > 0 else None
