import pytest

from tests.web.serving import HOSTILE, rows


def drill(web, answer, label):
    return drill_row(web, answer, [row[0] for row in rows(answer)].index(label))


def drill_row(web, answer, row):
    return web.post("/api/drill", json={"thread": answer["thread"], "turn": answer["turn"], "row": row})


@pytest.mark.parametrize(
    ("question", "label", "expected"),
    [
        ("Revenue by region in 2025", "Europe", {"Spain": 1800, "France": 400}),
        ("Top 1 country by revenue", "Spain", {"Bolt": 1800}),
        ("Revenue by status", "Cancelled", {"Europe": 5000}),
        ("Revenue by customer", HOSTILE, {"2025-04": 800}),
        ("Revenue by year", "2025", {"2025-Q1": 200, "2025-Q2": 2830}),
        ("Revenue by quarter", "2025-Q2", {"2025-04": 1200, "2025-05": 30, "2025-06": 1600}),
        ("Revenue by month from 2025-04-10 to 2025-05-20", "2025-04", {"2025-04-20": 800}),
        ("Revenue by week in April 2025", "2025-03-31", {"2025-04-01": 400}),
    ],
)
def test_a_row_is_broken_down_into_its_parts(web, question, label, expected):
    assert {name: value for name, value in rows(drill(web, web.ask(question), label).json()) if value} == expected


def test_a_comparison_is_kept(web):
    answer = drill(web, web.ask("Revenue by region in Q2 2025 vs Q1 2025"), "Europe").json()
    assert [row[:3] for row in rows(answer)] == [["Spain", 1600, 200], ["France", 400, 0]]


def test_two_customers_with_one_name_are_not_mixed(web):
    assert "Several customers are called Twin" in drill(web, web.ask("Revenue by customer"), "Twin").json()["error"]


def test_plain_sql_cannot_be_drilled(web):
    answer = web.json("POST", "/api/sql", {"sql": "SELECT region, count(*) FROM customers GROUP BY 1"})
    assert drill(web, answer, "Asia").status_code == 422


@pytest.mark.parametrize(
    "question",
    ["Revenue by category last year", "Units by rep and quarter last year", "Target by year", "Refunds by reason"],
)
def test_the_parts_add_up_at_every_level_of_the_demo(serve, demo, question):
    web = serve(demo.settings.db, home=demo.settings.home, today=demo.settings.today)
    answer, depth = web.ask(question), 0
    while True:
        values = [row[-1] for row in rows(answer)]
        response = drill_row(web, answer, values.index(whole := max(values)))
        if not response.is_success:
            break
        answer, depth = response.json(), depth + 1
        assert sum(row[-1] for row in rows(answer)) == pytest.approx(whole)
    assert (depth >= 2, "nothing finer" in response.json()["error"]) == (True, True)
