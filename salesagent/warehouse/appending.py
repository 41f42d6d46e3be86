"""Adds staged rows to a table that is already there."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from salesagent.errors import Refused
from salesagent.formatting import listing
from salesagent.quoting import column_list, quoted
from salesagent.warehouse import names
from salesagent.warehouse.overlap import ADVICE, check_key, key_columns, overlap, with_key_in
from salesagent.warehouse.staged_table import StagedTable, currency_in, fineness, kind_of
from salesagent.warehouse.targets import Writer

if TYPE_CHECKING:
    from salesagent.database.catalog import Table

_AFRESH = "Import all of the files together, with --replace."
_PLAIN_TYPES = {"number": "BIGINT", "date": "DATE", "boolean": "BOOLEAN", "text": "VARCHAR"}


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
