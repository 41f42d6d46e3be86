"""Rows with several sums of money, whose arithmetic shows which is the revenue and what the discounts were."""

import pytest

from tests.support.shop import MONEY, PLAIN, Shop
from tests.support.tables import table


def money(formula):
    """Of the line's full value, its discount and its delivery charge."""
    return MONEY, lambda q, p: round(formula(q * round(p), q * round(p) * {2: 0.2, 3: 0.05}.get(q, 0), 5 * (q == 1)), 2)


FULL, OFF, NET = money(lambda full, off, _: full), money(lambda _, off, __: off), money(lambda full, off, _: full - off)
TAX, DELIVERY = money(lambda full, off, more: 0.15 * (full - off + more)), money(lambda _, __, more: more)
TOTAL = money(lambda full, off, more: 1.15 * (full - off + more))


def line(meant, question="revenue", **columns):
    return Shop(meant, lines=columns, without="unit_price", question=question)


TAXED_DELIVERY = (
    "UPDATE orders SET grand_total = round(1.13 * (delivery_fee + "
    "(SELECT sum(qty * unit_price) FROM order_lines WHERE order_id = orders.id)), 2);"
)
TWO_TOTALS = "".join(
    f"UPDATE orders SET {name} = (SELECT sum(qty * unit_price) FROM order_lines l WHERE order_id = orders.id AND l.id % 2 = {n});"
    for n, name in enumerate(["parts_total", "labor_total"])
)
READ = {
    "a charge within the total": line("hire_charge", hire_charge=NET, delivery=DELIVERY, vat=TAX, invoice_total=TOTAL),
    "two discounts within the total": line("gross_amt - trade_disc_amt - promo_disc_amt", gross_amt=FULL, trade_disc_amt=OFF, promo_disc_amt=money(lambda _, __, more: more / 4), delivery_amt=DELIVERY, invoice_amt=money(lambda full, off, more: full - off + more * 0.75)),
    "billed below the standard": line("billed_amount", standard_value=FULL, billed_amount=NET),
    "its discounts": line("standard_value - billed_amount", "discounts", standard_value=FULL, billed_amount=NET),
    "a fee below the list": line("fee_charged", list_fee=FULL, fee_charged=NET),
    "a part paid is not the sale": line("amount", amount=FULL, amount_paid=NET),
    "gross with its tax in it": line("gross_incl_vat - vat", gross_incl_vat=money(lambda full, *_: 1.2 * full), vat=money(lambda full, *_: 0.2 * full)),
    "gross, and the tax shows it": line("gross_amount - vat", gross_amount=money(lambda full, *_: 1.2 * full), vat=money(lambda full, *_: 0.2 * full)),
    "a net amount is not discounted again": line("net_revenue", promo_discount=money(lambda full, off, _: off * (off > full / 10)), net_revenue=money(lambda full, off, _: full - off * (off > full / 10)), vat=money(lambda full, off, _: 0.15 * (full - off * (off > full / 10)))),
    "a cost before tax": Shop("qty * cost_ex_vat", lines={"cost_ex_vat": (MONEY, lambda q, p: round(p / 2, 2))}, question="cost"),
    "a maker's wholesale price": Shop("qty * 2", then="ALTER TABLE products ADD wholesale_price int DEFAULT 9; ALTER TABLE products ADD cost int DEFAULT 2;", question="cost"),
    "a price for each, cut short": Shop("bushels * price_per_bu", lines={"bushels": ("int", [5000, 22000]), "price_per_bu": (MONEY, lambda q, p: p)}, without="qty unit_price"),
    "a list price for each": Shop("cases * list_per_case", lines={"cases": ("int", [1, 6]), "list_per_case": (MONEY, lambda q, p: p)}, without="qty unit_price"),
    "taxed delivery in the total": Shop(orders={"delivery_fee": (MONEY, [0, 40]), "tax_rate": ("real", [0.13]), "grand_total": (MONEY, [0])}, then=TAXED_DELIVERY),
    "two totals": Shop(orders={"parts_total": (MONEY, [0]), "labor_total": (MONEY, [0])}, then=TWO_TOTALS),
    "a proposal": Shop(where="status = 'Aired'", orders={"status": ("text", ["Aired"] * 9 + ["Proposal"])}),
    "a promotion's rate": Shop(
        f"{PLAIN} * (1 - (promo_id = 2) / 10.0)", orders={"promo_id": ("int", [1, 2])},
        then=table("promos", "id int PRIMARY KEY, name text, pct_off int", "1, 'None', 0", "2, 'Spring', 10") + "INSERT INTO order_lines SELECT id + 999, order_id, product_id, qty, unit_price FROM order_lines; UPDATE products SET name = 'Freight' WHERE id = 12; DELETE FROM order_lines WHERE product_id = 12;",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", READ)
def test_it_is_read_as_the_business_means_it(create_on, analyst_on, name):
    shop = READ[name]
    answer = analyst_on(create_on("sqlite", shop.script())).ask(shop.question)
    assert answer.status == "answered", answer.text
    assert answer.results[-1].rows == [(pytest.approx(shop.meant(), abs=0.01),)]


def test_the_gap_between_two_rates_of_tax_is_no_discount(create_on, analyst_on):
    shop = line("net_amount", net_amount=FULL, gross_amount=money(lambda full, off, _: full * (1.2 if off else 1)))
    assert analyst_on(create_on("sqlite", shop.script())).ask("discounts").status == "declined"
