"""Each sum of money on a sale, and each table of sales, is accounted for or asked about."""

import re

import pytest

from tests.support.shop import EACH, LINE, MONEY, NO_PRICE, PLAIN, Shop
from tests.support.tables import table

TAXED = "UPDATE orders SET vat = (SELECT round(0.2 * sum(qty * unit_price - line_discount), 2) FROM order_lines WHERE order_id = orders.id);"
WEIGHED = {
    "gross_t": ("real", lambda q, p: 12.5 + 1.5 * q),
    "tare_t": ("real", [12.5]),
    "net_t": ("real", lambda q, p: 1.5 * q),
    "price_per_t": EACH,
}
GLASS = {
    "glass_amt": LINE,
    "calibration_amt": (MONEY, lambda q, p: 225 if q == 2 else None),
    "coupon_amt": (MONEY, lambda q, p: 7.25 if q == 3 else None),
    "sales_tax": (MONEY, lambda q, p: round(0.08 * q * p, 2)),
    "wo_total": (MONEY, lambda q, p: round(q * p + 225 * (q == 2) - 7.25 * (q == 3) + round(0.08 * q * p, 2), 2)),
}
CALLOUT = {"callout_fee": (MONEY, [70, 150]), "labour": (MONEY, [110, 165]), "parts": (MONEY, [0, 33])}

READ = {
    "a net weight at a price for each tonne": Shop("net_t * price_per_t", lines=WEIGHED, without=NO_PRICE),
    "a net amount for each unit": Shop("qty * unit_net", lines={"unit_net": EACH}, without="unit_price"),
    "a rate for each": Shop("qty * rate_each", lines={"rate_each": EACH}, without="unit_price"),
    "a line with its tax": Shop("line_inc_gst - line_gst", lines={"line_inc_gst": (MONEY, lambda q, p: round(1.15 * q * p, 2)), "line_gst": (MONEY, lambda q, p: round(0.15 * q * p, 2))}, without="unit_price"),
    "charges that make up a total": Shop("wo_total - sales_tax", lines=GLASS, without=NO_PRICE),
    "a fee, labour and parts": Shop("callout_fee + labour + parts", lines=CALLOUT, without=NO_PRICE),
    "a discount in dollars": Shop(f"{PLAIN} - 5 * (qty > 1)", lines={"discount": ("text", lambda q, p: "$5.00" * (q > 1))}),
    "a discount that the order's tax shows": Shop(f"{PLAIN} - line_discount", orders={"vat": (MONEY, [0])}, lines={"line_discount": (MONEY, [0, 5, 10])}, then=TAXED),
    "who voided it": Shop(where="voided_by IS NULL", orders={"voided_by": ("int REFERENCES staff (id)", [None] * 9 + [1])}, then=table("staff", "id int PRIMARY KEY, name text", "1, 'Ida Roe'")),
    "a number of tickets": Shop("number_of_tickets * ticket_price", lines={"number_of_tickets": ("int", lambda q, p: q + 1), "ticket_price": EACH}, without=NO_PRICE),
    "charges for labour and materials": Shop("labor_charge + materials_charge", lines={"labor_charge": ("int", lambda q, p: 40 * q), "materials_charge": EACH, "sales_tax": (MONEY, lambda q, p: round(0.086 * p, 2)), "invoice_total": (MONEY, lambda q, p: round(40 * q + p + round(0.086 * p, 2), 2))}, without=NO_PRICE),
    "what has been paid so far": Shop(lines={"paid_to_date": (MONEY, lambda q, p: round(q * p * (q < 10), 2))}),
    "a weekly fee": Shop("weeks * weekly_fee", lines={"weeks": ("int", lambda q, p: q), "weekly_fee": EACH}, without=NO_PRICE),
    "a price by the pound": Shop("lbs * price_lb", lines={"lbs": ("real", lambda q, p: 1.5 * q), "price_lb": EACH}, without=NO_PRICE),
    "a line's price before and after": Shop("line_price_excl_tax", lines={"line_price_before_discounts_excl_tax": LINE, "line_price_excl_tax": (MONEY, lambda q, p: round(q * p - 2 * (q > 2), 2))}),
    "vouchers of all kinds": Shop(where="vch_type = 'Sales'", orders={"vch_type": ("text", ["Sales", "Sales", "Purchase", "Quotation"])}),
    "a type that leads to its counter": Shop(where="doc_type = 'INVOICE'", orders={"doc_type": ("text", ["INVOICE"] * 3 + ["QUOTE", "PURCHASE"])}, then=table("counters", "doc_type text PRIMARY KEY, next_no int", "'INVOICE', 9", "'QUOTE', 4", "'PURCHASE', 2")),
    "each product's own discount on each unit": Shop("qty * (unit_price - discount_amount)", lines={"qty": ("int", lambda q, p: min(q, 2)), "discount_amount": (MONEY, lambda q, p: round(p * (10 + 2 * (int(p) % 17)) / 100, 2))}),
    "a voucher of the same worth on any line": Shop(f"{PLAIN} - discount_amount", lines={"qty": ("int", lambda q, p: min(q, 2)), "discount_amount": (MONEY, [0, 1, 2, 3, 5])}),
    "a price per thousand": Shop("seed_count * price_per_thousand / 1000", lines={"seed_count": ("int", lambda q, p: 65_000 * q), "price_per_thousand": EACH}, without=NO_PRICE),
    "a count named for the price": Shop("num_boxes * box_price", lines={"num_boxes": ("int", lambda q, p: q), "box_price": EACH, "delivery_fee": (MONEY, [9.99]), "total_charged": (MONEY, lambda q, p: round(q * p + 9.99, 2))}, without=NO_PRICE),
    "sales of last week": Shop(then=table("weekly_sales", "product_id int, sale_date date, amount int", "1, '2025-01-05', 9")),
}  # fmt: skip
UNSETTLED = {
    "a fee and a charge of an unknown name": Shop("callout_fee + mileage", lines={"callout_fee": (MONEY, [70, 150]), "mileage": (MONEY, [15, 40, 65])}, without=NO_PRICE),
    "a rush fee beside the price": Shop(f"{PLAIN} + rush_fee", lines={"rush_fee": (MONEY, [0, 0, 50])}),
    "the prices of several parts, and a count": Shop("frame_price + lens_price", lines={"frame_price": EACH, "lens_price": (MONEY, [190, 205, 330]), "coats": ("int", [1, 2, 3])}, without=NO_PRICE),
    "a count of something": Shop("price * number_of_riders", lines={"price": EACH, "number_of_riders": ("int", [2, 2, 4, 1])}, without=NO_PRICE),
    "labour beside the price": Shop(f"{PLAIN} + labour", lines={"labour": (MONEY, [0, 20, 50])}),
}  # fmt: skip

CLIENTS = table("clients", "client_no int PRIMARY KEY, name text", "1, 'Acme'")
TAILOR = (
    CLIENTS
    + table("bespoke_orders", "order_no int PRIMARY KEY, order_date date, client_no int, price int", "1, '2025-01-05', 1, 400", "2, '2025-01-07', 1, 800")
    + table("alteration_sales", "ticket int PRIMARY KEY, sale_date date, client_no int, sale_amount int", "1, '2025-01-05', 1, 10", "2, '2025-01-07', 1, 20")
)  # fmt: skip
YARD = (
    table("sku", "sku text PRIMARY KEY, description text", "'A1', 'Baseboard'")
    + table("account_sales", "slip_no int PRIMARY KEY, slip_date date, status text", "1, '2025-01-05', 'paid'", "2, '2025-01-07', 'cancelled'", "3, '2024-01-07', 'paid'")
    + table("account_sale_items", "slip_no int, sku text, pieces int, price int", "1, 'A1', 4, 300", "2, 'A1', 9, 300", "3, 'A1', 7, 300")
    + table("counter_sales", "receipt_no int PRIMARY KEY, rung_at date, sku text, pieces int, price int", "1, '2025-01-05', 'A1', 3, 10")
)  # fmt: skip
MOVES = (
    table("moves", "move_ref text PRIMARY KEY, move_date date, customer_name text", "'M1', '2025-01-05', 'Acme'")
    + table("move_charges", "charge_id int, move_ref text, charge_type text, amount int", "1, 'M1', 'Removal', 100", "2, 'M1', 'VAT', 20", "3, 'M1', 'Packing', 7")
)  # fmt: skip
BATCHES = (
    table("brew_log", "batch_code text PRIMARY KEY, style text", "'B1', 'Stout'")
    + table("sales", "invoice_no int, sold_on date, amount int, batch_code text", "3, '2025-01-05', 5, 'B1'", "4, '2025-06-05', 6, 'B1'")
    + table("sales_archive", "invoice_no int, sold_on date, amount int", "1, '2024-01-05', 30", "2, '2024-06-05', 40")
)  # fmt: skip
HOSTING = (
    table("tblinvoices", "id int PRIMARY KEY, date date", "1, '2025-01-05'")
    + table("tblproducts", "id int PRIMARY KEY, name text", "1, 'Xeon Metal'", "2, 'Wildcard'")
    + table("tblinvoiceitems", "id int PRIMARY KEY, invoiceid int, productid int, amount int", "1, 1, 1, 20", "2, 1, 2, 3")
)  # fmt: skip
QUICKBOOKS = (
    table("Customer", "ListID text PRIMARY KEY, FullName text, CustomerTypeRef_FullName text", "'8-1', 'Acme', 'Schools'", "'8-2', 'Bolt', 'Lodging'")
    + table("Invoice", "TxnID text PRIMARY KEY, TxnDate date, CustomerRef_ListID text, SalesRepRef_FullName text, Subtotal int", "'A', '2025-01-05', '8-1', 'Ida Roe', 20", "'B', '2025-01-07', '8-2', 'Tom Fry', 3")
)  # fmt: skip
FOXPRO = table("SVCINV", "INVNO N(8), INVDATE D, SVCAMT N(9, 2), DELETED L", "1, '2025-01-05', 20, 'F'", "2, '2025-01-07', 3, 'T'")  # fmt: skip
APPOINTMENTS = table("appointments", "id int, starts_at date, created_at date, price int", "1, '2025-02-05', '2025-01-05', 20", "2, '2025-03-05', '2025-02-07', 3")  # fmt: skip
SKIPS = table("skip_jobs", "drop_date date, skip_size text, no_of_skips int, total int, canx text", "'2025-01-05', '8 yard', 3, 90, 'N'", "'2025-01-07', '6 yard', 2, 50, 'Y'")  # fmt: skip
TYRES = table("rpt_tyre_sales", "sale_id int, sale_date date, tyre_brand text, qty int, amount int", "1, '2025-01-05', 'Nexen', 4, 90", "2, '2025-01-07', 'Kumho', 2, 50")  # fmt: skip
SOLD_AT = table("receipts", "receiptid int, soldat int, amount int", "1, 1736078400, 20", "2, 1739000000, 3")
YEARS = (
    table("sales_2024", "sale_date date, product text, qty int, line_total int", "'2024-01-05', 'Rye', 1, 20")
    + table("sales_2025", "sale_date date, product text, qty int, line_total int, gst int", "'2025-01-05', 'Rye', 1, 3, 0")
)  # fmt: skip
RESTARTING = (
    table("invoice_headers", "year int, number int, invoice_date date, status text, PRIMARY KEY (year, number)", "2024, 1, '2024-03-05', 'paid'", "2025, 1, '2025-01-05', 'paid'", "2025, 2, '2025-01-07', 'void'")
    + table("invoice_lines", "year int, number int, product text, qty int, amount int", "2024, 1, 'Rye', 1, 400", "2025, 1, 'Rye', 1, 20", "2025, 2, 'Rye', 1, 3")
)  # fmt: skip
VERSIONS = (
    table("d_customer", "cust_sk int PRIMARY KEY, cust_no text, cust_nm text, curr_flg text", "1, 'C1', 'Acme', 'N'", "2, 'C1', 'Acme', 'Y'")
    + table("f_sales", "cust_sk int, sale_date date, amount int", "1, '2025-01-05', 20", "2, '2025-03-05', 3")
)  # fmt: skip
FOLIOS = (
    table("guests", "guest_id int PRIMARY KEY, name text", "1, 'Ida Roe'")
    + table("folios", "folio_id int PRIMARY KEY, guest_id int, folio_status text", *(f"{n}, 1, '{'Closed' if n % 10 else 'Cancelled'}'" for n in range(1, 61)))
    + table("sale_charges", "posting_id int PRIMARY KEY, folio_id int, post_date date, qty int, sale_amount int", *(f"{n}, {n // 2}, '2025-01-{1 + n // 8:02}', 1, {1 + n % 2}" for n in range(2, 122)))
)  # fmt: skip


@pytest.mark.parametrize("name", READ)
def test_it_is_read_as_the_business_means_it(ask, name):
    answer = ask(READ[name].script())
    assert answer.status == "answered", answer.text
    assert answer.results[-1].rows == [(pytest.approx(READ[name].meant(), abs=0.01),)]


@pytest.mark.parametrize("name", UNSETTLED)
def test_what_is_not_settled_is_asked_back(ask, name):
    answer = ask(UNSETTLED[name].script())
    assert (answer.status, f"{UNSETTLED[name].meant():,.2f}" in answer.text) == ("clarify", True)


@pytest.mark.parametrize("script", [TAILOR, YARD], ids=["numbers that overlap", "lines with a header"])
def test_a_second_kind_of_sales_is_offered_with_the_first(ask, script):
    assert sorted(re.findall(r"came to ([\d,]+)", ask(script, "revenue in January 2025").text)) == [
        "1,200",
        "1,230",
        "30",
    ]


def test_a_list_price_is_not_summed_beside_days_and_guests(ask):
    lines = {"days": ("int", [2, 4, 7]), "nb_guests": ("int", [2, 3, 4])}
    assert ask(Shop(lines=lines, without=NO_PRICE).script(), "revenue").status == "declined"


STOCK = table(
    "sales_txn", "txn_id int, txn_date date, txn_type text, qty int, unit_price int",
    *(f"{n}, '2025-01-05', {('SALE', 'COLLECTION', 'SAMPLE')[n % 3]!r}, {(2, 50, 1)[n % 3]}, {'NULL' if n % 3 else 9}" for n in range(60)),
)  # fmt: skip


@pytest.mark.parametrize(
    ("script", "question", "number"),
    [
        (MOVES, "revenue", 107),
        (BATCHES, "revenue", 81),
        (HOSTING, "revenue for Wildcard", 3),
        (QUICKBOOKS, "revenue from schools", 20),
        (QUICKBOOKS, "revenue for Tom Fry", 3),
        (FOXPRO, "revenue", 20),
        (APPOINTMENTS, "revenue in February 2025", 20),
        (SKIPS, "how many skips went out", 3),
        (TYRES, "how many Nexen tires did we sell", 4),
        (SOLD_AT, "revenue in January 2025", 20),
        (YEARS, "revenue", 23),
        (RESTARTING, "revenue in January 2025", 20),
        (VERSIONS, "how many customers bought in 2025", 1),
        (FOLIOS, "revenue", 162),
        (STOCK, "units sold", 60),
    ],
    ids=lambda value: value.split()[2] if str(value).startswith("CREATE") else None,
)
def test_it_is_answered(ask, script, question, number):
    answer = ask(script, question)
    assert answer.status == "answered", answer.text
    assert answer.results[-1].rows == [(number,)]
