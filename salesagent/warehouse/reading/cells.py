"""A cell's text, and a rule for turning a column of them into values."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from salesagent.errors import SalesAgentError
from salesagent.quoting import literal

Cells = Sequence[str]

_SPACES = "\u00a0\u202f\u2009"
_EDGES = " \t\r\n\u3000\u200b\ufeff"
_PLAIN_SPACES = str.maketrans(_SPACES, " " * len(_SPACES), "\0\r")


def tidy(cell: str) -> str:
    """Without the differences that nobody can see."""
    return unicodedata.normalize("NFC", cell).translate(_PLAIN_SPACES).strip(_EDGES)


def tidy_sql(cell: str) -> str:
    """The same as `tidy`. Most cells need nothing, and finding that out is ten times faster."""
    marks = f"{literal(_SPACES)} || chr(0) || chr(13)"
    tidied = f"trim(translate(nfc_normalize({cell}), {marks}, '{' ' * len(_SPACES)}'), {literal(_EDGES)})"
    signs = [f"{cell} < '!'", f"strlen({cell}) <> length({cell})"]
    signs += [f"suffix({cell}, chr({code}))" for code in (9, 10, 32)] + [f"contains({cell}, chr({n}))" for n in (0, 13)]
    return f"CASE WHEN {' OR '.join(signs)} THEN nullif({tidied}, '') ELSE {cell} END"


def one_of(cell: str, texts: Iterable[str]) -> str:
    return f"{cell} IN ({listed})" if (listed := ", ".join(map(literal, sorted(texts)))) else "false"


@dataclass(frozen=True)
class ColumnRule:
    """How a column's cells become values. It is drawn from some of them, and gives NULL for any unforeseen one."""

    type: str
    sql: str  # of the value, from the cell
    check: str = ""  # a condition that the value must meet too, with $v for it
    blanks: frozenset[str] = frozenset()  # stand for no value
    needs_tidying: bool = True
    currency_sql: str = ""  # where the cells name several
    currency: str = field(default="", compare=False)  # where they name one
    expected: str = field(default="", compare=False)  # as in "is not a number"
    unit: str = field(default="", compare=False)
    notes: list[str] = field(default_factory=list, compare=False)
    warnings: list[str] = field(default_factory=list, compare=False)
    problem: SalesAgentError | None = field(default=None, compare=False)  # unless further cells settle it
