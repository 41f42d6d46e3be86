"""Sales that lie in several tables."""

import pytest

from salesagent.errors import UsageError
from salesagent.semantics.writing import to_yaml
from tests.support.databases import counting_to
from tests.support.tables import table

COLUMNS = "sold_on date, region text, qty int, amount int"
OLD, NEW = "'2025-03-04', 'East', 2, 100", "'2026-03-04', 'West', 3, 70"


@pytest.mark.parametrize("names", [("sales_2025", "sales_2026"), ("east_sales", "west_sales")])
def test_tables_for_each_period_or_region_are_one(rows_of, names):
    script = table(names[0], COLUMNS, OLD) + table(names[1], COLUMNS, NEW)
    assert rows_of(script, "revenue and units by region") == [("East", 100, 2), ("West", 70, 3)]


def test_parts_that_each_number_their_rows_from_one_are_not_joined(rows_of):
    script = table("sales_2025", f"sale_id int, {COLUMNS}", f"1, {OLD}", f"2, {OLD}") + table(
        "sales_2026", f"sale_id int, {COLUMNS}", f"1, {NEW}"
    )
    assert rows_of(script, "units and orders by year") == [("2025", 4, 2), ("2026", 3, 1)]
    assert rows_of(script, "how many orders") == [(3,)]


def test_a_summary_names_all_parts_and_what_it_lets_in(create, analyst_on):
    old, new = (
        ("'2025-03-04', NULL, 'paid', 1", "'2025-03-04', 'East', 'void', 20"),
        "'2026-03-04', 'West', 'paid', 300",
    )
    columns = "sold_on date, region text, status text, amount int"
    thread = analyst_on(create(table("sales_2025", columns, *old) + table("sales_2026", columns, new))).thread()
    assert "otherwise left out (rows with status void don't count)" in thread.ask("revenue by status").text
    text = thread.ask("total revenue by region").text
    assert "in sales_2025 and sales_2026" in text
    assert "(none)" not in text
    assert thread.ask("only West").text.startswith("Revenue for West came to 300.00.")


def test_a_copy_is_not_added(create, analyst_on):
    answer = analyst_on(create(table("sales_2025", COLUMNS, OLD) + table("sales_2026", COLUMNS, OLD, NEW))).ask(
        "revenue"
    )
    assert answer.status == "clarify"


def test_a_copy_of_rows_that_no_sample_meets_is_not_added(create, analyst_on):
    script = (
        table("sales", COLUMNS, OLD)
        + f"INSERT INTO sales SELECT '2026-03-04', 'West', 3, i FROM {counting_to(60_000)};"
        + table("sales_2026", COLUMNS, "'2026-03-04', 'West', 3, 31234")
    )
    assert analyst_on(create(script)).ask("revenue").status == "clarify"


@pytest.mark.parametrize("stamp", ["loaded_at", "last_modified", "archived_on"])
def test_a_copy_with_its_own_stamp_is_not_added(create, analyst_on, stamp):
    columns = f"{COLUMNS}, {stamp} date"
    script = table("sales", columns, f"{OLD}, '2026-05-01'", f"{NEW}, '2026-05-01'")
    script += table("sales_2025", columns, f"{OLD}, '2026-01-02'")
    assert analyst_on(create(script)).ask("revenue").status == "clarify"


def test_the_choice_between_rivals_holds_for_units_and_orders_too(create, analyst_on):
    columns = "order_id int, qty int, amount int"
    script = table("shop_sales", f"{columns}, tax int", "7, 2, 100, 0") + table(
        "web_sales", columns, "1, 3, 70", "2, 1, 5"
    )
    thread = analyst_on(create(script)).thread()
    assert thread.ask("total units").status == "clarify"
    assert thread.ask("3").results[-1].rows[0][-1] == 6
    assert list(thread.ask("revenue and orders").results[-1].rows[0]) == [175, 3]
    assert thread.ask("total tax").status == "declined"


def test_one_of_the_rivals_is_asked_for_by_its_name(create, analyst_on):
    columns = "order_id int, qty int, amount int"
    script = table("shop_sales", f"{columns}, tax int", "7, 2, 100, 0") + table("web_sales", columns, "1, 3, 70")
    thread = analyst_on(create(script)).thread()
    assert thread.ask("online sales").results[-1].rows == [(70,)]
    assert thread.ask("total revenue").status == "clarify"
    assert thread.ask("3").results[-1].rows == [(170,)]
    assert thread.ask("total web sales").results[-1].rows == [(70,)]


def test_a_tables_name_may_begin_with_a_number(create, analyst_on):
    script = table("shop_sales", "qty int, amount int, tax int", "2, 100, 0") + table(
        '"24 sales"', "qty int, amount int", "3, 70"
    )
    assert analyst_on(create(script)).ask("total revenue").status == "clarify"


def test_a_file_keeps_the_parts_and_checks_them(create, analyst_on, tmp_path):
    database, path = create(table("sales_2025", COLUMNS, OLD) + table("sales_2026", COLUMNS, NEW)), tmp_path / "s.yaml"
    path.write_text(text := to_yaml(analyst_on(database).layer().semantics), encoding="utf-8")
    assert analyst_on(database, semantic=path).ask("total revenue").results[-1].rows[0][-1] == 170
    path.write_text(text.replace("[sales_2026]", "[sales_2026, sales_2026]"), encoding="utf-8")
    with pytest.raises(UsageError, match="counted twice"):
        analyst_on(database, semantic=path).ask("total revenue")
