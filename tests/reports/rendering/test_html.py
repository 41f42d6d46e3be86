# ruff: noqa: F811
import pytest

from salesagent.reports.document import Table
from salesagent.reports.rendering import write
from tests.charts.samples import HOSTILE, money
from tests.reports.rendering.reading import document_of
from tests.support.browser import browser, page  # noqa: F401


@pytest.fixture
def show(page, tmp_path):
    def opened(document):
        write(document, tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())

    yield opened
    assert page.problems == []
    assert [url for url in page.requests if not url.startswith("data:")] == [page.url]


def test_pointing_at_a_chart_gives_the_full_figure(show, page, review):
    show(review)
    page.locator(".wide line[aria-label]").nth(2).hover(force=True)
    assert page.get_by_role("tooltip").inner_text() == "Mar 2025\nRevenue: $3,000.00"
    page.locator(".half path[aria-label]").first.hover()
    assert page.get_by_role("tooltip").inner_text() == "North\nRevenue: $600.00"
    page.locator("h1").hover()
    assert not page.get_by_role("tooltip").is_visible()


def test_tables_sort_by_value_with_blanks_and_the_total_last(show, page):
    show(
        document_of(
            Table(money("name revenue", [("b", 9), ("d", None), ("c", -20), ("a", 1000)], totals={"revenue": 989}))
        )
    )
    for head, order in (("Revenue", "abcd"), ("Revenue", "cbad"), ("Name", "abcd"), ("Name", "dcba")):
        page.get_by_role("button", name=head).press("Enter")
        assert page.locator("td:first-child").all_inner_texts() == [*order, "Total"]


def test_it_fits_a_phone_with_charts_that_can_be_read(show, page, review):
    page.set_viewport_size({"width": 360, "height": 740})
    show(review)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("svg:visible").count() == 2
    assert min(label.bounding_box()["height"] for label in page.locator("svg:visible text").all()) >= 10


def test_printing_shows_the_queries(show, page, review):
    show(review)
    assert not page.locator("pre").is_visible()
    page.pdf()
    assert page.locator("pre").is_visible()


def test_no_name_becomes_markup(show, page, hostile):
    show(hostile)
    page.locator(".wide path[aria-label]").first.hover()
    assert page.get_by_role("tooltip").inner_text().startswith(HOSTILE[0])
    assert page.locator("h2").all_text_contents() == HOSTILE
    assert page.locator("script").count() == 1
