"""An import: from files or a database to a target, whole or not at all."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from salesagent.cancel import CancelToken
from salesagent.errors import Refused, UsageError
from salesagent.warehouse.appending import append, with_undecided_columns
from salesagent.warehouse.choices import Choices
from salesagent.warehouse.demo import VERSION_TABLE
from salesagent.warehouse.exports import stamp_of
from salesagent.warehouse.names import clipped
from salesagent.warehouse.overlap import check_key, key_columns
from salesagent.warehouse.scratch import OnProgress
from salesagent.warehouse.staged_table import StagedTable
from salesagent.warehouse.summary import ImportSummary
from salesagent.warehouse.targets import Target, Writer

if TYPE_CHECKING:
    from salesagent.database.catalog import Table

Mode = Literal["create", "replace", "append"]


class _Source(Protocol):
    names: list[str]  # of its tables, parents first
    warnings: list[str]

    def stage(self, name: str, old: Table | None, key: Sequence[str]) -> StagedTable: ...


def run_import(
    sources: Sequence[str | Path],
    target: Target,
    *,
    tables: Sequence[str] = (),
    mode: Mode = "create",
    key: Sequence[str] = (),
    choices: Choices | None = None,
    on_progress: OnProgress | None = None,
    cancel: CancelToken | None = None,
) -> ImportSummary:
    """`sources` are files, or one database's URL. `tables` names the files' one table, or those to copy."""
    choices = choices or Choices()
    url = next((source for source in sources if isinstance(source, str) and "://" in source), None)
    if url and len(sources) > 1:
        raise UsageError("Import either files or one database at a time.")
    paths = [] if url else _checked_paths(sources, tables, target)
    with target.writing(on_progress, cancel) as writer, ExitStack() as stack:
        existing = {table.name.lower(): table for table in writer.tables() if table.on_path}
        if VERSION_TABLE in existing:
            raise Refused(f"{target.label} is the demo, whose answers are labelled as invented. Name another target.")
        source: _Source
        if url:
            from salesagent.warehouse.copying.snapshot import snapshot_of
            from salesagent.warehouse.copying.tables import Tables

            writer.scratch.begin("Connecting")
            source = Tables(stack.enter_context(snapshot_of(url)), tables, writer.scratch)
        else:
            from salesagent.warehouse.reading.files import Files

            source = files = Files(paths, tables[0] if tables else None, choices, writer.scratch)
            if mode == "append" and existing and not tables:
                files.match_tables(existing.values())
                if not existing.keys() & map(str.lower, files.names):  # the rows would lie apart, and go uncounted
                    raise Refused(f"No one table in {target.label} has these columns. Name one with --table.")
        old_tables = _old_tables(existing, source.names, mode, target)
        if mode == "append":
            old_tables = {name: old and with_undecided_columns(writer, old) for name, old in old_tables.items()}
        staged = [source.stage(name, old_tables[name] if mode == "append" else None, key) for name in source.names]
        stack.close()  # the source's snapshot is not held while the target is written
        _write(writer, [(table, old_tables[table.name]) for table in staged], mode, key, choices)
    return ImportSummary(target.label, [table.summary for table in staged], source.warnings)


def _checked_paths(sources: Sequence[str | Path], tables: Sequence[str], target: Target) -> list[Path]:
    if len(tables) > 1:
        raise UsageError("Files take one --table, which names the table that they become.")
    if tables and (not tables[0].strip() or clipped(tables[0]) != tables[0]):
        raise UsageError("Give --table a name of at most 56 letters, with no space around it.")
    paths = [Path(source).expanduser() for source in sources]
    for path in paths:
        stamp_of(path)
        if path.resolve() == target.path:
            raise UsageError(f"{path} is both the source and the target. Give --into another name.")
    return paths


def _old_tables(
    existing: dict[str, Table], names: Sequence[str], mode: Mode, target: Target
) -> dict[str, Table | None]:
    old_tables = {name: existing.get(name.lower()) for name in names}
    for old in filter(None, old_tables.values()):
        if mode == "create":
            raise Refused(
                f"{target.label} already has a table {old.name}, and is left as it is. Add --replace to replace it, "
                "--append to add to it, or --key COLUMN to merge into it."
            )
        if "view" in old.kind:
            raise Refused(f"{old.name} is a view in {target.label}. Give --table another name.")
    return old_tables


def _write(
    writer: Writer,
    pairs: list[tuple[StagedTable, Table | None]],
    mode: Mode,
    key: Sequence[str],
    choices: Choices,
) -> None:
    writer.scratch.begin("Writing")
    for staged, old in pairs:
        if mode == "append" and old:
            append(writer, staged, old, key, choices.keep_duplicates)
            continue
        if columns := key_columns(staged, key):
            check_key(writer.scratch.execute, staged.sql_name, columns, staged.name)
        staged.summarise()
        staged.summary.action = "replaced" if old else "created"
        if mode == "append":
            writer.create(staged)
    if mode != "append":
        writer.replace(pairs)
