"""A trade's own words for what it sells, for a sale, and for those who buy and sell."""

from salesagent.reader.items import Item, Kind, stem
from salesagent.reader.repairs import Repairs
from salesagent.reader.tokens import key_of
from salesagent.reader.words import (
    BUSINESSES,
    BUYERS,
    CONTAINERS,
    GOODS_BY_TRADE,
    OUTER_CONTAINERS,
    SALES_BY_TRADE,
    WARES,
    WORK,
)
from salesagent.spelling import singular

_ALL = "all that is sold"


class TradeWords:
    """Each method tries one reading of the unknown word at an index, and says whether it fits."""

    def __init__(self, repairs: Repairs) -> None:
        self._repairs = repairs
        self._tagger = repairs.tagger
        self._tokens = repairs.tagger.tokens
        self._vocabulary, self._names = repairs.tagger.vocabulary, repairs.tagger.names

    def _word(self, index: int) -> str:
        return singular(self._tokens[index].key)

    def _as_noun(self, index: int, concept: str, said: str = "") -> bool:
        return self._repairs.read_as(index, Kind.NOUN, self._vocabulary.dimension(concept), said=said)

    def _kind_before(self, index: int) -> Item | None:
        """The "party" of "party games"."""
        before = self._repairs.before(index)
        is_a_kind = before and before.kind is Kind.VALUE and all(map(self._vocabulary.is_about_products, before.value))
        return before if is_a_kind else None

    def _is_before_revenue(self, index: int) -> bool:
        _, kind, meaning = self._tagger.word_at(index + 1)
        return kind is Kind.METRIC and meaning == self._vocabulary.metric("revenue")

    def as_the_work_done(self, index: int) -> bool:
        """What "we crutch" is the Crutching, and what "we treat" is sold, where each sale has a treatment."""
        word, earlier = self._tokens[index].key, [token.key for token in self._tokens[:index]]
        may_be_a_verb = earlier[-1:] == ["we"] or word.endswith(("ed", "aught")) or (word in WORK and "did" in earlier)
        if not (index and may_be_a_verb):
            return False
        doing = f"{word.removesuffix('ed').removesuffix('e')}ing"
        if earlier[-1] == "we" and (matches := self._names.exactly(doing, doing)):
            self._repairs.take_as_names(index, index + 1, matches)
            return True
        is_done = word in WORK or self._vocabulary.is_done_in_every_sale(word)
        return is_done and self._repairs.read_as(index, Kind.SELL)

    def as_a_place_of_business(self, index: int) -> bool:
        return self._word(index) in BUSINESSES and self._repairs.is_singled_out(index) and self._as_noun(index, "store")

    def as_the_trade(self, index: int) -> bool:
        """In "party games" and "which game". By itself it may be only a part of what the business sells."""
        word, kind, repairs = self._word(index), self._kind_before(index), self._repairs
        is_sold = word in WARES or self._names.is_in_some_kind(word)
        is_ranked = word != self._tokens[index].key and repairs.is_singled_out(index, Kind.VALUE)
        if kind:
            return (is_ranked and self._as_noun(index, "product")) or repairs.read_as(index, Kind.FILLER)
        return is_sold and repairs.is_singled_out(index) and self._as_noun(index, "product")

    def as_what_all_are(self, index: int) -> bool:
        """The "room" of "room revenue", the "beer" of "by beer style", and a dental lab's practices."""
        vocabulary, word = self._vocabulary, self._word(index)
        _, kind, meaning = self._tagger.word_at(index + 1)
        if self._names.is_in_some_kind(word):
            return False
        is_attribute = kind is Kind.NOUN and word in WARES and not vocabulary.is_borrowed(self._tokens[index + 1].key)
        following = meaning if isinstance(meaning, list) else []
        is_attribute = is_attribute and all(
            vocabulary.is_about_products(n) or n in ("make", "model") for n in following
        )
        if is_attribute or (self._is_before_revenue(index) and vocabulary.names_all_sales(word)):
            return self._repairs.read_as(index, Kind.FILLER, said=_ALL)
        if vocabulary.has_kinds_of(word) and self._repairs.is_singled_out(index) and word in WARES:
            return self._as_noun(index, "product")
        are_practices = any(map(self._names.is_in_some_name, ("dental", "dentistry", "veterinary", "clinic")))
        return self._tokens[index].key == "practices" and are_practices and self._as_noun(index, "customer")

    def as_units(self, index: int) -> bool:
        """Bags, in "bags of compost", or where the goods are sold in them."""
        word, units = self._word(index), self._vocabulary.metric("units")
        holds_goods = key_of(self._tokens[index + 1 : index + 2]) == "of"
        is_a_container = word in CONTAINERS and (holds_goods or self._vocabulary.is_sold_in(word))
        if not (units and (is_a_container or self._names.is_the_unit(word))):
            return False
        counted = OUTER_CONTAINERS.intersection(self._vocabulary.semantics.metrics[units[0]].synonyms)
        return (not counted or word in counted) and self._repairs.read_as(index, Kind.METRIC, units, said="units")

    def as_a_last_resort(self, index: int) -> bool:
        """Once it is known to be no name in the data."""
        readings = (
            self.as_units,
            self._as_a_denial,
            self._as_a_repeat,
            self._as_a_charge,
            self._as_a_dimension,
            self._as_a_party,
        )
        return any(reading(index) for reading in (*readings, self._as_goods, self._as_a_sale, self._as_its_day))

    def _as_its_day(self, index: int) -> bool:
        """ "Revenue for May arrivals", and "how many stays started in May", where those are the days that count."""
        is_dated = any(item.kind is Kind.PERIOD for item, _, _ in self._repairs.tagged())
        if not (is_dated and self._vocabulary.is_its_day(self._tokens[index].key)):
            return False
        return self._as_noun(index, "order") if self._is_counted(index) else self._repairs.read_as(index, Kind.FILLER)

    def _as_a_repeat(self, index: int) -> bool:
        """The "menu" of "by menu section", the "code" of "promo code", and the "books" of "psychology books"."""
        token, vocabulary, word = self._tokens[index], self._vocabulary, self._word(index)
        _, kind, names = self._tagger.word_at(index + 1)
        names = vocabulary.shortened_to(self._tokens[index + 1].key) if kind is Kind.TRAILER else names
        before = self._repairs.before(index)
        beside = [names if kind in (Kind.NOUN, Kind.TRAILER) else None]
        beside += [list(before.value)] if before and before.kind in (Kind.NOUN, Kind.VALUE) and before.value else []
        if any(isinstance(found, list) and vocabulary.is_part_of_the_name(token.key, found) for found in beside):
            return self._repairs.read_as(index, Kind.FILLER)
        is_all = (kinds := self._kind_before(index)) and any(vocabulary.names_all_goods(word, n) for n in kinds.value)
        is_all = is_all and not self._names.is_in_some_kind(word)
        return bool(is_all) and self._repairs.read_as(index, Kind.FILLER, said=_ALL)

    def _as_a_denial(self, index: int) -> bool:
        """ "Unpaid", where a column says whether each sale was paid."""
        word = self._tokens[index].key
        names = self._vocabulary.dimension(word.removeprefix("un")) if word.startswith("un") else []
        matches = {name: self._names.other_than(name, yes) for name in names if (yes := self._names.yes(name))}
        return bool(matches) and all(matches.values()) and self._repairs.read_as(index, Kind.VALUE, matches)

    def _as_a_charge(self, index: int) -> bool:
        """ "Parts revenue" and "what we made from extras", where each sale has a parts_charge or an extras_charge."""
        is_a_source = index and self._tokens[index - 1].key in ("from", "for", "on")
        is_a_source = is_a_source and not any(item.kind is Kind.METRIC for item, _, _ in self._repairs.tagged())
        length = 2 if self._is_before_revenue(index) else 1
        if (length > 1 or is_a_source) and (names := self._vocabulary.charged_for(self._word(index))):
            self._repairs.found[index] = (length, Kind.METRIC, names)
        return index in self._repairs.found

    def _as_a_dimension(self, index: int) -> bool:
        """By its initials, or by the word that its column is named for: "top shops", where they have a shop_name."""
        token = self._tokens[index]
        is_asked_for = self._repairs.is_singled_out(index, Kind.HOW_MANY) or self._is_counted(index)
        if not is_asked_for or (self._tagger.word_at(index + 1)[1] is Kind.NOUN and not token.text.endswith("'s")):
            return False
        names = self._vocabulary.with_initials(token.key) if token.text.removesuffix("'s").isupper() else []
        return self._repairs.read_as(index, Kind.NOUN, names or self._vocabulary.named_for(self._word(index)))

    def _is_counted(self, index: int) -> bool:
        before = [item.kind for item, _, end in self._repairs.tagged() if end <= index]
        return Kind.HOW_MANY in before[-1:] or before[-2:] == [Kind.HOW_MANY, Kind.DISTINCT]

    def _as_a_party(self, index: int) -> bool:
        """Dealers or salons are the customers, if most of those are called so."""
        word = self._word(index)
        are_all = word in BUYERS and self._names.are_customers_called(word) and self._repairs.is_singled_out(index)
        return are_all and not self._names.is_in_some_kind(word) and self._as_noun(index, "customer", "customers")

    def _as_goods(self, index: int) -> bool:
        """The flowers of a florist, and the fish of a business that records a species."""
        word, repairs = self._word(index), self._repairs
        if not self._is_of_the_trade(word, GOODS_BY_TRADE) or self._vocabulary.sells_work:
            return False
        before, following = repairs.before(index), key_of(self._tokens[index + 1 : index + 2])
        if before and before.kind is Kind.TRAILER:  # "king size mattresses"
            before = repairs.before(index - 1)
        is_a_modifier = self._tagger.word_at(index + 1)[1] in (Kind.NOUN, Kind.TRAILER) or self._is_before_revenue(
            index
        )
        if repairs.is_singled_out(index, Kind.VALUE) and not is_a_modifier:
            return self._as_noun(index, "product", "products")
        if self._is_counted(index) or (following == "sold" and not self._kind_before(index)):
            return repairs.read_as(index, Kind.METRIC, self._vocabulary.plain_units, said="units")
        is_idle = is_a_modifier or following == "from" or bool(before and before.kind in (Kind.VALUE, Kind.BUY))
        return is_idle and repairs.read_as(index, Kind.FILLER, said=_ALL)

    def _as_a_sale(self, index: int) -> bool:
        """The hires of a business that rents things out, and the shoots of a photographer."""
        word, repairs, vocabulary = self._word(index), self._repairs, self._vocabulary
        if not self._is_of_the_trade(word, SALES_BY_TRADE):
            return False
        following = self._tagger.word_at(index + 1)[1]
        if following in (Kind.METRIC, Kind.GRAIN) and word == self._tokens[index].key:
            return repairs.read_as(index, Kind.FILLER, said=_ALL)
        if self._kind_before(index):
            return repairs.read_as(index, Kind.FILLER)
        return self._as_noun(index, "order", "orders") or repairs.read_as(
            index, Kind.METRIC, vocabulary.metric("orders"), said="orders"
        )

    def _is_of_the_trade(self, word: str, signs: dict[str, list[str]]) -> bool:
        """If some of the goods are called so, the word may mean just those."""
        is_shown = any(map(self._vocabulary.is_in_the_schema, signs.get(stem(word), [])))
        return is_shown and not self._names.is_in_some_kind(word)
