"""A result's rows as labels and series, whatever kind of chart is then made of them."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property

from salesagent.charts.columns import Column, columns_of
from salesagent.charts.model import Chart, Series
from salesagent.charts.sums import adds_up, is_selection
from salesagent.charts.text import heading, told_apart
from salesagent.charts.timeline import Timeline, joined, timeline_of
from salesagent.errors import Refused
from salesagent.formatting import capitalized, count_of, listing
from salesagent.printing import one_line
from salesagent.results import Result

FORECAST_COLUMNS = ["actual", "forecast", "low", "high"]
_MOST_SIDE_BY_SIDE = 4
_LARGEST = 1e100
_MOST_CELLS = 200_000
_TOTAL = re.compile(r"((grand )?totals?|all\b.*|overall|sum)?", re.I)
_NOT_WHOLE = ("is not over", "takes in only part")


@dataclass(frozen=True)
class Shape:
    result: Result
    chart: Chart  # as bars, with nothing left out yet
    measures: list[Column]
    is_split: bool = False  # the series are the values of a second label, not columns
    is_ranked: bool = False  # the labels are periods, but in the order of their values
    is_listing: bool = False  # records rather than figures, so it is drawn only on request

    @property
    def is_forecast(self) -> bool:
        return [column.name.casefold() for column in self.measures] == FORECAST_COLUMNS

    @cached_property
    def adds_up(self) -> bool:
        return len(self.result.rows) > 1 and not self.is_forecast and adds_up(self.result, self.measures[0])


def shape_of(result: Result) -> Shape:
    """Raises `Refused` if no chart could be made of it."""
    columns = columns_of(result)
    if [column.name.casefold() for column in columns[1:5]] == FORECAST_COLUMNS:
        return _laid_out(result, columns[:1], columns[1:5])
    numeric = [column for column in columns if column.is_measure and any(n is not None for n in column.numbers)]
    labels = [column for column in columns if not column.is_measure and any(v is not None for v in column.values)]
    if not labels and len(numeric) > 1 and len(result.rows) > 1 and not numeric[0].unit:
        labels = [numeric.pop(0)]
    if not numeric:
        raise Refused("it has no numbers to draw" if result.rows else "it has no rows")
    if any(abs(number or 0) > _LARGEST for column in numeric for number in column.numbers):
        raise Refused("its numbers are too large to add up")
    measures = _on_one_axis(numeric, labels)
    if len(result.rows) == 1 and len(measures) > 1:
        return _columns_as_labels(result, measures)
    if not labels or len(result.rows) == 1:
        raise Refused("it has a single figure" if len(result.rows) == 1 else "it has nothing to label the numbers with")
    for column in labels:
        is_currency = {"currency", "ccy"}.intersection(column.words) and measures[0].unit != "number"
        if (is_currency or column.words[-1:] in (["metric"], ["measure"], ["kpi"])) and len(set(_texts(column))) > 1:
            raise Refused("its rows are in different units, which cannot share an axis")
    shape = _laid_out(result, _telling(labels), measures)
    if not any(series.known for series in shape.chart.series):
        raise Refused("it has no numbers to draw")
    if any(column not in shape.measures and not column.is_derived for column in numeric) and not result.title:
        shape.chart.notes.append(f"The chart shows only {listing([_spoken(c) for c in shape.measures])}.")
    return replace(shape, is_listing=len(labels) > 3 and not result.units)


def _texts(column: Column) -> list[str]:
    return [one_line(value).strip() or "(none)" for value in column.values]


def _spoken(column: Column) -> str:
    return one_line(column.name.replace("_", " "))


def _on_one_axis(numeric: list[Column], labels: list[Column]) -> list[Column]:
    """The measure that the rows are sorted by, or else the first, with those that are like it."""
    is_ranking = len(numeric[0].values) > 3 and not any(map(timeline_of, labels[:1]))
    lead = next((column for column in numeric if is_ranking and column.is_sorted), numeric[0])
    return [column for column in numeric if column is lead or lead.shares_axis_with(column)][:_MOST_SIDE_BY_SIDE]


def _telling(labels: list[Column]) -> list[Column]:
    """The labels that tell rows apart. A name is better than an id, and a customer needs no country."""
    if len(labels) > 1 and (period := joined(*labels[:2]) or joined(labels[1], labels[0])):
        labels = [period, *labels[2:]]
    kept: list[Column] = []
    groups = 1
    for column in sorted(labels, key=lambda label: label.words[-1:] in (["id"], ["key"], ["code"], ["rank"])):
        if (count := len(set(zip(*map(_texts, [*kept, column]), strict=True)))) > groups:
            kept, groups = [*kept, column], count
    return kept[:3] or labels[:1]


def _columns_as_labels(result: Result, measures: list[Column]) -> Shape:
    names = told_apart(heading(column.name) for column in measures)
    series = Series("Value", [column.numbers[0] for column in measures], [0] * len(measures))
    title = capitalized(listing([_spoken(column) for column in measures]))
    chart = Chart("bar", one_line(result.title) or title, "", names, [series], measures[0].unit or "number")
    return Shape(result, chart, measures, is_listing=True)


def _laid_out(result: Result, labels: list[Column], measures: list[Column]) -> Shape:
    rows, notes = list(range(len(result.rows))), []
    if not (result.title and result.chart == "waterfall") and (totals := _total_rows(labels, measures[0])):
        rows = [row for row in rows if row not in totals]
        labels = [replace(column, values=[column.values[row] for row in rows]) for column in labels]
        notes.append("Rows of totals are not drawn.")
    if result.truncated:
        notes.append(f"The result was cut at {count_of(len(result.rows), 'row')}, so it is not complete.")
    if is_split := len(labels) == 2 and _is_grid(result, labels):
        labels = labels[::-1] if timeline_of(labels[1]) and not timeline_of(labels[0]) else labels
        measures, across = measures[:1], labels[:1]
    else:
        across = labels
    texts = [" / ".join(parts) for parts in zip(*map(_texts, across), strict=True)]
    timeline = timeline_of(across[0]) if len(across) == 1 and (is_split or len(set(texts)) == len(texts)) else None
    is_ranked = bool(timeline and not is_split and _is_ranked(result, timeline, measures[0]))
    names = list(dict.fromkeys(texts)) if is_split else told_apart(texts)
    place_of = {name: place for place, name in enumerate(names)}
    axis = timeline or Timeline(names, [place_of[text] for text in texts] if is_split else list(range(len(rows))))

    def series(name: str, column: Column, places: dict[int, int], is_reference: bool) -> Series:
        sources = [places.get(place) for place in range(len(axis.labels))]
        return Series(name, [None if row is None else column.numbers[row] for row in sources], sources, is_reference)

    if is_split:
        groups: dict[str, dict[int, int]] = {}
        for name, place, row in zip(_texts(labels[1]), axis.places, rows, strict=True):
            groups.setdefault(name, {})[place] = row
        drawn = [series(name, measures[0], places, False) for name, places in groups.items()]
    else:
        places = dict(zip(axis.places, rows, strict=True))
        is_comparison = len(measures) == 2 and bool(result.query and result.query.get("compare"))
        drawn = [
            series(name, column, places, column is not measures[0] and (column.is_reference or is_comparison))
            for name, column in zip(told_apart(heading(column.name) for column in measures), measures, strict=True)
        ]
    reading = result.reading
    warnings = [note for note in (reading.notes if reading else []) if any(words in note for words in _NOT_WHOLE)]
    words = set(re.findall(r"[\w-]+", " ".join(warnings)))
    partial = [axis.labels[place] for text, place in zip(texts, axis.places, strict=True) if timeline and text in words]
    if partial := list(dict.fromkeys(partial)):
        notes.append(f"{listing(partial)} {'is not a whole period' if len(partial) == 1 else 'are not whole periods'}.")
    title = f"{listing(list(map(_spoken, measures)))} by {listing(list(map(_spoken, labels)))}"
    chart = Chart(
        "bar",
        one_line(result.title) or capitalized(title),
        " / ".join(heading(column.name) for column in across),
        axis.labels,
        drawn,
        next((column.unit for column in measures if column.unit), "number"),
        is_timeline=bool(timeline),
        partial=frozenset(partial),
        scope=one_line("; ".join([capitalized(reading.period), *reading.filters])) if reading else "",
        notes=notes,
    )
    return Shape(result, chart, measures, is_split, is_ranked)


def _is_ranked(result: Result, timeline: Timeline, measure: Column) -> bool:
    is_in_order = sorted(timeline.places) in (timeline.places, timeline.places[::-1])
    return bool((result.query or {}).get("ranking")) or (measure.is_sorted and not is_in_order)


def _is_grid(result: Result, labels: list[Column]) -> bool:
    """Whether two labels cross, as regions and quarters do. The best three products of each region do not."""
    first, second = map(_texts, labels)
    rows, sizes = len(first), (len(set(first)), len(set(second)))
    if len(set(zip(first, second, strict=True))) < rows or max(sizes) == rows:
        return False
    periods = [len(timeline.labels) for timeline in map(timeline_of, labels) if timeline]
    if max([*sizes, *periods]) * min(sizes) > _MOST_CELLS:
        return False
    return math.prod(sizes) == rows or not is_selection(result)


def _total_rows(labels: list[Column], measure: Column) -> set[int]:
    """Those that ROLLUP or a UNION added. Drawn beside their parts, they would count them twice."""
    named = {
        row
        for column in labels
        for row, value in enumerate(column.values)
        if value is None or (isinstance(value, str) and _TOTAL.fullmatch(value.strip()))
    }
    parts = [number or 0 for row, number in enumerate(measure.numbers) if row not in named]
    whole = math.fsum(parts)
    is_total = len(parts) > 1 and any(math.isclose(measure.numbers[row] or 0, whole, rel_tol=1e-4) for row in named)
    return named if is_total else set()
