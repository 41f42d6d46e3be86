"""A chart as one of Excel's own, which can be restyled and pasted into slides."""

from typing import Any

from salesagent.charts import Chart
from salesagent.charts.canvas import fitted
from salesagent.charts.text import compact, scale_of, symbol_of
from salesagent.charts.theme import LIGHT
from salesagent.reports.rendering.sheets import HEAD, Book, number_format

_Plotted = list[tuple[str, list[float | None], dict[str, Any]]]  # each series' name, values and look
_FONT = {"size": 9, "color": LIGHT.muted}
_UNSEEN = {"fill": {"none": True}, "border": {"none": True}}


class SheetCharts:
    """What the charts draw lies on a sheet of its own, since it may be pivoted, folded or cut."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._sheet: Any = None
        self._top = 0

    def add(self, chart: Chart, title: str, width: int) -> tuple[Any, int]:
        """The chart, to be placed, and its height in pixels."""
        plotted = _plotted(chart)
        top, name = self._write(chart, title, plotted), self._sheet.name
        is_upright = chart.is_timeline or chart.kind == "pie"
        kind = {"line": "line", "forecast": "line", "pie": "doughnut"}.get(
            chart.kind, "column" if is_upright else "bar"
        )
        is_stacked = chart.kind in ("stacked", "waterfall", "deviation")
        drawn = self._book.workbook.add_chart({"type": kind, **({"subtype": "stacked"} if is_stacked else {})})
        first, last = top + 2, top + 1 + len(chart.labels)
        for column, (_, _, look) in enumerate(plotted, 1):
            # Names are given as cells, since XlsxWriter reads a name such as "=A1" as a formula.
            cells = {"name": [name, top + 1, column], "values": [name, first, column, last, column]}
            drawn.add_series({**cells, "categories": [name, first, 0, last, 0], **look})
        bars = len(chart.labels) * (len(chart.series) if chart.kind == "grouped" else 1)
        height = 300 if is_upright else max(180, 100 + 22 * bars)
        drawn.set_size({"width": width, "height": height})
        drawn.set_title({"name": [name, top, 0], "name_font": {"size": 11, "bold": True, "color": LIGHT.ink}})
        drawn.set_chartarea({"border": {"none": True}})
        has_legend = len(chart.series) > 1 or chart.kind == "pie"
        legend = {"position": "right" if chart.kind == "pie" else "bottom", "font": _FONT}
        drawn.set_legend(legend if has_legend else {"none": True})
        if chart.kind != "pie":
            _set_axes(drawn, chart)
        return drawn, height

    def _write(self, chart: Chart, title: str, plotted: _Plotted) -> int:
        book, top = self._book, self._top
        if not self._sheet:
            self._sheet = book.add_sheet("Chart data")
            self._sheet.set_column(0, 0, 34)
            self._sheet.set_column(1, 8, 20)
        book.write(self._sheet, top, 0, title, bold=True)
        labels = fitted(chart.labels, 300)
        if chart.kind == "waterfall":  # a floating bar's own label would give its length without its sign
            steps = enumerate(zip(labels, chart.series[0].known, strict=True))
            labels = [f"{name}: {compact(size, chart.unit, signed=chart.is_change(n))}" for n, (name, size) in steps]
        columns: list[tuple[str, list[Any]]] = [(chart.axis, labels), *(series[:2] for series in plotted)]
        for column, (name, values) in enumerate(columns):
            book.write(self._sheet, top + 1, column, name, **HEAD)
            for row, value in enumerate(values, top + 2):
                book.write(self._sheet, row, column, value, num_format=number_format(chart.unit))
        self._top += len(chart.labels) + 3
        return top


def _plotted(chart: Chart) -> _Plotted:
    first, colours = chart.series[0], LIGHT.colours(chart)
    if chart.kind == "pie":
        labels = {"percentage": True, "num_format": "0%", "font": {**_FONT, "color": LIGHT.paper, "bold": True}}
        return [
            (first.name, first.values, {"points": [{"fill": {"color": c}} for c in colours], "data_labels": labels})
        ]
    if chart.kind == "forecast":
        edge = _line(LIGHT.hues[3], width=1)
        looks = [_line(LIGHT.level, True), _line(LIGHT.hues[0], True, dash_type="dash"), edge, edge]
        return [(series.name, series.values, look) for series, look in zip(chart.series, looks, strict=True)]
    if chart.kind == "line":
        is_dotted = len(chart.labels) <= 26
        return [(s.name, s.values, _line(c, is_dotted)) for s, c in zip(chart.series, colours, strict=True)]
    if chart.kind == "waterfall":
        return _steps(chart)
    if chart.kind == "deviation":
        above, below = ([value if (value < 0) == side else None for value in first.known] for side in (False, True))
        return [("Above the average", above, _bar(LIGHT.up)), ("Below the average", below, _bar(LIGHT.down))]
    labels = {"value": True, "num_format": _short_format(chart), "font": _FONT}
    has_labels = chart.kind != "stacked" and len(chart.labels) * len(chart.series) <= 20
    more = {"data_labels": labels} if has_labels else {}
    return [(s.name, s.values, {**_bar(c), **more}) for s, c in zip(chart.series, colours, strict=True)]


def _steps(chart: Chart) -> _Plotted:
    """Bars that float on an unseen one. Excel stacks each side of zero apart, so a step across it has two parts."""
    last = len(chart.labels) - 1
    ranges = [sorted(span) for span in chart.spans]
    base: list[float | None] = [max(low, 0) + min(high, 0) for low, high in ranges]
    above: list[float | None] = [max(high, 0) - max(low, 0) or None for low, high in ranges]
    below: list[float | None] = [min(low, 0) - min(high, 0) or None for low, high in ranges]
    tones = [LIGHT.down if value < 0 else LIGHT.up for value in chart.series[0].known]
    look = {"gap": 40, "points": [_bar(LIGHT.level if n in (0, last) else tone) for n, tone in enumerate(tones)]}
    return [("Start", base, {**_UNSEEN, "gap": 40}), ("Length", above, look), ("Length below zero", below, look)]


def _bar(colour: str) -> dict[str, Any]:
    return {"fill": {"color": colour}, "gap": 40}


def _line(colour: str, is_dotted: bool = False, **more: Any) -> dict[str, Any]:
    dot = {"type": "circle", "size": 4, "fill": {"color": colour}, "border": {"color": colour}}
    return {"line": {"color": colour, "width": 1.75, **more}, "marker": dot if is_dotted else {"type": "none"}}


def _set_axes(drawn: Any, chart: Chart) -> None:
    labels = {"num_font": _FONT, "line": {"color": LIGHT.reference}, "label_position": "low", "major_tick_mark": "none"}
    values: dict[str, Any] = {
        "num_font": _FONT,
        "num_format": _short_format(chart),
        "line": {"none": True},
        "major_gridlines": {"visible": True, "line": {"color": LIGHT.grid}},
    }
    if chart.kind == "waterfall":
        values["min"] = chart.floor or None
    elif all(value >= 0 for series in chart.series for value in series.known):
        values["min"] = 0  # Excel would start above it, and so stretch small differences
    if chart.is_timeline:
        drawn.set_x_axis(labels)
        drawn.set_y_axis(values)
    else:
        drawn.set_y_axis({**labels, "reverse": True})
        drawn.set_x_axis({**values, "label_position": "high"})


def _short_format(chart: Chart) -> str:
    largest = max((abs(value) for series in chart.series for value in series.known), default=0)
    if chart.unit == "percent" or largest < 100_000:
        return number_format(chart.unit, 0 if largest >= 100 else 2)
    divisor, suffix = scale_of(largest / 10)
    thousands = "," * (len(str(int(divisor))) // 3)  # each comma divides by a thousand
    return f'"{symbol_of(chart.unit)}"#,##0{".0" * (largest < 100 * divisor)}{thousands}"{suffix}"'
