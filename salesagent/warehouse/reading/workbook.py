"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from salesagent.errors import Refused, UsageError
from salesagent.formatting import as_decimal, listing, plain_text
from salesagent.warehouse.choices import BadInput
from salesagent.warehouse.names import is_summable
from salesagent.warehouse.reading.cell_formats import CellFormats, Money
from salesagent.warehouse.reading.cells import Cells
from salesagent.warehouse.reading.header import HEAD_ROWS, Header, find_header, is_value
from salesagent.warehouse.reading.parts import TextPart
from salesagent.warehouse.reading.stray_cells import check_read, check_unread
from salesagent.warehouse.scratch import Scratch

MOST_UNPACKED_BYTES = 1_500_000_000  # a full sheet of a million rows and thirty columns is within it


def read_workbook(path: Path, wanted: Sequence[str], scratch: Scratch, warnings: list[str]) -> list[TextPart]:
    """The sheets that hold a table. `warnings` is told of the others."""
    parts: list[TextPart] = []
    try:
        size, has_merges = _inspect(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book, CellFormats(path) as formats:
            if missing := [name for name in wanted if name not in book.sheet_names]:
                raise UsageError(f"{path.name} has no sheet {missing[0]}. It has {listing(book.sheet_names)}.")
            for about in book.sheets_metadata:
                if about.typ != SheetTypeEnum.WorkSheet or (wanted and about.name not in wanted):
                    continue
                if about.visible != SheetVisibleEnum.Visible and not wanted:
                    warnings.append(f"The sheet {about.name} of {path.name} is hidden, and was left out.")
                    continue
                scratch.begin(f"Reading {path.name}, sheet {about.name}")
                check_unread(path, about.name)
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
                check_read(path, sheet, size)
                is_one_of_many = len(book.sheet_names) > 1 and not wanted
                if header := _header_of(sheet, is_one_of_many):
                    if parts and not any(header.names) and len(header.names) == len(parts[-1].names):
                        header = replace(header, names=parts[-1].header.names)  # the table runs on
                    label = f"{path.name}, sheet {sheet.name}" if is_one_of_many else path.name
                    parts.append(_part(path, label, sheet, header, formats, has_merges))
                    parts[-1].rewrite(scratch)
                elif sheet.height:
                    warnings.append(f"The sheet {about.name} of {path.name} holds no table, and was left out.")
    except PasswordError:
        raise BadInput(f"{path.name} has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile) as error:
        if "limit exceeded" in str(error):
            raise Refused(
                f"A sheet of {path.name} spans more than 100,000,000 cells, which is the limit. Clear stray cells."
            ) from None
        raise BadInput(f"{path.name} cannot be read as a workbook ({error}). Save it again as .xlsx or CSV.") from None
    if not parts:
        raise BadInput(f"{path.name} has no sheet with a table.")
    return parts


def _inspect(path: Path) -> tuple[int, bool]:
    """Refuse a workbook that is too large. Return its size, and whether it tells of merged cells, as .ods does not."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return path.stat().st_size, True
    with zipfile.ZipFile(path) as archive:
        if (size := sum(entry.file_size for entry in archive.infolist())) > MOST_UNPACKED_BYTES:
            raise Refused(
                f"{path.name} unpacks to {size:,} bytes, and the limit is {MOST_UNPACKED_BYTES:,}. Save it as CSV."
            )
        return size, "content.xml" not in archive.namelist()


def _header_of(sheet: CalamineSheet, is_one_of_many: bool) -> Header | None:
    """None if the sheet holds no table."""
    if not sheet.start:
        return None
    head = list(islice(_rows(_values(sheet), 0, [], set()), sheet.start[0] + HEAD_ROWS))
    header = find_header(head)
    if not header or not any(map(any, head[header.rows :])):
        return None
    is_prose = not any(header.names) and not any(is_value(cell) for cells in head for cell in cells)
    return None if is_one_of_many and (is_prose or max(sum(map(bool, cells)) for cells in head) < 2) else header


def _part(
    path: Path, label: str, sheet: CalamineSheet, header: Header, formats: CellFormats, has_merges: bool
) -> TextPart:
    assert sheet.start
    merges = sheet.merged_cell_ranges if has_merges else []
    below = [(start, end) for start, end in merges if header.rows <= start[0] < end[0]]
    left, amounts = sheet.start[1], {place for place, name in enumerate(header.names) if is_summable(name)}
    shown = formats.shown(sheet.name, label, _values(sheet), left, amounts)
    part: TextPart = TextPart(path, label, header, lambda: _rows(shown, left, below, part.typed_fractions), sheet.name)
    return part


def _values(sheet: CalamineSheet) -> Iterator[list[Any]]:
    """From the sheet's first row, and its first column that is in use."""
    return (row[len(row) - sheet.width :] for row in sheet.iter_rows(preserve_errors=True))


def _rows(
    rows: Iterator[list[Any]], left: int, merges: Sequence[tuple[tuple[int, int], tuple[int, int]]], fractions: set[int]
) -> Iterator[Cells]:
    """A name or a date that is merged over rows counts for each; an amount does not."""
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in merges:
        starts.setdefault(top, []).append((column - left, bottom))
    carried: dict[int, tuple[str, int]] = {}
    for number, values in enumerate(rows):
        cells = [value if isinstance(value, str) else _text(value) for value in values]
        fractions.update(place for place, value in enumerate(values) if isinstance(value, float) and value % 1)
        for place, bottom in starts.get(number, ()):
            if 0 <= place < len(cells) and not isinstance(values[place], int | float):
                carried[place] = cells[place], bottom
        for place, (text, bottom) in carried.items():
            if number <= bottom:
                cells[place] = text
        yield cells


def _text(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case Money():
            return f"{_text(float(value))} {value.unit}"
        case float():
            return plain_text(as_decimal(value))
        case datetime():
            return str((value + timedelta(microseconds=500_000)).replace(microsecond=0))  # it is kept as a fraction
        case CellError():
            return value.value
    return plain_text(value)
