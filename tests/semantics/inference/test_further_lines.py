"""Orders whose lines lie in two tables."""

from tests.support.tables import table


def garage(first="job_labour", second="job_parts", totals=None):
    heads = ["1, '2026-01-05', 'Acme', 'paid'", "2, '2026-02-05', 'Bolt', 'paid'", "3, '2026-02-06', 'Bolt', 'void'"]
    heads = [f"{head}, {total}" for head, total in zip(heads, totals, strict=True)] if totals else heads
    columns = "id int PRIMARY KEY, job_date date, customer text, status text" + ", total int" * bool(totals)
    return (
        table("jobs", columns, *heads)
        + table(first, "job_id int, hours int, rate int, amount int", "1, 2, 50, 100", "2, 4, 50, 200", "3, 2, 50, 100")
        + table(second, "job_id int, part_name text, qty int, price int, unit_cost int", "1, 'Belt', 2, 10, 4", "1, 'Hose', 1, 5, 1", "3, 'Belt', 9, 10, 4")
    )  # fmt: skip


def test_revenue_is_that_of_both(rows_of):
    assert rows_of(garage(), "revenue and orders by customer") == [("Bolt", 200, 1), ("Acme", 125, 1)]


def test_each_kind_can_be_asked_for_but_one_kinds_cost_is_not_the_whole(create_on, analyst_on):
    analyst = analyst_on(create_on("sqlite", garage()))
    assert analyst.ask("labour sales").results[-1].rows == [(300,)]
    assert analyst.ask("units by part").results[-1].rows == [("Belt", 2), ("Hose", 1)]
    assert analyst.ask("profit").status == "declined"


def test_the_orders_total_shows_whether_the_second_table_counts(rows_of):
    assert rows_of(garage("job_lines", "job_sundries", [125, 200, 190])) == [(325,)]
    assert rows_of(garage("job_lines", "job_sundries", [100, 200, 100])) == [(300,)]


def test_with_no_total_and_no_telling_names_it_asks(create_on, analyst_on):
    answer = analyst_on(create_on("sqlite", garage("job_lines", "job_sundries"))).ask("revenue")
    assert (answer.status, "325.00" in answer.text) == ("clarify", True)
