"""What a reader of each format sees, through parsers that the renderers do not use."""

import html
import io
import re

import openpyxl
from markdown_it import MarkdownIt
from pypdf import PdfReader

from salesagent.reports.document import Document, Section
from salesagent.reports.rendering import render


def document_of(*blocks, **more):
    return Document("Title", [Section("Section", blocks)], **more)


def pdf_pages(document):
    return [page.extract_text() for page in PdfReader(io.BytesIO(render(document, "pdf"))).pages]


def workbook(document):
    return openpyxl.load_workbook(io.BytesIO(render(document, "xlsx")))


def markdown_as_html(document):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(render(document, "md").decode())


def text_of(document, format):
    if format == "pdf":
        return "\n".join(pdf_pages(document))
    if format == "xlsx":
        cells = (cell for sheet in workbook(document) for row in sheet.values for cell in row)
        return "\n".join(str(cell) for cell in cells if cell is not None)
    markup = markdown_as_html(document) if format == "md" else render(document, "html").decode()
    return html.unescape(re.sub(r"<style>.*?</style>|<script>.*?</script>|<[^>]*>", " ", markup, flags=re.S))
