"""The three layers and the limits, on a real cluster."""

import json
import threading
import time
import urllib.request

import pytest
from trino.exceptions import TrinoUserError

from salesagent import Cancelled, CancelToken, DatabaseError, QueryError, QueryTimeout, Refused
from salesagent.database.access import open_engine
from salesagent.settings import load_settings
from tests.support.databases import SHOP
from tests.support.trino import TrinoDatabase

WRITES = [
    "INSERT INTO products VALUES (9, 'Scratch', 'Home')",
    "CREATE TABLE scratch AS SELECT 1 AS x",
    "CREATE VIEW scratch AS SELECT 1 AS x",
    "CREATE SCHEMA scratch",
    "DROP TABLE orders",
    "ALTER TABLE orders RENAME TO gone",
    "COMMENT ON TABLE orders IS 'changed'",
    "EXPLAIN ANALYZE INSERT INTO products VALUES (9, 'Scratch', 'Home')",
]
READS = [
    "SELECT status, sum(total), approx_percentile(id, 0.5), count_if(total > 50), max_by(id, total) FROM orders GROUP BY ROLLUP (status) ORDER BY 1",
    "SELECT transform(array_agg(id ORDER BY id), x -> x * 2), reduce(array_agg(id), 0, (s, x) -> s + x, s -> s) FROM orders",
    "SELECT w, n FROM products CROSS JOIN UNNEST(split(name, ' ')) WITH ORDINALITY AS t (w, n) ORDER BY 1, 2",
    "SELECT d FROM UNNEST(sequence(DATE '2024-01-01', DATE '2024-03-01', INTERVAL '1' MONTH)) t (d) ORDER BY d",
    "SELECT r.a, t.r.b FROM (SELECT CAST(ROW(id, status) AS ROW(a int, b varchar)) AS r FROM orders) t ORDER BY 1",
    "SELECT date_trunc('month', ordered_at), date_diff('day', ordered_at, TIMESTAMP '2025-01-01 00:00:00'), TRY_CAST(status AS int), try(1 / 0), if(id > 1, 'a') FROM orders ORDER BY id OFFSET 1 LIMIT 3",
    "SELECT listagg(name, ', ') WITHIN GROUP (ORDER BY name), json_extract_scalar('{\"a\": 1}', '$.a'), U&'\\00e9', '%s ?' FROM customers",
    "WITH RECURSIVE n (i) AS (VALUES 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT sum(i) FROM n",
    'SELECT * FROM "Orders" o JOIN customers ON customers.ID = o.customer_id ORDER BY o.id FETCH FIRST 2 ROWS ONLY',
]
SLOW = "SELECT sum(l_quantity) AS {} FROM lineitem"


@pytest.fixture
def huge(cluster):
    """Six billion lines, made as they are read."""
    return TrinoDatabase(cluster.port, "sf1000", "tpch")


def state_of(database):
    names = database.execute(
        f"SELECT table_name FROM information_schema.tables WHERE table_schema = '{database.schema}' ORDER BY 1"
    )
    rows = [
        (database.execute(f"SHOW CREATE TABLE {name}"), sorted(map(str, database.execute(f"TABLE {name}"))))
        for (name,) in names
    ]
    return rows, database.execute("SHOW SCHEMAS")


def queries(cluster):
    """As the coordinator lists them."""
    request = urllib.request.Request(f"http://127.0.0.1:{cluster.port}/v1/query", headers={"X-Trino-User": "admin"})
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def ending_of(cluster, label):
    for _ in range(50):
        (query,) = [query for query in queries(cluster) if label in query["query"]]
        if query["state"] in ("FAILED", "FINISHED"):
            return query.get("errorCode", {}).get("name")
        time.sleep(0.2)
    return "still running"


@pytest.mark.parametrize("sql", READS)
def test_a_valid_read_gives_the_engines_own_rows(shop, connect, sql):
    assert connect(shop).run(sql).rows == shop.execute(sql)


def test_each_layer_alone_stops_every_write(cluster, connect):
    target = cluster.create(SHOP)
    before, database = state_of(target), connect(target.url("admin"))
    unguarded = open_engine(target.url("admin"), load_settings())
    for sql in WRITES:
        with pytest.raises(Refused):
            database.run(sql)
        with (
            pytest.raises(QueryError, match="read-only"),
            unguarded.transaction() as session,
            unguarded.execute(session, sql, 30, CancelToken()) as (_, batches),
        ):
            list(batches)
        with pytest.raises(TrinoUserError, match="Access Denied"):
            target.execute(sql, user="salesagent")
    assert state_of(target) == before


def test_the_worker_does_the_work_and_only_the_answer_comes_back(cluster, connect):
    tiny = TrinoDatabase(cluster.port, "tiny", "tpch")
    assert connect(tiny).run("SELECT count(DISTINCT l_orderkey) AS pushed_down FROM lineitem").rows == [(15_000,)]
    (query,) = [query for query in queries(cluster) if "pushed_down" in query["query"]]
    assert query["session"]["transactionId"]
    tasks = f"SELECT n.coordinator, sum(t.raw_input_rows) FROM system.runtime.tasks t JOIN system.runtime.nodes n USING (node_id) WHERE t.query_id = '{query['queryId']}' GROUP BY 1"
    ((on_coordinator, rows_read),) = tiny.execute(tasks)
    assert not on_coordinator
    assert rows_read >= 60_175


def test_a_time_out_a_token_and_a_row_limit_each_cancel_in_the_cluster(cluster, huge, connect):
    with pytest.raises(QueryTimeout):
        connect(huge, query_timeout=1.5).run(SLOW.format("timed_out"))
    database, cancel = connect(huge, max_rows=20), CancelToken()
    threading.Timer(1.5, cancel.cancel).start()
    with pytest.raises(Cancelled):
        database.run(SLOW.format("by_token"), cancel)
    assert database.run("SELECT l_orderkey AS cut_short FROM lineitem").truncated
    assert [ending_of(cluster, label) for label in ("timed_out", "by_token", "cut_short")] == ["USER_CANCELED"] * 3
    assert huge.execute("SELECT count(*) FROM system.runtime.transactions WHERE read_only") == [(0,)]


def test_profiles_inference_and_values_scan_no_large_table(cluster, huge, cli, analyst_on):
    earlier = {query["queryId"] for query in queries(cluster)}
    shown = cli("schema", "--db", huge.url()).stdout
    layer = analyst_on(huge).layer()
    values = layer.values.current(None, thorough=True)
    assert "l_shipmode" in shown
    assert "revenue" in layer.semantics.metrics
    assert any("building" in known.by_key for known in values.values())
    own = [query for query in queries(cluster) if query["queryId"] not in earlier]
    assert max(query["queryStats"]["rawInputPositions"] for query in own) < 3_000_000  # a few pages of each split
    # One that is merely stopped early would have been a scan.
    assert [
        q["query"]
        for q in own
        if "lineitem" in q["query"] and " LIMIT " not in q["query"] and "STATS" not in q["query"]
    ] == []


def test_a_view_that_adds_up_a_large_table_is_not_profiled(cluster, connect):
    target = cluster.create("")
    target.execute("CREATE VIEW totals AS SELECT l_shipmode, count(*) AS n FROM tpch.sf1000.lineitem GROUP BY 1")
    target.execute("CREATE VIEW plain AS SELECT l_shipmode FROM tpch.sf1000.lineitem")
    target.execute("CREATE VIEW small AS SELECT count(*) AS n FROM tpch.tiny.nation")
    database = connect(target)
    reach = {t.name: (database.engine.may_sample(t), database.engine.may_scan(t)) for t in database.catalog().tables}
    assert reach == {"totals": (False, False), "plain": (True, False), "small": (True, True)}


def test_hidden_columns_stay_hidden_also_when_new(cluster, connect):
    users = "CREATE TABLE users AS SELECT 1 AS id, 'hunter2' AS password"
    target = cluster.create(
        f"{users}; CREATE TABLE notes AS SELECT 1 AS id; CREATE VIEW v AS SELECT id, upper(password) AS code FROM users"
    )
    database = connect(target)
    target.execute("DROP TABLE notes")
    target.execute("CREATE TABLE notes AS SELECT 1 AS id, 'new' AS api_key")
    for sql in (
        "SELECT * FROM users",
        "SELECT * FROM v",
        "SELECT * FROM notes",
        f"SELECT {target.schema}.users.id FROM {target.schema}.users",
    ):
        assert database.run(sql).rows == [(1,)]


def test_there_is_no_snapshot(shop, connect):
    database = connect(shop)
    with database.snapshot() as is_frozen:
        assert (is_frozen, database.run("SELECT count(*) FROM orders").rows) == (False, [(7,)])


def test_a_wrong_name_is_told_at_once(cluster, connect):
    with pytest.raises(DatabaseError, match=r"no schema tinny.*tiny"):
        connect(TrinoDatabase(cluster.port, "tinny", "tpch"))
    with pytest.raises(DatabaseError, match=r"Cannot list nowhere"):
        connect(TrinoDatabase(cluster.port, "tiny", "nowhere"))


def test_a_whole_catalog_is_read_by_schema(cluster, shop, connect):
    database = connect(f"trino://salesagent@127.0.0.1:{cluster.port}/memory")
    assert database.run(f"SELECT count(*) FROM memory.{shop.schema}.orders").rows == [(7,)]
