"""Turns SQL into the resolved form that the checks read."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import TokenType

from salesagent.checks.queries.model import Block, Join, Query, Rows, Source, refs
from salesagent.checks.queries.reshaping import (
    align_by_name,
    as_aggregation,
    cte_as_written,
    derived,
    grouping_terms,
    nested_queries,
    rows_of,
    without_asof_joins,
    without_semi_joins,
)
from salesagent.checks.queries.scope import Scope, Unreadable
from salesagent.checks.queries.syntax import bare, call, call_name, enclosed, is_aggregate, is_row_value, split
from salesagent.database.catalog import Catalog, Table
from salesagent.database.dialect import Dialect
from salesagent.database.guard.parsing import parse
from salesagent.database.guard.stars import apply_star, is_plain_star
from salesagent.errors import Refused

_MOST_BLOCKS = 300  # CTEs that each use the one before twice double with every step


@dataclass(frozen=True)
class _Context:
    """What a query can see from where it stands."""

    outer: Scope | None = None
    ctes: dict[str, tuple[exp.Expr, "_Context"]] = field(default_factory=dict)
    view: Table | None = None  # whose definition it is part of


class Binder:
    def __init__(self, dialect: Dialect, catalog: Catalog) -> None:
        self._dialect = dialect
        self._catalog = catalog
        self._blocks = 0
        self._writes_cross = False
        self.views: list[Table] = []  # those that stand in the query as their definitions
        self.unread: list[exp.Expr] = []

    def bind(self, sql: str) -> list[Query]:
        """The query, or if it cannot be modelled whole, the largest parts of it that can."""
        return list(self._parts(self._parse(sql), _Context()))

    def _parts(self, node: exp.Expr, context: _Context) -> Iterator[Query]:
        try:
            yield self._query(as_aggregation(node) or node, context)
        except Unreadable:
            self.unread.append(node)
            context = self._with_ctes(node, context)
            for part in nested_queries(node):
                cte = part.parent if isinstance(part.parent, exp.CTE) else None
                seen = next((seen for defined, seen in context.ctes.values() if defined is cte), context)
                yield from self._parts(part, seen)

    def _parse(self, sql: str) -> exp.Expr:
        try:
            tokens = self._dialect.grammar.tokenize(sql)
            kinds = [token.token_type for token in tokens]
            start = kinds.index(TokenType.ALIAS) + 1 if kinds[0] is TokenType.CREATE else 0
            # For some dialects sqlglot turns a comma into CROSS JOIN, so the tree cannot tell them apart.
            self._writes_cross |= TokenType.CROSS in kinds
            return parse(sql, tokens[start:], self._dialect)
        except (SqlglotError, Refused) as error:
            raise Unreadable from error

    def _query(self, node: exp.Expr, context: _Context) -> Query:
        context = self._with_ctes(node, context)
        if isinstance(node, exp.Subquery | exp.Paren):
            return self._query(node.this, context)
        if isinstance(node, exp.Select):
            query = self._select(without_asof_joins(without_semi_joins(node)), context)
        elif isinstance(node, exp.SetOperation):
            left, right = self._query(node.left, context), self._query(node.right, context)
            if node.args.get("by_name"):
                align_by_name(left, right)
            if len(left.names) != len(right.names):
                raise Unreadable
            operator = node.key.upper() + ("" if node.args.get("distinct") else " ALL")
            query = Query(left.names, left.blocks + right.blocks, [*left.operators, operator, *right.operators])
        elif isinstance(node, exp.Values):
            scope = Scope(self._dialect, context.outer)
            rows = [[self._expression(v, scope, context) for v in row.expressions or [row]] for row in node.expressions]
            names = [self._dialect.values_column(n) for n in range(len(rows[0]))]
            query = Query(names, [Block(Rows(), row) for row in rows], ["UNION ALL"] * (len(rows) - 1))
        else:
            raise Unreadable
        for block in query.blocks:
            read = refs(*block.expressions) + block.rows.lateral
            query.outer += [ref for ref in read if ref.source not in block.rows.sources]
        return query

    def _with_ctes(self, node: exp.Expr, context: _Context) -> _Context:
        clause = node.args.get("with_")
        if not clause:
            return context
        result = replace(context, ctes=dict(context.ctes))
        see_each_other = self._dialect.ctes_see_each_other or clause.args.get("recursive")
        for cte in clause.expressions:
            seen = result if see_each_other else replace(result, ctes=dict(result.ctes))
            result.ctes[self._dialect.name(cte.args["alias"].this)] = (cte, seen)
        return result

    def _select(self, node: exp.Expr, context: _Context) -> Query:
        self._blocks += 1
        if self._blocks > _MOST_BLOCKS:
            raise Unreadable
        scope = Scope(self._dialect, context.outer, windows=node.args.get("windows") or [])
        joins = self._joins(node.args["from_"].this, node, scope, context) if node.args.get("from_") else []
        outputs = scope.outputs if self._dialect.names_are_lateral else []
        for item in (each for written in node.expressions for each in scope.spelled_out(written)):
            outputs += self._outputs(item, scope, context)
        scope.outputs = outputs

        def clause(name: str) -> list[exp.Expr]:
            found = node.args.get(name)
            tests = (each for test in split(found.this if found else None) for each in scope.spelled_out(test))
            return [self._expression(test.unalias(), scope, context) for test in tests]

        def term(item: exp.Expr, labels_first: bool = False) -> exp.Expr:
            return scope.output_for(item, labels_first) or self._expression(item, scope, context)

        block = Block(rows_of(joins, clause("where")), [value for _, value in outputs], having=clause("having"))
        block.qualify = clause("qualify")
        if group := node.args.get("group"):
            inferred = [value.copy() for value in block.outputs if is_row_value(value)] * bool(group.args.get("all"))
            block.keys = [term(key) for key in grouping_terms(group)] or inferred
        for item in node.args["order"].expressions if node.args.get("order") else []:
            is_all = item.this == exp.var("ALL")
            terms = [value.copy() for value in block.outputs] if is_all else [term(item.this, labels_first=True)]
            block.order += [exp.Ordered(**{**item.args, "this": value}) for value in terms]
        if distinct := node.args.get("distinct"):
            block.distinct = True
            block.distinct_on = [term(key) for key in distinct.args["on"].expressions] if distinct.args["on"] else []
        if limit := node.args.get("limit"):
            count = limit.args.get("expression") or limit.args.get("count") or exp.Literal.number(1)
            block.limit = self._expression(count, scope, context)
        if offset := node.args.get("offset"):
            block.offset = self._expression(offset.expression, scope, context)
        block.grouped = bool(group or block.having) or any(map(is_aggregate, block.nodes()))
        return Query([name for name, _ in outputs], [block])

    def _outputs(self, item: exp.Expr, scope: Scope, context: _Context) -> list[tuple[str, exp.Expr]]:
        if isinstance(item, exp.Star) or (isinstance(item, exp.Column) and item.is_star):
            star = item if isinstance(item, exp.Star) else item.this
            if not is_plain_star(star):
                raise Unreadable
            columns = scope.star(item.args.get("table"))
            return apply_star(columns, star, self._dialect, lambda value: self._expression(value, scope, context))
        value = self._expression(item.unalias(), scope, context)
        if isinstance(item, exp.Alias):
            value.meta["label"] = item.alias
            return [(self._dialect.name(item.args["alias"]), value)]
        named = bare(item.this if isinstance(item, exp.Cast | exp.Window | exp.Filter) else item)
        if isinstance(named, exp.Column):
            return [(self._dialect.name(named.this), value)]
        return [(item.sql().lower() if self._dialect.text_names_columns else call_name(named), value)]

    def _expression(self, node: exp.Expr, scope: Scope, context: _Context) -> exp.Expr:
        def resolved(part: exp.Expr) -> exp.Expr:
            if isinstance(part, exp.Select | exp.SetOperation | exp.Values):
                return self._query(part, replace(context, outer=scope)).node()
            if isinstance(part, exp.Column):
                return scope.column(part)
            if isinstance(part, exp.PositionalColumn) or call_name(part) == "columns":
                raise Unreadable
            if isinstance(part, exp.Window):
                scope.complete(part)
            elif isinstance(part, exp.Literal) and context.view:
                part.meta["in_view"] = True
            return part

        return node.transform(resolved)

    def _joins(self, first: exp.Expr, holder: exp.Expr, scope: Scope, context: _Context) -> list[Join]:
        """`first` with the joins that follow it, which hang on `holder`."""
        joins = self._item(first, scope, context)
        for node in holder.args.get("joins") or []:
            earlier = list(scope.sources)
            head, *rest = self._joins(node.this, node.this, scope, context)
            tests = [self._expression(test, scope, context) for test in split(node.args.get("on"))]
            shared = [self._dialect.name(name) for name in node.args.get("using") or []]
            for name in scope.common_names(earlier, head.source) if node.method == "NATURAL" else shared:
                left, right = scope.share(name, earlier)
                tests.append(exp.EQ(this=enclosed(left), expression=right))
                if node.side in ("RIGHT", "FULL"):
                    scope.shared[name] = call("coalesce", left, right)
            if (rest and node.side) or node.kind in ("SEMI", "ANTI") or node.method in ("ASOF", "POSITIONAL"):
                raise Unreadable
            crossed = node.kind == "CROSS" and self._writes_cross
            joins += [Join(head.source, node.side, tuple(tests), crossed), *rest]
        return joins

    def _item(self, node: exp.Expr, scope: Scope, context: _Context) -> list[Join]:
        inner = node.this
        if node.args.get("pivots"):
            raise Unreadable
        if isinstance(node, exp.Subquery) and isinstance(inner, exp.Table | exp.Subquery) and not node.alias:
            return self._joins(inner, inner, scope, context)  # joins in brackets
        if isinstance(node, exp.Table) and isinstance(inner, exp.Identifier):
            source = self._named(node, context)
        elif isinstance(node, exp.Subquery | exp.Values):
            seen = replace(context, outer=scope) if self._dialect.names_are_lateral else context
            source = derived(self._query(inner or node, seen))
        elif isinstance(inner, exp.Subquery):  # LATERAL
            source = derived(self._query(inner, replace(context, outer=scope)))
        else:
            function = exp.Anonymous(this="unnest", expressions=node.expressions) if inner is None else inner
            names = self._dialect.table_functions.get(call_name(function)) or [node.alias or call_name(function)]
            source = Source(call_name(function), list(names), function=self._expression(function, scope, context))
        alias = node.args.get("alias")
        written = alias.this if alias and alias.this else inner if isinstance(inner, exp.Identifier) else None
        source.label = written.name if written else source.label
        self._rename(source, alias)
        scope.add(source, self._dialect.name(written) if written else source.label)
        return [Join(source)]

    def _rename(self, source: Source, alias: exp.Expr | None) -> None:
        listed = alias.args.get("columns") or [] if alias else []
        names = [self._dialect.name(name.this if isinstance(name, exp.ColumnDef) else name) for name in listed]
        if names and (source.table or (source.query and len(names) > len(source.names))):
            raise Unreadable
        source.names = names + source.names[len(names) :]

    def _named(self, node: exp.Table, context: _Context) -> Source:
        name, schema = self._dialect.name(node.this), node.args.get("db")
        if not schema and name in context.ctes:
            return self._cte(name, *context.ctes[name])
        if not schema and context.view and self._catalog.shadows(context.view, name):
            raise Unreadable
        fold = self._dialect.fold
        for table in self._catalog.tables:
            is_in_reach = fold(table.schema, True) == self._dialect.name(schema) if schema else table.on_path
            if is_in_reach and fold(table.name, True) == name and not table.hidden:
                return self._view(table) or Source.of_table(table, table.name)
        raise Unreadable

    def _cte(self, name: str, cte: exp.Expr, context: _Context) -> Source:
        read = {self._dialect.name(t.this) for t in cte.find_all(exp.Table) if isinstance(t.this, exp.Identifier)}
        is_recursive = name in read and name in context.ctes and context.ctes[name][0] is cte
        if is_recursive and isinstance(cte.this, exp.SetOperation):
            source = Source(name, cte.this.named_selects)
            if read == {name}:
                definition = cte.sql(self._dialect.grammar)
                source.sql = f"(WITH RECURSIVE {definition} SELECT * FROM {self._dialect.quote(name)})"
        else:
            source = derived(self._query(cte_as_written(cte.this), context))
        self._rename(source, cte.args["alias"])
        return source

    def _view(self, table: Table) -> Source | None:
        """None for a table, and for a view that draws on what is hidden: it is then taken as a table without keys."""
        if table.kind != "view" or not table.definition or table.visible_columns != table.columns:
            return None
        try:
            query = self._query(self._parse(table.definition), _Context(view=table))
        except Unreadable:
            return None
        names = [column.name for column in table.columns]
        if len(names) != len(query.names):
            return None
        self.views.append(table)
        return Source(table.name, names, query=query)
