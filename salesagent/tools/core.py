"""The tools that the agent always has. Their docstrings are what the model reads."""

from dataclasses import dataclass
from typing import Any, Literal

from salesagent.cancel import CancelToken
from salesagent.checks.running import run_checked
from salesagent.database.engine import Grain
from salesagent.results import Result
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.query import Filter, MetricQuery, Ranking
from salesagent.tools.definition import Tool
from salesagent.tools.schema import SchemaBrowser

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
    ) -> Result:
        """Listed metrics (or `a / b`) by listed dimensions, with joins and exclusions done for you.
        period: words or dates, like `last quarter`, `2025-Q3`, `2025-01-15 to 2025-02-14`.
        compare_to: `previous period`, `last year` or a period. share: of the total.
        """
        layer = self.layer
        ranking = Ranking(limit, sort in ("lowest", "fall"), "change" if sort in ("rise", "fall") else "value")
        query = MetricQuery(
            tuple(metrics),
            tuple(dimensions or ()),
            tuple(layer.as_stored(wanted, self.cancel) for wanted in filters or ()),
            layer.period(period),
            grain,
            layer.comparison(compare_to),
            ranking if (sort or limit is not None) and (dimensions or grain) else None,
            share=bool(share),
        )
        return layer.measure(query, self.cancel).result
