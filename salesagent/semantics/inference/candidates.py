"""What sales may be split by: which columns qualify, and which of them gets each short name."""

import re
from collections import Counter
from dataclasses import dataclass, field

from salesagent.database.dialect import words as word_set
from salesagent.database.sensitive import is_personal_value
from salesagent.semantics.inference.naming import THINGS, concept_of, is_understood, plain_words
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.inference.verdicts import are_statuses
from salesagent.semantics.model import Dimension
from salesagent.semantics.places import STATES
from salesagent.spelling import name_words, simplify, singular, unused_name

GEOGRAPHY = word_set("country region state city territory province county nation continent zone")
_VAGUE = word_set("type status title group class code description level kind size method mode line")
# A name that ends in one of these also goes by it alone: "main category" is "category".
HEADS = GEOGRAPHY | word_set("category subcategory channel segment brand method status currency mode tier")
_MEASURED = word_set("discount tax price cost revenue profit margin unit quantity shipping payment stock target value")
_STAND_ALONE = word_set("""
    source location industry sector occasion platform campaign venue department genre style collection format color
    colour office district division
""")
ADDRESS_ROLES = word_set("ship shipping billing bill delivery destination postal")
_PAID_HOW = (("paid", "by"), ("paid", "with"), ("paid", "via"), ("how", "paid"))
_SOLD = word_set("sold placed booked ordered taken")
_GRAINS = word_set("day week month quarter year")
NOT_DIMENSIONS = (
    "comment note info remark url slug permalink photo picture image path website hash year month quarter week "
    "day date time edited modified updated etl meta qualified guid rowguid"
)
_RANGE = re.compile(r"\d\d? ?- ?\d\d?\d?|\d+\+|< ?\d+")  # as of ages
_TWO_YEARS = re.compile(r"(20)?\d\d[/-](20)?\d\d")
_LEGAL_FORM = re.compile(r"\b(ltd|limited|inc|llc|llp|plc|corp|co|gmbh|ag|bv|sa|srl|pty|group|partners)\b\.?$", re.I)


@dataclass
class Candidate:
    base: str  # "country"
    owner: str  # "customer"
    dimension: Dimension
    place: Place
    is_side: bool = False  # of something that a sale is not usually described by, such as a supplier
    is_thing: bool = False
    synonyms: list[str] = field(default_factory=list)
    short_names: list[str] = field(default_factory=list)  # synonyms, unless something else goes by them
    name: str = ""


def short_names(words: tuple[str, ...], place: Place) -> list[str]:
    """A client_industry is an industry, and a course_title a course."""
    is_owned = concept_of(words[:1]) in ("customer", "product", "store", "order") or words[0] in place.words
    is_owned |= words[:2] == ("credit", "card") and len(words) > 2
    is_padded = words[-1] in ("title", "label", "description", "area", "used")
    names = [words[1:]] * is_owned + [words[:-1]] * is_padded + [words[-1:]] * (words[-1] in _STAND_ALONE)
    return [
        " ".join(name) for name in names if name and " ".join(name) not in _VAGUE | _MEASURED and not concept_of(name)
    ]


def are_companies(label: list[Field]) -> bool:
    if len(label) != 1:
        return False
    with_legal_form = sum(bool(_LEGAL_FORM.search(str(value))) for value in label[0].values)
    return label[0].has("company organization organisation business firm") or 5 * with_legal_form > len(label[0].values)


def also_called(name: str) -> list[str]:
    """People also use the database's own word, such as Bundesland."""
    words, written = plain_words(name), name_words(simplify(name))
    is_translated = name.isalpha() and len(name_words(name)) == 1 and words != tuple(map(singular, written))
    written = ["city"] if words == ("town",) else written * is_translated
    is_a_way_to_pay = words in (("payment",), ("tender",), ("tender", "type")) or words in _PAID_HOW
    return written + ["payment method"] * is_a_way_to_pay + ["channel"] * (words[1:] == ("via",) and words[0] in _SOLD)


def holds_states(item: Field) -> bool:
    """Such as OH and TX, under a name like ST."""
    values = {str(value).lower() for value in item.values}
    return item.stem[-1:] == ("st",) and values <= STATES.keys()


def holds_statuses(item: Field) -> bool:
    return are_statuses(item.values) and not any(other.words == ("status",) for other in item.place.fields)


def name_them(candidates: list[Candidate]) -> dict[str, Dimension]:
    """The only country that describes a sale is "country". Two are each named for their owner, and share the word."""
    usual = [candidate.base for candidate in candidates if not candidate.is_side]
    bases = Counter(usual)
    claimed = {
        word for candidate in candidates if not candidate.is_side for word in (candidate.base, *candidate.synonyms)
    }
    named: dict[str, Dimension] = {}
    for candidate in sorted(candidates, key=lambda candidate: candidate.is_side):
        base, head = candidate.base, candidate.base.split()[-1]
        full = " ".join(dict.fromkeys(f"{candidate.owner} {base}".split()))
        if candidate.is_side:
            is_a_sales_own = candidate.owner == "order" and " " not in base and not is_understood((base,))
            name, synonyms = full, [base] * ((candidate.is_thing or is_a_sales_own) and not bases[base])
            candidate.synonyms = [word for word in candidate.synonyms if word not in claimed]
        else:
            name = base if bases[base] == 1 and base not in _VAGUE else full
            if name == base and bases[base] > 1 and not candidate.is_thing:
                # Holding the short name, it would win over its rivals without a question being asked.
                name = f"{' '.join(candidate.place.words) if candidate.place.words != (base,) else 'own'} {base}"
            synonyms = [full, base, head if head in HEADS and not (bases[head] or "tax" in base.split()) else ""]
            synonyms += [word for word in candidate.short_names if word not in claimed | _GRAINS]
        if name.replace(" ", "_") in named:  # the table that it hangs on tells two of one name apart
            whose = candidate.place.parent if candidate.place.words[-1] in base.split() else candidate.place
            name = " ".join(dict.fromkeys([*(whose.words if whose else ()), *name.split()]))
        candidate.name = unused_name(name.replace("sale ", "sales "), named.keys() | _GRAINS | {"order"})
        candidate.dimension.only_when_named = candidate.is_side
        if any(_is_the_sales_own(other, candidate) for other in candidates):
            synonyms, candidate.synonyms, candidate.dimension.only_when_named = [], [], True
        candidate.dimension.synonyms = [
            s for s in dict.fromkeys(synonyms + candidate.synonyms) if s and s != name and "by" not in s.split()
        ]
        named[candidate.name] = candidate.dimension
    return named


def _is_the_sales_own(one: Candidate, other: Candidate) -> bool:
    """A sale that has a territory is meant by that one, and not by its customer's or its rep's."""
    parent, their_parent = one.place.parent, other.place.parent
    is_direct = parent and (parent.concept == "order" or not parent.parent)
    is_indirect = their_parent and their_parent.concept in ("customer", "rep") and other.place.alias
    is_plain = set(one.place.role) <= set(one.place.words) and one.place.concept not in THINGS
    return bool(
        one.place.table is other.place.table and one.base == other.base and is_direct and is_indirect and is_plain
    )


def is_category(item: Field) -> bool:
    is_id = item.is_key and not (item.has("code number") and item.variety < (0.9 if item.has("category") else 0.5))
    if item.column.kind != "text" or item.is_personal or item.has(NOT_DIMENSIONS) or is_id:
        return False
    texts = {value for value in item.values if isinstance(value, str)}
    numbers = [text for text in texts if re.fullmatch(r"[\W\d]+|\d{4}-\d\d-\d\d.*", text)]
    if any(text.startswith(('{"', '["', "[{")) for text in texts):
        return False
    if item.has("page") and any("/" in text or "." in text for text in texts):
        return False
    numbers = [t for t in numbers if not (_RANGE.fullmatch(t) or (item.has("season") and _TWO_YEARS.fullmatch(t)))]
    personal = list(filter(is_personal_value, texts))
    return 2 * len(numbers) < len(texts) and 4 * len(personal) < len(texts) and max(map(len, texts)) <= 120


def has_many_values(item: Field) -> bool:
    return item.variety > 0.5 and len(item.values) > 200
