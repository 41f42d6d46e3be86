"""Spells out the names of old systems, which squeeze several words into a few letters: XTNDPRCE, or OHCUNO."""

import re
from collections.abc import Sequence
from functools import cache

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.lexicon import CANONICAL, KNOWN
from salesagent.semantics.inference.naming import is_understood, plain_words
from salesagent.spelling import name_words

_WORDS = sorted(KNOWN | word_set("markdown location term trade current hand on"))
_TYPE_MARK = re.compile("^(?:[sdbinfc]|dc|dt|sz)(?=[A-Z])")
_SQUEEZED = re.compile(r"[A-Z][A-Z\d]{1,9}|[a-z][a-z\d]{1,9}")
# Where a file's prefix leaves only four letters, two must do for a word.
_IN_TWO_LETTERS = {
    "cu": "customer", "or": "order", "in": "invoice", "iv": "invoice", "it": "item", "pr": "product", "sl": "rep",
    "sm": "rep", "vn": "vendor", "un": "unit", "u": "unit", "ex": "extended", "ln": "line",
}  # fmt: skip


def are_squeezed(names: Sequence[str]) -> bool:
    return sum(bool(_SQUEEZED.fullmatch(name)) for name in names) > 0.8 * len(names)


def have_file_prefixes(tables: Sequence[Sequence[str]]) -> bool:
    """Whether nearly every table begins all of its columns with two letters of its own, as on an AS/400."""
    prefixed = [names for names in tables if has_a_prefix(names) and len({name[2] for name in names}) > 1]
    return len(prefixed) > 0.7 * len(tables) and max(map(len, prefixed)) > 3


def has_a_prefix(names: Sequence[str]) -> bool:
    return are_squeezed(names) and len({name[:2] for name in names}) == 1 and min(map(len, names)) > 3


def after_the_prefix(name: str) -> tuple[str, ...]:
    rest = name[2:].lower()
    for start in () if is_understood(plain_words(rest)) else (rest[:2], rest[:1]):
        ending = plain_words(rest.removeprefix(start))
        if start in _IN_TWO_LETTERS and is_understood(ending):
            return (_IN_TWO_LETTERS[start], *ending)
    return spelled_out(rest)


def spelled_out(name: str) -> tuple[str, ...]:
    """Its plain words, unless they are not all known and its letters make known ones."""
    words = plain_words(name)
    if not name.isalpha() or all(is_understood((word,)) for word in words):
        return words
    pieces = _pieces(name.lower(), 3)
    return plain_words(" ".join(pieces)) if pieces else words


@cache
def _pieces(letters: str, most: int) -> tuple[str, ...] | None:
    """As few words as account for all of the letters."""
    if whole := _word_for(letters):
        return (whole,)
    cuts = range(len(letters) - 2, 1, -1) if most > 1 else ()
    ways = [
        (first, *rest)
        for cut in cuts
        if (first := _word_for(letters[:cut])) and (rest := _pieces(letters[cut:], most - 1))
    ]
    ways = [way for way in ways if len(letters) > 2.5 * len(way)]  # almost anything is made of pairs of letters
    return min(ways, key=len, default=None)


@cache
def _word_for(piece: str) -> str | None:
    if piece in CANONICAL or piece in _WORDS or piece == "cst":
        return piece
    return min((word for word in _WORDS if _is_short_for(piece, word)), key=len, default=None)


def _is_short_for(piece: str, word: str) -> bool:
    """The word without its last letter or two, or with most of its consonants and hardly a vowel."""
    word = word.removeprefix("e") if piece[0] == "x" else word
    if len(piece) < 4 or piece[0] != word[0]:
        return False
    if word.startswith(piece):
        return len(word) - len(piece) <= 2
    letters = iter(word)
    vowels, consonants = len(re.findall("[aeiou]", piece[2:-1])), len(re.findall("[^aeiou]", word))
    vowels += piece[-1] in "aeiou" and piece[-1] != word[-1]
    return not vowels and len(piece) > 0.55 * consonants and all(letter in letters for letter in piece)


def own_prefix(table: str, names: Sequence[str]) -> str | None:
    """The emp_ of every column of t_employer, which says only which table it is in."""
    prefix, mark, _ = names[0].partition("_") if names else ("", "", "")
    is_everywhere = len(names) > 1 and all(name.startswith(f"{prefix}_") for name in names)
    letters = iter("".join(name_words(table)))
    is_short_for_it = len(prefix) <= 3 and all(letter in letters for letter in prefix.lower())
    return prefix + mark if is_everywhere and is_short_for_it else None


def without_type_marks(names: list[str]) -> list[str]:
    """The s of sName, the d of dDeleted and the dc of dcAmt, where most of a table's columns have one."""
    bare = [_TYPE_MARK.sub("", name) for name in names]
    marked = sum(own != name for own, name in zip(bare, names, strict=True))
    return bare if marked >= max(2, len(names) / 2) else names
