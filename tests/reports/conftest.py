import textwrap

import pytest

from tests.support.reports import SEMANTIC, business, daily_sales

TARGETS = [(f"2026-{month:02}-01", region, 10_000) for month in range(1, 13) for region in ("North", "South")]


@pytest.fixture(scope="session")
def steady_business(create_on):
    """Sales on every day of fourteen months, up to the end of 2026. Tests leave it as it is."""
    return create_on("sqlite", business(daily_sales("2025-11-01", "2026-12-31"), targets=TARGETS))


@pytest.fixture
def steady(analyst_on, steady_business):
    return analyst_on(steady_business, semantic=SEMANTIC)


@pytest.fixture
def selling(analyst_on, create_on):
    """selling(sales, ...) opens a business that has those sales."""

    def opened(sales, semantic=SEMANTIC, settings=None, **tables):
        return analyst_on(create_on("sqlite", business(sales, **tables)), semantic=semantic, **settings or {})

    return opened


@pytest.fixture
def report_file(tmp_path):
    def written(text):
        (path := tmp_path / "report.yaml").write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return written
