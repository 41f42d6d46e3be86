"""Small questions to the data, each bounded in time, and remembered until the data changes."""

from collections.abc import Sequence
from typing import Any

from salesagent import strict_json
from salesagent.cancel import CancelToken
from salesagent.database.access import Database
from salesagent.database.cache import Cache
from salesagent.database.catalog import Table
from salesagent.errors import QueryError

_MOST_REMEMBERED = 2_000
_Entries = dict[str, list[list[Any]]]


class Probes:
    """Values come back as JSON holds them: dates as ISO text, and decimals as floats."""

    def __init__(self, database: Database, cancel: CancelToken | None = None) -> None:
        self.database = database
        self._cancel = cancel
        self._cache: Cache[_Entries] | None = None
        self._entries: _Entries = {}
        self._failed: set[str] = set()  # not kept, since a busy moment may be the only cause
        self._changed = False

    def rows(self, sql: str, seconds: float | None = None) -> list[list[Any]] | None:
        """None if it fails or takes longer than `seconds`. Without `seconds` it must succeed, or raises."""
        if self._cache is None:
            self._cache = Cache(self.database, "probes", _Entries)
            self._entries = self._cache.load() or {}
        key = f"{seconds} {sql}"
        if key not in self._entries and key not in self._failed:
            try:
                rows = strict_json.plain(self.database.run(sql, self._cancel, seconds=seconds).rows)
            except QueryError:
                if seconds is None:
                    raise
                self._failed.add(key)
                return None
            self._entries[key], self._changed = rows, True
        return self._entries.get(key)

    def is_unique(self, table: Table, columns: Sequence[str], union: str | None = None) -> bool:
        """Whether no two rows agree on all these columns. A key says nothing of the table's `union` with others."""
        if table.has_key_within(columns) and not union:
            return True
        dialect = self.database.dialect
        names = list(map(dialect.quote, columns))
        present = " AND ".join(f"{name} IS NOT NULL" for name in names)
        rows = self.rows(
            f"SELECT 1 FROM {union or dialect.quote_table(table)} WHERE {present} "
            f"GROUP BY {', '.join(names)} HAVING count(*) > 1 LIMIT 1"
        )
        return not rows

    def __enter__(self) -> "Probes":
        return self

    def __exit__(self, *_: object) -> None:
        if self._cache and self._changed:
            self._cache.save(dict(list(self._entries.items())[-_MOST_REMEMBERED:]))
