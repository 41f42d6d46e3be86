"""Runs the model's tool calls. Whatever it can repair goes back to it as data."""

import json
from collections.abc import Generator, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace

from pydantic_core import to_jsonable_python

from salesagent import strict_json
from salesagent.agent.replies import Call, Item, call_output
from salesagent.cancel import in_background, wait_for
from salesagent.database.sensitive import without_secrets
from salesagent.errors import Cancelled, DatabaseError, QueryError, Refused, UsageError, WritableRole, redact
from salesagent.events import Event, Step
from salesagent.formatting import shorten
from salesagent.results import Analysis, Citation, Result
from salesagent.settings import Settings
from salesagent.tools.definition import Tool
from salesagent.tools.toolbox import BadCall, Toolbox
from salesagent.tools.views import analysis_view, citations_view, result_view

_AT_ONCE = 8
_MOST_IN_A_TURN = 64
_STOPPING_SECONDS = 3
_STEPS = {
    "describe_schema": "Reading the schema",
    "run_sql": "Running a query",
    "query_metrics": "Measuring",
    "ask_or_decline": "Finishing",
}


class _Mistake(Exception):
    """The model's, which it can repair."""

    def __init__(self, problem: str, hint: str) -> None:
        # An engine's message can quote a value from the data.
        super().__init__(strict_json.dumps({"error": shorten(without_secrets(redact(problem)), 1_000), "hint": hint}))


class Calls:
    """Those of one question."""

    def __init__(self, toolbox: Toolbox, settings: Settings) -> None:
        self._toolbox = toolbox
        self._settings = settings
        self._cancel = toolbox.cancel
        self._seen: set[str] = set()
        self.results: list[Result] = []
        self.passages: list[str | Citation] = []  # what the user's own tools returned, the latest first
        self.citations: list[Citation] = []
        self.repeats = 0  # turns that held nothing new

    @property
    def names(self) -> list[str]:
        return list(self._toolbox.tools)

    def results_to_show(self) -> list[Result]:
        """A query that failed a check is dropped once a later one replaces it. Its numbers are never shown."""
        kept = [result for result in self.results[:-1] if not result.standing_findings] + self.results[-1:]
        return [replace(result, rows=[]) if result.standing_findings else result for result in kept]

    def set_aside_finding(self, code: str, reason: str) -> str:
        """Keep the last result despite an unconfirmed finding. The user is shown the finding and your reason."""
        last = self.results[-1]
        if not (reason.strip() and any(finding.code == code and not finding.confirmed for finding in last.findings)):
            raise Refused(f"The last result has no unconfirmed finding {code}, or the reason is empty.")
        findings = [replace(f, set_aside=reason) if f.code == code and not f.confirmed else f for f in last.findings]
        self.results[-1] = replace(last, findings=findings)
        return "Set aside."

    def run(self, calls: Sequence[Call]) -> Generator[Event, None, list[Item]]:
        outputs = []
        self.repeats += bool(calls) and all(_signature(call) in self._seen for call in calls)
        for start in range(0, len(calls), _AT_ONCE):
            batch = calls[start : start + _AT_ONCE]
            for call in batch:
                yield Step(_STEPS.get(call.name, f"Calling {shorten(call.name, 40)}"), call.name)
            for call, outcome in zip(batch, self._at_once(batch, start), strict=True):
                if isinstance(outcome, Result):
                    yield from self._keep(outcome)
                    limit = self._settings.model_characters
                    outcome = result_view(outcome, self._settings.model_rows, lambda text: len(text) <= limit)  # noqa: B023
                elif isinstance(outcome, Analysis):
                    for result in outcome.results:
                        yield from self._keep(result)
                    self.passages.insert(0, Citation(outcome.title, None, " ".join([outcome.text, *outcome.notes])))
                    outcome = analysis_view(outcome, self._settings.model_rows, self._settings.model_characters)
                outputs.append(call_output(call, outcome))
        return outputs

    def _keep(self, result: Result) -> Generator[Event, None, None]:
        self.results.append(result)
        if not result.standing_findings:
            yield result
        elif not all(finding.confirmed for finding in result.findings):  # offered only when it can be used
            self._toolbox.add(Tool(self.set_aside_finding))

    def _at_once(self, calls: Sequence[Call], first_number: int) -> list[Result | Analysis | str]:
        running: list[Future[Result | Analysis | str]] = []
        try:
            for number, call in enumerate(calls, first_number):
                running.append(in_background(self._outcome, call, _signature(call) in self._seen, number))
                if call.name != "ask_or_decline":  # the figure check stops repeats of that
                    self._seen.add(_signature(call))
            return [wait_for(future, self._cancel) for future in running]
        except BaseException:  # Ctrl-C reaches only this thread, and the queries must stop too
            self._cancel.cancel()
            wait(running, _STOPPING_SECONDS)
            raise

    def _outcome(self, call: Call, is_repeat: bool, number: int) -> Result | Analysis | str:
        try:
            if is_repeat:
                raise _Mistake("You already made this exact call.", "Use its result, change the call, or decline.")
            if number >= _MOST_IN_A_TURN:
                raise _Mistake(f"At most {_MOST_IN_A_TURN} calls are run in one turn.", "Get it all from one query.")
            value = self._call(call)
        except _Mistake as mistake:
            return str(mistake)
        if isinstance(value, Result | Analysis):
            return value
        if isinstance(value, list) and value and all(isinstance(item, Citation) for item in value):
            self.citations += value
            return citations_view(value)
        text = value if isinstance(value, str) else strict_json.dumps(to_jsonable_python(value, fallback=str))
        if call.name in self._toolbox.extras:
            self.passages.insert(0, text)
        return shorten(text, self._settings.model_characters)

    def _call(self, call: Call) -> object:
        try:
            return self._toolbox.call(call.name, call.arguments, "model")
        except BadCall as error:
            raise _Mistake(error.problem, error.hint) from None
        except (Cancelled, DatabaseError, UsageError, WritableRole):  # the user's to deal with
            raise
        except Refused as error:
            raise _Mistake(f"Refused. {error}", "Correct the call, or decline if the data lacks it.") from None
        except QueryError as error:
            raise _Mistake(str(error), "Correct the SQL and run it again.") from None
        except Exception as error:
            if call.name not in self._toolbox.extras:
                raise
            raise _Mistake(f"{type(error).__name__}: {error}", "Try other arguments, or say that it failed.") from None


def _signature(call: Call) -> str:
    try:
        given = {name: value for name, value in json.loads(call.arguments).items() if value is not None}
        return f"{call.name} {json.dumps(given, sort_keys=True)}"
    except (ValueError, AttributeError):
        return f"{call.name} {call.arguments}"
