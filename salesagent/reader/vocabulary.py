"""What one database's metrics and dimensions are called, and how they relate."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from salesagent.analysis.concepts import Concepts
from salesagent.reader.items import Kind, NotUnderstood, stem
from salesagent.reader.words import (
    BUSINESSES,
    DIMENSION_SYNONYMS,
    KEYWORDS,
    METRIC_SYNONYMS,
    ORDINARY,
    SOLD_IN,
    STAND_INS,
)
from salesagent.semantics.formulas import is_linear, measures_in, unit_of
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.model import Dimension, Metric, spoken
from salesagent.semantics.period_phrases import PERIOD_WORDS
from salesagent.spelling import name_words, phrase_key, plural, singular

_UNTAXED = re.compile(
    r"\b(?:netto\w*|untaxed|sub ?total|net (?:amount|total|sales)|(?:ex|excl|excluding|before) (?:tax|vat|gst))\b"
)
_SHIPPING_DATE = re.compile(r"(?:ship|dispatch|despatch)\w* ?(?:date|dt|at|on)\b|date ship")
COUPONS = ("coupon", "voucher", "promo", "promotion", "discount")
_READ_IN_PARTS = ("revenue before tax", "revenue before shipping")


class Vocabulary:
    def __init__(self, layer: SemanticLayer) -> None:
        self.semantics = layer.semantics
        self._graph = layer.graph
        concepts = Concepts(layer.semantics, layer.graph)
        self.describes, self._is_about_products = concepts.describes, concepts.is_about_products
        self.dimensions = _phrases(self.semantics.dimensions, DIMENSION_SYNONYMS, STAND_INS)
        self._own_phrases = _phrases(self.semantics.dimensions, {}, {})
        self.metrics = _phrases(self.semantics.metrics, METRIC_SYNONYMS, {})
        self._tables = layer.graph.tables() | {layer.graph.node(name).table for name in self.semantics.facts}
        self._add_implied_words()
        others = set(layer.database.catalog().visible_tables) - layer.graph.tables()
        titles = (stem(" ".join(name_words(table.name))) for table in others if table.kind == "table")
        self.other_tables = {title for title in titles if " " in title and self._is_near_a_metric(title)}
        self.nouns = PERIOD_WORDS.union(*map(str.split, [*self.metrics, *self.dimensions]))
        self.words = self.nouns | {phrase for phrase in KEYWORDS if " " not in phrase}

    def _add_implied_words(self) -> None:
        dimensions, products, customers = (
            self.semantics.dimensions,
            self.dimension("product"),
            self.dimension("customer"),
        )
        if not products and "unit" in self.metrics:
            self.metrics.setdefault("item", self.metrics["unit"])
        if any("title" in dimensions[name].sql.lower() for name in products):
            self.dimensions.setdefault("title", products)
        if customers and any("loyalty" in name for name in dimensions):
            self.dimensions = {"loyalty member": customers, "loyalty customer": customers} | self.dimensions

    def _is_near_a_metric(self, title: str) -> bool:
        """Whether a table's name would be misread as a metric and a verb."""
        first, _, rest = title.partition(" ")
        return first in self.metrics and rest in KEYWORDS

    @cached_property
    def spellings(self) -> frozenset[str]:
        """What a mistyped word may be."""
        phrases = (phrase for phrase, (kind, _) in KEYWORDS.items() if kind is Kind.TOP)  # "most valuable"
        in_phrases = {word for phrase in phrases for word in phrase.split() if len(word) > 6}
        return self.words | {plural(word) for word in self.nouns if len(word) > 3} | in_phrases | {"many", "much"}

    def metric(self, concept: str) -> list[str]:
        """The metrics that go by a name such as "revenue"."""
        return self.metrics.get(stem(concept), [])

    def dimension(self, concept: str) -> list[str]:
        return self.dimensions.get(concept, [])

    def shortened_to(self, word: str) -> list[str]:
        """The one dimension that a word is short for: "size" for pizza size, "manuf" for manufacturer."""
        word, dimensions = singular(word), self.semantics.dimensions
        found = [name for name in dimensions if singular(name).endswith(f"_{word}")]
        if not found and len(word) > 3 and word not in ORDINARY:
            found = [name for name in dimensions if name.startswith(word) and "_" not in name]
        found = [name for name in found if not dimensions[name].only_when_named] or found
        # A tax category is not what is meant by a category, nor a shipment state by a state.
        return found if len(found) == 1 and word not in DIMENSION_SYNONYMS else []

    def is_called(self, name: str, word: str) -> bool:
        """Whether the word, in some form, is in the dimension's name: "payments" in pay method."""
        own = {_root(part) for phrase in self._phrases_for(name) for part in phrase.split()} - {
            "order",
            "sale",
            "product",
            "customer",
        }
        if singular(word) in BUSINESSES and self.is_a([name], "store"):
            return True
        return _root(word) in own or (singular(word) == "code" and not own.isdisjoint(COUPONS))

    def is_borrowed(self, phrase: str) -> bool:
        """Whether only common usage makes it a dimension's name."""
        return stem(phrase) not in self._own_phrases

    def is_sold_in(self, container: str) -> bool:
        names = " ".join([*self.semantics.dimensions, *(table.name.lower() for table in self._tables)])
        return any(goods in names for goods in SOLD_IN.get(container, []))

    @cached_property
    def has_shipping_date(self) -> bool:
        """One that is not the date of the sale, so that "shipped in May" need not be "sold in May"."""
        used = {column for fact in self.semantics.facts.values() if fact.date for column in name_words(fact.date)}
        names = (" ".join(name_words(column.name)) for table in self._tables for column in table.columns)
        return not any(word.startswith("ship") for word in used) and any(map(_SHIPPING_DATE.search, names))

    def is_about_products(self, name: str) -> bool:
        """Also where they go by another name, such as wine."""
        products = [product for product in self.dimension("product") if self.semantics.dimensions[product].key]
        is_theirs = any(self.describes(name, product) and self.describes(product, name) for product in products)
        is_apart = not any(self.describes(order, product) for order in self.dimension("order") for product in products)
        is_named_so = name in self.dimension("product") or name.startswith("menu")
        return self._is_about_products(name) or is_named_so or (is_theirs and is_apart)

    def is_goods(self, names: list[str]) -> bool:
        """Whether it is the product, or what the product is a variant of."""
        words = {word for product in self.dimension("product") for word in (product, *product.split("_"))}
        return not words.isdisjoint(names) and not self.is_a(names, "order", "customer", "store", "rep", "supplier")

    def classifies(self, name: str, concept: str) -> bool:
        """Whether it goes by a name such as "account type", where an account is a customer."""
        words = {word for phrase in self._phrases_for(name) for word in phrase.split()[:-1]}
        return any(self.is_a(self.dimension(word), concept) for word in words)

    def is_of_goods(self, names: Iterable[str]) -> bool:
        return any(self.is_about_products(name) or self.is_goods([name]) or name.endswith("size") for name in names)

    def is_a(self, names: list[str], *concepts: str) -> bool:
        return any(name in self.dimension(concept) for concept in concepts for name in names)

    def is_entity(self, name: str) -> bool:
        """Whether it is a thing with attributes, as a customer is, and a colour is not."""
        concepts = ("customer", "product", "rep", "order", "store", "supplier")
        return bool(self.semantics.dimensions[name].key) or self.is_a([name], *concepts)

    def is_plain_english(self, phrase: str) -> bool:
        """Whether each of its words is one that questions use."""
        return all(word in ORDINARY or word in self.words or singular(word) in self.nouns for word in phrase.split())

    def revenue(self) -> list[str]:
        """What is measured when a question names nothing else."""
        if names := self.metric("revenue"):
            return names
        raise NotUnderstood("I could not tell what to measure: no metric is called revenue.")

    def is_ratio(self, metric: str) -> bool:
        metrics = self.semantics.metrics
        return not is_linear(metric, metrics) or any(metrics[name].average for name in measures_in(metric, metrics))

    def is_percent(self, metric: str) -> bool:
        return unit_of(metric, self.semantics.metrics) == "percent"

    def is_money(self, metric: str) -> bool:
        return unit_of(metric, self.semantics.metrics) == "money"

    def leaves_out(self, metric: str, extra: str) -> bool:
        """Whether each amount in it is revenue that is defined, by its own words, to leave tax or shipping out."""
        metrics, revenue = self.semantics.metrics, self.metric("revenue")
        amounts = [name for name in measures_in(metric, metrics) if self.is_money(name)]
        if extra == "discounts":
            is_net = all(re.search("disc|net|markdown", str(metrics[name]).lower()) for name in amounts)
            return bool(amounts) and set(amounts) <= set(revenue) and (is_net or not self.metric("discounts"))
        return bool(amounts) and all(
            name in revenue
            and (
                f"revenue before {extra}" in metrics[name].synonyms
                or (extra == "tax" and _UNTAXED.search(" ".join(name_words(metrics[name].description or ""))))
            )
            for name in amounts
        )

    def has_model_year(self) -> bool:
        return any(name.endswith("year") and self.is_about_products(name) for name in self.semantics.dimensions)

    def is_fixed_for(self, attribute: str, entity: str) -> bool:
        """Whether all of an order's or a customer's rows have the same value of it."""
        return self.describes(attribute, entity) and (
            self.is_about_products(entity) or not self.is_about_products(attribute)
        )

    def counters(self, dimension: str, *, dated: bool) -> list[str]:
        """The metrics that count it: among the sales, or among all that are on file."""
        return [
            name
            for name, metric in self.semantics.metrics.items()
            if metric.counts == dimension and self._is_dated(name) == dated
        ]

    def counted_by(self, alternatives: list[list[str]]) -> list[str]:
        """The dimensions that any of these metrics counts."""
        metrics = (self.semantics.metrics.get(name) for options in alternatives for name in options)
        return [metric.counts for metric in metrics if metric and metric.counts]

    def can_split(self, metric: str, dimension: str) -> bool:
        nodes = self._graph.nodes_in(self.semantics.dimensions[dimension].sql)
        return all(self._graph.reaches(self._graph.node(fact), nodes) for fact in self._facts(metric))

    def is_standing(self, dimension: str) -> bool:
        """Whether the one standing filter tests this dimension."""
        own = set(self._graph.columns_in(self.semantics.dimensions[dimension].sql))
        return [bool(own.intersection(self._graph.columns_in(f.exclude))) for f in self.semantics.filters] == [True]

    def _phrases_for(self, name: str) -> list[str]:
        return [spoken(name), *(phrase for phrase, names in self._own_phrases.items() if name in names)]

    def _facts(self, metric: str) -> list[str]:
        return [self.semantics.metrics[name].fact or "" for name in measures_in(metric, self.semantics.metrics)]

    def _is_dated(self, metric: str) -> bool:
        facts = {self._graph.node(name) for name in self.semantics.facts}
        return all(self._graph.node(fact) in facts for fact in self._facts(metric))


def _root(word: str) -> str:
    """What "shipping", "shipped" and "shipments" share."""
    return re.sub(r"(?<=\w{3})(?:(?<=(\w))\1)?(?:ment|ing|ed|er)$", "", singular(word))


def _phrases(
    parts: Mapping[str, Metric | Dimension], common: dict[str, list[str]], stand_ins: dict[str, list[str]]
) -> dict[str, list[str]]:
    """A phrase means what has it as its name; failing that, as a synonym; failing that, by common usage."""
    named: dict[str, list[str]] = {}
    declared: dict[str, list[str]] = {}
    for name, part in parts.items():
        if not re.search(r"_\d+s?$", name):  # "store 2" is a store, and not the second dimension of that name
            for spelling in {phrase_key(name), " ".join(name_words(name))}:
                named.setdefault(stem(phrase_key(spelling)), []).append(name)
        synonyms = (synonym for synonym in part.synonyms if synonym not in _READ_IN_PARTS)
        for synonym in dict.fromkeys(stem(phrase_key(synonym)) for synonym in synonyms):
            declared.setdefault(synonym, []).append(name)
    phrases = declared | named
    for head, others in stand_ins.items():
        if meant := next(filter(None, map(phrases.get, [head, *others])), None):
            phrases[head] = meant
    for head, others in common.items():
        if meant := phrases.get(stem(head)):
            phrases = dict.fromkeys(map(stem, others), meant) | phrases
            # A customer type is also a client type.
            longer = {
                phrase.removeprefix(head): names for phrase, names in phrases.items() if phrase.startswith(f"{head} ")
            }
            phrases = {stem(other) + rest: names for rest, names in longer.items() for other in others} | phrases
    return phrases
