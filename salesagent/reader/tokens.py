"""Splits a question into words, numbers and signs."""

import re
import unicodedata
from dataclasses import dataclass

from salesagent.semantics.period_phrases import NUMBER_WORDS
from salesagent.spelling import phrase_key

_TOKEN = re.compile(
    r"""
      [$€£]?\d+(?:[,.]\d+)*[kKmM]?(?![\w/]|-\w|[,.]\d)
    | (?<!\w)'\d\d\b
    | \w+(?:'\w+)?(?: (?<=\d)[-/.]\w+ | [-/]\d\w* )*
    | [<>]=?
    | (?<!\w)-|-(?!\w)
    | [^\s\w.?!:;"'()\u201c\u201d\u2018\u2014-]
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(r"[$€£]?(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?([km]?)")
_SCALES = {"": 1, "k": 1_000, "thousand": 1_000, "grand": 1_000, "m": 1_000_000, "million": 1_000_000}


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    key: str  # empty for a sign

    @property
    def word(self) -> str:
        return self.key or self.text


def tidy(question: str) -> str:
    text = unicodedata.normalize("NFKC", question).replace("\u2019", "'").replace("\u2013", "-")
    text = re.sub(r"\b(top|bottom)-?(?=\d)", r"\1 ", re.sub(r"#\s?1\b", "top", text), flags=re.IGNORECASE)
    text = re.sub(r"(?<![\w.])\.(?=\d)", "0.", text)
    text = re.sub(r"\bw/o\b", "without", text, flags=re.IGNORECASE)
    text = re.sub(r"(?<=, )no (?=[^\W\d])", "excluding ", text)
    text = re.sub(r"(?<=\w)'(?:ve|re|d|ll|m)\b", "", text)
    return re.sub(r"(?<=\s)(\d\d?)-(\d\d?)(?![\d-])", r"\1 - \2", text)  # March 1-15


def split(text: str) -> list[Token]:
    return [Token(match[0], match.start(), match.end(), phrase_key(match[0])) for match in _TOKEN.finditer(text)]


def read_number(tokens: list[Token]) -> tuple[float, int] | None:
    """The number that the tokens start with, and how many of them it takes."""
    if match := _NUMBER.fullmatch(tokens[0].text.lower()):
        number = float(match[1].replace(",", "") + (match[2] or "")) * _SCALES[match[3]]
    elif tokens[0].key in NUMBER_WORDS:
        number = NUMBER_WORDS[tokens[0].key]
    else:
        return None
    following = tokens[1].word if len(tokens) > 1 else None
    if following in _SCALES:
        return number * _SCALES[following], 2
    if tokens[0].key in NUMBER_WORDS and number >= 20 and NUMBER_WORDS.get(following or "", 10) < 10:
        return number + NUMBER_WORDS[following or ""], 2
    return number, 1
