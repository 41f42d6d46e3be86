"""How much depends on the largest few?"""

from salesagent.analysis.rows import Rows
from salesagent.analysis.study import Study
from salesagent.analysis.wording import during
from salesagent.errors import Refused
from salesagent.results import Analysis
from salesagent.semantics.facts import NONE
from salesagent.semantics.model import spoken
from salesagent.spelling import plural

_MOST_LISTED = 1_000
_MOST = 0.8


def concentration(
    study: Study, dimension: str | None, metric: str | None, period: str | None, top: int | None
) -> Analysis:
    is_about_their_share, top = top is not None, 10 if top is None else top
    if not 1 <= top <= _MOST_LISTED:
        raise Refused(f"Ask for the largest 1 to {_MOST_LISTED:,}.")
    metric = study.metric("revenue", metric)
    dimension = dimension or _usual_dimension(study, metric)
    rows = Rows(study, metric, by=[dimension])
    span = study.named_or_recent(metric, period)
    when, name, unit = during(span, study.calendar), spoken(dimension), spoken(metric)
    if (total := study.total(metric, span)) <= 0:
        raise Refused(f"There is no {unit} above zero{study.scope} {when} to take shares of.")
    found = study.run(
        f"""WITH step_totals AS (
{rows.totals({"amount": (metric, span)}, dimension)}
), step_ranked AS (
  SELECT label, amount, row_number() OVER (ORDER BY amount DESC, entity) AS place, count(*) OVER () AS members,
    sum(amount) OVER (ORDER BY amount DESC, entity ROWS UNBOUNDED PRECEDING) AS so_far
  FROM step_totals WHERE entity <> '{NONE}' AND amount <> 0
)
SELECT label, amount, so_far, place, members FROM step_ranked
WHERE place <= {top} OR (so_far >= {_MOST * total * (1 - 1e-12)!r} AND so_far - amount < {_MOST * total!r})
ORDER BY place"""
    )
    if not found:
        raise Refused(f"No {unit}{study.scope} {when} has a {name}.")
    amount, members = study.units[metric], found[0][4]
    largest = [
        (label, value, value / total, so_far / total) for label, value, so_far, place, _ in found if place <= top
    ]
    columns = {dimension: None, metric: amount, "share": "percent", "cumulative share": "percent"}
    table = study.table(f"The largest {plural(name)} by {unit} {when}", columns, largest)
    _, _, part, count, _ = found[(len(largest) if is_about_their_share or members > top else min(3, members)) - 1]
    needed = next((place for _, _, so_far, place, _ in found if so_far >= _MOST * total * (1 - 1e-12)), None)
    counts = dict.fromkeys(("largest", "out of", "needed for 80%"), "number")
    summary = study.table(
        f"Share of the largest {plural(name)} in {unit} {when}",
        {**counts, f"their {unit}": amount, f"all {unit}": amount, "share": "percent"},
        [(count, members, needed, part, total, part / total)],
    )
    cell = {column: study.say.cell(summary, 0, column) for column in summary.columns}
    sentences = [
        f"The largest {cell['largest']} of {cell['out of']} {plural(name)} made up {cell['share']} of "
        f"{unit}{study.scope} {when}: {cell[f'their {unit}']} of {cell[f'all {unit}']}.",
        f"The largest, {largest[0][0]}, made up {study.say.cell(table, 0, 'share')}.",
        f"It takes {cell['needed for 80%']} of them to reach four fifths." * bool(needed),
    ]
    study.notes.append(f"Shares are of the whole, including any {unit} with no {name}.")
    tables = [table, summary] if is_about_their_share else [summary, table]
    return study.finish(f"How much depends on the largest {plural(name)}{study.scope}", sentences, tables)


def _usual_dimension(study: Study, metric: str) -> str:
    concepts, known, rows = study.concepts, study.layer.semantics.dimensions, Rows(study, metric)
    goods = sorted(filter(concepts.is_about_products, known), key=lambda name: "product" not in name)
    for name in (concepts.dimension("customer"), concepts.dimension("product"), *goods):
        if name and rows.reach(name):
            return name
    raise Refused(f"The data records {spoken(metric)} by no customer or product. Name a dimension.")
