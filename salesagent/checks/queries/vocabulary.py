"""What the name of a column or a table says about it."""

from functools import cache

from salesagent.checks.queries.model import Ref, Source
from salesagent.database.catalog import Table
from salesagent.database.dialect import words
from salesagent.database.sensitive import is_personal_name, is_personal_value
from salesagent.semantics.inference.naming import (
    CONCEPTS,
    KEY_WORDS,
    concept_of,
    names_a_key,
    plain_words,
    stem_of,
    table_words,
)

CURRENCY_WORDS = "usd eur gbp chf jpy cad aud inr cny sek nok dkk dollar euro base reporting converted home functional"
_TIME_WORDS = words("date time day week month quarter year period at on epoch")
_NAME_WORDS = words("name first last full company contact display title email")
_PIECES = words(f"tbl dim fct fx exchange rate to per name line disc pct prc {CURRENCY_WORDS}").union(
    _TIME_WORDS - {"at", "on"}, KEY_WORDS, *CONCEPTS.values()
)


@cache
def words_of(name: str) -> tuple[str, ...]:
    """Also of a name whose capitals the engine has folded away, such as `tblinvoice` and `fxrate`."""
    return plain_words(" ".join(piece for word in plain_words(name) for piece in _pieces(word) or [word]))


def _pieces(word: str) -> list[str]:
    if word in _PIECES:
        return [word]
    heads = (word[:cut] for cut in range(2, min(len(word), 15)) if word[:cut] in _PIECES)
    return next(([head, *rest] for head in heads if (rest := _pieces(word[len(head) :]))), [])


def says(name: str, any_of: str) -> bool:
    return not words(any_of).isdisjoint(words_of(name))


def stem(name: str) -> tuple[str, ...]:
    """`customer` for `CustomerID`."""
    return stem_of(words_of(name))


def is_key_name(name: str) -> bool:
    return names_a_key(words_of(name))


def subject(table: Table) -> tuple[str, ...]:
    """What one row is: `order` for `tbl_order_headers`."""
    found = table_words(" ".join(words_of(table.name)))
    return tuple(word for word in found if word != "header") or found


def concept(table: Table | None) -> str | None:
    """Such as `customer` for a table of clients."""
    return concept_of(subject(table)) if table and not _holds_lines(table) else None


def is_own_key(table: Table, name: str) -> bool:
    """Whether the column is what other tables refer to this one by. Without a declared key, going by the names."""
    if table.primary_key:
        return table.has_key_within([name])
    is_named_after_table = stem(name) in ((), subject(table), subject(table)[-1:])
    is_first = name == table.columns[0].name and is_key_name(name) and not _holds_lines(table)
    return is_named_after_table or (is_first and concept_of(stem(name)) in (None, concept(table)))


def is_own_name(ref: Ref) -> bool:
    """Whether people tell the table's rows apart by this column: `product_name`, but not `category_name`."""
    about = subject(ref.source.table) if ref.source.table else ()
    return set(stem(ref.name)) <= {*about, *_NAME_WORDS}


def _holds_lines(table: Table) -> bool:
    return len(subject(table)) > 1 and subject(table)[-1] in ("line", "item", "detail")


def has_quantity(source: Source) -> bool:
    return any(says(name, "quantity") or words_of(name)[-1:] == ("unit",) for name in source.names)


def is_per_unit(name: str) -> bool:
    return says(name, "price cost rate percent weight") and not says(name, "total shipping freight extended")


def is_exchange_rate(name: str) -> bool:
    is_to_currency = says(name, "per to") and says(name, CURRENCY_WORDS)
    is_other_rate = says(name, "tax vat discount commission interest margin")
    return is_to_currency or (says(name, "rate fx exchange conversion factor kurs") and not is_other_rate)


def is_about_time(ref: Ref) -> bool:
    is_dated = ref.stored is not None and ref.stored.kind == "date"
    return is_dated or says(ref.name, "date") or not _TIME_WORDS.isdisjoint(stem(ref.name)[-1:])


def may_quote(ref: Ref, value: object) -> bool:
    """Whether a message, which goes to a model, may hold this value of a column."""
    return not is_personal_name(ref.name) and not is_personal_value(str(value))
