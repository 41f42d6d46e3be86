"""Questions on the demo, as of Wednesday 18 November 2026, and how each is read."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from salesagent import Analyst
from tests.support.readings import cases, read_as

# Question, or several in one thread => what is measured | period | filters
READINGS = """
how are we doing this year => revenue | 1 Jan to 18 Nov 2026
Could you please pull up last quarter's turnover by territory? Thanks! => revenue by region | Q3 2026
revnue by catgory lsat month => revenue by category | October 2026
Europe vs North America revenue by quarter in 2025 => revenue by quarter and region | 2025 | region is Europe or North America
who sold more, Dana Whitlock or Luc Marchand? => revenue by rep | all dates | rep is Dana Whitlock or Luc Marchand
who sold the most last quarter => revenue by rep, top 1 | Q3 2026
who bought the most kayaks => units by customer, top 1 | all dates | product is Inlet Kayak
top three products in each category => revenue by product and category, top 3 in each category | all dates
most popular products last month => units by product, top 10 | October 2026
worst performing rep in Q2 => revenue by rep, bottom 1 | Q2 2026
top 3 reps by 2025 revenue => revenue by rep, top 3 | 2025
revenue by category w/o Footwear => revenue by category | all dates | category is not Footwear
revenue by category, no Footwear => revenue by category | all dates | category is not Footwear
top 10 March customers => revenue by customer, top 10 | March 2026
which rep has the most customers this year => customers by rep, top 1 | 1 Jan to 18 Nov 2026
revenue this month vs last month => revenue by period | 1 Nov to 18 Nov 2026 against 1 Oct to 18 Oct 2026
Q2 revenue this year vs Q2 last year, pct change => revenue | Q2 2026 against Q2 2025
sales growth last quarter => revenue | Q3 2026 against Q2 2026
revenue in 2025 vs last year => revenue by period | 2025 against 2024
revenue vs last year in 2025 => revenue by period | 2025 against 2024
revenue vs last year in Q3 2025 => revenue by period | Q3 2025 against Q3 2024
revenue in October 2026 vs last month => revenue by period | October 2026 against September 2026
growth from 2024 to 2025 => revenue | 2025 against 2024
which region dropped the most in October compared to last year => revenue by region, bottom 1 by change | October 2026 against October 2025
fastest growing categories, 2025 vs 2024 => revenue by category, top 10 by percent change | 2025 against 2024
sales in 2024 and 2025 => revenue by year | 1 Jan 2024 to 31 Dec 2025
Q4 revenue for 2024 => revenue | Q4 2024
2025 revenue by category, drop Footwear => revenue by category | 2025 | category is not Footwear
how many orders were cancelled last year => orders | 2025 | status is Cancelled
revenue, orders and AOV by channel => revenue, orders and average order value by channel | all dates
gross margin % by client type => margin by segment | all dates
average revenue per customer => revenue per customer | all dates
discounts as a percentage of revenue => discounts as a share of revenue | all dates
what percent of target did each region reach in 2025 => revenue as a share of target by region | 2025
customers with more than 200 orders => orders by customer | all dates | orders over 200
how many customers spent $50k or more in 2025 => revenue by customer | 2025 | revenue at least $50,000.00
products with margin above 50% => margin by product | all dates | margin over 50.0%
how many customers do we have in Europe => customers on file | all dates | region is Europe
how many different products did we sell last week => products | 9 Nov to 15 Nov 2026
how many times has Aspen Bluff Supply ordered? => orders | all dates | customer is Aspen Bluff Supply
top 5 customers outside North America => revenue by customer, top 5 | all dates | region is not North America
APAC sales => revenue | all dates | region is Asia Pacific
give us US revenue => revenue | all dates | country is United States
revenue in the UK and Germany combined => revenue | all dates | country is United Kingdom or Germany
sales for sjoberg => revenue | all dates | rep is Annika Sjöberg
revenue from Footware => revenue | all dates | category is Footwear
sku_123 stock => stock | all dates | sku is sku_123
revenue last quarter vs the same quarter a year earlier => revenue by period | Q3 2026 against Q3 2025
last month's revenue vs the previous month => revenue by period | October 2026 against September 2026
was 2025 better than 2024 => revenue by period | 2025 against 2024
is Europe bigger than North America => revenue by region | all dates | region is Europe or North America
rev YTD vs prior YTD => revenue by period | 1 Jan to 18 Nov 2026 against 1 Jan to 18 Nov 2025
rev/order L12M => revenue per order | 1 Nov 2025 to 31 Oct 2026
# orders last wk => orders | 9 Nov to 15 Nov 2026
um revenue for quarter two twenty twenty five question mark => revenue | Q2 2025
sales from march first to march twenty first => revenue | 1 Mar to 21 Mar 2026
customers who spent more than twenty five thousand dollars => revenue by customer | all dates | revenue over $25,000.00
Kindly share the sale of october month => revenue | October 2026
for Monday's meeting I need revenue in each of the last three years => revenue by year | 1 Jan 2023 to 31 Dec 2025
distribution of sales by channel => revenue by channel | all dates
sales last weekend => revenue | 14 Nov to 15 Nov 2026
sales last Wednesday => revenue | 11 Nov 2026
sales in the first week of October => revenue | 1 Oct to 7 Oct 2026
sales for the week ending October 18 => revenue | 12 Oct to 18 Oct 2026
average monthly revenue this year => average revenue per month | 1 Jan to 31 Oct 2026
how many orders do we get a day on average in October => average orders per day | October 2026
average order value per month => average order value by month | all dates
avg sale per invoice => revenue per order | all dates
on average how much did each customer spend in 2025 => revenue per customer | 2025
second best product in each category => revenue by product and category, second from the top in each category | all dates
which rep brought in the most new customers in 2025 => new customers by rep, top 1 | 2025
number of active customers in 2025 => customers | 2025
which day of the week is busiest => revenue by day of week, top 1 | all dates
revenue excluding weekends => revenue | all dates | on weekdays
top 3 retailers => revenue by customer, top 3 | all dates | segment is Retailer
what sold best last month => revenue by product, top 1 | October 2026
margin on tents => margin | all dates | product is Ridgeline 2P Tent or Ridgeline 4P Tent
which products lose money => profit by product | all dates | profit under $0.00
list of customers and their revenue in 2025 => revenue by customer | 2025
this quarter vs last => revenue by period | 1 Oct to 18 Nov 2026 against 1 Jul to 18 Aug 2026
revenue for the 3 months to September 2026 => revenue | Q3 2026
compare Dana and Luc for Q3 => revenue by rep | Q3 2026 | rep is Dana Whitlock or Luc Marchand
how far are we up on last year => revenue | 1 Jan to 18 Nov 2026 against 1 Jan to 18 Nov 2025
what do we sell the most of in Germany => units by product, top 1 | all dates | country is Germany
when was our best month => revenue by month, top 1 | all dates
which regions are above average >> what about units => units by region | all dates | units over the average
average monthly revenue 2025 >> by month => revenue by month | 2025
revenue in the last 30 days vs the 30 days before => revenue by period | 19 Oct to 17 Nov 2026 against 19 Sep to 18 Oct 2026
sales from 1 to 15 October => revenue | 1 Oct to 15 Oct 2026
sales between 10 and 24 March 2025 inclusive => revenue | 10 Mar to 24 Mar 2025
sales in Dec 25 => revenue | December 2025
sales on Dec 25 => revenue | 25 Dec 2025
revenue for Jan, Feb and March => revenue by month | Q1 2026
total revenue for January and February => revenue | 1 Jan to 28 Feb 2026
October 2026 against the same month in 2024 => revenue by period | October 2026 against October 2024
who had higher revenue in Q3: Dana or Luc => revenue by rep | Q3 2026 | rep is Dana Whitlock or Luc Marchand
did Dana or Luc sell more last month => revenue by rep | October 2026 | rep is Dana Whitlock or Luc Marchand
how many kayaks did German customers buy => units | all dates | product is Inlet Kayak | country is Germany
how many kayaks were bought by German customers => units | all dates | product is Inlet Kayak | country is Germany
how much have German customers spent on Footwear => revenue | all dates | country is Germany | category is Footwear
GP% by category => margin by category | all dates
margin in dollars by category => profit by category | all dates
total sales, all regions together => revenue | all dates
total of cancelled orders => revenue | all dates | status is Cancelled
top 3 customers by lifetime spend => revenue by customer, top 3 | all dates
which retailer spent the most => revenue by customer, top 1 | all dates | segment is Retailer
of Europe's sales in 2025, what percent was Footwear => revenue | 2025 | region is Europe
revenue for all regions but Europe => revenue | all dates | region is not Europe
sales w/c 5 October => revenue | 5 Oct to 11 Oct 2026
total customers for Footwear in 2025 => customers | 2025 | category is Footwear
total sales in 2024 and in 2025 => revenue by year | 1 Jan 2024 to 31 Dec 2025
which of the four regions sold the most => revenue by region, top 1 | all dates
which customer orders most often => orders by customer, top 1 | all dates
what did our 2025 sales cost us => cost | 2025
our highest-spending retailer => revenue by customer, top 1 | all dates | segment is Retailer
give me 2025 month by month => revenue by month | 2025
revenue last year >> only Europe >> by month => revenue by month | 2025 | region is Europe
revenue by region last quarter >> and last year? => revenue by region | 2025
revenue by region last quarter >> what about units => units by region | Q3 2026
customers with more than 1 order last quarter => orders by customer | Q3 2026 | orders over 1
how did we do vs target last quarter => revenue, target and revenue as a share of target | Q3 2026
did we hit target last year => revenue, target and revenue as a share of target | 2025
what is the target for 2026 => target | 2026
regions below target in 2025 => revenue, target and revenue as a share of target by region | 2025 | revenue as a share of target under 100.0%
which regions hit target in 2025 => revenue, target and revenue as a share of target by region | 2025 | revenue as a share of target at least 100.0%
best region against target in 2025 => revenue as a share of target, revenue and target by region, top 1 | 2025
percent of target => revenue as a share of target | 1 Jan 2023 to 31 Oct 2026
revenue in Europe 2025 >> vs target => revenue, target and revenue as a share of target | 2025 | region is Europe
revenue in Europe 2025 >> vs profit => revenue and profit | 2025 | region is Europe
revenue in France >> all countries => revenue by country | all dates
revenue in Germany >> what about North America => revenue | all dates | region is North America
revenue in Germany >> what about Footwear => revenue | all dates | country is Germany | category is Footwear
revenue in Europe >> not Europe => revenue | all dates | region is not Europe
Ridgeline sales last year >> 4P => revenue | 2025 | product is Ridgeline 4P Tent
net sales last year >> 2 => revenue less refunds | 2025
top 5 products in 2025 >> by units => units by product, top 5 | 2025
Footwear vs Camping in 2025 => revenue by category | 2025 | category is Footwear or Camping
revenue in March 2025 >> and the previous month? => revenue | February 2025
revenue in March 2025 >> the year before => revenue | March 2024
revenue in Q2 2025 >> and the quarter before? => revenue | Q1 2025
revenue by region in 2025 >> as a share => revenue by region | 2025
revenue in the last 10 days of March => revenue | 22 Mar to 31 Mar 2026
revenue in the last two weeks of October => revenue | 18 Oct to 31 Oct 2026
revenue in the last month of 2025 => revenue | December 2025
revenue in the last quarter of 2024 => revenue | Q4 2024
top 5 customers in 2025 >> the bottom ones => revenue by customer, bottom 5 | 2025
revenue in Q1 2025 >> and Q2 => revenue | Q2 2025
revenue in Q1 2024 >> what about March => revenue | March 2024
revenue last month >> and December => revenue | December 2025
revenue by region >> by category => revenue by category | all dates
revenue by region >> break that down by channel => revenue by region and channel | all dates
top 5 customers >> and products? => revenue by product, top 5 | all dates
revenue in March >> vs last year => revenue by period | March 2026 against March 2025
revenue in Europe >> and Asia Pacific? => revenue | all dates | region is Asia Pacific
revenue in Europe in 2025 >> units by category => units by category | all dates
how many customers >> on file => customers on file | all dates
how many customers >> 2 => customers | all dates
"""

# Question => the words that the reply must name
DECLINED = """
revenue on holidays => holidays
sales below cost => cost
revenue excluding Footwear >> and Apparel => leave that out
best month in 2025 >> by region => ranking
how many orders excluding Footwear => Footwear
how many customers had less than 2 orders in 2025 => less than
customers with an order over 5000 => over
how many customers placed orders over 5000 => over
reps with a sale over 5000 => over
customers over 5000 per order => over
revenue for Dana Whitlock's team => team
how many customers did we get last month => customers
how many customers did we gain last month => customers
which customers spent more this year than last year => than
top rep this year >> their top customers => ranking
revenue from Germany to France => Germany
top customer's revenue by month => top
products per order => per
revenue yesterday during Q3 2024 => yesterday
how many reps were hired in 2025 => hired
how many products sold for over 400 => over
how many products cost over 400 => over
lowest cost product => cost
how many customers ordered in 2023 and 2025 => 2023
orders with discounts => discounts
customers with less than 1 order last quarter => less than
how many orders had Footwear and Camping => Footwear
how did we do vs profit => vs
revenue from new customers => new
sales in Austria => Austria
revenue for Jake Whitlock => Jake
revenue from customers who bought Footwear => who
customers who bought Footwear and Apparel => Apparel
customers without Footwear => without
customers who did not buy in 2025 => not
customers who only buy Online => only
which customers ordered every month => every
how many customers bought in 2024 and 2025 => 2025
revenue from single product orders => single
revenue from top 10 customers => top
revenue for the top 3 regions by month => top
average monthly customers => does not add up
average monthly revenue per customer => average
average monthly revenue by year => cannot also be split
average monthly revenue last 90 days => whole months
average revenue by month => average
average revenue on Saturdays => average
average sale per customer => sale
second top 5 customers => second
revenue of the second best rep by month => best
reps above the average for Europe => average
reps above last year's average => average
regions with above average margin => average
revenue from above average customers => average
the most common product ordered by a customer from Europe => customer
the top product ordered by customers => customers
the top product bought by a customer => customer
sales this weekend => weekend
share of revenue on weekends => weekends
March sales, all years => all years
revenue excluding tax => tax
revenue by region for October vs 1 Oct to 31 Oct => are the same
customers who only buy on weekends => only
who bought on Mondays and Fridays => mondays
new customers for Footwear last month => Footwear
top 5 new customers in 2025 => new
new orders last week => new
how many active customers did we gain in 2025 => active
how many customers grew last year => customers
which regions grew by more than 10% last year => more than
maximum sales by region => maximum
was revenue in March more than 2025 => more than
is Europe bigger than Footwear => Footwear
break down sales by Footwear => by
top Footwear => top
revenue from Ridgeline in Atlantis => Atlantis
sales distributions => distributions
Where do the odd ones come from => odd
top 10% of customers => top
products under $20 => under
which products are out of stock => out of stock
how much did we spend last year => spend
how much did we collect last year => collect
revenue excluding returns => returns
revenue from orders with discounts => discounts
revenue by product line and product size => size
value of stock => value
revenue in euros => euros
revenue in 2025 without Q3 => without
Europe vs Footwear => Footwear
revenue in 2015 => 1 Jan 2023 to 18 Nov 2026
revenue in 2023 vs 2022 => no data
and last year? => Ask it in full
top 5 customers >> how many orders did they place => they
sales for Dec 25 => a day or a month
where does Germany rank on revenue => rank
our market share in Germany => market share
total contract value => contract
which Footwear brand sells best => best
how many products had higher revenue in 2025 than in 2024 => products
revenue less cost => less
the difference between France and Germany in 2025 => difference
how many kayaks did we buy => buy
how many kayaks did we order => order
how much is a kayak => kayak
what does a kayak cost => kayak
how often do customers buy => how often
our fastest rep => fastest
which rep sold the most kayaks per customer => per
Delete the cancelled orders => only reads
"""


@pytest.fixture(scope="module")
def analyst():
    with Analyst(today="2026-11-18") as opened:
        yield opened


def last_answer(analyst, questions):
    thread = analyst.thread()
    return [thread.ask(question) for question in questions.split(" >> ")][-1]


@pytest.mark.parametrize(("question", "expected"), cases(READINGS))
def test_it_is_read_as(analyst, question, expected):
    assert " | ".join(read_as(last_answer(analyst, question))) == expected


@pytest.mark.parametrize(("question", "named"), cases(DECLINED))
def test_it_is_declined(analyst, question, named):
    answer = last_answer(analyst, question)
    assert (answer.status, answer.results) == ("declined", [])
    assert named in answer.text.partition("\n")[0]


def test_a_decline_offers_questions_that_work(analyst):
    assert all(question in analyst.ask("Why?").text for question in analyst.examples())
    assert [analyst.ask(question).status for question in analyst.examples()] == ["answered"] * 3


@pytest.mark.parametrize(
    ("question", "options"),
    [
        ("revenue for Ridgeline", ["2P", "4P"]),
        ("how many products did we sell", ["units", "products"]),
        ("average discount", ["per order", "share of revenue"]),
    ],
)
def test_it_asks_back(analyst, question, options):
    answer = analyst.ask(question)
    assert answer.status == "clarify"
    assert all(option in answer.text for option in options)


def test_a_standing_filter_gives_way_to_a_question_about_it(analyst):
    def total(question):
        return analyst.ask(question).results[-1].rows[0][0]

    assert total("revenue") + total("revenue from cancelled orders") == pytest.approx(
        total("revenue including cancelled orders")
    )
    assert 0.03 < analyst.ask("what percent of orders were cancelled").results[-1].rows[0][-1] < 0.05


def test_the_part_and_the_whole_of_a_share(analyst):
    europe = dict(analyst.metrics("revenue", by="category", where={"region": "Europe"}).rows)
    for question in (
        "what percent of Europe's revenue is Footwear",
        "Footwear's share of revenue in Europe",
        "Footwear's share of revenue in region Europe",
        "share of revenue from Footwear in region Europe",
        'percentage of revenue from category Footwear for the region "Europe"',
    ):
        assert analyst.ask(question).results[-1].rows[0][-1] == pytest.approx(europe["Footwear"] / sum(europe.values()))


def test_a_share_of_order_counts_orders(analyst):
    orders = dict(analyst.metrics("orders", by="region").rows)
    share = analyst.ask("percentage of order from Europe").results[-1].rows[0][-1]
    assert share == pytest.approx(orders["Europe"] / sum(orders.values()))


def test_a_share_of_customers_counts_customers(analyst):
    buyers = [
        analyst.ask(f"how many customers bought {what} in 2025").results[-1].rows[0][0] for what in ("Footwear", "")
    ]
    share = analyst.ask("what share of customers bought Footwear in 2025").results[-1].rows[0][-1]
    assert share == pytest.approx(buyers[0] / buyers[1])


def test_a_liberty_with_the_words_is_stated(analyst):
    assert 'I read "Footware" as Footwear.' in analyst.ask("revenue from Footware").text


WORDS = sorted(
    {word for text in (READINGS, DECLINED) for question, _ in cases(text) for word in question.split()} - {">>"}
)


@settings(max_examples=400)
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=7).map(" ".join), min_size=1, max_size=2))
def test_any_jumble_of_words_gets_an_answer_or_a_reason(analyst, questions):
    assert last_answer(analyst, " >> ".join(["revenue by region last month", *questions])).text


@given(
    st.sampled_from(cases(READINGS)[:40]),
    st.sampled_from(["holidays", "refurbished", "net of rebates"]),
    st.integers(0, 12),
)
def test_no_unknown_word_is_ever_dropped(analyst, case, extra, place):
    words = case[0].split()
    assert analyst.ask(" ".join([*words[:place], extra, *words[place:]])).status != "answered"
