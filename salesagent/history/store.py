"""The file that holds the history, which several processes may use at once."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from salesagent.errors import SalesAgentError
from salesagent.files import create_private
from salesagent.migrating import migrate

REVISION = "0001"  # the newest migration, named here so that an ordinary start need not load Alembic
_BUSY_SECONDS = 10


class HistoryError(SalesAgentError):
    """The history cannot be read or written."""


class Store:
    """Opens the file on first use. Safe to share between threads."""

    def __init__(self, home: Path) -> None:
        self.path = home / "history" / "history.sqlite"
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._file: int | None = None  # that the connection has open

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                if not self._connection or self._file != self._identity():  # or turns would go to a deleted file
                    self._disconnect()
                    self._connection, self._file = self._open(), self._identity()
                with self._connection:
                    yield self._connection
        except (OSError, sqlite3.Error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            is_damaged = getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB")
            fix = (
                "Move it away to start a new one"
                if is_damaged
                else "Set SALESAGENT_HOME to a folder with room and rights"
            )
            raise HistoryError(f"Cannot use the history in {self.path}: {reason}. {fix}.") from None

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _identity(self) -> int | None:
        return self.path.stat().st_ino if self.path.exists() else None

    def _open(self) -> sqlite3.Connection:
        create_private(self.path)
        connection = sqlite3.connect(self.path, _BUSY_SECONDS, isolation_level="IMMEDIATE", check_same_thread=False)
        try:
            _use_write_ahead_log(connection)
            # With that log, a commit survives a kill without waiting for the disk.
            connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            if (_revision(connection) or _create(connection)) != REVISION:
                self._migrate()
        except BaseException:
            connection.close()
            raise
        return connection

    def _migrate(self) -> None:
        import sqlalchemy
        from alembic.util import CommandError

        url = sqlalchemy.URL.create("sqlite", database=str(self.path))
        engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, connect_args={"timeout": _BUSY_SECONDS})
        try:
            with engine.begin() as connection:
                # Of two runs, the second waits here, and then finds nothing to do.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                migrate("history", connection)
        except CommandError:
            raise HistoryError(f"A later salesagent wrote the history in {self.path}. Upgrade salesagent.") from None
        except sqlalchemy.exc.DBAPIError as error:
            raise error.orig or error from None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """SQLite does not wait for a lock here, as it does elsewhere."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _create(connection: sqlite3.Connection) -> str | None:
    """Give an empty file the newest schema, and return the file's revision."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")  # of two first runs, the second waits here
        if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            for statement in Path(__file__).with_name("schema.sql").read_text("utf-8").split(";"):
                connection.execute(statement)
            connection.execute("INSERT INTO alembic_version VALUES (?)", [REVISION])
    return _revision(connection)


def _revision(connection: sqlite3.Connection) -> str | None:
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchone():
        return None
    return next((version for (version,) in connection.execute("SELECT version_num FROM alembic_version")), None)
