"""Holds a model's words back until every figure in them traces to a result."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from salesagent.checks.figures import check_figures
from salesagent.results import Figure, Result


@dataclass
class ProseCheck:
    """For one question. The model gets one chance to correct itself."""

    questions: Sequence[str]
    earlier: Sequence[Result] = ()
    figures: list[Figure] = field(default_factory=list)  # of the last text that passed
    failures: int = 0

    def objection(self, text: str, results: Sequence[Result], passages: Sequence[str] = ()) -> str | None:
        """What to tell the model, or None if the text passes."""
        checked = check_figures(text, results, self.questions, earlier=self.earlier, passages=passages)
        if not checked.misses:
            self.figures = checked.figures
            return None
        self.failures += 1
        reasons = "".join(f"\n- {miss.text}: {miss.reason}" for miss in checked.misses[:6])
        return f"That was not shown, because the results do not back it:{reasons}\nRepeat it with backed figures only."

    @property
    def is_exhausted(self) -> bool:
        return self.failures > 1
