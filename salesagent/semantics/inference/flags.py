"""Reads the columns that mark a row, with a yes or with a date, as cancelled or as no sale."""

import re
from collections import Counter

from salesagent.database.dialect import words as word_set
from salesagent.formatting import ISO_DAY
from salesagent.semantics.inference.roles import role_of
from salesagent.semantics.inference.survey import Field
from salesagent.semantics.model import StandingFilter

CANCELLING = "cancelled cancel cancellation void voided reversed"
UNDOING = f"{CANCELLING} deleted test draft"
_OFFERS = word_set("quote quotation estimate proforma pro forma dummy duplicate")
_DOUBTFUL = word_set(
    "internal intercompany interco ic freight sample demo training exclude excluded ignore forecast budget"
)
_FELL_THROUGH = ("rejected", "declined", "lost", "withdrawn", "failed", "refused", "denied", "number show", "noshow")
_ACCEPTED = ("accepted", "acceptance", "checked out", "checkout", "confirmed", "won", "converted")
_OF_ANY_DATE = word_set("at on date time")
_OF_ANY_FLAG = word_set("is flag yn only mode order sale transaction from report reporting")
_NO = ("", "0", "0.0", "false", "f", "n", "no", "nein", "non", "nee", "nej")
_NEVER = re.compile(
    r"(0001|1753|1899|1900|1970|2999|9999)-?(01-?01|12-?3[01])|(01.01|3[01].12|12.3[01]).(1899|1900|9999)|(?i:null|none|n/a|-)$"
)
_TELLING = re.compile(
    r"quot|(?<!mo)del(?!i|a)|exclu[di]|canc|void|draft|an+ul|storn|dup|inact|ignor|remov|rvs|revers|ungult|loesch|losch",
    re.IGNORECASE,
)
_YES = {"1", "1.0", "-1", "true", "t", "y", "yes", "x", "j", "ja", "oui", "si"}


def is_filled(item: Field) -> str:
    """A column that may not be null has a stand-in for "never"."""
    text = f"CAST({item.sql} AS varchar)"
    condition = f"{text} NOT IN ('', '0', '0000-00-00', '0000-00-00 00:00:00')"
    if never := sorted({str(value)[:10] for value in item.values if _NEVER.match(str(value))}):
        condition += f" AND substr({text}, 1, 10) NOT IN ({', '.join(map(item.place.survey.dialect.literal, never))})"
    return condition


def is_yes_or_no(item: Field) -> bool:
    return spellings_of(item) <= {*_YES, *_NO}


def is_set(item: Field) -> str:
    return f"lower(trim(CAST({item.sql} AS varchar))) NOT IN {_NO}"


def is_ever_unset(item: Field) -> bool:
    return not spellings_of(item).isdisjoint(_NO)


def is_rarely_unset(item: Field) -> bool:
    return 4 * sum(str(value).strip().lower() in _NO for value in item.values) <= len(item.sample)


def says_undone(item: Field) -> bool:
    """A "del" that most rows have means delivered."""
    is_an_offer = bool(_own_words(item)) and _own_words(item) <= _OFFERS and not item.has("from")
    # A bill may be of an estimated meter reading.
    is_an_offer = is_an_offer and not (item.has("estimate") and _is_set_on_paid_rows(item))
    if (is_an_offer or item.words[-2:] == ("training", "mode")) and item.column.kind != "date":
        return is_yes_or_no(item)  # and no quote's number or date, which a sale may have too
    return item.has(UNDOING) or (set(item.words) - {"is", "flag", "yn"} == {"del"} and _is_rarely_set(item))


def says_replaced(item: Field) -> StandingFilter | None:
    """By a yes, a date, or the number of the order that took its place."""
    if not (item.has("superseded superceded") or item.words[:2] == ("replaced", "by")):
        return None
    condition = is_set(item) if is_yes_or_no(item) else is_filled(item)
    return _marked_by(item, condition)


def says_credit_note(item: Field) -> bool:
    """A bare is_credit may as well mean a sale on credit."""
    return _own_words(item) in ({"credit", "note"}, {"credit", "memo"}, {"cn"}) and is_yes_or_no(item)


def may_say_credit(item: Field) -> bool:
    is_a_flag = item.words[0] == "is" or (len(_own_words(item)) == 1 and item.has("flag yn") and _is_rarely_set(item))
    return item.has("credit return refund") and is_a_flag and not says_credit_note(item)


def free_of_charge(item: Field) -> str | None:
    """The condition for rows that were given away."""
    own = _own_words(item)
    if own in ({"billable"}, {"chargeable"}) and is_yes_or_no(item) and is_ever_unset(item):
        return f"NOT ({is_set(item)})"
    is_named_so = own in ({"foc"}, {"free"}, {"comp"}, {"comped"}, {"complimentary"}, {"gratis"}, {"freebie"})
    is_named_so |= own in ({"free", "good"}, {"free", "of", "charge"}, {"number", "charge"}, {"non", "billable"})
    return is_set(item) if is_named_so and _is_rarely_set(item) else None


def may_say_no_sale(item: Field) -> bool:
    """Such as is_internal. Some businesses count these rows."""
    own = _own_words(item)
    is_named_so = (bool(own) and own <= _DOUBTFUL) or own in ({"inter", "company"}, {"stock", "transfer"}, {"estimate"})
    return is_named_so and _is_rarely_set(item)


def may_say_it_fell_through(item: Field) -> bool:
    """A lost deal is no sale, but a hire whose tool was lost is one."""
    is_marked = _is_rarely_set(item) or (item.has("at on date") and 0 < len(item.values) < 0.4 * len(item.sample))
    return _event_of(item) in _FELL_THROUGH and is_marked


def without_a_date_of_acceptance(item: Field) -> StandingFilter | None:
    """Offers that came to nothing lie among the older rows too. An order that only waits is a recent one."""
    if not (_event_of(item) in _ACCEPTED and item.has("at on date time")):
        return None
    older = item.sample[: len(item.sample) // 2]
    if not 0.02 < sum(not value for value in older) / (len(older) or 1) < 0.8:
        return None
    unfilled = item.place.survey.dialect.not_true.format(is_filled(item))
    return StandingFilter(description=f"rows with no {item.column.name} don't count", exclude=unfilled)


def _event_of(item: Field) -> str:
    return " ".join(word for word in item.words if word in _own_words(item) - _OF_ANY_DATE)


def _marked_by(item: Field, condition: str) -> StandingFilter:
    return StandingFilter(description=f"rows marked by {item.column.name} don't count", exclude=condition)


def _is_set_on_paid_rows(item: Field) -> bool:
    pairs = (pair for f in item.place.fields if f.has("status") for pair in zip(item.sample, f.sample, strict=False))
    return any(str(mark).lower() in _YES and str(status).lower() == "paid" for mark, status in pairs)


def _own_words(item: Field) -> set[str]:
    return set(item.words) - _OF_ANY_FLAG - set(item.place.words)


def hints_at_no_sale(item: Field) -> StandingFilter | None:
    """A column of two short values, under a name that only holds a telling piece: DELFLG, or isquote."""
    if not _TELLING.search(item.column.name) or role_of(item) or item.is_key:
        return None
    counts = Counter(item.sample)
    if len(counts) != 2 or any(len(str(value)) > 5 for value in item.values):
        return None
    rarer, count = counts.most_common()[1]
    if (
        rarer is None
        or str(rarer).lower() in _NO
        or 4 * count > len(item.sample)
        or item.has("delivery delivered from source method has ha")
    ):
        return None
    condition = is_set(item) if is_yes_or_no(item) else f"{item.sql} = {item.place.survey.dialect.literal(rarer)}"
    return _marked_by(item, condition)


def is_a_cryptic_mark(item: Field) -> bool:
    """A few letters, such as VD or x_flag, that are set on few rows."""
    words = [word for word in item.words if word not in ("is", "flag", "yn")]
    is_short = len(words) == 1 and (len(words[0]) < 3 or set(words[0]).isdisjoint("aeiouy"))
    return is_short and not (item.is_key or role_of(item)) and _is_rarely_set(item)


def _is_rarely_set(item: Field) -> bool:
    marked = sum(str(value).strip().lower() in _YES for value in item.values)
    return is_yes_or_no(item) and 0 < marked <= 0.25 * len(item.sample)


def by_flag(item: Field) -> StandingFilter | None:
    """Whatever is not a no is a yes: beside N and Y, a C marks the document that cancels another."""
    if item.has("fee amount allowed can policy quantity count total day deadline until"):
        return None
    if item.has("reason by") or item.is_key:
        return _by_remark(item)
    spellings = spellings_of(item)
    is_coded = len(spellings) <= 4 and is_ever_unset(item) and all(len(text) == 1 for text in spellings - set(_NO))
    marks = [value for value in item.values if str(value).strip().lower() not in _NO]
    is_coded |= len(spellings) <= 3 and 0 < len(marks) < 0.4 * len(item.sample)  # VOID, or else nothing
    if item.column.kind == "date" or item.has("at on date time") or _holds_days(item):
        condition = is_filled(item)
    elif is_yes_or_no(item) or is_coded:
        condition = is_set(item)
    else:
        return None
    return _marked_by(item, condition)


def _holds_days(item: Field) -> bool:
    return bool(item.values) and all(ISO_DAY.match(str(value)) for value in item.values)


def _by_remark(item: Field) -> StandingFilter | None:
    """Who cancelled a row, or why, is filled in on just those rows, and may be all that marks them."""
    others = (other for other in item.place.fields if other is not item and not other.has("reason by"))
    is_alone = not any(other.has(f"{UNDOING} status state stage") for other in others)
    if not (
        (item.has("reason by") or item.words[1:] == ("code",))
        and is_alone
        and 0 < len(item.values) < 0.4 * len(item.sample)
    ):
        return None
    return StandingFilter(description=f"rows with a {item.column.name} don't count", exclude=is_filled(item))


def spellings_of(item: Field) -> set[str]:
    return {str(value).strip().lower() for value in item.values}
