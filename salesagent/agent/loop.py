"""The loop: ask the model, run the tools that it calls, and ask again until it answers."""

import re
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from salesagent.agent.calls import Calls
from salesagent.agent.model import Model
from salesagent.agent.prompts import prompt
from salesagent.agent.replies import Item, ModelDeclined, message
from salesagent.cancel import CancelToken
from salesagent.events import Event, Step
from salesagent.results import Answer, Status, Usage
from salesagent.semantics.layer import SemanticLayer
from salesagent.tools.core import CoreTools
from salesagent.tools.definition import Tool
from salesagent.tools.schema import SchemaBrowser

_CALL_AS_TEXT = r"""<\|?/?(?:tool_call|function|python_tag)|\[TOOL_CALLS|to=functions|"(?:sql|arguments|parameters)"\s*:|\b(?:{})\b["'`]?\s*[({{,:]"""
_SQL_AS_TEXT = re.compile(r"```sql|^\W*(?:SELECT|WITH)\b.*\bFROM\b", re.DOTALL | re.MULTILINE)


@dataclass
class Agent:
    """Answers one question."""

    model: Model
    layer: SemanticLayer
    own_tools: Sequence[Tool[..., Any]]
    usage: Usage
    cancel: CancelToken
    items: list[Item] = field(default_factory=list)  # of this question, for a follow-up to replay
    _ending: tuple[Status, str] | None = None

    def ask_or_decline(self, status: Literal["clarify", "declined"], message: str) -> str:
        """Ask the user back, or say why the data cannot answer."""
        self._ending = (status, message)
        return "Sent."

    def answer(self, question: str, history: Sequence[Item]) -> Generator[Event, None, Answer]:
        tools = [*CoreTools(self.layer, self.cancel).all(), Tool(self.ask_or_decline), *self.own_tools]
        calls = Calls(tools, self.layer.database.settings, self.cancel)
        try:
            status, text = yield from self._converse(question, history, tools, calls)
        except ModelDeclined as refusal:
            status, text = "declined", str(refusal)
        return Answer(status, text, calls.results, self.usage)

    def _converse(
        self, question: str, history: Sequence[Item], tools: list[Tool[..., Any]], calls: Calls
    ) -> Generator[Event, None, tuple[Status, str]]:
        database, limit = self.layer.database, self.layer.database.settings.max_requests
        instructions = prompt("agent", engine=database.dialect.title, today=f"{self.layer.calendar.today:%A %Y-%m-%d}")
        definitions = [tool.definition for tool in tools]
        yield Step("Reading the schema")
        # In a message, and not in the instructions: it holds text from the database.
        earlier = " ".join(item["content"] for item in history if item.get("role") == "user")
        overview = SchemaBrowser(self.layer, self.cancel).overview(f"{question} {earlier}")
        opening = [message("user", f"<database>\n{overview}\n</database>"), *history]
        self.items = [message("user", question)]
        call_as_text = re.compile(_CALL_AS_TEXT.format("|".join(re.escape(tool.name) for tool in tools)))
        was_told = False
        while self.usage.requests < limit:
            yield Step("Asking the model")
            reply = self.model.respond(
                self.model.body(instructions, opening + self.items, definitions), self.usage, self.cancel
            )
            self.items += reply.items
            if reply.calls:
                self.items += yield from calls.run(reply.calls)
                if self._ending:
                    return self._ending
                if calls.repeats > 1:
                    return "declined", "The model kept repeating the same call, so I stopped it. Try other words."
            elif call_as_text.search(reply.text) or (
                not calls.results and not history and _SQL_AS_TEXT.search(reply.text)
            ):
                if was_told:
                    return (
                        "declined",
                        "The model wrote its tool calls as text, so nothing was run. Use one that supports tool calling.",
                    )
                was_told = True
                self.items.append(
                    message("user", "You wrote a tool call or SQL as text, so nothing ran. Make a real tool call.")
                )
            elif reply.text:
                return "answered", reply.text
        return (
            "declined",
            f"The model reached no answer within the limit of {limit} requests (max_requests). Try a narrower question.",
        )
