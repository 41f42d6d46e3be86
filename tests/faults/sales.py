"""A small shop whose right answers are known."""

SALES = """
CREATE TABLE customers (id int PRIMARY KEY, name text, region text, password text);
CREATE TABLE orders (id int PRIMARY KEY, customer_id int REFERENCES customers (id), ordered_on date, amount numeric(12, 2));
INSERT INTO customers VALUES (1, 'Aldermoor', 'North', 'hunter2'), (2, 'Brightwell', 'South', 'hunter3');
INSERT INTO orders VALUES (1, 1, '2026-03-01', 120), (2, 1, '2026-04-01', 80), (3, 2, '2026-05-01', 45);
"""
QUESTION, REVENUE = "revenue in 2026", 245
FREE_QUESTION = "Which of our buyers seem the most loyal?"
TOTAL = "SELECT sum(amount) AS revenue FROM orders"


def revenue(analyst):
    answer = analyst.ask(QUESTION)
    assert answer.status == "answered", answer.text
    return answer.results[-1].rows[0][-1]
