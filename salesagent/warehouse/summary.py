"""What an import read, guessed and left out: plain data, which any interface can show."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from salesagent.formatting import count_of, listing

ABOVE_THE_HEADER = "above the header"
_ROWS_NAMED = 3


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    type: str  # in plain words, such as "whole number" or "date"
    empty: int
    total: Decimal | None = None  # of amounts and quantities
    first: str | None = None  # of dates, as YYYY-MM-DD
    last: str | None = None


@dataclass(frozen=True)
class LeftOut:
    source: str
    row: int  # as a spreadsheet numbers it
    reason: str
    text: str


@dataclass
class TableSummary:
    name: str
    sources: list[str]
    action: Literal["created", "replaced", "appended", "merged"] = "created"
    rows: int = 0  # that were read; the columns describe these
    rows_replaced: int = 0  # by a merge
    rows_left_out: int = 0  # empty ones aside
    columns: list[ColumnSummary] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # how it was read
    warnings: list[str] = field(default_factory=list)  # guesses, and values that were lost


@dataclass
class ImportSummary:
    target: str
    tables: list[TableSummary] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def caveats(self) -> list[str]:
        """The few sentences that whoever reads an answer must see: what was left out, and what was guessed."""
        lines = list(self.warnings)
        for table in self.tables:
            if table.rows_left_out:
                rows = sorted(table.left_out, key=lambda row: row.reason == ABOVE_THE_HEADER)
                named = [
                    f"row {row.row}{f' of {row.source}' * (len(table.sources) > 1)} ({row.reason})"
                    for row in rows[:_ROWS_NAMED]
                ]
                if more := table.rows_left_out - len(named):
                    named.append(count_of(more, "other"))
                lines.append(f"Left out of {table.name}: {listing(named)}.")
            lines += table.warnings
        return lines
