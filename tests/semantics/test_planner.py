"""Metric queries against pandas, over data with every awkward row: no key, an orphan key, a shared name."""

import random
from datetime import date, timedelta

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from salesagent import Analyst
from salesagent.semantics.periods import Period
from salesagent.semantics.query import Filter, MetricQuery, Ranking

SEMANTICS = """
joins:
  - {from: lines.order_id, to: orders.id}
  - {from: orders.customer_id, to: customers.id}
  - {from: refunds.order_id, to: orders.id}
facts: {lines: {date: orders.day}, orders: {date: orders.day}, refunds: {date: refunds.day}}
filters: [{description: void orders don't count, exclude: orders.status = 'void'}]
metrics:
  revenue: {fact: lines, sum: lines.amount, unit: money}
  freight: {fact: orders, sum: orders.freight, unit: money}
  refunded: {fact: refunds, sum: refunds.amount, unit: money}
  orders: {fact: orders, count_distinct: orders.id}
  buyers: {fact: orders, count_distinct: orders.customer_id}
  biggest: {fact: lines, max: lines.amount}
  typical: {fact: lines, average: lines.amount}
  net: {formula: revenue - refunded, unit: money}
  per_order: {formula: revenue / orders, unit: money}
dimensions:
  customer: {sql: customers.name, key: customers.id}
  region: {sql: customers.region}
  channel: {sql: orders.channel}
"""
FIRST_DAY, DAYS = date(2024, 11, 20), 200


def tables():
    rng = random.Random(7)

    def day():
        return f"{FIRST_DAY + timedelta(rng.randrange(DAYS))} {rng.choice(['00:00:00', '23:59:59'])}"

    customers = [(n, rng.choice(["Ann", "Bo", "O'Cy"]), rng.choice(["N", "S", None])) for n in range(1, 8)]
    orders = [
        (
            n,
            rng.choice([*range(1, 8), None, 99]),
            day(),
            rng.choice(["ok", "ok", "void", None]),
            rng.choice(["web", "shop"]),
            rng.randrange(1, 9),
        )
        for n in range(1, 120)
    ]
    lines = [(order[0], rng.randrange(1, 9999)) for order in orders for _ in range(rng.randrange(4))]
    refunds = [(order[0], day(), rng.randrange(1, 99)) for order in orders for _ in range(rng.choice([0, 0, 2]))]
    return {
        "customers (id int PRIMARY KEY, name text, region text)": customers,
        "orders (id int PRIMARY KEY, customer_id int, day timestamp, status text, channel text, freight int)": orders,
        "lines (order_id int, amount int)": lines,
        "refunds (order_id int, day timestamp, amount int)": refunds,
    }


def frames():
    customers, orders, lines, refunds = tables().values()
    orders = pd.DataFrame(orders, columns=["order", "buyer", "day", "status", "channel", "freight"])
    orders = orders.merge(
        pd.DataFrame(customers, columns=["key", "customer", "region"]), how="left", left_on="buyer", right_on="key"
    )
    orders = orders[orders.status != "void"].fillna({"customer": "(none)", "region": "(none)", "key": 0})
    return {
        "orders": orders,
        "lines": pd.DataFrame(lines, columns=["order", "amount"]).merge(orders),
        "refunds": pd.DataFrame(refunds, columns=["order", "day", "amount"]).merge(orders.drop(columns="day")),
    }


FRAMES = frames()
MEASURES = {
    "revenue": ("lines", "amount", "sum"),
    "freight": ("orders", "freight", "sum"),
    "refunded": ("refunds", "amount", "sum"),
    "orders": ("orders", "order", "nunique"),
    "buyers": ("orders", "buyer", "nunique"),
    "biggest": ("lines", "amount", "max"),
    "typical": ("lines", "amount", "mean"),
}
FORMULAS = {
    "net": (("revenue", "refunded"), lambda a, b: a - b),
    "per_order": (("revenue", "orders"), lambda a, b: a / b if b else None),
}
LABELS = {
    "day": lambda days: days.dt.strftime("%Y-%m-%d"),
    "week": lambda days: days.dt.to_period("W").dt.start_time.dt.strftime("%Y-%m-%d"),
    "month": lambda days: days.dt.strftime("%Y-%m"),
    "quarter": lambda days: days.dt.to_period("Q").dt.strftime("%Y-Q%q"),
    "year": lambda days: days.dt.strftime("%Y"),
}


def by_pandas(query, period):
    """For each group, keyed by its labels and its customer's id, the value of each metric."""
    columns = ["all", *filter(None, [query.grain]), *query.dimensions, *["key"] * ("customer" in query.dimensions)]
    found = {}
    for name in {part for metric in query.metrics for part in FORMULAS.get(metric, [[metric]])[0]}:
        fact, column, how = MEASURES[name]
        rows = FRAMES[fact].assign(all=0)
        rows = rows[(rows.day >= str(period.start)) & (rows.day < str(period.end))]
        for wanted in query.filters:
            rows = rows[rows[wanted.dimension].isin(wanted.values) != wanted.exclude]
        if query.grain:
            rows = rows.assign(**{query.grain: LABELS[query.grain](pd.to_datetime(rows.day))})
        for group, part in rows.groupby(columns):
            found.setdefault(group[1:], {})[name] = part[column].agg(how)

    def value(metric, measured):
        if metric in FORMULAS:
            return FORMULAS[metric][1](*(measured.get(part, 0) for part in FORMULAS[metric][0]))
        return measured.get(metric, None if metric in ("biggest", "typical") else 0)

    return {group: [value(metric, measured) for metric in query.metrics] for group, measured in found.items()}


def comparable(labels, values):
    return (*labels, *(-1e9 if value is None else round(float(value), 6) for value in values))


@pytest.fixture(scope="module")
def layer(create_on, engine, tmp_path_factory):
    def literal(value):
        return "NULL" if value is None else "'" + str(value).replace("'", "''") + "'"

    script = ";".join(
        f"CREATE TABLE {table}; INSERT INTO {table.split()[0]} VALUES "
        + ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
        for table, rows in tables().items()
    )
    semantic = tmp_path_factory.mktemp("semantics") / "semantic.yaml"
    semantic.write_text(SEMANTICS)
    with Analyst(create_on(engine, script).url(), semantic=semantic, today="2026-01-01") as analyst:
        yield analyst.layer()


@st.composite
def periods(draw):
    start = FIRST_DAY + timedelta(draw(st.integers(0, DAYS - 20)))
    return Period(start, start + timedelta(draw(st.integers(15, DAYS))))


filters = st.builds(Filter, st.just("region"), st.sampled_from([("N",), ("S", "(none)")]), st.booleans()) | st.builds(
    Filter, st.just("customer"), st.just(("O'Cy", "Ann")), st.booleans()
)
queries = st.builds(
    MetricQuery,
    metrics=st.lists(st.sampled_from([*MEASURES, *FORMULAS]), min_size=1, max_size=3, unique=True).map(tuple),
    dimensions=st.lists(st.sampled_from(["customer", "region", "channel"]), max_size=2, unique=True).map(tuple),
    filters=st.lists(filters, max_size=2).map(tuple),
    period=periods(),
    grain=st.sampled_from([None, None, *LABELS]),
)


@settings(max_examples=150)
@given(queries)
def test_any_query_agrees_with_pandas(layer, query):
    labels = len(query.dimensions) + bool(query.grain)
    expected = [
        comparable(group[:labels], values) for group, values in by_pandas(query, query.period).items() if any(values)
    ]
    rows = layer.measure(query).result.rows
    assert sorted(comparable(row[:labels], row[labels:]) for row in rows if any(row[labels:])) == sorted(expected)


@settings(max_examples=40)
@given(st.sampled_from(["revenue", "net", "orders"]), periods(), periods(), st.integers(1, 4), st.booleans())
def test_comparisons_rankings_and_shares_agree_with_pandas(layer, metric, period, other, limit, ascending):
    query = MetricQuery((metric,), ("customer",), period=period, ranking=Ranking(limit, ascending), share=True)
    now = {group: values[0] for group, values in by_pandas(query, period).items()}
    named = sorted((value for group, value in now.items() if group[0] != "(none)"), reverse=not ascending)[:limit]
    rows = layer.measure(query).result.rows
    assert [row[1] for row in rows] == named
    assert [float(row[2]) for row in rows] == pytest.approx([value / sum(now.values()) for value in named])
    if period != other:
        before = {group: values[0] for group, values in by_pandas(query, other).items()}
        expected = [(g[0], now.get(g, 0), before.get(g, 0), now.get(g, 0) - before.get(g, 0)) for g in now | before]
        rows = layer.measure(MetricQuery((metric,), ("customer",), period=period, compare=other)).result.rows
        assert sorted(row[:4] for row in rows) == sorted(expected)


@pytest.mark.parametrize(("exclude", "total"), [("orders.status = 'void'", 11_101), ("orders.status IS NULL", 11)])
def test_a_standing_filter_treats_lines_without_an_order_alike_on_every_engine(create, analyst_on, exclude, total):
    target = create("""
        CREATE TABLE orders (id int, status text); INSERT INTO orders VALUES (1, 'paid'), (2, 'void'), (3, NULL);
        CREATE TABLE lines (order_id int, amount int);
        INSERT INTO lines VALUES (1, 1), (2, 10), (3, 100), (9, 1000), (NULL, 10000)
    """)
    semantic = f"""
        version: 1
        joins: [{{from: lines.order_id, to: orders.id}}]
        filters: [{{description: some don't count, exclude: "{exclude}"}}]
        metrics: {{revenue: {{fact: lines, sum: lines.amount}}}}
    """
    assert analyst_on(target, semantic=semantic).ask("total revenue").results[-1].rows == [(total,)]
