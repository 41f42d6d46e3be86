"""Asks back about a doubt of the inference, where it changes the answer to the question at hand."""

import re

from salesagent.answering.readings import agree, chosen_option
from salesagent.cancel import CancelToken
from salesagent.errors import Refused
from salesagent.semantics.inference.doubts import open_doubts, settle
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.measuring import Measurement
from salesagent.semantics.model import Doubt, Option
from salesagent.spelling import phrase_key


def question_back(layer: SemanticLayer, measured: Measurement, cancel: CancelToken) -> tuple[Doubt, str] | None:
    """The first doubt that matters here, and words that give each option with the answer that it leads to."""
    for doubt in open_doubts(layer.semantics):
        if not any(doubt.assumption in definition for definition in measured.reading.definitions):
            continue
        outcomes = [measured, *(_under(layer, doubt, option, measured, cancel) for option in doubt.options[1:])]
        if all(agree(measured.result.rows, other.result.rows) for other in outcomes if other):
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


def replied(layer: SemanticLayer, reply: str, offered: list[str]) -> tuple[Doubt, list[Option]] | None:
    """The doubt whose options were just `offered`, and those of them that the reply picks."""
    for doubt in open_doubts(layer.semantics):
        options = {option.label: option for option in doubt.options}
        if list(options) != offered:
            continue
        # A new question, such as "total orders", may use an option's words, and must not be kept as a reply.
        is_quoted = any(phrase_key(reply).split()[:1] == phrase_key(label).split()[:1] for label in options)
        choices = options if is_quoted else {str(n): option for n, option in enumerate(doubt.options, 1)}
        if one := chosen_option(reply, choices):
            return doubt, [one]
        several = [chosen_option(part, choices) for part in re.split(r"[\s,&]+(?:and\s+)?", reply.strip())]
        if all(option and option.filter for option in several):
            return doubt, [option for option in doubt.options if option in several]
    return None


def _under(
    layer: SemanticLayer, doubt: Doubt, option: Option, measured: Measurement, cancel: CancelToken
) -> Measurement | None:
    semantics = layer.semantics.model_copy()
    settle(semantics, doubt, [option])
    try:
        return SemanticLayer(layer.database, semantics, layer.graph).measure(measured.query, cancel)
    except Refused:
        return None
