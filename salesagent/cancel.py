"""Stopping work from another thread."""

from salesagent.errors import Cancelled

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
