"""Each kind of chart, made from a shape. One that would mislead raises `Refused`, with the reason."""

import math
from collections.abc import Callable
from dataclasses import replace

from salesagent.charts.model import Chart, Series
from salesagent.charts.shape import Shape
from salesagent.charts.sums import is_selection
from salesagent.charts.text import in_full
from salesagent.charts.trimming import (
    MOST_SERIES,
    by_size,
    chained,
    cut_to,
    folded,
    largest_series,
    noted,
    other_name,
    picked,
    single,
)
from salesagent.errors import Refused
from salesagent.results import ChartKind

_MOST_BARS = 20
_MOST_GROUPED_BARS = 48
_MOST_COLUMNS = 120
_MOST_POINTS = 1200
_MOST_STEPS = 14


def _line(shape: Shape) -> Chart:
    _require(shape.chart.is_timeline, "a line would suggest a trend, and the rows are not periods of time")
    _require(not (shape.is_ranked and is_selection(shape.result)), "the rows are only some of the periods")
    _require(len(shape.chart.labels) > 1, "there is only one period")
    return cut_to(largest_series(replace(shape.chart, kind="line")), _MOST_POINTS)


def _bar(shape: Shape) -> Chart:
    chart = shape.chart
    if len(chart.series) > 1:
        return _stacked(shape) if _is_better_stacked(shape) else _grouped(shape)
    if shape.is_ranked:
        rows = chart.series[0].rows
        order = sorted((n for n, row in enumerate(rows) if row is not None), key=lambda n: rows[n] or 0)
        chart = replace(picked(chart, order), is_timeline=False)
    return cut_to(chart, _MOST_COLUMNS if chart.is_timeline else _MOST_BARS)


def _is_better_stacked(shape: Shape) -> bool:
    series = shape.chart.series
    is_crowded = shape.is_split and len(series) * len(shape.chart.labels) > 12
    return is_crowded and not _has_negatives(shape.chart) and not shape.result.truncated and shape.adds_up


def _grouped(shape: Shape) -> Chart:
    _require(len(shape.chart.series) > 1, "there is only one series of values in one unit")
    chart = largest_series(replace(shape.chart, kind="grouped"))
    return cut_to(chart, min(_MOST_GROUPED_BARS // len(chart.series), _MOST_COLUMNS if chart.is_timeline else 12))


def _stacked(shape: Shape) -> Chart:
    chart = replace(shape.chart, kind="stacked")
    _require(len(chart.series) > 1, "there is only one series of values in one unit")
    is_meant = bool(shape.result.title) and shape.result.chart == "stacked"
    if not is_meant or _has_negatives(chart):
        _require(shape.is_split, "the columns are not parts of one whole")
        _require_parts(shape)
    if len(chart.series) > MOST_SERIES:
        ranked = by_size(chart.series)
        kept, rest = ranked[: MOST_SERIES - 1], ranked[MOST_SERIES - 1 :]
        sums: list[float | None] = [math.fsum(s.values[n] or 0 for s in rest) for n in range(len(chart.labels))]
        name = other_name(len(rest), [series.name for series in kept])
        chart = replace(chart, series=[*kept, Series(name, sums, [None] * len(sums), is_reference=True)])
    return cut_to(chart, _MOST_COLUMNS if chart.is_timeline else _MOST_BARS)


def _pie(shape: Shape) -> Chart:
    _require(not shape.is_split, "the rows are split in two ways, and a pie shows one")
    _require_parts(shape)
    chart = _first_series(shape, "pie")
    values = chart.series[0].known
    _require(sum(values) > 0, "the values add up to nothing")
    if is_selection(shape.result):
        chart = noted(chart, f"Shares are of these {len(values):,} rows alone.")
    if not shape.chart.is_timeline or len(values) > MOST_SERIES:
        chart = picked(chart, sorted(range(len(values)), key=lambda n: -values[n]))
    return folded(chart, MOST_SERIES)


def _waterfall(shape: Shape) -> Chart:
    result = shape.result
    _require(not shape.is_split, "the rows are split in two ways, and a waterfall shows one")
    chart = _first_series(shape, "waterfall", with_note=False)
    values = chart.series[0].known
    largest = max(map(abs, values))
    slack = 1e-6 * largest + 0.005 * len(values) * (largest > 100)  # each amount may be rounded to cents
    is_bridge = len(values) > 1 and abs(math.fsum(values[:-1]) - values[-1]) <= slack
    if is_bridge and (result.title or (not result.query and len(values) > 2)):
        first, last = (picked(chart, [place]) for place in (0, len(values) - 1))
        return _bridge(first, picked(chart, list(range(1, len(values) - 1))), last)
    _require_parts(shape, may_be_negative=True)
    these = f" of these {len(values):,}" * is_selection(result)
    if len(shape.chart.series) == 2 and shape.chart.series[1].is_reference:
        now, before = shape.chart.series
        changes: list[float | None] = [(a or 0) - (b or 0) for a, b in zip(now.values, before.values, strict=True)]
        steps = replace(chart, labels=shape.chart.labels, series=[Series("Change", changes, now.rows)])
        start, end = (single(chart, f"{s.name}{these}", math.fsum(s.known)) for s in (before, now))
        return _bridge(start, steps, end)
    chart = _first_series(shape, "waterfall")
    total = single(chart, f"Total{these}", math.fsum(values))
    return _bridge(picked(chart, [0]), picked(chart, list(range(1, len(values)))), total)


def _bridge(first: Chart, steps: Chart, last: Chart) -> Chart:
    sizes = [abs(value) for value in steps.series[0].known]
    if len(sizes) > _MOST_STEPS:
        steps = folded(picked(steps, sorted(range(len(sizes)), key=lambda n: -sizes[n])), _MOST_STEPS)
    chart = chained(first, steps, last)
    return noted(chart, "The first and last bars are cut short.") if chart.floor else chart


def _deviation(shape: Shape) -> Chart:
    _require(not shape.is_split, "the rows are split in two ways, so they have no one average")
    _require(not shape.result.truncated, "the result was cut short, so its average is not known")
    chart = _first_series(shape, "deviation")
    series = chart.series[0]
    values = series.known
    _require(len(values) > 1, "there is only one value")
    mean = math.fsum(values) / len(values)
    chart = replace(chart, series=[replace(series, values=[value - mean for value in values])])
    chart = replace(chart, title=chart.title if shape.result.title else f"{chart.title}, against the average")
    chart = noted(chart, f"The simple average of these {len(values):,} rows is {in_full(mean, chart.unit)}.")
    if shape.chart.is_timeline and not shape.is_ranked and len(values) == len(shape.chart.labels):
        return cut_to(replace(chart, is_timeline=True), _MOST_COLUMNS)
    order, half = sorted(range(len(values)), key=lambda n: -values[n]), _MOST_BARS // 2
    if len(order) > _MOST_BARS:
        chart, order = (
            noted(chart, f"Only the {half} highest and {half} lowest are drawn."),
            order[:half] + order[-half:],
        )
    return picked(chart, order)


def _forecast(shape: Shape) -> Chart:
    _require(shape.is_forecast and bool(shape.chart.series[1].known), "the rows are not a forecast")
    return cut_to(replace(shape.chart, kind="forecast", is_timeline=True), _MOST_POINTS)


MAKERS: dict[ChartKind, Callable[[Shape], Chart]] = {
    "line": _line,
    "bar": _bar,
    "grouped": _grouped,
    "stacked": _stacked,
    "pie": _pie,
    "waterfall": _waterfall,
    "deviation": _deviation,
    "forecast": _forecast,
}


def _require(condition: bool, reason: str) -> None:
    if not condition:
        raise Refused(reason)


def _has_negatives(chart: Chart) -> bool:
    return any(value < 0 for series in chart.series for value in series.known)


def _require_parts(shape: Shape, *, may_be_negative: bool = False) -> None:
    _require(not shape.result.truncated, "the result was cut short, so the whole is not known")
    _require(may_be_negative or not _has_negatives(shape.chart), "some values are negative")
    _require(
        shape.adds_up, "the values are not known to add up to a whole, as averages, rates and distinct counts do not"
    )


def _first_series(shape: Shape, kind: ChartKind, *, with_note: bool = True) -> Chart:
    """Without the labels that have no value."""
    first, *others = shape.chart.series
    _require(bool(first.known), "the first column of numbers is empty")
    chart = replace(shape.chart, kind=kind, series=[first], is_timeline=False)
    if others and with_note:
        title = chart.title if shape.result.title else f"{first.name} by {chart.axis.lower()}"
        chart = noted(replace(chart, title=title), f"Only the column {first.name} is drawn.")
    return picked(chart, [place for place, value in enumerate(first.values) if value is not None])
