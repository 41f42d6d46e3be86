"""The parts of the review that an analysis works out, each with its point for the first page."""

from salesagent.errors import Refused
from salesagent.formatting import capitalized, count_of, listing, with_unit
from salesagent.reports.document import Block, Pair, Plot, Point, Section, Table, Text
from salesagent.reports.review.parts import Part, amount, cells, finding, growth, moved, tone, without_empty_columns
from salesagent.reports.window import in_words
from salesagent.reports.work import Work
from salesagent.results import Result
from salesagent.semantics.facts import NONE
from salesagent.semantics.model import spoken
from salesagent.spelling import plural

_LISTED = 10
_REASONS = {
    "Price": ("lower prices", "higher prices"),
    "Volume": ("fewer units sold", "more units sold"),
    "Mix": ("a shift to cheaper products", "a shift to dearer products"),
}
_NEW_AND_LOST = (
    "New and lost customers bought in only one of the two periods. They may well have bought at other times."
)
_OVERLAP = (
    "Each segment leaves out the sales of those above it, so its figures may differ from those in other sections."
)
_SLIGHT = 0.02
_GOOD_ERROR = 0.25
_USELESS_ERROR = 0.6


def change(work: Work) -> Part:
    window, timeline = work.window, work.timeline
    if not (window.baseline and timeline and window.period.end) or window.period.end > timeline.standpoint.settled_end:
        raise Refused("There is no earlier period to compare with.")
    period, baseline = in_words(window.period), in_words(window.baseline)
    analysis = work.analyse("explain_change", metric=work.metric, period=period, compare_to=baseline)
    bridges = [result for result in analysis.results if result.chart == "waterfall"]
    causes = next((result for result in analysis.results if result.columns[0] == "segment"), None)
    by_segment, otherwise = finding(analysis, work, [causes] if causes else [])
    blocks: list[Block] = [Text(by_segment)]
    blocks += [Plot(bridges.pop()), Table(causes)] if causes else []
    if causes and len({row[1] for row in causes.rows if row[1]}) > 1:  # segments of two dimensions overlap
        blocks.append(Text(_OVERLAP, "note"))
    blocks += [Text(otherwise)] * bool(otherwise)
    drawn = [Plot(bridge) for bridge in bridges if sum(bool(row[1]) for row in bridge.rows[1:-1]) > 1]
    blocks += [Pair(*drawn)] if len(drawn) == 2 else drawn
    blocks += [Text(_NEW_AND_LOST, "note") for plot in drawn if plot.result.rows[1][0] == "New customers"]
    then = work.layer.calendar.name(window.baseline)
    if causes and analysis.is_sure and _is_the_story(causes):
        points = [_cause(causes, then)]
    else:  # a segment that may be chance is not for the first page
        points = [_effect(bridge, then) for bridge in bridges if bridge.rows[1][0] == "Price"]
    return Part(
        [Section("What drove the change", blocks)], [point for point in points if point], [causes] if causes else []
    )


def _is_the_story(causes: Result) -> bool:
    """Not if it is a small move against the tide, or has no name."""
    if "change" not in causes.columns or NONE in causes.rows[0][0]:
        return False
    own, whole = cells(causes)["change"], causes.totals["change"]
    return bool(own * whole > 0 or abs(own) >= abs(whole) / 2)


def _cause(causes: Result, then: str) -> Point | None:
    unit, first, name = causes.units["change"], cells(causes), causes.rows[0][0]
    size = f"{'rose' if first['change'] > 0 else 'fell'} by {amount(abs(first['change']), unit)}"
    name += f" ({first['dimension']})" * (" / " not in name)  # alone, "Retailer" or "1042" could be anything
    level = f"to {amount(first['now'], unit)}" if first["now"] else "to nothing"
    text = f"{capitalized(name) if name.startswith('the rest') else name} {size} against {then}, "
    text += f"{level if first['before'] else 'from nothing'}."
    others = [cells(causes, row) for row in range(1, len(causes.rows))]
    now, before = (sum(float(row[column]) for row in others) for column in ("now", "before"))
    if growth(now, before) is not None:
        text += f" The rest was {moved(now, before, unit, then).removesuffix(f' on {then}')}."
    return Point(text, "What changed", tone(first["change"]))


def _effect(bridge: Result, then: str) -> Point | None:
    """Which of price, volume and mix did the most."""
    (_, before), *steps, (_, now) = bridge.rows
    (unit,), change = bridge.units.values(), now - before
    if abs(change) <= _SLIGHT * abs(before):
        return None
    name, size = max(steps, key=lambda step: step[1] * change)
    text = f"The {'rise' if change > 0 else 'fall'} of {amount(abs(change), unit)} against {then} came "
    text += "from" if abs(size) >= abs(change) - 0.005 else "mainly from" if size / change > 0.5 else "most of all from"
    text += f" {_REASONS[name][size > 0]}, which {_did(size, unit)}."
    other, against = min(steps, key=lambda step: step[1] * change)
    if against / change < -0.2:
        text += f" {capitalized(_REASONS[other][against > 0])} {_did(against, unit)}."
    return Point(text, "What changed", tone(change))


def _did(effect: float, unit: str) -> str:
    return f"{'added' if effect > 0 else 'took away'} {amount(abs(effect), unit)}"


def forecast(work: Work) -> Part:
    grain = work.timeline.step if work.timeline else None
    analysis = work.analyse("forecast", metric=work.metric, grain=grain, as_of=_as_of(work))
    error = next(result.rows[0][1] for result in analysis.results if result.columns[0] == "method")
    if error > _USELESS_ERROR:
        raise Refused(f"Tried on the past, the best method was off by {with_unit(error, 'percent')}.")
    total = next((result for result in analysis.results if result.columns[0] == "period"), None)
    points = [_outlook(work, total)] if total and error <= _GOOD_ERROR and work.window.is_latest else []
    series = analysis.results[-1]
    ahead, method = finding(analysis, work, [series, total] if total else [series])
    blocks: list[Block] = [Text(ahead), Plot(series), Text(method, "note"), *_standing_at(work)]
    return Part([Section("Forecast", blocks)], points, [total] if total else [], series)


def _outlook(work: Work, total: Result) -> Point:
    found, unit = cells(total), total.units["forecast"]
    # More than three digits would claim what no forecast knows.
    value, low, high = (amount(float(f"{found[column]:.3g}"), unit) for column in ("forecast", "low", "high"))
    text = f"{capitalized(spoken(work.metric))} for {total.rows[0][0]} is forecast at about {value}"
    against = (
        [moved(found["forecast"], before, unit, "a year earlier")] if (before := found.get("a year earlier")) else []
    )
    if (gap := growth(found["forecast"], found.get("target"))) is not None:
        size = f"{with_unit(abs(gap), 'percent')} {'above' if gap > 0 else 'below'}"
        against.append(f"{size if abs(gap) >= 0.0005 else 'on'} target")
    return Point(f"{text}{', ' * bool(against)}{listing(against)}. The 80% range is {low} to {high}.", "Outlook")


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
    blocks = [
        Text(finding(analysis, work, [summary])[0]),  # the rest repeats the table
        *(Table(without_empty_columns(result)) for result in listed),
        *_standing_at(work),
    ]
    return Part([Section("Whom to call", blocks)], points * work.window.is_latest, analysis.results)


def stock(work: Work) -> Part:
    analysis = work.analyse("stock_cover")
    summary, cover = analysis.results
    found, points = cells(summary), []
    if short := int(found.get("short", 0)):
        names = listing([row[0] for row in cover.rows[: min(3, short)]])
        missing = f"{with_unit(found['units short'], 'number')} unit{'s' * (found['units short'] != 1)}"
        text = f"{missing} short of open demand, in {count_of(short, spoken(cover.columns[0]))}"
        text += f"{'. The worst are' if short > 3 else ':'} {names}."
        points = [Point(text, "Stock", "bad")]
    elif low := next((int(count) for name, count in found.items() if name.endswith("days of cover")), 0):
        text = f"{count_of(low, spoken(cover.columns[0]))} would run out within two weeks at the recent rate of sale."
        points = [Point(text, "Stock", "bad")]
    caption = f"The {_LISTED} {plural(spoken(cover.columns[0]))} with the tightest stock" * (len(cover.rows) > _LISTED)
    blocks: list[Block] = [Text(finding(analysis, work)[0]), Table(cover, caption, _LISTED, is_top=bool(caption))]
    if not work.window.is_latest:
        blocks.append(Text(f"This is the stock as it is now, and not as it was {work.window.when}.", "note"))
    return Part([Section("Stock risks", blocks)], points * work.window.is_latest, [summary])


def _as_of(work: Work) -> str | None:
    return None if work.window.is_latest else in_words(work.window.period)


def _standing_at(work: Work) -> list[Block]:
    note = f"This is as it looked at the end of {work.window.name}. Later sales are not taken into account."
    return [] if work.window.is_latest else [Text(note, "note")]
