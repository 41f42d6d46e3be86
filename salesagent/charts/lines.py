"""The Vega-Lite of lines and forecasts."""

from itertools import pairwise

from salesagent.charts.bars import height_of
from salesagent.charts.canvas import TIPS, Canvas, Spec, layer

_MOST_DOTS = 400  # beyond it, only the period as a whole has a tooltip
_LINE: Spec = {"type": "line", "strokeWidth": 2, "strokeJoin": "round", "strokeCap": "round"}
_DASHED: Spec = {**_LINE, "strokeDash": [4, 4]}


def lines(canvas: Canvas) -> Spec:
    chart = canvas.chart
    position, colour = _position(canvas), canvas.colours()
    solid, dashed = _runs(canvas.known)
    first = [datum for datum in solid if datum["series"] == 0]
    layers = []
    if len(chart.series) == 1 and not dashed:
        shade = {"type": "area", "color": canvas.theme.hues[0], "opacity": 0.08}
        layers.append(layer(first, shade, **position, detail={"field": "run"}))
    for data, mark in (([d for d in solid if d["series"]], _LINE), (first, _LINE), (dashed, _DASHED)):
        if data:
            width = {"strokeWidth": 1.2} if len(chart.labels) > 100 else {}
            layers.append(layer(data, {**mark, **width}, **position, color=colour, detail={"field": "run"}))
    layers += _pointers(canvas, position, canvas.known, colour)
    if len(chart.series) <= 2 and (ends := [datum for datum in canvas.known if datum["series"] == 0][-1:]):
        layers.append(_end_text(ends, position))
    return {"height": height_of(canvas), "layer": layers}


def forecast(canvas: Canvas) -> Spec:
    """The band and the dashes fan out from the last actual value before them."""
    theme, position = canvas.theme, _position(canvas)
    actual, expected = ([datum for datum in canvas.known if datum["series"] == n] for n in (0, 1))
    low, high = (series.values for series in canvas.chart.series[2:])
    joint = [{**datum, "series": 1} for datum in actual if datum["place"] == expected[0]["place"] - 1]
    band = [{**datum, "low": datum["value"]} for datum in joint] + [
        {**datum, "low": low[place], "value": high[place]}
        for datum in expected
        if low[place := datum["place"]] is not None and high[place] is not None
    ]
    colour = canvas.colours(["Actual", "Forecast", "Likely range"])
    colour["scale"]["range"] = [theme.level, theme.hues[0], f"{theme.hues[0]}2e"]
    layers = [
        layer([{**d, "series": 2} for d in band], {"type": "area"}, **position, y2={"field": "low"}, color=colour),
        layer(_runs(actual)[0], _LINE, **position, color=colour, detail={"field": "run"}),
        layer(joint + expected, _DASHED, **position, color=colour),
        *_pointers(canvas, position, actual + expected, colour),
        _end_text(expected[-1:], position),
    ]
    return {"height": height_of(canvas), "layer": layers}


def _position(canvas: Canvas) -> Spec:
    x = canvas.periods(type="point", padding=0.4)
    return {"x": x, "y": canvas.values(stack=None, axis=canvas.value_axis())}


def _runs(data: list[Spec]) -> tuple[list[Spec], list[Spec]]:
    """A line breaks at a period with no value, and is dashed to and from one that is not whole."""
    solid: list[Spec] = []
    dashed: list[Spec] = []
    for number, (a, b) in enumerate(pairwise(data)):
        if (a["series"], a["place"] + 1) != (b["series"], b["place"]):
            continue
        drawn = dashed if a["partial"] or b["partial"] else solid
        if not (drawn and (drawn[-1]["series"], drawn[-1]["place"]) == (a["series"], a["place"])):
            drawn.append({**a, "run": number})
        drawn.append({**b, "run": drawn[-1]["run"]})
    return solid, dashed


def _pointers(canvas: Canvas, position: Spec, data: list[Spec], colour: Spec) -> list[Spec]:
    """An unseen strip for each period tells all its values. A dot, seen where there is room, tells its own."""
    chart = canvas.chart
    strips = []
    for place, label in enumerate(chart.labels):
        if numbers := [n for n, series in enumerate(chart.series) if series.values[place] is not None]:
            rows = {chart.series[n].rows[place] for n in numbers}
            tip = "\n".join([label, *(canvas.reading(n, place) for n in numbers)])
            strips.append({"row": rows.pop() if len(rows) == 1 else None, "place": place, "tip": tip})
    strip = {"type": "rule", "opacity": 0, "strokeWidth": (canvas.width - 60) / len(chart.labels)}
    taken = {(datum["series"], datum["place"]) for datum in data}
    dots = []
    for datum in data:
        before, after = ((datum["series"], datum["place"] + step) in taken for step in (-1, 1))
        is_seen = len(data) <= 26 or (not after and (not before or datum["place"] == len(chart.labels) - 1))
        if is_seen or len(data) <= _MOST_DOTS:
            dots.append({**datum, "opacity": int(is_seen)})
    seen = {"field": "opacity", "type": "quantitative", "scale": None}
    dot = {"type": "circle", "size": 30 if len(chart.labels) < 100 else 12}
    return [
        layer(strips, strip, x=position["x"], **TIPS),
        layer(dots, dot, **position, color=colour, opacity=seen, **TIPS),
    ]


def _end_text(data: list[Spec], position: Spec) -> Spec:
    return layer(
        data, {"type": "text", "align": "left", "dx": 7, "fontWeight": 600}, **position, text={"field": "text"}
    )
