"""The one small request in which the model words an answer that code has computed, or rejects the reading."""

import json

from salesagent.agent.model import Model
from salesagent.agent.prompts import prompt
from salesagent.agent.prose import ProseCheck
from salesagent.agent.replies import Item, message
from salesagent.cancel import CancelToken
from salesagent.results import Result, Usage
from salesagent.tools.definition import tool
from salesagent.tools.views import result_view

_REQUEST_CHARACTERS = 2_500


class ReadingRejected(Exception):
    """The question is for the agent."""


@tool
def reject_reading() -> None:
    """The result does not answer the question."""


def word_answer(model: Model, result: Result, prose: ProseCheck, usage: Usage, cancel: CancelToken) -> str | None:
    """None if the model's figures are wrong twice."""

    def body(view: str, *later: Item) -> Item:
        items = [message("user", f"{prose.questions[-1]}\n{view}"), *later]
        return model.body(prompt("wording"), items, [reject_reading.definition])

    view = result_view(
        result, model.settings.model_rows, lambda text: len(json.dumps(body(text))) <= _REQUEST_CHARACTERS
    )
    later: list[Item] = []
    while not prose.is_exhausted and usage.requests < model.settings.max_requests:
        reply = model.respond(body(view, *later), usage, cancel)
        if reply.calls or not reply.text or reply.has_call_as_text([reject_reading.name]):
            raise ReadingRejected
        if not (objection := prose.objection(reply.text, [result])):
            return reply.text
        later = [*reply.items, message("user", objection)]
    return None
