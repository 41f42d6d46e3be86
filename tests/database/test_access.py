import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from salesagent import Cancelled, CancelToken, QueryError, QueryTimeout, Refused
from tests.support.databases import ENDLESS, counting_to


def running_on_the_server(shop):
    return shop.execute("SELECT count(*) FROM pg_stat_activity WHERE usename = 'reader' AND state <> 'idle'")[0][0]


@pytest.mark.parametrize(("rows", "truncated"), [(99, False), (100, False), (101, True)])
def test_a_result_says_whether_it_was_cut(shop, connect, rows, truncated):
    result = connect(shop, max_rows=100).run(f"SELECT i FROM {counting_to(rows)}")
    assert (len(result.rows), result.truncated) == (min(rows, 100), truncated)


def test_wide_rows_are_cut_by_size(shop, connect):
    result = connect(shop, max_result_bytes=1_000_000).run(f"SELECT '{'x' * 50_000}' FROM {counting_to(5000)}")
    assert result.truncated
    assert 10 < len(result.rows) < 100


def test_a_time_out_stops_the_query_in_the_engine(shop, engine, connect):
    database = connect(shop, query_timeout=0.2)
    with pytest.raises(QueryTimeout, match=r"stopped after 0.2 s.*query_timeout"):
        database.run(ENDLESS)
    assert engine != "postgres" or running_on_the_server(shop) == 0
    assert database.run("SELECT 1").rows == [(1,)]


def test_a_token_stops_the_query_in_the_engine(shop, engine, connect):
    cancel = CancelToken()
    threading.Timer(0.2, cancel.cancel).start()
    with pytest.raises(Cancelled):
        connect(shop).run(ENDLESS, cancel)
    assert engine != "postgres" or running_on_the_server(shop) == 0


def test_the_time_that_a_reader_takes_is_not_the_querys(shop, connect):
    count = 0
    with connect(shop, query_timeout=0.5).stream(f"SELECT i FROM {counting_to(200)}") as (_, _, batches):
        for batch in batches:
            count += len(batch)
            threading.Event().wait(0.3)
    assert count == 200


def test_an_engine_error_is_a_query_error(shop, connect):
    with pytest.raises(QueryError, match="could not run the query"):
        connect(shop).run("SELECT round() FROM orders")


def test_threads_get_their_own_rows(shop, connect):
    database = connect(shop)
    with ThreadPoolExecutor(8) as pool:
        totals = list(
            pool.map(lambda n: database.run(f"SELECT count(*) FROM {counting_to(n)}").rows[0][0], range(1, 60))
        )
    assert totals == list(range(1, 60))


def test_a_changed_schema_is_noticed(create, connect):
    target = create("CREATE TABLE a (x int)")
    database = connect(target)
    target.execute("CREATE TABLE b (y int); INSERT INTO b VALUES (2); DROP TABLE a")
    assert database.run("SELECT y FROM b").rows == [(2,)]
    with pytest.raises(Refused):
        database.run("SELECT x FROM a")


def test_names_in_any_script_and_case(create, connect):
    target = create(
        'CREATE TABLE "Vente Détail" ("金額" int, "a""b" int, "Order" int); INSERT INTO "Vente Détail" VALUES (1, 2, 3)'
    )
    database = connect(target)
    (table,) = database.catalog().tables
    columns = ", ".join(database.dialect.quote(column.name) for column in table.columns)
    assert database.run(f"SELECT {columns} FROM {database.dialect.quote_table(table)}").rows == [(1, 2, 3)]
