"""Empty databases to fill, one class for each engine."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

import sqlalchemy
from sqlalchemy import URL, Connection
from sqlalchemy.exc import DBAPIError

from salesagent.database.urls import locate
from salesagent.errors import DatabaseError, Refused
from salesagent.files import replacing
from salesagent.results import Row

_NEEDS_RIGHTS = " Use a login that may make this change: for a role, a superuser, or an owner with CREATEROLE."


class Target(ABC):
    @abstractmethod
    def filling(self) -> AbstractContextManager[Connection]:
        """A writable connection whose work is kept only if the block succeeds. Refuses a target with tables."""

    @abstractmethod
    def insert(self, connection: Connection, table: str, rows: Sequence[Row]) -> None: ...


def target_at(name: str) -> Target:
    location = locate(name)
    return SqliteTarget(location) if isinstance(location, Path) else PostgresTarget(location)


def _not_empty(name: object) -> Refused:
    return Refused(f"{name} already holds data, and is left as it is. Name a new file or an empty database.")


class SqliteTarget(Target):
    def __init__(self, path: Path, *, replace: bool = False) -> None:
        self._path = path
        self._replace = replace

    @contextmanager
    def filling(self) -> Iterator[Connection]:
        try:
            self._check_empty()
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._path) as scratch:
                url = URL.create("sqlite", database=str(scratch))
                with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).begin() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = OFF")  # a failed scratch file is thrown away
                    yield connection
                self._check_empty()
        except (OSError, DBAPIError) as error:
            reason = error.strerror if isinstance(error, OSError) else error.orig
            raise DatabaseError(f"Cannot write {self._path}: {reason}. Choose a folder with room and rights.") from None

    def insert(self, connection: Connection, table: str, rows: Sequence[Row]) -> None:
        connection.exec_driver_sql(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", list(rows))

    def _check_empty(self) -> None:
        if self._replace or not self._path.exists():
            return
        try:
            with closing(sqlite3.connect(f"{self._path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
                if connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                    raise _not_empty(self._path)
        except sqlite3.Error:  # some other kind of file
            raise _not_empty(self._path) from None


class PostgresTarget(Target):
    def __init__(self, url: URL) -> None:
        self._url = url

    @contextmanager
    def filling(self) -> Iterator[Connection]:
        from salesagent.database.postgres.catalog import read_catalog

        with administering(self._url) as connection:
            if read_catalog(connection).tables:
                raise _not_empty(f"The database {self._url.database}")
            yield connection

    def insert(self, connection: Connection, table: str, rows: Sequence[Row]) -> None:
        import psycopg

        driver = connection.connection.driver_connection
        assert driver
        try:
            with driver.cursor() as cursor, cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        except psycopg.Error as error:
            raise DatabaseError(f"PostgreSQL could not load {table}: {error}") from None


@contextmanager
def administering(url: URL) -> Iterator[Connection]:
    """One writable PostgreSQL transaction."""
    from salesagent.database.postgres.engine import create_pool, explain

    try:
        with create_pool(url, poolclass=sqlalchemy.NullPool).begin() as connection:
            yield connection
    except DBAPIError as error:
        advice = _NEEDS_RIGHTS if getattr(error.orig, "sqlstate", "") == "42501" else ""
        raise DatabaseError(f"{explain(error, url)}{advice}") from None
