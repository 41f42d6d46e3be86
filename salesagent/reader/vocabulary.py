"""How one database's metrics and dimensions relate."""

import re
from collections.abc import Iterable
from functools import cached_property

from salesagent.analysis.concepts import Concepts
from salesagent.reader.items import Item, NotUnderstood, stem
from salesagent.reader.lexicon import Lexicon
from salesagent.reader.words import METRIC_SYNONYMS, ORDINARY
from salesagent.semantics.formulas import is_linear, measures_in, unit_of
from salesagent.semantics.layer import SemanticLayer
from salesagent.spelling import name_words

_UNTAXED = re.compile(
    r"\b(?:netto\w*|untaxed|taxable|sub ?total|net (?:amount|total|sales)"
    r"|(?:ex|excl|excluding|before) (?:tax|vat|gst))\b"
)
_EVENTS = ("arriv", "start", "depart")
_SHIPPING_DATE = re.compile(r"(?:ship|dispatch|despatch)\w* ?(?:date|dt|at|on)\b|date ship")


class Vocabulary(Lexicon):
    def __init__(self, layer: SemanticLayer) -> None:
        super().__init__(layer)
        concepts = Concepts(layer.semantics, layer.graph)
        if self.metric("revenue") and not self.metric("units") and self.has_a_row_per_order:  # each job has its price
            for phrase in ("average price", *METRIC_SYNONYMS["average price"]):
                self.metrics.setdefault(phrase, self.metric("average order value"))
        self.describes, self._is_about_products = concepts.describes, concepts.is_about_products

    @cached_property
    def has_shipping_date(self) -> bool:
        """One that is not the date of the sale, so that "shipped in May" need not be "sold in May"."""
        used = {column for fact in self.semantics.facts.values() if fact.date for column in name_words(fact.date)}
        names = (" ".join(name_words(column.name)) for table in self._tables for column in table.columns)
        return not any(word.startswith("ship") for word in used) and any(map(_SHIPPING_DATE.search, names))

    def is_dated_by(self, event: str) -> bool:
        """Whether sales go by their order date, say."""
        return any(word[:3] == event[:3] for word in self._words_of_the_date)

    def is_its_day(self, word: str) -> bool:
        """Whether a form of "arrive" or "start" says only what sales go by already."""
        return any(
            word.startswith(root) and own.startswith(root) for root in _EVENTS for own in self._words_of_the_date
        )

    @cached_property
    def own_verbs(self) -> set[str]:
        """What is done on the date of a sale: it is "enrolled" where that is the enrolled_on."""
        return {word for word in self._words_of_the_date if word.endswith("ed") and word not in ORDINARY}

    @cached_property
    def _words_of_the_date(self) -> list[str]:
        facts = [self.semantics.facts.get(fact) for name in self.metric("revenue")[:1] for fact in self._facts(name)]
        columns = self._graph.columns_in(facts[0].date) if facts and facts[0] and facts[0].date else []
        words = [word for _, column in columns for word in name_words(column.name)]
        return words + ["arrival"] * ("checkin" in "".join(words))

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

    @property
    def sells_work(self) -> bool:
        """Then its bikes or rugs are the customers' own."""
        return any(
            word in name for name in self.dimension("product") for word in ("service", "treatment", "repair", "job")
        )

    @property
    def plain_units(self) -> list[str]:
        """None where they are of some measure, such as kilos."""
        units = self.metric("units")
        return [] if units and set(self.semantics.metrics[units[0]].synonyms) - {"net units", "net quantity"} else units

    @property
    def has_a_row_per_order(self) -> bool:
        """Whether orders are counted by the rows, or the key, of the table that revenue is in."""
        orders = [self.semantics.metrics[name] for name in self.metric("orders")]
        if not (orders and orders[0].fact and self._facts(self.revenue()[0]) == [orders[0].fact]):
            return False
        columns = tuple(column.name for _, column in self._graph.columns_in(orders[0].count_distinct or "1"))
        return orders[0].count == "*" or self._graph.node(orders[0].fact).table.primary_key == columns != ()

    def names_one_unit(self, noun: Item) -> bool:
        """As "vehicle" does, where the products are its models."""
        return noun.value == ["model"] and stem(noun.word) not in ("model", "product", "sku")

    def is_each_sale_one(self, noun: Item) -> bool:
        """Whether each order is one row, and that row one of these goods."""
        metrics = [self.semantics.metrics[name] for name in (*self.metric("units"), *self.metric("orders"))]
        is_a_row_each = len(metrics) == 2 and metrics[0].count == "*" and metrics[0].fact == metrics[1].fact
        is_a_ware = self.is_a(noun.value, "product") and stem(noun.word) in ("car", "vehicle")
        return is_a_row_each and is_a_ware and bool(self.dimension("order"))

    def has_variants(self, name: str) -> bool:
        """Products of one name that have no table of their own are the sizes of one product."""
        nodes = {node.name for node in self._graph.nodes_in(self.semantics.dimensions[name].sql)}
        return self.is_a([name], "product") and nodes <= self.semantics.facts.keys()

    def is_of_goods(self, names: Iterable[str]) -> bool:
        return any(
            self.is_about_products(name) or self.is_goods([name]) or name.endswith("size") or self._is_of_a_line(name)
            for name in names
        )

    def _is_of_a_line(self, name: str) -> bool:
        """What differs between the lines of one order, as a garment does, and is no person or status."""
        units, orders = self.metric("units"), self.metric("orders")
        is_else = self.is_a([name], "rep", "customer", "store", "supplier") or name.endswith(("status", "flag"))
        return (
            bool(units and orders)
            and not is_else
            and self.can_split(units[0], name)
            and not self.can_split(orders[0], name)
        )

    def is_entity(self, name: str) -> bool:
        """Whether it is a thing with attributes, as a customer is, and a colour is not."""
        concepts = ("customer", "product", "rep", "order", "store", "supplier")
        return bool(self.semantics.dimensions[name].key) or self.is_a([name], *concepts)

    def revenue(self) -> list[str]:
        """What is measured when a question names nothing else."""
        if names := self.metric("revenue"):
            return names
        raise NotUnderstood("I could not tell what to measure: no metric is called revenue.")

    def is_ratio(self, metric: str) -> bool:
        metrics = self.semantics.metrics
        return not is_linear(metric, metrics) or any(metrics[name].average for name in measures_in(metric, metrics))

    def is_a_measure(self, metric: str) -> bool:
        """A sum over the sales of something other than money."""
        found = self.semantics.metrics.get(metric)
        return bool(found and found.sum and found.unit == "number" and [found.fact] == self._facts(self.revenue()[0]))

    def is_percent(self, metric: str) -> bool:
        return unit_of(metric, self.semantics.metrics) == "percent"

    def is_money(self, metric: str) -> bool:
        return unit_of(metric, self.semantics.metrics) == "money"

    def leaves_out(self, metric: str, extra: str) -> bool:
        """Whether each amount in it is revenue that is defined, by its own words, to leave tax or shipping out."""
        metrics, revenue = self.semantics.metrics, self.metric("revenue")
        amounts = [name for name in measures_in(metric, metrics) if self.is_money(name)]
        if extra == "cost":
            return [metric] in (self.metric("profit"), self.metric("margin"))
        if extra == "discounts":
            is_net = all(re.search("disc|net|markdown", str(metrics[name]).lower()) for name in amounts)
            return bool(amounts) and set(amounts) <= set(revenue) and (is_net or not self.metric("discounts"))
        parts = [part for name in revenue for part in measures_in(name, metrics)]
        return bool(amounts) and all(
            name in parts
            and (
                f"revenue before {extra}" in metrics[name].synonyms
                or (extra == "tax" and _UNTAXED.search(" ".join(name_words(metrics[name].description or ""))))
            )
            for name in amounts
        )

    def is_net(self, metric: str) -> bool:
        """Of tax or, where the data has no tax and no refunds, of discounts. A weight is net if it is named so."""
        if not self.is_money(metric):
            return self.is_qualified_by(metric, "net")
        has_others = self.metric("tax") or self.is_in_the_schema("tax") or self.metric("refunds")
        return self.leaves_out(metric, "tax") or (not has_others and self.leaves_out(metric, "discounts"))

    @property
    def nets_returns(self) -> bool:
        return any("revenue after returns" in self.semantics.metrics[name].synonyms for name in self.metric("revenue"))

    def is_left_out(self, values: Iterable[str]) -> bool:
        """Whether a standing filter names one of these values."""
        return any(f"'{value}'" in found.exclude for found in self.semantics.filters for value in values)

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
        tests = [found.exclude for found in self.semantics.filters]
        tests = [sql for sql in tests if not any(f"({other})" in sql for other in tests)]  # which only follow another
        return [bool(own.intersection(self._graph.columns_in(sql))) for sql in tests] == [True]

    def _facts(self, metric: str) -> list[str]:
        return [self.semantics.metrics[name].fact or "" for name in measures_in(metric, self.semantics.metrics)]

    def _is_dated(self, metric: str) -> bool:
        facts = {self._graph.node(name) for name in self.semantics.facts}
        return all(self._graph.node(fact) in facts for fact in self._facts(metric))
