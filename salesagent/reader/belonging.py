"""Which dimension a value belongs to, by the words beside it: "Texas buyers", "paid by card"."""

from itertools import product

from salesagent.formatting import listing
from salesagent.reader.items import (
    JOINERS,
    MARKERS,
    Item,
    Kind,
    NotUnderstood,
    unplaced,
)
from salesagent.reader.lexicon import COUPONS
from salesagent.reader.names import Matches
from salesagent.reader.rules import Rules
from salesagent.semantics.model import spoken

# The words that a dimension's name may have, for "paid by" or "used" to be said of its values.
_VIA = {
    "pay": ("pay", "tender", "card"),
    "ship": ("ship", "delivery"),
    "bill": ("bill",),
    "use": (*COUPONS, "pay", "tender"),
}
_DESTINATIONS = ("country", "state", "province", "city", "region")


class Belonging(Rules):
    def read(self) -> None:
        for verb in self.sentence.all(Kind.SELL):  # "orders shipped same day"
            value = self.sentence.attached(verb, Kind.VALUE) if verb.word == "shipped" else None
            if value and any("ship" in name for name in value.value):
                verb.kind, verb.value = Kind.VIA, "ship"
        for word in self.sentence.all(Kind.VIA):
            self._read_via(word)
        self._settle_lists()
        for item in self.sentence.all(Kind.VALUE):
            item.value = self._as_its_noun_says(item)

    def _settle_lists(self) -> None:
        """The "district" of "East vs West district" is said of both."""
        values = self.sentence.all(Kind.VALUE)
        for item, beside in [*product(values[::-1], [self.sentence.after]), *product(values, [self.sentence.before])]:
            other = beside(item, Kind.VALUE, skip=JOINERS)
            if other and other.is_settled and (shared := other.value.keys() & item.value.keys()):
                item.value, item.is_settled = {name: item.value[name] for name in item.value if name in shared}, True

    def _as_its_noun_says(self, item: Item) -> Matches:
        """Settle a value's dimension by the noun beside it: "category Toys", "Texas buyers"."""
        sentence, matches = self.sentence, item.value
        left = None if item.follows(",") else sentence.before(item, Kind.NOUN, skip=(Kind.EXCEPT, Kind.ON_FILE))
        right = sentence.after(item, Kind.NOUN)
        right = right if right and (not right.lead or right.lead[0] == "as") else None  # "card as the payment method"
        nouns = [noun for noun in (right, left) if noun]
        is_size = all(name.endswith("size") for name in matches) and len(item.text) > 3
        if is_size and nouns and not nouns[0].lead and self._is_sized_otherwise(nouns[0], matches):
            raise unplaced([item, nouns[0]])  # "large orders" are not orders of a large pizza
        for noun in nouns:
            if own := [name for name in matches if name in noun.value or self._also_goes_by(name, noun)]:
                is_ranked = item.is_several and sentence.before(
                    item, Kind.TOP, Kind.WHICH, skip=(Kind.NUMBER, Kind.SELL)
                )
                noun.used |= not (is_ranked or self._is_group(noun))  # "top 3 helmet products"
                owner = sentence.before(item, Kind.NOUN) if own[1:] and item.follows("in") else None
                own = [name for name in own if owner and name.startswith(f"{owner.value[0]}_")] or own
                return {name: matches[name] for name in own}
        usual = [name for name in matches if self.names.is_primary(name) or self.names.yes(name) or item.is_settled]
        if not (meant := self._of_entity(nouns[0], list(matches), usual) if nouns else usual):
            where = listing([spoken(name) for name in matches], "or")
            raise NotUnderstood(f'The data has "{item.text}" only as a {where}. If that is what you mean, say so.')
        return {name: matches[name] for name in meant}

    def _also_goes_by(self, name: str, noun: Item) -> bool:
        """ "Fulfilled by Amazon" is about the fulfilment, whatever else is called that."""
        is_attribute = not self.vocabulary.is_entity(noun.value[0]) and not self._is_group(noun)
        is_its_parent = any(name == f"parent_{own.split('_')[-1]}" for own in noun.value)
        return is_its_parent or (is_attribute and self.vocabulary.is_called(name, noun.word.split()[0]))

    def _is_sized_otherwise(self, noun: Item, matches: Matches) -> bool:
        concept = next((name for name in ("order", "customer") if self.vocabulary.is_a(noun.value, name)), None)
        return bool(concept) and not any(name.startswith(("customer", "company", "deal")) for name in matches)

    def _of_entity(self, noun: Item, dimensions: list[str], usual: list[str]) -> list[str]:
        vocabulary, entity = self.vocabulary, noun.value[0]
        if not vocabulary.is_entity(entity) or vocabulary.is_a([entity], "order"):
            return usual
        related = [name for name in dimensions if vocabulary.describes(name, entity)]
        named_for_it = [name for name in related if name.startswith(entity)]
        is_adjective = not noun.lead and noun.is_plural and self.sentence.before(noun, Kind.VALUE)
        if is_adjective and vocabulary.is_a([entity], "product") and not set(related) & set(usual):
            return list(dict.fromkeys(related + usual))  # "German products": made there, or sold there?
        if vocabulary.is_a([entity], "customer", "product"):
            return named_for_it or [name for name in related if name in usual] or usual or related
        if self._is_group(noun):  # "top reps in France": who sold there, or who live there?
            return list(dict.fromkeys(usual + related))
        return named_for_it or related or usual

    def _is_group(self, noun: Item) -> bool:
        return bool(self.sentence.before(noun, *MARKERS, skip=(Kind.NUMBER,)))

    def _read_via(self, word: Item) -> None:
        """ "Paid by card" and "shipped to France" name the value's dimension. With a period, also a date."""
        sentence, vocabulary = self.sentence, self.vocabulary
        after = sentence.after(word, Kind.VALUE, skip=(Kind.NOUN,))
        if not after and word.word == "shipped to" and sentence.after(word, Kind.EACH):
            word.kind, word.text = Kind.SELL, "shipped"
            return
        if not after and word.word == "shipped by" and sentence.after(word, Kind.NOUN, Kind.GRAIN):
            sentence.items.insert(sentence.place(word) + 1, Item(Kind.BY, "by"))  # "cartons shipped by variety"
            word.kind, word.text = Kind.SELL, "shipped"
            return
        if not after and word.value == "use" and (way := sentence.before(word, Kind.NOUN)):
            is_counted = any(vocabulary.is_a(noun.value, "order") for noun in sentence.all(Kind.NOUN))
            word.used = is_counted and all(any(part in name for part in _VIA["use"]) for name in way.value)
            return
        if not after and (noun := sentence.attached(word, Kind.NOUN)) and word.word in ("ship to", "billed to"):
            if own := [name for name in noun.value if vocabulary.is_called(name, word.value)]:  # "by ship-to country"
                noun.value = own
                sentence.absorb(word, into=noun)
            return
        if not (value := after or (sentence.before(word, Kind.VALUE) if word.value == "use" else None)):
            return
        if word.value == "bill" and vocabulary.is_a(list(value.value), "customer"):
            word.kind, word.text = Kind.SELL, "billed"
            return
        buyers = sentence.before(word, Kind.NOUN) if word.word == "used" and value is after else None
        if buyers and vocabulary.is_a(buyers.value, "customer") and vocabulary.is_of_goods(value.value):
            word.kind, word.text = Kind.BUY, "bought"  # "how many customers used the wash"
            return
        fitting = [name for name in value.value if any(vocabulary.is_called(name, part) for part in _VIA[word.value])]
        if buyers and vocabulary.is_a(buyers.value, "order"):
            fitting = fitting or [
                name for name in value.value if name.endswith(("method", "mode", "shipper", "carrier"))
            ]
        if word.word.endswith(" to") and word.value == "ship":
            fitting = fitting or [name for name in value.value if name in _DESTINATIONS and len(value.value) == 1]
        # The sales that went to France in May are May's sales. The orders may be those that left in May.
        is_dated_otherwise = word.value == "ship" and self.draft.period and vocabulary.has_shipping_date
        is_of_sales = any(item.value == vocabulary.metric("revenue") for item in sentence.all(Kind.METRIC))
        is_a_mode = word.word == "shipped" and all(name.endswith(("mode", "method")) for name in fitting)
        if fitting and (is_of_sales or is_a_mode or not is_dated_otherwise):
            value.value = {name: value.value[name] for name in fitting}
            value.lead = word.lead + value.lead if after else value.lead
            sentence.items.remove(word)
