"""What if one segment were larger or smaller?"""

import math
from collections.abc import Sequence

from salesagent.analysis.series import adds_over_time
from salesagent.analysis.study import Study, number, ratio
from salesagent.analysis.wording import during
from salesagent.errors import Refused
from salesagent.formatting import capitalized, listing
from salesagent.results import Analysis, Row
from salesagent.semantics.model import spoken
from salesagent.semantics.query import Filter, Ranking

_MOST_OTHERS = 8


def what_if(
    study: Study, percent: float, segment: Sequence[Filter], metric: str | None, period: str | None
) -> Analysis:
    if not (math.isfinite(percent) and -100 <= percent <= 10_000):
        raise Refused("Give a percentage from -100 to 10,000, such as 10 or -5.")
    metric = study.metric("revenue", metric)
    study.plan(metric)
    name = spoken(metric)
    if not adds_over_time(study, metric):
        raise Refused(f"This needs an amount that adds up over sales, and {name} does not.")
    span = study.named_or_recent(metric, period)
    when, total = during(span, study.calendar), study.total(metric, span)
    label = " / ".join(f"{'all but ' * f.exclude}{listing(f.values)}" for f in segment)
    if segment and _lifts_a_standing_filter(study, metric, segment):
        raise Refused(f"The total leaves out some of {label}, so that is no part of it.")
    if not (part := study.total(metric, span, segment) if segment else total):
        raise study.nothing(metric, f"{f' for {label}' if label else ''} {when}")
    change, unit = part * percent / 100, study.units[metric]

    def row(label: str, value: float, step: float = 0.0) -> Row:
        return label, value, value + step, step, ratio(value, total), ratio(value + step, total + change)

    whole = study.table(
        f"Total {name} {when}",
        {"actual": unit, "what if": unit, "change": unit, "change %": "percent"},
        [(total, total + change, change, ratio(change, total))],
    )
    say, size = study.say, f"{abs(percent):g}% {'lower' if percent < 0 else 'higher'}"
    subject = f"{name} for {label}" if label else "every part"
    sentences = [
        f"With {subject} {size}, total {name}{study.scope} {when} would have been "
        f"{say.cell(whole, 0, 'what if')} in place of {say.cell(whole, 0, 'actual')}: "
        f"{say.cell(whole, 0, 'change', signed=False)} ({say.cell(whole, 0, 'change %', signed=False)}) "
        f"{'less' if change < 0 else 'more'}."
    ]
    tables = [whole]
    if segment:
        rows, first = [row(label, part, change)], segment[0]
        if len(segment) == 1 and not first.exclude:
            others = [Filter(first.dimension, first.values, exclude=True)]
            ranking = Ranking(_MOST_OTHERS)
            found = study.measure(metric, narrowed=others, dimensions=(first.dimension,), period=span, ranking=ranking)
            rows += [row(other, number(value)) for other, value in found.rows]
        if abs(rest := total - sum(cells[1] for cells in rows)) > 1e-9 * abs(total):
            rows.append(row("Everything else", rest))
        columns = {"segment": None, "actual": unit, "what if": unit, "change": unit}
        columns |= {"share": "percent", "what-if share": "percent"}
        tables.append(table := study.table(f"{capitalized(name)} and shares, with {label} {size}", columns, rows))
        sentences.append(
            f"{capitalized(label)} would go from {say.cell(table, 0, 'actual')} to {say.cell(table, 0, 'what if')}, "
            f"and its share from {say.cell(table, 0, 'share')} to {say.cell(table, 0, 'what-if share')}."
        )
    study.notes.append("This is arithmetic on what was sold, with everything else held as it was. It is no forecast.")
    return study.finish(f"What if {label or name} were {size}", sentences, tables)


def _lifts_a_standing_filter(study: Study, metric: str, segment: Sequence[Filter]) -> bool:
    """As a filter for cancelled orders does."""
    plan, dimensions = study.plan(metric), study.layer.semantics.dimensions
    asked = [dimensions[wanted.dimension].sql for wanted in segment if not wanted.exclude]
    return any(
        item not in fact.standing_filters(asked, asked) for fact, items in plan.standing.items() for item in items
    )
