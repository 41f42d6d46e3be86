"""DuckDB's own forms are checked like the plain ones."""

import pytest

USD = "(FROM orders WHERE currency = 'USD')"
LINES = f"{USD} o JOIN order_items i USING (order_id)"
REPEATED = f"(SELECT o.status, o.channel, o.order_total FROM {LINES})"
ONCE = f"(SELECT status, channel, order_total FROM {USD})"
BY_STATUS = "ON status IN ('shipped', 'pending') USING sum(order_total)"
SHIPPED = "sum(order_total) FOR status IN ('shipped')"
RATES = "(SELECT DISTINCT CAST(ordered_at AS date) AS since, 2 AS factor FROM orders)"
NEAREST = f"ASOF JOIN {RATES} r ON CAST(o.ordered_at AS date) >= r.since"


@pytest.mark.parametrize(
    ("template", "sound", "suspect", "code"),
    [
        (f"PIVOT {{}} {BY_STATUS} GROUP BY channel", ONCE, REPEATED, "join_fanout"),
        (f"PIVOT {{}} {BY_STATUS} ORDER BY channel", ONCE, REPEATED, "join_fanout"),
        (f"WITH s AS {{}} PIVOT s {BY_STATUS} AS total", ONCE, REPEATED, "join_fanout"),
        (f"WITH s AS {{}}, p AS (PIVOT s {BY_STATUS}) FROM p", ONCE, REPEATED, "join_fanout"),
        ("SELECT * FROM {} PIVOT (sum(order_total) FOR status IN ('shipped'))", ONCE, REPEATED, "join_fanout"),
        (f"PIVOT {ONCE} ON status IN ('{{}}') USING sum(order_total)", "shipped", "Shipped", "unknown_value"),
        (
            "PIVOT orders ON {} USING sum(order_total) GROUP BY channel",
            "currency IN ('USD', 'EUR')",
            "status IN ('shipped')",
            "mixed_currency",
        ),
        (f"FROM orders PIVOT ({SHIPPED} GROUP BY currency) WHERE currency = '{{}}'", "USD", "usd", "unknown_value"),
        ("UNPIVOT (SELECT sum(order_total) AS a, 1 AS b FROM {}) ON a, b", ONCE, REPEATED, "join_fanout"),
        (f"SELECT sum(COLUMNS('{{}}')) FROM {LINES}", "^quant.*", "quantity|_total$", "join_fanout"),
        (f"SELECT sum(COLUMNS([{{}}])) FROM {LINES}", "'quantity'", "'order_total'", "join_fanout"),
        ("SELECT sum(COLUMNS(* EXCLUDE (status, channel))) FROM {}", ONCE, REPEATED, "join_fanout"),
        ("SELECT count(*) FROM orders WHERE COLUMNS('status') = '{}'", "shipped", "shiped", "unknown_value"),
        (f"SELECT sum(o.order_total) FROM {{}} {NEAREST}", f"{USD} o", LINES, "join_fanout"),
        ("SELECT sum(COLUMNS(lambda c: c LIKE '%total')) FROM {}", USD, LINES, "not_checked"),
        ("SELECT #1 FROM (SELECT sum(order_total) FROM {})", USD, LINES, "join_fanout"),
    ],
)
def test_a_fault_is_found_within(loaded, findings_on, template, sound, suspect, code):
    shop = loaded("duckdb", "shop.sql")

    assert findings_on(shop, template.format(sound)) == []
    assert [finding.code for finding in findings_on(shop, template.format(suspect))][:1] == [code]
