"""A question in the semantic file's terms. The reader, the model and Python callers all write these."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from salesagent import strict_json
from salesagent.database.engine import Grain
from salesagent.errors import Refused
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import Period

Comparison = Literal["previous_period", "last_year"]
Operator = Literal[">", ">=", "<", "<="]
WeekSplit = Literal["day_of_week", "part_of_week"]
Weekday = Literal[0, 1, 2, 3, 4, 5, 6]  # from Monday


@dataclass(frozen=True)
class Filter:
    dimension: str
    values: tuple[str, ...]
    exclude: bool = False


@dataclass(frozen=True)
class Threshold:
    """Keeps the groups whose metric passes it."""

    metric: str
    operator: Operator
    value: float
    of: Literal["value", "previous", "change", "from_average"] = "value"


@dataclass(frozen=True)
class Ranking:
    limit: int | None = None
    ascending: bool = False
    by: Literal["value", "change", "change_percent"] = "value"  # of the first metric
    within: tuple[str, ...] = ()  # dimensions, or the grain, that each get a ranking of their own
    skip: int = 0  # 1 starts at the second best


@dataclass(frozen=True)
class MetricQuery:
    metrics: tuple[str, ...]  # names, or formulas over them
    dimensions: tuple[str, ...] = ()
    filters: tuple[Filter, ...] = ()
    period: Period = field(default_factory=Period)
    grain: Grain | None = None
    compare: Period | Comparison | None = None
    ranking: Ranking | None = None
    thresholds: tuple[Threshold, ...] = ()
    periods_as_rows: bool = False  # a comparison with no groups gives a row to each period, and no change
    share: bool = False  # each row's share of the total
    share_of: tuple[Filter, ...] = ()  # the share that this part has of each row
    count_groups: bool = False  # only how many groups pass the thresholds
    ignore_standing_filters: bool = False
    average_per: Grain | None = None
    from_average: bool = False  # how far each row is from the average row
    weekdays: tuple[Weekday, ...] = ()  # only these days count
    share_of_weekdays: tuple[Weekday, ...] = ()  # the share that these days have of each row
    week_split: WeekSplit | None = None
    new_only: bool = False  # a count of customers takes each at its first sale only

    @property
    def splits(self) -> tuple[str, ...]:
        return (*self.dimensions, *filter(None, [self.grain, self.week_split]))

    @property
    def has_a_part(self) -> bool:
        return bool(self.share_of or self.share_of_weekdays)

    @property
    def tests_the_earlier_period(self) -> bool:
        return any(threshold.of == "previous" for threshold in self.thresholds)

    def title(self, metric: str) -> str:
        """What this query makes of a metric, as it is said."""
        name = f"{'new ' * self.new_only}{spoken(metric)}"
        return f"average {name} per {self.average_per}" if self.average_per else name

    def as_json(self) -> dict[str, Any]:
        return dict(strict_json.plain(self))

    @staticmethod
    def from_json(given: object) -> "MetricQuery":
        try:
            return _adapter().validate_python(given)
        except ValidationError as error:
            problem = error.errors()[0]
            raise Refused(f"That is no metric query. {'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None


@cache
def _adapter() -> TypeAdapter[MetricQuery]:
    return TypeAdapter(MetricQuery)
