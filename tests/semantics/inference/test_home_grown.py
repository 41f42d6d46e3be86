"""Databases that a business made for itself, in the words of its trade."""

import pytest

from tests.semantics.inference.test_namings import without_scripts

DAY_BOOK = """
    CREATE TABLE "Day Book" (entry_date date, sold_to text, taken_by text, st text, pcs int, amount numeric);
    INSERT INTO "Day Book" VALUES ('2026-01-05', 'Acme', 'Ann', 'OH', 2, 10), ('2026-01-06', 'Bolt', 'Bo', 'TX', 1, 5);
    CREATE TABLE notes (note text);
"""
JOB_CHARGES = """
    CREATE TABLE customers (id int PRIMARY KEY, name text); INSERT INTO customers VALUES (1, 'Acme'), (2, 'Bolt');
    CREATE TABLE jobs (id int PRIMARY KEY, customer_id int, created_at date, job_date date);
    INSERT INTO jobs VALUES (1, 1, '2025-12-20', '2026-01-05'), (2, 2, '2026-01-02', '2026-02-06');
    CREATE TABLE job_charges (job_id int, quantity int, price numeric); INSERT INTO job_charges VALUES (1, 2, 5), (1, 1, 3), (2, 1, 7);
"""
FEES = """
    CREATE TABLE enrolments (id int, student_id int, course text, enrolled_on date, fee numeric, freelancer text, freelancer_cost numeric);
    INSERT INTO enrolments VALUES (1, 1, 'Welding', '2026-01-05', 100, 'Al', 30), (2, 2, 'Typing', '2026-01-06', 50, 'Di', 10);
"""
HEADS = (
    "CREATE TABLE sales (sale_date date, product text, heads int, amount numeric); INSERT INTO sales VALUES "
    + ", ".join(
        f"('2026-01-{n % 20 + 1:02}', 'Menu {n % 3}', {n % 7 + 2}, {(n % 7 + 2) * (n % 3 * 6 + 11)})"
        for n in range(105)
    )
)
BY_THE_CASE = """
    CREATE TABLE products (id int PRIMARY KEY, name text, uom text, country_origin text);
    INSERT INTO products VALUES (1, 'Kale', 'CS', 'Peru'), (2, 'Leek', 'CS', 'Chile');
    CREATE TABLE sales (product_id int, order_date date, customer text, quantity int, price numeric, discount_amount numeric);
    INSERT INTO sales VALUES (1, '2026-01-05', 'Acme', 2, 50, 15.5), (2, '2026-01-06', 'Bolt', 1, 50, 0);
"""


@pytest.mark.parametrize(
    ("script", "question", "rows"),
    [
        (DAY_BOOK, "revenue and units", [(15, 3)]),
        (DAY_BOOK, "top customer", [("Acme", 10)]),
        (DAY_BOOK, "worst rep", [("Bo", 5)]),
        (DAY_BOOK, "sales in Texas", [(5,)]),
        (JOB_CHARGES, "revenue by customer in January 2026", [("Acme", 13)]),
        (JOB_CHARGES, "how many jobs", [(2,)]),
        (FEES, "top course", [("Welding", 100)]),
        (FEES, "what did freelancers cost us", [(40,)]),
        (FEES, "profit after freelancer costs", [(110,)]),
        (HEADS, "total units", [(525,)]),
        (BY_THE_CASE, "how many cases did we sell", [(3,)]),
        (BY_THE_CASE, "revenue before discounts", [(150,)]),
        (BY_THE_CASE, "total discounts in pounds", [(15.5,)]),
        (BY_THE_CASE, "top country of origin", [("Peru", 84.5)]),
        (BY_THE_CASE, "revenue in January 2026, going by order date", [(134.5,)]),
        (BY_THE_CASE, "paying customers in January 2026", [(2,)]),
    ],
    ids=without_scripts,
)
def test_it_is_answered(rows_of, script, question, rows):
    assert rows_of(script, question) == rows
