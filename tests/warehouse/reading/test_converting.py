"""Types are drawn from a sample, yet every cell has its say."""

from datetime import date, datetime
from decimal import Decimal

import pytest

from salesagent.warehouse.choices import BadInput, Undecided
from salesagent.warehouse.reading import text

ROWS, PLACE = 6_000, 4_990  # a row that the sample misses


@pytest.fixture(params=["direct", "rewritten"])
def long_file(request, monkeypatch, save):
    """DuckDB reads a large file directly."""
    monkeypatch.setattr(text, "DIRECT_BYTES", 0 if request.param == "direct" else 10**9)

    def saved(name, usual, surprise, end=""):
        lines = [f"C{n};{surprise if n == PLACE else usual};North\n" for n in range(ROWS)]
        return save(f"Title\n\nCustomer;{name};Region\n\n{''.join(lines)}{end}", "long [1].csv")

    return saved


@pytest.mark.parametrize(
    ("name", "usual", "surprise", "expected"),
    [
        ("Amount", "12", "0.005", (12, Decimal("0.005"))),
        ("Amount", "12.50", " (1,200.00) ", (Decimal("12.5"), -1200)),
        ("Amount", "1.234", "1.234,5", (1234, Decimal("1234.5"))),
        ("Amount", "1.234", "0.5", (Decimal("1.234"), Decimal("0.5"))),
        ("Amount", "12", "12345678901234567890", (12, 12345678901234567890)),
        ("Amount", "", "7.5", (None, Decimal("7.5"))),
        ("Store", "12", "007", ("12", "007")),
        ("Store", "12", "A7", ("12", "A7")),
        ("Date", "01/02/2024", "01/13/2024", (date(2024, 1, 2), date(2024, 1, 13))),
        ("Date", "01/02/2024", "13/01/2024", (date(2024, 2, 1), date(2024, 1, 13))),
        ("Date", "2024-01-02", "2024-01-03 10:30", (datetime(2024, 1, 2), datetime(2024, 1, 3, 10, 30))),
        ("Name", "Ann", '" two\r\nlines\t"', ("Ann", "two\nlines")),
    ],
)
def test_one_cell_far_down_decides(read, long_file, name, usual, surprise, expected):
    values = read(long_file(name, usual, surprise)).columns[name]
    assert (values[0], values[PLACE], len(values)) == (*expected, ROWS)


def test_one_cell_far_down_opens_the_order_of_dates(read, long_file):
    with pytest.raises(Undecided):
        read(long_file("Date", "01/01/2024", "01/02/2024"))


@pytest.mark.parametrize("surprise", ["oops", "1;2", '"1'])
def test_a_bad_row_far_down_is_named_by_its_number(read, long_file, surprise):
    with pytest.raises(BadInput, match=f"Row {PLACE + 5} of"):
        read(long_file("Amount", "1.50", surprise))


def test_a_total_far_down_is_left_out(read, long_file):
    found = read(long_file("Amount", "1.50", "1.50", "\nTotal;9000.00;\n"))
    assert found.table.columns[1].total == 9000
    assert found.left_out == [(1, "above the header"), (ROWS + 6, "a total")]
