"""Keeps what was learned about a database between runs, until the database changes."""

import hashlib
import json
from contextlib import suppress
from typing import Any

from salesagent.database.access import Database
from salesagent.files import replacing


class Cache:
    """One JSON file for one topic. Losing it costs only time, so its failures are not reported."""

    def __init__(self, database: Database, topic: str) -> None:
        name = _digest(database.engine.identity)
        self._file = database.settings.home / "cache" / f"{name}.{topic}.json"
        visible = [(t.schema, t.name, [c.name for c in t.visible_columns]) for t in database.catalog().tables]
        self._stamp = _digest(f"{database.engine.data_stamp()} {visible}")

    def load(self) -> dict[str, Any]:
        try:
            stored = json.loads(self._file.read_bytes())
            return dict(stored["entries"]) if stored["stamp"] == self._stamp else {}
        except (OSError, ValueError, LookupError, TypeError):
            return {}

    def save(self, entries: dict[str, Any]) -> None:
        with suppress(OSError):
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds values from the data
            with replacing(self._file) as scratch:
                scratch.write_text(json.dumps({"stamp": self._stamp, "entries": entries}), encoding="utf-8")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
