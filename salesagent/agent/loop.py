"""The loop: ask the model, run the tools that it calls, and ask again until it answers."""

from collections.abc import Generator, Sequence
from typing import Literal

from salesagent.agent.calls import Calls
from salesagent.agent.model import Model
from salesagent.agent.offer import Offer
from salesagent.agent.prompts import prompt
from salesagent.agent.prose import ProseCheck
from salesagent.agent.replies import Item, ModelDeclined, Reply, message
from salesagent.events import Event, Step
from salesagent.results import Answer, Status
from salesagent.summary import summary_by_code
from salesagent.tools.definition import Tool
from salesagent.tools.schema import SchemaBrowser
from salesagent.tools.toolbox import Toolbox

Ending = tuple[Status, str]

_REPEATS = "The model kept repeating the same call, so I stopped it. Try other words."
_WRITES_CALLS = "The model wrote its tool calls as text, so nothing was run. Use one that supports tool calling."
_INVENTS = "The model gave figures that no query backs, so I am not showing them. Try other words."
_TOO_LONG = "The model reached no answer within the limit of {} requests (max_requests). Try a narrower question."


class Agent:
    """Answers one question."""

    def __init__(self, model: Model, toolbox: Toolbox, prose: ProseCheck) -> None:
        self._model = model
        self._layer = toolbox.layer
        self._prose = prose
        self._usage = toolbox.audit.usage
        self._cancel = toolbox.cancel
        toolbox.add(Tool(self.ask_or_decline))
        self._offer = Offer(toolbox, prose.questions[-1])
        self._calls = Calls(toolbox, model.settings)
        self._proposed: Ending | None = None
        self._wrote_a_call = False
        self.items = [message("user", prose.questions[-1])]  # of this question, for a follow-up to replay

    def ask_or_decline(self, status: Literal["clarify", "declined"], message: str) -> str:
        """Ask the user back, or say why the data cannot answer."""
        self._proposed = (status, message)
        return "Noted."

    def answer(self, history: Sequence[Item]) -> Generator[Event, None, Answer]:
        try:
            status, text = yield from self._converse(history)
        except ModelDeclined as refusal:
            status, text = "declined", str(refusal)
        results = self._calls.results_to_show()
        return Answer(status, text, results, self._usage, figures=self._prose.figures, citations=self._prose.citations)

    def _converse(self, history: Sequence[Item]) -> Generator[Event, None, Ending]:
        layer, model, calls = self._layer, self._model, self._calls
        instructions = prompt("agent", engine=layer.database.dialect.title, today=f"{layer.calendar.today:%A %Y-%m-%d}")
        yield Step("Reading the schema")
        # In a message, and not in the instructions: it holds text from the database.
        overview = SchemaBrowser(layer, self._cancel).overview(" ".join(self._prose.questions[-3:]))
        opening = [message("user", f"<database>\n{overview}\n</database>"), *history]
        self._offer.load(item["name"] for item in history if item.get("type") == "function_call")
        while self._usage.requests < model.settings.max_requests:
            yield Step("Asking the model")
            body = model.body(instructions, opening + self.items, self._offer.definitions())
            reply = model.respond(body, self._usage, self._cancel)
            self.items += reply.items
            self._offer.load(call.name for call in reply.calls)
            self.items += yield from calls.run(reply.calls)
            if ending := self._after_calls() if reply.calls else self._after_text(reply):
                return ending
        return "declined", _TOO_LONG.format(model.settings.max_requests)

    def _after_calls(self) -> Ending | None:
        if proposed := self._proposed:
            self._proposed = None
            return self._checked(*proposed)
        return (self._standing_finding() or ("declined", _REPEATS)) if self._calls.repeats > 1 else None

    def _after_text(self, reply: Reply) -> Ending | None:
        has_data = self._calls.results or self._prose.earlier
        if reply.has_call_as_text(self._calls.names) or (reply.is_sql and not has_data):
            if self._wrote_a_call:
                return "declined", _WRITES_CALLS
            self._wrote_a_call = True
            self.items.append(
                message("user", "You wrote a tool call or SQL as text, so nothing ran. Make a real call.")
            )
            return None
        return (self._standing_finding() or self._checked("answered", reply.text)) if reply.text else None

    def _standing_finding(self) -> Ending | None:
        """The model has had the finding, and has not repaired the query."""
        if findings := self._calls.results and self._calls.results[-1].standing_findings:
            causes = " ".join(finding.message for finding in findings)
            return "declined", f"I cannot give this number, because the query for it failed a check. {causes}"
        return None

    def _checked(self, status: Status, text: str) -> Ending | None:
        results = self._calls.results_to_show()
        if not (objection := self._prose.objection(text, results, self._calls.passages, self._calls.citations)):
            return status, text
        if not self._prose.is_exhausted and self._usage.requests < self._model.settings.max_requests:
            self.items.append(message("user", objection))
            return None
        is_answer = bool(results) and status == "answered"
        text, self._prose.figures = summary_by_code(results) if is_answer else (_INVENTS, [])
        self.items.append(message("assistant", text))
        return "answered" if is_answer else "declined", text
