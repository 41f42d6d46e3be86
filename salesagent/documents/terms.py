"""Words as the index holds them, and as a search asks for them. Only letters and digits ever reach FTS5."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from salesagent.spelling import name_words, simplify

_MOST_TERMS = 40
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: no space marks the end of a word, so each character is indexed.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_RUN = re.compile(f"[{_UNSPACED}]+|[^\\s{_UNSPACED}]+")
_CHARACTER = re.compile(f"[{_UNSPACED}]")
_JOINED = re.compile(r"\b[A-Z]?[a-z]+(?:[A-Z][a-z]+)+\b")
_HYPHENATED = re.compile(r"\b([^\W\d_]+)-\n?([^\W\d_]+)")
_HIRAGANA = re.compile("[\u3040-\u309f]+")


@dataclass(frozen=True)
class Term:
    """One word of a search, as FTS5 queries."""

    exact: str  # its forms: FTS5 knows the English ones, and for other languages any ending must do
    loose: str  # with any ending


class _Separators(dict[int, int]):
    """For `str.translate`. Unlike `\\w`, it keeps the vowel signs of Indian scripts in their words."""

    def __missing__(self, code: int) -> int:
        self[code] = code if unicodedata.category(chr(code))[0] in "LNM" else ord(" ")
        return self[code]


_SEPARATORS = _Separators()


def indexed(text: str) -> str:
    """AlpineGear is also found as two words, and water-proof as one."""
    also = [*(" ".join(name_words(name)) for name in _JOINED.findall(text)), *map("".join, _HYPHENATED.findall(text))]
    return _CHARACTER.sub(r" \g<0> ", _plain(" ".join([text, *also])))


def search_terms(text: str, *, or_common: bool) -> list[Term]:
    """Of the words that carry meaning. With `or_common`, a text that has none gives its other words."""
    common, foreign, unspaced = _common_words()
    plain = _plain(text)
    every = _RUN.findall(plain)
    telling = [word for word in _RUN.findall(_HIRAGANA.sub(" ", unspaced.sub(" ", plain))) if word not in common]
    is_english = plain.isascii() and foreign.isdisjoint(every)
    terms = (term for word in telling or (every if or_common else []) for term in _terms(word, is_english))
    return list(dict.fromkeys(terms))[:_MOST_TERMS]


def _terms(word: str, is_english: bool) -> list[Term]:
    if _CHARACTER.match(word):
        return [Term(f'"{pair}"', f'"{pair}"') for pair in [*map(" ".join, pairwise(word))] or [word]]
    is_inflected = len(word) >= 4 and not any(map(str.isdigit, word))
    any_ending = f'"{word[: max(4, len(word) - 2)]}"*' if is_inflected else f'"{word}"'
    return [Term(f'"{word}"' if is_english else f'"{word}" OR {any_ending}', any_ending)]


def _plain(text: str) -> str:
    return simplify(text).translate(_SEPARATORS)


@cache
def _common_words() -> tuple[set[str], set[str], re.Pattern[str]]:
    """All of them, those that are not English, and those that are written without spaces."""
    lists = tomllib.loads(Path(__file__).with_name("common_words.toml").read_text(encoding="utf-8"))
    words = _plain(" ".join(lists.values())).split()
    unspaced = re.compile("|".join(word for word in words if _CHARACTER.match(word)))
    return set(words), set(words) - set(lists["english"].split()), unspaced
