"""What a person may have to tell an import, and the errors that ask for it."""

from dataclasses import dataclass
from typing import Literal

from salesagent.errors import Refused, SalesAgentError
from salesagent.formatting import listing

DateOrder = Literal["day-first", "month-first", "year-first"]
DecimalMark = Literal["point", "comma"]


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
