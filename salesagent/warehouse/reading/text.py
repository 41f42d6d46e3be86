"""CSV and its kin, in any encoding and with any separator."""

import codecs
import csv
import re
import shutil
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import chardet
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from salesagent.errors import Refused, UsageError
from salesagent.warehouse.choices import BadInput
from salesagent.warehouse.reading.cells import Cells
from salesagent.warehouse.reading.header import HEAD_ROWS, find_header
from salesagent.warehouse.reading.parts import MOST_FIELD_CHARACTERS, MOST_ROW_BYTES, TextPart
from salesagent.warehouse.scratch import Scratch

# What spreadsheets and databases save. With fewer to choose from, a few accents are enough to tell.
_ENCODINGS = """
    ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257
    cp850 cp874 cp932 cp949 gb18030 big5 mac-roman
""".split()
_CHUNK_BYTES = 1 << 20
_SNIFFED_SIZE, _SNIFFED_LINES = 100_000, 2_000
_PHRASE = re.compile(rb"[^\t\r\n!-?]+")  # up to a digit or a punctuation mark
_DIALECTS = [SimpleDialect(separator, '"', "") for separator in ",;\t|"]
# CleverCSV refuses a NUL, and takes minutes over a long word.
_HARD_TO_SNIFF = re.compile(r'\0|[^,;|"\s]{60,}')
# Below this, Python reads the rows, which can say more about a wrong one. Above it, DuckDB tries first.
DIRECT_BYTES = 2_000_000


def read_text(path: Path, encoding: str | None, scratch: Scratch) -> TextPart:
    found = _encoding_of(path)
    encoding = found if found.startswith("utf") else encoding or found
    file = path if encoding in ("ascii", "utf-8", "utf-8-sig") else _in_utf8(path, encoding, scratch)
    head = "".join(islice(_lines(file, path.name), HEAD_ROWS))[:_SNIFFED_SIZE]
    if re.match(r"\s*(<[?!a-zA-Z]|\[\s*\{|\{\s*\"|%PDF)", head):
        raise BadInput(f"{path.name} is a web page or a document, not a table. Save it as CSV or .xlsx.")
    scores = ConsistencyDetector().compute_consistency_scores(_HARD_TO_SNIFF.sub("", head), _DIALECTS)
    separator = max(_DIALECTS, key=lambda dialect: scores[dialect].Q or 0).delimiter or ","
    rows = partial(_rows, file, path.name, separator)
    if not (header := find_header(list(islice(rows(), HEAD_ROWS)))):
        raise BadInput(f"{path.name} is empty. Export it again.")
    part = TextPart(path, path.name, header, rows)
    part.file, part.separator = file, separator
    if not encoding.startswith(("ascii", "utf")):
        part.warnings.append(f"{path.name} was read as {encoding}. If its accents look wrong, give --encoding.")
    if part.size < DIRECT_BYTES or f'{separator} "' in head or len(header.names) == 1:
        part.rewrite(scratch)
    return part


def _encoding_of(path: Path) -> str:
    """chardet is shown the phrases that have accents, wherever they are: among many digits, a few would not tell."""
    with path.open("rb") as file:
        start = file.read(_SNIFFED_SIZE)
        file.seek(0)
        chunks = iter(lambda: file.read(_CHUNK_BYTES) + file.readline(_CHUNK_BYTES), b"")
        lines = (line for chunk in chunks if not chunk.isascii() for line in chunk.splitlines() if not line.isascii())
        phrases = dict.fromkeys(_PHRASE.findall(b"\n".join(islice(lines, _SNIFFED_LINES))))
    is_utf16 = 20 * start.count(0) > len(start)
    sample = start if is_utf16 else b" ".join(phrase for phrase in phrases if not phrase.isascii())
    guesses = chardet.detect_all(sample, ignore_threshold=True, compat_names=False, include_encodings=_ENCODINGS)
    # Western Europe's is by far the most common, and its £ is a letter in the others.
    best = max(guesses, key=lambda guess: guess["confidence"] * (2 if guess["encoding"] == "cp1252" else 1))
    if not (found := best["encoding"]):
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
