"""Splits a question into words, numbers and signs."""

import re
from dataclasses import dataclass

from salesagent.semantics.period_phrases import NUMBER_WORDS
from salesagent.spelling import phrase_key

_TOKEN = re.compile(
    r"""
      [$€£]?\d+(?:[,.]\d+)*[kKmM]?(?![\w/]|-\w|[,.]\d)
    | (?<!\w)'\d\d\b
    | \b[A-Z]&[A-Z]\b
    | \w+(?:'\w+){0,2}(?: (?<=\d)[-/.]\w+ | [-/]\d\w* )*
    | [<>]=?
    | (?<!\w)-|-(?!\w)
    | [^\s\w.?!:;"'()\u201c\u201d\u2018\u2014-]
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"[$€£]?(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?([km]?)")
_SCALES = {"": 1, "k": 1_000, "thousand": 1_000, "grand": 1_000, "m": 1_000_000, "million": 1_000_000}
_SCALES |= {"lakh": 100_000, "lakhs": 100_000, "crore": 10_000_000, "crores": 10_000_000}


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    key: str  # empty for a sign

    @property
    def word(self) -> str:
        return self.key or self.text


def split(text: str) -> list[Token]:
    return [Token(match[0], match.start(), match.end(), phrase_key(match[0])) for match in _TOKEN.finditer(text)]


def key_of(tokens: list[Token]) -> str:
    return " ".join(token.key for token in tokens if token.key)


def read_number(tokens: list[Token]) -> tuple[float, int] | None:
    """The number that the tokens start with, and how many of them it takes."""
    if match := _NUMBER.fullmatch(tokens[0].text.lower()):
        number = float(match[1].replace(",", "") + (match[2] or "")) * _SCALES[match[3]]
    elif tokens[0].key in NUMBER_WORDS:
        number = NUMBER_WORDS[tokens[0].key]
    else:
        return None
    length, words = 1, [token.word for token in tokens[1:4]] + [""] * 3
    if tokens[0].key in NUMBER_WORDS and 20 <= number < 100 and NUMBER_WORDS.get(words[0], 10) < 10:
        number, length = number + NUMBER_WORDS[words[0]], 2
    elif words[0] == "hundred":
        number, length = number * 100, 2
    scale = words[length - 1]
    return (number * _SCALES[scale], length + 1) if scale and scale in _SCALES else (number, length)
