"""SQL that judges each customer by its own past, so that only those at risk leave the database."""

from datetime import date
from typing import Literal

from salesagent.analysis.rows import Rows
from salesagent.analysis.standpoint import Standpoint
from salesagent.analysis.study import Study
from salesagent.semantics.choices import label_sql
from salesagent.semantics.facts import NONE
from salesagent.semantics.periods import DAY, Period

Reason = Literal["overdue", "shrinking"]

_YEAR = 364  # whole weeks
_WINDOWS = (182, 91)  # the recent days in which a customer may have shrunk
LEAST_GAPS = 3
_SHRUNK_TO = 0.65


def rhythm_sql(
    study: Study, rows: Rows, metric: str, customer: str, standpoint: Standpoint, reason: Reason | None, limit: int
) -> str:
    """The customers at risk first, each row ending in the totals. `age` counts days back from the standpoint."""
    history = Period((standpoint.end - 2 * _YEAR * DAY).replace(day=1), standpoint.end)
    day = study.layer.database.engine.period_label_sql("dated", "day", 0, 0)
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
    # Few gaps say little about it, so they add to it. One that looks more regular than most may do so by luck,
    # and is moved towards them.
    irregularity = "(gap_squares / (gap * gap) - 1) * gaps / (gaps - 1) + 1e0 / (gaps * gaps)"
    deviations = "(3.6 + 3.6 * CASE WHEN irregularity < 1 THEN irregularity ELSE 1 END) * (1 + 4e0 / gaps)"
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
    return f"""WITH step_sales AS (
{rows.timeline(metric, history, customer, lambda fact: fact.moment)}
), step_ages AS (
  SELECT dated, CASE substr(iso, 1, 7) {ages} END - CAST(substr(iso, 9, 2) AS integer) AS age
  FROM (SELECT dated, {day} AS iso FROM step_sales GROUP BY dated) AS moments
), step_days AS (
  SELECT entity, age, sum(amount) AS amount FROM step_sales JOIN step_ages ON step_ages.dated = step_sales.dated
  GROUP BY entity, age HAVING sum(amount) > 0
), step_paced AS (
  SELECT entity, amount, age, min(age) OVER (PARTITION BY entity) AS silent,
    CAST(lag(age) OVER (PARTITION BY entity ORDER BY age DESC) - age AS double precision) AS pause
  FROM step_days
), step_habits AS (
  SELECT entity, min(age) AS silent, max(age) AS tenure, count(pause) AS gaps, avg(pause) AS gap,
    avg(pause * pause) AS gap_squares, max(pause) AS longest,
    sum(CASE WHEN age < silent + {_YEAR} THEN amount ELSE 0 END) AS last_year,
    {sums}
  FROM step_paced GROUP BY entity
  HAVING count(pause) >= {LEAST_GAPS} AND min(age) <= {_YEAR} AND max(age) - min(age) >= 28
), step_expectations AS (
  SELECT step_habits.*, {irregularity} AS own,
    {expected}
  FROM step_habits WHERE {label_sql("entity")} <> '{NONE}'
), step_pooled AS (
  SELECT step_expectations.*, avg(own) OVER () AS common FROM step_expectations
), step_allowed AS (
  SELECT step_pooled.*,
    CASE WHEN own > common THEN own WHEN 2 * own < common THEN 2 * own ELSE common END AS irregularity
  FROM step_pooled
), step_tested AS (
  SELECT entity, silent, gap, last_year, CASE WHEN {is_overdue} THEN 1 ELSE 0 END AS is_overdue,
    CASE {kept} END AS kept,
    CASE {yearly} END AS yearly_fall
  FROM step_allowed
), step_judged AS (
  SELECT entity, silent, gap, kept, CASE {chosen} END AS reason,
    CASE WHEN is_overdue = 1 THEN last_year ELSE yearly_fall END AS at_stake
  FROM step_tested
)
SELECT {label_sql("entity")}, reason, at_stake, silent, gap, kept,
  count(*) OVER () AS judged_customers, count(reason) OVER () AS at_risk,
  sum(CASE WHEN reason IS NOT NULL THEN at_stake END) OVER () AS all_at_stake
FROM step_judged ORDER BY CASE WHEN reason IS NULL THEN 1 ELSE 0 END, at_stake DESC, entity LIMIT {limit}"""


def _expected(window: int) -> str:
    """The customer's rate in the year before the window, or the same days last year if those were quieter."""
    active = f"CASE WHEN tenure + gap < {window + _YEAR} THEN tenure + gap - {window} ELSE {_YEAR} END"
    usual = f"usual_{window} * {window} / ({active})"
    return (
        f"CASE WHEN orders_{window} <= {LEAST_GAPS} OR tenure < {window + 90} THEN NULL "
        f"WHEN tenure + gap >= {window + _YEAR} AND earlier_{window} < {usual} THEN nullif(earlier_{window}, 0) "
        f"ELSE {usual} END"
    )


def _has_shrunk(window: int) -> str:
    """By more than the spread of its order sizes and of its gaps would bring about."""
    recent, expected, size = f"recent_{window}", f"expected_{window}", f"usual_{window} / nullif(orders_{window}, 0)"
    variance = f"{expected} * (squares_{window} / nullif(usual_{window}, 0) + (irregularity - 1) * {size})"
    fall, edges = f"({expected} - {recent})", f"{size} * {size} / 6"  # an order may just miss the window
    return f"{recent} < {_SHRUNK_TO} * {expected} AND {fall} * {fall} > 10 * ({variance} + {edges})"
