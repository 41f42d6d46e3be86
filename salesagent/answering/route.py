"""Chooses a question's way: by code if the reader understands all of it, and otherwise by the agent, or not at all."""

from collections.abc import Mapping
from dataclasses import replace

from salesagent.answering import by_code
from salesagent.answering.asked import Asked, Events, Outcome
from salesagent.answering.charting import with_chart
from salesagent.answering.declining import declined
from salesagent.answering.doubting import doubt_behind, picked
from salesagent.answering.readings import chosen_option
from salesagent.charts import asked_kind
from salesagent.errors import QueryError, QueryTimeout, Refused, SalesAgentError, WritableRole
from salesagent.reader import NotUnderstood, Understanding
from salesagent.semantics.inference.doubts import remember, settle, settle_as_replied
from salesagent.semantics.model import Doubt, Option
from salesagent.semantics.query import MetricQuery

Options = Mapping[str, MetricQuery | str]


def answer(asked: Asked) -> Events:
    layer, offered = asked.layer, asked.conversation.options
    if (doubt := doubt_behind(layer, offered)) and (chosen := picked(doubt, asked.question)):
        notice = _settled(asked, doubt, chosen)
        outcome = yield from _answer(replace(asked, question=str(offered[chosen[0].label])), {})
        return outcome.with_notices([notice])
    settle_as_replied(layer.semantics, layer.database)  # perhaps in another process
    return (yield from _answer(asked, {} if doubt_behind(layer, offered) else offered))


def _settled(asked: Asked, doubt: Doubt, chosen: list[Option]) -> str:
    settle(asked.layer.semantics, doubt, chosen)
    try:
        remember(asked.layer.database, doubt, chosen)
    except SalesAgentError as error:
        return f"Your reply could not be saved, so I will ask again next time. {error}"
    return "I will remember that for this database."


def _answer(asked: Asked, offered: Options) -> Events:
    """It may ask for a chart, and it may pick one of the options of a question back."""
    words, kind = asked_kind(asked.question)
    last = asked.conversation.turns[-1] if asked.conversation.turns else None
    if not words and last and last.answer.status == "answered" and last.answer.results:
        yield from last.answer.results
        outcome = Outcome(replace(last.answer, notices=[]), last.query, is_asked=False)
    elif isinstance(chosen := chosen_option(words, offered), str):
        outcome = yield from _answer(replace(asked, question=chosen), {})
    elif chosen and last:
        meant, kind = replace(asked, question=last.question), kind or asked_kind(last.question)[1]
        outcome = yield from _or_else(meant, by_code.measured(meant, Understanding([chosen], [])))
    else:
        outcome = yield from _or_else(asked, by_code.read(asked, words or asked.question))
    return replace(outcome, answer=with_chart(outcome.answer, kind))


def _or_else(asked: Asked, by_reader: Events) -> Events:
    try:
        return (yield from by_reader)
    except (WritableRole, QueryTimeout):
        raise
    except (NotUnderstood, Refused, QueryError) as problem:
        if asked.model:
            from salesagent.answering.by_model import through_agent

            return (yield from through_agent(asked, asked.model))
        if isinstance(problem, QueryError):
            raise
        return declined(asked, problem)
