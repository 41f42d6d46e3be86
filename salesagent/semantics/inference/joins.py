"""Finds what a table refers to: by its declared keys, or by names that the data confirms."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from salesagent.database.catalog import Table
from salesagent.semantics.inference import partners
from salesagent.semantics.inference.documented_codes import documented_meanings
from salesagent.semantics.inference.key_names import (
    composite_key,
    may_refer,
    may_refer_to,
    named_targets,
    names_a_job,
    numbers_a_ware,
    own_keys,
    says_merged,
)
from salesagent.semantics.inference.naming import THINGS, concept_of
from salesagent.semantics.inference.roles import with_role
from salesagent.semantics.inference.survey import LINE_WORDS, Field, Place, Survey, has_same_columns
from salesagent.semantics.inference.versions import current_rows
from salesagent.semantics.model import Join
from salesagent.spelling import unused_name

_DEEPEST = 5
_MOST_SEARCHED_BY_VALUE = 30  # tables, each of which has to be sampled
_MOST_PLACES = 50
_LEAST_MATCHED = 0.6  # the rest are orphans
_NEARLY_ALL = 0.99
_ROWS_MATCHED = 1_000
_BOOKKEEPING = "edited modified updated changed deleted picked packed voided"


@dataclass(frozen=True)
class Link:
    columns: tuple[str, ...]
    table: Table
    target_columns: tuple[str, ...]
    is_declared: bool
    where: str | None = None


class Joins:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._plain = {table: Place(survey, table) for table in survey.tables}
        self.links = cache(self._links)
        self.found: list[Join] = []

    def explore(self, fact: Place) -> list[Place]:
        """The fact and all that it leads to, nearest first. A table that is reached again gets an alias."""
        places = [fact]
        waiting = [(fact, link) for link in self.links(fact.table)]
        while waiting and len(places) < _MOST_PLACES:
            place, link = step = min(waiting, key=self._detour)
            waiting.remove(step)
            passed = [step.table for step in place.lineage()]
            is_parent = link.table is place.table and passed.count(link.table) == 1 and _is_a_tree(place, link)
            if (link.table not in passed or is_parent) and not self._says_nothing_new(place, link, places):
                places.append(reached := self._follow(place, link, places))
                if len(passed) < _DEEPEST and not _is_second_thing(reached):
                    waiting += [(reached, onward) for onward in self.links(reached.table)]
        return places

    def _detour(self, step: tuple[Place, Link]) -> int:
        """The store that stocked the goods is the sale's sooner than the rep's store, or than the customer's."""
        place, link = step
        if self._plain[link.table].concept != "store" or not place.parent:
            return 0
        return {"rep": 1, "customer": 2}.get(place.concept or "", 0)

    def _says_nothing_new(self, place: Place, link: Link, places: list[Place]) -> bool:
        via = place.all_named(link.columns)[-1]
        reached = [other for other in places if other.table is link.table]
        if any(via.column.name not in (column.name for column in part.columns) for part in place.parts):
            return True  # the older rows could not follow it
        if (meanings := documented_meanings(via)) and _lists_others_too(self._plain[link.table], meanings):
            return True
        if via.has(_BOOKKEEPING) or not place.parent:
            return via.has(_BOOKKEEPING) or self._repeats_its_order(link, place)
        if place.words[-1] == "address" and any(other.concept == "customer" for other in reached):
            return True
        # The customer of the sale's subscription is the sale's customer. The rep of its store may be another.
        is_go_between = place.concept not in THINGS and not (place.concept == "order" and place.parent is places[0])
        earlier = set(place.parent.lineage())
        return is_go_between and any(other.role == via.stem and other.parent in earlier for other in reached)

    def _repeats_its_order(self, link: Link, fact: Place) -> bool:
        """A line's copy of its order's customer."""
        orders = (o.table for o in self.links(fact.table) if concept_of(fact.all_named(o.columns)[0].stem) == "order")
        is_customer = concept_of(fact.all_named(link.columns)[0].stem) == "customer"
        return is_customer and any(link in self.links(table) for table in orders)

    def links_to(self, place: Place, tables: Collection[Table]) -> list[Link]:
        """Those that lead to one of these. Among many tables, few could, and the rest need not be searched."""
        is_worth_it = len(self._plain) <= _MOST_SEARCHED_BY_VALUE or any(
            may_refer_to(self._plain[place.table], self._plain[table]) for table in tables
        )
        return [link for link in self.links(place.table) if link.table in tables] if is_worth_it else []

    def attach(self, other: Place, places: list[Place]) -> list[Place]:
        """Join a further fact to the places that it refers to, and return those."""
        reached, is_payment = [], other.words[-1] in ("payment", "tender")
        for link in self.links(other.table):
            target = next((place for place in places if place.table is link.table and not place.alias), None)
            if target and target not in reached and not target.parts:
                reached.append(target)
                self._record(other, link, None)
                if (
                    target.concept == "order"
                    and is_payment
                    and self._is_one_each(other, other.all_named(link.columns)[0])
                ):
                    self.found[-1].cardinality = "one_to_one"  # so the way it was paid describes the order
        return reached

    def to_first_lines(self, order: Field, filled: Field) -> Place | None:
        """From each line of an export to the first of its order, which alone has `filled` and the order's columns."""
        lines, name = order.place, order.column.name
        where = f"CAST({filled.sql} AS varchar) <> ''"
        first_only = f"CASE WHEN {where} THEN {order.sql} END"
        counts = (
            f"SELECT count({first_only}), count(DISTINCT {first_only}), count(DISTINCT {order.sql}) FROM {lines.source}"
        )
        rows = not lines.parts and self._survey.rows(counts, scans=[lines])
        if not rows or len(set(rows[0])) > 1:  # each order must have just one
            return None
        link = Link((name,), lines.table, (name,), is_declared=False, where=where)
        first = Place(self._survey, lines.table, "first_line", parent=lines, via=[order], current_rows=where)
        self._record(lines, link, first.alias)
        return first

    def _is_one_each(self, place: Place, key: Field) -> bool:
        sql = f"SELECT count({key.sql}), count(DISTINCT {key.sql}) FROM {place.source}"
        rows = self._survey.rows(sql, scans=[place])
        return bool(rows and rows[0][0] == rows[0][1] > 0)

    def _follow(self, place: Place, link: Link, places: list[Place]) -> Place:
        via = place.all_named(link.columns)
        target = Place(self._survey, link.table, role=via[-1].stem, parent=place, via=via, current_rows=link.where)
        if target.prefix and f"_{via[-1].column.name}".endswith(f"_{link.target_columns[-1]}"):  # enr_emp_id, to emp_id
            target.role = target.words
        if via[1:] and not link.is_declared:
            target.role = ()
        if earlier := [other for other in places if other.table is link.table]:
            # The region of the rep, beside that of the customer, is "rep_region".
            is_alike = any(other.role == target.role for other in earlier)
            owner = place.alias.split("_") if place.alias else place.words if is_alike else ()
            taken = {other.name.lower() for other in [*places, *self._plain.values()]}
            target.alias = unused_name(" ".join(dict.fromkeys([*owner, *target.role, *target.words])), taken)
        target.key = target.all_named(link.target_columns)
        self._record(place, link, target.alias)
        return target

    def _record(self, place: Place, link: Link, alias: str | None) -> None:
        fields = {
            "from": [f"{place.name}.{name}" for name in link.columns],
            "to": [f"{link.table.full_name}.{name}" for name in link.target_columns],
            "as": alias,
            "where": link.where,
            "unsure": None if link.is_declared else "not declared; found by name and confirmed on a sample",
        }
        self.found.append(Join.model_validate(fields))

    def _links(self, table: Table) -> list[Link]:
        place, links = self._plain[table], []
        for key in table.foreign_keys:
            target = self._plain.get(key.target)
            is_visible = target and all(map(place.named, key.columns)) and all(map(target.named, key.target_columns))
            if target and is_visible and self._is_unique(target, key.target_columns):
                links.append(Link(key.columns, key.target, key.target_columns, is_declared=True))
        declared = {name for key in table.foreign_keys for name in key.columns}
        for item in place.fields:
            if item.column.name not in declared and may_refer(item):
                confirmed = (other for other in self._candidates(item) if self._is_confirmed(item, other))
                found = next(confirmed, None)
                links += [] if found else self._to_a_current_version(item)
                if found and not (item.words == ("sku",) and any(link.table is found.place.table for link in links)):
                    links.append(Link((item.column.name,), found.place.table, (found.column.name,), is_declared=False))
        for link in self._by_composite_key(place):
            if not any(known.table is link.table and known.is_declared for known in links):
                links = [known for known in links if known.table is not link.table] + [link]
        links += [*self._to_its_one_partner(place), *self._to_its_one_translation(place)]

        def is_other_role(link: Link) -> bool:
            """The sale's own date and party come before other roles of the same table."""
            via, words = place.all_named(link.columns)[0], self._plain[link.table].words
            has_plain_twin = via.stem != words and any(f.is_key and f.stem == words for f in place.fields)
            return has_plain_twin or via.has("ship shipping due delivery referred contact")

        return sorted(links, key=is_other_role)

    def _to_a_current_version(self, item: Field) -> list[Link]:
        others = (other for other in self._plain.values() if item.is_key and other.concept == concept_of(item.stem))
        for key in (
            key for other in others if other.concept in THINGS and other is not item.place for key in own_keys(other)
        ):
            if key.words == item.words and not set(item.values).isdisjoint(key.values) and (where := current_rows(key)):
                return [Link((item.column.name,), key.place.table, (key.column.name,), is_declared=False, where=where)]
        return []

    def _by_composite_key(self, place: Place) -> Iterator[Link]:
        for other in self._plain.values() if with_role(place, "quantity") else ():
            if other is not place and (pairs := composite_key(place, other)):
                own, theirs = (tuple(item.column.name for item in side) for side in zip(*pairs, strict=True))
                on = " AND ".join(f"{item.sql} = {key.sql}" for item, key in pairs)
                head = f"(SELECT {', '.join(item.sql for item, _ in pairs)} FROM {place.source} LIMIT {_ROWS_MATCHED})"
                alias = self._survey.dialect.quote("head")
                on = on.replace(f"{place.sql}.", f"{alias}.")
                sql = (
                    f"SELECT count(*), count({pairs[0][1].sql}) FROM {head} AS {alias} LEFT JOIN {other.source} ON {on}"
                )
                rows = self._is_unique(other, theirs) and self._survey.rows(sql, scans=[other])
                if rows and rows[0][1] >= _NEARLY_ALL * rows[0][0] > 0:
                    yield Link(own, other.table, theirs, is_declared=False)

    def _to_its_one_partner(self, place: Place) -> Iterator[Link]:
        """A table that could give a product many categories, or an order many addresses, but gives each only one."""
        for other in self._partners:
            for own, key in zip(own_keys(place), partners.keys_back_to(place, other), strict=False):
                is_sparse = partners.holds_discounts(other)
                is_linked = self._is_confirmed(key, own) if is_sparse else self._is_confirmed(own, key)
                if is_linked and self._is_one_each(other, key) and not self._leaves_out_orders(place, other):
                    yield Link((own.column.name,), other.table, (key.column.name,), is_declared=False)

    @cached_property
    def _partners(self) -> list[Place]:
        return list(filter(partners.is_a_partner, self._plain.values()))

    def _leaves_out_orders(self, lines: Place, pairing: Place) -> bool:
        """In a CRM, lines are optional. Where many deals have none, the lines are not the sales."""
        for key in partners.keys_to_orders(pairing) if LINE_WORDS & set(lines.words) else ():
            for orders in (place for place in self._plain.values() if place.words == key.stem):
                counts = (
                    f"SELECT count(DISTINCT {key.sql}), (SELECT count(*) FROM {orders.source}) FROM {pairing.source}"
                )
                rows = self._survey.rows(counts, scans=[pairing, orders])
                return not (rows and rows[0][0] == rows[0][1])
        return False

    def _to_its_one_translation(self, place: Place) -> Iterator[Link]:
        """A table that could name each row in many languages, but has only one."""
        for other in self._plain.values():
            if other.words == place.words and other.holds_translations and not place.holds_translations:
                theirs = partners.keys_named_for(place, other)
                for own, key in zip(own_keys(place), theirs, strict=False):
                    if self._is_confirmed(own, key):
                        yield Link((own.column.name,), other.table, (key.column.name,), is_declared=False)

    def _candidates(self, item: Field) -> Iterator[Field]:
        own = item.place
        others = [
            other
            for other in self._plain.values()
            if other is not own and not (own.fields[2:] and has_same_columns(other, own))
        ]
        if item.stem in (("parent",), ("parent", *own.words)):  # a row of the same table, or a line's header
            yield from (f for f in own.fields if f.is_key and f.stem in ((), own.words))
            headers = (other for other in others if other.words == own.words[:-1] and own.words[-1] in LINE_WORDS)
            headers = (other for other in headers if not (item.is_key and own_keys(own)))
            yield from (key for other in headers for key in own_keys(other) or other.fields[:1])
            paid_for = (other for other in others if own.words == (*other.words, "payment"))
            yield from (key for other in paid_for for key in own_keys(other))
            return
        if says_merged(item):
            yield from own_keys(own)
            return
        if numbers_a_ware(item):
            yield from (key for other in others if other.concept == "product" for key in own_keys(other))
            return
        others.sort(key=lambda other: other.holds_translations)  # the thing itself comes before its names
        matches = sorted(
            (match for other in others for match in named_targets(item, other)), key=lambda match: -match[0]
        )
        yield from (key for _, key in matches[:4])
        if len(others) <= _MOST_SEARCHED_BY_VALUE:
            yield from (key for other in others for key in other.fields[:1] if _holds_its_texts(key, item))
        if not matches and names_a_job(item):
            staff = (o for o in others if o.words[-1] in ("employee", "staff", "user", "member"))
            yield from (key for other in staff for key in own_keys(other) if set(item.values) <= set(key.values))
        if item.is_key and item.stem in (("product",), ("customer",)) and item.stem != own.words:
            # A table of things of many kinds, whose type column says which are products.
            mixed = [
                (o, f) for o in others for f in o.fields if f.words[:-1] in ((), o.words) and f.has("type kind role")
            ][:5]
            yield from (key for other, kind in mixed if item.stem[0] in kind.values for key in own_keys(other))

    def _is_confirmed(self, item: Field, key: Field) -> bool:
        if item.column.kind != key.column.kind and not self._survey.dialect.loosely_typed:
            return False
        values = list(dict.fromkeys(item.values))
        values = values[:: len(values) // 100 + 1]
        if not values or not self._is_unique(key.place, (key.column.name,)):
            return False
        listed = ", ".join(map(self._survey.dialect.literal, values))
        matches = f"SELECT count(*) FROM {key.place.source} WHERE {key.sql} IN ({listed})"
        rows = self._survey.rows(matches, scans=[key.place])
        return item.is_key if rows is None else bool(rows[0][0] >= _LEAST_MATCHED * len(values))

    def _is_unique(self, place: Place, columns: tuple[str, ...]) -> bool:
        """On the sample. Each query that uses the join checks the whole table first."""
        if place.table.has_key_within(columns):
            return True
        rows = zip(*(item.sample for item in place.all_named(columns)), strict=False)
        keys = [key for key in rows if None not in key]
        return bool(keys) and len(set(keys)) == len(keys)


def _holds_its_texts(key: Field, item: Field) -> bool:
    """Numbers match by chance, but ids such as tm_1 do not, nor do the names by which sheets refer to each other."""
    texts = {value for value in item.values if isinstance(value, str) and re.search(r"[^\W\d].", value)}
    if len(texts) < 3 or item.variety > 0.9 or key.place.table.kind != "table" or item.column.kind != "text":
        return False
    is_a_list = len(key.sample) < len(item.sample) and not item.has("status date") and key.place.concept != "date"
    return is_a_list and len(texts & set(key.values)) >= 0.9 * len(texts)


def _lists_others_too(codes: Place, meanings: dict[str, str]) -> bool:
    """A table of many lists has statuses beside species. The column goes by its own list's words instead."""
    return any(set(meanings.values()) < set(map(str, item.values)) for item in codes.fields)


def _is_a_tree(place: Place, link: Link) -> bool:
    """Of categories, of a menu's sections, or of customers that were entered twice."""
    is_of_kinds = bool(place.parent) and place.concept in (None, "product") and "parent" in link.columns[0].lower()
    return is_of_kinds or place.words[-1] == "category" or says_merged(place.all_named(link.columns)[0])


def _is_second_thing(place: Place) -> bool:
    """Such as the store where the rep is based, beside that of the sale. What lies beyond it describes no sale."""
    return bool(place.alias) and place.concept in THINGS
