"""Keeps what was learned about a database between runs, until the database changes."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from salesagent.database.access import Database
from salesagent.files import digest, replacing


class Cache:
    """One JSON file for one topic. Losing it costs only time, so its failures are not reported."""

    def __init__(self, database: Database, topic: str) -> None:
        self._engine = database.engine
        name = digest(database.engine.identity, 24)
        self._file = database.settings.home / "cache" / f"{name}.{topic}.json"
        visible = [(t.schema, t.name, [c.name for c in t.visible_columns]) for t in database.catalog().tables]
        installed = Path(__file__).stat().st_mtime_ns  # an upgrade may draw other conclusions
        self._stamps = {"schema": digest(f"{installed} {visible}", 24), "data": database.engine.data_stamp()}

    def load(self, *, stale: bool = False) -> dict[str, Any]:
        """With `stale`, also what was saved before the rows last changed."""
        try:
            stored = json.loads(self._file.read_bytes())
            valid = all(stored[name] == self._stamps[name] for name in (["schema"] if stale else self._stamps))
            return dict(stored["entries"]) if valid else {}
        except (OSError, ValueError, LookupError, TypeError):
            return {}

    def save(self, entries: dict[str, Any]) -> None:
        # What was learned while the data changed belongs to neither the old rows nor the new.
        stamps = self._stamps if self._stamps["data"] == self._engine.data_stamp() else {**self._stamps, "data": ""}
        with suppress(OSError):
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds values from the data
            with replacing(self._file) as scratch:
                scratch.write_text(json.dumps({**stamps, "entries": entries}), encoding="utf-8")
