"""Which files and sheets are parts of one table, and what each table is called."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from salesagent.errors import UsageError
from salesagent.formatting import listing
from salesagent.spelling import name_words, unused_name
from salesagent.warehouse import names
from salesagent.warehouse.choices import BadInput
from salesagent.warehouse.reading.date_spellings import month_in
from salesagent.warehouse.reading.parts import Part

# Such rows look like sales, and must not be added to them.
_OTHER_KIND = re.compile(r"\b(budget|forecast|target|plan|quota|goal|return|refund|quote|pipeline|purchase)", re.I)
_NUMBERING = {"q", "h", "fy", "w", "kw", "week", "part", "page", "copy", "cont", "continued"}


@dataclass(frozen=True)
class Piece:
    """A sheet or a file, before its rows are read."""

    path: Path
    label: str
    columns: frozenset[str]  # folded
    size: int
    part: Part | None = None  # a Parquet file has none

    @property
    def sheet(self) -> str:
        return self.part.sheet if self.part else ""

    @property
    def other_kind(self) -> str:
        return match[0].lower() if (match := _OTHER_KIND.search(self.sheet.replace("_", " "))) else ""


def series_of(title: str) -> str:
    """Without its number or period: `Sales 2024-01` and `sales_feb` are both of the series `sales`."""
    found = [re.sub(r"\d", "", word) for word in name_words(title)]
    return " ".join(word for word in found if word and word not in _NUMBERING and not month_in(word))


def pieces_of(path: Path, parts: Sequence[Part]) -> list[Piece]:
    pieces = []
    for before, part in zip([None, *parts], parts, strict=False):
        if before and not part.named and len(part.header.names) == len(before.header.names):
            part.header = replace(part.header, names=before.header.names)  # the table runs on
        assert part.file
        pieces.append(Piece(path, part.label, frozenset(part.named), part.file.stat().st_size, part))
    return pieces


def tables_of(pieces: Sequence[Piece], chosen: str | None) -> dict[str, list[Piece]]:
    """With a `chosen` name, the main table of every file goes into the one table of that name."""
    groups: list[list[Piece]] = []
    for piece in pieces:
        if group := next((group for group in groups if _belongs(piece, group, chosen)), None):
            group.append(piece)
        else:
            groups.append([piece])
    main = max(groups, key=lambda group: (not group[0].other_kind, sum(piece.size for piece in group)))
    if chosen and (apart := [piece for piece in pieces if piece.path not in {piece.path for piece in main}]):
        raise UsageError(f"{_difference(main[0], apart[0])} Leave out --table to import them as separate tables.")
    tables = {chosen: main} if chosen else {}
    for group in groups:
        if not (chosen and group is main):
            is_alone = all(piece in group for piece in pieces if piece.path == group[0].path)
            tables[unused_name(names.table_name(_title(group, is_alone, group is main)), tables)] = group
    return tables


def _belongs(piece: Piece, group: list[Piece], chosen: str | None) -> bool:
    first = group[0]
    is_same_file = any(piece.path == other.path for other in group)
    if piece.other_kind != first.other_kind or bool(piece.part) != bool(first.part):
        return False
    if not (chosen or is_same_file or series_of(piece.path.stem) == series_of(first.path.stem)):
        return False
    fewer, more = sorted((piece.columns, first.columns), key=len)
    if fewer <= more and len(fewer) >= 0.7 * len(more):
        return True
    is_series = series_of(piece.sheet) == series_of(first.sheet)
    if is_series and len(fewer & more) >= 0.7 * len(more):  # apart, answers would cover only one of them
        raise BadInput(f"{_difference(first, piece)} Give their columns the same names, or choose sheets with --sheet.")
    return False


def _difference(one: Piece, other: Piece) -> str:
    def own(piece: Piece, columns: frozenset[str]) -> str:
        found = [name for name in piece.part.names if names.folded(name) in columns] if piece.part else sorted(columns)
        return f"only {piece.label} has {listing(found[:5])}" if found else ""

    found = [own(one, one.columns - other.columns), own(other, other.columns - one.columns)]
    reason = ", and ".join(filter(None, found)) or "they are files of different kinds"
    return f"{one.label} and {other.label} do not make one table: {reason}."


def _title(group: list[Piece], is_alone: bool, is_main: bool) -> str:
    first = group[0]
    stems, sheets = {piece.path.stem for piece in group}, {piece.sheet for piece in group}
    stem = first.path.stem if len(stems) == 1 else series_of(first.path.stem)
    if is_alone or (is_main and len(sheets) > 1):
        return stem
    return first.sheet if len(sheets) == 1 else series_of(first.sheet) or stem
