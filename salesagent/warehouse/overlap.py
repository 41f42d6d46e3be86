"""Finds rows that would be counted twice, and merges by a key. The SQL runs on every engine."""

from collections.abc import Callable, Sequence
from typing import Any

from salesagent.errors import Refused, UsageError
from salesagent.formatting import count_of, listing, plain_text, shorten
from salesagent.quoting import column_list, quoted
from salesagent.spelling import did_you_mean
from salesagent.warehouse import names
from salesagent.warehouse.staged_table import PART, StagedTable, kind_of

Execute = Callable[[str], list[tuple[Any, ...]]]

ADVICE = "Give --key COLUMN to merge on, so that the newer row counts, or --keep-duplicates if they are other sales."


def key_columns(staged: StagedTable, key: Sequence[str]) -> list[str]:
    own = {names.folded(name): name for name in staged.columns}
    key = [name for given in key for name in ([given] if names.folded(given) in own else given.split(","))]
    for name in key:
        if names.folded(name) not in own:
            raise UsageError(f"{staged.name} has no column {name} to merge on.{did_you_mean(name, staged.columns)}")
    return [own[names.folded(name)] for name in key]


def check_key(execute: Execute, rows: str, key: Sequence[str], label: str) -> None:
    """`rows` is what follows FROM."""
    empty = " OR ".join(f"{quoted(name)} IS NULL" for name in key)
    columns = column_list(key)
    if found := execute(f"SELECT {columns} FROM {rows} GROUP BY {columns} HAVING count(*) > 1 OR {empty} LIMIT 1"):
        problem = "a row leaves it empty" if None in found[0] else f"several rows have {_values(key, found[0])}"
        raise Refused(
            f"{listing(key)} is no key of {label}: {problem}. Give --key once for each column that it takes to tell "
            "the rows apart, or import everything again with --replace."
        )


def with_key_in(key: Sequence[str], other: str) -> str:
    return f"({column_list(key)}) IN (SELECT {column_list(key)} FROM {other})"


def overlap(execute: Execute, staged: StagedTable, new: str, old: str, declared: Sequence[str] = ()) -> str | None:
    """In words. A row that was edited between two exports still has its number and its day."""
    day = _dates(staged)[:1]
    tests = [list(declared), *([number, *day] for number in _document_numbers(staged)[:1] if day), _contents(staged)]
    for columns in filter(None, tests):
        known = " WHERE " + " AND ".join(f"{quoted(name)} IS NOT NULL" for name in columns)
        listed, known = column_list(columns), known * (columns is not tests[-1])
        shared = f"(SELECT {listed} FROM {new}{known} INTERSECT SELECT {listed} FROM {old}) AS shared"
        ends = [f"{end}({quoted(name)})" for name in day if name in columns for end in ("min", "max")]
        ((count, *span),) = execute(f"SELECT {', '.join(['count(*)', *ends])} FROM {shared}")
        if count:
            example = execute(f"SELECT * FROM {shared} ORDER BY 1 LIMIT 1")[0]
            dated = f", dated {str(span[0])[:10]} to {str(span[1])[:10]}" if span and span[0] else ""
            what = "row" if columns is tests[-1] else f"{columns[0]} value"
            return f"{count_of(count, what)}{dated}, such as {_values(columns[:4], example)}"
    return None


def merge_parts(staged: StagedTable, key: Sequence[str]) -> None:
    """Refuse files or sheets of one table that overlap. With a key, the later one's rows count."""
    execute, labels = staged.scratch.execute, staged.summary.sources
    parts = [f"(FROM {staged.sql_name} WHERE {PART} = {number}) AS part" for number in range(len(labels))]
    if columns := key_columns(staged, key):
        for number, (part, label) in enumerate(zip(parts, labels, strict=True)):
            check_key(execute, part, columns, label)
            older = f"{PART} < {number} AND {with_key_in(columns, part)}"
            if gone := execute(f"DELETE FROM {staged.sql_name} WHERE {older}")[0][0]:
                staged.summary.notes.append(f"{label} has a newer version of {count_of(gone, 'row')}.")
        return
    # Rows with no number may be alike by chance: always if they have no date, and in different regions' sheets.
    is_telling = _document_numbers(staged) or (_dates(staged) and not staged.sheet_column)
    days = [_days(staged, part) for part in parts]
    for second, part in enumerate(parts):
        rivals = [n for n in range(second) if days[n][0] <= days[second][1] and days[second][0] <= days[n][1]]
        earlier = f"(FROM {staged.sql_name} WHERE {PART} < {second}) AS earlier"
        if len(rivals) > 1 and not overlap(execute, staged, part, earlier):
            continue  # one look at them all, in place of one at each
        for first in rivals:
            is_suspect = is_telling or _is_within(staged, part, parts[first]) or _is_within(staged, parts[first], part)
            if is_suspect and (found := overlap(execute, staged, part, parts[first])):
                sheets = " Or choose sheets with --sheet NAME." * (", sheet " in labels[first])
                raise Refused(f"{labels[second]} overlaps {labels[first]} in {found}. {ADVICE}{sheets}")


def _is_within(staged: StagedTable, part: str, other: str) -> bool:
    columns = column_list(_contents(staged))
    return not staged.scratch.execute(f"SELECT {columns} FROM {part} EXCEPT SELECT {columns} FROM {other} LIMIT 1")


def _days(staged: StagedTable, part: str) -> tuple[str, str]:
    day = next(map(quoted, _dates(staged)), "NULL")
    first, last = staged.scratch.one(f"SELECT CAST(min({day}) AS VARCHAR), CAST(max({day}) AS VARCHAR) FROM {part}")
    return first or "", last or "~"


def _contents(staged: StagedTable) -> list[str]:
    return [name for name in staged.columns if name != staged.sheet_column]


def _dates(staged: StagedTable) -> list[str]:
    """The fullest first, which is the sale's own and not that of a later payment."""
    dates = [name for name, type_ in staged.columns.items() if kind_of(type_) == "date"]
    return sorted(dates, key=lambda name: staged.has(f"{quoted(name)} IS NULL"))


def _document_numbers(staged: StagedTable) -> list[str]:
    return sorted(
        filter(names.is_document, staged.columns), key=lambda name: names.folded(name).startswith(("row", "line"))
    )


def _values(columns: Sequence[str], row: Sequence[object]) -> str:
    pairs = zip(columns, row, strict=False)
    return ", ".join(f"{name} {shorten(plain_text(value), 40)}" for name, value in pairs if value is not None)
