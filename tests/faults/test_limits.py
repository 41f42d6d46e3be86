"""Each limit that the docs state, just under and far over, with memory and time capped."""

import json
import re

import pytest
from mcp import types
from mcp.server.lowlevel import Server

from salesagent.agent.programs import running
from salesagent.checks.figures import check_figures
from salesagent.database import guard
from salesagent.database.sensitive import is_personal_value, without_secrets
from salesagent.errors import Refused, SalesAgentError, UsageError, redact
from salesagent.results import Result
from salesagent.semantics import values
from tests.faults.resources import capped
from tests.faults.sales import FREE_QUESTION, QUESTION, REVENUE, SALES, TOTAL
from tests.support.databases import counting_to
from tests.support.mcp_peer import over_http
from tests.support.model import call, hosted_program, python, response, sql


@pytest.fixture(autouse=True)
def caps():
    with capped():
        yield


@pytest.fixture(scope="module")
def sales(create_on):
    return create_on("sqlite", SALES)


def filled(start, piece, end="", size=100_000):
    return start + piece * ((size - len(start) - len(end)) // len(piece)) + end


def test_the_length_and_depth_of_sql(shop, analyst_on):
    analyst = analyst_on(shop)
    assert analyst.sql(filled("SELECT count(*) FROM orders WHERE status NOT IN (", f"'{'x' * 90}', ", "'')")).rows == [
        (7,)
    ]
    assert analyst.sql(f"SELECT {'(' * 80}1{')' * 80}").rows == [(1,)]
    for text, limit in [("SELECT " + "1," * 20_000_000, "max_sql_bytes"), ("SELECT " + "(" * 90_000, "max_sql_depth")]:
        with pytest.raises(Refused, match=limit):
            analyst.sql(text)


def chain(first, step, length):
    steps = "".join(f", t{n + 1} AS ({step.format(f't{n}')})" for n in range(length))
    return f"WITH t0 AS ({first}){steps} SELECT 1 FROM t{length}"


AWKWARD_SQL = {
    "sums": filled("SELECT 1", " + 1", size=30_000),
    "signs": filled("SELECT ", "- ", "1"),
    "unions": filled("SELECT 1", " UNION SELECT 1", size=30_000),
    "comments": filled("SELECT 1", "/*"),
    "quotes": filled("SELECT ", "'"),
    "dollars": filled("SELECT ", "$a"),
    "joins": "SELECT 1 FROM orders" + "".join(f" NATURAL JOIN orders o{n}" for n in range(300)),
    "columns that double": chain("SELECT * FROM orders", "SELECT *, * FROM {}", 60),
    "calls": f"SELECT {'date(' * 99}1{')' * 99}",
    "cases": f"SELECT {'interval (' * 99}1{')' * 99}",
}


@pytest.mark.parametrize("shape", AWKWARD_SQL)
def test_awkward_sql_within_the_limits_does_not_hold_the_guard_up(shop, connect, shape):
    database = connect(shop)
    try:
        outcome = guard.check(AWKWARD_SQL[shape], database.dialect, database.catalog(), database.settings)
    except Refused as refusal:
        outcome = str(refusal)
    assert outcome


def test_the_rows_and_bytes_of_a_result(shop, analyst_on):
    analyst = analyst_on(shop)
    whole, cut = (analyst.sql(f"SELECT i FROM {counting_to(rows)}") for rows in (10_000, 200_000))
    assert (len(whole.rows), whole.truncated, len(cut.rows), cut.truncated) == (10_000, False, 10_000, True)
    wide = f"SELECT replace('{'x' * 1_000}', 'x', '{'y' * 100}') FROM "
    whole, cut = (analyst.sql(wide + counting_to(rows)) for rows in (300, 2_000))
    assert (whole.truncated, cut.truncated, len(cut.rows) < 400) == (False, True, True)


def test_the_length_of_a_question(sales, analyst_on, model):
    analyst = analyst_on(sales)
    assert analyst.ask("please " * 57 + QUESTION).results[-1].rows == [(REVENUE,)]
    for piece in ("revenue ", "9", "1,", "-", " ", '"', "a", "chart ", "as a ", "\u0301", "a-", "x.", "%", "zq/"):
        assert analyst.ask(filled("why ", piece, "x", 10_000)).status == "declined"
    assert "60" in analyst.ask("please " * 58 + QUESTION).text
    model.script("No.")
    assert analyst_on(sales, **model.settings).ask(filled("", "why 1,", size=10_000)).text == "No."
    with pytest.raises(Refused, match="max_question_characters"):
        analyst.ask("revenue " * 5_000_000)


PIECES = ["eyJ", "eyJ-", "sk-", "$argon2", "pbkdf2_", "4 ", "1", "1 ", "a", " ", "a@"]


@pytest.mark.parametrize("piece", PIECES)
def test_looking_for_secrets_takes_no_longer_than_reading(piece):
    text = filled("", piece, "!", 300_000)
    assert without_secrets(text)
    assert is_personal_value(text) in (True, False)


def test_what_a_model_is_shown_of_a_large_result(sales, analyst_on, model):
    columns = ", ".join(f"'{'x' * 40}' AS c{n}" for n in range(1_000))
    queries = [f"SELECT i FROM {counting_to(50)}", f"SELECT i FROM {counting_to(10**9)}", f"SELECT {columns}"]
    model.script([*map(sql, queries), sql("SELECT printf('%.*c', 20000000, 'x')")], "Done.")
    analyst_on(sales, **model.settings).ask(FREE_QUESTION)
    assert [len(output["rows"]) for output in model.outputs()[:2]] == [50, 50]
    assert max(len(item.get("output", "")) for item in model.requests[-1]["input"]) <= 8_000


def test_the_requests_of_a_question(sales, analyst_on, model):
    analyst = analyst_on(sales, **model.settings)
    model.script(*(sql(f"{TOTAL} LIMIT {n + 1}") for n in range(9)), "Revenue was 245.")
    assert analyst.ask(FREE_QUESTION).text == "Revenue was 245."
    model.script(*(sql(f"{TOTAL} LIMIT {n + 1}") for n in range(1_000)))
    assert ("max_requests" in analyst.ask(FREE_QUESTION).text, len(model.requests)) == (True, 20)


@pytest.mark.parametrize(
    ("call", "most", "refusal"),
    [
        ("nothing()", running.MOST_CALLS, "500 calls"),
        (f"run_sql('SELECT i FROM {counting_to(10_000)}')", 20, "200,000 rows"),
    ],
    ids=["calls", "rows"],
)
def test_the_calls_and_rows_of_programs(sales, analyst_on, model, call, most, refusal):
    def nothing() -> str:
        return ""

    model.script(python(f"for n in range({most}):\n    {call}\n'all'"), python(f"while True:\n    {call}"), "Done.")
    analyst_on(sales, **model.settings, tools=[nothing]).ask(FREE_QUESTION)
    assert (model.outputs()[0], refusal in str(model.outputs()[1])) == ("all", True)


def test_what_a_model_is_shown_of_a_long_conversation(sales, analyst_on, model):
    thread = analyst_on(sales, **model.settings).thread()
    model.script(*["No."] * 30)
    for number in range(30):
        thread.ask(f"Riddle {number}: {'why ' * 1_900}")
    shown = [re.findall(r"Riddle (\d+)", json.dumps(model.requests[turn])) for turn in (3, 29)]
    assert shown == [["0", "1", "2", "3"], ["26", "27", "28", "29"]]


def test_what_one_call_gives_a_hosted_program(sales, analyst_on, model):
    under, over = (sql(f"SELECT '{'x' * width}' AS x FROM {counting_to(10_000)}") for width in (88, 2_000))
    model.script(*(response(*items) for items in hosted_program("code", [under, over], result="1")), "Done.")
    analyst_on(sales, **model.settings, api="responses", programs="hosted").ask(FREE_QUESTION)
    whole, refusal = model.outputs(1)
    assert (len(whole["rows"]), "too large" in refusal["error"]) == (10_000, True)


def test_the_length_of_a_checked_text():
    result = Result("SELECT", ["region", "revenue"], [("West", 44874.02), ("South", 37809.85)])

    def passes(text):
        return not check_figures(text, [result], ["How are sales?"]).misses

    for one, most in [("West made $44,874. ", 600), ("West made $44,874, ", 120), ("Fine. ", 3_333)]:
        assert (passes(one * most), passes(one * (most + 1)), passes(one * 1_000_000)) == (True, False, False)


def test_a_result_of_many_columns_is_checked():
    columns = [f"{kind} {n}" for kind in ("revenue", "cost") for n in range(50)]
    rows = [(f"Store{row}", *(1000.37 * (row + 1) + 17 * n for n in range(100))) for row in range(2_000)]
    text = "Revenue rose 13.37% overall. " * 5 + "Store0 made $1,000.37."
    assert check_figures(text, [Result("SELECT", ["store", *columns], rows)], ["?"]).figures[-1].text == "$1,000.37"


def sheet(columns=2, cell="x", title_rows=0):
    more = range(columns - 2)
    header = ",".join(["Item", "Amount", *(f"c{n}" for n in more)])
    return "Sales\n" * title_rows + f"{header}\n" + f"{cell},5{',1' * len(more)}\n" * 2


@pytest.mark.parametrize(
    ("limit", "under", "over"),
    [
        ("1,000", lambda: sheet(columns=50), lambda: sheet(columns=10_000)),
        ("1,000,000", lambda: sheet(cell="x" * 1_000_000), lambda: sheet(cell="x" * 3_000_000)),
        (
            "4,000,000",
            lambda: sheet(columns=5).replace(",1", f",{'x' * 999_999}"),
            lambda: sheet(cell="x" * 100_000_000),
        ),
    ],
    ids=["columns", "cell", "line"],
)
def test_the_size_of_an_import(analyst_on, tmp_path, limit, under, over):
    (path := tmp_path / "sales.csv").write_text(under())
    assert analyst_on(path, home=tmp_path).sql("SELECT sum(amount) FROM sales").rows == [(10,)]
    path.write_text(over())
    with pytest.raises(SalesAgentError, match=limit):
        analyst_on(path, home=tmp_path)


def test_how_far_down_a_header_may_be(analyst_on, tmp_path):
    (path := tmp_path / "sales.csv").write_text(sheet(columns=4, title_rows=99))
    assert analyst_on(path, home=tmp_path).sql("SELECT sum(amount) FROM sales").rows == [(10,)]
    path.write_text(sheet(columns=4, title_rows=20_000))
    with pytest.raises(SalesAgentError):
        analyst_on(path, home=tmp_path).sql("SELECT sum(amount) FROM sales")


def test_the_size_of_documents(sales, analyst_on, tmp_path):
    (folder := tmp_path / "documents").mkdir()
    (folder / "under.txt").write_text(filled("The tent warranty is long. ", "=", size=5_000_000))
    (folder / "over.txt").write_text("tent warranty " * 3_000_000)
    with (folder / "huge.pdf").open("wb") as file:
        file.truncate(10**10)
    answer = analyst_on(sales, documents=folder, home=tmp_path, query_timeout=600).ask("tent warranty")
    assert [citation.source for citation in answer.citations] == ["under.txt"]
    assert ["huge.pdf" in answer.notices[0], "over.txt" in answer.notices[1]] == [True, True]
    for number in range(5_000):
        (folder / f"{number}.txt").touch()
    with pytest.raises(UsageError, match="5,000"):
        analyst_on(sales, documents=folder, home=tmp_path).ask("tent warranty")


@pytest.mark.parametrize(("count", "is_used"), [(500, True), (5_000, False)])
def test_the_tools_of_another_server(sales, analyst_on, model, count, is_used):
    async def listed(_, page):
        start = int((page and page.cursor) or 0)
        tools = [types.Tool(name=f"price_{n}", input_schema={"type": "object"}) for n in range(start, start + 100)]
        return types.ListToolsResult(tools=tools, next_cursor=str(start + 100) if start + 100 < count else None)

    async def called(_, call):
        return types.CallToolResult(content=[types.TextContent(text=call.name)])

    model.script(call("search_tools", query="price_499"), call("mcp__shop__price_499"), "Done.")
    with over_http(Server("shop", on_list_tools=listed, on_call_tool=called).streamable_http_app()) as url:
        servers = {"shop": {"url": url, "trusted": True, "timeout": 120}}
        answer = analyst_on(sales, **model.settings, mcp_servers=servers).ask(FREE_QUESTION)
    assert ("passages" in model.outputs()[-1], "more than 500 tools" in str(answer.notices)) == (is_used, not is_used)
    assert len(json.dumps(model.requests[0])) < 10_000


def test_a_name_past_the_limit_on_values_is_not_taken_for_a_near_one(create_on, analyst_on, monkeypatch):
    monkeypatch.setattr(values, "MOST_VALUES", 2)  # `full_size.py` has the real one
    more = "INSERT INTO customers (id, name) VALUES (3, 'Corvane Works'), (4, 'Corvene Works'), (5, 'Zenith')"
    analyst = analyst_on(create_on("sqlite", SALES + more))
    assert analyst.ask("revenue from Aldermoor").results[-1].rows == [(200,)]
    for name in ("Corvene Works", "Zenith"):
        assert "first 2 values of customer" in analyst.ask(f"revenue from {name}").text
        with pytest.raises(Refused, match="Use SQL"):
            analyst.metrics("revenue", where={"customer": name})


def test_blanking_passwords_takes_no_longer_than_reading():
    with capped(seconds=10):
        assert redact("://" * 30_000 + " postgresql://me:secret@host").endswith("me:***@host")
