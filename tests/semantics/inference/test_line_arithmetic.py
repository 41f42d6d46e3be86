"""One made-up shop under many conventions. Each is held against SQL that states what the business means."""

import pytest

from tests.support.shop import MONEY, PLAIN, RARE, USUAL, Shop
from tests.support.tables import table

REVISED = {"order_no": ("text", lambda n: f"SO{n - (n % 10 == 1)}"), "revision": ("int", lambda n: 1 + (n % 10 == 1))}
NUMBERED = {"doc_no": ("text", lambda n: f"{'CN' if n % 13 == 0 else 'QT' if n % 11 == 0 else 'INV'}-{n}")}
OLD_LIST = "CREATE TABLE price_history (product_id int, valid_from date, price real, unit_cost real);" + "".join(
    f"INSERT INTO price_history SELECT id, '{day}', {n} * id, id * {n} / 2.0 FROM products;" for n, day in ((4, "2024-01-01"), (5, "2025-07-01"))
)  # fmt: skip
ON_THE_DAY = "qty * p.id * CASE WHEN order_date < '2025-07' THEN 4 ELSE 5 END"
TAXED_TOTALS = "UPDATE orders SET total = (SELECT sum(line_total) FROM order_lines WHERE order_id = orders.id); UPDATE orders SET vat_amount = round(total / 6, 2);"
GROSS = (MONEY, lambda q, p: q * round(p) * 6)

# Their SQL is of a kind that no other test runs on each engine.
ON_EACH_ENGINE = {
    "earlier revisions": Shop(where="o.id % 10 <> 0 OR o.id = 130", orders=REVISED),
    "prefixes": Shop(f"{PLAIN} * (1 - 2 * (doc_no LIKE 'CN%'))", "doc_no NOT LIKE 'QT%'", NUMBERED),
    "never cancelled": Shop(where="cancel_date < '2000-01-01'", orders={"cancel_date": ("date", ["1900-01-01"] * 11 + ["2025-05-05"])}),
    "typed discount": Shop(
        f"CASE discount_type WHEN 'percent' THEN {PLAIN} * (1 - discount_value / 100.0) ELSE {PLAIN} - discount_value END",
        lines={"discount_type": ("text", ["percent", "fixed"]), "discount_value": ("int", [0, 5, 10])},
    ),
    "price history": Shop(ON_THE_DAY, without="unit_price", then=OLD_LIST),
    "trailing minus": Shop("CASE WHEN amount LIKE '%-' THEN -amount ELSE amount END", lines={"amount": ("text", lambda q, p: f"{q * p:.2f}{'-' * (q == 3)}")}, without="unit_price"),
    "tax where flagged": Shop(f"{PLAIN} / (1 + 0.2 * prices_include_vat)", orders={"prices_include_vat": ("int", [0, 1]), "vat_rate": ("int", [20])}),
    "tax of the order": Shop("line_total / 1.2", orders={"vat_amount": (MONEY, [0]), "total": (MONEY, [0])}, lines={"line_total": GROSS}, without="unit_price", then=TAXED_TOTALS),
    "merged": Shop(where="c.id < 3", customers={"merged_into_id": ("int", lambda n: 2 if n == 1 else None)}, question="revenue for Firm Bx"),
}  # fmt: skip
OTHERS = {
    "current revision": Shop(where="is_current", orders=REVISED | {"is_current": USUAL}),
    "superseded": Shop(where="superseded_by IS NULL", orders={"superseded_by": ("int", lambda n: None if n % 9 else n + 1)}),
    "superseded status": Shop(where="status = 'Paid'", orders={"status": ("text", ["Paid"] * 8 + ["Superseded", "CNX"])}),
    "void code": Shop(where="void_code IS NULL", orders={"void_code": ("text", [None] * 11 + ["DUP", "ERR"])}),
    "quotes by letter": Shop(where="kind = 'O'", orders={"kind": ("text", ["O"] * 9 + ["Q"])}),
    "test customers": Shop(where="NOT is_test", customers={"is_test": ("int", lambda n: int(n < 3))}),
    "free lines": Shop(where="NOT foc", lines={"foc": RARE}),
    "free goods are units": Shop("qty", lines={"foc": RARE}, question="units"),
    "not billable": Shop(where="billable", lines={"billable": USUAL}),
    "sign": Shop(f"{PLAIN} * sign", orders={"sign": ("int", [1] * 11 + [-1])}),
    "debit and credit": Shop(f"{PLAIN} * (1 - 2 * (dr_cr = 'C'))", orders={"dr_cr": ("text", ["D"] * 11 + ["C"])}),
    "credit notes": Shop(f"{PLAIN} * (1 - 2 * is_credit_note)", orders={"is_credit_note": RARE}),
    "unsigned total": Shop(lines={"qty": ("int", lambda q, p: -q if q == 3 else q), "line_total": (MONEY, lambda q, p: round(q * p, 2))}),
    "two rates": Shop(f"{PLAIN} * (1 - disc1_pct / 100.0) * (1 - disc2_pct / 100.0)", lines={"disc1_pct": ("int", [0, 10, 20]), "disc2_pct": ("int", [0, 0, 5])}),
    "two amounts": Shop(f"{PLAIN} - trade_discount - promo_discount", lines={"trade_discount": (MONEY, [0, 2.37]), "promo_discount": (MONEY, [0, 0, 1.13])}),
    "a rate and its amount": Shop(f"{PLAIN} - discount_amt", lines={"discount_pct": ("int", lambda q, p: 10 * (q > 2)), "discount_amt": (MONEY, lambda q, p: round(q * p * (q > 2) / 10, 2))}),
    "line and order discounts": Shop(f"{PLAIN} * (1 - (1 - discount_pct / 100.0) * (1 - disc_pct / 100.0))", orders={"discount_pct": ("int", [0, 5])}, lines={"disc_pct": ("int", [0, 10])}, question="discounts"),
    "two scales": Shop(f"{PLAIN} * (1 - CASE WHEN discount > 1 THEN discount / 100.0 ELSE discount END)", lines={"discount": ("real", [0, 10, 0.1, 15, 0.15])}),
    "factor": Shop(f"{PLAIN} * price_factor", lines={"price_factor": ("real", [1, 0.9, 0.85])}),
    "override": Shop("qty * coalesce(price_override, list_price)", lines={"price_override": (MONEY, [None] * 4 + [3.5])}, without="unit_price"),
    "special price": Shop("qty * coalesce(special_price, unit_price)", lines={"special_price": (MONEY, [None] * 4 + [3.5])}),
    "total added later": Shop(lines={"line_total": (MONEY, lambda q, p: None if q == 2 else round(q * p, 2))}),
    "one is left out": Shop("coalesce(qty, 1) * unit_price", lines={"qty": ("int", lambda q, p: None if q == 1 else q)}),
    "part cancelled": Shop("(qty - qty_cancelled) * unit_price", lines={"qty_cancelled": RARE}),
    "tax in the name": Shop("qty * price_inc_vat / 1.2", orders={"vat_rate": ("int", [20])}, lines={"price_inc_vat": (MONEY, lambda q, p: p)}, without="unit_price"),
    "gross by a tax code": Shop(
        "gross_amount / CASE tax_code WHEN 'S' THEN 1.2 ELSE 1 END", lines={"gross_amount": GROSS, "tax_code": ("text", "SZ")}, without="unit_price",
        then=table("tax_codes", "tax_code text PRIMARY KEY, rate int", "'S', 20", "'Z', 0"),
    ),
    "micros": Shop("qty * price_micros / 1e6", lines={"price_micros": ("bigint", lambda q, p: round(p * 1e6))}, without="unit_price"),
    "months": Shop("qty * price_per_month * months", lines={"price_per_month": (MONEY, lambda q, p: p), "months": ("int", [1, 12])}, without="unit_price"),
    "rooms": Shop("rooms * nightly_rate * nights", lines={"rooms": ("int", [1, 2]), "nightly_rate": (MONEY, lambda q, p: p), "nights": ("int", [1, 2, 7])}, without="qty unit_price"),
    "cost history": Shop(f"{ON_THE_DAY} / 2.0", then=OLD_LIST, question="cost"),
    "gaps in cost": Shop("qty * coalesce(unit_cost, 2)", lines={"unit_cost": (MONEY, [None, 3, 4])}, then="ALTER TABLE products ADD cost int DEFAULT 2;", question="cost"),
    "paid with tax": Shop("paid_inc_vat - vat_part", lines={"paid_inc_vat": GROSS, "vat_part": (MONEY, lambda q, p: q * round(p))}, without="unit_price"),
    "dearer goods in larger numbers": Shop("quantity * price", lines={"quantity": ("int", lambda q, p: round(p / 9) + q // 3), "price": (MONEY, lambda q, p: p)}, without="qty unit_price"),
    "a rate before tax": Shop("qty * rate_ex_vat", lines={"rate_ex_vat": (MONEY, lambda q, p: p)}, without="unit_price"),
    "an amount for each": Shop("qty * list_each_amt", lines={"list_each_amt": (MONEY, lambda q, p: p)}, without="unit_price"),
    "per cubic metre": Shop("m3 * (rate_per_m3 - disc_per_m3)", lines={"m3": ("real", [2.5, 6]), "rate_per_m3": (MONEY, lambda q, p: p + 99), "disc_per_m3": ("int", [0, 8])}, without="qty unit_price"),
    "cost by the thousand": Shop("qty * cost_per_1000 / 1000.0", lines={"cost_per_1000": ("int", [900, 4000])}, question="cost"),
    "cost by year": Shop("qty * (2 + (order_date > '2026-01'))", then="CREATE TABLE product_costs (product_id int, year int, unit_cost int); INSERT INTO product_costs SELECT id, 2025, 2 FROM products UNION SELECT id, 2026, 3 FROM products;", question="cost"),
    "two sides": Shop("coalesce(net_cr, -net_dr)", lines={"net_cr": (MONEY, lambda q, p: p if q != 3 else None), "net_dr": (MONEY, lambda q, p: p if q == 3 else None)}, without="qty unit_price"),
    "a book of documents": Shop(where="book = 'Sales Invoice'", orders={"book": ("text", ["Sales Invoice", "Purchase Invoice"])}),
    "one list for all codes": Shop(where="lk_status = 1", orders={"lk_status": ("int REFERENCES sys_lookup", [1, 1, 1, 2])}, then=table("sys_lookup", "pk_lookup int PRIMARY KEY, lookup_text text", "1, 'Paid'", "2, 'Cancelled'", "3, 'North'")),
    "a price that moved": Shop("qty * coalesce(unit_price, price_old)", lines={"price_old": (MONEY, lambda q, p: p if q == 2 else None), "unit_price": (MONEY, lambda q, p: p if q != 2 else None)}),
    "by weight": Shop("weight_kg * sell_per_kg", lines={"boxes": ("int", [1, 2]), "weight_kg": ("real", [4.5, 9.7]), "sell_per_kg": (MONEY, lambda q, p: p)}, without="qty unit_price"),
    "items for days": Shop("NoOfItems * DaysCharged * DayRate", lines={"NoOfItems": ("int", [1, 2]), "DaysCharged": ("int", [2, 7]), "DayRate": (MONEY, lambda q, p: p)}, without="qty unit_price"),
    "rounding is no discount": Shop(orders={"round_off": (MONEY, [0, 0.28, 0.4])}),
    "run together": Shop(where="NOT isquote", orders={"isquote": RARE}),
    "postings": Shop(
        "amount", "code = 1", lines={"code": ("int REFERENCES trx_codes", lambda q, p: 1 + (q > 2)), "amount": (MONEY, lambda q, p: p * (1 - 2 * (q > 2)))}, without="qty unit_price",
        then=table("trx_codes", "code int PRIMARY KEY, description text, trx_class text", "1, 'Room', 'REVENUE'", "2, 'Cash', 'PAYMENT'"),
    ),
    "types in German": Shop(where="belegart = 'RE'", orders={"belegart": ("text", ["RE"] * 5 + ["AN"])}, then=table("belegart", "belegart text PRIMARY KEY, bez text", "'RE', 'Rechnung'", "'AN', 'Angebot'")),
    "Brazilian": Shop("qt_item * vl_unitario", "fl_excluido = 'N'", {"fl_excluido": ("text", "NNNNNNNS")}, {"qt_item": ("int", [1, 2]), "vl_unitario": (MONEY, lambda q, p: p)}, without="qty unit_price"),
    "net beside a flag": Shop("net_amount", orders={"prices_including_vat": ("int", [0, 1]), "vat_rate": ("int", [20])}, lines={"net_amount": GROSS}, without="unit_price"),
    "gross before sales tax": Shop("gross_sales", lines={"gross_sales": GROSS, "sales_tax_rate": ("real", [0.06, 0.08])}, without="unit_price"),
    "a history of some costs": Shop("qty * CASE p.id WHEN 1 THEN 3 ELSE 2 END", question="cost", then="ALTER TABLE products ADD cost int DEFAULT 2;" + table("cost_history", "product_id int, valid_from date, cost int", "1, '2020-01-01', 1", "1, '2024-01-01', 3")),
    "a rival's prices": Shop("qty * list_price", without="unit_price", then=OLD_LIST.replace("price_history", "competitor_prices")),
    "one cost at two times": Shop("qty * 5", question="cost", then="ALTER TABLE products ADD factory_cost int DEFAULT 5; ALTER TABLE products ADD autumn_cost real DEFAULT 4.9;"),
    "bedrooms": Shop("nights * price_per_night", lines={"bedrooms": ("int", [1, 3]), "nights": ("int", [2, 7]), "price_per_night": (MONEY, lambda q, p: p)}, without="qty unit_price"),
    "a typed discount in money": Shop(f"{PLAIN} - discount_amount", lines={"discount_type": ("text", ["percent", "fixed"]), "discount_amount": (MONEY, lambda q, p: round(q * p / 7, 2))}),
    "a discount for the line": Shop(f"{PLAIN} - discount_amount_per_line", lines={"discount_amount_per_line": (MONEY, [0, 1.37])}),
    "a counter of changes": Shop(orders={"order_no": REVISED["order_no"], "version": ("int", lambda n: 100 + n)}),
    "current means open": Shop(orders={"version": ("int", [1, 2]), "is_current": RARE}),
    "a card's kind": Shop(orders={"debit_credit": ("text", "DDC"), "card_brand": ("text", ["Visa"])}),
    "the customer's numbers": Shop(orders={"customer_order_no": NUMBERED["doc_no"]}),
    "where it came from": Shop(orders={"source": ("text", ["Invoice", "Quote", "Web"])}),
    "an extra's price": Shop(lines={"custom_engraving_price": (MONEY, [None] * 4 + [3.5])}),
    "harmless flags": Shop(orders={"credit_card_flag": RARE, "is_exclusive": RARE, "has_quote": RARE, "fraud_flag": RARE}, customers={"is_company": ("int", lambda n: int(n < 3))}),
    "kinds of goods": Shop(lines={"line_type": ("text", "SSSSND")}),
    "a copy with no date": Shop(then="CREATE TABLE orders_old (id int, customer_id int, order_date date); INSERT INTO orders_old SELECT * FROM orders; UPDATE orders_old SET order_date = '0000-00-00' WHERE id = 1;"),
    "a rounded net price": Shop("qty * net_price", lines={"list_price": (MONEY, lambda q, p: p), "discount_pct": ("int", lambda q, p: 15 * (q > 1)), "net_price": (MONEY, lambda q, p: round(p * (1 - 0.15 * (q > 1)), 2))}, without="unit_price"),
    "void or nothing": Shop(where="void IS NULL", orders={"void": ("text", [None] * 11 + ["VOID"])}),
    "reais": Shop("qty * substr(unit_price, 4)", lines={"unit_price": ("text", lambda q, p: f"R$ {p:.2f}")}),
    "a job's price": Shop("price", lines={"qty": ("int", [50, 500, 2000]), "price": (MONEY, lambda q, p: q * p), "sales_tax": (MONEY, lambda q, p: round(q * p * 0.085, 2))}, without="unit_price"),
    "by the pound": Shop("wt_lbs * price_lb", lines={"wt_lbs": ("real", [4.5, 9.7]), "price_lb": (MONEY, lambda q, p: p)}, without="qty unit_price"),
    "an amount in the order's currency": Shop("net_amt_ccy", orders={"ccy": ("text", ["EUR"])}, lines={"net_amt_ccy": GROSS}, without="unit_price"),
    "from a quote": Shop(orders={"from_quote": RARE}),
    "a depot called DC": Shop(orders={"dc": ("text", ["North"] * 9 + ["South"])}),
    "breakfast is no tax": Shop(orders={"breakfast_included": RARE, "vat_rate": ("int", [20])}),
    "gross before its tax": Shop("gross_amount", lines={"gross_amount": GROSS, "tax_rate": ("int", [20, 20]), "tax_amount": (MONEY, lambda q, p: round(q * round(p) * 1.2, 2))}, without="unit_price"),
    "years from 1900": Shop(where="o.id < 122", then="UPDATE orders SET order_date = strftime('%Y%m%d', order_date) - 19000000;", question="revenue in 2025"),
    "julian days": Shop(where="o.id < 122", then="UPDATE orders SET order_date = julianday(order_date);", question="revenue in 2025"),
}  # fmt: skip
UNSETTLED = {
    "inactive": Shop(where="is_active", orders={"status": ("text", ["paid"] * 9 + ["open"]), "is_active": USUAL}),
    "deleted or delivered": Shop(where="rec_stat = 'A'", orders={"rec_stat": ("text", "AAAAAAAD")}),
    "internal customers": Shop(where="NOT is_internal", customers={"is_internal": ("int", lambda n: int(n < 3))}),
    "freight lines": Shop(where="NOT is_freight", lines={"is_freight": RARE}),
    "line codes": Shop(lines={"line_type": ("text", "PPPPPPPF")}, where="line_type = 'P'", then="UPDATE order_lines SET product_id = NULL WHERE line_type = 'F';"),
    "an amount that is a price": Shop("qty * amount", lines={"amount": (MONEY, lambda q, p: p)}, without="unit_price"),
    "a telling name": Shop(where="DELFLG = 'A'", orders={"DELFLG": ("text", "AAAAAAAD")}),
    "hired for days": Shop("machines * days * day_rate", lines={"machines": ("int", [1, 1, 2]), "days": ("int", [2, 7]), "day_rate": (MONEY, lambda q, p: p)}, without="qty unit_price"),
    "shipped": Shop("qty_shipped * unit_price", lines={"qty_shipped": ("int", lambda q, p: min(q, 8))}),
    "cases": Shop("cases * units_per_case * unit_price", lines={"cases": ("int", [1, 2]), "units_per_case": ("int", [6, 12])}, without="qty"),
}  # fmt: skip


@pytest.mark.parametrize("name", ON_EACH_ENGINE)
def test_on_each_engine(rows_of, name):
    shop = ON_EACH_ENGINE[name]
    assert rows_of(shop.script(), shop.question)[0][-1] == pytest.approx(shop.meant(), abs=0.01)


@pytest.mark.parametrize("name", OTHERS)
def test_it_is_read_as_the_business_means_it(create_on, analyst_on, name):
    shop = OTHERS[name]
    answer = analyst_on(create_on("sqlite", shop.script())).ask(shop.question)
    assert answer.status == "answered", answer.text
    assert answer.results[-1].rows == [(pytest.approx(shop.meant(), abs=0.01),)]


@pytest.mark.parametrize("name", UNSETTLED)
def test_what_is_not_settled_is_asked_back_with_that_reading_among_the_options(create_on, analyst_on, name):
    answer = analyst_on(create_on("sqlite", UNSETTLED[name].script())).ask("revenue")
    assert (answer.status, f"{UNSETTLED[name].meant():,.2f}" in answer.text) == ("clarify", True)


def test_a_cost_far_above_the_revenue_gives_no_margin(create_on, analyst_on):
    shop = Shop(lines={"unit_cost": ("int", lambda q, p: round(60 * p))})
    assert analyst_on(create_on("sqlite", shop.script())).ask("margin").status == "declined"


def test_amounts_that_cancel_out_are_not_given_as_revenue(create_on, analyst_on):
    shop = Shop(lines={"amount": (MONEY, lambda q, p: p * (1 - 2 * (q > 1)))}, without="qty unit_price")
    answer = analyst_on(create_on("sqlite", shop.script())).ask("revenue")
    assert (answer.status, "nearly cancel out" in answer.text) == ("declined", True)


def test_older_sales_in_a_table_of_another_shape_are_not_passed_over(create_on, analyst_on):
    shop = Shop(
        then=table("legacy_sales", "sale_date date, net_dollars int", "'2024-03-01', 1000", "'2024-12-30', 500")
    )
    answer = analyst_on(create_on("sqlite", shop.script())).ask("revenue")
    assert (answer.status, f"{shop.meant() + 1500:,.2f}" in answer.text) == ("clarify", True)
