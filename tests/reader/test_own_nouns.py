"""Questions that name what a business sells, or its documents, on databases with no semantic file."""

import pytest

from tests.support.tables import table

THEATRE = (
    table("patrons", "id int PRIMARY KEY, name text", "1, 'Ida Roe'", "2, 'Tom Fry'")
    + table("bookings", "id int PRIMARY KEY, patron_id int, booked_on date, status text", "1, 1, '2025-01-05', 'Booked'", "2, 2, '2025-02-07', 'Attended'")
    + table("tickets", "id int PRIMARY KEY, booking_id int, price int", "1, 1, 10", "2, 1, 20", "3, 2, 40")
)  # fmt: skip
HOTEL = (
    table("room_types", "id int PRIMARY KEY, description text, rack_rate int", "1, 'Single', 80", "2, 'Suite', 200")
    + table("reservations", "id int PRIMARY KEY, room_type_id int, check_in_date date, nights int, nightly_rate int", "1, 1, '2025-01-05', 2, 80", "2, 2, '2025-02-07', 1, 140")
)  # fmt: skip
LEDGER = table(
    "sales_history", "tran_type text, tran_no text, tran_date date, customer text, field_rep text, item text, style text, amount int",
    "'INVOICE', 'A1', '2025-01-05', 'Acme', 'Ida Roe', 'Night Flying', 'Pale', 10",
    "'INVOICE', 'A2', '2025-01-07', 'Bolt', 'Tom Fry', 'Window Washing', 'Dark', 20",
    "'CREDIT', 'C1', '2025-01-09', 'Cork', 'Eva Orr', 'Window Washing', 'Dark', -4",
)  # fmt: skip
PLANS = (
    table("plans", "id int PRIMARY KEY, nickname text, price int", "1, 'Team', 5", "2, 'Starter', 2")
    + table("sales", "id int PRIMARY KEY, plan_id int, sale_date date, seats int, amount int", "1, 1, '2025-01-05', 3, 15", "2, 2, '2025-01-09', 4, 8")
)  # fmt: skip
PETS = (
    table("owners", "id int PRIMARY KEY, name text", "1, 'Ida Roe'", "2, 'Tom Fry'")
    + table("pets", "id int PRIMARY KEY, owner_id int, name text", "1, 1, 'Rex'", "2, 2, 'Rex'", "3, 2, 'Tib'")
    + table("visits", "id int PRIMARY KEY, pet_id int, visit_date date, amount int", *(f"{n}, {n}, '2025-01-0{n + 1}', 5" for n in (1, 2, 3)))
)  # fmt: skip
TIMESHEETS = (
    table("placements", "id int PRIMARY KEY, client text, bill_rate int, pay_rate int", "1, 'Acme', 30, 20", "2, 'Bolt', 50, 35")
    + table("timesheets", "id int PRIMARY KEY, placement_id int, week_ending date, hours int", "1, 1, '2025-01-10', 10", "2, 2, '2025-01-17', 2")
)  # fmt: skip
CAR_HIRE = table("rental_agreements", "agreement_no text, pickup_date date, rental_days int, daily_rate int", "'R1', '2025-01-05', 3, 40", "'R2', '2025-01-09', 4, 50")  # fmt: skip
VARIANTS = (
    table("product", "id int PRIMARY KEY, title text", "1, 'Cord Trousers'")
    + table("product_variant", "id int PRIMARY KEY, product_id int, size text", "7, 1, 'Large'", "8, 1, 'Small'")
    + table("sales_report", "id int PRIMARY KEY, variant_id int, sale_date date, amount int", "1, 7, '2025-01-05', 9", "2, 8, '2025-01-07', 4")
)  # fmt: skip

TAKEAWAY = (
    table("menu_items", "id int PRIMARY KEY, name text, section text, eq_class text, beverage_type text", "1, 'Chef Knife', 'Bar', 'Power', 'Energy'", "2, 'Tea', 'Rice', 'Aerial', 'Soda'")
    + table("appointments", "id int PRIMARY KEY, menu_item_id int, customer text, sale_date date, fulfillment text, ship_method text, license text, pay_mode text, qty int, amount int, delivery_fee int", "1, 1, 'Acme', '2025-01-05', 'Pickup', 'Next Day', 'Personal', 'M-Pesa', 2, 9, 0", "2, 2, 'Bolt', '2025-01-07', 'Delivery', 'Express', 'Extended', 'Cash', 1, 4, 3")
)  # fmt: skip

SURVEYS = (
    table("law_firms", "id int PRIMARY KEY, name text, main_crop text", "1, 'Acme', 'Rice'", "2, 'Bolt', 'Oats'")
    + table("jobs", "id int PRIMARY KEY, law_firm_id int, customer text, job_date date, status text, job_kind text, sales_team text, area text, initials text, qty_cu_yd int, net_fee_cad int, dealer_discount_amount int", "1, 1, 'Dr. Ida Roe', '2025-01-05', 'Billed', 'Repair', 'Oak', 'Bar', 'DR', 2, 9, 1", "2, 2, 'Tom Fry', '2025-02-07', 'Received', 'Tuning', 'Ash', 'Deck', 'AB', 1, 4, 3")
)  # fmt: skip

DISCOUNTED = table(
    "orders", "order_id int PRIMARY KEY, order_date date, product text, qty int, unit_price int, discount_amount int",
    "1, '2025-01-05', 'Kayak', 1, 100, 5", "2, '2025-01-07', 'Canoe', 1, 40, 2", "3, '2025-02-07', 'Canoe', 1, 30, 0",
)  # fmt: skip
CLEANERS = (
    table("customers", "id int PRIMARY KEY, name text, county text, lead_source text", "1, 'Acme', 'Lane', 'Yelp'", "2, 'Bolt', 'Benton', 'Radio'")
    + table("invoices", "id int PRIMARY KEY, customer_id int, invoice_date date, afterhours text, occasion text", "1, 1, '2025-01-05', 'yes', 'Wedding'", "2, 2, '2025-02-07', 'no', 'Funeral'")
    + table("invoice_lines", "invoice_id int, product text, garment text, qty int, amount int, material_cost int, labor_cost int", "1, 'Earrings', 'Shirt', 5, 90, 1, 20", "2, 'Press', 'Coat', 1, 40, 2, 10")
)  # fmt: skip


@pytest.mark.parametrize(
    ("script", "question", "numbers"),
    [
        (CLEANERS, "How many shirts came through in 2025?", [5]),
        (CLEANERS, "show me the customers billed in 2025", [90, 40]),
        (CLEANERS, "revenue brought in by Acme and by Bolt", [90, 40]),
        (CLEANERS, "shirts ordered in 2025", [5]),
        (CLEANERS, "How many accounts in Lane county ordered in 2025?", [1]),
        (CLEANERS, "Sales from customers who came through Yelp", [90]),
        (CLEANERS, "revenue from after hours invoices", [90]),
        (CLEANERS, "profit after materials and labor", [97]),
        (CLEANERS, "earings revenue", [90]),
        (CLEANERS, "revenue by ocassion", [90, 40]),
        (CLEANERS, "invoice volume in 2025", [2]),
        (CLEANERS, "What did Acme's invoices bring in?", [90]),
        (CLEANERS, "How many weddings did we cater?", [1]),
        (THEATRE, "How many patrons bought tickets in 2025?", [2]),
        (SURVEYS, "Which customer received the most in discounts?", [3]),
        (SURVEYS, "cubic yards billed in 2025", [3]),
        (SURVEYS, "yards sold in 2025", [3]),
        (SURVEYS, "How many jobs did Dr. Roe send us?", [1]),
        (SURVEYS, "Top 2 law firms by fees", [9, 4]),
        (SURVEYS, "revenue in Canadian dollars", [13]),
        (SURVEYS, "revenue by kind of job", [9, 4]),
        (SURVEYS, "Which crop type gave us the most revenue?", [9]),
        (SURVEYS, "Which sales team had the most orders in January 2025?", [1]),
        (SURVEYS, "How many sales did we make in 2025? Just the count", [2]),
        (SURVEYS, "Orders in February 2025 compared with January 2025, how many each?", [1, 1]),
        (SURVEYS, "Were January 2025 or February 2025 sales higher?", [9, 4]),
        (SURVEYS, "Oak and Ash revenue compared, in 2025", [9, 4]),
        (SURVEYS, "bar sales in 2025", [9]),
        (SURVEYS, "average charge per visit", [6.5]),
        (SURVEYS, "average repair fee", [9]),
        (LEDGER, "invoice count in 2025", [2]),
        (TAKEAWAY, "revenue for pickup vs delivery", [9, 4]),
        (TAKEAWAY, "Number of Next Day orders in 2025", [1]),
        (TAKEAWAY, "How many orders used Express shipping in 2025?", [1]),
        (TAKEAWAY, "revenue by menu section", [9, 4]),
        (TAKEAWAY, "Which equipment class earned the least?", [4]),
        (TAKEAWAY, "revenue from energy drinks", [9]),
        (TAKEAWAY, "revenue by licence", [9, 4]),
        (TAKEAWAY, "# of appts in 2025", [2]),
        (TAKEAWAY, "revenue paid by mpesa", [9]),
        (TAKEAWAY, "How many chef knives did we sell?", [2]),
        (TAKEAWAY, "What has Acme spent on appointments?", [9]),
        (TAKEAWAY, "customers served in 2025", [2]),
        (TAKEAWAY, "How much work have we billed Acme?", [9]),
        (TAKEAWAY, "How many customers sent in work in 2025?", [2]),
        (TAKEAWAY, "Which product delivered the most revenue?", [9]),
        (TAKEAWAY, "Typical order: what was the average value?", [6.5]),
        (LEDGER, "average invoice in 2025", [15]),
        (THEATRE, "How many tickets did we sell?", [3]),
        (THEATRE, "ticket income in 2025", [70]),
        (THEATRE, "How many patrons booked with us in 2025?", [2]),
        (THEATRE, "revenue from booked orders", [30]),
        (HOTEL, "room revenue in 2025", [300]),
        (HOTEL, "average booking value", [150]),
        (LEDGER, "How many invoices did we raise in 2025, not counting credit notes?", [2]),
        (LEDGER, "invoices issued in January 2025", [2]),
        (LEDGER, "How many customers did we invoice in 2025?", [2]),
        (LEDGER, "revenue for rep Tom Fry", [20]),
        (LEDGER, "How much have we billed to Acme?", [10]),
        (LEDGER, "How many customers used window washing?", [1]),
        (PLANS, "How many seats did we sell on the Team plan?", [3]),
        (PETS, "How many different pets did we see in 2025?", [3]),
        (PETS, "How many owners brought a pet in 2025?", [2]),
        (TIMESHEETS, "profit", [130]),
        (CAR_HIRE, "number of rentals", [2]),
        (CAR_HIRE, "rental days in 2025", [7]),
        (VARIANTS, "revenue by size", [9, 4]),
        (DISCOUNTED, "How much did we knock off for Kayak?", [5]),
        (DISCOUNTED, "how much did we give away in January 2025", [7]),
        (THEATRE, "monthly booking numbers from January to February 2025", [1, 1]),
        (DISCOUNTED, "Kayak or Canoe: compare their revenue in 2025", [95, 68]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 70 else "",
)
def test_it_is_answered(create_on, analyst_on, script, question, numbers):
    answer = analyst_on(create_on("sqlite", script)).ask(question)
    assert answer.status == "answered", answer.text
    rows = answer.results[-1].rows
    assert [next(value for value in row if not isinstance(value, str)) for row in rows] == numbers


@pytest.mark.parametrize(
    ("script", "question"),
    [
        (HOTEL, "bar revenue in 2025"),
        (LEDGER, "flying revenue"),
        (DISCOUNTED, "how many units did we give away"),
        (LEDGER, "revenue, not counting credit notes"),
    ],
    ids=lambda value: value if len(value) < 70 else "",
)
def test_a_word_that_may_narrow_it_is_not_dropped(create_on, analyst_on, script, question):
    assert analyst_on(create_on("sqlite", script)).ask(question).status == "declined"


@pytest.mark.parametrize(
    "question", ["How many units of teak went out?", "profit after materials", "top 3 teas", "revenue from shirt books"]
)
def test_what_only_looks_like_a_known_phrase_is_declined(create_on, analyst_on, question):
    assert analyst_on(create_on("sqlite", CLEANERS)).ask(question).status == "declined"


def test_those_invoiced_are_not_counted_in_units(create_on, analyst_on):
    script = table("flocks", "flock_id int PRIMARY KEY, farm text", "1, 'Hill End'", "2, 'Low Fold'") + table(
        "invoices",
        "invoice_no int PRIMARY KEY, invoice_date date, flock_id int, qty int, total int",
        "1, '2025-01-05', 1, 30, 90",
        "2, '2025-01-07', 2, 12, 40",
    )
    answer = analyst_on(create_on("sqlite", script)).ask("How many farms have we invoiced in 2025?")
    assert answer.text.startswith("Do you mean")
