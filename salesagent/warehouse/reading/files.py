"""From files to staged tables."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from salesagent.errors import UsageError
from salesagent.spelling import did_you_mean
from salesagent.warehouse import names
from salesagent.warehouse.choices import BadInput, Choices
from salesagent.warehouse.exports import stamp_of
from salesagent.warehouse.overlap import merge_parts
from salesagent.warehouse.reading.grouping import tables_of
from salesagent.warehouse.reading.parquet import columns_of, stage_parquet
from salesagent.warehouse.reading.parts import Part, TextPart
from salesagent.warehouse.reading.text_tables import stage_text
from salesagent.warehouse.scratch import Scratch
from salesagent.warehouse.staged_table import PART, StagedTable
from salesagent.warehouse.summary import TableSummary

if TYPE_CHECKING:
    from salesagent.database.catalog import Table


class Files:
    """Knows the tables' names before it reads their rows, so that a refusal comes quickly."""

    def __init__(self, paths: Sequence[Path], table: str | None, choices: Choices, scratch: Scratch) -> None:
        self._choices, self._scratch = choices, scratch
        self.warnings: list[str] = []
        self._stamps = {path: stamp_of(path) for path in paths}
        parts = [part for path in paths for part in self._parts_of(path)]
        self._tables = tables_of(parts, table)
        self.names = list(self._tables)
        known = [name for part in parts if isinstance(part, TextPart) for name in part.names]
        for name in choices.text_columns:
            if names.folded(name) not in map(names.folded, known):
                raise UsageError(f"There is no column {name} to keep as text.{did_you_mean(name, known)}")

    def match_tables(self, tables: Collection[Table]) -> None:
        """February's file belongs in the one table that has its columns, though that is named after January's."""
        for name in [name for name in self.names if name not in {table.name.lower() for table in tables}]:
            columns = self._tables[name][0].named
            fitting = [table.name for table in tables if {names.folded(c.name) for c in table.columns} == columns]
            if len(fitting) == 1 and fitting[0] not in self._tables:
                self._tables[fitting[0]] = self._tables.pop(name)
        self.names = list(self._tables)

    def stage(self, name: str, old: Table | None, key: Sequence[str]) -> StagedTable:
        """`old` is the table that the rows will be added to."""
        parts, scratch = self._tables[name], self._scratch
        staged = StagedTable(scratch, TableSummary(name, [part.label for part in parts]))
        with scratch.memory_capped(len(parts[0].names)):
            if text_parts := [part for part in parts if isinstance(part, TextPart)]:
                texts = [column.name for column in old.columns if column.kind == "text"] if old else []
                choices = replace(self._choices, text_columns=(*self._choices.text_columns, *texts))
                stage_text(text_parts, choices, staged)
            else:
                stage_parquet([part.path for part in parts], staged)
        for path in {part.path for part in parts}:
            if stamp_of(path) != self._stamps[path]:
                raise BadInput(f"{path.name} changed while it was read. Try again when it has been saved.")
        if len(parts) > 1 and not self._choices.keep_duplicates:
            merge_parts(staged, key)
        scratch.execute(f"ALTER TABLE {staged.sql_name} DROP {PART}")
        staged.narrow_types()
        return staged

    def _parts_of(self, path: Path) -> Sequence[Part]:
        """By its contents, since a name that ends in .xls is often given to text."""
        self._scratch.begin(f"Reading {path.name}")
        with path.open("rb") as file:
            start = file.read(12)
        if start.startswith(b"PAR1"):
            return [Part(path, path.name, list(columns_of([path], self._scratch)))]
        if re.match(rb"PK\x03\x04|\xd0\xcf\x11\xe0", start):
            from salesagent.warehouse.reading.workbook import read_workbook

            return read_workbook(path, self._choices.sheets, self._scratch, self.warnings)
        if start.startswith((b"\x1f\x8b", b"7z\xbc", b"Rar!", b"\x28\xb5\x2f\xfd")):
            raise BadInput(f"{path.name} is packed. Unpack it first.")
        if re.match(rb"SQLite form|.{8}DUCK", start, re.DOTALL):
            raise UsageError(f"{path.name} is a database already. Give it to --db, or a sqlite:/// URL to copy it.")
        from salesagent.warehouse.reading.text import read_text

        return [read_text(path, self._choices.encoding, self._scratch)]
