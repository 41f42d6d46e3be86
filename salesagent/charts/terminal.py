"""A chart in a few lines of text."""

import math

from rich.cells import cell_len, set_cell_size

from salesagent.charts.model import Chart
from salesagent.charts.text import clipped, compact
from salesagent.formatting import with_unit

_Drawing = tuple[list[str], int]  # its lines, and how many of the labels they show

_MOST_LINES = 20
_HEIGHT = 6
_RISING = " ▁▂▃▄▅▆▇█"
_WIDENING = " ▏▎▍▌▋▊▉"
_SHADES = "█░▓▒▚▪▞"


def terminal_lines(chart: Chart, width: int) -> list[str]:
    """Bars, or columns for a long run of periods. No line but a note is wider than `width`, if that is 30 or more."""
    width = min(max(width, 30), 100)
    is_long = chart.is_timeline and len(chart.labels) > _MOST_LINES
    has_negatives = min(chart.series[0].known, default=0) < 0
    if chart.kind == "forecast":
        lines, count = _columns(chart, width)
    elif (chart.kind == "line" or is_long) and len(chart.series) > 1:
        lines, count = _sparklines(chart, width)
    else:
        lines, count = (_columns if (chart.kind == "line" or is_long) and not has_negatives else _bars)(chart, width)
    if count == len(chart.labels):
        return [*lines, *chart.notes]
    notes = [note for note in chart.notes if not note.startswith(("Only the first", "Only the last"))]
    return [*lines, *notes, f"Only the {'last' if chart.is_timeline else 'first'} {count} are drawn."]


def _bars(chart: Chart, width: int) -> _Drawing:
    entries = _entries(chart)
    each = len(chart.series) if chart.kind == "grouped" else 1
    most = _MOST_LINES // each * each
    shown = entries[-most:] if chart.is_timeline else entries[:most]
    names = _padded([name for name, _, _ in shown], width // 3)
    text_width = max(len(text) for _, _, text in shown)
    ends = [end for _, spans, _ in shown for span in spans for end in span[:2]]
    low, high = min(ends, default=0), max(ends, default=0)
    room = max(1, width - cell_len(names[0]) - text_width - 4)
    lines = []
    for name, (_, spans, text) in zip(names, shown, strict=True):
        bar = ""
        for start, end, shade in spans:
            left, right = sorted((edge - low) / (high - low or 1) * room for edge in (start, end))
            bar = bar.ljust(round(left))
            if each == len(chart.series) == 1 and shade == "█":
                bar += shade * (int(right) - len(bar)) + _WIDENING[int(right % 1 * 8)] * (right > len(bar))
            else:
                bar += shade * (round(right) - len(bar))
        bar = bar.rstrip() if bar.strip() or not any(start != end for start, end, _ in spans) else f"{bar[: room - 1]}▏"
        lines.append(f"{name}  {text:>{text_width}}  {bar}".rstrip())
    if chart.kind == "waterfall" and chart.floor:
        lines[0], lines[-1] = (line.replace("  ███", "  █/█", 1) for line in (lines[0], lines[-1]))
    if len(chart.series) > 1:
        lines += _key([f"{_SHADES[n]} {series.name}" for n, series in enumerate(chart.series)], width)
    return lines, len(shown) // each


def _entries(chart: Chart) -> list[tuple[str, list[tuple[float, float, str]], str]]:
    """For each line: its name, the start, end and shade of each bar in it, and its number."""
    entries: list[tuple[str, list[tuple[float, float, str]], str]] = []
    for place, label in enumerate(chart.labels):
        values = [series.values[place] for series in chart.series]
        if chart.kind == "stacked":
            tops = [sum(value or 0 for value in values[:n]) for n in range(len(values) + 1)]
            spans = list(zip(tops, tops[1:], _SHADES, strict=False))
            entries.append((label, spans, compact(tops[-1], chart.unit)))
            continue
        for number, value in enumerate(values):
            is_step = chart.kind == "waterfall" and chart.is_change(place)
            start, end = (
                chart.spans[place] if is_step else (chart.floor if chart.kind == "waterfall" else 0, value or 0)
            )
            text = "" if value is None else compact(value, chart.unit, signed=chart.is_change(place))
            if chart.kind == "pie":
                text += f" {with_unit(end / sum(chart.series[0].known), 'percent'):>6}"
            shade = "▒" if is_step and end < start else _SHADES[number]
            entries.append(("" if number else label, [(start, end, shade)], text))
    return entries


def _columns(chart: Chart, width: int) -> _Drawing:
    values = chart.series[0].values
    expected = chart.series[1].values if chart.kind == "forecast" else [None] * len(values)
    values = [a if b is None else b for a, b in zip(values, expected, strict=True)]
    known = [value for value in values if value is not None]
    low, high = min([0, *known]), max([0, *known])
    top, bottom = compact(high, chart.unit), compact(low, chart.unit) if low else "0"
    margin = max(len(top), len(bottom))
    count = min(len(values), width - margin - 2)
    step = min((width - margin - 2) // count, 5)
    lines = []
    for level in reversed(range(_HEIGHT)):
        line = ""
        for value, ahead in zip(values[-count:], expected[-count:], strict=True):
            eighths = 0 if value is None else max(value != 0, round((value - low) / (high - low or 1) * _HEIGHT * 8))
            part = min(8, max(0, eighths - level * 8))
            line += ((_RISING[part] if ahead is None else " ░"[part >= 4]) * max(1, step - 1)).ljust(step)
        mark = {0: bottom, _HEIGHT - 1: top}.get(level, "")
        lines.append(f"{mark:>{margin}} {'┤' if mark else '│'}{line}".rstrip())
    lines.append(" " * (margin + 2) + _span(chart.labels[-count:], count * step - (step > 1), width - margin - 2))
    return [*lines, *["░ Forecast"] * (chart.kind == "forecast")], count


def _sparklines(chart: Chart, width: int) -> _Drawing:
    """All on one scale, each with its last value."""
    names = _padded([series.name for series in chart.series], width // 3)
    ends = [compact(series.known[-1], chart.unit) if series.known else "" for series in chart.series]
    known = [value for series in chart.series for value in series.known]
    low, high = min([0, *known]), max([0, *known])
    indent = cell_len(names[0]) + 2
    room = max(1, width - indent - max(map(len, ends)) - 2)
    count = min(len(chart.labels), room)
    step = min(room // count, 4)
    lines = []
    for name, series, end in zip(names, chart.series, ends, strict=True):
        heights = (
            0 if v is None else math.ceil((v - low) / (high - low or 1) * 8) or 1 for v in series.values[-count:]
        )
        lines.append(f"{name}  {''.join(_RISING[height] * step for height in heights)}  {end}")
    return [*lines, " " * indent + _span(chart.labels[-count:], count * step, width - indent)], count


def _span(labels: list[str], length: int, room: int) -> str:
    gap = length - cell_len(labels[0] + labels[-1])
    return f"{labels[0]}{' ' * gap}{labels[-1]}" if gap > 1 else _cells(f"{labels[0]} to {labels[-1]}", room)


def _key(entries: list[str], width: int) -> list[str]:
    line = "  ".join(entries)
    return [line] if cell_len(line) <= width else [_cells(entry, width) for entry in entries]


def _cells(text: str, most: int) -> str:
    return next(short for n in range(most, 2, -1) if cell_len(short := clipped(text, n)) <= most or n == 3)


def _padded(names: list[str], most: int) -> list[str]:
    names = [_cells(name, most) for name in names]
    size = max(map(cell_len, names))
    return [set_cell_size(name, size) for name in names]
