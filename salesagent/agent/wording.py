"""The one small request in which the model words an answer that code has computed, or rejects the reading."""

import json

from salesagent.agent.model import Model
from salesagent.agent.prompts import prompt
from salesagent.agent.replies import Item, message
from salesagent.cancel import CancelToken
from salesagent.results import Result, Usage
from salesagent.tools.definition import tool
from salesagent.tools.views import result_view

_REQUEST_CHARACTERS = 2_500


@tool
def reject_reading() -> None:
    """The result does not answer the question."""


def word_answer(
    model: Model, question: str, result: Result, most_rows: int, usage: Usage, cancel: CancelToken
) -> str | None:
    """None if the model rejects the reading, or gives no text."""

    def body(view: str) -> Item:
        return model.body(prompt("wording"), [message("user", f"{question}\n{view}")], [reject_reading.definition])

    view = result_view(result, most_rows, lambda text: len(json.dumps(body(text))) <= _REQUEST_CHARACTERS)
    reply = model.respond(body(view), usage, cancel)
    return (
        None if reply.calls or reject_reading.name in reply.text or "<tool_call" in reply.text else reply.text or None
    )
