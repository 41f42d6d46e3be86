"""Habits of real systems that change a number."""

import pytest

MARKETPLACE = """
    CREATE TABLE acme_customers_dataset (customer_id text, customer_unique_id text);
    INSERT INTO acme_customers_dataset VALUES ('a', 'ann'), ('b', 'ann'), ('c', 'bo');
    CREATE TABLE acme_orders_dataset (order_id text, customer_id text, order_status text);
    INSERT INTO acme_orders_dataset VALUES ('1', 'a', 'delivered'), ('2', 'b', 'delivered'), ('3', 'c', 'unavailable');
    CREATE TABLE acme_order_items_dataset (order_id text, price numeric);
    INSERT INTO acme_order_items_dataset VALUES ('1', 10), ('2', 20), ('3', 400);
    CREATE TABLE acme_order_payments_dataset (order_id text, payment_value numeric);
    INSERT INTO acme_order_payments_dataset VALUES ('1', 11), ('2', 21), ('3', 401);
"""
OFFERS = """
    CREATE TABLE sales (state text, amount numeric, shipping_address_country text DEFAULT 'Peru');
    INSERT INTO sales (state, amount) VALUES ('draft', 1), ('sent', 20), ('sale', 300), ('cancel', 4000);
"""
TILL = """
    CREATE TABLE web_sales (invoice_no text, stock_code text, description text, quantity int, unit_price numeric);
    INSERT INTO web_sales VALUES ('1', 'A1', 'Lantern', 3, 5), ('1', 'B2', 'Mug', 1, 2), ('C2', 'A1', 'Lantern', -1, 5);
"""
TREE = """
    CREATE TABLE categories (id int PRIMARY KEY, parent_id int REFERENCES categories, name text);
    INSERT INTO categories VALUES (1, NULL, 'Bikes'), (2, 1, 'Road'), (3, 1, 'Gravel');
    CREATE TABLE products (id int PRIMARY KEY, category_id int REFERENCES categories, name text);
    INSERT INTO products VALUES (1, 2, 'Swift'), (2, 3, 'Grit');
    CREATE TABLE sales (product_id int REFERENCES products, amount numeric); INSERT INTO sales VALUES (1, 10), (2, 5);
"""
NET_PRICE = """
    CREATE TABLE sales (quantity int, list_price numeric, sales_price numeric, discount_amount numeric);
    INSERT INTO sales VALUES (2, 10, 8, 4), (1, 50, 45, 5), (3, 5, 5, 0);
"""
WEB_SHOP = """
    CREATE TABLE products (id int PRIMARY KEY, title text, vendor text); INSERT INTO products VALUES (1, 'Cap', 'Acme'), (2, 'Coat', 'Acme');
    CREATE TABLE orders (id int PRIMARY KEY, state text, status text, total numeric);
    INSERT INTO orders VALUES (1, 'complete', 'complete', 20), (2, 'canceled', 'canceled', 7), (3, 'complete', 'complete', -10);
    CREATE TABLE order_items (item_id int, order_id int, parent_item_id int, product_id int, quantity int, row_total numeric);
    INSERT INTO order_items VALUES (1, 1, NULL, 2, 2, 20), (2, 1, 1, 2, 2, 0), (1, 2, NULL, 1, 1, 7), (1, 3, NULL, 2, -1, -10);
"""


@pytest.mark.parametrize(
    ("script", "question", "value"),
    [
        (MARKETPLACE, "total revenue", 30),
        (MARKETPLACE, "how many customers bought", 1),
        (OFFERS, "total revenue", 300),
        (OFFERS, "revenue by country", 300),
        (TILL, "how many orders", 1),
        (TILL, "top product", 10),
        (TILL, "web sales", 12),
        (NET_PRICE, "total revenue", 76),
        (WEB_SHOP, "units of Coat", 1),
        (WEB_SHOP, "how many orders", 1),
        (WEB_SHOP, "revenue with status canceled", 7),
        (TREE, "revenue from Bikes", 15),
        (TREE, "revenue from Gravel", 5),
    ],
    ids=lambda value: "" if "CREATE" in str(value) else None,
)
def test_the_number_is_right(create, analyst_on, script, question, value):
    answer = analyst_on(create(script)).ask(question)
    assert [result.rows[0][-1] for result in answer.results] == [value], answer.text


def test_a_bare_name_after_an_accounts_number_is_the_customers(create, analyst_on):
    database = create("""
        CREATE TABLE sales (account_number int, name text, sku text, amount numeric);
        INSERT INTO sales VALUES (101, 'Kulas Inc', 'A', 10), (101, 'Kulas Inc', 'B', 5), (102, 'Barton LLC', 'A', 7);
    """)
    assert analyst_on(database).ask("top customers").results[-1].rows == [("Kulas Inc", 15), ("Barton LLC", 7)]
