"""Whom should we call?"""

from dataclasses import replace
from datetime import date

from salesagent.analysis.rhythm import LEAST_GAPS, Reason, rhythm_sql
from salesagent.analysis.rows import Rows
from salesagent.analysis.study import Study, number
from salesagent.errors import Refused
from salesagent.formatting import count_of, listing
from salesagent.results import Analysis, Result, Row
from salesagent.semantics.choices import label_sql
from salesagent.semantics.periods import DAY, day_text

_MOST_LISTED = 1_000


def customers_to_call(study: Study, limit: int, reason: Reason | None, as_of: str | None) -> Analysis:
    if not 1 <= limit <= _MOST_LISTED:
        raise Refused(f"Ask for 1 to {_MOST_LISTED:,} customers.")
    metric, customer = study.metric("revenue"), study.dimension("customer")
    rows, standpoint = Rows(study, metric, by=[customer]), study.standpoint(metric, as_of)
    study.define(metric)
    found = study.run(rhythm_sql(study, rows, metric, customer, standpoint, reason, limit))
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
    names = _names(study, customer, [row[0] for row in found if row[1]])
    listed = [_row(names.get(row[0]) or row[0], row, standpoint.day) for row in found if row[1]]
    table = replace(
        study.table(f"Customers to call as of {day_text(standpoint.day)}", columns, listed), sql=summary.sql
    )
    study.notes.append(
        "Overdue means silent for far longer than the customer's own gaps between orders make likely; at stake is what "
        "it spent in the year up to its last order. Shrinking means that the last three or six months fell well below "
        "both its usual rate and the same months last year; at stake is that fall over a year. Customers who bought "
        f"on fewer than {LEAST_GAPS + 1} days in two years, or not at all in the last year, are not judged."
    )
    sentences = _sentences(study, summary, table, reason, standpoint.day)
    return study.finish(f"Whom to call{study.scope}", sentences, [summary, table] if listed else [summary])


def _names(study: Study, customer: str, keys: list[str]) -> dict[str, str]:
    layer, dimension = study.layer, study.layer.semantics.dimensions[customer]
    if not (dimension.key and keys):
        return {}
    key, source = label_sql(dimension.key), layer.graph.source_sql(dimension.sql, dimension.key)
    listed = ", ".join(map(layer.database.dialect.literal, keys))
    sql = f"SELECT {key}, max({label_sql(dimension.sql)}) {source} WHERE {key} IN ({listed}) GROUP BY 1"
    return dict(study.run(sql))


def _row(name: str, found: Row, day: date) -> Row:
    reason, at_stake, silent, gap, kept = found[1:6]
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
