"""Prices, tax and names that are not where their columns' names would put them."""

import pytest

BILLING = """
    CREATE TABLE products (id int, product_key text, cost numeric); INSERT INTO products VALUES (1, 'Logo Design', 50);
    CREATE TABLE invoices (id int, invoice_date date, tax_rate1 numeric, amount numeric);
    INSERT INTO invoices VALUES (1, '2026-01-05', 10, 110), (2, '2026-02-05', 20, 144), (3, '2026-02-06', 0, 30);
    CREATE TABLE invoice_items (id int, invoice_id int, product_id int, cost numeric, qty numeric);
    INSERT INTO invoice_items VALUES (1, 1, 1, 50, 2), (2, 2, 1, 40, 3), (3, 3, 1, 30, 1)
"""
SHOP = """
    CREATE TABLE product (id_product int PRIMARY KEY, id_category_default int); INSERT INTO product VALUES (1, 7);
    CREATE TABLE category_lang (id_category int, id_lang int, name text); INSERT INTO category_lang VALUES (7, 1, 'Tents');
    CREATE TABLE orders (id_order int PRIMARY KEY, date_add date); INSERT INTO orders VALUES (1, '2026-01-05');
    CREATE TABLE order_detail (id_order int, product_id int, product_name text, quantity int, unit_price int);
    INSERT INTO order_detail VALUES (1, 1, 'Dome', 2, 5);
    CREATE TABLE product_lang (id_product int, id_lang int, name text); INSERT INTO product_lang VALUES (1, 1, 'Big Dome')
"""
MODELS = """
    CREATE TABLE productlines (productline text PRIMARY KEY); INSERT INTO productlines VALUES ('Cars');
    CREATE TABLE products (id int PRIMARY KEY, name text, productline text REFERENCES productlines (productline), part_group text);
    INSERT INTO products VALUES (1, '1968 Ford Mustang', 'Cars', 'Kits');
    CREATE TABLE employees (id int PRIMARY KEY, name text); INSERT INTO employees VALUES (1, 'Ann');
    CREATE TABLE sales (order_id int, sold_on date, product_id int, support_rep_id int REFERENCES employees (id),
      dining_option text, boxes_sold int, net_sales int);
    INSERT INTO sales VALUES (1, '2026-01-05', 1, 1, 'Take Out', 3, 10), (2, '2026-01-06', 1, 1, 'Dine In', 4, 20)
"""
MONTHS = """
    CREATE TABLE monthly_sales (sales_year int, sales_month int, net_sales int);
    INSERT INTO monthly_sales VALUES (2025, 1, 10), (2025, 2, 20), (2025, 3, 60)
"""
NET = (103, 217, 331, 449, 557)


def invoices(column, rows):
    values = ", ".join(f"({n}, '2026-01-05', {amount}, {tax})" for n, (amount, tax) in enumerate(rows))
    table = f"CREATE TABLE invoices (id int, invoice_date date, amount numeric, {column} numeric)"
    return f"{table}; INSERT INTO invoices VALUES {values}"


@pytest.mark.parametrize(
    ("script", "question", "rows"),
    [
        (BILLING, "revenue before tax by product", [("Logo Design", 250)]),
        (invoices("tax", [(n * 1.2, n * 0.2) for n in NET]), "revenue", [(sum(NET),)]),
        (invoices("tax", [(n, round(n * 0.19, 2)) for n in NET]), "revenue", [(sum(NET),)]),
        (SHOP, "revenue by product", [("Big Dome", 10)]),
        (SHOP, "revenue by category", [("Tents", 10)]),
        (SHOP + ", (1, 2, 'Grand Dôme')", "revenue by product", [("Dome", 10)]),
        (MODELS, "sales by product line", [("Cars", 30)]),
        (MODELS, "sales per support rep", [("Ann", 30)]),
        (MODELS, "how many boxes of the 1968 Ford Mustang did we sell", [(7,)]),
        (MODELS, "how many take out orders", [(1,)]),
        (MODELS, "what part group brings in the least money", [("Kits", 30)]),
        (MONTHS, "average monthly sales in Q1 2025", [(30,)]),
    ],
    ids=lambda value: value if isinstance(value, str) and "CREATE" not in value else "",
)
def test_figures(rows_of, script, question, rows):
    assert rows_of(script, question) == rows


def test_a_cost_that_is_the_price_gives_no_profit(create, analyst_on):
    assert analyst_on(create(BILLING)).ask("profit").status != "answered"


def test_a_cost_that_does_not_add_up_is_no_price(create, analyst_on):
    answer = analyst_on(create(BILLING.replace(", 50, 2)", ", 7, 2)"))).ask("revenue")
    assert answer.status == "clarify"
    assert "284.00" in answer.text


def test_an_amount_beside_a_tax_rate_is_doubted(create, analyst_on):
    analyst = analyst_on(create(invoices("tax_rate", [(110, 10), (240, 20)])))
    assert "less tax at tax_rate" in str(analyst.layer().semantics.doubts)
    assert float(analyst.metrics("revenue_less_tax").rows[0][0]) == pytest.approx(300)
