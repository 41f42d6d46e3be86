"""Checks a semantic file against the database: its names exist, and its SQL passes the guard."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from sqlglot import exp, parse_one

from salesagent.database import Database, guard
from salesagent.database.catalog import Catalog
from salesagent.database.probes import Probes
from salesagent.errors import Refused, UsageError
from salesagent.semantics.file import SemanticFile
from salesagent.semantics.formulas import measures_in
from salesagent.semantics.graph import JoinGraph
from salesagent.semantics.periods import Calendar
from salesagent.semantics.relative_dates import with_dates
from salesagent.semantics.sampling import Sampling
from salesagent.spelling import did_you_mean


class _Mistakes:
    def __init__(self, file: SemanticFile) -> None:
        self._file = file
        self._found: list[str] = []

    def __len__(self) -> int:
        return len(self._found)

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Note a refusal in the block, and go on after it."""
        try:
            yield
        except Refused as problem:
            self._found.append(self._file.mistake(place, str(problem)))

    def raise_any(self) -> None:
        if self._found:
            raise UsageError("\n".join(dict.fromkeys(self._found)))


def bind(file: SemanticFile, database: Database, catalog: Catalog) -> JoinGraph:
    """Return the file's joins, or raise `UsageError` with its mistakes."""
    semantics, graph = file.semantics, JoinGraph(database, catalog.visible_tables)
    mistakes = _Mistakes(file)

    def check(sql: str | None, fact: str | None, *place: str | int) -> None:
        if sql is None or sql == "*":
            return
        with mistakes.at(*place):
            nodes = graph.nodes_in(sql)
            if place[0] != "dimensions":
                graph.require_in_all_parts(sql)
            calls = parse_one(sql, database.dialect.sqlglot_name).find_all(exp.AggFunc) if "(" in sql else ()
            # With two arguments, SQLite's min and max are no aggregates.
            if any(not (call.find_ancestor(exp.Select) or call.expressions) for call in calls):
                raise Refused("Give the value of one row, without sum() or the like: the planner adds that.")
            if fact and not graph.reaches(start := graph.node(fact), nodes):
                names = ", ".join(sorted(node.name for node in nodes if node not in graph.routes(start)))
                raise Refused(f"No many-to-one join leads from {fact} to {names}. Add one, or choose another fact.")
            source = graph.from_sql(start, graph.path(start, nodes)) if fact else graph.source_sql(sql)
            guard.check(f"SELECT {sql} {source}", database.dialect, catalog, database.settings)

    for index, join in enumerate(semantics.joins):
        with mistakes.at("joins", index):
            graph.add(join)
            check(join.where, None, "joins", index, "where")
    for name, fact in semantics.facts.items():
        with mistakes.at("facts", name):
            graph.add_parts(name, fact)
    mistakes.raise_any()  # all that needs a missing join or table would be blamed too
    for name, fact in semantics.facts.items():
        check(fact.date, name, "facts", name, "date")
        check(fact.currency, name, "facts", name, "currency")
    for index, standing in enumerate(semantics.filters):
        before = len(mistakes)
        check(standing.exclude, None, "filters", index, "exclude")
        for table in standing.facts if len(mistakes) == before else ():
            check(standing.exclude, table, "filters", index, "facts")
    for name, dimension in semantics.dimensions.items():
        check(dimension.sql, None, "dimensions", name, "sql")
        check(dimension.key, None, "dimensions", name, "key")
        for sql in dimension.same_as:
            check(sql, None, "dimensions", name, "same_as")
        with mistakes.at("dimensions", name, "same_as"):
            if dimension.same_as and dimension.key:
                raise Refused("`same_as` matches by value, so it cannot go with a `key`. Join the tables instead.")
    for name, metric in semantics.metrics.items():
        with mistakes.at("metrics", name, "counts"):
            if metric.counts and metric.counts not in semantics.dimensions:
                raise Refused(
                    f"There is no dimension {metric.counts}.{did_you_mean(metric.counts, semantics.dimensions)}"
                )
        with mistakes.at("metrics", name, "fact" if metric.fact else "formula"):
            if not measures_in(name, semantics.metrics):
                raise Refused("A formula must use at least one metric.")
            if metric.fact:
                graph.node(metric.fact)
                check(metric.aggregate[1], metric.fact, "metrics", name, metric.aggregate[0])
                check(metric.where, metric.fact, "metrics", name, "where")
    for index, verified in enumerate(semantics.verified):
        if verified.sql:
            with mistakes.at("verified", index, "sql"):
                sql = with_dates(verified.sql, Calendar(date.today()))
                guard.check(sql, database.dialect, catalog, database.settings)
    mistakes.raise_any()  # only SQL that passed the guard is tried
    _check_on_the_data(file, graph, database, mistakes)
    mistakes.raise_any()
    return graph


def _check_on_the_data(file: SemanticFile, graph: JoinGraph, database: Database, mistakes: _Mistakes) -> None:
    with Probes(database, None) as probes:
        sampling = Sampling(graph, probes)
        for index, standing in enumerate(file.semantics.filters):
            with mistakes.at("filters", index, "exclude"):
                sampling.check_condition(standing.exclude)
        for name, metric in file.semantics.metrics.items():
            if metric.where:
                with mistakes.at("metrics", name, "where"):
                    sampling.check_condition(metric.where)
            if amount := metric.sum or metric.average:
                with mistakes.at("metrics", name, metric.aggregate[0]):
                    sampling.check_amount(amount)
