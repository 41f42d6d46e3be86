"""Rankings: from which end, by what, of what, and how long."""

from itertools import pairwise
from typing import Literal

from salesagent.reader.items import MEASURES, PICKERS, VERBS, Item, Kind, unplaced, use
from salesagent.reader.rules import Rules
from salesagent.semantics.query import Ranking, Threshold

_DEFAULT_LENGTH = 10
_LONGEST = 5_000  # a larger number is an amount
_EXTREMES = ("maximum", "minimum", "max", "min")
_MORE_OR_LESS = {"more", "less", "fewer", "higher", "lower", "better", "worse", "than"}


class Rankings(Rules):
    def read(self) -> None:
        sentence, draft = self.sentence, self.draft
        tops, sorts = sentence.take(Kind.TOP), sentence.take(Kind.RANK)
        growth = sentence.take(Kind.GROWTH) if draft.compare else []
        direction = next((item.value for item in growth if item.value), None)
        if tops:
            place = self._join_place(tops[0])
            self._check_is_one_list(tops)
            draft.ranked = self._ranked(tops)
            ascending = (tops[0].value == "low") != (direction == "fall")
            if tops[0].word in _EXTREMES and not sentence.has_before(tops[0], Kind.WHICH, Kind.WHO):
                raise unplaced(tops)  # "maximum sales by region" may be each region's largest sale
            if tops[0].word == "fastest" and not (growth or sentence.attached(tops[0], Kind.SELL)):
                raise unplaced(tops)
            length = self._length()
            if place and length > 1:
                raise unplaced([place])
            draft.ranking = Ranking(
                length, ascending, self._basis(growth, tops), skip=int(place.value) - 1 if place else 0
            )
        elif (
            draft.compare
            and sentence.has(*PICKERS)
            and (more := [i for i in sentence.items if set(i.word.split()) & _MORE_OR_LESS])
            and draft.groups
        ):
            raise unplaced(more)  # "which customers spent more than last year" asks for those only
        elif direction and sentence.has(Kind.WHICH, Kind.WHO, Kind.THAT):
            self._keep_those_that_moved(growth, direction)
        elif sorts:
            values = sentence.count(Kind.VALUE)
            if not (draft.groups or draft.grain or draft.week_split or draft.compare or self.earlier or values > 1):
                raise unplaced(sorts)  # "where does Acme rank"
            draft.ranking = Ranking(None, any(item.value == "low" for item in sorts), self._basis(growth, sorts))

    def _keep_those_that_moved(self, growth: list[Item], direction: str) -> None:
        """ "Which regions fell" asks for those only."""
        sentence, draft = self.sentence, self.draft
        is_plain = len(growth) == len(draft.groups) == len(draft.metrics) == 1 and not (draft.grain or draft.thresholds)
        is_listing = is_plain and growth[0].word not in ("ahead", "behind", "growth", "growth rate")
        is_listing = is_listing and not self.vocabulary.is_a(draft.groups[0].value, "order")  # "were declined"
        if not is_listing or sentence.has(Kind.RANK, Kind.SHARE, Kind.HOW_MANY):
            raise unplaced(growth)
        draft.thresholds.append(Threshold(draft.metrics[0][0], ">" if direction == "rise" else "<", 0, "change"))
        draft.ranking = Ranking(None, direction == "fall", "change")

    def _join_place(self, top: Item) -> Item | None:
        """The "second" of "second best"."""
        if place := None if top.lead else self.sentence.before(top, Kind.PLACE):
            self.sentence.absorb(place, into=top)
        return place

    def _check_is_one_list(self, tops: list[Item]) -> None:
        sentence, first = self.sentence, tops[0]
        if len({item.value for item in tops}) > 1 or (len(tops) > 1 and len(self.draft.groups) > 1):
            raise unplaced(tops)
        # "Revenue from the top 5" wants one figure, and "revenue of the top 5 by month" the same five throughout.
        is_split_further = len(self.draft.groups) + bool(self.draft.grain) > 1 and first.follows("for", "of")
        owner = sentence.after(first, Kind.NOUN, skip=(Kind.NUMBER,))  # "the top customer's revenue by month"
        if owner and sentence.attached(owner, Kind.METRIC) and len(self.draft.groups) + bool(self.draft.grain) > 1:
            raise unplaced(tops)
        if sentence.has_before(first, *MEASURES) and (first.follows("from", "to") or is_split_further):
            raise unplaced(tops)

    def _ranked(self, tops: list[Item]) -> Item | None:
        """In "top 3 products by region" it is the products, and each region gets a list."""
        sentence = self.sentence
        grains = [item for item in sentence.items if item.kind is Kind.GRAIN and item.used][:1]
        days = [item for item in sentence.items if item.kind is Kind.WEEKDAY and not item.value]
        candidates = [*self.draft.groups, *grains, *days]
        unmarked = [item for item in candidates if not sentence.before(item, Kind.BY, Kind.EACH)]
        if unmarked and (agents := list(filter(self._only_acts, candidates))):
            raise unplaced(agents)
        if len(unmarked) > 1 or not (candidates or self.earlier):
            raise unplaced(unmarked or tops)
        if grains and self.draft.week_split and (unmarked or candidates)[0] in grains:
            raise unplaced(grains)
        return next(iter(unmarked or candidates), None)

    def _only_acts(self, noun: Item) -> bool:
        """In "products most ordered by customers", the customers only do the ordering."""
        by = self.sentence.before(noun, Kind.BY)
        has_verb = by and (by.word == "ordered by" or self.sentence.has(*VERBS))
        return bool(has_verb) and (noun.is_plural or noun.follows("a", "an"))

    def _basis(self, growth: list[Item], words: list[Item]) -> Literal["value", "change", "change_percent"]:
        is_rate = any(item.word in ("fastest", "slowest", "growth rate") for item in words + growth)
        return "value" if not growth else "change_percent" if is_rate or self.sentence.has(Kind.SHARE) else "change"

    def _has_a_plural_verb(self) -> bool:
        """As "who are the best of the reps" has. In "whose sales were best", it is said of the sales."""
        items = self.sentence.items
        return any(item.follows("are", "were") and before.kind is not Kind.METRIC for before, item in pairwise(items))

    def _length(self) -> int:
        sentence, ranked = self.sentence, self.draft.ranked
        for number in sentence.all(Kind.NUMBER)[:1]:
            after_marker = sentence.before(number, Kind.TOP, Kind.WHICH, Kind.WHO)
            is_placed = after_marker or sentence.after(number, Kind.TOP, Kind.NOUN, Kind.GRAIN, skip=(Kind.VALUE,))
            is_count = 1 <= number.value == int(number.value) <= _LONGEST and number.text[0].isalnum()
            if is_placed and is_count and not sentence.attached(number, Kind.SHARE):
                use(number)
                is_the_field = number.lead[-2:-1] == ["of"] and sentence.has(Kind.WHICH, Kind.WHO)
                is_the_field = is_the_field and not sentence.attached(number, Kind.TOP)
                return 1 if is_the_field else int(number.value)  # "which of the four brands"
        if not ranked and self.earlier and self.earlier.ranking and self.earlier.ranking.limit:
            return self.earlier.ranking.limit
        is_among = ranked and (ranked.follows("among", "amongst") or ranked.lead[-2:-1] == ["of"])
        is_among = is_among or (ranked and ranked.lead[-3:] == ["of", "all", "the"])
        asks_for_one = sentence.has(Kind.WHO, Kind.WHICH) or any(i.word.endswith("seller") for i in sentence.items)
        is_among = is_among and asks_for_one and not self._has_a_plural_verb()
        if is_among:  # "who sold the most among the reps", "which of our stores sold the most"
            return 1
        return _DEFAULT_LENGTH if not ranked or ranked.is_plural else 1
