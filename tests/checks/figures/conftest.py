import pytest

from salesagent.checks.figures import check_figures
from salesagent.results import Result


@pytest.fixture
def regions():
    rows = [("West", 44874.02, 30), ("South", 37809.85, 28), ("North", 35589.34, 27), ("East", 13964.02, 9)]
    return Result("SELECT region, SUM(total) AS revenue, COUNT(*) AS orders", ["region", "revenue", "orders"], rows)


@pytest.fixture
def months():
    rows = [("2025-01", 21300.37), ("2025-02", 15752.9), ("2025-03", 8556.13), ("2025-04", 20550.16)]
    return Result("SELECT month, SUM(total) AS revenue", ["month", "revenue"], rows)


@pytest.fixture
def missed():
    """missed(text, *results) lists the figures that do not trace."""

    def check(text, *results, question="How are sales?", **sources):
        return [miss.text for miss in check_figures(text, results, [question], **sources).misses]

    return check
