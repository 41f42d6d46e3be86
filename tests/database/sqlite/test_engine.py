import sqlite3
from contextlib import closing

import pytest

from salesagent import DatabaseError, QueryError, Refused, UsageError
from tests.support.databases import create_sqlite

ONE_ROW = "CREATE TABLE t (x); INSERT INTO t VALUES (1)"


@pytest.mark.parametrize("form", ["{}", "sqlite:///{}"])
def test_a_missing_file_is_an_error_and_is_not_created(tmp_path, connect, form):
    with pytest.raises(DatabaseError, match="does not exist"):
        connect(form.format(tmp_path / "missing.sqlite"))
    assert list(tmp_path.iterdir()) == []


def test_another_kind_of_file_is_named_as_such(tmp_path, connect):
    (tmp_path / "notes.txt").write_text("not a database, though long enough to have a header" * 3)
    with pytest.raises(DatabaseError, match="not a SQLite database"):
        connect(str(tmp_path / "notes.txt"))
    with pytest.raises(DatabaseError, match="is a folder"):
        connect(str(tmp_path))
    with pytest.raises(UsageError, match="in-memory"):
        connect("sqlite://")


def test_a_path_may_hold_uri_characters(tmp_path, connect):
    assert connect(create_sqlite(tmp_path / "a b?mode=rwc#50%é.db", ONE_ROW)).run("SELECT x FROM t").rows == [(1,)]


def test_a_wal_database_in_use_reads_what_is_committed(tmp_path, connect):
    target = create_sqlite(tmp_path / "live.db", ONE_ROW)
    with closing(sqlite3.connect(target.path, isolation_level=None)) as owner:
        owner.executescript("PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; INSERT INTO t VALUES (2)")
        database = connect(target)
        owner.executescript("BEGIN; INSERT INTO t VALUES (4)")
        assert database.run("SELECT sum(x) FROM t").rows == [(3,)]
        owner.execute("COMMIT")
        assert database.run("SELECT sum(x) FROM t").rows == [(7,)]


def test_a_locked_file_is_named_as_such(tmp_path, connect):
    target = create_sqlite(tmp_path / "busy.db", ONE_ROW)
    database = connect(target, query_timeout=0.1)
    with closing(sqlite3.connect(target.path, isolation_level=None)) as owner:
        owner.execute("BEGIN EXCLUSIVE")
        with pytest.raises(DatabaseError, match="locked by a program"):
            database.run("SELECT x FROM t")


def test_a_replaced_file_is_read_anew(tmp_path, connect):
    target = create_sqlite(tmp_path / "a.db", ONE_ROW)
    database = connect(target)
    create_sqlite(tmp_path / "b.db", "CREATE TABLE u (y); INSERT INTO u VALUES (2)").path.replace(target.path)
    assert database.run("SELECT y FROM u").rows == [(2,)]


def test_odd_contents_do_not_stop_the_rest(tmp_path, connect):
    script = """
        CREATE TABLE t (x TEXT REFERENCES nowhere (id)); INSERT INTO t VALUES (CAST(x'41ff' AS TEXT));
        CREATE TABLE gone (y); CREATE VIEW broken AS SELECT y FROM gone; DROP TABLE gone;
        CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('hello')
    """
    database = connect(create_sqlite(tmp_path / "odd.db", script))
    assert [table.name for table in database.catalog().tables] == ["notes", "t"]
    assert database.run("SELECT x FROM t").rows == [("A\ufffd",)]
    assert database.run("SELECT body FROM notes WHERE body MATCH 'hello'").rows == [("hello",)]
    with pytest.raises(Refused):
        database.run("SELECT * FROM notes_content")


def test_a_huge_value_is_stopped(shop_on, connect):
    sql = "WITH RECURSIVE c (s) AS (SELECT 'x' UNION ALL SELECT s || s FROM c) SELECT max(length(s)) FROM c"
    with pytest.raises(QueryError, match="max_result_bytes"):
        connect(shop_on("sqlite")).run(sql)
