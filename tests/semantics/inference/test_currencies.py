"""Orders in several currencies that hold their rate of exchange."""

import pytest

from tests.support.tables import table


def shop(*rates):
    heads = [f"{n}, '2026-01-0{n}', 'UK', '{code}', {rate}" for n, (code, rate) in enumerate(rates, 1)]
    return table(
        "orders", "id int PRIMARY KEY, order_date date, country text, currency text, exchange_rate real", *heads
    ) + table(
        "order_lines",
        "order_id int, qty int, price int, unit_cost int",
        *(f"{n}, 2, 50, 20" for n, _ in enumerate(rates, 1)),
    )


@pytest.mark.parametrize("rate", [0.5, 2])
def test_a_rate_converts_whichever_way_it_is_stated(rows_of, rate):
    assert rows_of(shop(("GBP", 1), ("USD", rate)), "revenue by country in GBP") == [("UK", 150)]


def test_the_answer_names_the_rate_and_no_cost_of_unknown_currency_is_taken_off(create_on, analyst_on):
    analyst = analyst_on(create_on("sqlite", shop(("GBP", 1), ("USD", 0.5))))
    text = analyst.ask("revenue").text
    assert ("£150.00" in text, "converted to GBP by exchange_rate" in text) == (True, True)
    assert analyst.ask("profit").status == "declined"


@pytest.mark.parametrize(
    "rates",
    [
        (("EUR", 1), ("CHF", 0.95)),
        (("GBP", 1), ("USD", 0.5), ("USD", "NULL")),
        (("GBP", 1.2), ("USD", 0.9)),
        (("EUR", 1), ("JPY", 0.62)),
    ],
    ids=["either way", "one is missing", "no base", "for a hundred"],
)
def test_without_sure_rates_the_currencies_stay_apart(create_on, analyst_on, rates):
    rows = analyst_on(create_on("sqlite", shop(*rates))).ask("revenue").results[-1].rows
    assert {row[0] for row in rows} == {code for code, _ in rates}


def test_a_price_named_for_its_currency_is_no_currency_and_a_cost_in_the_base_is_kept(create_on, analyst_on):
    script = shop(("GBP", 1), ("USD", 0.5)).replace("price", "price_order_ccy").replace("unit_cost", "unit_cost_gbp")
    assert analyst_on(create_on("sqlite", script)).ask("profit").results[-1].rows == [(70,)]
