"""Asks a model for a text, and sends each objection back for it to try again."""

from collections.abc import Callable, Sequence

from salesagent.agent.model import Model
from salesagent.agent.replies import Item, Reply, message
from salesagent.database.sensitive import without_secrets
from salesagent.tools.toolbox import Toolbox

TRIES = 2


def until_accepted(
    model: Model,
    toolbox: Toolbox,
    instructions: str,
    request: str,
    objection: Callable[[Reply], str | None],
    *,
    tools: Sequence[Item] = (),
    tries: int = TRIES,
) -> str | None:
    """The first text that draws no objection, if any does. Raises `ModelError` or `ModelDeclined`."""
    items = [message("user", request)]
    for _ in range(tries):
        reply = model.respond(model.body(instructions, items, tools), toolbox.audit.usage, toolbox.cancel)
        if not (problem := objection(reply)):
            return reply.text
        items += [*reply.items, message("user", without_secrets(problem))]
    return None
