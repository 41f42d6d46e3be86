from datetime import date, datetime

import pytest
from babel.dates import format_date

from salesagent.warehouse.choices import BadInput, Undecided

DAYS = [date(2024, 3, 5), date(2024, 12, 31)]
TIMES = [datetime(2024, 3, 5, 0, 7), datetime(2024, 12, 31, 23, 30)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("05/03/2024|31/12/2024", DAYS),
        ("3/5/24|12/31/24", DAYS),
        ("3/5/2024 0:00|12-31-2024 00:00", DAYS),
        ("2024/3/5|2024.12.31", DAYS),
        ("20240305|20241231", DAYS),
        ("45356|45657", DAYS),
        ("5-Mar-24|31-DEC-24", DAYS),
        ("05MAR2024|31DEC2024", DAYS),
        ("March 5th, 2024|Tue, Dec 31st 2024", DAYS),
        ("2024-03-05|31.12.2024", DAYS),
        ("3/5/2024 12:07 AM|12/31/2024 11:30:00 p.m.", TIMES),
        ("2024-03-05T00:07:00.000Z|2024-12-31 23:30:00 -0500", TIMES),
        ("2024-03-05T00:07:00+09:00|2024-12-31 23:30 PST", TIMES),
        ("2024. 3. 5. 오전 12:07|2024年12月31日 23:30", TIMES),
        ("05.03.2024, 00:07 Uhr|45657,979166667", TIMES),
        ("2024年3月5日(火)|2024/12/31（火）", DAYS),
        ("令和6年3月5日|R6.12.31", DAYS),
        ("H31.4.30|令和元年5月1日|R06/02/29", [date(2019, 4, 30), date(2019, 5, 1), date(2024, 2, 29)]),
        ("05-MAR-24 12.07.00.000000000 AM|31-DEC-24 11.30.00.000000000 PM", TIMES),
        ("5.3.2024 0.07|31/12/2024 23h30", TIMES),
        ("1709597220|1735687800000", TIMES),
        ("Mar 2024|Dezember 2024", [date(2024, 3, 1), date(2024, 12, 1)]),
        ("2024-03-05|0000-00-00|TBD", [DAYS[0], None, None]),
    ],
)
def test_a_date_comes_out_as_written(column, cells, expected):
    assert column("Order Date", cells.split("|")) == expected


@pytest.mark.parametrize("form", ["short", "medium", "long", "full"])
def test_every_locale_s_format_reads_back(read, form):
    locales = "en_US en_GB en_CA de_DE fr_FR es_ES it_IT pt_BR nl_NL sv_SE da_DK nb_NO fi_FI pl_PL cs_CZ tr_TR ru_RU hu_HU ja_JP zh_CN ko_KR".split()
    days = [date(2024, month, 2 * month + 4) for month in range(1, 13)]
    rows = [[f"{locale} date" for locale in locales]] + [[format_date(d, form, each) for each in locales] for d in days]
    if form == "short":  # 24. 1. 6. could be the year 2006
        rows = [row[:-1] for row in rows]
    assert read("".join("\t".join(row) + "\n" for row in rows)).columns == dict.fromkeys(rows[0], days)


def test_an_open_order_names_the_column_and_the_flag(column):
    with pytest.raises(Undecided, match=r"Sold has dates such as 01/02/2024.*--day-first or --month-first") as raised:
        column("Sold", ["01/01/2024", "01/02/2024"])
    assert (raised.value.column, raised.value.choice) == ("Sold", "date_order")
    assert column("Sold", ["01/02/2024"], date_order="month-first") == [date(2024, 1, 2)]
    assert column("Sold", ["01/02/2024"], date_order="day-first") == [date(2024, 2, 1)]


@pytest.mark.parametrize("month", ["2", "February", "févr.", "Feb-24", "2024-02"])
def test_a_month_column_settles_the_order(read, month):
    assert read(f"Date;Month;Amount\n01/02/2024;{month};5\n").columns["Date"] == [date(2024, 2, 1)]
    assert read(f"Date;Month;Amount\n02/01/2024;{month};5\n").columns["Date"] == [date(2024, 2, 1)]


def test_a_guess_from_a_neighbour_or_from_dots_is_said(read):
    found = read("Ordered;Shipped\n01/02/2024;01/13/2024\n")
    assert found.columns["Ordered"] == [date(2024, 1, 2)]
    assert found.summary.caveats() == ["Ordered was read month-first, like Shipped."]
    found = read("Datum;Betrag\n01.02.2024;5\n")
    assert found.columns["Datum"] == [date(2024, 2, 1)]
    assert "day-first" in found.summary.caveats()[0]


def test_a_short_year_in_front_is_not_taken_for_the_day(column):
    cells = ["25-01-03", "25-01-15", "25-02-28"]
    with pytest.raises(Undecided, match="--year-first"):
        column("Date", cells)
    assert column("Date", cells, date_order="year-first")[-1] == date(2025, 2, 28)


def test_the_cells_outrank_a_choice_that_they_contradict(read):
    found = read("Date,Amount\n01/02/2024,1\n01/13/2024,2\n", date_order="day-first")
    assert found.columns["Date"] == [date(2024, 1, 2), date(2024, 1, 13)]
    assert found.summary.caveats() == ["Date can only be read month-first."]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (
            ["13/01/2024", "01/13/2024"],
            "mixes day-first dates, such as 13/01/2024, with month-first ones, such as 01/13",
        ),
        (["2024-01-05", "2024-02-30", "2024-03-01"], "Row 3 .* '2024-02-30', which is not a date"),
        (["2024-01-05", "224-02-03", "2024-03-01"], "Row 3"),
        ([*(f"2024-{month:02}-03" for month in range(1, 9)), "14/03/2024"], "swapped day and month"),
    ],
)
def test_dates_that_cannot_be_right_stop_the_import(column, cells, message):
    with pytest.raises(BadInput, match=message):
        column("Date", cells)


def test_numbers_are_dates_only_in_a_column_that_says_so(read):
    assert read("Amount,Batch\n45356,20240305\n").columns == {"Amount": [45356], "Batch": [20240305]}


def test_a_code_is_no_date(column):
    assert column("Release", ["R6.1.18", "R6.2.28"]) == ["R6.1.18", "R6.2.28"]
