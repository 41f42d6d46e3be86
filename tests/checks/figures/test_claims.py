"""A true figure must also be given to the right name, period, measure and direction."""

import pytest

from salesagent.results import Result


@pytest.mark.parametrize(
    ("template", "true", "wrong"),
    [
        ("West leads, followed by South at {}.", "$37,810", "$35,589"),
        ("At {}, South is the runner-up.", "$37,810", "$44,874"),
        ("South and North made {} respectively.", "$37,810 and $35,589", "$35,589 and $37,810"),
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
