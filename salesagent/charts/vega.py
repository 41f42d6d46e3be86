"""A chart as Vega-Lite, and as a picture. Nothing here needs a network or a browser."""

import re
import textwrap

from salesagent.charts.bars import bars
from salesagent.charts.canvas import LETTER, TIPS, Canvas, Spec, fitted, layer
from salesagent.charts.converter import spec_to_svg, svg_to_png
from salesagent.charts.lines import forecast, lines
from salesagent.charts.model import Chart
from salesagent.charts.text import compact
from salesagent.charts.theme import DARK, LIGHT
from salesagent.formatting import with_unit

WIDTH = 660


def vega_lite(chart: Chart, dark: bool = False, *, width: int = WIDTH, titled: bool = True) -> Spec:
    """Each datum's `row` is its place in `Result.rows`, or null. Without the title, show `chart.notes` yourself."""
    theme = DARK if dark else LIGHT
    draw = {"line": lines, "forecast": forecast, "pie": _pie}.get(chart.kind, bars)
    below = [line for text in (chart.scope, " ".join(chart.notes)) for line in textwrap.wrap(text, int(width / LETTER))]
    title = {
        "text": textwrap.wrap(chart.title, int(width / 8.5), max_lines=3, placeholder="…"),
        **({"subtitle": below} if below else {}),
        "frame": "bounds",
    }
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "description": chart.title,
        **({"title": title} if titled else {}),
        "width": width,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "padding": 16 if titled else 2,
        "background": theme.paper if titled else "transparent",
        "config": theme.config(
            legend_at="start" if chart.is_timeline else "end"
        ),  # names take the left of other charts
        **draw(Canvas(chart, theme, width)),
    }


def to_svg(chart: Chart, dark: bool = False, *, width: int = WIDTH, titled: bool = True) -> str:
    svg = spec_to_svg(vega_lite(chart, dark, width=width, titled=titled))
    # Vega's own descriptions of axes and legends would read out the numbers that stand for the names.
    return re.sub(r'(aria-roledescription="(?:axis|legend)") aria-label="[^"]*"', r"\1", svg)


def to_png(chart: Chart, dark: bool = False, *, width: int = WIDTH, titled: bool = True) -> bytes:
    return svg_to_png(to_svg(chart, dark, width=width, titled=titled))


def _pie(canvas: Canvas) -> Spec:
    """A ring around the total. The legend has each share, so that no label crowds a thin slice."""
    chart, theme = canvas.chart, canvas.theme
    total = sum(chart.series[0].known)
    shares = [with_unit(value / total, "percent") for value in chart.series[0].known]
    data = [{**datum, "tip": f"{datum['tip']} ({share})"} for datum, share in zip(canvas.known, shares, strict=True)]
    radius = 90 if canvas.width > 450 else 60
    labels = fitted(chart.labels, canvas.width - 2 * radius - 90)
    names = [f"{label}, {share}" for label, share in zip(labels, shares, strict=True)]
    height = max(2 * radius, 19 * len(names))
    place = {"orient": "none", "legendX": 2 * radius + 16, "legendY": height / 2 - 9.5 * len(names) + 4}
    centre = {"x": radius, "y": height / 2}
    ring = {"type": "arc", "outerRadius": radius, "innerRadius": radius * 0.62, "stroke": theme.paper, **centre}
    colour = canvas.colours(names, "place", columns=1, rowPadding=8, **place)
    slices = layer(data, ring, theta=canvas.values(stack=True), order={"field": "place"}, color=colour, **TIPS)
    middle = {"type": "text", "fontSize": 15, "fontWeight": 600, **centre}
    whole = layer([{"row": None, "text": compact(total, chart.unit)}], middle, text={"field": "text"})
    return {"height": height, "layer": [slices, whole]}
