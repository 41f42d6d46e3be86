"""Asks back about a doubt of the inference, where it changes the answer to the question at hand."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from salesagent.answering.readings import agree, chosen_option
from salesagent.errors import Refused
from salesagent.semantics.inference.doubts import open_doubts, settle
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.measuring import Measurement
from salesagent.semantics.model import Doubt, Option
from salesagent.semantics.periods import Period
from salesagent.semantics.query import MetricQuery
from salesagent.spelling import phrase_key
from salesagent.tools.toolbox import Toolbox


def question_back(toolbox: Toolbox, measured: Measurement) -> tuple[Doubt, str] | None:
    """The first doubt that matters here, and words that give each option with the answer that it leads to."""
    for doubt in open_doubts(toolbox.layer.semantics):
        if not any(doubt.assumption in definition for definition in measured.reading.definitions):
            continue
        if doubt.until and _begins_after(doubt.until, measured.query):
            continue
        outcomes = [measured, *(_under(toolbox, doubt, option, measured) for option in doubt.options[1:])]
        if all(agree(measured.result.rows, o.result.rows) if o else not doubt.is_pressing for o in outcomes):
            continue
        lines = [
            f"{number}. {option.label}. {outcome.reading.headline if outcome else 'This cannot be answered then.'}"
            for number, (option, outcome) in enumerate(zip(doubt.options, outcomes, strict=True), 1)
        ]
        several = ", or with several" * (sum(bool(option.filter) for option in doubt.options) > 1)
        how = (
            f"Reply with an option's number{several}, and I will remember it for this database. "
            "Or settle it in the file that `salesagent init` writes."
        )
        return doubt, "\n\n".join([f"{doubt.question} Which is right?", "\n".join(lines), how])
    return None


def _begins_after(day: date, query: MetricQuery) -> bool:
    """With all that it is compared with. Who is a new customer depends on all earlier days."""
    first = query.period
    if isinstance(query.compare, Period):
        first = query.compare if (query.compare.start or day) < (first.start or day) else first
    elif query.compare and first.start:
        return first.start - max(timedelta(366), (first.end or first.start) - first.start) > day and not query.new_only
    return bool(first.start and first.start > day) and not query.new_only


def doubt_behind(layer: SemanticLayer, offered: Iterable[str]) -> Doubt | None:
    """The one whose options were just offered."""
    return next((d for d in open_doubts(layer.semantics) if [o.label for o in d.options] == list(offered)), None)


def picked(doubt: Doubt, reply: str) -> list[Option]:
    """A new question, such as "total orders", may use an option's words, and must not be kept as a reply."""
    is_quoted = phrase_key(reply).split()[:1] in [phrase_key(option.label).split()[:1] for option in doubt.options]
    options = {option.label if is_quoted else str(n): option for n, option in enumerate(doubt.options, 1)}
    if one := chosen_option(reply, options):
        return [one]
    several = [chosen_option(part, options) for part in re.split(r"[\s,&]+(?:and\s+)?", reply.strip())]
    are_filters = all(option and option.filter for option in several)
    return [option for option in doubt.options if are_filters and option in several]


def _under(toolbox: Toolbox, doubt: Doubt, option: Option, measured: Measurement) -> Measurement | None:
    layer = toolbox.layer
    semantics = layer.semantics.model_copy()
    settle(semantics, doubt, [option])
    try:
        with toolbox.audit.recording("reader", "query_metrics") as call:
            tried = SemanticLayer(layer.database, semantics, layer.graph).measure(measured.query, toolbox.cancel)
            call.returned(tried.result)
    except Refused:
        return None
    return tried
