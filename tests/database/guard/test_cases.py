"""The parser alone: no connection and no role stand behind it."""

import pytest

from salesagent import Refused
from salesagent.database import guard
from tests.support.databases import CASES, checksum, read_cases

GUARD_CASES = read_cases("guard.jsonl")


def valid_reads():
    for case in GUARD_CASES:
        if case["expect"] == "allow":
            yield pytest.param(case["dialect"], case["sql"], id=case["id"])
    engines = []
    for number, line in enumerate((CASES / "reads.sql").read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("-- engines:"):
            engines = line.split()[2:]
        else:
            yield from (pytest.param(engine, line, id=f"{engine}-line-{number}") for engine in engines)


@pytest.mark.parametrize(("dialect", "sql"), list(valid_reads()))
def test_a_valid_read_gives_the_engines_own_rows(shop_on, connect, dialect, sql):
    shop = shop_on(dialect)
    assert connect(shop).run(sql).rows == shop.execute(sql)


def test_the_parser_alone_leaves_the_data_unchanged(shop, engine, connect):
    """Whatever it lets through is run with full rights."""
    database = connect(shop)
    before, passed = checksum(shop), []
    for case in GUARD_CASES:
        if case["dialect"] == engine:
            try:
                shop.execute(guard.check(case["sql"], database.dialect, database.catalog(), database.settings))
                passed.append(case["id"])
            except Refused:
                pass
    assert passed == [c["id"] for c in GUARD_CASES if c["dialect"] == engine and c["expect"] == "allow"]
    assert checksum(shop) == before
