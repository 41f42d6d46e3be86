"""Adds staged rows to a table that is already there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from salesagent.errors import Refused
from salesagent.formatting import listing
from salesagent.quoting import column_list, quoted
from salesagent.warehouse import names
from salesagent.warehouse.overlap import ADVICE, check_key, key_columns, overlap, with_key_in
from salesagent.warehouse.staged_table import StagedTable, currency_in, fineness, kind_of
from salesagent.warehouse.targets import Writer

if TYPE_CHECKING:
    from salesagent.database.catalog import Column, Table

_AFRESH = "Import all of the files together, with --replace."
_PLAIN_TYPES = {"number": "BIGINT", "date": "DATE", "boolean": "BOOLEAN", "text": "VARCHAR"}
_UNDECIDED = "undecided"


def with_undecided_columns(writer: Writer, old: Table) -> Table:
    """A column that has had no value, or only such as `n/a`, is text for want of better. New rows may tell."""
    from salesagent.warehouse.reading.cells import one_of
    from salesagent.warehouse.reading.columns import NO_VALUE

    def has(condition: str) -> bool:
        return bool(writer.execute(f"SELECT 1 FROM {quoted(old.name)} WHERE {condition} LIMIT 1"))

    def decided(column: Column) -> Column:
        is_blank = one_of(f"lower(CAST({quoted(column.name)} AS VARCHAR))", NO_VALUE)
        return (
            column
            if column.kind != "text" or has(f"NOT {is_blank}")
            else replace(column, kind="other", type=_UNDECIDED)
        )

    return replace(old, columns=list(map(decided, old.columns))) if has("true") else old


def append(writer: Writer, staged: StagedTable, old: Table, key: Sequence[str], keep_duplicates: bool) -> None:
    _fit(writer, staged, old)
    staged.summarise()
    table, summary, columns = quoted(old.name), staged.summary, key_columns(staged, key)
    with writer.receiving(staged) as new:
        summary.action = "merged" if columns else "appended"
        if columns:
            matched = f"{table} WHERE {with_key_in(columns, new)}"
            check_key(writer.execute, new, columns, listing(summary.sources))
            check_key(writer.execute, matched, columns, old.name)
            ((summary.rows_replaced,),) = writer.execute(f"SELECT count(*) FROM {matched}")
            writer.execute(f"DELETE FROM {matched}")
        elif not keep_duplicates and (found := overlap(writer.execute, staged, new, table, old.primary_key)):
            raise Refused(f"The new rows overlap those in {old.name} in {found}. Nothing was imported. {ADVICE}")
        listed = column_list(staged.columns)
        writer.execute(f"INSERT INTO {table} ({listed}) SELECT {listed} FROM {new}")


def _fit(writer: Writer, staged: StagedTable, old: Table) -> None:
    """Give both the same names and types, so that no value is rounded or cut on its way in."""
    theirs = {names.folded(column.name): column for column in old.columns}
    ours = {names.folded(name): name for name in staged.columns}
    extra = [name for folded, name in ours.items() if folded not in theirs]
    lacking = [column.name for folded, column in theirs.items() if folded not in ours]
    if extra or lacking:
        problems = [f"{verb} {listing(found)}" for verb, found in (("add", extra), ("lack", lacking)) if found]
        raise Refused(f"The new rows do not fit {old.name}: they {' and '.join(problems)}. {_AFRESH}")
    for folded, column in theirs.items():
        staged.rename(ours[folded], name := column.name)
        if (before := currency_in(column.comment)) and (now := staged.currencies.get(name, before)) != before:
            raise Refused(f"{name} is in {before} in {old.name}, but in {now} in the new rows. {_AFRESH}")
        if column.type == _UNDECIDED:
            _decide(writer, staged, old.name, name)
            continue
        kind = kind_of(staged.columns[name])
        if kind != column.kind and column.kind in _PLAIN_TYPES:
            if column.kind != "text" and staged.has(f"{quoted(name)} IS NOT NULL"):
                raise Refused(
                    f"{name} holds {column.kind}s in {old.name}, but {kind} values in the new rows. {_AFRESH}"
                )
            staged.retype(name, _PLAIN_TYPES[column.kind])
        if column.kind in ("number", "date") and fineness(staged.columns[name]) > fineness(column.type):
            writer.widen(old.name, name, staged.columns[name])
        elif staged.columns[name] == "DATE" and fineness(column.type):
            staged.retype(name, "TIMESTAMP")


def _decide(writer: Writer, staged: StagedTable, table: str, name: str) -> None:
    filled = f"{quoted(name)} IS NOT NULL"
    if kind_of(staged.columns[name]) == "text" or not staged.has(filled):
        staged.retype(name, "VARCHAR")
        return
    if blanks := sorted(
        text for (text,) in writer.execute(f"SELECT DISTINCT {quoted(name)} FROM {quoted(table)} WHERE {filled}")
    ):
        staged.summary.warnings.append(f"In {name}, earlier cells that said {listing(blanks, 'or')} are now empty.")
    writer.start_column_afresh(table, name, staged.columns[name])
    writer.note_currencies(table, {name: staged.currencies[name]} if name in staged.currencies else {})
