from datetime import date

import pytest

from salesagent import Refused, UsageError
from salesagent.warehouse.demo.build import build_demo
from salesagent.warehouse.demo.generator import Generator
from salesagent.warehouse.targets import target_at
from tests.support.databases import SHOP, TODAY, checksum


def rows_of(generator, table):
    return [row for name, rows in generator.batches() if name == table for row in rows]


def test_it_has_about_100_000_lines_over_three_years(demo):
    (lines,), (first, last) = (
        demo.sql(sql).rows[0]
        for sql in ("SELECT count(*) FROM order_lines", "SELECT min(ordered_on), max(ordered_on) FROM orders")
    )
    assert 95_000 < lines < 105_000
    assert (first, last) == ("2024-01-01", "2027-01-02")


@pytest.mark.parametrize("table", ["orders", "order_lines", "returns"])
def test_past_days_stay_the_same(table):
    earlier, later = (set(rows_of(Generator(today), table)) for today in (date(2026, 11, 5), date(2027, 3, 1)))
    in_both_windows = {row for row in earlier if row[0] >= 240101_0000}
    assert len(in_both_windows) > 2_000
    assert in_both_windows < later


def test_the_planted_patterns_are_there(demo):
    years = [row[1] for row in demo.metrics("revenue", grain="year", period="2024 to 2026").rows]
    assert years == sorted(years)
    months = dict(demo.metrics("revenue", grain="month", period="2025").rows)
    assert months["2025-12"] > 1.4 * months["2025-02"]
    drops = demo.metrics(
        "revenue", by=["region", "category"], period="2026-Q4", compare_to="last year", sort="fall"
    ).rows
    assert drops[0][:3] == ("Europe", "Winter Sports", 0)
    assert drops[0][4] < 5 * drops[1][4] < 0
    lapsed = demo.sql(
        "SELECT 1 FROM orders GROUP BY customer_id HAVING count(*) > 200 AND max(ordered_on) BETWEEN '2026-06-01' AND '2026-09-01'"
    )
    assert len(lapsed.rows) == 4
    short = [sku for sku, spare in demo.metrics("stock - open_demand", by="sku").rows if spare < 0]
    assert sorted(short) == ["sku_102", "sku_114", "sku_132", "sku_141", "sku_157"]
    assert demo.sql("SELECT 1 FROM orders WHERE status = 'Cancelled' LIMIT 1").rows


@pytest.mark.parametrize("name", ["demo.db", "demo.duckdb"])
def test_it_builds_at_any_size_and_is_the_same_on_every_engine(create_on, analyst_on, tmp_path, name):
    postgres, path = create_on("postgres", ""), tmp_path / "new" / name
    for target in (postgres.admin_url, str(path)):
        assert build_demo(target_at(target), TODAY, lines=3_000)["order_lines"] == 3_000
    first, second = (
        analyst_on(target).ask("revenue and target by region and quarter in 2026") for target in (postgres, path)
    )
    assert first.text == second.text
    assert first.text.startswith("In the demo data")
    assert [float(row[2]) for row in first.results[0].rows] == pytest.approx(
        [float(row[2]) for row in second.results[0].rows]
    )


def test_a_target_that_holds_data_is_refused(create, engine):
    target = create(SHOP)
    before = checksum(target)
    with pytest.raises(Refused, match="already holds data"):
        build_demo(target_at(target.admin_url if engine == "postgres" else target.url()), TODAY, lines=10)
    assert checksum(target) == before


def test_another_kind_of_file_is_not_replaced(tmp_path):
    (tmp_path / "sales.csv").write_text("a,b\n1,2\n")
    with pytest.raises(Refused):
        build_demo(target_at(str(tmp_path / "sales.csv")), TODAY, lines=10)
    assert (tmp_path / "sales.csv").read_text() == "a,b\n1,2\n"


def test_an_interrupted_build_leaves_nothing(create_on, tmp_path):
    def interrupt(lines):
        if lines:
            raise KeyboardInterrupt

    postgres = create_on("postgres", "")
    for target in (postgres.admin_url, str(tmp_path / "demo.db"), str(tmp_path / "demo.duckdb")):
        with pytest.raises(KeyboardInterrupt):
            build_demo(target_at(target), TODAY, 100, interrupt)
    assert list(tmp_path.iterdir()) == []
    assert postgres.execute("SELECT * FROM pg_tables WHERE schemaname = 'public'") == []


def test_a_far_off_day_is_a_usage_error():
    with pytest.raises(UsageError, match="--today"):
        Generator(date(1998, 5, 6))
