"""Runs a file of questions with known answers, and scores the results."""

import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, Literal

from salesagent.analyst import Analyst
from salesagent.errors import ModelError, QueryError, Refused
from salesagent.evaluation.cases import Case, read_cases
from salesagent.evaluation.comparing import holds
from salesagent.events import Step
from salesagent.results import Answer, Usage
from salesagent.settings import load_settings

__all__ = ["Outcome", "evaluate", "read_cases"]

Verdict = Literal["right", "wrong", "declined", "failed", "skipped"]


@dataclass(frozen=True)
class Outcome:
    id: str
    kind: str
    question: str
    verdict: Verdict
    detail: str = ""
    seconds: float = 0
    usage: Usage = field(default_factory=Usage)


def evaluate(cases: Iterable[Case], **options: Any) -> Iterator[Outcome]:
    """`options` are those of `Analyst`. `{database}` in `db` stands for each case's `database`."""
    settings = load_settings(**options)
    analysts: dict[tuple[object, ...], Analyst] = {}
    with ExitStack() as stack:
        for case in cases:
            db = settings.db and settings.db.replace("{database}", case.database or "")
            today = case.as_of or case.today or settings.today
            if (db, today) not in analysts:
                analysts[db, today] = stack.enter_context(
                    Analyst(**{**options, "db": db, "today": today, "history": False, "interface": "eval"})
                )
            yield _run(case, analysts[db, today])


def _run(case: Case, analyst: Analyst) -> Outcome:
    def outcome(verdict: Verdict, detail: str = "", **measured: Any) -> Outcome:
        return Outcome(case.id, case.kind, case.question, verdict, detail, **measured)

    gold_sql = case.gold_for(analyst.database.dialect.sqlglot_name)
    if case.tie_at_limit or not (gold_sql or case.tools or case.expects_refusal):
        return outcome("skipped", "it has no single right answer")
    try:
        gold = analyst.database.run(gold_sql) if gold_sql else None
    except (Refused, QueryError) as error:
        return outcome("failed", f"The gold SQL does not run. {error}")
    started = time.perf_counter()
    try:
        # A hint is for a model. The reader would find it a question with words that it cannot place.
        hint = f"\n{case.evidence}" if case.evidence and analyst.settings.names_a_model else ""
        *events, answer = analyst.events(case.question + hint)
    except (ModelError, QueryError, Refused) as error:
        return outcome("failed", str(error), seconds=time.perf_counter() - started)
    assert isinstance(answer, Answer)
    measured: dict[str, Any] = {"seconds": time.perf_counter() - started, "usage": answer.usage}
    said = answer.text.partition("\n")[0]
    if answer.status != "answered":
        return outcome("right" if case.expects_refusal else "declined", said, **measured)
    if case.expects_refusal:
        return outcome("wrong", f"It should not have been answered: {said}", **measured)
    if missing := set(case.tools) - {event.tool for event in events if isinstance(event, Step)}:
        return outcome("wrong", f"It did not call {', '.join(sorted(missing))}.", **measured)
    if gold and not (answer.results and holds(answer.results[-1], gold)):
        return outcome("wrong", f"The result differs from the gold one: {said}", **measured)
    return outcome("right", **measured)
