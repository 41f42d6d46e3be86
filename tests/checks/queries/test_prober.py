"""Samples of large tables, the cache, and what stops a probe."""

import pytest

from salesagent.cancel import CancelToken
from salesagent.checks.queries import check_query, prober
from salesagent.database import Database
from salesagent.database.probes import Probes
from salesagent.errors import Cancelled
from tests.checks.queries.large_shop import CASES, large_shop

NET = "SELECT SUM(units - returned) FROM sales"
SALES = "CREATE TABLE sales (units INTEGER, returned INTEGER); INSERT INTO sales VALUES (1, 0), (3, 1)"


@pytest.fixture
def statements(monkeypatch):
    seen, run = [], Database.run
    monkeypatch.setattr(Database, "run", lambda self, sql, *a, **k: seen.append(sql) or run(self, sql, *a, **k))
    return seen


@pytest.mark.parametrize("keys", [True, False], ids=["keys", "no keys"])
def test_samples_of_large_tables_show_the_faults_and_raise_no_false_alarm(create, engine, connect, monkeypatch, keys):
    # The same samples as ever, but all the time that a busy machine may need.
    monkeypatch.setattr(prober, "_LEAST_SECONDS", 10)
    database = connect(create(f"{large_shop(48_000, keys)}; ANALYZE"))
    found = [[finding.code for finding in check_query(database.run(sql), database)] for _, sql in CASES]
    assert found == [
        [expected] if expected not in (None, engine == "duckdb" and "integer_division") else [] for expected, _ in CASES
    ]


def test_a_query_with_nothing_to_doubt_costs_no_probe(create, findings_on, statements):
    assert findings_on(create(SALES), "SELECT units FROM sales WHERE units = 3") == []
    assert len(statements) == 1


def test_probes_are_remembered_until_the_data_changes(create, connect, statements):
    sales = create(SALES)
    database = connect(sales)
    result = database.run(NET)
    assert check_query(result, database) == []
    probed = len(statements)
    assert check_query(result, database) == []
    assert len(statements) == probed
    sales.execute("INSERT INTO sales VALUES (1, NULL)")
    assert [finding.code for finding in check_query(database.run(NET), database)] == ["null_arithmetic"]


def test_a_cancelled_token_stops_the_probes(create, connect):
    database, cancel = connect(create(SALES)), CancelToken()
    result = database.run(NET)
    cancel.cancel()
    with pytest.raises(Cancelled):
        check_query(result, database, cancel)


def test_when_no_probe_answers_only_what_declared_keys_make_likely_is_raised(loaded, findings_on, engine, monkeypatch):
    monkeypatch.setattr(Probes, "rows", lambda *_: None)
    shop = loaded(engine, "shop.sql")
    sql = "SELECT SUM(o.order_total) FROM orders o JOIN order_items i USING (order_id) WHERE o.currency = 'USD'"
    assert [(finding.code, finding.confirmed) for finding in findings_on(shop, sql)] == [("join_fanout", False)]
    assert findings_on(shop, f"{sql} AND i.product_id = 2") == []
