"""What a database's name points to."""

from pathlib import Path
from typing import TYPE_CHECKING

from salesagent.database.local_files import WHAT_DB_TAKES
from salesagent.errors import UsageError

if TYPE_CHECKING:
    from sqlalchemy import URL

_FORM = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE"


def locate(target: str) -> "Path | URL":
    """A database file's path, or a server's URL. No message repeats the target: it may hold a password."""
    if "://" not in target:
        return Path(target).expanduser()
    from sqlalchemy import make_url
    from sqlalchemy.exc import ArgumentError

    try:
        url = make_url(target.strip())
    except (ArgumentError, ValueError):
        raise UsageError(f"The database URL is malformed. Write it as {_FORM}.") from None
    backend = url.get_backend_name()
    if backend in ("sqlite", "duckdb"):
        name = url.database or ":memory:"
        if name == ":memory:":
            raise UsageError(f"An in-memory database holds nothing to read. Write {backend}:///PATH, or just the path.")
        return Path(name.removeprefix("file:")).expanduser()
    if backend not in ("postgres", "postgresql", "trino"):
        raise UsageError(f"{backend} databases are not supported. {WHAT_DB_TAKES}.")
    if "@" in f"{url.host}{url.database}":
        raise UsageError("The database URL has more than one @. Write an @ in a password as %40.")
    return url


def url_secrets(url: "URL") -> list[str]:
    query = url.normalized_query
    options = ("password", "sslpassword", "access_token", "extra_credential", "http_headers")
    return [*filter(None, [url.password]), *(value for name in options for value in query.get(name, ()))]
