"""The habits of tills, ledgers, CRMs and hand-kept sheets, each of which could pass for a plainer thing."""

import re

import pytest

from tests.support.tables import table

CLIENTS = table("clients", "id int PRIMARY KEY, name text", "1, 'Ida Roe'", "2, 'Tom Fry'")


def keeping_capitals(script):
    """PostgreSQL would fold AmtBilled to one word."""
    return re.sub(
        r"""'[^']*'|"[^"]*"|(\b(?=\w*[a-z])(?=\w*[A-Z])\w+)""", lambda m: f'"{m[1]}"' if m[1] else m[0], script
    )


def sales(columns, *rows, name="sales"):
    return table(name, f"sale_date date, {columns}", *(f"'2025-01-05', {row}" for row in rows))


HUBSPOT = table(
    "deal", "deal_id int, deal_pipeline_stage_id text, property_amount int, property_closedate date",
    "1, 'closedwon', 100, '2025-01-05'", "2, 'closedlost', 40, '2025-01-06'", "3, 'contractsent', 7, '2025-01-07'",
)  # fmt: skip
STAGES = table(
    "deal_pipeline_stage", "stage_id text, label text",
    "'closedwon', 'Closed Won'", "'closedlost', 'Closed Lost'", "'contractsent', 'Contract Sent'",
)  # fmt: skip
PIPEDRIVE = table(
    "deals", "id int PRIMARY KEY, stage text, status text, value int, add_time date, won_time date",
    "1, 'Proposal', 'won', 100, '2024-11-05', '2025-01-05'", "2, 'Contract', 'won', 20, '2024-11-05', '2025-01-09'", "3, 'Contract', 'lost', 7, '2025-01-02', NULL",
)  # fmt: skip
STORAGE = CLIENTS + table(
    "Charges", "ChargeID int PRIMARY KEY, ClientID int, sChgDesc text, dChgDate text, dcAmt int, dcDiscount int, dDeleted text",
    *(f"{n}, 1, 'Rent', '2025-01-05', 100, 0, NULL" for n in range(3)), *(f"{n}, 2, 'Late Fee', '2025-01-05', 9, 0, '2025-02-0{n}'" for n in range(3, 8)),
)  # fmt: skip
ACCOUNT_BOOK = CLIENTS + table(
    "ledger", "entry_id int PRIMARY KEY, client_id int, entry_date date, entry_type text, amount int, voided int",
    "1, 1, '2025-01-05', 'CHARGE', 168, 0", "2, 1, '2025-01-09', 'PAYMENT', -168, 0", "3, 2, '2025-01-09', 'CHARGE', 50, 1",
)  # fmt: skip
STOCK_MOVES = CLIENTS + table(
    "StockMoves", "MoveID int PRIMARY KEY, MoveDate date, MoveType text, QtyIn int, QtyOut int, UnitValue int",
    "1, '2025-01-05', 'SALE', 0, 2, 40", "2, '2025-01-06', 'PURCHASE', 8, 0, 25", "3, '2025-01-07', 'SALE', 0, 1, 30",
)  # fmt: skip
HANDSETS = table(
    "handsets", "imei text, bought_on date, bought_for int, sold_on date, sold_for int",
    "'A', '2024-11-05', 40, '2025-01-05', 90", "'B', '2025-01-02', 30, NULL, NULL",
)  # fmt: skip
MONGO = table("orders", "_id text PRIMARY KEY, placedAt date, status text", "'a1', '2025-01-05', 'shipped'", "'b2', '2025-01-06', 'cancelled'") + table(
    "orders_items", "parent_id text, sku text, qty int, unitPrice int", "'a1', 'X', 2, 9", "'a1', 'Y', 1, 7", "'b2', 'X', 1, 9"
)  # fmt: skip
TEE_TIMES = table("DimDate", "DateKey int PRIMARY KEY, CalendarDate date", "20250105, '2025-01-05'") + table(
    "FactTeeTime", "TeeTimeKey int PRIMARY KEY, PlayDateKey int REFERENCES DimDate (DateKey), GolferKey int, GreenFeeRevenue int, CartRevenue int, SalesTax int, CancelledFlag text",
    *(f"{n}, 20250105, 1, {48 * (1 + n % 2)}, {18 * (n % 3)}, 3, '{'NY'[n >= 60]}'" for n in range(66)),
) + table("DimCustomer", "GolferKey int PRIMARY KEY, Name text", "1, 'Ida Roe'", "2, 'Tom Fry'")  # fmt: skip
LESSONS = CLIENTS + table("tbl_lesson_status", "st_id int PRIMARY KEY, st_name text", "1, 'Done'", "2, 'Cancelled'") + table(
    "tbl_lesson", "les_id int PRIMARY KEY, les_client int, les_date date, les_fee int, les_status int", "1, 1, '2025-01-05', 36, 1", "2, 2, '2025-01-05', 33, 2"
)  # fmt: skip
MOVES = table(
    "moves", "job_ref text, customer_name text, move_date date, service_charge int, discount int, job_cost int",
    *(f"'MV-{n}', 'Ida Roe', '2025-01-05', {500 + 100 * (n % 3)}, {(50 + 10 * (n % 3)) * (n % 2)}, 200" for n in range(60)),
)  # fmt: skip
DENTIST = (
    table("procedurecode", "CodeNum int PRIMARY KEY, Descript text, StdFee int", "1, 'Exam', 60", "2, 'Crown', 900")
    + table("patient", "PatNum int PRIMARY KEY, LName text, FName text", "1, 'Roe', 'Ida'")
    + table("payment", "PayNum int PRIMARY KEY, PatNum int, PayDate date, PayAmt int", "1, 1, '2025-01-05', 60", "2, 1, '2025-01-09', 60")
    + table("procedurelog", "ProcNum int PRIMARY KEY, PatNum int, CodeNum int, ProcDate date, ProcFee int, DiscountAmt int", *(f"{n}, 1, {1 + n // 5}, '2025-01-05', {(60, 900)[n // 5]}, 0" for n in range(6)))
)  # fmt: skip
NETSUITE = table("employee", "internalid int PRIMARY KEY, entityid text, title text", "1, 'Ida Roe', 'Account Manager'", "2, 'Tom Fry', 'Account Manager'") + table(
    "salesorder", "internalid int PRIMARY KEY, trandate date, salesrep int, total int", "1, '2025-01-05', 1, 70", "2, '2025-01-05', 2, 30"
)  # fmt: skip
POSTED = sales("postage real, ototal real", *(f"3.95, {10 + n}.95" for n in range(3, 33)), name="orders")
CARRIED_APART = sales("postage real, ototal real", *(f"3.95, {10 + n}" for n in range(3, 33)), name="orders")


@pytest.mark.parametrize(
    ("script", "question", "figure"),
    [
        (HUBSPOT, "revenue", 100),
        (HUBSPOT + STAGES, "revenue", 100),
        (PIPEDRIVE, "revenue in 2025", 120),
        (STORAGE, "revenue", 300),
        (ACCOUNT_BOOK, "revenue", 168),
        (STOCK_MOVES, "revenue", 110),
        (HANDSETS, "profit in 2025", 50),
        (MONGO, "revenue in 2025", 25),
        (TEE_TIMES, "revenue in 2025", 5400),
        (LESSONS, "revenue", 36),
        (MOVES, "revenue", 34200),
        (DENTIST, "which procedure earned the least", 300),
        (NETSUITE, "revenue for Tom Fry", 30),
        (POSTED, "revenue", 735),
        (CARRIED_APART, "revenue", 825),
        (sales("qty int, line_pence int", "2, 450", "1, 300"), "revenue", 7.5),
        (sales("cases int, weight_lb int, price_per_lb int", "2, 18, 10", "1, 11, 3"), "revenue", 213),
        (sales("cases_sold int, frontline_case_price int, disc_per_case int", "2, 100, 10", "5, 60, 0"), "revenue", 480),
        (sales("qty int, list_each int, sell_each int", "2, 100, 90", "1, 60, 70"), "revenue", 250),
        (sales('Hrs int, "Rate/hr" int', "2, 45", "1, 48"), "revenue", 138),
        (sales("minutes int, hourly_rate int", "90, 100", "30, 80"), "revenue", 190),
        (sales("terp text, hrs int, client_rate int, terp_rate int", "'Ida', 2, 95, 45", "'Tom', 1, 80, 40"), "revenue", 270),
        (sales("hours int, bill_rate int, pay_rate int, bill_amt int, labor_cost int", "10, 30, 20, 300, 220", "5, 30, 20, 150, 110"), "profit", 120),
        (sales("AmtBilled int, AmtReceived int", "900, 0", "400, 400"), "revenue", 1300),
        (sales("nights int, nightly_rate int, extras_charge int", "2, 40, 25", "1, 50, 0"), "revenue", 155),
        (sales("selling_price int, dmv_fees int", "21000, 285", "9000, 285"), "revenue", 30000),
        (sales("appointments int, revenue int", "12, 500", "9, 300"), "how many appointments", 21),
    ],
    ids=lambda value: "-".join(value.split()[2:6]) if str(value).startswith("CREATE") else None,
)  # fmt: skip
def test_it_is_answered(rows_of, script, question, figure):
    script = keeping_capitals(script)
    assert [row[-1] for row in rows_of(script, question)] == [pytest.approx(figure)]


def test_payments_do_not_stand_in_for_work_that_was_billed(ask):
    work = table("visits", "id int PRIMARY KEY, client_id int, visit_date date, xq real", *(f"{n}, 1, '2025-01-05', {n + 20}.37" for n in range(5)))  # fmt: skip
    paid = table("payments", "id int PRIMARY KEY, client_id int, payment_date date, amount int", "1, 1, '2025-01-09', 50")  # fmt: skip
    assert ask(CLIENTS + paid).status == "answered"
    assert "holds payments" in ask(CLIENTS + paid + work).text


def test_supplies_that_were_bought_are_no_sales(ask):
    assert ask(CLIENTS + sales("mill text, amount int", "'Camas', 378", name="flour_purchases")).status == "declined"


def test_a_large_table_whose_key_is_hidden_is_read(create_on, analyst_on):
    rows = (f"{n}, '2025-01-05', 2" for n in range(2500))
    script = table("sales", "session_key integer PRIMARY KEY, sale_date date, amount int", *rows)
    assert analyst_on(create_on("sqlite", script)).ask("revenue").results[-1].rows[0][-1] == 5000


@pytest.mark.parametrize("day", [20250105, 1736078400])
def test_a_date_as_a_number_may_be_an_empty_text(create_on, analyst_on, day):
    script = table("sales", "sale_date int, amount int", f"{day}, 5", f"{day}, 2", "'', 4")
    assert analyst_on(create_on("sqlite", script)).ask("revenue in 2025").results[-1].rows[0][-1] == 7
