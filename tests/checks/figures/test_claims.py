"""A true figure must also be given to the right name, period, measure and direction."""

import pytest

from salesagent.results import Result


@pytest.mark.parametrize(
    ("template", "true", "wrong"),
    [
        ("West leads, followed by South at {}.", "$37,810", "$35,589"),
        ("At {}, South is the runner-up.", "$37,810", "$44,874"),
        ("South and North made {} respectively.", "$37,810 and $35,589", "$35,589 and $37,810"),
        ("West and South made $44,874 and $37,810, on {} orders respectively.", "30 and 28", "28 and 30"),
        ("West and South made $44,874 and $37,810, on {} orders.", "30 and 28", "28 and 30"),
        ("West and South made $82,684 together, on {} orders respectively.", "30 and 28", "28 and 30"),
        ("West is #1 with $44.9K, about 18.7% {} than runner-up South.", "more", "less"),
        ("West made 18.7% {} than second-placed South.", "more", "less"),
        ("South is $7,064 {} the leader West.", "behind", "ahead of"),
        ("There were {} orders: 30 in West, 28 in South, 27 in North and 9 in East.", "94", "95"),
        ("Revenue was {}: West $44,874, South $37,810 and the rest less.", "$132,237", "$142,237"),
        ("Rank {}: West with $44,874.", "1", "2"),
        ("Excluding East, total revenue is {}.", "$118,273", "$132,237"),
        ("Total revenue is {}, excluding East.", "$118,273", "$132,237"),
        ("Without North and East, total revenue is {}.", "$82,684", "$118,273"),
        ("Every region did well except East, at {}.", "$13,964", "$35,589"),
        ("Every region passed {} except East.", "$30,000", "$40,000"),
        ("Every region passed $30,000 except {}.", "East", "North"),
        ("Every region {}passed $30,000.", "except East ", ""),
        ("Every region made over {}.", "$13,000", "$35,000"),
        ("All regions are under {}.", "$45,000", "$38,000"),
        ("West leads. It had {} orders.", "30", "28"),
        ("**East**\n- Orders: {}", "9", "27"),
        ("West had {} orders.", "30", "94"),
        ("West had 30 of {} orders.", "94", "28"),
        ("West made {}.", "$44,874", "$30"),
        ("- West: $44,874\n- South: $37,810\n- {}: $35,589", "North", "Central"),
    ],
)
def test_names(missed, regions, template, true, wrong):
    assert missed(template.format(true), regions) == []
    assert missed(template.format(wrong), regions) != []


@pytest.mark.parametrize(
    ("template", "true", "wrong"),
    [
        ("{} brought in $8,556.", "March", "May"),
        ("March {} brought in $8,556.", "2025", "2024"),
        ("{} came to $45,609.", "Q1", "Q2"),
        ("Im {} lag der Umsatz bei 8.556 €.", "März", "Januar"),
        ("Revenue {} 46% in March.", "fell", "rose"),
        ("Revenue {} to $8,556 in March.", "fell", "rose"),
        ("April made $20,550, {} from $8,556.", "up", "down"),
        ("January was 35% {} than February.", "higher", "lower"),
        ("March closed $7,197 {} the prior month.", "behind", "ahead of"),
        ("It stood at $21,300 after January, {} after February and $8,556 after March.", "$15,753", "$21,300"),
        ("March: {}45.7%", "-", "+"),
    ],
)
def test_periods_and_directions(missed, months, template, true, wrong):
    assert missed(template.format(true), months) == []
    assert missed(template.format(wrong), months) != []


def test_currencies_are_neither_swapped_nor_added(missed):
    result = Result("SELECT currency, revenue", ["currency", "revenue"], [("EUR", 410.0), ("USD", 275.0)])

    assert missed("We took €410 and $275.", result) == []
    assert missed("We took $410, and 685 in total.", result) == ["$410", "685"]


def test_a_year_is_ahead_of_the_prior_year_only_if_it_is_larger(missed):
    years = Result("SELECT year, revenue", ["year", "revenue"], [("2024", 129974.62), ("2025", 114753.11)])

    assert missed("2025 closed $15,222 behind the prior year.", years) == []
    assert missed("2025 closed $15,222 ahead of the prior year.", years) == ["$15,222"]


@pytest.mark.parametrize(
    ("status", "phrase"),
    [
        ("cancelled", "Excluding cancellations"),
        ("Canceled", "Not counting cancellations"),
        ("cancelled", "Excluding cancelled invoices"),
        ("refunded", "Without the refunds"),
    ],
)
def test_a_total_leaves_out_the_excluded_row(missed, status, phrase):
    rows = [(status, 26, 53789.68), ("open", 21, 40889.24), ("paid", 93, 150048.81)]
    statuses = Result("SELECT status, COUNT(*) invoices, SUM(total) value", ["status", "invoices", "value"], rows)

    assert missed(f"{phrase}, invoiced value is $190,938.", statuses) == []
    assert missed(f"{phrase}, invoiced value is $244,728.", statuses) == ["$244,728"]
    assert missed(f"{phrase}, invoiced value is $190,938, against a total of $244,728.", statuses) == []


def test_a_count_before_its_breakdown_is_of_all_currencies(missed):
    rows = [("EUR", 63774.53, 16), ("GBP", 61738.27, 10), ("JPY", 61084.55, 14)]
    exports = Result("SELECT currency, SUM(amount) sales, COUNT(*) deals", ["currency", "sales", "deals"], rows)

    assert missed("There were 40 export deals: 16 in EUR, 10 in GBP and 14 in JPY.", exports) == []
    assert missed("There were 45 export deals: 16 in EUR, 10 in GBP and 14 in JPY.", exports) == ["45"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("There were 30 orders.", ["30"]),
        ("There were 30 orders: 30 in West and 28 in South.", ["30"]),
        ("Total revenue was $44,874.", ["$44,874"]),
        ("There were 94 orders.", []),
        ("The busiest region had 30 orders.", []),
        ("West led. Revenue was $44,874.", []),
    ],
)
def test_one_rows_figure_is_not_the_whole(missed, regions, text, expected):
    assert missed(text, regions) == expected


def test_an_error_has_no_agreed_sign(missed):
    rows = [("2026-10", 0.45), ("2026-11", 0.6), ("2026-12", 0.77)]
    errors = Result("", ["month", "error"], rows, units={"error": "percent"})
    assert missed("The forecast missed by 45% to 77%.", errors) == []
    assert missed("The forecast missed by 35% to 77%.", errors) == ["35%"]
    assert missed("The error fell 77% in December.", errors) == ["77%"]


def test_a_figure_against_its_target(missed):
    columns = ["period", "revenue actual", "target", "gap", "attainment"]
    units = dict.fromkeys(columns[1:4], "USD") | {"attainment": "percent"}
    pace = Result("", columns, [("Q4 2026", 714296.25, 1079000.0, -364703.75, 0.661998)], units=units)
    text = "Europe's revenue in Q4 2026 was $714,296, and reached only {} of target."
    assert (missed(text.format("66.2%"), pace), missed(text.format("76.2%"), pace)) == ([], ["76.2%"])


@pytest.mark.parametrize("question", ["How are sales?", "Did every region pass $30,000?", "Which passed $30,000?"])
@pytest.mark.parametrize(
    "template",
    [
        "Every region passed $30,000 except {}",
        "Every region but {} passed $30,000.",
        "All regions other than {} topped $30K.",
        "With the exception of {}, every region made more than $30,000.",
        "Every region except {} crossed $30,000.",
    ],
)
def test_an_exception_must_be_one(missed, regions, template, question):
    assert missed(template.format("East"), regions, question=question) == []
    assert missed(template.format("North"), regions, question=question) != []


def test_a_total_may_pass_a_bound_that_no_row_does(missed, regions):
    assert missed("Across all regions, revenue was over $130,000.", regions) == []
    assert missed("All four regions together made over $130,000.", regions) == []
    assert missed("Each region made over $130,000.", regions) == ["$130,000"]
