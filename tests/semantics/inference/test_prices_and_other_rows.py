"""Which price was charged, whether it is net already, and rows that only share the sales' table."""

import pytest

from tests.support.shop import MONEY, PLAIN, RARE, USUAL, Shop


def off(quantity):
    return {2: 10, 3: 15}.get(quantity, 0)


FULL = (MONEY, lambda q, p: p)
LOWER = (MONEY, lambda q, p: round(p - round(p * off(q) / 100, 2), 2))
OFF_EACH = (MONEY, lambda q, p: round(p * off(q) / 100, 2))
RATE = ("int", lambda q, p: off(q))
NO_LIST = "ALTER TABLE products DROP list_price;"
BUNDLES = (
    "UPDATE order_lines SET parent_line_id = id - 1 WHERE id % 14 = 1;"
    "UPDATE order_lines SET qty = 1, unit_price = 30 WHERE id % 14 < 2;"
)
DATED_LATER = "UPDATE orders SET created_at = order_date; UPDATE orders SET order_date = NULL WHERE id < 40;"
FISCAL = {"fin_year": ("text", lambda n: "FY2025" if n <= 60 else "FY2026")}
CARRIAGE = "UPDATE products SET name = 'Freight' WHERE id = 1;"


def beside(listed, charged):
    return Shop(f"qty * {charged}", lines={listed: FULL, charged: LOWER}, without="unit_price")


ON_EACH_ENGINE = {
    "a rate that has come off": Shop("qty * (list_price - unit_price)", lines={"discount_pct": RATE, "unit_price": (MONEY, lambda q, p: round(p * (1 - off(q) / 100), 2))}, then="UPDATE products SET list_price = 20; UPDATE order_lines SET unit_price = 20 - discount_pct / 5;", question="discounts"),
    "a date that was added later": Shop(where="o.id < 122", orders={"created_at": ("date", ["2025-01-01"])}, then=DATED_LATER, question="revenue in 2025"),
    "a fiscal year": Shop(where="o.id <= 60", orders=FISCAL, question="revenue in FY2025"),
}  # fmt: skip
READ = {
    "net of an amount on each": Shop("qty * sale_price", lines={"discount": OFF_EACH, "sale_price": LOWER}, without="unit_price"),
    "its discounts": Shop("qty * discount", lines={"discount": OFF_EACH, "sale_price": LOWER}, without="unit_price", question="discounts"),
    "net, with no quantity": Shop("sale_price", lines={"discount": OFF_EACH, "sale_price": LOWER}, without="qty unit_price"),
    "net of a rate": Shop(lines={"discount_pct": RATE, "unit_price": LOWER}),
    "net, with no list price": Shop(lines={"discount_pct": RATE, "unit_price": LOWER}, then=NO_LIST),
    "net of the order's rate": Shop(orders={"discount_pct": ("int", lambda n: 10 * (n % 3 == 0))}, then="UPDATE order_lines SET unit_price = round(unit_price * 0.9, 2) WHERE order_id % 3 = 0;"),
    "not net": Shop(f"{PLAIN} * (1 - discount_pct / 100.0)", lines={"discount_pct": RATE}),
    "lower prices and a discount too": Shop(f"{PLAIN} * (1 - discount_pct / 100.0)", lines={"discount_pct": RATE, "unit_price": (MONEY, lambda q, p: round(p * (1 - q / 100), 2))}),
    "sold for": beside("list_price", "sold_for"),
    "paid": beside("price", "price_paid"),
    "billed": beside("standard_rate", "billed_rate"),
    "asking": beside("asking_price", "closing_price"),
    "catalogue": beside("catalog_unit_price", "price"),
    "unknown names": beside("blue_price", "green_price"),
    "a discount price": beside("price", "discount_price"),
    "a deposit is no price": Shop(lines={"deposit": LOWER}),
    "a floor is no price": Shop(lines={"min_price": LOWER}),
    "discounts off the list": Shop("qty * (l.list_price - unit_price)", lines={"list_price": FULL, "unit_price": LOWER}, question="discounts"),
    "a scholarship": Shop(f"{PLAIN} - scholarship_amount", lines={"scholarship_amount": (MONEY, [0, 0, 0, 2.5, 4])}),
    "thousands": Shop('"Sales ($000)" * 1000', lines={'"Sales ($000)"': ("real", lambda q, p: q * p / 1000)}, without="unit_price"),
    "millions": Shop("revenue_mn * 1e6", lines={"revenue_mn": ("real", lambda q, p: q * p / 1e6)}, without="unit_price"),
    "income as negative numbers": Shop("-amount", lines={"amount": (MONEY, lambda q, p: -round(q * p, 2))}, without="unit_price"),
    "free goods come first": Shop("sold_qty * price", lines={"free_qty": RARE, "sold_qty": ("int", lambda q, p: q), "price": FULL}, without="qty unit_price"),
    "scenarios": Shop(where="scenario = 'Actual'", lines={"scenario": ("text", ["Actual", "Actual", "Budget 2025", "Forecast"])}),
    "marked as actual": Shop(where="is_actual", lines={"is_actual": USUAL}),
    "both sides of a trade": Shop(where="side = 'SELL'", orders={"side": ("text", ["SELL"] * 3 + ["BUY"])}),
    "a sandbox": Shop(where="environment = 'production'", orders={"environment": ("text", ["production"] * 9 + ["sandbox"])}),
    "a budget range": Shop(lines={"range": ("text", ["Budget", "Premium"])}),
    "parts of a bundle": Shop(where="parent_line_id IS NULL", lines={"parent_line_id": ("int", [None])}, then=BUNDLES),
    "extras on a line": Shop(lines={"parent_line_id": ("int", [None])}, then=BUNDLES.partition(";")[0]),
    "a currency that sets no price": Shop(customers={"currency": ("text", ["USD", "EUR"])}),
    "guests who have not left": Shop(orders={"checked_out_at": ("text", lambda n: "2025-03-03" if n < 125 else None)}),
    "shipping, asked for": Shop(where="p.id = 1", then=CARRIAGE, question="revenue for Freight"),
}  # fmt: skip
UNSETTLED = {
    "two prices": Shop("qty * green_price", lines={"blue_price": FULL, "green_price": (MONEY, lambda q, p: p + q - 2)}, without="unit_price"),
    "a set-up fee": Shop(f"{PLAIN} + setup_fee", lines={"setup_fee": (MONEY, [0, 0, 25, 40])}),
    "a rate with no currency": Shop(f"{PLAIN} * exchange_rate", orders={"exchange_rate": ("real", [1, 1, 0.85, 1.17])}),
    "never accepted": Shop(where="accepted_on IS NOT NULL", orders={"accepted_on": ("date", ["2025-05-05"] * 4 + [None])}),
    "rejected": Shop(where="NOT is_rejected", orders={"is_rejected": RARE}),
    "withdrawn": Shop(where="withdrawn_on IS NULL", orders={"withdrawn_on": ("text", [None] * 9 + ["2025-03-03"])}),
}  # fmt: skip


@pytest.mark.parametrize("name", ON_EACH_ENGINE)
def test_on_each_engine(rows_of, name):
    shop = ON_EACH_ENGINE[name]
    assert rows_of(shop.script(), shop.question)[0][-1] == pytest.approx(shop.meant(), abs=0.01)


@pytest.mark.parametrize("name", READ)
def test_it_is_read_as_the_business_means_it(ask, name):
    answer = ask(READ[name].script(), READ[name].question)
    assert answer.status == "answered", answer.text
    assert answer.results[-1].rows == [(pytest.approx(READ[name].meant(), abs=0.01),)]


@pytest.mark.parametrize("name", UNSETTLED)
def test_what_is_not_settled_is_asked_back(ask, name):
    answer = ask(UNSETTLED[name].script())
    assert (answer.status, f"{UNSETTLED[name].meant():,.2f}" in answer.text) == ("clarify", True)


def test_amounts_in_each_customers_currency_are_not_added(ask):
    in_yen = "UPDATE order_lines SET unit_price = unit_price * 150 WHERE order_id IN (SELECT id FROM orders WHERE customer_id < 9);"
    shop = Shop(customers={"currency": ("text", lambda n: "JPY" if n < 9 else "USD")}, then=in_yen)
    assert sorted(row[0] for row in ask(shop.script()).results[-1].rows) == ["JPY", "USD"]


@pytest.mark.parametrize("flat", [False, True])
def test_revenue_by_product_leaves_shipping_out_too(ask, flat):
    flatten = (
        "CREATE TABLE sales AS SELECT order_date, name AS item, qty, unit_price FROM order_lines, orders o, products p "
        "WHERE o.id = order_id AND p.id = product_id; DROP TABLE order_lines; DROP TABLE orders; DROP TABLE products;"
    )
    rows = ask(Shop(then=CARRIAGE + flatten * flat).script(), "revenue by product").results[-1].rows
    assert sum(row[1] for row in rows) == pytest.approx(Shop(where="p.id > 1").meant())


def test_a_split_by_fiscal_year_is_declined_until_the_file_sets_it(ask):
    answer = ask(Shop(orders=FISCAL).script(), "revenue by fiscal year")
    assert (answer.status, "fiscal_year_start" in answer.text) == ("declined", True)
