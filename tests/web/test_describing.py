import pytest

from tests.support.databases import create_sqlite
from tests.web.serving import rows


def test_each_headline_figure_and_question_can_be_answered(web):
    overview, headlines = web.json("GET", "/api/overview"), web.json("GET", "/api/headlines")
    revenue = headlines["figures"][0]
    assert (headlines["dates"], revenue["label"]) == ("1 May 2024 to 20 Jun 2025", "Revenue")
    for figure in headlines["figures"]:
        answer = web.json("POST", "/api/measure", {"query": figure["query"]})
        assert (figure["text"] in answer["text"], figure["change"] in answer["text"] or figure["change"] == "0.0%") == (
            True,
            True,
        )
    assert {web.ask(question)["status"] for question in overview["examples"] + headlines["questions"]} == {"answered"}


def test_a_database_with_no_sales_still_opens(serve, tmp_path):
    web = serve(
        create_sqlite(tmp_path / "notes.sqlite", "CREATE TABLE notes (body TEXT); INSERT INTO notes VALUES ('a')").path
    )
    assert (web.json("GET", "/api/overview")["examples"], web.json("GET", "/api/headlines")["figures"]) == ([], [])
    assert rows(
        web.json("POST", "/api/sql", {"sql": f"SELECT * FROM {web.json('GET', '/api/data')['tables'][0]['sql']}"})
    ) == [["a"]]


def test_what_is_hidden_appears_nowhere(serve):
    paths = ["/api/data", "/api/overview", "/api/suggestions?typed=fran", "/api/values?dimension=country"]
    for web, is_shown in ((serve(), True), (serve(hide="customers.country"), False)):
        assert ["country" in (text := web.get(path).text) or "France" in text for path in paths] == [is_shown] * 4


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("what was rev", ["revenue", "metric", "rev"]),
        ("revenue by coun", ["country", "dimension", "coun"]),
        ("revenue in EUR", ["Europe", "region", "EUR"]),
        ("revenue last qu", ["last quarter", "period", "last qu"]),
        ("revenue in", None),
        ("revenue in Europe", None),
        ("", None),
    ],
)
def test_typing_suggests_what_the_data_has(web, typed, expected):
    found = web.json("GET", "/api/suggestions", typed=typed)
    assert (list(found[0].values()) if found else None) == expected
