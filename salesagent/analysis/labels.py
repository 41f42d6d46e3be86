"""SQL that sums rows by dimensions, and looks their names up afterwards.

To sort millions of rows by a few ids takes a third of the time that it takes by all the names that the ids lead to.
"""

from collections.abc import Callable, Mapping, Sequence

from salesagent.analysis.study import Study
from salesagent.semantics.choices import label_sql
from salesagent.semantics.facts import FactSql
from salesagent.semantics.graph import Edge, Node

Column = Callable[[FactSql], str]  # its SQL, as seen from a fact


class Labels:
    def __init__(self, study: Study, facts: Sequence[FactSql], places: Mapping[str, int]) -> None:
        """`places` numbers the dimensions' columns."""
        self._study = study
        self._graph = study.layer.graph
        self._facts = facts
        self.carried: dict[str, Column] = {}  # what each row must bring along
        self.columns: dict[str, tuple[str, str]] = {}  # by dimension, those of its key and of its name
        self._labels: dict[str, str] = {}
        self._joins: dict[Node, str] = {}
        for dimension, place in places.items():
            columns = label_columns(study, facts, dimension, place)
            names = list(columns)
            self.columns[dimension] = names[0], names[-1]
            if self._joined_later(dimension, place):
                self._labels |= {name: column(facts[0]) for name, column in columns.items()}
            else:
                self._labels |= {name: f"step_sums.{name}" for name in columns}
                self.carried |= columns

    def summed(self, rows: str, amounts: Mapping[str, str], also_by: Sequence[str] = ()) -> str:
        """The sums of `amounts` over a query's rows, for each combination of the dimensions' columns."""
        sums = _summed(rows, amounts, [*self.carried, *also_by])
        if not self._joins:
            return sums
        columns = self._labels | {name: f"step_sums.{name}" for name in (*also_by, *amounts)}
        select = ", ".join(f"{sql} AS {name}" for name, sql in columns.items())
        labelled = "\n".join([f"SELECT {select} FROM (\n{sums}\n) AS step_sums", *self._joins.values()])
        return _summed(labelled, {name: name for name in amounts}, [*self._labels, *also_by])

    def _joined_later(self, dimension: str, place: int) -> bool:
        """It is if all facts reach it by the same joins, from one id."""
        ways = {fact: self._way_to(dimension, fact) for fact in self._facts}
        if not all(ways.values()):
            return False
        if (
            len({(f.dimension(dimension), way[0].target, way[0].target_columns, *way[1:]) for f, way in ways.items()})
            > 1
        ):
            return False
        first, *further = ways[self._facts[0]]
        if first.target not in self._joins:
            links = {f"link_{place}_{n}": self._link(ways, n) for n, _ in enumerate(first.columns)}
            self.carried |= links
            self._joins[first.target] = self._graph.join_sql(first, [f"step_sums.{name}" for name in links])
        self._joins |= {edge.target: self._graph.join_sql(edge) for edge in further}
        return True

    def _link(self, ways: Mapping[FactSql, list[Edge]], position: int) -> Column:
        return lambda fact: self._graph.referring_columns(ways[fact][0])[position]

    def _way_to(self, dimension: str, fact: FactSql) -> list[Edge]:
        """The joins beyond the sale, its order and its date. None unless they alone hold it, and start at one id."""
        graph, order = self._graph, self._study.concepts.dimension("order")
        written = [fact.dimension(dimension), self._study.layer.semantics.dimensions[dimension].key]
        fact.source(written)  # refuses a join that would repeat rows
        of_the_sale = graph.path(fact.node, graph.nodes_in(fact.fact.date, order and fact.dimension(order)))
        nodes = graph.nodes_in(*written)
        way = [edge for edge in graph.path(fact.node, nodes) if edge not in of_the_sale]
        beyond = {edge.target for edge in way}
        return way if nodes <= beyond and all(edge.source in beyond for edge in way[1:]) else []


def label_columns(study: Study, facts: Sequence[FactSql], dimension: str, place: int = 0) -> dict[str, Column]:
    """What to group by. The first tells values apart, and the last names them."""
    key = study.layer.semantics.dimensions[dimension].key
    # Different columns may differ in type, too.
    alike = str if len({fact.dimension(dimension) for fact in facts}) == 1 else label_sql
    columns: dict[str, Column] = {f"key_{place}": lambda fact: alike(key or fact.dimension(dimension) or "")}
    return columns | ({f"label_{place}": lambda fact: alike(fact.dimension(dimension) or "")} if key else {})


def _summed(rows: str, amounts: Mapping[str, str], keys: Sequence[str]) -> str:
    sums = ", ".join(f"sum({sql}) AS {name}" for name, sql in amounts.items())
    return f"SELECT {', '.join(keys)}, {sums} FROM (\n{rows}\n) AS facts GROUP BY {', '.join(keys)}"
