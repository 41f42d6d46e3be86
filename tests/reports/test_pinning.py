from concurrent.futures import ThreadPoolExecutor

import pytest

from salesagent import Refused, UsageError
from salesagent.reports.document import Plot, Table
from tests.support.reports import SEMANTIC, blocks, titles

BY_HAND = "SELECT channel, sum(amount) AS total FROM sales WHERE day >= '2026-12-01' AND day < '2027-01-01' GROUP BY 1"


def test_pinned_answers_move_on_with_the_calendar(steady, analyst_on, steady_business, tmp_path):
    file, pin, question = tmp_path / "new" / "my_board.yaml", steady.reporting().pin, "Revenue by region last month"
    pin(file, question, steady.ask(question).results[-1], "pie")
    pin(
        file,
        "How did our people do last month?",
        steady.metrics("revenue", by="rep", period="last month", sort="highest", limit=1),
    )
    pin(file, "takings {net} last month", steady.sql(BY_HAND))
    pin(file, "and in that period?", steady.metrics("orders", by="region", period="2026-02"))
    report = analyst_on(steady_business, semantic=SEMANTIC, today="2026-12-15").report(file)
    assert (report.document.title, titles(report)[2], report.failures) == ("My board", "Takings {net} last month", [])
    assert [block.result.rows for block in blocks(report, Table)] == [
        [("North", 10_200), ("South", 9600)], [("Cy Diaz", 9600)], [("shop", 19_800)], [("North", 56), ("South", 28)],
    ]  # fmt: skip
    assert blocks(report, Plot)[0].kind == "pie"


def test_pinning_keeps_what_the_file_had(steady, tmp_path):
    (file := tmp_path / "r.yaml").write_bytes(before := b"# mine\r\ntitle: Mine  # really\r\n")
    steady.reporting().pin(file, "orders by region", steady.ask("orders by region").results[-1])
    assert file.read_bytes().startswith(before)
    assert {"Trend", "Orders by region"} <= set(titles(steady.report(file)))


def test_pins_at_the_same_time_are_all_kept(steady, tmp_path):
    file, result = tmp_path / "r.yaml", steady.sql("SELECT count(*) FROM reps")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda word: steady.reporting().pin(file, word, result), "abcdef"))
    assert sorted(titles(steady.report(file))) == list("ABCDEF")


def test_a_wrong_number_is_not_pinned_and_a_broken_file_not_touched(steady, tmp_path):
    reporting, doubled = (
        steady.reporting(),
        steady.sql("SELECT sum(t.amount) FROM targets t JOIN reps r ON r.region = t.region"),
    )
    with pytest.raises(Refused, match="failed a check"):
        reporting.pin(tmp_path / "a.yaml", "targets", doubled)
    (broken := tmp_path / "b.yaml").write_text("titel: x")
    with pytest.raises(UsageError, match=r"b\.yaml, line 1"):
        reporting.pin(broken, "reps", steady.sql("SELECT name FROM reps"))
    assert broken.read_text() == "titel: x"


def test_a_folders_files_are_listed_with_their_mistakes(steady, tmp_path):
    (folder := tmp_path / "reports").mkdir()
    (folder / "a.yaml").write_text("title: Board\nfor_each: rep")
    (folder / "b.yaml").write_text("titel: x")
    good, bad = steady.reporting().files(folder)
    assert (good.title, good.for_each, good.problem) == ("Board", "rep", "")
    assert "Did you mean title" in bad.problem


def test_an_analysis_is_pinned_by_its_question(steady, tmp_path):
    question = "Why did revenue change last month?"
    answer = steady.ask(question)
    steady.reporting().pin(tmp_path / "r.yaml", question, answer.results[-1], "bar")
    assert [block.result.rows for block in blocks(steady.report(tmp_path / "r.yaml"), Table | Plot)] == [
        r.rows for r in answer.results
    ]
