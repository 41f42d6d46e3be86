"""What a question has said so far. A list of alternatives stands wherever it could mean several things."""

from dataclasses import dataclass, field
from itertools import islice, product

from salesagent.database.engine import Grain
from salesagent.semantics.periods import Period
from salesagent.semantics.query import Comparison, Filter, MetricQuery, Ranking, Threshold

_MOST_READINGS = 6


@dataclass
class Draft:
    metrics: list[list[str]] = field(default_factory=list)
    dimensions: list[list[str]] = field(default_factory=list)
    filters: list[list[Filter]] = field(default_factory=list)
    parts: list[list[Filter]] = field(default_factory=list)
    split_filters: list[list[Filter]] = field(default_factory=list)  # those of `filters` whose values stay apart
    period: Period | None = None
    grain: Grain | None = None
    compare: Period | Comparison | None = None
    ranking: Ranking | None = None
    ranked: int | None = None  # the place in `dimensions` of what is ranked; None for the grain
    thresholds: list[Threshold] = field(default_factory=list)
    share: bool = False
    count_groups: bool = False
    ignore_standing_filters: bool = False

    def queries(self) -> list[MetricQuery]:
        choices = product(
            product(*self.metrics), product(*self.dimensions), product(*self.filters), product(*self.parts)
        )
        return [self._query(*choice) for choice in islice(choices, _MOST_READINGS)]

    def _query(
        self, metrics: tuple[str, ...], named: tuple[str, ...], filters: tuple[Filter, ...], parts: tuple[Filter, ...]
    ) -> MetricQuery:
        apart = [f.dimension for f, options in zip(filters, self.filters, strict=True) if options in self.split_filters]
        dimensions = tuple(dict.fromkeys([*named, *apart]))
        ranking = self.ranking
        if ranking and ranking.limit:
            ranked = self.grain if self.ranked is None else dimensions[self.ranked]
            within = tuple(name for name in (*dimensions, self.grain) if name and name != ranked)
            ranking = Ranking(ranking.limit, ranking.ascending, ranking.by, within)
        return MetricQuery(
            tuple(dict.fromkeys(metrics)),
            dimensions,
            filters,
            self.period or Period(),
            self.grain,
            self.compare,
            ranking,
            tuple(self.thresholds),
            self.share,
            parts,
            self.count_groups,
            self.ignore_standing_filters,
        )
