"""What our tools gave another host's agent, against which that agent's words are checked."""

from dataclasses import dataclass, field, replace

from salesagent.agent.prose import ProseCheck
from salesagent.integrations.outputs import Output
from salesagent.results import Analysis, Answer, Citation, Result
from salesagent.summary import summary_by_code

_UNCHECKED = "Not every figure traces to a query or a document. Some may come from a hosted tool, and are unchecked."
_INVENTS = "The agent gave figures that no query backs, so I am not showing them. Try other words."


@dataclass
class Gathered:
    """For one question."""

    prose: ProseCheck
    results: list[Result] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    notices: dict[str, None] = field(default_factory=dict)

    def add(self, output: Output) -> None:
        value, data = output.value, output.data
        new = [value] if isinstance(value, Result) else value.results if isinstance(value, Answer | Analysis) else []
        # A query that failed a check shows no rows, and is dropped once another replaces it.
        self.results = [result for result in self.results if not (new and result.standing_findings)]
        self.results += [replace(result, rows=[]) if result.standing_findings else result for result in new]
        self.citations += data.get("citations", [])
        self.texts = [" ".join([data["text"], *data.get("notes", [])]), *self.texts] if "text" in data else self.texts
        self.notices |= dict.fromkeys(data.get("notices", []))

    def objection(self, text: str) -> str | None:
        return self.prose.objection(text, self.results, self.texts, self.citations)

    def answer(self, text: str, is_backed: bool, used_hosted_tools: bool) -> Answer:
        """What a hosted tool returned is out of our sight, so after one, a figure that does not trace may be true."""
        answer = Answer("answered", text, self.results, notices=list(self.notices))
        if findings := self.results and self.results[-1].standing_findings:
            return replace(answer, status="declined", text=f"The query failed a check. {findings[0].message}")
        if is_backed:
            return replace(answer, figures=self.prose.figures, citations=self.prose.citations)
        if used_hosted_tools:
            return replace(answer, notices=[*self.notices, _UNCHECKED])
        if not self.results:
            return replace(answer, status="declined", text=_INVENTS)
        summary, figures = summary_by_code(self.results)
        return replace(answer, text=summary, figures=figures)
