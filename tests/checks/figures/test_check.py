from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest

from salesagent.checks.figures import FigureCheck, check_figures
from salesagent.results import Figure, Result


def test_each_figure_says_where_it_comes_from(regions, months):
    text = "West made $44,874, which is $7,064 more than South, of $132,237 in all."

    check = check_figures(text, [months, regions], ["Revenue by region?"])

    assert check == FigureCheck(
        [
            Figure("$44,874", 10, "revenue for West", 1, [(0, 1)]),
            Figure("$7,064", 28, "revenue for West less revenue for South", 1, [(0, 1), (1, 1)]),
            Figure("$132,237", 55, "total of revenue", 1, [(0, 1), (1, 1), (2, 1), (3, 1)]),
        ]
    )


def test_a_figure_of_an_earlier_turn_points_at_no_result(regions, months):
    check = check_figures("West made $44,874.", [months], ["By region?", "By month?"], earlier=[regions])

    assert check.figures == [Figure("$44,874", 10, "revenue for West, in an earlier answer")]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (Decimal("1234.50"), "It is 1,234.5."),
        ("$1,234.50", "It is $1,234.50."),
        ("1234,50", "It is 1,234.50."),
        (timedelta(days=3, hours=12), "It takes 3.5 days."),
        ([17, 23], "The sizes are 17 and 23."),
        ({"net": 812}, "It is 812."),
        (None, "It is 0."),
    ],
)
def test_numbers_are_found_in_any_kind_of_cell(missed, cell, text):
    result = Result("SELECT x", ["x"], [(cell,)])

    assert missed(text, result) == []
    assert missed("It is 77.", result) == ["77"]


@pytest.mark.parametrize("cell", [True, float("nan"), float("inf"), Decimal("sNaN"), b"1", date(2025, 1, 1)])
def test_other_cells_back_no_figure(missed, cell):
    assert missed("It is $1.", Result("SELECT x", ["x"], [(cell,)])) == ["$1"]


@pytest.mark.parametrize("text", ["word " * 5000, "30, " * 200, "West had 30 orders.\n" * 700])
def test_a_text_too_long_to_check_does_not_pass(regions, text):
    [miss] = check_figures(text, [regions], []).misses

    assert "too long" in miss.reason


def test_a_named_row_is_found_among_ten_thousand(missed):
    rows = [(f"Outlet {number} Ltd", 1000 + number * 1.37) for number in range(10_000)]
    result = Result("SELECT outlet, sales", ["outlet", "sales"], rows)

    assert missed("Outlet 9000 Ltd sold $13,330.00.", result) == []
    assert missed("Outlet 9001 Ltd sold $13,330.00.", result) == ["$13,330.00"]


@pytest.mark.parametrize(
    ("text", "changes", "reason"),
    [
        ("North made $44,874.", {}, "is revenue for West"),
        ("South made $7,064 more than West.", {}, "wrong direction"),
        ("Revenue totals $132,237.", {"truncated": True}, "cut result"),
        ("There are 4 regions.", {"truncated": True}, "cut result"),
        ("Revenue totals $132,237.", {"sql": "SELECT region, revenue LIMIT 4"}, "only the 4 rows listed"),
        ("Revenue was $5.", {"rows": []}, "empty result"),
        ("Revenue was $91,919.", {}, "not in the results"),
    ],
)
def test_a_miss_says_what_to_correct(regions, text, changes, reason):
    [miss] = check_figures(text, [replace(regions, **changes)], ["Revenue by region?"]).misses

    assert miss.reason.startswith(miss.text)
    assert reason in miss.reason


def test_a_table_with_no_query_behind_it_is_stopped():
    [miss] = check_figures("| Region | Sales |\n|---|---|\n| West | 1,200 |", [], ["Sales by region?"]).misses

    assert "no query" in miss.reason


def test_a_table_may_have_blank_and_uneven_rows(missed, regions):
    table = "| Region | Orders |\n|---|---|\n| West | 30 |\n| |\n| South | 28 | 5 |\n| North | 27\n|"

    assert missed(table, regions) == ["5"]


@pytest.mark.parametrize(("ids", "missed"), [("1, 4 and 7", []), ("1, 4, and 7", []), ("1, 4 and 9", ["9"])])
def test_a_list_of_keys_names_rows(ids, missed):
    result = Result("", ["salesperson_id"], [(1,), (4,), (7,)])

    check = check_figures(f"Salesperson IDs {ids} took cash.", [result], ["Who took cash?"])

    assert [miss.text for miss in check.misses] == missed


@pytest.mark.parametrize(("count", "passes"), [("four", True), ("five", False)])
def test_all_of_a_number_from_the_question_is_a_condition(count, passes):
    result, question = Result("", ["clients_in_all_subjects"], [(15,)]), "How many clients booked all four subjects?"

    assert (
        not check_figures(f"15 clients have booked in all {count} subjects.", [result], [question]).misses
    ) is passes


@pytest.mark.parametrize(("text", "passes"), [
    ("Profit was $1,179,585.", False), ("Profit was $517,069.", True),
    ("Dana Whitlock brought in $271,465.", False), ("Europe brought in $271,465, and Dana Whitlock $156,656.", True),
    ("Dana Whitlock's largest customer spent $25,222.", True), ("Greta Hollis's largest customer spent $25,222.", False),
])  # fmt: skip
def test_among_several_results_a_figure_keeps_its_own_name(text, passes):
    results = [
        Result("", ["revenue", "profit"], [(1179585.21, 517068.98)]),
        Result("", ["actual", "target", "attainment"], [(1179585.21, 1329000, 0.887573521)]),
        Result("", ["region", "revenue"], [("Europe", 271465.0), ("Asia", 259232.0)]),
        Result("", ["rep", "revenue"], [("Dana Whitlock", 156656.0), ("Greta Hollis", 87932.0)]),
        Result(
            "SELECT 1 WHERE rep = 'Dana Whitlock'", ["customer", "revenue"], [("Alder", 25222.0), ("Falcon", 22283.0)]
        ),
    ]
    assert (not check_figures(text, results, ["How did we do?"]).misses) == passes
