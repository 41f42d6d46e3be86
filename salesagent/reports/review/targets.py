"""Revenue against its target, in the period and in the year so far."""

import math
from contextlib import suppress
from typing import Any

from salesagent.database.engine import Grain
from salesagent.errors import Refused
from salesagent.formatting import listing, with_unit
from salesagent.reports.document import Block, Comparison, Headline, Point, Section, Table, Text
from salesagent.reports.review.parts import Part, amount, cells, finding, tone
from salesagent.reports.window import in_words
from salesagent.reports.work import Work
from salesagent.results import Analysis, Result
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import DAY, Period
from salesagent.semantics.query import MetricQuery

_MATTERS = 0.2  # of all the shortfalls


class Targets:
    """Raises `Refused` if there are none for this report."""

    def __init__(self, work: Work) -> None:
        self._work, self._target, window = work, work.named("target") or "", work.window
        if not (self._target and window.period.end and work.metric in work.vocabulary.metric("revenue")[:1]):
            raise Refused("The data has no dated targets.")
        self._own = self._year = None
        with suppress(Refused):  # a week has no target of its own
            self._own = self._pace(window.named, self._kept_by())
        year = work.layer.calendar.containing(window.period.end - DAY, "year")
        if window.named.start and year.start and year.start < window.named.start:
            with suppress(Refused):
                self._year = self._pace(year, None)
        if not (self._own or self._year):
            raise Refused("There is no target for this period.")

    def comparison(self, figure: Headline) -> list[Comparison]:
        """Only if the target is for all of the sales that the figure counts."""
        if not self._own or not (found := cells(self._own.results[0])):
            return []
        name = "target" if "target" in found else "target to date"
        is_alike = math.isclose(found["actual"], figure.value or 0, rel_tol=1e-9, abs_tol=0.005) and found[name] > 0
        return [Comparison(name, found[name])] * is_alike

    def part(self) -> Part:
        blocks: list[Block] = []
        if own := self._own:
            total, *groups = own.results
            text = " ".join(filter(None, [finding(own, self._work, [total])[0], *map(_shortfalls, groups)]))
            blocks += [Text(text), *map(Table, groups)]
            blocks += [Text(" ".join(own.notes), "note")] * bool(own.notes)
        if year := self._year:
            blocks += [Text(" ".join([finding(year, self._work)[0], *year.notes]))]
        return Part([Section("Against target", blocks)], self._points(), own.results if own else [])

    def _points(self) -> list[Point]:
        if not self._own or (total := cells(self._own.results[0]))["attainment"] is None:
            return []
        last = self._own.results[-1]
        unit, gap = last.units["gap"], total["gap"]
        text = f"{amount(abs(gap), unit)} {'ahead' if gap >= 0 else 'short'}{' so far' * ('target' not in total)}."
        return [Point(f"{text} {_shortfalls(last)}".strip(), "Target", tone(gap))]

    def _kept_by(self) -> str | None:
        """The dimension that targets are set for."""
        work = self._work
        pinned = {wanted.dimension for wanted in work.filters if len(wanted.values) == 1 and not wanted.exclude}
        dimensions = work.layer.semantics.dimensions
        for name in sorted(dimensions, key=lambda name: not dimensions[name].key):
            if name not in pinned and not dimensions[name].only_when_named:
                with suppress(Refused):
                    work.plan(MetricQuery((work.metric, self._target), (name,)))
                    return name
        return None

    def _pace(self, period: Period, by: str | None) -> Analysis:
        work = self._work
        grain: Grain = "year" if work.fact_of(self._target).grain == "year" else "month"
        assert period.start
        assert work.window.period.end
        so_far = Period(period.start, work.layer.calendar.containing(work.window.period.end - DAY, grain).end)
        rows = work.run(MetricQuery((self._target,), period=so_far, grain=grain)).result.rows
        due = work.layer.calendar.labels(period.start, work.window.period.end - DAY, grain)
        if not set(due) <= {row[0] for row in rows if row[-1]}:
            raise Refused("Some of the period has no target.")
        return work.analyse("pace_to_target", period=in_words(period), by=by, as_of=in_words(work.window.period))


def _shortfalls(groups: Result) -> str:
    """Names only those that make up much of what is missing."""
    if len(groups.rows) < 2:
        return ""
    behind = [(row[0], cells(groups, n)) for n, row in enumerate(groups.rows) if cells(groups, n)["gap"] < 0]
    if not behind:
        return f"Every {spoken(groups.columns[0])} reached its own."
    behind.sort(key=lambda group: float(group[1]["gap"]))
    missing = sum(found["gap"] for _, found in behind)
    (name, worst), *others = [group for group in behind[:3] if group[1]["gap"] / missing >= _MATTERS] or behind[:1]

    def size(found: dict[str, Any]) -> str:
        reached = (
            "" if found["attainment"] is None else f", at {with_unit(found['attainment'], 'percent')} of its target"
        )
        return amount(-found["gap"], groups.units["gap"]) + reached

    then = listing([f"{other} ({size(found)})" for other, found in others])
    return (
        f"{name} has the largest shortfall: {size(worst)}."
        + f" Next {'are' if others[1:] else 'is'} {then}." * bool(then)
    )
