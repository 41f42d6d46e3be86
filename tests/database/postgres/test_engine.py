import json
from decimal import Decimal

import pytest

from salesagent import DatabaseError, Refused, UsageError, strict_json
from tests.support.postgres import READER_PASSWORD, free_port


@pytest.fixture
def shop(shop_on):
    return shop_on("postgres")


@pytest.mark.parametrize("scheme", ["postgresql", "postgres", "postgresql+psycopg", "postgresql+psycopg2"])
def test_any_postgres_url_works(shop, connect, scheme):
    assert connect(shop.url().replace("postgresql", scheme)).run("SELECT count(*) FROM orders").rows == [(7,)]


@pytest.mark.parametrize(("options", "memory"), [("", "32MB"), ("?options=-c%20work_mem%3D1MB", "1MB")])
def test_memory_for_sums_is_raised_only_where_nobody_has_chosen_it(shop, connect, options, memory):
    with connect(shop.url() + options).engine.transaction() as connection:
        assert connection.exec_driver_sql("SHOW work_mem").scalar() == memory


def test_a_connection_that_died_while_idle_is_reopened(shop, connect):
    database = connect(shop)
    killed = shop.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'reader'")
    assert killed
    assert database.run("SELECT 1").rows == [(1,)]


def test_no_failure_to_connect_shows_the_password(shop, connect):
    urls = [
        shop.url(password="wrong-s3cret"),
        shop.url().replace(str(shop.port), str(free_port())),
        shop.url() + "_missing",
        shop.url(password="a@s3cret"),
        f"postgresql://reader:{READER_PASSWORD}@127.0.0.1:port/x",
        f"host=127.0.0.1 password={READER_PASSWORD}",
        f"mysql://reader:{READER_PASSWORD}@127.0.0.1/x",
    ]
    for url in urls:
        with pytest.raises((DatabaseError, UsageError)) as failure:
            connect(url)
        assert "s3cret" not in str(failure.value)


def test_strings_are_read_as_the_guard_reads_them(postgres, connect):
    target = postgres.create()
    target.execute(f"ALTER DATABASE {target.name} SET standard_conforming_strings = off")
    target.execute(f"ALTER DATABASE {target.name} SET DateStyle = 'German'")
    rows = connect(target).run("SELECT 'a\\', ', version() --', (TIMESTAMPTZ '2024-02-03 00:00Z')::date::text").rows
    assert rows == [("a\\", ", version() --", "2024-02-03")]


def test_every_type_becomes_strict_json(shop, connect):
    values = {
        "12345678901234567890.123456789": Decimal("12345678901234567890.123456789"),
        "'NaN'::numeric": "NaN",
        "'-Infinity'::float8": "-Infinity",
        "'infinity'::date": "infinity",
        "'0044-03-15 BC'::date": "0044-03-15 BC",
        "'24:00'::time": "24:00:00",
        "'2024-01-02 03:04Z'::timestamptz": "2024-01-02T03:04:00+00:00",
        "INTERVAL '-90 minutes'": "-1:30:00",
        "'\\x00ff'::bytea": "\\x00ff",
        "ARRAY[1.10, NULL]": [Decimal("1.10"), None],
        "ARRAY['infinity'::timestamp]": ["infinity"],
        """'{"a": [true]}'::jsonb""": {"a": [True]},
        "'00000000-0000-0000-0000-000000000001'::uuid": "00000000-0000-0000-0000-000000000001",
        "'127.0.0.1'::inet": "127.0.0.1",
        "int4range(1, 3)": "[1, 3)",
        "ROW(1, 'a')": ["1", "a"],
    }
    text = strict_json.dumps(connect(shop).run(f"SELECT {', '.join(values)}").rows[0])
    assert json.loads(text, parse_float=Decimal, parse_constant=pytest.fail) == list(values.values())


def test_the_catalog_holds_all_that_the_role_can_read(postgres, connect):
    target = postgres.create("""
        CREATE SCHEMA "Other";
        CREATE TYPE mood AS ENUM ('glad');
        CREATE TYPE spot AS (city text);
        CREATE TABLE "Other".t (id int PRIMARY KEY, m mood, s spot);
        INSERT INTO "Other".t VALUES (1, 'glad', ROW('Oslo'));
        CREATE TABLE parts (d date) PARTITION BY RANGE (d);
        CREATE TABLE parts_all PARTITION OF parts DEFAULT;
        CREATE VIEW v AS SELECT 1 AS x;
        CREATE MATERIALIZED VIEW m AS SELECT 1 AS x;
        CREATE TABLE closed (x int);
        CREATE TABLE half (shown int, withheld int);
        CREATE TABLE pg_roles (x int);
        REVOKE SELECT ON closed, half FROM reader;
        GRANT SELECT (shown) ON half TO reader;
    """)
    database = connect(target)
    assert {table.full_name: table.kind for table in database.catalog().visible_tables} == {
        "Other.t": "table",
        "half": "table",
        "parts": "partitioned table",
        "parts_all": "table",
        "public.pg_roles": "table",
        "v": "view",
        "m": "materialized view",
    }
    assert database.run("""SELECT (s).city FROM "Other".t WHERE m = 'glad'::mood""").rows == [("Oslo",)]
    assert database.run("SELECT * FROM half").columns == ["shown"]
    with pytest.raises(Refused, match=r'Did you mean "Other"\.t'):
        database.run("SELECT * FROM t")
    with pytest.raises(Refused):  # the bare name is the system's view
        database.run("SELECT * FROM pg_roles")
