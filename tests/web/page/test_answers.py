import re
from pathlib import Path

from playwright.sync_api import expect

from salesagent import tool
from tests.support.databases import ENDLESS, counting_to
from tests.support.model import call, says, sql
from tests.support.waiting import eventually
from tests.web.serving import HOSTILE

OPEN_QUESTION = "Which of them seems happiest?"


def cells(turn):
    return turn.locator(".rows tbody td")


def run_sql(app, text):
    app.get_by_role("link", name="Data", exact=True).click()
    app.get_by_label("SQL").fill(text)
    app.button("Run").click()


def test_ask_follow_up_and_reload(app):
    expect(app.locator(".hero")).to_contain_text("Sales from 1 May 2024 to 20 Jun 2025")
    expect(app.locator(".tile").first).to_contain_text("Revenue")
    app.button("What was revenue by region?").click()
    expect(cells(app.turn(0))).to_have_text(["Europe", "2,300.25", "Asia", "830.00"])
    expect(cells(app.ask("and in 2025?"))).to_have_text(["Europe", "2,200.00", "Asia", "830.00"])
    expect(app).to_have_url(re.compile(r"/t/\w+$"))
    app.reload()
    expect(app.locator(".asked")).to_have_text(["What was revenue by region?", "and in 2025?"])
    expect(app.turn(1).locator(".mark-rect path")).to_have_count(2)
    app.web.ask("only Asia", app.url.rpartition("/")[2])  # as another tab would
    app.ask("by country")
    expect(app.locator(".asked").nth(2)).to_have_text("only Asia")
    expect(cells(app.turn(3))).to_have_text(["Japan", "800.00", "India", "30.00"])


def test_a_figure_is_traced_by_keyboard(app):
    figure = app.ask("Revenue by region in 2025").get_by_role("button", name="3,030.00").first
    figure.press("Enter")
    trace = app.get_by_role("complementary")
    expect(trace.locator("mark")).to_have_text(["2,200.00", "830.00"])
    expect(trace).to_contain_text(re.compile("Total of revenue.*2025-01-01", re.S))
    expect(app.locator(".marked")).to_have_count(2)
    app.keyboard.press("Escape")
    expect(trace).to_be_hidden()
    expect(figure).to_be_focused()


def test_chips_the_kind_of_chart_and_a_click_on_a_bar(app):
    app.ask("Revenue by region").get_by_role("button", name="Period").click()
    app.get_by_label("Type one").fill("Q2 2025")
    app.keyboard.press("Enter")
    expect(cells(app.turn(1))).to_have_text(["Europe", "2,000.00", "Asia", "830.00"])
    app.turn(1).locator(".mark-rect path").first.click()
    expect(cells(app.turn(2))).to_have_text(["Spain", "1,600.00", "France", "400.00"])
    app.turn(2).get_by_role("button", name="Region Europe").click()
    app.get_by_role("menuitemcheckbox", name="Asia").click()
    app.button("Apply").click()
    app.turn(3).get_by_role("button", name="Pie").click()
    expect(app.turn(3).locator(".mark-arc path")).to_have_count(4)


def test_a_condition_on_the_earlier_period_is_named_so(open_app, create_on):
    script = "CREATE TABLE sales (day DATE, order_id INT, customer TEXT, amount NUMERIC); INSERT INTO sales VALUES ('2024-01-01', 1, 'Acme', 1), ('2024-06-02', 2, 'Bolt', 2), ('2025-01-02', 3, 'Acme', 2)"
    turn = open_app(create_on("sqlite", script).path).ask("which customers ordered in 2024 but not in 2025")
    expect(turn.get_by_role("button", name="Orders before")).to_be_visible()


def test_typing_suggests_and_a_question_back_has_buttons(open_app, create_on):
    script = "CREATE TABLE sales (day DATE, customer TEXT, amount NUMERIC); INSERT INTO sales VALUES ('2025-01-01', 'Acme North', 1), ('2025-01-02', 'Acme South', 2)"
    app = open_app(create_on("sqlite", script).path)
    box = app.get_by_label("Your question")
    box.fill("Revenue for sou")
    expect(app.get_by_role("option")).to_have_text(["Acme Southcustomer"])
    box.press("ArrowDown")
    box.press("Enter")
    expect(box).to_have_value("Revenue for Acme South ")
    app.ask("Revenue for Acme").get_by_role("button", name="Acme North").click()
    expect(cells(app.turn(1))).to_have_text(["1.00"])
    expect(app.button("Acme South")).to_be_disabled()
    app.reload()
    expect(app.button("Acme South")).to_be_disabled()


def test_edited_sql_meets_the_guard_and_the_checks(app):
    app.ask("Revenue").get_by_role("button", name="SQL").click()
    app.get_by_label("SQL").fill("DROP TABLE orders")
    app.button("Run").click()
    expect(app.get_by_role("alert")).to_contain_text("DROP is not allowed")
    app.get_by_label("SQL").fill("SELECT sum(a.amount) FROM orders a JOIN orders b USING (customer_id)")
    app.keyboard.press("Control+Enter")
    expect(app.turn(1).locator(".warning")).to_contain_text("These numbers may be wrong")


def test_ten_thousand_rows_scroll_and_sort_with_every_digit(app):
    run_sql(app, f"SELECT 'row ' || i AS label, 90071992547409930 + i AS units FROM {counting_to(10_001)}")
    expect(app.locator(".result footer")).to_contain_text("The first 10,000 rows")
    app.locator(".result .scroller").evaluate("scroller => scroller.scrollTop = scroller.scrollHeight")
    expect(app.get_by_role("cell", name="row 10000")).to_be_attached()
    assert app.locator("tbody tr").count() < 100
    app.button("Units").click()
    expect(cells(app).nth(3)).to_have_text("90,071,992,547,419,929")
    app.keyboard.press("Tab")
    for key in ["ArrowDown"] * 50 + ["Enter"]:
        app.keyboard.press(key)
    expect(app.get_by_role("complementary")).to_contain_text("row 9950")


def test_stop_ends_the_model_request(open_app, model, hanging):
    app = open_app(**model.settings)
    turn = app.ask(OPEN_QUESTION)
    expect(turn.get_by_role("listitem").last).to_contain_text("Asking the model")
    eventually(lambda: app.wait_for_timeout(10) or hanging.is_set())
    app.button("Stop").click()
    eventually(lambda: app.web.outcomes("ask") == ["cancelled"])
    model.script("Nobody can tell.")
    app.button("Ask again").click()
    expect(app.locator(".turn")).to_contain_text("Nobody can tell.")


def test_stop_and_a_closed_tab_each_free_the_query(app, endless_runs):
    for count, leave in enumerate((app.button("Stop").click, app.close), 1):
        run_sql(app, ENDLESS)
        expect(app.get_by_text("Running the query")).to_be_visible()
        eventually(lambda count=count: len(endless_runs) == count)
        leave()
        eventually(lambda count=count: app.web.outcomes("run_sql") == ["cancelled"] * count)


def test_a_tool_call_is_approved_in_place(open_app, model):
    def notify(rep: str) -> str:
        """Tell a rep."""
        return "told"

    model.script(call("notify", rep=HOSTILE), "I told them.")
    app = open_app(**model.settings, tools=[tool(notify, approval="always")])
    turn = app.ask(OPEN_QUESTION)
    expect(turn.get_by_role("alert")).to_contain_text(HOSTILE)
    app.button("Allow once").press("Enter")
    expect(turn.locator(".asked")).to_be_focused()
    expect(turn.locator(".summary")).to_have_text("I told them.")
    assert model.outputs() == ["told"]


def test_hostile_text_stays_text(open_app, model):
    text = f"{HOSTILE} spent 800, says [this](/planted)."
    query = "SELECT name, sum(amount) AS \"<img src=/planted>\" FROM customers JOIN orders USING (customer_id) WHERE status = 'Shipped' AND name <> 'Twin' GROUP BY 1 ORDER BY 2"
    model.script(sql(query), says(text))
    app = open_app(**model.settings)
    turn = app.ask(f"{OPEN_QUESTION} {HOSTILE}")
    expect(turn.locator(".summary")).to_have_text(text)
    expect(cells(turn).nth(2)).to_have_text(HOSTILE)
    turn.locator(".mark-rect path").nth(1).hover()
    expect(app.locator(".tip strong")).to_have_text(HOSTILE)
    turn.locator(".figure", has_text="800").click()
    expect(app.get_by_role("complementary")).to_contain_text(HOSTILE)
    expect(app.locator(".threads")).to_contain_text(HOSTILE)
    app.get_by_label("Your question").fill("revenue for onerr")
    expect(app.get_by_role("option")).to_contain_text(HOSTILE)
    assert app.locator("[href*=planted], [src*=planted]").count() == 0


def test_a_models_markdown_is_laid_out_with_its_figures(open_app, model):
    query = "SELECT region, sum(amount) AS revenue FROM customers JOIN orders USING (customer_id) WHERE status = 'Shipped' GROUP BY 1"
    text = "## By region\n\n- Asia made **830**.\n- Europe leads.\n\n| Region | Revenue |\n|---|---|\n| Europe | 2,300.25 |"
    model.script(sql(query), says(text))
    app = open_app(**model.settings)
    summary = app.ask(OPEN_QUESTION).locator(".summary")
    expect(summary.locator("h3, li, td")).to_have_text(
        ["By region", "Asia made 830.", "Europe leads.", "Europe", "2,300.25"]
    )
    summary.locator("strong .figure").click()
    expect(app.get_by_role("complementary")).to_contain_text("830")


def test_no_script_can_write_markup():
    scripts = list((Path(__file__).parents[3] / "salesagent" / "web" / "static").rglob("*.js"))
    assert scripts
    assert [
        s.name for s in scripts if re.search(r"HTML|document\.write|DOMParser|ContextualFragment", s.read_text("utf-8"))
    ] == []
