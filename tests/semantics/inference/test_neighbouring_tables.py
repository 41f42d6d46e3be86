"""Sales that stand beside receipts, trails of changes and older systems, or hold sums under less usual names."""

import re
from datetime import date, timedelta

import pytest

from tests.support.shop import LINE, MONEY, PLAIN, RARE, Shop
from tests.support.tables import table

CAPPED = {"price_each": (MONEY, lambda q, p: min(p, 60)), "sales": LINE}
BEFORE_AND_AFTER = {
    "line_price_before_discounts_excl_tax": LINE,
    "line_price_excl_tax": (MONEY, lambda q, p: round(q * p - 2 * (q > 2), 2)),
    "line_price_incl_tax": (MONEY, lambda q, p: round(1.2 * (q * p - 2 * (q > 2)), 2)),
}
TAXED = "UPDATE orders SET vat = (SELECT round(0.2 * sum(qty * unit_price), 2) FROM order_lines WHERE order_id = orders.id);"
HAS_TAX_IN_IT = TAXED.replace("0.2 *", "1 / 6.0 *")
DISCOUNT_LINES = "UPDATE order_lines SET line_type = 'DISCOUNT', product_id = 1, qty = 1, unit_price = -3 WHERE id % 10 = 1;"  # fmt: skip
TRAIL = (
    "CREATE TABLE orders_historicalline AS SELECT 2 * id + n AS history_id, id, qty, unit_price, "
    "'2025-03-0' || (n + 1) AS history_date FROM order_lines, (SELECT 0 AS n UNION SELECT 1);"
)
FEES = {
    "transcript_fee": LINE,
    "video_fee": (MONEY, lambda q, p: 500 if q > 3 else None),
    "shipping": (MONEY, lambda q, p: 8 if q == 1 else None),
    "total": (MONEY, lambda q, p: round(q * p + 500 * (q > 3) + 8 * (q == 1), 2)),
}
PARTS = {
    "parts_amount": LINE,
    "fitting_amount": (MONEY, lambda q, p: round(p / 2, 2) * (q > 2)),
    "total": (MONEY, lambda q, p: round(q * p + round(p / 2, 2) * (q > 2), 2)),
}
DISCIPLINES = "ALTER TABLE products ADD discipline text; UPDATE products SET discipline = iif(id = 1, 'Shipping', 'Torque'), name = iif(id = 1, 'Return by courier', name);"  # fmt: skip
PURCHASES = table("lumber_purchases", "purchase_id int, purchase_date date, amount int", "1, '2025-01-05', 900")
LISTS = table("app_lookup", "lk_id int PRIMARY KEY, lk_group text, lk_value text", "1, 'species', 'Dog'", "2, 'status', 'Booked'", "3, 'status', 'Cancelled'", "4, 'species', 'Cat'")  # fmt: skip
STAFF = table("employees", "emp_id int PRIMARY KEY, name text", "1, 'Ida Roe'", "2, 'Tom Fry'")
RATES = table("tax_rates", "country text, rate real", "'Ireland', 0.23", "'India', 0.18", "'France', 0.2")


def with_a_fee(name):
    return {name: (MONEY, lambda q, p: 50 * (q == 3)), "line_total": (MONEY, lambda q, p: round(q * p + 50 * (q == 3), 2))}  # fmt: skip


READ = {
    "sales above a capped price": Shop("sales", lines=CAPPED, without="unit_price"),
    "a line's price, three ways": Shop("line_price_excl_tax", lines=BEFORE_AND_AFTER, without="unit_price"),
    "a rush fee in the total": Shop("line_total", lines=with_a_fee("rush_fee")),
    "a delivery fee in the total": Shop(lines=with_a_fee("delivery_fee")),
    "a coupon's number": Shop(lines={"coupon": ("int", [0, 0, 0, 3, 4])}),
    "tax on the order alone": Shop(orders={"vat": (MONEY, [0])}, then=TAXED, question="revenue ex VAT"),
    "discounts as lines": Shop("3", "line_type = 'DISCOUNT'", lines={"line_type": ("text", ["ITEM"])}, then=DISCOUNT_LINES, question="discounts"),
    "a flag that is named for the sale": Shop("sold_price", "NOT sale_cancelled", lines={"sold_price": LINE, "sale_cancelled": RARE}, without="qty unit_price"),
    "a column that is not to be used": Shop(lines={"amount_old_do_not_use": (MONEY, [None, 17.5, 20])}),
    "a fee in cents": Shop("qty * unit_fee_cents / 100.0", lines={"unit_fee_cents": ("int", lambda q, p: int(100 * p))}, without="unit_price"),
    "the weeks of a hire": Shop("qty * rate_per_week * weeks", orders={"weeks": ("int", [1, 2, 4])}, lines={"rate_per_week": (MONEY, lambda q, p: p)}, without="unit_price"),
    "fees that make up a total": Shop("total - coalesce(shipping, 0)", lines=FEES, without="qty unit_price"),
    "regular time and overtime": Shop("reg_billed + ot_billed", lines={"reg_billed": LINE, "ot_billed": (MONEY, lambda q, p: p * (q > 2))}, without="qty unit_price"),
    "parts and a little labour": Shop("total", lines=PARTS, without="qty unit_price"),
    "shipping in a group of any name": Shop(where="p.id > 1", then=DISCIPLINES),
    "new and renewed invoices": Shop(orders={"invoice_type": ("text", ["renewal"] * 3 + ["new"])}),
    "what the firm buys": Shop(then=PURCHASES),
    "statuses among other lists": Shop(where="status_lk <> 3", orders={"status_lk": ("int", [2, 2, 2, 3]), "species_lk": ("int", [1, 4])}, then=LISTS),
    "species among other lists": Shop(where="status_lk <> 3 AND species_lk = 1", orders={"status_lk": ("int", [2, 2, 2, 3]), "species_lk": ("int", [1, 4])}, then=LISTS, question="dog revenue"),
    "an estimator on the staff": Shop(where="estimator_id = 2", orders={"estimator_id": ("int", [1, 2])}, then=STAFF, question="revenue for Tom Fry"),
    "countries that have rates of tax": Shop(where="ship_country = 'Ireland'", orders={"ship_country": ("text", ["Ireland", "India", "France"])}, then=RATES, question="revenue in Ireland"),
    "a mark that is set or empty": Shop(where="flag_rush = '1'", orders={"flag_rush": ("text", ["1", "", ""])}, question="revenue from rush orders"),
    "a trail of changes": Shop(then=TRAIL),
    "business orders": Shop(where="is_business_order = 'true'", orders={"is_business_order": ("text", ["true", "false"])}, question="revenue from business orders"),
    "business customers": Shop(where="is_business", customers={"is_business": ("int", [0, 1])}, question="revenue from business customers"),
}  # fmt: skip


def days(first, count):
    return enumerate((first + timedelta(3 * n) for n in range(count)), 1)


def fee(n):
    return 700 + 35 * (n % 37)


FEE_NOTES = (
    table("clients", "client_code int PRIMARY KEY, name text", "1, 'Acme'", "2, 'Bolt'")
    + table("fee_notes", "fn_no int PRIMARY KEY, client_code int, raised date, net_fee int, vat int, total_due int", *(f"{n}, {1 + n % 2}, '{day}', {fee(n)}, {fee(n) // 5}, {6 * fee(n) // 5}" for n, day in days(date(2025, 1, 1), 120)))
    + table("receipts", "fn_no int, banked date, amount int", *(f"{n}, '{day}', {6 * fee(n) // 5}" for n, day in days(date(2025, 2, 1), 100)))
)  # fmt: skip
TWO_SYSTEMS = (
    table("customer", "customer_id int PRIMARY KEY, name text", "1, 'Acme'", "2, 'Bolt'")
    + table("visits", "visit_id int PRIMARY KEY, customer_id int, service_date date, price int", *(f"{n}, {1 + n % 2}, '{day}', 10" for n, day in days(date(2025, 1, 1), 200)))
    + table("old_tickets", "tkt int, svc_date date, amt int", *(f"{n}, '{day}', 7" for n, day in days(date(2024, 1, 1), 120)))
)  # fmt: skip
FILEMAKER = (
    table("Submissions", "__pkSubmissionID text, Date_Logged date", "'S1', '2025-01-05'", "'S2', '2025-02-07'")
    + table("Tests", "__pkTestID text, _fkSubmissionID text, Qty int, Price_Each int", "'T1', 'S1', 2, 10", "'T2', 'S2', 1, 30")
)  # fmt: skip
SIZES = (
    table("skus", "sku_id int PRIMARY KEY, style_name text, size text, color text", "1, 'Field Jacket', 'S', 'Navy'", "2, 'Field Jacket', 'S', 'Olive'", "3, 'Field Jacket', 'L', 'Navy'", "4, 'Chino', 'L', 'Navy'")
    + table("sales", "id int, sku_id int, sale_date date, amount int", *(f"{n}, {n}, '2025-01-0{n + 1}', {n}" for n in (1, 2, 3, 4)))
)  # fmt: skip
QUARRY = (
    table("Materials", "Mat text PRIMARY KEY, Material text", "'WS', 'Washed Sand'", "'QD', 'Quarry Dust'")
    + table("Dockets", "Docket int, Docket_Date date, Customer text, Mat text, Amount int", "1, '2025-01-05', 'Acme', 'WS', 5", "2, '2025-01-07', 'Acme', 'QD', 3")
)  # fmt: skip
OFFICES = (
    table("offices", "office_id int PRIMARY KEY, city text, country text", "1, 'Paris', 'France'", "2, 'Lyon', 'France'")
    + table("branches", "branch_id int PRIMARY KEY, name text", "1, 'Malahide'", "2, 'Ranelagh'")
    + table("employees", "employee_id int PRIMARY KEY, name text, office_id int, branch_id int", "1, 'Ida Roe', 1, 2", "2, 'Tom Fry', 2, 1")
    + table("sales", "id int, employee_id int, sale_date date, amount int", "1, 1, '2025-01-05', 5", "2, 2, '2025-01-07', 3")
)  # fmt: skip
LEDGER_EXPORT = (
    table("contacts", "contact_name text PRIMARY KEY, town text", *(f"'Firm {letter}x', 'Woking'" for letter in "ABCDEFGH"))
    + table("invoice_detail", "invoice_number int, contact text, invoice_date date, account text, amount int", *(f"{n}, 'Firm {'ABCDEFGH'[n % 8]}x', '{day}', '{['Trees', 'Lawns'][n % 2]}', {n % 8}" for n, day in days(date(2025, 1, 2), 16)))
)  # fmt: skip
RANGES = (
    table("products", "product_id int PRIMARY KEY, name text, product_range text", "1, 'Ark', 'Wooden'", "2, 'Bear', 'Plush'")
    + table("sales", "id int, product_id int, sale_date date, amount int", "1, 1, '2025-01-05', 5", "2, 2, '2025-01-07', 3")
    + table("sales_targets", "year int, product_range text, target_amount int", "2025, 'Wooden', 9", "2025, 'Plush', 8")
)  # fmt: skip
THEATRE = (
    table("orders", "id int PRIMARY KEY, placed date", "1, '2025-01-05'")
    + table("boxoffice_ticket", "id int PRIMARY KEY, order_id int, seat text, price int", "1, 1, 'B18', 10", "2, 1, 'A2', 20")
)  # fmt: skip
JOBS = table("job", "ref text, client text, ordered_on date, ccy text, fee int, rate_to_gbp real", "'A', 'Acme', '2025-01-05', 'GBP', 100, 1", "'B', 'Bolt', '2025-01-07', 'USD', 100, 0.75")  # fmt: skip
POTATOES = table("sales", "sale_date date, ccy text, qty int, price int, gbp_per_ccy real", "'2025-01-05', 'GBP', 1, 100, 1", "'2025-01-07', 'USD', 2, 100, 0.75")  # fmt: skip
HIRES = table("hire_sales", "sale_date date, units_hired int, weeks int, rate_per_week int, line_net int", *(f"'2025-01-0{n}', {n}, {n + 1}, 10, {10 * n * (n + 1)}" for n in (2, 3, 4)))  # fmt: skip
AS_400 = (
    table("CUSMST", "CMCUST int, CMNAME text, CMCITY text, CMPROV text", "5000, 'Acme', 'Regina', 'SK'")
    + table("SLSHST", "SHINV int, SHDATE int, SHCUST int, SHQTY int, SHEXT int", "1, 20250105, 5000, 2, 30")
)  # fmt: skip
RUNS = (
    table("RUNS", "RUNNO int, RUNNAME text", "1, 'Huon Valley'", "2, 'Hobart'")
    + table("SALES", "RUNNO int, SALEDATE date, AMOUNT int", "1, '2025-01-05', 5", "2, '2025-01-07', 3")
)  # fmt: skip
WEB_SHOP = (
    table("mg_product", "product_id int PRIMARY KEY, price int", "40, 5", "41, 3")
    + table("mg_order", "order_id int PRIMARY KEY, date_added date", "1, '2025-01-05'")
    + table("mg_order_product", "order_id int, product_id int, name text, quantity int, total int", *["1, 40, 'Thumb Tip', 1, 1"] * 5, "1, 41, 'Change Bag', 1, 3")
)  # fmt: skip
TWO_TRADES = (
    table("shop_sales", "receipt_no int, sale_date date, amount int, status text", "1, '2025-01-05', 5, 'paid'", "2, '2025-01-07', 30, 'void'")
    + table("mill_sales", "lot_no int, sale_date date, fiber text, amount int, status text", "1, '2025-01-05', 'Alpaca', 200, 'paid'", "2, '2025-01-07', 'Romney', 4000, 'cancelled'")
)  # fmt: skip


@pytest.mark.parametrize("name", READ)
def test_it_is_read_as_the_business_means_it(ask, name):
    answer = ask(READ[name].script(), READ[name].question)
    assert answer.status == "answered", answer.text
    assert answer.results[-1].rows == [(pytest.approx(READ[name].meant(), abs=0.01),)]


@pytest.mark.parametrize(
    ("script", "question", "rows"),
    [
        (FEE_NOTES, "revenue net of VAT", [(sum(map(fee, range(1, 121))),)]),
        (FEE_NOTES, "how many orders", [(120,)]),
        (TWO_SYSTEMS, "revenue in January 2025", [(110,)]),
        (FILEMAKER, "revenue in February 2025", [(30,)]),
        (SIZES, "revenue by size for the Field Jacket", [("L", 3), ("S", 3)]),
        (SIZES, "top style", [("Field Jacket", 6)]),
        (QUARRY, "revenue by material", [("Washed Sand", 5), ("Quarry Dust", 3)]),
        (QUARRY, "how many loads did Acme take", [(2,)]),
        (OFFICES, "revenue by office", [("Paris", 5), ("Lyon", 3)]),
        (OFFICES, "revenue for Malahide", [(3,)]),
        (LEDGER_EXPORT, "top customer", [("Firm Hx", 14)]),
        (RANGES, "revenue by product range", [("Wooden", 5), ("Plush", 3)]),
        (THEATRE, "how many tickets did we sell", [(2,)]),
        (POTATOES, "revenue", [(250,)]),
        (HIRES, "units", [(9,)]),
        (AS_400, "revenue", [(30,)]),
        (RUNS, "revenue by run", [("Huon Valley", 5), ("Hobart", 3)]),
        (WEB_SHOP, "revenue by product", [("Thumb Tip", 5), ("Change Bag", 3)]),
        (JOBS, "revenue", [(175,)]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_it_is_answered(ask, script, question, rows):
    answer = ask(script, question)
    assert answer.status == "answered", answer.text
    assert answer.results[-1].rows == rows


@pytest.mark.parametrize("question", ["revenue", "revenue since June 2024", "revenue in 2025 vs the year before"])
def test_a_period_that_reaches_the_older_system_is_asked_back(ask, question):
    assert ask(TWO_SYSTEMS, question).status == "clarify"


def test_a_coupon_in_round_numbers_may_be_a_rate_or_an_amount(ask):
    shop = Shop(f"{PLAIN} - coupon", lines={"coupon": ("int", [0, 0, 0, 5, 10])})
    answer = ask(shop.script(), "revenue")
    assert (answer.status, f"{shop.meant():,.2f}" in answer.text) == ("clarify", True)


def test_prices_that_hold_the_tax_are_not_said_to_be_before_it(ask):
    assert ask(Shop(orders={"vat": (MONEY, [0])}, then=HAS_TAX_IN_IT).script(), "revenue ex VAT").status == "declined"


def test_what_was_cancelled_counts_in_neither_of_two_tables_of_sales(ask):
    options = ask(TWO_TRADES, "revenue").text
    assert sorted(re.findall(r"came to ([\d,]+)", options)) == ["200", "205", "5"]


def test_an_amount_that_most_rows_lack_is_not_the_revenue(ask):
    shop = Shop(lines={"sales_amount": (MONEY, [None, None, None, 17.5]), "hire_fee": LINE}, without="qty unit_price")
    assert "it is not all of the revenue" in ask(shop.script(), "revenue").text


def test_what_is_due_is_no_quantity(ask):
    assert ask(FEE_NOTES, "units").status == "declined"


def test_a_column_of_json_is_no_dimension(ask):
    shop = Shop(orders={"extras": ("text", ['{"kind": "Wedding"}', '{"kind": "Party"}'])})
    assert "{" not in ask(shop.script(), "revenue for weddings").text
