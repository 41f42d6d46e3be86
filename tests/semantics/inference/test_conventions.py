"""Ways of recording money and cancellations which, if missed, would change every number."""

import pytest

from tests.semantics.inference.test_namings import without_scripts
from tests.semantics.inference.test_shapes import table


def marked(column, kept, undone):
    """Nine sales of 10, and one of 500 that was undone."""
    return table("sales", f"amount int, {column}", *[f"10, {kept}"] * 9, f"500, {undone}")


BY_THE_WORD = table(
    "jobs",
    "client_id int, job_date date, wordcount int, rate_per_word numeric, discount_pct int, fee numeric",
    *(
        f"1, '2026-01-05', {12000 + 100 * n}, 0.1, {10 * (n % 5 > 1)}, {(1200 + 10 * n) * (1 - (n % 5 > 1) / 10)}"
        for n in range(100)
    ),
)
TAXED_AFTER_COUPON = table(
    "sales",
    "qty int, price_each numeric, coupon_off numeric, tax numeric",
    *(f"1, {141 + n}, {5 * (n % 3)}, {(141 + n - 5 * (n % 3)) / 10}" for n in range(12)),
)
PRICE_OF_THE_LOT = table(
    "sales",
    "material text, pieces int, net_price numeric",
    *(f"'M{n % 2}', {n % 40 + 1}, {(n % 40 + 1) * (n % 7 + 1) ** 2}" for n in range(280)),
)
RECEIPTS = table(
    "SalesInvoices",
    "InvoiceNumber text, InvoiceDate date, SubTotal numeric",
    *(f"'I{n}', '2026-01-05', 5" for n in range(10)),
) + table(
    "Receipts",
    "ReceiptID int, InvoiceNumber text, ReceiptDate date, AmountReceived numeric",
    *(f"{n}, 'I{n}', '2026-02-05', 5" for n in range(8)),
)
STATUS_LIST = table("DimOrderStatus", "StatusSK int PRIMARY KEY, StatusName text", "1, 'Open'", "2, 'On Hold'") + table(
    "FactOrderLine", "OrderNo int, StatusSK int, Amount numeric", "1, 2, 5", "1, 2, 6", "2, 2, 7", "3, 1, 8"
)
AMOUNT_DUE = table(
    "invoices",
    "id int PRIMARY KEY, gross_amount numeric, discount_amount numeric, vat_amount numeric, amount_due numeric",
    *["1, 100, 12.25, 10, 97.75", "2, 50, 0, 5, 55"],
) + table("invoice_lines", "invoice_id int, qty int, price numeric", "1, 2, 30", "1, 1, 40", "2, 1, 50")
TAX_LINES = table("invoices", "id int PRIMARY KEY, total numeric", "1, 107", "2, 53.5") + table(
    "invoice_lines",
    "invoice_id int, line_type text, amount numeric",
    "1, 'Item', 100",
    "1, 'Tax', 7",
    "2, 'Item', 50",
    "2, 'Tax', 3.5",
)
CREDIT_NOTES = table(
    "invoices", "id int PRIMARY KEY, doc_type text", "1, 'Invoice'", "2, 'Invoice'", "3, 'Credit Note'"
) + table("invoice_lines", "invoice_id int, qty int, price numeric", "1, 2, 30", "2, 1, 40", "3, -1, 30")
MONTH_NAMES = table(
    "sales", "year int, month text, day int, amount int", "2026, 'January', 5, 7", "2026, 'January', 9, 8"
)
PRICE_PAID = table("products", "id int PRIMARY KEY, name text, price numeric", "1, 'Urn', 10") + table(
    "order_items", "order_id int, product_id int, quantity int, price_at_purchase numeric", "1, 1, 2, 8"
)
CORE_DATA = table('"ZORDER"', '"Z_PK" int PRIMARY KEY, "ZISCANCELLED" int', "1, 0", "2, 1") + table(
    '"ZORDERITEM"',
    '"Z_PK" int PRIMARY KEY, "ZORDER" int, "ZQUANTITY" int, "ZUNITPRICE" numeric',
    "1, 1, 2, 5",
    "2, 2, 1, 90",
)
CENTS_ON_LINES = table("invoices", "id int PRIMARY KEY, currency text", "1, 'usd'") + table(
    "invoice_line_items", "invoice_id int, amount int", "1, 1250", "1, 500"
)
FIRST_LINES = table(
    "orders_export",
    '"Name" text, "Financial Status" text, "Total" numeric, "Lineitem quantity" int, "Lineitem price" numeric',
    *["'#1', 'paid', 30, 1, 10", "'#1', NULL, NULL, 1, 20", "'#2', 'paid', 12, 1, 5", "'#2', NULL, NULL, 1, 7"],
    *["'#3', 'voided', 900, 1, 400", "'#3', NULL, NULL, 1, 500"],
)
VERSIONS = table(
    "dim_customer",
    "customer_sk int PRIMARY KEY, customer_nk text, customer_name text, is_current int",
    *["1, 'C1', 'Acme', 0", "2, 'C1', 'Acme', 1", "3, 'C2', 'Bolt', 1"],
) + table("fact_sales", "customer_sk int, amount int", "1, 5", "2, 6", "3, 7")
CONTACTS = table(
    "invoices",
    '"ContactName" text, "AccountCode" text, "Quantity" int, "UnitAmount" numeric',
    *["'Acme', '200', 1, 5", "'Bolt', '200', 1, 6", "'Corex', '260', 1, 7"],
)
SKU_VERSIONS = table(
    "dim_product",
    "product_key int PRIMARY KEY, sku text, product_name text, is_current int",
    *["1, 'S1', 'Urn', 0", "2, 'S1', 'Urn', 1", "3, 'S2', 'Lid', 1"],
) + table("fact_sales", "product_key int, amount int", "1, 5", "2, 6", "3, 7")
END_MARKETS = table("sales", "end_market text, amount int", "'Marine', 5", "'Mining', 6")
STATE_CODES = table(
    "customers",
    "id int PRIMARY KEY, name text, st_cd text",
    *(f"{n}, 'Firm {n}', '{s}'" for n, s in enumerate(["TX", "OH"] * 3)),
) + table("sales", "customer_id int, amount int", "0, 5", "1, 6")
OWNERS = table("team_members", "id int PRIMARY KEY, name text", "1, 'Priya Nair'", "2, 'Tom Becker'") + table(
    "sales", "owner_id int, amount int", "1, 5", "2, 6"
)


def with_statuses_in(name):
    return table(name, '"STAT_CD" text PRIMARY KEY, "DESCR" text', "'S', 'Shipped'", "'X', 'Cancelled'") + table(
        "sales", '"STAT_CD" text, amount int', "'S', 5", "'S', 6", "'X', 500"
    )


RECEIPT_LINES = table(
    "pos_journal",
    "row_id int PRIMARY KEY, rcpt_no text, sale_date date, amount int",
    "1, 'A', '2026-01-05', 5",
    "2, 'A', '2026-01-05', 6",
)
PERIODS = (
    table("d_prd", "prd_sk int PRIMARY KEY, cal_yr int, cal_mth int", "1, 2025, 12", "2, 2026, 1")
    + table("d_prod", "prod_sk int PRIMARY KEY, prod_desc text", "1, 'Sand'", "2, 'Gravel'")
    + table("f_sls", "prd_sk int, prod_sk int, net_sls_amt int", "1, 2, 5", "2, 1, 6", "2, 2, 7")
)
BILLED_NAMES = table(
    "orders_export",
    "billing_first_name text, billing_last_name text, amount int",
    *["'Ann', 'Lee', 5", "'Ann', 'Lee', 6", "'Bo', 'Lee', 7"],
)
SALESMEN = table("slsmst", "slsm_no int PRIMARY KEY, slsm_nm text", "1, 'Dale Hutchins'", "2, 'Rita Malone'") + table(
    "orders", "slsm_no int, cnty_nm text, amount int", "1, 'Polk', 5", "2, 'Greene', 6"
)
CHANNELS = table(
    "sales", "sale_date date, channel text, amount int", "'2025-02-03', 'Phone', 5", "'2025-02-20', 'Web', 6"
)
TAX_IN_THE_PRICE = table(
    "sales",
    "qty int, price_inc_vat numeric, line_total_inc_vat numeric, vat numeric",
    "2, 30, 60, 10",
    "1, 480, 480, 80",
)
TAX_IN_A_PLAIN_PRICE = table(
    "sales", "qty int, price numeric, vat numeric", *(f"1, {600 * n}, {100 * n}" for n in range(1, 7))
)
TOTAL_ON_EACH_LINE = table(
    "export",
    "basket text, quantity int, price numeric, order_total numeric",
    *["'a', 1, 10, 35", "'a', 2, 10, 35", "'b', 1, 20, 85", "'b', 3, 20, 85", "'c', 1, 7, 12"],
)
NAMED_ORDERS = table(
    "orders_export",
    "order_name text, created_at date, quantity int, price numeric",
    *(f"'#{n // 2}', '2026-01-{n // 10 + 1:02}', 1, {n}" for n in range(200)),
)
TWO_CURRENCIES = table(
    "billing", "doc_currency text, net_value_doc int, net_value_eur int", "'SEK', 1100, 100", "'EUR', 50, 50"
)
LABOUR_AND_PARTS = table(
    "sales", "labor_amount numeric, parts_amount numeric, discount_amount numeric", "165, 300, 12.25", "110, NULL, NULL"
)
CUSTOM_FIELDS = table("sales", "amount_c int, region_c text", "5, 'North'", "6, 'South'")


def with_a_coupon(price):
    """Half of 240 sales have a coupon for 10%, and that price. The others cost 50."""
    return table("coupons", "id int PRIMARY KEY, code text, percent_off int", "1, 'TEN', 10") + table(
        "sales",
        "product text, coupon_id int, qty int, price numeric",
        *[f"'Urn', 1, 1, {price}", "'Urn', NULL, 1, 50"] * 120,
    )


LINES_BEFORE_AND_AFTER = table(
    "orders", "id int PRIMARY KEY, discount_total numeric, total numeric", "1, 20, 130", "2, 0, 50", "3, 10, 90"
) + table(
    "order_line_items",
    "order_id int, product_name text, quantity int, subtotal numeric, total numeric",
    *["1, 'Urn', 1, 100, 80", "1, 'Lid', 1, 50, 50", "2, 'Lid', 1, 50, 50", "3, 'Urn', 1, 100, 90"],
)


@pytest.mark.parametrize(
    ("script", "question", "figure"),
    [
        (marked("del_flg text", "'N'", "'Y'"), "revenue", 90),
        (marked("del_flg text", "'Y'", "'N'"), "revenue", 590),
        (marked("delete_flg text", "'N'", "'Y'"), "revenue", 90),
        (marked("iscancelled int", "0", "1"), "revenue", 90),
        (marked("cancel_reason text", "NULL", "'Out of stock'"), "revenue", 90),
        (marked("voidreason text", "NULL", "'Typo'"), "revenue", 90),
        (table("sales", "qty int, price numeric, discount_bps int", "2, 50, 1500"), "revenue", 85),
        (table("sales", "date int, amount int", "46027, 7", "46028, 8"), "revenue on 5 January 2026", 7),
        (PRICE_PAID, "revenue", 16),
        (marked("voided_by int", "NULL", "7"), "revenue", 90),
        (marked("date_cancelled text", "'0000-00-00 00:00:00'", "'2026-01-05 10:00:00'"), "revenue", 90),
        (table("sales", 'qty int, price numeric, "$ Off" numeric', "2, 50, 12.25", "1, 10, NULL"), "revenue", 97.75),
        (table("sales", "qty int, price numeric, promo_percent int", "2, 50, 10", "1, 10, NULL"), "revenue", 100),
        (table("sales", "quantity int, unit_cents int", "2, 1250"), "revenue", 25),
        (table("sales", "amount_minor int", "1250"), "revenue", 12.5),
        (table("sales", "fee_before_discount int, fee_after_discount int", "100, 90"), "revenue", 90),
        (BY_THE_WORD, "revenue", 159_270),
        (TAXED_AFTER_COUPON, "revenue", 1698),
        (PRICE_OF_THE_LOT, "revenue", 114_800),
        (RECEIPTS, "how many invoices in January 2026", 10),
        (STATUS_LIST, "how many orders are on hold", 2),
        (AMOUNT_DUE, "revenue", 137.75),
        (TAX_LINES, "revenue", 150),
        (CREDIT_NOTES, "how many invoices", 2),
        (CREDIT_NOTES, "how many credit notes", 1),
        (CREDIT_NOTES, "units, net of returns", 2),
        (MONTH_NAMES, "revenue on 5 January 2026", 7),
        (CORE_DATA, "revenue", 10),
        (CENTS_ON_LINES, "revenue", 17.5),
        (FIRST_LINES, "revenue", 42),
        (VERSIONS, "how many customers bought", 2),
        (CONTACTS, "how many customers", 3),
        (CUSTOM_FIELDS, "revenue in the North region", 5),
        (SKU_VERSIONS, "how many different products sold", 2),
        (END_MARKETS, "revenue in the Marine end market, if that's possible", 5),
        (STATE_CODES, "revenue in the state of Texas", 5),
        (OWNERS, "revenue for Priya Nair", 5),
        (with_statuses_in('"OESTAT"'), "revenue", 11),
        (with_statuses_in("wf_values"), "revenue", 11),
        (RECEIPT_LINES, "how many transactions", 1),
        (PERIODS, "revenue from Gravel in January 2026", 7),
        (BILLED_NAMES, "how many customers", 2),
        (SALESMEN, "revenue for salesman Rita Malone", 6),
        (SALESMEN, "revenue in Polk county", 5),
        (CHANNELS, "revenue over the phone", 5),
        (CHANNELS, "revenue for fiscal year FY2025", 11),
        (TAX_IN_THE_PRICE, "revenue", 450),
        (TAX_IN_A_PLAIN_PRICE, "revenue", 10_500),
        (TOTAL_ON_EACH_LINE, "revenue", 117),
        (NAMED_ORDERS, "how many orders", 100),
        (TWO_CURRENCIES, "revenue", 150),
        (LABOUR_AND_PARTS, "revenue", 562.75),
        (with_a_coupon(50), "revenue", 11_400),
        (with_a_coupon(45), "revenue", 11_400),
        (LINES_BEFORE_AND_AFTER, "revenue from Urn", 170),
        (LINES_BEFORE_AND_AFTER, "total discounts", 30),
    ],
    ids=without_scripts,
)
def test_its_figure(rows_of, script, question, figure):
    assert rows_of(script, question) == [(pytest.approx(figure),)]


@pytest.mark.parametrize(
    "script",
    [
        marked("vd int", "0", "1"),
        table("coupons", "id int PRIMARY KEY, code text, percent_off int", "1, 'TEN', 10")
        + table("sales", "coupon_id int, qty int, price numeric", "1, 2, 50", "NULL, 1, 10"),
    ],
    ids=["a mark that cannot be read", "a coupon's rate"],
)
def test_it_is_asked_about(create, analyst_on, script):
    assert analyst_on(create(script)).ask("total revenue").status == "clarify"


def test_an_amount_that_was_not_converted_is_not_added_up(create, analyst_on):
    columns = "currency text, net_eur int, vat_eur int, freight int"
    analyst = analyst_on(create(table("sales", columns, "'GBP', 1170, 234, 10", "'EUR', 1000, 190, 10")))
    assert analyst.ask("total tax").results[-1].rows == [(424,)]
    assert analyst.ask("total freight").status == "declined"


@pytest.mark.parametrize(("fiscal_year", "status"), [("FY2026", "declined"), ("FY2025", "answered")])
def test_a_fiscal_year_is_not_taken_for_the_calendars(create, analyst_on, fiscal_year, status):
    columns = "sale_date date, year int, fiscal_year text, amount int"
    analyst = analyst_on(create(table("sales", columns, f"'2025-11-03', 2025, '{fiscal_year}', 5")))
    assert analyst.ask("revenue in FY2025").status == status
    assert analyst.ask("revenue in 2025").results[-1].rows == [(5,)]


def test_a_range_of_days_takes_last_year(create, analyst_on):
    analyst = analyst_on(create(CHANNELS), today="2026-06-01")
    assert analyst.ask("revenue Feb 1-14 last year").results[-1].rows == [(5,)]


def test_cases_are_not_given_for_bottles(create, analyst_on):
    analyst = analyst_on(create(table("sales", "wine text, cases int, case_price int", "'Morgon', 3, 200")))
    assert analyst.ask("how many cases did we sell").results[-1].rows == [(3,)]
    assert analyst.ask("how many bottles did we sell").status == "declined"
