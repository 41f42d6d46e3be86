"""Which tools a request offers. The rarely used ones wait until the model searches for them, or calls one."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from salesagent.agent.replies import Item
from salesagent.spelling import name_words, singular
from salesagent.tools.definition import Tool
from salesagent.tools.toolbox import Toolbox

_MOST_FOUND = 4
_NAMES_CHARACTERS = 200
_STEM = 6  # letters, so that "forecasting" finds "forecast"
_FILLERS = set("the and for with from that this what which are was how".split())


class Offer:
    """For one question."""

    def __init__(self, toolbox: Toolbox, question: str) -> None:
        self._toolbox = toolbox
        self._waiting = {name: tool for name, tool in toolbox.tools.items() if tool.on_demand}
        self._loaded: dict[str, None] = {}
        self._search = Tool(self.search_tools, ("direct",))
        self._loadable = self._names_for(question)
        if self._waiting:
            toolbox.add(self._search)

    def search_tools(self, query: str) -> str:
        """Load more tools by name or keywords:"""
        found = [tool.name for tool in self._found(query)]
        self.load(found)
        return f"Loaded: {', '.join(found)}." if found else f"None matches. There are: {self._loadable}."

    def load(self, names: Iterable[str]) -> None:
        self._loaded |= {name: None for name in names if name in self._waiting}

    def definitions(self) -> list[Item]:
        """Loaded tools come last, which keeps the start of the request as the service has cached it."""
        ready = [tool for name, tool in self._toolbox.tools.items() if name not in self._waiting]
        return [self._definition(tool) for tool in [*ready, *(self._waiting[name] for name in self._loaded)]]

    def _definition(self, tool: Tool[..., Any]) -> Item:
        definition = tool.definition
        if tool is self._search:
            return definition | {"description": f"{definition['description']} {self._loadable}."}
        return definition

    def _names_for(self, question: str) -> str:
        """As many as fit, those that match the question first."""
        names = list(dict.fromkeys([*(tool.name for tool in self._found(question)), *self._waiting]))
        fitting = sum(size <= _NAMES_CHARACTERS for size in accumulate(len(name) + 2 for name in names))
        return ", ".join(names[:fitting]) + (f" and {len(names) - fitting} more" if fitting < len(names) else "")

    def _found(self, query: str) -> list[Tool[..., Any]]:
        """The tools that it names, or else the best matches. A word counts for less, the more tools have it."""
        given = query.replace(",", " ").split()
        if named := [tool for name, tool in self._waiting.items() if name in given]:
            return named
        wanted = _stems(query)
        hits = {
            name: dict.fromkeys(wanted & _stems(tool.definition["description"] or ""), 1)
            | dict.fromkeys(wanted & _stems(name), 3)
            for name, tool in self._waiting.items()
        }
        spread = Counter(word for words in hits.values() for word in words)
        scores = Counter({name: sum(n / spread[word] for word, n in words.items()) for name, words in hits.items()})
        best = scores.most_common(_MOST_FOUND)
        return [self._waiting[name] for name, score in best if 4 * score > best[0][1]]


def _stems(text: str) -> set[str]:
    return {singular(word)[:_STEM] for word in name_words(text) if len(word) > 2 or not word.isalpha()} - _FILLERS
