"""Stopping work from another thread."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from typing import TypeVar

from salesagent.errors import Cancelled

T = TypeVar("T")

# How often a wait looks at its token: quick to a person, and too rare to cost anything.
POLL_SECONDS = 0.05


class CancelToken:
    """Call `cancel()` from any thread to stop the question or query that was given this token."""

    def __init__(self, parent: "CancelToken | None" = None) -> None:
        self._parent = parent
        self._cancelled = False

    def cancel(self) -> None:
        self._cancelled = True

    @property
    def cancelled(self) -> bool:
        return self._cancelled or (self._parent is not None and self._parent.cancelled)

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled


def in_background(function: Callable[..., T], *arguments: object) -> "Future[T]":
    """On a thread that does not keep the process alive, unlike a pool's."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    # In the caller's context, so that its queries stay in the caller's snapshot.
    threading.Thread(target=copy_context().run, args=[run], name="salesagent-worker", daemon=True).start()
    return future


def wait_for(future: "Future[T]", cancel: CancelToken, seconds: float = math.inf) -> T:
    """Raises `Cancelled` or `TimeoutError` without waiting for the work to end."""
    deadline = time.monotonic() + seconds
    while not wait([future], POLL_SECONDS).done:
        cancel.check()
        if time.monotonic() > deadline:
            raise TimeoutError
    return future.result()
