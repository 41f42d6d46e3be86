"""A result as aligned text. Rich's tables take seconds at 10,000 rows, and cut numbers to fit."""

from collections.abc import Callable
from typing import Any

from rich.cells import cell_len

from salesagent.formatting import as_decimal, decimal_places, is_number, plain_text, rounded, shorten, with_unit
from salesagent.printing import one_line
from salesagent.results import Result
from salesagent.spelling import name_words

_LONGEST_TEXT = 60
_WIDEST_PADDING = 120
_LABELS = {"id", "key", "year", "yr", "number", "no", "code", "zip", "month", "sku"}


def table_lines(result: Result, *, exact: bool, screen_width: int | None) -> list[str]:
    """`exact` shows every digit. For a screen, long text is cut, and columns that do not fit go in a further block."""
    columns, narrow = [], screen_width is not None
    for index, name in enumerate(result.columns):
        values = [row[index] for row in result.rows]
        numbers = [value for value in values if is_number(value)]
        write = _number_writer(name, numbers, result.units.get(name), exact)
        cells = [
            _text(name, narrow),
            *(write(value) if is_number(value) else _text(value, narrow) for value in values),
        ]
        sizes = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
        width = min(max(sizes), _WIDEST_PADDING)
        padded = [
            " " * (width - size) + cell if numbers else cell + " " * (width - size)
            for cell, size in zip(cells, sizes, strict=True)
        ]
        columns.append([padded[0], "─" * width, *padded[1:]])
    blocks = [columns[:2]]
    for column in columns[2:]:
        if screen_width and sum(len(other[1]) + 2 for other in blocks[-1]) + len(column[1]) > screen_width:
            blocks.append([columns[0]])
        blocks[-1].append(column)
    lines = [line for block in blocks for line in ["", *("  ".join(row).rstrip() for row in zip(*block, strict=True))]]
    return lines[1:] or ["(no columns)"]


def _text(value: object, narrow: bool) -> str:
    return shorten(one_line(value), _LONGEST_TEXT) if narrow else one_line(value)


def _number_writer(name: str, numbers: list[Any], unit: str | None, exact: bool) -> Callable[[Any], str]:
    if unit and unit != "number":
        return lambda value: with_unit(value, unit)
    if all(isinstance(value, int) for value in numbers):
        is_label = not unit and (
            _LABELS.intersection(name_words(name)[-1:]) or all(1900 <= value <= 2100 for value in numbers)
        )
        return str if is_label else "{:,}".format
    places = decimal_places(numbers, exact=exact)
    if places > 20 or any(as_decimal(value).adjusted() > 40 for value in numbers):
        return plain_text
    return lambda value: rounded(value, places)
