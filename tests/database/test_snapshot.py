import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import pytest

from salesagent import Cancelled, CancelToken, DatabaseError, QueryError, QueryTimeout, Refused
from salesagent.database.probes import Probes
from tests.support.databases import ENDLESS, counting_to

SALES = """
    CREATE TABLE sales (id int PRIMARY KEY, sold_on date, region text, amount int);
    INSERT INTO sales VALUES (1, '2026-03-01', 'North', 10), (2, '2026-04-01', 'South', 20);
"""
MORE = "INSERT INTO sales VALUES (3, '2026-05-01', 'North', 400)"
TOTAL = "SELECT sum(amount) FROM sales"


@pytest.fixture(params=["sqlite", "postgres", "duckdb"])
def target(create_on, request):
    target = create_on(request.param, SALES)
    if request.param == "sqlite":
        target.execute("PRAGMA journal_mode = WAL")
    return target


def total(database):
    return database.run(TOTAL).rows[0][0]


def test_a_block_sees_one_state_and_other_threads_see_the_newest(target, connect):
    database = connect(target)
    with ThreadPoolExecutor(1) as other:
        with database.snapshot() as is_frozen:
            target.execute(MORE)
            assert is_frozen
            assert other.submit(total, database).result() == 430
            assert total(database) == 30
            assert other.submit(copy_context().run, total, database).result() == 30
            with database.snapshot() as is_still_frozen:
                assert (is_still_frozen, total(database)) == (True, 30)
            assert total(database) == 30
            handed_on = copy_context()
        assert total(database) == handed_on.run(total, database) == 430


def test_a_failed_query_spoils_no_other(target, connect):
    database = connect(target)
    with database.snapshot():
        target.execute(MORE)
        with pytest.raises(QueryError):
            database.run("SELECT round() FROM sales")
        with pytest.raises(QueryTimeout):
            database.run(ENDLESS, seconds=0.05)
        cancel = CancelToken()
        threading.Timer(0.05, cancel.cancel).start()
        with pytest.raises(Cancelled):
            database.run(ENDLESS, cancel)
        with database.stream(f"SELECT i FROM {counting_to(500)}") as (_, _, batches):
            first = next(batches)
            with pytest.raises(QueryTimeout):
                database.run(ENDLESS, seconds=0.05)
            assert len(first) + sum(map(len, batches)) == 500
        assert total(database) == 30


def test_remembered_probes_stay_with_their_own_data(target, connect):
    database = connect(target)

    def probe():
        with Probes(database) as probes:
            return probes.rows(TOTAL)[0][0]

    def probe_across_a_write():
        with Probes(database) as probes:
            probes.rows("SELECT 1")
            target.execute(MORE)
            return probes.rows(TOTAL)[0][0]

    with database.snapshot(), ThreadPoolExecutor(1) as other:
        assert other.submit(probe_across_a_write).result() == 430
        assert probe() == 30
        assert other.submit(probe).result() == 430
        assert probe() == 30
    assert probe() == 430


def test_a_filter_has_the_spellings_of_its_own_time(target, analyst_on):
    analyst = analyst_on(target)

    def north():
        return analyst.ask("revenue in North").results[-1].rows[0][-1]

    with analyst.database.snapshot(), ThreadPoolExecutor(1) as other:
        target.execute("UPDATE sales SET region = 'NORTH', amount = 11 WHERE id = 1")
        assert other.submit(north).result() == 11
        assert north() == 10
    assert north() == 11


def test_what_is_hidden_later_is_hidden_in_an_older_snapshot(target, connect):
    database = connect(target)
    with database.snapshot(), ThreadPoolExecutor(1) as other:
        target.execute("CREATE TABLE later (x int)")
        assert len(other.submit(database.catalog).result().tables) == 2
        database.hide(["amount"])
        assert len(database.catalog().tables) == 1
        with pytest.raises(Refused, match="hidden"):
            total(database)


def test_sqlite_outside_wal_mode_locks_no_writer_out(create_on, connect):
    target = create_on("sqlite", SALES)
    database = connect(target)
    with database.snapshot() as is_frozen:
        assert (is_frozen, total(database)) == (False, 30)
        target.execute(MORE)
        assert total(database) == 430


@pytest.mark.parametrize("reload", ["TRUNCATE sales", "DROP TABLE sales; CREATE TABLE sales AS SELECT 1 AS amount"])
def test_a_reloaded_postgres_table_is_not_taken_for_empty(create_on, connect, reload):
    target = create_on("postgres", SALES)
    database = connect(target)
    with database.snapshot():
        target.execute("CREATE INDEX ON sales (amount)")
        assert total(database) == 30
        target.execute(reload)
        with pytest.raises(DatabaseError, match="sales was emptied or replaced"):
            total(database)
