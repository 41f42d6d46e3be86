"""Runs the model's tool calls. Whatever it can repair goes back to it as data."""

import json
from collections import Counter
from collections.abc import Generator, Sequence
from concurrent.futures import wait
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from salesagent import strict_json
from salesagent.agent.replies import Call, Item, call_output
from salesagent.cancel import CancelToken, in_background, wait_for
from salesagent.database.sensitive import without_secrets
from salesagent.errors import Cancelled, DatabaseError, QueryError, Refused, UsageError, WritableRole, redact
from salesagent.events import Event, Step
from salesagent.formatting import shorten
from salesagent.results import Result
from salesagent.settings import Settings
from salesagent.tools.definition import Tool
from salesagent.tools.views import result_view

_AT_ONCE = 8
_MOST_IN_A_TURN = 32
_STOPPING_SECONDS = 3
_STEPS = {"describe_schema": "Reading the schema", "run_sql": "Running a query", "query_metrics": "Measuring"}


class Calls:
    """Those of one question."""

    def __init__(self, tools: Sequence[Tool[..., Any]], settings: Settings, cancel: CancelToken) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self._settings = settings
        self._cancel = cancel
        self._seen: Counter[str] = Counter()
        self.results: list[Result] = []
        self.repeats = 0  # turns that held nothing new

    def run(self, calls: Sequence[Call]) -> Generator[Event, None, list[Item]]:
        outputs = []
        self.repeats += all(self._seen[_signature(call)] for call in calls)
        for start in range(0, len(calls), _AT_ONCE):
            batch, running = calls[start : start + _AT_ONCE], []
            for call in batch:
                yield Step(_STEPS.get(call.name, f"Calling {shorten(call.name, 40)}"), call.name)
            try:
                for index, call in enumerate(batch, start):
                    running.append(in_background(self._outcome, call, self._seen[_signature(call)] > 0, index))
                    self._seen[_signature(call)] += 1
                outcomes = [wait_for(future, self._cancel) for future in running]
            except BaseException:  # Ctrl-C reaches only this thread, and the queries must stop too
                self._cancel.cancel()
                wait(running, _STOPPING_SECONDS)
                raise
            for call, outcome in zip(batch, outcomes, strict=True):
                if isinstance(outcome, Result):
                    self.results.append(outcome)
                    yield outcome
                    outcome = result_view(
                        outcome, self._settings.model_rows, lambda text: len(text) <= self._settings.model_characters
                    )
                outputs.append(call_output(call, outcome))
        return outputs

    def _outcome(self, call: Call, is_repeat: bool, index: int) -> Result | str:
        if not (tool := self._tools.get(call.name)):
            return _error(f"There is no tool {shorten(call.name, 80)}.", f"Use one of: {', '.join(self._tools)}.")
        if is_repeat:
            return _error("You already made this exact call.", "Use its result, change the call, or decline.")
        if index >= _MOST_IN_A_TURN:
            return _error(f"At most {_MOST_IN_A_TURN} calls are run in one turn.", "Get it all from one query.")
        try:
            arguments = tool.read_arguments(call.arguments)
        except ValidationError as error:
            problems = "; ".join(
                f"{'.'.join(map(str, p['loc'])) or 'arguments'}: {p['msg']}" for p in error.errors()[:5]
            )
            return _error(f"Bad arguments. {problems}", "Send one complete JSON object that follows the tool's schema.")
        try:
            value = tool(**arguments)
        except (Cancelled, DatabaseError, UsageError, WritableRole):  # the user's to deal with
            raise
        except Refused as error:
            hint = (
                "Correct the call, or use run_sql."
                if call.name == "query_metrics"
                else "Correct it; describe_schema has the names."
            )
            return _error(f"Refused. {error}", hint)
        except QueryError as error:
            return _error(str(error), "Correct the SQL and run it again.")
        except Exception as error:  # a user's own tool
            return _error(f"{type(error).__name__}: {error}", "Try other arguments, or tell the user that it failed.")
        if isinstance(value, Result):
            return value
        text = value if isinstance(value, str) else strict_json.dumps(to_jsonable_python(value, fallback=str))
        return shorten(text, self._settings.model_characters)


def _error(problem: str, hint: str) -> str:
    # An engine's message can quote a value from the data.
    return strict_json.dumps({"error": shorten(without_secrets(redact(problem)), 1_000), "hint": hint})


def _signature(call: Call) -> str:
    try:
        given = {name: value for name, value in json.loads(call.arguments).items() if value is not None}
        return f"{call.name} {json.dumps(given, sort_keys=True)}"
    except (ValueError, AttributeError):
        return f"{call.name} {call.arguments}"
