"""What every group of reading rules works on."""

from dataclasses import dataclass

from salesagent.reader.draft import Draft
from salesagent.reader.items import Sentence
from salesagent.reader.names import Names
from salesagent.reader.vocabulary import Vocabulary
from salesagent.semantics.periods import Calendar
from salesagent.semantics.query import MetricQuery


@dataclass(frozen=True)
class Context:
    sentence: Sentence
    draft: Draft
    vocabulary: Vocabulary
    names: Names
    calendar: Calendar
    earlier: MetricQuery | None  # the query that this question follows up


class Rules:
    """They move what they can place from the sentence to the draft, and raise `NotUnderstood` on a trap."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.sentence = context.sentence
        self.draft = context.draft
        self.vocabulary = context.vocabulary
        self.names = context.names
        self.calendar = context.calendar
        self.earlier = context.earlier
