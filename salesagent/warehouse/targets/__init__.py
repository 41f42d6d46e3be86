"""Databases to write to, one module for each engine."""

from pathlib import Path

from salesagent.database.local_files import is_duckdb_file
from salesagent.database.urls import locate
from salesagent.errors import UsageError
from salesagent.settings import load_settings
from salesagent.warehouse.formats import is_export
from salesagent.warehouse.targets.base import Target, Writer

__all__ = ["Target", "Writer", "target_at"]

_WHAT_INTO_TAKES = "Give --into a file such as sales.duckdb or sales.sqlite, or a postgresql:// URL."


def target_at(name: str, home: Path | None = None) -> Target:
    """An import into a server does its work under `home`."""
    location = locate(name)
    if not isinstance(location, Path):
        if not location.drivername.startswith("postgres"):
            raise UsageError(f"salesagent does not write to {location.get_backend_name()}. {_WHAT_INTO_TAKES}")
        from salesagent.warehouse.targets.postgres import PostgresTarget

        return PostgresTarget(location, home or load_settings().home)
    if location.is_dir() or (is_export(location) and not location.exists()):
        raise UsageError(f"{location} is no name for a database. {_WHAT_INTO_TAKES}")
    if location.is_file() and location.stat().st_size:
        is_sqlite = not is_duckdb_file(location)
    else:
        by_suffix = location.suffix.lower().startswith((".sqlite", ".db"))
        is_sqlite = name.startswith("sqlite") if "://" in name else by_suffix
    if is_sqlite:
        from salesagent.warehouse.targets.sqlite import SqliteTarget

        return SqliteTarget(location)
    from salesagent.warehouse.targets.duckdb import DuckdbTarget

    return DuckdbTarget(location)
