"""Words that are a status, a column or a period in the data, and something plainer in the question."""

import pytest

from tests.support.tables import table

ORDERS = table(
    "orders",
    "id int PRIMARY KEY, order_date date, customer text, product text, tutor text, status text, hours int, amount int",
    "1, '2024-03-05', 'Acme', 'Managed Services', 'Ida Roe', 'Shipped', 1, 100",
    "2, '2025-11-09', 'Acme', 'Backup', 'Ida Roe', 'Placed', 2, 200",
    "3, '2025-12-09', 'Bolt', 'Backup', 'Tom Fry', 'Sold', 3, 400",
    "4, '2025-02-11', 'Bolt', 'Backup', 'Tom Fry', 'Shipped', 4, 50",
)


@pytest.fixture
def ask(create_on, analyst_on):
    return analyst_on(create_on("sqlite", ORDERS)).ask


@pytest.mark.parametrize(
    ("question", "figures"),
    [
        ("how many orders were placed in 2025", [3]),
        ("revenue from Backup sold in 2025", [650]),
        ("how many hours did we tutor in 2025", [9]),
        ("how much has each tutor sold in 2025", [450, 200]),
        ("how many customers got their first invoice in 2025", [1]),
        ("average revenue per customer who bought in 2025", [325]),
        ("for the auditors: full-year revenue 2025", [650]),
    ],
)
def test_it_is_answered(ask, question, figures):
    assert [row[-1] for row in ask(question).results[-1].rows] == figures


def test_two_years_by_year_are_compared(ask):
    assert "650.00, up 550.0% from 100.00" in ask("revenue by year, 2024 vs 2025").text


@pytest.mark.parametrize(
    "question",
    [
        "what share of 2025 revenue came in November and December",
        "revenue by account manager",
        "what did Backup hire bring in",
    ],
)
def test_it_is_declined(ask, question):
    assert ask(question).status == "declined"
