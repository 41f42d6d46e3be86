"""The joins, as a graph that is walked only in directions that repeat no row."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, product

from sqlglot import exp

from salesagent.database import Database
from salesagent.database.catalog import Column, Table
from salesagent.database.dialect import Dialect
from salesagent.database.guard.lexing import tokenize
from salesagent.database.guard.parsing import parse
from salesagent.errors import Refused
from salesagent.semantics.model import Fact, Join
from salesagent.spelling import did_you_mean


@dataclass(frozen=True)
class Node:
    """A table, or one of its roles if it is joined under an alias."""

    table: Table
    alias: str | None = None

    @property
    def name(self) -> str:
        return self.alias or self.table.full_name


@dataclass(frozen=True)
class Edge:
    source: Node
    columns: tuple[str, ...]
    target: Node
    target_columns: tuple[str, ...]


def union_sql(
    dialect: Dialect, table: Table, parts: Iterable[Table], alias: str | None = None, overlap_key: str | None = None
) -> str:
    """The rows of them all, under the alias or the first one's name. The first has the last word on an overlap."""
    own, only_new = dialect.quote_table(table), ""
    if overlap_key:  # as a join, since NOT IN and NOT EXISTS are each quadratic on some engine
        key = dialect.quote(overlap_key)
        known = f"(SELECT DISTINCT {key} AS known_key FROM {own}) AS known"
        only_new = f" LEFT JOIN {known} ON known_key = {key} WHERE known_key IS NULL"

    def select(part: Table) -> str:
        columns = (dialect.quote(c.name) if _has_column(part, c.name) else "NULL" for c in table.visible_columns)
        return f"SELECT {', '.join(columns)} FROM {dialect.quote_table(part)}{only_new * (part is not table)}"

    union = " UNION ALL ".join(map(select, (table, *parts)))
    return f"({union}) AS {dialect.quote(alias) if alias else own}"


def kept_sql(dialect: Dialect, table: Table, condition: str, alias: str | None = None) -> str:
    columns, own = ", ".join(dialect.quote(c.name) for c in table.visible_columns), dialect.quote_table(table)
    return f"(SELECT {columns} FROM {own} WHERE ({condition}\n)) AS {dialect.quote(alias) if alias else own}"


def _has_column(table: Table, name: str) -> bool:
    return any(column.name == name for column in table.visible_columns)


class JoinGraph:
    def __init__(self, database: Database, tables: Iterable[Table]) -> None:
        self._dialect = database.dialect
        self._settings = database.settings
        self._nodes = {table.full_name: Node(table) for table in tables}
        self._edges: dict[Node, list[Edge]] = {}
        self._declared: list[Edge] = []
        self._parts: dict[Table, tuple[list[Table], str | None]] = {}
        self._kept: dict[Table | Node, str] = {}  # by its second name, where a table is joined to itself
        self.routes = cache(self._routes)
        self._placed_columns = cache(self._place_columns)

    def add(self, join: Join) -> None:
        (source, columns), (target, target_columns) = self._side(join.from_), self._side(join.to)
        if len(columns) != len(target_columns):
            raise Refused("`from` and `to` must list the same number of columns.")
        if join.where:
            self._keep_only(target, join.where, Node(target.table, join.as_) if source == target else target.table)
        if join.as_:
            if join.as_ in self._nodes:
                raise Refused(f"The name {join.as_} is taken. Choose another for `as`.")
            target = self._nodes[join.as_] = Node(target.table, join.as_)
        elif source == target:
            raise Refused("A table that is joined to itself needs a second name, given with `as`.")
        self._declared.append(Edge(source, columns, target, target_columns))
        self._edges.setdefault(source, []).append(self._declared[-1])
        if join.cardinality == "one_to_one":
            self._edges.setdefault(target, []).append(Edge(target, target_columns, source, columns))
        self.routes.cache_clear()

    def _keep_only(self, node: Node, condition: str, scope: Table | Node) -> None:
        if node.alias or not node.table.on_path or self.nodes_in(condition) != {node}:
            raise Refused(f"`where` must test only columns of {node.table.name}, which must be in the default schema.")
        if self._kept.setdefault(scope, condition) != condition:
            raise Refused(f"Another join to {node.name} has a different `where`. Give both the same.")

    def add_parts(self, name: str, fact: Fact) -> None:
        """Further tables whose rows belong to this one."""
        node, parts = self.node(name), [self.node(other) for other in fact.also_in]
        joined = (
            edge.columns if edge.source == node else edge.target_columns
            for edge in self._declared
            if node in (edge.source, edge.target)
        )
        for part, column in product(parts, {*chain(*joined), *filter(None, [fact.overlap_key])}):
            self._column(part, column)
        if len({each.table for each in (node, *parts)}) <= len(parts):
            raise Refused("A table is named twice, so its rows would be counted twice.")
        if parts and node.table in self._kept:
            raise Refused(f"A join to {name} has a `where`, so it cannot have further tables too.")
        if parts and not node.table.on_path:
            raise Refused(f"{name} is in another schema. Combine the tables in a view instead.")
        if fact.overlap_key and len(parts) != 1:
            raise Refused("`overlap_key` goes with exactly one table in `also_in`.")
        if parts:
            key = self._column(node, fact.overlap_key).name if fact.overlap_key else None
            self._parts[node.table] = [part.table for part in parts], key

    def require_in_all_parts(self, sql: str) -> None:
        """A column that a part lacks is empty in its rows, which only a dimension can bear."""
        for node, column in self.columns_in(sql):
            for part in self._parts.get(node.table, ([], None))[0]:
                self._column(Node(part), column.name)

    def union_of(self, node: Node) -> str | None:
        """What to read in place of a table that has parts, or of which only some rows count."""
        if condition := self._kept.get(node) or self._kept.get(node.table):
            return kept_sql(self._dialect, node.table, condition, node.alias)
        parts, key = self._parts.get(node.table, ([], None))
        return union_sql(self._dialect, node.table, parts, node.alias, key) if parts else None

    def tables(self) -> set[Table]:
        """Those that take part in a join."""
        return {node.table for edges in self._edges.values() for edge in edges for node in (edge.source, edge.target)}

    def joins_from(self, table: Table) -> list[Edge]:
        """Those that are many-to-one as they stand."""
        own = (edge for edge in self._declared if edge.source.table is table)
        return [edge for edge in own if self._kept.keys().isdisjoint((edge.target, edge.target.table))]

    def node(self, name: str) -> Node:
        if found := self._find(name):
            return found
        raise Refused(f"There is no table {name}.{did_you_mean(name, self._nodes)}")

    def reference(self, node: Node) -> str:
        return self._dialect.quote(node.alias) if node.alias else self._dialect.quote_table(node.table)

    def nodes_in(self, *sql: str | None) -> set[Node]:
        return {node for text in sql if text and text != "*" for node, _ in self.columns_in(text)}

    def reaches(self, start: Node, nodes: Iterable[Node]) -> bool:
        routes = self.routes(start)
        return all(node in routes for node in nodes)

    def path(self, start: Node, nodes: Iterable[Node]) -> list[Edge]:
        """The joins that bring in these nodes, in the order in which to write them."""
        routes, needed, pending = self.routes(start), set(), list(nodes)
        while pending:
            if (node := pending.pop()) != start:
                if len(routes[node]) > 1:
                    ways = " or ".join(f"{edge.source.name}.{edge.columns[0]}" for edge in routes[node])
                    raise Refused(f"{node.name} can be reached through {ways}. Give each join a name with `as`.")
                needed.add(node)
                pending.append(routes[node][0].source)
        return [edges[0] for node, edges in routes.items() if node in needed]

    def from_sql(self, start: Node, edges: Iterable[Edge]) -> str:
        return "\n".join([f"FROM {self._declaration(start)}", *map(self.join_sql, edges)])

    def join_sql(self, edge: Edge, referring: Sequence[str] = ()) -> str:
        """A LEFT join, so that a row with a missing key stays in the total. `referring` replaces the source's side."""
        return f"LEFT JOIN {self._declaration(edge.target)} ON {self._condition(edge, referring)}"

    def referring_columns(self, edge: Edge) -> list[str]:
        return [f"{self.reference(edge.source)}.{self._dialect.quote(name)}" for name in edge.columns]

    def exists_sql(self, edge: Edge, test: str) -> str:
        return f"EXISTS (SELECT 1 FROM {self._declaration(edge.target)} WHERE {self._condition(edge)} AND {test})"

    def source_sql(self, *sql: str | None) -> str:
        """A FROM clause in which these expressions can be evaluated."""
        nodes = self.nodes_in(*sql)
        for start in sorted(nodes, key=lambda node: node.name):
            if self.reaches(start, nodes):
                return self.from_sql(start, self.path(start, nodes))
        names = " and ".join(sorted(node.name for node in nodes))
        raise Refused(f"No join connects {names}. Add one under `joins`." if nodes else "It names no column.")

    def _condition(self, edge: Edge, referring: Sequence[str] = ()) -> str:
        return " AND ".join(
            f"{self.reference(edge.target)}.{self._dialect.quote(theirs)} = {ours}"
            for ours, theirs in zip(referring or self.referring_columns(edge), edge.target_columns, strict=True)
        )

    def _declaration(self, node: Node) -> str:
        if union := self.union_of(node):
            return union
        table = self._dialect.quote_table(node.table)
        return f"{table} AS {self.reference(node)}" if node.alias else table

    def _routes(self, start: Node) -> dict[Node, list[Edge]]:
        """For each node in reach, the last edge of every shortest way to it."""
        routes: dict[Node, list[Edge]] = {start: []}
        frontier = [start]
        while frontier:
            step: dict[Node, list[Edge]] = {}
            for edge in (edge for node in frontier for edge in self._edges.get(node, [])):
                if edge.target not in routes:
                    step.setdefault(edge.target, []).append(edge)
            routes |= step
            frontier = list(step)
        return routes

    def _find(self, name: str) -> Node | None:
        name = name.replace('"', "") if name not in self._nodes else name
        alike = (
            node
            for node in self._nodes.values()
            if name.casefold()
            in (node.name.casefold(), f"{node.table.schema}.{node.alias or node.table.name}".casefold())
        )
        return self._nodes.get(name) or next(alike, None)

    def _side(self, references: list[str]) -> tuple[Node, tuple[str, ...]]:
        ends = [self._end(reference) for reference in references]
        if len({node for node, _ in ends}) != 1:
            raise Refused("The columns on one side of a join must come from one table.")
        return ends[0][0], tuple(column.name for _, column in ends)

    def _end(self, reference: str) -> tuple[Node, Column]:
        """`table.column`, where either name may hold spaces or dots."""
        dots = [index for index, letter in enumerate(reference) if letter == "."]
        if not dots:
            raise Refused(f"Write {reference} as table.column.")
        dot = next((index for index in dots if self._find(reference[:index])), dots[-1])
        node = self.node(reference[:dot])
        return node, self._column(node, reference[dot + 1 :].strip('"'))

    def _column(self, node: Node, name: str) -> Column:
        columns = {column.name: column for column in node.table.visible_columns}
        found = columns.get(name) or next((c for c in columns.values() if c.name.casefold() == name.casefold()), None)
        if not found:
            raise Refused(f"There is no column {name} in {node.name}, or it is hidden.{did_you_mean(name, columns)}")
        return found

    def with_columns(self, sql: str, written: Callable[[str, Column], str]) -> str:
        """The expression with each of its columns written anew."""
        text, found = self._placed_columns(sql)
        for _, column, place in sorted(found, key=lambda item: -item[2].start):
            text = text[: place.start] + written(text[place], column) + text[place.stop :]
        return text.removeprefix("SELECT (").removesuffix("\n)")

    def columns_in(self, sql: str) -> list[tuple[Node, Column]]:
        """The columns that an expression takes from the joined tables, and not from a subquery of its own."""
        return [(node, column) for node, column, _ in self._placed_columns(sql)[1]]

    def _place_columns(self, sql: str) -> tuple[str, list[tuple[Node, Column, slice]]]:
        text, tokens = tokenize(f"SELECT ({sql}\n)", self._dialect, self._settings)
        tree = parse(text, tokens, self._dialect)
        if "--" in sql and sql not in text:
            raise Refused("Put comments in the YAML, after a #, and not in the SQL.")
        if not isinstance(tree, exp.Select) or [part.key for part in tree.iter_expressions()] not in (
            ["paren"],
            ["subquery"],
        ):
            raise Refused("Give one SQL expression.")
        found = []
        for column in tree.find_all(exp.Column):
            select = column.find_ancestor(exp.Select)
            if select is tree and not column.table:
                raise Refused(f"Write the column {column.name} as table.column.")
            own = {table.alias_or_name for table in tree.find_all(exp.Table, exp.Subquery)}
            if select is tree or (column.table and column.table not in own):
                node = self.node(".".join(part.name for part in column.parts[:-1]))
                place = slice(column.parts[0].meta.get("start", 0), column.this.meta.get("end", -1) + 1)
                found.append((node, self._column(node, column.name), place))
        return text, found
