"""The Vega-Lite of bars, plain, grouped or stacked, and of deviations and waterfalls."""

from salesagent.charts.canvas import LETTER, TIPS, Canvas, Spec, layer
from salesagent.charts.text import compact
from salesagent.charts.theme import TEXT_SIZE

_BREAK = "M-.25,-1 L.05,-1 L-.25,1 L-.55,1 Z M.3,-1 L.6,-1 L.3,1 L0,1 Z"


def bars(canvas: Canvas) -> Spec:
    """Periods run from left to right, and names from top to bottom."""
    chart, theme = canvas.chart, canvas.theme
    data, texts = _stacks(canvas) if chart.kind == "stacked" else _lengths(canvas)
    count = len(chart.series) if chart.kind == "grouped" else 1
    along, across = ("x", "y") if chart.is_timeline else ("y", "x")
    padding = {"paddingInner": 0.3, "paddingOuter": 0.15}
    where = {along: canvas.periods(**padding) if chart.is_timeline else canvas.categories(**padding)}
    if count > 1:
        where[f"{along}Offset"] = {"field": "series", "type": "ordinal", "scale": {"paddingInner": 0.08}}
    lowest = min((min(datum["start"], datum["end"]) for datum in data), default=0)
    highest = max((max(datum["start"], datum["end"]) for datum in data), default=0)
    longest_text = max((len(datum["text"]) for datum in texts), default=0) * LETTER
    if chart.is_timeline:
        scale: Spec = {"axis": canvas.value_axis()}
    else:
        scale = {"axis": None, "scale": {"domain": [lowest, highest if highest > lowest else 1], "zero": False}}
    length = {across: canvas.values("end", stack=None, **scale)}
    colour = {"field": "colour", "scale": None} if chart.kind in ("deviation", "waterfall") else canvas.colours()
    paler = {"condition": {"test": "datum.partial", "value": 0.45}, "value": 1}
    gaps = {"stroke": theme.paper, "strokeWidth": 0.6} if chart.kind == "stacked" and len(chart.labels) < 60 else {}
    start = {f"{across}2": {"field": "start"}}
    layers = [layer(data, {"type": "bar", **gaps}, **where, **length, **start, color=colour, opacity=paler, **TIPS)]
    words = {"type": "text", "fontSize": TEXT_SIZE - 1.5 * (count > 1)}
    if not chart.is_timeline:
        layers.append(layer(texts, {**words, "align": "left", "dx": 5}, **where, **length, text={"field": "text"}))
    elif longest_text < (canvas.width - 60) / len(chart.labels) / count * (0.78 if count > 1 else 1):
        layers.append(layer(texts, {**words, "dy": -8}, **where, **length, text={"field": "text"}))
    if chart.kind == "waterfall":
        layers += _joints(canvas, where, length)
    elif lowest < 0:
        layers.append(layer([{"end": 0}], {"type": "rule", "color": theme.muted}, **length))
    step = 25 if count == 1 else 12 * count + 7
    return {"height": height_of(canvas) if chart.is_timeline else step * len(chart.labels), "layer": layers}


def height_of(canvas: Canvas) -> int:
    return max(150, round(canvas.width * 0.24))


def _lengths(canvas: Canvas) -> tuple[list[Spec], list[Spec]]:
    """The bars, and their texts. That of a negative bar stands at zero, where nothing is in its way."""
    chart, theme = canvas.chart, canvas.theme
    data = [{**datum, "start": 0, "end": datum["value"]} for datum in canvas.known]
    if chart.kind in ("deviation", "waterfall"):
        for datum in data:
            datum["colour"] = theme.down if datum["value"] < 0 else theme.up
    if chart.kind == "waterfall":
        for datum, (start, end) in zip(data, chart.spans, strict=True):
            datum.update(start=start, end=end)
        for datum in (data[0], data[-1]):
            datum.update(start=chart.floor, colour=theme.level)
    return data, [{**datum, "end": max(datum["start"], datum["end"])} for datum in data]


def _stacks(canvas: Canvas) -> tuple[list[Spec], list[Spec]]:
    data, tops = [], dict[int, float]()
    for datum in canvas.known:
        start = tops.get(datum["place"], 0)
        tops[datum["place"]] = end = start + datum["value"]
        data.append({**datum, "start": start, "end": end})
    unit = canvas.chart.unit
    return data, [{"row": None, "place": place, "end": top, "text": compact(top, unit)} for place, top in tops.items()]


def _joints(canvas: Canvas, where: Spec, length: Spec) -> list[Spec]:
    """The thin lines from each step of a waterfall to the next, and the breaks in bars that are cut short."""
    chart, theme = canvas.chart, canvas.theme
    levels = [end for _, end in chart.spans]
    joints = [{"row": None, "place": place, "end": level} for place, level in enumerate(levels[:-1])]
    line = {"type": "tick", "color": theme.muted, "thickness": 0.7, "size": 8, "yOffset": 12.5, "opacity": 1}
    cuts = [{"row": None, "place": place, "end": chart.floor} for place in (0, len(levels) - 1)]
    cut = {"type": "point", "shape": _BREAK, "size": 380, "fill": theme.paper, "strokeWidth": 0, "xOffset": 16}
    return [
        layer(joints, {**line, "orient": "vertical"}, **where, **length),
        *([layer(cuts, {**cut, "opacity": 1}, **where, **length)] if chart.floor else []),
    ]
