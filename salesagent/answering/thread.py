"""One conversation, stored as it goes."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from salesagent.answering import Answering, by_code, route
from salesagent.answering.asked import Asked, Events
from salesagent.answering.conversation import MOST_TURNS, Conversation
from salesagent.cancel import CancelToken
from salesagent.errors import Refused, UsageError
from salesagent.events import Approve, Event, Step
from salesagent.formatting import encodable
from salesagent.history.audit import Audit
from salesagent.history.store import HistoryError
from salesagent.history.threads import Threads
from salesagent.history.turns import Turn
from salesagent.results import Answer


class Thread:
    """Ask it one question at a time."""

    def __init__(self, answering: Answering, threads: Threads, interface: str, resume: str | None = None) -> None:
        self._answering = answering
        self._threads = threads
        self._interface = interface
        self._conversation = Conversation()
        self.id = threads.find(resume).id if resume else secrets.token_hex(5)
        for turn in threads.turns(self.id, MOST_TURNS) if resume else ():
            self._conversation.add(turn)

    @property
    def turns(self) -> list[Turn]:
        """All of them, or with the `history` setting off, those that a follow-up can still build on."""
        return self._threads.turns(self.id) if self._answering.settings.history else self._conversation.turns

    @property
    def last_turn(self) -> Turn:
        """Whether or not it could be stored."""
        return self._conversation.turns[-1]

    def ask(self, question: str, *, cancel: CancelToken | None = None, approve: Approve | None = None) -> Answer:
        return _last(self.events(question, cancel=cancel, approve=approve))

    def events(
        self, question: str, *, cancel: CancelToken | None = None, approve: Approve | None = None
    ) -> Iterator[Event]:
        """Each step and result as it happens, and the answer last."""
        if len(question) > (limit := self._answering.settings.max_question_characters):
            raise Refused(f"The question is longer than {limit:,} characters (max_question_characters). Shorten it.")
        if not (question := encodable(question).strip()):
            raise UsageError('The question is empty. Ask one, such as "What was revenue last month?"')
        yield Step("Reading the question")
        yield from self._turn(question, route.answer, cancel, approve)

    def measure(self, query: Mapping[str, Any], *, cancel: CancelToken | None = None) -> Answer:
        """Answer a `Result.query`, changed as you like. Its `period` and `compare` may be words."""
        return _last(self._turn("A changed reading", lambda asked: by_code.own_query(asked, query), cancel))

    def sql(self, sql: str, *, cancel: CancelToken | None = None) -> Answer:
        """Run a SELECT as a turn of this conversation."""
        return _last(self._turn("My own SQL", lambda asked: by_code.own_sql(asked, sql), cancel))

    def _turn(
        self, question: str, way: Callable[[Asked], Events], cancel: CancelToken | None, approve: Approve | None = None
    ) -> Iterator[Event]:
        audit = Audit(self._threads.store, self._threads.database or "", self._interface, self.id)
        with audit.recording("user", "ask") as call:
            asked = self._answering.asked(question, self._conversation, self._answering.toolbox(audit, cancel, approve))
            outcome = yield from way(asked)
            turn = outcome.with_notices(self._answering.caveats()).turn(asked)
            call.returned(turn.answer)
        self._conversation.add(turn)
        yield self._stored(turn)

    def _stored(self, turn: Turn) -> Answer:
        """Before the answer is shown, so that a kill loses nothing that the user has seen."""
        try:
            if self._answering.settings.history:
                self._threads.add(self.id, turn)
        except HistoryError as error:
            return replace(turn.answer, notices=[*turn.answer.notices, f"This answer was not saved. {error}"])
        return turn.answer


def _last(events: Iterator[Event]) -> Answer:
    *_, answer = events
    assert isinstance(answer, Answer)
    return answer
