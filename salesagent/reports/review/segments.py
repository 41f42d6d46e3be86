"""The best and worst regions, reps, products and customers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from salesagent.errors import Refused
from salesagent.formatting import Number, capitalized, listing, with_unit
from salesagent.reports.document import Block, Pair, Plot, Point, Section, Table, Text
from salesagent.reports.review.parts import Part, amount, growth, table
from salesagent.reports.work import Work
from salesagent.results import Result
from salesagent.semantics.facts import NONE
from salesagent.semantics.model import spoken
from salesagent.semantics.query import MetricQuery, Ranking
from salesagent.spelling import plural

# Of each family, the first dimension that tells the sales apart gets a section.
_FAMILIES = (
    "region territory country state city store",
    "rep",
    "category genre line brand make",
    "product type",
    "customer",
    "channel segment",
)
_FEW = 10  # so many can all be shown
_LISTED = 8


def families(work: Work) -> Iterator[list[str]]:
    dimensions = work.layer.semantics.dimensions
    usable = [name for name, dimension in dimensions.items() if not dimension.only_when_named and name != "order"]
    left, count = [name for name in usable if not name.endswith(("status", "currency", "description"))], 0
    for family in _FAMILIES:
        found = [
            name
            for word in family.split()
            for name in left
            if (name in work.vocabulary.dimension(word) or name.rpartition("_")[2] == word)
            and (word != "type" or "product" in name)
        ]
        left, count = [name for name in left if name not in found], count + bool(found)
        yield list(dict.fromkeys(found))
    yield from ([name] for name in left[: max(0, 4 - count)])  # a business with other words


def segment(work: Work, family: list[str], total: Number | None) -> Part:
    for dimension in family:
        with suppress(Refused):  # the metric is not recorded by it
            if part := _Segments(work, dimension, total).part():
                return part
    return Part()


@dataclass(frozen=True)
class _Member:
    name: str
    now: Number
    before: Number = 0

    @property
    def change(self) -> float:
        return float(self.now) - float(self.before)


class _Segments:
    def __init__(self, work: Work, dimension: str, total: Number | None) -> None:
        self._work, self._dimension, self._metric = work, spoken(dimension), spoken(work.metric)
        baseline = work.window.baseline
        self._then = work.layer.calendar.name(baseline) if baseline else ""
        self._query = MetricQuery((work.metric,), (dimension,), period=work.window.period, compare=baseline)
        self._measured = work.run(self._query)
        self._result = result = self._measured.result
        self._unit = next(iter(result.units.values()))
        adds_up = result.totals or (result.truncated and work.layer.semantics.metrics[work.metric].sum)
        self._total = float(total) if adds_up and total and total > 0 else None
        self._members = _members(result)
        self._named = [member for member in self._members if member.name != NONE]

    def part(self) -> Part | None:
        unnamed = sum(float(member.now) for member in self._members if member.name == NONE)
        if len(self._named) < 2 or not any(m.now for m in self._named) or unnamed > 0.7 * (self._total or unnamed):
            return None
        self._work.noted(self._measured)
        worst = self._worst()
        lead = self._leaders()
        sentences = [lead, self._movers(worst)]
        if unnamed:
            sentences.append(f"{amount(unnamed, self._unit)} has no {self._dimension}.")
        blocks: Block = Pair(self._chart(), self._all()) if len(self._members) <= _FEW else self._lists(worst)
        title = capitalized(plural(self._dimension))
        return Part([Section(title, [Text(" ".join(filter(None, sentences))), blocks])], [Point(lead, title)])

    def _worst(self) -> list[_Member]:
        """Those that fell most, or with nothing to compare with, the smallest."""
        members = self._named
        if self._result.truncated:
            ranking = Ranking(_LISTED, ascending=True, by="change" if self._then else "value")
            members = _members(self._work.measure(replace(self._query, ranking=ranking)).result)
        if not self._then:
            return sorted(members, key=lambda member: float(member.now))[: min(_LISTED, len(self._named) - _LISTED)]
        return sorted((member for member in members if member.change < -1e-9), key=lambda member: member.change)

    def _leaders(self) -> str:
        first, active = self._named[0], [member for member in self._named if member.now]
        tied = sum(member.now == first.now for member in active) - 1
        share = f", or {with_unit(float(first.now) / self._total, 'percent')} of the total" if self._total else ""
        who = (
            f"{first.name} and {active[1].name if tied == 1 else f'{tied} others'} each had"
            if tied
            else f"{first.name} led with"
        )
        sentence = f"{who} {amount(first.now, self._unit)}{share}."
        if len(active) > _FEW and self._total:
            top = with_unit(sum(float(member.now) for member in active[:5]) / self._total, "percent")
            count = "more than " * self._result.truncated + f"{len(active):,}"
            return f"{sentence} The top 5 of {count} made up {top}."
        last = active[-1]
        is_lowest = len(active) == len(self._named) and not self._result.truncated and last.now != active[-2].now
        return f"{sentence} {last.name} had the least, {amount(last.now, self._unit)}." if is_lowest else sentence

    def _movers(self, worst: list[_Member]) -> str:
        if not self._then or self._unit == "percent":
            return ""
        best = max(self._named, key=lambda member: member.change)
        gained = [f"{best.name} gained the most ({amount(best.change, self._unit)})"] * (
            best.change > 0 and not self._result.truncated
        )
        lost = [f"{member.name} lost the most ({amount(-member.change, self._unit)})" for member in worst[:1]]
        return f"Against {self._then}, {listing([*gained, *(lost or ['none fell'])])}."

    def _chart(self) -> Plot:
        columns = {self._dimension: None, self._metric: self._unit}
        columns |= (
            {f"{self._metric} {'a year earlier' if self._is_yearly else 'before'}": self._unit} if self._then else {}
        )
        rows = [(member.name, member.now, member.before)[: len(columns)] for member in self._members]
        return Plot(table(self._result, columns, rows, f"{capitalized(self._metric)} by {self._dimension}"), kind="bar")

    @property
    def _is_yearly(self) -> bool:
        return self._work.window.baseline == self._work.window.period.earlier("year")

    def _all(self, title: str = "", shown: int | None = None) -> Table:
        columns = {self._dimension: None, self._metric: self._unit, "share": "percent", "change %": "percent"}
        kept = [True, True, self._total, self._then and self._unit != "percent"]
        rows = [
            (m.name, m.now, float(m.now) / (self._total or 1), growth(m.now, m.before))
            for m in self._members
            if m.now or not shown
        ]
        columns = {name: unit for (name, unit), keep in zip(columns.items(), kept, strict=True) if keep}
        rows = [tuple(cell for cell, keep in zip(row, kept, strict=True) if keep) for row in rows]  # type: ignore[misc]
        title = (title or self._work.window.name) + f", against {self._then}" * bool(self._then)
        result = replace(table(self._result, columns, rows, title), truncated=self._result.truncated)
        return Table(
            replace(result, totals={self._metric: self._total} if self._total and not shown else {}), rows_shown=shown
        )

    def _lists(self, worst: list[_Member]) -> Block:
        best = self._all("The largest", _LISTED)
        if not worst:
            return best
        columns = {self._dimension: None, self._metric: self._unit} | ({"change": self._unit} if self._then else {})
        rows = [(member.name, member.now, member.change)[: len(columns)] for member in worst]
        title = f"The biggest falls since {self._then}" if self._then else "The smallest"
        return Pair(best, Table(table(self._result, columns, rows, title), rows_shown=_LISTED))


def _members(result: Result) -> list[_Member]:
    if len(result.columns) - len(result.units) > 1:
        raise Refused("The amounts are in several currencies.")
    return [_Member(row[0], *row[1:3]) for row in result.rows if None not in row[1:3]]
