"""SQL over one fact at its own grain: its joins, dates, filters and aggregates."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property

from salesagent.database.catalog import Kind
from salesagent.database.engine import Grain
from salesagent.database.probes import Probes
from salesagent.errors import Refused
from salesagent.formatting import ISO_DAY
from salesagent.semantics.graph import JoinGraph, Node
from salesagent.semantics.model import Fact, Metric, Semantics, StandingFilter, spoken
from salesagent.semantics.periods import DAY, MONTHS_IN, Calendar, Period
from salesagent.semantics.query import Filter

NONE = "(none)"

_OFFSET = re.compile(r":\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d(:?\d\d)?)$")
_PLAIN_COLUMN = re.compile(r'(?:(?:\w+|"[^"]+")\.)+(?:\w+|"[^"]+")')
_FALSE_FOR_NO_ROW = re.compile(rf"{_PLAIN_COLUMN.pattern} (= '[^']*'|IN \('[^']*'(, '[^']*')*\))")
_SUBQUERY = re.compile(r"\(\s*SELECT\b", re.IGNORECASE)  # then the column is a key, and what is tested lies elsewhere
_GLANCE_SECONDS = 0.25


def bracketed(sql: str) -> str:
    return sql if _PLAIN_COLUMN.fullmatch(sql) else f"({sql})"


class FactSql:
    def __init__(self, node: Node, semantics: Semantics, graph: JoinGraph, probes: Probes, calendar: Calendar) -> None:
        self.node = node
        self.fact = next((f for name, f in semantics.facts.items() if graph.node(name) == node), Fact())
        self._semantics = semantics
        self._graph = graph
        self._probes = probes
        self._calendar = calendar
        self._engine = probes.database.engine
        self._literal = probes.database.dialect.literal

    def source(self, expressions: Iterable[str | None]) -> str:
        edges = self._graph.path(self.node, self._graph.nodes_in(*expressions))
        for edge in edges:  # a join that is many-to-one in name only would double count
            if not self._probes.is_unique(edge.target.table, edge.target_columns, self._graph.union_of(edge.target)):
                raise Refused(
                    f"{edge.target.name}.{', '.join(edge.target_columns)} is not unique, so joining it would count "
                    f"rows of {self.node.name} more than once. Remove the duplicates, or correct the join."
                )
        return self._graph.from_sql(self.node, edges)

    def source_without(self, expressions: Sequence[str | None], excluded: Sequence[str]) -> tuple[str, list[str]]:
        """A FROM clause, and the conditions that leave out the rows for which one of `excluded` holds."""
        graph, joined, conditions = self._graph, list(expressions), []
        self.source([*expressions, *excluded])  # for its refusal, which must not depend on the engine
        needed = graph.path(self.node, graph.nodes_in(*expressions))
        for sql in excluded:
            edges = graph.path(self.node, graph.nodes_in(sql))
            is_aside = len(edges) == 1 and edges[0] not in needed and _FALSE_FOR_NO_ROW.fullmatch(sql)
            if is_aside and self._engine.prefers_anti_joins:
                conditions.append(f"NOT {graph.exists_sql(edges[0], sql)}")
            else:
                joined.append(sql)
                conditions.append(self._engine.dialect.not_true.format(sql))
        return self.source(joined), conditions

    def aggregate(self, metric: Metric) -> str:
        kind, sql = metric.aggregate
        if kind == "count_distinct" and self.counts_rows(metric):
            kind, sql = "count", "*"
        if sql != "*" and kind in ("sum", "average"):
            types = [column.type for _, column in self._graph.columns_in(sql)]
            sql = self._graph.with_columns(sql, lambda name, column: self._engine.widened_sql(name, column.type, types))
            sql = self._engine.exact_sql(sql, set(types))
            sql = self._engine.averaged_sql(sql) if kind == "average" else sql
        function = {"count_distinct": "count", "average": "avg"}.get(kind, kind)
        call = f"{function}({'DISTINCT ' if kind == 'count_distinct' else ''}{sql})"
        return f"{call} FILTER (WHERE {metric.where})" if metric.where else call

    def counts_rows(self, metric: Metric) -> bool:
        """Whether it is a distinct count of this fact's own key."""
        sql = metric.count_distinct
        if not sql or not _PLAIN_COLUMN.fullmatch(sql):
            return False
        ((node, column),) = self._graph.columns_in(sql)
        return node == self.node and node.table.primary_key == (column.name,)

    def standing_filters(self, asked_about: Sequence[str], named: Sequence[str] = ()) -> list[StandingFilter]:
        """Those that reach this fact, unless the question is about the very column that they test.

        `named` are those of its dimensions that the question keeps some values of.
        """

        def gives_way(standing: StandingFilter) -> bool:
            about = named if standing.holds_in_splits else asked_about
            asked = {pair for sql in about for pair in self._graph.columns_in(sql)}
            return not (
                asked.isdisjoint(self._graph.columns_in(standing.exclude)) or _SUBQUERY.search(standing.exclude)
            )

        return [
            standing
            for standing in self._semantics.filters
            if self._graph.reaches(self.node, self._graph.nodes_in(standing.exclude))
            and (not standing.facts or self.node in map(self._graph.node, standing.facts))
            and not gives_way(standing)
        ]

    def dimension(self, name: str) -> str | None:
        """Its SQL as seen from this fact, or None if no join leads there."""
        dimension = self._semantics.dimensions[name]
        for sql in (dimension.sql, *dimension.same_as):
            if self._graph.reaches(self.node, self._graph.nodes_in(sql, dimension.key)):
                return sql
        return None

    def condition(self, wanted: Filter) -> str:
        sql = self.dimension(wanted.dimension) or ""
        kind = self._kind_of(sql)
        takes_text = kind == "text" or (kind and not self._engine.dialect.strictly_typed)
        sql = sql if takes_text else f"CAST({sql} AS varchar)"
        tests = [f"{sql} IS NULL"] if NONE in wanted.values else []
        if values := [self._literal(value) for value in wanted.values if value != NONE]:
            tests.append(f"{sql} IN ({', '.join(values)})")
        test = " OR ".join(tests)
        # NOT IN would also drop the rows that have no value.
        return self._engine.dialect.not_true.format(test) if wanted.exclude else f"({test})" if len(tests) > 1 else test

    def _kind_of(self, sql: str) -> Kind | None:
        """None unless it is a plain column."""
        return self._graph.columns_in(sql)[0][1].kind if _PLAIN_COLUMN.fullmatch(sql) else None

    # Dates

    @cached_property
    def is_zoned(self) -> bool:
        """Whether its dates carry a UTC offset. Those without one are taken as local times."""
        if not self.fact.date:
            why = f" ({self.fact.unsure})" if self.fact.unsure else ""
            raise Refused(
                f"{spoken(self.node.name)} has no date{why}, so it cannot be limited to a period or split by one."
            )
        stored = self.fact.date
        rows = self._probes.rows(
            f"SELECT {stored} {self._graph.source_sql(stored)} WHERE CAST({stored} AS varchar) <> '' LIMIT 20"
        )
        values = [str(row[0]) for row in rows or []]
        if odd := [value for value in values if not ISO_DAY.match(value) and "infinity" not in value]:
            example = self._engine.dialect.call("to_date", stored, "'MM/DD/YYYY'")
            raise Refused(
                f"The date of {self.node.name} gives values such as {odd[0]!r}, which are no ISO dates. "
                f"In the semantic file, convert it, as in {example}."
            )
        return any(map(_OFFSET.search, values))

    @property
    def moment(self) -> str:
        zoned, stored = self.is_zoned, bracketed(self.fact.date or "")
        return self._engine.local_time_sql(stored, self._semantics.time_zone or "UTC") if zoned else self._stored

    @property
    def _stored(self) -> str:
        """Its date as stored, fit to be compared with a day."""
        sql = self.fact.date or ""
        return self._engine.moment_sql(bracketed(sql), self._kind_of(sql) == "date")

    def within(self, period: Period) -> list[str]:
        if period == Period():
            return []
        moment, grain = self.moment, self.fact.grain
        for edge in (period.start, period.end):
            # A period that ends today takes in the present month's row.
            if edge and edge != self._calendar.today + DAY and not _starts(edge, grain):
                raise Refused(f"{spoken(self.node.name)} is recorded by {grain}, so ask for whole {grain}s.")
        bounds = [(moment, period.start, period.end)]
        if self.is_zoned:  # looser bounds on the stored value, which an index can serve
            start, end = period.start and period.start - 2 * DAY, period.end and period.end + 2 * DAY
            bounds.append((self._stored, start, end))
        return [
            f"{sql} {operator} {self._engine.day_sql(day)}"
            for sql, start, end in bounds
            for operator, day in ((">=", start), ("<", end))
            if day
        ]

    def period_label(self, grain: Grain, later_months: int = 0) -> str:
        moment = self.moment
        if MONTHS_IN.get(grain, 0) < MONTHS_IN.get(self.fact.grain, 0):
            raise Refused(
                f"{spoken(self.node.name)} is recorded by {self.fact.grain}, so it cannot be split by {grain}."
            )
        shift = self._calendar.fiscal_shift if grain in ("quarter", "year") else 0
        label = self._engine.period_label_sql(moment, grain, later_months + shift, self._calendar.week_start)
        return f"'FY' || {label}" if shift else label

    def dates_source(self) -> tuple[str, set[Node]]:
        """The least FROM clause that has its dates, and the tables that this reads."""
        stored, nodes = self.fact.date, self._graph.nodes_in(self.fact.date)
        # An order's date covers its lines, but a calendar table runs past the sales that refer to it.
        if any(self._graph.node(name) in nodes for name in self._semantics.facts):
            return self._graph.source_sql(stored), nodes
        return self.source([stored]), {self.node, *nodes}

    def coverage(self, *, patient: bool) -> tuple[date, date] | None:
        """The first and last day that it has rows for. Unless `patient`, None where finding out would be slow."""
        if not self.fact.date:
            return None
        source, nodes = self.dates_source()
        is_real = f"{self._stored} > {self._engine.day_sql(date.min)}"
        ends = ", ".join(f"(SELECT {end}({self.moment}) {source} WHERE {is_real})" for end in ("min", "max"))
        may_glance = all(self._engine.may_scan(node.table) for node in nodes)
        rows = self._probes.rows(f"SELECT {ends}", _GLANCE_SECONDS) if may_glance else None
        if rows is None and patient:
            rows = self._probes.rows(f"SELECT {ends}")
        try:
            first, last = (date.fromisoformat(str(value)[:10]) for value in (rows or [[]])[0])
            whole = [Calendar(day).containing(day, self.fact.grain) for day in (first, last)]
            return whole[0].start or first, (whole[1].end or last) - DAY
        except (ValueError, OverflowError):  # no rows, or 'infinity'
            return None

    def currencies(self) -> list[str]:
        if not (sql := self.fact.currency):
            return []
        rows = self._probes.rows(
            f"SELECT DISTINCT {sql} {self.source([sql])} WHERE {bracketed(sql)} IS NOT NULL LIMIT 2"
        )
        return [str(row[0]) for row in rows or []]


def _starts(day: date, grain: Grain) -> bool:
    return Calendar(day).containing(day, grain).start == day
