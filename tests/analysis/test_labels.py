"""Names that are looked up after summing give what a metric query gives, which joins them first."""

from random import Random

import pytest

from salesagent import Analyst, Refused
from salesagent.tools.analyses import AnalysisTools

SCHEMA = """
CREATE TABLE lands (id int, name text);
INSERT INTO lands VALUES (1, 'Norway'), (2, 'Chile'), (3, '');
CREATE TABLE shops (chain text, number int, name text, land_id int, amount int);
INSERT INTO shops VALUES ('a', 1, 'Dock', 1, 5), ('a', 2, 'Hill', 2, 9), ('b', 1, 'Dock', 3, 9), ('b', 2, NULL, 7, 5);
CREATE TABLE brands (id int, name text);
INSERT INTO brands VALUES (1, 'Twice'), (1, 'Again');
CREATE TABLE sales (id int PRIMARY KEY, day date, chain text, shop int, amount int, brand_id int);
CREATE TABLE refunds (sale_id int, day date, amount int);
"""
SEMANTIC = """
joins:
  - {from: [sales.chain, sales.shop], to: [shops.chain, shops.number]}
  - {from: shops.land_id, to: lands.id}
  - {from: refunds.sale_id, to: sales.id}
  - {from: sales.brand_id, to: brands.id}
facts: {sales: {date: sales.day}, refunds: {date: refunds.day}}
metrics:
  revenue: {fact: sales, sum: sales.amount}
  refunds: {fact: refunds, sum: refunds.amount}
  net: {formula: revenue - refunds}
dimensions:
  shop: {sql: shops.name}
  land: {sql: lands.name, key: lands.id}
  rent: {sql: shops.amount}
  place: {sql: "coalesce(lands.name, 'abroad') || '/' || coalesce(shops.name, '?')"}
  outlet: {sql: "sales.chain || '/' || shops.name"}
  brand: {sql: brands.name}
"""


@pytest.fixture(scope="module")
def analyst(create_on, engine, tmp_path_factory):
    """Some sales name no shop, or one that does not exist."""
    random, days = Random(1), ["2024-01-01", "2024-06-10", "2025-06-10", "2025-06-30"]
    sales = [
        f"({n}, '{days[n % 4]}', '{random.choice('ab')}', {random.choice([1, 2, 3, 'NULL'])}, {random.randint(20, 900)}, 1)"
        for n in range(200)
    ]
    refunds = [f"({n}, '{days[n % 4]}', {random.randint(1, 9)})" for n in range(0, 210, 3)]
    script = f"{SCHEMA} INSERT INTO sales VALUES {', '.join(sales)}; INSERT INTO refunds VALUES {', '.join(refunds)};"
    (semantic := tmp_path_factory.mktemp("labels") / "semantic.yaml").write_text(SEMANTIC, encoding="utf-8")
    with Analyst(create_on(engine, script).url(), today="2025-07-01", semantic=semantic) as opened:
        yield opened


@pytest.mark.parametrize("metric", ["revenue", "net"])
@pytest.mark.parametrize("dimension", ["shop", "land", "rent", "place", "outlet"])
def test_the_changes_are_those_of_a_metric_query(analyst, metric, dimension):
    rows = analyst.metrics(metric, by=dimension, period="2025-06", compare_to="2024-06").rows
    found = AnalysisTools(analyst.layer()).explain_change(metric, by=dimension).results[-1].rows
    listed = {(row[0].replace(f"no {dimension}", "(none)"), row[2], row[3]) for row in found if row[1]}
    assert len(listed) == min(5, len(rows))
    assert listed <= {(label, before, now) for label, now, before, *_ in rows}


def test_the_rows_are_summed_before_a_name_is_joined(analyst):
    sql = analyst.concentration("land").results[-1].sql
    assert sql.index("GROUP BY") < sql.index("JOIN shops")


def test_a_join_that_would_repeat_the_sums_is_refused(analyst):
    with pytest.raises(Refused, match="not unique"):
        analyst.concentration("brand")
