"""Finds tools by name or keywords."""

from collections import Counter
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

from salesagent.spelling import name_words, singular
from salesagent.tools.definition import Tool

Tools = Mapping[str, Tool[..., Any]]

_MOST_FOUND = 4
_NAMES_CHARACTERS = 180
_STEM = 6  # letters, so that "forecasting" finds "forecast"
_FILLERS = set("the and for with from that this what which are was how".split())


def find_tools(tools: Tools, query: str) -> list[str]:
    """Those that it names, or else the best matches. A word counts for less, the more tools have it."""
    given = query.replace(",", " ").split()
    if named := [name for name in tools if name in given and ("_" in name or len(given) == 1)]:
        return named
    wanted = _stems(query)
    hits = {
        name: dict.fromkeys(wanted & _stems(tool.function.__doc__ or ""), 1) | dict.fromkeys(wanted & _stems(name), 3)
        for name, tool in tools.items()
    }
    spread = Counter(word for words in hits.values() for word in words)
    scores = {name: sum(weight / spread[word] for word, weight in words.items()) for name, words in hits.items()}
    best = sorted(scores, key=lambda name: -scores[name])[:_MOST_FOUND]
    return [name for name in best if 4 * scores[name] > scores[best[0]]]


def in_a_few_words(tools: Tools, question: str) -> str:
    """As many names as fit, those that match the question first."""
    names = list(dict.fromkeys([*find_tools(tools, question), *tools]))
    fitting = sum(size <= _NAMES_CHARACTERS for size in accumulate(len(name) + 2 for name in names))
    return ", ".join(names[:fitting]) + (f" and {len(names) - fitting} more" if fitting < len(names) else "")


def _stems(text: str) -> set[str]:
    return {singular(word)[:_STEM] for word in name_words(text) if len(word) > 2 or not word.isalpha()} - _FILLERS
