"""Words that lean on their neighbour: "client country", "the Acme brand", "bought something"."""

from salesagent.reader.items import VERBS, Item, Kind, stem
from salesagent.reader.rules import Rules
from salesagent.spelling import singular

# A subject area is a subject, but a customer type is no customer.
_OF_A_KIND = {"area": ("subject", "practice", "service", "topic"), "type": ("package", "packaging", "container")}


class Trailers(Rules):
    def read(self) -> None:
        sentence = self.sentence
        for noun in sentence.all(Kind.NOUN, Kind.TRAILER):
            self._join_owner(noun)
        for word in sentence.all(Kind.TRAILER):
            if stem(word.word) == "member" and (customer := self.vocabulary.dimension("customer")):
                word.kind, word.value = Kind.NOUN, customer
            elif word.word.startswith("cost") and (paid := self._those_paid(word)):
                word.kind, word.value = Kind.METRIC, self.vocabulary.metric("cost")
                sentence.absorb(paid, into=word)
            elif word.word.startswith("cost") and self._is_cost_of_sales(word):
                word.kind, word.value = Kind.METRIC, self.vocabulary.metric("cost")
                if sales := sentence.before(word, Kind.METRIC):
                    sentence.absorb(sales, into=word)
            elif stem(word.word) == "line" and self._is_ranked_ware(word):
                word.kind, word.value = Kind.NOUN, self.vocabulary.dimension("product")
            elif self._adds_nothing(word):
                sentence.items.remove(word)

    def _join_owner(self, noun: Item) -> None:
        """ "Client country" and "the customer's state" are each one dimension."""
        owner = self.sentence.before(noun, Kind.NOUN)
        if owner and not noun.lead and owner.value == noun.value:  # "vet practices"
            self.sentence.absorb(owner, into=noun)
            return
        is_asked_for = owner and self.sentence.before(owner, Kind.WHICH, skip=(Kind.NUMBER,)) and noun.is_plural
        if owner and is_asked_for and not noun.lead and self._are_its_goods(noun, owner):
            self.sentence.items.remove(noun)
            return
        if not owner or noun.lead or not self.vocabulary.is_entity(entity := owner.value[0]):
            return
        itself = noun.value or []
        suffix = "_" + singular(noun.word).replace(" ", "_")
        alike = [name for name in self.vocabulary.semantics.dimensions if name in itself or name.endswith(suffix)]
        owned = [name for name in alike if name != entity and self.vocabulary.describes(name, entity)]
        if meant := [name for name in owned if name.startswith(entity)] or [
            n for n in owned if n in itself or not itself
        ]:
            noun.kind, noun.value = Kind.NOUN, meant
            self.sentence.absorb(owner, into=noun)

    def _are_its_goods(self, noun: Item, owner: Item) -> bool:
        """ "Which supplier's products" asks for a supplier."""
        is_goods = noun.kind is Kind.NOUN and self.vocabulary.is_a(noun.value, "product")
        return is_goods and all(map(self.vocabulary.is_about_products, owner.value))

    def _is_ranked_ware(self, word: Item) -> bool:
        """ "The best-selling frozen line", and "the top five lines"."""
        if word.is_plural and self.sentence.before(word, Kind.TOP, skip=(Kind.NUMBER, Kind.SELL)) and not word.lead:
            return bool(self.vocabulary.dimension("product")) and self.sentence.has(Kind.VALUE)
        kind = None if word.lead else self.sentence.before(word, Kind.VALUE)
        is_ranked = kind and self.sentence.before(kind, Kind.TOP, skip=(Kind.NUMBER, Kind.SELL))
        return bool(
            kind and is_ranked and self.vocabulary.is_of_goods(kind.value) and self.vocabulary.dimension("product")
        )

    def _those_paid(self, word: Item) -> Item | None:
        """ "What did freelancers cost us", where cost is the freelancer_cost."""
        noun = self.sentence.before(word, Kind.NOUN)
        costs = self.vocabulary.metric("cost")
        return noun if noun and any(self.vocabulary.is_qualified_by(name, noun.word) for name in costs) else None

    def _is_cost_of_sales(self, word: Item) -> bool:
        """ "What did the goods that we sold cost us?" """
        is_sold = any(verb.word == "sold" for verb in self.sentence.all(Kind.SELL))
        metrics = [item.value for item in self.sentence.all(Kind.METRIC)]
        is_of_sales = metrics == [self.vocabulary.metric("revenue")] and self.sentence.before(word, Kind.METRIC)
        return bool(is_of_sales or (is_sold and not metrics)) and bool(self.vocabulary.metric("cost"))

    def _adds_nothing(self, word: Item) -> bool:
        sentence, vocabulary = self.sentence, self.vocabulary
        value, metric = sentence.before(word, Kind.VALUE), sentence.before(word, Kind.METRIC)
        if word.word.startswith("team"):  # "dear team", but a rep's team is more than the rep
            return bool(word.lead) or not (value and vocabulary.is_a(list(value.value), "rep"))
        if word.word == "work" and sentence.before(word, Kind.HOW_MUCH):
            return sentence.has(Kind.MONEY) or sentence.is_about_billing
        if word.word == "work" and (verb := sentence.before(word, Kind.BUY)):
            return verb.word.startswith("sen")
        if word.word in ("gear", "kit") and value and not word.lead and sentence.has_before(value, Kind.NOUN):
            return True  # "which region sells the least climbing gear"
        if word.word.endswith("thing"):
            return bool(sentence.before(word, *VERBS))
        if (amount := sentence.attached(word, Kind.METRIC)) and word.word == "line" and not value:
            return all(vocabulary.is_qualified_by(name, "line") or name == "discounts" for name in amount.value)
        if word.word == "single":  # "our single biggest day", "the biggest single order"
            if top := sentence.attached(word, Kind.TOP):
                top.lead = word.lead
            return bool(top or (sentence.before(word, Kind.TOP) and not word.lead))
        if word.word.startswith("cost"):  # "what did discounts cost us", "what did it cost us in discounts"
            amount = sentence.after(word, Kind.METRIC)
            is_given_away = amount and amount.follows("in") and amount.value == vocabulary.metric("discounts")
            return bool(is_given_away or (metric and not word.lead and metric.value != vocabulary.metric("revenue")))
        if (noun := None if word.lead else sentence.before(word, Kind.NOUN)) and word.word in _OF_A_KIND:
            is_a_kind = word.word == "type" and not vocabulary.is_entity(noun.value[0])  # "crop type"
            return is_a_kind or stem(noun.word) in _OF_A_KIND[word.word]
        if word.word == "size" and metric:
            return bool(metric.value == vocabulary.metric("average order value")) and not word.lead
        if not value or word.lead:
            return False
        is_asked_for = sentence.before(value, Kind.WHICH, Kind.TOP, skip=(Kind.NUMBER, Kind.SELL))
        return bool(value.lead or not is_asked_for)  # "the Acme brand", but not "which clothing brand"
