"""Finds the rows that are no sales, and the columns that may mark such rows but cannot be read."""

import re
from typing import Any

from salesagent.database.dialect import words as word_set
from salesagent.formatting import capitalized, listing
from salesagent.semantics.inference import flags, marked_elsewhere, other_rows, row_marks, verdicts
from salesagent.semantics.inference.documented_codes import documented_meanings
from salesagent.semantics.inference.labels import is_one_to_one
from salesagent.semantics.inference.naming import concept_of
from salesagent.semantics.inference.order_numbers import is_on_first_lines_only
from salesagent.semantics.inference.signs import LASTING
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.status_columns import (
    DOCUMENTS,
    awaits_shipping,
    by_verdict,
    called,
    describes_the_sale,
    excluding,
    is_about,
    is_status,
    is_type,
)
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.model import Doubt, Option, StandingFilter
from salesagent.spelling import phrase_key

_MOST_DOUBTED = 8
# Flags that must be set for a row to be a sale, and those that may have to be.
_REQUIRED = (("won",), ("is", "won"), ("valid",), ("is", "valid"), ("is", "order"), ("is", "actual"), ("livemode",))
_LATEST = re.compile("(is_?)?(current|latest)(_?(rev|revision|ver|version))?(_?(flag|flg|ind))?", re.IGNORECASE)
_CONFIRMING = word_set("completed complete confirmed posted approved finalized active live")


class Exclusions:
    def __init__(self, star: Star) -> None:
        self._star = star
        self.filters: list[StandingFilter] = []
        self.doubts: list[Doubt] = []
        self.credits: list[StandingFilter] = []  # rows whose positive amounts are to be taken off
        own = [item for place in star.sale_tables for item in place.fields if item not in star.joined]
        own += [f for f in star.joined if f.place in star.sale_tables and f.has("by reason") and flags.says_undone(f)]
        own += [item for place in star.extensions for item in place.fields if item.has(flags.CANCELLING)]
        lookups = [p for p in star.lookups if p.parent in star.sale_tables and not p.concept and p is not star.product]
        # Of a table of statuses or types, the words say more than the codes.
        looked_up = [f for p in lookups for f in p.fields if f.column.kind == "text" and not f.is_key]
        looked_up = list(filter(describes_the_sale, looked_up))
        looked_up += _beside_the_lookups(star, looked_up)
        # Each step passes over what an earlier one has settled.
        self._by_cancellations(own, looked_up, lookups)
        self.filters += marked_elsewhere.orders_with_no_line_left(star, self.filters)
        self._by_kinds_of_document(own, looked_up)
        self._by_revisions(own)
        self._by_signs_and_numbers(own)
        self._by_customer()
        self._by_other_rows()

    def _by_cancellations(self, own: list[Field], looked_up: list[Field], lookups: list[Place]) -> None:
        star, statuses = self._star, list(filter(is_status, own + looked_up))
        outcomes = [item for item in statuses if {"won", "lost"} <= {str(value).lower() for value in item.values}]
        for item in (item for item in statuses if not (outcomes and item.has("stage") and item not in outcomes)):
            self._by_status(item)  # a deal is won at any stage
        for item in own:
            if found := flags.says_replaced(item) or (flags.by_flag(item) if flags.says_undone(item) else None):
                self._add_flag(found, item)
            elif (
                item.words in _REQUIRED and not self.filters and flags.is_yes_or_no(item) and len(set(item.values)) > 1
            ):
                self._add(_unless_set(item), item)
        history = () if statuses else marked_elsewhere.by_status_history(star)
        for found, item in (*marked_elsewhere.by_cancellation_tables(star), *history):
            self._add(found, item)
        if any(self._marks_cancellations(found, own) for found in self.filters):
            self.doubts = []  # what else the statuses tell apart are the stages of a sale
        self._doubt_flags(own, has_a_status=bool(statuses))
        for found, item in () if star.header or self.filters else marked_elsewhere.by_marks_on_a_header(star):
            self._doubt(item, found.description.removesuffix(" don't count"), [found])
        for place in (place for place in lookups if place.words[-1] == "status" and len(place.via) == 1):
            self._by_unlisted_status(place.via[0], place.key[0])

    def _by_kinds_of_document(self, own: list[Field], looked_up: list[Field]) -> None:
        for item in own + looked_up:
            if is_type(item):
                self._by_type(item)
            elif flags.may_say_credit(item) or flags.may_say_no_sale(item):
                self._doubt_marked(item)
        for item in own:
            is_read = any(item.sql in found.exclude for found in (*self.filters, *self.credits))
            if not (is_read or any(d.subject == item.reference for d in self.doubts)) and (
                found := flags.hints_at_no_sale(item)
            ):
                self._doubt(item, f"rows marked by {item.column.name}", [found])

    def _by_other_rows(self) -> None:
        star = self._star
        searches = (
            other_rows.beside_the_actual_sales,
            other_rows.movements_beside_the_sales,
            other_rows.parts_of_lines,
            other_rows.postings_that_are_no_revenue,
            other_rows.noted_as_void,
        )
        for found, item in (marked for search in searches for marked in search(star)):
            known = [other.exclude for other in self.filters]
            if not any(item.sql in sql for sql in known) or star.marks_more_rows(found.exclude, known):
                self._add(found, item)
        self.filters += marked_elsewhere.postings_of_other_kinds(star)
        self.filters += marked_elsewhere.carriage_sold_as_a_product(star)

    def _by_status(self, item: Field) -> None:
        judged = by_verdict(item, verdicts.of_status)
        undone, unknown = judged("no sale"), judged("unknown")
        if undone and (judged("sale", "unknown") or 2 * len(item.values) < len(item.sample)):
            unsettled = [value for value in map(str, judged("sale")) if verdicts.UNSETTLED.search(phrase_key(value))]
            is_explained = item.column.comment or documented_meanings(item)
            guessed = [value for value in map(str, undone) if len(value) < 4 and not is_explained]
            found = excluding(item, undone)
            found.description += f", but {listing(unsettled)} do" * bool(unsettled)
            found.unsure = f"{listing(guessed)} is taken as cancelled" if guessed else None
            # Two columns that say the same are one filter, so that a question about either lifts it.
            same = f"{item.place.sql}.", found.exclude.removeprefix(item.sql)
            if twin := next(
                (f for f in self.filters if f.exclude.startswith(same[0]) and f.exclude.endswith(same[1])), None
            ):
                twin.exclude += f" OR {found.exclude}"
            else:
                self._add(found, item)
        elif is_about(item, "status stage state") and not _is_put_in_words(item):
            is_foreign = len(unknown) > len(judged("sale"))
            doubted = [v for v in unknown if is_foreign or verdicts.is_code(phrase_key(str(v)))]
            self._doubt_values(
                item, [v for v in doubted if len(doubted) > _MOST_DOUBTED or not awaits_shipping(item, v)]
            )

    def _by_unlisted_status(self, item: Field, listed: Field) -> None:
        unlisted = set(item.values) - set(listed.values)
        undone = by_verdict(item, verdicts.of_status)("no sale") if documented_meanings(item) else []
        if undone := [value for value in undone if value not in listed.values]:
            self._add(excluding(item, undone), item)
        self._doubt_values(item, sorted(unlisted - set(undone), key=str))

    def _by_type(self, item: Field) -> None:
        """A credit note with a negative amount nets itself out. One with a positive amount would add to the sales."""
        judged = by_verdict(item, verdicts.of_type)
        credits = [value for value in judged("credit") if self._adds_to_sales(excluding(item, [value]).exclude)]
        # A laboratory sells tests.
        others = [
            v for v in judged("no sale") if str(v).lower() != "test" or 4 * item.values.count(v) < len(item.values)
        ]
        bare = [
            v
            for v in judged("sale", "maybe")
            if verdicts.is_no_sale_without_wares(phrase_key(documented_meanings(item).get(v, str(v))))
        ]
        others += [value for value in bare if self._never_has_a_product(excluding(item, [value]).exclude)]
        if others and set(judged("sale", "unknown", "maybe", "no sale")) - set(others):
            found = excluding(item, others)
            self.filters = [known for known in self.filters if known.exclude != found.exclude]  # as a status
            self._add(found, item)
        if credits and judged("sale", "unknown", "maybe"):
            self.credits.append(self._on_the_sales(excluding(item, credits), item))
            self.credits[-1].description = f"{called(item)} {listing(list(map(str, credits)), 'or')}"
        words = set(item.words if item.stem not in (("type",), ("kind",)) else item.place.words)
        codes = judged("unknown") if words & {*DOCUMENTS, "line"} and item.place in self._star.sale_tables else []
        if "line" in words and self._star.product:  # stock, non-stock and drop-shipped lines are all sales
            codes = [code for code in codes if self._never_has_a_product(excluding(item, [code]).exclude)]
        doubted = [value for value in judged("maybe") + codes if value not in others]
        if len(doubted) <= _MOST_DOUBTED:
            self._doubt_values(item, [v for v in doubted if self._adds_to_sales(excluding(item, [v]).exclude)])

    def _by_revisions(self, own: list[Field]) -> None:
        latest = next((f for f in own if _LATEST.fullmatch(f.column.name) and _is_sometimes_unset(f)), None)
        numbers = [f for f in own if (f.is_key or f.has("number")) and concept_of(f.stem) in ("order", None)]
        repeats = any(0.5 < item.variety < 1 for item in numbers if latest and item.place is latest.place)
        if latest and (latest.has("latest") or (repeats and any(map(row_marks.is_a_revision, own)))):
            self._add(_unless_set(latest), latest)
        elif latest and repeats:
            self._doubt(latest, f"rows that are not marked by {latest.column.name}", [_unless_set(latest)])
        elif not any(map(flags.says_replaced, own)):
            for revision, found in row_marks.earlier_revisions(self._star.sale_tables[-1]):
                self._add(found, revision)

    def _by_signs_and_numbers(self, own: list[Field]) -> None:
        """Only where no type has told the documents apart."""
        marks = [(item, True, found) for item in own if (found := row_marks.credits_by_sign(item))]
        if not any(map(is_type, own)):
            marks += [(item, *marked) for item in own for marked in row_marks.by_prefix(item)]
        for item, is_credit, found in marks:
            if not is_credit:
                found.description = f"rows with {found.description} don't count"
                self._add(found, item)
            elif not self.credits and self._adds_to_sales(found.exclude):
                self.credits.append(self._on_the_sales(found, item))

    def _by_customer(self) -> None:
        """A customer who was deleted still bought. One who is a test did not."""
        for place in (place for place in self._star.lookups if place.concept == "customer" and not place.alias):
            for item in (item for item in place.fields if flags.is_yes_or_no(item) and len(set(item.values)) > 1):
                if set(item.words) - {"is", "flag", "account", "customer"} in ({"test"}, {"dummy"}):
                    self._add(
                        StandingFilter(
                            description=f"customers marked by {item.column.name} don't count",
                            exclude=flags.is_set(item),
                        ),
                        item,
                    )
                elif flags.may_say_no_sale(item):
                    self._doubt_marked(item)

    def _doubt_marked(self, item: Field) -> None:
        if (found := flags.by_flag(item)) and self._adds_to_sales(found.exclude):
            self._doubt(item, f"rows marked by {item.column.name}", [found])

    def _doubt_values(self, item: Field, values: list[Any]) -> None:
        """What most rows have is a sale."""
        values = [value for value in values if 2 * item.values.count(value) <= len(item.values)]
        if 0 < len(values) <= _MOST_DOUBTED and len(set(item.values)) > 1:
            rows = f"rows with {called(item)} {listing(list(map(str, values)), 'or')}"
            self._doubt(item, rows, [excluding(item, [value]) for value in values])

    def _doubt_flags(self, own: list[Field], *, has_a_status: bool) -> None:
        """Beside what marks the cancelled rows, most flags only show how far a sale has got."""
        is_settled = has_a_status or any(self._marks_cancellations(found, own) for found in self.filters)
        confirming = {"active", "live"} | ({"confirmed"} if not has_a_status else set()) if is_settled else _CONFIRMING
        for item in own:
            is_confirming = len(words := set(item.words) - {"is", "flag"}) == 1 and words <= confirming
            if is_confirming and _is_sometimes_unset(item) and (not is_settled or flags.is_rarely_unset(item)):
                self._doubt(item, f"rows that are not marked by {item.column.name}", [_unless_set(item)])
            elif not (self.filters or is_settled) and flags.is_a_cryptic_mark(item) and (found := flags.by_flag(item)):
                self._doubt(item, f"rows marked by {item.column.name}", [found])
            elif not is_settled and flags.may_say_it_fell_through(item):
                self._doubt_marked(item)
            elif not is_settled and (found := flags.without_a_date_of_acceptance(item)):
                self._doubt(item, found.description.removesuffix(" don't count"), [found])

    def _doubt(self, item: Field, rows: str, filters: list[StandingFilter]) -> None:
        question = f"I cannot tell whether {rows} are sales."
        options = [Option(label=f"Count all rows, whatever their {called(item)}")]
        for found in filters:
            label = "Leave out " + found.description.removesuffix(" don't count")
            options.append(Option(label=label, filter=self._on_the_sales(found, item)))
        assumption = f", assuming that {rows} are sales"
        self.doubts.append(Doubt(subject=item.reference, question=question, assumption=assumption, options=options))

    def _marks_cancellations(self, found: StandingFilter, own: list[Field]) -> bool:
        return not any(item.sql in found.exclude for item in own if item.has("deleted test draft"))

    def _adds_to_sales(self, condition: str) -> bool:
        rows = self._star.first_rows(self._star.money.readings[0].sql, condition, 50)
        return any(row[0] and row[0] > 0 for row in rows)

    def _never_has_a_product(self, condition: str) -> bool:
        star = self._star
        if not (star.product and star.product.parent is star.fact):
            return False
        rows = star.first_rows(star.product.key[0].sql, condition, 200)
        return bool(rows) and all(row[0] is None for row in rows)

    def _add_flag(self, found: StandingFilter, item: Field) -> None:
        """With a status that marks the same rows it is one filter, so that a question about either lifts it."""
        place = item.place
        for known in (f for f in self.filters if f.exclude.startswith(f"{place.sql}.")):
            marked = f"SELECT CASE WHEN {known.exclude} THEN 1 ELSE 0 END FROM {place.source} WHERE {found.exclude}"
            rows = place.survey.rows(f"{marked} LIMIT 200", scans=[place])
            if rows and all(row[0] for row in rows):
                known.exclude += f" OR ({found.exclude})"
                known.description += f". {capitalized(found.description)}"
                return
        self._add(found, item)

    def _add(self, found: StandingFilter, item: Field) -> None:
        if (order := self._star.order) and is_on_first_lines_only(item, order):
            found.exclude = f"{order.sql} IN (SELECT {order.sql} FROM {item.place.source} WHERE {found.exclude})"
        self.filters.append(self._on_the_sales(found, item))

    def _on_the_sales(self, found: StandingFilter, item: Field) -> StandingFilter:
        """Not on payments or refunds, which happened all the same."""
        star = self._star
        is_of_a_line = star.fact in (item.place, item.place.parent) and item.place is not star.header
        found.facts = [place.name for place in ([star.fact] if is_of_a_line else star.sale_tables)]
        return found


def _beside_the_lookups(star: Star, looked_up: list[Field]) -> list[Field]:
    """A type in words that leads to some other table, such as one of counters, and the status of a posting's folio."""
    read = {item.place for item in looked_up if is_type(item) or is_status(item)}
    unread = [place for place in star.lookups if place.parent in star.sale_tables and place not in read]
    worded = [item for place in unread for item in place.via if item.column.kind == "text" and not item.is_key]
    worded += [item for item in star.joined if item.place in star.sale_tables and {"SI", "SR"} <= set(item.values)]
    orders = (place for place in unread if place.via == [star.order] and place.words[-1] not in LASTING)
    return [*filter(is_type, worded), *(item for place in orders for item in place.fields if item.has("status"))]


def _is_put_in_words(code: Field) -> bool:
    """By a status_description beside it, which is read instead."""
    beside = (f for f in code.place.fields if f.words[:-1] == code.stem and f.has("description name text label"))
    return any(is_one_to_one(code, other) for other in beside if other is not code)


def _is_sometimes_unset(item: Field) -> bool:
    return flags.is_yes_or_no(item) and flags.is_ever_unset(item) and len(set(item.values)) > 1


def _unless_set(item: Field) -> StandingFilter:
    description = f"rows not marked by {item.column.name} don't count"
    return StandingFilter(description=description, exclude=f"NOT ({flags.is_set(item)})")
