"""From what `--db` names, or the lack of it, to an open database with its semantics."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from salesagent.cancel import CancelToken
from salesagent.database import Database, open_database
from salesagent.database.access import open_engine
from salesagent.database.catalog import Catalog
from salesagent.database.hiding import matching
from salesagent.database.urls import locate
from salesagent.errors import DatabaseError, Refused, UsageError
from salesagent.files import digest
from salesagent.formatting import encodable
from salesagent.results import Row
from salesagent.semantics.opening import LayerSource
from salesagent.settings import Settings
from salesagent.warehouse import demo
from salesagent.warehouse.choices import BadInput, Choices, Undecided
from salesagent.warehouse.exports import is_export
from salesagent.warehouse.scratch import OnProgress
from salesagent.warehouse.summary import ImportSummary

__all__ = [
    "BadInput",
    "Choices",
    "ImportSummary",
    "OnProgress",
    "Source",
    "Undecided",
    "demo_file",
    "import_file",
    "is_export",
    "lasting_name",
    "open_source",
]

DEMO_LABEL = "demo data (a fictitious company)"
_KEEP_SECONDS = 7 * 86_400  # another process may still be reading yesterday's demo


@dataclass(frozen=True)
class Source:
    name: str  # that its history and its saved semantic file are kept under
    database: Database
    layers: LayerSource

    @property
    def imported(self) -> ImportSummary | None:
        """How the file was read, if `--db` names an export."""
        return self.database.summary if isinstance(self.database, _ExportDatabase) else None


class _ExportDatabase(Database):
    """An export's imported copy, which is made again as soon as the file has changed."""

    def __init__(self, path: Path, settings: Settings, on_progress: OnProgress | None) -> None:
        from salesagent.warehouse.cache import CachedImport

        self._cache = CachedImport(path, settings.home)
        self.summary = self._cache.refresh(on_progress=on_progress)
        super().__init__(open_engine(str(self._cache.database), settings), settings)
        self.label = encodable(path.name)

    def catalog(self) -> Catalog:
        self.summary = self._cache.refresh()
        return super().catalog()

    @contextmanager
    def stream(
        self, sql: str, cancel: CancelToken | None = None, *, seconds: float | None = None
    ) -> Iterator[tuple[str, list[str], Iterator[list[Row]]]]:
        self.summary = self._cache.refresh(cancel=cancel)
        with super().stream(sql, cancel, seconds=seconds) as streaming:
            yield streaming


def import_file(
    path: Path,
    settings: Settings,
    choices: Choices | None = None,
    on_progress: OnProgress | None = None,
    cancel: CancelToken | None = None,
) -> ImportSummary:
    """Make the copy that `--db` uses for this file. `choices` are remembered, and `Undecided` asks for one."""
    from salesagent.warehouse.cache import CachedImport

    if not is_export(path):
        raise UsageError(f"{path.name} is not named like a CSV, Excel or Parquet file. Rename it, or give --into.")
    return CachedImport(path.expanduser(), settings.home).refresh(choices, on_progress, cancel)


def open_source(settings: Settings, on_progress: OnProgress | None = None) -> Source:
    """`on_progress` is called only if an export has to be imported first, and never after this returns."""
    if settings.db is not None and not settings.db.strip():
        raise UsageError("--db is empty. Name a database, or leave it out to use the demo.")
    if (path := settings.data_file) and is_export(path):
        database: Database = _ExportDatabase(path, settings, on_progress)
    else:
        database = open_database(settings.db or str(demo_file(settings)), settings)
    try:
        catalog = database.catalog()
        if any(table.name == demo.VERSION_TABLE for table in catalog.tables):
            database.label, database.is_demo = DEMO_LABEL, True
        for pattern in settings.hide if settings.db else ():
            if not matching(catalog, [pattern]) and not {"*", "?"} & set(pattern):
                raise UsageError(f"The `hide` setting is wrong. {database.nothing_matches(pattern)}")
        name = lasting_name(settings.db)
        saved = settings.home / "semantic" / f"{digest(name, 12)}.yaml"
        shipped = demo.FOLDER / "semantic.yaml" if database.is_demo else None
        layers = LayerSource(database, settings.semantic and settings.semantic.expanduser(), saved, shipped)
        return Source(name, database, layers)
    except BaseException:
        database.close()
        raise


def lasting_name(db: str | None) -> str:
    """Never with a password."""
    if not db:
        return "demo"
    location = locate(db)
    if isinstance(location, Path):
        return str(location.resolve())
    host = location.host or location.normalized_query.get("host", [None])[0]
    return str(
        location.create(location.get_backend_name(), location.username, None, host, location.port, location.database)
    )


def demo_file(settings: Settings) -> Path:
    today = settings.today or date.today()
    path = settings.home / "demo" / f"demo-{demo.EDITION}-{today}.sqlite"
    if not path.exists():
        from salesagent.warehouse.demo.build import build_demo
        from salesagent.warehouse.targets.sqlite import SqliteTarget

        try:
            with suppress(Refused):  # another first run has just built it
                build_demo(SqliteTarget(path), today)
        except DatabaseError as error:
            raise DatabaseError(f"{error} SALESAGENT_HOME names the folder for the demo.") from None
        for old in path.parent.glob("*demo-*.sqlite*"):
            with suppress(OSError):
                if old.stat().st_mtime < time.time() - _KEEP_SECONDS:
                    old.unlink()
    return path
