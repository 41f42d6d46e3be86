import pytest

from salesagent import Analysis, Result
from salesagent.history.audit import read_calls
from salesagent.integrations.offered import Offered
from salesagent.tools.definition import Tool
from tests.support.databases import checksum, counting_to
from tests.support.documents import fill

DOUBLED = "SELECT sum(total) FROM orders JOIN parcels ON parcels.order_id = orders.id"


def caller(analyst):
    offered = Offered(analyst, "host")
    return lambda name, **arguments: offered.call(name, arguments)


def test_a_result_has_its_rows_and_its_sql_and_is_logged(analyst):
    data = caller(analyst)("run_sql", sql="SELECT sum(total) AS total FROM orders").data
    assert data == {
        "columns": ["total"],
        "rows": [[147.75]],
        "findings": [],
        "truncated": False,
        "sql": "SELECT sum(total) AS total FROM orders",
    }
    assert [(c.interface, c.caller, c.tool, c.rows) for c in read_calls(analyst.history.store)] == [
        ("host", "client", "run_sql", 1)
    ]


def test_wrong_numbers_are_withheld_and_the_finding_is_given(analyst):
    data = caller(analyst)("run_sql", sql=DOUBLED).data
    assert ([finding["code"] for finding in data["findings"]], "rows" in data, "withheld" in data["error"]) == (
        ["join_fanout"],
        False,
        True,
    )


def test_secrets_and_rows_are_held_back_as_from_our_own_model(analyst):
    call = caller(analyst)
    assert call("run_sql", sql="SELECT remark FROM orders WHERE id = 1").data["rows"] == [["paid by [hidden]"]]
    data = call("run_sql", sql=f"SELECT i FROM {counting_to(300)}").data
    assert (len(data["rows"]), "50 of 300" in data["left_out"]) == (50, True)


@pytest.mark.parametrize(
    ("name", "arguments", "says"),
    [
        ("run_sql", {"sql": "DELETE FROM orders"}, "DELETE is not allowed"),
        ("run_sql", {"sql": "SELECT totl FROM orders"}, "total"),
        ("run_sql", {}, "sql: Field required"),
        ("query_metrics", {"metrics": ["revenu"]}, "revenue"),
        ("drop", {}, "run_sql"),
        ("ask", {"question": " "}, "empty"),
        ("ask", {"question": "Revenue", "thread": "unheard-of"}, "no such thread"),
        ("ask", {"question": "Revenue", "thread": "last"}, "no such thread"),
    ],
)
def test_a_failure_is_data_that_says_what_to_do(analyst, store, name, arguments, says):
    analyst.ask("Revenue")
    before = checksum(store)
    output = caller(analyst)(name, **arguments)
    assert (output.is_error, set(output.data), checksum(store)) == (True, {"error", "hint"}, before)
    assert says in output.text


def test_the_schema_comes_with_what_the_metrics_tool_needs(analyst):
    call = caller(analyst)
    data = call("describe_schema").data
    assert ("parcels" in data["text"], "revenue = " in data["definitions"], data["engine"], str(data["today"])) == (
        True,
        True,
        "SQLite",
        "2027-01-02",
    )
    assert list(call("describe_schema", tables=["orders"]).data) == ["text"]


@pytest.mark.parametrize("history", [True, False])
def test_ask_takes_follow_ups_by_thread(analyst_on, store, history):
    call = caller(analyst_on(store, history=history))
    first = call("ask", question="Revenue by region in December 2026").data
    assert (first["status"], first["results"][-1]["rows"]) == ("answered", [["South", 40.5], ["North", 7]])
    call("ask", question="Number of orders")
    call = caller(analyst_on(store)) if history else call  # a stored thread outlives the server
    second = call("ask", question="And in November?", thread=first["thread"]).data
    assert (second["thread"], second["results"][-1]["rows"]) == (first["thread"], [["North", 100.25]])


def test_documents_are_offered_with_their_notices(analyst_on, store, tmp_path):
    folder = fill(tmp_path / "docs", {"returns.txt": "Returns within 45 days.", "old.doc": ""})
    output = caller(analyst_on(store, documents=folder))("search_documents", query="return")
    assert '"citations":[{"source":"returns.txt","page":null,"text":"Returns within 45 days."}]' in output.text
    assert "old.doc" in output.data["notices"][0]


def test_own_tools_keep_their_approval_and_their_callers(analyst_on, store):
    ran = []

    def stock(sku: str, depot: str | None) -> dict:
        return {"units": {"a": 42}[sku]}

    def reorder(sku: str) -> None:
        ran.append(sku)

    def bulk() -> None: ...

    def trend() -> Analysis:
        return Analysis("Trend", "It rose.", [Result("", ["i"], [("x" * 300,)] * 99, title=str(n)) for n in range(3)])

    call = caller(
        analyst_on(
            store, tools=[stock, trend, Tool(reorder, approval="always"), Tool(bulk, allowed_callers=("programmatic",))]
        )
    )
    assert (call("stock", sku="a").data, call("stock", sku="b").data["error"]) == (
        {"text": '{"units":42}'},
        "KeyError: 'b'",
    )
    assert ("approval" in call("reorder", sku="a").text, ran, "no tool bulk" in call("bulk").text) == (True, [], True)
    analysis = call("trend")
    assert (analysis.data["text"], [r["title"] for r in analysis.data["results"]], len(analysis.text) < 11_000) == (
        "It rose.",
        ["0", "1", "2"],
        True,
    )
