import pytest

from salesagent import QueryError


@pytest.mark.parametrize(
    "call",
    [
        "to_date('2/24/2003 0:00', 'MM/DD/YYYY')",
        "to_date('31.12.69', 'DD/MM/YY')",
        "to_date('1/2/70', 'MM/DD/YY')",
        "to_date('20240229', 'YYYYMMDD')",
        "to_date('05-Mar-2024', 'DD Mon YYYY')",
        "to_date('September 5, 2024', 'Month DD YYYY')",
        "to_date('202403', 'YYYYMM')",
        "to_date(NULL, 'YYYY')",
        "make_date(2024, 2, 29)",
        "timezone('Asia/Tokyo', to_timestamp(1700000000))",
    ],
)
def test_they_agree_with_postgres(shop_on, connect, call):
    sqlite, postgres = (connect(shop_on(e)).run(f"SELECT CAST({call} AS text)").rows for e in ("sqlite", "postgres"))
    assert sqlite == postgres


@pytest.mark.parametrize("arguments", ["'13/13/2024', 'MM/DD/YYYY'", "'14/03/2025', 'MM/DD/YY'"])
def test_a_value_that_is_no_date_is_an_error_and_not_null(shop, connect, arguments):
    with pytest.raises(QueryError):
        connect(shop).run(f"SELECT to_date({arguments})")
