"""Takes one question to its answer."""

from collections.abc import Generator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from salesagent.answering.conversation import Conversation, Turn
from salesagent.answering.examples import example_questions
from salesagent.answering.readings import chosen_option, measure_readings, name_options
from salesagent.cancel import CancelToken
from salesagent.checks.running import run_checked
from salesagent.errors import QueryError, QueryTimeout, Refused, WritableRole
from salesagent.events import Event, Step
from salesagent.formatting import capitalized, listing
from salesagent.reader import NotUnderstood, Reader, Understanding, WhichName
from salesagent.results import Answer, Result, Usage
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.measuring import Measurement
from salesagent.spelling import phrase_key
from salesagent.summary import summary_by_code
from salesagent.tools.definition import Tool

if TYPE_CHECKING:
    from salesagent.agent.model import Model
    from salesagent.agent.prose import ProseCheck

_NAME_A_MODEL = (
    "For other questions, name a model: set SALESAGENT_MODEL with OPENAI_API_KEY or OPENAI_BASE_URL, "
    "or AZURE_OPENAI_DEPLOYMENT with AZURE_OPENAI_ENDPOINT."
)
_NO_SALES = "I found no sales in this database. `salesagent init` writes a file in which to define them."
Events = Generator[Event, None, Answer]


@dataclass
class Route:
    """The agent's modules are imported only where there is a model: they load the OpenAI SDK."""

    question: str
    conversation: Conversation
    reader: Reader
    model: "Model | None"
    tools: list[Tool[..., Any]]
    cancel: CancelToken
    usage: Usage = field(default_factory=Usage)

    @property
    def layer(self) -> SemanticLayer:
        return self.reader.layer

    def answer(self) -> Events:
        try:
            answer = yield from self._through_reader()
        except (WritableRole, QueryTimeout):
            raise
        except (NotUnderstood, Refused, QueryError) as problem:
            if self.model:
                return (yield from self._through_agent(self.model))
            if isinstance(problem, QueryError):
                raise
            return self._without_a_model(problem)
        # In the form in which a model would have answered it, for a follow-up that goes to the agent.
        said = answer.text.partition("\n\n")[0] + "".join(f"\n\nSQL:\n{result.sql}" for result in answer.results)
        items = [
            {"type": "message", "role": role, "content": text}
            for role, text in (("user", self.question), ("assistant", said))
        ]
        self.conversation.add(Turn(self.question, items, answer.results))
        return answer

    def _through_agent(self, model: "Model") -> Events:
        from salesagent.agent.loop import Agent

        agent = Agent(model, self.layer, self.tools, self._prose_check(), self.usage, self.cancel)
        answer = yield from agent.answer(self.conversation.history)
        self.conversation.query, self.conversation.options = None, {}
        self.conversation.add(Turn(self.question, agent.items, answer.results))
        return answer

    def _through_reader(self) -> Events:
        conversation, layer = self.conversation, self.layer
        key = phrase_key(self.question)
        if verified := next((v for v in layer.semantics.verified if phrase_key(v.question) == key), None):
            yield Step("Running a verified query", "run_sql")
            result = run_checked(layer.database, verified.sql, self.cancel)
            if findings := result.standing_findings:
                raise Refused(f"The verified query for this question fails a check. {findings[0].message}")
            conversation.query, conversation.options = None, {}
            return (yield from self._worded(result, "This is a verified question of the semantic file."))
        understanding = self._understand()
        yield Step("Measuring", "query_metrics")
        measured, *rivals = measure_readings(layer, understanding.queries, self.cancel)
        if rivals:
            conversation.options = name_options(layer, [measured, *rivals])
            choices = listing(list(conversation.options), "or")
            return Answer("clarify", f"Do you mean {choices}? They give different numbers.", usage=self.usage)
        conversation.query, conversation.options = measured.query, {}
        return (yield from self._from_measurement(measured, understanding.notes))

    def _understand(self) -> Understanding:
        chosen = chosen_option(self.question, self.conversation.options) or self.question
        if not isinstance(chosen, str):
            return Understanding([chosen], [])
        if not self.layer.semantics.metrics:
            raise NotUnderstood(_NO_SALES)
        return self.reader.read(chosen, self.conversation.query, self.cancel)

    def _from_measurement(self, measured: Measurement, liberties: list[str]) -> Events:
        reading = replace(measured.reading, notes=[*liberties, *measured.reading.notes])
        result = replace(measured.result, reading=reading)
        if measured.is_uncovered and measured.is_empty:
            return Answer("declined", summary_by_code([result])[0], usage=self.usage)
        if measured.is_uncovered and measured.query.compare:
            return Answer("declined", " ".join(["One of the periods has no data.", *reading.notes]), usage=self.usage)
        basis = [f"{capitalized(line)}." for line in [*reading.definitions, *measured.standing]]
        return (yield from self._worded(result, " ".join([*basis, self.layer.how_to_change]), not measured.is_empty))

    def _worded(self, result: Result, basis: str, by_model: bool = True) -> Events:
        if self.model and by_model:
            from salesagent.agent.replies import ModelDeclined
            from salesagent.agent.wording import ReadingRejected, word_answer

            yield Step("Asking the model")
            prose = self._prose_check()
            try:
                text = word_answer(self.model, result, prose, self.usage, self.cancel)
            except ReadingRejected:
                raise NotUnderstood from None
            except ModelDeclined as refusal:
                return Answer("declined", str(refusal), usage=self.usage)
            if text:
                yield result
                return Answer("answered", text, [result], self.usage, figures=prose.figures)
        yield result
        summary, figures = summary_by_code([result])
        return Answer("answered", f"{summary}\n\n{basis}", [result], self.usage, figures=figures)

    def _prose_check(self) -> "ProseCheck":
        from salesagent.agent.prose import ProseCheck

        turns = self.conversation.turns
        questions = [*(turn.question for turn in turns), self.question]
        return ProseCheck(questions, [result for turn in turns for result in turn.results])

    def _without_a_model(self, problem: Exception) -> Answer:
        if isinstance(problem, WhichName):
            self.conversation.options = {name: self.question.replace(problem.typed, name, 1) for name in problem.names}
            return Answer("clarify", str(problem))
        examples = "".join(f"\n  {question}" for question in example_questions(self.layer))
        offer = f"\n\nWith no model I can answer questions like:{examples}" if examples else ""
        return Answer("declined", f"{problem}{offer}\n\n{_NAME_A_MODEL}")
