"""SQL for the rows behind metrics, each with what it adds, for the groupings that a metric query cannot express.

It is the same on every engine: amounts are doubles, so that no square overflows and no division is cut. Those who
build on it start the names in a WITH clause with `step_`, since a plain word could be a table of the database.
"""

from collections.abc import Callable, Mapping, Sequence

from salesagent.analysis.study import Study
from salesagent.errors import Refused
from salesagent.semantics.choices import label_sql
from salesagent.semantics.facts import FactSql
from salesagent.semantics.formulas import expand, is_linear, measures_in
from salesagent.semantics.model import Metric, spoken
from salesagent.semantics.periods import Period

Values = Mapping[str, tuple[str, Period]]  # by column, a metric and the period that it is taken over
Dating = Callable[[FactSql], str]


def adds_up(name: str, metrics: Mapping[str, Metric]) -> bool:
    """Whether it can be shared out among rows. A distinct count shares each thing equally among its rows."""
    kinds = {metrics[measure].aggregate[0] for measure in measures_in(name, metrics)}
    return is_linear(name, metrics) and kinds <= {"sum", "count", "count_distinct"}


class Rows:
    def __init__(self, study: Study, *metrics: str, by: Sequence[str] = ()) -> None:
        """Raises `Refused` unless each metric adds up, and can be split by the dimensions in `by`."""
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

    def columns_of(self, dimension: str, place: int = 0) -> list[str]:
        """What to group by. The first tells values apart, and the last names them."""
        return [f"key_{place}", f"label_{place}"] if self._semantics.dimensions[dimension].key else [f"key_{place}"]

    def totals(self, values: Values, dimension: str) -> str:
        """The sums for each value of the dimension, as `entity` and `label`."""
        keys = self.columns_of(dimension)
        columns = [f"{label_sql(keys[0])} AS entity", f"{label_sql(keys[-1])} AS label"]
        columns += [f"sum({name}) AS {name}" for name in values]
        facts = self.select(values, [dimension])
        return f"SELECT {', '.join(columns)}\nFROM (\n{facts}\n) AS facts GROUP BY {', '.join(keys)}"

    def timeline(self, metric: str, period: Period, dimension: str, dated: Dating) -> str:
        """The `amount` for each `entity` and each value of `dated`. Names are left out, as grouping by them is slow."""
        facts = self.select({"amount": (metric, period)}, [dimension], dated)
        return (
            f"SELECT key_0 AS entity, dated, sum(amount) AS amount\nFROM (\n{facts}\n) AS facts\n"
            "WHERE key_0 IS NOT NULL GROUP BY key_0, dated"
        )

    def select(self, values: Values, dimensions: Sequence[str] = (), dated: Dating | None = None) -> str:
        """A column for each of `values`, the `columns_of` each dimension, and `dated`."""
        metrics, branches = self._semantics.metrics, []
        for period in dict.fromkeys(period for _, period in values.values()):
            names = {column: name for column, (name, own) in values.items() if own == period}
            measures = [measure for name in names.values() for measure in measures_in(name, metrics)]
            for fact in dict.fromkeys(self._plan.facts[measure] for measure in measures):
                own = {m: metrics[m] for m in measures if self._plan.facts[m] is fact}
                columns = {column: self._amount(names.get(column), fact, own) for column in values}
                used = [sql for metric in own.values() for sql in (metric.aggregate[1], metric.where)]
                for n, name in enumerate(dimensions):
                    label, key = fact.dimension(name) or "", self._semantics.dimensions[name].key
                    is_one_column = len({other.dimension(name) for other in self.facts}) == 1
                    stored = [key or label, label] if is_one_column else [label_sql(key or label), label_sql(label)]
                    columns |= dict(zip(self.columns_of(name, n), stored, strict=False))
                    used += [key, label]
                if dated:
                    columns["dated"] = dated(fact)
                select = ", ".join(f"{sql} AS {column}" for column, sql in columns.items())
                branches.append(f"SELECT {select}\n{self._source(fact, period, used, bool(dated))}")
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

    def _source(self, fact: FactSql, period: Period, used: list[str | None], is_dated: bool) -> str:
        dates, excluded = fact.within(period), [standing.exclude for standing in self._plan.standing[fact]]
        used = [*used, *excluded, *(fact.dimension(wanted.dimension) for wanted in self._filters)]
        conditions = [*dates, *map(fact.condition, self._filters)]
        conditions += map(self._layer.database.dialect.not_true.format, excluded)
        source = fact.source([*used, fact.fact.date if dates or is_dated else None])
        return f"{source}\nWHERE {' AND '.join(conditions)}" if conditions else source
