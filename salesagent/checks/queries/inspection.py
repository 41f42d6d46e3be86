"""What each check is given."""

from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from salesagent.checks.queries.measures import Measure, measures
from salesagent.checks.queries.model import Block
from salesagent.checks.queries.prober import Prober
from salesagent.checks.queries.showing import shown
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
    def all_measures(self) -> list[Measure]:
        return measures(self.block)

    @property
    def measures(self) -> list[Measure]:
        """Those that run over rows."""
        return [measure for measure in self.all_measures if not measure.is_of_groups]

    @cached_property
    def nodes(self) -> list[exp.Expr]:
        return list(self.block.nodes())

    @property
    def found_nothing(self) -> bool:
        """Whether the whole query gave no rows, or only zeros and NULLs."""
        return not any(map(any, self.result.rows))

    def show(self, node: exp.Expr) -> str:
        return shown(node, self.dialect)
