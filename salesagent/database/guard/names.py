"""Resolves every table and column of a query against the catalog, and refuses what is not there.

A name that resolves to nothing is never passed on: in PostgreSQL `x.name` may call a function,
and in SQLite a misspelt quoted name turns into text.
"""

from collections.abc import Iterable
from dataclasses import replace

from sqlglot import exp

from salesagent.database.catalog import Catalog
from salesagent.database.dialect import Dialect
from salesagent.database.guard import refusals
from salesagent.database.guard.from_clause import FromClause
from salesagent.database.guard.lookup import Lookup
from salesagent.database.guard.scope import Cte, Field, Origins, Scope, Source, origins_of, renamed, whole
from salesagent.database.guard.shapes import QUERIES, is_recursive_arm, parts_of, search_and_cycle
from salesagent.database.guard.stars import apply_star
from salesagent.errors import Refused

_MOST_COLUMNS = 2_000  # no engine returns more, and nested stars can double the number at each level


class Resolver:
    def __init__(self, dialect: Dialect, catalog: Catalog, *, see_hidden: bool = False) -> None:
        self._dialect = dialect
        self._name = dialect.name
        self._lookup = Lookup(dialect)
        self._catalog = catalog
        self._from = FromClause(dialect, catalog, self._lookup, self, see_hidden=see_hidden)
        self.sources = self._from.sources

    def resolve(self, tree: exp.Expr) -> list[Field]:
        """Return the query's result columns."""
        self._lookup.is_open = self._dialect.makes_own_columns(tree)
        return self.outputs(tree, Scope())

    def outputs(self, query: exp.Expr, scope: Scope) -> list[Field]:
        return self._query(query, scope).outputs

    def _query(self, node: exp.Expr, outer: Scope, defining: Cte | None = None) -> Scope:
        scope = Scope(self._with(node.args.get("with_"), outer))
        if isinstance(node, exp.Select):
            self._select(node, scope)
            handled = {"expressions", "from_", "joins"}
        elif isinstance(node, exp.Values):
            rows = [row.expressions if isinstance(row, exp.Tuple) else [row] for row in node.expressions]
            origins = self.origins((cell for row in rows for cell in row), scope)
            scope.outputs = [Field(self._dialect.values_column(n), origins) for n, _ in enumerate(rows[0])]
            handled = {"expressions", "joins"}
        elif isinstance(node, exp.SetOperation | exp.Subquery):
            self._combine(node, scope, defining)
            handled = {"this", "expression", "joins"}
        elif isinstance(node, exp.Pivot) and self._lookup.is_open:
            conditions: list[exp.Expr] = []
            if node.this:
                self._from.add(node.this, scope, conditions)
            self.origins(conditions, scope)
            handled = {"this"}
        else:
            raise refusals.not_a_read(node)
        self.origins(parts_of(node, {*handled, "with_", "alias"}), scope)
        return scope

    def _with(self, clause: exp.With | None, outer: Scope) -> Scope:
        if not clause:
            return outer
        is_recursive, is_narrow = clause.args.get("recursive"), self._dialect.recursion_is_narrow
        mutual = (is_recursive and not is_narrow) or self._dialect.ctes_see_each_other
        scope = Scope(outer)
        for node in clause.expressions:
            name, visible = (
                self._name(node.args["alias"].this),
                scope if mutual else Scope(outer, ctes=dict(scope.ctes)),
            )
            scope.ctes[name] = Cte(node, visible)
            if is_recursive and is_narrow:
                visible.ctes[name] = scope.ctes[name]
        if len(scope.ctes) < len(clause.expressions):
            raise Refused("Two queries in one WITH have the same name. Rename one.")
        for cte in scope.ctes.values():
            self.cte_fields(cte)
        return scope

    def cte_fields(self, cte: Cte) -> list[Field]:
        if not cte.entered:
            cte.entered = True
            outputs = self._query(cte.node.this, cte.scope, cte).outputs
            cte.fields = renamed(outputs, cte.node, self._dialect)
            for clause in search_and_cycle(cte.node):  # each adds columns
                added = filter(None, map(clause.args.get, ("expression", "using")))
                cte.fields += [Field(self._name(name), origins_of(outputs)) for name in added]
        if cte.fields is None:
            raise Refused(f"{cte.node.alias} refers to itself before it has any rows. Give it another name.")
        return cte.fields

    def _combine(self, node: exp.Expr, scope: Scope, defining: Cte | None) -> None:
        """A bracketed query, or a chain of set operations, which can be too long to recurse on."""
        arms = [node.expression] if isinstance(node, exp.SetOperation) else []
        first = node.this
        while isinstance(first, exp.SetOperation) and not parts_of(first, {"this", "expression"}):
            arms.append(first.expression)
            first = first.this
        resolved = [self._query(first, scope, defining)]
        for arm in reversed(arms):
            if defining and (not self._dialect.recursion_is_narrow or is_recursive_arm(arm, defining)):
                defining.fields = renamed(resolved[0].outputs, defining.node, self._dialect)
            resolved.append(self._query(arm, scope))
        scope.outputs = [
            replace(column[0], origins=origins_of(list(column)))
            for column in zip(*(arm.outputs for arm in resolved), strict=False)
        ]
        if len({len(arm.outputs) for arm in resolved}) > 1 and not self._lookup.is_open:
            raise Refused("The parts of a UNION, INTERSECT or EXCEPT have different numbers of columns.")
        # ORDER BY may use the names of any arm.
        names = Source(None, [item for arm in resolved for item in arm.outputs], node)
        scope.sources = [names, *(source for arm in resolved for source in arm.sources)]

    def _select(self, node: exp.Select, scope: Scope) -> None:
        conditions: list[exp.Expr] = []
        if clause := node.args.get("from_"):
            self._from.add(clause.this, scope, conditions)
        self._from.add_joins(node, scope, conditions)
        outputs = scope.outputs if self._dialect.names_are_lateral else []
        for part in node.expressions:
            outputs += self._projection(part, scope)
        scope.outputs = outputs
        if len(scope.outputs) > _MOST_COLUMNS:
            raise Refused(f"A SELECT has more than {_MOST_COLUMNS:,} columns. Name the ones that you need.")
        self.origins(conditions, scope)

    def _projection(self, node: exp.Expr, scope: Scope) -> list[Field]:
        starred = node.this.unnest() if isinstance(node, exp.Dot) and node.is_star else None
        if isinstance(node, exp.Star):
            fields = [f for source in scope.sources for f in whole([source]) if f.name not in source.merged]
            return self._changed(fields, node, scope)
        if isinstance(node, exp.Column) and node.is_star:
            return self._changed(self._lookup.column(node, scope), node.this, scope)
        if isinstance(starred, exp.Column) and (rows := self._lookup.row_sources(starred, scope)):
            return whole(rows)
        origins = self.origins([node], scope)
        if starred:
            columns = self._dialect.table_functions.get(self._lookup.implicit_name(starred) or "", ())
            return [Field(name, origins) for name in columns]
        return [Field(self._lookup.implicit_name(node), origins, expression=node)]

    def _changed(self, fields: list[Field], star: exp.Expr, scope: Scope) -> list[Field]:
        self.origins(star.iter_expressions(), scope)
        named = [(item.name or "", item.origins) for item in fields]
        changed = apply_star(named, star, self._dialect, lambda value: self.origins([value], scope))
        return fields if changed == named else [Field(name, origins) for name, origins in changed]

    def origins(self, nodes: Iterable[exp.Expr], scope: Scope) -> Origins:
        fields: list[Field] = []
        pending = list(nodes)[::-1]
        while pending:  # a long chain of ORs is too deep to recurse on
            node = pending.pop()
            if isinstance(node, QUERIES):
                fields += self.outputs(node, scope)
            elif isinstance(node, exp.Column):
                fields += self._lookup.column(node, scope)
            elif isinstance(node, exp.Table):
                raise refusals.not_a_read(node)
            elif isinstance(node, exp.In) and (table := node.args.get("field")):
                fields += self._in_table(table, scope)
                pending.append(node.this)
            elif isinstance(node, exp.Dot):
                pending.append(self._lookup.member_owner(node, scope, self._catalog.composite_fields))
            elif isinstance(node, exp.Collate):
                pending.append(node.this)
                if not isinstance(node.expression, exp.Column):  # else it is the collation's name
                    pending.append(node.expression)
            else:
                pending += node.iter_expressions(reverse=True)
        return origins_of(fields)

    def _in_table(self, node: exp.Expr, scope: Scope) -> list[Field]:
        if not (isinstance(node, exp.Column) and isinstance(node.this, exp.Identifier)):
            raise refusals.not_a_read(node)
        fields = self._from.table_source(node, scope).fields
        if any(item.hidden for item in fields):
            raise refusals.hidden(f"A column of {node.name}")
        return fields
