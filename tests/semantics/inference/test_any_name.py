"""Sales are found, joined and dated where no table has a usual name."""

import pytest

from tests.support.tables import table

MEMBERS = table("members", "id int PRIMARY KEY, name text", "1, 'Ida Roe'", "2, 'Tom Fry'")
TAPROOM = (
    MEMBERS
    + table("tabs", "id int PRIMARY KEY, member_id int, created_at date", "1, 1, '2025-01-05'", "2, 2, '2025-02-07'")
    + table("pours", "id int PRIMARY KEY, tab_id int, quantity int, unit_price int", "1, 1, 2, 9", "2, 1, 1, 7", "3, 2, 1, 8")
)  # fmt: skip
MAGAZINE = (
    table("advertisers", "advertiser_id int PRIMARY KEY, company text", "1, 'Acme'")
    + table("issues", "issue_id int PRIMARY KEY, issue_name text, publish_date date", "1, 'Winter', '2025-01-05'", "2, 'Spring', '2025-04-01'")
    + table("insertions", "id int PRIMARY KEY, issue_id int, advertiser_id int, rate_card int, discount_amt int", "1, 1, 1, 900, 100", "2, 2, 1, 500, 0")
)  # fmt: skip
STOCK_BOOK = table(
    "stock_book", "tag text, bought_for int, status text, date_sold date, sold_price int",
    "'T1', 40, 'Sold', '2025-01-05', 90", "'T2', 30, 'In Stock', NULL, NULL", "'T3', 10, 'Sold', '2025-02-07', 25",
) + table("wanted", "name text", "'Ida Roe'")  # fmt: skip
STOCK_LEDGER = MEMBERS + table(
    "stock_ledger", "entry_date date, entry_type text, member_id int, bags int, value int",
    "'2025-01-05', 'SALE', 1, 2, 20", "'2025-01-06', 'PRODUCTION', NULL, 50, 400", "'2025-01-07', 'SALE', 2, 1, 11",
)  # fmt: skip
CREDITS = MEMBERS + table("credit_purchases", "id int PRIMARY KEY, member_id int, purchased_at date, amount_usd int", "1, 1, '2025-01-05', 39")  # fmt: skip
BY_NUMBER = (
    table("order_hed", "company text, order_num int, order_date date", "'P1', 1, '2025-01-05'", "'P1', 2, '2025-02-07'")
    + table("order_dtl", "company text, order_num int, order_qty int, unit_price int", "'P1', 1, 2, 9", "'P1', 1, 1, 7", "'P1', 2, 1, 8")
)  # fmt: skip
COUPONS = (
    table("coupons", "code text PRIMARY KEY, percent_off int", "'TRADE10', 10", "'LOYAL5', 5")
    + table("orders", "id int PRIMARY KEY, order_date date, customer_email text, coupon_code text, total int", *(f"{n}, '2025-01-05', 'n{n % 4}@example.com', {(repr('TRADE10'), repr('LOYAL5'), 'NULL')[n % 3]}, 10" for n in range(9)))
)  # fmt: skip
COURSES = (
    table("courses", "course_id int PRIMARY KEY, course_title text, price_per_delegate int", "1, 'Banksman', 100")
    + table("course_bookings", "booking_id int PRIMARY KEY, course_id int, booked_date date, delegates int, price_each int", "1, 1, '2025-01-05', 2, 90", "2, 1, '2025-01-09', 3, 100")
)  # fmt: skip
EXPORT = table(
    "orders_export", '"Name" text, "Created at" date, "Subtotal" real, "Discount Amount" real, "Total" real, "Lineitem quantity" int, "Lineitem name" text, "Lineitem price" real',
    *(row for n in range(1, 6) for row in (f"'#{n}', '2025-01-0{n}', {40 - 4 * n}, {4 * n}, {45 - 4 * n}, 1, 'Lip Oil', 10", f"'#{n}', '2025-01-0{n}', NULL, NULL, NULL, 2, 'Clay Mask', 15")),
)  # fmt: skip
FAHRSCHULE = (
    table("fahrlehrer", "id int PRIMARY KEY, name text", "1, 'Ida Roe'")
    + table("rechnungen", "id int PRIMARY KEY, fahrlehrer_id int, datum date, netto int", "1, 1, '2025-01-05', 60")
)  # fmt: skip
DINER = (
    table("menu", "product_id int, product_name text, price int", "1, 'Sushi', 10", "2, 'Ramen', 12")
    + table("members", "customer_id text, join_date date", "'A', '2025-01-07'", "'B', '2025-01-09'")
    + table("sales", "customer_id text, order_date date, product_id int", "'A', '2025-01-05', 1", "'B', '2025-01-06', 2", "'C', '2025-01-06', 2", "'C', '2025-01-08', 2")
)  # fmt: skip
LAW = (
    table("contacts", "id int PRIMARY KEY, name text", "1, 'Ida Roe'", "2, 'Tom Fry'")
    + table("matters", "id int PRIMARY KEY, client_id int, practice_area text", "1, 1, 'Wills'", "2, 2, 'Wills'")
    + table("bills", "id int PRIMARY KEY, matter_id int, issued_at date, total int", "1, 1, '2025-01-05', 50", "2, 2, '2025-01-09', 30")
)  # fmt: skip


@pytest.mark.parametrize(
    ("script", "question", "figure"),
    [
        (TAPROOM, "revenue in January 2025", 25),
        (MAGAZINE, "revenue in January 2025", 800),
        (STOCK_BOOK, "profit in January 2025", 50),
        (STOCK_LEDGER, "revenue", 31),
        (CREDITS, "revenue", 39),
        (BY_NUMBER, "revenue in January 2025", 25),
        (COUPONS, "how many orders used TRADE10", 3),
        (COUPONS, "how many unique customers", 4),
        (COURSES, "how many bookings", 2),
        (EXPORT, "revenue", 140),
        (EXPORT, "revenue for Lip Oil", 35),
        (EXPORT, "discounts", 60),
        (DINER, "revenue", 46),
        (DINER, "top customer", 24),
        (LAW, "top client", 50),
        (FAHRSCHULE, "revenue per instructor", 60),
    ],
    ids=lambda value: value.split()[2] if str(value).startswith("CREATE") else None,
)
def test_it_is_answered(rows_of, script, question, figure):
    assert [row[-1] for row in rows_of(script, question)] == [figure]


def test_priced_rows_with_no_buyer_are_no_sales(ask):
    outgoings = table("outgoings", "paid_on date, what text, amount int", "'2025-01-05', 'Rent', 900")
    assert ask(outgoings + MEMBERS).status == "declined"
