"""Runs each reading of an ambiguous question. Only if they disagree is the user asked."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from functools import reduce
from operator import and_
from typing import TypeVar

from salesagent.cancel import CancelToken
from salesagent.errors import Refused
from salesagent.formatting import listing
from salesagent.results import Row
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.measuring import Measurement
from salesagent.semantics.model import spoken
from salesagent.semantics.query import MetricQuery
from salesagent.spelling import phrase_key, singular

_Meant = TypeVar("_Meant")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_PADDING = {"the", "one", "by", "i", "mean", "meant", "please", "use", "option"}


def measure_readings(layer: SemanticLayer, queries: list[MetricQuery], cancel: CancelToken) -> list[Measurement]:
    """One measurement for each different outcome. Raises `Refused` if the data can give none."""
    different: list[Measurement] = []
    refusals = []
    for query in dict.fromkeys(queries):
        try:
            if any(len(terms := metric.split(" / ")) > len(set(terms)) for metric in query.metrics):
                raise Refused("That would divide a number by itself. Name what to average, such as revenue.")
            measured = layer.measure(query, cancel)
        except Refused as refusal:
            refusals.append(refusal)
            continue
        if not any(agree(measured.result.rows, other.result.rows) for other in different):
            different.append(measured)
    if not different:
        raise refusals[0]
    is_about_a_name = len({_without_names(measured.query) for measured in different}) == 1 < len(different)
    return [one for one in different if not (is_about_a_name and _never_has_rows(layer, one, cancel))] or different[:1]


def _without_names(query: MetricQuery) -> MetricQuery:
    """In "A vs B", the split is by whatever the names are taken to be."""
    filtered = {wanted.dimension for wanted in query.filters}
    return replace(query, filters=(), dimensions=tuple(name for name in query.dimensions if name not in filtered))


def _never_has_rows(layer: SemanticLayer, measured: Measurement, cancel: CancelToken) -> bool:
    """A name in the table of people is no rep's if no sale was ever theirs."""
    query = measured.query
    return measured.is_empty and layer.measure(MetricQuery(query.metrics, filters=query.filters), cancel).is_empty


def name_options(layer: SemanticLayer, measurements: list[Measurement]) -> dict[str, MetricQuery]:
    """Each reading, under the words that set it apart from the others."""
    metrics = layer.semantics.metrics

    def terms(query: MetricQuery) -> list[str]:
        described = [
            f"{spoken(m)} ({metrics[m].description})" if m in metrics and metrics[m].description else spoken(m)
            for m in query.metrics
        ]
        return [*described, *map(spoken, [*query.dimensions, *(f.dimension for f in query.filters + query.share_of)])]

    queries = [measured.query for measured in measurements]
    common = reduce(and_, (Counter(terms(query)) for query in queries))  # a filter may be on what is split by
    return {listing(list(Counter(terms(query)) - common)): query for query in queries}


def chosen_option(reply: str, options: Mapping[str, _Meant]) -> _Meant | None:
    """The option that a reply such as "2", "the first" or "billing" picks."""
    words = {singular(word) for word in phrase_key(reply).split()} - _PADDING
    for number, meant in enumerate(options.values(), 1):
        if len(words) == 1 and words <= {str(number), *_ORDINALS[number - 1 : number]}:
            return meant
    for described in (False, True):  # by the names first, and then by their descriptions too
        texts = {name: name if described else name.partition(" (")[0] for name in options}
        own = {name: set(map(singular, phrase_key(text).split())) for name, text in texts.items()}
        fitting = [name for name in own if words == own[name]] or [name for name in own if words and words <= own[name]]
        if len(fitting) == 1:
            return options[fitting[0]]
    return None


def agree(first: list[Row], second: list[Row]) -> bool:
    def same(a: object, b: object) -> bool:
        if isinstance(a, int | float | Decimal) and isinstance(b, int | float | Decimal):
            return math.isclose(a, b, rel_tol=1e-9)
        return a == b

    return len(first) == len(second) and all(
        len(a) == len(b) and all(map(same, a, b)) for a, b in zip(first, second, strict=True)
    )
