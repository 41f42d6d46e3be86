"""The summary that code writes of a metric query's result."""

from collections.abc import Sequence
from typing import Any

from salesagent.formatting import capitalized, count_of, listing, with_unit
from salesagent.results import Result, Row
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import Calendar, Period
from salesagent.semantics.planner import Output, Plan
from salesagent.spelling import plural


class Summary:
    """Its sentences start in lower case, for the caller to open."""

    def __init__(self, plan: Plan, result: Result, calendar: Calendar, subject: str, thresholds: str) -> None:
        self._plan = plan
        self._query = plan.query
        self._result = result
        self._calendar = calendar
        self._thresholds = thresholds
        self._subject = subject
        self._labels = len(result.columns) - len(plan.outputs)
        self._metric = spoken(plan.query.metrics[0])
        self._scope = self._filters() + self._when()

    def of_nothing(self) -> str:
        if self._thresholds:
            return f"nothing has {self._thresholds}{self._scope}."
        return f"there are no records of {self._metric}{self._scope}."

    def headline(self) -> str:
        query, rows, ranking = self._query, self._result.rows, self._query.ranking
        if query.count_groups:
            counts = [f"{row[-1]:,}{''.join(f' in {currency}' for currency in row[:-1])}" for row in rows]
            having = self._thresholds or self._metric
            return f"the number of {self._result.columns[-1]}{self._scope} with {having} is {listing(counts) or 0}."
        if self._plan.periods_as_rows:
            by_period = {row[0]: row for row in rows}
            return self._each_metric(*(by_period[label] for label in self._plan.periods_as_rows.values()))
        if not self._labels:
            return self._each_metric(rows[0])
        if self._plan.apart or (ranking and ranking.within):
            return f"the table shows {self._subject}{self._scope}."
        if query.thresholds:
            noun = self._by if len(rows) == 1 else plural(self._by)
            many = f"{'more than ' * self._result.truncated}{len(rows):,} {noun}"
            return f"{many} had {self._thresholds}{self._scope}, starting with {self._entry(rows[0])}."
        return self._ranked() if ranking and ranking.limit else self._extremes()

    def _each_metric(self, row: Row, earlier: Row | None = None) -> str:
        sentences = []
        for metric in self._query.metrics:
            output = self._output("value", metric)
            if self._query.share_of:
                part = listing([f"{'everything but ' * f.exclude}{listing(f.values)}" for f in self._query.share_of])
                share, amount = (self._text(row, self._output(kind, metric)) for kind in ("part_share", "part"))
                sentences.append(
                    f"{part} made up {share} of {spoken(metric)}{self._scope}: {amount} of {self._text(row, output)}."
                )
            else:
                before = self._cell(earlier, output) if earlier else self._earlier(row, metric)
                sentences.append(
                    self._came_to(output, self._cell(row, output), before, "" if sentences else self._scope)
                )
        return " ".join([sentences[0], *map(capitalized, sentences[1:])])

    def _came_to(self, output: Output, value: Any, before: Any, scope: str) -> str:
        unit = self._result.units[output.name]
        sentence = f"{spoken(output.metric)}{scope} came to {_written(value, unit)}"
        if "previous" not in self._plan.periods or self._query.grain:
            return f"{sentence}."
        then = f"{_written(before, unit)} in {self._calendar.name(self._plan.periods['previous'])}"
        if value is None or not before or value == before:
            return f"{sentence}, against {then}."
        change = abs(value - before)
        size = (
            f"{with_unit(change, unit)[:-1]} points"
            if unit == "percent"
            else with_unit(change / abs(before), "percent")
        )
        return f"{sentence}, {'up' if value > before else 'down'} {size} from {then}."

    def _ranked(self) -> str:
        ranking, (first, *rest) = self._query.ranking, self._result.rows[:3]
        assert ranking
        what = f"{'lowest' if ranking.ascending else 'highest'} {'change in ' * (ranking.by != 'value')}{self._metric}"
        following = f", followed by {listing([self._entry(row) for row in rest])}" if rest else ""
        return f"the {self._by} with the {what}{self._scope} was {self._entry(first)}{following}."

    def _extremes(self) -> str:
        lead, value, totals = self._lead(), self._output("value"), self._result.totals
        rows = sorted(
            (row for row in self._result.rows if self._cell(row, lead) is not None),
            key=lambda row: self._cell(row, lead),
        )
        if self._result.truncated:
            return f"{self._subject}{self._scope} has more than {count_of(len(self._result.rows), 'row')}."
        if len(rows) < 2:
            return f"{self._metric}{self._scope} is recorded for {self._entry((rows or self._result.rows)[0])}."
        extremes = f"{self._entry(rows[-1])}, and the lowest {self._entry(rows[0])}."
        if value.name not in totals or lead is not value:
            what = {"value": "", "part_share": "share of "}.get(lead.kind, "change in ") + self._metric
            return f"the {self._by} with the highest {what}{self._scope} was {extremes}"
        before = totals.get(self._output("previous").name) if self._query.compare else None
        return f"{self._came_to(value, totals[value.name], before, self._scope)} The highest {self._by} was {extremes}"

    @property
    def _by(self) -> str:
        return listing([spoken(group.name) for group in self._plan.groups])

    def _entry(self, row: Row) -> str:
        shown = [self._lead(), *([self._output("share")] if self._query.share else [])]
        return f"{' / '.join(row[: self._labels])} ({', '.join(self._text(row, output) for output in shown)})"

    def _lead(self) -> Output:
        return self._plan.sorted_by

    def _output(self, kind: str, metric: str | None = None) -> Output:
        return next(o for o in self._plan.outputs if o.kind == kind and o.metric == (metric or self._query.metrics[0]))

    def _earlier(self, row: Row, metric: str) -> Any:
        return self._cell(row, self._output("previous", metric)) if self._query.compare else None

    def _cell(self, row: Sequence[Any], output: Output) -> Any:
        return row[self._labels + self._plan.outputs.index(output)]

    def _text(self, row: Row, output: Output) -> str:
        return _written(self._cell(row, output), self._result.units[output.name])

    def _filters(self) -> str:
        unseen = [f for f in self._query.filters if f.exclude or f.dimension not in self._query.dimensions]
        return "".join(f" {'outside' if f.exclude else 'for'} {listing(f.values)}" for f in unseen)

    def _when(self) -> str:
        period = self._plan.periods["current"]
        name = self._calendar.name(period)
        if not (period.start and period.end):
            return "" if period == Period() else f" {name}"
        return f" {'from' if ' to ' in name else 'on' if name == period.dates else 'in'} {name}"


def _written(value: Any, unit: str) -> str:
    return "none" if value is None else with_unit(value, unit) if hasattr(value, "as_integer_ratio") else str(value)
