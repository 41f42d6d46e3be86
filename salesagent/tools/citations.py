"""What a model is shown of passages from outside the database."""

import re
from collections.abc import Iterable
from dataclasses import replace

from salesagent import strict_json
from salesagent.results import Citation

_LAST_WORD = re.compile(r"[^\W\d]{0,40}(\W{0,3}\d+([\s.,']\d+){0,8})?")  # and a number before it, read backwards


class Passages(list[Citation]):
    """What a search found, with notices of what it left out."""

    def __init__(self, found: Iterable[Citation], notices: list[str]) -> None:
        super().__init__(found)
        self.notices = notices


def fitting(citations: Iterable[Citation], characters: int) -> list[Citation]:
    """As many as fit as JSON. Only the first is ever cut, and not within a number, which would back a wrong one."""
    kept: list[Citation] = []
    for citation in citations:
        if len(strict_json.dumps([*kept, citation])) > characters:
            return kept or _cut(citation, characters)
        kept.append(citation)
    return kept


def _cut(citation: Citation, characters: int) -> list[Citation]:
    text = citation.text[:characters]
    while text and (size := len(strict_json.dumps([replace(citation, text=f"{text} …")]))) > characters:
        text = text[: len(text) * characters // size]
    last = _LAST_WORD.match(text[::-1])
    return [replace(citation, text=f"{text[: len(text) - last.end()]} …")] if text and last else []
