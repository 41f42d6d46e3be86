"""A result as the cells that a page shows."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any

from salesagent.charts.columns import Column, columns_of
from salesagent.charts.sums import is_selection
from salesagent.charts.text import heading, symbol_of
from salesagent.formatting import as_decimal, count_of, decimal_places, is_number, rounded, shorten, with_unit
from salesagent.printing import one_line
from salesagent.results import Result

_LONGEST_CELL = 400
_WHOLE_FROM = 1000  # beside amounts this large, cents are noise
_PER_UNIT = {"price", "average", "avg", "per"}
_CHANGES = {"change", "growth", "difference", "variance", "gap"}


@dataclass(frozen=True)
class Cell:
    text: str
    number: float | None = None
    exact: str = ""  # where the text is rounded to whole units


@dataclass(frozen=True)
class Head:
    text: str
    is_numeric: bool


@dataclass(frozen=True)
class Grid:
    heads: list[Head]
    rows: list[list[Cell]]
    total: list[Cell]  # empty if nothing adds up
    notes: list[str]
    warnings: list[str]
    bars: list[float]  # for each row, its first measure as a part of the largest; empty where that says little


def grid_of(result: Result, rows_shown: int | None, *, exact: bool = False, bars: bool = True) -> Grid:
    columns = columns_of(result)
    count = len(result.rows[:rows_shown])
    large = {c.unit for c in columns if any(abs(number or 0) >= _WHOLE_FROM for number in c.numbers)}
    writers = [_writer(column, not exact and column.unit in large) for column in columns]
    rows = [[write(value) for write, value in zip(writers, row, strict=True)] for row in result.rows[:count]]
    total = []
    if label := total_label(result, count):
        total = [write(result.totals.get(column.name)) for write, column in zip(writers, columns, strict=True)]
        total[0] = Cell(label)
    notes = [f"The first {count:,} of {count_of(len(result.rows), 'row')} are shown."] * (count < len(result.rows))
    return Grid(
        [
            Head(heading(column.name), column.is_measure or (bool(column.unit) and not any(column.values)))
            for column in columns
        ],
        rows,
        total,
        [*notes, *["There are no rows."] * (not result.rows)],
        warnings_of(result),
        _bars(columns, count) if bars else [],
    )


def total_label(result: Result, rows_shown: int) -> str:
    """Empty if the table gets no total row."""
    count = len(result.rows)
    if count < 2 or result.columns[0] in result.totals or not set(result.columns) & set(result.totals):
        return ""
    if is_selection(result) and rows_shown == count:
        return f"Total of these {count:,}"
    return "Total" if rows_shown == count else f"Total of {count:,} rows"


def warnings_of(result: Result) -> list[str]:
    cut = [f"The result was cut at {count_of(len(result.rows), 'row')}; the query has more."] * result.truncated
    return cut + [
        one_line(f"Check: {found.message}{f' The model set this aside: {found.set_aside}' if found.set_aside else ''}")
        for found in result.findings
    ]


def places_of(column: Column) -> int:
    return decimal_places(filter(is_number, column.values))


def _writer(column: Column, may_be_whole: bool) -> Callable[[Any], Cell]:
    unit, places = column.unit or "number", places_of(column)
    is_change = bool(_CHANGES.intersection(column.words))
    is_small = 0 < max((abs(number or 0) for number in column.numbers), default=0) < 100
    is_whole = may_be_whole and unit not in ("number", "percent") and not (is_small or _PER_UNIT & set(column.words))
    are_days = all(value.time() == time() for value in column.values if isinstance(value, datetime))

    def write(value: Any) -> Cell:
        if not is_number(value) or not as_decimal(value).is_finite():
            shown = (value.date() if are_days else str(value)) if isinstance(value, datetime) else value
            return Cell(shorten(one_line(shown), _LONGEST_CELL))
        if not column.is_measure:
            return Cell(one_line(value), float(value))
        full = rounded(value, places) if unit == "number" else with_unit(value, unit)
        full = f"{full.removesuffix('%')} pts" if column.is_points else full
        whole = rounded(value, 0)
        text = f"{'-' * whole.startswith('-')}{symbol_of(unit)}{whole.lstrip('-')}" if is_whole else full
        return Cell(f"{'+' * (is_change and value > 0)}{text}", float(value), full if is_whole else "")

    return write


def _bars(columns: list[Column], count: int) -> list[float]:
    """Only where the rows are ranked by it, which also shows that they are in one unit."""
    first = next((column for column in columns if column.is_measure), None)
    if not (first and first.place and first.is_sorted and count > 2 and len(columns) <= 4):
        return []
    numbers = [number or 0 for number in first.numbers[:count]]
    is_mixed = any("currency" in column.words for column in columns)
    return [] if is_mixed or min(numbers) < 0 or not max(numbers) else [n / max(numbers) for n in numbers]
