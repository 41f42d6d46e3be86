"""Tables that hold further rows of the same sales, such as one for each year, or an archive."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from itertools import combinations

from salesagent.database.catalog import Table
from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.dates import find_date
from salesagent.semantics.inference.flags import UNDOING
from salesagent.semantics.inference.naming import CONCEPTS, THINGS, concept_of
from salesagent.semantics.inference.order_numbers import order_key
from salesagent.semantics.inference.roles import role_of, taxes_in, with_role
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.survey import Field, Place, has_same_columns
from salesagent.semantics.periods import MONTH_NAMES
from salesagent.spelling import name_words

_OF_PERIODS = {"q", "h", "fy", "y", *(name.lower()[:size] for name in MONTH_NAMES for size in (3, 9))}
_OF_THE_COPY = "load loaded import imported exported extracted updated modified synced copied archived snapshot etl"
_OF_AGES = word_set("archive archived arch history hist historical old legacy prior previous current cur curr live")
_A_MONTH = timedelta(days=31)


def parts_of(place: Place, key: list[Field] | None = None) -> list[Table]:
    """Those named for other periods or ages, or that one column, such as a region, sets apart. None repeats `key`."""
    alike = [other for other in _twins(place) if _is_apart(place, other) and _has_all_that_counts(other, place)]
    if not (alike and place.table.on_path and all(_is_apart(*pair) for pair in combinations(alike, 2))):
        return []
    if not key and any(_differing(place, other) & _OF_AGES for other in alike):
        # An "old" table may hold earlier states of the same sales, so that no row is quite the same.
        dates = [item for item in place.fields if item.has("date") or item.column.kind == "date"]
        key = list(filter(None, [order_key(place)])) or dates[:1]
        if not key:
            return []
        if (archive := _unused_archive(place)) and not _cover_the_same_days(place, archive):
            key = [*key, *dates[:1]] if key != dates[:1] else None  # numbers may restart, and a day be in both
    is_by_period = any(all(map(_names_a_period, _differing(place, other))) for other in alike)
    if not key and is_by_period and any(_cover_the_same_days(*pair) for pair in combinations([place, *alike], 2)):
        return []  # a copy of a year, though some column may have been changed in it
    shared = [item for item in place.fields if all(other.named(item.column.name) for other in alike)]
    compared = key or [item for item in shared if item.sample and not item.has(_OF_THE_COPY)]
    return [other.table for other in alike] if _share_none([place, *alike], compared) else []


def add_those_of_the_header(star: Star) -> None:
    """Lines and their orders are taken in together or not at all, or a line could be joined to another's order."""
    if star.header:
        parts = parts_of(star.header, star.header.key)
        if parts and not star.fact.parts:  # the lines' key to their order was not known before
            star.fact.parts = parts_of(star.fact, star.header.via)
        is_whole = len(parts) == len(star.fact.parts) or not (_twins(star.fact) and _twins(star.header))
        star.header.parts, star.fact.parts = (parts, star.fact.parts) if is_whole else ([], [])


def add_an_overlapping_archive(star: Star) -> None:
    """It reaches further back than the orders do, and repeats some of them."""
    orders, key = star.sale_tables[-1], star.order
    if not (key and key.place is orders and (archive := _unused_archive(orders))):
        return
    if not (_has_all_that_counts(archive, orders) and _are_the_same(key, archive)):
        return
    if star.header and _twins(star.fact):
        lines = [other for other in _twins(star.fact) if _differing(star.fact, other) == _differing(orders, archive)]
        if len(lines) != 1 or len(orders.via) != 1 or not _has_all_that_counts(lines[0], star.fact):
            return
        star.fact.parts, star.fact.overlap_key = [lines[0].table], orders.via[0].column.name
    orders.parts, orders.overlap_key = [archive.table], key.column.name


def _unused_archive(place: Place) -> Place | None:
    """A table of another age that begins earlier. A mere copy does not."""
    aged = [other for other in _twins(place) if set() < _differing(place, other) <= _OF_AGES and not place.parts]
    own = aged and place.table.on_path and _span(place)
    earlier = [other for other in aged if own and (span := _span(other)) and span[0] + _A_MONTH < own[0]]
    return earlier[0] if earlier else None


def earlier_sales(star: Star) -> list[Place]:
    """Tables of another shape that are named as old or as another version, and end where the sales begin."""
    survey, known = star.fact.survey, star.tables
    others = (Place(survey, table) for table in survey.tables if table not in known)
    aged = [p for p in others if _OF_AGES.intersection(name_words(p.table.name)) or _is_another_version(p, star)]
    named = [place for place in aged if not CONCEPTS["order"].isdisjoint(place.words) and with_role(place, "amount")]
    own = named and _span(star.sale_tables[-1])
    return [p for p in named if own and (span := _span(p)) and span[0] + _A_MONTH < own[0] > span[1] - _A_MONTH]


def last_day_before(star: Star, others: Iterable[Place]) -> date | None:
    """That of tables which all ended long before the sales do."""
    own, spans = _span(star.sale_tables[-1]), list(map(_span, others))
    last = max((span[1] if span else date.max for span in spans), default=date.max)
    return last if own and last < own[1] - 3 * _A_MONTH else None


def _is_another_version(place: Place, star: Star) -> bool:
    """As bookings is of bookings_v2."""
    return all(re.fullmatch(r"v|v?\d|new", word) for word in _differing(place, star.sale_tables[-1]))


def _are_the_same(key: Field, archive: Place) -> bool:
    """Whether the numbers that both have are those of the same orders, and were not given out anew."""
    place, (theirs,) = key.place, archive.all_named([key.column.name])
    own, other = (
        f"SELECT {item.sql} AS number, min({find_date([item.place]).date}) AS day FROM {item.place.source} GROUP BY 1"
        for item in (key, theirs)
    )
    same_day = "CASE WHEN own.day = other.day THEN 1 END"
    sql = f"SELECT count(*), count({same_day}) FROM ({own}) AS own JOIN ({other}) AS other ON own.number = other.number"
    rows = place.survey.rows(sql, scans=[place, archive])
    return bool(rows and rows[0][1] >= 0.9 * rows[0][0] > 0)


def _span(place: Place) -> tuple[date, date] | None:
    day = find_date([place]).date
    is_real = f"substr(CAST({day} AS varchar), 1, 4) BETWEEN '1971' AND '2199'"  # and no stand-in
    rows = day and place.survey.rows(
        f"SELECT min({day}), max({day}) FROM {place.source} WHERE {is_real}", scans=[place]
    )
    try:
        first, last = (date.fromisoformat(str(value)[:10]) for value in (rows or [()])[0])
    except ValueError:  # no rows, or no dates
        return None
    return first, last


def _cover_the_same_days(one: Place, other: Place) -> bool:
    if not ((own := _span(one)) and (theirs := _span(other))):
        return False
    shared = min(own[1], theirs[1]) - max(own[0], theirs[0])
    return shared > max(_A_MONTH, 0.9 * min(own[1] - own[0], theirs[1] - theirs[0]))


def left_out(star: Star) -> list[Place]:
    """Sales of other periods whose orders could not be told apart. Without them, a total would pass for the whole."""
    if archive := _unused_archive(star.sale_tables[-1]):
        return [archive]
    if not (star.header and _twins(star.header)):
        return []
    own = set(name_words(star.fact.table.name))
    others = (place for place in _twins(star.fact) if place.table not in star.fact.parts)
    by_period = (place for place in others if all(map(_names_a_period, _differing(star.fact, place))))
    return [place for place in by_period if own - set(name_words(place.table.name)) and _is_apart(star.fact, place)]


def _names_a_period(word: str) -> bool:
    return word in _OF_PERIODS or word.lstrip("qhfy").isdigit()


def _twins(place: Place) -> list[Place]:
    tables = (table for table in place.survey.tables if table is not place.table and table.kind == "table")
    others = (Place(place.survey, table) for table in tables)
    return [other for other in others if _has_nearly_its_columns(other, place) and other.fields[0].sample]


def _has_nearly_its_columns(other: Place, place: Place) -> bool:
    """Over the years a table gains a column or two."""
    own, theirs = ({column.name for column in each.table.visible_columns} for each in (place, other))
    is_near = len(own & theirs) >= 0.7 * max(len(own), len(theirs))
    return has_same_columns(place, other) or (is_near and _are_named_for_times(place, other))


def _are_named_for_times(one: Place, other: Place) -> bool:
    return all(word in _OF_AGES or _names_a_period(word) for word in _differing(one, other))


def _has_all_that_counts(other: Place, place: Place) -> bool:
    """What only one of them has must not bear on an amount, a date, a join or on which rows count."""
    lacking = [item for item in place.fields if not other.named(item.column.name)]
    further = [item for item in other.fields if not (place.named(item.column.name) or item in taxes_in(other))]
    is_marked = any(role_of(item) or item.has(f"{UNDOING} status stage type") for item in (*lacking, *further))
    dated = find_date([place]).date or ""
    return not is_marked and not any(
        concept_of(item.stem) in THINGS
        or concept_of(item.stem[:1]) == "order"
        or item.sql in dated
        or item.column.kind == "number"
        for item in lacking
    )


def _share_none(places: list[Place], compared: list[Field]) -> bool:
    """Samples can miss that one is a copy of a part of another, which would then be counted twice."""
    survey = places[0].survey
    columns = ", ".join(survey.dialect.quote(item.column.name) for item in compared)
    stacked = " UNION ALL ".join(
        f"SELECT {columns}, {number} AS which_table FROM {survey.dialect.quote_table(place.table)}"
        for number, place in enumerate(places)
    )
    shared = f"SELECT 1 FROM ({stacked}) AS stacked GROUP BY {columns} HAVING min(which_table) < max(which_table)"
    return survey.rows(f"{shared} LIMIT 1", scans=places) == []


def _is_apart(one: Place, other: Place) -> bool:
    pairs = [(item, twin) for item in one.fields if (twin := other.named(item.column.name)) and item.sample]
    rows = [set(zip(*(pair[side].sample for pair in pairs), strict=False)) for side in (0, 1)]
    differing = _differing(one, other)
    constants = [(set(a.values), set(b.values)) for a, b in pairs if a.column.kind == "text"]
    is_by_column = any(
        len(a) == len(b) == 1 and a != b and {str(*a).lower(), str(*b).lower()} & differing for a, b in constants
    )
    return bool(differing) and rows[0].isdisjoint(rows[1]) and (_are_named_for_times(one, other) or is_by_column)


def _differing(one: Place, other: Place) -> set[str]:
    return set(name_words(one.table.name)) ^ set(name_words(other.table.name))
