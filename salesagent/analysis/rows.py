"""SQL for the rows behind metrics, each with what it adds, for the groupings that a metric query cannot express.

It is the same on every engine: amounts are doubles, so that no square overflows and no division is cut. Those who
build on it start the names in a WITH clause with `step_`, since a plain word could be a table of the database.
"""

from collections.abc import Mapping, Sequence

from salesagent.analysis.labels import Column, Labels, label_columns
from salesagent.analysis.study import Study
from salesagent.errors import Refused
from salesagent.semantics.choices import label_sql
from salesagent.semantics.facts import FactSql
from salesagent.semantics.formulas import expand, is_linear, measures_in
from salesagent.semantics.model import Metric, spoken
from salesagent.semantics.periods import Period

Values = Mapping[str, tuple[str, Period]]  # by column, a metric and the period that it is taken over


def adds_up(name: str, metrics: Mapping[str, Metric]) -> bool:
    """Whether it can be shared out among rows. A distinct count shares each thing equally among its rows."""
    kinds = {metrics[measure].aggregate[0] for measure in measures_in(name, metrics)}
    return is_linear(name, metrics) and kinds <= {"sum", "count", "count_distinct"}


class Rows:
    def __init__(self, study: Study, *metrics: str, by: Sequence[str] = ()) -> None:
        """Raises `Refused` unless each metric adds up, and can be split by the dimensions in `by`."""
        self._study = study
        self._layer = study.layer
        self._filters = study.filters
        self._semantics = study.layer.semantics
        self._plan = study.plan(*dict.fromkeys(metrics), by=by)
        self.facts = list(dict.fromkeys(self._plan.facts.values()))
        for name in metrics:
            if not adds_up(name, self._semantics.metrics):
                raise Refused(f"This needs an amount that adds up over sales, and {spoken(name)} does not.")

    def reach(self, dimension: str) -> bool:
        return all(fact.dimension(dimension) for fact in self.facts)

    def key(self, dimension: str) -> Column:
        """What tells its values apart."""
        return next(iter(label_columns(self._study, self.facts, dimension).values()))

    def totals(self, values: Values, dimension: str) -> str:
        """The sums for each value of the dimension, as `entity` and `label`."""
        labels = Labels(self._study, self.facts, {dimension: 0})
        sums = labels.summed(self.select(values, labels.carried), {name: name for name in values})
        key, label = map(label_sql, labels.columns[dimension])
        return f"SELECT {key} AS entity, {label} AS label, {', '.join(values)} FROM (\n{sums}\n) AS totals"

    def timeline(self, metric: str, period: Period, dimension: str, dated: Column) -> str:
        """The `amount` for each `entity` and each value of `dated`."""
        facts = self.select({"amount": (metric, period)}, {"entity": self.key(dimension), "dated": dated})
        return (
            f"SELECT entity, dated, sum(amount) AS amount\nFROM (\n{facts}\n) AS facts\n"
            "WHERE entity IS NOT NULL GROUP BY entity, dated"
        )

    def select(self, values: Values, carried: Mapping[str, Column]) -> str:
        """A column for each of `values`, and for each of `carried`."""
        metrics, branches = self._semantics.metrics, []
        for period in dict.fromkeys(period for _, period in values.values()):
            names = {column: name for column, (name, own) in values.items() if own == period}
            measures = [measure for name in names.values() for measure in measures_in(name, metrics)]
            for fact in dict.fromkeys(self._plan.facts[measure] for measure in measures):
                own = {m: metrics[m] for m in measures if self._plan.facts[m] is fact}
                amounts = {column: self._amount(names.get(column), fact, own) for column in values}
                others = {name: column(fact) for name, column in carried.items()}
                used = [sql for metric in own.values() for sql in (metric.aggregate[1], metric.where)]
                select = ", ".join(f"{sql} AS {column}" for column, sql in (amounts | others).items())
                branches.append(f"SELECT {select}\n{self._source(fact, period, [*used, *others.values()])}")
        return "\nUNION ALL\n".join(branches)

    def _amount(self, name: str | None, fact: FactSql, own: Mapping[str, Metric]) -> str:
        def term(measure: str) -> str:
            return self._share(fact, own[measure]) if measure in own else "0"

        amount = expand(name, self._semantics.metrics, term, self._layer.database.dialect.fraction(1)) if name else 0
        return f"CAST({amount} AS double precision)"

    def _share(self, fact: FactSql, metric: Metric) -> str:
        kind, sql = ("count", "*") if fact.counts_rows(metric) else metric.aggregate
        if kind == "sum":
            sql = fact.aggregate(metric.model_copy(update={"where": None})).removeprefix("sum")
        sql = "1" if sql == "*" else sql
        sql = f"CASE WHEN {metric.where} THEN {sql} END" if metric.where else sql
        if kind == "sum":
            return f"coalesce({sql}, 0)"
        each = "1" if kind == "count" else f"CAST(1 AS double precision) / count(*) OVER (PARTITION BY ({sql}))"
        return f"(CASE WHEN ({sql}) IS NULL THEN 0 ELSE {each} END)"

    def _source(self, fact: FactSql, period: Period, used: list[str | None]) -> str:
        dates, excluded = fact.within(period), [standing.exclude for standing in self._plan.standing[fact]]
        used = [*used, *excluded, *(fact.dimension(wanted.dimension) for wanted in self._filters)]
        conditions = [*dates, *map(fact.condition, self._filters)]
        conditions += map(self._layer.database.dialect.not_true.format, excluded)
        source = fact.source([*used, fact.fact.date if dates else None])
        return f"{source}\nWHERE {' AND '.join(conditions)}" if conditions else source
