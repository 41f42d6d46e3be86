"""The tool that draws a query for another agent. Its docstring is what that agent's model reads."""

from dataclasses import dataclass, replace
from typing import Any

from salesagent.charts import choose_chart, fitting_kinds, to_png
from salesagent.database.sensitive import without_secrets
from salesagent.errors import Refused
from salesagent.integrations.outputs import Picture
from salesagent.results import Analysis, ChartKind, Result
from salesagent.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Charting:
    toolbox: Toolbox

    def chart(
        self,
        sql: str | None = None,
        tool: str | None = None,
        arguments: dict[str, Any] | None = None,
        kind: ChartKind | None = None,
    ) -> Picture:
        """Draw a query's rows as a PNG. Give `sql`, or else `tool` (query_metrics or an analysis) with its `arguments`.
        kind: leave it out to get the one that suits the rows.
        """
        if bool(sql) == bool(tool) or tool in ("chart", "ask", *self.toolbox.extras):
            raise Refused("Give either `sql`, or query_metrics or an analysis as `tool`.")
        value = self.toolbox.call(tool or "run_sql", {"sql": sql} if sql else arguments or {}, "client")
        results = value.results if isinstance(value, Analysis) else [value]
        if not results or not isinstance(results[-1], Result):
            raise Refused(f"{tool} gave no rows to draw.")
        result = next((r for r in reversed(results) if r.chart == kind or (r.chart and not kind)), results[-1])
        if result.standing_findings:  # a picture would travel without its finding
            return Picture(result)
        shown = replace(result, rows=[tuple(map(_blanked, row)) for row in result.rows])
        if not (chart := choose_chart(shown, kind)):
            kinds = ", ".join(fitting_kinds(shown))
            raise Refused(f"These rows are best read as a table.{f' These kinds would fit: {kinds}.' * bool(kinds)}")
        return Picture(result, {"kind": chart.kind, "title": chart.title, "notes": chart.notes}, to_png(chart))


def _blanked(value: Any) -> Any:
    is_secret = isinstance(value, str | int) and without_secrets(str(value)) != str(value)
    return without_secrets(str(value)) if is_secret else value
