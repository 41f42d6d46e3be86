"""A small business to report on, and a report's contents as a test reads them."""

from datetime import date, timedelta

from salesagent.reports.document import Headlines

REPS = {1: ("Ann Lee", "North"), 2: ("Bob Roy", "North"), 3: ("Cy Diaz", "South")}
SEMANTIC = """
    currency: USD
    joins:
      - {from: sales.rep_id, to: reps.id}
    facts:
      sales: {date: sales.day}
      targets: {date: targets.month, grain: month}
    filters:
      - {description: void sales don't count, exclude: sales.channel = 'void'}
    metrics:
      revenue: {fact: sales, sum: sales.amount, unit: money}
      orders: {fact: sales, count: "*"}
      target: {fact: targets, sum: targets.amount, unit: money}
    dimensions:
      rep: {sql: reps.name, key: reps.id}
      region: {sql: reps.region, same_as: [targets.region]}
      customer: {sql: sales.customer}
      channel: {sql: sales.channel}
"""


def literal(value):
    return (
        "NULL"
        if value is None
        else str(value)
        if isinstance(value, int | float)
        else "'" + str(value).replace("'", "''") + "'"
    )


def insert(table, rows):
    values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
    return f"INSERT INTO {table} VALUES {values};" if rows else ""


def days(first, last):
    first, last = date.fromisoformat(first), date.fromisoformat(last)
    return [first + timedelta(n) for n in range((last - first).days + 1)]


def daily_sales(first, last, reps=REPS):
    """Each day, rep N sells for 100 N dollars, and 10 more in each year after 2024, to one of two customers of their own."""
    return [
        (day, rep, f"Buyer {'xy'[day.toordinal() % 2]}{rep}", "shop", 100 * rep + 10 * (day.year - 2024))
        for day in days(first, last)
        for rep in reps
    ]


def business(sales, reps=REPS, targets=()):
    return (
        "CREATE TABLE reps (id integer PRIMARY KEY, name text, region text);"
        "CREATE TABLE sales (day date, rep_id integer, customer text, channel text, amount numeric);"
        "CREATE TABLE targets (month date, region text, amount numeric);"
        + insert("reps", [(key, *rest) for key, rest in reps.items()])
        + insert("sales", sales)
        + insert("targets", targets)
    )


def blocks(report, kind):
    return [block for section in report.document.sections for block in section.flat_blocks() if isinstance(block, kind)]


def section(report, title):
    return next(found for found in report.document.sections if found.title == title)


def titles(report):
    return [found.title for found in report.document.sections if found.title and not found.appendix]


def headline(report):
    """The first figure, and what it is compared with."""
    figure = blocks(report, Headlines)[0].figures[0]
    return figure.value, {other.against: other.value for other in figure.comparisons}


def everything(report):
    """All that any format could hold: every text, query and row."""
    return repr(report.document)
