"""Resolves every table and column of a query against the catalog, and refuses what is not there.

A name that resolves to nothing is never passed on: in PostgreSQL `x.name` may call a function,
and in SQLite a misspelt quoted name turns into text.
"""

from collections.abc import Iterable
from dataclasses import replace

from sqlglot import exp

from salesagent.database.catalog import Catalog, Table
from salesagent.database.dialect import Dialect
from salesagent.database.guard import refusals
from salesagent.database.guard.lookup import Lookup
from salesagent.database.guard.scope import Cte, Field, Origins, Scope, Source, origins_of, whole
from salesagent.database.guard.shapes import QUERIES, is_join_group, is_recursive_arm, parts_of, search_and_cycle
from salesagent.database.guard.stars import apply_star
from salesagent.errors import Refused

_MOST_COLUMNS = 2_000  # no engine returns more, and nested stars can double the number at each level


class Resolver:
    def __init__(self, dialect: Dialect, catalog: Catalog, *, see_hidden: bool = False) -> None:
        self._dialect = dialect
        self._name = dialect.name
        self._lookup = Lookup(dialect)
        self._catalog = catalog
        self._see_hidden = see_hidden
        self.sources: list[Source] = []  # every use of a stored table

    def resolve(self, tree: exp.Expr) -> list[Field]:
        """Return the query's result columns."""
        self._lookup.is_open = self._dialect.makes_own_columns(tree)
        return self._query(tree, Scope()).outputs

    # Queries

    def _query(self, node: exp.Expr, outer: Scope, defining: Cte | None = None) -> Scope:
        scope = Scope(self._with(node.args.get("with_"), outer))
        if isinstance(node, exp.Select):
            self._select(node, scope)
            handled = {"expressions", "from_", "joins"}
        elif isinstance(node, exp.Values):
            rows = [row.expressions if isinstance(row, exp.Tuple) else [row] for row in node.expressions]
            origins = self._expressions((cell for row in rows for cell in row), scope)
            scope.outputs = [Field(self._dialect.values_column(n), origins) for n, _ in enumerate(rows[0])]
            handled = {"expressions", "joins"}
        elif isinstance(node, exp.SetOperation | exp.Subquery):
            self._combine(node, scope, defining)
            handled = {"this", "expression", "joins"}
        elif isinstance(node, exp.Pivot) and self._lookup.is_open:
            conditions: list[exp.Expr] = []
            if node.this:
                self._from_item(node.this, scope, conditions)
            self._expressions(conditions, scope)
            handled = {"this"}
        else:
            raise refusals.not_a_read(node)
        self._expressions(parts_of(node, {*handled, "with_", "alias"}), scope)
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
            self._cte_fields(cte)
        return scope

    def _cte_fields(self, cte: Cte) -> list[Field]:
        if not cte.entered:
            cte.entered = True
            outputs = self._query(cte.node.this, cte.scope, cte).outputs
            cte.fields = self._renamed(outputs, cte.node)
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
                defining.fields = self._renamed(resolved[0].outputs, defining.node)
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
            self._from_item(clause.this, scope, conditions)
        self._joins(node, scope, conditions)
        outputs = scope.outputs if self._dialect.names_are_lateral else []
        for part in node.expressions:
            outputs += self._projection(part, scope)
        scope.outputs = outputs
        if len(scope.outputs) > _MOST_COLUMNS:
            raise Refused(f"A SELECT has more than {_MOST_COLUMNS:,} columns. Name the ones that you need.")
        self._expressions(conditions, scope)

    def _projection(self, node: exp.Expr, scope: Scope) -> list[Field]:
        starred = node.this.unnest() if isinstance(node, exp.Dot) and node.is_star else None
        if isinstance(node, exp.Star):
            fields = [f for source in scope.sources for f in whole([source]) if f.name not in source.merged]
            return self._changed(fields, node, scope)
        if isinstance(node, exp.Column) and node.is_star:
            return self._changed(self._lookup.column(node, scope), node.this, scope)
        if isinstance(starred, exp.Column) and (rows := self._lookup.row_sources(starred, scope)):
            return whole(rows)
        origins = self._expressions([node], scope)
        if starred:
            columns = self._dialect.table_functions.get(self._lookup.implicit_name(starred) or "", ())
            return [Field(name, origins) for name in columns]
        return [Field(self._lookup.implicit_name(node), origins, expression=node)]

    def _changed(self, fields: list[Field], star: exp.Expr, scope: Scope) -> list[Field]:
        self._expressions(star.iter_expressions(), scope)
        named = [(item.name or "", item.origins) for item in fields]
        changed = apply_star(named, star, self._dialect, lambda value: self._expressions([value], scope))
        return fields if changed == named else [Field(name, origins) for name, origins in changed]

    # FROM

    def _joins(self, node: exp.Expr, scope: Scope, conditions: list[exp.Expr]) -> None:
        for join in node.args.get("joins") or []:
            count = len(scope.sources)
            self._from_item(join.this, scope, conditions)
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

    def _from_item(self, node: exp.Expr, scope: Scope, conditions: list[exp.Expr]) -> None:
        inner = node.this if isinstance(node, exp.Lateral) else node
        if isinstance(inner, exp.Subquery) and is_join_group(inner):
            count = len(scope.sources)
            self._from_item(inner.this, scope, conditions)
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
            scope.sources.append(self._source(node, self._query(inner, visible).outputs))
        elif isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier):
            scope.sources.append(self._table_source(node, scope))
            conditions += parts_of(node, {"this", "db", "catalog", "alias", "joins", "indexed"})
        else:
            scope.sources.append(self._function_source(node, scope))
        self._joins(node, scope, conditions)

    def _table_source(self, node: exp.Expr, scope: Scope) -> Source:
        """`node` is a table in FROM, or the column-like name in SQLite's `x IN name`."""
        name = self._name(node.this)
        schema = node.args.get("db" if isinstance(node, exp.Table) else "table")
        if not schema and (cte := scope.cte(name)):
            return self._source(node, self._cte_fields(cte), name)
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
            origins = self._expressions([call], scope)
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
        return Source(name, self._renamed(fields, node), node)

    def _renamed(self, fields: list[Field], node: exp.Expr) -> list[Field]:
        """Apply the column list of `name(a, b)`, which counts the visible columns only."""
        names = alias.columns if (alias := node.args.get("alias")) else []
        if not names:
            return list(fields)
        shown = [item for item in fields if not item.hidden]
        shown += [Field(None, origins_of(shown))] * (len(names) - len(shown))
        for index, name in enumerate(names):
            shown[index] = replace(
                shown[index], name=self._name(name.this if isinstance(name, exp.ColumnDef) else name)
            )
        return shown

    # Expressions

    def _expressions(self, nodes: Iterable[exp.Expr], scope: Scope) -> Origins:
        fields: list[Field] = []
        pending = list(nodes)[::-1]
        while pending:  # a long chain of ORs is too deep to recurse on
            node = pending.pop()
            if isinstance(node, QUERIES):
                fields += self._query(node, scope).outputs
            elif isinstance(node, exp.Column):
                fields += self._lookup.column(node, scope)
            elif isinstance(node, exp.Table):
                raise refusals.not_a_read(node)
            elif isinstance(node, exp.In) and (table := node.args.get("field")):
                fields += self._in_table(table, scope)
                pending.append(node.this)
            elif isinstance(node, exp.Dot):
                pending.append(self._member(node, scope))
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
        fields = self._table_source(node, scope).fields
        if any(item.hidden for item in fields):
            raise refusals.hidden(f"A column of {node.name}")
        return fields

    def _member(self, node: exp.Dot, scope: Scope) -> exp.Expr:
        """Check `(value).member` or `schema.function()`, and return the part that is left to resolve."""
        member, value = node.expression, node.this.unnest()
        if isinstance(member, exp.Func) and node.this.name.lower() == self._dialect.function_schema:
            return member
        if isinstance(member, exp.Identifier) and not self._dialect.has_structs:
            known = self._dialect.table_functions.get(self._lookup.implicit_name(value) or "", ())
            if isinstance(value, exp.Column) and (rows := self._lookup.row_sources(value, scope)):
                self._lookup.qualified_field(member, rows)
            elif self._name(member) not in (*known, *self._catalog.composite_fields):
                raise refusals.unknown_member(member)
        elif not isinstance(member, exp.Star | exp.Identifier):
            raise refusals.unknown_member(member)
        return node.this  # type: ignore[no-any-return]
