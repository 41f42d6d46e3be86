"""The tools by which the model shapes its answer. No program may call them. It reads their docstrings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from salesagent.agent.gathered import Gathered
from salesagent.errors import Refused
from salesagent.formatting import listing
from salesagent.results import ChartKind, Result, Status

Ending = tuple[Status, str]


@dataclass
class Controls:
    gathered: Gathered
    earlier: Sequence[Result]
    proposed: Ending | None = None

    def ask_or_decline(self, status: Literal["clarify", "declined"], message: str) -> str:
        """Ask the user back, or say why the data cannot answer."""
        if not message.strip():
            raise Refused("The message is empty. Write what the user is to read.")
        self.proposed = (status, message)
        return "Noted."

    def set_aside_finding(self, code: str, reason: str) -> str:
        """Keep the last result despite an unconfirmed finding. The user is shown the finding and your reason."""
        last = self.gathered.results[-1]
        if not (reason.strip() and any(f.code == code and not f.confirmed for f in last.standing_findings)):
            raise Refused(f"The last result has no unconfirmed finding {code}, or the reason is empty.")
        findings = [replace(f, set_aside=reason) if f.code == code and not f.confirmed else f for f in last.findings]
        self.gathered.bring_back(replace(last, findings=findings))
        return "Set aside."

    def choose_chart(self, kind: ChartKind) -> str:
        """Draw or plot the last result, even an earlier answer's, as this kind of graph. Only if the user names one."""
        from salesagent.charts import fitting_kinds

        present = self.gathered.results
        # An analysis gives several tables, and the one that makes the chart need not be its last.
        results = present or [result for result in self.earlier if result.rows][-1:]
        if not results or results[-1].standing_findings:
            raise Refused("There is no result to draw. Run a query first.")
        fitting = [result for result in results if result.title or result is results[-1]]
        if not (chosen := next((result for result in reversed(fitting) if kind in fitting_kinds(result)), None)):
            kinds = listing(fitting_kinds(results[-1]), "or") or "none"
            raise Refused(f"The last result does not make a {kind} chart. It makes {kinds}.")
        if not present:
            self.gathered.bring_back(chosen)
        self.gathered.set_chart(chosen, kind)
        return "The user gets the chart with your answer."
