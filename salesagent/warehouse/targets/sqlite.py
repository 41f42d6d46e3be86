"""A SQLite file."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, ClassVar, cast

import sqlalchemy

from salesagent.database.catalog import Table
from salesagent.database.sqlite.catalog import read_catalog
from salesagent.errors import Refused
from salesagent.quoting import quoted
from salesagent.results import Row
from salesagent.warehouse.scratch import Scratch
from salesagent.warehouse.staged_table import ZONED, StagedTable, family
from salesagent.warehouse.targets.base import FileTarget, Writer
from salesagent.warehouse.targets.connected import ConnectedWriter

_AS_STORED = {
    "DECIMAL": "CAST(CAST({} AS VARCHAR) AS DOUBLE)",  # through text, which gives the nearest double
    "DATE": "CAST({} AS VARCHAR)",
    "TIMESTAMP": "CAST({} AS VARCHAR)",
    ZONED: "CAST(make_timestamp(epoch_us({})) AS VARCHAR) || '+00:00'",
}


class SqliteWriter(ConnectedWriter):
    has_comments = False
    # REAL and not NUMERIC, which would store 10.00 as an integer and then divide it like one.
    types: ClassVar = {"BIGINT": "INTEGER", "DECIMAL": "REAL", "DOUBLE": "REAL", "VARCHAR": "TEXT", ZONED: "TIMESTAMP"}

    def tables(self) -> list[Table]:
        return read_catalog(cast(sqlite3.Connection, self.connection.connection.driver_connection)).tables

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        self.connection.exec_driver_sql(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", list(rows))

    def widen(self, table: str, column: str, type_: str) -> None:
        """A column of any declared type holds finer values too."""

    def start_column_afresh(self, table: str, column: str, type_: str) -> None:
        """SQLite cannot change a column's type, and one of text would turn numbers into text."""
        self.execute(f"ALTER TABLE {quoted(table)} DROP COLUMN {quoted(column)}")
        self.execute(f"ALTER TABLE {quoted(table)} ADD COLUMN {quoted(column)} {self._type(type_)}")

    def _load(self, table: str, staged: StagedTable) -> None:
        values = [_AS_STORED.get(family(type_), "{}").format(quoted(name)) for name, type_ in staged.columns.items()]
        for (name, type_), value in zip(staged.columns.items(), values, strict=True):
            if family(type_) == "DECIMAL":
                lossy = f"TRY_CAST(CAST({value} AS VARCHAR) AS {type_}) IS DISTINCT FROM {quoted(name)}"
                long = f"length(CAST({quoted(name)} AS VARCHAR)) > 15"
                sql = f"SELECT {quoted(name)} FROM {staged.sql_name} WHERE {long} AND {lossy} LIMIT 1"
                if found := self.scratch.execute(sql):
                    raise Refused(
                        f"SQLite keeps 15 digits of a number, and {name} holds {found[0][0]}. Import into DuckDB."
                    )
        for batch in self.scratch.batches(f"SELECT {', '.join(values)} FROM {staged.sql_name}", staged.summary.rows):
            self.insert(table, batch)


class SqliteTarget(FileTarget):
    @contextmanager
    def _writer(self, scratch: Scratch) -> Iterator[Writer]:
        built = scratch.folder / "built.sqlite"
        with ExitStack() as stack:
            if self._has_data():
                driver = stack.enter_context(_connect(self.path))
                # With a write-ahead log, readers and a kill do no harm, while a new file would not match the log.
                if self._journal_mode(driver) == "wal":
                    with _transaction(driver, scratch) as writer:
                        yield writer
                    return
                driver.execute("BEGIN IMMEDIATE")  # other writers wait, or their rows would be lost
                with _connect(self.path) as source, _connect(built) as copy:
                    source.backup(copy)
            with _connect(built) as driver:
                driver.execute("PRAGMA journal_mode = OFF")  # a failed copy is thrown away
                with _transaction(driver, scratch) as writer:
                    yield writer
        self._swap_in(built)

    def _journal_mode(self, driver: sqlite3.Connection) -> Any:
        try:
            return driver.execute("PRAGMA journal_mode").fetchone()[0]
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
                raise
            raise Refused(f"{self.label} is not a database, and is left as it is. Name a new file.") from None


def _connect(path: Path) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(path, isolation_level=None))


@contextmanager
def _transaction(driver: sqlite3.Connection, scratch: Scratch) -> Iterator[Writer]:
    with sqlalchemy.create_engine("sqlite://", creator=lambda: driver, poolclass=sqlalchemy.NullPool).begin() as opened:
        opened.exec_driver_sql("BEGIN IMMEDIATE")
        yield SqliteWriter(scratch, opened)
