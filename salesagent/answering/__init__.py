"""The way of a question: through the reader if it understands all of it, and otherwise through the agent."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from salesagent.answering.conversation import Conversation
from salesagent.answering.route import Route
from salesagent.cancel import CancelToken
from salesagent.errors import Refused, UsageError
from salesagent.events import Event, Step
from salesagent.reader import Reader
from salesagent.semantics.opening import LayerSource
from salesagent.settings import Settings
from salesagent.tools.definition import Tool

if TYPE_CHECKING:
    from salesagent.agent.model import Model

__all__ = ["Answering", "Conversation"]


class Answering:
    """Holds what questions share. Safe to use from several threads."""

    def __init__(self, layers: LayerSource, settings: Settings, tools: list[Tool[..., Any]], credential: Any) -> None:
        self._layers = layers
        self._settings = settings
        self._tools = tools
        self._credential = credential
        self._lock = threading.Lock()
        self._model: Model | None = None
        self._reader: Reader | None = None

    def events(self, question: str, conversation: Conversation, cancel: CancelToken | None) -> Iterator[Event]:
        """The last event is the answer."""
        if len(question) > (limit := self._settings.max_question_characters):
            raise Refused(f"The question is longer than {limit:,} characters (max_question_characters). Shorten it.")
        # Bytes that a terminal could not decode would break the request.
        if not (question := question.encode(errors="replace").decode().strip()):
            raise UsageError('The question is empty. Ask one, such as "What was revenue last month?"')
        cancel = CancelToken(cancel)
        yield Step("Reading the question")
        layer = self._layers.current(cancel)
        with self._lock:
            if not self._reader or self._reader.layer is not layer:
                self._reader = Reader(layer)
            if self._settings.names_a_model and not self._model:
                from salesagent.agent.model import Model

                self._model = Model(self._settings, self._credential)
            route = Route(question, conversation, self._reader, self._model, self._tools, cancel)
        answer = yield from route.answer()
        yield replace(answer, source=layer.database.label)

    def close(self) -> None:
        if self._model:
            self._model.close()
