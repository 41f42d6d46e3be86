"""Roundabout wordings, each held to the plain question that it means."""

import pytest

from salesagent import Analyst
from tests.support.readings import cases

SHOP = """
    CREATE TABLE customers (id int PRIMARY KEY, name text, country text);
    INSERT INTO customers VALUES (1, 'Acme', 'France'), (2, 'Bolt', 'Spain'), (3, 'Core', 'Italy');
    CREATE TABLE products (id int PRIMARY KEY, name text, category text);
    INSERT INTO products VALUES (1, 'Kettle', 'Kitchen'), (2, 'Spade', 'Garden'), (3, 'Outline Pen', 'Office');
    CREATE TABLE stores (id int PRIMARY KEY, name text, state text, store_format text);
    INSERT INTO stores VALUES (1, 'Harbor', 'Ohio', 'Outlet'), (2, 'Hilltop', 'Ohio', 'Mall');
    CREATE TABLE orders (id int PRIMARY KEY, customer_id int, store_id int, order_date date, rep text,
      payment_method text, coupon_code text, subtotal numeric, tax numeric, total numeric);
    INSERT INTO orders VALUES (1, 1, 1, '2024-11-29', 'Ida', 'Card', 'SAVE', 120, 12, 132),
      (2, 2, 2, '2025-02-14', 'Tom', 'Cash', NULL, 900, 90, 990), (3, 1, 1, '2025-10-25', 'Ida', 'Card', NULL, 30, 3, 33),
      (4, 3, 2, '2025-11-03', 'Eva', 'Card', 'SAVE', 55, 5.5, 60.5), (5, 1, 1, '2025-11-17', 'Ida', 'Card', 'SAVE', 40, 4, 44);
    CREATE TABLE order_lines (order_id int, product_id int, quantity int, unit_price numeric);
    INSERT INTO order_lines VALUES (1, 1, 2, 40), (1, 2, 2, 20), (2, 2, 45, 20), (3, 3, 6, 5), (4, 1, 1, 40), (4, 3, 3, 5),
      (5, 1, 1, 40);
    CREATE TABLE reviews (id int PRIMARY KEY, product_id int, rating int); INSERT INTO reviews VALUES (1, 1, 5), (2, 1, 2), (3, 2, 1)
"""
SAME = """
customers with more than 1 orders, with their order counts => customers with more than 1 orders
how many customers ordered 2 or more times => how many customers had at least 2 orders
months in 2025 where sales topped 100 => which months in 2025 had sales over 100
the 2 products with more quantity sold => top 2 products by units
which store earned less than all others => worst store
Acme and Core revenue combined for 2025, one figure => revenue for Acme and Core combined in 2025
customers who spent over 500 yen => customers who spent over 500
the quantity of orders for each store => number of orders by store
which customers have placed 2 or more orders, and how many each => customers with at least 2 orders
which customer spent more with us in 2025 => top customer in 2025
which store had more orders than any other in 2025 => which store had the most orders in 2025
least ordered product => which product has the lowest units
Acme and Core sales comparison, January to November 2025 => Acme vs Core sales from January to November 2025
store with more revenue => top store
revenue since February 2025 through October => revenue from February to October 2025
average order value on orders with the SAVE code => average order value for SAVE
number of billed customers in 2025 => how many customers bought in 2025
customers who spent between $100 and $1k => customers who spent over $100 and under $1,000
monthly revenue for all years through 2025 => monthly revenue until 2025
revenue over the years => revenue by year
last years tax => tax last year
basket value on average in 2025 => average order value in 2025
number of orders placed in 2025 that were paid by card => how many orders in 2025 for Card
compare 2025 revenue for Acme and Core => Acme vs Core revenue in 2025
orders ordered by Acme in 2025 - how many => how many orders for Acme in 2025
compare revenue Feb-Nov 2025 to Feb-Nov 2024 => revenue from February to November 2025 vs February to November 2024
monthly trend in revenue through 2025 => revenue by month in 2025
customers with at least 2 orders, and how many each => customers with at least 2 orders
how dependent are we on Acme? % of revenue this year => what percent of revenue this year is Acme
what all products has Acme bought, with revenue for each => revenue by product for Acme
unique paying customers in 2025 => how many customers bought in 2025
customers who spent over 1 000 => customers who spent over 1000
top 2 customers' share of 2025 sales => what share of revenue comes from the top 2 customers in 2025
top 2 products as a % of total sales => what share of revenue comes from the top 2 products
how many customers account for 80% of revenue => how many customers account for 80% of revenue, all time
revenue per customer, by country => average revenue per customer by country
customers with two or more orders and what they spent => orders and revenue by customer with at least 2 orders
how many orders on a Saturday => how many orders on Saturdays
Saturday and Sunday sales => revenue on weekends
orders per active customer by year => average orders per customer by year
who is number two in revenue among the reps => second best rep
top customers by total purchases => top customers by revenue
how dependent are we on Acme - what percent of revenue are they => what percent of revenue is Acme
I'm visiting Acme tomorrow, what were their top 2 products => top 2 products for Acme
most popular store by number of orders => which store has the most orders
units shipped by store => units by store
revenue last year 2024 => revenue in 2024
compare Q4 2025 to Q4 2024 on revenue => revenue in Q4 2025 vs Q4 2024
revenue in 24 => revenue in 2024
France revenue 25 => France revenue in 2025
any orders in November? how many => how many orders in November
were there any months in 2025 with sales over $100? Which? => which months in 2025 had sales over $100
any customers under 1,000 in sales => which customers had sales under 1000
months in 2025 where revenue was above 50 => which months in 2025 had revenue above 50
in which months did revenue top $100 => which months had revenue over $100
a list of French customers with what each spent => revenue by customer in France
order counts per store, orders placed in 2025 => number of orders by store in 2025
active customers per month in 2025, meaning anyone who ordered => active customers per month in 2025
how many new customers did we pick up in 2025, i.e. first ever order that year => how many new customers in 2025
revenue for 2025, please? It's for the accountant. => revenue in 2025
For the year-end file I need revenue for 2025 => revenue in 2025
got a call with Acme in 5 min, how many orders have they placed => how many orders for Acme
revenue in each of the last two full months => revenue by month in the last 2 months
which is the country with more orders => which country has the most orders
which category has the less revenue => worst category
what is the store with most small revenue => worst store
rank the sales team by 2025 revenue => revenue by rep in 2025
who has the highest average order value on the team => which rep has the highest average order value
of the reps who sold something in 2025, who had the lowest revenue => worst rep in 2025
which category added the most revenue from 2024 to 2025 => which category grew the most from 2024 to 2025
which category lost the most revenue from 2024 to 2025 => which category fell the most from 2024 to 2025
which category's sales fell by the most from 2024 to 2025 => which category fell the most from 2024 to 2025
percentage change in order count, 2025 vs 2024 => percent change in number of orders, 2025 vs 2024
revenue if you take out Garden => revenue excluding Garden
revenue by store with Garden removed => revenue by store excluding Garden
revenue by rep, but leave Tom out => revenue by rep excluding Tom
revenue excluding the outlet stores => revenue for Hilltop
how has revenue trended over the years => revenue by year
revenue for Acme with Garden excluded => revenue for Acme excluding Garden
revenue with Acme with Garden excluded => revenue for Acme excluding Garden
customers who spent between $1 and $2k => customers who spent over $1,000 and under $2,000
revenue for each of 2024 and 2025 => revenue by year
revenue for the past two months, September and October => revenue in September and October
revenue state by state => revenue by state
sales, stores down the side and categories across the top => revenue by store and category
products with 5+ units sold => products with at least 5 units
which products have we sold at least 5 of => products with at least 5 units
which product do we sell the fewest of => which product has the lowest units
customers who spent between $100 and $500 => customers who spent over $100 and under $500
customers who spent over half a million => customers who spent over $500,000
revenue for the week of Monday, November 3 => revenue in the week of November 3
revenue last week, Monday to Sunday => revenue last week
revenue in the last two weeks (14 days) => revenue in the last 14 days
revenue since the new year => revenue this year
revenue since day one => revenue
revenue on or after 3 November 2025 => revenue since 3 November 2025
revenue in 2025 excluding Q4 => revenue from January to September 2025
revenue for the tax year 6 April 2024 to 5 April 2025 => revenue from 6 April 2024 to 5 April 2025
revenue this November vs November a year ago => revenue this November vs November last year
last months order count => number of orders last month
average revenue in dollars per order => revenue per order
on average, what did a Kettle sell for => average price of Kettle
Acme and Core together - what did they bring in => revenue for Acme and Core combined
how many times was the Kettle sold => how many orders for Kettle
how many customers ordered more than once => how many customers had at least 2 orders
how much of our French revenue is Kitchen, percentage-wise => what share of revenue in France was Kitchen
our two largest accounts for 2025 => top 2 customers in 2025
the month with the lowest sales in 2025 => worst month in 2025
what was our record day for sales => best day
our busiest month for orders in 2025, which was it => which month had the most orders in 2025
going by transactions, which month was busiest in 2025 => which month had the most orders in 2025
who led sales in each country => top rep in each country
who sold the most, of all the reps => top rep
whose revenue is highest among the reps => top rep
which restaurant had the weakest sales => worst store
which category brings up the rear => worst category
which category makes less revenue of all => worst category
which payment method do people use least => which payment method had the fewest orders
what are people in France buying most => top product in France
what sells the most units => top product by units
sum the sales from every country except Spain => revenue excluding Spain
how do sales vary from country to country => revenue by country
how were sales spread across categories => revenue by category
track revenue over the quarters of 2025 => revenue by quarter in 2025
is it France or Spain that generated more revenue => France vs Spain revenue
it's Acme's revenue I'm after => Acme revenue
it would be great to have revenue by rep => revenue by rep
the total that Acme has ordered from us => Acme revenue
the value of the orders that Ida booked => Ida's revenue
how often did Acme order => how many orders from Acme
a count of orders for every rep => number of orders by rep
what is an order worth on average => average order value
how many items go into an order on average => units per order
how much of 2025 revenue, percentage-wise, was down to Garden => what percent of 2025 revenue was Garden
of Ohio's 2025 sales, how much was Garden as a percentage => what share of revenue in Ohio in 2025 was Garden
revenue, category = Garden => Garden revenue
Ohio outlets revenue => revenue for Harbor
find the total for orders placed in 2025 => revenue in 2025
percent of orders with card as the payment method => what share of orders were paid by card
how do people pay most often => which payment method had the most orders
of the three reps, which had the lowest revenue => worst rep
what did Acme pay us for goods in 2025 => Acme revenue in 2025
sales through the end of June this year => sales from January to June 2025
sales in the 30 days before today => sales in the last 30 days
what has Acme been billed to date => Acme revenue
what is the most we have ever billed on a single order => the biggest order
contrast last month's revenue with February 2025 => October 2025 vs February 2025
how many did we sell in 2025 => units in 2025
what percent of revenue from Kitchen came from France => Kitchen revenue: what percent came from France
what share of orders with a coupon were paid by card => what share of orders in France were paid by card
sales on 17 November vs a week ago => sales on 17 November vs 10 November
how did sales go from October to November => sales change from October to November
Q1 vs Q4 revenue => Q1 2025 vs Q4 2025 revenue
who sold the most to Acme => top rep for Acme
reps with more than 1 sales => reps with more than 1 order
which products sold fewer than 9 => products with under 9 units
which rep had the fewest sales => which rep had the fewest orders
sales on Black Friday 2024 => sales on 29 November 2024
Valentine's Day sales => sales on 14 February 2025
sales since Monday => sales this week
sales in the week starting 3 November => sales from 3 to 9 November
sales from 11/1/2025 to 11/15/2025 => sales from 1 to 15 November
prior to March, how much had been sold this year => sales from January to February 2025
the final 10 days of October, revenue => revenue from 22 to 31 October
this month against the whole of last month => month to date vs October 2025
month over month revenue change, October to November 2025 => change in revenue from October to November 2025
"""
FIGURES = [
    ("what share of 2025 revenue was made on weekends", 30 / 1025),
    ("what percent of orders come in on Mondays", 2 / 5),
    ("how many customers ordered only once", 2),
    ("revenue with a coupon", 215),
    ("how many orders without a coupon", 2),
    ("what percent of orders used a coupon", 0.6),
    ("revenue including tax", 1259.5),
    ("average rating of the Kettle", 3.5),
]
DECLINED = """
which two products are bought together the most
how many orders have Kettle together with Spade
how many customers signed up in 2025
how far ahead of Harbor was Hilltop in 2025
revenue generated by orders above 100
sales on 3/4/2025
export sales in 2025
which rep has the highest share of Garden
percent of Ohio sales from Garden in 2025 vs 2024
how much does the average customer spend a month
sales last month to date
sales as of March 31
top 2 customers in 2024 and their sales in 2025
which reps sold over 100 in 2024 and 2025
revenue with and without coupons
how many customers did not use a coupon
sales other than Ohio stores and Garden
how much Kettle do we have
how many units are in Harbor
how many Kettles per order
how many customers ordered in all twelve months of 2024
anyone with 30 or more orders
revenue net of returns
revenue in 2025 excluding June
which products sold at least 3
revenue last week, Sunday to Saturday
revenue for 97
revenue from orders taking place in November
did France buy more than all the others in 2025
revenue per shipped order
revenue in yen
which products placed more than 2 orders
what share of revenue made on weekends came from each country
revenue in the last years combined
revenue with Garden in France excluded
how many invoices between 10250 and 10260
what share of Garden revenue was made on weekends
what percent of customers bought on weekends
revenue for store number 2 in 2025
what percent of revenue came through stores
revenue by year from orders of 9 or more units
of the customers who bought from us, what percent bought more than once
revenue since 2024 excluding January
revenue in the last months
top 5 customers over the years
how many orders were picked up
how many customers do we have, counting only those who ordered
what does an order usually go for
revenue from products between $10 and $20 by category
how many orders between 10300 and 10400
who placed the most big orders
top 70,000 customers
"""


@pytest.fixture(scope="module")
def analyst(create_on):
    with Analyst(create_on("sqlite", SHOP).url(), today="2025-11-19") as opened:
        yield opened


def rows(analyst, question):
    answer = analyst.ask(question)
    assert answer.status == "answered", answer.text
    return answer.results[-1].rows


@pytest.mark.parametrize(("question", "plain"), cases(SAME))
def test_it_means_the_same(analyst, question, plain):
    assert rows(analyst, question) == rows(analyst, plain)


@pytest.mark.parametrize(("question", "figure"), FIGURES)
def test_its_figure(analyst, question, figure):
    ((*_, found),) = rows(analyst, question)
    assert found == pytest.approx(figure)


@pytest.mark.parametrize("question", DECLINED.strip().splitlines())
def test_it_is_declined(analyst, question):
    assert analyst.ask(question).status == "declined"


def test_a_day_is_held_against_a_day(analyst):
    assert "One of the periods has no data" in analyst.ask("sales on 14 February 2025 vs 2024").text


def test_a_follow_up_takes_the_share_of_other_days(analyst):
    thread = analyst.thread()
    assert thread.ask("what share of revenue was made on weekends").text.startswith("Weekends made up 2.6% of revenue")
    assert thread.ask("and on weekdays?").text.startswith("Weekdays made up 97.4% of revenue")
    assert {thread.ask(more).status for more in ("excluding Mondays", "by day of week", "what share is France")} == {
        "declined"
    }


def test_the_same_dates_of_the_year_before(analyst):
    text = analyst.ask("revenue from 1 to 14 November 2026 compared with the same dates in 2025").text
    assert text == analyst.ask("revenue from 1 to 14 November 2026 vs the same period last year").text


def test_having_none_is_said_in_words(analyst):
    assert analyst.ask("revenue without a coupon").text.startswith("Revenue with no coupon came to 930")


def test_a_word_of_a_name_is_no_filler(analyst):
    assert rows(analyst, "outline revenue") == [(45,)]
