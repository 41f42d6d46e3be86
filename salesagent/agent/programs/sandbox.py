"""Runs a model's Python in pydantic-monty: another process, with no files, network or environment."""

import json
import os
import signal
import time
from collections.abc import Callable, Mapping
from concurrent.futures import wait
from contextlib import suppress
from datetime import date, datetime
from functools import partial
from typing import Any

import pydantic_monty as monty

from salesagent.agent.mistakes import Mistake
from salesagent.cancel import CancelToken, in_background, wait_for

COMPUTING_SECONDS = 5
SECONDS = 120  # with its calls, but without those that wait for a person
_MEMORY_BYTES = 200_000_000
_MOST_CHARACTERS = 200_000  # of what it prints, returns, or passes to a tool
_MOST_PAUSES = 2_000  # beyond the limit on calls, for a program that ignores its errors
_HINT = "Correct the program. It has a subset of Python's standard library, and no files or network."

Function = Callable[[list[Any], dict[str, Any]], object]  # of positional and named arguments


class Sandbox:
    """For one program."""

    def __init__(self, functions: Mapping[str, Function], untimed: set[str], cancel: CancelToken) -> None:
        self._functions, self._untimed, self._cancel = functions, untimed, cancel
        self._deadline = time.monotonic() + SECONDS
        self._awaited: dict[int, Any] = {}
        self._worker: int | None = None

    def run(self, code: str, today: date) -> str:
        """What it printed, then its last expression. Raises `Mistake`."""
        printed = monty.CollectString(_MOST_CHARACTERS)
        limits = monty.ResourceLimits(
            max_feed_duration_secs=COMPUTING_SECONDS, max_memory=_MEMORY_BYTES, max_suspensions=_MOST_PAUSES
        )
        policy = monty.OSPolicy(sleep="zero", datetime=datetime(today.year, today.month, today.day))
        try:
            with monty.Monty(min_processes=0) as pool, pool.checkout(limits=limits, os_policy=policy) as session:
                self._worker = session.worker_pid
                state = self._compute(lambda: session.feed_start(code, print_callback=printed))
                while not isinstance(state, monty.MontyComplete):
                    state = self._compute(self._continuation(state))
                value = state.output
        except TimeoutError:
            raise Mistake(f"The program was stopped after {SECONDS:g} s.", "Make fewer or quicker calls.") from None
        except monty.MontyError as error:
            problem = error.display() if isinstance(error, monty.MontyRuntimeError | monty.MontySyntaxError) else error
            raise Mistake(str(problem)[-600:], _HINT) from None
        return (
            f"{printed.output}{'' if value is None else value if isinstance(value, str) else _as_json(value)}".strip()
        )

    def _continuation(self, state: Any) -> Callable[[], Any]:
        if isinstance(state, monty.FutureSnapshot):
            return lambda: state.resume({call_id: self._awaited.pop(call_id) for call_id in state.pending_call_ids})
        if isinstance(state, monty.NameLookupSnapshot) and state.variable_name in self._functions:
            return partial(state.resume, value=_stand_in(state.variable_name))
        is_call = isinstance(state, monty.FunctionSnapshot) and not state.is_os_function
        if not is_call or state.function_name not in self._functions:
            return state.resume_auto  # type: ignore[no-any-return]  # which refuses it
        outcome: Any
        try:
            outcome = {"return_value": self._call(state.function_name, state.args, state.kwargs)}
        except Mistake as mistake:
            outcome = {"exception": RuntimeError(mistake.problem)}
        if state.allow_eager_await:  # models write `await` out of habit
            self._awaited[state.call_id], outcome = outcome, {"future": ...}
        return lambda: state.resume(outcome)

    def _call(self, name: str, *arguments: object) -> object:
        started = time.monotonic()
        future = in_background(self._functions[name], *json.loads(_as_json(arguments)))
        if name not in self._untimed:
            return wait_for(future, self._cancel, self._deadline - started)
        try:
            return wait_for(future, self._cancel)
        finally:
            self._deadline += time.monotonic() - started

    def _compute(self, step: Callable[[], Any]) -> Any:
        self._cancel.check()
        if time.monotonic() > self._deadline:
            raise TimeoutError
        future = in_background(step)
        try:
            return wait_for(future, self._cancel)
        finally:
            if not future.done() and self._worker:  # nothing else interrupts it
                with suppress(OSError):
                    os.kill(self._worker, signal.SIGTERM)
                wait([future], COMPUTING_SECONDS)


def _stand_in(name: str) -> Callable[[], None]:
    """Lets a program use a tool as a value. A call of it comes back here under this name."""

    def function() -> None: ...

    function.__name__ = name
    return function


def _as_json(value: object) -> str:
    """Piece by piece, since a small value whose parts are shared can have an endless text."""
    pieces, size = [], 0
    try:
        for piece in json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_other).iterencode(value):
            pieces.append(piece)
            if (size := size + len(piece)) > _MOST_CHARACTERS:
                raise ValueError("it is too long")
    except (TypeError, ValueError, RecursionError) as error:
        raise Mistake(f"A value cannot leave the program: {error}.", "Use a little plain data, as in JSON.") from None
    return "".join(pieces)


def _other(value: Any) -> object:
    if isinstance(value, date):
        return value.isoformat()
    return float(value) if hasattr(value, "__float__") else list(value)
