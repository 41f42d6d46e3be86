"""Headers, and the rows that are no sales."""

import pytest

from salesagent.warehouse.choices import BadInput

HEADER = "Order,Date,Customer,Qty,Amount\n"
ROWS = "1,2024-01-15,Ann,2,10.50\n2,2024-02-03,Bob,1,20.00\n3,2024-03-28,Cy,4,5.25\n"


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("Sales, all regions\n\n" + HEADER + ROWS, [(1, "above the header")]),
        ("Report:,Sales\nFrom:,2024-01-01,To:,2024-03-31\n,,,,\n" + HEADER + ROWS, [(1, "above the header"), (2, "above the header")]),
        ("Acme,Draft,North,Jo,Private\n" + HEADER + ROWS, [(1, "above the header")]),
        ("Who,,,What,\n" + HEADER + ROWS, [(1, "above the header")]),
        (HEADER + ",,,pcs,EUR\n" + ROWS, [(2, "a note")]),
        (HEADER + ROWS + "\nTotal,,,7,35.75\n", [(6, "a total")]),
        (HEADER + ROWS + ',,Grand Total:,,"$35.75"\n', [(5, "a total")]),
        (HEADER + ROWS + "Total,,,,999\n", [(5, "a total")]),
        (HEADER + ROWS + "Total,2024-03-31,,7,35.75\n", [(5, "a total")]),
        (HEADER + ROWS + ",,,7,35.75\n", [(5, "a total")]),
        (HEADER + ROWS + "Kokku,,,,35.75\n", [(5, "a total")]),
        (HEADER + ROWS + "Total (3 orders),-,-,7,35.75\nAverage,,,2.3,11.92\n", [(5, "a total"), (6, "a total")]),
        (HEADER + ROWS.replace("\n3,", "\n,,Übertrag,3,30.50\nSeite 2\n,,Übertrag,3,30.50\n3,"), [(4, "a total"), (5, "a note"), (6, "a total")]),
        (HEADER + ROWS.replace("\n3,", "\n,,Siirto,3,30.50\n3,"), [(4, "a total")]),
        (HEADER + ROWS + ",,By customer,,\n,,Ann,2,10.50\n,,Others,5,25.25\n", [(5, "a note"), (6, "a total"), (7, "a total")]),
        (HEADER + ROWS + ",,,,\n,Jan 2024,,2,10.50\n,2024-02-01,,1,20.00\n", [(6, "a total"), (7, "a total")]),
        (HEADER + "Total,,,7,35.75\n" + ROWS, [(2, "a total")]),
        (HEADER + ROWS.replace("\n2,", "\n,,Ann Total,2,10.50\n2,") + ",,,5,25.25\n,,,7,35.75\n", [(3, "a total"), (6, "a total"), (7, "a total")]),
        (HEADER + ROWS.replace("\n2,", f"\n{HEADER}2,"), [(3, "the header again")]),
        (HEADER + ROWS + "\nExported by Jo on 2024-04-01\nRows:,3\n", [(6, "a note"), (7, "a note")]),
        ("".join(f",{line},,\n" for line in (HEADER + "\n" + ROWS).splitlines()), []),
        (HEADER + ROWS.replace("\n", ",\n") + "  \n,,,,\n", []),
    ],
)  # fmt: skip
def test_a_dressed_up_file_gives_the_clean_table(read, text, left_out):
    found = read(text)
    assert found.columns == read(HEADER + ROWS).columns
    assert found.left_out == left_out


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROWS + "4,2024-03-29,Total,7,35.76\n",
        HEADER + ROWS + "4,2024-03-29,Di,7,35.75\n",
        HEADER + ROWS + "4,,Total Wine,1,9.00\n",
        HEADER + ROWS + "4,,Di,,\n",
        HEADER + ROWS.replace("\n3,", "\n,,Di,3,9.00\n3,"),
        HEADER + ROWS + ",,,,\n,2024-03-29,,1,9.00\n",
        HEADER + ROWS + ",,,,\n4,,Di,1,9.00\n",
        "Customer,Amount\nAnn,10\nTotal Wine,20\nTotal,5\nBob,35\n",
        "Customer,City,Limit\nAnn,Rome,5\nBob,,\nCy,Oslo,7\nDi,,\n",
        "Order,Date,Item,Qty\n1,2024-01-15,a,1\n,,b,1\n,,c,2\n2,2024-01-16,a,9\n",
    ],
)
def test_a_sale_that_looks_like_a_total_is_kept(read, text):
    found = read(text)
    assert (found.table.rows, found.left_out) == (4, [])


def test_a_total_under_two_columns_is_found(read):
    assert read("Kunde;Umsatz\nAnn;10,5\nBob;20\nGesamt;30,5\n").columns["Kunde"] == ["Ann", "Bob"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Amount,amount,,Amount\n1,2,3,4\n", ["Amount", "amount_2", "column_3", "Amount_3"]),
        (",Item,Qty\n0,a,5\n1,b,6\n", ["column_1", "Item", "Qty"]),
        ('" Net\nsales ",v0,odd,rowid,"a""b"\n1,2,3,4,5\n', ["Net sales", "v0", "odd", "rowid", 'a"b']),
        ("Product,2023,2024\nTent,5,6\n", ["Product", "2023", "2024"]),
        ("Name,City\nAnn,Rome\nBob,Oslo\n", ["Name", "City"]),
        ("Report,Sales\n\nName,Amount\nAnn,5\n", ["Name", "Amount"]),
        ("Date,Item,Sales,\n,,Net,Tax\n2024-01-15,a,5,1\n", ["Date", "Item", "Net", "Tax"]),
        ("Date,Item,Sales,\n,,Qty,Amount\n2024-01-15,a,5,1\n", ["Date", "Item", "Qty", "Amount"]),
        ("Date,Item,Sales,\n,,Web,Shop\n2024-01-15,a,5,1\n", ["Date", "Item", "Sales Web", "Sales Shop"]),
        (
            ",Budget,,Actual,\nItem,Qty,Net,Qty,Net\na,1,2,3,4\n",
            ["Item", "Budget Qty", "Budget Net", "Actual Qty", "Actual Net"],
        ),
        ("Amount\n5\n6\n", ["Amount"]),
    ],
)
def test_every_column_gets_a_name_of_its_own(read, text, names):
    assert list(read(text).columns) == names


def test_the_first_sale_is_not_taken_for_a_missing_header(read):
    found = read(ROWS)
    assert found.columns["column_3"] == ["Ann", "Bob", "Cy"]
    assert "has no header" in found.summary.caveats()[0]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("4,2024-04-01,Smith, Jo,1,2.00", "it has 6 cells, and the header has 5"),
        ("4,2024-04-01,Di", "it has 3 cells, and the header has 5"),
        ("4,2024-0", "it has 2 cells, and the header has 5"),
        ("4,2024-04-01,Di,two,2.00", "Qty is 'two', which is not a number"),
    ],
)
def test_a_bad_row_stops_the_import_unless_it_may_be_left_out(read, row, reason):
    with pytest.raises(BadInput, match=f"Row 5 of sales.csv cannot be read: {reason}"):
        read(HEADER + ROWS + row)
    found = read(HEADER + ROWS + row, skip_bad_rows=True)
    assert found.columns == read(HEADER + ROWS).columns
    assert found.left_out == [(5, reason)]


def test_a_row_may_stop_before_an_optional_column(read):
    assert read("Item,Qty,Note\na,1,gift\nb,2\nc,3,\nd,4\n").columns["Note"] == ["gift", None, None, None]


def test_an_order_s_first_line_describes_its_others_but_its_total_counts_once(read):
    text = "Name,Status,Total,Item,Price\n#1,paid,30,a,10\n#1,,,b,20\n#2,refunded,5,a,5\n#2,,,c,0\n"
    found = read(text).columns
    assert (found["Status"], found["Total"]) == (["paid", "paid", "refunded", "refunded"], [30, None, 5, None])
    assert read(text.replace("#2,,,c", "#2,,7,c")).columns["Status"] == ["paid", None, "refunded", None]


def test_a_heading_that_a_total_names_becomes_a_column(read):
    found = read(
        "Sales by Customer Detail\n,Date,Num,Item,Amount\nAnn\n,2024-01-15,1,a,10\nAnn's shop\n,2024-01-16,2,b,5\n"
        "Total for Ann's shop,,,,5\nPage 2\n,2024-01-17,3,a,1\nTotal for Ann,,,,16\n"
        "Bob\n,2024-01-18,4,a,7\nBob Total,,,,7\n,2024-01-19,5,b,2\nTOTAL,,,,25\n"
    ).columns
    assert (found["Customer"], found["Amount"]) == (["Ann", "Ann's shop", "Ann", "Bob", None], [10, 5, 1, 7, 2])


@pytest.mark.parametrize(
    ("days", "expected"),
    [("1 - 2 - - 3 4 -", "1 1 2 2 2 3 4 4"), ("1 - 2 2 - 3 4 -", None), ("1 2 - 4 5 6", None), ("- 1 - 2 - 3 -", None)],
)
def test_a_date_that_is_written_once_a_day_holds_for_the_rows_below(read, days, expected):
    rows = [f"{f'2024-01-0{day}' * (day != '-')},item {n},{n}.37\n" for n, day in enumerate(days.split(), 11)]
    found = read("Date,Item,Amount\n" + "".join(rows)).columns["Date"]
    assert [str(day.day) if day else "-" for day in found] == (expected or days).split()


def test_an_invoice_s_further_lines_take_its_number_date_and_customer(read):
    found = read(
        "Invoice,Date,Customer,Item,Amount\n1,2024-01-15,Ann,a,10\n,,,b,20\n2,2024-01-15,Bob,a,7\n,,,c,1\n,,,b,2\n"
    ).columns
    assert (found["Invoice"], found["Customer"]) == ([1, 1, 2, 2, 2], ["Ann"] * 2 + ["Bob"] * 3)
    assert (None in found["Date"], found["Amount"]) == (False, [10, 20, 7, 1, 2])


def test_totals_and_bad_rows_are_found_among_undated_lines(read):
    orders = "".join(f"{n},2024-01-15,Ann,a,10\n,,,b,20\n" for n in range(3))
    text = f"Invoice,Date,Customer,Item,Amount\n{orders},,,Subtotal,90\n,,,-,90\n,,,c,oops\n,,,Page 2,\n{orders}"
    found = read(text, skip_bad_rows=True)
    assert found.columns["Amount"] == [10, 20] * 6
    assert [row for row, _ in found.left_out] == [8, 9, 10, 11]


def test_a_column_may_have_any_name_that_the_import_uses_itself(read):
    others = ["id", "heading", "first", "line", "day", "found", "length", "part", "suspect", "c0", "rowid"]
    first, further = ",x" * len(others), "," * len(others)
    orders = "".join(f"{n},2024-01-15,a,10{first}\n,,b,20{further}\n" for n in range(3))
    found = read(f"Invoice,Date,Item,Amount,{','.join(others)}\nNorth\n{orders}Total for North,,,90\n").columns
    assert list(found)[4:] == [*others, "Heading_2"]
    assert (found["rowid"], found["Heading_2"]) == (["x"] * 6, ["North"] * 6)


def test_the_widest_table_is_read(read):
    more = range(996)
    lines = [f"{start},a,5,{','.join(map(str, more))}\n" for start in ["1,2024-01-15", ",", "2,2024-01-16", ","]]
    found = read(f"Invoice,Date,Item,Amount,{','.join(f'Store {n}' for n in more)}\n{''.join(lines)}").columns
    assert (len(found), found["Invoice"], found["Store 995"]) == (1_000, [1, 1, 2, 2], [995] * 4)
