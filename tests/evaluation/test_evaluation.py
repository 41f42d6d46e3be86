import json

import pytest

from salesagent import Result
from salesagent.evaluation.comparing import holds
from tests.support.model import sql

TOTAL = "SELECT count(*) FROM orders WHERE status = 'Completed'"


@pytest.mark.parametrize(
    ("rows", "gold", "expected"),
    [
        ([("b", 2.0, 0.5), ("a", 1.0, 0.25)], [("a", 1), ("b", 2)], True),
        ([("a", 2), ("b", 1)], [("a", 1), ("b", 2)], False),
        ([("a", 1), ("b", 2)], [("a", 1)], False),
        ([("a", 1)], [("a", 1), ("b", 2)], False),
        ([(0.12345,)], [(12.3,)], True),
        ([(0.12345,)], [(12.4,)], False),
        ([(100,)], [(1,)], False),
        ([(10.4,)], [(10,)], False),
        ([("Ann Lee", 5)], [("Ann", "Lee", 5)], True),
        ([("2024-03", 5)], [("2024-04", 5)], False),
        ([("Oslo", 7)], [("Oslo",)], True),
    ],
)
def test_results_are_compared_and_not_sql(rows, gold, expected):
    assert holds(Result("", ["x"] * len(rows[0]), rows), Result("", [], gold)) is expected


def write(path, *cases):
    path.write_text("\n".join(map(json.dumps, cases)))
    return path


def test_each_verdict_and_the_exit_status(cli, demo, tmp_path):
    file = write(
        tmp_path / "questions.jsonl",
        {"question": "how many orders", "gold_sql": TOTAL},
        {"question": "how many orders", "gold_sql": "SELECT 5"},
        {"question": "how many orders on holidays", "gold_sql": "SELECT 5"},
        {"question": "how many orders", "expect": "refusal"},
        {"question": "how many orders", "tools": ["describe_schema"]},
        {"question": "how many orders"},
    )
    done = cli("eval", file, "--json")
    verdicts = [outcome["verdict"] for outcome in json.loads(done.stdout)["questions"]]
    assert (done.returncode, verdicts) == (1, ["right", "wrong", "declined", "wrong", "wrong", "skipped"])
    assert cli("eval", file, "--min-right", 20, "--max-wrong", 60).returncode == 0


def test_it_counts_what_a_model_costs(cli, demo, model, tmp_path):
    model.script(sql(TOTAL), "See the table.")
    file = write(
        tmp_path / "q.jsonl",
        {"question": "How many went through?", "gold_sql": TOTAL, "tools": ["run_sql"], "evidence": "A hint."},
    )
    done = cli("eval", file, env=model.environment)
    assert done.returncode == 0
    assert "2 requests, 200 input tokens" in done.stdout
    assert "A hint." in model.sent


def test_a_broken_line_is_named(cli, tmp_path):
    (tmp_path / "q.jsonl").write_text('{"question": "a"}\n\n{"questoin": "b"}')
    done = cli("eval", "q.jsonl")
    assert (done.returncode, "line 3 (question)" in done.stderr) == (2, True)
