"""Writing values into a workbook's cells: numbers as numbers, dates as dates, and text never as a formula."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from itertools import count
from typing import Any

from rich.cells import cell_len

from salesagent.charts.columns import Column, columns_of
from salesagent.charts.text import heading, symbol_of
from salesagent.charts.theme import LIGHT
from salesagent.formatting import ISO_DAY, as_decimal, is_number, shorten
from salesagent.printing import one_line, printable
from salesagent.reports.rendering.tables import places_of, total_label, warnings_of
from salesagent.results import Result

HEAD = {"bold": True, "font_color": LIGHT.paper, "bg_color": LIGHT.level, "valign": "vcenter"}
NOTE = {"font_color": LIGHT.muted, "font_size": 9}

_LONGEST_TEXT = 32_767  # Excel's limits
LONGEST_NAME = 31
_LARGEST_EXACT = 10**15
_MONTH = re.compile(r"(19|20)\d\d-(0[1-9]|1[0-2])")


class Book:
    def __init__(self, workbook: Any) -> None:
        self.workbook = workbook
        self._styles: dict[tuple[tuple[str, Any], ...], Any] = {}
        self._names = {"history"}  # Excel keeps it for itself

    def style(self, **properties: Any) -> Any:
        if (key := tuple(properties.items())) not in self._styles:
            self._styles[key] = self.workbook.add_format(properties)
        return self._styles[key]

    def add_sheet(self, title: str) -> Any:
        words = " ".join(re.sub(r"[\[\]:*?/\\'!\ufffd\U00010000-\U0010ffff]", " ", one_line(title)).split()) or "Table"
        ends = (f" {n}" if n > 1 else "" for n in count(1))
        names = (shorten(words, LONGEST_NAME - len(end)) + end for end in ends)
        name = next(name for name in names if name.casefold() not in self._names)
        self._names.add(name.casefold())
        sheet = self.workbook.add_worksheet(name)
        sheet.set_paper(9)  # A4
        sheet.fit_to_pages(1, 0)
        sheet.set_footer("&RPage &P of &N")
        return sheet

    def write(self, sheet: Any, row: int, column: int, value: Any, **properties: Any) -> None:
        style = self.style(**properties)
        if value is None:
            sheet.write_blank(row, column, None, style)
        elif isinstance(value, bool):
            sheet.write_boolean(row, column, value, style)
        elif is_number(value) and as_decimal(value).is_finite() and abs(float(value)) < 1e308:
            sheet.write_number(row, column, float(value), style)
        elif isinstance(value, time) or (isinstance(value, date) and value.year > 1900 and "num_format" in properties):
            sheet.write_datetime(row, column, value, style)
        else:
            text = shorten(printable(value) if isinstance(value, str) else one_line(value), _LONGEST_TEXT)
            if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML
                sheet.write_rich_string(row, column, text[:1], self.style(), text[1:], style)
            else:
                sheet.write_string(row, column, text, style)

    def add_rows(self, title: str, result: Result) -> Any:
        """A sheet with its header in the first row, as filters, pivot tables and other programs expect."""
        sheet, below = self.add_sheet(title), len(result.rows) + 2
        label = total_label(result, len(result.rows))
        for column in columns_of(result):
            values, style = stored(column)
            name = heading(column.name)
            self.write(sheet, 0, column.place, name, **HEAD, align="center" if column.is_measure else "left")
            for row, value in enumerate(values, 1):
                self.write(sheet, row, column.place, value, **style)
            if label:
                total = result.totals.get(column.name) if column.place else label
                self.write(sheet, below, column.place, total, **style, bold=True, top=1)
            longest = 15 if column.is_measure else max((cell_len(one_line(v)) for v in values[:500]), default=0)
            sheet.set_column(column.place, column.place, min(60, max(longest + 3, cell_len(name) + 5)))
        for row, warning in enumerate(warnings_of(result), below + 2 * bool(label)):
            self.write(sheet, row, 0, warning, font_color=LIGHT.down)
        sheet.set_row(0, 21)
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)
        if result.rows and result.columns:
            sheet.autofilter(0, 0, len(result.rows), len(result.columns) - 1)
        return sheet


def number_format(unit: str, places: int = 2) -> str:
    digits = "#,##0" + f".{'0' * places}" * bool(places)
    if unit == "percent":
        return "0.0%"
    symbol = symbol_of(unit).replace('"', "")
    return f'"{symbol}"{digits}' if symbol else digits


def stored(column: Column) -> tuple[list[Any], dict[str, Any]]:
    """A column's values as Excel should hold them, and their style."""
    values, known = column.values, [value for value in column.values if value is not None]
    if column.is_measure:
        unit = column.unit or "number"
        digits = number_format(unit, places_of(column) if unit == "number" else 2)
        return values, {"num_format": digits + '" pts"' * column.is_points}
    if known and all(isinstance(value, str) for value in known):  # as SQLite gives dates, and every engine periods
        with suppress(ValueError):
            if all(map(_MONTH.fullmatch, known)):
                return [v and date.fromisoformat(f"{v}-01") for v in values], {"num_format": "yyyy-mm", "align": "left"}
            if all(map(ISO_DAY.match, known)):
                values = [value and datetime.fromisoformat(value) for value in values]
    if any(isinstance(value, date) for value in values):
        has_times = any(isinstance(value, datetime) and value.time() != time() for value in values)
        return values, {"num_format": "yyyy-mm-dd" + " hh:mm:ss" * has_times, "align": "left"}
    if any(isinstance(value, time) for value in values):
        return values, {"num_format": "hh:mm:ss", "align": "left"}
    if any(is_number(value) and as_decimal(value).is_finite() and abs(value) >= _LARGEST_EXACT for value in known):
        return [value if value is None else one_line(value) for value in values], {}  # an id would lose its last digits
    return values, {"align": "left"}
