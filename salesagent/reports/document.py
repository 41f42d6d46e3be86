"""What a report says, in no format yet. Every string is plain text: no renderer reads markup in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from salesagent.formatting import Number
from salesagent.results import ChartKind, Result


@dataclass(frozen=True)
class Text:
    """A blank line starts a new paragraph."""

    text: str
    style: Literal["lead", "body", "note", "heading"] = "body"


@dataclass(frozen=True)
class Point:
    text: str
    label: str = ""  # a few words in bold before it
    tone: Literal["good", "bad", "neutral"] = "neutral"


@dataclass(frozen=True)
class KeyPoints:
    points: Sequence[Point]


@dataclass(frozen=True)
class Comparison:
    """The renderer works out the change: in percent, or in points for a rate."""

    against: str  # such as "May 2025" or "target"
    value: Number


@dataclass(frozen=True)
class Headline:
    label: str
    value: Number | None
    unit: str = "number"  # as in `Result.units`
    comparisons: Sequence[Comparison] = ()
    up_is_good: bool | None = True  # None if it is neither


@dataclass(frozen=True)
class Headlines:
    figures: Sequence[Headline]


@dataclass(frozen=True)
class Table:
    """`Result.units` formats the columns, `totals` gives a total row, and `findings` are printed below."""

    result: Result
    caption: str = ""
    rows_shown: int | None = 20  # None for all. A workbook always has all.
    is_top: bool = False  # the caption says that these are the first few, so no note has to


@dataclass(frozen=True)
class Plot:
    """A chart of a result, as `choose_chart` makes it. Rows that the kind does not fit are shown as a table."""

    result: Result
    caption: str = ""
    kind: ChartKind | None = None


@dataclass(frozen=True)
class Sql:
    sql: str
    caption: str = ""


@dataclass(frozen=True)
class Failure:
    """Stands in for what could not be worked out."""

    message: str


@dataclass(frozen=True)
class Pair:
    """Side by side, where there is room. Half a page suits a chart, or a short table of up to four columns."""

    left: "Block"
    right: "Block"


Block = Text | KeyPoints | Headlines | Table | Plot | Sql | Failure | Pair


@dataclass(frozen=True)
class Section:
    title: str  # may be empty
    blocks: Sequence[Block]
    appendix: bool = False

    def flat_blocks(self) -> Iterator[Block]:
        """Every block in reading order, with pairs taken apart."""
        pending = list(reversed(self.blocks))
        while pending:
            block = pending.pop()
            if isinstance(block, Pair):
                pending += [block.right, block.left]
            else:
                yield block


@dataclass(frozen=True)
class Document:
    title: str
    sections: Sequence[Section]
    subtitle: str = ""
    source: str = ""
    made: date | None = None
    logo: Path | None = None  # PNG, JPEG or SVG
