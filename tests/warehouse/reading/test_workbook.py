from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest

from salesagent import Refused
from salesagent.warehouse.account import BadInput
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
    assert found.account.warnings == ["The sheet Read me of sales.xlsx holds no table, and was left out."]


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
    assert "Old of sales.xlsx is hidden" in found.account.warnings[0]


def test_a_workbook_past_the_limits_is_refused(read, save, monkeypatch):
    path = save({"S": [HEADER, *JANUARY]})
    book = openpyxl.load_workbook(path)
    book["S"]["XFD1048576"] = 1
    book.save(path)
    with pytest.raises(Refused, match="100,000,000 cells"):
        read(path)
    monkeypatch.setattr(workbook, "MOST_UNPACKED_BYTES", 1_000)
    with pytest.raises(Refused, match="unpacks to"):
        read(path)
