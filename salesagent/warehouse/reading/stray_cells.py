"""Refuses a sheet that is nearly all empty. calamine keeps every cell of a sheet's span in memory, filled or not."""

import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineSheet

from salesagent.errors import Refused

_FREE_CELLS = 1_000_000  # and one more for each byte of the sheet, in which a filled cell takes some thirty
_MOST_CELLS = 100_000_000  # calamine's own limit
_ALWAYS_SEARCHED = 2_000_000  # bytes. A larger sheet is searched unless it states a span that fits.
_STATED_SPAN = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c (?:[^<>]* )?r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>\s*<(?!/)')


def check_unread(path: Path, title: str) -> None:
    """Of an .xlsx or .xlsm file, before the memory is taken."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if not (entry := _entry_of(archive, title)) or (most := _FREE_CELLS + entry.file_size) > _MOST_CELLS:
            return
        with archive.open(entry) as file:
            xml = file.read(_ALWAYS_SEARCHED)
            stated = _STATED_SPAN.search(xml) if entry.file_size > _ALWAYS_SEARCHED else None
            if stated and _column_number(stated[1]) * int(stated[2]) <= most:
                return
            xml += file.read()
    rows: dict[bytes, bytes] = {}  # each with the column of one of its cells, and the other way round
    columns: dict[bytes, bytes] = {}
    for column, row in map(re.Match.groups, _FILLED_CELL.finditer(xml)):
        rows[row], columns[column] = column, row
    if not rows:
        return
    bottom, right = max(rows, key=int), max(columns, key=_column_number)
    height = int(bottom) - min(map(int, rows)) + 1
    width = _column_number(right) - min(map(_column_number, columns)) + 1
    if height * width > most:
        cell = rows[bottom] + bottom if len(rows) / height < len(columns) / width else right + columns[right]
        raise _refusal(path, title, f"has a cell at {cell.decode()}")


def check_read(path: Path, sheet: CalamineSheet, unpacked_bytes: int) -> None:
    """Of any kind of workbook, before the time is taken."""
    if sheet.end and sheet.height * sheet.width > _FREE_CELLS + unpacked_bytes:
        raise _refusal(path, sheet.name, f"reaches row {sheet.end[0] + 1:,} and column {sheet.end[1] + 1:,}")


def _refusal(path: Path, title: str, fault: str) -> Refused:
    return Refused(
        f"The sheet {title} of {path.name} {fault}, and is nearly all empty up to there. Clear stray cells, "
        "even if they look blank, and save it. Or choose other sheets with --sheet, or save the table as CSV."
    )


def _entry_of(archive: zipfile.ZipFile, title: str) -> zipfile.ZipInfo | None:
    try:
        book, links = (
            ElementTree.fromstring(archive.read(f"xl/{n}")) for n in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        sheet = next(sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == title)
        key = next(value for name, value in sheet.items() if name.endswith("}id"))
        target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
        return archive.getinfo(target[1:] if target.startswith("/") else f"xl/{target}")
    except (KeyError, StopIteration, ElementTree.ParseError):
        return None  # another kind of workbook


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
