"""A document as an XLSX workbook: a sheet to read, then every table whole on a sheet of its own."""

import io
import math
from pathlib import Path
from typing import Any

import xlsxwriter  # type: ignore[import-untyped]
from rich.cells import cell_len

from salesagent.charts.text import one_line
from salesagent.charts.theme import LIGHT
from salesagent.charts.vega import svg_to_png
from salesagent.errors import UsageError
from salesagent.formatting import capitalized, count_of
from salesagent.reports import document as model
from salesagent.reports.rendering.headlines import change_of, difference
from salesagent.reports.rendering.pages import byline, chart_of, in_order, lead_in, paragraphs, read_logo
from salesagent.reports.rendering.sheet_charts import SheetCharts
from salesagent.reports.rendering.sheets import HEAD, NOTE, Book, number_format
from salesagent.reports.rendering.tables import warnings_of
from salesagent.results import Result

_Cells = list[tuple[Any, dict[str, Any]]]  # each with its style

_COLUMNS = [190, *[125, 110] * 3, 110]  # pixels
_ROW = 20
_PRINTED_PAGE = 1400
_LETTERS = 135  # that fit across them
_MOST_LINES = 24  # since a row cannot be higher
_TONES = {"good": LIGHT.up, "bad": LIGHT.down, "neutral": LIGHT.ink}
_TEXTS: dict[str, dict[str, Any]] = {"lead": {"font_size": 12}, "body": {}, "note": NOTE, "heading": {"bold": True}}


def render(document: model.Document) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "remove_timezone": True}) as workbook:
        workbook.set_properties({"title": one_line(document.title)})
        book = Book(workbook)
        sections = in_order(document)
        page = _Page(book, "Report")
        page.title(document)
        tables = _table_sheets(book, sections)
        charts, appendix = SheetCharts(book), None
        for section in sections:
            if section.appendix:
                page = appendix = appendix or _Page(book, "Appendix")
            page.section(section, tables, charts)
    return content.getvalue()


def _table_sheets(book: Book, sections: list[model.Section]) -> dict[int, str]:
    """The name of each result's sheet, by the result's identity."""
    names = {}
    for section in sections:
        for block in section.flat_blocks():
            if isinstance(block, model.Table | model.Plot) and id(result := block.result) not in names:
                subject = capitalized(result.reading.subject) if result.reading else ""
                names[id(result)] = book.add_rows(
                    block.caption or result.title or subject or section.title, result
                ).name
    return names


class _Page:
    """A sheet that is read from top to bottom."""

    def __init__(self, book: Book, name: str) -> None:
        self._book = book
        self._sheet = book.add_sheet(name)
        self._row = 0
        self._heights: dict[int, float] = {}
        self._breaks = [0]
        self._sheet.hide_gridlines(2)
        for column, width in enumerate(_COLUMNS):
            self._sheet.set_column_pixels(column, column, width)

    def title(self, document: model.Document) -> None:
        if document.logo:
            self._logo(document.logo)
        self._text(document.title, bold=True, font_size=20)
        self._text(document.subtitle, font_size=13, font_color=LIGHT.hues[0])
        self._text(byline(document), **NOTE)

    def section(self, section: model.Section, tables: dict[int, str], charts: SheetCharts) -> None:
        self._row += bool(self._row)
        self._keep_together(_PRINTED_PAGE // 3)
        self._text(section.title, bold=True, font_size=14, bottom=1, bottom_color=LIGHT.reference)
        linked = set()
        for block in section.flat_blocks():
            match block:
                case model.Text():
                    self._text(block.text, **_TEXTS[block.style])
                case model.KeyPoints():
                    for point in block.points:
                        self._text(" ".join(filter(None, ["•", lead_in(point.label), point.text])))
                case model.Headlines():
                    self._headlines(block)
                case model.Sql():
                    self._text(block.caption, bold=True)
                    self._text(block.sql, font_name="Consolas", font_size=9, font_color=LIGHT.muted)
                case model.Failure():
                    self._text(f"This part failed. {block.message}", bold=True, font_color=LIGHT.down)
                case model.Plot():
                    self._plot(block, charts)
            if isinstance(block, model.Table | model.Plot) and id(block.result) not in linked:
                linked.add(id(block.result))
                self._link(block.caption or block.result.title, tables[id(block.result)], block.result)

    def _text(self, text: str, **style: Any) -> None:
        """Excel does not fit a merged row to its text, so the height is worked out here."""
        size = style.get("font_size", 11)
        across = int(_LETTERS * 11 / size * (0.85 if "font_name" in style else 1))
        for paragraph in paragraphs(text):
            rows: list[tuple[str, int]] = []
            for line in paragraph.split("\n"):
                for start in range(0, len(line) or 1, across * _MOST_LINES // 2):
                    part = line[start : start + across * _MOST_LINES // 2]
                    height = math.ceil(cell_len(part) / across) or 1
                    if rows and rows[-1][1] + height <= _MOST_LINES and not start:
                        rows[-1] = (f"{rows[-1][0]}\n{part}", rows[-1][1] + height)
                    else:
                        rows.append((part, height))
            for part, height in rows:
                style = {"text_wrap": True, "valign": "vcenter", **style}
                self._sheet.merge_range(self._row, 0, self._row, len(_COLUMNS) - 1, "", self._book.style(**style))
                self._book.write(self._sheet, self._row, 0, part, **style)
                self._heights[self._row] = height * size * 1.8 + 9
                self._sheet.set_row_pixels(self._row, self._heights[self._row])
                self._row += 1

    def _cells(self, cells: _Cells) -> None:
        for column, (value, style) in enumerate(cells):
            self._book.write(self._sheet, self._row, column, value, **style)
        self._row += 1

    def _headlines(self, block: model.Headlines) -> None:
        others = list(dict.fromkeys(other.against for figure in block.figures for other in figure.comparisons))
        heads = ["Value", *(head for other in others for head in (capitalized(other), "Change"))]
        self._row += 1
        self._cells([("Figure", HEAD), *((head, {**HEAD, "align": "right", "text_wrap": True}) for head in heads)])
        for figure in block.figures:
            is_count = figure.unit == "number" and float(figure.value or 0).is_integer()
            style = {"num_format": number_format(figure.unit, 0 if is_count else 2)}
            cells: _Cells = [(figure.label, {"bold": True}), (figure.value, {**style, "bold": True})]
            for other in map({other.against: other for other in figure.comparisons}.get, others):
                if other is None or figure.value is None:
                    cells += [(None, {}), (None, {})]
                    continue
                amount, unit = difference(figure, other)
                digits = '0.0" pts"' if figure.unit == "percent" else number_format(unit)
                look = {
                    "num_format": f"+{digits};-{digits};{digits}",
                    "font_color": _TONES[change_of(figure, other).tone],
                }
                cells += [(other.value, style), (amount * (100 if figure.unit == "percent" else 1), look)]
            self._cells(cells)
        self._row += 1

    def _plot(self, plot: model.Plot, charts: SheetCharts) -> None:
        chart, reason = chart_of(plot)
        if chart:
            drawn, height = charts.add(chart, plot.caption or chart.title, sum(_COLUMNS) - 10)
            self._keep_together(height + 3 * _ROW)
            self._sheet.insert_chart(self._row, 0, drawn, {"y_offset": 6, "description": chart.title})
            self._row += math.ceil((height + 10) / _ROW)
        self._text(" ".join(chart.notes) if chart else reason, **NOTE)

    def _keep_together(self, height: int) -> None:
        """Starts a printed page here if the next so many pixels would be cut in two."""
        used = sum(self._heights.get(row, _ROW) for row in range(self._breaks[-1], self._row))
        if used + height > _PRINTED_PAGE:
            self._breaks.append(self._row)
            self._sheet.set_h_pagebreaks(self._breaks[1:])

    def _link(self, caption: str, sheet: str, result: Result) -> None:
        self._sheet.write_url(self._row, 0, f"internal:'{sheet}'!A1")
        text = f"{one_line(caption) or sheet}: {count_of(len(result.rows), 'row')}"
        self._cells([(text, {"font_color": LIGHT.hues[0], "underline": 1})])
        self._text("\n\n".join(warnings_of(result)), font_color=LIGHT.down)

    def _logo(self, path: Path) -> None:
        from xlsxwriter.image import Image  # type: ignore[import-untyped]

        content, kind = read_logo(path)
        try:
            image = Image(io.BytesIO(svg_to_png(content.decode()) if kind == "svg" else content))
            scale = min(48 / (image.height * 96 / image.y_dpi), 300 / (image.width * 96 / image.x_dpi))
        except Exception as error:  # whatever a damaged picture makes its reader raise
            raise UsageError(f"The logo {path} is damaged: {error}. Save it again.") from None
        self._sheet.insert_image(self._row, 0, image, {"x_scale": scale, "y_scale": scale, "decorative": True})
        self._row += 3
