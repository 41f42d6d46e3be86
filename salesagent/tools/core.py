"""The tools that the agent always has. Their docstrings are what the model reads."""

from dataclasses import dataclass, replace
from typing import Any, Literal, cast

from salesagent.cancel import CancelToken
from salesagent.checks.running import run_checked
from salesagent.database.engine import Grain
from salesagent.errors import Refused
from salesagent.results import Result
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.query import Filter, MetricQuery, Ranking, Weekday
from salesagent.semantics.weekdays import SPLITS
from salesagent.spelling import singular_key
from salesagent.tools.definition import Tool
from salesagent.tools.schema import DAY_OF_WEEK, SchemaBrowser

Sort = Literal["highest", "lowest", "rise", "fall"]
_PROFILING_SECONDS = 5


@dataclass(frozen=True)
class CoreTools:
    layer: SemanticLayer
    cancel: CancelToken | None = None

    def all(self) -> list[Tool[..., Any]]:
        tools: list[Tool[..., Any]] = [Tool(self.describe_schema), Tool(self.run_sql)]
        return [*tools, Tool(self.query_metrics)] if self.layer.semantics.metrics else tools

    def describe_schema(self, tables: list[str] | None = None, search: str | None = None) -> str:
        """Columns, keys, date ranges and category values of the named tables, or of those that match a search."""
        browser = SchemaBrowser(self.layer, self.cancel)
        found = browser.named(tables) if tables else browser.search(search) if search else browser.named([])
        note = browser.unfinished
        if search and not found:
            return f"No match so far. {note}" if note else "No table, column, comment or category value matches."
        room = self.layer.database.settings.model_characters - len(note)
        return f"{browser.describe(found, _PROFILING_SECONDS, room)}\n\n{note}".strip()

    def run_sql(self, sql: str) -> Result:
        """Run one SELECT."""
        return run_checked(self.layer.database, sql, self.cancel)

    def query_metrics(
        self,
        metrics: list[str],
        dimensions: list[str] | None = None,
        filters: list[Filter] | None = None,
        period: str | None = None,
        grain: Grain | None = None,
        compare_to: str | None = None,
        sort: Sort | None = None,
        limit: int | None = None,
        share: bool | None = None,
        average_per: Grain | None = None,
        new_only: bool | None = None,
    ) -> Result:
        """Listed metrics (or `a / b`) by listed dimensions, with joins and exclusions done for you.
        period: like `last quarter`, `2025-Q3`, `2025-01-15 to 2025-02-14`.
        compare_to: `previous period`, `last year` or a period. share: of the total. new_only: count new customers.
        """
        layer, by, wanted = self.layer, dimensions or [], filters or []
        # The planner has fields of its own for the days of the week, which would lengthen every request.
        of_days = {DAY_OF_WEEK} - layer.semantics.dimensions.keys()
        query = MetricQuery(
            tuple(metrics),
            tuple(name for name in by if name not in of_days),
            tuple(layer.as_stored(one, self.cancel) for one in wanted if one.dimension not in of_days),
            layer.period(period),
            grain,
            layer.comparison(compare_to),
            share=bool(share),
            average_per=average_per,
            weekdays=_weekdays([one for one in wanted if one.dimension in of_days]),
            week_split="day_of_week" if of_days.intersection(by) else None,
            new_only=bool(new_only),
        )
        return layer.measure(ranked(query, sort, limit), self.cancel).result


def ranked(query: MetricQuery, sort: Sort | None, limit: int | None) -> MetricQuery:
    if not (query.splits and (sort or limit is not None)):
        return query
    by: Literal["value", "change"] = "change" if sort in ("rise", "fall") else "value"
    return replace(query, ranking=Ranking(limit, sort in ("lowest", "fall"), by))


def _weekdays(filters: list[Filter]) -> tuple[Weekday, ...]:
    """Those that pass every filter, or none if there is no limit."""
    named = {singular_key(name): days for split in SPLITS.values() for name, days in split.items()}
    kept = set(week := range(7))
    for one in filters:
        if unknown := [value for value in one.values if singular_key(value) not in named]:
            raise Refused(f"{unknown[0]!r} is no day of the week. Write it like Monday or Weekends.")
        days = {day for value in one.values for day in named[singular_key(value)]}
        kept = kept - days if one.exclude else kept & days
    if not kept:
        raise Refused("The filters leave no day of the week.")
    return () if kept == set(week) else cast(tuple[Weekday, ...], tuple(sorted(kept)))
