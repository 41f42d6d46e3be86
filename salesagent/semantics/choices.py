"""Settles what a metric query leaves open: the facts, the dates, the currencies and the columns."""

from dataclasses import replace
from datetime import date
from itertools import islice

from salesagent.database.engine import Grain
from salesagent.database.probes import Probes
from salesagent.errors import Refused
from salesagent.formatting import listing
from salesagent.semantics.averaging import averaged_period, length_in
from salesagent.semantics.facts import NONE, FactSql
from salesagent.semantics.formulas import is_linear, measures_in
from salesagent.semantics.graph import JoinGraph, Node
from salesagent.semantics.model import Semantics, spoken
from salesagent.semantics.periods import DAY, MONTHS_IN, Calendar, Period
from salesagent.semantics.planner import Group, Output, Plan, Slot
from salesagent.semantics.query import MetricQuery
from salesagent.semantics.weekdays import days_text, falls_on_sql, split_sql
from salesagent.spelling import did_you_mean, plural

_MOST_FILLED_PERIODS = 1_500


def label_sql(sql: str) -> str:
    return f"coalesce(nullif(CAST({sql} AS varchar), ''), '{NONE}')"


class Choices:
    def __init__(self, query: MetricQuery, semantics: Semantics, graph: JoinGraph, probes: Probes, calendar: Calendar):
        self._query = query
        self._semantics = semantics
        self._graph = graph
        self._probes = probes
        self._calendar = calendar
        self._known: dict[Node, FactSql] = {}

    def plan(self) -> Plan:
        query, dimensions = self._query, self._semantics.dimensions
        self._check()
        wanted = [*query.metrics, *(threshold.metric for threshold in query.thresholds)]
        facts = {m: self._fact_for(m) for name in wanted for m in measures_in(name, self._semantics.metrics)}
        asked = [*query.dimensions, *(f.dimension for f in query.filters + query.share_of if not f.exclude)]
        named = [dimensions[f.dimension].sql for f in query.filters if not f.exclude]
        standing = {
            fact: []
            if query.ignore_standing_filters
            else fact.standing_filters([dimensions[d].sql for d in asked], named)
            for fact in facts.values()
        }
        main = next(iter(facts.values()))
        periods = self._periods(main, facts)
        plan = Plan(query, facts, standing, list(map(self._dimension_group, query.dimensions)), [], periods)
        if query.grain:
            plan.groups.insert(0, self._time_group(query.grain))
        self._read_the_week(plan)
        if query.new_only:
            self._keep_first_sales(plan, main)
        if query.average_per:
            self._average(plan, main, query.average_per)
        if query.compare and len({period.dates for period in periods.values()}) == 1:
            raise Refused("The two periods are the same.")
        self._keep_currencies_apart(plan)
        if query.from_average and plan.apart:
            raise Refused("The amounts are in several currencies, so they have no average. Ask for one currency.")
        if query.periods_as_rows and query.compare and not (plan.groups or query.average_per):
            labels = plan.periods_as_rows = {slot: self._calendar.row_label(period) for slot, period in periods.items()}
            plan.empty_periods = list(labels.values())
            plan.groups = [Group("period", lambda _, slot: f"CAST('{labels[slot]}' AS varchar)", lambda _: None)]
        if query.share and not is_additive(query.metrics[0], plan, self._semantics):
            raise Refused(f"{spoken(query.metrics[0])} does not add up over groups, so it has no share of a total.")
        plan.outputs = self._outputs(plan)
        if query.grain and len(plan.groups) == 1:
            plan.empty_periods = self._series_labels(query.grain, periods["current"], main)
        return plan

    def _read_the_week(self, plan: Plan) -> None:
        engine, days, split = self._probes.database.engine, self._query.weekdays, self._query.week_split
        part = self._query.share_of_weekdays
        for fact in plan.facts.values() if days or split or part else ():
            fact.period_label("day")  # refuses what is recorded by month
            plan.conditions[fact] = [falls_on_sql(engine, fact.moment, days)] if days else []
            plan.part_conditions[fact] = [falls_on_sql(engine, fact.moment, part)] if part else []
        if split:
            plan.groups.append(
                Group(split, lambda fact, _: label_sql(split_sql(engine, fact.moment, split)), lambda f: f.fact.date)
            )

    def _keep_first_sales(self, plan: Plan, fact: FactSql) -> None:
        metric, dialect = self._semantics.metrics[next(iter(plan.facts))], self._probes.database.dialect
        if len(plan.facts) > 1 or not (metric.counts and metric.count_distinct) or metric.where:
            raise Refused("Only a count of those who bought can be limited to new ones, with no other metric.")
        key, excluded = metric.count_distinct, [standing.exclude for standing in plan.standing[fact]]
        counted = " AND ".join([f"{key} IS NOT NULL", *map(dialect.not_true.format, excluded)])
        source = fact.source([key, fact.fact.date, *excluded])
        plan.conditions.setdefault(fact, []).append(
            f"({key}, {fact.moment}) IN (SELECT {key}, min({fact.moment}) {source} WHERE {counted} GROUP BY 1)"
        )

    def _average(self, plan: Plan, main: FactSql, unit: Grain) -> None:
        query, metrics = self._query, self._semantics.metrics
        for name in query.metrics:
            # An order falls in one month, but a customer may buy in several.
            is_orders = name in metrics and metrics[name].counts == "order"
            if not (is_orders or query.new_only or is_additive(name, plan, self._semantics)):
                raise Refused(
                    f"I cannot average {spoken(name)} per {unit}, as it does not add up. Ask for it by {unit}."
                )
        main.period_label(unit)  # refuses what is recorded more coarsely
        if not (covered := main.coverage(patient=True)):
            raise Refused("There are no dated records to average.")
        for slot, period in plan.periods.items():
            plan.periods[slot] = averaged_period(period, unit, covered, self._calendar)
            plan.averaged_over[slot] = length_in(plan.periods[slot], unit)

    def _time_group(self, grain: Grain) -> Group:
        """An earlier period's rows are moved on, to the label of the period that they are compared with."""
        months = {"previous": 12 if self._query.compare == "last_year" else MONTHS_IN.get(grain, 0)}
        return Group(
            grain,
            lambda fact, slot: f"coalesce({fact.period_label(grain, months.get(slot, 0))}, '{NONE}')",
            lambda fact: fact.fact.date,
        )

    def _series_labels(self, grain: Grain, period: Period, fact: FactSql) -> list[str]:
        """Those within the data. Before and after it, nothing is known to be zero."""
        if not (covered := fact.coverage(patient=True)):
            return []
        first, last = max(covered[0], period.start or date.min), min(covered[1], (period.end or date.max) - DAY)
        labels = list(islice(self._calendar.labels(first, last, grain), _MOST_FILLED_PERIODS + 1))
        return labels if first <= last and len(labels) <= _MOST_FILLED_PERIODS else []

    def _check(self) -> None:
        query, known, metrics = self._query, self._semantics.dimensions, self._semantics.metrics
        for name in self._dimension_names():
            if name not in known:
                raise Refused(f"There is no dimension {name}.{did_you_mean(name, known)}")
        ranking, split = query.ranking, query.splits
        tested = {threshold.of for threshold in query.thresholds}
        problems = {
            "Name at least one metric.": not (query.metrics and all(measures_in(m, metrics) for m in query.metrics)),
            "A thing cannot be counted by itself.": not query.count_groups
            and any(name in metrics and metrics[name].counts in query.dimensions for name in query.metrics),
            "Each filter needs a value.": not all(f.values for f in query.filters + query.share_of),
            "A metric or dimension is named twice.": len({*split, *query.metrics}) < len(split) + len(query.metrics),
            "A ranking, threshold or share needs a dimension or a grain to split by.": not split
            and bool(ranking or query.thresholds or query.share or query.count_groups),
            "A ranking by change needs a comparison.": ranking and ranking.by != "value" and not query.compare,
            "A threshold on the change or the earlier value needs a comparison.": tested & {"change", "previous"}
            and not query.compare,
            "A threshold on the distance from the average needs `from_average`.": "from_average" in tested
            and not query.from_average,
            "A distance from the average needs one split, and no comparison.": query.from_average
            and (len(split) != 1 or query.compare or query.has_a_part),
            "An average per period cannot also be split by time or limited to some days.": query.average_per
            and (query.grain or query.week_split or query.weekdays or query.share_of_weekdays),
            "A ranking must keep at least one row.": ranking
            and ((ranking.limit is not None and ranking.limit < 1) or ranking.skip < 0),
            "A ranking for each group needs something to rank within it.": ranking
            and not set(ranking.within) < set(split),
            "A share of a part cannot be compared over time in one query.": query.has_a_part and query.compare,
            "A series can be compared only by month, quarter or year, with the previous one or last year's.": (
                query.grain and query.compare and (query.grain not in MONTHS_IN or isinstance(query.compare, Period))
            ),
        }
        if problem := next((text for text, applies in problems.items() if applies), None):
            raise Refused(problem)

    def _dimension_names(self) -> list[str]:
        return [*self._query.dimensions, *(f.dimension for f in self._query.filters + self._query.share_of)]

    def _fact_for(self, measure: str) -> FactSql:
        graph, metric = self._graph, self._semantics.metrics[measure]
        assert metric.fact
        own = graph.node(metric.fact)
        needs = self._dimension_names()
        candidates, facts = [own], list(map(graph.node, self._semantics.facts))
        # Repeated rows do not change these, so "orders by product" can be counted on the order lines.
        if metric.aggregate[0] in ("count_distinct", "min", "max") and own in facts:
            finer = [node for node in facts if own in graph.routes(node)]
            candidates += [node for node in finer if self._fact(node).fact.date == self._fact(own).fact.date]
        for fact in map(self._fact, candidates):
            if all(map(fact.dimension, needs)):
                return fact
        beyond = listing([spoken(name) for name in needs if not self._fact(own).dimension(name)], "or")
        raise Refused(f"The data does not record {spoken(measure)} by {beyond}.")

    def _fact(self, node: Node) -> FactSql:
        if node not in self._known:
            self._known[node] = FactSql(node, self._semantics, self._graph, self._probes, self._calendar)
        return self._known[node]

    def _dimension_group(self, name: str) -> Group:
        key = self._semantics.dimensions[name].key
        return Group(
            name, lambda fact, _: label_sql(fact.dimension(name) or ""), lambda fact: fact.dimension(name), key
        )

    def _periods(self, main: FactSql, facts: dict[str, FactSql]) -> dict[Slot, Period]:
        query, period = self._query, self._common_period(facts)
        if query.has_a_part:
            return {"current": period, "part": period}
        if isinstance(query.compare, Period):
            return {"current": period, "previous": query.compare}
        if not query.compare:
            return {"current": period}
        if query.grain and not (period.start and period.end) and (covered := main.coverage(patient=True)):
            first, last = (self._calendar.containing(day, query.grain) for day in covered)
            period = Period(period.start or first.start, period.end or last.end)
        if not (period.start and period.end):
            raise Refused("A comparison needs a period with a start and an end, such as `last quarter`.")
        period = self._calendar.to_date(period)  # an unfinished period is compared like for like
        step = "year" if query.compare == "last_year" else query.grain
        return {"current": period, "previous": period.earlier(step) if step else period.previous()}

    def _common_period(self, facts: dict[str, FactSql]) -> Period:
        """Revenue over target, with no end named, must not count the targets of months that are yet to come."""
        period, metrics = self._query.period, self._semantics.metrics
        for name in self._query.metrics if not (period.start and period.end) else ():
            related = {facts[measure] for measure in measures_in(name, metrics)}
            grains = {fact.fact.grain for fact in related}
            covered = [fact.coverage(patient=True) for fact in related] if len(grains) > 1 else []
            if spans := [span for span in covered if span]:
                grain: Grain = "year" if "year" in grains else "month"
                first, last = max(span[0] for span in spans), min(span[1] for span in spans)
                whole = Calendar(first).containing
                end = min(whole(last, grain).end or last, whole(self._calendar.today + DAY, grain).start or last)
                start, end = period.start or whole(first, grain).start or first, period.end or end
                if start >= end:
                    raise Refused(f"There is no finished {grain} for which {spoken(name)} is known. Name a period.")
                return Period(start, end)
        return period

    def _keep_currencies_apart(self, plan: Plan) -> None:
        dimensions = self._semantics.dimensions
        priced = {fact for name, fact in plan.facts.items() if self._semantics.metrics[name].unit == "money"}
        if len({code for fact in priced for code in fact.currencies()}) < 2:
            return
        if any(not fact.fact.currency for fact in plan.facts.values()):
            raise Refused("The amounts are in several currencies, and one of the metrics has none. Ask for each apart.")
        columns = {fact.fact.currency for fact in priced}
        if any(
            dimensions[f.dimension].sql in columns and len(f.values) == 1 and not f.exclude for f in self._query.filters
        ):
            return
        name = next((name for name in self._query.dimensions if dimensions[name].sql in columns), None)
        if not name:
            name = "currency"
            plan.groups.append(
                Group(name, lambda fact, _: label_sql(fact.fact.currency or ""), lambda f: f.fact.currency)
            )
        plan.apart = [name]

    def _outputs(self, plan: Plan) -> list[Output]:
        query = self._query
        if query.count_groups:
            return [Output(plural(spoken((query.dimensions or query.splits)[-1])), query.metrics[0])]
        outputs = []
        for metric in query.metrics:
            is_plain = metric in self._semantics.metrics and query.title(metric) == spoken(metric)
            name = metric if is_plain else query.title(metric)
            prefix = f"{name} " if len(query.metrics) > 1 else ""
            if query.has_a_part:
                names = [f"{'not ' * f.exclude}{listing(f.values)}" for f in query.share_of]
                part = listing([*names, *filter(None, [days_text(query.share_of_weekdays)])])[:40]
                outputs += [Output(f"{prefix}{part}", metric, "part"), Output(f"total {name}", metric)]
                outputs.append(Output(f"{prefix}share", metric, "part_share"))
            elif query.compare and not plan.periods_as_rows:
                now, before = (self._calendar.name(plan.periods[slot]) for slot in ("current", "previous"))
                if query.grain:
                    now, before = "", "a year earlier" if query.compare == "last_year" else f"previous {query.grain}"
                outputs += [Output(f"{name} {now}".strip(), metric), Output(f"{name} {before}", metric, "previous")]
                outputs += [
                    Output(f"{prefix}change", metric, "change"),
                    Output(f"{prefix}change %", metric, "change_percent"),
                ]
            else:
                outputs.append(Output(name, metric))
        if query.share:
            outputs.append(Output("share", query.metrics[0], "share"))
        if query.from_average:
            outputs.append(Output("difference from average", query.metrics[0], "from_average"))
        taken = {group.name.casefold() for group in plan.groups}
        return [replace(o, name=f"{o.name} value") if o.name.casefold() in taken else o for o in outputs]


def is_additive(metric: str, plan: Plan, semantics: Semantics) -> bool:
    """Whether the groups' values sum to the value for all of them."""
    return is_linear(metric, semantics.metrics) and all(
        semantics.metrics[name].aggregate[0] in ("sum", "count")
        or plan.facts[name].counts_rows(semantics.metrics[name])
        for name in measures_in(metric, semantics.metrics)
    )
