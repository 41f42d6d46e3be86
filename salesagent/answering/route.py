"""Takes one question to its answer."""

import threading
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from salesagent.answering.conversation import Conversation, Turn
from salesagent.answering.examples import example_questions
from salesagent.answering.readings import chosen_option, measure_readings, name_options
from salesagent.answering.summary import describe_rows, summarize
from salesagent.cancel import CancelToken
from salesagent.errors import QueryError, QueryTimeout, Refused, UsageError, WritableRole
from salesagent.events import Event, Step
from salesagent.formatting import listing
from salesagent.reader import NotUnderstood, Reader, Understanding
from salesagent.reader.names import WhichName
from salesagent.results import Answer, Result, Usage
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.measuring import Measurement
from salesagent.semantics.opening import LayerSource
from salesagent.settings import Settings
from salesagent.spelling import phrase_key
from salesagent.tools.definition import Tool

if TYPE_CHECKING:
    from salesagent.agent.model import Model

_NAME_A_MODEL = (
    "For other questions, name a model: set SALESAGENT_MODEL with OPENAI_API_KEY or OPENAI_BASE_URL, "
    "or AZURE_OPENAI_DEPLOYMENT with AZURE_OPENAI_ENDPOINT."
)
Events = Generator[Event, None, Answer]


class Answering:
    """Safe to share between threads."""

    def __init__(
        self,
        layers: LayerSource,
        settings: Settings,
        tools: Sequence[Tool[..., Any]],
        azure_credential: Any,
        is_demo: bool,
    ) -> None:
        self._layers = layers
        self._settings = settings
        self._tools = tools
        self._azure_credential = azure_credential
        self._is_demo = is_demo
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
        answer = yield from _Question(self, question, conversation, layer, cancel).answer()
        yield replace(answer, source=layer.database.label)

    def model(self) -> "Model | None":
        with self._lock:
            if self._settings.names_a_model and not self._model:
                from salesagent.agent.model import Model
                from salesagent.agent.providers import choose_provider

                self._model = Model(choose_provider(self._settings, self._azure_credential), self._settings)
            return self._model

    def close(self) -> None:
        if self._model:
            self._model.close()

    def reader(self, layer: SemanticLayer) -> Reader:
        with self._lock:
            if not self._reader or self._reader.layer is not layer:
                self._reader = Reader(layer)
            return self._reader


class _Question:
    def __init__(
        self, answering: Answering, text: str, conversation: Conversation, layer: SemanticLayer, cancel: CancelToken
    ) -> None:
        self._answering = answering
        self._text = text
        self._conversation = conversation
        self._layer = layer
        self._cancel = cancel
        self._usage = Usage()
        self._model = answering.model()

    def answer(self) -> Events:
        conversation = self._conversation
        try:
            if answer := (yield from self._through_reader()):
                self._remember(answer)
                return answer
        except (WritableRole, QueryTimeout):
            raise
        except (NotUnderstood, Refused, QueryError) as problem:
            if not self._model:
                if isinstance(problem, QueryError):
                    raise
                return self._without_a_model(problem)
        from salesagent.agent.loop import Agent

        assert self._model
        agent = Agent(self._model, self._layer, self._answering._tools, self._usage, self._cancel)
        answer = yield from agent.answer(self._text, conversation.history)
        conversation.query, conversation.options = None, {}
        conversation.add(Turn(agent.items, answer.results))
        return answer

    def _through_reader(self) -> Generator[Event, None, Answer | None]:
        """None if the model rejects the reading."""
        conversation, layer = self._conversation, self._layer
        key = phrase_key(self._text)
        if verified := next((v for v in layer.semantics.verified if phrase_key(v.question) == key), None):
            yield Step("Running a verified query", "run_sql")
            result = layer.database.run(verified.sql, self._cancel)
            conversation.query, conversation.options = None, {}
            return (yield from self._worded(result, describe_rows(result)))
        understanding = self._understand()
        yield Step("Measuring", "query_metrics")
        measurements = measure_readings(layer, understanding.queries, self._cancel)
        if len(measurements) > 1:
            conversation.options = name_options(layer, measurements)
            choices = listing(list(conversation.options), "or")
            return Answer("clarify", f"Do you mean {choices}? They give different numbers.", usage=self._usage)
        measured = _with_notes(measurements[0], understanding.notes)
        conversation.query, conversation.options = measured.plan.query, {}
        summary = summarize(measured, self._answering._is_demo)
        if measured.uncovered and (measured.empty or measured.plan.query.compare):
            why = summary if measured.empty else f"There is nothing to compare with. {' '.join(measured.reading.notes)}"
            return Answer("declined", why, usage=self._usage)
        reading = measured.reading
        basis = f"{' '.join(f'{line[0].upper()}{line[1:]}.' for line in [*reading.definitions, *measured.standing])} {layer.how_to_change}"
        return (yield from self._worded(measured.result, f"{summary}\n\n{basis}", by_model=not measured.empty))

    def _understand(self) -> Understanding:
        conversation = self._conversation
        if chosen := chosen_option(self._text, conversation.options):
            return Understanding([chosen], [])
        if not self._layer.semantics.metrics:
            raise NotUnderstood(
                "I found no sales in this database. `salesagent init` writes a file in which to define them."
            )
        return self._answering.reader(self._layer).read(self._text, conversation.query, self._cancel)

    def _worded(self, result: Result, summary: str, by_model: bool = True) -> Generator[Event, None, Answer | None]:
        text: str | None = summary
        if self._model and by_model:
            from salesagent.agent.replies import ModelDeclined
            from salesagent.agent.wording import word_answer

            yield Step("Asking the model")
            try:
                text = word_answer(
                    self._model, self._text, result, self._layer.database.settings.model_rows, self._usage, self._cancel
                )
            except ModelDeclined as refusal:
                return Answer("declined", str(refusal), usage=self._usage)
        if text is None:
            return None
        yield result
        return Answer("answered", text, [result], self._usage)

    def _without_a_model(self, problem: Exception) -> Answer:
        if isinstance(problem, WhichName):
            return Answer("clarify", str(problem))
        examples = "".join(f"\n  {question}" for question in example_questions(self._layer))
        offer = f"\n\nWith no model I can answer questions like:{examples}" if examples else ""
        return Answer("declined", f"{problem}{offer}\n\n{_NAME_A_MODEL}")

    def _remember(self, answer: Answer) -> None:
        """In the form in which a model would have answered it, for a follow-up that goes to the agent."""
        sql = "".join(f"\n\nSQL:\n{result.sql}" for result in answer.results)
        said = [("user", self._text), ("assistant", answer.text.partition("\n\n")[0] + sql)]
        self._conversation.add(
            Turn([{"type": "message", "role": role, "content": text} for role, text in said], answer.results)
        )


def _with_notes(measured: Measurement, notes: list[str]) -> Measurement:
    reading = replace(measured.reading, notes=[*notes, *measured.reading.notes])
    return replace(measured, reading=reading, result=replace(measured.result, reading=reading))
