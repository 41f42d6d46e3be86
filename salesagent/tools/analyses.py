"""The analyses as tools. Their docstrings are what the model reads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from salesagent.analysis.calls import customers_to_call
from salesagent.analysis.change import explain_change
from salesagent.analysis.comparing import Direction
from salesagent.analysis.concentration import concentration
from salesagent.analysis.concepts import Concepts
from salesagent.analysis.forecast import Forecast
from salesagent.analysis.pace import pace_to_target
from salesagent.analysis.retention import retention
from salesagent.analysis.rhythm import Reason
from salesagent.analysis.stock import stock_cover
from salesagent.analysis.study import Study
from salesagent.analysis.unusual import unusual_periods
from salesagent.analysis.what_if import what_if
from salesagent.cancel import CancelToken
from salesagent.database.engine import Grain
from salesagent.database.probes import Probes
from salesagent.results import Analysis
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.query import Filter
from salesagent.tools.definition import Tool


@dataclass(frozen=True)
class AnalysisTools:
    """In each, `filters` limit every number, `metric` is revenue unless named, and `as_of` is a past day or period."""

    layer: SemanticLayer
    cancel: CancelToken | None = None

    def all(self) -> list[Tool[..., Any]]:
        """Those that the semantics have the parts for. No query is run."""
        semantics, concepts = self.layer.semantics, Concepts(self.layer.semantics, self.layer.graph)
        is_dated = any(fact.date for fact in semantics.facts.values())
        has_sales = is_dated and concepts.metric("revenue")
        needs: dict[Callable[..., Analysis], object] = {
            self.explain_change: is_dated,
            self.forecast: is_dated,
            self.pace_to_target: has_sales and concepts.metric("target"),
            self.customers_to_call: has_sales and concepts.dimension("customer"),
            self.concentration: semantics.dimensions,
            self.retention: has_sales and concepts.dimension("customer"),
            self.unusual_periods: is_dated,
            self.stock_cover: concepts.metric("stock") and concepts.dimension("product"),
            self.what_if: True,
        }
        return [Tool(method, on_demand=True) for method, is_met in needs.items() if is_met and semantics.metrics]

    def explain_change(
        self,
        metric: str | None = None,
        period: str | None = None,
        compare_to: str | None = None,
        filters: list[Filter] | None = None,
        expected: Direction | None = None,
        by: str | None = None,
    ) -> Analysis:
        """Why a metric rose or fell: the segments that drove the change, price, volume and mix, and new and lost
        customers. period: default the last whole month. compare_to: `previous period`, `last year` or a period.
        expected: what the user says happened. by: look at this dimension alone.
        """
        with self._study(filters) as study:
            return explain_change(study, metric, period, compare_to, expected, by)

    def forecast(
        self,
        metric: str | None = None,
        periods: int | None = None,
        grain: Grain | None = None,
        by: str | None = None,
        filters: list[Filter] | None = None,
        as_of: str | None = None,
        period: str | None = None,
    ) -> Analysis:
        """Forecast or predict a metric, with 80% intervals and backtest error: where we will land. Give periods, a
        count from the first unfinished one, or a period such as `this year`, `next quarter` or `next 3 months`.
        by: a dimension.
        """
        with self._study(filters) as study:
            return Forecast(study, metric, grain, as_of).analysis(periods, period, by)

    def pace_to_target(
        self,
        period: str | None = None,
        by: str | None = None,
        filters: list[Filter] | None = None,
        as_of: str | None = None,
    ) -> Analysis:
        """Whether revenue is on track for its target, budget or quota. period: default this year. by: a dimension."""
        with self._study(filters) as study:
            return pace_to_target(study, period, by, as_of)

    def customers_to_call(
        self,
        limit: int = 10,
        filters: list[Filter] | None = None,
        as_of: str | None = None,
        reason: Reason | None = None,
    ) -> Analysis:
        """Customers at risk of churn: lapsed, overdue by their own rhythm, or shrinking, by revenue at stake."""
        with self._study(filters) as study:
            return customers_to_call(study, limit, reason, as_of)

    def concentration(
        self,
        dimension: str | None = None,
        metric: str | None = None,
        period: str | None = None,
        filters: list[Filter] | None = None,
        top: int | None = None,
    ) -> Analysis:
        """How much depends on the top few customers, or another dimension's (Pareto, 80/20).
        period: default the last 12 months.
        """
        with self._study(filters) as study:
            return concentration(study, dimension, metric, period, top)

    def retention(
        self, grain: Grain | None = None, filters: list[Filter] | None = None, as_of: str | None = None
    ) -> Analysis:
        """Customer retention and churn rate, and cohorts by first order."""
        with self._study(filters) as study:
            return retention(study, grain, as_of)

    def unusual_periods(
        self,
        metric: str | None = None,
        grain: Grain | None = None,
        filters: list[Filter] | None = None,
        as_of: str | None = None,
        period: str | None = None,
    ) -> Analysis:
        """Anomalies: unusual months, weeks or days, with trend and season allowed for. period: where to look."""
        with self._study(filters) as study:
            return unusual_periods(study, metric, grain or "month", period, as_of)

    def stock_cover(self, filters: list[Filter] | None = None) -> Analysis:
        """Whether stock or inventory covers demand: available against requested units, and days of cover."""
        with self._study(filters) as study:
            return stock_cover(study)

    def what_if(
        self,
        percent: float,
        filters: list[Filter] | None = None,
        metric: str | None = None,
        period: str | None = None,
        segment: list[Filter] | None = None,
    ) -> Analysis:
        """A scenario: the effect on the total and on shares if `segment` were `percent` (10, or -5) larger.
        filters: what the total is of. period: default the last 12 months.
        """
        with self._study(filters) as study:
            part = [self.layer.as_stored(wanted, self.cancel) for wanted in segment or ()]
            return what_if(study, percent, part, metric, period)

    @contextmanager
    def _study(self, filters: list[Filter] | None) -> Iterator[Study]:
        with Probes(self.layer.database, self.cancel) as probes:
            yield Study(self.layer, filters or (), probes, self.cancel)
