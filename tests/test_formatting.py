from decimal import Decimal

import pytest

from salesagent.formatting import decimal_places


@pytest.mark.parametrize(
    ("numbers", "places"),
    [([1, 2.0, Decimal("3.00")], 0), ([Decimal("1.5")], 2), ([1234.5678, 0.012345], 4), ([5.12345, 1e-12], 2), ([], 0)],
)
def test_a_column_has_cents_or_three_digits_of_its_smallest_value(numbers, places):
    assert decimal_places(numbers) == places
