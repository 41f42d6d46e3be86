"""Mistakes in a semantic file that are valid SQL, and would give a wrong number with no error."""

from typing import Any

from sqlglot import exp, parse_one

from salesagent.database.probes import Probes
from salesagent.errors import Refused
from salesagent.semantics.graph import JoinGraph
from salesagent.spelling import is_misspelling

_SECONDS = 1.0
_MOST_VALUES = 200


class Sampling:
    def __init__(self, graph: JoinGraph, probes: Probes) -> None:
        self._graph = graph
        self._probes = probes
        self._dialect = probes.database.dialect

    def check_condition(self, condition: str) -> None:
        """A value that the data lacks may be yet to come, unless the data has one that is spelt nearly alike."""
        tree = parse_one(condition, self._dialect.sqlglot_name)
        written = {literal.name for literal in tree.find_all(exp.Literal)}
        for test in tree.find_all(exp.EQ, exp.NEQ, exp.In):
            values = [node.name for node in test.iter_expressions() if node.is_string]
            if values and isinstance(test.this, exp.Column) and not test.find_ancestor(exp.Select):
                self._check_values(test.this.sql(self._dialect.sqlglot_name), values, written)

    def _check_values(self, column: str, values: list[str], written: set[str]) -> None:
        source, engine = self._graph.source_sql(column), self._probes.database.engine
        for value in values if all(engine.may_scan(node.table) for node in self._graph.nodes_in(column)) else ():
            if self._rows(f"SELECT 1 {source} WHERE {column} = {self._dialect.literal(value)} LIMIT 1") == []:
                rows = self._rows(f"SELECT DISTINCT {column} {source} LIMIT {_MOST_VALUES}") or []
                meant = next((row[0] for row in rows if is_misspelling(value, str(row[0]))), None)
                if isinstance(meant, str) and meant not in written:
                    raise Refused(f"{column} is never {value!r}. Did you mean {meant!r}? To cover both, list both.")

    def check_amount(self, sql: str) -> None:
        """SQLite would add up words as zeros."""
        if any(column.kind == "text" for _, column in self._graph.columns_in(sql)):
            rows = self._rows(f"SELECT {sql} {self._graph.source_sql(sql)} WHERE CAST({sql} AS varchar) <> '' LIMIT 20")
            for (value,) in rows or []:
                try:
                    float(value)
                except (TypeError, ValueError):
                    raise Refused(f"{sql} gives values such as {value!r}, which are no numbers.") from None

    def _rows(self, sql: str) -> list[list[Any]] | None:
        return self._probes.rows(sql, _SECONDS)
