"""Other tables that hold sales of their own, such as those of the shop and of the web."""

from collections.abc import Callable, Iterator

from salesagent.database.dialect import words as word_set
from salesagent.semantics.aliases import SAME_THING
from salesagent.semantics.inference import sales
from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.joins import Joins
from salesagent.semantics.inference.metrics import Metrics, drop_metrics
from salesagent.semantics.inference.naming import concept_of
from salesagent.semantics.inference.order_numbers import order_key
from salesagent.semantics.inference.quantities import may_count_units
from salesagent.semantics.inference.readings import doubt_revenue
from salesagent.semantics.inference.revenue import Money, MoneyFinder
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.statuses import Exclusions
from salesagent.semantics.inference.survey import LINE_WORDS, Place
from salesagent.semantics.model import Inferred, StandingFilter, spoken

_NO_KINDS = word_set("""
    daily weekly monthly quarterly yearly annual ytd total customer product rep region open pending lost cancelled
    deleted draft purchase production work transfer back change recurring raw
""")
_AMOUNTS: dict[str, Callable[[Money], Amount | None]] = {
    "revenue": lambda money: money.readings[0],
    "units": lambda money: Amount.of(money.quantity) if money.quantity else None,
    "discounts": lambda money: money.discounts,
    "cost": lambda money: money.cost,
}


def is_plainly_of_sales(place: Place) -> bool:
    """Sales or orders of some kind, such as counter_sales, and no summary or copy of any."""
    head = [word for word in place.words if word not in LINE_WORDS]
    is_named_so = len(head) == 2 and head[1] in ("sale", "order") and head[0] not in _NO_KINDS
    is_of_something = any(concept_of(item.stem) in ("customer", "product") for item in place.fields)
    return is_named_so and is_of_something and place.table.kind == "table" and not sales.is_named_as_no_sales(place)


def header_of_its_own(star: Star, lines: Place) -> list[Place]:
    linked = (
        Place(lines.survey, link.table) for link in star.joins.links(lines.table) if link.table not in star.tables
    )
    return [place for place in linked if place.concept == "order" and LINE_WORDS & set(lines.words)][:1]


def money_of_rival(star: Star, place: Place) -> Money | None:
    own = {known.table for known in star.sale_tables}
    if any(place.table in known.parts for known in star.sale_tables) or any(
        place.table is known.table for known in star.places
    ):
        return None
    if any(link.table in own for link in star.joins.links(place.table)) or sales.settles_an_order(place):
        return None
    if sales.may_be_of_buying(place) or (sales.is_staged(place) and not sales.is_staged(star.fact)):
        return None
    if _is_billed_in_the_sales(star, place) or _is_their_ledger(star, place) or _is_their_trail(star, place):
        return None
    money = MoneyFinder(place, order=order_key(place)).find()
    return money if money.readings else None


def _is_billed_in_the_sales(star: Star, place: Place) -> bool:
    """Revenue is what was invoiced. The lines of the invoices' orders, or of orders still open, are no other sales."""
    if "invoice" not in star.sale_tables[-1].words or "invoice" in place.words:
        return False
    orders = {known.table for known in star.lookups if known.words[-1] == "order" and known.parent is star.header}
    is_open = any(item.has("outstanding") and item.has("quantity") for item in place.fields)
    return is_open or any(link.table in orders for link in star.joins.links(place.table))


def _is_their_ledger(star: Star, place: Place) -> bool:
    """Whether it lists the same documents again, by numbers such as INV1001 that cannot match by chance."""
    numbers = [value for value in (star.order.values if star.order else ()) if not str(value).isdigit()]
    for item in place.fields if numbers and {"ledger", "journal"} & set(place.words) else ():
        wanted = list(dict.fromkeys(numbers))[:50]
        listed = ", ".join(map(place.survey.dialect.literal, wanted))
        if (
            item.is_key
            and item.column.kind == "text"
            and len(item.where(f"{item.sql} IN ({listed})", 50)) == len(wanted)
        ):
            return True
    return False


def _is_their_trail(star: Star, place: Place) -> bool:
    """Whether it has a row for each change to a sale, under that sale's key."""
    key = star.fact.all_named(star.fact.table.primary_key)
    theirs = place.named(key[0].column.name) if len(key) == 1 else None
    is_stamped = any(item.has("history audit version revision changed snapshot") for item in place.fields)
    is_alike = 2 * sum(bool(star.fact.named(item.column.name)) for item in place.fields) > len(place.fields)
    return bool(theirs and is_stamped and is_alike and theirs.variety < 1 and set(theirs.values) & set(key[0].values))


def _rows_that_do_not_count(place: Place) -> Iterator[StandingFilter]:
    """By its own marks, or those of its header or its status."""
    own = Star(Place(place.survey, place.table), Joins(place.survey))
    for found in Exclusions(own).filters if own.money.readings else ():
        used = [other for other in own.places[1:] if f"{other.sql}." in found.exclude]
        for step in (step for other in used[:1] for step in other.lineage() if step.via):
            found.exclude = f"{step.via[0].sql} IN (SELECT {step.key[0].sql} FROM {step.source} WHERE {found.exclude})"
        yield found.model_copy(update={"facts": [place.name], "description": f"in {place.name}, {found.description}"})


def offer_each(star: Star, rivals: dict[Place, Money], metrics: Metrics, found: Inferred) -> None:
    """Whatever is measured in only one of the tables would pass for the whole, so it is left out."""
    tables = {star.fact: star.money, **rivals}
    found.filters += [standing for place in rivals for standing in _rows_that_do_not_count(place)]
    ways: list[dict[str, str]] = [{} for _ in tables]
    for name, amount_of in _AMOUNTS.items():
        amounts = [amount for amount in map(amount_of, tables.values()) if amount]
        for way, place, amount in zip(ways, tables, amounts, strict=True) if len(amounts) == len(tables) else ():
            way[name] = metrics.add_sum(f"{'_'.join(place.words)}_{name}", place, amount, unit=found.metrics[name].unit)
    keys = [key for key in (star.order, *map(order_key, rivals)) if key]
    if "units" in found.metrics and not any(money.quantity or may_count_units(p) for p, money in tables.items()):
        for way, place in zip(ways, tables, strict=True):
            rows = f"rows of {place.title}, each taken as one unit"
            way["units"] = metrics.add(f"{'_'.join(place.words)}_units", fact=place.name, count="*", description=rows)
    for way, key in zip(ways, keys, strict=True) if len(keys) == len(tables) and "orders" in found.metrics else ():
        fields = {
            "fact": key.place.name,
            "count_distinct": key.sql,
            "description": f"number of different {key.reference}",
        }
        way["orders"] = metrics.add(f"{'_'.join(key.place.words)}_orders", **fields)
    for way, place in zip(ways, tables, strict=True):
        _name_for_its_table(way, place, found)
    are_the_same_sales = any(place.concept == "order" for place in star.lookups)  # invoices repeat their orders
    if not are_the_same_sales:
        sums = {name: " + ".join(way[name] for way in ways) for name in ways[0]}
        ways.append(
            {
                name: metrics.add(
                    f"combined_{name}", formula=terms, unit=found.metrics[name].unit, description=spoken(terms)
                )
                for name, terms in sums.items()
            }
        )
    found.metrics["revenue"].synonyms = []
    doubt_revenue(found, ways, is_pressing=not are_the_same_sales)
    if not are_the_same_sales:
        _drop_partial(star, rivals, {*ways[0], *(name for way in ways for name in way.values())}, found)


def _name_for_its_table(way: dict[str, str], place: Place, found: Inferred) -> None:
    """ "Online sales" are those of web_sales, whichever table is taken for the revenue."""
    kind = " ".join(word for word in place.words if word not in LINE_WORDS and concept_of((word,)) != "order")
    kinds = SAME_THING.get(kind, [kind]) + ["in store"] * (kind == "store") if kind else []
    for measured, name in way.items():
        heads = ["sales", "revenue"] if measured == "revenue" else [measured]
        found.metrics[name].synonyms += [f"{kind} {head}" for kind in kinds for head in heads]


def _drop_partial(star: Star, rivals: dict[Place, Money], settled: set[str], found: Inferred) -> None:
    shared = {link.table for place in rivals for link in star.joins.links(place.table)}
    unshared = [f"{place.sql}." for place in star.lookups if place.table not in shared]  # such as one's own customers
    partial = {
        name
        for name, metric in found.metrics.items()
        if metric.fact in {place.name for place in star.sale_tables}
        and name not in settled
        and not (metric.counts and metric.aggregate[1].startswith(tuple(unshared)))
    }
    drop_metrics(found, partial)
