from dataclasses import replace

import pytest

from salesagent import Refused
from salesagent.errors import UsageError
from salesagent.formatting import with_unit
from salesagent.reports.rendering import FORMATS, answer_document, save_answer
from salesagent.results import Answer, Finding
from tests.charts.samples import REGIONS
from tests.reports.rendering.reading import text_of
from tests.support.reports import SEMANTIC

QUESTION = "revenue by region last quarter"


@pytest.fixture(scope="module")
def answer(demo):
    return demo.ask(QUESTION)


@pytest.mark.parametrize("format", FORMATS)
def test_a_document_has_the_answer_and_its_basis(answer, format):
    text = " ".join(text_of(answer_document(QUESTION, answer), format).split())
    result = answer.results[-1]
    wanted = [
        with_unit(result.totals["revenue"], "USD"),
        result.reading.period,
        result.rows[-1][0],
        "SELECT",
        answer.source,
    ]
    assert [words for words in wanted if words not in text] == []


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.png", b"\x89PNG"), ("a.SVG", b"<svg"), ("a.csv", b"\xef\xbb\xbfregion,"), ("a.pdf", b"%PDF")],
)
def test_the_name_gives_the_format(answer, tmp_path, name, start):
    save_answer(QUESTION, answer, tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_picture_carries_its_period_source_and_doubts(answer, tmp_path):
    doubted = replace(answer.results[-1], findings=[Finding("join_fanout", "Rows repeat.")])
    save_answer(QUESTION, replace(answer, results=[doubted]), tmp_path / "a.svg")
    svg = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert all(words in svg for words in (doubted.reading.period, "Rows repeat.", "Source:"))


def test_nothing_is_written_that_would_mislead(tmp_path):
    cases = [
        (Answer("declined", "No.", [REGIONS]), "a.csv", "no rows"),
        (Answer("answered", "", [replace(REGIONS, truncated=True)]), "a.csv", "cut at 3 rows"),
        (Answer("answered", "", [replace(REGIONS, rows=REGIONS.rows[:1])]), "a.png", "no chart"),
    ]
    for given, name, reason in cases:
        with pytest.raises(Refused, match=reason):
            save_answer("", given, tmp_path / name)
    with pytest.raises(UsageError, match=r"\.png, \.svg or \.csv"):
        save_answer("", cases[1][0], tmp_path / "a.gif")
    assert not list(tmp_path.iterdir())
    assert "North" not in text_of(answer_document("Why?", cases[0][0]), "md")


@pytest.mark.parametrize("semantic", [None, SEMANTIC, "shipped"])
def test_advice_on_the_tool_is_not_forwarded(demo, analyst_on, steady_business, semantic):
    analyst = (
        demo if semantic == "shipped" else analyst_on(steady_business, **{"semantic": semantic} if semantic else {})
    )
    answer = analyst.ask("revenue last month")
    text = text_of(answer_document("revenue last month", answer), "md")
    assert ("To change" in answer.text, "To change" in text, "came to" in text) == (True, False, True)
    assert ("were inferred" in text, answer.text.endswith(answer.advice)) == (semantic is None, True)


def test_a_notice_is_forwarded(answer):
    noticed = replace(answer, notices=["a.csv was read as cp1252."])
    assert "a.csv was read as cp1252." in text_of(answer_document(QUESTION, noticed), "md")


def test_the_change_in_a_rate_is_in_points(demo):
    answer = demo.ask("margin by region in 2026 compared with 2025")
    _, now, before, *_ = answer.results[-1].rows[0]
    assert f"{(now - before) * 100:+.1f} pts" in text_of(answer_document("margin", answer), "md")
