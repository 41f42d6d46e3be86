"""The readable name of a customer, a product or the like, among its columns."""

import re

from salesagent.semantics.inference.naming import concept_of
from salesagent.semantics.inference.survey import Field

Label = tuple[str, list[Field]]  # its SQL, and the columns that it is made of

_WHOLE_NAMES = (
    "name",
    "full name",
    "display name",
    "english name",
    "business name",
    "trading name",
    "legal name",
    "nickname",
)
_WORDS = re.compile(r"(^|\s)[^\W\d_]{3,}($|[\s,'-])")
_CODE = re.compile(r"[A-Z_/.#-]*\d[A-Z\d_/.-]*")
_NO_LABELS = (
    "country region state city town county category type group class address street note comment url contact manager "
    "date time month day color colour size first last"
)
_LAST_RESORTS = ("title", "label", "description", "sku", "code", "key")


def label_of(items: list[Field], table_words: tuple[str, ...] = ()) -> Label | None:
    texts = [item for item in items if item.column.kind == "text" and (item.values or not item.sample)]
    if any(item.has("title") for item in texts):
        texts = [item for item in texts if not _is_slug(item)]
    by_words: dict[str, Field] = {}
    # A contact is not the customer, and a "name" that is the table's key is a code.
    for item in sorted(texts, key=lambda f: (f.has("contact"), f.column.name in f.place.table.primary_key)):
        words = [word for word in item.words if word not in table_words and not _says_what_it_is(word, table_words)]
        is_sku = not words and item.has("sku")  # a code, though it is a word for a product
        by_words.setdefault("sku" if is_sku else " ".join(words).removesuffix(" 1"), item)

    def called(*names: str) -> Field | None:
        return next(filter(None, map(by_words.get, names)), None)

    first = called("first name", "first", "billing first name")
    last = called("last name", "last", "family name", "billing last name")
    is_a_login = (named_so := called("name")) and named_so.has("user")
    is_a_code = named_so and holds_codes(named_so)
    whole = called(*_WHOLE_NAMES[bool(is_a_login or is_a_code) :], "name")
    if last and whole and not first and not any(" " in str(value) for value in whole.values[:3]):
        first, whole = whole, None  # a name beside a surname
    if first and whole and not last and not any(" " in str(value) for value in whole.values[:3]):
        last, whole = whole, None  # a nom beside a prenom
    if first and last and not (whole and len(whole.values) == len(whole.sample) and not whole.has("user")):
        return f"trim(coalesce({first.sql}, '') || ' ' || coalesce({last.sql}, ''))", [first, last]
    like_table, described = called(""), called(*_LAST_RESORTS[:3])
    if not (
        like_table and described and 1.3 * like_table.variety < described.variety and not like_table.has("product")
    ):
        whole = whole or like_table  # but a part's "material" tells fewer apart than its description does
    whole = whole or next((f for f in texts if f.words == ("entity", "id") and _holds_full_names(f)), None)
    make, model = called("make"), called("model")
    if not whole and make and model:
        return f"{make.sql} || ' ' || {model.sql}", []
    named = [
        item
        for item in texts
        if item.words and item.words[-1].endswith("name") and item.variety > 0.7 and not item.is_personal
    ]
    named = [item for item in named if not item.has("country region state city category")]
    best = (
        whole or called(*_LAST_RESORTS[:3]) or (named[0] if len(named) == 1 and table_words else called(*_LAST_RESORTS))
    )
    return (best.sql, [best]) if best else None


def _holds_full_names(item: Field) -> bool:
    """As NetSuite's entityid does."""
    return all(" " in str(value) for value in item.values)


def wordy_column(items: list[Field]) -> Field | None:
    """Under any name, such as trading_as: the first column that has other words for nearly every row."""
    for item in (item for item in items if item.column.kind == "text" and not (item.is_key or item.is_personal)):
        worded = [value for value in map(str, item.values) if _WORDS.search(value) and len(value) <= 80]
        is_apart = item.variety > 0.9 or (item.words[-1:] == ("name",) and item.variety > 0.03)
        is_filled = len(worded) > max(2, 0.8 * len(item.sample))
        if is_apart and is_filled and not item.has(_NO_LABELS):
            return item
    return None


def holds_codes(item: Field) -> bool:
    """Such as 0000100450 or ST-5050, whatever the column is called."""
    return bool(item.values) and all(_CODE.fullmatch(str(value)) for value in item.values)


def name_for_codes(code: Field, others: list[Field]) -> Field | None:
    """The column of words that goes one to one with the codes. A rep's territory does too, but is named as one."""
    enough = holds_codes(code) and 4 < len(set(code.values)) < len(code.values) / 3
    worded = (item for item in others if enough and item.column.kind == "text" and not item.is_personal)
    named = (item for item in worded if item.values and all(_WORDS.search(str(value)) for value in item.values[:200]))
    named = (
        item for item in named if set(item.words) <= {*code.words, "name", "description", "label", "title", "text"}
    )
    return next((item for item in named if is_one_to_one(code, item)), None)


def keeps_its_name(key: Field, label: Field) -> bool:
    """If an id does not, grouping by both would split one customer in two."""
    return len(set(zip(key.sample, label.sample, strict=True))) <= 1.05 * len(set(key.sample))


def is_one_to_one(key: Field, label: Field) -> bool:
    return keeps_its_name(key, label) and keeps_its_name(label, key)


def is_only_a_code(label: Label | None) -> bool:
    return not label or any(item.is_key or item.has("sku") for item in label[1])


def _is_slug(item: Field) -> bool:
    """Such as earl-grey."""
    return item.has("name") and all(re.fullmatch(r"[a-z\d-]+", str(value)) for value in item.values)


def _says_what_it_is(word: str, table_words: tuple[str, ...]) -> bool:
    """As "client" does in a table of customers, and "vendor" does not in one of products."""
    concept, own = concept_of((word,)), concept_of(table_words)
    return concept not in (None, "date") and (own != "product" or concept == own)
