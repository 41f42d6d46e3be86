"""Many calls as one table: a row for each, with its arguments beside what came back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

from salesagent.formatting import is_number, shorten

Cells = dict[str, Any]

MOST_ROWS = 10_000
_MOST_FIELDS = 20
_LONGEST_LABEL = 80
_VERB = re.compile(r"^(get|fetch|read|find|list|load|look_?up|check)_(?=.)")


@dataclass(frozen=True)
class Table:
    rows: list[Cells]
    place: int  # of its last call among the question's
    tools: tuple[str, ...] = ()
    labels: frozenset[str] = frozenset()  # the columns that hold arguments
    is_cut: bool = False
    units: dict[str, str] = field(default_factory=dict)

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row))

    @cached_property
    def keys(self) -> dict[str, set[Any]]:
        """The columns that tell its rows apart, with their values. Any would do for one row, but not for its call."""
        names = [name for name in self.columns if len(self.rows) > 1 or not self.labels or name in self.labels]
        found = {name: {v for v in self.values(name) if isinstance(v, str | int)} for name in names[:_MOST_FIELDS]}
        return {name: values for name, values in found.items() if len(values) == len(self.rows)}

    def values(self, column: str) -> list[Any]:
        return [row.get(column) for row in self.rows]


def labels_of(arguments: Cells) -> Cells:
    """An argument of several parts becomes one text."""
    labels = {}
    for name, value in arguments.items():
        if value is not None:
            parts = [part for _, part in _leaves(value) if not isinstance(part, bool)] or [value]
            is_plain = not isinstance(value, str | list | dict)
            labels[name] = value if is_plain else shorten(", ".join(map(str, parts)), _LONGEST_LABEL)
    return labels


def rows_of(tool: str, arguments: Cells, data: Any) -> list[Cells]:
    """The rows in what a user's tool returned, or none if it has no such shape."""
    noun = _noun(tool)
    if isinstance(data, dict) and data:
        lists = [name for name, part in data.items() if isinstance(part, list) and part and isinstance(part[0], dict)]
        given = {str(part): name for name, value in arguments.items() for _, part in _leaves(value)}
        if len(lists) == 1:
            data = data[lists[0]]
        elif data.keys() <= given.keys() or (len(data) > _MOST_FIELDS and len(set(map(type, data.values()))) <= 2):
            key = given.get(next(iter(data)), "name")
            data = [{key: name} | (part if isinstance(part, dict) else {noun: part}) for name, part in data.items()]
    items = data if isinstance(data, list) else [data]
    if len(items) > MOST_ROWS:
        return []
    rows = [{" ".join(path) or noun: part for path, part in _leaves(item, into_lists=False)} for item in items]
    return rows if len({name for row in rows for name in row}) <= _MOST_FIELDS else []


def leftovers(data: Any, rows: Sequence[Cells]) -> list[str]:
    """What holds numbers, and is no cell of numbers in the rows."""
    in_cells = {value for row in rows for value in row.values() if is_number(value)}
    parts = (part for _, part in _leaves(data) if not (is_number(part) and part in in_cells))
    return [text for text in map(str, parts) if re.search(r"\d", text)]


def joined(table: Table, other: Table, *, keeps_all: bool) -> Table | None:
    """Side by side, where a column names the same things in both. `keeps_all` keeps rows that only `other` has."""
    if not (keys := _keys(table, other)):
        return None
    own, theirs = keys
    shared = [name for name in other.columns if name in table.columns and name != theirs]
    clashing = {name for name in shared if name not in other.labels and any(map(is_number, other.values(name)))}
    table, other = (_renamed(side, clashing) for side in (table, other))
    rest = {row[theirs]: {name: value for name, value in row.items() if name != theirs} for row in other.rows}
    asked = (table.labels | other.labels).intersection(shared)
    if any(rest.get(row[own], row).get(name) != row.get(name) for row in table.rows for name in asked):
        return None  # such as the same product in another month
    rows = [row | rest.get(row.get(own), {}) | row for row in table.rows]
    if keeps_all:
        present = set(table.values(own))
        rows += [{own: key, **row} for key, row in rest.items() if key not in present]
    labels, place = table.labels | other.labels, max(table.place, other.place)
    is_cut = table.is_cut or (other.is_cut and keeps_all)
    return Table(rows, place, table.tools + other.tools, labels, is_cut, other.units | table.units)


def _keys(table: Table, other: Table) -> tuple[str, str] | None:
    """Numbers must also have the same name, since two measures may be equal by chance."""
    for (own, named), (theirs, keys) in product(table.keys.items(), other.keys.items()):
        is_id = own == theirs and (own in table.labels | other.labels or own.lower().endswith("id"))
        common = named & keys
        if 2 * len(common) > min(len(named), len(keys)) and (is_id or isinstance(next(iter(common)), str)):
            return own, theirs
    return None


def _renamed(table: Table, names: set[str]) -> Table:
    if not table.tools:
        return table
    prefix = _noun(table.tools[0])
    rows = [{f"{prefix} {n}" if n in names else n: value for n, value in row.items()} for row in table.rows]
    return replace(table, rows=rows)


def _noun(tool: str) -> str:
    return _VERB.sub("", tool)


def _leaves(
    value: Any, path: tuple[str, ...] = (), *, into_lists: bool = True
) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict):
        for name, part in value.items():
            yield from _leaves(part, (*path, name), into_lists=into_lists)
    elif not isinstance(value, list):
        yield path, value
    elif into_lists:
        for part in value:
            yield from _leaves(part, path)
