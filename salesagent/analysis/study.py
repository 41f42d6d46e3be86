"""One run of an analysis: its way to the data, and the record of what it asked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from salesagent.analysis.concepts import Concepts
from salesagent.analysis.standpoint import Standpoint, find_standpoint
from salesagent.analysis.wording import Wording
from salesagent.cancel import CancelToken
from salesagent.database.probes import Probes
from salesagent.errors import Refused
from salesagent.formatting import listing
from salesagent.results import Analysis, ChartKind, Result, Row
from salesagent.semantics.choices import Choices
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import Period
from salesagent.semantics.planner import Plan
from salesagent.semantics.query import Filter, MetricQuery

# An analysis asks only for results of a known small size, so a low `max_rows` setting does not cut them.
_MOST_ROWS = 10_000
_NO_TIME = Period(date(2000, 1, 1), date(2000, 1, 1))


class Study:
    """Its filters limit every query that is made through it."""

    def __init__(
        self, layer: SemanticLayer, filters: Sequence[Filter], probes: Probes, cancel: CancelToken | None
    ) -> None:
        self.layer = layer
        self.calendar = layer.calendar
        self.concepts = Concepts(layer.semantics, layer.graph)
        self.filters = tuple(layer.as_stored(wanted, cancel) for wanted in filters)
        self.say = Wording()
        self.notes: list[str] = []
        self.units: dict[str, str] = {}  # of each metric that has been measured
        self._probes = probes
        self._cancel = cancel
        self._queries: list[str] = []
        self._definitions: list[str] = []
        self._remarks: list[str] = []

    def metric(self, concept: str, named: str | None = None) -> str:
        if name := named or self.concepts.metric(concept):
            return name
        raise Refused(f"The data has no metric called {concept}. If it holds one, name it so in the semantic file.")

    def dimension(self, concept: str) -> str:
        if name := self.concepts.dimension(concept):
            return name
        raise Refused(f"The data has no dimension called {concept}. If it holds one, name it so in the semantic file.")

    @property
    def scope(self) -> str:
        """Such as " for Europe", to follow a metric's name."""
        kept = " / ".join(listing(f.values) for f in self.filters if not f.exclude)
        return f" for {kept}" * bool(kept) + "".join(f" outside {listing(f.values)}" for f in self.filters if f.exclude)

    def plan(self, *metrics: str, by: Sequence[str] = ()) -> Plan:
        """Raises `Refused` unless the filters reach each metric, and the amounts are in one currency."""
        layer, query = self.layer, MetricQuery(metrics, tuple(by), self.filters)
        plan = Choices(query, layer.semantics, layer.graph, self._probes, self.calendar).plan()
        if plan.apart:
            raise Refused("The amounts are in several currencies, which are never added. Filter by one currency.")
        return plan

    def standpoint(self, metric: str, as_of: str | None = None) -> Standpoint:
        end = self.layer.period(as_of).end if as_of else None
        standpoint = find_standpoint(next(iter(self.plan(metric).facts.values())), self._probes, self.calendar, end)
        self._remarks += filter(None, [standpoint.remark])
        return standpoint

    def named_or_recent(self, metric: str, period: str | None) -> Period:
        """Unless one is named, the last twelve whole months, where the metric has months."""
        has_months = all(fact.fact.date and fact.fact.grain != "year" for fact in self.plan(metric).facts.values())
        return self.standpoint(metric).last_months(12) if has_months and not period else self.layer.period(period)

    def measure(self, *metrics: str, narrowed: Sequence[Filter] = (), **parts: Any) -> Result:
        """A metric query, with all of its rows. `parts` are those of `MetricQuery`."""
        query = MetricQuery(metrics, filters=(*self.filters, *narrowed), **parts)
        measured = self.layer.measure(query, self._cancel)
        result = self._whole(measured.result)
        self.units |= dict(zip(metrics, result.units.values(), strict=False))
        self._definitions += [*measured.reading.definitions, *measured.standing]
        return result

    def define(self, *metrics: str) -> None:
        """Learn their units and definitions, for an analysis that writes its own SQL. No sale is read."""
        is_dated = all(fact.fact.date for fact in self.plan(*metrics).facts.values())
        self.measure(*metrics, period=_NO_TIME if is_dated else Period())
        self._queries.pop()

    def total(self, metric: str, period: Period, narrowed: Sequence[Filter] = ()) -> float:
        rows = self.measure(metric, period=period, narrowed=narrowed).rows
        return number(rows[0][0]) if rows else 0.0

    def run(self, sql: str) -> list[Row]:
        return self._whole(self.layer.database.run(sql, self._cancel, limit=_MOST_ROWS)).rows

    def table(
        self, title: str, columns: Mapping[str, str | None], rows: Sequence[Row], chart: ChartKind | None = None
    ) -> Result:
        """`columns` gives the unit of each, or None for a label. Its SQL is that of the latest query."""
        units = {name: unit for name, unit in columns.items() if unit}
        result = Result(self._queries[-1], list(columns), list(rows), source=self.layer.database.label)
        return replace(result, units=units, title=title, chart=chart)

    def finish(self, title: str, sentences: Sequence[str], tables: Sequence[Result]) -> Analysis:
        text, figures = self.say.resolve(" ".join(filter(None, [*sentences, *self._remarks])), tables)
        definitions, queries = (list(dict.fromkeys(lines)) for lines in (self._definitions, self._queries))
        return Analysis(
            title,
            text,
            [replace(table, queries=queries) for table in tables],
            self.notes,
            figures,
            definitions,
            queries,
        )

    def nothing(self, metric: str, when: str = "") -> Refused:
        return Refused(f"There are no records of {spoken(metric)}{self.scope}{when}.")

    def _whole(self, result: Result) -> Result:
        if result.truncated:
            raise Refused(f"This needs more than {len(result.rows):,} rows. Narrow it, or raise the max_rows setting.")
        self._queries.append(result.sql)
        return result


def number(value: Any) -> float:
    return float(value or 0)


def ratio(part: float, whole: float) -> float | None:
    return part / abs(whole) if whole else None
