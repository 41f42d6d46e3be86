"""Conventions that one business's own developer chose. What they infer does not depend on the engine."""

import pytest

from tests.support.tables import table

ONE_SALE = "'2026-01-05'"
TILLS = table(
    "receipts", "branch_no int, receipt_no int, sold_on date, PRIMARY KEY (branch_no, receipt_no)",
    "1, 1, '2026-01-05'", "1, 2, '2026-01-05'", "2, 1, '2026-01-06'",
) + table(
    "receipt_items", "branch_no int, receipt_no int, qty int, price int, FOREIGN KEY (branch_no, receipt_no) REFERENCES receipts",
    "1, 1, 1, 10", "1, 1, 1, 10", "1, 2, 1, 30", "2, 1, 1, 40",
)  # fmt: skip
FLAT_TILLS = table(
    "sales", "store text, receipt_no int, sale_date date, amount int",
    *(f"'Shop {shop}', {n // 2}, '2026-0{shop}-{n // 2 + 1:02}', {n + 5}" for shop in (1, 2) for n in range(20)),
)  # fmt: skip
BOTTLES = table(
    "sales", "sold_on date, item text, jeroboams int, price numeric, line_cost numeric",
    *(f"'2026-01-05', 'Gin {n % 5}', {n % 4 + 1}, {10 + n % 5}, {(n % 4 + 1) * (10 + n % 5) * 0.6}" for n in range(40)),
)  # fmt: skip
SECTIONS = (
    table("menu_section", "id int PRIMARY KEY, name text, parent_id int REFERENCES menu_section", "1, 'Food', NULL", "2, 'Drinks', NULL", "3, 'Mains', 1", "4, 'Teas', 2")
    + table("dishes", "id int PRIMARY KEY, name text, section_id int REFERENCES menu_section", "1, 'Pie', 3", "2, 'Chai', 4")
    + table("sales", "sale_date date, dish_id int REFERENCES dishes, amount int, food_cost int", f"{ONE_SALE}, 1, 30, 9", f"{ONE_SALE}, 2, 4, 1")
)  # fmt: skip
CODES = (
    table("CODETBL", "CD_TYP text, CD_VAL text, CD_DESC text", "'CUST_CLS', '01', 'Schools'", "'CUST_CLS', '02', 'Hotels'", "'ORD_STAT', '01', 'Invoiced'", "'ORD_STAT', '02', 'Cancelled'")
    + table("CUSTMAST", "CUST_NO text PRIMARY KEY, CUST_NM text, CUST_CLS text", "'C1', 'Acme', '01'", "'C2', 'Bolt', '02'")
    + table("ORDERS", "ORD_DT date, CUST_NO text, ORD_STAT text, AMT int", f"{ONE_SALE}, 'C1', '01', 7", f"{ONE_SALE}, 'C2', '01', 5", f"{ONE_SALE}, 'C2', '02', 90")
)  # fmt: skip
FISH = (
    table("m_staff", "st_id int PRIMARY KEY, st_name text", "1, 'Al Roe'")
    + table("t_orderhead", "oh_id int PRIMARY KEY, oh_date date, oh_rep int", f"1, {ONE_SALE}, 1")
    + table("t_orderline", "ol_id int PRIMARY KEY, ol_head int, ol_boxes int, ol_kg real, ol_sell_per_kg real", "1, 1, 2, 10.5, 4")
)  # fmt: skip
LEDGER = (
    table("tran_types", "tt text PRIMARY KEY, meaning text", "'SI', 'Sales invoice'", "'SC', 'Sales credit note'", "'SR', 'Receipt from customer'")
    + table("products", "product_id int PRIMARY KEY, name text", "1, 'First Aid'")
    + table("sales_ledger", "tran_date date, tt text, product_id int, net_amt int", f"{ONE_SALE}, 'SI', 1, 100", f"{ONE_SALE}, 'SC', 1, 10", f"{ONE_SALE}, 'SR', NULL, 90")
)  # fmt: skip
VENTAS = (
    table("estatus_ventas", "id int PRIMARY KEY, nombre text", "1, 'Pagada'", "2, 'Cancelada'")
    + table("ventas", "fecha date, estatus_id int REFERENCES estatus_ventas, importe int", f"{ONE_SALE}, 1, 10", f"{ONE_SALE}, 2, 90")
)  # fmt: skip
PARTIES = (
    table("Party", "PartyKey int PRIMARY KEY, LegalName text, Country text", "1, 'Acme', 'France'", "2, 'Al Roe', 'Peru'")
    + table("SalesOrder", "OrderDate date, SoldToPartyKey int REFERENCES Party, SalesRepPartyKey int REFERENCES Party, Amount int", f"{ONE_SALE}, 1, 2, 10")
)  # fmt: skip
REVISIONS = (
    table("orders", "order_no int, revision int, order_date date, PRIMARY KEY (order_no, revision)", f"1, 1, {ONE_SALE}", f"1, 2, {ONE_SALE}", f"2, 1, {ONE_SALE}")
    + table("order_lines", "order_no int, revision int, qty int, price int, FOREIGN KEY (order_no, revision) REFERENCES orders", "1, 1, 1, 90", "1, 2, 1, 10", "2, 1, 1, 5")
)  # fmt: skip
PREFIXED = (
    table("t_cust", "cu_id int PRIMARY KEY, cu_name text", "1, 'Acme'")
    + table("t_invhead", "ih_id int PRIMARY KEY, ih_date date, ih_cu int", f"7, {ONE_SALE}, 1")
    + table("t_invline", "il_id int PRIMARY KEY, il_ih int, il_qty int, il_price int", "1, 7, 2, 5")
)  # fmt: skip


def with_freight(amount):
    items = table("items", "item_id int PRIMARY KEY, name text", "1, 'Cod'", "2, 'Delivery Charge'")
    return items + sales("item_id int, amount int", "1, 100", f"2, {amount}")


def sales(columns, *rows):
    return table("sales", f"sale_date date, {columns}", *(f"{ONE_SALE}, {row}" for row in rows))


@pytest.mark.parametrize(
    ("script", "question", "rows"),
    [
        (TILLS, "orders and average order value", [(3, 30)]),
        (FLAT_TILLS, "orders", [(20,)]),
        (BOTTLES, "units", [(100,)]),
        (SECTIONS, "Food vs Drinks", [("Food", 30), ("Drinks", 4)]),
        (SECTIONS, "Mains vs Teas", [("Mains", 30), ("Teas", 4)]),
        (SECTIONS, "food cost", [(10,)]),
        (CODES, "revenue by customer class", [("Schools", 7), ("Hotels", 5)]),
        (SECTIONS, "revenue of the Food section", [(30,)]),
        (PREFIXED, "revenue by customer", [("Acme", 10)]),
        (sales("order_no int, amount int, status text", "1, 10, 'issued'", "2, 5, 'paid'"), "how many orders were issued", [(2,)]),
        (table("bill_register", "received_dt date, bill_dt date, amount int", "'2025-12-30', '2026-01-05', 7"), "revenue by year", [("2026", 7)]),
        (sales("order_no int, amount int, status text, cancelled_on date", "1, 10, 'Paid', NULL", f"2, 5, 'Cancelled by us', {ONE_SALE}"), "how many orders were cancelled", [(1,)]),
        (LEDGER, "revenue", [(90,)]),
        (VENTAS, "revenue", [(10,)]),
        (PARTIES, "revenue by customer and country", [("Acme", "France", 10)]),
        (with_freight(5), "revenue by item", [("Cod", 100)]),
        (with_freight(80), "revenue", [(180,)]),
        (sales("amount int, kind text", "10, 'test'", "20, 'test'", "4, 'consulting'"), "revenue", [(34,)]),
        (sales("amount int, status text", "10, 'I'", "20, 'Q'", "40, 'X'"), "revenue", [(10,)]),
        (FISH, "revenue and boxes by rep in 2026", [("Al Roe", 42, 2)]),
        (sales("amount int, IsQuote int", "10, 0", "90, -1"), "revenue per calendar year", [("2026", 10)]),
        (sales("amount int, quote_no int", "10, 1", "90, 2"), "revenue", [(100,)]),
        (sales("amount int, line_type text", "10, 'Item'", "4, 'Delivery'", "1, 'Sales Tax'"), "revenue before tax", [(10,)]),
        (sales("amount int, order_type text", "10, 'Pickup'", "4, 'Delivery'"), "revenue", [(14,)]),
        (sales("amount int, paper_cost int, outwork_cost int", "100, 30, 5", "50, 10, NULL"), "profit", [(105,)]),
        (sales("amount int, standard_cost int, actual_cost int", "100, 30, 30"), "profit", [(70,)]),
        (sales("goods_value int, carriage int, vat int, invoice_value int", "100, 10, 22, 132", "50, 0, 10, 60"), "revenue", [(150,)]),
        (sales("qty int, price_per_1000 int", "2500, 40"), "revenue", [(100,)]),
        (sales("qty int, price int, price_per int", "250, 40, 100", "2, 3, 1"), "revenue", [(106,)]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)  # fmt: skip
def test_it_is_read_as_the_business_means_it(create_on, analyst_on, script, question, rows):
    answer = analyst_on(create_on("sqlite", script)).ask(question)
    assert answer.status == "answered", answer.text
    assert answer.results[-1].rows == rows


def test_the_sql_for_a_whole_key_a_code_and_a_lot_runs_on_each_engine(rows_of):
    assert rows_of(FLAT_TILLS, "orders") == [(20,)]
    assert rows_of(REVISIONS, "revenue and orders") == [(15, 2)]
    assert rows_of(CODES, "revenue for hotels") == [(5,)]
    assert rows_of(sales("qty int, price int, price_per int", "250, 41, 100", "2, 3, 1")) == [(108.5,)]


@pytest.mark.parametrize(
    "script",
    [
        sales("amount int, is_internal int", *["10, 0"] * 4, "90, 1"),
        sales("item text, jeroboams int, price int", *(f"'Gin', {max(1, n % 8 - 3)}, 10" for n in range(100))),
    ],
    ids=["a flag", "a count"],
)
def test_it_asks_where_a_column_may_change_the_revenue(create_on, analyst_on, script):
    assert analyst_on(create_on("sqlite", script)).ask("revenue").status == "clarify"
