"""What one database's metrics and dimensions are called."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from salesagent.database.dialect import words as word_set
from salesagent.reader.items import Kind, stem
from salesagent.reader.words import (
    BUSINESSES,
    DIMENSION_SYNONYMS,
    KEYWORDS,
    METRIC_SYNONYMS,
    ORDINARY,
    SELLERS,
    SOLD_IN,
    STAND_INS,
    WARES,
)
from salesagent.semantics.aliases import SAME_THING
from salesagent.semantics.graph import JoinGraph
from salesagent.semantics.inference.lexicon import CANONICAL
from salesagent.semantics.inference.naming import CURRENCY_WORDS, plain_words
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.model import Dimension, Metric, spoken
from salesagent.semantics.period_phrases import PERIOD_WORDS
from salesagent.spelling import name_words, phrase_key, plural, singular

COUPONS = ("coupon", "voucher", "promo", "promotion", "discount")
_READ_IN_PARTS = ("revenue before tax", "revenue before shipping", "revenue after returns")
_PADDING = word_set("amount amt total value net ex excl vat tax cent before discount") | CURRENCY_WORDS
_PER_UNIT = word_set("unit each per average avg list price rate percent pct gross")
_SHORT_FOR = {"discounts": ("disc",), "cost": ("cst", "cogs")}
_VAGUE = word_set("name nm title label description desc method type code")
_FEES = {"fee", "brokerage"}
_JOBS = ("vet", "tech", "technician", "cashier", "server")
_TITLES = ("pm", "am", "bu", "bdm")  # project manager, and so on
_ATTRIBUTES = word_set("city color country lang state category subcategory industry gender channel region")
_ANY_SALES = word_set("return refund payment target budget review stock inventory lin item detail header fact dim")
# Each may be a part of another business, or a kind of its customers.
_DEPARTMENTS = word_set("bakery cinema farm gallery hotel lab mill museum pharmacy school taproom")
_VENUES = ("hotel", "room", "property", "resort", "museum", "screen", "performance")
_OWNERS = {"order", "sale", "product", "customer"}  # a word that many dimensions' names begin with tells nothing


class Lexicon:
    def __init__(self, layer: SemanticLayer) -> None:
        self.semantics = layer.semantics
        self._tables = layer.graph.tables() | {layer.graph.node(name).table for name in self.semantics.facts}
        self._file = Path(layer.database.engine.label.partition(" on ")[0]).stem
        self._title = re.sub(r"[^a-z]", "", self._file.lower())
        self._own_phrases = _phrases(self.semantics.dimensions, {}, {})
        self.dimensions = _phrases(self.semantics.dimensions, DIMENSION_SYNONYMS, STAND_INS)
        self.metrics = _phrases(self.semantics.metrics, METRIC_SYNONYMS, {})
        self._columns = {name: _columns_of(metric, layer.graph) for name, metric in self.semantics.metrics.items()}
        self._graph = layer.graph
        self._add_implied_words()
        self._add_the_schemas_words(layer.graph)
        self._add_the_sellers_jobs(layer.graph)
        others = set(layer.database.catalog().visible_tables) - layer.graph.tables()
        titles = (stem(" ".join(name_words(table.name))) for table in others if table.kind == "table")
        self.other_tables = {title for title in titles if " " in title and self._is_near_a_metric(title)}
        self.nouns = PERIOD_WORDS.union(*map(str.split, [*self.metrics, *self.dimensions]))
        self.words = self.nouns | {phrase for phrase in KEYWORDS if " " not in phrase}

    def _add_implied_words(self) -> None:
        dimensions, products = self.semantics.dimensions, self.dimension("product")
        if not products and "unit" in self.metrics:
            self.metrics.setdefault("item", self.metrics["unit"])
        if any("title" in dimensions[name].sql.lower() for name in products):
            self.dimensions.setdefault("title", products)
        if (customers := self.dimension("customer")) and any("loyalty" in name for name in dimensions):
            self.dimensions = {"loyalty member": customers, "loyalty customer": customers} | self.dimensions

    def _add_the_schemas_words(self, graph: JoinGraph) -> None:
        """People use the words of their own columns: "haulage" for the shipping that is read from one of that name."""
        for name, columns in self._columns.items():
            columns = [words for words in columns if not _is_a_discount(words)] if name == "revenue" else columns
            if len(columns) == 1 and len(own := columns[0] - _PADDING) == 1 and not self._is_taken(word := min(own)):
                self.metrics[word] = [name]
            for whole in filter(lambda words: " " in words, self._column_names(name, graph)):
                self.metrics.setdefault(whole, [name])
        for head, others in METRIC_SYNONYMS.items():
            self.metrics = (
                dict.fromkeys(map(stem, others) if self.metric(head) else (), self.metric(head)) | self.metrics
            )
        columns = [set(name_words(column.name)) for table in self._tables for column in table.columns]
        are_fees = any(words & _FEES for name in self.metric("revenue") for words in self._columns[name])
        if are_fees or (self.metric("hours") and not any({"fee", "fees"} & words for words in columns)):
            self.metrics["fee"] = self.metric("revenue") if are_fees else self.metric("fee") or self.metric("revenue")
        for phrase, names in list(self.dimensions.items()):
            owner, _, attribute = phrase.rpartition(" ")
            if owner and not self._is_taken(turned := f"{attribute} of {owner}") and owner not in ("order", "sale"):
                self.dimensions[turned] = names  # "country of origin"
            is_where_made = owner in ("producer", "manufacturer") or self.is_a(self.dimension(owner), "product")
            if attribute == "country" and is_where_made:
                self.dimensions.setdefault("country of origin", names)
            if attribute == "kind" and owner:
                self.dimensions.setdefault(f"{owner} type", names)
            if attribute == "origin" and owner:
                self.dimensions.setdefault(f"{owner} of origin", names)
        for name, dimension in self.semantics.dimensions.items():
            tables = [stem(" ".join(name_words(node.table.name))) for node in graph.nodes_in(dimension.sql)]
            for title in tables if dimension.key and len(tables) == 1 else ():
                if title == f"{spoken(name)} type" or title.endswith(f" {spoken(name)}"):
                    self.dimensions.setdefault(title, [name])

    def _add_the_sellers_jobs(self, graph: JoinGraph) -> None:
        staff = self.dimension("staff")
        tables = (node.table for name in staff for node in graph.nodes_in(self.semantics.dimensions[name].sql))
        words = {word for table in tables for column in table.columns for word in name_words(column.name)}
        if staff and words.isdisjoint({"job", "role", "title", "position"}):
            self.dimensions = dict.fromkeys(SELLERS, staff) | self.dimensions

    def _column_names(self, metric: str, graph: JoinGraph) -> list[str]:
        """That of the one column which it adds up as it stands, if its words cannot mean anything else."""
        sql = self.semantics.metrics[metric].sum or ""
        names = [column.name for _, column in graph.columns_in(sql)] if sql else []
        phrases = [stem(" ".join(name_words(name))) for name in names if len(names) == 1 and "*" not in sql]
        return [phrase for phrase in phrases if not all(map(self._is_taken, phrase.split()))]

    def _is_taken(self, phrase: str) -> bool:
        is_a_keyword = phrase in KEYWORDS or plural(phrase) in KEYWORDS or phrase in PERIOD_WORDS
        return (
            is_a_keyword or phrase in self.metrics or phrase in self.dimensions or phrase in ORDINARY or len(phrase) < 3
        )

    def is_qualified_by(self, metric: str, word: str) -> bool:
        """Whether the word only says which column it is, as "supplier" does where cost is read from supplier_cost."""
        columns, heads = self._columns.get(metric, []), {singular(metric), *_SHORT_FOR.get(metric, ())}
        own = columns if len(columns) == 1 else [words for words in columns if words & heads]
        return bool(own) and singular(word) not in _PER_UNIT and all(singular(word) in words for words in own)

    @cached_property
    def kinds_of_cost(self) -> list[set[str]]:
        """For each column that the cost adds up, the words that say what it is the cost of."""
        columns = (words for name in self.metric("cost") for words in self._columns[name] if "cost" in words)
        return [words - _PADDING - _PER_UNIT - {"cost"} for words in columns]

    def qualifiers(self) -> set[str]:
        return {
            word
            for name, columns in self._columns.items()
            for word in set().union(*columns)
            if self.is_qualified_by(name, word)
        }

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

    def is_a(self, names: list[str], *concepts: str) -> bool:
        return any(name in self.dimension(concept) for concept in concepts for name in names)

    def is_plain_english(self, phrase: str) -> bool:
        """Whether each of its words is one that questions use."""
        return all(
            word in self.words or singular(word) in self.nouns or singular(word) in ORDINARY or word in ORDINARY
            for word in phrase.split()
        )

    def shortened_to(self, word: str) -> list[str]:
        """The one dimension that a word is short for: "size" for pizza size, "manuf" for manufacturer."""
        word, dimensions = singular(word), self.semantics.dimensions
        found = [name for name in dimensions if singular(name).endswith(f"_{word}")]
        if not found and len(word) > 3 and word not in ORDINARY:
            found = [name for name in dimensions if name.startswith(word) and "_" not in name]
        found = found or [
            n for n in dimensions if n.count("_") and "".join(w[0] for w in n.split("_")) == word in _TITLES
        ]
        found = found or [name for name in dimensions if len(name) > 2 and name == _skeleton(word)]  # drvr
        found = [name for name in found if not dimensions[name].only_when_named] or found
        # A tax category is not what is meant by a category, nor a shipment state by a state.
        return found if len(found) == 1 and (word not in DIMENSION_SYNONYMS or word in _JOBS) else []

    def otherwise_spelled(self, word: str) -> str | None:
        """The word of some dimension's name that this one is short for, or another spelling of."""
        others = [CANONICAL.get(singular(word), ""), *SAME_THING.get(singular(word), [])]
        is_alike = (other for other in others if other[:1] == word[:1] and other != singular(word))
        known = (
            other for other in is_alike if other in self.nouns and not (other in PERIOD_WORDS or other in KEYWORDS)
        )
        found = None if word in ORDINARY or len(word) < 3 else next(known, None)
        return found and (found if word == singular(word) else plural(found))

    @cached_property
    def _written(self) -> dict[str, list[str]]:
        """Only an unknown word needs them."""
        return {name: _words_in(found.sql, self._graph) for name, found in self.semantics.dimensions.items()}

    def with_initials(self, letters: str) -> list[str]:
        """The one dimension that is a KAM or a CSM."""
        spellings = {name: (name.split("_"), words) for name, words in self._written.items()}
        found = [name for name, ways in spellings.items() if letters in ("".join(w[0] for w in way) for way in ways)]
        return found if len(found) == 1 and len(letters) > 2 else []

    def named_for(self, word: str) -> list[str]:
        """The one thing whose name or label is this word and a vague one, as a test_method or a shop_name is."""
        things = [name for name, found in self.semantics.dimensions.items() if found.key and not found.only_when_named]
        found = [n for n in things if {word} in (set(self._written[n]) - _VAGUE, set(n.split("_")) - _VAGUE)]
        return found if len(found) == 1 else []

    def charged_for(self, word: str) -> list[str]:
        """The metric for one part of what a sale costs, such as its parts_charge."""
        return next(filter(None, (self.metric(f"{word} {end}") for end in ("charge", "amount", "fee"))), [])

    def is_in_the_schema(self, word: str) -> bool:
        """In the name of the file, or of a table or column that describes the sales."""
        return word in self.schema_words or (word != "test" and word in map(singular, name_words(self._file)))

    @cached_property
    def schema_words(self) -> set[str]:
        names = [name for table in self._tables for name in (table.name, *(column.name for column in table.columns))]
        written = {singular(word) for name in names for word in (*name_words(name), "".join(name_words(name)))}
        return written.union(*map(plain_words, names))

    def is_part_of_the_name(self, word: str, names: list[str]) -> bool:
        """As "menu" is of the menu item section, and "equipment" of EQ class."""
        own = [self.words_for(name).union(self._written[name]) - _OWNERS for name in names]
        return bool(own) and all(
            any(singular(word) == part or (len(part) in (2, 3, 4, 5) and _is_short_for(part, word)) for part in parts)
            for parts in own
        )

    def is_called(self, name: str, word: str) -> bool:
        """Whether the word, in some form, is in the dimension's name: "payments" in pay method."""
        own = {_root(part) for phrase in self._phrases_for(name) for part in phrase.split() if part not in _OWNERS}
        is_a_place_of_business = singular(word) in BUSINESSES and self.is_a([name], "store")
        is_a_code = singular(word) == "code" and not own.isdisjoint(COUPONS)
        return _root("age" if word == "aged" else word) in own or is_a_place_of_business or is_a_code

    def is_borrowed(self, phrase: str) -> bool:
        """Whether only common usage makes it a dimension's name."""
        return stem(phrase) not in self._own_phrases

    def is_the_trade(self, word: str) -> bool:
        """Whether the database is named for it, as feedmill.db is for feed."""
        return (len(word) > 3 or word in WARES) and word not in ORDINARY and word in self._title

    def may_be_called(self, business: str) -> bool:
        """A hotel has a restaurant and a spa, and neither is the whole business."""
        is_a_part = business in ("restaurant", "cafe", "spa", "shop")
        is_a_part = is_a_part and any(word in name for name in self.dimensions for word in _VENUES)
        return not is_a_part and (business not in _DEPARTMENTS or self.is_in_the_schema(business))

    def names_all_sales(self, word: str) -> bool:
        """As "room" does in "room revenue", where the products are room types, and "ad" where advertisers buy."""
        products = self.dimension("product")
        own = {_root(part) for name in self.semantics.facts for part in name_words(name)} - _ANY_SALES
        own = set() if "combined_revenue" in self.semantics.metrics else own  # each table then holds only a part
        own |= {_root(name.split("_")[0]) for name in products if name.endswith("_type")}
        own |= {"ad", "advertis"} if self.is_a(self.dimension("advertiser"), "customer") else set()
        return _root(word) in own or (not products and self.is_the_trade(word))

    def names_all_goods(self, word: str, kind: str) -> bool:
        """As "drinks" does, where the products' kinds are beverage types, and "books" where they are titles."""
        words = {word, *SAME_THING.get(word, []), *["title"] * (word in ("book", "film"))}
        return word in WARES and not words.isdisjoint(self.words_for(kind).union(self.dimension("product")))

    def has_kinds_of(self, word: str) -> bool:
        """Whether the products have a column such as cheese_style."""
        return any(f"{word}_{end}" in self.semantics.dimensions for end in ("style", "type", "variety", "category"))

    def is_done_in_every_sale(self, verb: str) -> bool:
        """Whether the business, its products or its orders are named for it."""
        nouns = set().union(*map(self.words_for, (*self.dimension("product"), *self.dimension("order"))))
        return self.is_the_trade(_root(verb)) or _root(verb) in map(_root, nouns)

    def is_sold_in(self, container: str) -> bool:
        names = " ".join([*self.semantics.dimensions, *(table.name.lower() for table in self._tables)])
        return any(goods in names or self.is_the_trade(goods) for goods in SOLD_IN.get(container, []))

    def classifies(self, name: str, concept: str) -> bool:
        """Whether it goes by a name such as "account type", where an account is a customer."""
        words = {word for phrase in self._phrases_for(name) for word in phrase.split()[:-1]}
        return any(self.is_a(self.dimension(word), concept) for word in words)

    def words_for(self, name: str) -> set[str]:
        return {word for phrase in self._phrases_for(name) for word in phrase.split()}

    def _phrases_for(self, name: str) -> list[str]:
        return [spoken(name), *(phrase for phrase, names in self._own_phrases.items() if name in names)]


def _columns_of(metric: Metric, graph: JoinGraph) -> list[set[str]]:
    """The words of each column that it sums."""
    columns = dict.fromkeys(column.name for _, column in graph.columns_in(metric.sum)) if metric.sum else ()
    return [set(map(singular, name_words(name))) for name in columns]


def _words_in(sql: str, graph: JoinGraph) -> list[str]:
    """Those of its columns' names, as they were written."""
    words = (singular(word) for _, column in graph.columns_in(sql) for word in name_words(column.name))
    return [word for word in words if word not in ("first", "last", "full")]


def _is_a_discount(words: set[str]) -> bool:
    return not {"discount", "disc"}.isdisjoint(words) and "before" not in words


def _is_short_for(part: str, word: str) -> bool:
    return word.startswith(part) and len(word) > len(part) + 3 and part not in ORDINARY and part not in KEYWORDS


def _skeleton(word: str) -> str:
    return re.sub(r"(?<=.)[aeiou]|(.)(?=\1)", "", word)


def _root(word: str) -> str:
    """What "shipping", "shipped" and "shipments" share."""
    return re.sub(r"(?<=\w{3})(?:(?<=(\w))\1)?(?:ment|ing|e?red|ed|ery|er|e)$", "", singular(word))


def _phrases(
    parts: Mapping[str, Metric | Dimension], common: dict[str, list[str]], stand_ins: dict[str, list[str]]
) -> dict[str, list[str]]:
    """A phrase means what has it as its name; failing that, as a synonym; failing that, by common usage."""
    named: dict[str, list[str]] = {}
    declared: dict[str, list[str]] = {}
    for name, part in parts.items():
        numbered = re.fullmatch(r"(.+)_\d+s?", name)
        if not (numbered and numbered[1] in parts):  # "store 2" is a store, and not the second dimension of that name
            for spelling in {phrase_key(name), " ".join(name_words(name))}:
                named.setdefault(stem(phrase_key(spelling)), []).append(name)
        synonyms = (synonym for synonym in part.synonyms if synonym not in _READ_IN_PARTS)
        for synonym in dict.fromkeys(stem(phrase_key(synonym)) for synonym in synonyms):
            declared.setdefault(synonym, []).append(name)
    phrases = declared | named
    for head, others in stand_ins.items():
        # A practice area goes by "practice" too, and is no customer.
        usable = [other for other in others if not any(f"{other}_area" in name for name in phrases.get(other, []))]
        if meant := next(filter(None, map(phrases.get, [head, *usable])), None):
            phrases[head] = meant
    for head, others in common.items():
        if meant := phrases.get(stem(head)):
            phrases = dict.fromkeys(map(stem, others), meant) | phrases
            # A customer type is also a client type.
            longer = {
                phrase.removeprefix(head): names for phrase, names in phrases.items() if phrase.startswith(f"{head} ")
            }
            phrases = {stem(other) + rest: names for rest, names in longer.items() for other in others} | phrases
    for phrase, names in list(phrases.items()):  # and a billing city a billing town
        owner, _, head = phrase.rpartition(" ")
        for other in common.get(head, []) if owner and head in _ATTRIBUTES else ():
            phrases.setdefault(f"{owner} {stem(other)}", names)
    return phrases
