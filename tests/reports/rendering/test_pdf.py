import io

import pytest
import typst
from pypdf import PdfReader

from salesagent.charts.theme import FONT_FOLDER
from salesagent.reports.document import Document, Plot, Section, Sql, Table, Text
from salesagent.reports.rendering import pdf, render
from tests.charts.samples import MONTHS, money, table
from tests.reports.rendering.reading import document_of, pdf_pages, text_of


@pytest.fixture
def no_system_fonts(monkeypatch):
    monkeypatch.setattr(pdf, "_fonts", lambda: typst.Fonts(include_system_fonts=False, font_paths=[FONT_FOLDER]))


def test_pages_are_a4_numbered_and_repeat_a_table_s_header(review):
    reader = PdfReader(io.BytesIO(render(review, "pdf")))
    pages = [page.extract_text() for page in reader.pages]
    assert [round(side) for side in reader.pages[0].mediabox.upper_right] == [595, 842]
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))
    listed = [page for page in pages if "$49," in page]
    assert len(listed) > 2
    assert all("Product Revenue" in page for page in listed)
    assert "Queries" in pages[-1]
    assert [entry.title for entry in reader.outline] == ["Trend", "Regions", "Products", "Queries"]


def test_no_heading_is_left_at_the_foot_of_a_page():
    long = money("name revenue", [(f"Row {n}", n) for n in range(16)])
    sections = [
        Section(
            f"Heading {n}",
            [Text("Lead."), Table(long, "Caption") if n % 4 else Plot(MONTHS), *[Text("More.")] * (n % 7)],
        )
        for n in range(24)
    ]
    for page in pdf_pages(Document("Title", sections)):
        after_last_heading = page.rpartition("Heading")[2]
        assert "Heading" not in page or "Row 0" in after_last_heading or "Feb" in after_last_heading


@pytest.mark.usefixtures("no_system_fonts")
def test_other_scripts_need_no_font_on_the_machine():
    names = ["株式会社山田", "北京贸易", "한국상사", "Ромашка", "Ελλάδα", "Nguyễn", "ไทย"]
    text = text_of(document_of(Table(table("name", [(name,) for name in [*names, "شركة", "שלום", "नमस्ते"]]))), "pdf")
    assert [name for name in names if name not in text] == []
    assert "boxes" not in text


@pytest.mark.usefixtures("no_system_fonts")
def test_a_letter_that_no_font_has_is_reported():
    assert "U+0B95" in text_of(document_of(Text("日本 க")), "pdf")


def test_a_wide_table_goes_on_in_parts_and_loses_no_number():
    result = money("name " + " ".join(f"m{n}" for n in range(20)), [("Acme", *(1_000_000 + n for n in range(20)))])
    words = text_of(document_of(Table(result, "Months")), "pdf").split()
    assert all(f"$1,000,{n:03}" in words for n in range(20))
    assert words.count("Acme") == words.count("continued") + 1 > 1


def test_many_queries_are_run_together_and_stay_the_same_queries():
    sql = "SELECT 'a  b', 1 -- it's one\n    , 2\n    FROM t\n    WHERE day >= '2026-01-01'"
    assert pdf._run_together(sql) == "SELECT 'a  b', 1 -- it's one\n , 2 FROM t WHERE day >= '2026-01-01'"
    (page,) = pdf_pages(document_of(*[Sql(sql, "Purpose")] * 40))
    assert (page.count("2026-01-01"), page.count("Purpose")) == (40, 1)
