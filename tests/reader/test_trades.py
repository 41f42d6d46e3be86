"""Questions in the words of one trade, whose data has codes, yes-or-no columns and long names."""

import pytest

from salesagent import Analyst
from tests.support.readings import cases, read_as

SHOP = """
    CREATE TABLE wines (id integer PRIMARY KEY, name text, bottle_size text, style text);
    INSERT INTO wines VALUES (1, 'Dock Rioja, 2019', 'L', 'Red'), (2, 'Hill Rioja 75cl', 'S', 'Red'),
      (3, 'Barbecue Blend', 'M', 'Business'), (4, 'Captain Table', 'M', 'Fizz & Foam');
    CREATE TABLE buyers (id integer PRIMARY KEY, name text, gender text, kind text, state text, chain text);
    INSERT INTO buyers VALUES (1, 'Tailspin East', 'F', 'Pub', 'OH', 'Tailspin Inns'),
      (2, 'Tailspin West', 'M', 'Hotel', 'WA', 'Tailspin Inns'), (3, 'Wingtip One', 'F', 'Pub', 'OH', 'Wingtip Inns');
    CREATE TABLE sales (id integer, day date, wine_id integer, buyer_id integer, location text, tech text, rush text,
      priority text, tender text, coupon text, mode text, status text, qty integer, amount numeric, discount numeric);
    INSERT INTO sales VALUES
      (1, '2026-01-03', 1, 1, 'A', 'Ida', 'Y', '1-URGENT', 'Cash', 'CHEERS10', 'AIR', 'paid', 1, 10, 1),
      (2, '2026-01-04', 2, 2, 'Philadelphia', 'Tom', 'N', '2-HIGH', 'Card', NULL, 'RAIL', 'paid', 2, 20, 0),
      (3, '2026-02-05', 3, 3, '2', 'Eva', 'N', '3-LOW', 'Card', NULL, 'AIR', 'paid', 3, 40, 0),
      (4, '2026-02-06', 4, 3, 'A', 'Eva', 'N', '3-LOW', 'Card', NULL, 'AIR', 'paid', 3, 80, 0),
      (5, '2026-02-06', 4, 3, 'A', 'Eva', 'N', '3-LOW', 'Card', NULL, 'AIR', 'draft', 3, 160, 0),
      (6, '2026-02-06', 4, 3, 'A', 'Eva', 'N', '3-LOW', 'Card', NULL, 'AIR', 'void', 3, 320, 0)
"""
FILE = """
    joins: [{from: sales.wine_id, to: wines.id}, {from: sales.buyer_id, to: buyers.id}]
    facts: {sales: {date: sales.day}}
    filters: [{description: drafts and voids don't count, exclude: "sales.status IN ('draft', 'void')"}]
    metrics:
      revenue: {fact: sales, sum: sales.amount, unit: money, synonyms: revenue before tax}
      units: {fact: sales, sum: sales.qty}
      discounts: {fact: sales, sum: sales.discount, unit: money}
      orders: {fact: sales, count_distinct: sales.id, counts: order}
      customers: {fact: sales, count_distinct: sales.buyer_id, counts: customer}
      average_order_value: {formula: revenue / orders, unit: money}
    dimensions:
      wine: {sql: wines.name, key: wines.id}
      bottle_size: {sql: wines.bottle_size}
      style: {sql: wines.style}
      customer: {sql: buyers.name, key: buyers.id}
      customer_type: {sql: buyers.kind}
      gender: {sql: buyers.gender}
      state: {sql: buyers.state}
      buying_group: {sql: buyers.chain}
      location: {sql: sales.location}
      location_2: {sql: sales.mode, only_when_named: true}
      tech: {sql: sales.tech}
      rush: {sql: sales.rush}
      priority: {sql: sales.priority}
      tender_type: {sql: sales.tender}
      coupon: {sql: sales.coupon}
      ship_mode: {sql: sales.mode}
      status: {sql: sales.status}
      order: {sql: sales.id}
"""
# Question => what is measured | filters
READINGS = """
wine revenue => revenue
what did the shop turn over => revenue
what did pub customers in Ohio spend => revenue | customer type is Pub | state is OH
which style had the lowest sales to Ohio customers => revenue by style, bottom 1 | state is OH
which state buys the most wine => revenue by state, top 1
the top wine for each state => revenue by wine and state, top 1 in each state
revenue on orders placed in 2026 => revenue
Tailspin vs Wingtip buying groups => revenue by buying group | buying group is Tailspin Inns or Wingtip Inns
pub customers vs hotel customers, revenue => revenue by customer type | customer type is Pub or Hotel
Ida's sales compared with Tom's => revenue by tech | tech is Ida or Tom
total revenue from pubs and hotels => revenue | customer type is Pub or Hotel
how many urgent orders => orders | priority is 1-URGENT
how many low priority orders => orders | priority is 3-LOW
urgent: how many orders => orders
revenue for the Business style => revenue | style is Business
how much business did we do => revenue
table sales => revenue | wine is Captain Table
a table of sales by tech => revenue by tech
location 2 revenue => revenue | location is 2
branch A sales => revenue | location is A
what was revenue => revenue
how many rush orders => orders | rush is Y
non-rush revenue => revenue | rush is not Y
rush vs non-rush revenue => revenue by rush | rush is Y or N
revenue by rush => revenue by rush
what did women spend => revenue | gender is F
medium vs large units => units by bottle size | bottle size is M or L
revenue by size => revenue by bottle size
F&F sales => revenue | style is Fizz & Foam
BBQ blend sales => revenue | wine is Barbecue Blend
Philly sales => revenue | location is Philadelphia
how many riojas did we do last month => units | wine is Dock Rioja, 2019 or Hill Rioja 75cl
how many bottles did we ship => units
how many boxes of Barbecue Blend => units | wine is Barbecue Blend
reds sold in 2026 - how many? => units | style is Red
who gave the most discounts among the technicians => discounts by tech, top 1
air shipments revenue => revenue | ship mode is AIR
what has the CHEERS10 code cost us in discounts => discounts | coupon is CHEERS10
how many orders used CHEERS10 => orders | coupon is CHEERS10
how many receipts were paid in cash => orders | tender type is Cash
most popular payment method => orders by tender type, top 1
sales shipped to Ohio in 2026 => revenue | state is OH
how many pubs bought something in 2026 => customers | customer type is Pub
could I get the number of purchasing customers => customers
average pre-tax invoice amount => average order value
which pub bought the most Red => revenue by customer, top 1 | customer type is Pub | style is Red
the best-selling red => revenue by wine, top 1 | style is Red
what did the winery make => revenue
Dr Eva's sales => revenue | tech is Eva
who got the most discounts => discounts by customer, top 1
average invoice per tech => average order value by tech
February by tech => revenue by tech
revenue by rioja => revenue by wine | wine is Dock Rioja, 2019 or Hill Rioja 75cl
which rioja sold best => revenue by wine, top 1 | wine is Dock Rioja, 2019 or Hill Rioja 75cl
75cl riojas sold => units | wine is Hill Rioja 75cl
revenue from size L => revenue | bottle size is L
the most ordered wine => units by wine, top 1
revenue by kind of customer => revenue by customer type
large wines sold in 2026 => units | bottle size is L
revenue on Saturdays and Sundays => revenue | on weekends
how is our business doing in Ohio => revenue | state is OH
invoice totals by tech => revenue by tech
our single biggest day => revenue by day, top 1
how much did we take on Saturdays and Sundays => revenue | on weekends
"""
DECLINED = """
how many large orders => large
how many cases of Barbecue Blend => cases
how many boxes did we sell => boxes
used Red revenue => used
revenue with no rush => no
revenue by captain => captain
how many sit-stand reds did we sell => sit
total pounds of Barbecue Blend sold => pounds
what share of orders with a Red also had a Business => Red
how many reds do we have => what to measure
revenue after discounts => after discounts
"""


@pytest.fixture(scope="module")
def analyst(create_on, tmp_path_factory):
    file = tmp_path_factory.mktemp("trade") / "shop.yaml"
    file.write_text(FILE, encoding="utf-8")
    with Analyst(create_on("sqlite", SHOP).url(), semantic=file, today="2026-03-02") as opened:
        yield opened


@pytest.mark.parametrize(("question", "expected"), cases(READINGS))
def test_it_is_read_as(analyst, question, expected):
    subject, _, *filters = read_as(analyst.ask(question))
    assert " | ".join([subject, *filters]) == expected


@pytest.mark.parametrize(("question", "named"), cases(DECLINED))
def test_it_is_declined(analyst, question, named):
    answer = analyst.ask(question)
    assert answer.status == "declined"
    assert named in answer.text.partition("\n")[0]


@pytest.mark.parametrize(
    ("question", "figure"),
    [("revenue excluding void orders", 150), ("revenue from draft orders", 160), ("revenue from 4 to 5 January", 20)],
)
def test_its_figure(analyst, question, figure):
    assert analyst.ask(question).results[-1].rows == [(figure,)]


def test_a_currency_that_the_data_does_not_name_is_not_converted(analyst):
    assert "cannot convert" in analyst.ask("revenue in pounds").text
