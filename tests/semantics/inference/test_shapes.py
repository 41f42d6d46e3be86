"""Sales, lines and parties that only their shape and their values give away."""

import pytest

from tests.semantics.inference.test_namings import without_scripts


def table(name, columns, *rows):
    return f"CREATE TABLE {name} ({columns}); INSERT INTO {name} VALUES {', '.join(f'({row})' for row in rows)};"


def named(count):
    return [f"{n}, 'Firm {chr(65 + n % 26)}{'a' * (n // 26)}'" for n in range(1, count + 1)]


CATERING = (
    table("hosts", "id int PRIMARY KEY, host_name text", *named(50))
    + table("offerings", "id int PRIMARY KEY, offering text", "1, 'Buffet'", "2, 'Open Bar'")
    + table(
        "functions",
        "id int PRIMARY KEY, host int, covers int, held date, stage text",
        "1, 1, 40, '2026-01-05', 'settled'",
        "2, 2, 25, '2026-02-06', 'settled'",
        "3, 2, 90, '2026-02-07', 'cancelled'",
    )
    + table(
        "run_sheet",
        "function_id int REFERENCES functions, offering int, how_many int, charge_each numeric, our_cost_each numeric",
        *["1, 1, 40, 10, 4", "1, 2, 2, 50, 20", "2, 1, 25, 10, 4", "3, 1, 90, 10, 4"],
    )
    + table("fuel_log", "filled date, driver text, amount numeric", "'2026-01-05', 'Al', 999")
)
FEED_MILL = (
    table("patrons", "patron_no int PRIMARY KEY, farm text", "1, 'Oak Hill'", "2, 'Long Acre'", "3, 'Mill End'")
    + table(
        "loads",
        "scale_tkt int PRIMARY KEY, weighed_out text, patron int, tons numeric, per_ton numeric, "
        "bought_for_per_ton numeric, disc_amt numeric, trucking numeric",
        "1, '25/01/2026', 1, 2.5, 100, 60, 10.25, 30",
        "2, '26/02/2026', 2, 1, 200, 150, 0, 12",
    )
    + table("payments", "patron int, received date, amount numeric", "1, '2026-02-01', 99")
    + table("grain_bought", "day date, patron int, bushels int, per_bu numeric", "'2026-01-02', 3, 500, 4")
)
DOCKETS = table(
    "docket_book",
    "docket_no text, job_date date, account text, job_charge text, driver_pay text, paid_with text",
    "'D1', '2026-01-05', 'Acme', '$30.00', '$12.00', 'Card'",
    "'D2', '2026-01-06', 'Bolt', '$20.00', '$9.00', 'Cash'",
) + table("rate_card", "service text, per_mile numeric", "'Rush', 2")
LETS = table(
    "lets",
    "let_ref text PRIMARY KEY, guest text, date_booked date, village text, rent_before_discount numeric, discount_given numeric",
    "'L1', 'Ann', '2026-01-05', 'Looe', 500, 25.25",
    "'L2', 'Bo', '2026-01-06', 'Rock', 300, 0",
) + table("reviews", "let_ref text, stars int", "'L1', 5")
PREFIXED = table(
    "t_employer",
    "emp_id int PRIMARY KEY, emp_name text, emp_industry text",
    "1, 'Acme', 'Mining'",
    "2, 'Bolt', 'Retail'",
) + table(
    "t_booking",
    "bk_id int PRIMARY KEY, bk_date date, bk_emp_id int, bk_hrs numeric, bk_client_rate numeric, bk_service text",
    "1, '2026-01-05', 1, 1.5, 60, 'Callout'",
    "2, '2026-01-06', 2, 2, 50, 'Callout'",
)
DOORS = table(
    "doors", "door_ref text PRIMARY KEY, retailer text", "'D1', 'Maison Laine'", "'D2', 'Nord Mode'", "'D3', 'Wool Co'"
) + table(
    "orders",
    "id int, door_ref text, order_date date, nett_gbp numeric",
    "1, 'D1', '2026-01-05', 9",
    "2, 'D2', '2026-01-05', 4",
)
VET = (
    table("owners", "id int PRIMARY KEY, name text", "1, 'Ann Lee'", "2, 'Bo Ray'")
    + table("patients", "id int PRIMARY KEY, owner_id int, species text", "1, 1, 'Cat'", "2, 1, 'Dog'", "3, 2, 'Cat'")
    + table(
        "visits",
        "id int, patient_id int, seen date, fee numeric",
        *(f"{n}, {n}, '2026-01-05', {n + 3}" for n in (1, 2, 3)),
    )
)
RETURNS_OF_SALES = table(
    "ventas",
    "id_venta int PRIMARY KEY, fecha date, cantidad int, precio numeric",
    *(f"{n}, '2026-01-05', 2, 5" for n in range(9)),
) + table("devoluciones", "id_venta int, fecha date, cantidad int, importe numeric", "1, '2026-01-09', 1, 5")
INDIAN_BILLS = table(
    "invoice_head",
    "inv_id int PRIMARY KEY, inv_dat int, party text, cgst numeric, sgst numeric",
    "1, 20260105, 'Acme', 9, 9",
    "2, 20260206, 'Bolt', 4.5, 4.5",
) + table(
    "invoice_item", "inv_id int, item text, nos int, rate_per_no numeric", "1, 'Gauge', 2, 50", "2, 'Meter', 1, 50"
)
TAXED_TOTALS = table(
    "orders",
    "id int PRIMARY KEY, order_date date, total_inc_tax numeric",
    "1, '2026-01-05', 108",
    "2, '2026-01-06', 54",
) + table("order_lines", "order_id int, qty int, price numeric", "1, 2, 50", "2, 1, 50")
TILL = table(
    "till_roll",
    "rung_up text, what text, shack text, n int, eur_each numeric",
    *(
        f"'2026/01/{n % 20 + 1:02}', 'Dive {'ABCDEF'[n % 6]}', '{'NS'[n % 7 % 2]}', {n % 4 + 1}, {10 * (n % 6 + 1)}"
        for n in range(120)
    ),
)
UNNAMED_NET = table(
    "sales",
    "sale_date date, xq numeric, vat numeric, gross numeric",
    "'2026-01-05', 50, 10, 60",
    "'2026-01-06', 25, 5, 30",
)
UNNAMED_AMOUNT = table(
    "callouts",
    "day date, customer text, xq numeric, gst numeric",
    *(f"'2026-01-{n % 20 + 1:02}', 'Acme', {100 + 10 * n}, {10 + n}" for n in range(40)),
)
BUTCHER = table(
    "sales",
    "day date, kg numeric, price_kg numeric, cost_kg numeric",
    "'2026-01-05', 1.5, 10, 6",
    "'2026-01-06', 0.25, 40, 20",
)
FRENCH = table("vendeurs", "id_vendeur int PRIMARY KEY, prenom text, nom text", "1, 'Luc', 'Faure'") + table(
    "ventes", "id_vendeur int, pays text, montant numeric", "1, 'Allemagne', 7", "1, 'Espagne', 5"
)
WORK_ORDERS = table(
    "work_orders",
    "tag_no int, order_date date, client text, mount_price numeric, disc_pct int",
    "1, '2026-01-05', 'Al', 200, 10",
) + table("supply_orders", "po_no int, po_date date, vendor text, po_total numeric", "1, '2026-01-05', 'Glue Co', 999")
AD_DELIVERY = table(
    "fct_delivery",
    "day date, advertiser text, revenue_usd numeric",
    "'2026-01-05', 'Acme', 7",
    "'2026-01-06', 'Bolt', 5",
) + table("agg_revenue_monthly", "month date, revenue_usd numeric", "'2026-01-01', 12")
FEES_BEFORE_DISCOUNT = table(
    "dives",
    "day date, client text, job_type text, fee_amt numeric, discount_amt numeric",
    *(
        f"'2026-01-05', 'Al', '{('Scrub', 'Repair')[n % 5 % 2]}', {(90.5, 120.25, 77)[n % 3]}, {n % 2 * 10}"
        for n in range(60)
    ),
)
POLICIES = table(
    "policies",
    "id int, client text, sale_date date, written_premium numeric, status text",
    *[
        "1, 'Al', '2024-01-05', 5, 'Expired'",
        "2, 'Al', '2026-01-05', 7, 'In Force'",
        "3, 'Al', '2026-01-05', 90, 'Voided'",
    ],
)
SAAS = table(
    "invoices",
    "invoice_date date, team text, status text, amount numeric",
    *["'2025-01-05', 'Growth', 'Billed', 5", "'2026-01-05', 'Growth', 'Paid', 7", "'2026-01-06', 'Core', 'Billed', 3"],
)
CUSTOM_FIELDS = table(
    "opportunity", "id text, amount numeric, segment__c text", "'a', 5, 'SMB'", "'b', 7, 'Enterprise'"
)


@pytest.mark.parametrize(
    ("script", "question", "rows"),
    [
        (CATERING, "revenue and profit", [(750, 450)]),
        (CATERING, "top customer", [("Firm B", 500)]),
        (CATERING, "how many functions in February 2026", [(1,)]),
        (CATERING, "total covers", [(65,)]),
        (CATERING, "offering wise sales", [("Buffet", 650), ("Open Bar", 100)]),
        (CATERING, "February 2026 revenue minus January 2026 revenue", [(250, 500, -250, -0.5)]),
        (CATERING, "how did sales move from January to February 2026, in pounds", [(250, 500, -250, -0.5)]),
        (FEED_MILL, "revenue and cost in January 2026", [(239.75, 150)]),
        (FEED_MILL, "tons by farm", [("Oak Hill", 2.5), ("Long Acre", 1)]),
        (FEED_MILL, "how many loads", [(2,)]),
        (FEED_MILL, "total trucking", [(42,)]),
        (DOCKETS, "average job value", [(25,)]),
        (DOCKETS, "total driver pay", [(21,)]),
        (DOCKETS, "top payment method by revenue", [("Card", 30)]),
        (DOCKETS, "what have we charged Acme", [(30,)]),
        (DOCKETS, "customers with over $25 in purchases", [("Acme", 30)]),
        (LETS, "how many bookings", [(2,)]),
        (LETS, "Looe or Rock: revenue for each on bookings in 2026", [("Looe", 474.75), ("Rock", 300)]),
        (PREFIXED, "revenue by industry", [("Retail", 100), ("Mining", 90)]),
        (PREFIXED, "total hours", [(3.5,)]),
        (PREFIXED, "how many callouts", [(2,)]),
        (DOORS, "top customer", [("Maison Laine", 9)]),
        (VET, "top customer", [("Ann Lee", 9)]),
        (RETURNS_OF_SALES, "revenue and units", [(90, 18)]),
        (RETURNS_OF_SALES, "the value of returns", [(5,)]),
        (INDIAN_BILLS, "revenue in January 2026", [(100,)]),
        (INDIAN_BILLS, "total GST", [(27,)]),
        (TAXED_TOTALS, "revenue before tax", [(150,)]),
        (TILL, "top product by revenue", [("Dive F", 3600)]),
        (UNNAMED_NET, "total revenue", [(75,)]),
        (UNNAMED_AMOUNT, "total revenue", [(11800,)]),
        (BUTCHER, "revenue, weight and cost", [(25, 1.75, 14)]),
        (FRENCH, "sales by rep in Germany", [("Luc Faure", 7)]),
        (WORK_ORDERS, "total revenue", [(180,)]),
        (AD_DELIVERY, "top advertiser", [("Acme", 7)]),
        (FEES_BEFORE_DISCOUNT, "total revenue", [(5455,)]),
        (FEES_BEFORE_DISCOUNT, "how many repairs did we do", [(24,)]),
        (POLICIES, "total written premium", [(12,)]),
        (SAAS, "what have we billed in January 2026", [(10,)]),
        (SAAS, "January 2026 against January 2025, revenue growth in %", [(10, 5, 5, 1)]),
        (SAAS, "revenue for the Growth team", [(12,)]),
        (CUSTOM_FIELDS, "top segment", [("Enterprise", 7)]),
    ],
    ids=without_scripts,
)
def test_it_is_answered(rows_of, script, question, rows):
    assert rows_of(script, question) == rows


UNKNOWN_PRICE = (
    table("products", "id int PRIMARY KEY, name text, price numeric", "1, 'Gauge', 350")
    + table("orders", "id int PRIMARY KEY, order_date date", "1, '2026-01-05'")
    + table(
        "order_lines",
        "order_id int, product_id int, qty int, xq numeric",
        *(f"1, 1, 2, {300.5 + n % 15}" for n in range(30)),
    )
)
COSTS_ONLY = table("workshop", "day date, fault text, amount numeric", "'2026-01-05', 'Leak', 60") + table(
    "notes", "note text", "'a'"
)


@pytest.mark.parametrize(
    ("script", "question"),
    [
        (CATERING, "revenue by covers"),
        (UNKNOWN_PRICE, "total revenue"),
        (COSTS_ONLY, "total revenue"),
        (FEED_MILL, "what yield did farms get"),
    ],
    ids=without_scripts,
)
def test_it_is_declined(create, analyst_on, script, question):
    assert analyst_on(create(script)).ask(question).status == "declined"


@pytest.mark.parametrize(
    "script",
    [
        table(
            "sales",
            "qty int, price numeric, xq numeric",
            *(f"2, {50 + n}, {(50 + n) / 5 * (n % 2)}" for n in range(60)),
        ),
        table("sales", "xq numeric, day_rate numeric", "1.5, 100", "2.25, 80"),
        table("sales", "fee numeric, discount_amt numeric", "90, 12.5", "80, 0"),
    ],
    ids=["round shares of the price", "what a rate may be for", "a discount beside a fee"],
)
def test_an_unknown_column_that_may_change_the_revenue_is_asked_about(create, analyst_on, script):
    assert analyst_on(create(script)).ask("total revenue").status == "clarify"


def test_with_no_id_an_email_tells_two_customers_of_one_name_apart(rows_of):
    people = ["Ann Lee", "Bo Kim", "Cy Roe", "Di Fox"]
    rows = [f"'2026-01-0{n}', '{name}', 'p{n}@example.com', {n}" for n, name in enumerate(people, 1)]
    rows += ["'2026-01-06', 'Ann Lee', 'P1@example.com ', 20", "'2026-01-07', 'Ann Lee', 'lee@example.org', 50"]
    script = table("sales", "sale_date date, customer_name text, email text, amount int", *rows)
    assert rows_of(script, "top 2 customers") == [("Ann Lee", 50), ("Ann Lee", 21)]
