"""What a thread remembers from one question to the next."""

import json
from collections.abc import Mapping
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
    # That the user was asked to choose between: each a query, or the question in clearer words.
    options: Mapping[str, MetricQuery | str] = field(default_factory=dict)

    def add(self, turn: Turn) -> None:
        """Whole turns are forgotten, so a call never loses its output."""
        self.turns.append(turn)
        while len(self.turns) > 1 and len(json.dumps(self.history)) > _HISTORY_CHARACTERS:
            del self.turns[0]

    @property
    def history(self) -> list[dict[str, Any]]:
        return [item for turn in self.turns for item in turn.items]
