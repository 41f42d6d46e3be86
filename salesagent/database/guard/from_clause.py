"""Turns the items of a FROM clause into the sources that names can refer to."""

from collections.abc import Iterable
from typing import Protocol

from sqlglot import exp

from salesagent.database.catalog import Catalog, Table
from salesagent.database.dialect import Dialect
from salesagent.database.guard import refusals
from salesagent.database.guard.lookup import Lookup
from salesagent.database.guard.scope import Cte, Field, Origins, Scope, Source, renamed, whole
from salesagent.database.guard.shapes import QUERIES, is_join_group, parts_of


class Parts(Protocol):
    """Resolves what a FROM item holds."""

    def outputs(self, query: exp.Expr, scope: Scope) -> list[Field]: ...

    def cte_fields(self, cte: Cte) -> list[Field]: ...

    def origins(self, nodes: Iterable[exp.Expr], scope: Scope) -> Origins: ...


class FromClause:
    """Each method leaves in `conditions` the expressions that can be resolved only once all items are in scope."""

    def __init__(self, dialect: Dialect, catalog: Catalog, lookup: Lookup, parts: Parts, *, see_hidden: bool) -> None:
        self._dialect = dialect
        self._name = dialect.name
        self._catalog = catalog
        self._lookup = lookup
        self._parts = parts
        self._see_hidden = see_hidden
        self.sources: list[Source] = []  # every use of a stored table

    def add_joins(self, node: exp.Expr, scope: Scope, conditions: list[exp.Expr]) -> None:
        for join in node.args.get("joins") or []:
            count = len(scope.sources)
            self.add(join.this, scope, conditions)
            left, right = scope.sources[:count], scope.sources[count:]
            shared: set[str | None] = set()
            for name in join.args.get("using") or []:
                for side in (left, right):
                    self._lookup.field(name.this if isinstance(name, exp.Column) else name, side)
                shared.add(self._name(name.this if isinstance(name, exp.Column) else name))
            if join.method == "NATURAL":
                shared = {item.name for source in left for item in whole([source])}
            for source in right:
                source.merged |= shared
                source.read_whole |= join.method == "NATURAL"
            conditions += parts_of(join, {"this", "using"})

    def add(self, node: exp.Expr, scope: Scope, conditions: list[exp.Expr]) -> None:
        inner = node.this if isinstance(node, exp.Lateral) else node
        if isinstance(inner, exp.Subquery) and is_join_group(inner):
            count = len(scope.sources)
            self.add(inner.this, scope, conditions)
            if node.alias:
                members = scope.sources[count:]
                fields = [f for member in members for f in whole([member]) if f.name not in member.merged]
                # The members stay reachable for their own ON clauses, but `*` must not repeat them.
                for member in members:
                    member.merged = {item.name for item in member.fields}
                scope.sources.append(self._source(node, fields))
        elif isinstance(inner, QUERIES):
            assert scope.parent
            visible = scope if isinstance(node, exp.Lateral) or self._dialect.names_are_lateral else scope.parent
            scope.sources.append(self._source(node, self._parts.outputs(inner, visible)))
        elif isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier):
            scope.sources.append(self.table_source(node, scope))
            conditions += parts_of(node, {"this", "db", "catalog", "alias", "joins", "indexed"})
        else:
            scope.sources.append(self._function_source(node, scope))
        self.add_joins(node, scope, conditions)

    def table_source(self, node: exp.Expr, scope: Scope) -> Source:
        """`node` is a table in FROM, or the column-like name in SQLite's `x IN name`."""
        name = self._name(node.this)
        schema = node.args.get("db" if isinstance(node, exp.Table) else "table")
        if not schema and (cte := scope.cte(name)):
            return self._source(node, self._parts.cte_fields(cte), name)
        table = self._find_table(self._name(schema) if schema else None, name)
        if (catalog := node.args.get("catalog")) and self._catalog.name not in (None, self._name(catalog)):
            table = None
        if table is None or (table.hidden and not self._see_hidden):
            raise refusals.unknown_table(node, table, self._catalog, self._dialect)
        fields = [
            Field(self._dialect.fold(c.name, True), frozenset([c]), c.hidden and not self._see_hidden)
            for c in table.columns
        ]
        source = self._source(node, fields, name)
        source.table = table
        source.read_whole = source.fields != fields
        self.sources.append(source)
        return source

    def _find_table(self, schema: str | None, name: str) -> Table | None:
        fold = self._dialect.fold
        for table in self._catalog.tables:
            if fold(table.name, True) == name and (fold(table.schema, True) == schema if schema else table.on_path):
                return table
        return None

    def _function_source(self, node: exp.Expr, scope: Scope) -> Source:
        calls = [node] if isinstance(node, exp.Unnest) else [node.this]
        if rows_from := node.args.get("rows_from"):
            calls = [part.this if isinstance(part, exp.Table) else part for part in rows_from]
        alias = node.args.get("alias")
        own_name = self._name(alias.this) if alias and alias.this and len(calls) == 1 else None
        fields: list[Field] = []
        for call in calls:
            if not isinstance(call.expression if isinstance(call, exp.Dot) else call, exp.Func):
                raise refusals.not_a_read(node)
            name = self._lookup.implicit_name(call)
            origins = self._parts.origins([call], scope)
            columns = self._dialect.table_functions.get(name or "") or [own_name or name]
            width = len(call.expressions) if name == "unnest" else 1
            fields += [Field(column, origins) for column in columns] * width
        numbered = node.args.get("ordinality") or calls[0].args.get("offset")
        if numbered is True:
            fields.append(Field("ordinality"))
        source = self._source(node, fields, self._lookup.implicit_name(calls[0]))
        if isinstance(numbered, exp.Identifier):  # sqlglot moves unnest's last column name here
            source.fields.append(Field(self._name(numbered)))
        source.is_function = True
        return source

    def _source(self, node: exp.Expr, fields: list[Field], default_alias: str | None = None) -> Source:
        alias = node.args.get("alias")
        name = self._name(alias.this) if alias and alias.this else default_alias
        return Source(name, renamed(fields, node, self._dialect), node)
