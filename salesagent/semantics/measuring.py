"""Runs a planned metric query, and says in the business's words what was measured."""

import math
from dataclasses import dataclass, replace
from itertools import groupby

from salesagent.cancel import CancelToken
from salesagent.database import Database
from salesagent.formatting import Number, capitalized, listing, with_unit
from salesagent.results import Reading, Result, Row
from salesagent.semantics.caveats import Caveats
from salesagent.semantics.choices import is_additive
from salesagent.semantics.formulas import measures_in, unit_of
from salesagent.semantics.model import Metric, Semantics, spoken
from salesagent.semantics.periods import Calendar, Period
from salesagent.semantics.planner import Output, Plan, Planner
from salesagent.semantics.query import MetricQuery, Threshold
from salesagent.semantics.summary import Summary, ordinal
from salesagent.semantics.weekdays import days_text

_OPERATORS = {">": "over", ">=": "at least", "<": "under", "<=": "at most"}


@dataclass(frozen=True)
class Measurement:
    query: MetricQuery
    result: Result
    reading: Reading
    standing: list[str]  # the standing filters, in words
    is_empty: bool
    is_uncovered: bool  # a period lies wholly outside the data


class Measuring:
    def __init__(self, plan: Plan, semantics: Semantics, calendar: Calendar) -> None:
        self._plan = plan
        self._query = plan.query
        self._semantics = semantics
        self._calendar = calendar

    def run(self, database: Database, cancel: CancelToken | None) -> Measurement:
        plan, query = self._plan, self._query
        planner = Planner(plan, self._semantics, database.dialect)
        result = database.run(planner.sql(extra_rows=1), cancel)
        rows, ties = self._cut_ranking(result.rows)
        labels = len(result.columns) - len(plan.outputs)
        # A query with no groups, or with filled periods, gives rows even over no data.
        has_own_rows = bool(rows and labels and not plan.empty_periods and not plan.periods_as_rows)
        is_empty = not has_own_rows and not any(value for row in rows for value in row[labels:])
        caveats = Caveats(plan, self._calendar, is_empty, {label for row in rows for label in row[:labels]})
        result = replace(
            result,
            sql=planner.sql(),
            query=query.as_json(),
            columns=[*result.columns[:labels], *(output.name for output in plan.outputs)],  # PostgreSQL cuts long ones
            rows=[] if is_empty and caveats.is_uncovered else rows,
            units={output.name: self._unit(output) for output in plan.outputs},
            totals={} if result.truncated else self._totals(rows, labels),
        )
        thresholds = list(map(self._threshold, query.thresholds))
        summary = Summary(plan, result, self._calendar, self._subject(), listing(thresholds))
        headline = summary.of_nothing() if is_empty and not (query.count_groups and result.rows) else summary.headline()
        headline = f"In the demo data, {headline}" if database.is_demo else capitalized(headline)
        standing = list({item.description: None for items in plan.standing.values() for item in items})
        filters = [f"{spoken(f.dimension)} is {'not ' * f.exclude}{listing(f.values, 'or')}" for f in query.filters]
        filters += [f"on {days_text(query.weekdays)}"] if query.weekdays else []
        reading = Reading(
            self._subject(),
            self._period(),
            [*filters, *thresholds, *standing],
            self._definitions(),
            [*ties, *caveats.notes],
            headline,
            summary.figures_in(headline),
        )
        return Measurement(query, replace(result, reading=reading), reading, standing, is_empty, caveats.is_uncovered)

    def _threshold(self, threshold: Threshold) -> str:
        name, operator = self._query.title(threshold.metric), _OPERATORS[threshold.operator]
        if threshold.of == "from_average" and not threshold.value:
            return f"{name} {operator} the average"
        if threshold.of == "change" and not threshold.value and "=" not in threshold.operator:
            return f"a {'rise' if threshold.operator == '>' else 'fall'} in {name}"
        if self._query.tests_the_earlier_period and threshold.of in ("value", "previous"):
            return self._in_its_period(threshold)
        what = {"value": "", "change": "a change in ", "from_average": "a difference from average "}[threshold.of]
        return f"{what}{name} {operator} {with_unit(threshold.value, self._metric_unit(threshold.metric))}"

    def _in_its_period(self, threshold: Threshold) -> str:
        name, size = (
            self._query.title(threshold.metric),
            with_unit(threshold.value, self._metric_unit(threshold.metric)),
        )
        at_zero = {} if threshold.value else {">": name, "<=": f"no {name}"}
        period = self._plan.periods["previous" if threshold.of == "previous" else "current"]
        test = at_zero.get(threshold.operator, f"{name} {_OPERATORS[threshold.operator]} {size}")
        return f"{test} in {self._calendar.name(period)}"

    def _cut_ranking(self, rows: list[Row]) -> tuple[list[Row], list[str]]:
        """Each list came with one row too many at each cut, to show whether that is at a tie."""
        plan, ranking = self._plan, self._query.ranking
        if not ranking or not ranking.limit or self._query.count_groups:
            return rows, []
        apart = [n for n, group in enumerate(plan.groups) if group.name in (*ranking.within, *plan.apart)]
        value = len(plan.groups) + plan.outputs.index(plan.sorted_by)
        kept, tied = [], []
        for _, grouped in groupby(rows, key=lambda row: [row[n] for n in apart]):
            listed = list(grouped)
            start = min(ranking.skip, 1)
            end = start + ranking.limit
            kept += listed[start:end]
            for hidden, shown in ((start - 1, start), (end, end - 1)):
                pair = [listed[n][value] or 0 for n in (hidden, shown) if 0 <= n < len(listed)]
                if len(pair) == 2 and math.isclose(*pair, rel_tol=1e-12):
                    tied.append(" / ".join(listed[hidden][: len(plan.groups)]))
        return kept, [f"The list is cut at a tie: {listing(tied[:3])} has the same value and is not shown."] * bool(
            tied
        )

    def _totals(self, rows: list[Row], labels: int) -> dict[str, Number]:
        plan, totals = self._plan, {}
        if not (labels and rows) or plan.apart or plan.periods_as_rows or self._query.count_groups:
            return {}
        for index, output in enumerate(plan.outputs, labels):
            values = [row[index] for row in rows]
            is_amount = output.kind in ("value", "previous", "change", "part")
            if is_amount and None not in values and is_additive(output.metric, plan, self._semantics):
                totals[output.name] = math.fsum(values) if float in map(type, values) else sum(values)
        return totals

    def _unit(self, output: Output) -> str:
        if self._query.count_groups:
            return "number"
        is_fraction = output.kind in ("change_percent", "share", "part_share")
        return "percent" if is_fraction else self._metric_unit(output.metric)

    def _metric_unit(self, name: str) -> str:
        semantics = self._semantics
        if (unit := unit_of(name, semantics.metrics)) != "money" or self._plan.apart:
            return unit
        fact = self._plan.facts[measures_in(name, semantics.metrics)[0]]
        on_currency = [f for f in self._query.filters if semantics.dimensions[f.dimension].sql == fact.fact.currency]
        codes = [wanted.values[0] for wanted in on_currency if not wanted.exclude] or fact.currencies()
        code = codes[0] if codes else semantics.currency
        return code.upper() if code and len(code) == 3 and code.isalpha() else "money"

    def _subject(self) -> str:
        query, ranking = self._query, self._query.ranking
        subject = listing(list(map(query.title, query.metrics)))
        if self._plan.groups:
            subject += f" by {listing([spoken(group.name) for group in self._plan.groups])}"
        if ranking and ranking.limit:
            each = f" in each {listing(list(map(spoken, ranking.within)))}" if ranking.within else ""
            by = {"value": "", "change": " by change", "change_percent": " by percent change"}[ranking.by]
            end = "bottom" if ranking.ascending else "top"
            places = " to ".join(dict.fromkeys(map(ordinal, (ranking.skip + 1, ranking.skip + ranking.limit))))
            subject += f", {f'{places} from the {end}' if ranking.skip else f'{end} {ranking.limit}'}{by}{each}"
        return subject

    def _period(self) -> str:
        periods = self._plan.periods
        text = self._calendar.describe(periods["current"])
        if "previous" in periods:
            text += f" against {self._calendar.describe(periods['previous'])}"
        is_dated = self._query.grain or periods["current"] != Period()
        is_zoned = is_dated and any(fact.is_zoned for fact in self._plan.facts.values())
        return f"{text}, in {self._semantics.time_zone or 'UTC'} time" if is_zoned else text

    def _definitions(self) -> list[str]:
        metrics = self._semantics.metrics
        names = dict.fromkeys(name for name in [*self._query.metrics, *self._plan.facts] if name in metrics)
        return [f"{spoken(name)}: {_in_words(metrics[name])}" for name in names]


def _in_words(metric: Metric) -> str:
    if text := metric.description or metric.formula:
        return text
    kind, sql = metric.aggregate
    what = f"rows of {metric.fact}" if sql == "*" else f"different {sql}" if kind == "count_distinct" else sql
    return f"{kind.removesuffix('_distinct')} of {what}" + (f", where {metric.where}" if metric.where else "")
