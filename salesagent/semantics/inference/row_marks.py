"""Rows that are replaced, credited or only offered, where no status says so: by revision, sign or number."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median

from salesagent.semantics.inference import flags
from salesagent.semantics.inference.naming import concept_of
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.model import StandingFilter

_CREDITS = ("CN", "CRN", "CM")
_OFFERS = ("Q", "QT", "QU", "QUO", "QTE", "EST")
_PREFIX = re.compile(r"([A-Z]{1,3})([-/ _]?)\d")


def is_a_revision(item: Field) -> bool:
    return bool(
        re.fullmatch(r"(order_?)?(rev|revision|ver|version)_?(no|num|nr|nbr|number)?", item.column.name.lower())
    )


def earlier_revisions(place: Place) -> Iterator[tuple[Field, StandingFilter]]:
    """Of an order that has a row for each time that it was changed."""
    revision = next((f for f in place.fields if is_a_revision(f) and f.column.kind == "number"), None)
    key = place.all_named(place.table.primary_key)
    numbers = [f for f in place.fields if f.is_key and concept_of(f.stem) == "order" and f not in key and f.variety < 1]
    if revision and len(key) == 2 and revision in key and not place.parts:
        number, counted = (
            place.survey.dialect.quote(item.column.name) for item in sorted(key, key=lambda f: f is revision)
        )
        last = f"SELECT max(later.{counted}) FROM {place.sql} AS later WHERE later.{number} = {place.sql}.{number}"
        yield revision, _unless_last(revision, f"{revision.sql} < ({last})")
    if not (revision and len(key) == 1 and numbers and not place.parts):
        return
    pairs = list(zip(numbers[0].sample, revision.sample, strict=True))
    lowest = dict(sorted(((number, count or 0) for number, count in pairs), key=lambda pair: -pair[1]))
    firsts = {number: lowest[number] for number, _ in pairs[:200]}
    if pairs and len(set(pairs)) == len(pairs) and median(firsts.values()) <= 1:  # and no counter of changes to any row
        number, own, counted = (place.survey.dialect.quote(item.column.name) for item in (numbers[0], key[0], revision))
        later = f"{place.sql} AS later ON later.{number} = earlier.{number} AND later.{counted} > earlier.{counted}"
        condition = f"{key[0].sql} IN (SELECT earlier.{own} FROM {place.sql} AS earlier JOIN {later})"
        yield revision, _unless_last(revision, condition)


def _unless_last(revision: Field, condition: str) -> StandingFilter:
    return StandingFilter(description=f"rows with a later {revision.column.name} don't count", exclude=condition)


def credits_by_sign(item: Field) -> StandingFilter | None:
    """A column of 1 and -1, or of debits and credits, in which the rarer side takes a sale back."""
    sides = Counter(item.values)
    if len(sides) != 2:
        return None
    if flags.says_credit_note(item):
        return StandingFilter(description=item.column.name, exclude=flags.is_set(item))
    rarer, letters = sides.most_common()[1][0], "".join(filter(str.isalpha, item.column.name.lower()))
    is_named_so = re.fullmatch("(dc|cd|drcr|crdr|debitcredit|creditdebit)(ind|flag|flg|indicator)?", letters)
    is_of_a_card = any(other.has("card") for other in item.place.fields)
    is_a_side = (
        is_named_so
        and not is_of_a_card
        and {str(side).upper()[:1] for side in sides} == {"D", "C"}
        and str(rarer).isalpha()
    )
    if is_a_side or (item.has("sign sgn multiplier mult direction") and set(sides) == {1, -1} and rarer == -1):
        condition = f"{item.sql} = {item.place.survey.dialect.literal(rarer)}"
        return StandingFilter(description=f"{item.column.name} {rarer}", exclude=condition)
    return None


def by_prefix(item: Field) -> Iterator[tuple[bool, StandingFilter]]:
    """Documents numbered CN-104 or QT-17 among the invoices, each with whether they are credits."""
    is_its_number = item.is_key and item.column.kind == "text" and concept_of(item.stem) == "order"
    is_its_number = is_its_number and not item.has("customer client external their source original purchase")
    found = Counter(match.groups() for value in item.values if is_its_number and (match := _PREFIX.match(str(value))))
    usual = found.most_common(1)[0][0][0] if found else ""
    if usual in ("INV", "IN", "SI", "I", "SO", "ORD", "S", "O") and len(found) <= 4:  # and not the codes of shops
        for letters, mark in (prefix for prefix in sorted(found) if prefix[0] in (*_CREDITS, *_OFFERS)):
            start = letters + mark
            condition = f"substr({item.sql}, 1, {len(start)}) = '{start}'"
            yield letters in _CREDITS, StandingFilter(description=f"{item.column.name} {start}...", exclude=condition)
