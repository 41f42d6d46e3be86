"""What SQLite's and DuckDB's files have in common, and telling them apart."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from salesagent.errors import DatabaseError, redact

WHAT_DB_TAKES = "Give --db a SQLite, DuckDB, CSV, Excel or Parquet file, or a postgresql:// or trino:// URL"
LOCK_WAIT_SECONDS = 5


def is_duckdb_file(path: Path) -> bool:
    """By its contents, or by its suffix while it has none."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size:
            return not _is_sqlite_file(path) and _has_duckdb_header(path)
    return path.suffix.lower() in (".duckdb", ".ddb")


def _is_sqlite_file(path: Path) -> bool:
    """SQLite is asked, because closing the file here would drop the locks that this process holds on it."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as connection:
            connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return error.sqlite_errorcode != sqlite3.SQLITE_NOTADB
    return True


def _has_duckdb_header(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


def require_file(path: Path) -> None:
    if not path.is_file():
        problem = "is a folder, not a database file" if path.is_dir() else "does not exist"
        raise DatabaseError(f"{redact(f'{path} {problem}.')} {WHAT_DB_TAKES}.")


def file_stamp(path: Path, log_suffix: str) -> str:
    """Changes when the file or its write-ahead log is written or replaced."""
    states = []
    for file in (path, path.with_name(path.name + log_suffix)):
        with suppress(OSError):
            states.append(file.stat())
    return str([(s.st_ino, s.st_size, s.st_mtime_ns) for s in states if s.st_size])
