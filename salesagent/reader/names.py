"""Finds the values of the data that a question names: in full, by another name, in part, or with a slip."""

from collections.abc import Iterable

from salesagent.formatting import listing
from salesagent.reader.items import NotUnderstood, stem
from salesagent.reader.vocabulary import Vocabulary
from salesagent.semantics.model import spoken
from salesagent.semantics.places import SAME_PLACE, STATES, countries
from salesagent.semantics.values import Values, as_typed
from salesagent.spelling import nearest

Matches = dict[str, list[str]]  # by dimension, the stored spellings

_FEW_VALUES = 60
_MOST_OFFERED = 6


class WhichName(NotUnderstood):
    """A part of a name fits several."""

    def __init__(self, message: str, typed: str, names: list[str]) -> None:
        super().__init__(message)
        self.typed = typed
        self.names = names


class Names:
    def __init__(self, values: dict[str, Values], vocabulary: Vocabulary) -> None:
        self._values = values
        self._vocabulary = vocabulary
        self.cut = [name for name in values if values[name].is_cut]

    def is_small(self, dimension: str) -> bool:
        return len(self._values[dimension].by_key) <= _FEW_VALUES

    def is_shared(self, dimension: str, spellings: Iterable[str]) -> bool:
        return dimension in self._values and any(value in self._values[dimension].shared for value in spellings)

    def exactly(self, key: str, typed: str) -> Matches:
        found = {name: values.exactly(key) or self._by_other_name(key, name) for name, values in self._values.items()}
        return {name: as_typed(spellings, typed) for name, spellings in found.items() if spellings}

    def loosely(self, key: str, typed: str) -> Matches:
        """For words that are nothing else. A country that is not in the data is no part of some other name."""
        if self._vocabulary.is_plain_english(key) and not typed.isupper() and key not in SAME_PLACE:
            return {}  # "no" is not Norway
        if found := {n: v for n, values in self._values.items() if (v := values.by_other_name(key, n))}:
            return found
        if self._vocabulary.is_plain_english(key) or key in SAME_PLACE or key in STATES or key in countries():
            return {}
        candidates = self._by_initials(typed) or self._by_part(key) or self._by_slip(key)
        if any(name in self.cut for name, _ in candidates):
            return {}  # the name that was meant may be past the limit
        # Of one customer and fifty songs with "Acme" in their names, the customer is meant.
        for preferred in (self._is_primary, self._is_party_or_category):
            candidates = [pair for pair in candidates if preferred(pair[0])] or candidates
        if self._is_one_kind(key, candidates):
            name = candidates[0][0]
            return {name: [value for _, other in candidates for value in self._values[name].by_key[other]]}
        if len({other for _, other in candidates}) > 1:
            offered = [f"{self._values[name].by_key[other][0]} ({spoken(name)})" for name, other in candidates]
            more = ", or another" if len(offered) > _MOST_OFFERED else ""
            question = f'Which do you mean by "{typed}": {listing(offered[:_MOST_OFFERED], "or")}{more}?'
            raise WhichName(question, typed, [self._values[name].by_key[key][0] for name, key in candidates])
        return {name: self._values[name].by_key[other] for name, other in candidates}

    def _is_one_kind(self, key: str, candidates: list[tuple[str, str]]) -> bool:
        """ "Tents" are the 2P Tent and the 4P Tent, unless there are also Tent Pegs."""
        dimensions = {name for name, _ in candidates}
        return (
            key != stem(key)
            and len(dimensions) == 1
            and len(candidates) <= _MOST_OFFERED
            and self._vocabulary.is_about_products(*dimensions)
            and all(stem(other).endswith(f" {stem(key)}") for _, other in candidates)
        )

    def closest(self, key: str) -> str | None:
        """Only to suggest."""
        for name, values in self._values.items():
            if self._is_primary(name) and (match := nearest(key, values.by_key, cutoff=80)):
                return values.by_key[match][0]
        return None

    def _by_other_name(self, key: str, dimension: str) -> list[str]:
        known = key in SAME_PLACE or key in STATES
        return self._values[dimension].by_other_name(key, dimension) if known else []

    def _by_initials(self, typed: str) -> list[tuple[str, str]]:
        if not (typed.isupper() and 2 <= len(typed) <= 5):
            return []
        return [
            (name, key)
            for name, values in self._values.items()
            if self.is_small(name)
            for key in values.by_key
            if "".join(word[0] for word in key.split() if word != "and") == typed.lower()
        ]

    def _by_part(self, key: str) -> list[tuple[str, str]]:
        if len(key) < 3 or key.isdigit():
            return []
        return [
            (name, other)
            for name, values in self._values.items()
            # Among thousands of titles almost any word occurs, so there it takes two.
            if " " in key or self._is_party_or_category(name) or (len(values.by_key) <= 200 and len(key) > 3)
            for other in values.containing(key, _MOST_OFFERED + 1)
        ]

    def _by_slip(self, key: str) -> list[tuple[str, str]]:
        return [(name, other) for name, values in self._values.items() for other in values.resembling(key)]

    def _is_primary(self, name: str) -> bool:
        return not self._vocabulary.semantics.dimensions[name].only_when_named

    def _is_party_or_category(self, name: str) -> bool:
        is_category = self.is_small(name) and not self._vocabulary.is_a([name], "product")
        return is_category or self._vocabulary.is_a([name], "customer", "rep")
