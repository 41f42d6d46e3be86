"""One look for every chart. The hues follow Okabe and Ito's, which colour-blind readers can tell apart."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from salesagent.charts.model import Chart

FONT_FOLDER = Path(__file__).parent / "fonts"
FONT = "Inter, Helvetica, Arial, sans-serif"
TEXT_SIZE = 11


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str
    grid: str
    reference: str
    level: str
    up: str
    down: str
    hues: tuple[str, ...]

    def colours(self, chart: Chart) -> list[str]:
        """One for each series, or for each slice of a pie."""
        if chart.kind == "pie":
            are_grey = [row is None for row in chart.series[0].rows]
        else:
            are_grey = [series.is_reference for series in chart.series]
        hues, grey = iter(self.hues), are_grey.index(True) if True in are_grey else None
        return [self.reference if place == grey else next(hues) for place in range(len(are_grey))]

    def config(self, legend_at: str) -> dict[str, Any]:
        labels = {"labelColor": self.muted, "labelFontSize": TEXT_SIZE, "labelLimit": 0, "title": None}
        return {
            "font": FONT,
            "view": {"stroke": None},
            "axis": {**labels, "gridColor": self.grid, "domainColor": self.reference, "tickColor": self.reference},
            "legend": {
                **labels,
                "labelColor": self.ink,
                "symbolType": "circle",
                "symbolStrokeWidth": 0,
                "layout": {"top": {"anchor": legend_at}},
            },
            "text": {"color": self.ink, "fontSize": TEXT_SIZE},
            "title": {
                "anchor": "start",
                "color": self.ink,
                "fontSize": 15,
                "fontWeight": 600,
                "offset": 14,
                "subtitleColor": self.muted,
                "subtitleFontSize": TEXT_SIZE,
                "subtitlePadding": 6,
            },
        }


LIGHT = Theme(
    paper="#ffffff",
    ink="#1b2533",
    muted="#5d6979",
    grid="#e7eaef",
    reference="#aab3c0",
    level="#33465f",
    up="#12897b",
    down="#d1541c",
    hues=("#1f66b0", "#e9a227", "#12897b", "#7cc0ea", "#d1541c", "#c985b4", "#33465f"),
)
DARK = Theme(
    paper="#151b24",
    ink="#e8ecf2",
    muted="#9aa6b6",
    grid="#2a3340",
    reference="#687586",
    level="#a9b9cf",
    up="#2fb5a3",
    down="#f07a42",
    hues=("#4a94e0", "#edb045", "#2fb5a3", "#b0dcf7", "#f07a42", "#d99cc6", "#e8e28a"),
)
