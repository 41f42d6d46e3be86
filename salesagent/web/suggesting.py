"""What the last words of an unfinished question could become."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from salesagent.cancel import CancelToken
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.model import spoken
from salesagent.semantics.values import Values
from salesagent.spelling import phrase_key

PERIODS = ("this month", "last month", "this quarter", "last quarter", "year to date", "last year", "last 12 months")
_MOST_SUGGESTIONS = 7
_MOST_VALUES = 50
_LONGEST_NAME = 4  # words
_GLUE = set("a an and by for from how in is of on or the to top vs was were what which who why with".split())


@dataclass(frozen=True)
class Suggestion:
    text: str
    kind: str  # "metric", "dimension", "period", or the dimension that has this value
    replaces: str  # the end of what was typed


def suggestions(layer: SemanticLayer, typed: str, cancel: CancelToken) -> list[Suggestion]:
    semantics = layer.semantics
    names = [(spoken(name), "metric") for name in semantics.metrics]
    dimensions = [(spoken(name), "dimension") for name in semantics.dimensions]
    if re.search(r"\b(by|per) $", typed, re.IGNORECASE):
        return [Suggestion(*entry, "") for entry in dimensions[:_MOST_SUGGESTIONS]]
    names += [*dimensions, *((period, "period") for period in PERIODS)]
    values = layer.values.current(cancel)
    for word in list(re.finditer(r"\S+", typed))[-_LONGEST_NAME:]:  # the longest ending that matches wins
        ending = typed[word.start() :]
        key = phrase_key(ending) + " " * ending.endswith(" ")
        if len(key) < 2 or key.strip() in _GLUE:
            continue
        found = [(text, kind) for text, kind in names if _begins(phrase_key(text), key)]
        for name, known in values.items():
            found += [(value, spoken(name)) for value in islice(_matching(known, key), _MOST_SUGGESTIONS)]
        if found:
            found.sort(key=lambda entry: not phrase_key(entry[0]).startswith(key))
            is_complete = any(phrase_key(text) == key for text, _ in found)
            return [] if is_complete else [Suggestion(*entry, ending) for entry in found[:_MOST_SUGGESTIONS]]
    return []


def values_of(layer: SemanticLayer, dimension: str, typed: str, cancel: CancelToken) -> list[str]:
    known = layer.values.current(cancel, thorough=True).get(dimension, Values())
    return sorted(islice(_matching(known, phrase_key(typed)), _MOST_VALUES), key=str.casefold)


def _matching(values: Values, key: str) -> Iterator[str]:
    return (spellings[0] for known, spellings in values.by_key.items() if key in known and _begins(known, key))


def _begins(name: str, key: str) -> bool:
    """At any of its words."""
    return f" {key}" in f" {name}"
