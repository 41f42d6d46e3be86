"""The analyses, as methods of `Analyst`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, Unpack

from salesagent.cancel import CancelToken
from salesagent.database.engine import Grain
from salesagent.results import Analysis
from salesagent.semantics.query import Filter
from salesagent.tools.toolbox import Toolbox

Where = Mapping[str, str | Sequence[str]] | None


class Limits(TypedDict, total=False):
    where: Where
    without: Where
    cancel: CancelToken | None


def several(values: str | Sequence[str]) -> list[str]:
    return list(values) if isinstance(values, Sequence) and not isinstance(values, str) else [values]


def as_filters(where: Where, without: Where = None) -> list[Filter]:
    return [
        Filter(dimension, tuple(several(values)), exclude)
        for given, exclude in ((where, False), (without, True))
        for dimension, values in (given or {}).items()
    ]


class Analysing(ABC):
    """Each takes `where`, `without` and `cancel` as `metrics` does, and raises `Refused` if the data cannot give it."""

    @abstractmethod
    def toolbox(self, cancel: CancelToken | None = None) -> Toolbox: ...

    def explain_change(
        self,
        metric: str | None = None,
        *,
        period: str | None = None,
        compare_to: str | None = None,
        **limits: Unpack[Limits],
    ) -> Analysis:
        """The segments behind a change, and its split by price, volume and mix and by new, lost and kept customers."""
        return self._analyse("explain_change", limits, metric=metric, period=period, compare_to=compare_to)

    def forecast(
        self,
        metric: str | None = None,
        *,
        periods: int | None = None,
        period: str | None = None,
        grain: Grain | None = None,
        by: str | None = None,
        as_of: str | None = None,
        **limits: Unpack[Limits],
    ) -> Analysis:
        """With 80% ranges and its error on the past, for a number of `periods` or for one such as "next quarter"."""
        span = {"periods": periods, "period": period, "grain": grain}
        return self._analyse("forecast", limits, metric=metric, by=by, as_of=as_of, **span)

    def pace_to_target(
        self, period: str | None = None, *, by: str | None = None, as_of: str | None = None, **limits: Unpack[Limits]
    ) -> Analysis:
        """Whether revenue is on track for its target."""
        return self._analyse("pace_to_target", limits, period=period, by=by, as_of=as_of)

    def customers_to_call(
        self,
        limit: int | None = None,
        *,
        reason: Literal["overdue", "shrinking"] | None = None,
        as_of: str | None = None,
        **limits: Unpack[Limits],
    ) -> Analysis:
        """Those that are overdue by their own rhythm, or shrinking, by the revenue at stake."""
        return self._analyse("customers_to_call", limits, limit=limit, reason=reason, as_of=as_of)

    def concentration(
        self,
        dimension: str | None = None,
        *,
        metric: str | None = None,
        period: str | None = None,
        top: int | None = None,
        **limits: Unpack[Limits],
    ) -> Analysis:
        """How much depends on the largest few customers, or on those of another dimension."""
        return self._analyse("concentration", limits, dimension=dimension, metric=metric, period=period, top=top)

    def retention(self, grain: Grain | None = None, *, as_of: str | None = None, **limits: Unpack[Limits]) -> Analysis:
        """How many customers buy again, by the period of their first order."""
        return self._analyse("retention", limits, grain=grain, as_of=as_of)

    def unusual_periods(
        self,
        metric: str | None = None,
        *,
        grain: Grain | None = None,
        period: str | None = None,
        as_of: str | None = None,
        **limits: Unpack[Limits],
    ) -> Analysis:
        """With the trend and the season allowed for."""
        return self._analyse("unusual_periods", limits, metric=metric, grain=grain, period=period, as_of=as_of)

    def stock_cover(self, **limits: Unpack[Limits]) -> Analysis:
        """Available against requested units, and days of cover."""
        return self._analyse("stock_cover", limits)

    def what_if(
        self,
        percent: float,
        segment: Where = None,
        *,
        metric: str | None = None,
        period: str | None = None,
        **limits: Unpack[Limits],
    ) -> Analysis:
        """The effect on the total and on shares, as in `what_if(10, {"region": "Europe"})`."""
        return self._analyse(
            "what_if", limits, percent=percent, segment=as_filters(segment), metric=metric, period=period
        )

    def _analyse(self, tool: str, limits: Limits, **arguments: Any) -> Analysis:
        if unknown := limits.keys() - Limits.__annotations__.keys():
            raise TypeError(f"{tool}() got an unexpected keyword argument {min(unknown)!r}")
        arguments["filters"] = as_filters(limits.get("where"), limits.get("without"))
        return self.toolbox(limits.get("cancel")).analyse(tool, arguments, "user")
