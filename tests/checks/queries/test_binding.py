"""Any query that ran can be checked without an error."""

import pytest

from salesagent.checks.queries import check_query
from tests.database.guard.test_cases import valid_reads

FANOUT = "SELECT o.order_total AS v FROM orders o JOIN order_items i USING (order_id) WHERE o.currency = 'USD'"


def test_the_guards_odd_but_valid_reads_give_no_error(shop, connect, engine):
    database = connect(shop)
    reads = [read.values[1] for read in valid_reads() if read.values[0] == engine]
    checked = [check_query(database.run(sql), database) for sql in reads]
    assert len(checked) > 50
    assert all(finding.message for findings in checked for finding in findings)


@pytest.mark.parametrize(
    "step", ["SELECT v FROM {}", "SELECT v + v AS v FROM {}", "SELECT v, row_number() OVER () AS n FROM {}"]
)
def test_a_fault_is_followed_through_a_chain_of_ctes(loaded, findings_on, engine, step):
    steps = "".join(f", t{n + 1} AS ({step.format(f't{n}')})" for n in range(5))
    findings = findings_on(loaded(engine, "shop.sql"), f"WITH t0 AS ({FANOUT}){steps} SELECT SUM(v) FROM t5")
    assert {finding.code for finding in findings} == {"join_fanout"}


def test_a_cte_hides_the_table_of_its_name(loaded, findings_on, engine):
    sql = "WITH legacy_sales AS (SELECT quantity AS amount FROM order_items) SELECT MAX(amount) FROM legacy_sales"
    assert findings_on(loaded(engine, "shop.sql"), sql) == []


def test_a_query_that_unfolds_to_thousands_of_selects_is_left_unchecked(loaded, findings_on, engine):
    steps = "".join(f", t{n + 1} AS (SELECT a.v FROM t{n} a, t{n} b)" for n in range(10))
    assert findings_on(loaded(engine, "shop.sql"), f"WITH t0 AS (SELECT 1 AS v){steps} SELECT v / 2 FROM t10") == []
