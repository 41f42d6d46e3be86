"""The conversations in use, kept in memory: a chart needs no reload, and with `history` off they are nowhere else."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from salesagent.analyst import Analyst
from salesagent.answering.thread import Thread
from salesagent.history.store import HistoryError
from salesagent.history.threads import NoSuchThread
from salesagent.results import Answer, Result
from salesagent.web.replies import NotFound, Occupied

_MOST_OPEN = 100
_MOST_CELLS = 1_000_000
_STOPPING_SECONDS = 1  # a question that was just stopped may not have ended yet
_GONE = "There is no such conversation about this data. It may have been deleted."


@dataclass
class OpenThread:
    thread: Thread
    exchanges: list[tuple[str, Answer]] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)
    cells: int = 0

    def add(self, question: str, answer: Answer) -> None:
        self.exchanges.append((question, answer))
        self.cells += sum(len(result.rows) * len(result.columns) for result in answer.results)

    def exchange(self, turn: int) -> tuple[str, Answer]:
        if turn >= len(self.exchanges):
            raise NotFound(f"This conversation has no turn {turn}. They count from 0.")
        return self.exchanges[turn]

    def result(self, turn: int, index: int) -> Result:
        _, answer = self.exchange(turn)
        if answer.status != "answered" or not -len(answer.results) <= index < len(answer.results):
            raise NotFound("That answer has no such table.")
        return answer.results[index]

    def place(self, turn: int) -> int:
        """In `Thread.turns`, which lacks the oldest ones when `history` is off, and any that could not be saved."""
        _, answer = self.exchange(turn)
        place, turns = turn - len(self.exchanges), self.thread.turns
        if -place > len(turns) or turns[place].answer.text != answer.text:
            raise NotFound("That answer was not kept. Ask the question again.")
        return place


class Conversations:
    """Those about one database. Safe to share between threads."""

    def __init__(self, analyst: Analyst) -> None:
        self._analyst = analyst
        self._lock = threading.Lock()
        self._open: dict[str, OpenThread] = {}  # the last one used comes last
        self._working: set[object] = set()

    @property
    def are_working(self) -> bool:
        return bool(self._working)

    def open(self, thread: str) -> OpenThread:
        known = self._open.get(thread)
        try:
            if known and (known.lock.locked() or not self._is_behind(known)):
                return self._kept(known)
            opened = OpenThread(self._analyst.thread(thread))
        except NoSuchThread:
            self._forget(thread)
            raise NotFound(_GONE) from None
        for turn in self._analyst.history.turns(opened.thread.id):
            opened.add(turn.question, turn.answer)
        return self._kept(opened)

    def title(self, opened: OpenThread) -> str:
        with suppress(NoSuchThread, HistoryError):
            return self._analyst.history.find(opened.thread.id).title
        return opened.exchange(0)[0]

    def take_turn(self, thread: str | None, answering: Callable[[Thread], Answer]) -> tuple[OpenThread, int]:
        opened = self.open(thread) if thread else OpenThread(self._analyst.thread())
        if not opened.lock.acquire(timeout=_STOPPING_SECONDS):
            raise Occupied("This conversation is still working on a question. Wait for it, or start another.")
        self._working.add(opened.lock)
        try:
            answer = answering(opened.thread)
            opened.add(opened.thread.last_turn.question, answer)
            return self._kept(opened), len(opened.exchanges) - 1
        finally:
            self._working.discard(opened.lock)
            opened.lock.release()

    def delete(self, thread: str) -> None:
        opened = self.open(thread)
        if opened.lock.locked():
            raise Occupied("This conversation is still working on a question. Stop that first.")
        with suppress(NoSuchThread):
            self._analyst.history.delete(opened.thread.id)
        self._forget(opened.thread.id)

    def _is_behind(self, known: OpenThread) -> bool:
        """`salesagent chat` may have gone on with it."""
        with suppress(HistoryError):
            analyst = self._analyst
            return analyst.settings.history and analyst.history.find(known.thread.id).turns > len(known.exchanges)
        return False

    def _kept(self, opened: OpenThread) -> OpenThread:
        with self._lock:
            self._open.pop(opened.thread.id, None)
            idle = [key for key, other in self._open.items() if not other.lock.locked()]
            while idle and (len(self._open) >= _MOST_OPEN or sum(o.cells for o in self._open.values()) > _MOST_CELLS):
                del self._open[idle.pop(0)]
            self._open[opened.thread.id] = opened
        return opened

    def _forget(self, thread: str) -> None:
        with self._lock:
            self._open.pop(thread, None)
