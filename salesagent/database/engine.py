"""The second read-only layer, and everything else that differs between engines."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Literal

import sqlalchemy
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from salesagent.cancel import CancelToken
from salesagent.database.catalog import Catalog, Table
from salesagent.database.dialect import Dialect
from salesagent.database.watchdog import Watchdog
from salesagent.errors import SalesAgentError
from salesagent.results import Row

Grain = Literal["day", "week", "month", "quarter", "year"]

_BATCH_ROWS = 5_000
_BATCH_BYTES = 2_000_000


class Engine(ABC):
    dialect: ClassVar[Dialect]
    label: str  # for people
    identity: str  # the same for the same data seen through the same login; never a password
    _pool: sqlalchemy.Engine

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """A read-only transaction, in which the driver's errors become this package's."""
        try:
            with self._pool.connect() as connection:
                self._begin(connection)
                yield connection
        except DBAPIError as error:
            raise self._explain(error) from None

    @contextmanager
    def execute(
        self, connection: Connection, sql: str, seconds: float, cancel: CancelToken
    ) -> Iterator[tuple[list[str], Iterator[list[Row]]]]:
        """Run one statement, unguarded, and yield its column names and its rows in batches."""
        cancel.check()
        driver = connection.connection.driver_connection
        # Without `no_parameters`, the driver would take a % in the text for a placeholder.
        options = {"no_parameters": True, "stream_results": True, "max_row_buffer": 1}
        with Watchdog(lambda: self._interrupt(driver), seconds, cancel) as watchdog:
            try:
                with connection.exec_driver_sql(sql, execution_options=options) as result:
                    names = list(result.keys()) if result.returns_rows else []
                    yield names, _batches(result, watchdog) if names else iter(())
            except DBAPIError:
                watchdog.check()
                raise

    def close(self) -> None:
        self._pool.dispose()

    @abstractmethod
    def schema_stamp(self, connection: Connection) -> str:
        """Changes whenever the catalog or the login's rights do."""

    @abstractmethod
    def data_stamp(self) -> str:
        """Changes whenever the data does."""

    @abstractmethod
    def read_catalog(self, connection: Connection) -> Catalog: ...

    @abstractmethod
    def check_login(self, connection: Connection) -> str:
        """Say how the login is kept from writing, or raise `WritableRole`."""

    @abstractmethod
    def sample_sql(self, table: Table, columns: str, size: int, rows: int) -> str:
        """About `size` of a table's `rows` rows, from all through it, without scanning it."""

    @abstractmethod
    def size_sql(self, table: Table) -> str | None:
        """A quick estimate of the rows, where the catalog has none and counting is too slow."""

    @abstractmethod
    def period_label_sql(self, moment: str, grain: Grain, later_months: int, week_start: int) -> str:
        """Text such as 2025, 2025-Q3 or 2025-07 for `moment`, moved `later_months` on.

        A day is its ISO date, and a week that of its first day. `week_start` is 0 for Monday.
        """

    @abstractmethod
    def local_time_sql(self, moment: str, zone: str) -> str:
        """The wall-clock time in a zone, of a moment that carries its UTC offset."""

    def exact_sql(self, number: str, types: set[str]) -> str:
        """`number`, made from columns of these types, in a form that sums without losing digits."""
        return number

    @abstractmethod
    def _begin(self, connection: Connection) -> None: ...

    @abstractmethod
    def _interrupt(self, driver: Any) -> None:
        """Called on another thread."""

    @abstractmethod
    def _explain(self, error: DBAPIError) -> SalesAgentError | KeyboardInterrupt: ...


def _batches(result: sqlalchemy.CursorResult[Any], watchdog: Watchdog) -> Iterator[list[Row]]:
    size = 16  # small until the width of the rows is known
    while fetched := result.fetchmany(size):
        watchdog.check()
        batch = list(map(tuple, fetched))
        with watchdog.paused():
            yield batch
        if len(batch) < size:
            return
        size = max(1, min(size * 8, _BATCH_ROWS, _BATCH_BYTES * len(batch) // weight(batch)))


def weight(rows: Sequence[Row]) -> int:
    """Roughly the memory that the rows take, from a few of them."""
    some = rows[:: len(rows) // 16 + 1]
    total = sum(56 + len(v if isinstance(v, str | bytes) else str(v)) for row in some for v in row)
    return max(1, total * len(rows) // len(some))
