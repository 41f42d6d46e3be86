"""The chosen tables of a source, with their keys."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy import Connection
from sqlalchemy.exc import SAWarning

from salesagent.database.catalog import Table
from salesagent.errors import UsageError
from salesagent.formatting import listing
from salesagent.quoting import column_list, quoted
from salesagent.spelling import did_you_mean
from salesagent.warehouse import names
from salesagent.warehouse.copying.values import copy_rows
from salesagent.warehouse.scratch import Scratch
from salesagent.warehouse.staged_table import Reference, StagedTable
from salesagent.warehouse.summary import TableSummary


@dataclass(frozen=True)
class _Place:
    schema: str | None  # None for the default one
    name: str

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else self.name


class Tables:
    def __init__(self, connection: Connection, wanted: Sequence[str], scratch: Scratch) -> None:
        """Without `wanted`, all of the default schema's."""
        self._connection, self._scratch = connection, scratch
        self._inspector = sa.inspect(connection)
        self.warnings: list[str] = []
        places = list(dict.fromkeys(map(self._find, wanted or self._inspector.get_table_names())))
        if not places:
            raise UsageError("The source has no tables that this login can see. Name one as --table SCHEMA.TABLE.")
        self._keys = {place: self._inspector.get_foreign_keys(place.name, place.schema) for place in places}
        ordered: dict[_Place, None] = {}
        for place in places:
            self._add_with_parents(place, ordered, set())
        is_clear = len({place.name.lower() for place in places}) == len(places)
        self.names = names.distinct(place.name if is_clear else str(place).replace(".", "_") for place in ordered)
        self._places = dict(zip(self.names, ordered, strict=True))
        self._staged: dict[_Place, tuple[StagedTable, dict[str, str]]] = {}

    def stage(self, name: str, old: Table | None, key: Sequence[str]) -> StagedTable:
        place, inspector = self._places[name], self._inspector
        self._scratch.begin(f"Copying {place}")
        with warnings.catch_warnings(action="ignore", category=SAWarning):  # a type that it does not know becomes text
            declared = {column["name"]: column["type"] for column in inspector.get_columns(place.name, place.schema)}
            indexes = inspector.get_indexes(place.name, place.schema)
        renamed = dict(zip(map(str.lower, declared), names.distinct(declared), strict=False))
        staged = StagedTable(self._scratch, TableSummary(name, [str(place)]))
        source = sa.table(place.name, *map(sa.column, declared), schema=place.schema)
        copy_rows(self._connection, source, declared, staged)
        self._staged[place] = staged, renamed

        primary = inspector.get_pk_constraint(place.name, place.schema)["constrained_columns"]
        unique: list[Sequence[str | None]] = [index["column_names"] for index in indexes if index["unique"]]
        if self._connection.dialect.name == "sqlite":
            unique += [found["column_names"] for found in inspector.get_unique_constraints(place.name)]
        keys = [_renamed(found, renamed) for found in (primary, *unique)]
        holding = [found for found in dict.fromkeys(keys) if found and self._is_unique(staged, found)]
        if keys[0] in holding and not staged.has(" OR ".join(f"{quoted(column)} IS NULL" for column in keys[0])):
            staged.primary_key = keys[0]
        staged.unique_keys = [found for found in holding if found != staged.primary_key]
        self._keep_references(place, staged, renamed)
        return staged

    def _find(self, written: str) -> _Place:
        inspector, known = self._inspector, []
        schema, _, name = written.rpartition(".")
        for place in (_Place(None, written), self._place(schema, name)):
            if place.schema is None or place.schema in inspector.get_schema_names():
                known = [*inspector.get_table_names(place.schema), *inspector.get_view_names(place.schema)]
                if found := [n for n in known if n == place.name] or [
                    n for n in known if n.lower() == place.name.lower()
                ]:
                    return _Place(place.schema, found[0])
        raise UsageError(f"The source has no table {written} that this login can see.{did_you_mean(name, known)}")

    def _place(self, schema: str | None, name: str) -> _Place:
        return _Place(None if schema == self._inspector.default_schema_name else schema or None, name)

    def _parent(self, key: sa.engine.interfaces.ReflectedForeignKeyConstraint) -> _Place:
        place = self._place(key["referred_schema"], key["referred_table"])
        return next((known for known in self._keys if str(known).lower() == str(place).lower()), place)

    def _add_with_parents(self, place: _Place, ordered: dict[_Place, None], path: set[_Place]) -> None:
        if place in self._keys and place not in ordered and place not in path:
            for key in self._keys[place]:
                self._add_with_parents(self._parent(key), ordered, path | {place})
            ordered[place] = None

    def _is_unique(self, staged: StagedTable, key: tuple[str, ...]) -> bool:
        """An index may cover only some of the rows."""
        known = " AND ".join(f"{quoted(column)} IS NOT NULL" for column in key)
        sql = f"SELECT 1 FROM {staged.sql_name} WHERE {known} GROUP BY {column_list(key)} HAVING count(*) > 1 LIMIT 1"
        return not self._scratch.execute(sql)

    def _keep_references(self, place: _Place, staged: StagedTable, renamed: dict[str, str]) -> None:
        for key in self._keys[place]:
            columns, parent = _renamed(key["constrained_columns"], renamed), self._parent(key)
            problem = "is in a circle of keys" if parent in self._keys else "was not copied"
            if parent in self._staged:
                other, theirs = self._staged[parent]
                target = _renamed(key["referred_columns"], theirs) or other.primary_key
                if not (problem := self._flaw(staged, columns, other, target)):
                    staged.references.append(Reference(columns, other.name, target))
                    continue
            staged.summary.notes.append(f"{listing(columns)} is not declared as a key to {parent}, which {problem}.")

    def _flaw(self, staged: StagedTable, columns: tuple[str, ...], other: StagedTable, target: tuple[str, ...]) -> str:
        if len(target) != len(columns) or target not in (other.primary_key, *other.unique_keys):
            return "has no such key"
        if [staged.columns[name] for name in columns] != [other.columns[name] for name in target]:
            return "has another type for it"
        known = " AND ".join(f"{quoted(column)} IS NOT NULL" for column in columns)
        ours = f"SELECT {column_list(columns)} FROM {staged.sql_name} WHERE {known}"
        orphans = self._scratch.execute(f"{ours} EXCEPT SELECT {column_list(target)} FROM {other.sql_name} LIMIT 1")
        return "lacks some of its values" if orphans else ""


def _renamed(columns: Sequence[str | None], renamed: dict[str, str]) -> tuple[str, ...]:
    """Nothing for a key on an expression."""
    found = [renamed.get((column or "").lower(), "") for column in columns]
    return tuple(found) if all(found) else ()
