"""Answers as the API gives them, and what a page needs beside that to show one."""

from dataclasses import dataclass, replace
from typing import Any

from salesagent.charts import Chart, choose_chart, fitting_kinds
from salesagent.errors import Refused
from salesagent.reports.rendering.tables import grid_of
from salesagent.results import Answer, ChartKind, Result
from salesagent.semantics.periods import Calendar, Period
from salesagent.semantics.query import MetricQuery
from salesagent.web.conversations import OpenThread
from salesagent.web.drilling import can_drill
from salesagent.web.prose import prose

_SHORT_LIST = 30  # rows
_NARROW_LIST = 4  # columns


@dataclass(frozen=True, kw_only=True)
class Reply(Answer):
    """An answer and its place. Send `thread` with the next question to follow up."""

    question: str
    thread: str
    turn: int


@dataclass(frozen=True)
class Conversation:
    id: str
    title: str
    turns: list[Reply]


def reply(opened: OpenThread, turn: int, calendar: Calendar | None) -> dict[str, Any]:
    """With a `calendar`, it is for the page: it has `prose`, each result its `display`, and no advice."""
    question, answer = opened.exchange(turn)
    fields = vars(Reply(**vars(answer), question=question, thread=opened.thread.id, turn=turn))
    if calendar and answer.status == "answered":
        fields["results"] = [{**vars(result), "display": _display(result, calendar)} for result in answer.results]
        answer = answer.without_advice()
    if calendar:
        fields |= {"text": answer.text, "prose": prose(answer)}
    return fields


def chart_of(result: Result, kind: ChartKind | None) -> Chart:
    if not (chart := choose_chart(result, kind)):
        raise Refused("These rows make no chart. They are best read as a table.")
    return chart


def _display(result: Result, calendar: Calendar) -> dict[str, Any]:
    """Cells go as text, since JavaScript would round a long integer or decimal."""
    grid = grid_of(result, None, exact=True)
    display = {
        "heads": [head.text for head in grid.heads],
        "numeric": [head.is_numeric for head in grid.heads],
        "cells": [[cell.text for cell in row] for row in grid.rows],
        "total": [cell.text for cell in grid.total],
        "can_drill": can_drill(result),
        **_kinds(result),
    }
    if result.query:
        query = MetricQuery.from_json(result.query)
        display["period"] = calendar.name(query.period)
        display["compare"] = calendar.name(query.compare) if isinstance(query.compare, Period) else None
    return display


def _kinds(result: Result) -> dict[str, Any]:
    """A single row is a figure, and no chart."""
    kinds = fitting_kinds(result) if len(result.rows) > 1 or result.chart else []
    # An analysis says which of its tables are for a chart, and a long, wide listing is there to be read.
    is_listing = not result.query and len(result.rows) > _SHORT_LIST and len(result.columns) > _NARROW_LIST
    is_drawn = kinds and (result.chart or not (result.title or is_listing))
    chart = choose_chart(result if result.chart in kinds else replace(result, chart=None)) if is_drawn else None
    if "bar" in kinds and {"grouped", "stacked"} & set(kinds) and chart_of(result, "bar").kind != "bar":
        kinds.remove("bar")  # which would draw one of those again
    return {"kinds": kinds, "kind": chart and chart.kind}
