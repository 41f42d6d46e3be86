"""What one database's metrics and dimensions are called, and how they relate."""

from collections.abc import Mapping

from salesagent.reader.words import DIMENSION_SYNONYMS, KEYWORDS, METRIC_SYNONYMS
from salesagent.semantics.formulas import measures_in
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.model import Dimension, Metric
from salesagent.semantics.period_phrases import PERIOD_WORDS
from salesagent.spelling import name_words, phrase_key, singular


def stem(phrase: str) -> str:
    return " ".join(map(singular, phrase.split()))


class Vocabulary:
    def __init__(self, layer: SemanticLayer) -> None:
        self.semantics = layer.semantics
        self._graph = layer.graph
        self.dimensions = _phrases(self.semantics.dimensions, DIMENSION_SYNONYMS)
        self.metrics = _phrases(self.semantics.metrics, METRIC_SYNONYMS)
        phrases = [*KEYWORDS, *self.metrics, *self.dimensions]
        self.words = frozenset(word for phrase in phrases for word in phrase.split()) | PERIOD_WORDS

    def metric(self, concept: str) -> list[str]:
        """The metrics that go by a name such as "revenue"."""
        return self.metrics.get(stem(concept), [])

    def dimension(self, concept: str) -> list[str]:
        return self.dimensions.get(concept, [])

    def is_a(self, names: list[str], *concepts: str) -> bool:
        return any(name in self.dimension(concept) for concept in concepts for name in names)

    def is_entity(self, name: str) -> bool:
        """Whether it is a thing with attributes, as a customer is, and a colour is not."""
        concepts = ("customer", "product", "rep", "order", "store", "supplier")
        return bool(self.semantics.dimensions[name].key) or self.is_a([name], *concepts)

    def is_money(self, metric: str) -> bool:
        return metric in self.semantics.metrics and self.semantics.metrics[metric].unit == "money"

    def describes(self, attribute: str, entity: str) -> bool:
        """Whether each of the entity has one value of the attribute, as far as the joins tell."""
        starts, ends = (self._graph.nodes_in(self.semantics.dimensions[name].sql) for name in (entity, attribute))
        return any(self._graph.reaches(start, ends) for start in starts)

    def shares_table(self, first: str, second: str) -> bool:
        return self.describes(first, second) and self.describes(second, first)

    def counters(self, dimension: str, *, dated: bool) -> list[str]:
        """The metrics that count it: among the sales, or among all that are on file."""
        return [
            name
            for name, metric in self.semantics.metrics.items()
            if metric.counts == dimension and self._is_dated(name) == dated
        ]

    def can_split(self, metric: str, dimension: str) -> bool:
        nodes = self._graph.nodes_in(self.semantics.dimensions[dimension].sql)
        return all(self._graph.reaches(self._graph.node(fact), nodes) for fact in self._facts(metric))

    def is_standing(self, dimension: str) -> bool:
        """Whether the one standing filter tests this dimension."""
        own = set(self._graph.columns_in(self.semantics.dimensions[dimension].sql))
        return [bool(own.intersection(self._graph.columns_in(f.exclude))) for f in self.semantics.filters] == [True]

    def _facts(self, metric: str) -> list[str]:
        return [self.semantics.metrics[name].fact or "" for name in measures_in(metric, self.semantics.metrics)]

    def _is_dated(self, metric: str) -> bool:
        facts = {self._graph.node(name) for name in self.semantics.facts}
        return all(self._graph.node(fact) in facts for fact in self._facts(metric))


def _phrases(parts: Mapping[str, Metric | Dimension], common: str) -> dict[str, list[str]]:
    """A phrase means what has it as its name; failing that, as a synonym; failing that, by common usage."""
    named: dict[str, list[str]] = {}
    declared: dict[str, list[str]] = {}
    for name, part in parts.items():
        named.setdefault(stem(phrase_key(" ".join(name_words(name)))), []).append(name)
        for synonym in dict.fromkeys(stem(phrase_key(synonym)) for synonym in part.synonyms):
            declared.setdefault(synonym, []).append(name)
    phrases = declared | named
    for line in common.strip().splitlines():
        head, *others = map(stem, line.split(", "))
        if head in phrases:
            phrases = dict.fromkeys(others, phrases[head]) | phrases
    return phrases
