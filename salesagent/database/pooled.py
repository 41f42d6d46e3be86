"""What the engines that SQLAlchemy connects to have in common."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from salesagent.database.engine import Engine, Fetch
from salesagent.errors import SalesAgentError


class PooledEngine(Engine[Connection]):
    _driver_error = DBAPIError
    _pool: sqlalchemy.Engine

    def close(self) -> None:
        self._pool.dispose()

    @contextmanager
    def _transaction(self, first: str | None = None) -> Iterator[Connection]:
        with self._explaining(), self._pool.connect() as connection:
            if first:
                connection.exec_driver_sql(first)
            self._begin(connection)
            yield connection

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise self._explain(error) from None

    @contextmanager
    def _start(self, connection: Connection, sql: str) -> Iterator[tuple[list[str], Fetch]]:
        # Without `no_parameters`, the driver would take a % in the text for a placeholder.
        options = {"no_parameters": True, "stream_results": True, "max_row_buffer": 1}
        with connection.exec_driver_sql(sql, execution_options=options) as result:
            yield list(result.keys()) if result.returns_rows else [], result.fetchmany

    @abstractmethod
    def _begin(self, connection: Connection) -> None: ...

    @abstractmethod
    def _explain(self, error: DBAPIError) -> SalesAgentError | KeyboardInterrupt: ...
