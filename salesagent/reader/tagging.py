"""Gives each stretch of a question its meaning, preferring the longest stretch that has one."""

import re
from itertools import takewhile

from salesagent.reader.homonyms import BEFORE_A_GROUP, SOFT, Found, Homonyms
from salesagent.reader.items import JOINERS, MARKERS, VERBS, Item, Kind, stem
from salesagent.reader.names import Names
from salesagent.reader.tokens import Token, key_of, read_number, split
from salesagent.reader.vocabulary import Vocabulary
from salesagent.reader.wording import tidy
from salesagent.reader.words import KEYWORDS, THINGS, Keywords
from salesagent.semantics.period_phrases import MONTHS, PERIOD_WORDS, parse_period
from salesagent.semantics.periods import Calendar

_LONGEST_PHRASE = 14
_MODIFIERS = (Kind.NUMBER, Kind.NOUN, Kind.AVERAGE, Kind.DISTINCT, Kind.VALUE, Kind.TRAILER)
_BEFORE_A_NOUN = (*MARKERS, *_MODIFIERS, Kind.AND, Kind.HOW_MANY)
_AFTER_WE = re.compile(r"\bdid we $", re.IGNORECASE)
_AUXILIARY = re.compile(r"\b(?:did|do|does)\b", re.IGNORECASE)
_OPEN = (Kind.UNKNOWN, Kind.TRAILER)  # words that take their meaning from the data
_PEOPLE = ("customers", "clients", "shoppers", "buyers", "guests")
_COUNTING = re.compile(
    r"how many (?!items|units)|number of|count|average|avg|\bper\b|\btop\b|which|share|%|percent", re.I
)
_OF_A_SALE = re.compile(r"(?:average|avg) (?:order|sale|basket|transaction|invoice|rating)", re.I)
_OF_ORDERS = re.compile(r"(?:how many|of|many \w+) orders\b|\b(?:delivery|shipping) orders\b", re.I)
_LEADS = ("the", "of", "for", "from")
Tagged = tuple[Item, int, int]  # with its first token, and the one after its last


class Tagger:
    def __init__(
        self, question: str, vocabulary: Vocabulary, names: Names, calendar: Calendar, further: Keywords
    ) -> None:
        self._keywords = KEYWORDS | further
        self.text = tidy(question)
        self.tokens = split(self.text)
        self.vocabulary = vocabulary
        self.names = names
        self.calendar = calendar
        self._homonyms = Homonyms(self)

    def is_filler(self, token: Token) -> bool:
        return self._keywords.get(token.key, [None])[0] is Kind.FILLER and token.key not in THINGS

    def tag(self, mended: dict[int, Found]) -> list[Tagged]:
        tagged: list[Tagged] = []
        index, previous = 0, None
        while index < len(self.tokens):
            length, kind, value = mended.get(index) or self._meaning(index, previous)
            start, index = index, index + length
            is_loose = kind is Kind.UNKNOWN or self.tokens[start].key in ("billing", "leads")
            is_loose |= kind is Kind.METRIC and [item.kind for item, _, _ in tagged[-2:]] == [Kind.VIA, Kind.VALUE]
            is_loose |= self.tokens[start].key in ("delivery", "shipping") and bool(_OF_ORDERS.search(self.text))
            may_name_a_kind = (kind in _OPEN or is_loose) and length == 1 and tagged
            if may_name_a_kind and self._names_its_kind(self.tokens[start].key, tagged[-1][0]) and is_loose:
                tagged[-1] = (tagged[-1][0], tagged[-1][1], index)
                continue
            if kind is Kind.UNKNOWN and tagged and tagged[-1][0].kind is Kind.UNKNOWN:
                start = tagged.pop()[1]
            tokens = self.tokens[start:index]
            text = self.typed(start, index) if kind in (Kind.UNKNOWN, Kind.VALUE) else _spoken(tokens, kind)
            tagged.append((Item(kind, text, value), start, index))
            before = [item for item, _, _ in tagged[-3:-1] if item.word != "by"][-1:]
            if before and before[0].kind in _OPEN and self._names_its_kind(before[0].word, tagged[-1][0]):
                before[0].kind = Kind.FILLER  # "supplied by Acme", "size L"
            is_aside = (kind is Kind.FILLER and text != ",") or (
                kind is Kind.UNTAXED and previous and previous.kind is Kind.AVERAGE
            )
            previous = previous if is_aside else tagged[-1][0]
        return tagged

    def _names_its_kind(self, word: str, value: Item) -> bool:
        """As "shipments" does in "air shipments", where air is a ship mode. It settles which the value is."""
        if value.kind is not Kind.VALUE:
            return False
        own = {name: found for name, found in value.value.items() if self.vocabulary.is_called(name, word)}
        is_of_unknown_buyers = word in _PEOPLE and not (own or self.vocabulary.dimension("customer"))
        if is_of_unknown_buyers and not _COUNTING.search(_OF_A_SALE.sub("", self.text)):
            return True  # "female shoppers", where sales have a gender and no customer
        value.value = own or value.value
        value.is_settled |= bool(own)
        return bool(own)

    def _meaning(self, index: int, previous: Item | None) -> Found:
        tokens = self.tokens[index : index + _LONGEST_PHRASE]
        after = previous.kind if previous else None
        if tokens[0].text in (",", "-"):
            return 1, Kind.FILLER, None
        number, period, word = read_number(tokens), self.period(tokens), self._word(tokens, after)
        if number and previous and period and self._is_quantity(number[0], previous):
            period = None
        if word and word[1] is Kind.GRAIN and after in (Kind.BY, Kind.EACH, Kind.TOP, Kind.WHICH):
            period = None  # "by month to date"
        if period and tokens[0].word in _LEADS and self._starts_a_name(index + 1, period[0]):
            period = None  # "the 1968 Ford Mustang"
        if word and word[1] is Kind.RANK and tokens[0].key == "in" and self._is_a_figure(tokens[1:3]):
            word = self._word(tokens[:1], after)  # "the change in order count"
        if word and word[0] == 2 and word[1] is Kind.SHARE and self._asks_which(tokens):
            word = self._word(tokens[:1], after)
        if word and word[0] > 1 and word[1] in (Kind.FILLER, Kind.ON_FILE) and self._ends_in_a_value(index, word[0]):
            word = self._word(tokens[:1], after)  # "the Business plan"
        known = max(
            filter(None, [period, word, number and (number[1], Kind.NUMBER, number[0])]),
            key=lambda found: found[0],
            default=(0, Kind.UNKNOWN, None),
        )
        for length in range(len(tokens), max(known[0], 1) - 1, -1):
            if (
                tokens[0].key
                and tokens[length - 1].key
                and (matches := self._homonyms.values(index, length, known, previous))
            ):
                return length, Kind.VALUE, matches
        if costs := self._after_costs(tokens):
            return costs, Kind.UNTAXED, "cost"
        if dated := self._names_the_date(tokens):
            return dated, Kind.FILLER, None
        if known[0] == 1 and known[1] is Kind.FILLER and self._may_be_part_of_a_name(index):
            return 1, Kind.UNKNOWN, None
        if known[0] == 1 and self._homonyms.is_a_first_name(index, known[1]):
            return 1, Kind.UNKNOWN, None
        if known[0] == 1 and self._is_no_plain_word(index, known[1]):
            nouns = self.vocabulary.dimension(tokens[0].key) if known[1] is Kind.SELL else []  # "what make did"
            return 1, Kind.NOUN if nouns else Kind.UNKNOWN, nouns or None
        may_be_group = known[0] <= 1 and known[1] in _OPEN and after in BEFORE_A_GROUP
        if may_be_group and (nouns := self.vocabulary.shortened_to(tokens[0].key)):
            return 1, Kind.NOUN, nouns
        return known if known[0] else (1, Kind.UNKNOWN, None)

    def _is_a_figure(self, tokens: list[Token]) -> bool:
        words = [token.key for token in tokens]
        return words[1:] in (["count"], ["counts"], ["value"], ["volume"], ["size"])

    def _after_costs(self, tokens: list[Token]) -> int:
        """The length of "after materials and labour", where those are all of the costs."""
        kinds = self.vocabulary.kinds_of_cost if tokens[0].key == "after" else []
        if (
            tokens[0].key == "after"
            and self.vocabulary.metric(key_of(tokens[1:3])) == self.vocabulary.metric("cost") != []
        ):
            return len(tokens[:3])
        known = {"and", "cost"}.union(*kinds)
        named = list(takewhile(known.__contains__, (stem(token.key) for token in tokens[1:])))
        named = named[:-1] if named[-1:] == ["and"] else named
        return len(named) + 1 if kinds and all(words.intersection(named) for words in kinds) else 0

    def _names_the_date(self, tokens: list[Token]) -> int:
        """The length of "by order date", where that is the date which is used and the question is about some period."""
        words = [token.key for token in tokens[:5]]
        if "date" not in words[2:] or not re.search(r"\d|month|year|quarter|week", self.text):
            return 0
        *lead, event = words[: words.index("date", 2)]
        is_led = " ".join(word for word in lead if word != "the") in ("by", "based on", "going by", "using", "on")
        is_a_split = lead == ["by"] and not re.search(
            r"(?:month|year|quarter|week)ly|(?:per|by|each) [myqw]", self.text
        )
        return len(lead) + 2 if is_led and not is_a_split and self.vocabulary.is_dated_by(event) else 0

    def _ends_in_a_value(self, index: int, length: int) -> bool:
        last = self.tokens[index + length - 1]
        matches = self.names.exactly(last.key, last.text) if self.tokens[index].key in (*_LEADS, "on") else {}
        return bool(matches) and (last.text.istitle() or self.word_at(index + length)[1] in (Kind.NOUN, Kind.TRAILER))

    def _may_be_part_of_a_name(self, index: int) -> bool:
        """As in "table sales", where there is a Side Table. It must not be lost, as in "a table of sales"."""
        token = self.tokens[index]
        if token.key not in THINGS or not self.names.is_in_some_kind(token.key):
            return False
        is_modifier = self.word_at(index + 1)[1] in (Kind.METRIC, Kind.NOUN, *JOINERS)
        return bool(is_modifier or (index and self.tokens[index - 1].key in ("for", "from", "of", "on", "many")))

    def _is_no_plain_word(self, index: int, kind: Kind) -> bool:
        """Two fillers with a hyphen, as in "sit-stand desks"; "pounds of ice"; and the "Business plan"."""
        token, rest = self.tokens[index], self.tokens[index + 2 :]
        after = next(iter(self.tokens[index + 1 :]), None)
        if kind is Kind.FILLER:
            return bool(
                after
                and self.text[token.end : after.start] == "-"
                and self.is_filler(after)
                and after.key not in ("wise", "up", "to", "out")
            )
        if kind is Kind.SELL:  # "what yield did we get"
            return bool(index and self.tokens[index - 1].key == "what" and after and _AUXILIARY.match(after.key))
        if kind is Kind.TRAILER and after and after.text.isdigit() and len(after.text) < 3:
            return self.names.is_in_some_name(f"{token.key} {after.key}")  # "Type 1"
        is_weight = token.key == "pounds" and after and after.key == "of" and rest and not self._word(rest, None)
        is_a_name = index and token.key == "business" and token.text.istitle() and not self.text.istitle()
        is_a_kind = (
            token.key == "business" and after and stem(after.key) in ("customer", "client", "account", "user", "order")
        )
        return kind is Kind.MONEY and bool(is_weight or is_a_name or is_a_kind)

    def _starts_a_name(self, index: int, least: int) -> bool:
        ends = range(index + max(least, 2), min(len(self.tokens), index + _LONGEST_PHRASE) + 1)
        return any(
            self.tokens[end - 1].key and self.names.exactly(key_of(self.tokens[index:end]), self.typed(index, end))
            for end in ends
        )

    def _asks_which(self, tokens: list[Token]) -> bool:
        """As "what part group" does, and "what part of revenue" does not."""
        words = [token.word for token in tokens[1:3]]
        phrase = stem(" ".join(words[:1] if words[1:] and _AUXILIARY.match(words[1]) else words))
        return tokens[0].word in ("what", "which") and phrase in self.vocabulary.dimensions

    def _is_quantity(self, number: float, previous: Item) -> bool:
        """Whether a number that could start a period is a count: "top 10 March", "over 2000 units"."""
        if previous.kind is Kind.OVER:
            return previous.word != "over" or not -15 <= number - self.calendar.today.year <= 1
        return previous.kind is Kind.TOP and number < 1000

    def period(self, tokens: list[Token]) -> Found | None:
        run = list(
            takewhile(lambda t: t.word in PERIOD_WORDS or t.text == "," or any(map(str.isdigit, t.text)), tokens)
        )
        if len(run) > 2 and run[1].text == "," and {run[0].key, run[2].key} <= set(MONTHS):
            run = run[:1]  # "Jan, Feb and March" are no range
        for length in range(len(run), 0, -1):
            period = run[length - 1].text != "," and parse_period(_spoken(run[:length], Kind.PERIOD), self.calendar)
            if period and not self._takes_from_its_year(run, length):
                return length, Kind.PERIOD, period
        return None

    def _takes_from_its_year(self, run: list[Token], length: int) -> bool:
        """As the range "Q4 2025 to Q4" would, in "compare Q4 2025 to Q4 2024"."""
        is_before_a_year = 1 < length < len(run) and re.fullmatch(r"(19|20)\d\d|'\d\d", run[length].text)
        return bool(
            is_before_a_year and parse_period(_spoken(run[length - 1 : length + 1], Kind.PERIOD), self.calendar)
        )

    def word_at(self, index: int) -> Found:
        """A look ahead, past what may be a value."""
        return self._word(self.tokens[index : index + 3], Kind.VALUE) or (0, Kind.UNKNOWN, None)

    def _word(self, tokens: list[Token], after: Kind | None) -> Found | None:
        vocabulary = self.vocabulary
        for length in range(min(len(tokens), 6), 0, -1):
            phrase = " ".join(token.word for token in tokens[:length])
            metrics, nouns = vocabulary.metrics.get(stem(phrase)), vocabulary.dimensions.get(stem(phrase))
            keyword = self._keywords.get(phrase)
            if phrase.startswith("av") and phrase.endswith(("tickets", "baskets")):
                continue  # "average tickets" counts them, and "average ticket" is an amount
            if stem(phrase) in vocabulary.other_tables and not (metrics or nouns or keyword):
                return length, Kind.UNKNOWN, None  # "payments made", where only those received are a metric
            if nouns and not keyword and _AFTER_WE.search(self.text, 0, tokens[0].start):
                return length, Kind.SELL, None  # "did we tutor", where a column names the tutor
            # A column may be called "make" or "month". After "by" it is the column, if it is no grain.
            is_verb = keyword and keyword[0] in VERBS and after in (Kind.NOUN, Kind.VALUE)  # "did Acme make"
            is_verb = is_verb and (phrase != stem(phrase) or bool(_AUXILIARY.search(self.text, 0, tokens[0].start)))
            if length > 1 and keyword and keyword[0] is Kind.FILLER and self._starts_with_a_noun(tokens, after):
                continue  # "top accounts for May"
            is_sold = after is Kind.SELL and keyword and keyword[0] is Kind.FILLER  # "the best-selling cut"
            is_column = nouns and (after in _BEFORE_A_NOUN or is_sold) and not is_verb
            if nouns and (phrase == "mix" or (phrase == "business" and self._is_before_a_noun(tokens[1:]))):
                keyword = None
            if metrics and phrase == "pounds":  # where goods are weighed in them
                keyword = None
            if keyword and not (nouns and keyword[0] is Kind.TRAILER) and not (is_column and keyword[0] in SOFT):
                return length, *keyword
            counts = metrics and all(vocabulary.semantics.metrics[name].counts for name in metrics)
            if nouns and (not metrics or counts or phrase == "sale"):
                is_padded = len(tokens) > length and stem(tokens[length].word) in ("name", "type")
                return (
                    length + (is_padded and not (tokens[length].word[0] == "t" and vocabulary.is_entity(nouns[0]))),
                    Kind.NOUN,
                    nouns,
                )
            if metrics:
                return length, Kind.METRIC, metrics
        return (1, Kind.SELL, None) if tokens and tokens[0].key in vocabulary.own_verbs else None

    def _is_before_a_noun(self, rest: list[Token]) -> bool:
        return bool(rest) and stem(rest[0].word) in self.vocabulary.dimensions

    def _starts_with_a_noun(self, tokens: list[Token], after: Kind | None) -> bool:
        is_marked = after in (*MARKERS, Kind.NUMBER, Kind.HOW_MANY, Kind.DISTINCT, Kind.STANDING)
        return is_marked and stem(tokens[0].word) in self.vocabulary.dimensions

    def typed(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end].removesuffix("'s")


def _spoken(tokens: list[Token], kind: Kind) -> str:
    exact = kind in (Kind.PERIOD, Kind.NUMBER)
    return " ".join(token.text.removesuffix("'s") if exact else token.word for token in tokens)
