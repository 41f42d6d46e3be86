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


def concentration(study: Study, dimension: str | None, metric: str | None, period: str | None, top: int) -> Analysis:
    if not 1 <= top <= _MOST_LISTED:
        raise Refused(f"Ask for the largest 1 to {_MOST_LISTED:,}.")
    metric = study.metric("revenue", metric)
    dimension = dimension or study.concepts.dimension("customer") or study.dimension("product")
    rows = Rows(study, metric, by=[dimension])
    is_recent = not period and all(fact.fact.date and fact.fact.grain != "year" for fact in rows.facts)
    span = study.standpoint(metric).last_months(12) if is_recent else study.layer.period(period)
    when, name, unit = during(span, study.calendar), spoken(dimension), spoken(metric)
    if (total := study.total(metric, span)) <= 0:
        raise Refused(f"There is no {unit} above zero{study.scope} {when} to take shares of.")
    found = study.run(
        f"""WITH totals AS (
  SELECT key_0, label_0, sum(amount) AS amount FROM (
{rows.select({"amount": (metric, span)}, [dimension])}
  ) AS facts WHERE key_0 <> '{NONE}' GROUP BY key_0, label_0 HAVING sum(amount) <> 0
), ranked AS (
  SELECT label_0, amount, row_number() OVER (ORDER BY amount DESC, key_0) AS place, count(*) OVER () AS members,
    sum(amount) OVER (ORDER BY amount DESC, key_0 ROWS UNBOUNDED PRECEDING) AS so_far
  FROM totals
)
SELECT label_0, amount, so_far, place, members FROM ranked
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
    groups = [("Largest", found[len(largest) - 1])]
    groups += [("Fewest that make 80%", row) for row in found if row[2] >= _MOST * total * (1 - 1e-12)][:1]
    summary = study.table(
        f"Concentration of {unit}",
        {"group": None, "count": "number", metric: amount, "share": "percent"},
        [*((label, row[3], row[2], row[2] / total) for label, row in groups), ("All", members, total, 1.0)],
    )
    say = study.say
    sentences = [
        f"The largest {say.cell(summary, 0, 'count')} of {say.cell(summary, -1, 'count')} {plural(name)} made up "
        f"{say.cell(summary, 0, 'share')} of {unit}{study.scope} {when}: {say.cell(summary, 0, metric)} of "
        f"{say.cell(summary, -1, metric)}.",
        f"The largest, {largest[0][0]}, made up {say.cell(table, 0, 'share')}.",
        f"It takes {say.cell(summary, 1, 'count')} of them to reach four fifths." * (len(groups) > 1),
    ]
    study.notes.append(f"Shares are of the whole, including any {unit} with no {name}.")
    return study.finish(f"How much depends on the largest {plural(name)}{study.scope}", sentences, [summary, table])
