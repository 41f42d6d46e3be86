"""An export that gives an order's own columns on its first line only."""

from salesagent.semantics.writing import to_yaml
from tests.support.tables import table

COLUMNS = "order_id int, created_at date, total int, discount_code text, discount_amount int, customer text, state text, item text, quantity int, price int, line_item_discount_amount int"
EXPORT = table(
    "orders_export",
    COLUMNS,
    "1, '2025-03-04', 27, 'SPRING', 3, 'Ida Berg', 'Ohio', 'Mug', 1, 10, 1",
    "1, '2025-03-04', NULL, NULL, NULL, NULL, NULL, 'Pot', 1, 20, 2",
    "2, '2025-03-05', 50, 'NONE', 0, 'Tom Hale', 'Utah', 'Pot', 2, 20, 0",
    "2, '2025-03-05', NULL, NULL, NULL, NULL, NULL, 'Mug', 1, 10, 0",
    "3, '2025-03-06', 10, 'NONE', 0, 'Ida Berg', 'Ohio', 'Mug', 1, 10, 0",
)


def test_they_describe_each_of_its_lines(rows_of):
    assert rows_of(EXPORT, "revenue by state") == [("Utah", 50), ("Ohio", 37)]
    assert rows_of(EXPORT, "units by customer") == [("Ida Berg", 3), ("Tom Hale", 3)]
    assert rows_of(EXPORT, "how many customers") == [(2,)]


def test_an_orders_discount_that_sums_up_its_lines_is_no_further_one(rows_of):
    assert rows_of(EXPORT, "total discounts") == [(3,)]


def test_the_file_that_is_written_says_the_same(create, analyst_on, tmp_path):
    database, path = create(EXPORT), tmp_path / "semantic.yaml"
    path.write_text(to_yaml(analyst_on(database).layer().semantics), encoding="utf-8")
    rows = analyst_on(database, semantic=path).ask("revenue by state").results[-1].rows
    assert [tuple(row) for row in rows] == [("Utah", 50), ("Ohio", 37)]


def test_the_date_may_be_on_the_first_line_only(rows_of):
    script = EXPORT + "UPDATE orders_export SET created_at = NULL WHERE total IS NULL;"
    assert rows_of(script, "revenue in March 2025") == [(87,)]


def test_blanks_on_further_lines_are_no_currency(rows_of):
    script = (
        EXPORT
        + "ALTER TABLE orders_export ADD currency text; UPDATE orders_export SET currency = CASE WHEN total > 0 THEN 'USD' ELSE '' END;"
    )
    assert rows_of(script) == [(87,)]


def test_no_order_is_left_without_its_first_line(ask):
    assert (
        ask(
            EXPORT
            + "INSERT INTO orders_export (order_id, created_at, state, item, quantity, price) VALUES (4, '2025-03-07', 'Utah', 'Mug', 1, 10);",
            "revenue by state",
        ).status
        == "declined"
    )
