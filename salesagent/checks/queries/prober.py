"""Asks the data about a query's own rows, at a cost that the size of the tables does not raise."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from salesagent.checks.queries.lineage import stored_ingredients
from salesagent.checks.queries.model import ROW_NUMBER, Query, Rows, Source, query_of, refs
from salesagent.checks.queries.rendering import Renderer
from salesagent.checks.queries.scope import Unreadable
from salesagent.checks.queries.vocabulary import is_about_time
from salesagent.database.catalog import Table
from salesagent.database.probes import Probes
from salesagent.errors import Refused

Part = exp.Expr | Sequence[exp.Expr]

_SHARE_OF_QUERY = 0.2
_LEAST_SECONDS = 0.05
_LAST_START = 0.7  # of the budget: a probe that starts later would overrun it
_SMALL_DATA_SECONDS = 1.0  # so that on a busy machine small tables still give the same findings
# Each is a few milliseconds' work. They double as the budget does.
_WHOLE_ROWS = 10_000
_SAMPLE_ROWS = 1_000
_CORRELATED_ROWS = 250  # a subquery may scan its table once for each row
_TELLING_ROWS = 20  # fewer rows of a sample than this say little


@dataclass(frozen=True)
class Reply:
    rows: list[list[Any]]
    sampled: frozenset[Source]  # the tables that were read only in part
    confirmed: bool = True  # False if it does not come from the rows that were asked about


class Prober:
    def __init__(self, probes: Probes, tables: list[Table], query_seconds: float) -> None:
        self.dialect = probes.database.dialect
        self._probes = probes
        self._tables = tables
        self._sizes: dict[Table, int] = {}
        budget = max(_LEAST_SECONDS, _SHARE_OF_QUERY * query_seconds)
        self._started = time.monotonic()
        self._last_start = _LAST_START * budget + 2 * probes.database.engine.latency
        # In steps, because the cache tells probes apart by their text and their time limit.
        doublings = int(math.log2(budget / _LEAST_SECONDS))
        self._seconds = _LEAST_SECONDS * 2**doublings
        self._scale = 2 ** max(0, doublings - 1)

    def is_large(self, source: Source) -> bool:
        return any(self._size(table) > _WHOLE_ROWS * self._scale for table in _tables_of(source))

    def may_invent_nulls(self, rows: Rows, value: exp.Expr) -> bool:
        """Against a sample of its optional side, an outer join finds no match for rows that have one."""
        return any(rows.is_optional(source) and self.is_large(source) for source in rows.among(value))

    def ask(self, rows: Rows, template: str, **parts: Part) -> Reply | None:
        """Run a SELECT over `probed`, which stands for the rows. None if there was no answer in time.

        Each `{part}` is an expression over the rows. `{keys}` may be empty, and still follow GROUP BY;
        `{having}` is a list of conditions.
        """
        rows = rows.without(rows.is_correlated)
        lists = {name: [part] if isinstance(part, exp.Expr) else list(part) for name, part in parts.items()}
        values = [node for part in lists.values() for node in part]
        inner = [query for node in (*rows.conditions, *values) for part in node.walk() if (query := query_of(part))]
        tables = [table for source in rows.sources for table in _tables_of(source)]
        tables += [table for query in inner for table in query.tables()]
        whole, sample = _WHOLE_ROWS * self._scale, _SAMPLE_ROWS * self._scale
        if _has_correlated(rows, inner):
            whole, sample = 2 * _CORRELATED_ROWS, _CORRELATED_ROWS
        renderer = Renderer(self.dialect, {table for table in tables if self._size(table) > whole}, sample)
        try:
            sql = _write(renderer, rows, template, lists, most_rows=whole)
        except Unreadable:
            return None
        found = self._run(sql, is_heavy=any(self._size(table) > _WHOLE_ROWS for table in tables))
        return None if found is None else Reply(found, frozenset(renderer.sampled))

    def witness(
        self,
        rows: Rows,
        template: str,
        *,
        aside: Callable[[exp.Expr], bool] | None = None,
        is_likely: bool = False,
        **parts: Part,
    ) -> Reply | None:
        """Like `ask`, for a template that selects the rows that show a fault. None if it finds none.

        If the query's filters leave next to nothing of a sample, those on dates and those that
        `aside` picks are set aside, and what is found then is unconfirmed. So is a fault that
        `is_likely` by the catalog, if the probe gives no answer.
        """
        reply = self.ask(rows, template, **parts)
        if not reply:
            return Reply([], frozenset(), confirmed=False) if is_likely else None
        if reply.rows or not reply.sampled:
            return reply if reply.rows else None

        def is_set_aside(test: exp.Expr) -> bool:
            sources = rows.among(test)
            return len(sources) == 1 and (_is_period(test, self) or bool(aside and aside(test)))

        wider = rows.without(is_set_aside)
        if len(wider.conditions) == len(rows.conditions):
            return None
        count = self.ask(rows, "SELECT count(*) FROM probed")
        reply = self.ask(wider, template, **parts) if count and count.rows[0][0] < _TELLING_ROWS else None
        return Reply(reply.rows, reply.sampled, confirmed=False) if reply and reply.rows else None

    def _size(self, table: Table) -> int:
        """The number of rows, counted no further than it takes to know that the table is large."""
        if table not in self._sizes:
            most = _WHOLE_ROWS * self._scale + 1
            tables = [other for other in dict.fromkeys([table, *self._tables]) if other not in self._sizes]
            self._sizes |= dict.fromkeys(tables, most)
            may_scan = self._probes.database.engine.may_scan
            if counted := [t for t in tables if may_scan(t) and (t.row_estimate or 0) < 2 * most]:
                heads = (f"SELECT 1 FROM {self.dialect.quote_table(t)} LIMIT {most}" for t in counted)
                counts = ", ".join(f"(SELECT count(*) FROM ({head}) AS head)" for head in heads)
                found = self._run(f"SELECT {counts}", is_heavy=any(t.kind == "view" for t in counted))
                self._sizes |= zip(counted, found[0], strict=True) if found else {}
        return self._sizes[table]

    def _run(self, sql: str, is_heavy: bool) -> list[list[Any]] | None:
        if time.monotonic() - self._started > self._last_start + (0 if is_heavy else _SMALL_DATA_SECONDS):
            return None
        try:
            return self._probes.rows(sql, self._seconds if is_heavy else _SMALL_DATA_SECONDS)
        except Refused:  # such as a view's call of a function that queries may not call
            return None


def _write(renderer: Renderer, rows: Rows, template: str, parts: dict[str, list[exp.Expr]], most_rows: int) -> str:
    read = [ref for ref in refs(*(node for part in parts.values() for node in part)) if ref.source in rows.sources]
    renderer.numbered = {ref.source for ref in read if ref.position == ROW_NUMBER}
    columns = "".join(f", {renderer.expression(ref.node())} AS v{n}" for n, ref in enumerate(read))
    probed = f"SELECT 1 AS everything{columns} {renderer.rows(rows)} LIMIT {most_rows}"
    renderer.renamed = {ref: f"probed.v{n}" for n, ref in enumerate(read)}

    def written(name: str, nodes: list[exp.Expr]) -> str:
        if name == "keys":
            return ", ".join(["everything", *(renderer.expression(key) for key in nodes if rows.among(key))])
        return renderer.all_of(nodes) if name == "having" or len(nodes) == 1 else renderer.listed(nodes)

    select = template.format(**{name: written(name, nodes) for name, nodes in parts.items()})
    return f"WITH probed AS ({probed}) {select}"


def _tables_of(source: Source) -> list[Table]:
    return [source.table] if source.table else source.query.tables() if source.query else []


def _has_correlated(rows: Rows, inner: list[Query]) -> bool:
    queries = inner + [source.query for source in rows.sources if source.query]
    queries += [below for query in queries for block in query.all_blocks() for below in block.subqueries()]
    return any(query.outer for query in queries)


def _is_period(test: exp.Expr, prober: Prober) -> bool:
    """A filter on the dates of a large table, which the ends of that table may well lie outside."""
    columns = stored_ingredients(test)
    is_on_dates = bool(columns) and all(is_about_time(ref) and prober.is_large(ref.source) for ref in columns)
    return is_on_dates and not test.find(exp.Is)
