"""Turns a metric query into SQL.

Each fact is aggregated by itself, over many-to-one joins only. Facts, and the periods of a
comparison, are then stacked with UNION ALL and merged by group. No row can be counted twice.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from textwrap import indent
from typing import Literal

from salesagent.database.dialect import Dialect
from salesagent.semantics.facts import NONE, FactSql
from salesagent.semantics.formulas import expand, ratio_sql
from salesagent.semantics.model import Semantics, StandingFilter
from salesagent.semantics.periods import Period
from salesagent.semantics.query import Filter, MetricQuery, Ranking

Slot = Literal["current", "previous", "part"]


@dataclass(frozen=True)
class Group:
    """A column that the result is split by."""

    name: str
    label: Callable[[FactSql, Slot], str]
    stored: Callable[[FactSql], str | None]  # the expression that decides the joins
    key: str | None = None


@dataclass(frozen=True)
class Output:
    name: str
    metric: str
    kind: Literal["value", "previous", "change", "change_percent", "share", "part", "part_share", "from_average"] = (
        "value"
    )


@dataclass
class Plan:
    """A query with every choice made: which fact serves each measure, and which dates are meant."""

    query: MetricQuery
    facts: dict[str, FactSql]  # by measure
    standing: dict[FactSql, list[StandingFilter]]
    groups: list[Group]
    outputs: list[Output]
    periods: dict[Slot, Period]
    apart: list[str] = field(default_factory=list)  # groups that no total may cross
    empty_periods: list[str] = field(default_factory=list)  # labels that get a row even without sales
    periods_as_rows: dict[Slot, str] = field(default_factory=dict)  # the label of each period's row
    conditions: dict[FactSql, list[str]] = field(default_factory=dict)  # on the date, beside the period
    part_conditions: dict[FactSql, list[str]] = field(default_factory=dict)  # the same, for a part alone
    averaged_over: dict[Slot, float] = field(default_factory=dict)  # how many months, say

    @property
    def sorted_by(self) -> Output:
        ranking = self.query.ranking or Ranking()
        kind = "part_share" if self.query.has_a_part else ranking.by
        return next(output for output in self.outputs if output.kind == kind)


class Planner:
    def __init__(self, plan: Plan, semantics: Semantics, dialect: Dialect) -> None:
        self._plan = plan
        self._query = plan.query
        self._semantics = semantics
        self._quote = dialect.quote
        self._literal = dialect.literal
        self._one = dialect.fraction(1)
        self._ratio = partial(ratio_sql, one=self._one)
        slots: list[Slot] = ["current"] if plan.periods_as_rows else list(plan.periods)
        self._cells = [(slot, measure) for slot in slots for measure in plan.facts]
        self._branches = list(dict.fromkeys((slot, fact) for slot in plan.periods for fact in plan.facts.values()))
        self._stacked = len(self._branches) > 1 or bool(plan.empty_periods)

    def sql(self, extra_rows: int = 0) -> str:
        """`extra_rows` looks past the ends of a ranking, to see whether it is cut at a tie."""
        plan, query, quote = self._plan, self._query, self._quote
        ranking = query.ranking or Ranking()
        limit = ranking.limit and ranking.skip + ranking.limit + extra_rows
        labels = self._labels()
        columns = labels | {output.name: self._output(output, labels) for output in plan.outputs}
        per_group = [name for name in labels if name in (*ranking.within, *plan.apart)] if limit else []
        tested = {
            f"tested_{n}": self._output(Output("", t.metric, t.of), labels) for n, t in enumerate(query.thresholds)
        }
        # Shares must be taken before any group is dropped, and a ranking for each group needs a window.
        is_placed = per_group or (limit and ranking.skip)
        layered = query.count_groups or is_placed or ((query.share or query.from_average) and (limit or tested))
        terms = {name: quote(name) for name in columns | tested} if layered else columns | tested
        conditions = [f"{terms[f'tested_{n}']} {t.operator} {t.value!r}" for n, t in enumerate(query.thresholds)]
        if limit or tested or query.count_groups:  # "(none)" is no customer, so it takes no place in a list of them
            conditions += [f"{terms[name]} <> '{NONE}'" for name in labels if name not in plan.apart]
        order = self._order(ranking)
        if not layered:
            having = " AND ".join(conditions)
            return _clauses(self._grouped(columns), ("HAVING", having), ("ORDER BY", order), ("LIMIT", limit))
        source = f"FROM (\n{indent(self._grouped(columns | tested), '  ')}\n) AS totals"
        source = _clauses(source, ("WHERE", " AND ".join(conditions)))
        if query.count_groups:
            apart = ", ".join(map(quote, plan.apart))
            count = f"count(*) AS {quote(plan.outputs[0].name)}"
            return _clauses(f"SELECT {f'{apart}, ' if apart else ''}{count}\n{source}", ("GROUP BY", apart))
        names = ", ".join(map(quote, columns))
        if not is_placed:
            return _clauses(f"SELECT {names}\n{source}", ("ORDER BY", order), ("LIMIT", limit))
        lists = list(map(quote, per_group))
        placed = f"SELECT {names}, row_number() OVER ({_partition(lists)} ORDER BY {order}) AS ranked_place\n{source}"
        places = f"BETWEEN {ranking.skip + 1 - extra_rows} AND {limit}" if ranking.skip else f"<= {limit}"
        return (
            f"SELECT {names}\nFROM (\n{indent(placed, '  ')}\n) AS ranked\n"
            f"WHERE ranked_place {places}\nORDER BY {', '.join([*lists, 'ranked_place'])}"
        )

    def _labels(self) -> dict[str, str]:
        if self._stacked:
            return {group.name: f"label_{n}" for n, group in enumerate(self._plan.groups)}
        slot, fact = self._branches[0]
        return {group.name: group.label(fact, slot) for group in self._plan.groups}

    def _order(self, ranking: Ranking) -> str:
        plan, grain = self._plan, self._query.grain
        if plan.periods_as_rows:
            return f"label_0 = {self._literal(plan.periods_as_rows['current'])}"  # the earlier one first
        if not plan.groups:
            return ""
        by_value = f"{self._quote(plan.sorted_by.name)} {'ASC' if ranking.ascending else 'DESC'} NULLS LAST"
        leading = [*plan.apart, *([grain] if grain and not self._query.ranking else [])]
        rest = [group.name for group in plan.groups if group.name not in leading]
        return ", ".join([*map(self._quote, leading), *([by_value] if rest else []), *map(self._quote, rest)])

    def _output(self, output: Output, labels: dict[str, str]) -> str:
        value = self._value(output.metric, "current")
        match output.kind:
            case "value":
                return value
            case "share":
                apart = [labels[name] for name in (*self._plan.apart, self._query.grain) if name and len(labels) > 1]
                return self._ratio(value, f"sum({value}) OVER ({_partition(apart)})")
            case "from_average":
                is_named = " AND ".join(f"{label} <> '{NONE}'" for label in labels.values())
                return f"({value} - avg(CASE WHEN {is_named} THEN {self._one} * {value} END) OVER ())"
            case "part" | "part_share":
                part = self._value(output.metric, "part")
                return part if output.kind == "part" else self._ratio(part, value)
        previous = self._value(output.metric, "previous")
        change = f"({value} - {previous})"
        return {"previous": previous, "change": change}.get(output.kind) or self._ratio(change, f"abs({previous})")

    def _value(self, metric: str, slot: Slot) -> str:
        total = expand(metric, self._semantics.metrics, lambda measure: self._measure(measure, slot), self._one)
        return self._ratio(total, repr(length)) if (length := self._plan.averaged_over.get(slot)) else total

    def _measure(self, measure: str, slot: Slot) -> str:
        metric = self._semantics.metrics[measure]
        if not self._stacked:
            sql = self._plan.facts[measure].aggregate(metric)
            return f"coalesce({sql}, 0)" if metric.sum else sql
        sql = f"max(value_{self._cells.index((slot, measure))})"  # only one branch has it
        # In a series, the period before the first is unknown, and not zero.
        unknown = metric.aggregate[0] in ("average", "min", "max") or (slot == "previous" and self._query.grain)
        return sql if unknown else f"coalesce({sql}, 0)"

    def _grouped(self, columns: dict[str, str]) -> str:
        groups = self._plan.groups
        select = "SELECT " + ",\n       ".join(f"{sql} AS {self._quote(name)}" for name, sql in columns.items())
        positions = [str(n) for n, _ in enumerate(groups, 1)]
        if not self._stacked:
            keys = [group.key for group in groups if group.key]
            return _clauses(f"{select}\n{self._source(*self._branches[0])}", ("GROUP BY", ", ".join(positions + keys)))
        branches = [self._branch(slot, fact) for slot, fact in self._branches]
        if labels := self._plan.empty_periods:
            rows = ", ".join(f"({self._literal(label)})" for label in labels)
            branches.append(f"SELECT calendar.*{', NULL' * len(self._cells)} FROM (VALUES {rows}) AS calendar")
        stacked = indent("\nUNION ALL\n".join(branches), "  ")
        keys = [f"key_{n}" for n, group in enumerate(groups) if group.key]
        return _clauses(f"{select}\nFROM (\n{stacked}\n) AS facts", ("GROUP BY", ", ".join(positions + keys)))

    def _branch(self, slot: Slot, fact: FactSql) -> str:
        groups = self._plan.groups
        columns = [f"{group.label(fact, slot)} AS label_{n}" for n, group in enumerate(groups)]
        columns += [f"{group.key} AS key_{n}" for n, group in enumerate(groups) if group.key]
        positions = ", ".join(str(n) for n, _ in enumerate(columns, 1))
        for n, (cell_slot, measure) in enumerate(self._cells):
            own = (cell_slot == slot or self._plan.periods_as_rows) and self._plan.facts[measure] is fact
            # PostgreSQL would take two bare NULLs for text.
            columns.append(
                f"{fact.aggregate(self._semantics.metrics[measure]) if own else 'CAST(NULL AS int)'} AS value_{n}"
            )
        return _clauses(f"SELECT {', '.join(columns)}\n{self._source(slot, fact)}", ("GROUP BY", positions))

    def _source(self, slot: Slot, fact: FactSql) -> str:
        plan = self._plan
        filters: tuple[Filter, ...] = self._query.filters + (self._query.share_of if slot == "part" else ())
        metrics = [self._semantics.metrics[measure] for measure, own in plan.facts.items() if own is fact]
        dates = [*fact.within(plan.periods[slot]), *plan.conditions.get(fact, [])]
        dates += plan.part_conditions.get(fact, []) if slot == "part" else []
        excluded = [standing.exclude for standing in plan.standing[fact]]
        used = [
            *(sql for metric in metrics for sql in (metric.aggregate[1], metric.where)),
            *(sql for group in plan.groups for sql in (group.stored(fact), group.key)),
            *(fact.dimension(wanted.dimension) for wanted in filters),
            fact.fact.date if dates else None,
        ]
        source, kept = fact.source_without(used, excluded)
        return _clauses(source, ("WHERE", "\n  AND ".join([*dates, *map(fact.condition, filters), *kept])))


def _partition(columns: list[str]) -> str:
    return f"PARTITION BY {', '.join(columns)}" if columns else ""


def _clauses(start: str, *clauses: tuple[str, object]) -> str:
    return "\n".join([start, *(f"{keyword} {body}" for keyword, body in clauses if body)])
