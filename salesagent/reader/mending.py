"""A meaning for the words that have none as they stand: a part of a name, a slip, a trade's word for its units."""

from dataclasses import replace
from itertools import product

from salesagent.formatting import listing
from salesagent.reader.homonyms import Found
from salesagent.reader.items import JOINERS, MARKERS, Item, Kind, stem
from salesagent.reader.names import Matches, WhichName
from salesagent.reader.slips import word_meant
from salesagent.reader.tagging import Tagged, Tagger
from salesagent.reader.tokens import key_of
from salesagent.reader.words import BUSINESSES, CONTAINERS, IDLE, OUTER_CONTAINERS, WARES, WORK
from salesagent.semantics.holidays import HOLIDAYS
from salesagent.semantics.period_phrases import parse_period
from salesagent.spelling import is_slip, phrase_key, singular

_MOST_SHOWN = 6


class Mender:
    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._tokens = tagger.tokens
        self._vocabulary = tagger.vocabulary
        self._mended: dict[int, Found] = {}  # by the first token
        self.liberties: list[str] = []  # what was read otherwise than it was typed

    def items(self) -> list[Item]:
        asking: WhichName | None = None
        tagged = self._tagger.tag({})
        for place, (item, start, end) in enumerate(tagged):
            for index in range(start, end) if item.kind is Kind.UNKNOWN else ():
                if not any(at <= index < at + found[0] for at, found in self._mended.items()):
                    try:
                        self._mend(index, end, _named_beside(tagged, place) or self._seller_at(tagged, place))
                    except WhichName as question:
                        asking, self._mended[index] = asking or question, (1, Kind.FILLER, None)
        items = [item for item, _, _ in self._tagger.tag(self._mended)]
        if asking and not any(item.is_unknown for item in items):  # or the reply would only lead to a decline
            raise asking
        return items

    def _seller_at(self, tagged: list[Tagged], place: int) -> list[str]:
        """The Liam of "what did Liam sell" and "Liam's sales" is a rep, whatever the customers are called."""
        _, start, end = tagged[place]
        kinds = [item.kind for item, _, _ in tagged]
        is_owner = self._tokens[end - 1].text.endswith("'s") and Kind.BUY not in kinds
        is_subject = Kind.SELL in kinds[place + 1 : place + 2]
        is_agent = start > 1 and self._tokens[start - 1].key == "by" and kinds[place - 2] is Kind.SELL
        return self._vocabulary.dimension("rep") if is_owner or is_subject or is_agent else []

    def _mend(self, index: int, unknown_end: int, named: list[str]) -> None:
        """Try the longest stretch round an unknown word as a name; then the word as a slip of a known one."""
        if self._as_holiday(index) or self._as_a_seller(index):
            return
        tokens = self._tokens
        spans = [
            (a, b) for a in range(max(0, index - 3), index + 1) for b in range(index + 1, min(len(tokens), a + 5) + 1)
        ]
        for start, end in sorted(spans, key=lambda span: span[0] - span[1])[:-1]:
            if self._as_name(start, end, named):
                return
        unknown = tokens[index:unknown_end]
        if len(unknown) > 1 and (matches := self._tagger.names.with_each(key_of(unknown))):
            self._take(index, unknown_end, matches)
            return
        holds_goods = index + 1 < len(tokens) and tokens[index + 1].key == "of"  # "bags of compost"
        if holds_goods and self._as_units(index):
            return
        word = singular(tokens[index].key)
        may_be_a_verb = index and (tokens[index - 1].key == "we" or word.endswith(("ed", "aught")))
        may_be_a_verb = may_be_a_verb or (word in WORK and any(token.key == "did" for token in tokens[:index]))
        if nouns := self._vocabulary.dimension(stem("".join(token.key for token in tokens[index : index + 2]))):
            self._mended[index] = (len(tokens[index : index + 2]), Kind.NOUN, nouns)  # "after hours", an afterhours
        elif self._adds_nothing(index):
            self._mended[index] = (1, Kind.FILLER, None)
        elif word in ("shipping", "freight") and index and tokens[index - 1].key in ("without", "excluding"):
            self._mended[index - 1] = (2, Kind.UNTAXED, "shipping")
        elif word in ("price", "priced") and self._follows_an_order(index):
            self._mended[index] = (1, Kind.MONEY, None)  # "the average job price"
        elif may_be_a_verb and self._as_the_work_done(index):
            return
        elif word in BUSINESSES and self._is_singled_out(index) and (stores := self._vocabulary.dimension("store")):
            self._mended[index] = (1, Kind.NOUN, stores)
        elif self._vocabulary.is_the_trade(word) and self._tokens[index].text.islower():
            self._as_all_goods(index)
        elif self._names_what_all_are(index) or self._as_slip(index):
            return
        elif not self._as_name(index, index + 1, named):
            self._as_a_last_resort(index)

    def _as_a_last_resort(self, index: int) -> None:
        tokens = self._tokens
        if self._is_a_unit(singular(tokens[index].key)):
            self._as_units(index)
        elif self._only_repeats_a_name(index):
            self._mended[index] = (1, Kind.FILLER, None)
        elif other := self._vocabulary.otherwise_spelled(tokens[index].key):
            self._tokens[index] = replace(tokens[index], key=other, text=other)

    def _only_repeats_a_name(self, index: int) -> bool:
        """The "menu" of "by menu section", and the "books" of "psychology books", where that is a kind of product."""
        token, vocabulary = self._tokens[index], self._vocabulary
        _, kind, names = self._tagger.word_at(index + 1)
        names = vocabulary.shortened_to(self._tokens[index + 1].key) if kind is Kind.TRAILER else names
        if (
            kind in (Kind.NOUN, Kind.TRAILER)
            and isinstance(names, list)
            and vocabulary.is_part_of_the_name(token.key, names)
        ):
            return True
        before = next((item for item, _, end in self._tagger.tag(self._mended) if end == index), None)
        is_a_kind = before and before.kind is Kind.VALUE and all(map(vocabulary.is_about_products, before.value))
        word = singular(token.key)
        is_all = before and is_a_kind and any(vocabulary.names_all_goods(word, name) for name in before.value)
        if is_all and not self._tagger.names.is_in_some_kind(word):
            self.liberties.append(f'"{token.text}" as all that is sold')
            return True
        return False

    def _as_a_seller(self, index: int) -> bool:
        """With two of one first name it stays unplaced."""
        matches = self._tagger.names.sellers_called(self._tokens[index].key)
        if sum(map(len, matches.values())) == 1:
            self._take(index, index + 1, matches)
        return bool(matches)

    def _as_holiday(self, index: int) -> bool:
        """Only here, since a promotion or a product may go by the same name."""
        for start, end in product(range(max(0, index - 2), index + 1), range(index + 4, index, -1)):
            words = key_of(self._tokens[start:end])
            is_named = end <= len(self._tokens) and stem(words).startswith(tuple(map(stem, HOLIDAYS)))
            is_named = is_named and not self._tagger.names.is_in_some_name(" ".join(words.split()[:2]))
            if is_named and (period := parse_period(words, self._tagger.calendar)):
                self._mended[start] = (end - start, Kind.PERIOD, period)
                return True
        return False

    def _adds_nothing(self, index: int) -> bool:
        """A title before a name, the "supplier" of "supplier cost", or the business in "what did the practice make"."""
        word, before = self._tokens[index].key, [token.key for token in self._tokens[:index]][-2:]
        following = self._vocabulary.metric(key_of(self._tokens[index + 1 : index + 2]))
        spellings = [word, *(known for known in self._vocabulary.qualifiers() if is_slip(word, known))]
        if any(self._vocabulary.is_qualified_by(name, known) for name in following for known in spellings):
            return True
        is_subject = before[-1:] in (["the"], ["our"]) and before[0] in ("did", "does", "has")
        is_subject |= before[-1:] in (["the"], ["our"]) and self._tokens[index].text.endswith("'s")
        is_subject |= (
            before in (["of", "the"], ["for", "the"])
            and not self._vocabulary.dimension("store")
            and self._tokens[index].text.islower()
        )
        word = self._tokens[index].word if is_subject else word
        if word in IDLE and not self._tagger.names.is_in_some_name(singular(word)):
            return True
        return word in ("dr", "mr", "mrs", "ms") or (
            is_subject and word in BUSINESSES and self._vocabulary.may_be_called(word)
        )

    def _as_name(self, start: int, end: int, named: list[str]) -> bool:
        tagger, tokens = self._tagger, self._tokens[start:end]
        if not all(edge.key and not tagger.is_filler(edge) for edge in (tokens[0], tokens[-1])):
            return False
        typed = tagger.typed(start, end)
        matches = tagger.names.loosely(key_of(tokens), typed.lower() if tagger.text.isupper() else typed, named)
        if self._runs_on_from_a_part(start, matches):
            return False
        is_said_of_a_figure = typed.endswith("ing") and tagger.word_at(end)[1] is Kind.METRIC and " " not in typed
        if is_said_of_a_figure and matches and _ends_one_name(typed, matches):
            return False  # "flying hours" are not those of Night Flying
        if not matches or (typed.islower() and self._asks_for_a_split(start) and _is_part_of_one(typed, matches)):
            return False  # "sales by barista" are not those of the Barista Espresso
        self._take(start, end, matches)
        return True

    def _runs_on_from_a_part(self, start: int, matches: Matches) -> bool:
        """ "Helium cylinders" are one thing, and not Helium 50L together with the Cylinder Trolley."""
        tagged = self._tagger.tag(self._mended) if matches else []
        earlier = (item.value for item, _, end in tagged if end == start and item.kind is Kind.VALUE)
        return any(value.keys() & matches.keys() and value != matches for value in earlier)

    def _asks_for_a_split(self, index: int) -> bool:
        before = [token.key for token in self._tokens[:index]][-2:]
        return before[-1:] in (["by"], ["per"]) and not before[0].endswith(("ed", "sold", "bought", "paid"))

    def _take(self, start: int, end: int, matches: Matches) -> None:
        meant = list({phrase_key(value): value for value in next(iter(matches.values()))}.values())
        if len(meant) > _MOST_SHOWN:
            meant[_MOST_SHOWN - 1 :] = ["the others of that kind"]
        self.liberties.append(f'"{self._tagger.typed(start, end)}" as {listing(meant)}')
        self._mended[start] = (end - start, Kind.VALUE, matches)

    def _follows_an_order(self, index: int) -> bool:
        before = self._vocabulary.dimension(stem(self._tokens[index - 1].key)) if index else []
        return self._vocabulary.is_a(before, "order") and self._tokens[index - 1].key not in ("sale", "purchase")

    def _as_the_work_done(self, index: int) -> bool:
        """What "we crutch" is the Crutching, and what "we treat" is sold, where each sale has a treatment."""
        word = self._tokens[index].key
        doing = f"{word.removesuffix('ed').removesuffix('e')}ing"
        if self._tokens[index - 1].key == "we" and (matches := self._tagger.names.exactly(doing, doing)):
            self._take(index, index + 1, matches)
        elif word in WORK or self._vocabulary.is_done_in_every_sale(word):
            self._mended[index] = (1, Kind.SELL, None)
        return index in self._mended

    def _as_all_goods(self, index: int) -> None:
        """In "party games" and "which game". By itself it may be only a part of what the business sells."""
        products, tagged = self._vocabulary.dimension("product"), self._tagger.tag(self._mended)
        before = next((item for item, _, end in tagged if end == index), None)
        is_a_kind = before and before.kind is Kind.VALUE and all(map(self._vocabulary.is_about_products, before.value))
        word = singular(self._tokens[index].key)
        is_sold = word in WARES or self._tagger.names.is_in_some_kind(word)
        if is_a_kind or (products and is_sold and self._is_singled_out(index)):
            is_ranked = products and word != self._tokens[index].key and self._is_singled_out(index, Kind.VALUE)
            is_idle = is_a_kind and not is_ranked
            self._mended[index] = (1, Kind.FILLER, None) if is_idle else (1, Kind.NOUN, products)

    def _names_what_all_are(self, index: int) -> bool:
        """The "room" of "room revenue", the "beer" of "by beer style", and a dental lab's practices."""
        token, vocabulary, names = self._tokens[index], self._vocabulary, self._tagger.names
        word, (_, kind, meaning) = singular(token.key), self._tagger.word_at(index + 1)
        following = meaning if isinstance(meaning, list) else []
        if names.is_in_some_kind(word):
            return False
        is_attribute = kind is Kind.NOUN and word in WARES and not vocabulary.is_borrowed(self._tokens[index + 1].key)
        is_attribute = is_attribute and all(
            vocabulary.is_about_products(n) or n in ("make", "model") for n in following
        )
        if is_attribute or (
            following and following == vocabulary.metric("revenue") and vocabulary.names_all_sales(word)
        ):
            self.liberties.append(f'"{token.text}" as all that is sold')
            self._mended[index] = (1, Kind.FILLER, None)
        elif vocabulary.has_kinds_of(word) and self._is_singled_out(index) and word in WARES:
            self._as_noun(index, "product")
        elif token.key == "practices" and any(
            map(names.is_in_some_name, ("dental", "dentistry", "veterinary", "clinic"))
        ):
            self._as_noun(index, "customer")
        return index in self._mended

    def _as_noun(self, index: int, concept: str) -> None:
        if names := self._vocabulary.dimension(concept):
            self._mended[index] = (1, Kind.NOUN, names)

    def _is_singled_out(self, index: int, *past: Kind) -> bool:
        before = [item.kind for item, _, end in self._tagger.tag(self._mended) if end <= index]
        return next((kind for kind in reversed(before) if kind not in (Kind.NUMBER, Kind.SELL, *past)), None) in MARKERS

    def _is_a_unit(self, word: str) -> bool:
        return self._vocabulary.is_sold_in(word) or self._tagger.names.is_the_unit(word)

    def _as_units(self, index: int) -> bool:
        token, units = self._tokens[index], self._vocabulary.metric("units")
        if not units or not (singular(token.key) in CONTAINERS or self._tagger.names.is_the_unit(singular(token.key))):
            return False
        counted = OUTER_CONTAINERS.intersection(self._vocabulary.semantics.metrics[units[0]].synonyms)
        if counted and singular(token.key) not in counted:
            return False
        self.liberties.append(f'"{token.text}" as units')
        self._mended[index] = (1, Kind.METRIC, units)
        return True

    def _as_slip(self, index: int) -> bool:
        if word := word_meant(self._tagger, index):
            self.liberties.append(f'"{self._tokens[index].text}" as {word}')
            self._tokens[index] = replace(self._tokens[index], key=word, text=word)
        return bool(word)


def _is_part_of_one(typed: str, matches: Matches) -> bool:
    meant = {phrase_key(value) for values in matches.values() for value in values}
    return len(meant) == 1 and meant.pop().count(" ") > typed.count(" ")


def _ends_one_name(typed: str, matches: Matches) -> bool:
    meant = {phrase_key(value) for values in matches.values() for value in values}
    return len(meant) == 1 and meant.pop().endswith(f" {typed.lower()}")


def _named_beside(tagged: list[Tagged], place: int) -> list[str]:
    """The dimensions that say what a name is, as in "the Tailspin and Wingtip buying groups"."""
    following = (item for item, _, _ in tagged[place:] if item.kind not in (Kind.UNKNOWN, Kind.VALUE, *JOINERS))
    beside = [next(following, None), tagged[place - 1][0] if place else None]
    return [name for item in beside if item and item.kind is Kind.NOUN for name in item.value]
