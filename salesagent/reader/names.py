"""Finds the values of the data that a question names: in full, by another name, in part, or with a slip."""

import re
from collections.abc import Iterable
from itertools import islice

from salesagent.formatting import listing
from salesagent.reader.currencies import is_named_as_where_used, is_used_in
from salesagent.reader.items import NotUnderstood, stem
from salesagent.reader.vocabulary import Vocabulary
from salesagent.reader.words import FIRST_NAMES, THINGS
from salesagent.semantics.aliases import SAME_THING, is_code, rewordings
from salesagent.semantics.model import spoken
from salesagent.semantics.places import SAME_PLACE, STATES, countries
from salesagent.semantics.values import Values, as_typed, is_other_form
from salesagent.spelling import is_slip, singular, singular_key

Matches = dict[str, list[str]]  # by dimension, the stored spellings

_FEW_VALUES = 60
_MOST_OFFERED = 6
_MOST_OF_A_KIND = 60
_MOST_SEARCHED = 2_000
_YES, _NO = {"y", "yes", "1", "1 0", "true", "t"}, {"n", "no", "0", "0 0", "false", "f"}
_NONE = re.compile(r"no( \w+)*|none|n ?a|not applicable|unknown|full price|regular( price)?|0")
_OTHER_WAYS_ONLINE = {"app", "mobile", "mobile app", "amazon", "ebay", "etsy", "marketplace", "instagram", "social"}
_UNIT_CODES = {"case": ("cs", "ca"), "pallet": ("plt", "pal"), "carton": ("ctn",), "kilo": ("kg",), "pound": ("lb",)}
_UNIT_CODES |= dict.fromkeys(("metre", "meter"), ("m", "mtr")) | dict.fromkeys(("litre", "liter"), ("l", "ltr"))
# What follows the thing itself in a product's name: "Helmet, Blue", "Dimmer 600W", "Jacket - Large".
_DETAILS = re.compile(r"(?:,| - | ?\(| \d).*")


def is_a_unit_of_measure(dimension: str) -> bool:
    return (
        dimension.endswith(("uom", "unit_of_measure", "sold_per", "sellunit", "sell_unit", "sales_unit", "unit_label"))
        or dimension == "unit"
    )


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

    def yes(self, dimension: str) -> list[str]:
        """How it spells yes, if it is a matter of yes or no."""
        keys = self._values[dimension].by_key if dimension in self._values else {}
        is_flag = len(keys) <= 2 and set(keys) <= _YES | _NO
        return [value for key in keys if key in _YES for value in keys[key]] if is_flag else []

    def for_none(self, dimension: str) -> list[str]:
        """How it says that there was none, as "No Promotion" does."""
        keys = self._values[dimension].by_key if dimension in self._values else {}
        return [value for key in keys if _NONE.fullmatch(key) for value in keys[key]]

    def other_than(self, dimension: str, spellings: list[str]) -> list[str]:
        """The other value, if it has just two."""
        others = [found for found in self._values[dimension].by_key.values() if not set(found) & set(spellings)]
        return others[0] if len(others) == 1 else []

    def is_in_some_kind(self, word: str) -> bool:
        """Whether it is a word in the name of a product or a category."""
        return any(not self._is_party(name) for name, _ in self._by_part(word))

    def has_a_kind_like(self, word: str) -> bool:
        """Whether it is a slip of a category's name, as "earings" is of Earrings sooner than of "earnings"."""
        kinds = (name for name in self._values if self.is_small(name) and self._vocabulary.is_about_products(name))
        return any(self._values[name].resembling(word) for name in kinds)

    def are_customers_called(self, word: str) -> bool:
        """Whether most of them have it in their names."""
        lists = [self._values[n].by_key for n in self._vocabulary.dimension("customer") if n in self._values]
        names = [f" {key} " for keys in lists for key in islice(keys, _MOST_SEARCHED)]
        return 0 < len(names) < 2 * sum(f" {word} " in name for name in names)

    def may_be_in(self, currency: str) -> bool:
        """For amounts that name none."""
        places = {name: values.by_key.keys() for name, values in self._values.items() if self.is_small(name)}
        return is_named_as_where_used(currency, self._vocabulary.schema_words) or is_used_in(currency, places)

    def is_the_unit(self, word: str) -> bool:
        """Whether the data gives it as the unit of measure of all goods."""
        spellings = {word, *_UNIT_CODES.get(word, ())}
        units = (values.by_key for name, values in self._values.items() if is_a_unit_of_measure(name))
        return any(keys and set(map(singular, keys)) <= spellings for keys in units)

    def is_in_some_name(self, word: str) -> bool:
        return bool(self._by_part(word))

    def sellers_called(self, first_name: str) -> Matches:
        """Only for a name that is also a word of questions."""
        reps = self._vocabulary.dimension("rep") if first_name in FIRST_NAMES else []
        found = {
            name: [
                value
                for key, values in self._values[name].by_key.items()
                if key.split()[:-1] == [first_name]
                for value in values
            ]
            for name in reps
            if name in self._values
        }
        return {name: values for name, values in found.items() if values}

    def exactly(self, key: str, typed: str) -> Matches:
        is_coded = is_code(key)
        found = {
            name: values.exactly(key) or values.numbered(key) or (values.by_other_name(key, name) if is_coded else [])
            for name, values in self._values.items()
        }
        return {name: as_typed(spellings, typed) for name, spellings in found.items() if spellings}

    def loosely(self, key: str, typed: str, named: list[str], *, takes_several: bool = False) -> Matches:
        """For words that are nothing else. A country that is not in the data is no part of some other name."""
        is_plain = self._vocabulary.is_plain_english(key) and key not in THINGS
        if is_plain and not (typed.isupper() or key in SAME_PLACE or singular(key) in SAME_THING):
            return {}  # "no" is not Norway
        kinds = (name for name in self._values if self.is_small(name) or not (is_plain and typed.islower()))
        if found := {name: values for name in kinds if (values := self._by_other_name(key, name))}:
            return found
        if is_plain or key in SAME_PLACE or key in STATES or key in countries():
            return {}
        wordings = [key, *rewordings(key)]
        parts = [
            pair
            for wording in wordings
            for pair in self._by_part(wording)
            if not (
                typed.islower() and (self._may_be_its_trade(key, *pair) or self._is_chance_likeness(wording, *pair))
            )
        ]
        candidates = self._by_initials(typed) or self._with_compounds(key, parts) or self._by_slip(key)
        if any(name in self.cut for name, _ in candidates):
            return {}  # the name that was meant may be past the limit
        # Of one customer and fifty songs with "Acme" in their names, the customer is meant.
        for preferred in (named.__contains__, self.is_primary):
            candidates = [pair for pair in candidates if preferred(pair[0])] or candidates
        if (key != stem(key) or typed.islower()) and (kind := self._one_kind(wordings, candidates)):
            return kind
        candidates = [pair for pair in candidates if self._is_party_or_category(pair[0])] or candidates
        dimensions = {name for name, _ in candidates}
        if (
            takes_several and len(dimensions) == 1 and self.is_small(name := dimensions.pop())
        ):  # "both Forklift courses"
            return {name: [value for _, other in candidates for value in self._values[name].by_key[other]]}
        if len({other for _, other in candidates}) > 1:
            offered = [f"{self._values[name].by_key[other][0]} ({spoken(name)})" for name, other in candidates]
            more = ", or another" if len(offered) > _MOST_OFFERED else ""
            question = f'Which do you mean by "{typed}": {listing(offered[:_MOST_OFFERED], "or")}{more}?'
            raise WhichName(question, typed, [self._values[name].by_key[key][0] for name, key in candidates])
        return {name: self._values[name].by_key[other] for name, other in candidates}

    def with_each(self, key: str) -> Matches:
        """The products that hold all its words, in any order: "blue helmets" and Sport Helmet, Blue."""
        words, products = set(stem(key).split()), self._vocabulary.dimension("product")
        found = [
            (name, other)
            for name in products
            if name in self._values and len(self._values[name].by_key) <= _MOST_SEARCHED
            for other in self._values[name].by_key
            if words <= set(stem(other).split())
        ]
        if len(found) == 1:
            return {name: self._values[name].by_key[other] for name, other in found}
        return self._one_kind(key.split()[-1:], found)

    def _one_kind(self, wordings: list[str], candidates: list[tuple[str, str]]) -> Matches:
        """ "Tents" are the 2P Tent and the 4P Tent, unless there are also Tent Pegs. Categories come first."""
        goods = [pair for pair in candidates if self._vocabulary.is_about_products(pair[0])]
        goods = [pair for pair in goods if self._is_party_or_category(pair[0])] or goods
        goods = [pair for pair in goods if not self._vocabulary.is_a([pair[0]], "brand", "supplier")]
        dimensions, endings = {name for name, _ in goods}, tuple(f" {stem(wording)}" for wording in wordings)
        if len(dimensions) != 1 or not 1 < len(goods) <= _MOST_OF_A_KIND:
            return {}
        spellings = [value for name, key in goods for value in self._values[name].by_key[key]]
        is_each = all(
            any(f" {singular_key(text)}".endswith(endings) for text in (value, _DETAILS.sub("", value)))
            for value in spellings
        )
        return {dimensions.pop(): spellings} if is_each else {}

    def closest(self, key: str) -> str | None:
        """Only to suggest."""
        close = (values.closest(key) for name, values in self._values.items() if self.is_primary(name))
        return next(filter(None, close), None)

    def _by_other_name(self, key: str, dimension: str) -> list[str]:
        values = self._values[dimension]
        is_wider = key in SAME_THING["online"] and any(map(values.exactly, _OTHER_WAYS_ONLINE))
        return [] if is_wider else values.by_other_name(key, dimension)

    def _by_initials(self, typed: str) -> list[tuple[str, str]]:
        if not (typed.isupper() and 2 <= len(typed) <= 5):
            return []
        return [
            (name, key)
            for name, values in self._values.items()
            if self.is_small(name)
            for key in values.by_key
            if "".join(word[0] for word in key.split() if word != "and") == typed.lower().replace("&", "")
        ]

    def _by_part(self, key: str) -> list[tuple[str, str]]:
        if len(key) < 3 or key.isdigit():
            return []
        return [
            (name, other)
            for name, values in self._values.items()
            # Among thousands of titles almost any word occurs, so there it takes two.
            if " " in key or self._is_party_or_category(name) or len(values.by_key) <= 200
            for other in values.containing(key, (_MOST_OFFERED if self._is_party(name) else _MOST_OF_A_KIND) + 1)
        ]

    def _with_compounds(self, key: str, parts: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """ "Plants" are not just Outdoor Plants, if there are also Houseplants."""
        names = [name for name in dict(parts) if self.is_small(name) and not self._is_party(name)]
        longer = [
            (name, other) for name in names for other in self._values[name].by_key if stem(other).endswith(stem(key))
        ]
        return list(dict.fromkeys(parts + longer))

    def _may_be_its_trade(self, key: str, name: str, whole: str) -> bool:
        """ "Paper" is not International Paper, though a person goes by a last name."""
        sql = self._vocabulary.semantics.dimensions[name].sql.lower()
        is_company = self._vocabulary.is_a([name], "customer") and "||" not in sql and "concat" not in sql
        is_company |= self._vocabulary.is_a([name], "supplier", "brand", "publisher", "manufacturer", "shipper")
        is_company |= self._vocabulary.is_a([name], "store") and key != singular(key)
        return is_company and " " not in key and singular(whole.removeprefix("the ").split()[0]) != singular(key)

    def _is_chance_likeness(self, key: str, name: str, whole: str) -> bool:
        """ "Calls" are not Will Call, "root beers" not the Bulldog Root Beer Co, and "lab" is no status In Lab."""
        is_a_kind = self._vocabulary.is_about_products(name) and f" {stem(whole)}".endswith(f" {stem(key)}")
        is_made_plural = key != stem(key) and f" {key} " not in f" {whole} "
        is_inside = not (is_a_kind or stem(whole).startswith(stem(key)) or self._vocabulary.is_a([name], "product"))
        return name.endswith(("description", "status")) or (is_made_plural and is_inside)

    def _by_slip(self, key: str) -> list[tuple[str, str]]:
        is_plural = stem(key) != key  # as goods may be
        whole = [
            (name, other)
            for name, values in self._values.items()
            for other in values.resembling(key)
            or (values.resembling(stem(key)) if is_plural and not self._is_party(name) else ())
        ]
        if whole or " " in key or len(key) < 7:
            return whole
        kinds = (name for name in self._values if self.is_small(name) and not self._is_party(name))
        words = ((name, other, word) for name in kinds for other in self._values[name].by_key for word in other.split())
        return [(name, other) for name, other, word in words if is_slip(key, word) and not is_other_form(key, word)]

    def is_primary(self, name: str) -> bool:
        return not self._vocabulary.semantics.dimensions[name].only_when_named

    def _is_party_or_category(self, name: str) -> bool:
        is_category = self.is_small(name) and not self._vocabulary.is_a([name], "product")
        return is_category or self._is_party(name)

    def _is_party(self, name: str) -> bool:
        return self._vocabulary.is_a([name], "customer", "rep")
