"""Does stock cover demand?"""

from contextlib import suppress
from dataclasses import replace

from salesagent.analysis.rows import Rows, Values
from salesagent.analysis.study import Study, number
from salesagent.errors import Refused
from salesagent.formatting import listing
from salesagent.results import Analysis, Result
from salesagent.semantics.facts import NONE
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import Period
from salesagent.spelling import plural

_RECENT_MONTHS = 3
_LOW_DAYS = 14
_MOST_LISTED = 200
_LOW = f"under {_LOW_DAYS} days of cover"


def stock_cover(study: Study) -> Analysis:
    stock, product = study.metric("stock"), study.dimension("product")
    demand, units = study.concepts.metric("demand"), study.concepts.metric("units")
    values, days = {"available": (stock, Period())}, 0
    values |= {"requested": (demand, Period())} if demand else {}
    if any(fact.fact.date for fact in Rows(study, stock, by=[product]).facts):
        raise Refused("The stock is kept by date, so its sum is not what is on hand. Limit the metric to the latest.")
    with suppress(Refused):  # sales with no dates give no rate
        if units:
            recent = study.standpoint(units).last_months(_RECENT_MONTHS)
            values["sold"], days = (units, recent), recent.length.days
            study.notes.append(f"Days of cover are the units available over the daily sales of {recent.dates}.")
    if len(values) == 1:
        raise Refused("The data has stock, but neither open demand nor dated units sold to set it against.")
    study.notes += ["The data has no open demand, so stock is set against sales alone."] * (not demand)
    rows = Rows(study, *(name for name, _ in values.values()), by=[product])
    study.define(*filter(None, [stock, demand]))
    found = study.run(_sql(rows, values, product, days))
    if not found:
        raise study.nothing(stock)
    count, short, missing, low = found[0][-4:]
    totals = {plural(spoken(product)): count} | ({"short": short, "units short": number(missing)} if demand else {})
    totals |= {_LOW: low} if days else {}
    summary = study.table("Stock against demand", dict.fromkeys(totals, "number"), [tuple(totals.values())])
    names = ["available", "requested", "shortfall", "sold a day", "days of cover"]
    shown = [n for n, is_known in enumerate([True, demand, demand, days, days], 1) if is_known]
    table = study.table(
        f"Stock cover by {spoken(product)}, the tightest first",
        {product: None} | {names[n - 1]: "number" for n in shown},
        [(row[0], *(row[n] for n in shown)) for row in found],
    )
    table = replace(table, truncated=count > len(found))
    return study.finish(f"Stock cover{study.scope}", _sentences(study, summary, table), [summary, table])


def _sql(rows: Rows, values: Values, product: str, days: int) -> str:
    # Only rows of stock or demand put a product on the list: one with sales alone may be a service.
    held = rows.totals({name: value for name, value in values.items() if name != "sold"}, product)
    requested, sold = (name if name in values else "0" for name in ("requested", "sold"))
    return f"""WITH step_totals AS (
{rows.totals(values, product)}
), step_held AS (
{held}
), step_covered AS (
  SELECT entity, label, available, {requested} AS requested,
    CASE WHEN {requested} > available THEN {requested} - available ELSE 0 END AS shortfall,
    {sold} / {days or 1} AS daily, available * {days} / CASE WHEN {sold} > 0 THEN {sold} END AS cover
  FROM step_totals WHERE entity <> '{NONE}' AND entity IN (SELECT entity FROM step_held)
)
SELECT label, available, requested, shortfall, daily, cover, count(*) OVER () AS listed,
  count(CASE WHEN shortfall > 0 THEN 1 END) OVER () AS short, sum(shortfall) OVER () AS units_short,
  count(CASE WHEN cover < {_LOW_DAYS} THEN 1 END) OVER () AS running_low
FROM step_covered ORDER BY shortfall DESC, cover NULLS LAST, label, entity LIMIT {_MOST_LISTED}"""


def _sentences(study: Study, summary: Result, table: Result) -> list[str]:
    say, things, sentences = study.say, summary.columns[0], []
    totals = dict(zip(summary.columns, summary.rows[0], strict=True))
    if totals[things] == 1:
        return _about_one(study, table)
    of_all = f"{say.cell(summary, 0, things)} {things}{study.scope}"
    if short := totals.get("short"):
        worst = [
            f"{table.rows[row][0]} ({say.cell(table, row, 'available')} available, "
            f"{say.cell(table, row, 'requested')} requested)"
            for row in range(min(5, short))
        ]
        sentences.append(
            f"Stock does not cover open demand for {say.cell(summary, 0, 'short')} of {of_all}, by "
            f"{say.cell(summary, 0, 'units short')} units in all{', most of all' if short > 5 else ':'} "
            f"{listing(worst)}."
        )
    elif short is not None:
        sentences.append(f"Stock covers open demand for the {of_all}.")
    if _LOW in totals:
        count = say.cell(summary, 0, _LOW) if totals[_LOW] else "none"
        sentences.append(f"At the recent rate of sale, {count} of the {of_all} would run out within two weeks.")
        covers = {row: cells[-1] for row, cells in enumerate(table.rows) if cells[-1] is not None}
        if covers and not (table.truncated and short == len(table.rows)):
            row = min(covers, key=covers.__getitem__)
            sentences.append(f"{table.rows[row][0]} has the least cover, {say.cell(table, row, 'days of cover')} days.")
    return sentences


def _about_one(study: Study, table: Result) -> list[str]:
    cells = dict(zip(table.columns, table.rows[0], strict=True))
    said = {name: study.say.cell(table, 0, name) for name in table.units}
    sentence = f"{table.rows[0][0]} has {said['available']} units available"
    if "requested" in cells:
        verdict = f"is {said['shortfall']} short" if cells["shortfall"] else "covers its open demand"
        sentence += f" against {said['requested']} requested, so it {verdict}"
    has_rate = cells.get("days of cover") is not None
    return [f"{sentence}.", f"At the recent rate of sale they last {said['days of cover']} days." if has_rate else ""]
