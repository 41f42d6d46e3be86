"""A chart as values and labels, before anything draws it."""

import math
from dataclasses import dataclass, field
from itertools import accumulate

from salesagent.results import ChartKind


@dataclass(frozen=True)
class Series:
    """A value, or None, for each of the chart's labels."""

    name: str
    values: list[float | None]
    rows: list[int | None]  # where each is in `Result.rows`; None for a total or "Other"
    is_reference: bool = False  # a target or an earlier period, which is drawn in grey

    @property
    def known(self) -> list[float]:
        return [value for value in self.values if value is not None]

    def at(self, places: list[int]) -> "Series":
        return Series(self.name, [self.values[n] for n in places], [self.rows[n] for n in places], self.is_reference)


@dataclass(frozen=True)
class Chart:
    """Every series is in the one unit. No two labels, and no two series, have the same name.

    A waterfall's first and last values are levels. A deviation's values are differences from the average.
    A forecast's series are the actual, the forecast, the low and the high.
    """

    kind: ChartKind
    title: str
    axis: str  # what the labels are
    labels: list[str]
    series: list[Series]
    unit: str = "number"  # as in `Result.units`
    is_timeline: bool = False  # the labels are even steps of time, which run from left to right
    partial: frozenset[str] = frozenset()  # labels of periods that are not whole
    scope: str = ""  # the period and filters, for a chart that stands alone
    notes: list[str] = field(default_factory=list)  # to be shown wherever the chart is

    def is_change(self, place: int) -> bool:
        """Whether the value there is a difference, which is written with its sign."""
        return self.kind == "deviation" or (self.kind == "waterfall" and 0 < place < len(self.labels) - 1)

    @property
    def spans(self) -> list[tuple[float, float]]:
        """Where each bar of a waterfall starts and ends."""
        *steps, last = self.series[0].known
        levels = list(accumulate(steps))
        return [*zip([0.0, *levels], levels, strict=False), (0.0, last)]

    @property
    def floor(self) -> float:
        """Where a waterfall's axis starts. Small steps between high levels would not be seen from zero."""
        levels = [end for _, end in self.spans]
        low, high = min(levels), max(levels)
        if not high * 1e-9 < high - low < high * 0.3 or low <= 0:
            return 0.0
        step = 10.0 ** math.floor(math.log10((high - low) / 2))
        return math.floor((low - (high - low) * 0.6) / step) * step
