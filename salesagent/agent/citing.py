"""Which passages a text rests on."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from salesagent.results import Citation
from salesagent.spelling import name_words

_PAGES = re.compile(
    r"\b(?:pages?|pp?\.?|seiten?|s\.|p[aá]g(?:inas?|\.)|sid[ae]|стр\w*\.?)\s*"
    r"(\d{1,5}(?:(?:[-\u2013]|, | and )\d{1,5}\b)*)(?![.,]?\d)",
    re.IGNORECASE,
)


def likeliest_first(text: str, citations: Sequence[Citation]) -> list[Citation]:
    """A number that several passages hold is traced to the one that the text names, or is most like."""
    named, words = _named(text, citations), _words(text)
    return sorted(citations, key=lambda citation: (citation not in named, -len(words & _words(citation.text))))


def without_references(text: str, citations: Sequence[Citation]) -> str:
    """True names of files and numbers of pages are no figures. Everything else keeps its place."""
    pages = {str(citation.page) for citation in citations}
    for name in sorted({name for citation in citations for name in _names(citation)}, key=len, reverse=True):
        text = re.sub(re.escape(name), lambda match: re.sub(r"\d", "x", match[0]), text, flags=re.IGNORECASE)
    return _PAGES.sub(
        lambda found: re.sub(r"\d+", lambda n: " " * len(n[0]) if n[0] in pages else n[0], found[0]), text
    )


def cited(text: str, question: str, citations: Sequence[Citation], quoted: Sequence[Citation]) -> list[Citation]:
    """Those that back its figures or that it names. Failing both, the one that it takes most words from."""
    used = {*quoted, *_named(text, citations)}
    own = _words(text) - _words(question)
    if not used and citations:
        closest = max(citations, key=lambda citation: len(own & _words(citation.text)))
        used = {closest} if 4 * len(own & _words(closest.text)) > len(own) else set()
    return [citation for citation in dict.fromkeys(citations) if citation in used]


def _named(text: str, citations: Sequence[Citation]) -> list[Citation]:
    pages = {int(page) for found in _PAGES.findall(text) for page in re.findall(r"\d+", found)}
    named = [c for c in citations if any(name.casefold() in text.casefold() for name in _names(c))]
    with_a_page = {citation.source for citation in named if citation.page in pages}
    return [citation for citation in named if citation.page in pages or citation.source not in with_a_page]


def _names(citation: Citation) -> set[str]:
    return {citation.source, PurePosixPath(citation.source).name} - {""}


def _words(text: str) -> set[str]:
    return {word for word in name_words(text) if len(word) > 3}
