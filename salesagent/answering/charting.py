"""Gives an answer the chart that its question asked for."""

from dataclasses import replace

from salesagent.charts import asked_kind, choose_chart
from salesagent.errors import Refused
from salesagent.reader import Understanding
from salesagent.results import Answer, ChartKind
from salesagent.semantics.query import MetricQuery


def as_charted(understanding: Understanding, question: str) -> Understanding:
    """A chart of one number means its course."""
    words, kind = asked_kind(question)
    if words == question or kind not in (None, "line", "bar"):
        return understanding
    return replace(understanding, queries=list(map(_over_time, understanding.queries)))


def _over_time(query: MetricQuery) -> MetricQuery:
    if query.splits or query.average_per or query.compare or query.has_a_part or query.count_groups:
        return query
    return replace(query, grain=query.period.series_grain)


def with_chart(answer: Answer, kind: ChartKind | None) -> Answer:
    """A kind that would mislead costs a notice, and the one that suits the rows is drawn."""
    if not (kind and answer.status == "answered" and answer.results):
        return answer
    if any(result.chart == kind for result in answer.results):
        return answer
    *earlier, last = answer.results
    try:
        choose_chart(last, kind)
    except Refused as reason:
        return replace(answer, notices=[*answer.notices, str(reason)])
    return replace(answer, results=[*earlier, replace(last, chart=kind)])
