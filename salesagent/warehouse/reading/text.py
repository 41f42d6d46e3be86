"""CSV and its kin, in any encoding and with any separator."""

import codecs
import csv
import re
import shutil
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import duckdb

from salesagent.errors import Refused, UsageError
from salesagent.warehouse.choices import BadInput
from salesagent.warehouse.reading.cells import Cells
from salesagent.warehouse.reading.header import HEAD_ROWS, find_header
from salesagent.warehouse.reading.parts import MOST_FIELD_CHARACTERS, MOST_ROW_BYTES, Part
from salesagent.warehouse.scratch import Scratch, path_pattern

# What spreadsheets and databases save. With fewer to choose from, a few accents are enough to tell.
_ENCODINGS = """
    ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257
    cp850 cp874 cp932 cp949 gb18030 big5 mac-roman
""".split()
_CHUNK_BYTES = 1 << 20
_EVIDENCE_BYTES = 20_000
_ACCENTED_CELL = re.compile(rb'(?<![^,;\t\r\n"])[^,;\t\r\n"\x80-\xff]*+[\x80-\xff][^,;\t\r\n"]*+')
_HAS_VALUE = re.compile(r"(^|[,;\t|])\W{0,3}\d+([.,/-]\d|[,;\t|]|$)")
# Below this, Python reads the rows, which can say more about a wrong one. Above it, DuckDB tries first.
DIRECT_BYTES = 2_000_000


def read_text(path: Path, encoding: str | None, scratch: Scratch) -> Part:
    found = _encoding_of(path)
    encoding = found if found.startswith("utf") else encoding or found
    file = path if encoding in ("ascii", "utf-8", "utf-8-sig") else _in_utf8(path, encoding, scratch)
    head = "".join(islice(_lines(file, path.name), HEAD_ROWS))
    if re.match(r"\s*(<[?!a-zA-Z]|\[\s*\{|\{\s*\"|%PDF)", head):
        raise BadInput(f"{path.name} is a web page or a document, not a table. Save it as CSV or .xlsx.")
    separator = _separator_of(head, scratch)
    rows = partial(_rows, file, path.name, separator)
    if not (header := find_header(list(islice(rows(), HEAD_ROWS)))):
        raise BadInput(f"{path.name} is empty. Export it again.")
    part = Part(path.name, path.stem, header, rows, file, separator)
    if not encoding.startswith(("ascii", "utf")):
        part.warnings.append(f"{path.name} is not saved as UTF-8, and was read as {encoding}.")
    if file.stat().st_size < DIRECT_BYTES or f'{separator} "' in head or len(header.names) == 1:
        part.rewrite(scratch)
    return part


def _encoding_of(path: Path) -> str:
    """From the cells that have accents, wherever they are: among thousands of digits, a few would not tell."""
    with path.open("rb") as file:
        start = file.read(_EVIDENCE_BYTES)
        file.seek(0)
        cells: dict[bytes, None] = {}
        while sum(map(len, cells)) < _EVIDENCE_BYTES and len(cells) < 200 and (chunk := file.read(_CHUNK_BYTES)):
            if not chunk.isascii():
                lines = (line for line in (chunk + file.readline(_CHUNK_BYTES)).splitlines() if not line.isascii())
                cells |= dict.fromkeys(_ACCENTED_CELL.findall(b"\n".join(islice(lines, 2_000))))
                if cells:
                    break
    is_wide = 20 * start.count(0) > len(start)
    if not cells and not is_wide:
        return "ascii"
    import chardet

    evidence = start if is_wide else b" ".join(cells)
    found = chardet.detect(evidence, prefer_superset=True, compat_names=False, include_encodings=_ENCODINGS)["encoding"]
    if not found:
        raise BadInput(f"{path.name} is not a CSV, Excel or Parquet file. Save it as one of those.")
    return codecs.lookup(found).name


def _in_utf8(path: Path, encoding: str, scratch: Scratch) -> Path:
    copy = scratch.new_file()
    try:
        with path.open(encoding=encoding) as text, copy.open("w", encoding="utf-8", newline="") as out:
            shutil.copyfileobj(text, out, _CHUNK_BYTES)
    except LookupError:
        raise UsageError(f"There is no encoding {encoding}. Give one such as utf-8, cp1252 or cp932.") from None
    except UnicodeError:
        raise _not_in(path.name, encoding) from None
    return copy


def _not_in(label: str, encoding: str) -> BadInput:
    return BadInput(f"Part of {label} is not in the encoding {encoding}. Save it as UTF-8, or give --encoding.")


def _lines(file: Path, label: str) -> Iterator[str]:
    try:
        with file.open(encoding="utf-8-sig") as text:
            for line in iter(partial(text.readline, MOST_ROW_BYTES), ""):
                if len(line) == MOST_ROW_BYTES:
                    raise Refused(f"{label} has a line of more than {MOST_ROW_BYTES:,} characters, which is the limit.")
                yield line
    except UnicodeError:
        raise _not_in(label, "utf-8") from None


def _separator_of(head: str, scratch: Scratch) -> str:
    if named := re.match(r'"?sep=(.)', head):  # a line that is meant for Excel
        return named[1]
    file = scratch.new_file()
    # The header shows it best: below it, decimal commas and addresses may outnumber the separators.
    wordy = "".join(line for line in head.splitlines(keepends=True) if not _HAS_VALUE.search(line))
    file.write_text(wordy if re.search(r"[,;\t|]", wordy) else head, encoding="utf-8", newline="")
    options = "null_padding = true, all_varchar = true, quote = '\"', escape = '\"'"
    try:
        return str(scratch.one(f"SELECT Delimiter FROM sniff_csv({path_pattern(file)}, {options})")[0])
    except duckdb.InvalidInputException:  # reading the rows will name the fault
        return max(",;\t|", key=head.count)


def _rows(file: Path, label: str, separator: str) -> Iterator[Cells]:
    number = 0
    try:
        # Strictly, because a quote that is never closed would swallow the rows after it.
        for cells in csv.reader(_lines(file, label), delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            yield cells
    except csv.Error as error:
        if "limit" in str(error):
            raise Refused(
                f"Row {number + 1} of {label} has a cell of more than {MOST_FIELD_CHARACTERS:,} characters, "
                "which is the limit. Shorten it, or close its quotation mark."
            ) from None
        raise BadInput(
            f"Row {number + 1} of {label} has a quotation mark that is not closed where its cell ends. "
            'Close it, and write a mark inside a cell twice, as "".'
        ) from None
