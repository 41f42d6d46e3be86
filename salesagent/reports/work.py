"""One report's way to the data. Every query gets its limits here, and is noted for its appendix."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from salesagent.analysis.standpoint import find_standpoint
from salesagent.database.probes import Probes
from salesagent.errors import Refused, SalesAgentError, redact
from salesagent.formatting import capitalized, is_number
from salesagent.reader.vocabulary import Vocabulary
from salesagent.reports.document import Failure
from salesagent.reports.timeline import Timeline, timeline_of
from salesagent.reports.window import Window
from salesagent.results import Analysis, Result
from salesagent.semantics.choices import Choices
from salesagent.semantics.formulas import measures_in
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.measuring import Measurement
from salesagent.semantics.model import Fact
from salesagent.semantics.planner import Plan
from salesagent.semantics.query import Filter, MetricQuery
from salesagent.tools.toolbox import Toolbox


class DataMoved(SalesAgentError):
    """The totals changed while a report was being made."""


@dataclass
class Basis:
    """What a report's numbers rest on."""

    definitions: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    queries: dict[str, str] = field(default_factory=dict)  # by SQL, what it is for
    evidence: list[Result] = field(default_factory=list)  # for a model's commentary, the most important first
    watched: list[tuple["Work", Measurement]] = field(default_factory=list)
    # For whoever runs the report, and not for its readers.
    failures: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def add(self, result: Result, purpose: str) -> None:
        self.queries.setdefault(result.sql, purpose)
        self.definitions += result.reading.definitions if result.reading else []

    def confirm(self) -> None:
        """Read the headline totals again."""
        for work, before in self.watched:
            cells = [[v for row in m.result.rows for v in row] for m in (before, work.run(before.query))]
            if len(cells[0]) != len(cells[1]) or not all(map(_is_same, *cells)):
                raise DataMoved(
                    "The data changed while the report was being made, so its totals may not agree. "
                    "Nothing was written or sent. Run it again."
                )


@dataclass(frozen=True)
class Work:
    toolbox: Toolbox
    metric: str  # that the review is about: revenue, as a rule
    filters: tuple[Filter, ...] = ()
    timeline: Timeline | None = None
    window: Window = field(default_factory=Window)
    basis: Basis = field(default_factory=Basis)
    progress: Callable[[str], None] = lambda _: None

    @property
    def layer(self) -> SemanticLayer:
        return self.toolbox.layer

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.layer)

    @property
    def is_sum(self) -> bool:
        """Whether the metric is a plain sum, unlike a count or a formula."""
        metric = self.layer.semantics.metrics.get(self.metric)
        return bool(metric and metric.sum)

    def named(self, concept: str) -> str | None:
        """The metric that goes by a name such as "profit"; of several, the one that is built on this report's."""
        names = self.vocabulary.metric(concept)
        return next((name for name in names if len(names) == 1 or name.endswith(f"_on_{self.metric}")), None)

    def fact_of(self, metric: str) -> Fact:
        """That of its first measure."""
        semantics, node = self.layer.semantics, self.layer.graph.node
        own = node(semantics.metrics[measures_in(metric, semantics.metrics)[0]].fact or "")
        return next((fact for name, fact in semantics.facts.items() if node(name) == own), Fact())

    def limited(self, query: MetricQuery) -> MetricQuery:
        return replace(query, filters=tuple(dict.fromkeys(query.filters + self.filters)))

    def plan(self, query: MetricQuery) -> Plan:
        """Raises `Refused` if the data cannot give it within this report's limits."""
        layer = self.layer
        with Probes(layer.database, self.toolbox.cancel) as probes:
            return Choices(self.limited(query), layer.semantics, layer.graph, probes, layer.calendar).plan()

    def failure(self, title: str, error: Exception) -> Failure:
        message = redact(str(error))
        self.basis.failures.append(f"{title}: {message}")
        if self.filters:  # an engine's message, or a suggestion, may quote what this reader must not see
            message = message.partition(" Did you mean")[0] if isinstance(error, Refused) else "Its query failed."
        return Failure(message)

    def run(self, query: MetricQuery) -> Measurement:
        self.toolbox.cancel.check()
        with self.toolbox.audit.recording("report", "query_metrics") as call:
            measured = self.layer.measure(self.limited(query), self.toolbox.cancel)
            call.returned(measured.result)
        return measured

    def measure(self, query: MetricQuery, *, watch: bool = False) -> Measurement:
        """With `watch`, it is among the totals that must not have moved by the end."""
        return self.noted(self.run(query), watch=watch)

    def noted(self, measured: Measurement, *, watch: bool = False) -> Measurement:
        self.basis.add(measured.result, capitalized(f"{measured.reading.subject}, {measured.reading.period}"))
        self.basis.definitions += measured.standing
        self.basis.watched += [(self, measured)] * watch
        return measured

    def analyse(self, tool: str, filters: Sequence[Filter] = (), **arguments: Any) -> Analysis:
        self.toolbox.cancel.check()
        if every := [*filters, *self.filters]:
            arguments["filters"] = every
        analysis = self.toolbox.analyse(tool, arguments, "report")
        self.basis.definitions += analysis.definitions
        self.basis.methods += [f"{analysis.title}. {' '.join(analysis.notes)}"] * bool(analysis.notes)
        for sql in analysis.queries:
            self.basis.queries.setdefault(sql, analysis.title)
        return analysis


def read_timeline(work: Work) -> Timeline | None:
    """Of all the sales: a rep who has gone quiet must not look like data that has ended."""
    layer, fact, orders = work.layer, work.fact_of(work.metric), work.named("orders")
    if not fact.date:
        return None
    # A table of orders has fewer rows to go through than that of their lines.
    header = work.fact_of(orders) if orders else fact
    counted = orders if orders and header is not fact and header.date == fact.date else work.metric
    rows = work.run(MetricQuery((counted,), grain="year" if fact.grain == "year" else "month")).result.rows
    if not (labels := [row[0] for row in rows if row[-1]]):
        return None
    with Probes(layer.database, work.toolbox.cancel) as probes:
        plan = Choices(MetricQuery((counted,)), layer.semantics, layer.graph, probes, layer.calendar).plan()
        sales = next(iter(plan.facts.values()))
        if not (covered := sales.coverage(patient=True)) or covered[0] > layer.calendar.today:
            return None
        return timeline_of(find_standpoint(sales, probes, layer.calendar, None), covered[1], labels, fact.grain)


def lead_metric(layer: SemanticLayer) -> tuple[str, list[str]]:
    """What a review is about, and the other metrics that go by the same word."""
    metrics = layer.semantics.metrics
    amounts = [name for name, metric in metrics.items() if metric.sum and metric.unit == "money"]
    if not metrics:
        raise Refused(layer.why_no_sales())
    lead, *rivals = Vocabulary(layer).metric("revenue") or [*amounts, *metrics][:1]
    return lead, rivals


def _is_same(before: Any, after: Any) -> bool:
    # An engine that adds in parallel does not add in the same order twice.
    are_numbers = is_number(before) and is_number(after)
    return bool(math.isclose(before, after, rel_tol=1e-12, abs_tol=1e-6) if are_numbers else before == after)
