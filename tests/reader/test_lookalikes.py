"""Words that the data offers a meaning for, which is not the one that the question has."""

import pytest

DEALER = """
    CREATE TABLE customers (id integer PRIMARY KEY, name text, country text);
    INSERT INTO customers VALUES (1, 'Ida', 'Norway'), (2, 'Tom', 'Canada');
    CREATE TABLE cars (id integer PRIMARY KEY, make text, model text, year integer);
    INSERT INTO cars VALUES (1, 'Ford', 'Focus', 2021), (2, 'Kia', 'Rio', 2023);
    CREATE TABLE sales (id integer PRIMARY KEY, car_id integer REFERENCES cars, customer_id integer REFERENCES customers, sale_price numeric, sale_date date);
    INSERT INTO sales VALUES (1, 1, 1, 100, '2023-05-01'), (2, 2, 2, 30, '2024-05-01');
    CREATE TABLE payments_received (id integer PRIMARY KEY, sale_id integer REFERENCES sales, payment_amount numeric, payment_date date);
    INSERT INTO payments_received VALUES (1, 1, 90, '2023-05-02');
    CREATE TABLE payments_made (id integer PRIMARY KEY, vendor text, payment_amount numeric, payment_date date);
    INSERT INTO payments_made VALUES (1, 'Power Co', 7, '2023-05-02');
"""


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("revenue in NO", 100),
        ("customers with no sales", None),
        ("CUSTOMERS WITH NO SALES", None),
        ("total payments received", 90),
        ("total payments made", None),
        ("sales of cars in 2023", 100),
        ("sales of 2023 cars", None),
        ("revenue from 2023 Ford", None),
    ],
)
def test_it_is_right_or_declined(create_on, analyst_on, question, value):
    answer = analyst_on(create_on("sqlite", DEALER)).ask(question)
    assert (answer.results[-1].rows[0][-1] if answer.results else None) == value


@pytest.mark.parametrize(("column", "status"), [("amount_ex_vat", "answered"), ("amount", "declined")])
def test_tax_is_left_out_only_where_the_definition_says_so(create_on, analyst_on, column, status):
    script = f"CREATE TABLE sales (sale_date date, {column} numeric); INSERT INTO sales VALUES ('2025-01-01', 5)"
    assert analyst_on(create_on("sqlite", script)).ask("revenue excl. VAT").status == status


NURSERY = """
    CREATE TABLE sales (sale_date date, customer text, salesperson text, category text, product text, amount numeric);
    INSERT INTO sales VALUES ('2025-01-01', 'Liam Hart', 'Eva Roth', 'Houseplants', 'Fern', 1),
      ('2025-01-02', 'International Paper', 'Liam Novak', 'Outdoor Plants', 'Lavender 2L', 2),
      ('2025-01-03', 'Ida Berg', 'Eva Roth', 'Tools', 'Spade', 4)
"""


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("what did Liam sell", 2),
        ("what did Liam spend", None),
        ("plants revenue", None),
        ("paper revenue", None),
        ("lavendar revenue", 2),
    ],
)
def test_a_part_of_a_name_is_right_or_not_answered(create_on, analyst_on, question, value):
    answer = analyst_on(create_on("sqlite", NURSERY)).ask(question)
    assert (answer.results[-1].rows[0][-1] if answer.results else None) == value


def test_a_kind_takes_in_its_other_name(create_on, analyst_on):
    script = """
        CREATE TABLE sales (sale_date date, category text, amount numeric);
        INSERT INTO sales VALUES ('2025-01-01', 'Road Bikes', 1), ('2025-01-02', 'Comfort Bicycles', 2), ('2025-01-03', 'Locks', 4)
    """
    assert analyst_on(create_on("sqlite", script)).ask("revenue from bikes").results[-1].rows == [(3,)]
