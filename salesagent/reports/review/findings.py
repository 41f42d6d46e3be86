"""The parts of the review that an analysis works out, each with its point for the first page."""

from salesagent.errors import Refused
from salesagent.formatting import capitalized, count_of, listing, with_unit
from salesagent.reports.document import Block, Pair, Plot, Point, Section, Table, Text
from salesagent.reports.review.parts import Part, amount, cells, growth, moved, tone
from salesagent.reports.window import in_words
from salesagent.reports.work import Work
from salesagent.results import Result
from salesagent.semantics.model import spoken

_LISTED = 10


def change(work: Work) -> Part:
    window, timeline = work.window, work.timeline
    if not (window.baseline and timeline and window.period.end) or window.period.end > timeline.standpoint.settled_end:
        raise Refused("There is no earlier period to compare with.")
    period, baseline = in_words(window.period), in_words(window.baseline)
    analysis = work.analyse("explain_change", metric=work.metric, period=period, compare_to=baseline)
    bridges = [Plot(result) for result in analysis.results if result.chart == "waterfall"]
    causes = next((result for result in analysis.results if result.columns[0] == "segment"), None)
    blocks: list[Block] = [Text(analysis.text)]
    blocks += [bridges.pop(), Table(causes)] if causes else []
    blocks += [Pair(*bridges)] if len(bridges) == 2 else bridges
    is_telling = causes and "change" in causes.columns and "No segment stands out" not in analysis.text
    points = [_cause(causes, work.layer.calendar.name(window.baseline))] if causes and is_telling else []
    return Part([Section("What drove the change", blocks)], points)


def _cause(causes: Result, then: str) -> Point:
    unit, first, name = causes.units["change"], cells(causes), causes.rows[0][0]
    size = f"{'rose' if first['change'] > 0 else 'fell'} by {amount(abs(first['change']), unit)}"
    text = f"{capitalized(name) if name.startswith('the rest') else name} {size} against {then}, "
    text += f"to {amount(first['now'], unit)}." if first["now"] else "to nothing."
    others = [cells(causes, row) for row in range(1, len(causes.rows))]
    now, before = (sum(float(row[column]) for row in others) for column in ("now", "before"))
    if growth(now, before) is not None:
        text += f" Without it, the rest was {moved(now, before, unit, then).removesuffix(f' on {then}')}."
    return Point(text, "What changed", tone(first["change"]))


def forecast(work: Work) -> Part:
    grain = work.timeline.step if work.timeline else None
    analysis = work.analyse("forecast", metric=work.metric, grain=grain, as_of=_as_of(work))
    points = []
    if total := next((result for result in analysis.results if result.columns[0] == "period"), None):
        found, unit = cells(total), total.units["forecast"]
        value, low, high = (amount(found[column], unit) for column in ("forecast", "low", "high"))
        text = f"{capitalized(spoken(work.metric))} for {total.rows[0][0]} is forecast at {value}"
        if before := found.get("a year earlier"):
            text += f", {moved(found['forecast'], before, unit, 'a year earlier')}"
        points = [Point(f"{text}. The 80% range is {low} to {high}.", "Outlook")]
    blocks: list[Block] = [Text(analysis.text), Plot(analysis.results[-1])]
    return Part([Section("Forecast", [*blocks, *_standing_at(work)])], points * work.window.is_latest)


def calls(work: Work) -> Part:
    analysis = work.analyse("customers_to_call", limit=_LISTED, as_of=_as_of(work))
    summary, *listed = analysis.results
    points = []
    if listed:
        found, names = cells(summary), [row[0] for row in listed[0].rows[:3]]
        count = int(found["at risk"])
        at_stake = amount(found["revenue at stake"], summary.units["revenue at stake"])
        state = f"{count_of(count, 'regular customer')} {'is' if count == 1 else 'are'} overdue or buying less"
        who = f"Start with {listing(names)}" if count > 3 else f"Call {listing(names)}"
        points = [
            Point(f"{state}, with {at_stake} a year at stake. {who.removesuffix('.')}.", "Customers at risk", "bad")
        ]
    blocks = [Text(analysis.text), *map(Table, listed), *_standing_at(work)]
    return Part([Section("Whom to call", blocks)], points * work.window.is_latest)


def stock(work: Work) -> Part:
    analysis = work.analyse("stock_cover")
    summary, cover = analysis.results
    found, points = cells(summary), []
    if short := int(found.get("short", 0)):
        names = listing([row[0] for row in cover.rows[: min(3, short)]])
        text = f"{count_of(short, spoken(cover.columns[0]))} cannot cover open demand, by "
        text += f"{with_unit(found['units short'], 'number')} units{', most of all' if short > 3 else ':'} {names}."
        points = [Point(text, "Stock", "bad")]
    blocks: list[Block] = [Text(analysis.text), Table(cover, rows_shown=_LISTED)]
    if not work.window.is_latest:
        blocks.append(Text(f"This is the stock as it is now, and not as it was {work.window.when}.", "note"))
    return Part([Section("Stock risks", blocks)], points * work.window.is_latest)


def _as_of(work: Work) -> str | None:
    return None if work.window.is_latest else in_words(work.window.period)


def _standing_at(work: Work) -> list[Block]:
    note = f"This is as it looked at the end of {work.window.name}. Later sales are not taken into account."
    return [] if work.window.is_latest else [Text(note, "note")]
