"""Names that were typed in several ways, and columns that cannot be sampled."""

from tests.support.tables import table

COLUMNS = "order_no int, sale_date date, area text, grade text, amount int"
ROWS = ["1, '2025-01-05', 'Settle', 'a', 1", "2, '2025-01-06', 'Settle', 'a', 2", "3, '2025-01-07', 'SETTLE ', 'A', 4", "4, '2025-01-08', 'Otley', 'A', 80"]  # fmt: skip


def test_a_name_is_one_group_whatever_its_case_and_spaces(rows_of):
    assert rows_of(table("sales", COLUMNS, *ROWS), "revenue by area") == [("Otley", 80), ("Settle", 7)]


def test_any_of_its_spellings_finds_all_of_its_rows(rows_of):
    assert rows_of(table("sales", COLUMNS, *ROWS), "revenue for SETTLE") == [(7,)]


def test_short_codes_stay_apart(rows_of):
    assert rows_of(table("sales", COLUMNS, *ROWS), "revenue by grade") == [("A", 84), ("a", 3)]


def test_a_column_of_bytes_is_passed_over(rows_of):
    assert rows_of(table("sales", f"{COLUMNS}, scan bytea", *(f"{row}, NULL" for row in ROWS)), "revenue") == [(87,)]


def test_bytes_among_the_amounts_are_declined(create_on, analyst_on):
    script = table("sales", COLUMNS, *ROWS, "5, '2025-01-09', 'Otley', 'A', x'00ff'")
    assert analyst_on(create_on("sqlite", script)).ask("revenue").status == "declined"


def test_revisions_of_no_orders_are_no_fault(create_on, analyst_on):
    script = "CREATE TABLE orders (id int PRIMARY KEY, order_no text, revision int, order_date date, amount int);"
    assert analyst_on(create_on("sqlite", script)).ask("revenue").status == "declined"
