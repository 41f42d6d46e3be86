"""Sales that lie in several tables."""

import pytest

from salesagent.errors import UsageError
from salesagent.semantics.writing import to_yaml
from tests.support.tables import table

COLUMNS = "sold_on date, region text, qty int, amount int"
OLD, NEW = "'2025-03-04', 'East', 2, 100", "'2026-03-04', 'West', 3, 70"


@pytest.mark.parametrize("names", [("sales_2025", "sales_2026"), ("east_sales", "west_sales")])
def test_tables_for_each_period_or_region_are_one(rows_of, names):
    script = table(names[0], COLUMNS, OLD) + table(names[1], COLUMNS, NEW)
    assert rows_of(script, "revenue and units by region") == [("East", 100, 2), ("West", 70, 3)]


def test_a_copy_is_not_added(create, analyst_on):
    answer = analyst_on(create(table("sales_2025", COLUMNS, OLD) + table("sales_2026", COLUMNS, OLD, NEW))).ask(
        "revenue"
    )
    assert answer.status == "clarify"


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


def test_a_file_keeps_the_parts_and_checks_them(create, analyst_on, tmp_path):
    database, path = create(table("sales_2025", COLUMNS, OLD) + table("sales_2026", COLUMNS, NEW)), tmp_path / "s.yaml"
    path.write_text(text := to_yaml(analyst_on(database).layer().semantics), encoding="utf-8")
    assert analyst_on(database, semantic=path).ask("total revenue").results[-1].rows[0][-1] == 170
    path.write_text(text.replace("[sales_2026]", "[sales_2026, sales_2026]"), encoding="utf-8")
    with pytest.raises(UsageError, match="counted twice"):
        analyst_on(database, semantic=path).ask("total revenue")
