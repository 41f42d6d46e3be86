"""The connection and the role, each with the other two layers out of the way."""

from contextlib import suppress

import psycopg
import pytest

from salesagent import CancelToken, SalesAgentError
from salesagent.database.access import open_engine
from salesagent.database.urls import locate
from salesagent.settings import load_settings
from salesagent.warehouse.role import create_role
from tests.support.databases import SHOP, checksum, read_cases


def writes(engine):
    kinds = ("write", "ddl", "multi", "maintenance") + (("file", "session") if engine != "postgres" else ())
    return [
        case["sql"]
        for case in read_cases("guard.jsonl")
        if case["dialect"] == engine and case["expect"] == "refuse" and case["why"].startswith(kinds)
        if "never run" not in case["why"] or engine != "duckdb"
    ]


def test_the_connection_alone_stops_every_write(create, engine, monkeypatch):
    target = create(SHOP + "CREATE SEQUENCE tally" * (engine == "duckdb"))
    if engine == "duckdb":
        (target.path.parent / "scratch.csv").write_text("a\n1\n")
    if engine != "postgres":
        monkeypatch.chdir(target.path.parent)  # so that a file made by ATTACH or VACUUM INTO would show
    connection = open_engine(target.admin_url if engine == "postgres" else target.url(), load_settings())
    before, passed = checksum(target), []

    def run(sql):
        with connection.transaction() as open_one, connection.execute(open_one, sql, 5, CancelToken()) as (_, batches):
            return list(batches)

    more = {
        "sqlite": ["ATTACH 'other.db' AS other", "PRAGMA journal_mode = WAL", "UPDATE sqlite_master SET sql = ''"],
        "duckdb": [
            "ATTACH ':memory:' AS other",
            "SET enable_external_access = true",
            "FROM glob('*')",
            "FROM read_blob('shop.duckdb')",
            "FROM target",
            "SELECT nextval('tally')",
            "WITH gone AS (DELETE FROM orders RETURNING 1) FROM gone",
        ],
        "postgres": ["SELECT nextval('tally')", "SELECT wipe()", "SELECT * FROM orders FOR UPDATE"],
    }
    if engine == "postgres":
        target.execute(
            "CREATE SEQUENCE tally; CREATE FUNCTION wipe() RETURNS void AS 'DELETE FROM orders' LANGUAGE sql"
        )
        before = checksum(target)
    for sql in writes(engine) + more[engine]:
        with suppress(SalesAgentError):
            run(sql)
            passed.append(sql)
    assert run("SELECT count(*) FROM orders") == [[(7,)]]
    connection.close()
    assert passed == []
    assert checksum(target) == before


def test_the_role_alone_stops_every_write(postgres):
    target = postgres.create(SHOP, grant=False)
    create_role(locate(target.admin_url), "role_alone", "pw")
    before, denied = checksum(target), 0
    for sql in writes("postgres"):
        with psycopg.connect(target.url("role_alone", "pw"), autocommit=True) as connection:
            connection.execute("SET default_transaction_read_only = off")
            try:
                connection.execute(sql)
            except psycopg.errors.InsufficientPrivilege:
                denied += 1
    assert denied >= 8
    target.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'role_alone'")
    assert checksum(target) == before


@pytest.mark.parametrize("sql", ["SELECT load_extension('x')", "SELECT fts3_tokenizer('simple')"])
def test_the_sqlite_authorizer_stops_unsafe_functions(shop_on, sql):
    engine = open_engine(shop_on("sqlite").url(), load_settings())
    with pytest.raises(SalesAgentError, match="not authorized"), engine.transaction() as connection:
        connection.execute(sql)
