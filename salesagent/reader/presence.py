"""What a sale may or may not have had: "with a coupon", "on promotion", "without a voucher"."""

from salesagent.reader.items import JOINERS, MARKERS, Item, Kind, unplaced
from salesagent.reader.lexicon import COUPONS
from salesagent.reader.rules import Rules
from salesagent.semantics.facts import NONE
from salesagent.semantics.model import REDUCTION

_GO_BETWEENS = ("reseller", "partner", "agency", "affiliate", "broker", "distributor")
_HAVING = ("a", "an", "any", "on", "with", "using")


class Presence(Rules):
    def read(self) -> None:
        for noun in filter(self._is_an_offer, self.sentence.all(Kind.NOUN)):
            self._read_offer(noun)
        for metric in self.sentence.all(Kind.METRIC):
            if (
                metric.value == self.vocabulary.metric("discounts")
                and REDUCTION in self.vocabulary.semantics.dimensions
            ):
                self._read_discount(metric)

    def _read_discount(self, metric: Item) -> None:
        """ "How many orders had a discount". An order with one line at full price may have another that is not."""
        sentence = self.sentence
        verb = sentence.before(metric, Kind.VIA, Kind.EXCEPT)
        orders = sentence.before(verb or metric, Kind.NOUN, skip=(Kind.PERIOD, Kind.THAT, Kind.VALUE))
        is_had = metric.follows("a", "an", "any", "some") and not sentence.after(
            metric, Kind.OVER, Kind.NUMBER, Kind.MONEY
        )
        if not (is_had and orders and orders.is_plural and self.vocabulary.is_a(orders.value, "order")):
            return
        is_counted = sentence.before(orders, Kind.HOW_MANY, Kind.SHARE, skip=(Kind.PERIOD, Kind.VALUE))
        is_lacking = verb and verb.kind is Kind.EXCEPT
        if not self.vocabulary.has_a_row_per_order and (is_lacking or not is_counted):
            return
        metric.kind, metric.value, metric.is_settled = Kind.VALUE, {REDUCTION: [NONE]}, True
        self._as_had(metric, verb, is_lacking=bool(is_lacking))

    def _is_an_offer(self, noun: Item) -> bool:
        is_named_so = len(noun.value) == 1 and not set(noun.value[0].split("_")).isdisjoint(COUPONS)
        is_named_so |= (
            len(noun.value) == 1
            and noun.word in _GO_BETWEENS
            and bool(self.sentence.before(noun, Kind.EXCEPT))
            and noun.follows("a")
        )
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
        buyers = (
            item
            for item in sentence.all(Kind.NOUN)
            if item is not noun and self.vocabulary.is_a(item.value, "customer")
        )
        if lacking and (is_both or any(buyers)):
            raise unplaced([lacking, noun])  # a customer with one order without may have another with
        noun.kind, noun.value, noun.is_settled = Kind.VALUE, {name: [NONE, *self.names.for_none(name)]}, True
        self._as_had(noun, lacking or verb, is_lacking=bool(lacking))

    def _as_had(self, none: Item, verb: Item | None, *, is_lacking: bool) -> None:
        if verb:
            self.sentence.absorb(verb, into=none)
        if not is_lacking:
            self.sentence.items.insert(self.sentence.place(none), Item(Kind.EXCEPT, "with", lead=none.lead))
            none.lead = ["with"]
