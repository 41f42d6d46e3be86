"""Opens a DuckDB file so that SQL reaches its tables and nothing else, and lets go of it when idle."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from salesagent.cancel import POLL_SECONDS
from salesagent.database.duckdb.dialect import DUCKDB
from salesagent.database.duckdb.macros import macros
from salesagent.database.local_files import LOCK_WAIT_SECONDS, file_stamp, require_file
from salesagent.settings import Settings

# An open file keeps its blocks in memory, but locks out a program that would write to it in place.
_LINGER_SECONDS = 1.0
_CONFIG = {
    "allow_community_extensions": "false",
    "allow_persistent_secrets": "false",
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    "python_enable_replacements": "false",
    "temp_directory": "",  # no spilling
}
_OPENING = "opening"
_TAKEN = {"", _OPENING, "information_schema", "memory", "pg_catalog", "system", "temp"}
_SEAL = """
SET GLOBAL TimeZone = 'UTC';
SET GLOBAL Calendar = 'gregorian';
SET enable_external_access = false;
SET disabled_filesystems = 'LocalFileSystem';  -- or read_blob would reach the database's own file
SET lock_configuration = true;
"""


@dataclass(eq=False)
class Instance:
    """One version of the file. It cannot change while it is open."""

    root: duckdb.DuckDBPyConnection
    name: str  # of its catalog
    search_path: str
    stamp: str
    users: int = 0


class Instances:
    """Safe to share between threads."""

    def __init__(self, path: Path, settings: Settings) -> None:
        self._path = path
        self._settings = settings
        self._changed = threading.Condition()
        self._current: Instance | None = None
        self._last_use = 0.0

    def stamp(self) -> str:
        return file_stamp(self._path, ".wal")

    @contextmanager
    def using(self, instance: Instance | None = None) -> Iterator[Instance]:
        """The file as it is now, or a version that the caller holds."""
        with self._changed:
            instance = instance or self._newest()
            instance.users += 1
        try:
            yield instance
        finally:
            with self._changed:
                instance.users -= 1
                self._last_use = time.monotonic()
                if instance is not self._current and not instance.users:
                    instance.root.close()

    def close(self) -> None:
        """Queries that are running finish first."""
        with self._changed:
            instance, self._current = self._current, None
            if instance and not instance.users:
                instance.root.close()
            self._changed.notify_all()

    def _newest(self) -> Instance:
        if not self._current or self._current.stamp != self.stamp():
            self.close()
            self._current = self._open_patiently()
            threading.Thread(target=self._linger, args=[self._current], name="salesagent-idle", daemon=True).start()
        return self._current

    def _linger(self, instance: Instance) -> None:
        with self._changed:
            while instance is self._current:
                left = _LINGER_SECONDS if instance.users else self._last_use + _LINGER_SECONDS - time.monotonic()
                if left > 0:
                    self._changed.wait(left)
                else:
                    self.close()

    def _open_patiently(self) -> Instance:
        deadline = time.monotonic() + min(LOCK_WAIT_SECONDS, self._settings.query_timeout)
        while True:
            try:
                instance = self._open()
            except duckdb.Error as error:
                if not is_locked(error) or time.monotonic() > deadline:
                    raise
                time.sleep(POLL_SECONDS)
                continue
            if instance.stamp == self.stamp():
                return instance
            instance.root.close()  # it was replaced just then

    def _open(self) -> Instance:
        require_file(self._path)
        stamp = self.stamp()
        # Attached, because `connect(path)` would hand back whichever version this process opened first.
        root = duckdb.connect(":memory:", config={**_CONFIG, "memory_limit": f"{self._settings.max_query_memory}B"})
        try:
            name = self._path.name.lstrip(".").partition(".")[0]  # as DuckDB would, since views may use it
            listing = f"SELECT schema_name FROM duckdb_schemas() WHERE database_name = '{_OPENING}' ORDER BY oid"
            root.execute(f"ATTACH {DUCKDB.literal(self._path)} AS {_OPENING} (READ_ONLY, TYPE duckdb)")
            schemas = [schema for (schema,) in root.execute(listing).fetchall()]
            if name.lower() in {*_TAKEN, *map(str.lower, schemas)}:
                name += "_db"
            quoted = DUCKDB.quote(name)
            root.execute(
                f"ALTER DATABASE {_OPENING} SET ALIAS TO {quoted}; {macros(self._settings.max_query_memory)} {_SEAL}"
            )
        except BaseException:
            root.close()
            raise
        # The built-in functions come first, so that no macro in the file can stand in for one.
        path = [
            "memory.main",
            "system.main",
            *(f"{quoted}.{DUCKDB.quote(schema)}" for schema in dict.fromkeys(["main", *schemas])),
        ]
        return Instance(root, name, ",".join(path), stamp)


def is_locked(error: duckdb.Error) -> bool:
    # Windows has the second wording.
    return isinstance(error, duckdb.ResourceInUseException) or any(
        words in str(error) for words in ("Could not set lock", "already open in", "used by another process")
    )
