"""The summary that code writes."""

from collections.abc import Sequence
from typing import Any

from salesagent.formatting import count_of, listing, with_unit
from salesagent.results import Result, Row
from salesagent.semantics.measuring import Measurement
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import Period
from salesagent.semantics.planner import Output
from salesagent.spelling import plural


def summarize(measured: Measurement, is_demo: bool) -> str:
    """What was found, and what a reader must know about it."""
    headline = _Summary(measured).headline()
    opening = f"In the demo data, {headline}" if is_demo else headline[0].upper() + headline[1:]
    return " ".join([opening, *measured.reading.notes])


def describe_rows(result: Result) -> str:
    """For a result that code did not plan, and knows only by its columns."""
    if not result.rows:
        return "The query found no rows."
    if len(result.rows) == 1 and len(result.columns) <= 6:
        cells = [f"{spoken(name)}: {_plain(value)}" for name, value in zip(result.columns, result.rows[0], strict=True)]
        return f"The result is {'; '.join(cells)}."
    return f"The result has {'more than ' * result.truncated}{count_of(len(result.rows), 'row')}; see the table."


def _plain(value: object) -> str:
    is_year = isinstance(value, int) and 1900 <= value <= 2100
    return (
        "none"
        if value is None
        else with_unit(value, "number")
        if hasattr(value, "as_integer_ratio") and not is_year
        else str(value)
    )  # type: ignore[arg-type]


class _Summary:
    def __init__(self, measured: Measurement) -> None:
        self._measured = measured
        self._plan = measured.plan
        self._query = measured.plan.query
        self._result = measured.result
        self._labels = len(self._result.columns) - len(self._plan.outputs)
        self._metric = spoken(self._query.metrics[0]).replace("/", "per")

    def headline(self) -> str:
        rows, query = self._result.rows, self._query
        if self._measured.empty and not query.count_groups:
            found = "nothing passes the threshold" if query.thresholds else f"there are no records of {self._metric}"
            return f"{found}{self._scope()}."
        if query.count_groups:
            counts = [
                f"{self._value(row, self._plan.outputs[0])}{''.join(f' in {c}' for c in row[:-1])}" for row in rows
            ]
            return f"the number of {self._result.columns[-1]}{self._scope()} with {self._measured.thresholds or self._metric} is {listing(counts) or 0}."
        if not self._labels:
            return " ".join(self._single(rows[0]))
        if self._plan.apart:
            return f"{self._measured.reading.subject}{self._scope()} is in the table."
        return self._series() if query.grain and self._labels == 1 and not query.ranking else self._groups()

    def _single(self, row: Row) -> list[str]:
        sentences = []
        for metric in self._query.metrics:
            name, value = spoken(metric).replace("/", "per"), self._value(row, self._output("value", metric))
            if self._query.share_of:
                part = listing([f"{'everything but ' * f.exclude}{listing(f.values)}" for f in self._query.share_of])
                share, amount = (self._value(row, self._output(kind, metric)) for kind in ("part_share", "part"))
                sentences.append(f"{part} made up {share} of {name}{self._scope()}: {amount} of {value}.")
            else:
                change = f", {self._change(row, metric)}" if self._query.compare else ""
                sentences.append(f"{name}{self._scope() if not sentences else ''} came to {value}{change}.")
        return [sentences[0], *(sentence[0].upper() + sentence[1:] for sentence in sentences[1:])]

    def _series(self) -> str:
        output = self._lead_output()
        rows = [row for row in self._result.rows if self._cell(row, output) is not None]
        if len(rows) < 2:
            return self._groups()
        high, low = (pick(rows, key=lambda row: self._cell(row, output)) for pick in (max, min))
        return f"{self._total() or f'{self._metric}{self._scope()}'} was highest in {self._entry(high)} and lowest in {self._entry(low)}."

    def _groups(self) -> str:
        query, rows, ranking = self._query, self._result.rows, self._query.ranking
        output = self._lead_output()
        by = listing([spoken(group.name) for group in self._plan.groups])
        if query.thresholds:
            noun = by if len(rows) == 1 else plural(by)
            return f"{len(rows):,}{'+' * self._result.truncated} {noun} had {self._measured.thresholds}{self._scope()}, starting with {self._entry(rows[0])}."
        if ranking and ranking.within:
            return f"the table shows {self._measured.reading.subject}{self._scope()}."
        if ranking and ranking.limit:
            what = self._metric if ranking.by == "value" else f"change in {self._metric}"
            following = f", followed by {listing([self._entry(row) for row in rows[1:3]])}" if rows[1:] else ""
            return f"the {by} with the {'lowest' if ranking.ascending else 'highest'} {what}{self._scope()} was {self._entry(rows[0])}{following}."
        ordered = (
            sorted(
                (row for row in rows if self._cell(row, output) is not None), key=lambda row: -self._cell(row, output)
            )
            or rows
        )
        opening = self._total() or f"{self._metric}{self._scope()}"
        if len(ordered) == 1:
            return f"{self._metric}{self._scope()} is recorded for {self._entry(ordered[0])}."
        if self._result.truncated:
            return f"{opening} by {by} has more than {count_of(len(rows), 'row')}; the first are in the table."
        return f"{opening} was highest for {self._entry(ordered[0])} and lowest for {self._entry(ordered[-1])}."

    def _total(self) -> str:
        """The start of a sentence about the groups, after one about their total."""
        totals, output = self._result.totals, self._output("value")
        if output.name not in totals or self._query.share_of:
            return ""
        row = [None] * self._labels + [totals.get(o.name) for o in self._plan.outputs]
        change = f", {self._change(row, output.metric)}" if self._query.compare and not self._query.grain else ""
        return f"{self._metric}{self._scope()} came to {self._value(row, output)}{change}. It"

    def _change(self, row: Sequence[object], metric: str) -> str:
        before, change = (self._cell(row, self._output(kind, metric)) for kind in ("previous", "change"))
        earlier = f"{self._value(row, self._output('previous', metric))} in {self._measured.calendar.name(self._plan.periods['previous'])}"
        if not (before and change):
            return f"against {earlier}"
        is_rate = self._result.units[self._output("value", metric).name] == "percent"
        size = (
            f"{with_unit(abs(change), 'percent')[:-1]} points"
            if is_rate
            else with_unit(abs(change / before), "percent")
        )
        return f"{'up' if change > 0 else 'down'} {size} from {earlier}"

    def _entry(self, row: Row) -> str:
        shown = [self._value(row, self._lead_output())]
        if self._query.share:
            shown.append(self._value(row, self._output("share")))
        return f"{' / '.join(row[: self._labels])} ({', '.join(shown)})"

    def _lead_output(self) -> Output:
        ranking = self._query.ranking
        return self._output("part_share" if self._query.share_of else ranking.by if ranking else "value")

    def _output(self, kind: str, metric: str | None = None) -> Output:
        return next(o for o in self._plan.outputs if o.kind == kind and o.metric == (metric or self._query.metrics[0]))

    def _cell(self, row: Sequence[object], output: Output) -> Any:
        return row[self._labels + self._plan.outputs.index(output)]

    def _value(self, row: Sequence[object], output: Output) -> str:
        value = self._cell(row, output)
        return (
            "none"
            if value is None
            else value
            if isinstance(value, str)
            else with_unit(value, self._result.units[output.name])
        )

    def _scope(self) -> str:
        filters = [
            f" {'outside' if f.exclude else 'for'} {listing(f.values)}"
            for f in self._query.filters
            if f.dimension not in self._query.dimensions or f.exclude
        ]
        period = self._plan.periods["current"]
        name = self._measured.calendar.name(period)
        word = (
            ""
            if name.startswith(("from ", "up to "))
            else "from "
            if " to " in name
            else "on "
            if period.grain == "day"
            else "in "
        )
        return "".join(filters) + (f" {word}{name}" if period != Period() else "")
