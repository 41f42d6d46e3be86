"""The schema as text, for a model and for a person."""

import json
from collections.abc import Iterable
from dataclasses import asdict

from salesagent.database.catalog import Column, Table
from salesagent.database.profile import ColumnProfile, TableProfile
from salesagent.formatting import count_of, shorten
from salesagent.semantics.layer import SemanticLayer


class SchemaText:
    def __init__(self, layer: SemanticLayer) -> None:
        self._layer = layer
        self._dialect = layer.database.dialect

    def in_full(self, table: Table, profile: TableProfile | None) -> str:
        """A line for each column."""
        lines = [self._heading(table, profile, comment=400)]
        for column in table.visible_columns:
            facts = self._facts(
                table, column, profile.columns.get(column.name) if profile else None, most_values=100, comment=400
            )
            lines.append(f"  {self._dialect.quote(column.name)} {' '.join(filter(None, [column.type, *facts]))}")
        return "\n".join(lines + [f"  {line}" for line in self._footnotes(table)])

    def in_brief(self, table: Table, profile: TableProfile | None, most_values: int) -> str:
        """One line. A type is left out where a key or the values make it plain."""
        columns = []
        for column in table.visible_columns:
            facts = self._facts(
                table, column, profile.columns.get(column.name) if profile else None, most_values, comment=80
            )
            is_plain = facts and facts[0].startswith(("pk", "->", "["))
            kind = column.type.lower().partition("(")[0].replace("nvarchar", "text").replace("varchar", "text")
            columns.append(
                " ".join(
                    filter(
                        None,
                        [self._dialect.quote(column.name), "" if is_plain else kind.replace("integer", "int"), *facts],
                    )
                )
            )
        return (
            f"{self._heading(table, profile, comment=120)}: {'; '.join([', '.join(columns), *self._footnotes(table)])}"
        )

    def _heading(self, table: Table, profile: TableProfile | None, comment: int) -> str:
        rows = profile.rows if profile else table.row_estimate
        about = "about " * (not profile or profile.estimated)
        remarks = [
            table.kind if table.kind != "table" else "",
            f"part of {table.parent.full_name}" if table.parent else "",
            f"{about}{count_of(rows, 'row')}" if rows is not None else "",
            _quoted(table.comment, comment),
        ]
        return f"{self._dialect.quote_table(table)} ({', '.join(filter(None, remarks))})".removesuffix(" ()")

    def _facts(
        self, table: Table, column: Column, profile: ColumnProfile | None, most_values: int, comment: int
    ) -> list[str]:
        facts = ["pk"] * (table.primary_key == (column.name,))
        facts += [f"-> {target}" for columns, target in self._references(table) if columns == (column.name,)]
        if profile and profile.values and len(profile.values) <= most_values:
            facts.append(
                json.dumps(profile.values, ensure_ascii=False, separators=(",", ":")) + " in a sample" * profile.sampled
            )
        elif profile and profile.first:
            facts.append(f"{profile.first} to {profile.last}{' in a sample' * profile.sampled}")
        elif profile and profile.example:
            facts.append(f"like {_quoted(profile.example, 40)}")
        facts += ["unique"] * ((column.name,) in table.unique_keys)
        return [*facts, f"-- {_quoted(column.comment, comment)}"] if column.comment else facts

    def _footnotes(self, table: Table) -> list[str]:
        visible = {column.name for column in table.visible_columns}
        notes = [f"pk ({self._names(table.primary_key)})"] * (
            len(table.primary_key) > 1 and visible >= set(table.primary_key)
        )
        notes += [
            f"({self._names(columns)}) -> {target}" for columns, target in self._references(table) if len(columns) > 1
        ]
        hidden = len(table.columns) - len(visible)
        return [*notes, count_of(hidden, "hidden column")] if hidden else notes

    def _references(self, table: Table) -> list[tuple[tuple[str, ...], str]]:
        """The declared keys, and the joins that only the semantics know."""
        links = [(key.columns, key.target, key.target_columns) for key in table.foreign_keys]
        links += [
            (edge.columns, edge.target.table, edge.target_columns) for edge in self._layer.graph.joins_from(table)
        ]
        found = {}
        for columns, target, theirs in links:
            if {column.name for column in target.visible_columns} >= set(theirs):
                name = self._dialect.quote_table(target)
                found[columns] = name if theirs == target.primary_key else f"{name}({self._names(theirs)})"
        return list(found.items())

    def _names(self, names: Iterable[str]) -> str:
        return ", ".join(map(self._dialect.quote, names))


def _quoted(text: str | None, length: int) -> str:
    """As JSON, so that text from the database cannot pass for part of the prompt."""
    return json.dumps(shorten(text, length), ensure_ascii=False) if text else ""


def as_data(table: Table, profile: TableProfile | None) -> dict[str, object]:
    profile = profile or TableProfile(table.row_estimate, estimated=True)
    visible = {column.name for column in table.visible_columns}
    return {
        "schema": table.schema,
        "name": table.name,
        "kind": table.kind,
        "comment": table.comment,
        "rows": profile.rows,
        "rows_estimated": profile.estimated,
        "primary_key": table.primary_key if visible.issuperset(table.primary_key) else [],
        "foreign_keys": [
            {"columns": key.columns, "table": key.target.full_name, "references": key.target_columns}
            for key in table.foreign_keys
            if visible.issuperset(key.columns) and not key.target.hidden
        ],
        "columns": [
            {
                "name": c.name,
                "type": c.type,
                "comment": c.comment,
                **asdict(profile.columns.get(c.name, ColumnProfile())),
            }
            for c in table.visible_columns
        ],
    }
