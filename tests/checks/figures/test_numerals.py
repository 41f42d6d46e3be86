import pytest

from salesagent.results import Result

TOTAL = Result("SELECT SUM(x) AS revenue", ["revenue"], [(1234567.89,)])


@pytest.mark.parametrize(
    "text",
    [
        "Revenue was $1,234,567.89.",
        "Revenue was 12,34,568 rupees, or 12.3 lakh.",
        "Revenue was CHF 1'234'567.89.",
        "Revenue was $1.2M, or 1,235k, or $0.001bn.",
        "Revenue was just over one million dollars.",
        "Der Umsatz lag bei 1.234.567,89 €, also rund 1,2 Mio. €.",
        "Le chiffre est de 1\u202f234\u202f567,89 €, soit 1,23 million d'euros.",
        "Las ventas fueron de 1,2 millones de euros.",
        "Omsetningen var kr 1 234 568,-.",
        "Выручка составила 1,23 млн рублей.",
        "销售额为123.5万元。",
        "売上は123万4568円でした。",
        "Revenue was ١٢٣٤٥٦٨.",
    ],
)
def test_formats_and_scales(missed, text):
    assert missed(text, TOTAL) == []
    assert missed(text, Result(TOTAL.sql, TOTAL.columns, [(2234567.89,)])) != []


@pytest.mark.parametrize(
    ("figure", "passes"),
    [
        ("$1,234,568", True),
        ("$1,234,567", False),
        ("$1,235,000", True),
        ("$1,234,000", False),
        ("about $1,200,000", True),
        ("over $1,200,000", True),
        ("under $1,200,000", False),
        ("nearly $1,250,000", True),
        ("$1.3M", False),
        ("$1.2B", False),
        ("-$1,234,568", False),
        ("1,234,568%", False),
    ],
)
def test_rounding_is_judged_at_the_precision_shown(missed, figure, passes):
    assert (missed(f"Revenue was {figure}.", TOTAL) == []) is passes


@pytest.mark.parametrize(
    "text",
    [
        "As of 2025-06-30 14:05, and from March 3, 2024 to 31.12.2024, in Q3 FY25 and week 12.",
        "1. Check the B2B channel.\n2) Look at SKU-104 and the 4G range.",
        "First, two things to note: one is the year 2025, and a second is double counting.",
        "See https://example.com/reports/8841.",
    ],
)
def test_dates_numbering_and_codes_are_no_figures(missed, text):
    assert missed(text) == []


@pytest.mark.parametrize(
    ("true", "wrong"),
    [
        ("There are four regions.", "There are five regions."),
        ("West has a third of revenue.", "West has half of revenue."),
        ("West sold three times as much as East.", "West sold twice as much as East."),
        ("South ranks second.", "South ranks third."),
    ],
)
def test_words_that_state_a_figure(missed, regions, true, wrong):
    assert missed(true, regions) == []
    assert missed(wrong, regions) != []
