import re
from datetime import date

import pytest

from salesagent import Analyst
from salesagent.formatting import with_unit
from salesagent.tools.analyses import AnalysisTools

# Three years of one sale a month for each customer, on the 1st, 8th, 15th and 22nd in turn. June 2025 differs.
SCHEMA = """
CREATE TABLE customers (id integer PRIMARY KEY, name text, region text);
INSERT INTO customers VALUES (1, 'Ann', 'North'), (2, 'O''Hara', 'North'), (3, 'Ann', 'South'), (4, 'Dee', 'South'), (5, 'Eve', 'South');
CREATE TABLE products (id integer PRIMARY KEY, name text, on_hand integer);
INSERT INTO products VALUES (1, 'Tent', 5), (2, 'Stove', 100), (3, 'Map', 7);
CREATE TABLE requests (product_id integer, units integer);
INSERT INTO requests VALUES (1, 4), (1, 5), (2, 30);
CREATE TABLE targets (region text, month date, amount integer);
CREATE TABLE sales (id integer PRIMARY KEY, sold_at timestamp, customer_id integer, product_id integer, units integer, amount numeric(10, 2), cost integer, status text);
"""
SEMANTIC = """
currency: USD
joins:
  - {from: sales.customer_id, to: customers.id}
  - {from: sales.product_id, to: products.id}
  - {from: requests.product_id, to: products.id}
facts: {sales: {date: sales.sold_at}, targets: {date: targets.month, grain: month}}
filters: [{description: void sales don't count, exclude: sales.status = 'void'}]
metrics:
  revenue: {fact: sales, sum: sales.amount, unit: money}
  cost: {fact: sales, sum: sales.cost, unit: money}
  profit: {formula: revenue - cost, unit: money}
  margin: {formula: profit / revenue, unit: percent}
  units: {fact: sales, sum: sales.units}
  buyers: {fact: sales, count_distinct: sales.customer_id, counts: customer}
  largest_sale: {fact: sales, max: sales.amount, unit: money}
  target: {fact: targets, sum: targets.amount, unit: money}
  stock: {fact: products, sum: products.on_hand}
  open_demand: {fact: requests, sum: requests.units}
dimensions:
  customer: {sql: customers.name, key: customers.id}
  region: {sql: customers.region, same_as: targets.region}
  product: {sql: products.name, key: products.id}
  status: {sql: sales.status}
"""


def script():
    """Dee stops after January 2025. In June tents cost more, Eve is new, and one sale has no customer."""
    sales, targets = [], []
    for month in (date(2022 + n // 12, n % 12 + 1, 1) for n in range(6, 42)):
        tents = 240 if month == date(2025, 6, 1) else 200
        usual = [(1, 1, 2, tents, 100), (2, 1, 2, tents, 100), (3, 2, 5, 50, 40), (4, 2, 10, 100, 80)]
        sales += [(month.replace(day=7 * row[0] - 6), *row) for row in usual if row[0] != 4 or month < date(2025, 2, 1)]
        targets += [f"('North', '{month}', 400), ('South', '{month}', 100)"]
    sales += [("2025-06-29", 5, 2, 3, 30, 24), ("2025-06-30", "NULL", 2, 1, 10, 8)]
    rows = [f"({n}, '{day} 10:30:00', {', '.join(map(str, rest))}, 'paid')" for n, (day, *rest) in enumerate(sales)]
    rows.append("(999, '2025-06-10 09:00:00', 4, 1, 50, 5000, 1, 'void')")
    return f"{SCHEMA} INSERT INTO sales VALUES {', '.join(rows)}; INSERT INTO targets VALUES {', '.join(targets)};"


class Checked:
    """The tools, with what must hold of every analysis checked on the way out."""

    def __init__(self, analyst):
        self.tools = AnalysisTools(analyst.layer())

    def __getattr__(self, name):
        return lambda *arguments, **named: sound(getattr(self.tools, name)(*arguments, **named))


def sound(analysis):
    assert analysis.title
    assert analysis.queries
    for table in analysis.results:
        assert table.title
        assert all(len(row) == len(table.columns) for row in table.rows)
        numbers = {name for row in table.rows for name, value in zip(table.columns, row, strict=True) if isinstance(value, int | float)}  # fmt: skip
        assert numbers <= table.units.keys()
        if table.chart == "waterfall":
            assert sum(row[1] for row in table.rows[:-1]) == pytest.approx(table.rows[-1][1])
    for figure in analysis.figures:
        assert analysis.text[figure.start :].startswith(figure.text)
        if figure.derivation == "cell":
            table, ((row, column),) = analysis.results[figure.result], figure.cells
            assert figure.text.lstrip("-") == with_unit(
                abs(table.rows[row][column]), table.units[table.columns[column]]
            )
    amounts = {match.start() for match in re.finditer(r"-?\$\d", analysis.text)}
    assert amounts <= {figure.start for figure in analysis.figures}
    return analysis


@pytest.fixture(scope="session", params=["sqlite", "postgres", "duckdb"])
def firm(request, create_on, tmp_path_factory):
    """firm(today) gives the tools on the small firm above, on each engine."""
    url, semantic = create_on(request.param, script()).url(), tmp_path_factory.mktemp("firm") / "semantic.yaml"
    semantic.write_text(SEMANTIC, encoding="utf-8")
    opened = {}

    def on(today="2025-07-01"):
        if today not in opened:
            opened[today] = Analyst(url, today=today, semantic=semantic)
        return Checked(opened[today])

    yield on
    for analyst in opened.values():
        analyst.close()


@pytest.fixture(scope="session")
def larkspur(demo):
    return Checked(demo)
