"""What holds for a program on both routes."""

import json
import threading

import pytest

from salesagent import Result, strict_json, tool
from salesagent.history.audit import read_calls
from tests.support.databases import SHOP, checksum, counting_to
from tests.support.model import call, hosted_program, python, sql

QUESTION = "Compare inventory with demand for sku_123"
SKUS = [f"sku_{n}" for n in range(200, 250)]
STOCK = {sku: 20 + n * 37 % 150 for n, sku in enumerate(SKUS)} | {"sku_123": 42}
DEMAND = {sku: 10 + n * 53 % 140 for n, sku in enumerate(SKUS)} | {"sku_123": 31}
SHORT = dict(sorted(((s, DEMAND[s] - STOCK[s]) for s in SKUS if DEMAND[s] > STOCK[s]), key=lambda pair: -pair[1]))
(WORST, WORST_GAP), (SECOND, _), *_ = SHORT.items()
FANNED_OUT = "SELECT sum(o.total) AS revenue FROM orders o JOIN order_items i ON i.order_id = o.id"  # 750.24


def get_inventory(sku: str, days: int = 1) -> int:
    """Units on hand."""
    return STOCK[sku]


def get_demand(sku: str) -> dict:
    """Units that customers want."""
    return {"sku": sku, "requested_units": DEMAND[sku]}


def both(*skus):
    return [call(name, sku=sku) for sku in skus for name in ("get_inventory", "get_demand")]


@pytest.fixture
def ask(on_route, route, model):
    """ask(calls, output, text) has a program make the calls and give the output, and the model insist on the text."""

    def asking(calls, output, text, tools=(get_inventory, get_demand), **settings):
        lines = [f"try: {c['name']}(**{json.loads(c['arguments'])})\nexcept Exception as e: print(e)" for c in calls]
        local = [python("\n".join([*lines, repr(output)]))]
        hosted = hosted_program("code", *[calls] * bool(calls), result=json.dumps(output))
        model.script(*(hosted if route == "hosted" else local), text, text)
        asking.analyst = on_route(route, tools=tools, **settings)
        *asking.events, answer = asking.analyst.events(QUESTION)
        return answer

    return asking


@pytest.mark.parametrize(
    "text", ["sku_123 has 42 in stock against demand of 31, so 11 to spare.", "There are 11 units to spare."]
)
def test_the_worked_example(ask, text):
    answer = ask(both("sku_123"), {"spare": 11}, text)
    assert (answer.status, answer.text) == ("answered", text)
    assert [(r.columns, r.rows) for r in answer.results] == [
        (["sku", "inventory", "requested_units", "difference"], [("sku_123", 42, 31, 11)])
    ]
    assert answer.figures[-1].cells == [(0, 3)]
    logged = [(entry.caller, entry.tool) for entry in read_calls(ask.analyst.history.store)]
    assert {("program", "get_inventory"), ("program", "get_demand")} <= set(logged)


def test_direct_calls_give_the_same_figure(on_route, route, model):
    model.script(both("sku_123"), text := "There are 11 units to spare.")
    assert on_route(route, tools=[get_inventory, get_demand]).ask(QUESTION).text == text


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        (f"{len(SHORT)} of the 50 products are short, by {sum(SHORT.values()):,} units in all.", True),
        (f"{WORST} is worst, {WORST_GAP} short with {STOCK[WORST]} in stock.", True),
        (f"{SECOND} is {WORST_GAP} short.", False),
        (f"{SECOND} has {STOCK[WORST]} in stock.", False),
        ("The total shortfall is 98,765 units.", False),
    ],
)
def test_fifty_products_become_one_table_that_holds_each_figure_to_its_name(ask, text, is_true):
    output = {"count": len(SHORT), "total": sum(SHORT.values()), "worst": list(SHORT.items())[:3], "stated": 98_765}
    answer = ask(both(*SKUS), output, text)
    assert (answer.text == text) is is_true
    assert [event for event in ask.events if isinstance(event, Result)] == answer.results
    assert [result.rows for result in answer.results] == [
        [(s, STOCK[s], DEMAND[s], DEMAND[s] - STOCK[s]) for s in SKUS]
    ]
    assert len(ask.events) < 12


@pytest.mark.parametrize(
    "calls",
    [
        [],
        both("sku_123"),
        [call("get_inventory", sku="sku_123", days=98_765)],
        [call("get_inventory", sku="98765")],
        [sql("SELECT 98765")],
        [sql("SELECT column1 AS revenue FROM (VALUES (98765))")],
        [sql("SELECT count(*), 98000 + 765 FROM orders")],
        [sql("SELECT t.revenue FROM (SELECT 98765 AS revenue FROM orders LIMIT 1) t")],
    ],
)
def test_a_number_that_a_program_only_states_backs_nothing(ask, calls):
    assert "98,765" not in ask(calls, {"revenue": 98_765}, "Revenue is 98,765.").text


def test_many_queries_become_one_table(ask):
    queries = [sql(f"SELECT count(*) AS lines FROM order_items WHERE order_id <= {n}") for n in range(1, 7)]
    answer = ask([*queries, queries[0]], "Done.", "See the table.")
    [result] = answer.results
    assert (result.columns, len(result.rows)) == (["order_id", "lines"], 6)
    assert result.rows[-1][1] == ask.analyst.sql("SELECT count(*) FROM order_items WHERE order_id <= 6").rows[0][0]


def test_a_query_lends_its_names_and_prices_to_the_table(ask, create_on):
    values = ", ".join(f"('{sku}', 'Tent {chr(65 + n)}', {n + 2}.5)" for n, sku in enumerate(SKUS[:9]))
    target = create_on(
        "sqlite", f"CREATE TABLE items (code text, name text, price real); INSERT INTO items VALUES {values}"
    )
    value = sum(SHORT.get(sku, 0) * (n + 2.5) for n, sku in enumerate(SKUS[:9]))
    text = f"The shortfall is worth ${value:,.2f}. Tent B has {STOCK[SKUS[1]]} in stock."
    answer = ask([sql("SELECT * FROM items"), *both(*SKUS[:9])], value, text, target=target)
    assert answer.text == text
    assert answer.figures[0].derivation == "total of (requested_units - inventory) * price, where that is above zero"


def test_a_finding_holds_for_a_program(ask, model):
    answer = ask([sql(FANNED_OUT)], "Done.", "Revenue is 750.24.")
    assert answer.status == "declined"
    assert "join_fanout" in model.sent
    assert "750.2" not in model.sent + strict_json.dumps([ask.events, answer])


def test_a_program_cannot_write(ask, create_on, model):
    before = checksum(target := create_on("sqlite", SHOP))
    ask([sql("DELETE FROM orders")], "Done.", "No.", target=target)
    assert "DELETE is not allowed" in model.sent
    assert checksum(target) == before


def test_a_program_gets_every_row_but_no_secret(on_route, route, model):
    query = f"SELECT i, 'card 4111111111111111' AS remark FROM {counting_to(300)}"
    local = [python(f"rows = run_sql({query!r})['rows']\n{{'rows': rows[299:]}}")]
    model.script(*(hosted_program("code", [sql(query)], result="") if route == "hosted" else local), "Done.")
    on_route(route).ask(QUESTION)
    assert model.outputs()[0]["rows"][-1] == [300, "card [hidden]"]


@pytest.mark.parametrize(
    ("options", "answers", "runs"),
    [
        ({"approval": "always"}, None, 0),
        ({"approval": "always"}, False, 0),
        ({"approval": "always"}, True, 2),
        ({"allowed_callers": ["direct"]}, True, 0),
        ({"allowed_callers": ["programmatic"]}, None, 2),
    ],
)
def test_a_program_authorizes_nothing(ask, options, answers, runs):
    sent, asked = [], []

    @tool(**options)
    def send(text: str) -> None:
        sent.append(text)

    approve = None if answers is None else lambda request: asked.append(request) or answers
    ask([call("send", text="Hi") for _ in range(2)], "Done.", "Done.", tools=[send], approve=approve)
    assert len(sent) == runs
    assert len(asked) == 2 * (answers is not None and "approval" in options)


def test_a_program_cannot_end_the_question(ask):
    assert ask([call("ask_or_decline", status="declined", message="No.")], "", "Done.").status == "answered"


def test_a_tool_for_programs_is_described_and_cannot_be_called_directly(on_route, route, model):
    model.script(call("get_inventory", sku="sku_123"), "Done.")
    on_route(route, tools=[tool(get_inventory, allowed_callers="programmatic")]).ask(QUESTION)
    assert "only be called from a program" in model.outputs()[0]["error"]
    assert "Units on hand." in json.dumps(model.requests[0]["tools"])


def test_one_approval_is_asked_for_at_a_time_and_in_order(on_route, route, model):
    asking, asked = threading.Lock(), []

    def approve(request):
        asked.append(asking.acquire(blocking=False) and request.arguments["sku"])
        threading.Event().wait(0.02)
        asking.release()
        return True

    model.script([call("get_inventory", sku=sku) for sku in SKUS[:4]], "Done.")
    on_route(route, tools=[tool(get_inventory, approval="always")], approve=approve).ask(QUESTION)
    assert asked == SKUS[:4]


def test_a_users_tool_may_be_called_again(on_route, model):
    model.script(*[call("get_inventory", sku="sku_123") for _ in range(4)], "It is 42.")
    assert on_route("local", tools=[get_inventory]).ask(QUESTION).text == "It is 42."
    assert model.outputs() == ["42"] * 4
