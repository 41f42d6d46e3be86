"""Gives each stretch of a question its meaning, preferring the longest stretch that has one."""

from dataclasses import replace
from itertools import takewhile

from salesagent.formatting import listing
from salesagent.reader.items import MARKERS, VERBS, Item, Kind, stem
from salesagent.reader.names import Matches, Names, WhichName
from salesagent.reader.tokens import Token, read_number, split
from salesagent.reader.vocabulary import Vocabulary
from salesagent.reader.wording import tidy
from salesagent.reader.words import CUE_WORDS, KEYWORDS, ORDINARY, Keywords
from salesagent.semantics.period_phrases import PERIOD_WORDS, parse_period
from salesagent.semantics.periods import Calendar
from salesagent.semantics.values import is_other_form
from salesagent.spelling import is_slip, phrase_key

_LONGEST_PHRASE = 14
_SOFT = (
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
)
_BEFORE_A_NOUN = (*MARKERS, Kind.NUMBER, Kind.NOUN, Kind.AND, Kind.AVERAGE, Kind.HOW_MANY, Kind.DISTINCT, Kind.VALUE)
_LEADS = ("the", "of", "for", "from")
Found = tuple[int, Kind, object]  # how many tokens, and their meaning


class Tagger:
    def __init__(
        self, question: str, vocabulary: Vocabulary, names: Names, calendar: Calendar, further: Keywords
    ) -> None:
        self._keywords = KEYWORDS | further
        self._text = tidy(question)
        self._tokens = split(self._text)
        self._vocabulary = vocabulary
        self._names = names
        self._calendar = calendar
        self.liberties: list[str] = []  # what was read otherwise than it was typed

    def strictly(self) -> list[Item]:
        return [item for item, _, _ in self._tag({})]

    def leniently(self) -> list[Item]:
        """Also with slips corrected, and with names that are given in part."""
        loose: dict[int, Found] = {}
        asking: WhichName | None = None
        for item, start, end in self._tag({}):
            if item.kind is Kind.UNKNOWN:
                for index in range(start, end):
                    if not any(at <= index < at + found[0] for at, found in loose.items()):
                        try:
                            self._mend(index, loose)
                        except WhichName as question:
                            asking, loose[index] = asking or question, (1, Kind.FILLER, None)
        items = [item for item, _, _ in self._tag(loose)]
        if asking and not any(item.is_unknown for item in items):  # or the reply would only lead to a decline
            raise asking
        return items

    def _mend(self, index: int, loose: dict[int, Found]) -> None:
        """Try the longest stretch round an unknown word as a name; then the word as a slip of a known one."""
        tokens = self._tokens
        spans = [
            (a, b) for a in range(max(0, index - 3), index + 1) for b in range(index + 1, min(len(tokens), a + 5) + 1)
        ]
        for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
            if end - start == 1 and (word := self._corrected(index)):
                self.liberties.append(f'"{tokens[index].text}" as {word}')
                tokens[index] = replace(tokens[index], key=word, text=word)
                return
            edges = (tokens[start], tokens[end - 1])
            if all(edge.key and self._keywords.get(edge.key, [None])[0] is not Kind.FILLER for edge in edges):
                typed = self._typed(start, end)
                if matches := self._names.loosely(
                    _key(tokens[start:end]), typed.lower() if self._text.isupper() else typed
                ):
                    meant = {phrase_key(value): value for value in next(iter(matches.values()))}
                    self.liberties.append(f'"{typed}" as {listing(list(meant.values()))}')
                    loose[start] = (end - start, Kind.VALUE, matches)
                    return

    def _corrected(self, index: int) -> str | None:
        token = self._tokens[index]
        if token.key in ORDINARY or token.key in CUE_WORDS or not token.key:  # "stopped" is no slip of "shopped"
            return None
        is_name = index and token.text.istitle() and not self._text.istitle()  # or a month
        known = PERIOD_WORDS if is_name else self._vocabulary.spellings
        close = [word for word in known if abs(len(word) - len(token.key)) <= 2 and _is_slip_of_word(token.key, word)]
        # A dropped letter is the commonest slip: "monthy" is "monthly" sooner than "month".
        if len(set(map(stem, close))) > 1:
            close = [word for word in close if len(word) == len(token.key) + 1]
        return min(close, key=lambda word: abs(len(word) - len(token.key))) if len(set(map(stem, close))) == 1 else None

    def _tag(self, loose: dict[int, Found]) -> list[tuple[Item, int, int]]:
        tagged: list[tuple[Item, int, int]] = []
        index, previous = 0, None
        while index < len(self._tokens):
            length, kind, value = loose.get(index) or self._meaning(index, previous)
            start, index = index, index + length
            if kind is Kind.UNKNOWN and tagged and tagged[-1][0].kind is Kind.UNKNOWN:
                start = tagged.pop()[1]
            tokens = self._tokens[start:index]
            text = self._typed(start, index) if kind in (Kind.UNKNOWN, Kind.VALUE) else _spoken(tokens, kind)
            tagged.append((Item(kind, text, value), start, index))
            previous = previous if kind is Kind.FILLER and text != "," else tagged[-1][0]
        return tagged

    def _meaning(self, index: int, previous: Item | None) -> Found:
        tokens = self._tokens[index : index + _LONGEST_PHRASE]
        after = previous.kind if previous else None
        if tokens[0].text in (",", "-"):
            return 1, Kind.FILLER, None
        number, period, word = read_number(tokens), self._period(tokens), self._word(tokens, after)
        if number and previous and period and self._is_quantity(number[0], previous):
            period = None
        if word and word[1] is Kind.GRAIN and after in (Kind.BY, Kind.EACH, Kind.TOP, Kind.WHICH):
            period = None  # "by month to date"
        if period and tokens[0].word in _LEADS and self._starts_a_name(index + 1, period[0]):
            period = None  # "the 1968 Ford Mustang"
        if word and word[0] == 2 and word[1] is Kind.SHARE and self._asks_which(tokens):
            word = self._word(tokens[:1], after)
        known = max(
            filter(None, [period, word, number and (number[1], Kind.NUMBER, number[0])]),
            key=lambda found: found[0],
            default=(0, Kind.UNKNOWN, None),
        )
        for length in range(len(tokens), max(known[0], 1) - 1, -1):
            if tokens[0].key and tokens[length - 1].key and (matches := self._value(index, length, known, previous)):
                return length, Kind.VALUE, matches
        return known if known[0] else (1, Kind.UNKNOWN, None)

    def _starts_a_name(self, index: int, least: int) -> bool:
        ends = range(index + max(least, 2), min(len(self._tokens), index + _LONGEST_PHRASE) + 1)
        return any(
            self._tokens[end - 1].key and self._names.exactly(_key(self._tokens[index:end]), self._typed(index, end))
            for end in ends
        )

    def _asks_which(self, tokens: list[Token]) -> bool:
        """As "what part group" does, and "what part of revenue" does not."""
        phrase = stem(" ".join(token.word for token in tokens[1:3]))
        return tokens[0].word in ("what", "which") and phrase in self._vocabulary.dimensions

    def _is_quantity(self, number: float, previous: Item) -> bool:
        """Whether a number that could start a period is a count: "top 10 March", "over 2000 units"."""
        if previous.kind is Kind.OVER:
            return previous.word != "over" or not -15 <= number - self._calendar.today.year <= 1
        return previous.kind is Kind.TOP and number < 1000

    def _period(self, tokens: list[Token]) -> Found | None:
        run = list(
            takewhile(lambda t: t.word in PERIOD_WORDS or t.text == "," or any(map(str.isdigit, t.text)), tokens)
        )
        for length in range(len(run), 0, -1):
            if run[length - 1].text != "," and (
                period := parse_period(_spoken(run[:length], Kind.PERIOD), self._calendar)
            ):
                return length, Kind.PERIOD, period
        return None

    def _word(self, tokens: list[Token], after: Kind | None) -> Found | None:
        vocabulary = self._vocabulary
        for length in range(min(len(tokens), 6), 0, -1):
            phrase = " ".join(token.word for token in tokens[:length])
            metrics, nouns = vocabulary.metrics.get(stem(phrase)), vocabulary.dimensions.get(stem(phrase))
            keyword = self._keywords.get(phrase)
            if stem(phrase) in vocabulary.other_tables and not (metrics or nouns or keyword):
                return length, Kind.UNKNOWN, None  # "payments made", where only those received are a metric
            # A column may be called "make" or "month". After "by" it is the column, if it is no grain.
            is_verb = keyword and keyword[0] in VERBS and after is Kind.NOUN and phrase != stem(phrase)  # "brand makes"
            is_column = nouns and after in _BEFORE_A_NOUN and not is_verb
            if keyword and not (nouns and keyword[0] is Kind.TRAILER) and not (is_column and keyword[0] in _SOFT):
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
        return None

    def _value(self, index: int, length: int, known: Found, previous: Item | None) -> Matches:
        """The values that this stretch names, unless it is more likely plain English."""
        tokens, typed = self._tokens[index : index + length], self._typed(index, index + length)
        key = _key(tokens)
        if not (matches := self._names.exactly(key, typed)):
            return {}
        named = previous.value if previous and previous.kind is Kind.NOUN else []
        quoted = self._text[: tokens[0].start].endswith(('"', "'", "\u201c"))
        if quoted or (key == "us" and index and self._tokens[index - 1].key == "the"):
            return matches
        if key.replace(" ", "").isdigit():  # "store 12"
            is_code = len(key) > 4 and not (previous and previous.kind is Kind.OVER) and typed.isalnum()
            return {name: found for name, found in matches.items() if name in named or is_code}
        if key not in KEYWORDS and not self._vocabulary.is_plain_english(key):
            return matches
        # Every word of it is one that questions use, like "Best Buy", "IN" or a status "Closed".
        stands_out = (typed.isupper() and len(typed) > 1 and not self._text.isupper()) or (
            length > known[0] and index and typed.istitle() and not self._text.istitle()
        )
        if length == known[0] > 1 and known[1] is Kind.EXCEPT and previous and previous.kind is Kind.HOW_MANY:
            return matches  # "how many take out orders"
        if length == known[0] and known[1] not in _SOFT:
            return matches if stands_out and known[1] in (Kind.OR, Kind.AND) else {}
        return {
            name: found
            for name, found in matches.items()
            if stands_out
            or (len(key) > 2 and self._names.is_small(name) and key not in ("all", "total", "make"))
            or (length > 1 and self._vocabulary.is_a([name], "customer"))
        }

    def _typed(self, start: int, end: int) -> str:
        return self._text[self._tokens[start].start : self._tokens[end - 1].end].removesuffix("'s")


def _is_slip_of_word(typed: str, word: str) -> bool:
    if is_other_form(typed, word):
        return False
    is_jumbled = len(word) == 4 and word[0] == typed[0] and sorted(word) == sorted(typed)
    return is_jumbled or is_slip(typed, word)


def _key(tokens: list[Token]) -> str:
    return " ".join(token.key for token in tokens if token.key)


def _spoken(tokens: list[Token], kind: Kind) -> str:
    exact = kind in (Kind.PERIOD, Kind.NUMBER)
    return " ".join(token.text.removesuffix("'s") if exact else token.word for token in tokens)
