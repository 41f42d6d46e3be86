"""Names that say one thing or another by their column's type, or by the columns beside them."""

import re
from collections.abc import Sequence

from salesagent.database.catalog import Column
from salesagent.semantics.inference.paraphrases import Words

# A web shop's export has a row for each line, under the order's "name".
_IN_A_SHOP_EXPORT: dict[Words, Words] = {
    ("name",): ("order", "number"),
    ("order", "name"): ("order", "number"),
    ("line", "item", "name"): ("product", "name"),
    ("line", "item", "price"): ("line", "item", "unit", "price"),
    ("line", "item", "discount"): ("line", "item", "discount", "amount"),
    ("billing", "name"): ("customer", "name"),
}


def by_their_neighbours(columns: Sequence[Column], names: list[Words]) -> list[Words]:
    if sum("country" in words for words in names) == 1:  # beside a country's name, it is the country's region
        names = [("country",) if words == ("country", "region") else words for words in names]
    has_city = any("city" in words for words in names)
    names = [_of_one(column, words, has_city=has_city) for column, words in zip(columns, names, strict=True)]
    if ("line", "item", "price") in names and not {("name",), ("order", "name")}.isdisjoint(names):
        names = [_IN_A_SHOP_EXPORT.get(words, words) for words in names]
    return names


def _of_one(column: Column, words: Words, *, has_city: bool) -> Words:
    name = column.name.lower()
    if has_city and re.fullmatch("estado|st|(..)?stat", name) and not words[1:]:  # a place, and no status
        return ("state",)
    if column.kind == "text" and name.endswith("dsc"):
        return (*words[:-1], "description")
    return ("revision", *words[1:]) if re.fullmatch("rev_?(no|num|nr)", name) else words
