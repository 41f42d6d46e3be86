"""Runs one of the sections that a report file lists."""

import re
from dataclasses import dataclass, replace
from typing import Any

from salesagent.answering import Answering
from salesagent.answering.readings import measure_readings, name_options
from salesagent.charts import asked_kind, choose_chart
from salesagent.errors import ModelError, QueryError, Refused, WritableRole
from salesagent.formatting import capitalized, listing
from salesagent.reader import NotUnderstood
from salesagent.reports.checking import filters_of
from salesagent.reports.document import Block, Plot, Section, Table, Text
from salesagent.reports.file import Entry
from salesagent.reports.markup import words_of
from salesagent.reports.parameters import Parameters
from salesagent.reports.questions import ask_the_model, read_question
from salesagent.reports.review.parts import without_cents
from salesagent.reports.review.trend import lead_up
from salesagent.reports.splitting import dimension_named
from salesagent.reports.window import in_words
from salesagent.reports.work import Work
from salesagent.results import Result
from salesagent.semantics.periods import Period
from salesagent.semantics.query import Filter, MetricQuery
from salesagent.semantics.relative_dates import with_dates
from salesagent.tools.core import ranked

_SHEET_ROWS = 1_000_000
_OWN_PERIOD = re.compile(r"(\{[a-z ]+ )period\}")  # as in {first day of period}
_ABOUT_THE_PERIOD = ("explain_change", "pace_to_target", "concentration", "what_if")
_NEEDS = {"pace_to_target": "target", "stock_cover": "stock"}


class Unlimited(Exception):
    """A section would show more than its report may."""


@dataclass
class SectionRun:
    entry: Entry
    parameters: Parameters
    work: Work
    answering: Answering | None  # None where no model may be asked
    _title: str = ""

    def section(self) -> Section:
        entry, fill = self.entry, self.parameters.in_text
        own_title = fill(entry.title) or capitalized(fill(entry.question))
        self.work.progress(own_title or "Running a section")
        blocks: list[Block] = [Text(fill(entry.text))] * bool(entry.text)
        try:
            blocks += self._blocks()
        except WritableRole:
            raise
        except (Refused, NotUnderstood, QueryError, ModelError) as error:
            self._title = capitalized(listing(entry.metrics) or entry.analysis or "a query").replace("_", " ")
            blocks.append(self.work.failure(own_title or self._title, error))
        return Section(own_title or self._title, blocks)

    def _blocks(self) -> list[Block]:
        entry, work, given = self.entry, self.work, self.parameters.throughout
        filters = filters_of(work, given(entry.where), given(entry.without))
        match entry.kind:
            case "question":
                return self._question()
            case "metrics":
                return self._measured([self._metric_query(filters)], [])
            case "query":
                return self._measured([work.layer.query_from(given(entry.query), work.toolbox.cancel)], [])
            case "sql":
                return self._sql(entry.sql)
            case "analysis" if entry.analysis:
                return self._analysed(entry.analysis, self._arguments(entry.analysis), filters)
        return []

    def _question(self) -> list[Block]:
        work, question = self.work, self.entry.question
        period = work.layer.calendar.name(work.window.period) if work.timeline else "all time"
        parameters = Parameters({**self.parameters.values, "period": period})
        try:
            reading = read_question(question, parameters, work)
        except NotUnderstood as problem:
            if work.filters:
                raise Unlimited(f"{problem} Only a question that needs no model can be limited.") from None
            if not (self.answering and self.answering.model()):
                raise NotUnderstood(f"{problem} Reword the question, or name a model.") from None
            answer = ask_the_model(question, parameters, work, self.answering)
            for result in answer.results:
                work.basis.add(result, parameters.in_text(question))
            return [Text(words_of(answer)), *(block for result in answer.results[-1:] for block in self._shown(result))]
        if isinstance(reading, str):
            return self._sql(reading)
        if call := reading.analysis:
            arguments = dict(call.arguments)
            filters = [Filter(**wanted) for wanted in arguments.pop("filters", None) or ()]
            return self._analysed(call.tool, arguments, tuple(filters))
        return self._measured(reading.queries, reading.notes)

    def _metric_query(self, filters: tuple[Filter, ...]) -> MetricQuery:
        entry, work, given = self.entry, self.work, self.parameters.throughout
        period, by = work.window.period, tuple(dimension_named(work, name) for name in given(entry.by))
        if entry.period not in (None, "{period}"):
            period = work.layer.period(given(entry.period))
        elif not entry.period and entry.grain and work.timeline:
            run = lead_up(work.window, work.timeline, entry.grain)
            if run and period.start and sum(bool(p.start and p.start >= period.start) for p in run) < 2:
                period = Period(run[0].start, run[-1].end)  # one month is no series of months
        compare = work.layer.comparison(given(entry.compare_to))
        query = MetricQuery(tuple(given(entry.metrics)), by, filters, period, entry.grain, compare, share=entry.share)
        return ranked(query, entry.sort, entry.limit)

    def _measured(self, queries: list[MetricQuery], liberties: list[str]) -> list[Block]:
        work = self.work
        self._check_limits(queries)
        with work.toolbox.audit.recording("report", "query_metrics") as call:
            measured, *rivals = measure_readings(work.layer, list(map(work.limited, queries)), work.toolbox.cancel)
            call.returned(measured.result)
        if rivals:
            options = listing(list(name_options(work.layer, [measured, *rivals])), "or")
            raise Refused(f"That could mean {options}, which give different numbers. Say which.")
        reading = work.noted(measured, watch=True).reading
        if measured.is_uncovered and (measured.is_empty or measured.query.compare):
            raise Refused(" ".join([f"There is no data for all of {reading.period}.", *reading.notes]))
        self._title = capitalized(reading.subject)
        notes = [Text(" ".join([*liberties, *reading.notes]), "note")] * bool(liberties or reading.notes)
        is_all_said = measured.is_empty or len(measured.result.columns) == 1
        headline = capitalized(reading.headline.removeprefix("In the demo data, "))
        work.basis.evidence += [measured.result] * is_all_said
        return [Text(headline), *([] if is_all_said else self._shown(measured.result)), *notes]

    def _sql(self, sql: str) -> list[Block]:
        work = self.work
        if work.filters:
            raise Unlimited("The semantic file answers this question with SQL, which cannot be limited.")
        dated = with_dates(_OWN_PERIOD.sub(rf"\g<1>{in_words(work.window.period)}}}", sql), work.layer.calendar)
        result = work.toolbox.call("run_sql", {"sql": self.parameters.in_sql(dated, work.layer.database)}, "report")
        work.basis.add(result, self.parameters.in_text(self.entry.title) or "SQL from the report file")
        if wrong := [finding.message for finding in result.findings if finding.confirmed]:
            raise Refused(f"The query fails a check, so its numbers are not shown. {wrong[0]}")
        return self._shown(result) if result.rows else [Text("The query found no rows.")]

    def _arguments(self, tool: str) -> dict[str, Any]:
        work, window = self.work, self.work.window
        given: dict[str, Any] = self.parameters.throughout(self.entry.with_)
        own = in_words(window.named if tool == "pace_to_target" else window.period)
        given |= {name: own for name, value in self.entry.with_.items() if value == "{period}"}
        if isinstance(segment := given.get("segment"), dict):
            given["segment"] = filters_of(work, segment)
        takes = work.toolbox.tools[tool].definition["parameters"]["properties"] if tool in work.toolbox.tools else {}
        usual = {"period": own} if tool in _ABOUT_THE_PERIOD and work.timeline else {}
        usual |= {"as_of": in_words(window.period)} if "as_of" in takes and not window.is_latest else {}
        if tool == "explain_change" and window.baseline and "period" not in given:
            usual["compare_to"] = in_words(window.baseline)
        return usual | given

    def _analysed(self, tool: str, arguments: dict[str, Any], filters: tuple[Filter, ...]) -> list[Block]:
        work = self.work
        needed = arguments.get("metric") or work.named(_NEEDS.get(tool, "revenue"))
        self._check_limits([MetricQuery((needed,))] if isinstance(needed, str) else [])
        analysis = work.analyse(tool, filters, **arguments)
        self._title = analysis.title
        work.basis.evidence += analysis.results[-1:]
        blocks: list[Block] = [Text(without_cents(analysis))]
        for result in analysis.results:
            is_drawn = result.chart and len(result.rows) > 1
            blocks += (
                [Plot(result)] if is_drawn else [Table(result, rows_shown=self.entry.rows)] * bool(self.entry.rows)
            )
        return blocks

    def _check_limits(self, queries: list[MetricQuery]) -> None:
        """What the data gives for the whole business, but not for this part of it, cannot be limited."""
        whole, reasons = replace(self.work, filters=()), []
        for query in queries if self.work.filters else ():
            try:
                self.work.plan(query)
                return
            except Refused as reason:
                reasons.append((query, reason))
        for query, first in reasons[:1]:
            whole.plan(query)
            raise Unlimited(str(first))

    def _shown(self, result: Result) -> list[Block]:
        entry, work = self.entry, self.work
        blocks: list[Block] = []
        kind = None if entry.chart == "none" else entry.chart or asked_kind(entry.question)[1]
        try:
            blocks += [Plot(result, kind=kind)] if entry.chart != "none" and choose_chart(result, kind) else []
        except Refused as reason:
            work.basis.notices.append(str(reason))
        work.basis.evidence.append(result)
        if result.truncated and not result.title:  # a workbook holds every row
            longer = work.layer.database.run(result.sql, work.toolbox.cancel, limit=_SHEET_ROWS)
            result = replace(result, rows=longer.rows, truncated=longer.truncated)
        return blocks + [Table(result, rows_shown=entry.rows or 20)] * bool(entry.rows or not blocks)
