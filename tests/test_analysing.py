import pytest

from salesagent import Analysis, Refused
from salesagent.reports.file import ANALYSES
from tests.support.reports import SEMANTIC, business, daily_sales


@pytest.mark.parametrize("name", ANALYSES)
def test_each_analysis_is_a_method_that_takes_limits(demo, name):
    limits = {"where": {"category": "Camping"}} if name == "stock_cover" else {"where": {"region": "europe"}}
    analysis = getattr(demo, name)(*[10, {"channel": "Online"}] * (name == "what_if"), **limits)
    assert isinstance(analysis, Analysis)
    assert any("'Europe'" in sql or "'Camping'" in sql for sql in analysis.queries)


def test_what_the_data_lacks_is_refused_and_a_misspelt_limit_is_no_limit(analyst_on, create_on):
    analyst = analyst_on(create_on("sqlite", business(daily_sales("2026-11-01", "2026-12-31"))), semantic=SEMANTIC)
    assert "$10,540" in analyst.explain_change(without={"region": "South"}).text
    with pytest.raises(Refused, match="lacks what stock_cover needs"):
        analyst.stock_cover()
    with pytest.raises(TypeError, match="wehre"):
        analyst.concentration(wehre={"region": "South"})
