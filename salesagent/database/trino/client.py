"""Read-only transactions on a Trino coordinator, over its own Python client."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

from sqlalchemy import URL
from trino import constants, exceptions
from trino.client import TrinoQuery
from trino.dbapi import Connection
from trino.sqlalchemy.dialect import TrinoDialect

from salesagent.database.engine import Fetch
from salesagent.errors import UsageError

ERRORS = (exceptions.Error, exceptions.HttpError, OSError)  # the errors of `requests` are OSErrors
_FORM = "trino://USER@HOST:PORT/CATALOG/SCHEMA"
_REQUEST_SECONDS = 10


def connection_options(url: URL) -> dict[str, Any]:
    """The URL is read as Trino's SQLAlchemy dialect reads it."""
    if not (url.host and url.database):
        raise UsageError(f"The URL names no host or no catalog. Write it as {_FORM}.")
    try:
        reader = TrinoDialect()  # type: ignore[no-untyped-call]
        options = dict(reader.create_connect_args(url.set(database=url.database.rstrip("/").lower()))[1])
    except (ValueError, TypeError):
        raise UsageError(f"The URL is malformed. Write it as {_FORM}, with JSON for the value of an option.") from None
    options |= {"source": url.query.get("source", "salesagent"), "legacy_primitive_types": False}
    if scheme := url.query.get("http_scheme", "https" if "auth" in options else None):
        options["http_scheme"] = scheme
    return {"user": "salesagent", "timezone": "UTC", "request_timeout": _REQUEST_SECONDS, **options}


class Session:
    """One transaction, which begins with its first statement."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._connection = Connection(**options)
        self._request = self._connection._create_request()  # type: ignore[no-untyped-call]
        self._connection._http_session.hooks["response"].append(self._note_transaction)
        self._has_begun = False
        self._running: TrinoQuery | None = None

    @contextmanager
    def start(self, sql: str) -> Iterator[tuple[list[str], Fetch]]:
        if not self._has_begun:
            with self._query("START TRANSACTION READ ONLY") as (_, fetch):
                fetch(1)
            if not self._has_begun:
                raise exceptions.TrinoConnectionError("it did not start a read-only transaction")
        with self._query(sql) as started:
            yield started

    def cancel(self) -> None:
        """May be called on any thread."""
        if (query := self._running) and not (query.finished or query.cancelled):
            with suppress(*ERRORS):
                query.cancel()

    def close(self) -> None:
        with suppress(*ERRORS):
            if self._has_begun:
                list(TrinoQuery(self._request, "ROLLBACK").execute())
        self._connection.close()  # type: ignore[no-untyped-call]

    @contextmanager
    def _query(self, sql: str) -> Iterator[tuple[list[str], Fetch]]:
        self._running = query = TrinoQuery(self._request, sql)

        def fetch(size: int) -> list[Any]:
            batch = [] if query.cancelled else list(islice(result, size))
            if query.cancelled:  # the client would take this for the end of the rows
                raise exceptions.OperationalError("the query was cancelled")
            return batch

        try:
            result = query.execute()
            fetch(0)
            yield [column["name"] for column in query.columns or []], fetch
        finally:
            self.cancel()  # after a row limit, an error or Ctrl-C, the cluster would work on

    def _note_transaction(self, response: Any, **_: object) -> None:
        """The client does so only for its own START TRANSACTION, which is not read-only."""
        if started := response.headers.get(constants.HEADER_STARTED_TRANSACTION):
            self._request.transaction_id, self._has_begun = started, True
