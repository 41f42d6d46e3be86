"""A transaction on a source that sees one moment and, where the engine can promise it, cannot write."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy
from sqlalchemy import URL, Connection, make_url
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from salesagent.database.urls import url_secrets
from salesagent.errors import DatabaseError, UsageError, redact
from salesagent.warehouse.exports import stamp_of

_DRIVERS = {"mysql": "mysql+pymysql", "mariadb": "mariadb+pymysql"} | dict.fromkeys(
    ("postgres", "postgresql"), "postgresql+psycopg"
)
_MYSQL = ("REPEATABLE READ", ["SET time_zone = '+00:00'", "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY"])
# The isolation level, and the statements that begin the transaction.
_SNAPSHOTS: dict[str, tuple[str, list[str]]] = {
    "postgresql": ("REPEATABLE READ", ["SET TRANSACTION READ ONLY", "SET LOCAL DateStyle = ISO"]),
    "mysql": _MYSQL,
    "mariadb": _MYSQL,
    "mssql": ("SNAPSHOT", []),
    "sqlite": ("SERIALIZABLE", ["BEGIN"]),
}


@contextmanager
def snapshot_of(address: str) -> Iterator[Connection]:
    """It is never committed."""
    try:
        url = make_url(address.strip())
    except (ArgumentError, ValueError):
        raise UsageError("The source's URL is malformed. Write it as mysql://USER:PASSWORD@HOST/DATABASE.") from None
    if "@" in f"{url.host}":
        raise UsageError("The source's URL has more than one @. Write an @ in a password as %40.")
    url = url.set(drivername=_DRIVERS.get(url.drivername, url.drivername))
    isolation, statements = _SNAPSHOTS.get(url.get_backend_name(), ("SERIALIZABLE", []))
    try:
        with _engine(url).connect().execution_options(isolation_level=isolation) as connection:
            for statement in statements:
                connection.exec_driver_sql(statement)
            yield connection
    except SQLAlchemyError as error:
        detail = redact(" ".join(str(getattr(error, "orig", error)).split()), *url_secrets(url))
        raise DatabaseError(
            f"Cannot read the source: {detail}\nCheck its URL, and that the login may SELECT. Nothing was imported."
        ) from None


def _engine(url: URL) -> sqlalchemy.Engine:
    options: dict[str, Any] = {}
    if url.get_backend_name() == "sqlite":
        stamp_of(path := Path(url.database or "").expanduser())
        options["creator"] = lambda: sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
    try:
        return sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, **options)
    except ModuleNotFoundError as error:
        package = "'salesagent[mysql]'" if error.name == "pymysql" else error.name
        raise UsageError(f"This source needs a driver. Install it with: pip install {package}") from None
    except ArgumentError:
        raise UsageError(f"SQLAlchemy has no driver called {url.drivername}. Check the start of the URL.") from None
