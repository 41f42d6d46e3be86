"""What the calls of one question have found: all that its answer may rest on."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

from salesagent.agent.programs.layout import Record, lay_out
from salesagent.agent.programs.outputs import as_data, is_cited
from salesagent.agent.programs.tables import leftovers, rows_of
from salesagent.agent.prose import ProseCheck
from salesagent.agent.stated import stated_columns, without_stated
from salesagent.formatting import is_number
from salesagent.results import Analysis, ChartKind, Citation, Figure, Result, Status
from salesagent.summary import summary_by_code
from salesagent.tools.definition import Tool
from salesagent.tools.toolbox import Toolbox

_INVENTS = "The model gave figures that no query backs, so I am not showing them. Try other words."


class Gathered:
    def __init__(self, toolbox: Toolbox) -> None:
        self._toolbox = toolbox
        self.dialect = toolbox.layer.database.dialect.sqlglot_name
        self._records: list[Record] = []
        self._output = ""
        self._texts: list[str | Citation] = []
        self._analyses: list[Analysis] = []
        self._charts: list[tuple[Result, ChartKind]] = []
        self._layout: tuple[list[Result], list[Citation]] | None = None
        self.citations: list[Citation] = []
        self.failures: Counter[str] = Counter()  # of programs' calls, by tool

    def add(self, tool: Tool[..., Any], arguments: str, value: Any, *, by_program: bool = False) -> None:
        given, found = json.loads(arguments.strip() or "{}"), []
        if isinstance(value, Result):
            is_own_sql = by_program and tool.name == "run_sql"
            found = without_stated(value, self.dialect) if is_own_sql else [value]
        elif isinstance(value, Analysis):
            found = value.results
            self._analyses.append(value)
            self._texts.append(Citation(value.title, None, " ".join([value.text, *value.notes])))
        elif is_cited(value):
            self.citations += value
        elif tool.name in self._toolbox.extras:
            self._add_own(tool.name, given, as_data(tool, value), by_program)
        self._records += [Record(tool.name, given, result, by_program) for result in found]
        self._layout = None

    def add_output(self, text: str) -> None:
        """A program's. It backs nothing, but says which calculations to try."""
        self._output, self._layout = f"{self._output}\n{text}", None

    def bring_back(self, result: Result) -> None:
        """One of an earlier answer, or the last of this one with a finding set aside."""
        self._records, self._layout = [*self._records, Record("", {}, result)], None

    def set_chart(self, result: Result, kind: ChartKind) -> None:
        self._charts.append((result, kind))

    @property
    def has_programs(self) -> bool:
        return bool(self._output)

    @property
    def results(self) -> list[Result]:
        """A query that failed a check is dropped once a later one replaces it."""
        results = self._laid_out()[0]
        kept = [result for result in results[:-1] if not result.standing_findings] + results[-1:]
        return [self._with_chart(result) for result in kept]

    @property
    def results_to_show(self) -> list[Result]:
        """The numbers of a query that failed a check are never shown."""
        return [replace(result, rows=[]) if result.standing_findings else result for result in self.results]

    @property
    def passages(self) -> list[str | Citation]:
        return [*self._laid_out()[1], *reversed(self._texts)]

    def objection(self, prose: ProseCheck, text: str) -> str | None:
        return prose.objection(text, self.results_to_show, self.passages, self.citations)

    def failed_check(self) -> str | None:
        """Why there is no answer, if the model has had a finding and has not repaired the query."""
        causes = " ".join(finding.message for last in self.results[-1:] for finding in last.standing_findings)
        return f"I cannot give this number, because the query for it failed a check. {causes}" if causes else None

    def in_place_of_unbacked_words(self, is_answer: bool = True) -> tuple[Status, str, list[Figure]]:
        results = self.results_to_show
        if not (is_answer and results) or stated_columns(results[-1], self.dialect):
            return "declined", _INVENTS, []
        return "answered", *self._summary(results)

    def _summary(self, results: list[Result]) -> tuple[str, list[Figure]]:
        for analysis in self._analyses[-1:]:
            if analysis.results and analysis.results[-1].rows is results[-1].rows:
                start = len(results) - len(analysis.results)
                figures = [replace(f, result=None if f.result is None else start + f.result) for f in analysis.figures]
                return " ".join([analysis.text, *analysis.notes]), figures
        return summary_by_code(results)

    def _add_own(self, name: str, arguments: dict[str, Any], data: Any, by_program: bool) -> None:
        """Numbers go into a table, where each is held to its own name. Any others may be repeated as they are."""
        if isinstance(data, str):
            with suppress(ValueError):
                data = json.loads(data)
        rows = rows_of(name, arguments, data)
        if any(is_number(value) for row in rows for value in row.values()):
            self._records.append(Record(name, arguments, rows, by_program))
        echoed = set(map(str, arguments.values()))
        self._texts += filter(None, ["\n".join(text for text in leftovers(data, rows) if text not in echoed)])

    def _laid_out(self) -> tuple[list[Result], list[Citation]]:
        if not self._layout:
            self._layout = lay_out(self._records, self._output, self.failures)
        return self._layout

    def _with_chart(self, result: Result) -> Result:
        kinds = [kind for chosen, kind in self._charts if (chosen.sql, chosen.rows) == (result.sql, result.rows)]
        return replace(result, chart=kinds[-1]) if kinds else result
