"""Sales whose rows lie in an archive too, or in a pair of tables for each year."""

import pytest

from salesagent import UsageError
from tests.support.tables import table

HEAD, LINE = "order_id int PRIMARY KEY, order_date date, status text", "order_id int, qty int, price int"


def orders_and_lines(now, before, first_id):
    return (
        table(f"orders{now}", HEAD, "11, '2026-03-04', 'paid'", "12, '2026-03-05', 'paid'")
        + table(f"order_lines{now}", LINE, "11, 1, 70", "11, 1, 5", "12, 2, 10")
        + table(f"orders{before}", HEAD, f"{first_id}, '2025-03-04', 'paid'", f"{first_id + 1}, '2025-03-05', 'void'")
        + table(f"order_lines{before}", LINE, f"{first_id}, 2, 100", f"{first_id + 1}, 1, 900")
    )


@pytest.mark.parametrize("names", [("", "_archive"), ("", "_hist"), ("_2026", "_2025")])
def test_orders_are_taken_in_with_their_lines(rows_of, names):
    assert rows_of(orders_and_lines(*names, 1), "revenue and orders by year") == [("2025", 200, 1), ("2026", 95, 2)]


def test_no_line_is_joined_to_another_years_order_of_its_number(create, analyst_on):
    answer = analyst_on(create(orders_and_lines("_2026", "_2025", 11))).ask("revenue")
    assert answer.status == "declined"
    assert "order_lines_2025 and order_lines_2026 cannot be told apart" in answer.text


def test_an_archive_of_earlier_states_is_not_added(rows_of):
    columns = "order_id int, sold_on date, amount int"
    script = table("sales", columns, "1, '2026-03-04', 70") + table("sales_old", columns, "1, '2026-03-03', 60")
    assert rows_of(script, "revenue") == [(70,)]


def test_an_archive_with_no_order_numbers_is_told_by_its_dates(rows_of):
    columns = "sale_date date, amount int"
    script = table("sales", columns, "'2026-03-04', 70") + table("sales_archive", columns, "'2025-03-04', 60")
    assert rows_of(script, "revenue") == [(130,)]


def test_a_file_cannot_join_to_parts_that_repeat_a_key(create, analyst_on, tmp_path):
    file = tmp_path / "parts.yaml"
    file.write_text(
        "version: 1\n"
        "joins: [{from: order_lines.order_id, to: orders.order_id}]\n"
        "facts: {order_lines: {date: orders.order_date}, orders: {also_in: [orders_old]}}\n"
        "metrics: {revenue: {fact: order_lines, sum: order_lines.price}}\n"
    )
    answer = analyst_on(create(orders_and_lines("", "_old", 11)), semantic=file).ask("revenue in 2026")
    assert "orders.order_id is not unique" in answer.text


def test_an_archive_that_repeats_some_orders_adds_only_the_others(rows_of):
    script = orders_and_lines("", "_archive", 1)
    script += "INSERT INTO orders_archive VALUES (11, '2026-03-04', 'open'); INSERT INTO order_lines_archive VALUES (11, 1, 70);"
    assert rows_of(script, "revenue and orders by year") == [("2025", 200, 1), ("2026", 95, 2)]


def test_a_flat_archive_that_overlaps_is_counted_once(rows_of):
    columns, shared = "order_id int, sold_on date, amount int", "2, '2026-01-04', 5"
    script = table("sales", columns, shared, shared, "3, '2026-03-04', 70")
    script += table("sales_history", columns, "1, '2025-03-03', 600", shared, shared)
    assert rows_of(script, "revenue and orders") == [(680, 3)]


def test_an_archive_whose_numbers_were_given_out_again_is_not_passed_over(create_on, analyst_on):
    answer = analyst_on(create_on("sqlite", orders_and_lines("", "_archive", 11))).ask("revenue")
    assert (answer.status, "orders_archive cannot be told apart" in answer.text) == ("declined", True)


def test_a_changed_copy_of_one_year_is_not_added(create_on, analyst_on):
    columns = "sale_date date, amount int, note text"
    script = table("sales", columns, "'2025-01-04', 1, 'a'", "'2025-12-04', 20, 'a'", "'2026-03-04', 300, 'a'")
    script += table("sales_2025", columns, "'2025-01-04', 1, 'checked'", "'2025-12-04', 20, 'checked'")
    answer = analyst_on(create_on("sqlite", script)).ask("revenue")
    assert (answer.status, "321.00" in answer.text) == ("clarify", True)


@pytest.mark.parametrize("number", ["order_id", "shelf"])
def test_a_flat_archive_may_restart_its_numbers_or_end_on_the_day_that_the_sales_begin(create_on, analyst_on, number):
    columns = f"{number} int, sale_date date, amount int"
    script = table("sales", columns, "1, '2026-01-04', 5", "2, '2026-03-04', 70")
    script += table("sales_archive", columns, "1, '2025-03-03', 600", "2, '2026-01-04', 1000")
    assert analyst_on(create_on("sqlite", script)).ask("revenue").results[-1].rows == [(1675,)]


def test_an_archive_is_taken_in_whatever_the_orders_are_called(create_on, analyst_on):
    script = orders_and_lines("", "_archive", 1).replace("order", "job")
    assert analyst_on(create_on("sqlite", script)).ask("revenue").results[-1].rows == [(295,)]


def gained(column):
    script = table(
        "sales", f"order_id int, sale_date date, item text, amount int, {column}", "2, '2026-03-04', 'Cod', 70, '7'"
    )
    return script + table(
        "sales_archive", "order_id int, sale_date date, item text, amount int", "1, '2025-03-04', 'Cod', 600"
    )


def test_an_archive_may_lack_a_column_that_was_added_since(rows_of):
    assert rows_of(gained("channel text").replace("'7'", "'Web'"), "revenue by channel") == [
        ("(none)", 600),
        ("Web", 70),
    ]


def test_an_archive_that_lacks_an_amount_is_neither_added_nor_passed_over(create_on, analyst_on):
    database = create_on("sqlite", gained("discount int"))
    assert "sales_archive cannot be told apart" in analyst_on(database).ask("revenue").text
    file = "facts: {sales: {also_in: [sales_archive]}}\nmetrics: {revenue: {fact: sales, sum: sales.amount - sales.discount}}"
    with pytest.raises(UsageError, match=r"line 2 .*discount in sales_archive"):
        analyst_on(database, semantic=file).layer()


def test_an_earlier_version_of_the_table_is_not_passed_over(create_on, analyst_on):
    script = table("bookings", "booking_id int, booked_on date, total_payable int", "1, '2024-03-04', 600")
    script += table(
        "bookings_v2",
        "booking_id int, client_id int, booked_at date, seats int, net_amount int",
        "2, 1, '2026-03-04', 1, 70",
    )
    answer = analyst_on(create_on("sqlite", script)).ask("revenue")
    assert (answer.status, "670.00" in answer.text) == ("clarify", True)


def test_a_date_that_an_archive_lacks_is_a_mistake_whichever_fact_comes_first(create_on, analyst_on):
    script = orders_and_lines("", "_old", 1) + "ALTER TABLE orders_old DROP COLUMN order_date;"
    file = """
        joins: [{from: order_lines.order_id, to: orders.order_id}]
        facts: {order_lines: {date: orders.order_date, also_in: [order_lines_old]}, orders: {also_in: [orders_old]}}
    """
    with pytest.raises(UsageError, match="order_date in orders_old"):
        analyst_on(create_on("sqlite", script), semantic=file).layer()
