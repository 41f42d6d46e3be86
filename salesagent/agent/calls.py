"""Runs the tool calls of a response, and words their outputs."""

import json
from collections.abc import Generator, Sequence
from concurrent.futures import Future, wait
from typing import Any

from salesagent import strict_json
from salesagent.agent.gathered import Gathered
from salesagent.agent.mistakes import Mistake, attempt
from salesagent.agent.offer import Offer
from salesagent.agent.programs.outputs import as_data, fitted, is_cited, results_in
from salesagent.agent.programs.running import Programs
from salesagent.agent.replies import Call, Item, call_output
from salesagent.agent.shapes import parsed
from salesagent.agent.writes import is_write
from salesagent.cancel import in_background, wait_for
from salesagent.events import Event, Step
from salesagent.formatting import shorten
from salesagent.results import Analysis, Result
from salesagent.tools.schema import SEARCH_AGAIN
from salesagent.tools.toolbox import Toolbox
from salesagent.tools.views import analysis_view, citations_view, result_view

_AT_ONCE = 8
_MOST_IN_A_TURN = 128
_STOPPING_SECONDS = 3
_STEPS = {
    "describe_schema": "Reading the schema",
    "run_sql": "Running a query",
    "query_metrics": "Measuring",
    "ask_or_decline": "Finishing",
    "run_python": "Running a program",
    "search_tools": "Looking for a tool",
    "search_documents": "Searching the documents",
    "choose_chart": "Choosing a chart",
}
# The same call of these may well give something new. The figure check stops repeats of the first.
_REPEATABLE = {"ask_or_decline", "choose_chart", "set_aside_finding", "search_tools"}


class Calls:
    """Those of one question."""

    def __init__(self, toolbox: Toolbox, offer: Offer, programs: Programs, gathered: Gathered) -> None:
        self._toolbox, self._offer, self._programs, self._gathered = toolbox, offer, programs, gathered
        self._settings = toolbox.layer.database.settings
        self._cancel = toolbox.cancel
        self._seen: set[str] = set()
        self._yielded: list[Result] = []
        self.answered: set[str] = set()  # the tools that have returned something
        self.has_unconfirmed_finding = False
        self.tried_to_write = False
        self.repeats = 0  # turns that held nothing new

    def run(self, calls: Sequence[Call]) -> Generator[Event, None, list[Item]]:
        outputs: list[Item] = []
        self.repeats += bool(calls) and all(not call.caller and _signature(call) in self._seen for call in calls)
        announced: set[str] = set()
        for batch in self._batches(calls):
            for name in dict.fromkeys(call.name for call in batch if call.name not in announced):
                announced.add(name)
                yield Step(
                    _STEPS.get(name, f"Calling {shorten(name.removeprefix('mcp__').replace('__', ': '), 40)}"), name
                )
            for call, value in zip(batch, self._at_once(batch, len(outputs)), strict=True):
                outputs.append(call_output(call, self._output(call, value)))
                self.answered |= set() if isinstance(value, Mistake) else {call.name}
                self.tried_to_write |= (
                    isinstance(value, Mistake) and call.name == "run_sql" and is_write(call.arguments)
                )
                for result in () if call.caller else results_in(value):
                    self.has_unconfirmed_finding |= not all(finding.confirmed for finding in result.findings)
                    if self.is_news(result):
                        self._yielded.append(result)
                        yield result
        return outputs

    def is_news(self, result: Result) -> bool:
        """Whether it may be shown, and has not been."""
        return not result.standing_findings and not any(result.rows is other.rows for other in self._yielded)

    def _batches(self, calls: Sequence[Call]) -> list[list[Call]]:
        """A call runs alone if it may ask a person, or builds on those before it."""
        batches: list[list[Call]] = [[]]
        for call in calls:
            tool = self._toolbox.tools.get(call.name)
            if call.name in {"run_python", *_REPEATABLE} or (tool and tool.approval == "always"):
                batches += [[call], []]
            elif len(batches[-1]) < _AT_ONCE:
                batches[-1].append(call)
            else:
                batches.append([call])
        return [batch for batch in batches if batch]

    def _at_once(self, calls: Sequence[Call], first_number: int) -> list[Any]:
        running: list[Future[object]] = []
        try:
            self._cancel.check()
            for number, call in enumerate(calls, first_number):
                running.append(in_background(self._value, call, _signature(call) in self._seen, number))
                if not (call.caller or call.name in _REPEATABLE or call.name in self._toolbox.extras):
                    self._seen.add(_signature(call))
            return [wait_for(future, self._cancel) for future in running]
        except BaseException:  # Ctrl-C reaches only this thread, and the queries must stop too
            self._cancel.cancel()
            wait(running, _STOPPING_SECONDS)
            raise

    def _value(self, call: Call, is_repeat: bool, number: int) -> object:
        try:
            if call.caller:
                return self._programs.call(call.name, call.arguments)
            if is_repeat:
                return Mistake("You already made this exact call.", "Use its result, change the call, or decline.")
            if number >= _MOST_IN_A_TURN:
                return Mistake(f"At most {_MOST_IN_A_TURN} calls are run in one turn.", "Get it all from one query.")
            return attempt(self._toolbox, call.name, call.arguments, "model")
        except Mistake as mistake:
            return mistake

    def _output(self, call: Call, value: Any) -> str:
        try:
            if isinstance(value, Mistake):
                raise value
            return self._programs.hosted_output(call, value) if call.caller else self._view(call, value)
        except Mistake as mistake:
            return str(mistake)

    def _view(self, call: Call, value: Any) -> str:
        tool, rows, limit = self._toolbox.tools[call.name], self._settings.model_rows, self._settings.model_characters
        self._gathered.add(tool, call.arguments, value)
        if isinstance(value, str) and value.endswith(SEARCH_AGAIN):
            self._seen.discard(_signature(call))
        if isinstance(value, Result):
            return result_view(value, rows, lambda text: len(text) <= limit)
        if isinstance(value, Analysis):
            return analysis_view(value, rows, limit)
        if is_cited(value):
            return citations_view(value)
        data = as_data(tool, value)
        data = fitted(tool, data) if self._offer.is_hosted(tool) else data
        if isinstance(data, str):
            return shorten(data, limit)
        text = strict_json.dumps(data)
        return text if len(text) <= limit else strict_json.dumps({"only_the_start": text[: limit * 3 // 4]})


def _signature(call: Call) -> str:
    if not isinstance(arguments := parsed(call.arguments), dict):
        return f"{call.name} {call.arguments}"
    given = {name: value for name, value in arguments.items() if value is not None}
    return f"{call.name} {json.dumps(given, sort_keys=True)}"
