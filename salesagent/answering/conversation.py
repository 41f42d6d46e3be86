"""What a thread remembers from one question to the next."""

import json
from dataclasses import dataclass, field
from typing import Any

from salesagent.history.turns import Turn
from salesagent.reader import AnalysisCall
from salesagent.results import Citation, Result
from salesagent.semantics.query import MetricQuery

_HISTORY_CHARACTERS = 24_000
MOST_TURNS = 40


@dataclass
class Conversation:
    turns: list[Turn] = field(default_factory=list)

    def add(self, turn: Turn) -> None:
        """Whole turns are forgotten, so a call never loses its output."""
        self.turns = [*self.turns, turn][-MOST_TURNS:]
        while len(self.turns) > 1 and len(json.dumps(self.history)) > _HISTORY_CHARACTERS:
            del self.turns[0]

    @property
    def history(self) -> list[dict[str, Any]]:
        return [item for turn in self.turns for item in turn.items]

    @property
    def questions(self) -> list[str]:
        return [turn.question for turn in self.turns if turn.items]

    @property
    def results(self) -> list[Result]:
        return [result for turn in self.turns for result in turn.answer.results]

    @property
    def citations(self) -> list[Citation]:
        return [citation for turn in self.turns for citation in turn.answer.citations]

    @property
    def query(self) -> MetricQuery | None:
        """The one that a follow-up builds on."""
        return MetricQuery.from_json(self.basis) if self.basis and "metrics" in self.basis else None

    @property
    def analysis(self) -> AnalysisCall | None:
        return AnalysisCall(**self.basis["analysis"]) if self.basis and "analysis" in self.basis else None

    @property
    def basis(self) -> dict[str, Any] | None:
        return self.turns[-1].query if self.turns else None

    @property
    def options(self) -> dict[str, MetricQuery | str]:
        """That the user was just asked to choose between."""
        options = self.turns[-1].options if self.turns else {}
        return {
            name: meant if isinstance(meant, str) else MetricQuery.from_json(meant) for name, meant in options.items()
        }
