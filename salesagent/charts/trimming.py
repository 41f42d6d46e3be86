"""Fitting a chart to a page. Whatever is left out is said in a note, or added up as "Other"."""

import math
from dataclasses import replace

from salesagent.charts.model import Chart, Series
from salesagent.charts.text import told_apart

MOST_SERIES = 7  # as many as there are colours that all readers can tell apart


def by_size(series: list[Series]) -> list[Series]:
    return sorted(series, key=lambda one: -sum(map(abs, one.known)))


def largest_series(chart: Chart) -> Chart:
    if len(chart.series) <= MOST_SERIES:
        return chart
    note = f"Only the {MOST_SERIES - 1} largest of {len(chart.series):,} series are drawn."
    return noted(replace(chart, series=by_size(chart.series)[: MOST_SERIES - 1]), note)


def cut_to(chart: Chart, most: int) -> Chart:
    count = len(chart.labels)
    if count <= most:
        return chart
    which, kept = ("last", range(count - most, count)) if chart.is_timeline else ("first", range(most))
    return noted(picked(chart, list(kept)), f"Only the {which} {most:,} of {count:,} are drawn.")


def folded(chart: Chart, most: int) -> Chart:
    if len(chart.labels) <= most:
        return chart
    rest = chart.series[0].known[most - 1 :]
    return chained(picked(chart, list(range(most - 1))), single(chart, other_name(len(rest), []), math.fsum(rest)))


def other_name(count: int, taken: list[str]) -> str:
    return told_apart([*taken, f"Other ({count:,} more)"])[-1]


def picked(chart: Chart, places: list[int]) -> Chart:
    return replace(chart, labels=[chart.labels[n] for n in places], series=[s.at(places) for s in chart.series])


def single(chart: Chart, label: str, value: float) -> Chart:
    return replace(chart, labels=[label], series=[Series(chart.series[0].name, [value], [None])])


def chained(*parts: Chart) -> Chart:
    values = [value for part in parts for value in part.series[0].values]
    rows = [row for part in parts for row in part.series[0].rows]
    labels = told_apart(label for part in parts for label in part.labels)
    return replace(parts[0], labels=labels, series=[Series(parts[0].series[0].name, values, rows)])


def noted(chart: Chart, note: str) -> Chart:
    return replace(chart, notes=[*chart.notes, note])
