"""From a question to the call of an analysis."""

from dataclasses import dataclass, replace
from typing import Any

from salesagent.cancel import CancelToken
from salesagent.reader import follow_ups
from salesagent.reader.analyses import RULES
from salesagent.reader.items import Kind, NotUnderstood, stem, unplaced
from salesagent.reader.rules import Context
from salesagent.reader.tokens import split
from salesagent.reader.vocabulary import Vocabulary
from salesagent.reader.wording import tidy
from salesagent.reader.words import ANALYSIS_NEEDS, ANALYSIS_WORDS, Keywords
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.query import Filter, MetricQuery


@dataclass(frozen=True)
class AnalysisCall:
    tool: str
    arguments: dict[str, Any]  # as JSON


def cued_tools(question: str) -> list[str]:
    """Those that the question has a cue for, which may yet turn out to be part of a name."""
    text = f" {' '.join(token.word for token in split(tidy(question)))} "
    return [
        tool
        for tool, words in ANALYSIS_WORDS.items()
        if any(kind is Kind.CUE and f" {phrase} " in text for phrase, (kind, _) in words.items())
    ]


def words_for(tool: str, vocabulary: Vocabulary) -> Keywords:
    """A database's own "forecast" or "driver" keeps its meaning."""
    taken = vocabulary.metrics.keys() | vocabulary.dimensions.keys()
    return {phrase: meaning for phrase, meaning in ANALYSIS_WORDS[tool].items() if stem(phrase) not in taken}


def read_call(
    tool: str, context: Context, layer: SemanticLayer, earlier_call: AnalysisCall | None, cancel: CancelToken | None
) -> tuple[AnalysisCall, MetricQuery | None] | None:
    """The call, and a query for a follow-up to build on. None if the question is for something else."""
    sentence, vocabulary = context.sentence, context.vocabulary
    about_orders = any(vocabulary.is_a(noun.value, "order") for noun in sentence.all(Kind.NOUN))
    leans, kept = follow_ups.is_follow_up(sentence, about_orders), {}
    if not sentence.has(Kind.CUE):  # "and Europe?", after an analysis
        if not (leans and earlier_call and earlier_call.tool == tool):
            return None
        kept = earlier_call.arguments
        context = replace(context, earlier=_as_query(kept, context.earlier))
    elif not (leans if tool == "explain_change" else follow_ups.refers_back(sentence)):
        context = replace(context, earlier=None)
    if context.earlier:
        follow_ups.take_references(sentence, context.earlier)

    def agree(readings: list[Filter]) -> bool:
        queries = (MetricQuery((vocabulary.revenue()[0],), filters=(wanted,)) for wanted in readings)
        results = (layer.measure(query, cancel).result for query in queries)  # with a row for each currency
        return len({tuple(f"{float(row[-1] or 0):.12g}" for row in result.rows) for result in results}) == 1

    rules = RULES[tool](context, agree)
    arguments = rules.arguments()
    sentence.take(Kind.AND)
    if left_over := [item for item in sentence.items if not item.used]:
        raise unplaced(left_over)
    from salesagent.tools.analyses import AnalysisTools  # an everyday question needs none of them

    if tool not in {available.name for available in AnalysisTools(layer).all()}:
        raise NotUnderstood(f"That needs data on {ANALYSIS_NEEDS[tool]}, which I did not find in this database.")
    kept = {name: value for name, value in kept.items() if name not in ("filters", "segment", "expected")}
    return AnalysisCall(tool, kept | arguments), rules.basis


def _as_query(arguments: dict[str, Any], basis: MetricQuery | None) -> MetricQuery:
    filters = arguments.get("segment") or arguments.get("filters") or []
    metrics = [arguments["metric"]] if "metric" in arguments else []
    return basis or MetricQuery.from_json({"metrics": metrics, "filters": filters})
