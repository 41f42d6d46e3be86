"""Names: splitting them into words, and finding the one that was meant."""

import re
import unicodedata
from collections.abc import Iterable

_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")


def name_words(name: str) -> list[str]:
    """`HomePhone`, `home_phone` and `Home Phone` all give `["home", "phone"]`."""
    return re.findall(r"[^\W_]+", _CASE_CHANGE.sub(" ", name).casefold())


def simplify(text: str) -> str:
    """Without case and Latin accents, as people type names."""
    if text.isascii():
        return text.lower()
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold()


def nearest(name: str, choices: Iterable[str], cutoff: int = 60) -> str | None:
    from rapidfuzz import fuzz, process

    match = process.extractOne(name, list(choices), scorer=fuzz.ratio, processor=simplify, score_cutoff=cutoff)
    return match[0] if match else None


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if no choice is close."""
    match = nearest(name, choices)
    return f" Did you mean {match}?" if match else ""
