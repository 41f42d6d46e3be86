"""A catalog of a Trino cluster. Every statement runs there, in a read-only transaction."""

import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import URL
from trino.exceptions import TrinoQueryError

from salesagent.cancel import CancelToken
from salesagent.database.catalog import Catalog, Table
from salesagent.database.engine import Engine, Fetch, Grain
from salesagent.database.trino import catalog
from salesagent.database.trino.client import ERRORS, Session, connection_options
from salesagent.database.trino.dialect import TRINO
from salesagent.database.urls import url_secrets
from salesagent.errors import DatabaseError, QueryError, SalesAgentError, redact
from salesagent.settings import Settings
from salesagent.spelling import did_you_mean

# Trino tells of no change, so the catalog is listed again after a while, and the data is taken to have changed.
_CATALOG_SECONDS = 10
_CATALOG_SHARE_OF_TIME = 0.05
_DATA_SECONDS = 300
_READS_ALL_FIRST = re.compile(
    r"\b(group by|order by|distinct|join|over|union|intersect|except|sum|count|avg|min|max|select\b.*\bselect)\b",
    re.IGNORECASE | re.DOTALL,
)
_LABELS = {"month": "%Y-%m", "year": "%Y"}


class TrinoEngine(Engine[Session]):
    dialect = TRINO
    latency = 3.0
    _driver_error = ERRORS

    def __init__(self, url: URL, settings: Settings) -> None:
        self._url = url
        self._settings = settings
        self._options = connection_options(url)
        self._catalog, self._schema = self._options["catalog"], self._options.get("schema")
        self._lock = threading.Lock()
        self._listing: tuple[list[list[Any]], list[list[Any]]] = ([], [])
        self._listing_stamp, self._listed_until = "", 0.0
        self._is_small: WeakKeyDictionary[Table, bool] = WeakKeyDictionary()
        place = ".".join(filter(None, (self._catalog, self._schema)))
        super().__init__(f"{place} on {url.host}", f"trino://{self._options['user']}@{url.host}:{url.port}/{place}")

    def close(self) -> None:
        """Nothing is held between queries."""

    @contextmanager
    def _transaction(self) -> Iterator[Session]:
        try:
            with closing(Session(self._options)) as session:
                yield session
        except ERRORS as error:
            if isinstance(error, OSError) and not type(error).__module__.startswith("requests"):
                raise  # the caller's own, as when an export fills the disk
            raise self._explain(error) from None

    def _freeze(self) -> AbstractContextManager[None]:
        return nullcontext()

    def _start(self, connection: Session, sql: str) -> AbstractContextManager[tuple[list[str], Fetch]]:
        return connection.start(sql)

    def _interrupter(self, connection: Session) -> Callable[[], None]:
        return connection.cancel

    def _explain(self, error: Exception) -> SalesAgentError:
        detail = redact(error.message if isinstance(error, TrinoQueryError) else str(error), *url_secrets(self._url))
        if isinstance(error, TrinoQueryError):
            return QueryError(f"Trino could not run the query: {detail}")
        return DatabaseError(
            f"Cannot work with Trino at {self._url.host}: {' '.join(detail.split())[:300]}\n"
            "Check the host, port, user and password in the URL, and that the coordinator is running."
        )

    def _rows(self, session: Session, sql: str) -> list[list[Any]]:
        with self.execute(session, sql, max(self._settings.query_timeout, 30), CancelToken()) as (_, batches):
            return [list(row) for batch in batches for row in batch]

    def schema_stamp(self, connection: Session) -> str:
        with self._lock:
            if (started := time.monotonic()) > self._listed_until:
                try:
                    self._listing = catalog.list_catalog(partial(self._rows, connection), self._schema)
                except TrinoQueryError as error:
                    raise DatabaseError(f"Cannot list {self.label}: {error.message}. Check the URL.") from None
                spent = time.monotonic() - started
                self._listed_until = time.monotonic() + max(_CATALOG_SECONDS, spent / _CATALOG_SHARE_OF_TIME)
                self._listing_stamp = str(hash(str(self._listing)))
            return self._listing_stamp

    def _data_stamp(self) -> str:
        return str(int(time.time() // _DATA_SECONDS))

    def read_catalog(self, connection: Session) -> Catalog:
        found = catalog.build_catalog(self._catalog, self._schema, *self._listing)
        if self._schema and not found.tables:
            schemas = [name for (name,) in self._rows(connection, "SHOW SCHEMAS")]
            if self._schema not in schemas:
                advice = did_you_mean(self._schema, schemas)
                raise DatabaseError(f"The catalog {self._catalog} has no schema {self._schema}.{advice}")
        with suppress(QueryError), self._transaction() as apart:  # an error would end the caller's transaction
            comments = catalog.table_comments(partial(self._rows, apart), self._catalog, self._schema)
            for table in found.tables:
                table.comment = comments.get((table.schema, table.name))
        return found

    def check_login(self, connection: Session) -> str:
        user = self._options["user"]
        return f"transactions are read-only; Trino does not tell what else {user} may do, so give it a read-only rule"

    def may_scan(self, table: Table) -> bool:
        if table not in self._is_small:
            self._is_small[table] = self._measure(table)
        return self._is_small[table]

    def may_sample(self, table: Table) -> bool:
        return not _READS_ALL_FIRST.search(table.definition or "") or self.may_scan(table)

    def _measure(self, table: Table) -> bool:
        with suppress(QueryError), self._transaction() as session:
            rows = partial(self._rows, session)
            if table.kind == "view":
                return all(catalog.measure(rows, name)[0] for name in catalog.tables_behind(rows, table))
            is_small, table.row_estimate = catalog.measure(rows, TRINO.quote_table(table))
            return is_small
        return False

    def sample_sql(self, table: Table, columns: str, size: int, rows: int) -> str:
        # SYSTEM skips whole splits, and BERNOULLI reads every row.
        method = f"BERNOULLI ({min(100, 100 * size / rows):.4f})" if self.may_scan(table) else "SYSTEM (10)"
        return f"SELECT {columns} FROM {self.dialect.quote_table(table)} TABLESAMPLE {method} LIMIT {size}"

    def size_sql(self, table: Table) -> str | None:
        return None

    def period_label_sql(self, moment: str, grain: Grain, later_months: int, week_start: int) -> str:
        day = f"date({moment})"
        if grain == "week":
            day = f"date_add('day', {week_start}, date_trunc('week', date_add('day', {-week_start}, {day})))"
        elif later_months:
            day = f"date_add('month', {later_months}, {day})"
        if grain == "quarter":
            return f"date_format({day}, '%Y-Q') || CAST(quarter({day}) AS varchar)"
        return f"date_format({day}, '{_LABELS.get(grain, '%Y-%m-%d')}')"

    def local_time_sql(self, moment: str, zone: str) -> str:
        text = rf"regexp_replace(CAST({moment} AS varchar), '(\d)T', '$1 ')"
        zoned = f"CAST(nullif({text}, '') AS timestamp(6) with time zone)"
        return f"CAST(at_timezone({zoned}, {self.dialect.literal(zone)}) AS timestamp(6))"

    def moment_sql(self, stored: str, is_date_column: bool) -> str:
        return stored if is_date_column else f"date(nullif(substr(CAST({stored} AS varchar), 1, 10), ''))"

    def day_sql(self, day: object) -> str:
        return f"DATE '{day}'"

    def widened_sql(self, column: str, own: str, types: list[str]) -> str:
        is_rough = own == "real"  # or 19.99 would become 19.9899997
        return f"CAST(CAST({column} AS varchar) AS double)" if is_rough else super().widened_sql(column, own, types)

    def averaged_sql(self, number: str) -> str:
        return f"CAST({number} AS double)"  # the average of decimals would be rounded to their scale
