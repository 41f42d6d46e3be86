import pytest

from salesagent.spelling import is_misspelling


@pytest.mark.parametrize(
    ("text", "stored", "expected"),
    [
        ("canceled", "Cancelled ", True),
        ("Gremany", "Germany", True),
        ("in-progress", "In Progress", True),
        ("Bikes", "Bike", True),
        ("Skipped", "Shipped", False),
        ("BBB-", "BBB+", False),
        ("Tier 1", "Tier 2", False),
        ("?", "-", False),
    ],
)
def test_a_misspelling_is_no_other_value(text, stored, expected):
    assert is_misspelling(text, stored) is expected
