"""The loop: ask the model, run the tools that it calls, and ask again until it answers."""

from collections.abc import Generator, Sequence

from salesagent.agent.calls import Calls
from salesagent.agent.controls import Controls, Ending
from salesagent.agent.gathered import Gathered
from salesagent.agent.model import HostedToolRejected, Model
from salesagent.agent.offer import Offer
from salesagent.agent.programs.running import Programs
from salesagent.agent.prompts import prompt
from salesagent.agent.prose import ProseCheck
from salesagent.agent.replay import portable
from salesagent.agent.replies import Item, ModelDeclined, Reply, message
from salesagent.agent.writes import after_a_refused_write
from salesagent.database.sensitive import without_secrets
from salesagent.events import Event, Step
from salesagent.results import Answer, Status
from salesagent.tools.definition import Caller, Tool
from salesagent.tools.schema import SchemaBrowser
from salesagent.tools.toolbox import Toolbox

_DIRECT: tuple[Caller, ...] = ("direct",)
_REPEATS = "The model kept repeating the same call, so I stopped it. Try other words."
_WRITES_CALLS = "The model wrote its tool calls as text, so nothing was run. Use one that supports tool calling."
_TOO_LONG = "The model reached no answer within the limit of {} requests (max_requests). Try a narrower question."


class Agent:
    """Answers one question."""

    def __init__(self, model: Model, toolbox: Toolbox, prose: ProseCheck) -> None:
        self._model, self._toolbox, self._prose = model, toolbox, prose
        self._usage = toolbox.audit.usage
        self._gathered = gathered = Gathered(toolbox)
        self._controls = controls = Controls(gathered, prose.earlier)
        self._programs = Programs(toolbox, gathered, model.settings.model_characters)
        toolbox.add(Tool(controls.ask_or_decline, _DIRECT), Tool(controls.choose_chart, _DIRECT, on_demand=True))
        if model.settings.programs != "off":
            toolbox.add(Tool(self._programs.run_python, _DIRECT))
        self._offer = Offer(toolbox, model.abilities, prose.questions[-1])
        self._calls = Calls(toolbox, self._offer, self._programs, gathered)
        self._pauses = 0
        self._wrote_a_call = False
        self.items = [message("user", prose.questions[-1])]  # of this question, for a follow-up to replay

    def answer(self, history: Sequence[Item]) -> Generator[Event, None, Answer]:
        try:
            status, text = yield from self._converse(portable(history))
        except ModelDeclined as refusal:
            status, text = "declined", str(refusal)
        self.items = portable(self.items)
        results, prose = self._gathered.results_to_show, self._prose
        yield from (result for result in results if self._calls.is_news(result))
        answer = Answer(status, text, results, self._usage, figures=prose.figures, citations=prose.citations)
        answer.notices.extend(self._toolbox.notices)
        return after_a_refused_write(answer) if self._calls.tried_to_write else answer

    @property
    def _may_ask(self) -> bool:
        return self._usage.requests - self._pauses < self._model.settings.max_requests

    def _converse(self, history: Sequence[Item]) -> Generator[Event, None, Ending]:
        yield Step("Reading the schema")
        # In a message, and not in the instructions: it holds text from the database.
        overview = SchemaBrowser(self._toolbox.layer, self._toolbox.cancel).overview(
            " ".join(self._prose.questions[-3:])
        )
        opening = [message("user", f"<database>\n{overview}\n</database>"), *history]
        self._offer.load(item["name"] for item in history if item["type"] == "function_call")
        while self._may_ask:
            yield Step("Asking the model")
            reply = self._ask(opening)
            yield from self._act(reply)
            if ending := self._after_calls() if reply.calls or reply.searches else self._after_text(reply):
                return ending
        return "declined", _TOO_LONG.format(self._model.settings.max_requests)

    def _ask(self, opening: list[Item]) -> Reply:
        layer, model = self._toolbox.layer, self._model
        instructions = prompt("agent", engine=layer.database.dialect.title, today=f"{layer.calendar.today:%A %Y-%m-%d}")
        while True:
            hints = [prompt("hosted")] * self._offer.hosts_programs
            body = model.body("\n".join([instructions, *hints]), opening + self.items, self._offer.definitions())
            try:
                return model.respond(body, self._usage, self._toolbox.cancel)
            except HostedToolRejected:
                self._offer.choose_route()
                self.items = portable(self.items)

    def _act(self, reply: Reply) -> Generator[Event, None, None]:
        self.items += reply.items
        self._pauses += reply.is_pause and not self._programs.is_spent
        for item in reply.of_type("program_output"):
            self._gathered.add_output(str(item.get("result") or "")[: self._model.settings.model_characters])
        self.items += map(self._offer.answer_search, reply.searches)
        self._offer.load(call.name for call in reply.calls)
        self.items += yield from self._calls.run(reply.calls)
        if self._calls.has_unconfirmed_finding:  # offered only when it can be used
            self._toolbox.add(Tool(self._controls.set_aside_finding, _DIRECT))

    def _after_calls(self) -> Ending | None:
        if proposed := self._controls.proposed:
            self._controls.proposed = None
            return self._checked(*proposed)
        return (self._standing_finding() or ("declined", _REPEATS)) if self._calls.repeats > 1 else None

    def _after_text(self, reply: Reply) -> Ending | None:
        has_data = self._gathered.results or self._prose.earlier
        # The user knows the names of their own tools, and a server's is cited by name.
        names = [name for name in self._toolbox.tools if name not in self._calls.answered & self._toolbox.extras]
        if reply.has_call_as_text(names) or (reply.is_sql and not has_data):
            if self._wrote_a_call:
                return "declined", _WRITES_CALLS
            self._wrote_a_call = True
            self.items.append(
                message("user", "You wrote a tool call or SQL as text, so nothing ran. Make a real call.")
            )
            return None
        return (self._standing_finding() or self._checked("answered", reply.text)) if reply.text else None

    def _standing_finding(self) -> Ending | None:
        return ("declined", refusal) if (refusal := self._gathered.failed_check()) else None

    def _checked(self, status: Status, text: str) -> Ending | None:
        gathered = self._gathered
        if not (objection := gathered.objection(self._prose, text)):
            return status, text
        if not self._prose.is_exhausted and self._may_ask:
            self.items.append(
                message("user", without_secrets(objection) + gathered.has_programs * f" {prompt('stated')}")
            )
            return None
        status, text, self._prose.figures = gathered.in_place_of_unbacked_words(status == "answered")
        self.items.append(message("assistant", without_secrets(text)))  # code's words may quote any cell
        return status, text
