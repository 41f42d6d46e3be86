"""A figure of one result under a name of another."""

import pytest

from salesagent.results import Result

REPS = Result(
    "SELECT rep, SUM(total) AS revenue FROM sales WHERE status_id = 1 GROUP BY rep",
    ["rep", "revenue"],
    [("Camila Duarte", 412_310.55), ("Tom O'Neil", 388_104.16), ("Ravi Rao", 379_170.50)],
)
TOTAL = Result(
    "SELECT SUM(total) AS revenue, COUNT(*) AS orders FROM sales s WHERE s.status_id = 1",
    ["revenue", "orders"],
    [(1_179_585.21, 1_873)],
)
REGIONS = Result("SELECT region, revenue", ["region", "revenue"], [("West", 700_000.20), ("East", 479_585.01)])
MONTHS = Result("SELECT month, revenue", ["month", "revenue"], [("2025-01", 520_000.11), ("2025-02", 659_585.10)])


@pytest.mark.parametrize("other", [TOTAL, REGIONS, MONTHS], ids=["total", "regions", "months"])
@pytest.mark.parametrize(
    "text",
    [
        "Camila Duarte had revenue of $1,179,585.21.",
        "Camila Duarte had sales of $1,179,585.21.",
        "Camila Duarte sold a total of $1,179,585.21.",
        "Camila Duarte's total was $1,179,585.21.",
        "Camila Duarte led with $1,179,585.21.",
        "Camila Duarte led, with revenue of $1,179,585.21.",
        "Camila Duarte, our top rep, sold $1,179,585.21.",
        "Camila Duarte came first ($1,179,585.21).",
        "Camila Duarte led and brought in $1,179,585.21.",
        "Camila Duarte led. She sold $1,179,585.21.",
        "Revenue for Duarte was $1,179,585.21.",
        "Revenue was $1,179,585.21 for Camila Duarte.",
        "The top rep was Camila Duarte at $1,179,585.21.",
        "Camila Duarte was our best rep at $1,179,585.21.",
        "Camila Duarte ranked first overall at $1,179,585.21.",
        "The best was Camila Duarte, who sold $1,179,585.21.",
        "- Camila Duarte: $1,179,585.21",
        "| Rep | Revenue |\n|---|---|\n| Camila Duarte | $1,179,585.21 |",
    ],
)
def test_the_whole_is_not_one_names(missed, text, other):
    assert missed(text, REPS, other) == missed(text, other, REPS) == ["$1,179,585.21"]
    assert missed(text.replace("1,179,585.21", "412,310.55"), REPS, other) == []


@pytest.mark.parametrize(
    ("text", "other", "wrong"),
    [
        ("Camila Duarte had 1,873 orders.", TOTAL, "1,873"),
        ("Camila Duarte made $412,310.55 from 1,873 orders.", TOTAL, "1,873"),
        ("Camila Duarte averaged $629.78 per order.", TOTAL, "$629.78"),
        ("Camila Duarte sold $659,585.10 in February.", MONTHS, "$659,585.10"),
        ("Camila Duarte's revenue rose 26.8% in February.", MONTHS, "26.8%"),
        ("Camila Duarte hatte einen Umsatz von 1.179.585,21 $.", TOTAL, "1.179.585,21 $"),
    ],
)
def test_nor_is_anything_else_of_the_whole(missed, text, other, wrong):
    assert missed(text, REPS, other) == [wrong]


@pytest.mark.parametrize(
    "text",
    [
        "Camila Duarte led with $412,310.55 of the $1,179,585.21 total.",
        "Camila Duarte made $412,310.55 out of $1,179,585.21, or 35%.",
        "Camila Duarte brought in 35% of total revenue of $1,179,585.21.",
        "Camila Duarte led with $412,310.55, and total revenue was $1,179,585.21 from 1,873 orders.",
        "Camila Duarte led at $412,310.55, with total revenue at $1,179,585.21.",
        "Camila Duarte sold $412,310.55, against $1,179,585.21 for the company.",
        "Camila Duarte sold $412,310.55 (total: $1,179,585.21).",
        "Ravi Rao lagged, but revenue came to $1,179,585.21.",
        "Camila Duarte led; we took 1,873 orders.",
        "Camila Duarte led in a year when revenue reached $1,179,585.21.",
        "Camila Duarte was the largest contributor to revenue of $1,179,585.21.",
        "Camila Duarte led a team that sold $1,179,585.21.",
        "Revenue reached $1,179,585.21 thanks to Camila Duarte.",
        "Revenue was $1,179,585.21, led by Camila Duarte with $412,310.55.",
        "Led by Camila Duarte, the reps sold $1,179,585.21 across 1,873 orders.",
        "Revenue, led by Camila Duarte, reached $1,179,585.21.",
        "Camila Duarte led, and revenue grew, reaching $659,585.10 in February.",
        "Camila Duarte led, and revenue in February was $659,585.10, up 26.8%.",
        "Camila Duarte topped the year's $1,179,585.21 revenue with $412,310.55.",
        "Camila Duarte led revenue, which totalled $1,179,585.21.",
        "Camila Duarte put $412,310.55 toward total revenue of $1,179,585.21.",
        "Camila Duarte led. Revenue was $1,179,585.21.",
        "Camila Duarte, Tom O'Neil and Ravi Rao together closed 1,873 orders.",
        "Camila Duarte led the reps, and February was the best month at $659,585.10.",
    ],
)
def test_the_whole_may_stand_beside_a_name(missed, text):
    assert missed(text, MONTHS, REPS, TOTAL) == []


@pytest.mark.parametrize(
    "condition",
    [
        "rep = 'Tom O''Neil'",
        "lower(rep) LIKE '%neil%'",
        "status_id = 1 AND rep_id = 7",
        "rep_id IN (SELECT id FROM best)",
        "rep = (SELECT rep FROM sales ORDER BY total LIMIT 1)",
    ],
)
def test_a_query_may_pick_a_name_without_listing_it(missed, condition):
    orders = Result(f"SELECT COUNT(*) AS orders FROM sales WHERE {condition}", ["orders"], [(611,)])
    assert missed("Tom O'Neil had 611 orders.", REPS, orders) == []


def test_a_query_about_one_name_does_not_back_another(missed):
    orders = Result("SELECT COUNT(*) AS orders FROM sales WHERE rep LIKE '%Rao'", ["orders"], [(611,)])
    assert missed("Camila Duarte had 611 orders.", REPS, orders) == ["611"]


def test_one_periods_figure_is_not_the_sum_of_two(missed):
    years = Result("", ["region", "revenue 2026", "revenue 2025"], [("North", 10_540, 9_923), ("South", 9_100, 9_610)])
    assert missed("North led in 2026 with $20,463.", years) == ["$20,463"]
    assert missed("North sold $20,463 in 2025 and 2026.", years) == []


def test_a_measure_is_told_from_all_others_however_many(missed):
    many = [Result("", ["revenue"], [(1_179_585.21 + n,)]) for n in range(1, 11)]
    assert missed("Orders were 1,179,590.21.", TOTAL, *many) == ["1,179,590.21"]
