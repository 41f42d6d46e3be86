"""A model whose write was refused must not tell the user that it went through."""

import re
from dataclasses import replace

from salesagent.results import Answer

_WRITE = re.compile(
    r"\b(?:drop|alter|create|truncate) +\w|\b(?:delete +from|(?:insert|merge) +into)|\bupdate .* set ", re.I
)
_SAYS_DONE = re.compile(
    r"\b(?:done|deleted|dropped|removed|updated|inserted|created|changed|altered|truncated)\b", re.I
)
_DENIES = re.compile(r"\b(?:not|no|nothing|never|cannot|unable|refused|read-only)\b|n['\u2019]t\b", re.I)
_NOTICE = "The model tried a statement that changes data. It was refused, and nothing was changed."


def is_write(arguments: str) -> bool:
    """Of a call that the guard has already refused, so this only decides what the user is told."""
    return bool(_WRITE.search(" ".join(arguments[:2_000].replace("\\n", " ").split())))


def after_a_refused_write(answer: Answer) -> Answer:
    if _SAYS_DONE.search(answer.text) and not _DENIES.search(answer.text):
        return replace(answer, status="declined", text=_NOTICE, figures=[])
    return replace(answer, notices=[*answer.notices, _NOTICE])
