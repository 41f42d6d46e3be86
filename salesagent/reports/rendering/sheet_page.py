"""A workbook's sheet that is read from top to bottom, like a page."""

import io
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from salesagent.charts.columns import columns_of
from salesagent.charts.converter import svg_to_png
from salesagent.charts.text import heading
from salesagent.charts.theme import LIGHT
from salesagent.errors import UsageError
from salesagent.formatting import capitalized, count_of
from salesagent.reports import document as model
from salesagent.reports.rendering.headlines import change_of, difference
from salesagent.reports.rendering.pages import byline, chart_of, lead_in, paragraphs, read_logo
from salesagent.reports.rendering.sheet_charts import SheetCharts
from salesagent.reports.rendering.sheets import HEAD, NOTE, Book, number_format, stored
from salesagent.reports.rendering.tables import warnings_of
from salesagent.results import Result

_Cells = list[tuple[Any, dict[str, Any]]]  # each with its style

_COLUMNS = [230, *[125, 110] * 3, 110]  # pixels
_ROW = 20
_PRINTED_PAGE = 1400
_LETTERS = 135  # that fit across them
_MOST_LINES = 24  # since a row cannot be higher
_MOST_ROWS = 12
_RULED = {"bottom": 1, "bottom_color": LIGHT.grid, "text_wrap": True, "valign": "top"}
_TONES = {"good": LIGHT.up, "bad": LIGHT.down, "neutral": LIGHT.ink}
_TEXTS: dict[str, dict[str, Any]] = {"lead": {"font_size": 12}, "body": {}, "note": NOTE, "heading": {"bold": True}}


class Page:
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
        self._keep_together(_PRINTED_PAGE // 4)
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
                case model.Table():
                    self._first_rows(block)
            if isinstance(block, model.Table | model.Plot) and id(block.result) not in linked:
                linked.add(id(block.result))
                self._link(tables[id(block.result)], block.result)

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

    def _first_rows(self, table: model.Table) -> None:
        """Where they fit this sheet's columns. The link below them leads to the rest."""
        rows = table.result.rows[: min(table.rows_shown or _MOST_ROWS, _MOST_ROWS)]
        columns = columns_of(replace(table.result, rows=rows))
        if not rows or len(columns) > len(_COLUMNS):
            return
        self._row += 1
        self._keep_together((len(rows) + 4) * _ROW)
        self._text(table.caption or table.result.title, bold=True)
        sides = [{"align": "right"} if column.is_measure else {"align": "left", "indent": 1} for column in columns]
        self._cells(
            [(heading(c.name), {**HEAD, **side, "text_wrap": True}) for c, side in zip(columns, sides, strict=True)]
        )
        styled = [
            [(value, {**style, **side, **_RULED}) for value in values]
            for (values, style), side in zip(map(stored, columns), sides, strict=True)
        ]
        for cells in zip(*styled, strict=True):
            self._cells(list(cells))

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

    def _link(self, sheet: str, result: Result) -> None:
        self._sheet.write_url(self._row, 0, f"internal:'{sheet}'!A1")
        text = f'The sheet "{sheet}" has the whole table: {count_of(len(result.rows), "row")}.'
        self._cells([(text, {**NOTE, "font_color": LIGHT.hues[0], "underline": 1})])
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
