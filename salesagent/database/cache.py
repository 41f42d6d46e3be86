"""Keeps what was learned about a database between runs, until the database changes."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from salesagent.database.access import Database
from salesagent.files import digest, replacing

T = TypeVar("T")

_adapter = cache(TypeAdapter)


class Cache(Generic[T]):
    """One JSON file for one topic. Losing it costs only time, so its failures are not reported."""

    def __init__(self, database: Database, topic: str, shape: type[T]) -> None:
        self._engine = database.engine
        self._shape: TypeAdapter[T] = _adapter(shape)  # type: ignore[arg-type]
        name = digest(database.engine.identity, 24)
        self._file = database.settings.home / "cache" / f"{name}.{topic}.json"
        visible = [(t.schema, t.name, [c.name for c in t.visible_columns]) for t in database.catalog().tables]
        installed = Path(__file__).stat().st_mtime_ns  # an upgrade may draw other conclusions
        self._stamps = {"schema": digest(f"{installed} {visible}", 24), "data": database.engine.data_stamp()}

    def load(self, *, stale: bool = False) -> T | None:
        """With `stale`, also what was saved before the rows last changed."""
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            stored = json.loads(self._file.read_bytes())
            if all(stored[name] == self._stamps[name] for name in (["schema"] if stale else self._stamps)):
                return self._shape.validate_python(stored["entries"])
        return None

    def save(self, entries: T) -> None:
        # What was learned while the data changed belongs to neither the old rows nor the new.
        stamps = self._stamps if self._stamps["data"] == self._engine.data_stamp() else {**self._stamps, "data": ""}
        text = json.dumps({**stamps, "entries": self._shape.dump_python(entries, mode="json", exclude_defaults=True)})
        with suppress(OSError):
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds values from the data
            with replacing(self._file) as scratch:
                scratch.write_text(text, encoding="utf-8")
