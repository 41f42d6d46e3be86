"""The segments behind a change, as a table and in words."""

from dataclasses import replace

from salesagent.analysis.bridges import Change
from salesagent.analysis.rows import Rows
from salesagent.analysis.segments import Segment, find_causes, largest_moves
from salesagent.analysis.study import Study, ratio
from salesagent.analysis.survey import Survey
from salesagent.errors import Refused
from salesagent.formatting import listing, rounded
from salesagent.results import Result, Row
from salesagent.semantics.facts import NONE
from salesagent.semantics.formulas import measures_in
from salesagent.semantics.model import spoken

_REST = "Everything else"
_SLIGHT = 0.03  # of the earlier total


class Causes:
    """A change by segment. Of a ratio, each row adds how far it lies from the earlier ratio, by its weight."""

    def __init__(self, study: Study, change: Change, rows: Rows, terms: list[str], by: str | None) -> None:
        self._study = study
        self._change = change
        self._by = by
        known = study.layer.semantics.metrics
        self._is_shared_out = any(known[name].count_distinct for name in measures_in(change.metric, known))
        self._is_ratio = len(terms) > 1
        self.effect = "effect" if self._is_ratio else "change"
        self._whole = {"amount_before": change.before, "amount_now": change.now}
        values, effect, size = change.values(terms[0]), "amount_now - amount_before", "abs(amount_now + amount_before)"
        if self._is_ratio:
            values |= change.values(terms[1], "base")
            before, now = (study.total(terms[1], period) for period in (change.earlier, change.period))
            if min(before, now) <= 0:
                raise Refused(f"{spoken(terms[1])} is not above zero in both periods, so the ratio cannot be split.")
            self._whole = {"amount_before": change.before * before, "amount_now": change.now * now}
            self._whole |= {"base_before": before, "base_now": now}
            level = f"({change.before!r})"
            effect = (
                f"(amount_now - {level} * base_now) / {now!r} - (amount_before - {level} * base_before) / {before!r}"
            )
            scale = max(abs(change.before), abs(change.now))
            size = f"abs(base_now / {now!r} + base_before / {before!r}) * {scale!r}"
        self.survey = Survey(study, rows, values, (effect, size), by)

    def find(self) -> list[Segment]:
        return largest_moves(self.survey) if self._by else find_causes(self.survey)

    def table(self, causes: list[Segment]) -> Result:
        study, change, unit = self._study, self._change, self._study.units[self._change.metric]
        whole = {**self._whole, "moved": change.size}
        rest = {name: total - sum(cause.sums[name] for cause in causes) for name, total in whole.items()}
        rows = [self._row(_name(cause, causes), _kind(cause), cause.sums) for cause in causes]
        if any(abs(rest[name]) > 1e-9 * abs(total) for name, total in self._whole.items() if total):
            rows.append(self._row(_REST, "", rest))
        columns = {"segment": None, "dimension": None, "before": unit, "now": unit, self.effect: unit}
        columns |= {} if self._is_ratio else {"change %": "percent"}
        if self._is_shared_out and any(row[2] and row[2] % 1 for row in rows) and not self._is_ratio:
            study.notes.append("One that is counted in several segments is shared out among them.")
        if not self._by:
            study.notes.insert(
                0,
                f"Segments by {listing(list(map(spoken, self.survey.dimensions)))} are ranked by how differently they "
                "moved from the rest. Each leaves out those above it, so the rows add up to the change.",
            )
        table = study.table(f"Segments behind the change in {spoken(change.metric)}", columns, rows)
        return replace(table, totals={self.effect: change.size})

    def sentences(self, causes: list[Segment], table: Result) -> list[str]:
        first = causes[0]
        if self._by:
            opening = "The largest move is"
        elif first.is_sure:
            is_broad = abs(self._change.size) > 2 * sum(abs(cause.sums["moved"]) for cause in causes)
            opening = "Most of that is spread widely. " * is_broad + "What stands out is"
        elif abs(first.excess) < _SLIGHT * abs(self._change.before) and abs(first.excess) < abs(self._change.size):
            opening = "No segment stands out from its ordinary ups and downs. The most notable is"
        else:
            opening = "The most notable segment is"
        say = self._study.say
        levels = f"from {say.cell(table, 0, 'before')} to {say.cell(table, 0, 'now')}"
        levels = "" if None in table.rows[0][2:4] else f", going {levels}" if self._is_ratio else f", {levels}"
        sentences = [f"{opening} {table.rows[0][0]} ({table.rows[0][1]}), which {self._did(table, 0)}{levels}."]
        if others := [f"{table.rows[row][0]} {self._did(table, row)}" for row in range(1, len(causes))]:
            sentences.append(f"Outside that, {listing(others)}.")
        if len(table.rows) > len(causes):
            sentences.append(f"{_REST} {self._did(table, len(causes))}.")
        return sentences

    def _did(self, table: Result, row: int) -> str:
        if not self._is_ratio:
            return moved(self._study, table, row)
        verb = "added" if table.rows[row][-1] > 0 else "took away"
        return f"{verb} {_amount(self._study, table, row, 'effect')}"

    def _row(self, name: str, kind: str, sums: dict[str, float]) -> Row:
        before, now = sums["amount_before"], sums["amount_now"]
        if self._is_ratio:
            return name, kind, ratio(before, sums["base_before"]), ratio(now, sums["base_now"]), sums["moved"]
        return name, kind, before, now, sums["moved"], ratio(sums["moved"], before)


def _name(segment: Segment, causes: list[Segment]) -> str:
    name = " / ".join(f"no {spoken(part.dimension)}" if part.label == NONE else part.label for part in segment.parts)
    is_remainder = any(set(segment.parts) < set(other.parts) for other in causes)
    return f"the rest of {name}" if is_remainder else name


def _kind(segment: Segment) -> str:
    return " and ".join(spoken(part.dimension) for part in segment.parts)


def moved(study: Study, table: Result, row: int) -> str:
    cells = dict(zip(table.columns, table.rows[row], strict=True))
    if abs(cells["change"]) <= 1e-12 * abs(cells["before"]):
        return "was unchanged"
    size = _amount(study, table, row, "change")
    if cells["change %"] is not None and table.units["change"] != "percent":
        size += f" ({study.say.cell(table, row, 'change %', signed=False)})"
    return f"{'rose' if cells['change'] > 0 else 'fell'} by {size}"


def _amount(study: Study, table: Result, row: int, column: str) -> str:
    if table.units[column] != "percent":
        return study.say.cell(table, row, column, signed=False)
    points = rounded(abs(table.rows[row][table.columns.index(column)]) * 100, 2)
    return f"{study.say.derived(points, 'difference in points', table, (row, column))} points"
