"""An order whose lines lie in several tables, as a garage keeps labour apart from parts."""

from dataclasses import dataclass

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference import headers, sales
from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.dates import has_own_date
from salesagent.semantics.inference.key_names import may_refer_to
from salesagent.semantics.inference.metrics import Metrics, drop_metrics
from salesagent.semantics.inference.numbers import first_numbers
from salesagent.semantics.inference.readings import doubt_revenue
from salesagent.semantics.inference.revenue import Money, MoneyFinder
from salesagent.semantics.inference.roles import EXTRAS, taxes_in
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.survey import LINE_WORDS, Place, has_same_columns
from salesagent.semantics.inference.totals import adds_up, by_order, extras_beside, totals_of
from salesagent.semantics.model import Inferred, StandingFilter, spoken

_KINDS_OF_LINE = word_set("labor labour part material service product good sublet extra addon accessory equipment room")
_NO_LINES = word_set(
    f"{EXTRAS} payment tender cost history audit allocation adjustment purchase delivery option total pick rma"
)


@dataclass(frozen=True)
class Lines:
    place: Place
    money: Money
    of_one_order: str = ""  # SQL for the sum of those of the header's row

    @property
    def kind(self) -> str:
        own = [word for word in self.place.words if word not in LINE_WORDS] or self.place.words
        return own[-1] if own[-1] in _KINDS_OF_LINE else "_".join(self.place.words)


def find(star: Star) -> list[Lines]:
    """None if the order's total is that of the lines that are known."""
    header, known = star.header, star.tables
    if not header or header.parts or header.key[1:] or len(star.money.readings) > 1:
        return []
    found = []
    for place in (Place(star.fact.survey, table) for table in star.fact.survey.tables if table not in known):
        is_else = _NO_LINES.intersection(place.words) or sales.is_named_as_no_sales(place) or place.table.kind == "view"
        if is_else or has_same_columns(place, star.fact) or not may_refer_to(place, header) or has_own_date(place):
            continue
        links = star.joins.links(place.table)
        link = next((link for link in links if link.table is header.table), None)
        money = link and all(other.table is not star.fact.table for other in links) and MoneyFinder(place).find()
        if link and money and len(money.readings) == 1 and (money.quantity or place.words[-1] in _KINDS_OF_LINE):
            on = f"{place.all_named(link.columns)[0].sql} = {header.all_named(link.target_columns)[0].sql}"
            found.append(Lines(place, money, f"(SELECT sum({money.readings[0].sql}) FROM {place.source} WHERE {on})"))
    return [] if found and _come_to_the_total(star, []) else found


def are_no_charges(star: Star) -> bool:
    """Whether another table's lines come to the order's total without these."""
    return any(_come_to_the_total(star, [lines], own="0") for lines in find(star))


def _come_to_the_total(star: Star, further: list[Lines], own: str = "") -> bool:
    for total in totals_of(star.header)[:3] if star.header else ():
        sums = [*(lines.of_one_order for lines in further), total.sql, *extras_beside(total)]
        rows, count = by_order(star, [own or star.money.readings[0].sql], sums), 1 + len(further)
        if rows and adds_up([[sum(row[:count]), *row[count:]] for row in rows]):
            return True
    return False


def add(star: Star, further: list[Lines], metrics: Metrics, found: Inferred) -> None:
    """Revenue is that of them all, if the total or their names show it. Otherwise the user is asked."""
    assert star.header
    for standing in (f for f in (*found.filters, *star.credits, *_offered(found)) if star.header.name in f.facts):
        standing.facts = [*standing.facts, *(lines.place.name for lines in further)]
    every = [Lines(star.fact, star.money), *further]
    terms = [
        metrics.add_sum(
            f"{lines.kind}_revenue", lines.place, lines.money.readings[0], synonyms=[f"{spoken(lines.kind)} sales"]
        )
        for lines in every
    ]
    are_named_so = all(lines.kind in _KINDS_OF_LINE for lines in every) and not totals_of(star.header)
    if not (are_named_so or _come_to_the_total(star, further)):
        earlier = [o.metrics for doubt in found.doubts if doubt.subject == "revenue" for o in doubt.options[1:]]
        combined = _add_sum_of("combined_revenue", terms, metrics)
        doubt_revenue(found, [{"revenue": terms[0]}, {"revenue": combined}, *earlier], is_pressing=True)
        return
    found.doubts = [doubt for doubt in found.doubts if doubt.subject != "revenue"]
    partial = {"revenue", "units", "discounts", "cost", "profit", "line_revenue", "order_total_revenue"}
    drop_metrics(found, partial, kept={"average_order_value"})
    _add_sum_of("revenue", terms, metrics)
    tax = first_numbers(taxes_in(star.header))
    if tax and headers.is_taxed_on_top(star, star.money.readings[0], tax, [lines.of_one_order for lines in further]):
        for name in ("revenue", *terms):
            found.metrics[name].synonyms.append("revenue before tax")
    _add_other_amounts(every, terms, metrics)


def _offered(found: Inferred) -> list[StandingFilter]:
    return [option.filter for doubt in found.doubts for option in doubt.options if option.filter]


def _add_other_amounts(every: list[Lines], revenues: list[str], metrics: Metrics) -> None:
    """A cost that only some of them have would pass for the whole, so it goes by their name."""
    costs, discounts = [], []
    for lines, revenue in zip(every, revenues, strict=True):
        if lines.money.cost:
            costs.append(metrics.add_sum(f"{lines.kind}_cost", lines.place, lines.money.cost))
            metrics.add(f"{lines.kind}_profit", formula=f"{revenue} - {costs[-1]}", unit="money")
        if lines.money.discounts:
            discounts.append(metrics.add_sum(f"{lines.kind}_discounts", lines.place, lines.money.discounts))
    if discounts:
        _add_sum_of("discounts", discounts, metrics)
    if len(costs) == len(every):
        _add_sum_of("cost", costs, metrics)
        metrics.add("profit", formula="revenue - cost", unit="money")
        metrics.add("margin", formula="profit / revenue", unit="percent")
    counted = [(lines, quantity) for lines in every if (quantity := lines.money.quantity)]
    of_pieces = [quantity for _, quantity in counted if not quantity.field.has("hour")]
    for lines, quantity in counted:
        name = "hours" if quantity.field.has("hour") else f"{lines.kind}_units" if of_pieces[1:] else "units"
        synonyms = [f"{lines.kind} {name}"] * ("_" not in name)
        metrics.add_sum(name, lines.place, Amount.of(quantity), unit="number", synonyms=synonyms)


def _add_sum_of(name: str, terms: list[str], metrics: Metrics) -> str:
    return metrics.add(name, formula=" + ".join(terms), unit="money", description=spoken(" + ".join(terms)))
