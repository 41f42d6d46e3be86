"""From one row of a metric query to the query that breaks that row down."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from salesagent.cancel import CancelToken
from salesagent.database.engine import Grain
from salesagent.errors import Refused
from salesagent.reader.vocabulary import Vocabulary
from salesagent.results import Result
from salesagent.semantics.facts import NONE
from salesagent.semantics.formulas import measures_in
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import DAYS_IN, Period
from salesagent.semantics.query import Filter, MetricQuery
from salesagent.spelling import plural

# Each leads on to those after it.
_LADDERS = (
    ("region", "country", "state", "city", "store", "customer", "product"),
    ("category", "subcategory", "product", "customer"),
    ("brand", "product"),
    ("rep", "customer"),
    ("segment", "customer"),
)
_USUAL = ("category", "region", "product", "customer", "country", "channel", "rep")
_FINER: dict[Grain, Grain] = {"year": "quarter", "quarter": "month", "month": "day", "week": "day"}


def can_drill(result: Result) -> bool:
    query = result.query
    if not query or any(query.get(part) for part in ("count_groups", "week_split", "average_per")):
        return False
    return bool(query["dimensions"] or query["grain"])


def drilled(layer: SemanticLayer, result: Result, row: int, cancel: CancelToken) -> MetricQuery:
    """Its rows add up to the one that was chosen. Raises `Refused` where they would not."""
    if not can_drill(result) or row >= len(result.rows):
        raise Refused("Only a row of a metric that is split by something can be broken down. Ask a follow-up instead.")
    query, labels = MetricQuery.from_json(result.query), dict(zip(result.columns, result.rows[row], strict=True))
    values = layer.values.current(cancel, thorough=True)
    for name in query.dimensions:
        if name in values and labels[name] in values[name].shared:
            raise Refused(f"Several {plural(spoken(name))} are called {labels[name]}, so a breakdown would mix them.")
    filters = [wanted for wanted in query.filters if wanted.dimension not in query.dimensions]
    filters += [Filter(name, (labels[name],)) for name in query.dimensions]
    period = _part_of(query.period, labels[query.grain], query.grain, layer) if query.grain else query.period
    whole = replace(query, dimensions=(), grain=None, ranking=None, thresholds=(), from_average=False)
    narrowed = replace(whole, filters=tuple(filters), period=period)
    finer = _FINER.get(query.grain) if query.grain and not query.compare and not query.dimensions else None
    if finer and _has_grain(layer, query, finer):
        return replace(narrowed, grain=finer)
    vocabulary = Vocabulary(layer)
    if dimension := _first_usable(_usual_after(query.dimensions, vocabulary), narrowed, layer, vocabulary):
        return replace(narrowed, dimensions=(dimension,))
    is_short = period.start and period.end and (period.end - period.start).days <= 31
    if not (query.grain or query.compare or is_short) and _has_grain(layer, query, "month"):
        return replace(narrowed, grain="month")
    if dimension := _first_usable(layer.semantics.dimensions, narrowed, layer, vocabulary):
        return replace(narrowed, dimensions=(dimension,))
    raise Refused("The data has nothing finer to break this down by.")


def _part_of(whole: Period, label: str, grain: Grain, layer: SemanticLayer) -> Period:
    if label == NONE:
        raise Refused("These rows have no date, so they cannot be broken down by one.")
    start = date.fromisoformat(label) if grain in DAYS_IN else layer.period(label).start
    part = layer.calendar.containing(start or date.min, grain)
    assert part.start
    assert part.end
    return replace(part, start=max(part.start, whole.start or date.min), end=min(part.end, whole.end or date.max))


def _has_grain(layer: SemanticLayer, query: MetricQuery, grain: Grain) -> bool:
    semantics, node = layer.semantics, layer.graph.node
    facts = {node(name): fact for name, fact in semantics.facts.items() if fact.date}
    measures = [semantics.metrics[m] for name in query.metrics for m in measures_in(name, semantics.metrics)]
    stored = [facts.get(node(measure.fact or "")) for measure in measures]
    return all(fact and (fact.grain == "day" or (fact.grain == "month" and grain != "day")) for fact in stored)


def _usual_after(left: tuple[str, ...], vocabulary: Vocabulary) -> list[str]:
    below = [
        concept
        for name in reversed(left)
        for ladder in _LADDERS
        for place, rung in enumerate(ladder)
        if vocabulary.is_a([name], rung)
        for concept in ladder[place + 1 :]
    ]
    return [name for concept in (*below, *_USUAL) for name in vocabulary.dimension(concept)]


def _first_usable(names: Iterable[str], query: MetricQuery, layer: SemanticLayer, vocabulary: Vocabulary) -> str | None:
    fixed = {wanted.dimension for wanted in query.filters if len(wanted.values) == 1 and not wanted.exclude}
    counted = vocabulary.counted_by([list(query.metrics)])
    for name in names:
        is_usable = name not in (*fixed, *counted, "order") and not layer.semantics.dimensions[name].only_when_named
        # Splitting by what a standing filter tests would bring back the rows that it leaves out.
        is_telling = not _is_tested(layer, name) and not any(_settles(vocabulary, other, name) for other in fixed)
        if is_usable and is_telling and all(vocabulary.can_split(metric, name) for metric in query.metrics):
            return name
    return None


def _is_tested(layer: SemanticLayer, name: str) -> bool:
    columns = set(layer.graph.columns_in(layer.semantics.dimensions[name].sql))
    return any(columns.intersection(layer.graph.columns_in(rule.exclude)) for rule in layer.semantics.filters)


def _settles(vocabulary: Vocabulary, fixed: str, name: str) -> bool:
    """One country has one region, so a split by that would give a single row."""
    return any(
        vocabulary.is_a([name], *ladder[:place])
        for ladder in (_LADDERS[0][:-1], _LADDERS[1][:-1])
        for place, rung in enumerate(ladder)
        if vocabulary.is_a([fixed], rung)
    )
