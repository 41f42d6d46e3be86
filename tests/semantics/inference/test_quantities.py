"""Which columns are the quantity and the price, and which amounts hold more than the two."""

import pytest

from tests.semantics.inference.test_inference import sales


@pytest.mark.parametrize(
    ("columns", "rows", "expected"),
    [
        ("hours numeric, hourly_rate int", ["1.5, 100", "2, 80"], (310, 3.5)),
        ("qty int, days int, daily_rate int", ["2, 3, 100", "1, 2, 80"], (760, 3)),
        ("delegates int, fee_per_delegate int", ["3, 100", "2, 80"], (460, 5)),
        ("boxes_shipped int, amount int", ["3, 100", "2, 80"], (180, 5)),
        ("qty_ordered int, qty_shipped int, price int, amount int", ["7,3,101,303", "9,2,83,166", "1,1,5,5"], (474, 6)),
        ("gloss_qty int, matt_qty int, total int, total_amt int", ["3, 1, 4, 100", "0, 2, 2, 80"], (180, 6)),
        ("qty int, price int, adjustment_total int, gross_income int", ["3, 100, 7, 15", "2, 80, 4, 8"], (460, 5)),
        ('qty int, price int, "Tax 5%" int, total int', ["3, 100, 15, 315", "2, 80, 8, 168"], (460, 5)),
        ("qty int, price int, tax int, shipping int, total int", ["3,100,45,9,354", "2,80,24,4,188"], (460, 5)),
        ("qty int, price int, vat_rate int, total int", ["3, 100, 20, 360", "2, 80, 10, 176"], (460, 5)),
        ("qty int, price int, percent_off int", ["3, 100, 10", "2, 80, 0"], (430, 5)),
        ("qty int, unit_price_incl_tax int, unit_price_excl_tax int", ["3, 120, 100", "2, 96, 80"], (460, 5)),
        ("pairs int, price int", ["3, 100", "2, 80"], (460, 5)),
        ("r_qty int, m_qty int, amount int", ["3, 3, 100", "2, 2, 80"], (180, 5)),
        ("customer_id int, qty int, purchase_price int", ["1, 3, 100", "1, 2, 80"], (460, 5)),
        ("num_ordered int, quoted_price int", ["3, 100", "2, 80"], (460, 5)),
        ("qty int, price int, discount_amount int", [f"{n}, {n}00, {n}0" for n in range(1, 6)], (4950, 15)),
        (
            "tonnes int, pricepertonne int, goodsvalue int, tickettotal int",
            ["3, 10, 30, 45", "2, 8, 16, 25", "4,2,8,9"],
            (54, 9),
        ),
        ("qty int, unit_price int, unit_sale_price int", ["3, 100, 90", "2, 80, 80"], (430, 5)),
        ("gross_t int, net_t int, price int, goods int", ["9, 3, 10, 30", "7, 2, 8, 16", "9, 4, 9, 36"], (82, 9)),
        ("qty int, pricepaid int", [f"{n % 4 + 1}, {(n % 4 + 1) * (n % 5 + 10)}" for n in range(200)], (6000, 500)),
        ("qty int, amount int, type text", ["3, 100, 'TRANSFER'", "2, 80, 'CASH'"], (180, 5)),
        ("qty int, amount int, currency text", ["3, 1250, 'usd'", "2, 800, 'usd'"], (20.5, 5)),
        ("qty int, amount int, currency text", ["3, 1250, 'USD'", "2, 800, 'USD'"], (2050, 5)),
    ],
)
def test_revenue_and_units(rows_of, columns, rows, expected):
    assert rows_of(sales(columns, *rows), "revenue and units") == [expected]


def test_a_price_beside_a_weight_is_asked_about(create, analyst_on):
    assert analyst_on(create(sales("weight_kg int, price int", "3, 10"))).ask("total revenue").status == "clarify"


def test_a_price_beside_an_unexplained_count_is_asked_about(create, analyst_on):
    script = sales("order_id int, packs int, price int", "1, 3, 10", "1, 1, 7")
    assert analyst_on(create(script)).ask("total revenue").status == "clarify"


def test_a_cost_price_may_be_the_whole_lines(rows_of):
    rows = [f"{n % 9 + 1}, {(n % 9 + 1) * 10}, {(n % 9 + 1) * 6}" for n in range(54)]
    assert rows_of(sales("qty int, amount int, cost_price int", *rows), "margin") == [(0.4,)]


def test_one_kind_of_goods_is_not_taken_for_all_units(create, analyst_on):
    analyst = analyst_on(create(sales("gloss_qty int, matt_qty int, amount int", "3, 1, 100")))
    assert analyst.ask("total units").status == "declined"
