"""A DuckDB file, read one SELECT at a time through DuckDB's own client."""

import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from salesagent.cancel import POLL_SECONDS, CancelToken, in_background, wait_for
from salesagent.database.catalog import Catalog, Table
from salesagent.database.duckdb.catalog import read_catalog
from salesagent.database.duckdb.dialect import DUCKDB
from salesagent.database.duckdb.instance import Instance, Instances, is_locked
from salesagent.database.engine import Engine, Fetch, Grain, Snapshot
from salesagent.errors import DatabaseError, QueryError, SalesAgentError
from salesagent.settings import Settings

T = TypeVar("T")

_LABELS = {"month": "%Y-%m", "year": "%Y"}
_SAMPLE_RUNS = 20
_MOST_DECIMALS = 8


@dataclass(frozen=True)
class Connection:
    cursor: duckdb.DuckDBPyConnection
    instance: Instance


class DuckdbEngine(Engine[Connection]):
    dialect = DUCKDB
    prefers_anti_joins = True
    _driver_error = duckdb.Error

    def __init__(self, path: Path, settings: Settings) -> None:
        self._path = path.expanduser().resolve()
        self._settings = settings
        self._instances = Instances(self._path, settings)
        super().__init__(path.name, str(self._path))

    def close(self) -> None:
        self._instances.close()

    @contextmanager
    def _transaction(self, held: Instance | None = None) -> Iterator[Connection]:
        try:
            with self._instances.using(held) as instance, closing(instance.root.cursor()) as cursor:
                cursor.execute(f"SET search_path = {DUCKDB.literal(instance.search_path)}; BEGIN READ ONLY")
                yield Connection(cursor, instance)
        except duckdb.Error as error:
            raise self._explain(error) from None

    @contextmanager
    def _freeze(self) -> Iterator[Snapshot[Connection]]:
        """An open file cannot be written, and stays readable when a new one takes its name."""
        with self._transaction() as holder:
            yield Snapshot(partial(self._transaction, holder.instance), holder.instance.stamp)

    @contextmanager
    def _start(self, connection: Connection, sql: str) -> Iterator[tuple[list[str], Fetch]]:
        cursor = connection.cursor
        # A read-only file still allows temporary tables and macros, which would change later answers.
        statements = cursor.extract_statements(sql)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise QueryError("DuckDB could not run the query: it is not a single SELECT.")
        _interruptibly(cursor, cursor.execute, statements[0])
        yield [column[0] for column in cursor.description], partial(_interruptibly, cursor, cursor.fetchmany)

    def _interrupter(self, connection: Connection) -> Callable[[], None]:
        return connection.cursor.interrupt

    def _explain(self, error: duckdb.Error) -> SalesAgentError:
        detail = " ".join(str(error).partition("\n\nLINE ")[0].split())
        if isinstance(error, duckdb.OutOfMemoryException):
            limit = self._settings.max_query_memory
            return QueryError(
                f"The query needs more than {limit:,} bytes of memory. Narrow it, or raise max_query_memory."
            )
        if isinstance(error, duckdb.PermissionException):
            return QueryError("A view in this query reads a file or an address, which is closed. Import its data.")
        if is_locked(error):
            return DatabaseError(f"{self._path} is locked by a program that has it open for writing. Close it there.")
        if isinstance(error, duckdb.FatalException | duckdb.InternalException):
            self.close()  # it would refuse every later query
        is_unreadable = isinstance(error, duckdb.IOException | duckdb.SerializationException | duckdb.FatalException)
        if is_unreadable or "Corrupt database" in detail:
            return DatabaseError(f"{self._path} cannot be read: {detail}")
        return QueryError(f"DuckDB could not run the query: {detail}")

    def schema_stamp(self, connection: Connection) -> str:
        return connection.instance.stamp

    def _data_stamp(self) -> str:
        return self._instances.stamp()

    def read_catalog(self, connection: Connection) -> Catalog:
        return read_catalog(connection.cursor, connection.instance.name)

    def check_login(self, connection: Connection) -> str:
        return "DuckDB has no roles; the file is opened read-only, with other files and the network closed"

    def sample_sql(self, table: Table, columns: str, size: int, rows: int) -> str:
        source = f"SELECT {columns} FROM {self.dialect.quote_table(table)}"
        if not table.has_rowid or rows <= size:
            return f"{source} LIMIT {size}"
        # Runs of rows and not TABLESAMPLE, which takes 2,048 neighbours at a time.
        run = size // _SAMPLE_RUNS
        starts = [(rows - run) * n // (_SAMPLE_RUNS - 1) for n in range(_SAMPLE_RUNS)]
        return " UNION ALL ".join(f"{source} WHERE rowid >= {start} AND rowid < {start + run}" for start in starts)

    def size_sql(self, table: Table) -> str | None:
        return None

    def period_label_sql(self, moment: str, grain: Grain, later_months: int, week_start: int) -> str:
        day = f"CAST({moment} AS date)"
        if grain == "week":
            day = f"date_trunc('week', {day} - {week_start}) + INTERVAL '{week_start} days'"
        elif later_months:
            day += f" + INTERVAL '{later_months} months'"
        if grain == "quarter":
            return f"strftime({day}, '%Y-Q') || quarter({day})"
        return f"strftime({day}, '{_LABELS.get(grain, '%Y-%m-%d')}')"

    def widened_sql(self, column: str, own: str, types: list[str]) -> str:
        if own == "float":  # or 19.99 would become 19.9899997
            return f"CAST(CAST({column} AS varchar) AS double)"
        # A product of decimals keeps 18 digits, of which each factor's decimals take their share. Wider is slower.
        if sum(map(_decimals, types)) > _MOST_DECIMALS and len(types) > 1 and _decimals(own):
            return f"CAST({column} AS decimal(38, {_decimals(own)}))"
        return super().widened_sql(column, own, types)

    def local_time_sql(self, moment: str, zone: str) -> str:
        return f"timezone({self.dialect.literal(zone)}, CAST({moment} AS timestamptz))"


def _interruptibly(cursor: duckdb.DuckDBPyConnection, work: Callable[[Any], T], argument: object) -> T:
    """On another thread, because DuckDB may keep this one from seeing Ctrl-C for as long as the query runs."""
    if threading.current_thread() is not threading.main_thread():
        return work(argument)
    future = in_background(work, argument)
    try:
        return wait_for(future, CancelToken())
    finally:
        while not future.done():
            cursor.interrupt()
            wait([future], POLL_SECONDS)


def _decimals(type_name: str) -> int:
    return int(match[1]) if (match := re.fullmatch(r"decimal\(\d+, ?(\d+)\)", type_name)) else 0
