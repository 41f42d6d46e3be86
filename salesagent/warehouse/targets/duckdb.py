"""A DuckDB file. The scratch database becomes its next version, so rows are written only once."""

from __future__ import annotations

import csv
import io
import os
import runpy
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from salesagent.errors import DatabaseError
from salesagent.files import MIGRATIONS
from salesagent.quoting import literal, quoted
from salesagent.results import Row
from salesagent.warehouse.demo import VERSION_TABLE
from salesagent.warehouse.scratch import Scratch, path_pattern, path_text
from salesagent.warehouse.staged_table import StagedTable
from salesagent.warehouse.targets.base import FileTarget, Writer

if TYPE_CHECKING:
    from salesagent.database.catalog import Table


class DuckdbWriter(Writer):
    def execute(self, sql: str) -> list[tuple[object, ...]]:
        return self.scratch.execute(sql)

    def tables(self) -> list[Table]:
        if not self.execute("FROM duckdb_tables UNION ALL BY NAME FROM duckdb_views LIMIT 1"):
            return []  # a new file needs none of the reading side, which takes a quarter of a second to load
        from salesagent.database.duckdb.catalog import read_catalog

        return read_catalog(self.scratch.connection, self.scratch.file.stem).tables

    def migrate(self, revision: str) -> None:
        """Alembic has no DuckDB dialect, but its PostgreSQL statements serve. Indexes would not help DuckDB."""
        from alembic.migration import MigrationContext
        from alembic.operations import Operations

        if revision == "head":
            return
        script = io.StringIO()
        options = {"as_sql": True, "output_buffer": script}
        with Operations.context(MigrationContext.configure(dialect_name="postgresql", opts=options)):
            runpy.run_path(str(next((MIGRATIONS / "sales").glob(f"{revision}_*.py"))))["upgrade"]()
        self.execute(f"{script.getvalue()} CREATE TABLE {VERSION_TABLE} AS SELECT {literal(revision)} AS version_num")

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        file = self.scratch.folder / "rows.csv"  # several times faster than binding the values
        with file.open("w", encoding="utf-8", newline="") as text:
            csv.writer(text).writerows(rows)
        self.execute(f"COPY {table} FROM {path_pattern(file)} (HEADER false, AUTO_DETECT false)")

    def create(self, staged: StagedTable) -> None:
        for key in [key for key in staged.references if key.table == staged.name]:
            staged.references.remove(key)
            staged.summary.notes.append(f"DuckDB cannot load a key to the same table, so {key.columns[0]} has none.")
        if staged.primary_key or staged.unique_keys or staged.references:
            super().create(staged)
        else:
            self.execute(f"ALTER TABLE {staged.sql_name} RENAME TO {quoted(staged.name)}")
            self.note_currencies(staged.name, staged.currencies)

    @contextmanager
    def receiving(self, staged: StagedTable) -> Iterator[str]:
        yield staged.sql_name
        self.execute(f"DROP TABLE {staged.sql_name}")

    def _load(self, table: str, staged: StagedTable) -> None:
        self.execute(f"INSERT INTO {table} FROM {staged.sql_name}; DROP TABLE {staged.sql_name}")


class DuckdbTarget(FileTarget):
    def __init__(self, path: Path, *, afresh: bool = False) -> None:
        """With `afresh`, none of the file's tables is kept."""
        super().__init__(path)
        self._afresh = afresh

    @contextmanager
    def _writer(self, scratch: Scratch) -> Iterator[Writer]:
        stamp = self._stamp_at_rest()
        if stamp:
            shutil.copyfile(self.path, scratch.file)
        yield DuckdbWriter(scratch)
        scratch.execute("CHECKPOINT")  # closing would do it too, but would hide a full disk
        scratch.close()
        if self._stamp_at_rest() != stamp:
            raise DatabaseError(f"Another program changed {self.label} during the import. Run the import again.")
        self._swap_in(scratch.file)

    def _stamp_at_rest(self) -> str | None:
        """What a program writes to the old file would be lost with it."""
        if self._afresh or not self._has_data():
            return None
        from salesagent.database.duckdb.instance import is_locked
        from salesagent.database.local_files import file_stamp

        if not os.access(self.path, os.W_OK):
            raise PermissionError("it is read-only")
        busy = DatabaseError(
            f"A program has {self.label} open for writing, or did not close it. Close it there, and try again."
        )
        try:
            with closing(duckdb.connect()) as probe:
                probe.execute(f"ATTACH {literal(path_text(self.path))} AS target (READ_ONLY, TYPE duckdb)")
        except duckdb.Error as error:
            raise (busy if is_locked(error) else error) from None
        if self.path.with_name(f"{self.path.name}.wal").exists():
            raise busy
        return file_stamp(self.path, ".wal")
