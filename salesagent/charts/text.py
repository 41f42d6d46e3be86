"""Names and numbers as a chart or a page shows them."""

import re
from collections.abc import Iterable

from salesagent.formatting import Number, as_decimal, capitalized, with_unit
from salesagent.printing import one_line

SCALES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K"))
MINUS = "\u2212"


def heading(column: str) -> str:
    """`net_revenue` gives "Net revenue". Anything but a plain name is left as it is."""
    return one_line(capitalized(column.replace("_", " ").strip()) if re.fullmatch(r"[\w %-]+", column) else column)


def clipped(text: str, length: int) -> str:
    """Cut in the middle, since the end often tells two long names apart."""
    tail = length // 3
    return text if len(text) <= length else f"{text[: length - tail - 1].rstrip()}…{text[-tail:].lstrip()}"


def told_apart(names: Iterable[str]) -> list[str]:
    """With a number after each name that has come before."""
    found: dict[str, None] = {}
    counts: dict[str, int] = {}
    for name in names:
        free = name
        while free in found:
            counts[name] = counts.get(name, 1) + 1
            free = f"{name} ({counts[name]})"
        found[free] = None
    return list(found)


def scale_of(size: float) -> tuple[float, str]:
    return next((scale for scale in SCALES if abs(size) >= scale[0]), (1.0, ""))


def symbol_of(unit: str) -> str:
    return "" if unit == "percent" else with_unit(0, unit).rstrip("0.")


def compact(number: Number, unit: str, *, signed: bool = False) -> str:
    """To three digits, such as $1.37M. Counts below 10,000 are exact."""
    size = abs(as_decimal(number))
    if unit == "percent" and size < 10**6:
        text = with_unit(size, unit)
    elif unit == "percent":
        text = f"{size * 100:.2e}%"
    elif size >= 10**15:
        text = f"{symbol_of(unit)}{size:.2e}"
    elif size >= 10_000:
        divisor, suffix = scale_of(short := float(f"{size:.3g}"))
        text = f"{symbol_of(unit)}{short / divisor:,.{_places(short / divisor)}f}{suffix}"
    elif size >= 100 or not size:
        text = f"{symbol_of(unit)}{with_unit(size.to_integral_value('ROUND_HALF_UP'), 'number')}"
    else:
        text = in_full(size, unit)
    return f"{MINUS if number < 0 else '+' if signed and number else ''}{text}"


def in_full(number: Number, unit: str) -> str:
    if unit == "number" and 0 < abs(float(number)) < 0.1:
        return f"{number:.3g}"
    return with_unit(number, unit)


def _places(number: float) -> int:
    return 0 if number >= 100 else 1 if number >= 10 else 2
