"""A question in a report: read by code where it can be, so that it gives the same answer on each run."""

import json

from salesagent.answering import Answering
from salesagent.answering.by_code import verified_as
from salesagent.answering.charting import as_charted
from salesagent.charts import asked_kind
from salesagent.errors import Refused
from salesagent.reader import NotUnderstood, Reader, Understanding
from salesagent.reports.parameters import Parameters
from salesagent.reports.work import Work
from salesagent.results import Answer
from salesagent.semantics.period_phrases import parse_period
from salesagent.spelling import phrase_key, singular_key


def read_question(question: str, parameters: Parameters, work: Work) -> Understanding | str:
    """What the reader makes of it, or the SQL that the semantic file gives for it. Raises `NotUnderstood`."""
    layer, cancel, text = work.layer, work.toolbox.cancel, parameters.in_text(question)
    words = parameters.in_text(asked_kind(question)[0]) or text
    if verified := verified_as(layer, text, words):
        return verified.sql or Understanding([layer.query_from(verified.query or {}, cancel)], [])
    understanding = as_charted(Reader(layer).read(words, None, cancel), question)
    for name, value in parameters.used_in(question).items():
        if not _is_one_term(value, understanding, work, must_be_a_value=name in layer.semantics.dimensions):
            raise Refused(f"The parameter {name} is {value!r}, which is not one name, period or number in the data.")
    return understanding


def _is_one_term(value: str, understanding: Understanding, work: Work, must_be_a_value: bool) -> bool:
    """A value such as "Acme by region last year" must not turn the question into another."""
    key, call = phrase_key(value), understanding.analysis
    values = [v for query in understanding.queries for f in query.filters + query.share_of for v in f.values]
    for part in ("filters", "segment") if call else ():
        values += [v for wanted in (call and call.arguments.get(part)) or [] for v in wanted["values"]]
    if key in map(phrase_key, values):
        return True
    stem, vocabulary = singular_key(value), work.vocabulary
    is_a_word = stem in vocabulary.metrics or stem in vocabulary.dimensions
    is_a_number = value.replace(",", "").replace(".", "").isdigit()
    return not must_be_a_value and bool(is_a_word or is_a_number or parse_period(value, work.layer.calendar))


def ask_the_model(question: str, parameters: Parameters, work: Work, answering: Answering) -> Answer:
    """A parameter's value goes in quotes, so that it is read as one term."""
    quoted = Parameters({name: json.dumps(value, ensure_ascii=False) for name, value in parameters.values.items()})
    answer = answering.alone(quoted.in_text(question), work.toolbox)
    if answer.status != "answered":
        raise NotUnderstood(answer.text)
    return answer.without_advice()
