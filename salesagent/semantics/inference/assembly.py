"""Puts the findings of the inference together as a semantic file's contents."""

from salesagent.cancel import CancelToken
from salesagent.database import Database
from salesagent.database.dialect import words as word_set
from salesagent.formatting import listing
from salesagent.semantics.inference import (
    currencies,
    first_lines,
    further_lines,
    headers,
    lookups,
    orders,
    parts,
    readings,
    rivals,
    sale_columns,
    sales,
    wares,
)
from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.candidates import Candidate, name_them
from salesagent.semantics.inference.dates import find_date, has_own_date
from salesagent.semantics.inference.fiscal_years import find_fiscal_year
from salesagent.semantics.inference.flag_dimensions import discount_dimension, flag_dimensions, property_dimensions
from salesagent.semantics.inference.joins import Joins
from salesagent.semantics.inference.metrics import Metrics
from salesagent.semantics.inference.naming import concept_of
from salesagent.semantics.inference.numbers import first_numbers
from salesagent.semantics.inference.order_numbers import is_on_first_lines_only
from salesagent.semantics.inference.partners import is_a_pairing
from salesagent.semantics.inference.prices import find_price
from salesagent.semantics.inference.ratings import add_rating
from salesagent.semantics.inference.roles import with_role
from salesagent.semantics.inference.spellings import merge_spellings
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.statuses import Exclusions
from salesagent.semantics.inference.survey import Place, Survey
from salesagent.semantics.model import Fact, Inferred, spoken

_FURTHER_FACTS = {
    "refunds": "return refund",
    "target": "target budget quota goal",
    "payments": "payment tender",
    "stock": "inventory stock",
    "open_demand": "demand backlog backorder",
}
_OCCASIONS = word_set("issue edition show showing screening session event performance match departure sailing auction")
_COUNTED = ("stock", "open_demand")
# With any other word in its name, a table of budgets may be about spending, or about something else again.
_ABOUT_TARGETS = word_set("""
    target budget quota goal sale revenue monthly quarterly annual yearly weekly quarter year by per plan region
    regional territory country team category channel segment and
""")


def assemble(database: Database, cancel: CancelToken | None) -> Inferred:
    survey = Survey(database, cancel)
    found = _from_the_likeliest(survey)
    if not found and sales.find_unnamed_amounts(survey, Joins(survey)) and (found := _from_the_likeliest(survey)):
        revenue = found.metrics.get("revenue", found)
        revenue.unsure = found.obstacle or "no column is named as the amount of a sale, so this goes by the values"
    return found or Inferred(unsure="no table of sales was recognised")


def _from_the_likeliest(survey: Survey) -> Inferred | None:
    joins = Joins(survey)
    ranked = sales.candidates(survey, joins)
    for score, fact in ranked:
        joins.found = []
        fact.parts = parts.parts_of(fact)
        parts.add_those_of_the_header(star := Star(fact, joins))
        parts.add_an_overlapping_archive(star)
        headers.find_amount_by_totals(star)
        if star.money.readings and (others := parts.left_out(star)):
            names = listing([place.name for place in (fact, *others)])
            why = f"The orders of {names} cannot be told apart, or differ in their columns."
            return Inferred(obstacle=why, unsure=why)
        if star.money.readings and not star.header and (work := sales.billed_elsewhere(fact, joins)):
            why = f"{fact.name} holds payments, and I could not tell what was charged for the rows of {work.name}."
            return Inferred(obstacle=why, unsure=why)
        if star.money.readings and not further_lines.are_no_charges(star):
            return _Assembly(star).semantics(
                [p for other, p in ranked if other >= score - 1 or rivals.is_plainly_of_sales(p)]
            )
    return None


def _by_its_occasion(star: Star) -> Fact | None:
    """Rows with no date at all go by that of the one issue, show or session that they are for."""
    order = star.sale_tables[-1]
    occasions = [p for p in star.lookups if p.parent is order and p.words[-1] in _OCCASIONS and has_own_date(p)]
    if len(occasions) != 1:
        return None
    dated = find_date(occasions)
    dated.unsure = f"{order.name} has no date of its own"
    return dated


class _Assembly:
    def __init__(self, star: Star) -> None:
        self._star = star
        self._found = Inferred(currency=star.money.currency)
        self._metrics = Metrics(star, self._found)
        self._candidates: list[Candidate] = []

    def semantics(self, as_likely: list[Place]) -> Inferred:
        star, found, metrics = self._star, self._found, self._metrics
        calendars = [place for place in star.lookups if place.concept == "date"]
        for tables in (star.sale_tables, star.sale_tables[1:]):  # the lines with their header, and the header alone
            if tables:
                dated = find_date(tables, [c for c in calendars if c.parent in tables])
                found.facts[tables[0].name] = (
                    dated if dated.date or not star.extensions else find_date([*tables, *star.extensions])
                )
                if not found.facts[tables[0].name].date:
                    found.facts[tables[0].name] = _by_its_occasion(star) or dated
                found.facts[tables[0].name].currency = star.currency_of(tables)
                found.facts[tables[0].name].also_in = [table.full_name for table in tables[0].parts]
                found.facts[tables[0].name].overlap_key = tables[0].overlap_key
        found.fiscal_year = find_fiscal_year([*star.sale_tables, *calendars])
        exclusions = Exclusions(star)
        found.filters, found.doubts = exclusions.filters, list(exclusions.doubts)
        star.other_lines = [
            f.exclude for f in found.filters if f.facts == [star.fact.name] and star.fact.sql in f.exclude
        ]
        star.credits = exclusions.credits
        self._collect_dimensions()
        if why := readings.why_implausible(star, found):
            return Inferred(obstacle=why, unsure=why)
        readings.add_revenue(star, metrics, found)
        earlier = [p for p in parts.earlier_sales(star) if all(p.table is not other.table for other in as_likely)]
        others = {place: money for place in (*as_likely, *earlier) if (money := rivals.money_of_rival(star, place))}
        further = [] if others else further_lines.find(star)
        for place in others:
            self._attach(place, "")
        for lines in further:
            self._attach(lines.place, "", sold=lines.kind)
        metrics.add_amounts(
            has_products=bool(star.product) or any("product" in (c.base, *c.synonyms) for c in self._candidates)
        )
        for table in star.fact.survey.tables:
            self._add_further_fact(Place(star.fact.survey, table))
        self._add_rating()
        found.dimensions = name_them(self._candidates)
        for name in (name for name in found.dimensions if "currency" in name and star.money.currency):
            found.dimensions[name].only_when_named = True  # "in USD" then speaks of the amounts, which are all in one
        found.dimensions |= flag_dimensions(star, found.dimensions) | property_dimensions(star, found.dimensions)
        orders.add_orders(star, metrics, found)
        for candidate in self._candidates:
            if candidate.is_thing:
                metrics.add_count(candidate)
        if not any(candidate.base == "customer" for candidate in self._candidates):
            metrics.add_customers_by_email()
        if others:
            rivals.offer_each(star, others, metrics, found)
            found.doubts[-1].until = parts.last_day_before(star, others)
        elif further:
            further_lines.add(star, further, metrics, found)
        else:
            currencies.convert_at_stored_rates(star, found)
        currencies.drop_unconverted(star, found)
        for doubt in exclusions.doubts:
            facts = doubt.options[1].filter.facts if doubt.options[1].filter else []
            for metric in (metric for metric in found.metrics.values() if metric.fact in facts):
                metric.description = f"{metric.description}{doubt.assumption}"
        merge_spellings(star, found)
        found.dimensions |= discount_dimension(found)
        found.joins = star.joins.found
        return found

    def _collect_dimensions(self) -> None:
        star = self._star
        looked_up: list[Candidate] = []
        described = (place for place in star.lookups if not (place.names_its_parent or is_a_pairing(place)))
        for place in (place for place in described if place.concept != "date"):
            for found in lookups.of_lookup(place, star.joined, star.master_of(place), is_product=place is star.product):
                if all(found.dimension.sql != other.dimension.sql for other in looked_up):  # a master's own name
                    looked_up.append(found)
        things = {candidate.base for candidate in looked_up if candidate.is_thing} | (
            {"product"} if star.product else set()
        )
        taken = [*star.joined, *filter(None, [star.order])]
        of_orders = [item for item in star.fact.fields if is_on_first_lines_only(item, star.order)]
        taken += of_orders
        own = [
            candidate for place in star.sale_tables for candidate in sale_columns.of_sale_table(place, taken, "order")
        ]
        own += first_lines.describe_the_rest(star, of_orders, self._found.facts[star.fact.name])
        lookups.borrow_names(looked_up, own)
        lookups.add_skus(looked_up)
        lookups.follow_merges(looked_up, star.lookups)
        for other in (c for c in own if c.base in things and c.synonyms[:1] in (["payer"], ["partner"])):
            other.base, other.is_thing = other.synonyms[0], False  # an insurer, beside the patient
        self._candidates = [c for c in own if not (c.is_thing and c.base in things)] + looked_up
        if not star.product:
            amounts = [] if star.money.quantity else with_role(star.fact, "amount")
            sale_columns.promote_wares(self._candidates, find_price(star.fact) or first_numbers(amounts))
        bases = {candidate.base for candidate in self._candidates}
        for product in (c for c in self._candidates if c.is_thing and "product" in (c.base, *c.synonyms)):
            product.synonyms += [kind for kind in wares.kinds_of(product) if kind not in bases]

    def _add_further_fact(self, place: Place) -> None:
        """Payments, returns, targets or stock."""
        star, metrics = self._star, self._metrics
        known = star.tables
        kind = next((kind for kind, words in _FURTHER_FACTS.items() if set(words.split()) & set(place.words)), None)
        if not kind or kind in self._found.metrics or place.table in known or place.name in self._found.facts:
            return
        is_linked = place.table.kind != "view" and bool(star.joins.links_to(place, known))
        is_history = kind == "stock" and any(
            f.has("date month time") and not f.has("updated last") for f in place.fields
        )
        is_history |= kind == "open_demand" and bool({"forecast", "history", "plan"} & set(place.words))
        is_history |= kind == "open_demand" and any(f.has("date month week status") for f in place.fields)
        about = _ABOUT_TARGETS | {candidate.base for candidate in self._candidates if not candidate.is_side}
        is_target = all(word in about or word.isdigit() or concept_of((word,)) for word in place.words)
        if not (is_target if kind == "target" else is_linked) or is_history:
            return
        columns = [
            f
            for f in place.fields
            if not f.is_key and not f.has("date time month year period percent rate reorder min max fee")
        ]
        units = first_numbers([f for f in columns if f.has("quantity unit hand available")])
        worded = f"amount total value revenue sale {_FURTHER_FACTS[kind]}"
        amounts = [f for f in columns if f.has(worded) and not f.has("quantity unit sequential sequence installment")]
        amount = first_numbers(amounts, prefer=f"amount total value {_FURTHER_FACTS[kind]}")
        main = (units or amount) if kind == "stock" else units if kind == "open_demand" else amount
        if not main and "return" not in place.words:
            return
        self._attach(place, f"{_FURTHER_FACTS[kind]} returned refunded paid")
        if main:
            synonyms = [" ".join(place.words)] * (len(place.words) > 1 and kind != "refunds")
            synonyms += ["tendered"] * ("tender" in place.words)
            metrics.add_sum(
                kind, place, Amount.of(main), unit="number" if kind in _COUNTED else "money", synonyms=synonyms
            )
        if "return" in place.words:
            metrics.add("returns", fact=place.name, count="*", description=f"rows of {place.name}")
            if units:
                metrics.add_sum("returned_units", place, Amount.of(units), unit="number", synonyms=["units returned"])

    def _add_rating(self) -> None:
        """Of the sales themselves, or in a table of reviews."""
        star = self._star
        if any(add_rating(place, self._metrics) for place in star.sale_tables):
            return
        known = {place.table for place in star.places}
        for place in (Place(star.fact.survey, table) for table in star.fact.survey.tables if table not in known):
            is_theirs = place.words[-1] in ("review", "rating") and place.name not in self._found.facts
            is_theirs = is_theirs and bool(star.joins.links_to(place, known))
            if is_theirs and add_rating(place, self._metrics):
                self._attach(place, "review reviewed")
                self._metrics.add("reviews", fact=place.name, count="*", description=f"rows of {place.name}")
                return

    def _attach(self, place: Place, own_event: str, sold: str = "") -> None:
        """Make a further table a fact, and let it share the dimensions that it has in common with the sales.

        If it holds further lines, `sold` names what they sell.
        """
        star = self._star
        its_own = [] if own_event or sold else rivals.header_of_its_own(star, place)
        reached = star.joins.attach(place, [*star.places, *its_own])
        for header in its_own:
            reached += star.joins.attach(header, star.places)
        sale_tables = [other for other in star.sale_tables if other in reached]
        its_order = [other for other in reached if other.concept == "order" and not own_event]
        dated = find_date([place, *its_order], [other for other in reached if other.concept == "date"], own_event)
        if dated.date:
            dated.currency = star.currency_of([place, *sale_tables])
            self._found.facts[place.name] = dated
        linked = {name for link in star.joins.links(place.table) for name in link.columns}
        joined = [item for item in place.fields if item.column.name in linked]
        for candidate in sale_columns.of_sale_table(
            place, joined, "payment" if {"payment", "tender"} & set(place.words) else place.words[0]
        ):
            twins = [c for c in self._candidates if candidate.base in (c.base, f"{c.owner} {c.base}") and not c.is_side]
            if sold and candidate.base == "product":
                candidate.base, candidate.is_thing = spoken(sold), False
                self._candidates.append(candidate)
            elif len(twins) == 1 and not twins[0].dimension.key and not sale_tables:
                twins[0].dimension.same_as.append(candidate.dimension.sql)
            elif not candidate.is_thing:
                candidate.is_side = bool(twins)
                self._candidates.append(candidate)
