"""A metric's history, in whole periods."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from salesagent.analysis.rows import adds_up
from salesagent.analysis.standpoint import Standpoint
from salesagent.analysis.study import Study
from salesagent.database.engine import Grain
from salesagent.errors import Refused
from salesagent.semantics.formulas import measures_in
from salesagent.semantics.periods import DAY, Period, advance
from salesagent.semantics.query import Filter

SEASONS: dict[Grain, int] = {"day": 7, "week": 52, "month": 12, "quarter": 4, "year": 1}
_LONGEST: dict[Grain, int] = {"day": 364, "week": 208, "month": 72, "quarter": 24, "year": 30}


@dataclass(frozen=True)
class Series:
    grain: Grain
    end: date  # of its last whole period
    values: list[float]
    so_far: float  # in the unfinished period after it

    def period(self, index: int) -> Period:
        """The index may lie past the end."""
        start = advance(self.end, self.grain, index - len(self.values))
        return Period(start, advance(start, self.grain, 1), self.grain)


def load_series(
    study: Study, metric: str, grain: Grain, standpoint: Standpoint, among: Filter | None = None
) -> dict[str, Series]:
    """One for each value of `among`, or else one under the empty name."""
    end = standpoint.finished(grain)
    start = max(standpoint.begun(grain), advance(end, grain, -_LONGEST[grain]))
    if start >= end:
        raise Refused(f"The data has no whole {grain}. {standpoint.coverage}")
    by = (among.dimension,) if among else ()
    period = Period(start, max(end, standpoint.end))
    found = study.measure(metric, narrowed=[among] if among else [], dimensions=by, grain=grain, period=period)
    cells: dict[tuple[str, str], float | None] = {}
    for label, *names, value in found.rows:
        if (key := (label, "".join(names))) in cells:
            raise Refused(f"Several go by the name {key[1]}, so their histories cannot be told apart.")
        cells[key] = None if value is None else float(value)
    labels, running = list(study.calendar.labels(start, end - DAY, grain)), study.calendar.label(end, grain)
    missing = 0.0 if adds_over_time(study, metric) else None
    return {
        name: Series(
            grain,
            end,
            _since_it_began([cells.get((label, name), missing) for label in labels]),
            cells.get((running, name)) or 0.0,
        )
        for name in (among.values if among else [""])
    }


def _since_it_began(values: Sequence[float | None]) -> list[float]:
    """After any period in which a ratio is unknown. A late starter's first period may be a part of one."""
    start = max((index + 1 for index, value in enumerate(values) if value is None), default=0)
    first = next((index for index in range(start, len(values)) if values[index]), len(values))
    return [value or 0.0 for value in values[first + (first > start) :]]


def adds_over_time(study: Study, metric: str) -> bool:
    """An order lies in one period, but a customer may be counted in many."""
    metrics, order = study.layer.semantics.metrics, study.concepts.dimension("order")
    counted = [metrics[name] for name in measures_in(metric, metrics) if metrics[name].count_distinct]
    return adds_up(metric, metrics) and all(order and part.counts == order for part in counted)
