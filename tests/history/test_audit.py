import pytest

from salesagent import QueryError, Refused
from salesagent.history.audit import read_calls
from tests.support.model import call, sql


def logged(analyst, *names):
    return [tuple(getattr(entry, name) for name in names) for entry in read_calls(analyst.history.store)]


def test_every_call_of_the_model_is_logged_with_the_tokens_that_led_to_it(shop_on, analyst_on, model):
    count = "SELECT count(*) AS orders FROM orders"
    model.script(sql("DROP TABLE orders"), call("no_such_tool"), sql(count), "There are 7 orders.")
    analyst = analyst_on(shop_on("sqlite"), **model.settings)
    analyst.ask("Which orders look unusual?")
    assert logged(analyst, "interface", "caller", "tool", "sql", "outcome", "rows", "input_tokens") == [
        ("python", "model", "run_sql", "DROP TABLE orders", "refused", None, 100),
        ("python", "model", "no_such_tool", None, "refused", None, 100),
        ("python", "model", "run_sql", count, "done", 1, 100),
        ("python", "user", "ask", None, "answered", None, 100),
    ]


def test_the_other_ways_to_the_data_are_logged(analyst_on, tmp_path):
    analyst = analyst_on()
    analyst.ask("revenue by region")
    analyst.metrics("units", by="region")
    analyst.export("SELECT * FROM regions", tmp_path / "regions.csv")
    analyst.sql("SELECT count(*) FROM orders WHERE status = 'canceled'")
    for statement in ("DELETE FROM orders", "SELECT abs(-9223372036854775807 - 1)"):
        with pytest.raises((Refused, QueryError)):
            analyst.sql(statement)
    assert logged(analyst, "caller", "tool", "outcome", "rows") == [
        ("reader", "query_metrics", "done", 4),
        ("user", "ask", "answered", None),
        ("user", "query_metrics", "done", 4),
        ("user", "export", "done", 4),
        ("user", "run_sql", "flagged: unknown_value", 1),
        ("user", "run_sql", "refused", None),
        ("user", "run_sql", "failed", None),
    ]


def test_it_holds_no_secret_and_no_row(postgres, shop_on, analyst_on, home):
    url = shop_on("postgres").url()
    analyst = analyst_on(url)
    name = analyst.sql("SELECT max(name) FROM customers").rows[0][0]
    with pytest.raises(Refused):
        analyst.sql(
            "ALTER USER x PASSWORD 'hunter2'; SELECT 'postgresql://me:swordfish@host/db', '4111 1111 1111 1111'"
        )
    stored = b"".join(path.read_bytes() for path in (home / "history").iterdir()).decode(errors="replace")
    password = url.split(":")[2].partition("@")[0]
    assert "ALTER USER" in stored
    assert [secret for secret in (name, f":{password}@", "hunter2", "swordfish", "4111 1111") if secret in stored] == []
