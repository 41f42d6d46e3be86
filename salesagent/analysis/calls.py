"""Whom should we call? Each customer is judged by its own past, in the database."""

from datetime import date
from typing import Literal

from salesagent.analysis.rows import Rows
from salesagent.analysis.standpoint import Standpoint
from salesagent.analysis.study import Study, number
from salesagent.errors import Refused
from salesagent.formatting import count_of, listing
from salesagent.results import Analysis, Result, Row
from salesagent.semantics.facts import NONE
from salesagent.semantics.periods import DAY, Period, day_text

Reason = Literal["overdue", "shrinking"]

_YEAR = 364  # whole weeks
_WINDOWS = (182, 91)  # the recent days in which a customer may have shrunk
_LEAST_GAPS = 3
_SHRUNK_TO = 0.65
_MOST_LISTED = 1_000


def customers_to_call(study: Study, limit: int, reason: Reason | None, as_of: str | None) -> Analysis:
    if not 1 <= limit <= _MOST_LISTED:
        raise Refused(f"Ask for 1 to {_MOST_LISTED:,} customers.")
    metric, customer = study.metric("revenue"), study.dimension("customer")
    rows, standpoint = Rows(study, metric, by=[customer]), study.standpoint(metric, as_of)
    if not study.total(metric, Period((standpoint.end - _YEAR * DAY).replace(day=1), standpoint.end)):
        raise study.nothing(metric, f" in the year to {day_text(standpoint.day)}")
    history = Period((standpoint.end - 2 * _YEAR * DAY).replace(day=1), standpoint.end)
    facts = rows.totals({"amount": (metric, history)}, customer, "day")
    found = study.run(_sql(facts, standpoint, history, reason, limit))
    if not found:
        raise Refused(f"No customer{study.scope} has bought often enough to have a rhythm to be judged by.")
    unit, (judged, count, at_stake) = study.units[metric], found[0][-3:]
    summary = study.table(
        "Customers at risk",
        {"customers judged": "number", "at risk": "number", "revenue at stake": unit},
        [(judged, int(count), number(at_stake))],
    )
    columns = {customer: None, "reason": None, "revenue at stake": unit, "last order": None, "days silent": "number"}
    columns |= {"usual days between orders": "number", "recent change": "percent"}
    listed = [_row(row, standpoint.day) for row in found if row[1]]
    table = study.table(f"Customers to call as of {day_text(standpoint.day)}", columns, listed)
    study.notes.append(
        "Overdue means silent for far longer than the customer's own gaps between orders make likely; at stake is what "
        "it spent in the year up to its last order. Shrinking means that the last three or six months fell well below "
        "both its usual rate and the same months last year; at stake is that fall over a year. Customers who bought "
        f"on fewer than {_LEAST_GAPS + 1} days in two years, or not at all in the last year, are not judged."
    )
    sentences = _sentences(study, summary, table, reason, standpoint.day)
    return study.finish(f"Whom to call{study.scope}", sentences, [summary, table] if listed else [summary])


def _row(found: Row, day: date) -> Row:
    name, reason, at_stake, silent, gap, kept = found[:6]
    change = None if reason == "overdue" else kept - 1
    return name, reason, at_stake, str(day - int(silent) * DAY), int(silent), round(gap), change


def _sentences(study: Study, summary: Result, table: Result, reason: Reason | None, day: date) -> list[str]:
    say, state = study.say, {"overdue": "overdue for an order", None: "overdue or shrinking"}.get(reason, reason)
    judged = f"{say.cell(summary, 0, 'customers judged')} regular customers{study.scope}"
    if not table.rows:
        return [f"None of the {judged} is {state} as of {day_text(day)}."]

    def entry(row: int) -> str:
        why = f"down {say.cell(table, row, 'recent change', signed=False)} in recent months"
        if table.rows[row][1] == "overdue":
            silent, gap = (say.cell(table, row, name) for name in ("days silent", "usual days between orders"))
            why = f"silent for {silent} days against a usual {gap}"
        return f"{table.rows[row][0]} ({say.cell(table, row, 'revenue at stake')} at stake, {why})"

    count = summary.rows[0][1]
    return [
        f"{say.cell(summary, 0, 'at risk')} of {judged} {'is' if count == 1 else 'are'} {state} as of {day_text(day)}, "
        f"with {say.cell(summary, 0, 'revenue at stake')} a year at stake.",
        f"Call {listing([entry(row) for row in range(min(3, len(table.rows)))])}{' first' * (count > 3)}.",
        f"The table has the first {count_of(len(table.rows), 'customer')}." * (count > len(table.rows)),
    ]


def _sql(facts: str, standpoint: Standpoint, history: Period, reason: Reason | None, limit: int) -> str:
    """The customers at risk first, each row ending in the totals. `age` counts days back from the standpoint."""
    # Engines share no way to subtract dates, but all can look up a month.
    months = standpoint.calendar.labels(history.start or standpoint.day, standpoint.day, "month")
    ages = " ".join(f"WHEN '{m}' THEN {(standpoint.end - date.fromisoformat(f'{m}-01')).days}" for m in months)
    sums = ",\n    ".join(
        f"sum(CASE WHEN age >= {start} AND age < {start + days} THEN {value} ELSE 0 END) AS {name}_{window}"
        for window in _WINDOWS
        for name, value, start, days in (
            ("recent", "amount", 0, window),
            ("earlier", "amount", _YEAR, window),
            ("usual", "amount", window, _YEAR),
            ("squares", "amount * amount", window, _YEAR),
            ("orders", "1", window, _YEAR),
        )
    )
    # The variance of the gaps over their mean squared: 0 for clockwork, and 1 for buying at random.
    # Few gaps say little about it, so they add to it.
    irregularity = "(gap_squares / (gap * gap) - 1) * gaps / (gaps - 1) + 1.0 / (gaps * gaps)"
    deviations = "(3.6 + 3.2 * CASE WHEN irregularity < 1 THEN irregularity ELSE 1 END) * (1 + 4.0 / gaps)"
    is_overdue = (
        "silent >= 14 AND silent > 2 * gap AND silent > 1.25 * longest\n    AND (silent / gap - 1) * (silent / gap - 1)"
        f" > irregularity * {deviations} * {deviations}"
    )
    kept = " ".join(f"WHEN {_has_shrunk(window)} THEN recent_{window} / expected_{window}" for window in _WINDOWS)
    yearly = " ".join(
        f"WHEN {_has_shrunk(window)} THEN (1 - recent_{window} / expected_{window}) * usual_{window}"
        for window in _WINDOWS
    )
    expected = ",\n    ".join(f"{_expected(window)} AS expected_{window}" for window in _WINDOWS)
    reasons = {"overdue": "is_overdue = 1", "shrinking": "is_overdue = 0 AND kept IS NOT NULL"}
    chosen = " ".join(f"WHEN {test} THEN '{name}'" for name, test in reasons.items() if reason in (None, name))
    return f"""WITH days AS (
  SELECT entity, label, amount,
    CASE substr(dated, 1, 7) {ages} END - CAST(substr(dated, 9, 2) AS integer) AS age
  FROM (
{facts}
  ) AS sales WHERE entity <> '{NONE}' AND amount > 0
), paced AS (
  SELECT entity, label, amount, age, min(age) OVER own AS silent,
    CAST(lag(age) OVER own - age AS double precision) AS pause
  FROM days
  WINDOW own AS (PARTITION BY entity ORDER BY age DESC ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
), habits AS (
  SELECT entity, label, min(age) AS silent, max(age) AS tenure, count(pause) AS gaps, avg(pause) AS gap,
    avg(pause * pause) AS gap_squares, max(pause) AS longest,
    sum(CASE WHEN age < silent + {_YEAR} THEN amount ELSE 0 END) AS last_year,
    {sums}
  FROM paced GROUP BY entity, label
  HAVING count(pause) >= {_LEAST_GAPS} AND min(age) <= {_YEAR} AND max(age) - min(age) >= 28
), expectations AS (
  SELECT habits.*, {irregularity} AS irregularity,
    {expected}
  FROM habits
), tested AS (
  SELECT entity, label, silent, gap, last_year, CASE WHEN {is_overdue} THEN 1 ELSE 0 END AS is_overdue,
    CASE {kept} END AS kept,
    CASE {yearly} END AS yearly_fall
  FROM expectations
), judged AS (
  SELECT entity, label, silent, gap, kept, CASE {chosen} END AS reason,
    CASE WHEN is_overdue = 1 THEN last_year ELSE yearly_fall END AS at_stake
  FROM tested
)
SELECT label, reason, at_stake, silent, gap, kept, count(*) OVER () AS judged_customers,
  count(reason) OVER () AS at_risk, sum(CASE WHEN reason IS NOT NULL THEN at_stake END) OVER () AS all_at_stake
FROM judged ORDER BY CASE WHEN reason IS NULL THEN 1 ELSE 0 END, at_stake DESC, entity LIMIT {limit}"""


def _expected(window: int) -> str:
    """The customer's rate in the year before the window, or the same days last year if those were quieter."""
    active = f"CASE WHEN tenure + gap < {window + _YEAR} THEN tenure + gap - {window} ELSE {_YEAR} END"
    usual = f"usual_{window} * {window} / ({active})"
    return (
        f"CASE WHEN orders_{window} <= {_LEAST_GAPS} OR tenure < {window + 90} THEN NULL "
        f"WHEN tenure + gap >= {window + _YEAR} AND earlier_{window} < {usual} THEN nullif(earlier_{window}, 0) "
        f"ELSE {usual} END"
    )


def _has_shrunk(window: int) -> str:
    """By more than the spread of its order sizes and of its gaps would bring about."""
    recent, expected, size = f"recent_{window}", f"expected_{window}", f"usual_{window} / nullif(orders_{window}, 0)"
    variance = f"{expected} * (squares_{window} / nullif(usual_{window}, 0) + (irregularity - 1) * {size})"
    fall, edges = f"({expected} - {recent})", f"{size} * {size} / 6"  # an order may just miss the window
    return f"{recent} < {_SHRUNK_TO} * {expected} AND {fall} * {fall} > 10 * ({variance} + {edges})"
