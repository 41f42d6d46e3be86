"""Questions whose every word has a place, and that are yet about something other than sales."""

from salesagent.reader.items import Item, Kind, stem, unplaced
from salesagent.reader.rules import Rules


class Lookalikes(Rules):
    def check(self) -> None:
        """Once the metrics and the groups are known."""
        tests = (self._is_our_buying, self._is_no_sale, self._is_a_price, self._is_about_baskets)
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
