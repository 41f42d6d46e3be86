"""What an import is told, and what it tells: plain data, which any interface can show."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from salesagent.errors import Refused, SalesAgentError
from salesagent.formatting import count_of, listing

DateOrder = Literal["day-first", "month-first", "year-first"]
DecimalMark = Literal["point", "comma"]

ABOVE_THE_HEADER = "above the header"
_ROWS_NAMED = 3


@dataclass(frozen=True)
class Choices:
    """What a file cannot always say about itself."""

    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    encoding: str | None = None
    sheets: tuple[str, ...] = ()
    text_columns: tuple[str, ...] = ()
    skip_bad_rows: bool = False
    keep_duplicates: bool = False


class BadInput(SalesAgentError):
    """A source cannot be read, or holds a row that cannot."""


class Undecided(Refused):
    """A column can be read in several ways. `choice` is the field of `Choices` that takes one of the `options`."""

    def __init__(self, question: str, column: str, choice: str, options: tuple[str, ...]) -> None:
        flags = [f"--{'decimal-' * (choice == 'decimal_mark')}{option}" for option in options]
        super().__init__(
            f"{question} Run `salesagent import` on the file with {listing(flags, 'or')}. "
            "Without --into, that settles it for --db."
        )
        self.question = question
        self.column, self.choice, self.options = column, choice, options


@dataclass(frozen=True)
class ColumnAccount:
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
class TableAccount:
    name: str
    sources: list[str]
    action: Literal["created", "replaced", "appended", "merged"] = "created"
    rows: int = 0  # that were read; the columns describe these
    rows_replaced: int = 0  # by a merge
    rows_left_out: int = 0  # empty ones aside
    columns: list[ColumnAccount] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # how it was read
    warnings: list[str] = field(default_factory=list)  # guesses, and values that were lost


@dataclass
class Account:
    target: str
    tables: list[TableAccount] = field(default_factory=list)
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
