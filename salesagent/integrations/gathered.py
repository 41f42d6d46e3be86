"""What our tools gave another host's agent, against which that agent's words are checked."""

from dataclasses import dataclass, field, replace

from salesagent.checks.figures import check_figures
from salesagent.formatting import listing
from salesagent.integrations.outputs import Output
from salesagent.results import Analysis, Answer, Citation, Result


@dataclass
class Gathered:
    """For one question."""

    results: list[Result] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def add(self, output: Output) -> None:
        value, data = output.value, output.data
        self.results += [value] if isinstance(value, Result) else []
        self.results += value.results if isinstance(value, Answer | Analysis) else []
        self.citations += [citation for citation in data.get("citations", []) if citation not in self.citations]
        self.texts += [data["text"]] if "text" in data else []
        self.notices += [notice for notice in data.get("notices", []) if notice not in self.notices]

    def answer(self, text: str, questions: list[str], earlier: list[Result]) -> Answer:
        """A figure that does not trace is named, not withheld: a hosted tool may have given it, out of our sight."""
        # As with our own agent, a query that failed a check shows no rows, and is dropped once another replaces it.
        kept = [result for result in self.results[:-1] if not result.standing_findings] + self.results[-1:]
        results = [replace(result, rows=[]) if result.standing_findings else result for result in kept]
        passages = [*self.texts, *(citation.text for citation in self.citations)]
        checked = check_figures(text, results, questions, earlier=earlier, passages=passages)
        misses = [miss.text for miss in checked.misses]
        unchecked = [f"No query or document of salesagent's backs {listing(misses)}."] * bool(misses)
        notices = [*self.notices, *unchecked]
        return Answer("answered", text, results, figures=checked.figures, citations=self.citations, notices=notices)
