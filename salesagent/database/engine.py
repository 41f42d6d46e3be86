"""The second read-only layer, and everything else that differs between engines."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

from salesagent.cancel import CancelToken
from salesagent.database.catalog import Catalog, Table
from salesagent.database.dialect import Dialect
from salesagent.database.watchdog import Watchdog
from salesagent.results import Row

Grain = Literal["day", "week", "month", "quarter", "year"]
Fetch = Callable[[int], Sequence[Sequence[Any]]]  # up to so many more rows
C = TypeVar("C")  # the driver's connection

HEAD_ROWS = 50_000  # that stand in for a table which may not be scanned
_NARROW_INTEGER = re.compile("u?(tinyint|smallint|integer)")
_BATCH_ROWS = 5_000
_BATCH_BYTES = 2_000_000


@dataclass
class Snapshot(Generic[C]):
    transaction: Callable[[], AbstractContextManager[C]]
    data_stamp: str
    is_open: bool = True  # work that was handed to another thread may outlive the block


class Engine(ABC, Generic[C]):
    dialect: ClassVar[Dialect]
    latency: ClassVar[float] = 0  # the seconds that even a small query may take, which are added to short time limits
    prefers_anti_joins: ClassVar[bool] = False  # to a join with all orders, just to leave out the cancelled ones
    _driver_error: ClassVar[type[Exception] | tuple[type[Exception], ...]]

    def __init__(self, label: str, identity: str) -> None:
        self.label = label  # for people
        self.identity = identity  # the same for the same data seen through the same login; never a password
        self._snapshot: ContextVar[Snapshot[C] | None] = ContextVar("snapshot", default=None)

    @property
    def held(self) -> Snapshot[C] | None:
        """The snapshot that the caller is in."""
        held = self._snapshot.get()
        return held if held and held.is_open else None

    @contextmanager
    def snapshot(self) -> Iterator[bool]:
        with nullcontext() if self.held else self._freeze() as frozen:
            if not frozen:
                yield bool(self.held)
                return
            token = self._snapshot.set(frozen)
            try:
                yield True
            finally:
                frozen.is_open = False
                self._snapshot.reset(token)

    def transaction(self) -> AbstractContextManager[C]:
        """A read-only transaction, in which the driver's errors become this package's."""
        return held.transaction() if (held := self.held) else self._transaction()

    def data_stamp(self) -> str:
        """Changes whenever the data that the caller sees does."""
        return held.data_stamp if (held := self.held) else self._data_stamp()

    @contextmanager
    def execute(
        self, connection: C, sql: str, seconds: float, cancel: CancelToken
    ) -> Iterator[tuple[list[str], Iterator[list[Row]]]]:
        """Run one statement, unguarded, and yield its column names and its rows in batches."""
        cancel.check()
        with Watchdog(self._interrupter(connection), seconds, cancel) as watchdog:
            try:
                with self._start(connection, sql) as (names, fetch):
                    yield names, _batches(fetch, watchdog) if names else iter(())
            except self._driver_error:
                watchdog.check()
                raise

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def schema_stamp(self, connection: C) -> str:
        """Changes whenever the catalog or the login's rights do."""

    @abstractmethod
    def read_catalog(self, connection: C) -> Catalog: ...

    @abstractmethod
    def check_login(self, connection: C) -> str:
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

    def may_scan(self, table: Table) -> bool:
        """Whether a query that nobody asked for may go through the whole table, within its time limit."""
        return True

    def may_sample(self, table: Table) -> bool:
        """False for a view whose first rows would take a scan that is not allowed."""
        return True

    def moment_sql(self, stored: str, is_date_column: bool) -> str:
        """A date, a timestamp or ISO text, in a form that compares with `day_sql`."""
        return stored

    def day_sql(self, day: object) -> str:
        return f"'{day}'"

    def averaged_sql(self, number: str) -> str:
        return number

    def widened_sql(self, column: str, own: str, types: list[str]) -> str:
        """A column of the type `own`, made safe for arithmetic in an expression over columns of these types."""
        may_overflow = sum(1 for kind in types if _NARROW_INTEGER.fullmatch(kind)) > 1
        return f"CAST({column} AS bigint)" if may_overflow and _NARROW_INTEGER.fullmatch(own) else column

    def exact_sql(self, number: str, types: set[str]) -> str:
        """`number`, made from columns of these types, in a form that sums without losing digits."""
        return number

    @abstractmethod
    def _transaction(self) -> AbstractContextManager[C]: ...

    @abstractmethod
    def _data_stamp(self) -> str: ...

    @abstractmethod
    def _freeze(self) -> AbstractContextManager[Snapshot[C] | None]:
        """None, with nothing held, where there can be no snapshot."""

    @abstractmethod
    def _start(self, connection: C, sql: str) -> AbstractContextManager[tuple[list[str], Fetch]]: ...

    @abstractmethod
    def _interrupter(self, connection: C) -> Callable[[], None]:
        """What another thread calls to stop this connection's statement."""


def _batches(fetch: Fetch, watchdog: Watchdog) -> Iterator[list[Row]]:
    size = 2  # small until the width of the rows is known
    while fetched := fetch(size):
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
