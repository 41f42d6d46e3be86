"""What needs no cluster. The rest is in tests/cluster."""

import sys

import pytest

from salesagent import DatabaseError, Refused, UsageError
from salesagent.database import guard
from salesagent.database.hiding import apply_hiding
from salesagent.database.trino.catalog import build_catalog
from salesagent.database.trino.client import connection_options
from salesagent.database.trino.dialect import TRINO
from salesagent.database.urls import locate
from salesagent.settings import load_settings
from tests.support.postgres import free_port

COLUMNS = [("id", "bigint"), ("password", "varchar"), ("login", "row(name varchar, api_key varchar)")]


def check(sql):
    catalog = build_catalog("hive", "shop", [["shop", "users", name, kind, None] for name, kind in COLUMNS], [])
    apply_hiding(catalog, TRINO, (), ())
    return guard.check(sql, TRINO, catalog, load_settings())


@pytest.mark.parametrize(
    "sql",
    [
        "CALL system.runtime.kill_query('x')",
        "SET SESSION query_max_run_time = '1d'",
        "USE other.shop",
        "EXECUTE IMMEDIATE 'DROP TABLE users'",
        "SHOW CATALOGS",
        "COMMIT",
        "SELECT * FROM system.runtime.queries",
        "SELECT * FROM information_schema.tables",
        "SELECT id FROM other.shop.users",
        'SELECT * FROM "users$files"',
        'SELECT "$path" FROM users',
        "SELECT * FROM TABLE(hive.system.query(query => 'DELETE FROM users'))",
        "SELECT * FROM TABLE(exclude_columns(TABLE(users), DESCRIPTOR(id)))",
        "WITH FUNCTION abs(x int) RETURNS int RETURN 1 SELECT abs(1)",
        "WITH SESSION query_max_run_time = '1d' SELECT 1",
        "SELECT hive.shop.lower('a')",
        "SELECT current_user, current_groups()",
        "SELECT transform(ARRAY[1], x -> password) FROM users",
        "SELECT login.api_key FROM users",
        "SELECT id FROM users FOR VERSION AS OF 1",
        "SELECT 1 /* a /* b */ , (SELECT password FROM users) -- */",
        "TABLE users",
    ],
)
def test_the_guard_refuses(sql):
    with pytest.raises(Refused):
        check(sql)


def test_hidden_columns_are_cut_away():
    assert check("SELECT * FROM hive.shop.users") == "SELECT * FROM (SELECT id FROM hive.shop.users) AS users"


def test_a_missing_client_names_the_extra(connect, monkeypatch):
    monkeypatch.setitem(sys.modules, "trino", None)
    with pytest.raises(UsageError, match=r'pip install "\.\[trino\]"'):
        connect("trino://ann@127.0.0.1/hive")


def test_a_password_goes_over_https_and_into_no_message(connect):
    url = f"trino://ann:s3cret@127.0.0.1:{free_port()}/hive/shop"
    assert connection_options(locate(url))["http_scheme"] == "https"
    with pytest.raises(DatabaseError, match="coordinator is running") as raised:
        connect(url)
    assert "s3cret" not in str(raised.value)
    with pytest.raises(DatabaseError, match="TLS"):
        connect(f"{url}?http_scheme=http")


@pytest.mark.parametrize("rest", ["", "/a/b/c", "/hive?roles=admin"])
def test_a_malformed_url_is_told_its_form(connect, rest):
    with pytest.raises(UsageError, match="CATALOG/SCHEMA"):
        connect(f"trino://ann@127.0.0.1{rest}")
