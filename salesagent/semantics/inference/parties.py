"""Gives the tables round a sale their parts: who buys, who sells, and what is sold."""

import re

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference import partners
from salesagent.semantics.inference.documented_codes import documented_meanings
from salesagent.semantics.inference.labels import label_of, wordy_column
from salesagent.semantics.inference.naming import DEALS, PEOPLE, THINGS, WARES, concept_of, is_understood
from salesagent.semantics.inference.roles import with_role
from salesagent.semantics.inference.signs import is_a_catalogue, is_named
from salesagent.semantics.inference.survey import Place

_NOT_THINGS = word_set("""
    status type category channel region country state city territory currency promotion campaign coupon method payment
    shipper carrier warehouse location address geography source segment department group brand tax term reason mode
    office team depot centre center yard campus clinic salon studio plant showroom route van stage
""")
_CREDIT_LIMIT = ("credit", "limit")
_BILLED = (("party", "name"), ("bill", "to"))
_MOST_OWN_SITES = 40
_PERSON = re.compile(r"(Dr\.? )?[^\W\d]+ [^\W\d][\w'-]+")


class Parties:
    def __init__(self, sale_tables: list[Place], lookups: list[Place]) -> None:
        self._fact, self._order = sale_tables[0], sale_tables[-1]
        self._has_header = self._fact is not self._order
        self._sale_tables = sale_tables
        self._lookups = lookups

    def cast(self) -> Place | None:
        """Sets the `concept` of each, and returns the product."""
        self._go_by_labels()
        self._settle_owners()
        self._settle_rival_concepts()
        product = self._find_product()
        self._find_unnamed_customer(product)
        self._find_unnamed_rep(product)
        return product

    def _playing(self, concept: str) -> list[Place]:
        return [place for place in self._lookups if place.concept == concept]

    def _go_by_labels(self) -> None:
        """A table of "doors" whose names are in a column called retailer holds the customers."""
        for place in (p for p in self._lookups if not p.concept and not label_of(p.fields, p.words)):
            label = wordy_column(place.fields)
            if label and place.words[-1] not in _NOT_THINGS and concept_of(label.words) in THINGS:
                place.concept = concept_of(label.words)
        for place in (p for p in self._lookups if p.words == ("entity",) and p.parent is self._order):
            is_of_many = _rows(place) > _MOST_OWN_SITES and any(item.has("company") for item in place.fields)
            if is_of_many and not any(
                item.has("customer client") for item in self._order.fields
            ):  # or its subsidiaries
                place.concept = "customer"

    def _settle_owners(self) -> None:
        """The owner of a deal or an account sells. That of a pet or a boat buys, unless someone else does."""
        for owner in (p for p in self._lookups if p.words[-1] == "owner" and p.parent not in self._sale_tables):
            owned = owner.parent
            if owned and (owned.concept != "customer" or owned.words[-1] == "patient"):
                owned.concept = None if owned.concept == "customer" else owned.concept
                is_taken = any(place.words[-1] != "user" for place in self._playing("customer"))
                owner.concept = None if is_taken else "customer"
        for owner in (p for p in self._playing("rep") if p.words == ("owner",) and _rows(p) > 2 * _MOST_OWN_SITES):
            if not self._playing("customer") and self._order.words[-1] not in DEALS:
                owner.concept = "customer"

    def _settle_rival_concepts(self) -> None:
        """Where there are both customers and resellers, only the first are "customers". Users are then staff."""
        for place in self._lookups:
            is_ledger = place.words[-1] == "account" and not _is_addressed(place)
            is_of_a_line = self._has_header and place.parent is self._fact
            if is_ledger and (is_of_a_line or {"gl", "ledger", "chart"} & set(place.words)):
                place.concept = None
            if place.concept == "order" and is_a_catalogue(place):
                place.concept = None
            if partners.keys_to_orders(place) or partners.holds_discounts(place):
                place.concept = None
            if place.alias and place.words[-1] == "user" and not concept_of(place.role):
                place.concept = None  # a game master, beside the player
            if _is_a_small_partner(place) and any(map(_is_a_long_list_of_names, self._lookups)):
                place.concept = None if self._playing("rep") else "rep"  # of the firm
            if place.words[-1] in ("dealer", "reseller") and _rows(place) <= 12 and self._names_its_buyers():
                place.concept = None
            if place.words == ("person",) and not place.concept and any(item.has("role") for item in place.fields):
                place.concept = "rep"
        for concept in THINGS:
            rivals = self._playing(concept)
            best = min(
                rivals,
                key=lambda place: (place.words[-1] != concept, place.words[-1] == "user", _is_a_small_partner(place)),
                default=None,
            )
            for place in rivals:
                if best and place.table is not best.table:
                    is_login = place is master_of(best, self._lookups, is_product=False)
                    is_staff = place.words[-1] == "user" and concept == "customer" and not is_login
                    place.concept = "rep" if is_staff else None

    def _names_its_buyers(self) -> bool:
        named = (
            f
            for f in self._order.fields
            if f.words[:1] in (("buyer",), ("customer",)) and f.words[1:] in ((), ("name",))
        )
        return any(item.column.kind == "text" and len(set(item.values)) > 12 for item in named)

    def _find_unnamed_customer(self, product: Place | None) -> None:
        """The one party to an order that is nothing else, such as a clinic or a school."""
        order, named = self._order, self._playing("customer")
        if any(place.words[-1] != "user" for place in named):
            return
        free = [p for p in self._lookups if not (p.concept or p is product)]
        free = [p for p in free if p.words[-1] not in _NOT_THINGS or _are_other_businesses(p)]
        parties = [place for place in free if place.parent is order]
        if not (self._has_header or order.words[-1] in DEALS):  # there, a few restaurants would be the business's own
            parties = [] if named else list(filter(_are_outsiders, parties))
        if not named and (called := [p for p in free if p.parent is order and p.role in _BILLED]):
            called[0].concept = "customer"
            return
        if not (named or parties):  # a shop that is given credit is not the business's own
            parties = [place for place in self._playing("store") if any(item.has("credit") for item in place.fields)]
        credited = [p for p in self._lookups if p.parent is order and any(f.words == _CREDIT_LIMIT for f in p.fields)]
        if not (named or parties) and len(credited) == 1 and not credited[0].concept:  # as a broker's shippers are
            credited[0].concept = "customer"
            return
        addressed = [
            p for p in parties if p.words[-1] in PEOPLE or ((_is_addressed(p) or _is_looked_after(p)) and not named)
        ]
        if not (addressed or named or any(concept_of(item.stem) == "customer" for item in order.fields)):
            addressed = [p for p in free if _is_a_long_list_of_names(p) and not (product and product in p.lineage())]
            owners = [place for place in addressed if place.parent in addressed]  # of the boats, or of the animals
            addressed = owners or addressed
            addressed = [p for p in addressed if p.parent is order or (p.parent and p.parent.parent is order)]
        addressed = [p for p in addressed if label_of(p.fields, p.words) or p.words[-1] in PEOPLE or self._has_header]
        if len(addressed) == 1:
            addressed[0].concept = "customer"
        for user in named if len(addressed) == 1 or order.words[-1] in DEALS else ():
            user.concept = "rep"

    def _find_unnamed_rep(self, product: Place | None) -> None:
        """By the key that leads to it, such as billed_by."""
        for place in () if self._playing("rep") else self._lookups:
            is_free = not place.concept and place is not product and place.parent in self._sale_tables
            if is_free and place.role[-1:] == ("by",) and place.role[0] in ("billed", "booked", "written", "quoted"):
                place.concept = "rep"

    def _is_all_that_a_line_has(self, place: Place, direct: list[Place]) -> bool:
        return self._has_header and direct == [place] and not is_understood(place.words[:1])

    def _find_product(self) -> Place | None:
        direct = [place for place in self._lookups if place.parent is self._fact and not partners.is_a_partner(place)]
        unnamed = [p for p in direct if not p.concept and p.words[-1] not in PEOPLE and not _holds_people(p)]
        priced = [place for place in unnamed if with_role(place, "price") or with_role(place, "cost")]
        # The one other table of things that a sale refers to is what was sold.
        things = [p for p in unnamed if not p.alias and _NOT_THINGS.isdisjoint([p.words[-1], *p.role[-1:]])]
        things = things or [p for p in unnamed if p.words[1:] == ("type",) and self._is_all_that_a_line_has(p, direct)]
        things = [place for place in things if not _is_looked_after(place)]
        named = [place for place in direct if place.concept == "product"]
        # A subscription is not what was sold, but its plan is.
        further = [
            p for p in self._lookups if p.concept in (None, "product") and set(list(p.lineage())[1:]) & set(things)
        ]
        behind = [
            p for p in further if p.concept or p.words[-1] in WARES or (p.parent in things and with_role(p, "price"))
        ]
        wares = [place for place in things if place.words[-1] in WARES and place.words[-1] not in ("vehicle", "car")]
        only = next((found for found in (things, wares) if len(found) == 1), [])
        buyers = self._playing("customer")  # a customer's file or job is no product, though a pet stands in for one
        only = [p for p in only if is_named(p) or all(buyer.parent is not p for buyer in buyers)]
        texts = [f.words for f in self._fact.fields if f.column.kind == "text"]
        texts += [item.stem for item in self._fact.fields if documented_meanings(item)]
        has_own = any(
            concept_of(tuple(w for w in words if w not in ("name", "description"))) == "product" for words in texts
        )
        is_joined = any(concept_of(item.words) == "product" for place in direct for item in place.via)
        return next(iter(named + priced + behind + only * (is_joined or not has_own)), None)


def master_of(place: Place, lookups: list[Place], *, is_product: bool) -> Place | None:
    """The table that this one is a variant or a role of, or that holds its names."""
    children = [other for other in lookups if other.parent is place and label_of(other.fields, other.words)]
    kin = {*place.words, *(PEOPLE | {"employee"} if place.concept in THINGS and place.concept != "store" else ())}
    if is_product:
        kin = {*place.words, "template", "parent", "product", "style", *WARES}
        kin |= {"type"} if any(item.has("size") for item in place.fields) else set()  # each size of a pizza_type
    is_thing = place.concept in THINGS or is_product
    return next((c for c in children if (is_thing or c.holds_translations) and _is_kin(c, kin, place)), None)


def _is_kin(child: Place, kin: set[str], place: Place) -> bool:
    is_its_login = child.words[-1] == "user" and place.concept != "product" and not label_of(place.fields, place.words)
    return set(child.words) <= kin or is_its_login


def _is_a_small_partner(place: Place) -> bool:
    """A few partners resell to the customers."""
    return place.words == ("partner",) and _rows(place) <= 12


def _rows(place: Place) -> int:
    return len(place.fields[0].sample)


def _is_addressed(place: Place) -> bool:
    return any(item.has("city town suburb county country email address credit term") for item in place.fields)


def _is_looked_after(place: Place) -> bool:
    """With a rep, credit or an industry, as only a customer is."""
    return any(
        (concept_of(item.stem) == "rep" and not item.has("owner")) or item.has("credit industry")
        for item in place.fields
    )


def _are_outsiders(place: Place) -> bool:
    is_many = _rows(place) > _MOST_OWN_SITES
    return is_many or _is_looked_after(place) or place.words == ("contact",) or _are_other_businesses(place)


def _are_other_businesses(place: Place) -> bool:
    """Salons that each have a business name, or roasters in many countries, are not the firm's own."""
    has_own_names = any(item.has("business company trading legal") and item.has("name") for item in place.fields)
    is_abroad = any(item.words == ("country",) and len(set(item.values)) > 3 for item in place.fields)
    is_a_trade = place.words[-1] not in _NOT_THINGS and place.words[-1].endswith("er") and is_named(place)
    is_ours = place.words[-1] in ("shipper", "carrier") or with_role(place, "price")
    return _rows(place) > _MOST_OWN_SITES / 2 and (has_own_names or (is_abroad and is_a_trade)) and not is_ours


def _holds_people(place: Place) -> bool:
    """A product too may have a "full name"."""
    names = [item for item in place.fields if item.has("name")]
    is_full = any(item.has("full") and all(_PERSON.fullmatch(str(name)) for name in item.values) for item in names)
    return is_full or any(item.has("first last") for item in names)


def _is_a_long_list_of_names(place: Place) -> bool:
    """Too many to be the business's own staff or sites, and with nothing that a ware or an event would have."""
    is_else = with_role(place, "price") or with_role(place, "cost") or place.words[-1] in WARES
    is_named = any(item.words[-1:] == ("name",) for item in place.fields) or _is_addressed(place)
    return _rows(place) > _MOST_OWN_SITES and is_named and not is_else
