"""A sale that is made of several sums of money comes to what was charged, without its tax."""

import pytest

from tests.support.shop import EACH, LINE, MONEY, NO_PRICE, PLAIN, Shop


def money(worked_out):
    return MONEY, lambda q, p: round(worked_out(q, p), 2)


BASE, WAIT, OFF = money(lambda q, p: p), money(lambda q, p: 7.5 * (q == 3)), money(lambda q, p: 1.25 * (q == 2))
TAX = money(lambda q, p: 0.066 * p)
BILLED = money(lambda q, p: p + 7.5 * (q == 3) - 1.25 * (q == 2) + round(0.066 * p, 2))
OTHER = money(lambda q, p: 11 * q + 3)

READ = {
    "charges, a discount and tax in a total": Shop("bill_total - tax", lines={"base_charge": BASE, "overage_charge": WAIT, "discount": OFF, "tax": TAX, "bill_total": BILLED}, without=NO_PRICE),
    "charges of any name in a total due": Shop("total_due - sales_tax", lines={"venue_hire": BASE, "corkage": WAIT, "discount": OFF, "sales_tax": TAX, "total_due": BILLED}, without=NO_PRICE),
    "a price with shipping and tax in a total": Shop("sold_for", lines={"sold_for": BASE, "shipping": WAIT, "tax": TAX, "total_price": money(lambda q, p: p + 7.5 * (q == 3) + round(0.066 * p, 2))}, without=NO_PRICE),
    "charges with no total": Shop("base_charge + wait_charge + after_hours_charge", lines={"base_charge": BASE, "wait_charge": WAIT, "after_hours_charge": OFF}, without=NO_PRICE),
    "the prices of several parts": Shop("base_price + extras_price", lines={"base_price": BASE, "extras_price": WAIT}, without=NO_PRICE),
    "a fee and further sales": Shop("session_fee + print_sales", lines={"session_fee": OTHER, "print_sales": WAIT}, without=NO_PRICE),
    "charges in pence": Shop("(unlock_fee_pence + time_charge_pence) / 100.0", lines={"unlock_fee_pence": ("int", [100]), "time_charge_pence": ("int", lambda q, p: 176 * q)}, without=NO_PRICE),
    "a fee beside its rate": Shop("placement_fee", lines={'"fee %"': ("real", [18, 22.5]), "placement_fee": LINE}, without=NO_PRICE),
    "a charge below the price, in a total": Shop("material_chg", lines={"material_chg": money(lambda q, p: q * p * (1 - (q == 3) / 10)), "tax": TAX, "ticket_total": money(lambda q, p: round(q * p * (1 - (q == 3) / 10), 2) + round(0.066 * p, 2))}),
    "admissions at a ticket's price": Shop("admissions * ticket_price", lines={"admissions": ("int", lambda q, p: q + 1), "ticket_price": EACH}, without=NO_PRICE),
    "a customer's rate beside a carrier's": Shop("customer_rate", lines={"customer_rate": LINE, "carrier_rate": money(lambda q, p: 0.8 * q * p)}, without=NO_PRICE),
    "kinds of revenue": Shop("room_revenue + spa_revenue", lines={"room_revenue": BASE, "spa_revenue": OTHER}, without=NO_PRICE),
    "a card's charge among them": Shop("base_charge + wait_charge", lines={"base_charge": BASE, "wait_charge": WAIT, "card_charge": OFF}, without=NO_PRICE),
    "a gross that is the net and the discount": Shop("net_sales", lines={"gross_sales": money(lambda q, p: p + 1.25 * (q == 2)), "discount": OFF, "net_sales": BASE}, without=NO_PRICE),
    "a value that is another less the discount": Shop("sell_value", lines={"brochure_value": money(lambda q, p: p + 1.25 * (q == 2)), "discount": OFF, "sell_value": BASE}, without=NO_PRICE),
    "a discount that the total shows to be money": Shop("food_subtotal - promo_discount", lines={"food_subtotal": LINE, "promo_discount": ("real", lambda q, p: 5 * (q == 2)), "tip": WAIT, "total_charged": money(lambda q, p: q * p - 5 * (q == 2) + 7.5 * (q == 3))}, without=NO_PRICE),
    "a dish on the house": Shop(f"{PLAIN} - comp_amount", lines={"comp_amount": money(lambda q, p: p * (q == 3))}),
    "coupons with cents": Shop("gross_sales - coupons", lines={"gross_sales": LINE, "coupons": money(lambda q, p: 0.03 * p)}, without=NO_PRICE),
    "the value of the customer's goods": Shop("brokerage_fee", lines={"entered_value": money(lambda q, p: 900 * p), "brokerage_fee": OTHER}, without=NO_PRICE),
    "an estimate beside the price": Shop("contract_price", lines={"estimate_amt": money(lambda q, p: 1.1 * p), "contract_price": BASE}, without=NO_PRICE),
    "haulage beside the goods": Shop("material_amt", lines={"material_amt": LINE, "haul_amt": WAIT}),
    "a rush multiplier": Shop(f"{PLAIN} * rush_multiplier", lines={"rush_multiplier": ("real", [1, 1, 1.5, 2])}),
    "a value for each seat": Shop("no_of_seats * net_value_each", lines={"no_of_seats": ("int", lambda q, p: q), "net_value_each": EACH}, without=NO_PRICE),
    "a count at a price for each": Shop("oyster_count * price_each", lines={"oyster_count": ("int", lambda q, p: 100 * q), "price_each": EACH, "temp_f": ("int", [38, 41, 44])}, without=NO_PRICE),
    "a spot's length": Shop("spot_rate", lines={"len_sec": ("int", [30, 60]), "spot_rate": EACH}, without=NO_PRICE),
    "an Access database's marks": Shop('"curLabor" + "curParts"', lines={'"curLabor"': BASE, '"curParts"': OTHER}, without=NO_PRICE),
    "tenders among the lines": Shop(where="trans_type = 'ITEM'", lines={"trans_type": ("text", ["ITEM", "ITEM", "TENDER"])}),
    "postings that are marked as revenue": Shop(where="is_revenue_yn = 'Y'", lines={"is_revenue_yn": ("text", ["Y", "Y", "N"])}),
    "a memo that says void": Shop(where="memo IS NULL", orders={"memo": ("text", [None] * 9 + ["VOID:"])}),
}  # fmt: skip
UNSETTLED = {
    "two versions of one revenue": Shop(lines={"booked_revenue": BASE, "recognized_revenue": money(lambda q, p: 0.9 * p)}, without=NO_PRICE),
    "an amount that is now and then a round part": Shop(lines={"goodwill_amount": money(lambda q, p: 0.5 * q * p * (q == 10))}),
}  # fmt: skip


@pytest.mark.parametrize("name", READ)
def test_revenue_is_what_was_charged(ask, name):
    answer = ask(READ[name].script())
    assert answer.status == "answered", answer.text
    assert answer.results[-1].rows == [(pytest.approx(READ[name].meant(), abs=0.01),)]


@pytest.mark.parametrize("name", UNSETTLED)
def test_what_the_data_leaves_open_is_asked(ask, name):
    assert ask(UNSETTLED[name].script()).status == "clarify"


def test_what_a_worker_is_paid_is_the_cost(ask):
    shop = Shop(f"{PLAIN} - cleaner_payout", lines={"cleaner_payout": money(lambda q, p: 0.4 * q * p)})
    assert ask(shop.script(), "profit after cleaner payouts").results[-1].rows == [(pytest.approx(shop.meant()),)]
