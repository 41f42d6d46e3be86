"""Which metric or dimension plays each part that an analysis needs."""

from collections.abc import Mapping
from functools import cache

from salesagent.semantics.graph import JoinGraph
from salesagent.semantics.model import Dimension, Metric, Semantics
from salesagent.spelling import phrase_key

_METRICS = {
    "revenue": ("revenue", "sales", "net revenue", "net sales", "turnover"),
    "units": ("units", "quantity", "units sold"),
    "target": ("target", "budget", "quota"),
    "stock": ("stock", "inventory", "available units"),
    "demand": ("open demand", "demand", "requested units"),
}
_DIMENSIONS = {
    "customer": ("customer", "client", "account", "buyer"),
    "product": ("product", "item", "article", "sku"),
    "order": ("order", "invoice"),
}
_OF_PRODUCTS = ("product", "categor", "brand", "make", "model", "line", "genre", "sku", "item", "family")


class Concepts:
    def __init__(self, semantics: Semantics, graph: JoinGraph) -> None:
        self._semantics = semantics
        self._graph = graph
        self.dimension = cache(self._dimension)

    def metric(self, concept: str) -> str | None:
        return _going_by(_METRICS[concept], self._semantics.metrics)

    def _dimension(self, concept: str) -> str | None:
        return _going_by(_DIMENSIONS[concept], self._semantics.dimensions)

    def describes(self, attribute: str, entity: str) -> bool:
        """Whether each of the entity has one value of the attribute, as far as the joins tell."""
        starts, ends = (self._graph.nodes_in(self._semantics.dimensions[name].sql) for name in (entity, attribute))
        return any(self._graph.reaches(start, ends) for start in starts)

    def is_about_products(self, name: str) -> bool:
        product, order = self.dimension("product"), self.dimension("order")
        if name == product or any(word in name for word in _OF_PRODUCTS):
            return True
        # In one flat table every column describes every other, so only a product with a table of its own tells.
        return bool(product and not (order and self.describes(order, product)) and self.describes(name, product))


def _going_by(phrases: tuple[str, ...], parts: Mapping[str, Metric | Dimension]) -> str | None:
    known = {phrase_key(synonym): name for name, part in reversed(list(parts.items())) for synonym in part.synonyms}
    known |= {phrase_key(name): name for name in parts}
    return next((known[phrase] for phrase in phrases if phrase in known), None)
