"""What a question leaves unsaid: the units of "most popular", the customers of "top 5 dealers"."""

from salesagent.reader.items import JOINERS, MEASURES, VERBS, Item, Kind, unplaced
from salesagent.reader.names import is_a_unit_of_measure
from salesagent.reader.rules import Rules
from salesagent.spelling import plural

_JOBS = ("title", "grade", "role", "position", "job")
_OF_A_VERB = ("most", "least")
_IMPLIED = {
    **dict.fromkeys(("often", "frequently", "frequent", "used", "common", "booked", "times"), "orders"),
    **dict.fromkeys(
        ("popular", "sold", "moving", "mover", "movers", "ordered", "bought", "purchased", "rented"), "units"
    ),
}


class Implied(Rules):
    def read(self) -> None:
        sentence = self.sentence
        for value in sentence.all(Kind.VALUE):
            self._supply_units(value)
        for top in sentence.all(Kind.TOP):
            self._supply_metric(top)
        for noun in sentence.all(Kind.NOUN, Kind.SELL):
            self._supply_count(noun)
        self._supply_what_is_bought()
        for word in sentence.all(Kind.WHICH, Kind.TOP, Kind.HOW_MANY):
            is_of_a_doer = sentence.has(Kind.WHO) and not sentence.before(word, Kind.WHO)  # but "who are our top pubs"
            if not (self.earlier or is_of_a_doer or sentence.has(Kind.NOUN, Kind.GRAIN, Kind.SERIES, Kind.WEEKDAY)):
                self._supply_noun(word)

    def _supply_count(self, noun: Item) -> None:
        """ "Monthly booking numbers" are how many there were."""
        sentence = self.sentence
        if sentence.fillers_after(noun)[:1] != ["numbers"]:
            return
        names = noun.value or self.vocabulary.dimension("order" if noun.word == "booking" else noun.word)
        is_tallied = self.vocabulary.is_a(names, "order", "customer") and not noun.word.startswith("sale")
        is_over_time = sentence.has(Kind.SERIES, Kind.GRAIN) and not sentence.has(*MEASURES, Kind.COUNT, Kind.HOW_MANY)
        if is_tallied and is_over_time:
            noun.kind, noun.value = Kind.NOUN, names
            sentence.items.insert(sentence.place(noun) + 1, Item(Kind.COUNT, "count"))

    def _supply_what_is_bought(self) -> None:
        """ "What do customers in Ohio buy most" and "what sells the most" ask for products."""
        sentence, products = self.sentence, self.vocabulary.dimension("product")
        for top in (item for item in sentence.all(Kind.TOP)[:1] if products and item.word in _OF_A_VERB):
            verb = sentence.before(top, *VERBS, skip=(Kind.PERIOD,))
            before = sentence.items[: sentence.place(verb) + 1] if verb else []
            asking = next((item for item in before if item.follows("what")), None)
            is_plain = not sentence.has_before(top, *MEASURES, Kind.GRAIN, Kind.WEEKDAY) and not sentence.has(Kind.WHO)
            if not (verb and asking and is_plain and verb.word.startswith(("buy", "bought", "sell", "sold", "order"))):
                continue
            nouns = sentence.all(Kind.NOUN)
            buyers = [noun for noun in nouns if noun in before and self.vocabulary.is_a(noun.value, "customer")]
            if (
                nouns == buyers
                and not (buyers and asking.lead[-1] == "what")
                and not sentence.attached(top, Kind.VALUE)
            ):
                sentence.items = [item for item in sentence.items if item not in buyers]
                sentence.items.insert(sentence.place(top) + 1, Item(Kind.NOUN, "product", products))

    def _supply_units(self, value: Item) -> None:
        """ "Kg sold", where kg is a unit of measure in the data, are the units of the goods that are sold so."""
        sentence, units = self.sentence, self.vocabulary.metric("units")
        if units and all(map(is_a_unit_of_measure, value.value)) and not sentence.has(Kind.METRIC, Kind.MONEY):
            sentence.items.insert(sentence.place(value) + 1, Item(Kind.METRIC, "units", units))

    def _supply_metric(self, top: Item) -> None:
        sentence = self.sentence
        implied = next((_IMPLIED[word] for word in top.word.split() if word in _IMPLIED), None)
        if implied == "units" and any(self._is_chosen_per_order(noun) for noun in sentence.all(Kind.NOUN)):
            implied = "orders"
        if top.word in ("most", "least") and sentence.says({"use", "using", "choose", "pick"}):
            implied = "orders"
        if top.word == "fewest" and (sales := sentence.attached(top, Kind.METRIC)) and sales.word == "sales":
            sales.value = self.vocabulary.metric("orders") or sales.value
        value = sentence.attached(top, Kind.VALUE)
        if top.word in ("most", "fewest") and value and value.is_plural and all(map(_is_a_status, value.value)):
            implied = "orders"  # "the most cancellations"
        is_countable = value and (value.is_plural or self.vocabulary.is_a(list(value.value), "product"))
        if top.word in ("most", "fewest") and value and is_countable and not implied and sentence.before(top, *VERBS):
            implied = "units" if all(map(self.vocabulary.is_about_products, value.value)) else None  # "the most tents"
        if implied and value and (per := sentence.after(value, Kind.BY)) and per.word == "per":
            raise unplaced([per])  # "the most tents per customer"
        if implied and not sentence.has(Kind.METRIC, Kind.MONEY) and not self._is_by_a_count():
            top.kind = Kind.TOP if self.vocabulary.metric(implied) else Kind.UNKNOWN
            sentence.items += [
                Item(Kind.METRIC, implied, names) for names in [self.vocabulary.metric(implied)] if names
            ]
        sellers = sentence.after(top, Kind.NOUN, skip=(Kind.NUMBER,))
        if (
            sellers
            and sellers.word == "sellers"
            and not sentence.has(Kind.WHO)
            and "seller" not in " ".join(sellers.value)
        ):
            sellers.value = [*sellers.value, *self.vocabulary.dimension("product")]  # "top 5 sellers" may be either
        if top.word.endswith(("seller", "sellers", "mover", "movers")) and not sentence.after(top, Kind.NOUN):
            # "Our best seller" is a product, unless the question asks who.
            concept = "rep" if sentence.has(Kind.WHO) else "product"
            noun = Item(Kind.NOUN, top.word.split()[-1], self.vocabulary.dimension(concept))
            is_group_named = any(sentence.before(other, Kind.WHICH) for other in sentence.all(Kind.NOUN))
            if noun.value and not is_group_named:
                sentence.items.insert(sentence.place(top) + 1, noun)

    def _is_by_a_count(self) -> bool:
        words = self.sentence.all(Kind.HOW_MANY, Kind.COUNT)
        return any(self.sentence.before(word, Kind.BY, skip=(Kind.NOUN,) * (word.kind is Kind.COUNT)) for word in words)

    def _is_chosen_per_order(self, noun: Item) -> bool:
        """The most popular payment method is that of the most orders."""
        return any(word in name for name in noun.value for word in ("pay", "tender", "ship", "method", "channel"))

    def _supply_noun(self, word: Item) -> None:
        """ "Top 5 dealers" are customers, and "top 3 accessories" and "what sold best" are products."""
        sentence, value = self.sentence, self._value_after(word)
        if value:
            concept = self._asked_for(word, value)
        else:
            verb = sentence.before(word, Kind.SELL, skip=(Kind.PERIOD,)) if word.kind is Kind.TOP else None
            asks_what = verb and sentence.items[0].follows("what", "whats") and not sentence.has_before(verb, *MEASURES)
            concept = "product" if verb and asks_what and verb.word in ("sold", "sells", "selling", "sell") else None
        if concept == "product" and sentence.has(Kind.WHO):
            return
        if concept and (names := self.vocabulary.dimension(concept)):
            is_several = value and value.is_plural and not value.follows("of")
            noun = Item(Kind.NOUN, plural(concept) if is_several else concept, names)
            sentence.items.insert(sentence.place(value or word) + 1, noun)

    def _value_after(self, word: Item) -> Item | None:
        """The "toys" of "top 5 dog toys"."""
        value, following = None, self.sentence.after(word, Kind.VALUE, skip=(Kind.NUMBER, Kind.DISTINCT, *VERBS))
        is_among = word.kind is Kind.WHICH and following and following.is_plural and following.lead[:1] == ["of"]
        while following and (not following.lead or (is_among and not value)):
            value, following = following, self.sentence.after(following, Kind.VALUE, skip=(Kind.OR,))
        return value

    def _asked_for(self, word: Item, value: Item) -> str | None:
        sentence, concept = self.sentence, self._kind_of(value)
        if word.kind is Kind.HOW_MANY:  # of goods it asks for units
            return concept if value.is_plural and concept != "product" else None
        if value.is_plural:
            return concept
        if sentence.attached(value, *MEASURES, Kind.TRAILER):  # "the highest retail sales"
            return None
        if word.kind is Kind.WHICH:  # "which pub spent the most", but not "which pub or hotel"
            return concept if sentence.has(Kind.TOP) and not sentence.after(value, *JOINERS) else None
        is_seller = sentence.attached(word, Kind.SELL) or word.word.endswith(("selling", "popular"))
        return concept if is_seller or concept != "product" else None  # "the best-selling bed", but not "top Footwear"

    def _kind_of(self, value: Item) -> str | None:
        """What "pubs" are, if Pub is a type of customer or of outlet."""
        vocabulary = self.vocabulary
        for concept in () if vocabulary.is_a(list(value.value), "customer", "store", "rep") else ("customer", "store"):
            if all(vocabulary.classifies(name, concept) for name in value.value):
                return concept
        if all(name.startswith("rep_") and name.endswith(_JOBS) for name in value.value):
            return "rep"
        if all(name.startswith("segment") for name in value.value):
            return "customer"
        is_group_of_goods = all(map(vocabulary.is_about_products, value.value))
        is_one_product = vocabulary.is_a(list(value.value), "product") and not value.is_several
        return "product" if is_group_of_goods and not is_one_product else None


def _is_a_status(dimension: str) -> bool:
    return dimension.endswith(("status", "state", "flag"))
