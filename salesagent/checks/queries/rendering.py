"""Writes resolved queries as SQL again, with a sample in the place of each large table."""

from collections.abc import Container, Iterable, Mapping

from sqlglot import ErrorLevel, exp

from salesagent.checks.queries.indexes import looked_up, sample_order, seeks_in
from salesagent.checks.queries.model import ROW_NUMBER, Block, Query, Ref, Rows, Source, query_of, ref_of, refs
from salesagent.checks.queries.scope import Unreadable
from salesagent.checks.queries.showing import written_cast
from salesagent.checks.queries.syntax import flag
from salesagent.database.catalog import Table
from salesagent.database.dialect import Dialect


class Renderer:
    """For one probe. Raises `Unreadable` for what cannot stand outside its query."""

    def __init__(self, dialect: Dialect, large: Container[Table], sample_rows: int) -> None:
        self._dialect = dialect
        self._large = large
        self._sample_rows = sample_rows
        self._aliases: dict[Source, str] = {}
        self.numbered: set[Source] = set()  # those that need ROW_NUMBER
        self.renamed: Mapping[Ref, str] = {}
        self.sampled: set[Source] = set()

    def expression(self, node: exp.Expr) -> str:
        return node.transform(self._written_out).sql(
            self._dialect.grammar, copy=False, unsupported_level=ErrorLevel.IGNORE
        )

    def listed(self, nodes: Iterable[exp.Expr]) -> str:
        return ", ".join(map(self.expression, nodes))

    def all_of(self, tests: Iterable[exp.Expr]) -> str:
        return " AND ".join(f"({self.expression(test)})" for test in tests) or "1 = 1"

    def rows(self, rows: Rows) -> str:
        sql = ""
        whole = looked_up(rows, self._large)
        for join in rows.joins:
            source = self._source(join.source, rows, join.source in whole)
            # Not CROSS JOIN, which would forbid SQLite to choose the order.
            sql += f" {join.side} JOIN {source} ON {self.all_of(join.on)}" if sql else f"FROM {source}"
        joins_samples = len(rows.joins) > 1 and not self.sampled.isdisjoint(rows.sources)
        where = [_opaque(test) if joins_samples and len(rows.among(test)) == 1 else test for test in rows.where]
        return f"{sql} WHERE {self.all_of(where)}" if where else sql

    def _written_out(self, node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.Column) and (ref := ref_of(node)):
            return exp.Var(this=self.renamed.get(ref) or f"{self._alias(ref.source)}.{self._name(ref)}")
        if isinstance(node, exp.Var) and (query := query_of(node)):
            return exp.Var(this=self._query(query))
        if isinstance(node, exp.Cast) and self._dialect.loosely_typed:
            return written_cast(node, self.expression(node.this))
        return node

    def _alias(self, source: Source) -> str:
        return self._aliases.setdefault(source, f"t{len(self._aliases)}")

    def _name(self, ref: Ref) -> str:
        if ref.position == ROW_NUMBER:
            return "probed_row"
        return f"c{ref.position}" if ref.source.query else self._dialect.quote(ref.name)

    def _query(self, query: Query) -> str:
        first, *rest = map(self._block, query.blocks)
        return " ".join([first, *(f"{op} {sql}" for op, sql in zip(query.operators, rest, strict=True))])

    def _block(self, block: Block) -> str:
        distinct = f"DISTINCT ON ({self.listed(block.distinct_on)})" if block.distinct_on else "DISTINCT"
        outputs = ", ".join(f"{self.expression(output)} AS c{n}" for n, output in enumerate(block.outputs))
        if block.grouped and not block.keys:
            outputs += ", count(*)" * all(isinstance(output, exp.Null) for output in block.outputs)
        keys = [key for key in block.keys if refs(key)]
        parts = [f"SELECT {distinct * block.distinct} {outputs} {self.rows(block.rows)}"]
        parts += [f"GROUP BY {self.listed(keys)}"] if keys else []
        parts += [f"HAVING {self.all_of(block.having)}"] if block.having else []
        parts += [f"QUALIFY {self.all_of(block.qualify)}"] if block.qualify else []
        if not (block.limit or block.offset or block.distinct_on):
            return " ".join(parts)
        parts += [f"ORDER BY {self.listed(block.order)}"] if block.order else []
        limit = [f"LIMIT {self.expression(block.limit)}"] if block.limit else []
        offset = [f"OFFSET {self.expression(block.offset)}"] if block.offset else []
        parts += offset + limit if self._dialect.offset_comes_first else limit + offset
        return f"SELECT * FROM ({' '.join(parts)}) AS limited"  # so that it may stand in a UNION

    def _source(self, source: Source, rows: Rows, whole: bool) -> str:
        alias = self._alias(source)
        if source.table and source.table in self._large and not whole:
            sql = self._sample(source, source.table, rows)
        elif source.table:
            sql = self._dialect.quote_table(source.table)
        elif source.query:
            is_lateral = any(ref.source in rows.sources for ref in source.query.outer)
            sql = f"{'LATERAL ' * is_lateral}({self._query(source.query)})"
        elif source.function:
            sql = self.expression(source.function)
            if tuple(source.names) != self._dialect.table_functions.get(source.function.name.lower()):
                alias += f"({', '.join(map(self._dialect.quote, source.names))})"
        elif source.sql:
            sql = source.sql
        else:
            raise Unreadable
        if source in self.numbered:
            columns = self._columns(source) if source.table else "*"
            sql = f"(SELECT {columns}, row_number() OVER () AS probed_row FROM {sql} AS {alias})"
        return f"{sql} AS {alias}"

    def _columns(self, source: Source) -> str:
        return ", ".join(self._name(Ref(source, n)) for n in sorted(source.used - {ROW_NUMBER})) or "1"

    def _sample(self, source: Source, table: Table, rows: Rows) -> str:
        """The first and the last rows: those of tables that grow together then belong to each other."""
        self.sampled.add(source)
        select = f"SELECT {self._columns(source)} FROM {self._dialect.quote_table(table)} AS {self._alias(source)}"
        if seeks := seeks_in(source, rows):
            return f"({select} WHERE {self.all_of(seeks)} LIMIT {self._sample_rows})"
        if not (order := sample_order(table, self._dialect)):
            return f"({select} LIMIT {self._sample_rows})"
        ends = [", ".join(f"{name} {way}" for name in order) for way in ("ASC", "DESC")]
        halves = [f"SELECT * FROM ({select} ORDER BY {end} LIMIT {self._sample_rows // 2}) AS half" for end in ends]
        # The last limit keeps SQLite from joining each half apart, without an index.
        return f"({' UNION ALL '.join(halves)} LIMIT {self._sample_rows})"


def _opaque(test: exp.Expr) -> exp.Expr:
    """The same filter, in a form that a planner expects most rows to pass. Expecting few, it would nest loops."""
    return exp.NEQ(this=flag(test), expression=exp.Literal.number(0))
