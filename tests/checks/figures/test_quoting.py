from dataclasses import replace

import pytest

from salesagent.results import Reading, Result

REVENUE = Result("SELECT SUM(x) AS revenue", ["revenue"], [(4_200_000.0,)])


@pytest.mark.parametrize(
    ("question", "text", "passes"),
    [
        ("Was revenue 5 million?", "Yes, revenue was 5 million.", False),
        ("Was revenue 5 million?", "Yes, it was 5 million.", False),
        ("Was revenue 5 million?", "No, it was 4.2 million, not 5 million.", True),
        ("Was revenue over 5 million?", "Yes, revenue was over 5 million.", False),
        ("Was revenue over 5 million?", "Yes, it was over 5 million.", False),
        ("Was revenue over 5 million?", "No, revenue stayed under 5 million.", True),
        ("Was revenue over 3 million?", "Yes, revenue was over 3 million.", True),
        ("Did we reach our $5M target?", "We ended $800,000 short of the $5M target, at 84% of it.", True),
        ("Did we reach our $5M target?", "We ended $800,000 ahead of the $5M target.", False),
        ("Why did revenue fall 20%?", "Revenue fell 20% because of the weather.", False),
        ("What did orders over $250 bring?", "Orders over $250 brought $4.2M.", True),
        ("Revenue in the last 90 days?", "In the last 90 days it was $4.2M.", True),
        ("War der Umsatz 5 Mio.?", "Ja, der Umsatz lag bei 5 Mio.", False),
    ],
)
def test_the_question_may_be_repeated_but_not_taken_for_the_answer(missed, question, text, passes):
    assert (missed(text, REVENUE, question=question) == []) is passes


def test_a_condition_of_the_query_may_be_named(missed):
    result = replace(REVENUE, sql="SELECT SUM(x) AS revenue FROM t WHERE x > 750")

    assert missed("I counted sales above $750.", result) == []
    assert missed("Revenue was $750.", result) == ["$750"]


def test_the_reading_may_be_repeated(missed):
    reading = Reading("revenue", "all dates", ["discount over 15%"], [], ["37 lines have no price."])
    text = "With discounts over 15%, revenue was $4.2M. Note that 37 lines have no price."

    assert missed(text, replace(REVENUE, reading=reading)) == []
    assert missed(text, REVENUE) == ["15%", "37"]


def test_a_passage_may_be_quoted(missed):
    passages = ['{"rate": 10.6142, "churn": 0.031}']

    assert missed("The rate is 10.61, and churn 3.1%.", passages=passages) == []
    assert missed("The rate is 10.71.", passages=passages) == ["10.71"]
