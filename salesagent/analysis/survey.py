"""One query that splits a change by every dimension at once, and keeps the few values of each that moved most."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from salesagent.analysis.labels import Labels
from salesagent.analysis.rows import Rows, Values
from salesagent.analysis.study import Study, number
from salesagent.semantics.choices import label_sql

_MOST_DIMENSIONS = 24
_SLOW = 1 / 3  # of a query's time limit
_KEPT = 12  # of each dimension's values


@dataclass(frozen=True)
class Part:
    dimension: str
    key: str
    label: str
    rivals: int  # the values that its dimension has
    is_minor: bool  # its dimension is one that is used only when named


Parts = tuple[Part, ...]
Sums = dict[str, float]  # of each value column, and of `moved`, `weight` and `squares`


class Survey:
    def __init__(self, study: Study, rows: Rows, values: Values, terms: tuple[str, str], by: str | None) -> None:
        """`terms` are SQL over the `values`: what a row adds to the change, and how much the row weighs."""
        self._study = study
        self._rows = rows
        self._values = values
        self._columns = {name: name for name in values} | dict(zip(("moved", "weight"), terms, strict=True))
        self._order = order if (order := study.concepts.dimension("order")) and rows.reach(order) else None
        self._rivals: dict[str, int] = {}  # as counted over all rows, which are surveyed first
        self._is_slow = False
        self._standing = "moved" if by else "moved * all_weight - weight * all_moved"
        self.dimensions = [by] if by else self._usable_dimensions()

    def run(self, parents: Sequence[Parts], taken: Sequence[Parts]) -> list[tuple[Parts, Sums, Sums]]:
        """Each parent with one more part, its sums, and the parent's. The rows that are `taken` are left out."""
        if self._is_slow and len(parents) > 1:  # together they may hold each row several times, and run out of time
            return [found for parent in parents for found in self.run([parent], taken)]
        started, limit = time.monotonic(), self._study.layer.database.settings.query_timeout
        surveyed = self._study.run(self._sql(parents, taken))
        self._is_slow |= time.monotonic() - started > _SLOW * limit
        found, names, known = [], [*self._columns, "squares"], self._study.layer.semantics.dimensions
        for parent, place, key, label, rivals, lasting, *sums in surveyed:
            name = self.dimensions[place]
            part = Part(name, key, label, self._rivals.setdefault(name, rivals), known[name].only_when_named)
            parts = tuple(sorted([*parents[parent], part], key=lambda part: self.dimensions.index(part.dimension)))
            # A dimension with no value in both periods, such as a month's name, only restates them.
            if rivals > 1 and (lasting or len(parts) > 1 or len(self.dimensions) == 1):
                own, whole = list(map(number, sums[:-3])), list(map(number, sums[-3:]))
                found.append((parts, dict(zip(names, own, strict=True)), dict(zip(names[-3:], whole, strict=True))))
        return found

    def _usable_dimensions(self) -> list[str]:
        layer, facts, known = self._study.layer, self._rows.facts, self._study.layer.semantics.dimensions
        pinned = {f.dimension for f in self._study.filters if len(f.values) == 1 and not f.exclude}
        # A return's reason and an order's status follow from a sale, and do not cause one.
        later = {layer.graph.node(name) for name, f in layer.semantics.facts.items() if f.date != facts[0].fact.date}
        later -= {fact.node for fact in facts}
        usable = [
            name
            for name in known
            if name not in (*pinned, self._order)
            and not name.endswith(("status", "per_unit"))  # nor does the size of a pack
            and self._rows.reach(name)
            and later.isdisjoint(layer.graph.nodes_in(facts[0].dimension(name)))
        ]
        return sorted(usable, key=lambda name: known[name].only_when_named)[:_MOST_DIMENSIONS]

    @cached_property
    def _families(self) -> dict[str, Labels]:
        """Chance is judged by whole orders, since an order's lines come and go together. Products vary within one."""
        places: dict[str, dict[str, int]] = {}
        for place, name in enumerate(self.dimensions):
            title = "step_products" if self._study.concepts.is_about_products(name) else "step_orders"
            places.setdefault(title, {})[name] = place
        return {title: Labels(self._study, self._rows.facts, own) for title, own in places.items()}

    def _sql(self, parents: Sequence[Parts], taken: Sequence[Parts]) -> str:
        amounts, (before, now) = [*self._columns, "squares"], list(self._values)[:2]
        ctes = ", ".join(f"{title} AS (\n{self._cells(title)}\n)" for title in self._families)
        union = "\nUNION ALL ".join(self._lists(title, amounts) for title in self._families)
        return f"""WITH step_chosen AS (
{self._chosen(parents, taken)}
), {ctes}, step_totals AS (
SELECT parent, place, entity, label, {", ".join(f"sum({name}) AS {name}" for name in amounts)}
FROM (\n{union}\n) AS lists GROUP BY 1, 2, 3, 4
), step_compared AS (
SELECT step_totals.*, count(*) OVER own AS rivals, sum(moved) OVER own AS all_moved, sum(weight) OVER own AS all_weight,
  sum(squares) OVER own AS all_squares, max(CASE WHEN {before} * {now} <> 0 THEN 1 ELSE 0 END) OVER own AS lasting
FROM step_totals WINDOW own AS (PARTITION BY parent, place)
), step_ranked AS (
SELECT step_compared.*, row_number() OVER (
  PARTITION BY parent, place ORDER BY abs({self._standing}) DESC, entity) AS standing
FROM step_compared
)
SELECT parent, place, entity, label, rivals, lasting, {", ".join(amounts)}, all_moved, all_weight, all_squares
FROM step_ranked WHERE standing <= {_KEPT} ORDER BY parent, place, entity"""

    def _chosen(self, parents: Sequence[Parts], taken: Sequence[Parts]) -> str:
        """Each row that is not taken, once for each parent that holds it."""
        rows, literal = self._rows, self._study.layer.database.dialect.literal
        carried = {name: column for labels in self._families.values() for name, column in labels.carried.items()}
        carried |= {"order_key": rows.key(self._order)} if self._order else {}
        tested = {p.dimension: f"tested_{self.dimensions.index(p.dimension)}" for p in chain(*parents, *taken)}

        def inside(parts: Parts) -> list[str]:
            return [f"{label_sql(tested[part.dimension])} = {literal(part.key)}" for part in parts]

        facts = rows.select(self._values, carried | {column: rows.key(name) for name, column in tested.items()})
        numbered = _numbers(range(len(parents)), "parent")
        conditions = [" OR ".join(" AND ".join([f"parent = {n}", *inside(parts)]) for n, parts in enumerate(parents))]
        conditions += [f"NOT ({' AND '.join(inside(parts))})" for parts in taken]
        return (
            f"SELECT parent, {', '.join([*self._values, *carried])} FROM (\n{facts}\n"
            f") AS facts CROSS JOIN ({numbered}) AS parents\nWHERE ({') AND ('.join(conditions)})"
        )

    def _cells(self, title: str) -> str:
        labels, by_order = self._families[title], self._order and title == "step_orders"
        keys = ", ".join(["parent", *labels.carried])
        own = ", ".join(f"{f'sum({sql})' if by_order else sql} AS {name}" for name, sql in self._columns.items())
        events = f"SELECT {keys}, {own} FROM step_chosen{f' GROUP BY order_key, {keys}' if by_order else ''}"
        return labels.summed(events, {name: name for name in self._columns} | {"squares": "moved * moved"}, ["parent"])

    def _lists(self, title: str, amounts: list[str]) -> str:
        """Each cell once for each dimension. It names the cells once, as Trino works them out again for each use."""
        columns = {self.dimensions.index(name): pair for name, pair in self._families[title].columns.items()}
        entity, label = (
            " ".join(f"WHEN {place} THEN {label_sql(pair[side])}" for place, pair in columns.items()) for side in (0, 1)
        )
        return (
            f"SELECT parent, place, CASE place {entity} END AS entity, CASE place {label} END AS label,\n"
            f"{', '.join(amounts)} FROM {title} CROSS JOIN ({_numbers(columns, 'place')}) AS places"
        )


def _numbers(numbers: Iterable[int], name: str) -> str:
    return " UNION ALL ".join(f"SELECT {n} AS {name}" for n in numbers)
