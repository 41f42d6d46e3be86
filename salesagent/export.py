"""Writing rows to a file that will be opened in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from salesagent import strict_json
from salesagent.errors import SalesAgentError, UsageError
from salesagent.files import replacing
from salesagent.formatting import plain_text
from salesagent.results import Finding, Row

# A bare negative number is no formula. Full-width signs start one in East Asian Excel.
_FORMULA = re.compile(r"[\t\r\n]|\s*(?!-\d+(?:\.\d+)?\Z)[=+\-@\uff1d\uff0b\uff0d\uff20]")
_WRITTEN_AS_IS = {int, float, bool, datetime, type(None)}


@dataclass(frozen=True)
class Export:
    file: Path
    rows: int
    findings: list[Finding]
    source: str
    replaced: bool  # an earlier file of that name


def refuse_the_data(output: Path, data_file: Path | None) -> None:
    """A CSV or Excel file may be both what is read and what is asked for."""
    with suppress(OSError, ValueError):  # a new file
        if data_file and output.samefile(data_file):
            raise UsageError(f"{output} holds the data, and is left as it is. Choose another name.")


def write_csv(path: Path, columns: Sequence[str], batches: Iterable[Sequence[Row]]) -> int:
    """Write every row and return their number. A failure leaves an existing file as it was."""
    count = 0
    try:
        # Excel reads UTF-8 only after a byte-order mark.
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(map(_cell, columns))
            for batch in batches:
                writer.writerows(zip(*map(_column, zip(*batch, strict=True)), strict=True))
                count += len(batch)
    except OSError as error:
        raise SalesAgentError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    return count


def _column(values: Sequence[object]) -> Sequence[object]:
    if _WRITTEN_AS_IS.issuperset(map(type, values)):
        return values
    return [value if type(value) in _WRITTEN_AS_IS else _cell(value) for value in values]


def _cell(value: object) -> str:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    if isinstance(value, Decimal):
        return plain_text(value)
    return _cell(strict_json.dumps(value) if isinstance(value, list | dict) else plain_text(value))
