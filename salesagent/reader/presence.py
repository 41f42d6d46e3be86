"""What a sale may or may not have had: "with a coupon", "on promotion", "without a voucher"."""

from salesagent.reader.items import JOINERS, MARKERS, Item, Kind, unplaced
from salesagent.reader.lexicon import COUPONS
from salesagent.reader.rules import Rules
from salesagent.semantics.facts import NONE

_HAVING = ("a", "an", "any", "on", "with", "using")


class Presence(Rules):
    def read(self) -> None:
        for noun in filter(self._is_an_offer, self.sentence.all(Kind.NOUN)):
            self._read_offer(noun)

    def _is_an_offer(self, noun: Item) -> bool:
        is_named_so = len(noun.value) == 1 and not set(noun.value[0].split("_")).isdisjoint(COUPONS)
        is_beside_a_name = self.sentence.before(noun, Kind.VALUE) and not noun.lead
        is_beside_a_name = is_beside_a_name or self.sentence.attached(noun, Kind.VALUE, Kind.METRIC, Kind.NOUN)
        return is_named_so and not (is_beside_a_name or self.sentence.before(noun, *MARKERS, skip=(Kind.NUMBER,)))

    def _read_offer(self, noun: Item) -> None:
        """It becomes the value for none, which is either asked for or left out."""
        sentence, (name,) = self.sentence, noun.value
        lacking, verb = sentence.before(noun, Kind.EXCEPT), sentence.before(noun, Kind.VIA)
        if not (lacking or verb or noun.follows(*_HAVING)) or (verb and sentence.before(verb, Kind.EXCEPT)):
            return
        is_both = lacking and (joiner := sentence.before(lacking, *JOINERS)) and joiner.follows("with")
        buyers = (item for item in sentence.all(Kind.NOUN) if self.vocabulary.is_a(item.value, "customer"))
        if lacking and (is_both or any(buyers)):
            raise unplaced([lacking, noun])  # a customer with one order without may have another with
        noun.kind, noun.value, noun.is_settled = Kind.VALUE, {name: [NONE, *self.names.for_none(name)]}, True
        if word := lacking or verb:
            sentence.absorb(word, into=noun)
        if not lacking:
            sentence.items.insert(sentence.place(noun), Item(Kind.EXCEPT, "with", lead=noun.lead))
            noun.lead = ["with"]
