"""What the questions for every analysis share: a metric, filters, a period and a dimension."""

from collections.abc import Callable
from typing import Any

from salesagent import strict_json
from salesagent.formatting import listing
from salesagent.reader import follow_ups
from salesagent.reader.filtering import Filtering
from salesagent.reader.items import VERBS, Item, Kind, NotUnderstood, unplaced, use
from salesagent.reader.named_periods import NamedPeriods
from salesagent.reader.names import WhichName
from salesagent.reader.phrases import Phrases
from salesagent.reader.rules import Context, Rules
from salesagent.semantics.model import spoken
from salesagent.semantics.period_phrases import parse_period
from salesagent.semantics.periods import DAY, Period
from salesagent.semantics.query import Filter, MetricQuery

Arguments = dict[str, Any]
Agree = Callable[[list[Filter]], bool]  # whether each of these readings picks the same sales


class AnalysisRules(Rules):
    """A subclass reads one analysis's arguments. What it does not take is left over, and stops the reading."""

    def __init__(self, context: Context, agree: Agree) -> None:
        super().__init__(context)
        self.cues = self.sentence.take(Kind.CUE)
        self.tags = {cue.value for cue in self.cues}
        self.basis: MetricQuery | None = None  # what a follow-up can build on
        self._agree = agree

    def read(self) -> Arguments:
        raise NotImplementedError

    def arguments(self) -> Arguments:
        Phrases(self.context).read()
        return dict(strict_json.plain({name: value for name, value in self.read().items() if value not in (None, [])}))

    def require(self, condition: object) -> None:
        if not condition:
            raise unplaced([item for item in self.sentence.items if item.kind not in (Kind.METRIC, Kind.PERIOD)])

    def filters(self) -> list[Filter]:
        """Before the nouns are read, since one may only say what a value is."""
        draft, filtering = self.draft, Filtering(self.context)
        values = self.sentence.all(Kind.VALUE)
        opposed = [item for item in self.sentence.all(Kind.VERSUS) if self.sentence.after(item, Kind.VALUE)]
        filtering.read()
        filtering.finish()
        if opposed or draft.parts or draft.share or draft.ignore_standing_filters:
            raise unplaced(opposed or values or self.cues)
        for options in draft.filters:
            if len(options) > 1 and not self._agree(options):
                typed = next(item.text for item in values if options[0].dimension in item.value)
                raise _which(typed, [f"{spoken(option.dimension)} {typed}" for option in options])
        found = [options[0] for options in draft.filters]
        if not self.earlier:
            return found
        return follow_ups.merged_filters(self.earlier, MetricQuery((), filters=tuple(found)), draft, self.sentence)

    def metric(self, *, counted: bool = True) -> str | None:
        """None for the usual one. If `counted`, a plural such as "orders" is how many there are."""
        sentence, vocabulary = self.sentence, self.vocabulary
        for noun in sentence.all(Kind.NOUN) if counted and not sentence.has(Kind.METRIC, Kind.MONEY) else []:
            is_number = noun.is_plural or sentence.after(noun, Kind.COUNT)
            is_counted = sentence.before(noun, Kind.HOW_MANY) or not sentence.before(noun, Kind.VALUE)
            if is_number and (is_counted or vocabulary.is_a(noun.value, "order")):
                # "Products" may be units, or different products.
                counters = (
                    [] if vocabulary.is_a(noun.value, "product") else vocabulary.counters(noun.value[0], dated=True)
                )
                if counters:
                    noun.kind, noun.value = Kind.METRIC, counters
        named = sentence.all(Kind.METRIC)
        if len({tuple(item.value) for item in named}) > 1 or (named and named[0].word.startswith("net ")):
            raise unplaced(named)
        if not named or vocabulary.is_money(named[0].value[0]):
            use(*(item for item in sentence.all(Kind.MONEY) if not item.value))
        use(*named, *(sentence.before(item, Kind.HOW_MANY) or sentence.after(item, Kind.COUNT) for item in named))
        sentence.take(Kind.HOW_MUCH, *VERBS)
        if named:
            return self.one_of(named[0])
        if self.earlier and len(self.earlier.metrics) > 1:
            raise NotUnderstood("The question before had several metrics. Name the one that you mean.")
        return self.earlier.metrics[0] if self.earlier and self.earlier.metrics else None

    def allow_metrics(self, *concepts: str) -> list[Item]:
        """Take those that the analysis is about anyway."""
        meant = [self.vocabulary.metric(concept) for concept in concepts]
        found = [item for item in self.sentence.all(Kind.METRIC) if item.value in meant]
        use(*found)
        return found

    def allow_nouns(self, concept: str) -> list[Item]:
        found = [item for item in self.sentence.all(Kind.NOUN) if self.vocabulary.is_a(item.value, concept)]
        use(*found, *(self.sentence.after(item, Kind.THAT, Kind.WHO, Kind.WHICH) for item in found))
        use(*(self.sentence.before(item, Kind.WHICH) for item in found))
        return found

    def group(self) -> str | None:
        """The dimension of "by region", "for each region" or "which regions"."""
        for noun in self.sentence.all(Kind.NOUN):
            marker = self.sentence.before(noun, Kind.BY, Kind.EACH, Kind.WHICH)
            if marker or noun.lead[-1:] == ["what"]:
                use(noun, marker)
                return self.one_of(noun)
        return None

    def grain(self) -> str | None:
        for item in [item for item in self.sentence.all(Kind.GRAIN, Kind.SERIES) if item.value][:1]:
            use(item, self.sentence.before(item, Kind.BY, Kind.EACH, Kind.WHICH))
            return str(item.value)
        return None

    def period(self) -> Item | None:
        found = NamedPeriods(self.context).read()
        if len(found) > 1:
            raise unplaced(found)
        return found[0] if found else None

    def in_words(self, period: Period | None) -> str | None:
        """As a tool takes it."""
        if period is None:
            return None
        last = period.end and period.end - DAY
        dates = (
            f"{period.start} to {last}" if period.start and last else f"since {period.start}" if period.start else ""
        )
        dates = dates or (f"through {last}" if last else "all time")
        texts = (self.calendar.name(period), f"this {period.grain}")
        return next((text for text in texts if parse_period(text, self.calendar) == period), dates)

    def count(self) -> int | None:
        for number in self.sentence.all(Kind.NUMBER)[:1]:
            is_placed = self.sentence.before(number, Kind.TOP, Kind.WHICH) or self.sentence.after(
                number, Kind.NOUN, skip=(Kind.TOP, Kind.CUE, Kind.VALUE)
            )
            if is_placed and number.value == int(number.value) >= 1 and number.text[0].isalnum():
                use(number)
                return int(number.value)
        return None

    @staticmethod
    def one_of(item: Item) -> str:
        if len(item.value) > 1:
            raise _which(item.text, list(map(spoken, item.value)))
        return str(item.value[0])


def _which(typed: str, names: list[str]) -> WhichName:
    return WhichName(f"Do you mean {listing(names, 'or')}?", typed, names)
