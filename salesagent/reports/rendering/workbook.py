"""A document as an XLSX workbook: a sheet to read, then every table whole on a sheet of its own."""

import io

import xlsxwriter  # type: ignore[import-untyped]

from salesagent.formatting import capitalized
from salesagent.printing import one_line
from salesagent.reports import document as model
from salesagent.reports.rendering.pages import in_order
from salesagent.reports.rendering.sheet_charts import SheetCharts
from salesagent.reports.rendering.sheet_page import Page
from salesagent.reports.rendering.sheets import LONGEST_NAME, Book


def render(document: model.Document) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "remove_timezone": True}) as workbook:
        workbook.set_properties({"title": one_line(document.title)})
        book = Book(workbook)
        sections = in_order(document)
        page = Page(book, "Report")
        page.title(document)
        tables = _table_sheets(book, sections)
        charts, appendix = SheetCharts(book), None
        for section in sections:
            if section.appendix:
                page = appendix = appendix or Page(book, "Appendix")
            page.section(section, tables, charts)
    return content.getvalue()


def _table_sheets(book: Book, sections: list[model.Section]) -> dict[int, str]:
    """The name of each result's sheet, by the result's identity."""
    names = {}
    for section in sections:
        for block in section.flat_blocks():
            if isinstance(block, model.Table | model.Plot) and id(result := block.result) not in names:
                subject = capitalized(result.reading.subject) if result.reading else ""
                is_top = isinstance(block, model.Table) and block.is_top  # the sheet has all the rows
                title = block.caption * (not is_top) or result.title or subject or section.title
                if len(title) > LONGEST_NAME and section.title:  # once cut, captions are often alike
                    title = section.title
                names[id(result)] = book.add_rows(title, result).name
    return names
