"""Names: splitting them into words, and finding the one that was meant."""

import re
import unicodedata
from collections.abc import Container, Iterable
from itertools import count

_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")
_APOSTROPHE = re.compile(r"['\u2019`](?:s\b)?")
_GRADE = re.compile(r"[+#-](?=\s*$)")
_WORD = re.compile(r"[^\W_]+")
_IRREGULAR = {word: word for word in ("species", "series", "lens", "canvas")}
_IRREGULAR |= {"lenses": "lens", "canvases": "canvas", "analyses": "analysis", "skus": "sku", "menus": "menu"}


def name_words(name: str) -> list[str]:
    """`HomePhone`, `home_phone` and `Home Phone` all give `["home", "phone"]`."""
    return _WORD.findall(_CASE_CHANGE.sub(" ", name).casefold())


def simplify(text: str) -> str:
    """Without case and Latin accents, as people type names."""
    if text.isascii():
        return text.lower()
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold()


def phrase_key(text: str) -> str:
    """The form in which a question's words are compared with names and values."""
    return " ".join(_WORD.findall(_APOSTROPHE.sub("", simplify(text)).replace("&", " and ")))


def singular(word: str) -> str:
    """Right for the regular nouns that name tables and products, and harmless for the rest."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith("people"):
        return f"{word[:-6]}person"
    if len(word) > 4 and word.endswith("ies") and word not in ("movies", "cookies"):
        return f"{word[:-3]}y"
    if word.endswith(("knives", "loaves", "shelves", "scarves", "halves", "leaves", "calves")):
        return word[:-3] + ("fe" if word.endswith("ives") else "f")
    if word.endswith(("sses", "ches", "shes", "xes", "tuses", "buses")):
        return word[:-2]
    return word[:-1] if len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is")) else word


def singular_key(text: str) -> str:
    return " ".join(map(singular, phrase_key(text).split()))


def plural(phrase: str) -> str:
    if phrase.endswith("analysis"):
        return f"{phrase[:-2]}es"
    if re.search(r"[^aeiou]y$", phrase):
        return f"{phrase[:-1]}ies"
    if singular(phrase) != phrase:
        return phrase
    return phrase + ("es" if phrase.endswith(("s", "x", "ch", "sh")) else "s")


def unused_name(words: str, taken: Container[str]) -> str:
    """As an identifier, with a number after it if it is taken."""
    name = re.sub(r"^(?=\d)", "n", re.sub(r"\W+", "_", words).strip("_"))
    return next(free for n in count(1) if (free := f"{name}_{n}" if n > 1 else name) not in taken)


def nearest(name: str, choices: Iterable[str], cutoff: int = 60) -> str | None:
    from rapidfuzz import fuzz, process

    match = process.extractOne(name, list(choices), scorer=fuzz.ratio, processor=simplify, score_cutoff=cutoff)
    return match[0] if match else None


def did_you_mean(name: str, choices: Iterable[str], cutoff: int = 60) -> str:
    """A sentence to append to a message, or nothing if no choice is close."""
    match = nearest(name, choices, cutoff)
    return f" Did you mean {match}?" if match else ""


def is_slip(typed: str, meant: str) -> bool:
    """Whether one phrase is the other with a typing slip in one word. Jake is no slip of Jane."""
    from rapidfuzz.distance import OSA

    if singular(typed.replace(" ", "")) == singular(meant.replace(" ", "")):
        return True
    if len(typed.split()) != len(meant.split()):
        return False
    differing = [(a, b) for a, b in zip(typed.split(), meant.split(), strict=True) if a != b]
    if len(differing) != 1 or not "".join(differing[0]).isalpha():
        return False
    a, b = differing[0]
    replaced = len(a) == len(b) and sorted(a) != sorted(b)
    is_long = len(b) >= 10 or (len(b) >= 7 and sorted(a) == sorted(b))
    return a[0] == b[0] and len(b) >= (6 if replaced else 5) and OSA.distance(a, b) <= (2 if is_long else 1)


def is_misspelling(text: str, stored: str) -> bool:
    """Whether a value in a condition can only have meant this stored one. Not so A- for A+, or Skipped for Shipped."""
    typed, meant = singular_key(text), singular_key(stored)
    is_other_grade = _GRADE.findall(text) != _GRADE.findall(stored)
    is_other_word = typed[1:2] != meant[1:2] and typed[2:] == meant[2:]
    return bool(meant) and not is_other_grade and not is_other_word and is_slip(typed, meant)
