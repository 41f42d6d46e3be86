"""From a good answer to a verified question."""

from contextlib import suppress
from dataclasses import replace

from salesagent.errors import Refused
from salesagent.history.turns import Turn
from salesagent.reader import NotUnderstood, Reader
from salesagent.semantics.model import Verified
from salesagent.semantics.query import MetricQuery
from salesagent.semantics.relative_dates import in_words, with_placeholders


def as_verified(turn: Turn, is_first: bool, question: str | None, reader: Reader) -> Verified:
    """`question` replaces the one that was asked. Raises `Refused` if it could later give a wrong answer."""
    answer = turn.answer
    if answer.status != "answered" or not answer.results or not answer.results[-1].sql or answer.results[-1].title:
        raise Refused("Only an answer that comes from one query can be saved as verified.")
    result = answer.results[-1]
    if result.findings:
        raise Refused(f"The query failed a check, so it cannot be saved as verified. {result.findings[0].message}")
    question = (question or "").strip()
    if not question and not ((is_first and turn.is_asked) or _stands_alone(turn, reader)):
        raise Refused("That question may build on an earlier one. Give it in full, as it will be asked.")
    question, calendar = question or turn.question, replace(reader.layer.calendar, today=turn.today)
    if result.query:
        return Verified(question=question, query=in_words(MetricQuery.from_json(result.query), question, calendar))
    return Verified(question=question, sql=with_placeholders(result.sql, question, calendar))


def _stands_alone(turn: Turn, reader: Reader) -> bool:
    with suppress(NotUnderstood, Refused):
        return [query.as_json() for query in reader.read(turn.question).queries] == [turn.query]
    return False
