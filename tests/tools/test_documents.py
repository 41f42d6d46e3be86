import pytest

from salesagent import CancelToken, Citation, UsageError, strict_json
from salesagent.settings import load_settings
from salesagent.tools.citations import fitting
from salesagent.tools.extras import Extras
from tests.support.documents import TENTS, fill, pdf
from tests.support.model import call

QUESTION = "What brands of tents do we sell?"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return fill(tmp_path_factory.mktemp("docs"), {"tents.pdf": pdf("= Welcome", TENTS), "scan.pdf": pdf(None)})


def test_a_passage_backs_a_figure_and_an_unread_file_is_noticed(analyst_on, model, folder):
    text = "We sell AlpineGear, at $349.95, and OutdoorLiving."
    model.script(call("search_documents", query="tent brands"), text.replace("349.95", "394.95"), text, "Hello.")
    analyst = analyst_on(documents=folder, **model.settings)
    answer = analyst.ask(QUESTION)
    assert (answer.status, answer.text) == ("answered", text)
    assert ["scan.pdf" in notice for notice in answer.notices] == [True]
    assert "tents.pdf" in str(model.outputs(1))
    assert analyst.ask("Say hello").notices == []


def test_with_no_model_only_a_good_match_is_given(folder):
    extras = Extras(load_settings(documents=folder), [])
    assert [(c.source, c.page) for c in extras.best_passages(QUESTION, CancelToken())[0]] == [("tents.pdf", 2)]
    assert extras.best_passages("Why did tent sales fall?", CancelToken())[0] == []
    assert Extras(load_settings(), []).best_passages(QUESTION, CancelToken()) == ([], [])


def test_a_missing_folder_is_named(analyst_on, tmp_path):
    with pytest.raises(UsageError, match="nowhere, which is not a folder"):
        analyst_on(documents=tmp_path / "nowhere")


@pytest.mark.parametrize("number", ["1,250.75", "1 250 750"])
def test_a_passage_that_is_too_long_is_not_cut_within_a_number(number):
    for limit in range(100, 140):
        (cut,) = fitting([Citation("a", None, f'"a" {number} tents ' * 50)], limit)
        assert len(strict_json.dumps([cut])) <= limit
        assert not any(map(str.isdigit, cut.text.replace(number, "")))
