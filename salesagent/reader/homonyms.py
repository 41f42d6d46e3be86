"""Tells a name in the data from the English words that are spelled the same: Best Buy, IN, a team called Growth."""

import re
from itertools import islice
from typing import TYPE_CHECKING

from salesagent.reader.items import JOINERS, MARKERS, VERBS, Item, Kind
from salesagent.reader.names import Matches
from salesagent.reader.tokens import key_of
from salesagent.reader.words import KEYWORDS
from salesagent.spelling import phrase_key

if TYPE_CHECKING:
    from salesagent.reader.tagging import Tagger

# Words that give way to a name or a column that is spelled the same.
SOFT = (
    Kind.FILLER,
    Kind.SELL,
    Kind.BUY,
    Kind.MONEY,
    Kind.GROWTH,
    Kind.ON_FILE,
    Kind.TRAILER,
    Kind.UNKNOWN,
    Kind.STANDING,
    Kind.WEEKDAY,
    Kind.PLACE,
    Kind.LENGTH,
)
BEFORE_A_GROUP = (*MARKERS, Kind.NUMBER, Kind.AND, Kind.EXCEPT)
_KINDS_OF_SALE = ("channel", "source", "method", "type", "kind")
_STATUSES = ("status", "stage", "state")
_PAIRING = ("and", "or", "vs", "versus")
Found = tuple[int, Kind, object]  # how many tokens, and their meaning


class Homonyms:
    def __init__(self, tagger: "Tagger") -> None:
        self._tagger = tagger
        self._text, self._tokens = tagger.text, tagger.tokens
        self._names, self._vocabulary = tagger.names, tagger.vocabulary

    def values(self, index: int, length: int, known: Found, previous: Item | None) -> Matches:
        """The values that this stretch names, unless it is more likely plain English."""
        tokens, typed = self._tokens[index : index + length], self._tagger.typed(index, index + length)
        key = key_of(tokens)
        if not (matches := self._names.exactly(key, typed)):
            return {}
        named = previous.value if previous and previous.kind is Kind.NOUN else []
        quoted = self._text[: tokens[0].start].endswith(('"', "'", "\u201c"))
        if quoted or (key == "us" and index and self._tokens[index - 1].key == "the"):
            return matches
        if key.replace(" ", "").isdigit():  # "store 12"
            if re.fullmatch(r"\d+ ?(- ?\d+|\+)", typed) and known[1] is not Kind.PERIOD:
                return {name: found for name, found in matches.items() if re.search("[-+]", found[0])}  # ages 18-24
            is_code = len(key) > 4 and not (previous and previous.kind is Kind.OVER) and typed.isalnum()
            return {name: found for name, found in matches.items() if name in named or is_code}
        if key == "a" and typed == "A" and (own := {name: matches[name] for name in matches if name in named}):
            return own  # "branch A"
        if previous and previous.kind in MARKERS and typed in ("category", "product", "brand", "group", "region"):
            return {}  # a tree's levels may be called so
        if typed == "issued" and index and self._tokens[index - 1].key in ("were", "was", "we", "been"):
            return {}  # so were those that have been paid since
        is_of_orders = index and self._tokens[index - 1].key in ("were", "was", "we", "been", "orders")
        if typed in ("placed", "submitted", "created", "entered") and is_of_orders:
            return {}  # so were those that have been shipped since
        if key.endswith("ed") and key_of(self._tokens[index + 1 : index + 3]) == "with us":
            return {}  # "who filed with us" is about no status
        if key == "can" and not previous and self._tagger.word_at(index + 1)[1] is Kind.FILLER:
            return {}  # "can you", though goods are sold by the can
        if (
            known[1] is Kind.TRAILER
            and previous
            and previous.kind is Kind.VALUE
            and self._tokens[index - 1].key == previous.word.split()[-1]
        ):
            matches = {
                name: found for name, found in matches.items() if name not in previous.value
            }  # "premium members"
        if key in ("dr", "mr", "mrs", "ms") and not typed.isupper():
            return {}
        if key not in KEYWORDS and not self._vocabulary.is_plain_english(key):
            return matches
        if known[1] is Kind.FILLER and all(phrase_key(v) == f"{key}s" for found in matches.values() for v in found):
            return {}  # "show me" is not about Shows
        # Every word of it is one that questions use, like "Best Buy", "IN" or a status "Closed".
        stands_out = (typed.isupper() and len(typed) > 1 and not self._text.isupper()) or (
            length > known[0] and index and typed.istitle() and not self._text.istitle()
        )
        if length == known[0] > 1 and known[1] is Kind.EXCEPT and previous and previous.kind is Kind.HOW_MANY:
            return matches  # "how many take out orders"
        is_the_event = known[1] is Kind.SELL and length == 1 and typed.islower() and self._vocabulary.is_dated_by(key)
        later = (self._tokens[start : start + 5] for start in range(index + 1, len(self._tokens)))
        is_said_of_them = index and self._tokens[index - 1].key in ("were", "was", "been")
        if is_the_event and any(map(self._tagger.period, later if is_said_of_them else islice(later, 1))):
            return {}  # "invoiced last month", though a status is called Invoiced
        is_of_a_party = bool(named) and self._vocabulary.is_a(named, "customer", "rep", "store")
        if is_of_a_party and key in ("shipped", "dispatched", "despatched"):
            return matches  # not every sale is
        if known[1] in VERBS and length == 1 and typed.islower() and is_of_a_party:
            return {}  # "how many advertisers booked", though a status is called Booked
        if length == 1 and typed.islower() and self._is_a_verb_here(index, known[1], previous, matches):
            return {}
        is_a_plan = (
            typed == "Plus" and index and not self._text.istitle() and self._tokens[index - 1].key in ("on", "for")
        )
        if is_a_plan or (key == "bar" and self._tagger.word_at(index + 1)[1] is Kind.METRIC):
            return matches
        if known[1] is Kind.MONEY and known[2] == self._vocabulary.semantics.currency is not None:
            return {} if not any(map(self._names.is_primary, matches)) else matches
        if length == 1 and typed.islower() and self._is_said_of_the_business(index, known[1]):
            return {}
        if length == known[0] and known[1] in (Kind.METRIC, Kind.PERIOD) and self._is_a_kind(index, known, matches):
            return matches
        is_opposed = previous and previous.kind is Kind.VERSUS
        if length == known[0] == 1 and is_opposed and (typed.istitle() or known[1] is Kind.VIA):
            return matches  # "Starter vs Team", "new vs used"
        if length == 1 and known[1] is Kind.VIA and not (previous and previous.kind in (Kind.VALUE, Kind.NOUN)):
            return {name: found for name, found in matches.items() if self._names.is_small(name)}  # "used cars"
        if known[1] is Kind.STANDING and self._is_before_customers(index + length):
            return {name: found for name, found in matches.items() if name.startswith(("customer", "segment"))}
        if known[1] is Kind.MONEY and not any(name in named or self._names.is_primary(name) for name in matches):
            return {}  # "in USD"
        if length == 1 and known[1] is Kind.TRAILER and typed.islower() and previous and previous.kind is Kind.BY:
            return {}  # "by size"
        is_aside = known[1] is Kind.FILLER and self._text[tokens[-1].end :].startswith((":", "!", " -"))  # "Urgent:"
        if (is_aside and not index) or (typed in ("business", "team") and self._is_our_own(index)):
            return {}
        # A kind of store that is called Outlet comes before the common use of "outlet" for any store.
        is_marked = previous and previous.kind in (*BEFORE_A_GROUP, Kind.HOW_MANY, Kind.DISTINCT)
        is_marked = is_marked or (
            previous and previous.kind is Kind.VALUE and not self._describe_stores(previous, matches)
        )
        if known[1] is Kind.NOUN and self._tagger.word_at(index + length)[1:] == known[1:] and length == known[0]:
            return {name: found for name, found in matches.items() if self._names.is_small(name)}  # "outlet stores"
        is_borrowed = known[1] is Kind.NOUN and not is_marked
        if is_borrowed and length == known[0] and not self._vocabulary.is_borrowed(key):  # "store sales", a channel
            _, following, names = self._tagger.word_at(index + length)
            is_modifier = following in (Kind.METRIC, Kind.VERSUS) or names == list(matches)[:1]
            matches = {name: found for name, found in matches.items() if name.endswith(_KINDS_OF_SALE)}
            return matches if is_modifier or (previous and previous.kind is Kind.VERSUS) else {}
        if length == known[0] == 1 and known[1] is Kind.SERIES:
            return self._as_a_term(index, matches)
        if length == known[0] and known[1] not in SOFT and not is_borrowed:
            return matches if stands_out and known[1] in (Kind.OR, Kind.AND, Kind.THAT) else {}
        return {
            name: found
            for name, found in matches.items()
            if stands_out
            or (len(key) > 2 and self._names.is_small(name) and key not in ("all", "total", "make"))
            or (length > 1 and self._vocabulary.is_a([name], "customer"))
        }

    def is_a_first_name(self, index: int, kind: Kind) -> bool:
        """As Bill, Grant and Max are, where someone who sells is called so and a name would stand."""
        token, before = self._tokens[index], self._tokens[index - 1].key if index else ""
        if not (kind in (*SOFT, Kind.TOP, Kind.NOUN) and self._names.sellers_called(token.key)):
            return False
        following = self._tagger.word_at(index + 1)[1]
        is_a_name = before in ("wheres", "hows") or (
            token.text.istitle() and not self._text.istitle() and before not in ("", "the")
        )
        is_a_name = is_a_name and (kind is not Kind.TOP or following not in (Kind.METRIC, Kind.NOUN))
        return is_a_name or (before in ("did", "has", "does") and following is Kind.SELL)

    def _is_a_kind(self, index: int, known: Found, matches: Matches) -> bool:
        """As in "pickup vs delivery" and "Next Day orders", though one is also a charge and the other a period."""
        end, keys = index + known[0], [token.key for token in self._tokens]
        partners = [keys[at + step] for at, step in ((index - 1, -1), (end, 1)) if self._pairs(at)]
        if known[1] is Kind.METRIC and any(self._names.exactly(key, key).keys() & matches.keys() for key in partners):
            return not any(map(self._vocabulary.metric, partners))
        _, following, names = self._tagger.word_at(end)
        is_of_orders = following is Kind.NOUN and isinstance(names, list) and self._vocabulary.is_a(names, "order")
        is_a_service = keys[index] in ("next", "same", "delivery") and all(map(self._names.is_small, matches))
        return is_a_service and (is_of_orders or keys[end : end + 1] in (["delivery"], ["shipping"]))

    def _pairs(self, index: int) -> bool:
        return 0 < index < len(self._tokens) - 1 and self._tokens[index].key in _PAIRING

    def _is_before_customers(self, index: int) -> bool:
        """New customers are not those who bought a new car."""
        _, kind, names = self._tagger.word_at(index)
        return kind is Kind.NOUN and isinstance(names, list) and self._vocabulary.is_a(names, "customer")

    def _as_a_term(self, index: int, matches: Matches) -> Matches:
        """ "Annual billing" and "monthly vs annual" are kinds of contract, where the data has those."""
        following = [token.key for token in self._tokens[index + 1 : index + 3]]
        rivals = self._names.exactly(following[1], following[1]) if following[1:] and following[0] in _PAIRING else {}
        is_second = index > 1 and self._tokens[index - 1].key in _PAIRING
        rivals = self._names.exactly(*[self._tokens[index - 2].key] * 2) if is_second else rivals
        return {
            name: found
            for name, found in matches.items()
            if name in rivals or (following and self._vocabulary.is_called(name, following[0]))
        }

    def _describe_stores(self, previous: Item, matches: Matches) -> bool:
        """In two ways, as in "Ohio outlets". "Mall outlets" are stores of one other kind."""
        is_a_format = all(name.endswith(("format", "type")) for name in matches)
        return is_a_format and not matches.keys() & previous.value.keys()

    def _is_a_verb_here(self, index: int, kind: Kind, previous: Item | None, matches: Matches) -> bool:
        """As in "acres billed" and "which company received the most", though those are statuses too."""
        is_a_status = kind in (Kind.FILLER, *VERBS) and all(name.endswith(_STATUSES) for name in matches)
        if not (is_a_status and previous and self._tokens[index - 1].key == previous.word.split()[-1]):
            return False
        is_a_party = previous.kind is Kind.NOUN and self._vocabulary.is_a(previous.value, "customer", "rep", "store")
        is_measured = previous.kind is Kind.METRIC and previous.value != self._vocabulary.metric("orders")
        is_the_sale = self._tokens[index].key in ("billed", "invoiced", "sold")
        earlier = [token.key for token in self._tokens[max(index - 3, 0) : index]]  # "has each van billed"
        is_ranked = self._tagger.word_at(index + 1 + (self._text[self._tokens[index].end :].startswith(" the ")))[1]
        return (
            is_a_party
            or (is_the_sale and previous.kind is Kind.NOUN and not {"has", "did"}.isdisjoint(earlier))
            or (previous.kind is Kind.VALUE and self._tokens[index].key == "sold")
            or is_ranked is Kind.TOP
            or (is_measured and is_the_sale and self._tagger.word_at(index + 1)[1] not in JOINERS)
        )

    def _is_said_of_the_business(self, index: int, kind: Kind) -> bool:
        """As in "we billed" and "growth in %", though a status is called Billed and a team Growth."""
        if kind is Kind.GROWTH:
            return self._tagger.word_at(index + 1)[1] not in (Kind.NOUN, Kind.TRAILER, Kind.METRIC, *JOINERS)
        return kind is Kind.SELL and bool(index) and self._tokens[index - 1].key == "we"

    def _is_our_own(self, index: int) -> bool:
        """As in "our business" and "the sales team", but not "our business plan"."""
        is_ours = index and self._tokens[index - 1].key in ("our", "the", "sales", "much", "most", "least", "new")
        return bool(is_ours) and self._tagger.word_at(index + 1)[1] not in (Kind.NOUN, Kind.TRAILER)
