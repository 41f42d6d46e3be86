"""A PostgreSQL database, read one statement at a time in READ ONLY transactions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import psycopg
import sqlalchemy
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from sqlalchemy import URL, Connection
from sqlalchemy.exc import DBAPIError

from salesagent.database.catalog import Catalog, Table
from salesagent.database.engine import Engine, Fetch, Grain, Snapshot
from salesagent.database.postgres.catalog import SCHEMA_STAMP, read_catalog
from salesagent.database.postgres.dialect import POSTGRES
from salesagent.database.postgres.privileges import ways_to_write
from salesagent.database.urls import url_secrets
from salesagent.errors import DatabaseError, QueryError, SalesAgentError, WritableRole, redact
from salesagent.settings import Settings

# For the transaction only, so that they also hold behind a connection pooler.
_SESSION = """
SELECT pg_catalog.set_config(name, value, true) FROM (VALUES
    ('statement_timeout', %s),              -- ends the query even if this process is killed
    ('standard_conforming_strings', 'on'),  -- the guard reads strings that way
    ('cursor_tuple_fraction', '1'),         -- plan for all rows, not the first tenth
    ('synchronize_seqscans', 'off'),        -- so that two samples of a table see the same rows
    -- On millions of rows, compiling costs more than it saves, and the default memory sends sums to disk.
    ('jit', 'off'), ('work_mem', coalesce(nullif(pg_catalog.current_setting('work_mem'), '4MB'), '32MB')),
    ('DateStyle', 'ISO'), ('IntervalStyle', 'postgres')
) AS settings (name, value)
"""
# Any write on the server moves this at once; the per-table statistics lag by seconds.
_DATA_STAMP = "SELECT pg_catalog.txid_current_snapshot()::text, pg_catalog.pg_postmaster_start_time()::text"
# A table that was truncated or made anew looks empty to an older snapshot, in which pg_class still names its old file.
_REPLACED = """
SELECT relation::regclass::text FROM pg_catalog.pg_locks LEFT JOIN pg_catalog.pg_class c ON c.oid = relation
WHERE pid = pg_backend_pid() AND relation >= 16384 AND coalesce(c.relfilenode, 0) <> pg_relation_filenode(relation)
  AND (pg_identify_object('pg_class'::regclass, relation, 0)).type <> 'index'
"""
_LABELS = {"month": "YYYY-MM", "quarter": 'YYYY-"Q"Q', "year": "YYYY"}
_STORED = {"table", "partitioned table", "materialized view"}
_CONNECTION_DEFAULTS = {"application_name": "salesagent", "connect_timeout": "10", "keepalives_idle": "30"}


def create_pool(url: URL, **options: Any) -> sqlalchemy.Engine:
    url = url.set(drivername="postgresql+psycopg", query={**_CONNECTION_DEFAULTS, **url.query})
    return sqlalchemy.create_engine(url, connect_args={"client_encoding": "utf8", "prepare_threshold": None}, **options)


def explain(error: DBAPIError, url: URL) -> SalesAgentError:
    problem = error.orig
    assert isinstance(problem, psycopg.Error)
    detail = redact(" ".join((problem.diag.message_primary or str(problem)).split()), *url_secrets(url))
    if error.connection_invalidated:
        return DatabaseError(f"The connection to PostgreSQL was lost: {detail}. Try again.")
    if error.statement is None and problem.sqlstate is None:
        return DatabaseError(
            f"Cannot connect to PostgreSQL: {detail.partition(' Multiple connection attempts')[0]}\n"
            "Check the host, port, database, user and password in the URL, and that the server is running."
        )
    hint = f" Hint: {problem.diag.message_hint}" if problem.diag.message_hint else ""
    return QueryError(f"PostgreSQL could not run the query: {detail}.{hint}")


class PostgresEngine(Engine[Connection]):
    dialect = POSTGRES
    _driver_error = DBAPIError

    def __init__(self, url: URL, settings: Settings) -> None:
        self._url = url
        self._settings = settings
        label = f"{url.database or url.username or 'PostgreSQL'} on {url.host or 'this machine'}"
        super().__init__(label, redact(url.render_as_string()))
        self._pool = create_pool(
            url,
            pool_pre_ping=True,
            max_overflow=-1,
            use_native_hstore=False,
            execution_options={"postgresql_readonly": True, "isolation_level": "REPEATABLE READ"},
        )
        sqlalchemy.event.listen(self._pool, "connect", _accept_any_date)

    def close(self) -> None:
        self._pool.dispose()

    @contextmanager
    def _transaction(self, first: str | None = None) -> Iterator[Connection]:
        try:
            with self._pool.connect() as connection:
                if first:
                    connection.exec_driver_sql(first)
                # A second later than the watchdog, which gives the better message.
                connection.exec_driver_sql(_SESSION, (str(int(self._settings.query_timeout * 1000) + 1000),)).close()
                yield connection
        except DBAPIError as error:
            raise explain(error, self._url) from None

    def _interrupter(self, connection: Connection) -> Callable[[], None]:
        return partial(_cancel, connection.connection.driver_connection)

    @contextmanager
    def _freeze(self) -> Iterator[Snapshot[Connection]]:
        """One transaction holds the snapshot, and each query takes it up in a transaction of its own."""
        with self._transaction() as holder:
            holder.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            name = holder.exec_driver_sql("SELECT pg_catalog.pg_export_snapshot()").scalar_one()
            stamp = str(holder.exec_driver_sql(_DATA_STAMP).one())
            yield Snapshot(partial(self._transaction, f"SET TRANSACTION SNAPSHOT '{name}'"), stamp)

    @contextmanager
    def _start(self, connection: Connection, sql: str) -> Iterator[tuple[list[str], Fetch]]:
        # Without `no_parameters`, the driver would take a % in the text for a placeholder.
        options = {"no_parameters": True, "stream_results": True, "max_row_buffer": 1}
        with connection.exec_driver_sql(sql, execution_options=options) as result:
            if self.held and (table := connection.exec_driver_sql(_REPLACED).scalar()):
                raise DatabaseError(f"The table {table} was emptied or replaced while it was being read. Try again.")
            yield list(result.keys()) if result.returns_rows else [], result.fetchmany

    def schema_stamp(self, connection: Connection) -> str:
        return str(connection.exec_driver_sql(SCHEMA_STAMP).one())

    def _data_stamp(self) -> str:
        with self._transaction() as connection:
            return str(connection.exec_driver_sql(_DATA_STAMP).one())

    def read_catalog(self, connection: Connection) -> Catalog:
        return read_catalog(connection)

    def check_login(self, connection: Connection) -> str:
        login = connection.exec_driver_sql("SELECT session_user").scalar_one()
        if not (ways := ways_to_write(connection, login)):
            return f"{login} can only read"
        if self._settings.allow_writable_role:
            return f"{login} {ways[0]}, and is let through by the allow_writable_role setting"
        raise WritableRole(
            f"The login {login} can change the data: it {ways[0]}. salesagent works through a read-only role.\n"
            "Run `salesagent role` with the same --db to see the SQL that creates one, and add --apply to run it.\n"
            "To use this login anyway, set SALESAGENT_ALLOW_WRITABLE_ROLE=true."
        )

    def sample_sql(self, table: Table, columns: str, size: int, rows: int) -> str:
        percent = min(100, 100 * size / rows)
        clause = f" TABLESAMPLE SYSTEM ({percent:.6f}) REPEATABLE (0)" if table.kind in _STORED else ""
        # The limit only guards against a stale estimate.
        return f"SELECT {columns} FROM {self.dialect.quote_table(table)}{clause} LIMIT {2 * size}"

    def size_sql(self, table: Table) -> str | None:
        sql = f"SELECT count(*) * 1000 FROM {self.dialect.quote_table(table)} TABLESAMPLE SYSTEM (0.1)"
        return sql if table.kind in _STORED else None

    def period_label_sql(self, moment: str, grain: Grain, later_months: int, week_start: int) -> str:
        moment = f"CAST({moment} AS timestamp)"
        if grain == "week":
            shift = f"INTERVAL '{week_start} days'"
            moment = f"date_trunc('week', {moment} - {shift}) + {shift}"
        elif later_months:
            moment += f" + INTERVAL '{later_months} months'"
        return f"to_char({moment}, '{_LABELS.get(grain, 'YYYY-MM-DD')}')"

    def local_time_sql(self, moment: str, zone: str) -> str:
        return f"timezone({self.dialect.literal(zone)}, CAST({moment} AS timestamptz))"

    def exact_sql(self, number: str, types: set[str]) -> str:
        # sum(real) keeps six digits, and money comes back as text.
        return f"CAST({number} AS numeric)" if types & {"real", "money"} else number


def _cancel(driver: Any) -> None:
    with suppress(psycopg.Error):
        driver.cancel_safe(timeout=5)


def _accept_any_date(driver: psycopg.Connection[Any], _: object) -> None:
    """Values that Python's types cannot hold, such as 'infinity', come back as text."""
    for name in ("date", "time", "timetz", "timestamp", "timestamptz", "interval"):
        strict = psycopg.adapters.get_loader(psycopg.adapters.types[name].oid, psycopg.pq.Format.TEXT)
        driver.adapters.register_loader(name, type("LenientLoader", (_LenientLoader,), {"strict": strict}))


class _LenientLoader(Loader):
    strict: type[Loader]

    def __init__(self, oid: int, context: Any = None) -> None:
        super().__init__(oid, context)
        self._load = self.strict(oid, context).load

    def load(self, data: Buffer) -> Any:
        try:
            return self._load(data)
        except psycopg.DataError:
            return bytes(data).decode()
