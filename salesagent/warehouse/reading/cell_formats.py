"""What a sheet shows but does not store in its values: a code's leading zeros, and an amount's currency.

calamine gives values only. openpyxl gives formats too, but is ten times slower, so it reads only as much as it must.
"""

import html
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from salesagent.warehouse.choices import BadInput
from salesagent.warehouse.reading.number_spellings import parse

_GLANCE_ROWS, _GLANCE_BYTES = 200, 200_000
_PADDED = re.compile(r"0[0 -]*0")


class CellFormats(ExitStack):
    """Of an .xlsx or .xlsm file. For any other kind it changes nothing."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._book: Any = None
        styles, self._may_lack_results = _glance(path)
        codes = map(html.unescape, re.findall(r'formatCode="([^"]*)"', styles))
        plain = {code: re.sub(r'["\\]', "", code) for code in codes}
        self._masks = {code: mask for code, mask in plain.items() if _PADDED.fullmatch(mask)}
        self._currencies = {code: unit for code, text in plain.items() if (unit := _currency_in(text))}

    def shown(
        self, title: str, label: str, rows: Iterator[list[Any]], left: int, amounts: Collection[int]
    ) -> Iterator[list[Any]]:
        """`rows` run from the sheet's first row and from the column `left`. Only `amounts` get a currency."""
        if self._masks or self._currencies or self._may_lack_results:
            formulas, has_results, filled = Counter[str](), False, 0
            # Otherwise the first rows tell which columns have the one currency.
            needs_all = len(set(self._currencies.values())) > 1
            for cells, values in zip(self._sheet(title).iter_rows(min_col=left + 1), rows, strict=False):
                filled += any(value != "" for value in values)
                for place, (cell, value) in enumerate(zip(cells, values, strict=False)):
                    if cell.data_type == "f":
                        formulas[cell.column_letter] += 1
                        has_results |= bool(value)
                    if type(value) not in (int, float):
                        continue
                    if (mask := self._masks.get(cell.number_format)) and value >= 0 and value % 1 == 0:
                        values[place], needs_all = _padded(int(value), mask), True
                    elif place in amounts and (unit := self._currencies.get(cell.number_format)):
                        values[place] = Money(value, unit)
                yield values
                if filled >= _GLANCE_ROWS and not needs_all:
                    break
            columns = [column for column, count in formulas.items() if 2 * count >= filled]
            if self._may_lack_results and columns and not has_results:
                raise BadInput(
                    f"The formulas in column {columns[0]} of {label} have never been calculated. "
                    "Open the file in a spreadsheet and save it, or choose other sheets with --sheet."
                )
        yield from rows

    def _sheet(self, title: str) -> Any:
        import openpyxl  # type: ignore[import-untyped]

        if self._book is None:
            file = self.enter_context(self._path.open("rb"))
            with warnings.catch_warnings(action="ignore"):  # about features that saving would lose
                book = openpyxl.load_workbook(file, read_only=True, keep_links=False)
            self._book = self.enter_context(closing(book))
        sheet = self._book[title]
        sheet.reset_dimensions()  # some programs state a wrong size
        return sheet


class Money(float):
    unit: str

    def __new__(cls, value: float, unit: str) -> "Money":
        money = super().__new__(cls, value)
        money.unit = unit
        return money


def _padded(number: int, mask: str) -> str:
    digits = list(str(number).zfill(mask.count("0")))
    ending = [digits.pop() if mark == "0" else mark for mark in reversed(mask)]
    return "".join([*digits, *reversed(ending)])


def _glance(path: Path) -> tuple[str, bool]:
    """Its styles, and whether it has formulas from a program that leaves calculating to the spreadsheet."""
    if not zipfile.is_zipfile(path):
        return "", False
    with zipfile.ZipFile(path) as archive:
        if not {"xl/styles.xml", "xl/workbook.xml"} <= set(archive.namelist()):
            return "", False

        def start(name: str) -> str:
            with archive.open(name) as file:
                return file.read(_GLANCE_BYTES).decode(errors="replace")

        sheets = (start(name) for name in archive.namelist() if name.startswith("xl/worksheets/sheet"))
        is_uncalculated = 'fullCalcOnLoad="1"' in start("xl/workbook.xml")
        return start("xl/styles.xml"), is_uncalculated and any("<f>" in sheet for sheet in sheets)


def _currency_in(code: str) -> str:
    """Of a format such as `#,##0.00 [$€-407]`. With a scale or any other word, it names none."""
    bare = re.sub(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].", r"\1", code.partition(";")[0])
    written = parse(re.sub(r"[#0?][#0?,.' ]*", "1", bare).strip())
    return written.unit if written and written.is_money else ""
