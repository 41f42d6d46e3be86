"""What a thread remembers from one question to the next."""

import json
from dataclasses import dataclass, field
from typing import Any

from salesagent.results import Result
from salesagent.semantics.query import MetricQuery

_HISTORY_CHARACTERS = 24_000


@dataclass(frozen=True)
class Turn:
    question: str
    items: list[dict[str, Any]]  # as the model is to see it again
    results: list[Result]


@dataclass
class Conversation:
    turns: list[Turn] = field(default_factory=list)
    query: MetricQuery | None = None  # the last one, if the reader answered it
    options: dict[str, MetricQuery] = field(default_factory=dict)  # that the user was asked to choose between

    def add(self, turn: Turn) -> None:
        """Whole turns are forgotten, so a call never loses its output."""
        self.turns.append(turn)
        while len(self.turns) > 1 and len(json.dumps(self.history)) > _HISTORY_CHARACTERS:
            del self.turns[0]

    @property
    def history(self) -> list[dict[str, Any]]:
        return [item for turn in self.turns for item in turn.items]
