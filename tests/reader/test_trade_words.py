"""A trade's words mean what its schema shows, and nothing where it shows nothing."""

import pytest

from tests.support.tables import table

HIRES = table(
    "rental_agreements",
    "agreement_no int PRIMARY KEY, booking_date date, customer text, vehicle_class text, guest_home_state text, key_account_manager text, paid text, rental_days int, extras_charge int, discount int, amount int",
    "1, '2024-03-05', 'Acme', 'SUV', 'Ohio', 'Ida Roe', 'Y', 3, 10, 0, 100",
    "2, '2024-04-09', 'Bolt', 'Van', 'Utah', 'Ida Roe', 'N', 4, 0, 12, 200",
    "3, '2025-01-09', 'Acme', 'SUV', 'Ohio', 'Tom Fry', 'Y', 8, 5, 0, 400",
    "4, '2025-02-11', 'Cork', 'Van', 'Ohio', 'Tom Fry', 'Y', 1, 0, 0, 50",
)
STAYS = table(
    "reservations", "id int PRIMARY KEY, check_in date, guest text, nights int, nightly_rate int",
    "1, '2025-01-05', 'Ida Roe', 2, 80", "2, '2025-01-09', 'Tom Fry', 5, 100", "3, '2025-02-07', 'Ida Roe', 2, 90",
)  # fmt: skip
FLORIST = (
    table("bouquets", "id int PRIMARY KEY, name text, price int", "1, 'Sunrise', 30", "2, 'Meadow', 20")
    + table("orders", "id int PRIMARY KEY, bouquet_id int, order_date date, delivery_method text, quantity int, unit_price int, delivery_fee int", "1, 1, '2025-01-05', 'Home', 2, 30, 5", "2, 2, '2025-01-09', 'Pickup', 1, 20, 0")
)  # fmt: skip
CLEANER = (
    table("treatments", "id int PRIMARY KEY, name text, price int", "1, 'Hand Wash', 3")
    + table("rug_orders", "id int PRIMARY KEY, treatment_id int, order_date date, qty_sq_ft int, amount int", "1, 1, '2025-01-05', 40, 120")
)  # fmt: skip


def located(*cities):
    return table("sales", "sale_date date, city text, amount int", *(f"'2025-01-05', '{city}', 10" for city in cities))


@pytest.fixture
def ask(create_on, analyst_on):
    return lambda script, question: analyst_on(create_on("sqlite", script)).ask(question)


@pytest.mark.parametrize(
    ("script", "question", "figures"),
    [
        (HIRES, "hire revenue in 2024", [300]),
        (HIRES, "total rental days in 2025", [9]),
        (HIRES, "average rental length in days", [4]),
        (HIRES, "average number of days by vehicle class", [5.5, 2.5]),
        (HIRES, "revenue by home state", [550, 200]),
        (HIRES, "revenue by KAM", [450, 300]),
        (HIRES, "extras revenue", [15]),
        (HIRES, "what did we make from extras", [15]),
        (HIRES, "revenue that is still unpaid", [200]),
        (HIRES, "how many rentals had a discount", [1]),
        (HIRES, "what percent of rentals had a discount", [0.25]),
        (HIRES, "what do we earn per rental on average", [187.5]),
        (HIRES, "how many customers ordered in 2024 but not in 2025", [1]),
        (HIRES, "how many customers placed their first order in 2025", [1]),
        (HIRES, "Ohio in 2025", [450]),
        (STAYS, "average length of stay", [3]),
        (STAYS, "revenue from January 2025 check-ins", [660]),
        (STAYS, "how many reservations arrived in January 2025", [2]),
        (FLORIST, "how many flowers did we sell", [3]),
        (FLORIST, "what % of orders were home delivery", [0.5]),
        (located("Utrecht", "Amsterdam", "Zeist"), "revenue in euros", [30]),
        (located("Durban", "Cape Town"), "revenue in rand", [20]),
        (table("sales", "sale_date date, amount_kes int", "'2025-01-05', 7"), "revenue in KES", [7]),
    ],
    ids=lambda value: value.split()[2] if str(value).startswith("CREATE") else None,
)
def test_it_is_answered(ask, script, question, figures):
    answer = ask(script, question)
    assert answer.status == "answered", answer.text
    assert [row[-1] for row in answer.results[-1].rows] == figures


@pytest.mark.parametrize(
    ("script", "question"),
    [
        (FLORIST, "hire revenue"),
        (FLORIST, "revenue from January 2025 arrivals"),
        (FLORIST, "average length of stay"),
        (FLORIST, "revenue from resellers"),
        (CLEANER, "how many rugs did we take in"),
        (HIRES, "how many customers ordered an SUV in 2024 but not in 2025"),
        (located("Dublin", "Dayton", "Akron", "Toledo"), "revenue in euros"),
        (located("Berlin", "London", "Chicago"), "revenue in euros"),
    ],
    ids=lambda value: value.split()[2] if str(value).startswith("CREATE") else None,
)
def test_it_is_declined(ask, script, question):
    assert ask(script, question).status == "declined"


def test_those_who_stopped_buying_are_listed(ask):
    answer = ask(HIRES, "which customers bought in 2024 but not in 2025")
    assert [row[0] for row in answer.results[-1].rows] == ["Bolt"]
    assert "orders in 2024 and no orders in 2025, starting with Bolt (-200.00 in revenue)" in answer.text
