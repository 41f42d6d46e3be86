"""Searches all dimensions, alone and combined, for the segments that explain a change.

A segment's excess is its change less what it would have had, had it moved like the whole. The search follows the
segments whose excess is least likely to be chance, takes the best one out, and looks again at what is left.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from salesagent.analysis.rows import Rows
from salesagent.analysis.study import Study, number
from salesagent.semantics.periods import Period

_MOST_DIMENSIONS = 24
_MOST_CAUSES = 3
_DEEPEST = 3
_PARENTS = 3  # segments that are split further
_KEPT = 15  # of each dimension's values
_SURE = 9.0  # squared standard deviations, after the allowance for how many segments were tried
_MATERIAL = 0.25  # of the largest excess
_NARROWER = 0.7  # where nothing is sure, a combination must beat its parts by this much


@dataclass(frozen=True)
class Part:
    dimension: str
    key: str
    label: str
    rivals: int  # the values that its dimension has


@dataclass(frozen=True)
class Segment:
    parts: tuple[Part, ...]
    sums: dict[str, float]  # of each value column, and of `change`, `size` and `squares`
    excess: float = 0
    evidence: float = 0  # how far beyond chance the excess is
    prominence: float = 0  # the excess for a segment of its size

    @property
    def is_sure(self) -> bool:
        return self.evidence > _SURE


class Search:
    def __init__(
        self, study: Study, rows: Rows, values: Mapping[str, tuple[str, Period]], change: str, size: str, by: str | None
    ) -> None:
        """`change` and `size` are SQL over the `values`: what a row adds to the change, and its weight."""
        self._study = study
        self._rows = rows
        self._values = values
        self._columns = {**{name: name for name in values}, "change": change, "size": size}
        self._literal = study.layer.database.dialect.literal
        self._order = order if (order := study.concepts.dimension("order")) and rows.reach(order) else None
        self.dimensions = [by] if by else self._usable_dimensions()
        self._taken: list[Segment] = []
        self._whole: dict[bool, dict[str, float]] = {}  # the sums of what is left, by family of dimensions

    def causes(self) -> list[Segment]:
        """Best first. No two share a row, and each leaves out the rows of those before it."""
        while len(self._taken) < _MOST_CAUSES and (found := self._survey(())):
            best = self._narrowed(found) if not self._taken or _ranked(found)[0].is_sure else _ranked(found)[0]
            if not best.is_sure:
                kin = [s for s in found if (s.parts[0].dimension,) == tuple(part.dimension for part in best.parts)]
                kin.sort(key=lambda segment: (segment is not best, -abs(segment.sums["change"])))
                movers = [segment for segment in kin or [best] if segment is best or segment.sums["change"]]
                return self._taken + movers[: _MOST_CAUSES - len(self._taken)]
            self._taken.append(best)
        return self._taken

    def _narrowed(self, found: list[Segment]) -> Segment:
        by_dimension = {segment.parts[0].dimension: segment for segment in reversed(_ranked(found))}
        parents = _ranked(list(by_dimension.values()))[: 1 if self._taken else _PARENTS]
        found = found + [segment for parent in parents for segment in self._survey(parent.parts)]
        for depth in range(2, _DEEPEST):
            if (best := _ranked(found)[0]).is_sure and len(best.parts) == depth:
                found += self._survey(best.parts)
        return _ranked(found)[0]

    def _usable_dimensions(self) -> list[str]:
        layer, facts = self._study.layer, self._rows.facts
        pinned = {f.dimension for f in self._study.filters if len(f.values) == 1 and not f.exclude}
        # A return's reason and an order's status follow from a sale, and do not cause one.
        later = {layer.graph.node(name) for name, f in layer.semantics.facts.items() if f.date != facts[0].fact.date}
        later -= {fact.node for fact in facts}
        known = layer.semantics.dimensions
        usable = [
            name
            for name in known
            if name not in (*pinned, self._order)
            and not name.endswith("status")
            and self._rows.reach(name)
            and later.isdisjoint(layer.graph.nodes_in(facts[0].dimension(name)))
        ]
        return sorted(usable, key=lambda name: known[name].only_when_named)[:_MOST_DIMENSIONS]

    def _survey(self, within: tuple[Part, ...]) -> list[Segment]:
        """The leading values of each dimension, among the rows that are `within` and not yet taken."""
        found: list[Segment] = []
        for of_products in (False, True):
            family = [name for name in self.dimensions if self._study.concepts.is_about_products(name) == of_products]
            if not (names := [name for name in family if name not in {part.dimension for part in within}]):
                continue
            rows = self._study.run(self._sql(names, within, None if of_products else self._order))
            sums = [dict(zip([*self._columns, "squares"], map(number, row[5:]), strict=True)) for row in rows]
            if not within:
                self._whole[of_products] = next(own for row, own in zip(rows, sums, strict=True) if row[0] < 0)
            for (index, key, label, rivals, lasting, *_), own in zip(rows, sums, strict=True):
                # A dimension with no value in both periods, such as a month's name, only restates them.
                if index >= 0 and rivals > 1 and (lasting or within):
                    parts = (*within, Part(names[index], key, label, rivals))
                    found += filter(None, [_judged(parts, own, self._whole[of_products])])
        order = {name: place for place, name in enumerate(self.dimensions)}
        return sorted(found, key=lambda segment: (order[segment.parts[-1].dimension], segment.parts[-1].key))

    def _sql(self, names: list[str], within: tuple[Part, ...], order: str | None) -> str:
        tested = [part.dimension for segment in self._taken for part in segment.parts]
        selected = list(dict.fromkeys([*names, *tested, *(part.dimension for part in within), *filter(None, [order])]))

        def inside(parts: Sequence[Part]) -> str:
            return " AND ".join(f"key_{selected.index(p.dimension)} = {self._literal(p.key)}" for p in parts)

        conditions = [*filter(None, [inside(within)]), *(f"NOT ({inside(taken.parts)})" for taken in self._taken)]
        keys = ", ".join(f"key_{n}, label_{n}" for n in range(len(names)))
        source = f"FROM (\n{self._rows.select(self._values, selected)}\n) AS facts"
        source += f"\nWHERE {' AND '.join(conditions)}" if conditions else ""
        own = ", ".join(f"{f'sum({sql})' if order else sql} AS {name}_of" for name, sql in self._columns.items())
        # An order's lines come and go together, so chance is judged by whole orders.
        events = f"SELECT {keys}, {own}\n{source}" + (
            f"\nGROUP BY {keys}, key_{selected.index(order)}" if order else ""
        )
        sums = ", ".join(f"sum({name}_of) AS {name}_of" for name in self._columns)
        totals = f"{sums}, sum(squares) AS squares"
        before, now = list(self._values)[:2]
        lasting = f"max(CASE WHEN sum({before}_of) <> 0 AND sum({now}_of) <> 0 THEN 1 ELSE 0 END) OVER ()"
        whole = self._whole.get(order is None) or next(iter(self._whole.values()), {}) if within else {}
        drift = repr(whole["change"] / whole["size"]) if whole.get("size") else "(SELECT drift FROM whole)"
        lists = [
            f"SELECT * FROM (SELECT {n} AS place, key_{n}, label_{n}, count(*) OVER () AS rivals, {lasting} AS lasting,"
            f"\n  {totals} FROM cells GROUP BY 2, 3"
            f"\n  ORDER BY abs(sum(cells.change_of) - {drift} * sum(cells.size_of)) DESC, 2 LIMIT {_KEPT}) AS list_{n}"
            for n in range(len(names))
        ]
        return (
            f"WITH cells AS (\nSELECT {keys}, {sums}, sum(change_of * change_of) AS squares\n"
            f"FROM (\n{events}\n) AS events\nGROUP BY {keys}\n),\n"
            "whole AS (SELECT sum(change_of) / nullif(sum(size_of), 0) AS drift FROM cells)\n"
            + "\nUNION ALL\n".join([*lists, f"SELECT -1, '', '', 0, 0, {totals} FROM cells"])
        )


def _judged(parts: tuple[Part, ...], sums: dict[str, float], whole: dict[str, float]) -> Segment | None:
    share = sums["size"] / whole["size"] if whole["size"] else 0
    excess = sums["change"] - share * whole["change"]
    variance = sums["squares"] * (1 - share) ** 2 + max(0, whole["squares"] - sums["squares"]) * share**2
    if not (0 < share < 1 - 1e-9 and variance > 0) or abs(excess) < 1e-9 * whole["size"]:
        return None
    tried = 2 * sum(math.log(part.rivals) for part in parts)
    prominence = excess**2 / (share * (1 - share)) * _NARROWER ** len(parts)
    return Segment(parts, sums, excess, excess**2 / variance - tried, prominence)


def _ranked(segments: list[Segment]) -> list[Segment]:
    """Of two halves, each is as unlike the other, and the one that changed more comes first."""
    floor = _MATERIAL * max(abs(segment.excess) for segment in segments)

    def merit(segment: Segment) -> tuple[float, ...]:
        strength = segment.evidence if segment.is_sure else segment.prominence
        rounded = (float(f"{value:.6g}") for value in (strength, abs(segment.sums["change"])))
        return abs(segment.excess) >= floor, segment.is_sure, *rounded

    return sorted(segments, key=merit, reverse=True)
