"""The tool that takes a whole question from another agent. Its docstring is what that agent's model reads."""

import threading
from dataclasses import dataclass

from salesagent.analyst import Analyst
from salesagent.answering.thread import Thread
from salesagent.errors import Refused
from salesagent.history.threads import NoSuchThread
from salesagent.results import Answer
from salesagent.tools.toolbox import Toolbox

_MOST_OPEN = 100


class OpenThreads:
    """The latest are held, so that follow-ups also work with the `history` setting off."""

    def __init__(self, analyst: Analyst) -> None:
        self._analyst = analyst
        self._lock = threading.Lock()
        self._open: dict[str, tuple[Thread, threading.Lock]] = {}

    def get(self, name: str | None) -> tuple[Thread, threading.Lock]:
        """With the lock that keeps it to one question at a time."""
        with self._lock:
            try:
                if name == "last":  # which may be somebody else's
                    raise NoSuchThread
                found = self._open.pop(name or "", None) or (self._analyst.thread(name), threading.Lock())
            except NoSuchThread:
                raise Refused("There is no such thread. Give an earlier answer's, or none to start one.") from None
            self._open = dict([*self._open.items(), (found[0].id, found)][-_MOST_OPEN:])
            return found


@dataclass(frozen=True)
class Asking:
    threads: OpenThreads
    toolbox: Toolbox

    def ask(self, question: str, thread: str | None = None) -> Answer:
        """Answer a business question in plain words, such as `Top 5 customers last quarter`, with checked figures.
        thread: that of an earlier answer, for a follow-up or for the reply to a question back.
        """
        conversation, lock = self.threads.get(thread)
        self.toolbox.audit.thread = conversation.id
        if not lock.acquire(blocking=False):
            raise Refused("That thread is still answering. Wait for it, or ask without a thread.")
        try:
            return conversation.ask(question, cancel=self.toolbox.cancel)
        finally:
            lock.release()
