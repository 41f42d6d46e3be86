"""Schemas that call things by names of their own, and tables that only look related."""

from datetime import date

import pytest

PREFIXED = """
    CREATE TABLE t_sales (sal_id int, cus_code text, sal_depot text, sal_rep text, sal_net_amt numeric);
    INSERT INTO t_sales VALUES (1, 'A', 'River', 'Ann', 10), (2, 'B', 'Hill', 'Bo', 5), (3, 'B', 'River', 'Bo', 7);
"""
COURSES = """
    CREATE TABLE bookings (booking_id int, client_company text, client_industry text, course_title text, account_exec text, amount numeric);
    INSERT INTO bookings VALUES (1, 'Acme', 'Mining', 'Welding', 'Ann', 10), (2, 'Bolt', 'Farming', 'Typing', 'Bo', 5);
"""
APP = """
    CREATE TABLE catalog_product (id int PRIMARY KEY, title text, sku text, slug text, qty_available int);
    INSERT INTO catalog_product VALUES (1, 'Dog Bed', 'B-1', 'dog-bed', 4), (2, 'Leash', 'L-2', 'leash', 5);
    CREATE TABLE sales (product_id int REFERENCES catalog_product, amount numeric); INSERT INTO sales VALUES (1, 10), (2, 5);
    CREATE TABLE open_demand (product_id int REFERENCES catalog_product, units int); INSERT INTO open_demand VALUES (1, 6);
    CREATE TABLE budget_alerts (created_date date, amount numeric); INSERT INTO budget_alerts VALUES ('2026-01-01', 9);
"""
STOCK = """
    CREATE TABLE inventory (sku text PRIMARY KEY, available_units int); INSERT INTO inventory VALUES ('A1', 4), ('B2', 5);
    CREATE TABLE demand (sku text, requested_units int); INSERT INTO demand VALUES ('A1', 6), ('A1', 1);
    CREATE TABLE sales (sku text, units int, revenue numeric); INSERT INTO sales VALUES ('A1', 1, 10), ('B2', 2, 5), ('B2', 2, 5);
"""
WINES = """
    CREATE TABLE wine_list (wine_id int PRIMARY KEY, wine_name text, wine_style text, price numeric);
    INSERT INTO wine_list VALUES (1, 'Merlot', 'Reds', 5), (2, 'Riesling', 'Whites', 5);
    CREATE TABLE sales (wine_id int REFERENCES wine_list, quantity int, amount numeric); INSERT INTO sales VALUES (1, 2, 10), (2, 1, 5);
"""
ENTITIES = """
    CREATE TABLE sales_order (entity_id int PRIMARY KEY, subtotal numeric, tax_amount numeric, shipping_amount numeric, grand_total numeric);
    INSERT INTO sales_order VALUES (1, 10, 2, 3, 15), (2, 20, 4, 3, 27);
    CREATE TABLE sales_order_item (order_id int REFERENCES sales_order, qty int, row_total numeric);
    INSERT INTO sales_order_item VALUES (1, 1, 10), (2, 1, 20);
    CREATE TABLE sales_order_address (entity_id int PRIMARY KEY, parent_id int, region text);
    INSERT INTO sales_order_address VALUES (1, 1, 'Utah'), (2, 1, 'Utah'), (3, 2, 'Ohio'), (4, 2, 'Ohio');
    CREATE TABLE sales_order_payment (entity_id int PRIMARY KEY, parent_id int, method text, payment_sequential int, amount numeric);
    INSERT INTO sales_order_payment VALUES (1, 2, 'cheque', 1, 27), (2, 1, 'paypal', 1, 15);
"""
SPLIT_PAYMENTS = f"{ENTITIES} INSERT INTO sales_order_payment VALUES (3, 1, 'cheque', 2, 1);"
TAX_INSIDE = f"{ENTITIES} UPDATE sales_order SET grand_total = subtotal + shipping_amount;"
STAGES = """
    CREATE TABLE orders (order_date date, ship_date date, status int, amount numeric);
    INSERT INTO orders VALUES ('2024-01-05', '2024-01-09', 5, 1), ('2025-01-05', '2025-01-09', 5, 1), ('2026-01-05', '2026-01-09', 5, 1),
        ('2026-11-01', '2026-11-05', 5, 1), ('2026-11-10', NULL, 2, 1), ('2026-11-11', NULL, 2, 1), ('2026-11-12', NULL, 2, 1);
"""
NEVER_SHIPPED = f"{STAGES} UPDATE orders SET order_date = '2025-03-01' WHERE order_date = '2026-11-10';"
PAYOUTS = "CREATE TABLE paypal (date date, gross numeric, fee numeric, net numeric); INSERT INTO paypal VALUES ('2026-01-01', 10, -1, 9);"
JAPANESE = "CREATE TABLE t (得意先 text, 売上金額 numeric); INSERT INTO t VALUES ('山田', 10), ('佐藤', 5);"
WORKBOOK = """
    CREATE TABLE summary (month text, amount numeric); INSERT INTO summary VALUES ('Jan', 99);
    CREATE TABLE data (date date, customer text, amount numeric, discount_band text); INSERT INTO data VALUES ('2026-01-01', 'Acme', 10, 'Low');
"""
SHOP_EXPORT = """
    CREATE TABLE export ("Name" text, "Subtotal" numeric, "Discount Amount" numeric, "Lineitem quantity" int, "Lineitem name" text, "Lineitem price" numeric, "Receipt Number" text);
    INSERT INTO export VALUES ('#1', 25, 0, 1, 'Cap', 5, NULL), ('#1', NULL, NULL, 2, 'Coat', 10, NULL);
"""
JOBS = """
    CREATE TABLE jobs (job_date date, sales_advisor text, lead_source text, showroom text, amount numeric);
    INSERT INTO jobs VALUES ('2026-01-05', 'Ann', 'Web', 'North', 10), ('2026-01-06', 'Bo', 'Radio', 'Docks', 3), ('2026-01-13', 'Bo', 'Radio', 'Docks', 2);
"""
BOOKSHOP = """
    CREATE TABLE shop_book (id int PRIMARY KEY, title text); INSERT INTO shop_book VALUES (1, 'Emma'), (2, 'Kim');
    CREATE TABLE shop_order (id int PRIMARY KEY, created date); INSERT INTO shop_order VALUES (1, '2026-01-05');
    CREATE TABLE shop_orderitem (order_id int, book_id int, quantity int, unit_price numeric);
    INSERT INTO shop_orderitem VALUES (1, 1, 2, 5), (1, 2, 1, 3);
"""


def without_scripts(value):
    return "" if "CREATE" in str(value) else None


@pytest.mark.parametrize(
    ("script", "question", "row"),
    [
        (PREFIXED, "top depot", ("River", 17)),
        (PREFIXED, "top rep", ("Bo", 12)),
        (COURSES, "top course", ("Welding", 10)),
        (COURSES, "top product", ("Welding", 10)),
        (COURSES, "worst industry", ("Farming", 5)),
        (COURSES, "top company", ("Acme", 10)),
        (COURSES, "top salesperson", ("Ann", 10)),
        (COURSES, "total company revenue", (15,)),
        (COURSES, "the company with the lowest sales", ("Bolt", 5)),
        (COURSES, "most valuble client", ("Acme", 10)),
        (APP, "top menu item", ("Dog Bed", 10)),
        (APP, "total stock", (9,)),
        (APP, "total open demand", (6,)),
        (STOCK, "total stock", (9,)),
        (STOCK, "total open demand", (7,)),
        (WINES, "top wine", ("Merlot", 10)),
        (WINES, "reds sold", (2,)),
        (ENTITIES, "top payment method by revenue", ("cheque", 20)),
        (ENTITIES, "total payments", (42,)),
        (ENTITIES, "revenue before VAT", (30,)),
        (ENTITIES, "average order value without freight", (15,)),
        (ENTITIES, "revenue excluding tax and shipping", (30,)),
        (JOBS, "top rep", ("Ann", 10)),
        (JOBS, "top source", ("Web", 10)),
        (JOBS, "top store", ("North", 10)),
        (JOBS, "how many jobs", (3,)),
        (BOOKSHOP, "top book", ("Emma", 10)),
        (BOOKSHOP, "which day of the week had the most orders", ("Monday", 1)),
        (STAGES, "total revenue", (7,)),
        (PAYOUTS, "total revenue", (10,)),
        (JAPANESE, "top customer", ("山田", 10)),
        (WORKBOOK, "revenue by discount band", ("Low", 10)),
        (SHOP_EXPORT, "top product", ("Coat", 20)),
        (SHOP_EXPORT, "how many orders", (1,)),
    ],
    ids=without_scripts,
)
def test_it_is_answered(create, analyst_on, script, question, row):
    answer = analyst_on(create(script)).ask(question)
    assert [tuple(result.rows[0]) for result in answer.results] == [row], answer.text


@pytest.mark.parametrize(
    ("script", "question"),
    [
        (APP, "total target"),
        (ENTITIES, "revenue by region"),
        (ENTITIES, "how many orders without shipping"),
        (SPLIT_PAYMENTS, "revenue by payment method"),
        (TAX_INSIDE, "revenue before tax"),
        (NEVER_SHIPPED, "total revenue"),
    ],
    ids=without_scripts,
)
def test_no_number_is_given(create, analyst_on, script, question):
    answer = analyst_on(create(script)).ask(question)
    assert not answer.results, answer.text


def test_an_imported_column_keeps_its_currency(tmp_path, analyst_on):
    file = tmp_path / "sales.csv"
    file.write_text("date,amount\n2026-01-05,€10.50\n2026-01-06,€2.00\n", encoding="utf-8")
    assert "€12.50" in analyst_on(file).ask("total revenue").text


def test_an_unfinished_month_is_not_the_lowest(create, analyst_on):
    script = """
        CREATE TABLE sales (date date, amount numeric);
        INSERT INTO sales VALUES ('2026-09-05', 30), ('2026-10-05', 20), ('2026-11-02', 1);
    """
    text = analyst_on(create(script), today=date(2026, 11, 3)).ask("revenue by month").text
    assert "highest finished month was 2026-09 (30" in text
    assert "lowest 2026-10 (20" in text
