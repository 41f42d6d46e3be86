"""What the page says beside the numbers: definitions, SQL, questions back and passages."""

from playwright.sync_api import expect

from salesagent.answering import route
from salesagent.answering.asked import Outcome
from salesagent.results import Answer, Result
from tests.support.model import call


def answering(monkeypatch, answer, options=()):
    def given(_):
        yield from ()
        return Outcome(answer, options=dict.fromkeys(options, "Revenue"))

    monkeypatch.setattr(route, "answer", given)


def test_definitions_lead_to_the_data_page_of_the_same_source(app):
    source = app.web.upload().json()["id"]
    for query, advice, fact in (("", "salesagent init", "orders"), (f"?source={source}", "init --db FILE", "export")):
        app.goto(f"{app.web.address}/{query}")
        turn = app.ask("Revenue")
        expect(turn.locator(".basis")).to_contain_text("These definitions were inferred.")
        expect(turn).not_to_contain_text("salesagent")
        turn.get_by_role("link", name="See all definitions").click()
        app.reload()
        panel = app.get_by_role("tabpanel", name="Definitions")
        expect(panel).to_contain_text(advice)
        expect(panel).to_contain_text(f"over {fact}")


def test_every_query_behind_an_analysis_is_shown_and_can_be_run(app, monkeypatch):
    queries = ["SELECT 11 AS units", "SELECT 22 AS units", "SELECT 33 AS units"]
    table = Result(queries[-1], ["step", "units"], [("a", 66), ("b", 7)], title="Steps", queries=queries)
    answering(monkeypatch, Answer("answered", "Worked out.", [table]))
    app.ask("Why?").get_by_role("button", name="66").click()
    trace = app.get_by_role("complementary")
    expect(trace.locator("pre")).to_have_text(queries)
    expect(trace).not_to_contain_text("only the last")
    trace.get_by_text("Query 2").click()
    trace.get_by_role("button", name="Edit and run").nth(1).click()
    app.keyboard.press("Control+Enter")
    expect(app.turn(1).locator(".summary")).to_contain_text("22")


def test_long_replies_are_shown_whole_one_under_another(app, monkeypatch):
    options = ["Count Shipped, Resolved and In Process, and leave out Cancelled, Disputed and On Hold", "X" * 90, "All"]
    answering(monkeypatch, Answer("clarify", "Which statuses count as sales?"), options)
    replies = app.ask("Revenue").get_by_role("group", name="Replies").get_by_role("button")
    expect(replies).to_have_text(options)
    for width in (1280, 360):
        app.set_viewport_size({"width": width, "height": 740})
        edges = replies.evaluate_all("all => all.map((b) => [b.offsetLeft, b.scrollWidth - b.clientWidth])")
        assert edges == [[edges[0][0], 0]] * 3
        assert app.evaluate("document.documentElement.scrollWidth") <= width


def test_passages_that_match_are_shown_with_no_model(open_app, tmp_path):
    (folder := tmp_path / "documents").mkdir()
    for name, months in (("stoves.txt", 12), ("tents.txt", 24)):
        (folder / name).write_text(f"The warranty lasts {months} months.", encoding="utf-8")
    turn = open_app(documents=folder).ask("What is the warranty?")
    for name, months in (("stoves.txt", 12), ("tents.txt", 24)):
        expect(turn.locator("blockquote", has_text=name).get_by_text(f"lasts {months} months")).to_be_visible()


def test_a_figure_from_a_document_is_traced_to_its_passage(open_app, model, tmp_path):
    (folder := tmp_path / "documents").mkdir()
    (folder / "tents.txt").write_text("The warranty on tents lasts 24 months.", encoding="utf-8")
    model.script(call("search_documents", query="warranty"), "It lasts 24 months.")
    app = open_app(documents=folder, **model.settings)
    turn = app.ask("What is the warranty?")
    expect(turn.locator(".basis")).to_have_text("Source: tents.txt.")
    expect(turn).not_to_contain_text("traced to the data")
    turn.locator(".figure").click()
    expect(app.get_by_role("complementary").locator("blockquote")).to_contain_text("warranty on tents lasts 24 months")
