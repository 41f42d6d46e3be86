"""The headline figures, against the previous period, last year and the target."""

from contextlib import suppress
from dataclasses import replace

from salesagent.errors import Refused
from salesagent.formatting import capitalized, listing, with_unit
from salesagent.reports.document import Comparison, Headline, Point
from salesagent.reports.review.parts import growth, moved, tone
from salesagent.reports.work import Work
from salesagent.results import Result
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import Period
from salesagent.semantics.query import MetricQuery

_BESIDE_REVENUE = ("profit", "margin", "orders", "average order value", "customers", "units")
_MOST = 6
_NOTABLE_POINTS = 0.01


def headlines(work: Work) -> list[Headline]:
    """The report's own metric comes first."""
    window, own = work.window, work.fact_of(work.metric)
    others = [name for name in map(work.named, _BESIDE_REVENUE) if name and work.fact_of(name).date == own.date]
    names = list(dict.fromkeys([work.metric, *others]))[:_MOST]
    try:
        now = _figures(work, names, window.period)
    except Refused:  # one of them is not recorded by this rep, or in this currency
        now = _figures(work, names[:1], window.period)
        for name in names[1:]:
            with suppress(Refused):
                now |= _figures(work, [name], window.period)
    earlier = {work.layer.calendar.name(period): _figures(work, list(now), period) for period in window.comparisons}
    return [
        replace(
            figure,
            comparisons=[Comparison(when, v) for when, then in earlier.items() if (v := then[name].value) is not None],
        )
        for name, figure in now.items()
        # Sales with no orders or no customers mean only that the column is empty.
        if name == work.metric or figure.value or (figure.value == 0 and not now[work.metric].value)
    ]


def _figures(work: Work, names: list[str], period: Period) -> dict[str, Headline]:
    result = work.measure(MetricQuery(tuple(names), period=period), watch=True).result
    if len(result.columns) > len(names):
        raise Refused("The amounts are in several currencies, which are never added.")
    values = result.rows[0] if result.rows else [None] * len(names)
    labels = [capitalized(spoken(name.removesuffix(f"_on_{work.metric}"))) for name in names]
    return dict(zip(names, map(Headline, labels, values, result.units.values()), strict=True))


def as_table(work: Work, figures: list[Headline]) -> Result:
    """A row for each period, the report's own last."""
    earlier = [work.layer.calendar.name(period) for period in reversed(work.window.comparisons)]
    values = [{work.window.name: f.value} | {c.against: c.value for c in f.comparisons} for f in figures]
    rows = [(when, *(found.get(when) for found in values)) for when in [*earlier, work.window.name]]
    units = {figure.label.lower(): figure.unit for figure in figures}
    changes = {
        f"{figures[0].label.lower()} change % against {when}": growth(figures[0].value, values[0].get(when))
        for when in earlier
    }
    rows = [(*row, *(changes.values() if row is rows[-1] else [None] * len(changes))) for row in rows]
    return Result(
        "",
        ["period", *units, *changes],
        rows,
        units=units | dict.fromkeys(changes, "percent"),
        title="Headline figures",
    )


def verdict(work: Work, figure: Headline) -> str:
    """The one sentence to read."""
    if not figure.value:
        opening = f"There was no {figure.label.lower()} {work.window.when}"
        before = [f"{with_unit(c.value, figure.unit)} for {c.against}" for c in figure.comparisons if c.value]
        return f"{opening}, against {listing(before)}." if before else f"{opening}."
    targets = [other for other in figure.comparisons if other.against.startswith("target")]
    against = [moved(figure.value, c.value, figure.unit, c.against) for c in figure.comparisons if c not in targets]
    reached = [f"That is {with_unit(float(figure.value) / float(c.value), 'percent')} of {c.against}." for c in targets]
    opening = f"{figure.label} {work.window.when} came to {with_unit(figure.value, figure.unit)}"
    sentence = f"{opening}, {listing(against).replace(' and against', ', against')}." if against else f"{opening}."
    return " ".join([sentence, *reached])


def margin_points(work: Work, figures: list[Headline]) -> list[Point]:
    """A rate that has moved enough to matter."""
    baseline = work.window.baseline and work.layer.calendar.name(work.window.baseline)
    return [
        Point(
            f"{with_unit(figure.value, 'percent')}, {moved(figure.value, other.value, 'percent', other.against)}.",
            figure.label,
            tone(change),
        )
        for figure in figures[1:]
        for other in figure.comparisons
        if figure.unit == "percent" and figure.value is not None and other.against == baseline
        if abs(change := float(figure.value) - float(other.value)) >= _NOTABLE_POINTS
    ]
