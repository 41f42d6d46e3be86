"""The one way to the data: every statement passes the guard and the limits here."""

import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from salesagent.cancel import CancelToken
from salesagent.database import guard
from salesagent.database.catalog import Catalog
from salesagent.database.engine import Engine, weight
from salesagent.database.hiding import apply_hiding
from salesagent.database.local_files import is_duckdb_file
from salesagent.database.urls import locate
from salesagent.errors import UsageError
from salesagent.results import Result, Row
from salesagent.settings import Settings
from salesagent.spelling import did_you_mean

_MOST_REMEMBERED = 128


class Database:
    """Safe to share between threads. Each query has a read-only transaction of its own, unless in a `snapshot()`."""

    def __init__(self, engine: Engine[Any], settings: Settings) -> None:
        self.engine = engine
        self.dialect = engine.dialect
        self.settings = settings
        self.label = engine.label
        self.is_demo = False
        self.login = ""  # how the login is kept from writing
        self._hide = settings.hide
        self._lock = threading.Lock()
        self._catalog = Catalog([])
        # By schema stamp: the newest, and those that snapshots still hold.
        self._catalogs: WeakValueDictionary[str, Catalog] = WeakValueDictionary()
        # On a quick engine, checking a question's SQL takes as long as running it.
        self._checked = lru_cache(_MOST_REMEMBERED)(
            lambda sql, catalog, _hidden: guard.check(sql, self.dialect, catalog, settings)
        )

    def hide(self, patterns: Sequence[str]) -> None:
        """Hide more tables and columns than the settings do."""
        with self._lock:
            hidden = (*self._hide, *patterns)
            for catalog in self._catalogs.values():
                apply_hiding(catalog, self.dialect, hidden, self.settings.reveal)
            self._hide = hidden  # last, since checked SQL is remembered under it

    def nothing_matches(self, pattern: str) -> str:
        tables = self._catalog.tables
        names = [t.full_name for t in tables] + [f"{t.full_name}.{c.name}" for t in tables for c in t.columns]
        return f"No table or column matches {pattern}, so it hides nothing.{did_you_mean(pattern, names)}"

    def catalog(self) -> Catalog:
        with self.engine.transaction() as connection:
            return self._current_catalog(connection)

    @contextmanager
    def snapshot(self) -> Iterator[bool]:
        """Every query in the block sees the data as it is now. Other threads do so only if given this one's context.

        Yields False, and holds nothing, where the engine has no snapshots or one would lock writers out.
        """
        with self.engine.snapshot() as is_frozen:
            _kept = self.catalog()
            yield is_frozen

    def run(
        self, sql: str, cancel: CancelToken | None = None, *, seconds: float | None = None, limit: int | None = None
    ) -> Result:
        """Fetch rows up to the limits. `seconds` and `limit` replace those of the settings."""
        limit = limit or self.settings.max_rows
        rows: list[Row] = []
        size, truncated = 0, False
        with self.stream(sql, cancel, seconds=seconds) as (checked, columns, batches):
            for batch in batches:
                if truncated := size > self.settings.max_result_bytes:
                    break
                rows += batch
                size += weight(batch)
                if truncated := len(rows) > limit:
                    break
        return Result(checked, columns, rows[:limit], truncated, source=self.label)

    @contextmanager
    def stream(
        self, sql: str, cancel: CancelToken | None = None, *, seconds: float | None = None
    ) -> Iterator[tuple[str, list[str], Iterator[list[Row]]]]:
        """Yield the SQL as it runs, its column names, and all of its rows in batches."""
        seconds = min(seconds + self.engine.latency if seconds else math.inf, self.settings.query_timeout)
        with self.engine.transaction() as connection:
            checked = self._checked(sql, self._current_catalog(connection), self._hide)
            with self.engine.execute(connection, checked, seconds, cancel or CancelToken()) as (columns, batches):
                yield checked, columns, batches

    def close(self) -> None:
        self.engine.close()

    def _current_catalog(self, connection: Any) -> Catalog:
        # Looked at for every query: a secret column or a write grant may have been added since.
        stamp = self.engine.schema_stamp(connection)
        with self._lock:
            if (catalog := self._catalogs.get(stamp)) is None:
                self.login = self.engine.check_login(connection)
                catalog = self.engine.read_catalog(connection)
                apply_hiding(catalog, self.dialect, self._hide, self.settings.reveal)
                self._checked.cache_clear()
                self._catalog = self._catalogs[stamp] = catalog
            return catalog


def open_database(target: str, settings: Settings) -> Database:
    """Connect now, so that a wrong name or a writable login is reported before any question."""
    database = Database(open_engine(target, settings), settings)
    try:
        database.catalog()
    except BaseException:
        database.close()
        raise
    return database


def open_engine(target: str, settings: Settings) -> Engine[Any]:
    # Each driver is imported on use: psycopg takes a tenth of a second.
    location = locate(target)
    if isinstance(location, Path) and is_duckdb_file(location):
        from salesagent.database.duckdb.engine import DuckdbEngine

        return DuckdbEngine(location, settings)
    if isinstance(location, Path):
        from salesagent.database.sqlite.engine import SqliteEngine

        return SqliteEngine(location, settings)
    if location.get_backend_name() == "trino":
        if not find_spec("trino"):
            raise UsageError('Trino needs its client. In salesagent\'s folder, run: pip install ".[trino]"')
        from salesagent.database.trino.engine import TrinoEngine

        return TrinoEngine(location, settings)
    from salesagent.database.postgres.engine import PostgresEngine

    return PostgresEngine(location, settings)
