"""The limits that are too large for the usual run. `benchmarks/soak.py` ends with them, or name this file to pytest.

Each command is a process of its own. Its caps are a few times what it was measured to take.
"""

import io
import json
import os
import sys
import zipfile
from itertools import chain

import pypdf
import pytest
import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from tests.faults.resources import capped, run_capped
from tests.faults.sales import FREE_QUESTION, SALES
from tests.support.databases import counting_to
from tests.support.model import python
from tests.web.serving import rows, running_server

WARRANTY = "The tent warranty is long."


@pytest.fixture
def run(tmp_path):
    """run(*arguments, seconds, megabytes, **settings) gives all that the command printed."""

    def running(*arguments, seconds, megabytes, **settings):
        variables = {
            f"SALESAGENT_{name.upper()}": str(value) for name, value in {"home": tmp_path / "home", **settings}.items()
        }
        command = [sys.executable, "-m", "salesagent", *map(str, arguments)]
        return run_capped(command, seconds, megabytes, env=os.environ | variables)

    return running


@pytest.fixture
def search(run, create_on, tmp_path):
    """Of the folder `documents`, which this makes."""
    (tmp_path / "documents").mkdir()
    settings = {"db": create_on("sqlite", SALES).path, "documents": tmp_path / "documents", "query_timeout": 3_600}
    return lambda **caps: run("ask", "tent warranty", **caps, **settings)


def row(number, values, left=0):
    def cell(place, value):
        kind, held = (
            (' t="inlineStr"', f"<is><t>{value}</t></is>") if isinstance(value, str) else ("", f"<v>{value}</v>")
        )
        return f'<c r="{xl_rowcol_to_cell(number - 1, place)}"{kind}>{held}</c>'

    return f'<row r="{number}">{"".join(cell(*pair) for pair in enumerate(values, left))}</row>'


def workbook(path, rows):
    """With its sheet written as text, since a library would take many minutes."""
    with xlsxwriter.Workbook(empty := io.BytesIO()) as book:
        book.add_worksheet()
    with zipfile.ZipFile(empty) as parts, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in set(parts.namelist()) - {sheet := "xl/worksheets/sheet1.xml"}:
            archive.writestr(name, parts.read(name))
        with io.TextIOWrapper(archive.open(sheet, "w", force_zip64=True), encoding="utf-8") as file:
            file.write('<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>')
            file.writelines(chain(rows, ["</sheetData></worksheet>"]))
    return path


def test_the_size_of_a_workbook(run, tmp_path):
    def total(sheet_rows, **caps):
        return run("sql", "SELECT sum(amount) FROM sales", db=workbook(tmp_path / "sales.xlsx", sheet_rows), **caps)

    head = row(1, ["Order", "Amount", *(f"c{n}" for n in range(36))])
    line = row(7_654_321, [7_654_321, 2.5, *[17, 3.25, "North"] * 12])
    lines = (line.replace("7654321", str(number + 2)) for number in range(1_000_000))  # 1.45 GB
    assert "2,500,000" in total(chain([head], lines), seconds=180, megabytes=5_000)
    assert "Save it as CSV" in total([head, *[line * 1_000] * 3_000], seconds=5, megabytes=300)
    assert "Clear stray cells" in total([head, row(2, [1, 5]), row(1_048_576, [1], 16_383)], seconds=5, megabytes=300)


def test_the_columns_of_an_import(run, tmp_path):
    lines = [[f"c{n}" for n in range(1_000)], *([f"{n + number}.5" for n in range(1_000)] for number in range(100))]
    (path := tmp_path / "sales.csv").write_text("\n".join(map(",".join, lines)))
    assert "104,900" in run("sql", "SELECT sum(c999) FROM sales", db=path, seconds=30, megabytes=1_500)


def test_the_rows_that_an_import_leaves_out(run, tmp_path):
    (path := tmp_path / "sales.csv").write_text("Order,Amount\n" + "".join(f"{n},5\n" * 9 + "1,5,6,7\n" for n in range(50_000)))  # fmt: skip
    options = ["--into", tmp_path / "sales.duckdb", "--skip-bad-rows", "--keep-duplicates"]
    printed = run("import", path, *options, seconds=30, megabytes=1_000)
    assert ("450,000 rows" in printed, "50,000" in printed.replace("450,000", "").replace("2,250,000", "")) == (
        True,
        True,
    )


def test_the_pages_of_a_document(search, tmp_path):
    path = tmp_path / "documents" / "manual.pdf"
    markup = f"#for _ in range(1999) [#lorem(350) #pagebreak()]\n{WARRANTY}"
    run_capped([sys.executable, "-c", "import sys, typst; typst.compile(sys.argv[1].encode(), sys.argv[2])", markup, path], 90, 4_000)  # fmt: skip
    assert "manual.pdf, page 2000" in search(seconds=60, megabytes=400)
    assert "manual.pdf, page 2000" in search(seconds=3, megabytes=200)
    writer = pypdf.PdfWriter()
    for _ in range(50_000):
        writer.add_blank_page(100, 100)
    writer.write(path)
    assert "2,000 pages" in search(seconds=10, megabytes=600)


def test_the_files_of_a_folder(search, tmp_path):
    def add_pictures(folders):
        for number in folders:
            (folder := tmp_path / "documents" / str(number)).mkdir()
            for name in range(999):
                (folder / f"{name}.jpg").touch()

    add_pictures(range(95))
    for number in range(4_999):
        (tmp_path / "documents" / f"{number}.md").write_text(f"# Stove {number}\nIt is light.\n" * 20)
    (tmp_path / "documents" / "tent.md").write_text(WARRANTY)
    assert WARRANTY in search(seconds=25, megabytes=300)
    assert WARRANTY in search(seconds=6, megabytes=200)
    add_pictures(range(95, 300))
    assert "smaller folder" in search(seconds=6, megabytes=200)


def test_the_values_of_a_dimension(run, create_on):
    def add_customers(first, last):
        target.execute(f"""
            INSERT INTO customers (id, name) SELECT i + 9, 'Firm ' || i FROM {counting_to(last)} WHERE i >= {first};
            INSERT INTO orders SELECT id, id, '2026-03-01', 1 FROM customers WHERE id >= {first + 9}
        """)

    target = create_on("sqlite", SALES.replace("Brightwell", "Zenith Works"))
    add_customers(1, 499_998)
    assert "45.00" in run("ask", "revenue from Zenith Works", db=target.path, seconds=10, megabytes=500)
    add_customers(499_999, 3_000_000)
    target.execute("UPDATE customers SET name = 'Zodiac Works' WHERE id = 2")
    assert "first 500,000" in run("ask", "revenue from Zodiac Works", db=target.path, seconds=20, megabytes=600)
    assert "200.00" in run("ask", "revenue from Aldermoor", db=target.path, seconds=10, megabytes=600)


def test_the_reports_of_one_run(run, create_on, tmp_path):
    def report(customers, **caps):
        more = f"INSERT INTO customers (id, name) SELECT i + 9, 'Firm ' || i FROM {counting_to(customers - 2)};"
        more += "INSERT INTO orders SELECT id, id, '2026-03-01', 1 FROM customers WHERE id > 9"
        db, out = create_on("sqlite", SALES + more).path, tmp_path / f"{customers}-{{customer}}.md"
        return run("report", file, "--period", "2026", "-o", out, db=db, **caps)

    (file := tmp_path / "each.yaml").write_text("title: Sales\nfor_each: customer\nsections: [{metrics: [revenue]}]")
    report(500, seconds=25, megabytes=400)
    assert "more than 500 customers" in report(200_000, seconds=10, megabytes=400)
    assert len(list(tmp_path.glob("*.md"))) == 500


def test_the_rows_of_a_reports_workbook(run, create_on, tmp_path):
    sections = [{"title": "All", "sql": f"SELECT i FROM {counting_to(10**9)}"}]
    (file := tmp_path / "all.yaml").write_text(json.dumps({"title": "Rows", "sections": sections}))
    settings = {"db": create_on("sqlite", SALES).path, "max_result_bytes": 10**9, "query_timeout": 3_600}
    run("report", file, "-o", tmp_path / "all.xlsx", seconds=40, megabytes=1_500, **settings)
    with zipfile.ZipFile(tmp_path / "all.xlsx") as book:
        sheets = [book.read(name) for name in book.namelist() if "worksheets/sheet" in name]
    assert [any(f"<v>{number}</v>".encode() in sheet for sheet in sheets) for number in (999_999, 1_000_001)] == [True, False]  # fmt: skip


def test_the_time_and_memory_of_a_program(analyst_on, create_on, model):
    programs = ["len('x' * 150_000_000)", "'x' * 10**11", "while True: pass"]
    model.script(*map(python, programs), "Done.")
    analyst_on(create_on("sqlite", SALES), **model.settings).ask(FREE_QUESTION)
    size, too_large, endless = model.outputs()
    assert (int(size), "memory limit" in too_large["error"], "time limit" in endless["error"]) == (
        150_000_000,
        True,
        True,
    )


def test_the_size_of_an_upload(create_on, tmp_path):
    def export(megabytes):
        yield b"Order,Date,Customer,Revenue\n"
        for start in range(0, 10_000 * megabytes, 10_000):
            yield "".join(f"{n:8},2026-03-01,{'Aldermoor':76},2\n" for n in range(start, start + 10_000)).encode()

    with running_server(create_on("sqlite", SALES).path, home=tmp_path) as web, capped(seconds=90, megabytes=2_000):
        web.timeout = None
        source = web.upload(export(202)).json()["id"]  # of 0.99 MB each
        assert rows(web.ask("revenue", source=source)) == [[4_040_000]]
        refusal = web.upload(export(1_000))
    assert (refusal.status_code, "salesagent import" in refusal.text) == (413, True)
    assert [folder.name for folder in (tmp_path / "uploads").iterdir()] == [source]
