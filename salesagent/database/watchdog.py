"""Stops a running statement when its time is up or its token is cancelled."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

from salesagent.cancel import POLL_SECONDS, CancelToken
from salesagent.errors import QueryTimeout


class Watchdog:
    def __init__(self, interrupt: Callable[[], None], seconds: float, cancel: CancelToken) -> None:
        self._interrupt = interrupt
        self._seconds = seconds
        self._cancel = cancel
        self._deadline = time.monotonic() + seconds
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="salesagent-watchdog", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self._thread.join()  # so that a late interrupt cannot hit the connection's next query

    def check(self) -> None:
        self._cancel.check()
        if time.monotonic() >= self._deadline:
            raise QueryTimeout(
                f"The query was stopped after {self._seconds:g} s. "
                "Narrow it and check its joins, or raise the query_timeout setting."
            )

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The time that a reader spends on the rows is not the query's."""
        left, self._deadline = self._deadline - time.monotonic(), float("inf")
        yield
        self._deadline = time.monotonic() + left

    def _watch(self) -> None:
        # It keeps at it, because an interrupt that falls between two fetches is lost.
        while not self._finished.wait(min(POLL_SECONDS, max(self._deadline - time.monotonic(), POLL_SECONDS / 10))):
            if self._cancel.cancelled or time.monotonic() >= self._deadline:
                self._interrupt()
