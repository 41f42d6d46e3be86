"""Which chart a result gets."""

from contextlib import suppress

from salesagent.charts.kinds import MAKERS
from salesagent.charts.model import Chart
from salesagent.charts.shape import Shape, shape_of
from salesagent.errors import Refused
from salesagent.formatting import listing
from salesagent.results import ChartKind, Result

_FEWEST_FOR_A_LINE = 7


def choose_chart(result: Result, kind: ChartKind | None = None) -> Chart | None:
    """The kind asked for here or by `result.chart`, or else the one that suits the rows, if any does.

    Raises `Refused`, naming the kinds that fit, if the one asked for would mislead.
    """
    if kind := kind or result.chart:
        try:
            if kind not in MAKERS:
                raise Refused("there is no such kind")
            return MAKERS[kind](shape_of(result))
        except Refused as reason:
            fitting = fitting_kinds(result)
            advice = f"Ask for a {listing(fitting, 'or')} chart." if fitting else "It is best read as a table."
            raise Refused(f"A {kind} chart does not fit this result: {reason}. {advice}") from None
    with suppress(Refused):
        shape = shape_of(result)
        with suppress(Refused):
            return MAKERS["forecast"](shape)
        if not shape.is_listing:
            return MAKERS["line" if _is_trend(shape) else "bar"](shape)
    return None


def fitting_kinds(result: Result) -> list[ChartKind]:
    """Those that `choose_chart` would not refuse."""
    kinds = []
    with suppress(Refused):
        shape = shape_of(result)
        for kind, make in MAKERS.items():
            with suppress(Refused):
                make(shape)
                kinds.append(kind)
    return kinds


def _is_trend(shape: Shape) -> bool:
    """Enough periods, and few enough gaps, to make a line."""
    chart = shape.chart
    filled = sum(any(series.values[n] is not None for series in chart.series) for n in range(len(chart.labels)))
    is_whole = filled > 0.6 * len(chart.labels) or len(chart.labels) > 120
    return chart.is_timeline and not shape.is_ranked and filled >= _FEWEST_FOR_A_LINE and is_whole
