"""A table of sales, with the tables round it and the part that each plays."""

import re
from collections.abc import Iterable

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference import partners, sales
from salesagent.semantics.inference.joins import Joins
from salesagent.semantics.inference.labels import label_of
from salesagent.semantics.inference.naming import DEALS, PEOPLE, THINGS, WARES
from salesagent.semantics.inference.revenue import MoneyFinder
from salesagent.semantics.inference.roles import with_role
from salesagent.semantics.inference.survey import Field, Place

_NOT_THINGS = word_set("""
    status type category channel region country state city territory currency promotion campaign coupon method payment
    shipper carrier warehouse location address geography source segment department group brand tax term reason mode
    office team depot centre center yard campus clinic salon studio plant showroom route van
""")
_MOST_OWN_SITES = 40


class Star:
    def __init__(self, fact: Place, joins: Joins) -> None:
        self.fact = fact
        self.joins = joins
        self.places = joins.explore(fact)
        self.header = sales.header_of(fact, self.places)
        if self.header:
            self.header.concept = "order"
        self.sale_tables = [fact, *filter(None, [self.header])]
        self.lookups = [place for place in self.places if place not in self.sale_tables]
        self.extensions = [place for place in self.lookups if self._extends_the_order(place)]
        self.joined = [item for place in self.places for item in place.via if item.is_key or not place.via[1:]]
        self.joined += self.header.via if self.header else []
        self.listed_discounts = next(
            (p for p in self.lookups if p.parent is fact and partners.holds_discounts(p)), None
        )
        self.other_lines: list[str] = []  # conditions for those that are no sales, once they are known
        self.product: Place | None = None
        self._settle_rival_concepts()
        self.product = self._find_product()
        self._find_unnamed_customer()
        has_own_key = self.header and (len(self.header.key) == 1 or self.header.key[0].variety == 1)
        self.order = self.header.key[0] if self.header and has_own_key else sales.order_key(fact)
        costed = next((p for p in self.lookups if p.parent is fact and p.key[1:] and with_role(p, "cost")), None)
        self.money = MoneyFinder(fact, self.product, self.header, None if self.header else self.order, costed).find()

    def source_with(self, lookups: Iterable[Place] = ()) -> str:
        """A FROM clause for the fact with its header and its product."""
        clauses = [f"FROM {self.fact.source}"]
        ends = filter(None, (self.header, self.product, self.listed_discounts, *self.extensions, *lookups))
        steps = [step for place in ends for step in list(place.lineage())[-2::-1]]
        for place in dict.fromkeys(steps):
            condition = " AND ".join(f"{a.sql} = {b.sql}" for a, b in zip(place.via, place.key, strict=True))
            clauses.append(f"LEFT JOIN {place.source} ON {condition}")
        return " ".join(clauses)

    def master_of(self, place: Place) -> Place | None:
        """The table that this one is a variant or a role of, or that holds its names."""
        children = [other for other in self.lookups if other.parent is place and label_of(other.fields, other.words)]
        kin = {*place.words, *(PEOPLE | {"employee"} if place.concept in THINGS else ())}
        if place is self.product:
            kin = {*place.words, "template", "parent", "product", *WARES}
            kin |= {"type"} if any(item.has("size") for item in place.fields) else set()  # each size of a pizza_type
        is_thing = place.concept in THINGS or place is self.product
        return next((c for c in children if (is_thing or c.holds_translations) and _is_kin(c, kin, place)), None)

    def currency_of(self, places: list[Place]) -> str | None:
        """The column that says which currency a row of these tables is in."""
        for item in (
            item for place in places for item in place.fields if item.has("currency") and not item.has("rate")
        ):
            if self.money.currency and len(set(item.values)) > 1:  # amount_usd has been converted already
                continue
            table = next((place for place in self.lookups if item in place.via), None)
            return next(filter(_holds_currency_codes, table.fields if table else []), item).sql
        return None

    def _extends_the_order(self, place: Place) -> bool:
        """Whether it has the order's own key, and holds more of its columns."""
        order = self.sale_tables[-1]
        is_by_its_key = (
            place.parent is order and tuple(item.column.name for item in place.via) == order.table.primary_key
        )
        is_alike = is_by_its_key or (bool(self.header) and set(place.via) == set(order.via))
        return is_alike and {item.column.name for item in place.key} == set(place.table.primary_key)

    def _settle_rival_concepts(self) -> None:
        """Where there are both customers and resellers, only the first are "customers". Users are then staff."""
        for place in self.lookups:
            is_ledger = place.words[-1] == "account" and not _is_addressed(place)
            if is_ledger and ((self.header and place.parent is self.fact) or {"gl", "ledger"} & set(place.words)):
                place.concept = None
            if partners.keys_to_orders(place) or partners.holds_discounts(place):
                place.concept = None
            if place.words == ("person",) and not place.concept and any(item.has("role") for item in place.fields):
                place.concept = "rep"
        for concept in THINGS:
            rivals = [place for place in self.lookups if place.concept == concept]
            best = min(rivals, key=lambda place: (place.words[-1] != concept, place.words[-1] == "user"), default=None)
            for place in rivals:
                if best and place.table is not best.table:
                    is_staff = place.words[-1] == "user" and concept == "customer" and place is not self.master_of(best)
                    place.concept = "rep" if is_staff else None

    def _find_unnamed_customer(self) -> None:
        """The one party to an order that is nothing else, such as a clinic or a school."""
        order = self.sale_tables[-1]
        named = [place for place in self.lookups if place.concept == "customer"]
        if any(p.words[-1] != "user" for p in named):
            return
        for owner in (p for p in self.lookups if p.words == ("owner",) and p.parent and not p.parent.concept):
            if owner.parent not in self.sale_tables:  # of the pet or the boat, and not of the deal
                owner.concept = "customer"
                return
        parties = [p for p in self.lookups if p.parent is order and not p.concept and p.words[-1] not in _NOT_THINGS]
        parties = [p for p in parties if p is not self.product]
        if not (self.header or order.words[-1] in DEALS):  # there, a few restaurants would be the business's own
            parties = [p for p in parties if len(p.fields[0].sample) > _MOST_OWN_SITES and not named]
        if not (named or parties):  # a shop that is given credit is not the business's own
            parties = [p for p in self.lookups if p.concept == "store" and any(f.has("credit") for f in p.fields)]
        addressed = [p for p in parties if p.words[-1] in PEOPLE or (_is_addressed(p) and not named)]
        if len(addressed) == 1:
            addressed[0].concept = "customer"
        for user in named if len(addressed) == 1 or order.words[-1] in DEALS else ():
            user.concept = "rep"

    def _find_product(self) -> Place | None:
        direct = [place for place in self.lookups if place.parent is self.fact and not partners.is_a_partner(place)]
        unnamed = [place for place in direct if not place.concept and place.words[-1] != "account"]
        priced = [place for place in unnamed if with_role(place, "price") or with_role(place, "cost")]
        # The one other table of things that a sale refers to is what was sold.
        things = [place for place in unnamed if not place.alias and place.words[-1] not in _NOT_THINGS]
        things = [
            place for place in things if not any(f.has("first last full") and f.has("name") for f in place.fields)
        ]
        named = [place for place in direct if place.concept == "product"]
        # A subscription is not what was sold, but its plan is.
        further = [
            p for p in self.lookups if p.concept in (None, "product") and set(list(p.lineage())[1:]) & set(things)
        ]
        behind = [
            p for p in further if p.concept or p.words[-1] in WARES or (p.parent in things and with_role(p, "price"))
        ]
        return next(iter(named + priced + behind + (things if len(things) == 1 else [])), None)


def _is_kin(child: Place, kin: set[str], place: Place) -> bool:
    is_its_login = child.words[-1] == "user" and place.concept != "product" and not label_of(place.fields, place.words)
    return set(child.words) <= kin or is_its_login


def _is_addressed(place: Place) -> bool:
    return any(item.has("city country email address credit") for item in place.fields)


def _holds_currency_codes(item: Field) -> bool:
    return bool(item.values) and all(re.fullmatch("[A-Z]{3}", str(value)) for value in item.values)
