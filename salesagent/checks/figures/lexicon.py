"""What the words around a figure mean, by language. The words are in `words/`.

A file lists words by role. `*` ends a stem, `_` joins a phrase, and `=` gives a value. Cardinals and
ordinals take their place in the list as their value, with `/` between forms and `-` for none.

| roles | what they say |
|---|---|
| common | which language a text is in |
| cardinal, ordinal, article, fraction, multiple, scale | a number in words |
| percent, points, times, duration, thing | what a number counts |
| quarter, semester, since, until, earlier | a period |
| rise, fall; more, less; change; loss | a move over time; a comparison; either, with no direction; a negative |
| about, over, under, nearly | how exact a number is |
| from, to, by, versus, of, between | a number's part in a comparison |
| total, whole, group, share, average, compound, median, per, top, bottom, rest, another, every, rank | a derivation |
| size, rate | a column that the result lacks: an amount for each thing, or one count over another |
| excluding; exception | that the name after it is left out; that what is said does not hold for it |
| not, premise, open | that a number is not asserted; that a question suggests no answer |
| and, pause, pronoun, filler | the shape of the sentence |
"""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from salesagent.checks.figures.tokens import WORD, Token, fold, split

LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "nb", "sv", "zh", "ja", "ru")
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_LONGEST_PHRASE = 5
_NUMBER_ROLES = {"cardinal", "fraction", "multiple"}
_CODES = "USD EUR GBP JPY CNY INR CAD AUD NZD SGD HKD MXN BRL NOK SEK DKK CHF PLN CZK RUB ZAR KRW"


@dataclass
class Lexicon:
    language: str
    phrases: dict[tuple[str, ...], dict[str, float]] = field(default_factory=dict)
    stems: dict[str, dict[str, float]] = field(default_factory=dict)

    def roles(self, word: str) -> dict[str, float]:
        found: dict[str, float] = {}
        for length in range(3, min(len(word), 16) + 1):
            found |= self.stems.get(word[:length], {})
        return found | self.phrases.get((word,), {})

    def tag(self, tokens: list[Token]) -> list[Token]:
        """Give plain tokens their roles, and join those of a phrase."""
        keys = [token.key if type(token) is Token else "" for token in tokens]
        tagged, index = [], 0
        while index < len(tokens):
            token, phrase = tokens[index], self._phrase_at(keys, index)
            if keys[index]:
                roles = self.phrases[phrase] if len(phrase) > 1 else self.roles(token.key)
                token = Token("".join(phrase), token.start, tokens[index + len(phrase) - 1].end, roles)
            tagged.append(token)
            index += len(phrase)
        return tagged

    def _phrase_at(self, keys: list[str], index: int) -> tuple[str, ...]:
        for end in range(min(index + _LONGEST_PHRASE, len(keys)), index + 1, -1):
            roles = self.phrases.get(phrase := tuple(keys[index:end]))
            # "More than" is a bound before a number, and two words of a comparison before a name.
            if roles and (roles.keys() - {"over", "under"} or self._opens_number(keys[end : end + 2])):
                return phrase
        return (keys[index],)

    def _opens_number(self, keys: list[str]) -> bool:
        """As "a third" does, but not "third-placed"."""
        roles = {role for key in keys for role in self.roles(key)}
        is_place = "ordinal" in roles and not roles & {"article", "cardinal"}
        return any(key[:1].isdecimal() for key in keys) or bool(roles & _NUMBER_ROLES and not is_place)


@cache
def lexicon_of(language: str) -> Lexicon:
    lexicon = Lexicon(language)
    for name in ("shared", language):
        for role, word, value in _entries(name):
            if word.endswith("*"):
                lexicon.stems.setdefault(word[:-1], {})[role] = value
            else:
                lexicon.phrases.setdefault(tuple(token.key for token in split(word)), {})[role] = value
    return lexicon


def words_for(language: str, role: str) -> dict[str, float]:
    return {word: value for listed, word, value in _entries(language) if listed == role}


@cache
def currencies() -> dict[str, frozenset[str]]:
    """The codes that each sign or word can stand for."""
    named = {word: codes for words, codes in _read("shared")["currencies"].items() for word in fold(words).split()}
    return {word: frozenset(codes.split()) for word, codes in (named | {c.lower(): c for c in _CODES.split()}).items()}


@cache
def local_names(language: str) -> dict[str, str]:
    """From English, since a model translates countries, continents and weekdays along with its answer."""
    if language == "en":
        return {"UK": "United Kingdom", "USA": "United States", "United Kingdom": "UK", "United States": "US"}
    from babel import Locale

    locale = Locale.parse(language)
    local = locale.territories
    english = {name: code for code, name in Locale("en").territories.items()} | {"UK": "GB", "USA": "US"}
    days = {name: locale.days["format"]["wide"][day] for day, name in enumerate(WEEKDAYS)}
    return days | {name: local[code] for name, code in english.items() if local.get(code, name) != name}


def guess_language(text: str, questions: Sequence[str]) -> str:
    """By the commonest words. The question settles it for a bare table or list."""
    said, asked = (set(WORD.findall(fold(part[:2000]))) for part in (text, "".join(questions[-1:])))
    return max(LANGUAGES, key=lambda language: 2 * len(said & _common(language)) + len(asked & _common(language)))


@cache
def _common(language: str) -> frozenset[str]:
    return frozenset(fold(_read(language)["common"]).split())


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "words" / f"{name}.toml").read_text(encoding="utf-8"))


def _entries(name: str) -> Iterator[tuple[str, str, float]]:
    for role, listed in _read(name).items():
        for place, entry in enumerate(fold(listed).split() if isinstance(listed, str) else []):
            if role in ("cardinal", "ordinal") and "=" not in entry:
                yield from ((role, form, float(place)) for form in entry.split("/") if form != "-")
            else:
                word, _, value = entry.partition("=")
                yield role, word or entry, float(value or 0)
