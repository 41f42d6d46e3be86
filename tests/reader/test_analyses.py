"""Questions for the analyses, on the demo, as of Wednesday 18 November 2026."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from salesagent import Analyst
from salesagent.reader import NotUnderstood, Reader
from salesagent.tools.analyses import AnalysisTools
from salesagent.tools.definition import Tool

# Question, or several in one thread => the tool, and its arguments
CALLS = """
why did revenue drop in Europe last quarter => explain_change metric=revenue period=Q3 2026 filters=Europe expected=fall
Why did sales go up in October compared to last year? => explain_change metric=revenue period=October 2026 compare_to=last year expected=rise
why was Q3 revenue lower than Q2 => explain_change metric=revenue period=Q3 2026 compare_to=Q2 2026 expected=fall
why is revenue down this month vs last month => explain_change metric=revenue period=this month compare_to=previous period expected=fall
what drove the change in profit from 2024 to 2025 => explain_change metric=profit period=2025 compare_to=2024
what drove the change => explain_change
What's behind the decline in Footwear sales in March 2026? => explain_change metric=revenue period=March 2026 filters=Footwear expected=fall
explain the change in margin between Q1 and Q2 => explain_change metric=margin period=Q2 2026 compare_to=Q1 2026
what caused the drop in orders last month => explain_change metric=orders period=October 2026 expected=fall
why did the number of customers fall in September => explain_change metric=customers period=September 2026 expected=fall
why was October so weak => explain_change period=October 2026 expected=fall
what happened in Europe in October => explain_change period=October 2026 filters=Europe
why is Germany down year over year => explain_change compare_to=last year filters=Germany expected=fall
which products drove growth last quarter => explain_change period=Q3 2026 expected=rise by=product
price volume mix for 2025 vs 2024 => explain_change period=2025 compare_to=2024
what are the main drivers of the revenue increase in 2025 => explain_change metric=revenue period=2025 expected=rise
how come units fell last week => explain_change metric=units period=2026-11-09 to 2026-11-15 expected=fall
revenue in Europe in October vs last year >> why? => explain_change metric=revenue period=October 2026 compare_to=last year filters=Europe
units last quarter >> why did it fall => explain_change metric=units period=Q3 2026 expected=fall
profit Q3 vs Q2 >> what drove that => explain_change metric=profit period=Q3 2026 compare_to=Q2 2026
revenue by month >> why the dip in February => explain_change metric=revenue period=February 2026 expected=fall
why did revenue fall in October >> only Europe => explain_change metric=revenue period=October 2026 filters=Europe
what changed between September and October => explain_change period=October 2026 compare_to=September 2026
break down the change in revenue between Q2 and Q3 => explain_change metric=revenue period=Q3 2026 compare_to=Q2 2026
was the drop due to price or volume => explain_change expected=fall
forecast revenue for the rest of 2026 => forecast metric=revenue period=2026
what do we need to hit target => pace_to_target
how far are we from target this year => pace_to_target period=this year
which customers are declining => customers_to_call reason=shrinking
how many customers make up 80% of revenue => concentration dimension=customer metric=revenue period=all dates
how good is our customer retention => retention
which products don't have enough stock => stock_cover
compare available and requested units for sku_102 => stock_cover filters=sku_102
if Europe dropped 20%, how would that affect the total => what_if percent=-20.0 segment=Europe
what if Europe grew 10%, what would its share be => what_if percent=10.0 segment=Europe
where will we land this year => forecast period=this year
where will we land => forecast period=this year
forecast => forecast
forecast revenue for the next 3 months => forecast metric=revenue period=next 3 months
What will sales be next quarter? => forecast metric=revenue period=next quarter
how many units will we sell in December => forecast metric=units period=December
how many orders should we expect next month => forecast metric=orders period=next month
revenue forecast by region for 2027 => forecast metric=revenue period=2027 by=region
predict weekly profit in Europe over the next six weeks => forecast metric=profit period=next 6 weeks grain=week filters=Europe
12 month sales projection => forecast metric=revenue period=next 12 months
what's the outlook for the rest of the year => forecast period=this year
how will we finish the quarter => forecast period=this quarter
how much are we going to sell next year => forecast period=next year
quarterly forecast excluding Footwear => forecast grain=quarter filters=not Footwear
units in Europe >> forecast that => forecast metric=units filters=Europe
forecast units >> by region >> and next year? => forecast metric=units by=region period=next year
are we on track => pace_to_target
are we on track to hit our target this quarter? => pace_to_target period=this quarter
is Europe on track for the year => pace_to_target period=2026 filters=Europe
will we hit our annual target => pace_to_target period=2026
will Europe make its target this month => pace_to_target period=this month filters=Europe
which regions are behind target => pace_to_target by=region
how are we pacing against budget by region => pace_to_target by=region
did we miss target last month => pace_to_target period=October 2026
who should we call => customers_to_call
Whom should I call today? => customers_to_call
who should Dana Whitlock call first => customers_to_call filters=Dana Whitlock
which customers are at risk => customers_to_call
which customers have stopped buying => customers_to_call reason=overdue
who hasn't ordered in a while => customers_to_call reason=overdue
lapsed customers in Europe => customers_to_call filters=Europe reason=overdue
top 5 at-risk accounts => customers_to_call limit=5
which clients are buying less => customers_to_call reason=shrinking
customers that are overdue or shrinking => customers_to_call
which accounts do we need to follow up with => customers_to_call
who is likely to churn => customers_to_call
revenue in Europe >> who should we call => customers_to_call
who should we call >> only Europe >> what about Asia Pacific => customers_to_call filters=Asia Pacific
how concentrated is our revenue => concentration metric=revenue
customer concentration in 2025 => concentration dimension=customer period=2025
are we too dependent on a few products => concentration dimension=product
what share of revenue comes from the top 5 customers => concentration dimension=customer metric=revenue period=all dates top=5
how much of our profit came from our biggest customer last year => concentration dimension=customer metric=profit period=2025 top=1
pareto of units by product => concentration dimension=product metric=units
customer retention => retention
retention by cohort => retention
what is our churn rate => retention
quarterly cohort analysis for Europe => retention grain=quarter filters=Europe
what was customer retention in 2025 => retention grain=year as_of=2025
do customers come back => retention
any unusual months => unusual_periods grain=month
were there any anomalies in sales last year => unusual_periods metric=revenue period=2025
which weeks were unusual for Footwear => unusual_periods grain=week filters=Footwear
anything unusual last week => unusual_periods grain=day period=2026-11-09 to 2026-11-15
outliers in daily orders => unusual_periods metric=orders grain=day
do we have enough stock => stock_cover
does stock cover demand => stock_cover
which products are running low => stock_cover
do we have enough Inlet Kayaks => stock_cover filters=Inlet Kayak
is there enough inventory of sku_123 to meet demand => stock_cover filters=sku_123
days of cover by product for Footwear => stock_cover filters=Footwear
how long will our stock last => stock_cover
what will we run out of => stock_cover
what if Europe grew 10% => what_if percent=10.0 segment=Europe
What if Footwear sales fell by 15 percent last year? => what_if percent=-15.0 metric=revenue period=2025 segment=Footwear
what would happen to total profit if Online doubled => what_if percent=100.0 metric=profit segment=Online
what if we lost Aspen Bluff Supply => what_if percent=-100.0 segment=Aspen Bluff Supply
what if we raised prices by .5% in Germany => what_if percent=0.5 segment=Germany
suppose Camping in Europe were 20% lower => what_if percent=-20.0 segment=Camping,Europe
what if Europe -5% => what_if percent=-5.0 segment=Europe
impact of a 10% drop in Asia Pacific => what_if percent=-10.0 segment=Asia Pacific
what if Europe grew 10% >> and Latin America? => what_if percent=10.0 segment=Latin America
"""

# Each has words of an analysis, and asks for something that none gives.
DECLINED = """
why
why is Europe our best region
why did we miss target
why did customers leave
which orders were declined last quarter
why did revenue drop on weekends
why did revenue and units fall
why did Europe fall vs Asia Pacific
why did it fall
why do customers return products
why did revenue drop including cancelled orders
why did net sales drop
top 5 customers last year >> why
revenue and units last month >> why
revenue by region >> why
revenue for Will
forecast accuracy
forecast vs actual
forecast revenue for the top 5 customers
forecast revenue by region and category
forecast revenue in euros
which product will sell best next year
are units on track
which customers call the most
which orders are overdue
which products are at risk
which customers stopped buying in 2024
customers who haven't ordered in 90 days
which of the smallest customers are at risk
how much do we depend on Europe
what percent of revenue from the top 10 customers is Footwear
what share of revenue comes from the bottom 10 customers
revenue retention
retention by region
any unusual orders
unusual customers
do we have enough reps
did we have enough stock last year
what if Europe grew
what if Europe grew to 40%
what if Europe grew by 10000
what if Europe's share grew 10%
what if Europe grew 10% and Asia Pacific fell 5%
what if cost rose 10%, what would profit be
what if prices rose 5%, what would profit be
what if we lost our top customer
what if Europe grew 10% a year
"""

PLAIN = """
did we hit target last year
stock by category
which product drove the most growth last quarter
top 5 customers with their share of revenue
share of revenue by region
who should we call >> revenue by region
"""


@pytest.fixture(scope="module")
def reader():
    with Analyst(today="2026-11-18") as analyst:
        yield Reader(analyst.layer())


def read(reader, questions):
    query = call = None
    for question in questions.split(" >> "):
        understanding = reader.read(question, query, earlier_call=call)
        query, call = next(iter(understanding.queries), None), understanding.analysis
    return call


def written(call):
    def text(value):
        is_filters = isinstance(value, list)
        return ",".join("not " * f["exclude"] + "+".join(f["values"]) for f in value) if is_filters else value

    return " ".join([call.tool, *(f"{name}={text(value)}" for name, value in call.arguments.items())])


CASES = [line.split(" => ") for line in CALLS.strip().splitlines()]


@pytest.mark.parametrize(("question", "expected"), CASES)
def test_it_is_read_as(reader, question, expected):
    assert written(read(reader, question)) == expected


@pytest.mark.parametrize("question", DECLINED.strip().splitlines())
def test_it_is_declined(reader, question):
    with pytest.raises(NotUnderstood):
        read(reader, question)


@pytest.mark.parametrize("question", PLAIN.strip().splitlines())
def test_it_stays_a_metric_query(reader, question):
    assert read(reader, question) is None


@given(st.sampled_from(CASES), st.sampled_from(["holidays", "refurbished", "net of rebates"]), st.integers(0, 12))
def test_no_unknown_word_is_ever_dropped(reader, case, extra, place):
    *before, words = (question.split() for question in case[0].split(" >> "))
    with pytest.raises(NotUnderstood):
        read(reader, " >> ".join(map(" ".join, [*before, [*words[:place], extra, *words[place:]]])))


WORDS = sorted({word for question, _ in CASES for word in question.split()} - {">>"})


@settings(max_examples=300)
@given(st.sampled_from(CASES), st.lists(st.sampled_from(WORDS), min_size=1, max_size=4), st.sampled_from([" ", " >> "]))
def test_any_jumble_is_declined_or_fits_its_tool(reader, case, words, joint):
    with suppress(NotUnderstood):
        if call := read(reader, case[0] + joint + " ".join(words)):
            Tool(getattr(AnalysisTools(reader.layer), call.tool)).read_arguments(json.dumps(call.arguments))


def test_a_bare_why_explains_the_answer_before(demo):
    thread = demo.thread()
    thread.ask("revenue in Europe in Q4 2026 vs Q4 2025")
    answer = thread.ask("why?")
    assert answer.results[-1].rows[0][0] == "Winter Sports"
    assert all(answer.text[figure.start :].startswith(figure.text) for figure in answer.figures)


DEALS = """
    CREATE TABLE sales (id integer PRIMARY KEY, sale_date date, customer text, segment text, driver text, ship_country text, billing_country text, amount numeric);
    INSERT INTO sales VALUES (1, '2026-11-01', 'Forecast Foods', 'At Risk', 'Al', 'Peru', 'Chile', 10), (2, '2026-12-01', 'Bo', 'Safe', 'Cy', 'Chile', 'Chile', 30);
"""


@pytest.mark.parametrize("question", ["revenue for Forecast Foods", "top customers in At Risk", "revenue by driver"])
def test_the_datas_own_words_keep_their_meaning(create_on, analyst_on, question):
    assert Reader(analyst_on(create_on("sqlite", DEALS)).layer()).read(question).analysis is None


def test_it_asks_back_or_says_what_the_data_lacks(create_on, analyst_on):
    thread = analyst_on(create_on("sqlite", DEALS)).thread()
    assert "stock for each product" in thread.ask("do we have enough stock").text
    assert thread.ask("what if Chile grew 10%").status == "clarify"
    assert thread.ask("billing").results[0].rows[0][2] == 4
