"""A query with every name resolved: CTEs and views stand where they are used, and each column knows its source."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from sqlglot import exp

from salesagent.checks.queries.syntax import bare
from salesagent.database.catalog import Column, Table

ROW_NUMBER = -1  # the position of a made-up column that tells apart the rows of a source without a key


class _Shared:
    def __deepcopy__(self, _: object) -> Self:
        """Expressions point at these, and a copy of an expression must point at the same one."""
        return self


@dataclass(eq=False)
class Source(_Shared):
    """One item of a FROM: a table, a query, or neither, such as a function."""

    label: str  # what the query calls it
    names: list[str]
    table: Table | None = None
    columns: list[Column] = field(default_factory=list)  # of the table, in the order of `names`
    query: "Query | None" = None
    function: exp.Expr | None = None
    sql: str | None = None  # of a recursive CTE that reads no table
    used: set[int] = field(default_factory=set)

    @classmethod
    def of_table(cls, table: Table, label: str) -> "Source":
        return cls(label, [column.name for column in table.visible_columns], table, table.visible_columns)

    @property
    def title(self) -> str:
        return self.table.full_name if self.table else self.label or "the subquery"

    def column(self, position: int) -> exp.Expr:
        self.used.add(position)
        # Named so that two nodes are equal only if they mean the same column.
        node = exp.column(f"c{position}", f"s{id(self)}")
        node.meta["ref"] = Ref(self, position)
        return node

    def named(self, names: Iterable[str]) -> list[exp.Expr]:
        """Empty if one of the columns is hidden."""
        wanted = list(names)
        return [self.column(self.names.index(name)) for name in wanted] if set(wanted) <= set(self.names) else []

    def identity(self) -> list[exp.Expr]:
        return self.named(self.table.primary_key if self.table else ()) or [self.column(ROW_NUMBER)]


class Ref(NamedTuple):
    source: Source
    position: int

    @property
    def name(self) -> str:
        return self.source.names[self.position]

    @property
    def stored(self) -> Column | None:
        return self.source.columns[self.position] if self.source.table and self.position != ROW_NUMBER else None

    @property
    def title(self) -> str:
        return f"{self.source.title}.{self.name}"

    def node(self) -> exp.Expr:
        return self.source.column(self.position)


@dataclass(frozen=True, eq=False)
class Join:
    source: Source
    side: str = ""  # LEFT, RIGHT or FULL
    on: tuple[exp.Expr, ...] = ()
    crossed: bool = False  # written as CROSS JOIN


@dataclass(frozen=True, eq=False)
class Rows:
    """A FROM and its WHERE. The conditions of inner joins count as part of the WHERE."""

    joins: tuple[Join, ...] = ()
    where: tuple[exp.Expr, ...] = ()

    @classmethod
    def of(cls, source: Source) -> "Rows":
        return cls((Join(source),))

    @property
    def sources(self) -> list[Source]:
        return [join.source for join in self.joins]

    @property
    def conditions(self) -> list[exp.Expr]:
        return [*self.where, *(test for join in self.joins for test in join.on)]

    @property
    def keeps_order(self) -> bool:
        """Whether a RIGHT or FULL join ties the conditions to their places."""
        return any(join.side in ("RIGHT", "FULL") for join in self.joins)

    @property
    def lateral(self) -> list[Ref]:
        """What its subqueries read from outside themselves."""
        return [ref for source in self.sources if source.query for ref in source.query.outer]

    def among(self, *nodes: exp.Expr) -> list[Source]:
        """Those of its sources that the expressions read."""
        read = {ref.source for ref in refs(*nodes)}
        return [source for source in self.sources if source in read]

    def is_optional(self, source: Source) -> bool:
        return self.keeps_order or any(join.side for join in self.joins if join.source is source)

    def narrowed(self, *tests: exp.Expr) -> "Rows":
        return replace(self, where=(*self.where, *tests))

    def left_joined(self, source: Source, pairs: Iterable[tuple[exp.Expr, exp.Expr]]) -> "Rows":
        on = tuple(exp.EQ(this=left, expression=right) for left, right in pairs)
        return replace(self, joins=(*self.joins, Join(source, "LEFT", on)))

    def without(self, unwanted: Callable[[exp.Expr], bool]) -> "Rows":
        joins = tuple(replace(join, on=tuple(t for t in join.on if not unwanted(t))) for join in self.joins)
        return Rows(joins, tuple(test for test in self.where if not unwanted(test)))

    def without_test_of(self, node: exp.Expr) -> "Rows":
        """Without the condition that this very node is a part of."""
        return self.without(lambda test: any(part is node for part in test.walk()))

    def only(self, sources: Iterable[Source]) -> "Rows":
        others = set(self.sources) - set(sources)
        rest = self.without(lambda test: not others.isdisjoint(self.among(test)))
        return Rows(tuple(join for join in rest.joins if join.source not in others), rest.where)

    def is_correlated(self, node: exp.Expr) -> bool:
        return any(ref.source not in self.sources for ref in refs(node))


@dataclass(eq=False)
class Block:
    """One SELECT."""

    rows: Rows
    outputs: list[exp.Expr]
    keys: list[exp.Expr] = field(default_factory=list)  # of GROUP BY
    having: list[exp.Expr] = field(default_factory=list)
    qualify: list[exp.Expr] = field(default_factory=list)
    order: list[exp.Expr] = field(default_factory=list)
    grouped: bool = False
    distinct: bool = False
    distinct_on: list[exp.Expr] = field(default_factory=list)
    limit: exp.Expr | None = None
    offset: exp.Expr | None = None

    @property
    def keeps_rows(self) -> bool:
        """Whether it gives one row for each row of its FROM and WHERE."""
        return not (self.grouped or self.distinct or self.qualify or self.limit or self.offset)

    @property
    def expressions(self) -> list[exp.Expr]:
        functions = [source.function for source in self.rows.sources if source.function]
        clauses = [*self.keys, *self.having, *self.qualify, *self.order, *self.distinct_on]
        return [*self.outputs, *self.rows.conditions, *clauses, *functions]

    def nodes(self) -> Iterator[exp.Expr]:
        for expression in self.expressions:
            yield from expression.walk()

    def subqueries(self) -> list["Query"]:
        derived = [source.query for source in self.rows.sources if source.query]
        return derived + [query for node in self.nodes() if (query := query_of(node))]


@dataclass(eq=False)
class Query(_Shared):
    """A SELECT, or several with the set operators between them."""

    names: list[str]
    blocks: list[Block]
    operators: list[str] = field(default_factory=list)
    outer: list[Ref] = field(default_factory=list)  # what it reads of the queries around it

    @property
    def only_block(self) -> Block | None:
        return None if self.operators else self.blocks[0]

    @property
    def only_appends(self) -> bool:
        return set(self.operators) <= {"UNION ALL"}

    def all_blocks(self) -> Iterator[Block]:
        for block in self.blocks:
            yield block
            for query in block.subqueries():
                yield from query.all_blocks()

    def tables(self) -> list[Table]:
        sources = (source for block in self.all_blocks() for source in block.rows.sources)
        return list(dict.fromkeys(source.table for source in sources if source.table))

    def node(self) -> exp.Expr:
        node = exp.Var(this=f"q{id(self)}")
        node.meta["query"] = self
        return node


def ref_of(node: exp.Expr) -> Ref | None:
    node = bare(node)
    return node.meta.get("ref") if isinstance(node, exp.Column) else None


def query_of(node: exp.Expr) -> Query | None:
    while isinstance(node, exp.Paren | exp.Subquery):
        node = node.this
    return node.meta.get("query") if isinstance(node, exp.Var) else None


def refs(*nodes: exp.Expr) -> list[Ref]:
    """The columns that expressions read, also from within their subqueries."""
    found: list[Ref] = []
    for part in (part for node in nodes for part in node.walk()):
        if isinstance(part, exp.Column):
            found.append(part.meta["ref"])
        elif isinstance(part, exp.Var) and (query := query_of(part)):
            found += query.outer
    return list(dict.fromkeys(found))
