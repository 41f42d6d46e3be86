"""Averages that no metric stands for: per month, for each customer, and the one that groups are above or below."""

from salesagent.reader.items import MARKERS, MEASURES, VERBS, Item, Kind, unplaced, use
from salesagent.reader.rules import Rules
from salesagent.semantics.query import Threshold


class Averages(Rules):
    def read(self) -> None:
        """Before the grain is read, since the "month" of "average per month" is none."""
        for average in self.sentence.all(Kind.AVERAGE):
            if self.sentence.before(average, Kind.OVER, Kind.VERSUS):
                self._read_benchmark(average)
            elif not self._read_per_period(average):
                self._read_per_party(average)

    def finish(self) -> None:
        """Once the metrics are known."""
        sentence, draft = self.sentence, self.draft
        if not draft.from_average:
            return
        overs = [over for over in sentence.all(Kind.OVER) if sentence.after(over, Kind.AVERAGE)]
        # The average of margins is not the margin of all, and either may be meant.
        if len(draft.metrics) != 1 or self.vocabulary.is_ratio(draft.metrics[0][0]):
            raise unplaced(item for item in sentence.items if item.kind is Kind.AVERAGE)
        use(*overs)
        draft.thresholds += [Threshold(draft.metrics[0][0], over.value, 0, "from_average") for over in overs]

    def _read_benchmark(self, average: Item) -> None:
        sentence = self.sentence
        whose = sentence.after(average, Kind.NOUN, Kind.VALUE, Kind.PERIOD, Kind.SERIES)
        if (
            whose
            and not (whose.kind is Kind.PERIOD and whose.follows("in", "during"))
            and not whose.word.startswith(("last", "this"))
        ):
            return  # "above the average for Europe" sets another benchmark
        if whose and whose.follows("for", "of", "from"):
            return
        if any(sentence.has_before(item, Kind.AVERAGE) for item in sentence.all(Kind.NOUN) if item.is_plural):
            return
        self.draft.from_average = True
        use(average, sentence.before(average, Kind.VERSUS))

    def _read_per_period(self, average: Item) -> bool:
        sentence = self.sentence
        units = [item for item in sentence.all(Kind.SERIES, Kind.GRAIN) if self._is_unit(item, average)]
        # "Average revenue per order per month" is a series of averages.
        is_per_thing = any(
            by.word == "per" and sentence.after(by, Kind.NOUN, Kind.METRIC) for by in sentence.all(Kind.BY)
        )
        of_one = sentence.after(average, Kind.NOUN, skip=(Kind.SERIES, Kind.VALUE))
        is_of_orders = of_one and not of_one.is_plural and self.vocabulary.is_a(of_one.value, "order")
        if len(units) != 1 or is_of_orders or (is_per_thing and units[0].kind is Kind.GRAIN):
            return False
        if is_per_thing or (
            of_one
            and not of_one.is_plural
            and self.vocabulary.is_entity(of_one.value[0])
            and not sentence.attached(of_one, *MEASURES, Kind.COUNT)
        ):
            raise unplaced([average, *units])
        self.draft.average_per = units[0].value
        gone = (
            average,
            units[0],
            sentence.before(units[0], Kind.BY, Kind.EACH) if units[0].kind is Kind.GRAIN else None,
        )
        for word in filter(None, gone):
            following = sentence.items[sentence.place(word) + 1 :]
            if following and not following[0].lead:
                following[0].lead = word.lead
            sentence.items.remove(word)
        for noun in sentence.all(Kind.NOUN):
            if sentence.has_before(noun, Kind.STANDING, Kind.NOUN, *MARKERS):
                continue
            if noun.is_plural and not sentence.has(*MEASURES, Kind.HOW_MANY):
                sentence.items.insert(sentence.place(noun), Item(Kind.HOW_MANY, "number of", lead=noun.lead))
                noun.lead = []
        return True

    def _is_unit(self, item: Item, average: Item) -> bool:
        """As in "average monthly", "monthly average", "per month" or "a month", but not "by month"."""
        sentence = self.sentence
        if item.kind is Kind.SERIES:
            is_beside = abs(sentence.place(item) - sentence.place(average)) == 1
            is_beside = is_beside or sentence.after(item, Kind.AVERAGE, skip=(Kind.METRIC,)) is average
            return bool(item.value) and item.word.endswith(("ly", "annual")) and is_beside
        marker = sentence.before(item, Kind.BY, Kind.EACH)
        if marker:
            return marker.word == "per" or (marker.kind is Kind.EACH and average.word == "on average")
        return item.lead[-1:] == ["a"] or (sentence.attached(average, Kind.GRAIN) is item and not item.is_plural)

    def _read_per_party(self, average: Item) -> None:
        """ "What did the average customer spend" and "on average, how much did each rep sell" are one figure."""
        sentence, vocabulary = self.sentence, self.vocabulary
        nouns = sentence.all(Kind.NOUN)
        if len(nouns) != 1 or sentence.has(Kind.METRIC, Kind.HOW_MANY, Kind.HOW_OFTEN):
            return
        noun = nouns[0]
        each, verb = sentence.before(noun, Kind.EACH), sentence.attached(noun, *VERBS)
        if average.word == "on average":
            is_any_one = bool(each) or noun.lead[-1:] in (["a"], ["do"], ["did"])
        else:
            is_any_one = bool(sentence.before(noun, Kind.AVERAGE))
        asks_amount = verb and (verb.word.startswith("spen") or sentence.has(Kind.HOW_MUCH))
        counters = vocabulary.counters(noun.value[0], dated=True)
        if is_any_one and asks_amount and counters and vocabulary.is_a(noun.value, "customer", "rep", "store"):
            noun.kind, noun.value = Kind.METRIC, [f"{name} / {counters[0]}" for name in vocabulary.revenue()]
            use(average, each)
