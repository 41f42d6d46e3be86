"""Questions whose every word has a place, and that are yet about something other than sales."""

from salesagent.reader.items import VERBS, Item, Kind, stem, unplaced
from salesagent.reader.rules import Rules


class Lookalikes(Rules):
    def check(self) -> None:
        """Once the metrics and the groups are known."""
        tests = (
            self._is_our_buying,
            self._is_no_sale,
            self._is_a_price,
            self._is_about_baskets,
            self._is_on_the_shelf,
            self._is_the_cost_of_one,
            self._has_its_own_date,
        )
        if found := [item for item in self.sentence.items if any(test(item) for test in tests)]:
            raise unplaced(found)

    def _is_our_buying(self, item: Item) -> bool:
        """What we spend or order is not revenue, and nor are purchases from a supplier."""
        if item.kind is Kind.BUY or item.word == "order":
            is_a_verb = item.kind is Kind.BUY or item.lead[-1:] in (["we"], ["i"])
            return is_a_verb and not {"we", "i"}.isdisjoint(item.lead[-2:]) and item.word != "rented"
        seller = self.sentence.after(item, Kind.VALUE) if stem(item.word) == "purchase" else None
        return bool(seller and self.vocabulary.is_a(list(seller.value), "supplier"))

    def _is_no_sale(self, verb: Item) -> bool:
        """Customers hire equipment, but reps are hired. Deals close, and so do stores."""
        vocabulary, draft = self.vocabulary, self.draft
        if verb.kind not in (Kind.SELL, Kind.BUY):
            return False
        if verb.word.startswith(("ship", "dispatch", "despatch")):
            return vocabulary.has_shipping_date or bool(self.names.exactly("shipped", "shipped"))
        maker = self.sentence.before(verb, Kind.VALUE) if verb.word == "sell" and not draft.groups else None
        if maker and maker.lead[-2:] == ["what", "does"]:
            return not (draft.period or self.sentence.has(Kind.MONEY, Kind.METRIC))  # which goods, and not how much
        counted = vocabulary.counted_by(draft.metrics)
        if verb.word.startswith("hir"):
            return vocabulary.is_a([*counted, *(name for names in draft.dimensions for name in names)], "rep")
        if verb.word == "signed up":
            return not {"we", "i"} & set(verb.lead) and vocabulary.is_a(counted, "customer")
        return verb.word.startswith("clos") and vocabulary.is_a(counted, "store")

    def _is_a_price(self, value: Item) -> bool:
        """ "How much is a kayak" and "what does a kayak cost" are about one of them."""
        sentence, vocabulary = self.sentence, self.vocabulary
        is_one = value.kind is Kind.VALUE and value.lead[-1:] in (["a"], ["an"]) and vocabulary.is_of_goods(value.value)
        totals = [vocabulary.metric("revenue"), vocabulary.metric("cost"), vocabulary.metric("profit")]
        is_a_total = any(options in totals for options in self.draft.metrics)
        return is_one and is_a_total and not (self.draft.groups or sentence.has(Kind.BUY, Kind.SHARE))

    def _is_about_baskets(self, word: Item) -> bool:
        """What is "bought together", or one product "together with" another, is in the same order."""
        sentence, vocabulary = self.sentence, self.vocabulary
        if "together" not in word.word.split():
            return False
        if word.kind is Kind.COMBINED:
            are_goods = any(vocabulary.is_of_goods(names) for names in self.draft.dimensions)
            return bool(sentence.before(word, Kind.BUY, Kind.SELL)) and (are_goods or self._counts_orders())
        sides = sentence.before(word, Kind.VALUE), sentence.after(word, Kind.VALUE)
        return all(side and vocabulary.is_of_goods(side.value) for side in sides) and self._counts_orders()

    def _counts_orders(self) -> bool:
        return self.vocabulary.is_a(self.vocabulary.counted_by(self.draft.metrics), "order", "customer")

    def _is_on_the_shelf(self, item: Item) -> bool:
        """ "How much butter do we have" and "how many units are in Corby" ask about stock."""
        sentence, vocabulary = self.sentence, self.vocabulary
        if sentence.has(*VERBS) or self.draft.period or self.draft.metrics == [vocabulary.metric("stock")]:
            return False
        if item.kind is Kind.ON_FILE:
            goods = sentence.before(item, Kind.VALUE)
            return bool(goods and vocabulary.is_of_goods(goods.value) and sentence.before(goods, Kind.HOW_MUCH))
        is_somewhere = item.kind is Kind.VALUE and item.lead in (["are", "in"], ["are", "at"])
        return is_somewhere and self.draft.metrics == [vocabulary.metric("units")]

    def _is_the_cost_of_one(self, item: Item) -> bool:
        """ "What does the desk cost" and "which part costs the least"."""
        is_cost = item.kind is Kind.METRIC and item.word in ("cost", "costs") and not item.lead
        goods = self.sentence.before(item, Kind.VALUE, Kind.NOUN) if is_cost else None
        is_a_verb = goods and (goods.follows("did", "does", "do") or self.sentence.after(item, Kind.TOP))
        return bool(goods and is_a_verb and self.vocabulary.is_of_goods(goods.value))

    def _has_its_own_date(self, value: Item) -> bool:
        """What "shipped in August" may have been ordered in July."""
        is_shipped = value.kind is Kind.VALUE and value.word in ("shipped", "dispatched", "despatched")
        return is_shipped and self.vocabulary.has_shipping_date and bool(self.sentence.after(value, Kind.PERIOD))
