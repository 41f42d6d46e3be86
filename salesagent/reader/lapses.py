"""Those who bought in one period and not in another: "customers who ordered in 2024 but not in 2025"."""

from salesagent.reader.items import VERBS, Item, Kind, use
from salesagent.reader.rules import Rules
from salesagent.semantics.query import Ranking, Threshold


class Lapses(Rules):
    def read(self) -> None:
        """Before the periods are read, as they would be joined into one."""
        sentence, draft = self.sentence, self.draft
        periods, nouns, orders = sentence.all(Kind.PERIOD), sentence.all(Kind.NOUN), self.vocabulary.metric("orders")
        if len(periods) != 2 or len(nouns) != 1 or not orders or not self._is_said_of(nouns[0], *periods):
            return
        bought, did_not = (item.value for item in periods)
        if not (bought.start and bought.end and did_not.start and did_not.end and bought.end <= did_not.start):
            return
        between = sentence.between(*periods)
        draft.compare, draft.period = bought, did_not
        draft.thresholds += [Threshold(orders[0], ">", 0, "previous"), Threshold(orders[0], "<=", 0)]
        draft.metrics, draft.groups = [self.vocabulary.revenue()], nouns
        draft.count_groups = bool(asking := sentence.before(nouns[0], Kind.HOW_MANY))
        draft.ranking = None if asking else Ranking(None, ascending=True, by="change")
        use(nouns[0], asking, *sentence.all(Kind.WHICH, Kind.WHO, Kind.THAT))
        sentence.items = [item for item in sentence.items if item not in (*periods, *between)]

    def _is_said_of(self, noun: Item, first: Item, second: Item) -> bool:
        """With nothing else to it, such as a name or an amount."""
        sentence = self.sentence
        between = sentence.between(first, second)
        is_denied = [item.word for item in between if item.kind not in VERBS] in (
            ["but not"],
            ["but", "not"],
            ["and", "not"],
        )
        plain = (Kind.HOW_MANY, Kind.WHICH, Kind.WHO, Kind.THAT, Kind.NOUN, *VERBS)
        is_plain = all(item.kind in plain for item in sentence.items[: sentence.place(first)])
        is_a_buyer = self.vocabulary.is_a(noun.value, "customer") and bool(sentence.before(first, *VERBS))
        return is_denied and is_plain and is_a_buyer and sentence.items[-1] is second and len(noun.value) == 1
