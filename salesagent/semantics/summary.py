"""The summary that code writes of a metric query's result, with the source of each figure in it."""

import re
from dataclasses import dataclass
from typing import Any

from salesagent.formatting import capitalized, count_of, listing, with_unit
from salesagent.results import Figure, Result
from salesagent.semantics.facts import NONE
from salesagent.semantics.model import spoken
from salesagent.semantics.period_phrases import ORDINALS
from salesagent.semantics.periods import DAY, Calendar, Period
from salesagent.semantics.planner import Output, Plan
from salesagent.semantics.query import Filter
from salesagent.semantics.weekdays import days_text
from salesagent.spelling import plural


def ordinal(place: int) -> str:
    return ORDINALS[place - 1] if place <= len(ORDINALS) else f"number {place}"


@dataclass(frozen=True)
class _Number:
    value: Any
    unit: str
    derivation: str
    cells: list[tuple[int, int]]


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
        self._metric = plan.query.title(plan.query.metrics[0])
        self._by = listing([spoken(group.name) for group in plan.groups])
        self._scope = self._filters() + ("" if plan.query.tests_the_earlier_period else self._when())
        self._cited: list[tuple[str, _Number]] = []

    def figures_in(self, text: str) -> list[Figure]:
        """Where the numbers that were written ended up."""
        found: dict[int, Figure] = {}
        for written, number in self._cited:
            starts = (
                match.start() for match in re.finditer(rf"(?<![\w.,/-]){re.escape(written)}(?![\w%]|[.,]\d)", text)
            )
            if (start := next((start for start in starts if start not in found), None)) is not None:
                found[start] = Figure(written, start, number.derivation, 0, number.cells)
        return [found[start] for start in sorted(found)]

    def of_nothing(self) -> str:
        if self._thresholds:
            return f"nothing has {self._thresholds}{self._scope}."
        return f"there are no records of {self._metric}{self._scope}."

    def headline(self) -> str:
        query, rows, ranking = self._query, self._result.rows, self._query.ranking
        if query.count_groups:
            counts = [
                self._say(self._cell(n, self._plan.outputs[0])) + "".join(f" in {c}" for c in row[:-1])
                for n, row in enumerate(rows)
            ]
            having = self._thresholds or self._metric
            return f"the number of {self._result.columns[-1]}{self._scope} with {having} is {listing(counts) or 0}."
        if self._plan.periods_as_rows or not self._labels:
            sentences = [self._about(metric, "" if n else self._scope) for n, metric in enumerate(query.metrics)]
            return " ".join([sentences[0], *map(capitalized, sentences[1:])])
        if self._plan.apart or (ranking and ranking.within):
            return f"the table shows {self._subject}{self._scope}."
        if query.thresholds:
            count = "more than " * self._result.truncated + self._say(
                _Number(len(rows), "number", "number of rows", [])
            )
            noun = self._by if len(rows) == 1 else plural(self._by)
            remark = f" in {self._metric}" * query.tests_the_earlier_period
            return f"{count} {noun} had {self._thresholds}{self._scope}, starting with {self._entry(0, remark)}."
        return self._ranked() if ranking and ranking.limit else self._extremes()

    def _about(self, metric: str, scope: str) -> str:
        """A metric that is not split into groups."""
        value = self._output("value", metric)
        if self._plan.periods_as_rows:  # the earlier one is first
            return self._came_to(metric, scope, self._cell(1, value), self._cell(0, value))
        if not self._query.has_a_part:
            before = self._cell(0, self._output("previous", metric)) if self._query.compare else None
            return self._came_to(metric, scope, self._cell(0, value), before)
        part = listing(
            [*map(_as_a_part, self._query.share_of), *filter(None, [days_text(self._query.share_of_weekdays)])]
        )
        share, amount, whole = (
            self._say(self._cell(0, self._output(k, metric))) for k in ("part_share", "part", "value")
        )
        return f"{part} made up {share} of {self._query.title(metric)}{scope}: {amount} of {whole}."

    def _came_to(self, metric: str, scope: str, now: _Number, before: _Number | None) -> str:
        sentence = f"{self._query.title(metric)}{scope} came to {self._say(now)}"
        if before is None:
            return f"{sentence}."
        then = f"{self._say(before)} in {self._calendar.name(self._plan.periods['previous'])}"
        if now.value is None or not before.value or now.value == before.value:
            return f"{sentence}, against {then}."
        change, cells = abs(now.value - before.value), now.cells + before.cells
        if now.unit == "percent":
            size = self._say(_Number(change * 100, "number", "difference in points", cells)) + " points"
        else:
            size = self._say(_Number(change / abs(before.value), "percent", "percent change", cells))
        return f"{sentence}, {'up' if now.value > before.value else 'down'} {size} from {then}."

    def _ranked(self) -> str:
        ranking = self._query.ranking
        assert ranking
        first, *rest = map(self._entry, range(min(3, len(self._result.rows))))
        what = f"{'lowest' if ranking.ascending else 'highest'} {'change in ' * (ranking.by != 'value')}{self._metric}"
        what = f"{ordinal(ranking.skip + 1)} {what}" if ranking.skip else what
        runners_up = f", followed by {listing(rest)}" if rest else ""
        return f"the {self._by} with the {what}{self._scope} was {first}{runners_up}."

    def _extremes(self) -> str:
        rows, lead = self._result.rows, self._plan.sorted_by
        if self._result.truncated:
            return f"{self._subject}{self._scope} has more than {count_of(len(rows), 'row')}."
        values = {n: value for n in range(len(rows)) if (value := self._cell(n, lead).value) is not None}
        if len(rows) == 1 and values and any(tuple(rows[0][: self._labels]) == f.values for f in self._query.filters):
            return self._about(lead.metric, self._scope)
        if len(values) < 2:
            return f"{self._metric}{self._scope} is recorded for {self._entry(next(iter(values), 0))}."
        finished = {n: value for n, value in values.items() if not self._is_unfinished(n)}
        by = f"finished {self._by}" if finished != values else self._by
        finished = {n: value for n, value in finished.items() if NONE not in rows[n][: self._labels]}
        total = self._total(lead) if lead.kind == "value" else None
        if total:
            is_compared = self._query.compare and not self._query.grain
            before = self._total(self._output("previous")) if is_compared else None
            opening = self._came_to(lead.metric, self._scope, total, before)
            if len(finished) < 2:
                return opening
            opening += f" The highest {by}"
        elif len(finished) < 2:
            return f"the table shows {self._subject}{self._scope}."
        else:
            what = {"value": "", "part_share": "share of "}.get(lead.kind, "change in ") + self._metric
            opening = f"the {by} with the highest {what}{self._scope}"
        ends = (pick(finished.values()) for pick in (max, min))
        high, low = (self._among_equals([n for n, value in finished.items() if value == end]) for end in ends)
        return f"{opening} was {high}." if high == low else f"{opening} was {high}, and the lowest {low}."

    def _among_equals(self, rows: list[int]) -> str:
        first, *rest = rows
        others = "others" if rest[1:] else " / ".join(self._result.rows[rows[-1]][: self._labels])
        return self._entry(first) + f", tied with {others}" * bool(rest)

    def _is_unfinished(self, row: int) -> bool:
        calendar, grain = self._calendar, self._query.grain
        if not grain or calendar.containing(calendar.today, grain).end == calendar.today + DAY:
            return False
        return calendar.label(calendar.today, grain) in self._result.rows[row][: self._labels]

    def _entry(self, row: int, remark: str = "") -> str:
        shown = [self._plan.sorted_by, *([self._output("share")] if self._query.share else [])]
        numbers = ", ".join(self._say(self._cell(row, output)) for output in shown)
        return f"{' / '.join(self._result.rows[row][: self._labels])} ({numbers}{remark})"

    def _output(self, kind: str, metric: str | None = None) -> Output:
        return next(o for o in self._plan.outputs if o.kind == kind and o.metric == (metric or self._query.metrics[0]))

    def _cell(self, row: int, output: Output) -> _Number:
        column = self._labels + self._plan.outputs.index(output)
        return _Number(self._result.rows[row][column], self._result.units[output.name], "cell", [(row, column)])

    def _total(self, output: Output) -> _Number | None:
        if output.name not in self._result.totals:
            return None
        column = self._labels + self._plan.outputs.index(output)
        cells = [(row, column) for row in range(len(self._result.rows))]
        return _Number(
            self._result.totals[output.name], self._result.units[output.name], f"total of {output.name}", cells
        )

    def _say(self, number: _Number) -> str:
        if not hasattr(number.value, "as_integer_ratio"):  # the latest date, say
            return "none" if number.value is None else str(number.value)
        self._cited.append((with_unit(number.value, number.unit), number))
        return self._cited[-1][0]

    def _filters(self) -> str:
        phrases = []
        for wanted in self._query.filters:
            word = "outside" if wanted.exclude else "among" if self._is_ranked_among(wanted.dimension) else "for"
            if wanted.dimension.endswith("status"):
                word = f"with a status {'other than' if wanted.exclude else 'of'}"
            phrases.append(f" {_in_words(wanted) or f'{word} {listing(wanted.values)}'}")
        return "".join(phrases) + (f" on {days_text(self._query.weekdays)}" if self._query.weekdays else "")

    def _is_ranked_among(self, dimension: str) -> bool:
        return bool(self._query.ranking) and dimension in self._query.dimensions

    def _when(self) -> str:
        period = self._plan.periods["current"]
        name = self._calendar.name(period)
        if not (period.start and period.end):
            return "" if period == Period() else f" {name}"
        return f" {'from' if ' to ' in name else 'on' if name == period.dates else 'in'} {name}"


def _in_words(wanted: Filter) -> str | None:
    """For values that say nothing without their dimension: "(none)", or the 1 of a flag."""
    name = spoken(wanted.dimension)
    if wanted.values[:1] == (NONE,):
        return f"with {'any' if wanted.exclude else 'no'} {name}"
    if {value.lower() for value in wanted.values} <= {"1", "y", "yes", "true"}:
        return f"with {name} {'not ' * wanted.exclude}{wanted.values[0]}"
    return None


def _as_a_part(wanted: Filter) -> str:
    described = _in_words(wanted)
    return f"Those {described}" if described else f"{'everything but ' * wanted.exclude}{listing(wanted.values)}"
