"""Are we on track for the target?"""

from datetime import date

from salesagent.analysis.standpoint import Standpoint, end_of, start_of
from salesagent.analysis.study import Study, number, ratio
from salesagent.analysis.wording import during
from salesagent.database.engine import Grain
from salesagent.errors import Refused
from salesagent.formatting import capitalized, listing
from salesagent.results import Analysis, Result, Row
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import DAY, Calendar, Period, day_text

_TOO_EARLY = 0.1  # of the target


def pace_to_target(study: Study, period: str | None, by: str | None, as_of: str | None) -> Analysis:
    metric, target, groups = study.metric("revenue"), study.metric("target"), (by,) if by else ()
    fact = study.plan(metric, target, by=groups).facts.get(target)
    standpoint = study.standpoint(metric, as_of)
    if not (fact and fact.moment and (covered := fact.coverage(patient=True))):
        raise Refused("The targets have no dates.")
    # Targets that are dated by day are still set for months.
    grain: Grain = "year" if fact.fact.grain == "year" else "month"
    whole = _period(study, period, standpoint, covered, grain)
    start, end = whole.ends[0], min(whole.ends[1], standpoint.settled_end)
    if end <= start:
        raise Refused(f"There is no {spoken(metric)} yet for {study.calendar.name(whole)}. {standpoint.coverage}")

    def measured(name: str, span: Period) -> dict[str, float]:
        found: dict[str, float] = {}
        for *labels, value in (
            study.measure(name, dimensions=groups, period=span).rows if span.start != span.end else []
        ):
            found["".join(labels)] = found.get("".join(labels), 0) + number(value)
        return found

    running = Calendar(end).containing(end, grain)
    begun = running.ends[0]
    full = measured(target, whole)
    due = full if end == whole.end else measured(target, Period(start, begun))
    if begun < end:
        elapsed, current = (end - begun) / running.length, measured(target, running)
        due = {name: due.get(name, 0) + elapsed * current.get(name, 0) for name in full}
        study.notes.append(f"The target for the present {grain} counts in proportion to its days that have passed.")
    actual = measured(metric, Period(start, end))
    if not (names := [name for name in full if full[name]]):
        raise Refused(f"There is no target{study.scope} for {study.calendar.name(whole)}.")
    if others := [name for name in actual if name not in names]:
        study.notes.append(f"Left out for having no target: {listing(others[:8])}{' and more' * (len(others) > 8)}.")
    amounts = {name: (actual.get(name, 0), due.get(name, 0), full[name]) for name in names}
    is_over, sums = end == whole.end, [sum(column) for column in zip(*amounts.values(), strict=True)]
    is_early = sums[1] < _TOO_EARLY * sums[2]
    layout = _Layout(study, metric, is_over, is_early)
    tables = [layout.table("period", [layout.row(study.calendar.name(whole), *sums)], whole)]
    sentences = layout.sentences(tables[0], whole, end - DAY)
    if by:
        rows = sorted((layout.row(name, *amounts[name]) for name in names), key=lambda row: (row[4] is None, row[4]))
        tables.append(layout.table(by, rows, whole))
        sentences.append(layout.extremes(tables[-1]))
    return study.finish(f"{capitalized(spoken(metric))} against target{study.scope}", sentences, tables)


def _period(study: Study, text: str | None, at: Standpoint, covered: tuple[date, date], grain: Grain) -> Period:
    """In full, as far as both the targets and the sales cover it."""
    calendar, plain = study.calendar, Calendar(at.day)
    asked = study.layer.period(text) if text else calendar.containing(at.settled_end - DAY, "year")
    if asked.grain and asked.start and asked.end == calendar.today + DAY:
        asked = calendar.containing(asked.start, asked.grain)
    first = max(start_of(plain, covered[0], grain), start_of(plain, at.first, grain))
    start, end = max(asked.start or first, first), min(asked.end or date.max, end_of(plain, covered[1], grain))
    if start >= end:
        raise Refused(
            f"There is no target for {calendar.name(asked)}. They cover {Period(first, covered[1] + DAY).dates}."
        )
    if any(start_of(plain, day, grain) != day for day in (start, end)):
        raise Refused(f"Targets are set by {grain}, so ask for whole {grain}s.")
    if (start, end) != (asked.start, asked.end):
        study.notes.append(f"Only {Period(start, end).dates} has both targets and sales.")
    return Period(start, end)


class _Layout:
    def __init__(self, study: Study, metric: str, is_over: bool, is_early: bool) -> None:
        self._study = study
        self._metric = spoken(metric)
        self._is_over = is_over
        self._is_early = is_early
        unit = study.units[metric]
        self._due = "target" if is_over else "target to date"
        self._columns = {"actual": unit, self._due: unit, "gap": unit, "attainment": "percent"}
        self._columns |= {} if is_over else {"full target": unit, "still needed": unit}
        self._columns |= {} if is_over or is_early else {"at this pace": unit}

    def row(self, name: str, actual: float, due: float, full: float) -> Row:
        pace = ratio(actual, due)
        cells = (actual, due, actual - due, pace, full, max(0.0, full - actual), None if pace is None else pace * full)
        return name, *cells[: len(self._columns)]

    def table(self, label: str, rows: list[Row], period: Period) -> Result:
        split = "" if label == "period" else f" by {spoken(label)}"
        title = f"{capitalized(self._metric)} against target{split} {during(period, self._study.calendar)}"
        return self._study.table(title, {label: None, **self._columns}, rows)

    def sentences(self, table: Result, period: Period, day: date) -> list[str]:
        study, is_ahead = self._study, table.rows[0][3] >= 0
        cell = {name: study.say.cell(table, 0, name, signed=name != "gap") for name in self._columns}
        subject = f"{capitalized(self._metric)}{study.scope} {during(period, study.calendar)}"
        if self._is_over:
            return [
                f"{subject} {'met' if is_ahead else 'missed'} its target: it came to {cell['actual']}, which is "
                f"{cell['attainment']} of the target of {cell['target']}, and {cell['gap']} "
                f"{'over' if is_ahead else 'short'}."
            ]
        return [
            f"{subject} is {cell['gap']} {'ahead of' if is_ahead else 'behind'} target as of {day_text(day)}: "
            f"{cell['actual']} is {cell['attainment']} of the {cell[self._due]} due by then.",
            "It is too early in the period to read much into that."
            if self._is_early
            else f"At this pace it would end at {cell['at this pace']}.",
            f"The full target of {cell['full target']} needs {cell['still needed']} more.",
        ]

    def extremes(self, table: Result) -> str:
        known = [n for n, row in enumerate(table.rows) if row[4] is not None]
        if len(known) < 2:
            return ""
        if 1 < len(behind := [n for n in known if table.rows[n][3] < 0]) < len(known):
            entries = [f"{table.rows[n][0]} ({self._study.say.cell(table, n, 'attainment')})" for n in behind[:5]]
            return f"Furthest behind are {listing(entries)}."
        low, high = (f"{table.rows[n][0]} ({self._study.say.cell(table, n, 'attainment')})" for n in (0, known[-1]))
        return f"The weakest {spoken(table.columns[0])} against target is {low}, and the strongest {high}."
