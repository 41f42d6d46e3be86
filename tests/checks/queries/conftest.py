from functools import cache

import pytest

from salesagent.checks.queries import check_query
from tests.support.databases import CASES


@pytest.fixture(scope="session")
def loaded(create_on):
    """loaded(engine, file) is a database made once from a script in tests/cases."""
    return cache(lambda engine, name: create_on(engine, (CASES / name).read_text(encoding="utf-8")))


@pytest.fixture
def findings_on(connect):
    """findings_on(database, sql, **settings) runs a query and checks it."""

    def findings(target, sql, seconds=0.0, **options):
        database = connect(target, **options)
        return check_query(database.run(sql), database, seconds=seconds)

    return findings
