"""A PostgreSQL database, written in one transaction."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

import psycopg
import sqlalchemy
from sqlalchemy import URL, Connection
from sqlalchemy.exc import DBAPIError

from salesagent.database.catalog import Table
from salesagent.database.postgres.catalog import read_catalog
from salesagent.database.postgres.engine import create_pool, explain
from salesagent.errors import DatabaseError, redact
from salesagent.files import digest
from salesagent.quoting import column_list, literal, quoted
from salesagent.results import Row
from salesagent.warehouse.scratch import Scratch, path_text
from salesagent.warehouse.staged_table import StagedTable, currency_in
from salesagent.warehouse.targets.base import Target, Writer
from salesagent.warehouse.targets.connected import ConnectedWriter

_NEEDS_RIGHTS = " Use a login that may make this change: for a role, a superuser, or an owner with CREATEROLE."
_CHUNK_BYTES = 1 << 20
_ONE_AT_A_TIME = "SELECT pg_advisory_xact_lock(hashtext('salesagent import'))"
_READERS = """
SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
FROM pg_class, aclexplode(relacl) WHERE oid = {}::regclass AND privilege_type = 'SELECT'
"""


class PostgresWriter(ConnectedWriter):
    types: ClassVar = {
        "BIGINT": "bigint",
        "DECIMAL": "numeric",
        "DOUBLE": "double precision",
        "VARCHAR": "text",
        "BLOB": "bytea",
        "TIMESTAMP": "timestamp without time zone",
    }

    def tables(self) -> list[Table]:
        return read_catalog(self.connection).tables

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        with self._copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)

    def replace(self, pairs: Sequence[tuple[StagedTable, Table | None]]) -> None:
        """A table with the same columns is emptied and filled: readers need not wait, and views on it stay."""
        kept = {staged.name for staged, old in pairs if old and self._is_alike(staged, old)}
        if any(old and staged.name not in kept and staged.primary_key for staged, old in pairs):
            kept.clear()  # the keys that lead to that table must go with it
        grants = []
        for staged, old in reversed(pairs):
            if staged.name in kept:
                self.execute(f"DELETE FROM {quoted(staged.name)}")
            elif old:
                readers = self.execute(_READERS.format(literal(quoted(old.name))))
                grants += [f"GRANT SELECT ON {quoted(staged.name)} TO {reader}" for (reader,) in readers]
                self.execute(f"DROP TABLE {quoted(old.name)}")
        for staged, old in pairs:
            if old and staged.name in kept:
                self._load(quoted(staged.name), staged, frozen=False)
                stale = {column.name: "" for column in old.columns if currency_in(column.comment)}
                self.note_currencies(staged.name, stale | staged.currencies)
            else:
                self.create(staged)
        for grant in grants:
            self.execute(grant)

    def _is_alike(self, staged: StagedTable, old: Table) -> bool:
        new = [(name, self._type(type_).lower()) for name, type_ in staged.columns.items()]
        return staged.name == old.name and new == [(column.name, column.type) for column in old.columns]

    def _load(self, table: str, staged: StagedTable, frozen: bool = True) -> None:
        """`frozen` shows a new table's rows to a reader whose snapshot is older, who would else find it empty."""
        values = [
            f"'\\x' || hex({quoted(name)})" if type_ == "BLOB" else quoted(name)
            for name, type_ in staged.columns.items()
        ]
        file = self.scratch.new_file()
        select = f"SELECT {', '.join(values)} FROM {staged.sql_name}"
        self.scratch.execute(f"COPY ({select}) TO {literal(path_text(file))} (HEADER false, FORCE_QUOTE *)")
        statement = f"COPY {table} ({column_list(staged.columns)}) FROM STDIN (FORMAT csv, FREEZE {frozen})"
        with file.open("rb") as rows, self._copy(statement) as copy:
            while chunk := rows.read(_CHUNK_BYTES):
                copy.write(chunk)
                self.scratch.advance(rows.tell() / file.stat().st_size)
        file.unlink()
        self.execute(f"ANALYZE {table}")

    @contextmanager
    def _copy(self, statement: str) -> Iterator[psycopg.Copy]:
        driver: Any = self.connection.connection.driver_connection
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            yield copy


class PostgresTarget(Target):
    def __init__(self, url: URL, home: Path) -> None:
        self._url = url
        self.label = redact(url.render_as_string())
        self.path = home / "imports" / digest(self.label, 12)

    @contextmanager
    def _writer(self, scratch: Scratch) -> Iterator[Writer]:
        with administering(self._url) as connection:
            writer = PostgresWriter(scratch, connection)
            writer.execute(_ONE_AT_A_TIME)
            yield writer


@contextmanager
def administering(url: URL) -> Iterator[Connection]:
    """One writable PostgreSQL transaction."""
    try:
        with create_pool(url, poolclass=sqlalchemy.NullPool).begin() as connection:
            yield connection
    except DBAPIError as error:
        advice = _NEEDS_RIGHTS if getattr(error.orig, "sqlstate", "") == "42501" else ""
        raise DatabaseError(f"{explain(error, url)}{advice}") from None
