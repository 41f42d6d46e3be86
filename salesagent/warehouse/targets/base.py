"""What every target can do. All of a writer's work is kept, or none of it."""

from __future__ import annotations

import shutil
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from salesagent.cancel import CancelToken
from salesagent.errors import DatabaseError
from salesagent.quoting import column_list, literal, quoted
from salesagent.results import Row
from salesagent.warehouse.scratch import OnProgress, Scratch, scratch_beside
from salesagent.warehouse.staged_table import CURRENCY_COMMENT, StagedTable, family

if TYPE_CHECKING:
    from salesagent.database.catalog import Table


class Writer(ABC):
    types: ClassVar[dict[str, str]] = {}  # where the engine's name for a type is not DuckDB's
    has_comments: ClassVar[bool] = True

    def __init__(self, scratch: Scratch) -> None:
        self.scratch = scratch

    @abstractmethod
    def execute(self, sql: str) -> list[tuple[Any, ...]]: ...

    @abstractmethod
    def tables(self) -> list[Table]: ...

    @abstractmethod
    def migrate(self, revision: str) -> None:
        """Bring the demo's schema to this revision."""

    @abstractmethod
    def insert(self, table: str, rows: Sequence[Row]) -> None: ...

    @abstractmethod
    def _load(self, table: str, staged: StagedTable) -> None:
        """Copy the rows from the scratch database into a table with the same columns."""

    def create(self, staged: StagedTable) -> None:
        parts = self._columns(staged)
        if staged.primary_key:
            parts.append(f"PRIMARY KEY ({column_list(staged.primary_key)})")
        parts += [f"UNIQUE ({column_list(key)})" for key in staged.unique_keys]
        parts += [
            f"FOREIGN KEY ({column_list(key.columns)}) "
            f"REFERENCES {quoted(key.table)} ({column_list(key.table_columns)})"
            for key in staged.references
        ]
        self.execute(f"CREATE TABLE {quoted(staged.name)} ({', '.join(parts)})")
        self._load(quoted(staged.name), staged)
        self.note_currencies(staged.name, staged.currencies)

    def note_currencies(self, table: str, currencies: Mapping[str, str]) -> None:
        """An empty one takes the column's note away."""
        for name, currency in currencies.items() if self.has_comments else ():
            comment = literal(CURRENCY_COMMENT + currency) if currency else "NULL"
            self.execute(f"COMMENT ON COLUMN {quoted(table)}.{quoted(name)} IS {comment}")

    def replace(self, pairs: Sequence[tuple[StagedTable, Table | None]]) -> None:
        """Put each table in the place of its old one, if it has one. Parents come first."""
        for _, old in reversed(pairs):
            if old:
                self.execute(f"DROP TABLE {quoted(old.name)}")
        for staged, _ in pairs:
            self.create(staged)

    @contextmanager
    def receiving(self, staged: StagedTable) -> Iterator[str]:
        """The name under which the target's SQL can read the staged rows."""
        self.execute(f"CREATE TEMPORARY TABLE {staged.sql_name} ({', '.join(self._columns(staged))})")
        self._load(staged.sql_name, staged)
        yield staged.sql_name
        self.execute(f"DROP TABLE {staged.sql_name}")

    def widen(self, table: str, column: str, type_: str) -> None:
        self.execute(f"ALTER TABLE {quoted(table)} ALTER {quoted(column)} TYPE {self._type(type_)}")

    def start_column_afresh(self, table: str, column: str, type_: str) -> None:
        """Empty it, and give it this type."""
        self.execute(f"ALTER TABLE {quoted(table)} ALTER {quoted(column)} TYPE {self._type(type_)} USING NULL")

    def _columns(self, staged: StagedTable) -> list[str]:
        return [f"{quoted(name)} {self._type(type_)}" for name, type_ in staged.columns.items()]

    def _type(self, type_: str) -> str:
        return self.types.get(family(type_), type_)


class Target(ABC):
    label: str  # never with a password
    path: Path  # the scratch folder stands beside it

    @contextmanager
    def writing(self, on_progress: OnProgress | None = None, cancel: CancelToken | None = None) -> Iterator[Writer]:
        try:
            with scratch_beside(self.path, on_progress, cancel) as scratch, self._writer(scratch) as writer:
                yield writer
                scratch.begin("Saving")
        except Exception as error:
            if not (reason := _reason(error)):
                raise
            raise DatabaseError(f"Cannot write {self.label}: {reason}. It is left as it was.") from None

    @abstractmethod
    def _writer(self, scratch: Scratch) -> AbstractContextManager[Writer]: ...


class FileTarget(Target):
    """A new version is built beside the file and then takes its name, so readers never see half of a change."""

    def __init__(self, path: Path) -> None:
        self.label, self.path = str(path), path.resolve()

    def _has_data(self) -> bool:
        return self.path.exists() and self.path.stat().st_size > 0

    def _swap_in(self, built: Path) -> None:
        if self.path.exists():
            shutil.copymode(self.path, built)
        built.replace(self.path)


def _reason(error: Exception) -> str | None:
    """For a failure of the disk or of a database driver. One that was never loaded cannot have failed."""
    error = getattr(error, "orig", error)
    drivers = tuple(sys.modules[name].Error for name in ("duckdb", "psycopg", "sqlite3") if name in sys.modules)
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return " ".join(str(error).partition("\n\n")[0].split()).rstrip(".") if isinstance(error, drivers) else None
