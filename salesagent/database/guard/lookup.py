"""Finds the column that a name stands for, among the sources in scope."""

from itertools import pairwise

from sqlglot import exp

from salesagent.database.dialect import Dialect
from salesagent.database.guard import refusals
from salesagent.database.guard.scope import Field, Scope, Source, origins_of, whole
from salesagent.errors import Refused

# Nodes whose column takes the name of what they wrap.
_KEEPS_NAME = (exp.Paren, exp.Subquery, exp.Window, exp.Filter, exp.WithinGroup, exp.Collate, exp.Bracket)


class Lookup:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._name = dialect.name
        self.is_open = False  # a name that is not found is left to the engine

    def column(self, node: exp.Column, scope: Scope) -> list[Field]:
        qualifier = node.args.get("table")
        if qualifier and self._dialect.has_structs and (found := self._dotted(node, scope)):
            return found
        if qualifier and node.is_star:
            return whole(self.named_sources(qualifier, scope))
        if not isinstance(node.this, exp.Identifier):
            raise refusals.unknown_member(node.this)
        if qualifier:
            return [self.qualified_field(node.this, self.named_sources(qualifier, scope))]
        name, sources = self._name(node.this), scope.reachable()
        found = [item for source in sources if (item := source.find(name))]
        labels = [item for level in scope.chain() for item in level.outputs if item.name == name]
        rows = scope.reachable(name) if self._dialect.rows_are_values else []
        if found and found[0].hidden and not labels:
            raise refusals.hidden(f"The column {node.name}")
        if found or labels or rows:
            # A row is meant only if no column is, but a mistake about that must not expose one.
            row = whole(rows) if rows else []
            nearest = [item for item in found if not item.hidden][:1]
            return nearest + labels if self._dialect.names_are_lateral and not row else nearest or labels or row
        if self._dialect.quoted_names_may_be_text and refusals.is_meant_as_text(node, sources):
            return []
        return [self.field(node.this, sources)]

    def _dotted(self, node: exp.Column, scope: Scope) -> list[Field]:
        """Each column that `a.b.c` may begin with: a, or b of the table a, or c of the table b."""
        names = [self._name(part) for part in node.parts]
        found = [source.find(names[0]) for source in scope.reachable()]
        found += [item for level in scope.chain() for item in level.outputs if item.name == names[0]]
        if scope.reachable(names[0]):  # a table's name goes before a column's
            found = [item for item in found if item and not item.hidden] if not node.is_star else []
        found += [source.find(name) for alias, name in pairwise(names) for source in scope.reachable(alias)]
        if hidden := next((item for item in found if item and item.hidden), None):
            raise refusals.hidden(f"The column {hidden.name}")
        return [item for item in found if item]

    def named_sources(self, alias: exp.Expr, scope: Scope) -> list[Source]:
        if sources := scope.reachable(self._name(alias)):
            return sources
        if self.is_open:
            return [Source(None, [], alias)]
        raise refusals.unknown_alias(alias, scope.reachable())

    def row_sources(self, node: exp.Column, scope: Scope) -> list[Source]:
        """The sources whose whole row this bare name stands for."""
        name = self._name(node.this)
        if node.table or not self._dialect.rows_are_values or any(s.find(name) for s in scope.reachable()):
            return []
        return scope.reachable(name)

    def qualified_field(self, identifier: exp.Expr, sources: list[Source]) -> Field:
        if not self._dialect.rows_are_values:
            return self.field(identifier, sources)
        # Were the engine to pick an outer source of the same name, `x.f` would call f on it.
        for shadowed in sources[1:]:
            if not shadowed.find(self._name(identifier)):
                shadowed.read_whole = True
                if shadowed.is_function:
                    raise Refused(f"The alias {shadowed.alias} is used twice. Give each its own.")
        return self.field(identifier, sources[:1])

    def field(self, identifier: exp.Expr, sources: list[Source]) -> Field:
        name = self._name(identifier)
        for source in sources:
            if item := source.find(name):
                if item.hidden:
                    raise refusals.hidden(f"The column {identifier.name}")
                return item
        if self._dialect.text_names_columns and "(" in name:
            for item in (item for source in sources for item in source.fields):
                if item.expression and item.expression.sql().lower().replace(" ", "") == name.replace(" ", ""):
                    return item
        if name in self._dialect.implicit_columns and sources:
            # SQLite's rowid is another name for an INTEGER PRIMARY KEY.
            keys = [s.find(self._dialect.fold(k, True)) for s in sources if s.table for k in s.table.primary_key]
            if any(key and key.hidden for key in keys):
                raise refusals.hidden(f"The column {identifier.name}")
            return Field(name, origins_of([key for key in keys if key]))
        if self.is_open:
            return Field(name)
        raise refusals.unknown_column(identifier, sources, self._dialect)

    def member_owner(self, node: exp.Dot, scope: Scope, composite_fields: frozenset[str]) -> exp.Expr:
        """Check `(value).member` or `schema.function()`, and return the part that is left to resolve."""
        member, value = node.expression, node.this.unnest()
        if isinstance(member, exp.Func) and node.this.name.lower() == self._dialect.function_schema:
            return member
        if isinstance(member, exp.Identifier) and not self._dialect.has_structs:
            known = self._dialect.table_functions.get(self.implicit_name(value) or "", ())
            if isinstance(value, exp.Column) and (rows := self.row_sources(value, scope)):
                self.qualified_field(member, rows)
            elif self._name(member) not in (*known, *composite_fields):
                raise refusals.unknown_member(member)
        elif not isinstance(member, exp.Star | exp.Identifier):
            raise refusals.unknown_member(member)
        return node.this  # type: ignore[no-any-return]

    def implicit_name(self, node: exp.Expr) -> str | None:
        """What an outer query calls this result column."""
        while isinstance(node, _KEEPS_NAME):
            node = node.this
        match node:
            case exp.Identifier():
                return self._name(node)
            case exp.Alias():
                return self._name(node.args["alias"])
            case exp.Column():
                return self._name(node.this)
            case exp.Dot():
                return self.implicit_name(node.expression)
            case exp.Select() if node.expressions:
                return self.implicit_name(node.expressions[0])
            case exp.Cast():
                return self.implicit_name(node.this) or node.to.this.name.lower()
            case exp.Trim():
                return "btrim"
            case exp.Anonymous():
                return node.name.lower()
        return node.sql_name().lower() if isinstance(node, exp.Func) else None
