"""Text as a row of tokens that remember their place."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from salesagent.spelling import simplify

# Chinese and Japanese have no spaces, so each of their characters is a token.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = rf"\d+(?:[.,']\d+)*|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+"
WORD = re.compile(_WORD)
_TOKEN = re.compile(rf"{_WORD}|[^\s*_`]|\n")  # Markdown's emphasis marks mean nothing here
_LOOK_ALIKES = {"\u2212": "-", "\u2010": "-", "\u2011": "-", "\u2013": "-", "\u2019": "'", "\u066b": ".", "\u066c": ","}


@dataclass(eq=False)
class Token:
    key: str  # folded
    start: int
    end: int
    roles: dict[str, float] = field(default_factory=dict)  # with the word's value, where the role has one

    def has(self, *roles: str) -> bool:
        return not self.roles.keys().isdisjoint(roles)

    def touches(self, following: "Token") -> bool:
        return self.end == following.start


Unit = Literal["plain", "money", "percent", "points", "times", "rank"]


class Value(NamedTuple):
    size: float  # without its sign
    step: float  # the worth of the last digit shown


@dataclass(eq=False)
class Numeral(Token):
    values: list[Value] = field(default_factory=list)  # two where the format is ambiguous, as in 1.234
    sign: int = 0  # 0 if none is written
    unit: Unit = "plain"
    currencies: frozenset[str] = frozenset()
    spelled: bool = False

    @property
    def whole_number(self) -> int | None:
        """Its value, if it could be a count."""
        counts = (int(size) for size, step in self.values if step == 1 and size.is_integer())
        return next(counts, None) if self.unit == "plain" else None

    def scale(self, factor: float) -> None:
        self.values = [Value(size * factor, step * factor) for size, step in self.values]


NOTHING = Token("", -1, -1)


def at(tokens: list[Token], index: int) -> Token:
    """Safe past either end."""
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def numerals_in(tokens: list[Token]) -> list[Numeral]:
    return [token for token in tokens if isinstance(token, Numeral)]


def fold(text: str) -> str:
    """Without case, accents and look-alikes, and of the same length, so that places still hold."""
    return text.lower() if text.isascii() else "".join(map(_fold_character, text))


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    if unicodedata.category(character) == "No":  # a footnote's ² is no digit
        return character
    plain = _LOOK_ALIKES.get(character) or simplify(character)
    return plain if len(plain) == 1 else character


def split(folded: str) -> list[Token]:
    return [Token(match[0], *match.span()) for match in _TOKEN.finditer(folded)]


def overlay(tokens: list[Token], wider: list[Token]) -> list[Token]:
    """`tokens` with each of `wider` in place of those that it covers."""
    covered = {place for token in wider for place in range(token.start, token.end)}
    return sorted([token for token in tokens if token.start not in covered] + wider, key=lambda token: token.start)
