"""Do customers come back? By the period of their first order."""

from salesagent.analysis.outlook import steps_between
from salesagent.analysis.rows import Rows
from salesagent.analysis.standpoint import start_of
from salesagent.analysis.study import Study
from salesagent.database.engine import Grain
from salesagent.errors import Refused
from salesagent.formatting import count_of
from salesagent.results import Analysis, Result
from salesagent.semantics.choices import label_sql
from salesagent.semantics.facts import NONE, FactSql
from salesagent.semantics.periods import DAY, Period, advance

_MOST_COHORTS = 12


def retention(study: Study, grain: Grain | None, as_of: str | None) -> Analysis:
    metric, customer, calendar = study.metric("revenue"), study.dimension("customer"), study.calendar
    rows, at = Rows(study, metric, by=[customer]), study.standpoint(metric, as_of)
    usual: list[Grain] = ["year", "quarter", "month"]
    whole = {each: steps_between(at.begun(each), at.finished(each), each) for each in ([grain] if grain else usual)}
    if not (grain := next((each for each, count in whole.items() if count >= 2), None)):
        raise Refused(f"Retention takes two whole {list(whole)[-1]}s. {at.coverage}")
    end = at.finished(grain)
    start = max(start_of(calendar, at.first, grain), advance(end, grain, -_MOST_COHORTS))
    labels = list(calendar.labels(start, end - DAY, grain))
    before, last = labels[-2:]
    study.define(metric)
    starts = [Period(advance(start, grain, index)) for index in range(len(labels))]

    def place(fact: FactSql) -> str:
        """Of a row's period among the labels. Comparing dates is quicker than writing them."""
        tests = [f"WHEN {' AND '.join(fact.within(since))} THEN {index}" for index, since in enumerate(starts)]
        return f"CASE {' '.join(reversed(tests))} ELSE -1 END"

    found = study.run(
        f"""WITH step_active AS (
{rows.timeline(metric, Period(None, end), customer, place)}
), step_placed AS (
  SELECT dated, min(dated) OVER own AS cohort, lag(dated) OVER own AS time_before
  FROM step_active WHERE {label_sql("entity")} <> '{NONE}' AND amount > 0
  WINDOW own AS (PARTITION BY entity ORDER BY dated)
)
SELECT cohort, dated, count(*), count(CASE WHEN time_before = dated - 1 THEN 1 END)
FROM step_placed WHERE dated >= 0 GROUP BY cohort, dated"""
    )
    counts = {(labels[cohort] if cohort >= 0 else "", labels[index]): count for cohort, index, count, _ in found}
    if not (buyers := sum(count for (_, label), count in counts.items() if label == before)):
        raise Refused(f"No known customer{study.scope} bought in {before}, so there is none to have kept.")
    kept, new = sum(row[3] for row in found if labels[row[1]] == last), counts.get((last, last), 0)
    summary = study.table(
        f"Customers kept from {before} to {last}",
        {
            **dict.fromkeys((f"bought in {before}", "kept", "lost", "new"), "number"),
            "retention": "percent",
            "churn": "percent",
        },
        [(buyers, kept, buyers - kept, new, kept / buyers, 1 - kept / buyers)],
    )
    cell = {name: study.say.cell(summary, 0, name) for name in summary.columns}
    sentences = [
        f"Of the {cell[summary.columns[0]]} customers{study.scope} who bought in {before}, {cell['retention']} bought "
        f"again in {last}: {cell['kept']} did and {cell['lost']} did not, a churn of {cell['churn']}.",
        f"Another {cell['new']} bought for the first time in {last}." * bool(new),
    ]
    study.notes.append(
        f"A cohort is the customers whose first order in the data falls in one {grain}, so the {grain} in which the "
        f"data begins also holds all older customers. Only finished {grain}s count."
    )
    table = _cohorts(study, counts, labels, grain)
    return study.finish(f"Customer retention{study.scope}", sentences, [summary, table] if table.rows else [summary])


def _cohorts(study: Study, counts: dict[tuple[str, str], int], labels: list[str], grain: Grain) -> Result:
    rows = []
    for index, cohort in enumerate(labels):
        if size := counts.get((cohort, cohort)):
            shares = [counts.get((cohort, label), 0) / size for label in labels[index + 1 :]]
            rows.append((cohort, size, *shares, *[None] * index))
    later = {f"after {count_of(step, grain)}": "percent" for step in range(1, len(labels))}
    return study.table("Share of each cohort that bought again", {"cohort": None, "customers": "number", **later}, rows)
