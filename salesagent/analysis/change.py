"""Why did it change?"""

import ast
from dataclasses import replace

from salesagent.analysis import bridges
from salesagent.analysis.bridges import Change
from salesagent.analysis.causes import Causes, moved
from salesagent.analysis.comparing import Direction, changes_asked_about
from salesagent.analysis.rows import Rows
from salesagent.analysis.study import Study, ratio
from salesagent.analysis.wording import during
from salesagent.formatting import capitalized
from salesagent.results import Analysis, Result
from salesagent.semantics.model import spoken


def explain_change(
    study: Study,
    metric: str | None,
    period: str | None,
    compare_to: str | None,
    expected: Direction | None,
    by: str | None,
) -> Analysis:
    metric = study.metric("revenue", metric)
    study.plan(metric)
    terms = _terms(study, metric)
    rows = Rows(study, *terms, by=[by] if by else [])
    changes = changes_asked_about(study, metric, period, compare_to, expected)
    change, unit = changes[0], study.units[metric]
    totals = study.table(
        f"{capitalized(spoken(metric))} {during(change.period, study.calendar)}",
        {"compared with": None, "before": unit, "now": unit, "change": unit, "change %": "percent"},
        [(study.calendar.name(c.earlier), c.before, c.now, c.size, ratio(c.size, c.before)) for c in changes],
    )
    splits = [bridges.by_price_volume_and_mix(study, change)]
    splits += [bridges.by_customer(study, change, rows)] if len(terms) == 1 else []
    sentences, tables = [_opening(study, change, totals, expected)], [totals]
    tables += [table for _, table in filter(None, splits)]
    search = Causes(study, change, rows, terms, by)
    if causes := search.find():
        table = search.table(causes)
        steps = [(row[0], row[table.columns.index(search.effect)]) for row in table.rows]
        tables += [bridges.waterfall(study, change, "segment", steps), table]
        sentences += search.sentences(causes, table)
    elif search.survey.dimensions and change.before and change.now and change.size:
        sentences.append("No segment moved differently from the rest.")
    sentences += [sentence for sentence, _ in filter(None, splits)]
    if len(changes) > 1:
        sentences.append(f"Against {totals.rows[1][0]}, it {moved(study, totals, 1)}.")
    analysis = study.finish(f"What drove the change in {spoken(metric)}{study.scope}", sentences, tables)
    return replace(analysis, is_sure=bool(causes and not by and causes[0].is_sure))


def _terms(study: Study, metric: str) -> list[str]:
    """A ratio's two sides, or else the metric itself."""
    known = study.layer.semantics.metrics
    match ast.parse((known[metric].formula or "0" if metric in known else metric).strip(), mode="eval").body:
        case ast.BinOp(left, ast.Div(), right):
            return [ast.unparse(left), ast.unparse(right)]
    return [metric]


def _opening(study: Study, change: Change, totals: Result, expected: Direction | None) -> str:
    say, subject = study.say, capitalized(spoken(change.metric)) + study.scope
    is_wrong = expected and change.size * (1 if expected == "rise" else -1) <= 0
    start = f"{subject} did not {expected}: it" if is_wrong else subject
    return (
        f"{start} {moved(study, totals, 0)} {during(change.period, study.calendar)}, "
        f"to {say.cell(totals, 0, 'now')} from {say.cell(totals, 0, 'before')} "
        f"{during(change.earlier, study.calendar).replace('from ', 'over ', 1)}."
    )
