"""Answers that code works out: a verified question, a metric query, an analysis, or a person's own SQL."""

from collections.abc import Generator, Mapping
from dataclasses import asdict, replace
from typing import Any

from salesagent.answering.asked import Asked, Events, Outcome
from salesagent.answering.charting import as_charted
from salesagent.answering.doubting import question_back
from salesagent.answering.readings import measure_readings, name_options
from salesagent.errors import Refused
from salesagent.events import Event, Step
from salesagent.formatting import capitalized, listing
from salesagent.reader import AnalysisCall, NotUnderstood, Understanding
from salesagent.results import Answer, Result
from salesagent.semantics.inference.doubts import open_doubts
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.measuring import Measurement
from salesagent.semantics.model import Verified
from salesagent.semantics.query import MetricQuery
from salesagent.semantics.relative_dates import with_dates
from salesagent.spelling import phrase_key
from salesagent.summary import summary_by_code
from salesagent.tools.toolbox import Who

_VERIFIED = "This is a verified question of the semantic file."


def read(asked: Asked, words: str) -> Events:
    """`words` are the question's, without any that ask for a chart. Raises `NotUnderstood` or `Refused`."""
    if verified := verified_as(asked.layer, asked.question, words):
        return (yield from _verified(asked, verified))
    if not asked.layer.semantics.metrics:
        raise NotUnderstood(asked.layer.why_no_sales())
    understanding = asked.reader.read(words, asked.conversation.query, asked.cancel, asked.conversation.analysis)
    if understanding.analysis:
        return (yield from _analysed(asked, understanding.analysis, understanding))
    return (yield from measured(asked, as_charted(understanding, asked.question)))


def verified_as(layer: SemanticLayer, *wordings: str) -> Verified | None:
    keys = set(map(phrase_key, wordings))
    return next((verified for verified in layer.semantics.verified if phrase_key(verified.question) in keys), None)


def own_query(asked: Asked, query: Mapping[str, Any]) -> Events:
    """A metric query that the user gave in place of words."""
    understanding = Understanding([asked.layer.query_from(query, asked.cancel)], [])
    outcome = yield from measured(replace(asked, model=None), understanding, "user")
    reading = outcome.answer.results[-1].reading if outcome.answer.results else None
    described = f"{capitalized(reading.subject)}, {reading.period}" if reading else ""
    return replace(outcome, is_asked=False, described=described)


def own_sql(asked: Asked, sql: str) -> Events:
    """A person's own SQL: its rows are shown beside any findings, but nothing is said of them then."""
    yield Step("Running a query", "run_sql")
    result = asked.toolbox.call("run_sql", {"sql": sql}, "user")
    yield result
    doubted = Answer("answered", "This query failed a check, so its numbers may be wrong.", [result])
    return Outcome(doubted if result.standing_findings else _summed_up(result, []), is_asked=False)


def measured(asked: Asked, understanding: Understanding, who: Who = "reader") -> Events:
    yield Step("Measuring", "query_metrics")
    layer = asked.layer
    with asked.toolbox.audit.recording(who, "query_metrics") as call:
        found, *rivals = measure_readings(layer, understanding.queries, asked.cancel)
        call.returned(found.result)
    if who == "reader" and (outcome := _about_a_doubt(asked, found)):
        return outcome
    if rivals:
        options = name_options(layer, [found, *rivals])
        text = f"Do you mean {listing(list(options), 'or')}? They give different numbers."
        return asked.unanswered(Answer("clarify", text), {name: query.as_json() for name, query in options.items()})
    reading = replace(found.reading, notes=[*understanding.notes, *found.reading.notes])
    result = replace(found.result, reading=reading)
    if found.is_uncovered and found.is_empty:
        answer = Answer("declined", summary_by_code([result])[0])
    elif found.is_uncovered and found.query.compare:
        answer = Answer("declined", " ".join(["One of the periods has no data.", *reading.notes]))
    else:
        basis = [*_sentences([*reading.definitions, *found.standing]), layer.origin, layer.how_to_change]
        answer = yield from _worded(replace(asked, model=None) if found.is_empty else asked, result, basis)
        answer = replace(answer, advice=layer.how_to_change * bool(answer.results))
    return Outcome(answer, found.query.as_json())


def _verified(asked: Asked, verified: Verified) -> Events:
    if verified.query:
        query = asked.layer.query_from(verified.query, asked.cancel)
        return (yield from measured(asked, Understanding([query], [_VERIFIED])))
    assert verified.sql
    yield Step("Running a verified query", "run_sql")
    result = asked.toolbox.call("run_sql", {"sql": with_dates(verified.sql, asked.layer.calendar)}, "reader")
    if findings := result.standing_findings:
        raise Refused(f"The verified query for this question fails a check. {findings[0].message}")
    return Outcome((yield from _worded(asked, result, [_VERIFIED])))


def _analysed(asked: Asked, call: AnalysisCall, understanding: Understanding) -> Events:
    queries = understanding.queries
    if queries and open_doubts(asked.layer.semantics):
        with asked.toolbox.audit.recording("reader", "query_metrics") as logged:
            overall = asked.layer.measure(MetricQuery(queries[0].metrics), asked.cancel)
            logged.returned(overall.result)
        if outcome := _about_a_doubt(asked, overall):
            return outcome
    yield Step("Analysing", call.tool)
    analysis = asked.toolbox.analyse(call.tool, call.arguments, "reader")
    yield from analysis.results
    text = _with_basis(analysis.text, [*understanding.notes, *analysis.notes, *_sentences(analysis.definitions)])
    answer = Answer("answered", text, analysis.results, figures=analysis.figures)
    return Outcome(answer, {**(queries[0].as_json() if queries else {}), "analysis": asdict(call)})


def _about_a_doubt(asked: Asked, measurement: Measurement) -> Outcome | None:
    if not (found := question_back(asked.toolbox, measurement)):
        return None
    doubt, text = found
    return asked.unanswered(Answer("clarify", text), {option.label: asked.question for option in doubt.options})


def _worded(asked: Asked, result: Result, basis: list[str]) -> Generator[Event, None, Answer]:
    """By the model, if there is one and its figures are right."""
    answer = None
    if asked.model:
        from salesagent.answering.by_model import worded

        yield Step("Asking the model")
        answer = worded(asked, asked.model, result)
    answer = answer or _summed_up(result, basis)
    yield from answer.results
    return answer


def _summed_up(result: Result, basis: list[str]) -> Answer:
    summary, figures = summary_by_code([result])
    return Answer("answered", _with_basis(summary, basis), [result], figures=figures)


def _with_basis(finding: str, basis: list[str]) -> str:
    return f"{finding}\n\n{' '.join(filter(None, basis))}".strip()


def _sentences(definitions: list[str]) -> list[str]:
    return [f"{capitalized(line)}." for line in definitions]
