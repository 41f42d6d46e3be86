"""Brings names of any style to the same plain words: `ORDQTY`, `order_qty` and `Menge` all say quantity."""

import re
from functools import cache

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.lexicon import CANONICAL, KNOWN, PHRASES, PIECES, TABLE_AFFIXES
from salesagent.semantics.inference.translations import TRANSLATIONS
from salesagent.spelling import name_words, simplify, singular

_ENDINGS = "description master name type code category group status country state price cost ref date flag flg".split()
_NO_LINES = re.compile(r"(air|base|dead|disci|gaso|guide|head|hot|off|on|out|pipe|time|under|land|help|product)p?line")
# Product2Id, a CRM's mark on a custom field, and what a sync tool wraps round a parent's name.
_MARKS = r"(?<=[a-z]{4})(\d(?=Id$)|_2(?=_id$))|__c$|(?<=\w{4})_c$|^_airbyte_(?=\w+_hashid$)|hash(?=id$)"
_TYPE_MARKS = "str|txt|cur|dbl|sng|lng|int|dtm|dat|bln|byt|ysn"  # as Access users begin a name
_UNDOING = re.compile(
    r"(?<!un)(?<!non)(cancellation|cancell?ed|cancel(?!l?[aeio])|voided|(?<![aeo])void(?!ab)|deleted)"
)
_WHOLE_WORDS = word_set("end odd inn ant app")  # which are not "extended" or "ordered" with letters left out
_ENDS = {"from": "origin ", "to": "destination "}
_NO_MODULES = word_set("rep web pos car job po old tmp bak")
_ENDS_IN_ID_ANYWAY = re.compile(r".*(aid|oid|uid|lid|pid|cid|brid|grid|chid|mid|vid)|.{0,2}id")

CURRENCY_WORDS = word_set(
    "usd eur gbp cad aud nzd chf jpy inr sek nok dkk pln czk huf zar mxn brl sgd hkd aed cny kes myr thb idr ngn twd "
    "krw vnd clp ghs ugx tzs egp qar kwd pkr lkr bdt isk ils"
)
KEY_WORDS = word_set("id key code number ref uuid entry")
CONCEPTS = {
    "customer": word_set("""
        customer client buyer account purchaser shopper member user guest patron subscriber dealer reseller retailer
        partner stockist traveller traveler passenger patient student tenant company organisation organization
        renter hirer household advertiser motorist donor policyholder payer pupil learner sponsor importer
        exhibitor licensee depositor
    """),
    "rep": word_set(
        "rep salesperson employee staff agent representative seller owner cashier associate consultant "
        "waiter stylist therapist advisor adviser broker ae"
    ),
    "product": word_set("product item sku article good merchandise part material service"),
    "store": word_set("store shop outlet branch site"),
    "supplier": word_set("supplier vendor"),
    "order": word_set(
        "order invoice sale transaction receipt deal booking purchase ticket bill opportunity reservation document "
        "appointment visit"
    ),
    "date": word_set("date calendar day time period month"),
}
# Tables of people of any kind. The key that leads to one may say more than its name.
PEOPLE = word_set("user member partner person contact party account company")
# What a trade calls its products, where nothing is called a product.
WARES = word_set("""
    course workshop wine beer dish meal drink book album game plan package tour trip treatment procedure lesson program
    programme event show film movie vehicle car equipment medicine drug flavor flavour menu policy excursion activity
    appliance
""")
PIECES_OF_BUSINESS = word_set(
    "job rental hire project enrolment enrollment ride repair consultation session stay lesson"
)
DEALS = word_set("deal opportunity")
THINGS = ("customer", "rep", "product", "store", "supplier")


@cache
def plain_words(name: str) -> tuple[str, ...]:
    name = re.sub(r"^(?i:pk|lk)_", "id_", re.sub(_MARKS, "", name))
    name = re.sub(r"^_+(?:pk|fk|kp|kf)_?(?=[A-Za-z]+_?(?i:id)$)|^c_(?=[A-Z][a-z])", "", name)  # as FileMaker users mark
    name = re.sub(r"^(CD|NM|DS|FL|TP|cd|nm|ds|fl|tp)_(\w{4,})$", r"\2_\1", name)  # in Brazil, the kind comes first
    name = re.sub(
        r"_(?i:lk|lkp|lu)$|(Ref_?|^)ListID$|Ref_?[vV]alue$", "_id", re.sub("Ref_?FullName$", "_name", name)
    )  # QuickBooks
    name = re.sub("(?i)^vends$|^vend(?=_(price|count|amount))", "sales", name)  # a VEND is a vendor
    name = re.sub(r"^(?i:ek)_(?=(?i:gesamt|summe|wert|netto))", "cost_", name)
    name = re.sub(r"^(?i:bk)(?=_)", "booking", name)  # at the end, it is a business key
    name = re.sub(r"^[bcdlopst](?=(type|group)$)", "", name)  # the line's ltype
    name = re.sub(r"^o(?=(date|status|total)$)", "order_", name)
    name = re.sub(r"^cur(?!\w*(?:Price|Cost|Am|Total|Rate|Value|Fee|Charge))([A-Z][A-Za-z]+)", r"\1Amount", name)
    name = re.sub(rf"^(?:[A-Z][A-Za-z]+_)?(?:{_TYPE_MARKS})(?=[A-Z][A-Za-z])", "", name)
    name = re.sub(r"\d+(\.\d+)? ?%", " ", name)  # "Tax 5%" holds the tax, and not its rate
    name = name.replace("%", " percent ").replace("#", " number ")
    unaccented = "".join(simplify(letter).upper() if letter.isupper() else simplify(letter) for letter in name)
    found = [_in_full(piece) for word in name_words(unaccented) for piece in _split(word) or _in_threes(word)]
    if "cst" in found:  # CST_NO is a customer's, and UNIT_CST a cost
        found[found.index("cst")] = "customer" if set(found) & (KEY_WORDS | {"name", "type"}) else "cost"
    text = re.sub(r"sale (?=rep(resentative)?\b)", "", " ".join(found).replace("sale person", "salesperson"))
    text = re.sub(r"^(name|type|date) of (?:the )?(.+)", r"\2 \1", re.sub(r"(?<=.) (en|eng)$", "", text))
    text = re.sub(r"^(from|to) (?=(city|country|port|airport|station|depot)\b)", lambda m: _ENDS[m[1]], text)
    text = {"f name": "first name", "l name": "last name"}.get(text, text)
    for written, meant in PHRASES.items():
        text = f" {text} ".replace(f" {written} ", f" {meant} ")
    return tuple(text.split())


def table_words(name: str) -> tuple[str, ...]:
    name = re.sub(
        r"^(?i:pc|pr|px|so|cd|dt|no|nm|fn|ts|mo|ln|ea|rs|sk)_(?=[A-Za-z]{3,}s$)|^(?i:bk)_(?!(?i:h(ea)?de?r|line|detail|item))",
        "",
        name,
    )  # a firm's initials
    name = re.sub(
        r"^(?:tbl(?=[a-z]{4})|(?:ar|ic|oe|ap|in|im)(?=(?:cust|item|vend)(?:omers?|ors?|s)?$))", "", name, flags=re.I
    )
    found = plain_words(re.sub(r"^.+\$(?=.)|(?<=[a-z]{4})\d$|(?<=product)_2$", "", name))  # Acme Ltd$Item, and Product2
    found = tuple("header" if word == "head" else word for word in found)
    found = (*found[:-1], "history") if name.lower().endswith("hst") else found  # and no Canadian tax
    own = tuple(dict.fromkeys(word for word in found if word not in TABLE_AFFIXES)) or found
    # The crm_ of crm_teams names a module.
    has_prefix = len(own) > 1 and len(own[0]) <= 3 and own[0] not in KNOWN | _NO_MODULES
    return own[has_prefix:]


def without_prefix(names: list[tuple[str, ...]], table: str) -> list[tuple[str, ...]]:
    """The l_ of l_quantity, or the sal_ of sal_depot beside a cus_code, says only which table it is in."""
    firsts = [words[0] for words in names if len(words) > 1]
    first = max(firsts, key=firsts.count, default="")
    is_everywhere = firsts.count(first) == len(names) and len(first) <= 3
    is_a_word = is_understood((first,)) or first in table_words(table)
    is_short_for_it = len(first) <= 4 and not is_a_word and _is_within(first, table.lower())
    is_a_namespace = first in ("property", "attribute", "field")  # as a sync tool writes the columns of a CRM
    is_usual = (is_short_for_it or is_a_namespace) and 2 * firsts.count(first) >= len(names)
    if firsts.count(first) > 2 and (is_everywhere or is_usual):
        return [words[1:] if words[1:] and words[0] == first else words for words in names]
    return names


def names_a_key(words: tuple[str, ...]) -> bool:
    return not KEY_WORDS.isdisjoint(words[-1:]) or words[:1] == ("id",)


def is_retired(words: tuple[str, ...]) -> bool:
    """As an amount_old_do_not_use is."""
    return bool(re.search(r"do not use|dont use|deprecated|obsolete|unused", " ".join(words)))


def stem_of(words: tuple[str, ...]) -> tuple[str, ...]:
    """Without "id" and the like."""
    return tuple(word for word in words if word not in KEY_WORDS)


def is_understood(words: tuple[str, ...]) -> bool:
    return any(word in KNOWN or concept_of((word,)) for word in words)


def concept_of(words: tuple[str, ...]) -> str | None:
    """What kind of thing these words name. The last one decides: a customer type is no customer."""
    if words[-2:] in (("sale", "team"), ("account", "manager"), ("account", "executive")):
        return "rep"
    if words[:1] in (("client",), ("customer",)) and words[1:] == ("corporation",):
        return "customer"
    if words in (("sold", "to"), ("billed", "to"), ("invoiced", "to")):
        return "customer"
    if words[-1:] == ("by",) and words[-2:-1] in (("sold",), ("taken",), ("served",), ("handled",), ("written",)):
        return "rep"
    last = next(
        (word for word in reversed(words) if word not in ("header", "info", "list", "location", "person")), None
    )
    return next((concept for concept, names in CONCEPTS.items() if last in names), None)


@cache
def _in_full(word: str) -> str:
    stem = word if word in CURRENCY_WORDS else singular(word)
    if known := CANONICAL.get(word) or CANONICAL.get(stem) or TRANSLATIONS.get(word) or TRANSLATIONS.get(stem):
        return known
    if (
        stem in KNOWN
        or stem in CURRENCY_WORDS
        or len(word) < 3
        or word in TABLE_AFFIXES
        or word in _WHOLE_WORDS
        or word == "cst"
    ):
        return stem
    if len(stem) > 5 and len(cut_short := [full for full in KNOWN if full.startswith(stem)]) == 1:
        return stem if cut_short[0].endswith(("ed", "er", "ing")) else cut_short[0]  # DESCRIPT, but not "deliver"
    # FRT, GRP and TYP: a known word with letters left out. With a vowel inside, it may be a word itself.
    has_vowels = bool(set(word[1:]) & set("aeiou"))
    fitting = [] if has_vowels else [full for full in KNOWN if full[0] == word[0] and _is_within(word, full)]
    ending_alike = [full for full in fitting if full[-1] == word[-1]]
    return min(
        ending_alike or fitting,
        key=lambda full: (len(set(full) - set(word) - set("aeiough")), len(full), full),
        default=stem,
    )


def _in_threes(word: str) -> list[str]:
    """Old systems join abbreviations of three letters, as in INVHDR and UNTPRC."""
    if not word.isalpha() or len(word) not in (5, 6, 8, 9) or _in_full(word) in KNOWN:
        return [word]
    if len(word) in (5, 8) and re.search("[aeiou](..s|.ch|.th|.so)$", word):  # calls, match and width are English
        return [word]
    pieces = re.findall("...?", word)
    known = [piece in CANONICAL or piece in TABLE_AFFIXES or piece in ("tax", "cst", "unt") for piece in pieces]
    are_short = all(is_known or set(piece).isdisjoint("aeiouy") for piece, is_known in zip(pieces, known, strict=True))
    return pieces if any(known) and are_short else [word]


def _is_within(letters: str, word: str) -> bool:
    rest = iter(word)
    return all(letter in rest for letter in letters)


@cache
def _split(word: str) -> list[str] | None:
    """Into known pieces, as few as can be."""
    if word in PIECES or word in CANONICAL or singular(word) in PIECES:
        return [word]
    if (
        word.startswith("is")
        and (word[2:] in KNOWN | {"quote", "estimate", "draft", "test"} or word[2:] in CANONICAL)
        and len(word) > 5
    ):
        return ["is", word[2:]]
    if len(parts := list(filter(None, _UNDOING.split(word)))) > 1:  # it must not be missed, whatever is beside it
        return [piece for part in parts for piece in _split(part) or [part]]
    cuts = range(2, len(word) - 1) if len(word) <= 40 else ()
    ways = [[word[:cut], *rest] for cut in reversed(cuts) if word[:cut] in PIECES and (rest := _split(word[cut:]))]
    ways = [way for way in ways if singular(way[-1]) != "per" and way[-1] not in ("rs", "ort", "ea")]  # as in report
    joined = [cut for cut in cuts if cut > 4 and word[cut] == "s" and word[:cut] in CANONICAL]  # korting-s-bedrag
    ways += [[word[:cut], *rest] for cut in joined if (rest := _split(word[cut + 1 :]))]
    ending = next((end for end in _ENDINGS if word.endswith(end) and len(word) - len(end) >= 4 - (end == "name")), None)
    ending = None if word.endswith(("idate", "modate")) else ending  # a candidate
    ending = ending or ("line" if re.fullmatch(r"\w{5,}line", word) and not _NO_LINES.fullmatch(word) else None)
    ending = ending or ("log" if re.fullmatch(r"\w{6,}log", word) and not word.endswith("alog") else None)
    ending = ending or ("id" if word.endswith("id") and not _ENDS_IN_ID_ANYWAY.fullmatch(word) else None)
    return min(ways, key=len, default=[word.removesuffix(ending), ending] if ending else None)
