"""What each check is given."""

from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from salesagent.checks.queries.measures import Measure, measures
from salesagent.checks.queries.model import Block, shown
from salesagent.checks.queries.prober import Prober
from salesagent.database.catalog import Catalog
from salesagent.database.dialect import Dialect
from salesagent.results import Result


@dataclass
class Inspection:
    """One SELECT of a query that has run."""

    block: Block
    result: Result
    catalog: Catalog
    prober: Prober

    @property
    def dialect(self) -> Dialect:
        return self.prober.dialect

    @cached_property
    def measures(self) -> list[Measure]:
        return measures(self.block)

    @cached_property
    def nodes(self) -> list[exp.Expr]:
        return list(self.block.nodes())

    def show(self, node: exp.Expr) -> str:
        return shown(node, self.dialect)
