"""A meaning for the words that have none as they stand: a part of a name, a slip, a trade's word for its units."""

from itertools import product

from salesagent.reader.items import JOINERS, Item, Kind, stem
from salesagent.reader.names import Matches, WhichName
from salesagent.reader.repairs import Repairs
from salesagent.reader.slips import word_meant
from salesagent.reader.tagging import Tagged, Tagger
from salesagent.reader.tokens import key_of
from salesagent.reader.trade_words import TradeWords
from salesagent.reader.words import BUSINESSES, IDLE
from salesagent.semantics.holidays import HOLIDAYS
from salesagent.semantics.period_phrases import parse_period
from salesagent.spelling import is_slip, phrase_key, singular

_CARRIAGE = ("shipping", "freight", "postage", "carriage")


class Mender:
    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._tokens = tagger.tokens
        self._vocabulary = tagger.vocabulary
        self._repairs = Repairs(tagger)
        self._trade = TradeWords(self._repairs)
        self.liberties = self._repairs.liberties

    def items(self) -> list[Item]:
        asking: WhichName | None = None
        tagged = self._tagger.tag({})
        for place, (item, start, end) in enumerate(tagged):
            for index in range(start, end) if item.kind is Kind.UNKNOWN else ():
                if not self._repairs.covers(index):
                    try:
                        self._mend(index, end, _named_beside(tagged, place) or self._seller_at(tagged, place))
                    except WhichName as question:
                        asking, self._repairs.found[index] = asking or question, (1, Kind.FILLER, None)
        items = [item for item, _, _ in self._repairs.tagged()]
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
            self._repairs.take_as_names(index, unknown_end, matches)
            return
        trade, word = self._trade, singular(tokens[index].key)
        if key_of(tokens[index + 1 : index + 2]) == "of" and trade.as_units(index):  # "bags of compost"
            return
        if self._as_plain_english(index) or trade.as_the_work_done(index) or trade.as_a_place_of_business(index):
            return
        if self._vocabulary.is_the_trade(word) and tokens[index].text.islower():
            is_mended = trade.as_the_trade(index)
        else:
            is_mended = trade.as_what_all_are(index) or self._as_slip(index) or self._as_name(index, index + 1, named)
        if not (is_mended or trade.as_a_last_resort(index)) and (
            other := self._vocabulary.otherwise_spelled(tokens[index].key)
        ):
            self._repairs.respell(index, other)

    def _as_plain_english(self, index: int) -> bool:
        tokens, found, word = self._tokens, self._repairs.found, singular(self._tokens[index].key)
        if nouns := self._vocabulary.dimension(stem("".join(token.key for token in tokens[index : index + 2]))):
            found[index] = (len(tokens[index : index + 2]), Kind.NOUN, nouns)  # "after hours", an afterhours
        elif self._adds_nothing(index):
            found[index] = (1, Kind.FILLER, None)
        elif word in _CARRIAGE and (word_before := self._repairs.before(index)) and word_before.kind is Kind.EXCEPT:
            length = len(word_before.word.split())
            found[index - length] = (length + 1, Kind.UNTAXED, "shipping")
        elif word in _CARRIAGE and key_of(tokens[max(index - 2, 0) : index]) in ("tax and", "tax or"):
            found[index - 1] = (2, Kind.UNTAXED, "shipping")
        elif word in ("price", "priced") and self._follows_an_order(index):
            found[index] = (1, Kind.MONEY, None)  # "the average job price"
        return self._repairs.covers(index)

    def _as_a_seller(self, index: int) -> bool:
        """With two of one first name it stays unplaced."""
        matches = self._tagger.names.sellers_called(self._tokens[index].key)
        if sum(map(len, matches.values())) == 1:
            self._repairs.take_as_names(index, index + 1, matches)
        return bool(matches)

    def _as_holiday(self, index: int) -> bool:
        """Only here, since a promotion or a product may go by the same name."""
        for start, end in product(range(max(0, index - 2), index + 1), range(index + 4, index, -1)):
            words = key_of(self._tokens[start:end])
            is_named = end <= len(self._tokens) and stem(words).startswith(tuple(map(stem, HOLIDAYS)))
            is_named = is_named and not self._tagger.names.is_in_some_name(" ".join(words.split()[:2]))
            if is_named and (period := parse_period(words, self._tagger.calendar)):
                self._repairs.found[start] = (end - start, Kind.PERIOD, period)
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
        is_subject |= before[-1:] in (["the"], ["total"], ["was"]) and following == self._vocabulary.metric("revenue")
        word = self._tokens[index].word if is_subject else word
        if word in IDLE and not self._tagger.names.is_in_some_name(singular(word)):
            return True
        return word in ("dr", "mr", "mrs", "ms") or (
            is_subject and word in BUSINESSES and self._vocabulary.may_be_called(word)
        )

    def _as_name(self, start: int, end: int, named: list[str]) -> bool:
        tagger, tokens = self._tagger, self._tokens[start:end]
        is_a_verb = key_of(self._tokens[end : end + 2]) == "with us" and tokens[-1].key.endswith("ed")
        if is_a_verb or not all(edge.key and not tagger.is_filler(edge) for edge in (tokens[0], tokens[-1])):
            return False
        typed = tagger.typed(start, end)
        typed_so = typed.lower() if tagger.text.isupper() else typed
        is_each = start and self._tokens[start - 1].key in ("both", "all")
        matches = tagger.names.loosely(key_of(tokens), typed_so, named, takes_several=bool(is_each))
        if self._runs_on_from_a_part(start, matches):
            return False
        is_said_of_a_figure = typed.endswith("ing") and tagger.word_at(end)[1] is Kind.METRIC and " " not in typed
        if is_said_of_a_figure and matches and _ends_one_name(typed, matches):
            return False  # "flying hours" are not those of Night Flying
        if not matches or (typed.islower() and self._asks_for_a_split(start) and _is_part_of_one(typed, matches)):
            return False  # "sales by barista" are not those of the Barista Espresso
        self._repairs.take_as_names(start, end, matches)
        return True

    def _runs_on_from_a_part(self, start: int, matches: Matches) -> bool:
        """ "Helium cylinders" are one thing, and not Helium 50L together with the Cylinder Trolley."""
        tagged = self._repairs.tagged() if matches else []
        earlier = (item.value for item, _, end in tagged if end == start and item.kind is Kind.VALUE)
        return any(value.keys() & matches.keys() and value != matches for value in earlier)

    def _asks_for_a_split(self, index: int) -> bool:
        noun = self._repairs.before(index)  # the "account" of "by account manager"
        index -= bool(noun and noun.kind is Kind.NOUN and not noun.is_plural)
        before = [token.key for token in self._tokens[:index]][-2:]
        return before[-1:] in (["by"], ["per"]) and not before[0].endswith(("ed", "sold", "bought", "paid"))

    def _follows_an_order(self, index: int) -> bool:
        before = self._vocabulary.dimension(stem(self._tokens[index - 1].key)) if index else []
        return self._vocabulary.is_a(before, "order") and self._tokens[index - 1].key not in ("sale", "purchase")

    def _as_slip(self, index: int) -> bool:
        if word := word_meant(self._tagger, index):
            self.liberties.append(f'"{self._tokens[index].text}" as {word}')
            self._repairs.respell(index, word)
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
