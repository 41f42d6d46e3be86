"""What the Vega-Lite of every kind shares: data, axes, colours and tooltips."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from salesagent.charts.model import Chart
from salesagent.charts.text import MINUS, SCALES, clipped, compact, in_full, symbol_of, told_apart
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
                "text": "" if value is None else compact(value, chart.unit, signed=chart.is_change(place)),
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
        sign = "+" if value and value > 0 and chart.is_change(place) else ""
        return f"{name}: {'none' if value is None else sign + in_full(value, chart.unit)}"

    def values(self, field: str = "value", **more: Any) -> Spec:
        return {"field": field, "type": "quantitative", **more}

    def value_axis(self) -> Spec:
        size = "abs(datum.value)"
        number = f"format({size}, ',.6~f')"
        if self.chart.unit == "percent":
            number = f"format({size}, ',.4~%')"
        elif any(abs(datum["value"]) >= 10_000 for datum in self.known):
            for divisor, suffix in reversed(SCALES):
                number = f"({size} >= {divisor} ? format({size} / {divisor}, ',.3~f') + '{suffix}' : {number})"
        sign = f"(datum.value < 0 ? '{MINUS}' : '')"
        label = f"datum.value == 0 ? '0' : {sign} + {_literal(symbol_of(self.chart.unit))} + {number}"
        are_whole = self.chart.unit == "number" and all(datum["value"].is_integer() for datum in self.known)
        step = {"tickMinStep": 1} if are_whole else {}
        return {"labelExpr": label, "tickCount": 5, "domain": False, "ticks": False, "labelPadding": 8, **step}

    def categories(self, **scale: Any) -> Spec:
        """Down the side, where long names have room, and a second line if they need it."""
        room = self.width * 0.42
        names = [_wrapped(name, room) for name in fitted(self.chart.labels, room * 1.7)]
        offsets = [-6 * name.count("\n") for name in names]
        axis = {"domain": False, "ticks": False, "labelPadding": 8, "labelColor": self.theme.ink, "labelLineHeight": 11}
        return self._places(dict(enumerate(names)), {**axis, "labelOffset": {"expr": f"{offsets}[datum.value]"}}, scale)

    def periods(self, **scale: Any) -> Spec:
        """As many as fit upright. The year stands on a second line, and only where it changes."""
        parts = [match.groups() if (match := _WITH_YEAR.fullmatch(text)) else (text, "") for text in self.chart.labels]
        longest = min(20, max(len(part) for pair in parts for part in pair))
        needed = math.ceil(len(parts) / max(1, (self.width - 90) // (longest * LETTER + 10)))
        step = next((step for step in (1, 2, 3, 6, 7, 12, 14, 28) if step >= needed), needed)
        shown = range((len(parts) - 1) % step, len(parts), step)
        names = {
            place: clipped(parts[place][0], 20)
            + f"\n{parts[place][1]}" * (place < step or parts[place][1] != parts[place - step][1])
            for place in shown
        }
        axis = {"values": list(shown), "labelAngle": 0, "labelPadding": 5, "tickSize": 4}
        return self._places(names, axis, scale)

    def _places(self, names: dict[int, str], axis: Spec, scale: Spec) -> Spec:
        axis = {**axis, "labelExpr": f"split({_lookup(names)}, '\\n')"}
        places = list(range(len(self.chart.labels)))
        return {"field": "place", "type": "ordinal", "scale": {"domain": places, **scale}, "axis": axis}

    def colours(self, names: list[str] | None = None, field: str = "series", **legend: Any) -> Spec:
        names = names or fitted([series.name for series in self.chart.series], min(240, self.width * 0.5))
        widths = [width_of(name) + 32 for name in names]
        room = self.width * 0.85
        columns = len(names) if sum(widths) < room else max(1, int(room // max(widths)))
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


def width_of(text: str) -> float:
    """In pixels, roughly."""
    return sum(11 if letter in "MWm@" or letter > "\u2e7f" else 7.6 if letter.isupper() else 5.8 for letter in text)


def fitted(names: list[str], room: float) -> list[str]:
    """Shortened to so many pixels, and still all different."""
    sizes = (len(name) if width_of(name) <= room else int(len(name) * room / width_of(name)) for name in names)
    return told_apart(clipped(name, max(6, size)) for name, size in zip(names, sizes, strict=True))


def _wrapped(name: str, room: float) -> str:
    """On two lines of about one length, broken at a space if one is near enough."""
    if width_of(name) <= room:
        return name
    spaces = [place for place, letter in enumerate(name) if letter == " "]
    fitting = [place for place in spaces if max(width_of(name[:place]), width_of(name[place:])) <= room * 1.1]
    place = min(fitting, key=lambda place: abs(2 * place - len(name)), default=len(name) // 2)
    return f"{name[:place]}\n{name[place:].lstrip()}"


def _lookup(names: dict[int, str]) -> str:
    return f"[{','.join(_literal(names.get(place, '')) for place in range(max(names) + 1))}][datum.value]"


def _literal(text: str) -> str:
    """With all but letters and digits escaped, so that none of it is read as code."""
    escaped = (c if c.isalnum() or c == " " or ord(c) > 0xFFFF else f"\\u{ord(c):04x}" for c in text)
    return f"'{''.join(escaped)}'"
