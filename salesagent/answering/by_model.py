"""A model's two parts in a question. This module loads the OpenAI SDK, so it is imported only where one is named."""

import json
from dataclasses import replace

from salesagent.agent.model import Model
from salesagent.agent.prompts import prompt
from salesagent.agent.prose import ProseCheck
from salesagent.agent.replies import ModelDeclined, Reply, message
from salesagent.agent.revising import TRIES, until_accepted
from salesagent.answering.asked import Asked, Events, Outcome
from salesagent.reader import NotUnderstood
from salesagent.results import Answer, Result
from salesagent.tools.definition import tool
from salesagent.tools.views import result_view

_REQUEST_CHARACTERS = 2_500


@tool
def reject_reading() -> None:
    """The result does not answer the question."""


def worded(asked: Asked, model: Model, result: Result) -> Answer | None:
    """In one small request. None if its figures stay wrong. Raises `NotUnderstood` if it rejects the reading."""
    prose, instructions, tools = _prose_check(asked), prompt("wording"), [reject_reading.definition]

    def fits(view: str) -> bool:
        body = model.body(instructions, [message("user", f"{asked.question}\n{view}")], tools)
        return len(json.dumps(body)) <= _REQUEST_CHARACTERS

    def objection(reply: Reply) -> str | None:
        if reply.calls or not reply.text or reply.has_call_as_text([reject_reading.name]):
            raise NotUnderstood
        return prose.objection(reply.text, [result])

    request = f"{asked.question}\n{result_view(result, model.settings.model_rows, fits)}"
    tries = min(TRIES, model.settings.max_requests)
    try:
        text = until_accepted(model, asked.toolbox, instructions, request, objection, tools=tools, tries=tries)
    except ModelDeclined as refusal:
        return Answer("declined", str(refusal))
    return Answer("answered", text, [result], figures=prose.figures) if text else None


def through_agent(asked: Asked, model: Model) -> Events:
    from salesagent.agent.loop import Agent

    tools, notices = asked.extras.remote(asked.cancel)
    asked.toolbox.add_extras(tools)
    agent = Agent(model, asked.toolbox, _prose_check(asked))
    answer = yield from agent.answer(asked.conversation.history)
    query = answer.results[-1].query if answer.results and answer.status == "answered" else None
    answer = replace(answer, notices=[*notices, *answer.notices], advice=asked.layer.how_to_change * bool(query))
    return Outcome(answer, query, items=agent.items)


def _prose_check(asked: Asked) -> ProseCheck:
    said, dialect = asked.conversation, asked.layer.database.dialect.sqlglot_name
    return ProseCheck([*said.questions, asked.question], said.results, said.citations, dialect)
