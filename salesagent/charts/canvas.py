"""What the Vega-Lite of every kind shares: data, axes, colours and tooltips."""

import json
import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from salesagent.charts.model import Chart
from salesagent.charts.text import MINUS, clipped, compact, in_full, scale_of, symbol_of
from salesagent.charts.theme import Theme

Spec = dict[str, Any]
LETTER = 6.2  # the width of an average one, in pixels
_WITH_YEAR = re.compile(r"(.+) ((?:FY)?\d{4})")
TIPS: Spec = {"tooltip": {"field": "tip"}, "description": {"field": "tip"}}


@dataclass(frozen=True)
class Canvas:
    chart: Chart
    theme: Theme
    width: int

    @cached_property
    def data(self) -> list[Spec]:
        """`place` and `series` are numbers, so that no name can collide with another or with JavaScript's own."""
        chart = self.chart
        return [
            {
                "row": series.rows[place],
                "place": place,
                "series": number,
                "label": label,
                "value": (value := series.values[place]),
                "partial": label in chart.partial,
                "text": "" if value is None else compact(value, chart.unit, signed=self._is_change(place)),
                "tip": f"{label}\n{self.reading(number, place)}",
            }
            for number, series in enumerate(chart.series)
            for place, label in enumerate(chart.labels)
        ]

    @property
    def known(self) -> list[Spec]:
        return [datum for datum in self.data if datum["value"] is not None]

    def reading(self, series: int, place: int) -> str:
        chart = self.chart
        value = chart.series[series].values[place]
        name = "Against the average" if chart.kind == "deviation" else chart.series[series].name
        sign = "+" if value and value > 0 and self._is_change(place) else ""
        return f"{name}: {'none' if value is None else sign + in_full(value, chart.unit)}"

    def _is_change(self, place: int) -> bool:
        chart = self.chart
        return chart.kind == "deviation" or (chart.kind == "waterfall" and 0 < place < len(chart.labels) - 1)

    def values(self, field: str = "value", **more: Any) -> Spec:
        return {"field": field, "type": "quantitative", **more}

    def value_axis(self, largest: float) -> Spec:
        divisor, suffix = scale_of(largest) if largest >= 10_000 else (1.0, "")
        if self.chart.unit == "percent":
            divisor, suffix = 0.01, "%"
        number = f"{json.dumps(symbol_of(self.chart.unit))} + format(abs(datum.value) / {divisor}, ',.6~f')"
        label = f"datum.value == 0 ? '0' : (datum.value < 0 ? '{MINUS}' : '') + {number} + '{suffix}'"
        return {"labelExpr": label, "tickCount": 4, "domain": False, "ticks": False, "labelPadding": 8}

    def categories(self, **scale: Any) -> Spec:
        """Down the side, where long names have room."""
        room = max(12, int(self.width * 0.42 / LETTER))
        axis = {"domain": False, "ticks": False, "labelPadding": 8, "labelColor": self.theme.ink}
        names = {place: fitted(label, room) for place, label in enumerate(self.chart.labels)}
        return self._places({**axis, "labelExpr": _lookup(names)}, scale)

    def periods(self, **scale: Any) -> Spec:
        """As many as fit upright. The year stands on a second line, and only where it changes."""
        parts = [match.groups() if (match := _WITH_YEAR.fullmatch(text)) else (text, "") for text in self.chart.labels]
        longest = min(20, max(len(part) for pair in parts for part in pair))
        needed = math.ceil(len(parts) / max(1, (self.width - 90) // (longest * LETTER + 10)))
        step = next((step for step in (1, 2, 3, 6, 7, 12, 14, 28) if step >= needed), needed)
        shown = range((len(parts) - 1) % step, len(parts), step)
        names = {
            place: fitted(parts[place][0], 20)
            + f"\n{parts[place][1]}" * (place < step or parts[place][1] != parts[place - step][1])
            for place in shown
        }
        axis = {"values": list(shown), "labelAngle": 0, "labelPadding": 5, "tickSize": 4}
        return self._places({**axis, "labelExpr": f"split({_lookup(names)}, '\\n')"}, scale)

    def _places(self, axis: Spec, scale: Spec) -> Spec:
        places = list(range(len(self.chart.labels)))
        return {"field": "place", "type": "ordinal", "scale": {"domain": places, **scale}, "axis": axis}

    def colours(self, names: list[str] | None = None, field: str = "series", **legend: Any) -> Spec:
        names = names or [fitted(series.name, min(32, int(self.width / LETTER) - 8)) for series in self.chart.series]
        widths = [len(name) * LETTER + 30 for name in names]
        columns = len(names) if sum(widths) < self.width else max(1, int(self.width // max(widths)))
        layout = {"orient": "top", "columns": columns, "columnPadding": 14, "offset": 10, "symbolOpacity": 1, **legend}
        return {
            "field": field,
            "type": "nominal",
            "scale": {"domain": list(range(len(names))), "range": self.theme.colours(self.chart)},
            "legend": {**layout, "labelExpr": _lookup(dict(enumerate(names)))} if len(names) > 1 else None,
        }


def layer(data: list[Spec], mark: Spec, **encoding: Any) -> Spec:
    """Only a layer with tooltips is announced to a screen reader."""
    return {"data": {"values": data}, "mark": {"aria": "tooltip" in encoding, **mark}, "encoding": encoding}


def fitted(text: str, room: int) -> str:
    return clipped(text, room if all(ord(letter) < 0x2E80 for letter in text) else max(6, room // 2))


def _lookup(names: dict[int, str]) -> str:
    # Each name is a string literal with all but letters and digits escaped, so none is read as code.
    texts = ("".join(map(_escaped, names.get(place, ""))) for place in range(max(names) + 1))
    return "[" + ",".join(f"'{text}'" for text in texts) + "][datum.value]"


def _escaped(letter: str) -> str:
    return letter if letter.isalnum() or letter == " " or ord(letter) > 0xFFFF else f"\\u{ord(letter):04x}"
