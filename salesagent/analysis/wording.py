"""Writes an analysis's numbers into its text, and keeps the cell that each comes from."""

import re
import uuid
from collections.abc import Sequence

from salesagent.formatting import with_unit
from salesagent.results import Figure, Result
from salesagent.semantics.periods import Calendar, Period


class Wording:
    """A number is a placeholder until `resolve`, so that a name with digits in it is never taken for one."""

    def __init__(self) -> None:
        self._mark = uuid.uuid4().hex
        self._cited: list[tuple[str, str, Result, list[tuple[int, int]]]] = []

    def cell(self, table: Result, row: int, column: str, *, signed: bool = True) -> str:
        """Unless `signed`, the words round it give the direction."""
        index = table.columns.index(column)
        value = table.rows[row][index]
        written = "none" if value is None else with_unit(value if signed else abs(value), table.units[column])
        return self._cite(written, "cell", table, [(row % len(table.rows), index)])

    def derived(self, written: str, derivation: str, table: Result, *cells: tuple[int, str]) -> str:
        places = [(row % len(table.rows), table.columns.index(column)) for row, column in cells]
        return self._cite(written, derivation, table, places)

    def resolve(self, text: str, tables: Sequence[Result]) -> tuple[str, list[Figure]]:
        done, figures = "", []
        for place, piece in enumerate(re.split(rf"<{self._mark}(\d+)>", text)):
            if place % 2:
                piece, derivation, table, cells = self._cited[int(piece)]
                index = next(n for n, other in enumerate(tables) if other is table)
                figures.append(Figure(piece, len(done), derivation, index, cells))
            done += piece
        return done, figures

    def _cite(self, written: str, derivation: str, table: Result, cells: list[tuple[int, int]]) -> str:
        self._cited.append((written, derivation, table, cells))
        return f"<{self._mark}{len(self._cited) - 1}>"


def during(period: Period, calendar: Calendar) -> str:
    """Such as "in Q3 2025" or "from 1 Jan to 18 Nov 2026"."""
    name = calendar.name(period)
    if not (period.start and period.end):
        return "over all dates" if period == Period() else name
    return f"{'from' if ' to ' in name else 'on' if name == period.dates else 'in'} {name}"
