"""Ordinary columns and tables that resemble a convention, and change nothing."""

import pytest

from tests.support.shop import EACH, LINE, MONEY, NO_PRICE, PLAIN, Shop
from tests.support.tables import table

FEE = (MONEY, lambda q, p: round(0.029 * q * p + 0.3, 2))
PAID_OUT = (MONEY, lambda q, p: round(q * p - round(0.029 * q * p + 0.3, 2), 2))
SOMETIMES_LESS = (MONEY, lambda q, p: round(q * p * (0.7 if q == 3 else 1), 2))
LOWER_FOR_SOME = (MONEY, lambda q, p: round(p * (0.9 if p > 50 else 1), 2))
BULK = {"unit_price": (MONEY, lambda q, p: round(p * (0.92 if q > 2 else 1), 2)), "discount_pct": ("int", lambda q, p: 10 * (q > 2))}  # fmt: skip


def two_products(column, value):
    return f"ALTER TABLE products ADD {column} text; UPDATE products SET {column} = iif(id < 3, '{value}', 'Other');"


SHOPS = {
    "a payout": Shop("amount", lines={"amount": LINE, "fee": FEE, "net": PAID_OUT}, without=NO_PRICE),
    "a part that was paid by card": Shop("total_amount", lines={"total_amount": LINE, "card_amount": SOMETIMES_LESS}, without=NO_PRICE),
    "a taxable part": Shop("subtotal", lines={"subtotal": LINE, "taxable_amount": SOMETIMES_LESS}, without=NO_PRICE),
    "a fee that the seller pays": Shop(lines={"stripe_fee": FEE}),
    "time to set up": Shop(lines={"setup_time": ("int", [10, 15, 30])}),
    "goods that go by freight": Shop(then=two_products("shipping_class", "Freight")),
    "boxes and tape": Shop(then=two_products("category", "Shipping") + "UPDATE products SET name = 'Shipping Box ' || id WHERE id < 3;"),
    "renewals": Shop(lines={"parent_order_id": ("int", [None])}, then="UPDATE order_lines SET qty = 1, unit_price = 9, parent_order_id = iif(id % 2, id - 1, NULL);"),
    "a price for members": Shop(lines={"member_price": LOWER_FOR_SOME}),
    "a supplier's price": Shop(lines={"supplier_price": (MONEY, lambda q, p: round(0.75 * p, 2))}),
    "a bulk price and a discount too": Shop(f"{PLAIN} * (1 - discount_pct / 100.0)", lines=BULK),
    "days to pay in": Shop("qty * price_per_day", orders={"payment_terms_days": ("int", [30, 60])}, lines={"price_per_day": EACH}, without="unit_price"),
    "time beside a charge": Shop("repair_amount", lines={"repair_amount": LINE, "labor_time": ("real", [1.5, 2])}, without=NO_PRICE),
    "the least number of nights": Shop("nights * price_per_night", lines={"nights": ("int", lambda q, p: q), "price_per_night": EACH, "minimum_nights": ("int", [1, 2])}, without=NO_PRICE),
    "mostly free trials": Shop("amount", lines={"amount": (MONEY, lambda q, p: p * (q == 10)), "plan_price": EACH}, without=NO_PRICE),
    "amounts in the books' currency": Shop("base_amount", customers={"currency": ("text", ["USD", "EUR"])}, lines={"base_amount": LINE}, without=NO_PRICE),
    "a summary by store": Shop(then=table("store_sales", "store_id int, sale_date date, total_amount int", "1, '2025-01-01', 900")),
    "a signature on delivery": Shop(orders={"signed_at": ("text", ["2025-05-05", None])}),
    "a waiver that is paid for": Shop(lines={"damage_waiver_amount": (MONEY, [0, 12.5])}),
    "a fee of the bank": Shop("subtotal", lines={"subtotal": LINE, "bank_fee": (MONEY, [1.5]), "total": (MONEY, lambda q, p: round(q * p + 1.5, 2))}, without=NO_PRICE),
    "a conveyancer's matters": Shop(orders={"matter": ("text", ["Sale", "Purchase", "Refinance"])}),
    **{
        f"orders of the types {kinds}": Shop(orders={"order_type": ("text", kinds.split(", "))})
        for kinds in ("Single, Return", "Draft, Bottle", "Airport Transfer, Tour", "Fixed Quote, Hourly", "Estimated, Actual", "Wedding, Proposal", "Phone Inquiry, Web", "Brake Adjustment, Key Duplicate, Repair")
    },
    "hire purchase": Shop(orders={"plan": ("text", ["Sale", "Hire Purchase"])}),
    "a discount that is called a price": Shop(f"{PLAIN} - discount_price", lines={"discount_price": (MONEY, lambda q, p: round(0.07 * q * p, 2))}),
}  # fmt: skip


@pytest.mark.parametrize("name", SHOPS)
def test_revenue_is_what_it_would_be_without_them(create_on, analyst_on, name):
    answer = analyst_on(create_on("sqlite", SHOPS[name].script())).ask("revenue")
    assert answer.status == "answered", answer.text
    assert answer.results[-1].rows == [(pytest.approx(SHOPS[name].meant(), abs=0.01),)]


@pytest.mark.parametrize("columns", ["price int, number_of_payments int, payment_method text", "sale_price int, number_of_doors int, door_style text"])  # fmt: skip
def test_a_count_that_describes_the_sale_is_no_quantity(create_on, analyst_on, columns):
    script = table(
        "sales", f"sale_date date, {columns}", "'2025-01-05', 900, 3, 'Plain'", "'2025-01-07', 50, 5, 'Fancy'"
    )
    assert analyst_on(create_on("sqlite", script)).ask("revenue").results[-1].rows == [(950,)]
