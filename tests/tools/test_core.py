import pytest

from salesagent import Refused

SALES = """CREATE TABLE sales (id int PRIMARY KEY, sold_on date, customer text, amount numeric);
    INSERT INTO sales VALUES (1, '2026-01-02', 'Acme', 10), (2, '2026-01-03', 'Bolt', 20), (3, '2026-01-04', 'Acme', 40),
        (4, '2026-03-02', 'Acme', 80), (5, '2026-03-31', 'Cork', 150)"""  # Friday to Sunday, then a Monday and a Tuesday


@pytest.fixture
def rows(analyst_on, create):
    analyst = analyst_on(create(SALES))
    return lambda *metrics, **more: analyst.metrics(*metrics, **more).rows


def test_an_average_counts_a_month_without_sales_and_a_customer_is_new_once(rows):
    assert float(rows("revenue", period="2026-Q1", average_per="month")[0][0]) == pytest.approx(100, rel=0.02)
    assert rows("customers", period="March 2026", new_only=True) == [(1,)]


def test_the_day_of_the_week_counts_as_a_dimension(rows):
    assert rows("revenue", by="day_of_week", sort="highest", limit=2) == [("Tuesday", 150), ("Monday", 80)]
    assert rows("revenue", where={"day_of_week": "weekends"}) == [(60,)]
    assert rows("revenue", where={"day_of_week": "Weekend"}, without={"day_of_week": "Sundays"}) == [(20,)]
    with pytest.raises(Refused, match="no day of the week"):
        rows("revenue", where={"day_of_week": "Payday"})
    with pytest.raises(Refused, match="leave no day"):
        rows("revenue", where={"day_of_week": "Monday"}, without={"day_of_week": "Weekdays"})
