"""Runs a planned metric query, and says in the business's words what was measured."""

import math
from dataclasses import dataclass, replace
from itertools import groupby

from salesagent.cancel import CancelToken
from salesagent.database import Database
from salesagent.formatting import Number, listing, with_unit
from salesagent.results import Reading, Result, Row
from salesagent.semantics.choices import is_additive
from salesagent.semantics.formulas import measures_in
from salesagent.semantics.model import Semantics, spoken
from salesagent.semantics.periods import DAY, Calendar, Period, day_text
from salesagent.semantics.planner import Output, Plan, Planner
from salesagent.semantics.query import Filter
from salesagent.spelling import plural

_OPERATORS = {">": "over", ">=": "at least", "<": "under", "<=": "at most"}


@dataclass(frozen=True)
class Measurement:
    plan: Plan
    result: Result
    reading: Reading
    calendar: Calendar
    thresholds: str  # in words
    standing: list[str]  # the standing filters, in words
    empty: bool
    uncovered: bool  # a period lies wholly outside the data


class Measuring:
    def __init__(self, plan: Plan, semantics: Semantics, calendar: Calendar) -> None:
        self._plan = plan
        self._query = plan.query
        self._semantics = semantics
        self._calendar = calendar

    def run(self, database: Database, cancel: CancelToken | None) -> Measurement:
        planner = Planner(self._plan, self._semantics, database.dialect)
        result = database.run(planner.sql(extra_rows=1), cancel)
        rows, ties = self._cut_ranking(result)
        labels = len(result.columns) - len(self._plan.outputs)
        # A query with no groups gives one row even over no data.
        empty = not any(value for row in rows for value in row[labels:]) and (
            not labels or not rows or bool(self._plan.empty_periods)
        )
        gaps, uncovered = self._coverage_notes(empty)
        thresholds = [
            f"{spoken(t.metric)} {_OPERATORS[t.operator]} {with_unit(t.value, self._metric_unit(t.metric))}"
            for t in self._query.thresholds
        ]
        standing = list({item.description: None for items in self._plan.standing.values() for item in items})
        filters = [*map(describe_filter, self._query.filters), *thresholds, *standing]
        reading = Reading(self._subject(), self._period(), filters, self._definitions(), [*ties, *gaps, *self._notes()])
        names = [output.name for output in self._plan.outputs]  # PostgreSQL cuts long ones
        result = replace(
            result,
            sql=planner.sql(),
            columns=[*result.columns[:labels], *names],
            rows=[] if empty and uncovered else rows,
            reading=reading,
            units={output.name: self._unit(output) for output in self._plan.outputs},
        )
        result = replace(result, totals=self._totals(result, labels))
        return Measurement(self._plan, result, reading, self._calendar, listing(thresholds), standing, empty, uncovered)

    def _cut_ranking(self, result: Result) -> tuple[list[Row], list[str]]:
        ranking = self._query.ranking
        if not ranking or not ranking.limit or self._query.count_groups:
            return result.rows, []
        groups = [group.name for group in self._plan.groups]
        apart = [n for n, name in enumerate(groups) if name in (*ranking.within, *self._plan.apart)]
        kind = "part_share" if self._query.share_of else ranking.by
        value = len(groups) + next(n for n, output in enumerate(self._plan.outputs) if output.kind == kind)
        kept, tied = [], []
        for _, grouped in groupby(result.rows, key=lambda row: [row[n] for n in apart]):
            rows = list(grouped)
            kept += rows[: ranking.limit]
            if len(rows) > ranking.limit and math.isclose(rows[-1][value] or 0, rows[-2][value] or 0, rel_tol=1e-12):
                tied.append(" / ".join(rows[-1][: len(groups)]))
        return kept, [
            f"The list is cut at a tie: {listing(tied[:3])} has the same value and is not shown."
        ] if tied else []

    def _totals(self, result: Result, labels: int) -> dict[str, Number]:
        if not labels or result.truncated or self._plan.apart or self._query.count_groups:
            return {}
        return {
            output.name: (math.fsum if any(isinstance(v, float) for v in values) else sum)(values)
            for index, output in enumerate(self._plan.outputs, labels)
            if output.kind in ("value", "previous", "change", "part")
            and is_additive(output.metric, self._plan, self._semantics)
            if (values := [row[index] for row in result.rows]) and None not in values
        }

    def _unit(self, output: Output) -> str:
        if self._query.count_groups:
            return "number"
        if output.kind in ("change_percent", "share", "part_share"):
            return "percent"
        return self._metric_unit(output.metric)

    def _metric_unit(self, name: str) -> str:
        metrics = self._semantics.metrics
        parts = measures_in(name, metrics)
        priced = [metrics[part].unit == "money" for part in parts]
        unit = (
            metrics[name].unit
            if name in metrics
            else "money"
            if priced[0] and not ("/" in name and priced[-1])
            else "number"
        )
        if unit != "money":
            return unit
        fact = self._plan.facts[parts[0]]
        chosen = [
            wanted.values[0]
            for wanted in self._query.filters
            if self._semantics.dimensions[wanted.dimension].sql == fact.fact.currency and not wanted.exclude
        ]
        code = next(iter(chosen or fact.currencies()), self._semantics.currency)
        return code.upper() if code and len(code) == 3 and not self._plan.apart else "money"

    def _subject(self) -> str:
        query, ranking = self._query, self._query.ranking
        subject = listing([spoken(name).replace("/", "per") for name in query.metrics])
        if self._plan.groups:
            subject += f" by {listing([spoken(group.name) for group in self._plan.groups])}"
        if ranking and ranking.limit:
            each = f" in each {listing(list(map(spoken, ranking.within)))}" if ranking.within else ""
            by = {"value": "", "change": " by change", "change_percent": " by percent change"}[ranking.by]
            subject += f", {'bottom' if ranking.ascending else 'top'} {ranking.limit}{by}{each}"
        return subject

    def _period(self) -> str:
        periods = self._plan.periods
        text = self._calendar.describe(periods["current"])
        if "previous" in periods:
            text += f" against {self._calendar.describe(periods['previous'])}"
        dated = self._query.grain or periods["current"] != Period()
        zoned = dated and any(fact.is_zoned for fact in self._plan.facts.values())
        return f"{text}, in {self._semantics.time_zone or 'UTC'} time" if zoned else text

    def _definitions(self) -> list[str]:
        metrics, lines = self._semantics.metrics, {}
        for name in [*self._query.metrics, *self._plan.facts]:
            if metric := metrics.get(name):
                text = (
                    metric.description
                    or metric.formula
                    or "{} of {}".format(*metric.aggregate).replace("_distinct of", " of distinct")
                )
                only = f", where {metric.where}" if metric.where and not metric.description else ""
                lines[name] = f"{spoken(name)}: {text}{only}"
        return list(lines.values())

    def _coverage_notes(self, empty: bool) -> tuple[list[str], bool]:
        """Where a period reaches past the data, a total is not what it seems."""
        notes, uncovered = {}, False
        periods = [self._plan.periods["current"]] if self._query.grain else list(self._plan.periods.values())
        if periods == [Period()] and not self._query.grain:
            return [], False
        for measure, fact in self._plan.facts.items():
            covered = fact.coverage(patient=empty or "previous" in self._plan.periods)
            if not (covered and covered.start and covered.end):
                continue
            outside = any((p.start and p.start >= covered.end) or (p.end and p.end <= covered.start) for p in periods)
            uncovered |= outside
            if outside or empty or any(self._falls_short(covered, period) for period in periods):
                whose = "The data" if len(set(self._plan.facts.values())) == 1 else f"The data on {spoken(measure)}"
                notes[covered] = f"{whose} covers {day_text(covered.start)} to {day_text(covered.end - DAY)}."
        return list(notes.values()), uncovered

    def _falls_short(self, covered: Period, period: Period) -> bool:
        """By more than a few quiet days."""
        assert covered.start
        assert covered.end
        grain = self._query.grain or "day"
        start = period.start or self._calendar.containing(covered.start, grain).start
        end = self._calendar.to_date(period if period.end else self._calendar.containing(covered.end - DAY, grain)).end
        return bool(start and covered.start - start > 4 * DAY) or bool(end and end - covered.end > 4 * DAY)

    def _notes(self) -> list[str]:
        query, periods, today = self._query, self._plan.periods, self._calendar.today
        current, notes = periods["current"], []
        unfinished = bool(current.start and current.end and current.start <= today < current.end)
        whole = self._calendar.containing(today, query.grain or current.grain or "day")
        if unfinished and isinstance(query.compare, str) and whole.end != today + DAY:
            notes.append(
                "The period is not over, so it is compared like for like, with the same days of the earlier one."
            )
        elif unfinished and current.end != today + DAY:
            as_named = "; the two are compared as named, in full" if query.compare else ""
            notes.append(f"{self._calendar.name(current)} is not over{as_named}.")
        elif (
            query.grain
            and whole.end != today + DAY
            and self._calendar.label(today, query.grain) in self._plan.empty_periods
        ):
            notes.append(f"{self._calendar.label(today, query.grain)} is not over.")
        if self._plan.apart:
            notes.append("The amounts are in several currencies, which are shown apart and never added.")
        keeps_low = (query.ranking and query.ranking.ascending) or any("<" in t.operator for t in query.thresholds)
        if keeps_low and query.dimensions:
            notes.append(
                f"Only {plural(spoken(query.dimensions[-1]))} that appear in the data for this period are listed."
            )
        return notes


def describe_filter(wanted: Filter) -> str:
    return f"{spoken(wanted.dimension)} is {'not ' * wanted.exclude}{listing(wanted.values, 'or')}"
