"""What a header's total shows about its lines."""

import pytest

from tests.support.tables import table

PRODUCTS = table("products", "id int PRIMARY KEY, name text", "1, 'Tent'", "2, 'Stove'")
LINES = table("order_lines", "order_id int, product_id int, qty int, price int", "1,1,3,100", "1,2,1,100", "2,2,2,100")


def test_an_order_discount_is_shared_out_over_its_lines(rows_of):
    orders = table("orders", "id int PRIMARY KEY, discount int, shipping int, total int", "1,40,5,365", "2,0,5,205")
    assert rows_of(PRODUCTS + orders + LINES, "revenue and discounts by product") == [
        ("Stove", 290, 10),
        ("Tent", 270, 30),
    ]


@pytest.mark.parametrize(
    "orders",
    [
        table("orders", "id int PRIMARY KEY, discount int", "1, 40", "2, 0"),
        table("orders", "id int PRIMARY KEY, total int", "1, 4000", "2, 2000"),
    ],
)
def test_lines_that_the_header_speaks_against_are_asked_about_even_by_product(create, analyst_on, orders):
    assert analyst_on(create(PRODUCTS + orders + LINES)).ask("revenue by product").status == "clarify"


def test_a_total_that_is_sometimes_less_than_the_subtotal_has_had_a_discount(create, analyst_on):
    orders = table(
        "orders", "id int PRIMARY KEY, subtotal int, total int", *(f"{n}, 100, {100 - n % 2 * 20}" for n in range(6))
    )
    lines = table("order_lines", "order_id int, product_id int, amount int", *(f"{n}, 1, 100" for n in range(6)))
    assert analyst_on(create(PRODUCTS + orders + lines)).ask("revenue by product").status == "clarify"


def test_a_subtotal_before_the_lines_discounts_is_no_other_reading(rows_of):
    orders = table("orders", "id int PRIMARY KEY, subtotal int", "1, 200", "2, 300")
    lines = table("order_lines", "order_id int, qty int, price int, discount_amount int", "1,2,100,20", "2,3,100,45")
    assert rows_of(orders + lines) == [(435,)]


@pytest.mark.parametrize(("count", "price"), [("weight", "price"), ("qty", "tariff"), ("qty", "cost")])
def test_a_quantity_or_a_price_of_any_name_is_found_by_the_total(rows_of, count, price):
    orders = table("invoices", "id int PRIMARY KEY, total int", "1, 320", "2, 490")
    lines = table(
        "invoice_lines",
        f"invoice_id int, {count} int, {price} int, bay int",
        "1,2,70,9",
        "1,3,60,9",
        "2,7,70,9",
    )
    assert rows_of(orders + lines, "revenue and units") == [(810, 12)]
