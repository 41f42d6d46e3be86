"""Holds a model's words back until every figure in them traces to a result."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from salesagent.agent.citing import cited, likeliest_first, without_references
from salesagent.agent.stated import with_stated_blank
from salesagent.checks.figures import check_figures
from salesagent.results import Citation, Figure, Result


@dataclass
class ProseCheck:
    """For one question. The model gets one chance to correct itself."""

    questions: Sequence[str]
    earlier: Sequence[Result] = ()
    earlier_citations: Sequence[Citation] = ()
    dialect: str | None = None  # of the results' SQL, whose constants back nothing
    # Of the last text that passed.
    figures: list[Figure] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    failures: int = 0

    def objection(
        self,
        text: str,
        results: Sequence[Result],
        passages: Sequence[str | Citation] = (),
        citations: Sequence[Citation] = (),
    ) -> str | None:
        """What to tell the model, or None if the text passes."""
        citable = likeliest_first(text, [*citations, *self.earlier_citations])
        bare = without_references(text, citable)
        found, earlier = ([with_stated_blank(r, self.dialect) for r in given] for given in (results, self.earlier))
        checked = check_figures(bare, found, self.questions, earlier=earlier, passages=[*passages, *citable])
        if not checked.misses:
            self.figures = checked.figures
            self.citations = cited(text, self.questions[-1], citable, [c for c in checked.quoted if c in citable])
            return None
        self.failures += 1
        reasons = "".join(f"\n- {miss.text}: {miss.reason}" for miss in checked.misses[:6])
        return f"That was not shown, because the results do not back it:{reasons}\nRepeat it with backed figures only."

    @property
    def is_exhausted(self) -> bool:
        return self.failures > 1
