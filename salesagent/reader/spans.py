"""How long a sale lasts: "length of stay", "rental days"."""

from salesagent.reader.items import MARKERS, Item, Kind
from salesagent.reader.rules import Rules

_UNITS = ("nights", "days", "weeks", "minutes", "hours")


class Spans(Rules):
    def read(self) -> None:
        sentence = self.sentence
        for unit in sentence.all(Kind.GRAIN):  # "days hired", where days are what is sold
            marker = sentence.before(unit, *MARKERS, Kind.NUMBER)
            is_of_time = (marker and marker.word not in ("most", "fewest")) or not unit.is_plural
            if not is_of_time and (names := self.vocabulary.metric(unit.word)):
                unit.kind, unit.value = Kind.METRIC, names
        for word in sentence.all(Kind.LENGTH):
            self._read_length(word)
        for span in filter(self._is_a_span, sentence.all(Kind.METRIC)):
            if (sale := sentence.before(span, Kind.NOUN)) and self._only_says_whose(sale, span):
                sentence.absorb(sale, into=span)

    def _is_a_span(self, metric: Item) -> bool:
        return metric.value in map(self.vocabulary.metric, _UNITS)

    def _only_says_whose(self, noun: Item, span: Item) -> bool:
        is_free = not (noun.is_plural or span.lead or self.sentence.before(noun, *MARKERS, skip=(Kind.NUMBER,)))
        return is_free and self.vocabulary.is_a(noun.value, "order")

    def _read_length(self, word: Item) -> None:
        """In the unit that is named, or else in the only one that is stored."""
        sentence = self.sentence
        of_what = sentence.after(word, Kind.NOUN)
        of_what = (
            of_what if of_what and of_what.follows("of") and self.vocabulary.is_a(of_what.value, "order") else None
        )
        named = sentence.after(of_what or word, Kind.METRIC)
        named = named if named and named.follows("in") and self._is_a_span(named) else None
        stored = [names for unit in _UNITS if (names := self.vocabulary.metric(unit))]
        stored = stored[:1] if stored == [["minutes"], ["hours"]] else stored
        if sentence.has(Kind.AVERAGE) and (named or len(stored) == 1):
            word.kind, word.value = Kind.METRIC, named.value if named else stored[0]
            sentence.items = [item for item in sentence.items if item not in (of_what, named)]
