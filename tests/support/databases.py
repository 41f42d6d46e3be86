"""The same script on any engine, with a way past salesagent to see what is really there."""

import hashlib
import json
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import duckdb

from salesagent.files import replacing

TODAY = date(2027, 1, 2)
CASES = Path(__file__).parent.parent / "cases"
SHOP = (CASES / "guard-schema.sql").read_text(encoding="utf-8")


def read_cases(name):
    return [json.loads(line) for line in (CASES / name).read_text(encoding="utf-8").splitlines()]


@dataclass
class SqliteDatabase:
    path: Path

    def url(self):
        return str(self.path)

    def execute(self, sql):
        with closing(sqlite3.connect(self.path, isolation_level=None)) as connection:
            try:
                return connection.execute(sql).fetchall()
            except sqlite3.ProgrammingError:  # several statements
                connection.executescript(f"BEGIN; {sql}; COMMIT")
                return None


def create_sqlite(path, script):
    database = SqliteDatabase(path)
    database.execute(script)
    return database


@dataclass
class DuckdbDatabase:
    path: Path

    def url(self):
        return str(self.path)

    def execute(self, sql):
        """A write goes to a copy that then takes the file's place, because a reader may have the file open."""
        if [statement.type for statement in duckdb.extract_statements(sql)] == [duckdb.StatementType.SELECT]:
            with duckdb.connect(self.path, read_only=True) as connection:
                return connection.execute("SET TimeZone = 'UTC'").execute(sql).fetchall()
        with replacing(self.path) as scratch:
            if self.path.exists():
                shutil.copy(self.path, scratch)
            with duckdb.connect(scratch, config={"default_block_size": 16_384}) as connection:
                connection.execute(f"SET TimeZone = 'UTC'; BEGIN; {sql}\n; COMMIT")
        return None


def create_duckdb(path, script):
    database = DuckdbDatabase(path)
    database.execute(without_self_references(script))
    return database


def without_self_references(script):
    """DuckDB does not let a row refer to another of the same INSERT."""
    return re.sub(r"(CREATE TABLE (\w+) [^;]*?) REFERENCES \2\b( ?\(\w+\))?", r"\1", script)


def checksum(database):
    """Of a file's whole folder, or of a PostgreSQL database's relations, rows and rights."""
    if isinstance(database, SqliteDatabase | DuckdbDatabase):
        state = [(file.name, file.read_bytes()) for file in sorted(database.path.parent.iterdir())]
    else:
        relations = database.execute(
            "SELECT oid::regclass::text, relkind, relacl::text FROM pg_class WHERE oid >= 16384 ORDER BY 1"
        )
        state = [relations, database.execute("SELECT oid FROM pg_largeobject_metadata")] + [
            database.execute(f"SELECT t::text FROM (SELECT * FROM {name}) t ORDER BY 1")
            for name, kind, _ in relations
            if kind in "rS"
        ]
    return hashlib.sha256(repr(state).encode()).hexdigest()


def counting_to(number):
    """A FROM item `n`, whose column `i` counts from 1, on any engine."""
    return f"(WITH RECURSIVE c (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i < {number}) SELECT i FROM c) n"


ENDLESS = "WITH RECURSIVE c (i) AS (SELECT 1 UNION ALL SELECT i % 7 + 1 FROM c) SELECT count(*) FROM c"
