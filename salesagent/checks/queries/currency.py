"""Finds the column that says which currency a table's amounts are in."""

from salesagent.checks.queries.lineage import origin
from salesagent.checks.queries.model import Ref, Rows, Source
from salesagent.checks.queries.vocabulary import (
    concept,
    is_key_name,
    is_own_key,
    says,
    stem,
    subject,
)
from salesagent.database.catalog import Catalog, ForeignKey, Table

_FARTHEST = 2  # from a return to its line, and on to the order


def names_currency(name: str) -> bool:
    is_another = says(name, "rate amount total price preferred default base reporting home to target")
    return says(name, "currency") and not is_another and stem(name)[-1] in ("currency", "iso", "name")


def _currency_name(table: Table) -> str | None:
    return next((column.name for column in table.visible_columns if names_currency(column.name)), None)


def path_to_currency(table: Table, catalog: Catalog, steps: int = _FARTHEST) -> list[ForeignKey] | None:
    """The keys that lead to the table that says which currency this one's amounts are in. Empty if it says so."""
    if _currency_name(table):
        return []
    paths = []
    for key in _parents(table, catalog) if steps else []:
        # What a product or a supplier is priced in says nothing of what it was sold in.
        is_candidate = key.target is not table and concept(key.target) not in ("product", "supplier")
        if is_candidate and (rest := path_to_currency(key.target, catalog, steps - 1)) is not None:
            paths.append([key, *rest])
    return min(paths, key=lambda path: (concept(path[-1].target) != "order", len(path)), default=None)


def _parents(table: Table, catalog: Catalog) -> list[ForeignKey]:
    """By the declared keys, or where there are none by the names."""
    if table.foreign_keys:
        return table.foreign_keys
    own = [c.name for c in table.visible_columns if is_key_name(c.name) and stem(c.name) not in ((), subject(table))]
    return [
        ForeignKey((name,), other, (key.name,))
        for name in own
        for other in catalog.visible_tables
        if other is not table and other.kind != "view"
        for key in other.visible_columns[:2]
        if (key.name == name or (not stem(key.name) and stem(name) == subject(other))) and is_own_key(other, key.name)
    ]


def with_currency(rows: Rows, source: Source, table: Table, path: list[ForeignKey]) -> tuple[Rows, Ref] | None:
    """The column that holds the currency, and the rows with any table joined that it takes to reach it."""
    holder = path[-1].target if path else table
    name = _currency_name(holder)
    assert name
    for candidate in sorted(rows.sources, key=lambda other: other is not source):
        if candidate.table is holder:
            return rows, Ref(candidate, candidate.names.index(name))
        for position in range(len(candidate.names)) if candidate.query else ():
            stored = origin(candidate.column(position))
            if stored and stored.source.table is holder and stored.name == name:
                return rows, Ref(candidate, position)
    if source.table is not table:
        return None
    for key in path:
        parent = Source.of_table(key.target, key.target.name)
        own, theirs = source.named(key.columns), parent.named(key.target_columns)
        if not own or not theirs:
            return None
        rows, source = rows.left_joined(parent, zip(own, theirs, strict=True)), parent
    return rows, Ref(source, source.names.index(name))
