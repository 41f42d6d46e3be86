"""What a question has said so far. A list of alternatives stands wherever it could mean several things."""

from dataclasses import dataclass, field, replace
from itertools import islice, product

from salesagent.database.engine import Grain
from salesagent.reader.items import Item
from salesagent.semantics.periods import Period
from salesagent.semantics.query import Comparison, Filter, MetricQuery, Ranking, Threshold, Weekday, WeekSplit

_MOST_READINGS = 6


@dataclass
class Draft:
    metrics: list[list[str]] = field(default_factory=list)
    groups: list[Item] = field(default_factory=list)  # the nouns to split by
    filters: list[list[Filter]] = field(default_factory=list)
    parts: list[list[Filter]] = field(default_factory=list)
    split_filters: list[list[Filter]] = field(default_factory=list)  # those of `filters` whose values stay apart
    period: Period | None = None
    grain: Grain | None = None
    compare: Period | Comparison | None = None
    ranking: Ranking | None = None
    ranked: Item | None = None  # one of `groups`, or else the grain is ranked
    thresholds: list[Threshold] = field(default_factory=list)
    periods_as_rows: bool = False
    share: bool = False
    count_groups: bool = False
    ignore_standing_filters: bool = False
    average_per: Grain | None = None
    from_average: bool = False
    weekdays: tuple[Weekday, ...] = ()
    share_of_weekdays: tuple[Weekday, ...] = ()
    week_split: WeekSplit | None = None
    new_only: bool = False
    notes: list[str] = field(default_factory=list)  # for the user, on how it was read

    @property
    def dimensions(self) -> list[list[str]]:
        return [noun.value for noun in self.groups]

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
        chosen = {options[0]: name for options, name in zip(self.metrics, metrics, strict=True)}
        ranking = self.ranking
        if ranking and ranking.limit:
            ranked = (
                named[self.groups.index(self.ranked)] if self.ranked in self.groups else self.week_split or self.grain
            )
            within = tuple(name for name in (*dimensions, self.grain, self.week_split) if name and name != ranked)
            ranking = replace(ranking, within=within)
        return MetricQuery(
            tuple(dict.fromkeys(metrics)),
            dimensions,
            filters,
            self.period or Period(),
            self.grain,
            self.compare,
            ranking,
            tuple(replace(t, metric=chosen.get(t.metric, t.metric)) for t in self.thresholds),
            periods_as_rows=self.periods_as_rows,
            share=self.share,
            share_of=parts,
            count_groups=self.count_groups,
            ignore_standing_filters=self.ignore_standing_filters,
            average_per=self.average_per,
            from_average=self.from_average,
            weekdays=self.weekdays,
            share_of_weekdays=self.share_of_weekdays,
            week_split=self.week_split,
            new_only=self.new_only,
        )
