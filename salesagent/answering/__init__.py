"""The way of a question: through the reader if it understands all of it, and otherwise through the agent."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from salesagent.answering import route
from salesagent.answering.asked import Asked
from salesagent.answering.conversation import Conversation
from salesagent.cancel import CancelToken
from salesagent.events import Approve
from salesagent.history.audit import Audit
from salesagent.reader import Reader
from salesagent.results import Answer
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.opening import LayerSource
from salesagent.settings import Settings
from salesagent.tools.extras import Extras
from salesagent.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from salesagent.agent.model import Model


class Answering:
    """Holds what questions share. Safe to use from several threads."""

    def __init__(
        self,
        layers: LayerSource,
        settings: Settings,
        extras: Extras,
        approve: Approve | None,
        credential: Any,
        caveats: Callable[[], list[str]],
    ) -> None:
        self.settings = settings
        self.caveats = caveats  # how an imported file was read, which every answer carries
        self._layers = layers
        self._extras = extras
        self._approve = approve
        self._credential = credential
        self._lock = threading.Lock()
        self._model: Model | None = None
        self._reader: Reader | None = None

    def model(self) -> "Model | None":
        with self._lock:
            if self.settings.names_a_model and not self._model:
                from salesagent.agent.model import Model

                self._model = Model(self.settings, self._credential)
            return self._model

    def reader(self, cancel: CancelToken | None) -> Reader:
        return self._reader_of(self._layers.current(cancel))

    def _reader_of(self, layer: SemanticLayer) -> Reader:
        with self._lock:
            if not self._reader or self._reader.layer is not layer:
                self._reader = Reader(layer)
            return self._reader

    def toolbox(self, audit: Audit, cancel: CancelToken | None, approve: Approve | None = None) -> Toolbox:
        cancel = CancelToken(cancel)
        return Toolbox(
            self._layers.current(cancel), self._extras.local(cancel), audit, cancel, approve or self._approve
        )

    def asked(self, question: str, conversation: Conversation, toolbox: Toolbox) -> Asked:
        return Asked(question, conversation, self._reader_of(toolbox.layer), self.model(), toolbox, self._extras)

    def alone(self, question: str, within: Toolbox) -> Answer:
        """For a report: it is no turn of any conversation, and has the limits of one question to itself."""
        audit = Audit(within.audit.store, within.audit.database, within.audit.interface)
        with audit.recording("report", "ask") as call:
            events = route.answer(self.asked(question, Conversation(), self.toolbox(audit, within.cancel)))
            try:
                while True:
                    next(events)
            except StopIteration as done:
                answer: Answer = done.value.answer
            call.returned(answer)
        return answer

    def close(self) -> None:
        self._extras.close()
