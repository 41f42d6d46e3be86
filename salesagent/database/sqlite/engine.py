"""A SQLite file, opened so that nothing can be written to it or beside it.

It uses the driver alone: loading SQLAlchemy would take a quarter of an answer's time.
"""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from uuid import uuid4

from salesagent.cancel import CancelToken
from salesagent.database.catalog import Catalog, Table
from salesagent.database.engine import Engine, Fetch, Grain, Snapshot
from salesagent.database.local_files import LOCK_WAIT_SECONDS, WHAT_DB_TAKES, file_stamp, require_file
from salesagent.database.sqlite.catalog import read_catalog
from salesagent.database.sqlite.dates import DATE_FUNCTIONS
from salesagent.database.sqlite.dialect import SQLITE
from salesagent.errors import DatabaseError, QueryError, SalesAgentError
from salesagent.results import Row
from salesagent.settings import Settings

_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE, sqlite3.SQLITE_TRANSACTION}
_LOOKUP_PRAGMAS = {"foreign_key_list", "index_info", "index_list", "table_xinfo"}
# Only without a value. Full-text tables ask for some of them.
_STATUS_PRAGMAS = {"data_version", "journal_mode", "page_size", "table_list"}
_UNSAFE_FUNCTIONS = {"fts3_tokenizer", "load_extension"}
_SAMPLE_RUNS = 20


def _authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    """`mode=ro` alone still lets ATTACH and VACUUM INTO create files, and allows temporary tables."""
    if action == sqlite3.SQLITE_UPDATE and first == "sqlite_master":
        return sqlite3.SQLITE_IGNORE  # asked for, and never done, when json_each is first used
    if action == sqlite3.SQLITE_FUNCTION:
        allowed = second not in _UNSAFE_FUNCTIONS
    elif action == sqlite3.SQLITE_PRAGMA:
        allowed = first in _LOOKUP_PRAGMAS or (first in _STATUS_PRAGMAS and second is None)
    else:
        allowed = action in _READS
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


class _Connection(sqlite3.Connection):
    open_queries = 0  # several only in a snapshot
    is_stopping = False
    is_closed = False

    def stop(self) -> None:
        """An interrupt would also end the queries whose rows are still being read."""
        self.is_stopping = True
        if self.open_queries == 1:
            self.interrupt()

    def close(self) -> None:
        self.is_closed = True
        super().close()


class SqliteEngine(Engine[_Connection]):
    dialect = SQLITE
    _driver_error = sqlite3.Error

    def __init__(self, path: Path, settings: Settings) -> None:
        self._path = path.expanduser().resolve()
        self._settings = settings
        super().__init__(path.name, str(self._path))

    def close(self) -> None:
        """A connection for each query costs little, holds no lock while idle, and sees a replaced file."""

    @contextmanager
    def _transaction(self) -> Iterator[_Connection]:
        with self._explaining(), closing(self._open()) as connection:
            self._restrict(connection)
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._explain(error) from None

    def _open(self) -> _Connection:
        require_file(self._path)
        return sqlite3.connect(
            f"{self._path.as_uri()}?mode=ro",
            uri=True,
            factory=_Connection,
            timeout=min(LOCK_WAIT_SECONDS, self._settings.query_timeout),
            isolation_level=None,
            check_same_thread=False,
        )

    def _restrict(self, connection: _Connection) -> None:
        connection.text_factory = partial(str, encoding="utf-8", errors="replace")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, min(self._settings.max_result_bytes, 10**9))
        for name, (arguments, function) in DATE_FUNCTIONS.items():
            connection.create_function(name, arguments, function, deterministic=True)
        connection.execute("PRAGMA query_only = ON")
        connection.set_authorizer(_authorize)
        # Python handles Ctrl-C only while Python code runs; the KeyboardInterrupt aborts the query.
        connection.set_progress_handler(lambda: connection.is_stopping, 200_000)

    @contextmanager
    def _start(self, connection: _Connection, sql: str) -> Iterator[tuple[list[str], Fetch]]:
        with closing(connection.execute(sql)) as cursor:
            yield [column[0] for column in cursor.description or ()], cursor.fetchmany

    @contextmanager
    def execute(
        self, connection: _Connection, sql: str, seconds: float, cancel: CancelToken
    ) -> Iterator[tuple[list[str], Iterator[list[Row]]]]:
        connection.open_queries += 1
        try:
            with super().execute(connection, sql, seconds, cancel) as result:
                yield result
        finally:
            connection.open_queries -= 1
            connection.is_stopping = False

    def _interrupter(self, connection: _Connection) -> Callable[[], None]:
        return connection.stop

    @contextmanager
    def _freeze(self) -> Iterator[Snapshot[_Connection] | None]:
        """One read transaction, whose queries take turns. Outside WAL mode it would lock writers out."""
        turn = threading.RLock()

        @contextmanager
        def transaction() -> Iterator[_Connection]:
            with turn, self._explaining():
                if connection.is_closed or not connection.in_transaction:
                    raise DatabaseError(f"The snapshot of {self.label} has ended. Try again.")
                yield connection

        before = self._data_stamp()
        with self._transaction() as connection:
            self.schema_stamp(connection)  # the first read fixes what the transaction sees
            if connection.execute("PRAGMA journal_mode").fetchone() == ("wal",):
                try:
                    yield Snapshot(transaction, before if before == self._data_stamp() else uuid4().hex)
                finally:
                    with turn:
                        connection.close()
                return
        yield None

    def _explain(self, error: sqlite3.Error) -> SalesAgentError | KeyboardInterrupt:
        code = getattr(error, "sqlite_errorcode", 0)
        match code & 0xFF:
            case sqlite3.SQLITE_INTERRUPT:  # the watchdog did not, so Ctrl-C did
                return KeyboardInterrupt()
            case sqlite3.SQLITE_NOTADB:
                problem = f"is not a SQLite database or a DuckDB one, or is encrypted. {WHAT_DB_TAKES}"
            case sqlite3.SQLITE_CORRUPT:
                problem = "is damaged. Restore it from a backup"
            case sqlite3.SQLITE_BUSY:
                problem = "is locked by a program that is writing to it. Try again when that has finished"
            case sqlite3.SQLITE_READONLY if code == sqlite3.SQLITE_READONLY_ROLLBACK:
                problem = "holds an unfinished write. Open it once with the program that owns it"
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_IOERR | sqlite3.SQLITE_READONLY if (
                code != sqlite3.SQLITE_READONLY
            ):
                problem = (
                    f"cannot be read ({error}). Check its permissions; "
                    "a database in WAL mode also needs a folder in which SQLite may keep its index file"
                )
            case sqlite3.SQLITE_TOOBIG:
                limit = self._settings.max_result_bytes
                return QueryError(f"A value is larger than {limit:,} bytes. Select less, or raise max_result_bytes.")
            case _ if "user-defined function" in str(error):
                # SQLite keeps neither the exception nor the value. Ctrl-C can land here too.
                return QueryError(f"A value does not fit one of {', '.join(DATE_FUNCTIONS)}. Check its format.")
            case _:
                return QueryError(f"SQLite could not run the query: {error}")
        return DatabaseError(f"{self._path} {problem}.")

    def schema_stamp(self, connection: _Connection) -> str:
        # Not schema_version, which a replaced file may share.
        return str(hash(tuple(connection.execute("SELECT sql FROM sqlite_master"))))

    def _data_stamp(self) -> str:
        return file_stamp(self._path, "-wal")

    def read_catalog(self, connection: _Connection) -> Catalog:
        return read_catalog(connection)

    def check_login(self, connection: _Connection) -> str:
        return "SQLite has no roles; the file is opened read-only"

    def sample_sql(self, table: Table, columns: str, size: int, rows: int) -> str:
        name = self.dialect.quote_table(table)
        if not _shows_its_rowid(table):
            return f"SELECT {columns} FROM {name} LIMIT {size}"
        low, high, run = f"(SELECT min(rowid) FROM {name})", f"(SELECT max(rowid) FROM {name})", size // _SAMPLE_RUNS
        runs = [
            f"WHERE rowid >= {low} + ({high} - {low}) / {_SAMPLE_RUNS} * {n} ORDER BY rowid"
            for n in range(_SAMPLE_RUNS - 1)
        ]
        return " UNION ALL ".join(
            f"SELECT * FROM (SELECT {columns} FROM {name} {rest} LIMIT {run})"
            for rest in [*runs, "ORDER BY rowid DESC"]
        )

    def size_sql(self, table: Table) -> str | None:
        name = self.dialect.quote_table(table)
        span = f"SELECT (SELECT max(rowid) FROM {name}) - (SELECT min(rowid) FROM {name}) + 1"
        return span if _shows_its_rowid(table) else None

    def period_label_sql(self, moment: str, grain: Grain, later_months: int, week_start: int) -> str:
        if grain == "day":
            return f"date({moment})"
        if grain == "week":
            return f"date({moment}, '-6 days', 'weekday {(week_start + 1) % 7}')"
        if later_months:
            moment += f", 'start of month', '{later_months} months'"
        if grain == "quarter":
            return f"strftime('%Y-Q', {moment}) || ((strftime('%m', {moment}) + 2) / 3)"
        return f"strftime('{'%Y-%m' if grain == 'month' else '%Y'}', {moment})"

    def widened_sql(self, column: str, own: str, types: list[str]) -> str:
        return column

    def local_time_sql(self, moment: str, zone: str) -> str:
        if zone != "UTC":
            return f"timezone({self.dialect.literal(zone)}, {moment})"
        return f"coalesce(datetime({moment}), timezone('UTC', {moment}))"  # SQLite's own reads only +01:00 and Z


def _shows_its_rowid(table: Table) -> bool:
    """It is hidden with the primary key, whose other name it may be."""
    return table.has_rowid and not any(column.hidden and column.name in table.primary_key for column in table.columns)
