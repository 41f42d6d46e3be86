"""A question on its way, and what comes of it."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from salesagent.answering.conversation import Conversation
from salesagent.cancel import CancelToken
from salesagent.database.sensitive import without_secrets
from salesagent.events import Event
from salesagent.history.turns import Turn
from salesagent.reader import Reader
from salesagent.results import Answer
from salesagent.semantics.layer import SemanticLayer
from salesagent.tools.extras import Extras
from salesagent.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from salesagent.agent.model import Model


@dataclass(frozen=True)
class Asked:
    """A question, with all that it takes to answer it."""

    question: str  # as it is meant: a reply such as "2" gives way to the question that it settles
    conversation: Conversation
    reader: Reader
    model: "Model | None"
    toolbox: Toolbox
    extras: Extras

    @property
    def layer(self) -> SemanticLayer:
        return self.toolbox.layer

    @property
    def cancel(self) -> CancelToken:
        return self.toolbox.cancel

    def unanswered(self, answer: Answer, options: Mapping[str, dict[str, Any] | str]) -> "Outcome":
        """A question that gets no answer does not end what a follow-up can build on."""
        return Outcome(answer, self.conversation.basis, dict(options))


@dataclass(frozen=True)
class Outcome:
    """An answer, and what the next question starts from. `Turn` describes the fields."""

    answer: Answer
    query: dict[str, Any] | None = None
    options: dict[str, dict[str, Any] | str] = field(default_factory=dict)
    items: list[dict[str, Any]] | None = None  # None where no agent took part
    is_asked: bool = True
    described: str = ""  # stands for the question, where the user gave a query

    def with_notices(self, notices: list[str]) -> "Outcome":
        return replace(self, answer=replace(self.answer, notices=[*self.answer.notices, *notices]))

    def turn(self, asked: Asked) -> Turn:
        question, layer = self.described or asked.question, asked.layer
        answer = replace(
            self.answer, usage=asked.toolbox.audit.usage, source=layer.database.label, options=list(self.options)
        )
        items = _exchange(question, answer) if self.items is None else self.items
        return Turn(question, answer, layer.calendar.today, items, self.query, self.options, self.is_asked)


Events = Generator[Event, None, Outcome]


def _exchange(question: str, answer: Answer) -> list[dict[str, Any]]:
    """As a model would have answered, for a follow-up that goes to the agent. Code's words may quote any cell."""
    said = answer.text.partition("\n\n")[0] + "".join(f"\n\nSQL:\n{r.sql}" for r in answer.results[-1:] if r.sql)
    return [
        {"type": "message", "role": role, "content": text}
        for role, text in (("user", question), ("assistant", without_secrets(said)))
    ]
