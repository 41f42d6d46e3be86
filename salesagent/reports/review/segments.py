"""The best and worst regions, reps, products and customers."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from salesagent.errors import Refused
from salesagent.formatting import Number, capitalized, listing, with_unit
from salesagent.reports.document import Block, Pair, Plot, Point, Section, Table, Text
from salesagent.reports.review.parts import Part, amount, growth, table, without_empty_columns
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
    "product item type",
    "customer",
    "channel segment",
)
_FEW = 12  # so many can all be shown
_LISTED = 8
_MOST_PAIRS = 5  # of bars: with more, the chart would tower over its table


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
            segments = _Segments(work, dimension, total)
            if segments.is_telling(most_unnamed=0.7 if dimension == family[-1] else 0.2):
                return segments.part()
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
        adds_up = result.totals or (result.truncated and work.is_sum)
        self._total = float(total) if adds_up and total and total > 0 else None
        self._members = _members(result)
        self._named = [member for member in self._members if member.name != NONE]
        self._unnamed = sum(float(member.now) for member in self._members if member.name == NONE)

    def is_telling(self, most_unnamed: float) -> bool:
        # Split by the very column that a standing filter tests, the rows take in what the headline leaves out.
        standing = self._work.plan(MetricQuery((self._work.metric,))).standing.values()
        agrees = {item.description for items in standing for item in items} == set(self._measured.standing)
        is_named = not self._total or self._unnamed <= most_unnamed * self._total
        is_flag = {member.name.casefold() for member in self._named} <= {"yes", "no", "true", "false", "0", "1"}
        return (
            agrees and is_named and not is_flag and len(self._named) > 1 and any(member.now for member in self._named)
        )

    def part(self) -> Part:
        self._work.noted(self._measured)
        is_countable = self._dimension.split()[-1] in " ".join(_FAMILIES).split()  # unlike "equipment"
        worst, title = self._worst(), capitalized(plural(self._dimension)) if is_countable else f"By {self._dimension}"
        lead, movers = self._leaders(), self._movers(worst)
        sentences = [lead, movers]
        sentences += [f"{amount(self._unnamed, self._unit)} has no {self._dimension}."] * bool(self._unnamed)
        block = self._all_of_them() if len(self._members) <= _FEW else self._best_and(worst)
        return Part(
            [Section(title, [Text(" ".join(filter(None, sentences))), block])],
            [Point(movers or lead, title)],
            [self._result] * (len(self._members) <= _FEW),
        )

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
        active = [member for member in self._named if member.now]
        first, last, idle = active[0], active[-1], [member.name for member in self._named if not member.now]
        tied = [member.name for member in active[1:] if math.isclose(member.now, first.now)]
        others = tied[0] if len(tied) == 1 else f"{len(tied):,} others"
        is_rate = self._unit == "percent"  # after "led with", it would read as a share
        led, least = (f"had the highest {self._metric},", "lowest") if is_rate else ("led with", "least")
        sentence = f"{self._called(first)} {f'and {others} each had' if tied else led} {amount(first.now, self._unit)}"
        sentence += f", or {self._share(first.now)} of the total." if self._total else "."
        if len(active) > _FEW or self._result.truncated:
            count = "more than " * self._result.truncated + f"{len(active):,}"
            top = self._share(sum(float(member.now) for member in active[:5]))
            return f"{sentence} The top 5 of {count} made up {top}." if self._total else sentence
        if idle:
            return f"{sentence} {listing(idle)} had none." if len(idle) <= 3 else sentence
        if math.isclose(last.now, active[-2].now):
            return sentence
        return (
            f"{sentence} {self._called(last)} had {f'the {least}, ' * (len(active) > 2)}{amount(last.now, self._unit)}."
        )

    def _called(self, member: _Member) -> str:
        """A bare number would read as an amount."""
        return f"{capitalized(self._dimension)} {member.name}" if member.name.isdigit() else member.name

    def _share(self, value: Number) -> str:
        share = float(value) / (self._total or 1)
        return "under 0.1%" if 0 < share < 0.0005 else with_unit(share, "percent")

    def _movers(self, worst: list[_Member]) -> str:
        if not self._then or self._unit == "percent":
            return ""
        best = sorted((m for m in self._named if m.change > 1e-9), key=lambda member: -member.change)
        moves = [
            f"{self._called(ranked[0])} {verb} {self._size(ranked)}"
            for verb, ranked in (("gained", [] if self._result.truncated else best), ("lost", worst))
            if ranked and not any(math.isclose(other.change, ranked[0].change) for other in ranked[1:2])
        ]
        moves += ["none fell"] * (not worst) + ["none rose"] * (not best and not self._result.truncated)
        return f"Against {self._then}, {listing(moves)}." if moves else ""

    def _size(self, ranked: list[_Member]) -> str:
        size = amount(abs(ranked[0].change), self._unit)
        return f"the most ({size})" if len(ranked) > 1 or self._result.truncated else size

    def _all_of_them(self) -> Block:
        window = self._work.window
        earlier = "a year earlier" if self._then and window.baseline == window.period.earlier("year") else "before"
        columns = {self._dimension: None, self._metric: self._unit, f"{self._metric} {earlier}": self._unit}
        is_paired = self._then and len(self._members) <= _MOST_PAIRS
        rows = [(member.name, member.now, member.before if is_paired else None) for member in self._members]
        chart = table(self._result, columns, rows, f"{capitalized(self._metric)} by {self._dimension}")
        listed = replace(
            self._listed(window.name, self._members), totals={self._metric: self._total} if self._total else {}
        )
        return Pair(Plot(without_empty_columns(chart), kind="bar"), Table(listed, rows_shown=None))

    def _best_and(self, worst: list[_Member]) -> Block:
        largest = self._listed("The largest", [member for member in self._members if member.now])
        best = _top(replace(largest, truncated=self._result.truncated))
        columns = {self._dimension: None, self._metric: self._unit, "change": self._unit}
        rows = [(member.name, member.now, member.change if self._then else None) for member in worst]
        falls = table(
            self._result, columns, rows, f"The biggest falls against {self._then}" if self._then else "The smallest"
        )
        return Pair(best, _top(without_empty_columns(falls))) if worst else best

    def _listed(self, title: str, members: list[_Member]) -> Result:
        columns = {self._dimension: None, self._metric: self._unit, "share": "percent", "change %": "percent"}
        is_rate = self._unit == "percent"
        rows = [
            (m.name, m.now, self._total and float(m.now) / self._total, None if is_rate else growth(m.now, m.before))
            for m in members
        ]
        return without_empty_columns(
            table(self._result, columns, rows, title + f", against {self._then}" * bool(self._then))
        )


def _top(ranked: Result) -> Table:
    """Its title starts with "The", and the caption adds how many."""
    count = min(len(ranked.rows), _LISTED)
    return Table(ranked, ranked.title.replace("The", f"The {count}", count > 1), _LISTED, is_top=True)


def _members(result: Result) -> list[_Member]:
    if len(result.columns) - len(result.units) > 1:
        raise Refused("The amounts are in several currencies.")
    return [_Member(row[0], *row[1:3]) for row in result.rows if None not in row[1:3]]
