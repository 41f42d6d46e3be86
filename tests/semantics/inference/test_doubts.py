"""What the data does not settle is asked once, and the reply is kept."""

import pytest

from salesagent.semantics.writing import to_yaml
from tests.semantics.inference.test_inference import sales

CODED = sales(
    "sold_on date, amount int, status int",
    *["'2025-05-05', 1, 5"] * 3,
    "'2026-01-05', 20, 4",
    "'2026-01-06', 300, 6",
)
HEADER = """
    CREATE TABLE orders (id int PRIMARY KEY, total numeric); INSERT INTO orders VALUES (1, 90);
    CREATE TABLE order_lines (order_id int, qty int, price numeric); INSERT INTO order_lines VALUES (1, 2, 50);
"""


def value(answer):
    assert answer.status == "answered", answer.text
    return answer.results[-1].rows[0][-1]


@pytest.mark.parametrize(
    ("column", "usual", "other"),
    [
        ("order_status", "S", "C"),
        ("status", "valmis", "hylätty"),
        ("doc_type", "1", "2"),
        ("order_type", "Standard", "Intercompany"),
        ("is_return", "0", "1"),
        ("completed", "true", "false"),
    ],
)
def test_rows_that_may_be_no_sales_are_asked_about(create, analyst_on, column, usual, other):
    thread = analyst_on(create(sales(f"amount int, {column} text", *[f"1, '{usual}'"] * 2, f"70, '{other}'"))).thread()
    assert thread.ask("total revenue").status == "clarify"
    assert value(thread.ask("2")) == 2


def test_each_option_shows_the_answer_that_it_leads_to(create, analyst_on):
    answer = analyst_on(create(CODED)).ask("total revenue")
    assert answer.text.split("\n\n")[1].splitlines() == [
        "1. Count all rows, whatever their status. Revenue came to 323.00.",
        "2. Leave out rows with status 4. Revenue came to 303.00.",
        "3. Leave out rows with status 6. Revenue came to 23.00.",
    ]
    assert (len(answer.options), answer.results) == (3, [])


@pytest.mark.parametrize(
    ("reply", "revenue"),
    [("1", 323), ("the third", 23), ("2 and 3", 3), ("Leave out rows with status 4", 303), ("leave out 6", 23)],
)
def test_a_reply_is_taken_and_remembered(create, analyst_on, reply, revenue):
    target = create(CODED)
    analyst, already_open = analyst_on(target), analyst_on(target)
    already_open.layer()
    thread = analyst.thread()
    thread.ask("total revenue")
    answer = thread.ask(reply)
    assert value(answer) == revenue
    assert "assuming" not in answer.text
    assert analyst.metrics("revenue").rows == analyst_on(target).metrics("revenue").rows == [(revenue,)]
    assert value(already_open.ask("total revenue")) == revenue


def test_a_new_question_is_no_reply(create, analyst_on):
    thread = analyst_on(create(HEADER)).thread()
    thread.ask("total revenue")
    assert value(thread.ask("total orders")) == 1
    assert thread.ask("total revenue").status == "clarify"


def test_it_is_not_asked_where_it_changes_nothing(create, analyst_on):
    thread = analyst_on(create(CODED)).thread()
    assert value(thread.ask("revenue in 2025")) == 3
    assert thread.ask("and 2026?").status == "clarify"
    assert value(thread.ask("2")) == 300


def test_codes_raise_no_doubt_beside_a_cancelled_flag(create, analyst_on):
    script = sales("amount int, status int, cancelled text", "1, 1, 'N'", "20, 2, 'N'", "300, 3, 'Y'")
    assert value(analyst_on(create(script)).ask("total revenue")) == 21


def test_the_chosen_reading_of_revenue_holds_for_what_is_derived_from_it(create, analyst_on):
    thread = analyst_on(create(HEADER)).thread()
    assert value(thread.ask("units sold")) == 2
    assert thread.ask("total revenue").status == "clarify"
    assert value(thread.ask("2")) == 90
    assert value(thread.ask("average price")) == 45


def test_an_unknown_column_that_looks_like_a_discount_is_asked_about(create, analyst_on):
    script = sales("qty int, price int, alennus int", "1, 100, 0", "1, 100, 5", "1, 100, 10")
    thread = analyst_on(create(script)).thread()
    assert thread.ask("total revenue").status == "clarify"
    assert value(thread.ask("2")) == pytest.approx(285)


def test_what_cannot_ask_states_the_assumption(create, analyst_on):
    result = analyst_on(create(CODED)).metrics("revenue")
    assert result.rows == [(323,)]
    assert "assuming that rows with status 4 or 6 are sales" in result.reading.definitions[0]


def test_the_file_says_how_to_settle_it(create, analyst_on, tmp_path):
    target = create(CODED)
    text = to_yaml(analyst_on(target).layer().semantics)
    entry = text.partition("status 6: add this under `filters`.\n")[2].partition("# Then")[0]
    (path := tmp_path / "semantic.yaml").write_text(f"{text}filters:\n{entry.replace('# ', '')}", encoding="utf-8")
    assert value(analyst_on(target, semantic=path).ask("total revenue")) == 23
