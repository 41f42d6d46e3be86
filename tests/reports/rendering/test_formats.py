import pytest
from hypothesis import given, settings

from salesagent.charts import choose_chart, to_png, to_svg
from salesagent.errors import SalesAgentError, UsageError
from salesagent.reports.document import Comparison, Headline, Plot, Table
from salesagent.reports.rendering import FORMATS, format_of, render, write
from salesagent.reports.rendering.headlines import card_of
from salesagent.reports.rendering.tables import grid_of
from tests.charts.samples import HOSTILE, REGIONS, any_result, money, table
from tests.reports.rendering.reading import document_of, markdown_as_html, text_of

every_format = pytest.mark.parametrize("format", FORMATS)


@every_format
def test_every_format_says_the_same(review, format):
    text = text_of(review, format)
    figures = ["1234567.891", "0.441"] if format == "xlsx" else ["$1,234,567.89", "44.1%", "23.5%", "1.1 pts"]
    words = [
        "June 2025",
        "shop.sqlite",
        "1 July 2025",
        "It grew.",
        "It timed out.",
        "A join repeats rows.",
        "cut at 3 rows",
    ]
    assert [wanted for wanted in [*figures, *words] if wanted not in text] == []
    assert text.index("It timed out.") < text.index("SELECT 1 AS one")
    assert ("Product 119" in text) == (format == "xlsx") == ("The first 100 of 120 rows" not in text)


@every_format
def test_data_stays_text(hostile, format):
    text = text_of(hostile, format)
    assert {name: text.count(name) for name in HOSTILE if text.count(name) < 12} == {}
    assert not set(text) & set("\x07\x00")


def test_markdown_gains_no_markup_from_the_data(hostile):
    markup = markdown_as_html(hostile)
    assert not [tag for tag in ("<script", "<a ", "<r>", "<em>a", "<code>c", "<ol") if tag in markup]
    assert "<td>a|b</td>" in markup


@every_format
def test_a_chart_that_would_mislead_gives_way_to_its_rows(format):
    text = text_of(document_of(Plot(money("region profit", [("North", 5), ("South", -3)]), kind="pie")), format)
    assert "some values are negative" in " ".join(text.split())
    assert "South" in text


@every_format
@settings(max_examples=25)
@given(any_result())
def test_any_rows_can_be_rendered(format, result):
    assert "Section" in text_of(document_of(Table(result), *[Plot(result)] * (format in ("md", "xlsx"))), format)


@pytest.mark.parametrize("format", ["html", "pdf", "xlsx"])
def test_a_logo_is_embedded_and_a_bad_one_is_named(format, tmp_path):
    chart, logo = choose_chart(REGIONS), tmp_path / "logo"
    plain = len(render(document_of(), format))
    with pytest.raises(UsageError, match="Cannot read the logo"):
        render(document_of(logo=logo), format)
    for content in (to_png(chart), to_svg(chart).encode()):
        logo.write_bytes(content)
        assert len(render(document_of(logo=logo), format)) > plain + 1000
    logo.write_text("no picture")
    with pytest.raises(UsageError, match="not a PNG, JPEG or SVG"):
        render(document_of(logo=logo), format)


def test_the_name_gives_the_format():
    assert [format_of(name) for name in ("a.PDF", "a.b.htm", "a.markdown", "a.xlsx")] == ["pdf", "html", "md", "xlsx"]
    with pytest.raises(UsageError, match=r"\.html, \.pdf, \.xlsx or \.md"):
        format_of("review.docx")


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    (target := tmp_path / "review.pdf").write_text("old")
    with pytest.raises(UsageError):
        write(document_of(logo=tmp_path / "none.png"), target)
    (tmp_path / "folder.md").mkdir()
    with pytest.raises(SalesAgentError, match="Cannot write"):
        write(document_of(), tmp_path / "folder.md")
    with pytest.raises(SalesAgentError, match="No such file"):
        write(document_of(), tmp_path / "missing" / "review.md")
    assert (target.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)


@pytest.mark.parametrize(
    ("value", "other", "unit", "up_is_good", "shown"),
    [
        (110, 100, "USD", True, ("▲", "10.0%", "good")),
        (110, 100, "USD", False, ("▲", "10.0%", "bad")),
        (90, 100, "USD", None, ("▼", "10.0%", "neutral")),
        (50, -100, "USD", True, ("▲", "$150.00", "good")),
        (5, 0, "number", True, ("▲", "5", "good")),
        (0.4, 0.45, "percent", True, ("▼", "5.0 pts", "bad")),
        (100.001, 100, "USD", True, ("", "0.0%", "neutral")),
    ],
)
def test_a_comparison(value, other, unit, up_is_good, shown):
    (change,) = card_of(Headline("", value, unit, [Comparison("May", other)], up_is_good)).changes
    assert (change.arrow, change.size, change.tone) == shown


def test_cells_are_written_by_what_their_column_is():
    units = {"revenue": "USD", "price": "USD", "change": "USD"}
    result = table("order_id year revenue price change n", [(10248, 2025, 20_000.5, 9.5, 1500.2, 12345)], units=units)
    assert [cell.text for cell in grid_of(result, None).rows[0]] == [
        "10248",
        "2025",
        "$20,001",
        "$9.50",
        "+$1,500",
        "12,345",
    ]
