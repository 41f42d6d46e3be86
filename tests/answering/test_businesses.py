"""Questions about many made-up businesses, with no model and no semantic file. The cases are model-labelled."""

from collections import Counter
from pathlib import Path

import pytest

from salesagent.evaluation import read_cases
from tests.support.scoring import score

FOLDER = Path(__file__).parent.parent / "cases" / "businesses"


@pytest.mark.parametrize("batch", sorted(path.stem for path in FOLDER.glob("*.jsonl")))
def test_everyday_questions_are_answered_and_none_wrongly(batch, engine, create_on):
    cases, total = read_cases(FOLDER / f"{batch}.jsonl"), Counter()
    for name in sorted({case.database for case in cases}):
        script = (FOLDER / f"{name}.sql").read_text(encoding="utf-8")
        own = [case for case in cases if case.database == name]
        verdicts, wrong = score(own, create_on(engine, script).url(), create_on("sqlite", script).url())
        assert wrong == []
        total += verdicts
    assert total["everyday", "right"] >= 0.9 * sum(case.kind == "everyday" for case in cases)
