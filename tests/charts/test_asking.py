import pytest

from salesagent.charts import asked_kind


@pytest.mark.parametrize(
    ("question", "rest", "kind"),
    [
        ("Revenue by region as a pie chart", "Revenue by region", "pie"),
        ("Show revenue by region as a donut?", "Show revenue by region?", "pie"),
        ("Show revenue in a line graph by month", "Show revenue by month", "line"),
        ("bar chart of revenue by rep", "revenue by rep", "bar"),
        ("Can you make me a stacked bar chart showing sales by region and year", "sales by region and year", "stacked"),
        ("Create a pie chart for revenue by category, please", "revenue by category", "pie"),
        ("revenue by region, column chart", "revenue by region", "bar"),
        ("revenue by region pie chart", "revenue by region", "pie"),
        ("Top 5 products, and show it as a bar chart", "Top 5 products", "bar"),
        ("plot revenue by month", "revenue by month", None),
        ("Plot revenue by product line as bars", "revenue by product line", "bar"),
        ("chart of monthly sales", "monthly sales", None),
        ("Revenue by rep as a chart", "Revenue by rep", None),
        ("revenue by month and plot it", "revenue by month", None),
        ("revenue by region as deviation from the average", "revenue by region", "deviation"),
        ("Sales by rep? Show as a Bar Chart with Deviation from Average.", "Sales by rep?", "deviation"),
        ("Sales by rep. Show it as a pie chart.", "Sales by rep.", "pie"),
        ("Show that as a pie chart", "", "pie"),
        ("now as a waterfall please", "", "waterfall"),
        ("Make it a bar chart instead.", "", "bar"),
        ("what about a line chart?", "", "line"),
        ("pie chart", "", "pie"),
        ("plot that", "", None),
        ("only Europe, as a grouped chart", "only Europe", "grouped"),
    ],
)
def test_the_words_that_ask_for_a_chart_are_taken_out(question, rest, kind):
    assert asked_kind(question) == (rest, kind)


@pytest.mark.parametrize(
    "question",
    [
        "How many apple pies did we sell in the bar?",
        "Revenue  by product line",
        "Sales of the Flip Chart in 2024",
        "Revenue as a share of target",
        "Revenue in Graphite Ltd",
        "Drawer sales last month",
        "Revenue by chart of accounts",
        "How much did we spend on chart paper?",
        "Which orders were booked as forecast",
    ],
)
def test_other_questions_are_left_as_they_are(question):
    assert asked_kind(question) == (question, None)
