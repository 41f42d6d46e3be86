"""The names, keys and codes of business software, old and new."""

import pytest

from tests.semantics.inference.test_namings import without_scripts

SQUEEZED = """
    CREATE TABLE sop30200 (soptype int, sopnumbe text, custnmbr text, docdate date, PRIMARY KEY (soptype, sopnumbe));
    INSERT INTO sop30200 VALUES (3, 'S1', 'A', '2026-01-05'), (1, 'S1', 'A', '2026-01-02'), (3, 'S2', 'B', '2026-01-06');
    CREATE TABLE sop30300 (soptype int, sopnumbe text, lnitmseq int, itemnmbr text, quantity int, unitprce numeric, xtndprce numeric,
        PRIMARY KEY (soptype, sopnumbe, lnitmseq));
    INSERT INTO sop30300 VALUES (3, 'S1', 1, 'X', 2, 5, 10), (1, 'S1', 1, 'X', 20, 5, 100), (3, 'S2', 1, 'Y', 3, 2, 6);
"""
FILE_PREFIXES = """
    CREATE TABLE ordhdr (ohorno int PRIMARY KEY, ohcuno int, ohdate date, ohstat text);
    INSERT INTO ordhdr VALUES (1, 7, '2026-01-05', 'I'), (2, 8, '2026-01-06', 'I');
    CREATE TABLE orddtl (odorno int, odline int, oditno text, odqty int, oduprc numeric);
    INSERT INTO orddtl VALUES (1, 1, 'X', 2, 5), (2, 1, 'Y', 3, 2);
    CREATE TABLE cusmst (cmcuno int PRIMARY KEY, cmname text, cmcity text, cmstat text);
    INSERT INTO cusmst VALUES (7, 'Acme', 'Troy', 'OH'), (8, 'Bolt', 'Waco', 'TX');
"""
NUMBERED_STATUSES = """
    CREATE TABLE orders (id int PRIMARY KEY, order_guid text, order_status_id int, order_subtotal_excl_tax numeric, created_on date);
    INSERT INTO orders VALUES (1, 'a', 30, 10, '2026-01-05'), (2, 'b', 40, 70, '2026-01-05'), (3, 'c', 10, 5, '2026-01-06');
"""
SHOP = """
    CREATE TABLE orders (id int PRIMARY KEY, order_date date, subtotal numeric, total numeric);
    INSERT INTO orders VALUES (1, '2026-01-05', 80, 80), (2, '2026-01-06', 60, 60);
    CREATE TABLE products (id int PRIMARY KEY, name text); INSERT INTO products VALUES (1, 'Cap'), (2, 'Tent');
    CREATE TABLE order_lines (id int PRIMARY KEY, order_id int, product_id int, quantity int, price numeric);
    INSERT INTO order_lines VALUES (1, 1, 1, 2, 50), (2, 2, 2, 3, 20);
    CREATE TABLE order_line_discounts (order_line_id int, amount numeric); INSERT INTO order_line_discounts VALUES (1, 20);
    CREATE TABLE order_addresses (order_id int, city text); INSERT INTO order_addresses VALUES (1, 'Troy'), (2, 'Waco');
    CREATE TABLE categories (id int PRIMARY KEY, name text); INSERT INTO categories VALUES (1, 'Hats'), (2, 'Camping');
    CREATE TABLE product_categories (product_id int, category_id int); INSERT INTO product_categories VALUES (1, 1), (2, 2);
"""
NET_PRICES = """
    CREATE TABLE orders (id int PRIMARY KEY, order_date date, subtotal numeric, total numeric);
    INSERT INTO orders VALUES (1, '2026-01-05', 100, 100), (2, '2026-01-06', 60, 60);
    CREATE TABLE order_lines (order_id int, quantity int, price numeric, discount_percent numeric);
    INSERT INTO order_lines VALUES (1, 2, 50, 10), (2, 3, 20, 0);
"""
COSTS_BY_STORE = """
    CREATE TABLE sales (sale_date date, product_id int, store_id int, quantity int, amount numeric);
    INSERT INTO sales VALUES ('2026-01-05', 1, 1, 2, 30), ('2026-01-05', 1, 2, 1, 15);
    CREATE TABLE costs (product_id int, store_id int, unit_cost numeric, PRIMARY KEY (product_id, store_id));
    INSERT INTO costs VALUES (1, 1, 4), (1, 2, 6);
"""
INVOICED_ORDERS = """
    CREATE TABLE orders (id int PRIMARY KEY, order_date date); INSERT INTO orders VALUES (1, '2026-01-05'), (2, '2026-01-06');
    CREATE TABLE order_lines (order_id int REFERENCES orders, quantity int, unit_price numeric);
    INSERT INTO order_lines VALUES (1, 2, 5), (2, 9, 9);
    CREATE TABLE invoices (id int PRIMARY KEY, order_id int REFERENCES orders, invoice_date date);
    INSERT INTO invoices VALUES (1, 1, '2026-01-08');
    CREATE TABLE invoice_lines (invoice_id int REFERENCES invoices, quantity int, unit_price numeric, sales_amount numeric);
    INSERT INTO invoice_lines VALUES (1, 2, 5, 10);
"""
LEDGER = """
    CREATE TABLE invoices (invoice_no text PRIMARY KEY, invoice_date date, customer_id int, net_amount numeric);
    INSERT INTO invoices VALUES ('INV1', '2026-01-05', 1, 10), ('INV2', '2026-01-06', 2, 5);
    CREATE TABLE sales_ledger (document_no text, posting_date date, customer_id int, amount numeric);
    INSERT INTO sales_ledger VALUES ('INV1', '2026-01-05', 1, 12), ('INV2', '2026-01-06', 2, 6), ('PAY1', '2026-01-09', 1, -12);
"""
MEASURED = """
    CREATE TABLE sales (sale_date date, bottles_sold int, volume_litres numeric, marketing_spend numeric, haulage_charge numeric, amount numeric);
    INSERT INTO sales VALUES ('2026-01-05', 2, 1.5, 3, 4, 30), ('2026-01-06', 4, 3, 2, 5, 60);
"""


@pytest.mark.parametrize(
    ("script", "question", "rows"),
    [
        (SQUEEZED, "revenue and units", [(16, 5)]),
        (FILE_PREFIXES, "revenue by customer", [("Acme", 10), ("Bolt", 6)]),
        (FILE_PREFIXES, "revenue in Texas", [(6,)]),
        (NUMBERED_STATUSES, "total revenue", [(15,)]),
        (NUMBERED_STATUSES, "how many cancelled orders", [(1,)]),
        (SHOP, "revenue and discounts", [(140, 20)]),
        (SHOP, "revenue by city", [("Troy", 80), ("Waco", 60)]),
        (SHOP, "revenue by category", [("Hats", 80), ("Camping", 60)]),
        (NET_PRICES, "total revenue", [(160,)]),
        (COSTS_BY_STORE, "total profit", [(31,)]),
        (INVOICED_ORDERS, "total revenue", [(10,)]),
        (LEDGER, "total revenue", [(15,)]),
        (MEASURED, "how many liters did we sell", [(4.5,)]),
        (MEASURED, "total marketing spend", [(5,)]),
        (MEASURED, "total haulage", [(9,)]),
    ],
    ids=without_scripts,
)
def test_it_is_answered(rows_of, script, question, rows):
    assert rows_of(script, question) == rows


def test_a_product_in_two_categories_gives_no_split_by_category(create, analyst_on):
    analyst = analyst_on(create(f"{SHOP} INSERT INTO product_categories VALUES (1, 2);"))
    assert analyst.ask("revenue by category").status == "declined"
