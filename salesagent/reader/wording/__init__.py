"""Rewrites a question into the plain wording that the rest of the reader knows. No rewrite may lose a condition."""

import re
import unicodedata

from salesagent.reader.wording import asides, figures, framing, shorthand, thresholds, times, verbs

_COMPILED = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for subject in (shorthand, asides, framing, times, figures, verbs, thresholds)
    for pattern, replacement in subject.REWRITES
]


def tidy(question: str) -> str:
    text = unicodedata.normalize("NFKC", question).replace("\u2019", "'").replace("\u2013", "-")
    text = shorthand.with_plain_dates(text)
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return text
