from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest

from salesagent import Refused
from salesagent.warehouse.choices import BadInput
from salesagent.warehouse.reading import workbook

HEADER = ["Date", "Customer", "Amount"]
JANUARY = [[date(2024, 1, 5), "Ann", 10.5], [date(2024, 1, 20), "Bob", 0.1 + 0.2]]
FEBRUARY = [[date(2024, 2, 5), "Cy", 7]]
AMOUNTS = [Decimal("10.5"), Decimal("0.3"), 7]


def test_one_table_over_several_sheets(read):
    found = read(
        {
            "Read me": [["About this file"], ["Made by Jo"]],
            "Jan": [[], [None, "January"], *([None, *row] for row in [HEADER, *JANUARY, ["Total", None, 10.8]])],
            "Feb": [["AMOUNT", "Customer", "Date"], FEBRUARY[0][::-1]],
        }
    )
    assert found.tables == {
        "sales": {"Date": [row[0] for row in JANUARY + FEBRUARY], "Customer": ["Ann", "Bob", "Cy"], "Amount": AMOUNTS}
    }
    assert found.left_out == [(2, "above the header"), (6, "a total")]
    assert found.summary.warnings == ["The sheet Read me of sales.xlsx holds no table, and was left out."]


def test_a_table_may_run_on_without_its_header(read):
    assert read({"Sheet1": [HEADER, *JANUARY], "Sheet2": FEBRUARY}).columns["Amount"] == AMOUNTS


def test_sheet_names_that_say_something_become_a_column(read):
    found = read({"North": [HEADER, *JANUARY], "South": [HEADER, *FEBRUARY]})
    assert found.columns["Sheet"] == ["North", "North", "South"]


def test_other_sheets_become_other_tables(read):
    sheets = {
        "Orders": [HEADER, *JANUARY],
        "Budget": [HEADER, *FEBRUARY],
        "Customers": [["Name", "City"], ["Ann", "Rome"]],
    }
    assert set(read(sheets).tables) == {"orders", "budget", "customers"}
    assert set(read(sheets, table="sales").tables) == {"sales", "budget", "customers"}
    assert set(read(sheets, sheets=("Budget",)).tables) == {"sales"}


def test_a_month_with_a_renamed_column_is_not_set_apart(read):
    wide = ["Date", "Customer", "Amount", "Qty"]
    with pytest.raises(BadInput, match=r"only sales\.xlsx, sheet Jan has Qty, and only .* Feb has Units"):
        read({"Jan": [wide, [*JANUARY[0], 1]], "Feb": [[*wide[:3], "Units"], [*FEBRUARY[0], 1]]})


def test_a_sheet_that_repeats_another_is_not_counted_twice(read):
    with pytest.raises(Refused, match=r"sheet Ann overlaps .* sheet All in 1 row.*--sheet"):
        read({"All": [HEADER, *JANUARY], "Ann": [HEADER, JANUARY[0]]})


def test_typed_cells_keep_their_values(read):
    moment = datetime(2024, 1, 5, 23, 59, 59)
    found = read({"S": [["At", "Kilos", "Price", "Code"], [moment, 1.234, "2,50", "007"]]}).columns
    assert found == {"At": [moment], "Kilos": [Decimal("1.234")], "Price": [Decimal("2.5")], "Code": ["007"]}


def test_merged_names_count_for_each_row_and_hidden_sheets_for_none(read, save):
    path = save({"S": [[], [None, *HEADER], [None, *JANUARY[0]], [None, None, None, 2]], "Old": [HEADER, *FEBRUARY]})
    book = openpyxl.load_workbook(path)
    for cells in ("B3:B4", "C3:C4"):
        book["S"].merge_cells(cells)
    book["Old"].sheet_state = "hidden"
    book.save(path)
    found = read(path)
    assert found.columns == {"Date": [date(2024, 1, 5)] * 2, "Customer": ["Ann"] * 2, "Amount": [Decimal("10.5"), 2]}
    assert "Old of sales.xlsx is hidden" in found.summary.warnings[0]


def test_a_workbook_past_the_limits_is_refused(read, save, monkeypatch):
    path = save({"S": [HEADER, *JANUARY]})
    book = openpyxl.load_workbook(path)
    book["S"]["XFD1048576"] = 1
    book.save(path)
    with pytest.raises(Refused, match="a cell at XFD1048576"):
        read(path)
    monkeypatch.setattr(workbook, "MOST_UNPACKED_BYTES", 1_000)
    with pytest.raises(Refused, match="unpacks to"):
        read(path)


def with_cell(path, title, cell, value):
    book = openpyxl.load_workbook(path)
    book[title][cell] = value
    book[title][cell].number_format = "0.00"
    book.save(path)
    return path


@pytest.mark.parametrize(("cell", "value"), [("CU1000000", 1), ("A1048576", " "), ("XFD7", "x")])
def test_a_stray_cell_is_named_before_the_sheet_is_loaded(read, save, monkeypatch, cell, value):
    path = with_cell(save({"Jan": [HEADER, *JANUARY], "R&D": [HEADER, *FEBRUARY * 100]}), "R&D", cell, value)
    assert read(path, sheets=("Jan",)).columns["Amount"] == AMOUNTS[:2]
    monkeypatch.setattr(workbook, "check_read", lambda *_: pytest.fail("It was loaded."))
    with pytest.raises(Refused, match=f"sheet R&D of sales.xlsx has a cell at {cell}, .* Clear stray cells"):
        read(path, sheets=("R&D",))


def test_a_stray_cell_is_found_in_a_workbook_that_cannot_be_searched(read, save, monkeypatch):
    monkeypatch.setattr(workbook, "check_unread", lambda *_: None)
    with pytest.raises(Refused, match=r"sheet S of sales\.xlsx reaches row 400,000 and column 3"):
        read(with_cell(save({"S": [HEADER, *JANUARY]}), "S", "A400000", 1))


def test_a_far_cell_with_only_a_format_is_no_stray(read, save):
    assert read(with_cell(save({"S": [HEADER, *JANUARY]}), "S", "CU1048576", None)).columns["Amount"] == AMOUNTS[:2]


def formatted(save, formats, rows=300):
    """A sheet that starts at B2. `formats` has a function from the row to its format, for some columns."""
    path = save({"S": [[], [None, "Store", "Zip", "Amount"], *([None, 7, 1234567, 2.5] for _ in range(rows))]})
    book = openpyxl.load_workbook(path)
    for letter, format_of in formats.items():
        for row in range(rows):
            book["S"][f"{letter}{row + 3}"].number_format = format_of(row)
    book.save(path)
    return path


def test_zeros_that_a_format_adds_are_kept(read, save):
    found = read(formatted(save, {"B": lambda _: "0000", "C": lambda _: r"00000\-0000"})).columns
    assert (found["Store"], found["Zip"]) == (["0007"] * 300, ["00123-4567"] * 300)


@pytest.mark.parametrize(
    ("code", "unit"),
    [
        ("#,##0.00\\ [$€-407]", "EUR"),
        ('_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "USD"),
        ('[Blue]"CHF" 0.00', "CHF"),
        ('0.0,"k €"', None),
    ],
)
def test_a_format_names_the_currency(read, save, code, unit):
    found = read(formatted(save, {"D": lambda _: code}))
    assert found.columns["Amount"] == [Decimal("2.5")] * 300
    assert [note for note in found.table.notes if "Written" in note] == [f"Written in {unit}: Amount."] * bool(unit)


def test_currencies_that_only_formats_tell_apart_become_a_column(read, save):
    path = formatted(save, {"D": lambda row: "[$€-407]0.00" if row < 299 else "[$£-809]0.00"})
    assert read(path).columns["Currency"] == ["EUR"] * 299 + ["GBP"]


def test_formulas_that_were_never_calculated_are_not_taken_for_zero(read):
    with pytest.raises(BadInput, match=r"column C of sales\.xlsx have never been calculated"):
        read({"S": [HEADER, *([*row[:2], "=2*3"] for row in JANUARY)]})
    assert read({"S": [HEADER, *JANUARY, ["Total", None, "=SUM(C2:C3)"]]}).table.rows == 2
