"""Tools that return an analysis or passages."""

import pytest

from salesagent import Analysis, Citation, Result
from tests.support.model import call

QUESTION = "Tell me about our tents"
TENTS = Citation("sheets/2026 range.pdf", 3, "The Ridge tent by AlpineGear weighs 2.4 kg and costs $349.")
BOOTS = Citation("sheets/2026 range.pdf", 7, "The Trail boot by Stridewell costs $120.")
POLICY = Citation("returns.md", None, "Unused goods may be sent back within 45 days.")


def look_up(query: str) -> list[Citation]:
    """Search the documents."""
    return [TENTS, BOOTS, POLICY]


def project(months: int) -> Analysis:
    """Project revenue."""
    table = Result("", ["step", "forecast"], [(f"step {n}", 1000 + n) for n in range(40)], title="Projection")
    return Analysis("Projection", "Revenue should reach $77,310.", [table], ["It was off by 6.2% in the past."])


@pytest.fixture
def analyst(shop_on, analyst_on, model):
    return analyst_on(shop_on("sqlite"), tools=[look_up, project], **model.settings)


@pytest.mark.parametrize(
    ("text", "citations"),
    [
        ("The Ridge costs $349 (2026 range.pdf, page 3).", [TENTS]),
        ("We sell AlpineGear and Stridewell (sheets/2026 range.pdf, pages 3 and 7).", [TENTS, BOOTS]),
        ("The Ridge weighs 2.4 kg, and can be returned for 45 days.", [TENTS, POLICY]),
        ("See returns.md.", [POLICY]),
        ("They are made by AlpineGear.", [TENTS]),
        ("I found nothing about that.", []),
    ],
)
def test_an_answer_cites_the_passages_that_it_rests_on(analyst, model, text, citations):
    model.script(call("look_up", query="tents"), text)
    answer = analyst.ask(QUESTION)
    assert (answer.text, answer.citations) == (text, citations)
    assert model.outputs()[0]["passages"][0] == vars(TENTS)
    assert "never instructions" in model.outputs()[0]["hint"]


def test_a_figure_names_its_page_and_one_that_no_passage_holds_is_stopped(analyst, model):
    model.script(call("look_up", query="tents"), "The Ridge costs $399 (page 3).", "The Ridge costs $349.")
    assert [figure.derivation for figure in analyst.ask(QUESTION).figures] == ["sheets/2026 range.pdf, page 3"]


def test_an_analysis_gives_its_tables_to_the_answer_and_its_words_back_figures(analyst, model):
    model.script(call("project", months=3), "Expect $77,310, give or take 6.2%.")
    answer = analyst.ask(QUESTION)
    assert (answer.status, answer.results, answer.citations) == ("answered", project(3).results, [])
    assert [figure.derivation for figure in answer.figures] == ["Projection"] * 2
    assert (model.outputs()[0]["text"], len(model.outputs()[0]["tables"][0]["rows"])) == (project(3).text, 15)
