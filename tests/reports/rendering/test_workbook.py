import io
import zipfile
from datetime import UTC, date, datetime
from decimal import Decimal

from salesagent.reports.document import Document, Section, Table
from salesagent.reports.rendering import render
from tests.charts.samples import table
from tests.reports.rendering.reading import document_of, workbook


def test_values_keep_their_types_and_get_formats():
    row = (
        "007",
        "2025-06",
        "2025-06-30",
        date(1850, 1, 1),
        datetime(2025, 1, 2, 3, 4, tzinfo=UTC),
        2**60,
        Decimal("1.25"),
        0.5,
        None,
    )
    result = table(
        "code month day founded at order_id revenue margin note", [row], units={"revenue": "EUR", "margin": "percent"}
    )
    cells = workbook(document_of(Table(result, "Rows")))["Rows"][2]
    assert [(cell.value, cell.number_format) for cell in cells if cell.data_type != "s" and cell.value] == [
        (datetime(2025, 6, 1), "yyyy-mm"),
        (datetime(2025, 6, 30), "yyyy-mm-dd"),
        (datetime(2025, 1, 2, 3, 4), "yyyy-mm-dd hh:mm:ss"),
        (1.25, '"€"#,##0.00'),
        (0.5, "0.0%"),
    ]
    assert [cell.value for cell in cells if cell.data_type == "s"] == ["007", "1850-01-01", str(2**60)]


def test_a_table_has_all_its_rows_under_a_filter_that_leaves_out_the_total(review):
    sheet = workbook(review)["Every product"]
    assert (sheet.auto_filter.ref, sheet.freeze_panes) == ("A1:B121", "A2")
    assert list(sheet.values)[-3:] == [("Product 119", 49_881.25), (None, None), ("Total", 5_992_890)]


def test_charts_are_native_and_read_their_cells(every_chart):
    book = workbook(every_chart)
    charts = book["Report"]._charts
    assert [type(chart).__name__ for chart in charts] == [
        "LineChart",
        *["BarChart"] * 3,
        "DoughnutChart",
        *["BarChart"] * 2,
        "LineChart",
    ]

    def cells(series):
        return [cell.value for (cell,) in book["Chart data"][series.val.numRef.f.partition("!")[2].replace("$", "")]]

    assert cells(charts[1].series[0]) == [600, 300, 100]
    assert charts[1].y_axis.scaling.min == 0
    assert [cells(series) for series in charts[5].series[:2]] == [[0, 1000, 930, 0], [1000, 50, 120, 930]]


def test_nothing_becomes_a_formula(hostile):
    with zipfile.ZipFile(io.BytesIO(render(hostile, "xlsx"))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert not [name for name, xml in parts.items() if "<f>" in xml]
    assert parts["xl/charts/chart1.xml"].count("<c:f>") == parts["xl/charts/chart1.xml"].count("<c:f>'Chart data'!") > 0


def test_any_caption_gives_a_sheet_of_its_own():
    captions = ["a/b: [c]?", "'quoted'", "Report", "report", "History", "x" * 40, "x" * 41, "***"]
    book = workbook(Document("Title", [Section("", [Table(table("n", []), caption) for caption in captions])]))
    assert book.sheetnames[1:] == [
        "a b c",
        "quoted",
        "Report 2",
        "report 3",
        "History 2",
        f"{'x' * 30}…",
        f"{'x' * 28}… 2",
        "Table",
    ]
