"""Databases to write to, one module for each engine."""

from pathlib import Path

from salesagent.errors import UsageError
from salesagent.settings import load_settings
from salesagent.warehouse.exports import is_export
from salesagent.warehouse.targets.base import Target, Writer

__all__ = ["Target", "Writer", "target_at"]

_WHAT_INTO_TAKES = "Give --into a file such as sales.duckdb or sales.sqlite, or a postgresql:// URL."


def target_at(name: str, home: Path | None = None) -> Target:
    """An import into a server does its work under `home`."""
    if "://" not in name:
        return _file_target(Path(name).expanduser(), Path(name).suffix.lower().startswith((".sqlite", ".db")))
    from salesagent.database.urls import locate

    if isinstance(location := locate(name), Path):
        return _file_target(location, name.startswith("sqlite"))
    if not location.drivername.startswith("postgres"):
        raise UsageError(f"salesagent does not write to {location.get_backend_name()}. {_WHAT_INTO_TAKES}")
    from salesagent.warehouse.targets.postgres import PostgresTarget

    return PostgresTarget(location, home or load_settings().home)


def _file_target(location: Path, is_sqlite: bool) -> Target:
    """`is_sqlite` is what its name says. A file's contents outrank that."""
    if location.is_dir() or (is_export(location) and not location.exists()):
        raise UsageError(f"{location} is no name for a database. {_WHAT_INTO_TAKES}")
    if location.is_file() and location.stat().st_size:
        from salesagent.database.local_files import is_duckdb_file

        is_sqlite = not is_duckdb_file(location)
    if is_sqlite:
        from salesagent.warehouse.targets.sqlite import SqliteTarget

        return SqliteTarget(location)
    from salesagent.warehouse.targets.duckdb import DuckdbTarget

    return DuckdbTarget(location)
