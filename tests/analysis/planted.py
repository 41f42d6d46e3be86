"""Made-up businesses and series with known causes in them, for the tests and the benchmark."""

import math
import sqlite3
from contextlib import closing, contextmanager
from datetime import date, timedelta
from random import Random

from salesagent import Analyst
from salesagent.tools.analyses import AnalysisTools

TODAY = date(2025, 7, 1)
FLAT_TABLE = "CREATE TABLE sales (order_id integer, order_date date, customer text, region text, channel text, product text, category text, quantity integer, revenue double precision)"
SEMANTIC = """
facts: {sales: {date: sales.order_date}}
metrics:
  revenue: {fact: sales, sum: sales.revenue, unit: money}
  units: {fact: sales, sum: sales.quantity}
dimensions:
  customer: {sql: sales.customer}
  region: {sql: sales.region}
  channel: {sql: sales.channel}
  product: {sql: sales.product}
  category: {sql: sales.category}
  order: {sql: sales.order_id}
"""
COLUMNS = {"customer": 2, "region": 3, "channel": 4, "product": 5, "category": 6}
CAUSES = [("region",), ("channel",), ("category",), ("product",), ("customer",), ("region", "category"), ("channel", "category"), ("region", "channel")]  # fmt: skip


@contextmanager
def tools_on(folder, rows, today=TODAY):
    path, semantic = folder / "planted.sqlite", folder / "planted.yaml"
    path.unlink(missing_ok=True)
    semantic.write_text(SEMANTIC, encoding="utf-8")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(FLAT_TABLE)
        connection.executemany("INSERT INTO sales VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    with Analyst(path, today=today, semantic=semantic, home=folder) as analyst:
        yield AnalysisTools(analyst.layer())


def sale(day, amount, customer="Acme", order=0):
    return (order, str(day), customer, "North", "Web", "Tent", "Camping", 1, amount)


def with_a_cause(seed, orders=1_500, dimensions=None):
    """Random orders in May and June 2025, and the segment whose June was cut or raised. () plants nothing."""
    random = Random(seed)
    regions, channels = random.randint(3, 6), random.randint(2, 4)
    customers = [(f"Customer {n}", f"Region {n % regions}") for n in range(80)]
    products = [(f"Product {n}", f"Category {n % 5}", random.uniform(20, 200)) for n in range(25)]
    buying, selling = ([random.lognormvariate(0, 0.7) for _ in things] for things in (customers, products))
    rows, growth = [], random.uniform(0.95, 1.1)
    for order in range(2 * orders):
        day = date(2025, 5 + order % 2, 1 + order // 2 % (31 - order % 2))
        customer, channel = random.choices(customers, buying)[0], f"Channel {random.randrange(channels)}"
        for name, category, price in random.choices(products, selling, k=random.randint(1, 4)):
            units = random.randint(1, 6)
            rows.append(
                (order, str(day), *customer, channel, name, category, units, units * price * growth ** (order % 2))
            )
    dimensions = random.choice(CAUSES) if dimensions is None else dimensions
    # A segment with a fiftieth of the sales or less is lost in their ordinary ups and downs.
    totals = {}
    for row in rows:
        key = tuple(row[COLUMNS[name]] for name in dimensions)
        totals[key] = totals.get(key, 0) + row[-1]
    cause = random.choice([key for key, total in totals.items() if total > 0.02 * sum(totals.values())])
    factor = random.choice([0, 0.2, 0.4, 2, 3]) if dimensions else 1

    def planted(row):
        is_hit = row[1] >= "2025-06" and tuple(row[COLUMNS[name]] for name in dimensions) == cause
        return (*row[:-2], row[-2] * factor, row[-1] * factor) if is_hit else row

    return [row for row in map(planted, rows) if row[-1]], set(cause)


def customers_with_habits(seed, steady=150):
    """Two years of orders by customers whose names say what they did: "steady", "lapsed" or "shrinking"."""
    random, rows = Random(seed), []
    for n, fate in enumerate(["steady"] * steady + ["lapsed"] * 5 + ["shrinking"] * 3):
        habit = random.choice(
            ["clockwork", "loose", "random", "seasonal"] if fate == "steady" else ["clockwork", "loose"]
        )
        gap = random.choice([7, 14, 30, 60] if fate == "steady" else [7, 14, 30])
        size = random.uniform(100, 1_000) * gap / 7
        since, age = random.randint(120, 200), random.uniform(0, gap) + 730
        while age >= 1:
            day = TODAY - timedelta(int(age))
            is_away = (fate == "lapsed" and age < since) or (habit == "seasonal" and 4 <= day.month <= 9)
            amount = size * random.uniform(0.7, 1.3) * (0.25 if fate == "shrinking" and age < since else 1)
            rows += [] if is_away else [sale(day, amount, f"{fate} {habit} {gap} {n}", len(rows))]
            spread = 0.1 if habit == "clockwork" else 0.5
            age -= random.expovariate(1 / gap) if habit == "random" else gap * random.uniform(1 - spread, 1 + spread)
    return rows


SHAPES = ("flat", "trend", "season", "trend and season", "wandering", "wandering with season", "noisy", "level shift")


def monthly_series(seed, shape, months):
    random = Random(f"{seed} {shape}")
    noise = 0.3 if shape == "noisy" else random.uniform(0.02, 0.1)
    slope = random.uniform(-0.008, 0.025) if "trend" in shape else 0
    swing, phase = random.uniform(0.1, 0.35) * ("season" in shape), random.random()
    pattern = [1 + swing * (math.sin(2 * math.pi * (n / 12 + phase)) + random.gauss(0, 0.3)) for n in range(12)]
    level, values, shifts_at = 1_000.0, [], random.randrange(months) if shape == "level shift" else None
    for month in range(months):
        level *= math.exp(random.gauss(0, 0.04)) if "wandering" in shape else 1.3 if month == shifts_at else 1
        values.append(level * (1 + slope * month) * pattern[month % 12] * math.exp(random.gauss(0, noise)))
    return values


def holds(prediction, shares, actual):
    _, low, high = prediction.total(shares)
    return low <= actual <= high
