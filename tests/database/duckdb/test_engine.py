import shutil
import subprocess
import sys
import time
from datetime import date

import duckdb
import pytest

from salesagent import DatabaseError, QueryError, Refused
from salesagent.database.duckdb import instance
from salesagent.database.sqlite.dates import to_date
from tests.support.databases import SHOP, checksum, create_duckdb, create_sqlite

COUNT = "SELECT count(*) FROM orders"
WRITER = (
    "import duckdb, sys; c = duckdb.connect(sys.argv[1]); c.execute('DELETE FROM orders'); print(flush=True); input()"
)


@pytest.fixture
def shop(shop_on):
    return shop_on("duckdb")


@pytest.mark.parametrize(
    "name", ["shop.db", "shop.sqlite", "shop", "o'brien – 売上.duckdb", "memory.duckdb", "main.ddb"]
)
def test_a_file_is_known_by_its_contents(shop, tmp_path, connect, name):
    shutil.copy(shop.path, tmp_path / name)
    for target in (str(tmp_path / name), f"duckdb:///{tmp_path / name}"):
        assert connect(target).run(COUNT).rows == [(7,)]
    assert connect(create_sqlite(tmp_path / "other.duckdb", SHOP)).dialect.title == "SQLite"


def test_a_missing_or_damaged_file_is_named_and_left_as_it_is(shop, tmp_path, connect):
    with pytest.raises(DatabaseError, match=r"absent\.duckdb does not exist"):
        connect(str(tmp_path / "absent.duckdb"))
    (tmp_path / "cut.duckdb").write_bytes(shop.path.read_bytes()[:13_000])
    (tmp_path / "empty.duckdb").touch()
    for name in ("cut.duckdb", "empty.duckdb"):
        with pytest.raises(DatabaseError, match=f"{name} cannot be read"):
            connect(str(tmp_path / name))
    assert sorted(file.stat().st_size for file in tmp_path.iterdir()) == [0, 13_000]


def test_a_replaced_file_shows_at_the_next_query_while_an_older_one_reads_on(create_on, connect):
    target = create_on("duckdb", "CREATE TABLE orders AS FROM range(900000)")
    database = connect(target)
    with duckdb.connect(target.path, read_only=True), database.stream("FROM orders") as (_, _, batches):
        first = next(batches)
        target.execute("DELETE FROM orders WHERE range > 0")
        assert database.run(COUNT).rows == connect(target).run(COUNT).rows == [(1,)]
        assert len(first) + sum(map(len, batches)) == 900_000


def test_an_idle_reader_lets_a_writer_in_and_is_told_of_its_lock(create_on, connect, monkeypatch):
    monkeypatch.setattr(instance, "_LINGER_SECONDS", 0.01)
    target = create_on("duckdb", SHOP)
    database = connect(target, query_timeout=0.5)
    time.sleep(0.2)
    with subprocess.Popen([sys.executable, "-c", WRITER, target.path], stdin=-1, stdout=-1) as writer:
        assert writer.stdout.readline()
        with pytest.raises(DatabaseError, match="locked by a program that has it open for writing"):
            database.run(COUNT)
        writer.kill()  # which leaves its work in the log
    before = checksum(target)
    assert database.run(COUNT).rows == [(0,)]
    assert checksum(target) == before


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELECT count(DISTINCT i) FROM range(100000000) t(i)", "max_query_memory"),
        ("SELECT repeat('x', 1000000) FROM range(2000)", "max_query_memory"),
        ("SELECT length(repeat('x', 2000000000))", "max_query_memory"),
        ("SELECT 'x'.lpad(2000000000, 'y').length()", "max_query_memory"),
        ("SELECT length(" + "replace(" * 4 + "'x'" + f", 'x', '{'x' * 100}')" * 4 + ")", "max_query_memory"),
        ("SELECT repeat('x', 5000).replace('x', repeat('y', 5000)).length()", "max_query_memory"),
        ("SELECT len(range(1000000000))", "max_query_memory"),
        ("SELECT len(generate_series(DATE '2000-01-01', DATE '2025-01-01', INTERVAL 1 SECOND))", "max_query_memory"),
        ("SELECT format('{:>900000000}', 'a')", "widths below"),
        ("SELECT printf('%*d', 900000000, 1)", "widths below"),
    ],
)
def test_memory_is_capped_and_nothing_spills(shop, connect, monkeypatch, sql, message):
    monkeypatch.chdir(shop.path.parent)
    database, before = connect(shop, max_query_memory=50_000_000), checksum(shop)
    with pytest.raises((QueryError, Refused), match=message):
        database.run(sql)
    assert checksum(shop) == before
    assert database.run(COUNT).rows == [(7,)]


def test_replace_is_held_only_to_what_it_really_grows_by(create_on, connect):
    target = create_on("duckdb", "CREATE TABLE notes AS SELECT repeat('x', 50000) || 'y' AS long, 'a-b' AS short")
    calls = [
        "length(replace(long, 'x', 'z'))",
        "replace(short, '-', repeat('.', 3000)).length()",
        "replace(" * 30 + "short" + ", '', 'z')" * 30,
        "replace(short, (SELECT '-'), NULL)",
    ]
    database = connect(target, max_query_memory=50_000_000)
    assert database.run(f"SELECT {', '.join(calls)} FROM notes").rows == [(50_001, 3_002, "a-b", None)]


def test_a_view_over_a_file_is_closed_and_spoils_nothing_else(tmp_path, analyst_on):
    (tmp_path / "private.csv").write_text("amount,sold_on\n5,2026-01-01\n")
    analyst = analyst_on(
        create_duckdb(tmp_path / "a.duckdb", f"{SHOP} CREATE VIEW sales AS FROM '{tmp_path}/private.csv'")
    )
    with pytest.raises(QueryError, match="reads a file"):
        analyst.sql("FROM sales")
    assert analyst.ask("how many orders").status == "answered"


def test_a_macro_in_the_file_is_never_called(create_on, connect):
    names = ("lower", "count_star", '"+"', "own", "o.upper", '"date"', '"ifnull"')
    macros = "".join(f"CREATE MACRO {name}() AS 'macro', (a) AS 'macro', (a, b) AS 'macro';" for name in names)
    database = connect(create_on("duckdb", f"CREATE SCHEMA o; {SHOP} {macros} CREATE MACRO abs(a) AS TABLE SELECT 1"))
    assert database.run("SELECT lower('A'), count(*), 1 + 1, upper('a') FROM orders").rows == [("a", 7, 2, "A")]
    for call in (
        "own()",
        "o.upper('a')",
        "shop.lower('A')",
        "shop.main.lower('A')",
        '"date"(1)',
        '"ifnull"(1, 2)',
        "(FROM abs(1))",
    ):
        with pytest.raises(Refused):
            database.run(f"SELECT {call}, #1 FROM orders")


def test_schemas_keys_and_comments_are_read(tmp_path, connect):
    built = create_duckdb(
        tmp_path / "new.duckdb",
        """CREATE SCHEMA shop;
            CREATE TABLE shop.a (Id int PRIMARY KEY, code text UNIQUE, tags text[], kind ENUM ('x'), at_ timestamptz);
            CREATE TABLE shop.b (a_id int REFERENCES shop.a (ID)); COMMENT ON COLUMN shop.b.a_id IS 'whose';
            CREATE TABLE duckdb_databases (path text)""",
    )
    database = connect(str(built.path.rename(tmp_path / "shop.duckdb")))  # named as its schema is
    a, b = database.catalog().tables
    assert (a.full_name, a.primary_key, a.unique_keys) == ("shop.a", ("Id",), [("code",)])
    assert [column.kind for column in a.columns] == ["number", "text", "other", "text", "date"]
    assert (b.foreign_keys[0].target, b.foreign_keys[0].target_columns, b.columns[0].comment) == (a, ("Id",), "whose")
    assert database.run("SELECT shop.a.id FROM shop.a").rows == []


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("3/14/2025 0:00", "MM/DD/YYYY"),
        (" 14.03.25", "DD/MM/YY"),
        ("01-02-99", "dd-mm-yy"),
        ("14-MAR-2025", "DD Mon YYYY"),
        ("September 3, 2025", "Month DD YYYY"),
        ("20250314", "YYYYMMDD"),
        ("202503", "YYYYMM"),
        ("2025-03-14T10:00:00", "YYYY-MM-DD"),
        ("Mar 2025", "Mon YYYY"),
    ],
)
def test_to_date_reads_as_on_the_other_engines(shop, connect, text, layout):
    rows = connect(shop).run(f"SELECT to_date(t, '{layout}') FROM (VALUES ('{text}'), (NULL)) v (t)").rows
    assert rows == [(date.fromisoformat(to_date(text, layout)),), (None,)]


@pytest.mark.parametrize("text", ["14/03/2025", "3/14/25", "soon", ""])
def test_to_date_fails_on_what_does_not_fit(shop, connect, text):
    with pytest.raises(QueryError):
        connect(shop).run(f"SELECT to_date('{text}', 'MM/DD/YYYY')")


@pytest.mark.parametrize(
    ("columns", "row", "total"),
    [
        ("quantity int, unit_price real", "3, 19.99", 59.97),
        ("quantity int, unit_price text", "1000, '0.12345'", 123.45),
        ("quantity smallint, unit_price smallint", "300, 300", 90_000),
        ("quantity int, unit_price int", "50000, 50000", 2_500_000_000),
        ("quantity decimal(18, 6), unit_price decimal(18, 6)", "2000, 5000.5", 10_001_000),
    ],
)
def test_an_amount_loses_no_digit_to_its_type(create_on, analyst_on, columns, row, total):
    analyst = analyst_on(create_on("duckdb", f"CREATE TABLE sales ({columns}); INSERT INTO sales VALUES ({row})"))
    assert float(analyst.ask("total revenue").results[-1].rows[0][0]) == pytest.approx(total, rel=1e-12)
