"""A report's period, cut to what the data has, with the periods that it can fairly be compared with."""

from dataclasses import dataclass, field, replace

from salesagent.analysis.standpoint import end_of
from salesagent.errors import Refused
from salesagent.formatting import listing
from salesagent.reports.timeline import Timeline
from salesagent.semantics.periods import DAY, Period, day_text, months_between

_NOTICEABLE = 4 * DAY


@dataclass(frozen=True)
class Window:
    period: Period = field(default_factory=Period)
    named: Period = field(default_factory=Period)  # in full, if `period` is only the part so far
    name: str = "All dates"
    previous: Period | None = None
    last_year: Period | None = None  # None where that is the previous period
    is_latest: bool = True  # whether what lies ahead of the data lies ahead of this period
    notes: list[str] = field(default_factory=list)

    @property
    def comparisons(self) -> list[Period]:
        return [period for period in (self.previous, self.last_year) if period]

    @property
    def baseline(self) -> Period | None:
        """Last year's, since the season plays no part in that change. A few days would meet other weekdays there."""
        start, end = self.period.start, self.period.end
        is_short = start and end and end - start < 28 * DAY and self.named == self.period
        return (self.previous or self.last_year) if is_short else (self.last_year or self.previous)

    @property
    def when(self) -> str:
        """To follow a verb: "in May 2025", "on 2 May 2025"."""
        if self.period == Period():
            return "over all dates"
        if self.name != self.period.dates:
            return f"in {self.name}"
        return f"{'from' if ' to ' in self.name else 'on'} {self.name}"


def in_words(period: Period) -> str:
    """As a tool takes it."""
    return f"{period.start} to {period.end - DAY}" if period.start and period.end else "all time"


def choose_window(asked: Period | None, timeline: Timeline | None) -> Window:
    if not timeline:
        if asked and asked != Period():
            raise Refused("The sales have no dates up to today, so a report cannot be limited to a period.")
        return Window(notes=["The sales have no dates up to today, so this covers all of them, with no comparison."])
    calendar, span, default = timeline.calendar, timeline.span, timeline.default_period()
    assert span.end
    assert default.end
    is_default, asked = not asked, asked or default
    start, end = asked.start or timeline.first, asked.end or span.end
    if start >= span.end or end <= timeline.first:
        raise Refused(f"There is no data for {calendar.name(asked)}. The data covers {timeline.dates}.")
    if asked.grain and end == calendar.today + DAY:  # "this month" comes cut at today
        end = calendar.containing(start, asked.grain).end or end
    named = Period(start, end, asked.grain)
    end = min(end, timeline.end if timeline.end > start else span.end)
    period, name = replace(named, end=end), calendar.name(named)
    if period != named:
        last = day_text(end - DAY).removesuffix(f" {start.year}")
        name = period.dates if name == named.dates else f"{name} (to {last})"
    window = Window(period, named, name, is_latest=end >= default.end)
    if not timeline.covers_start(period):
        note = f"The data covers only {timeline.dates}, so these are the figures for part of the period."
        return replace(window, notes=[f"{note} They are not compared with earlier ones."])
    if end > timeline.end:
        note = (
            f"{calendar.name(named)} is not over, and the sales are totals by {timeline.step}, so it is not compared."
        )
        return replace(window, notes=[note])
    window = _compared(window, timeline)
    if period == named and end - timeline.last > _NOTICEABLE and not timeline.standpoint.is_monthly:
        window.notes.append(f"The last sale in the data is dated {day_text(timeline.last)}.")
    elif is_default and period.grain and end_of(calendar, end, period.grain) <= calendar.today:
        which = "complete " * (timeline.last >= end) + period.grain
        window.notes.append(f"The data ends on {day_text(timeline.last)}, so {name} is its last {which}.")
    return window


def _compared(window: Window, timeline: Timeline) -> Window:
    calendar, period, before = timeline.calendar, window.period, window.named.previous().start
    start, end = period.start, period.end
    assert start
    assert end
    assert before
    if before.day == start.day == 1 and period.grain not in ("day", "week"):
        previous = period.earlier("month", months_between(before, start))
    else:
        previous = period.earlier("day", (start - before).days)
    year_ago = period.earlier("year")
    is_apart = year_ago != previous and bool(year_ago.end and year_ago.end <= start)
    notes = []
    if period != window.named:
        why = "is not over" if end >= calendar.today else f"has data only up to {day_text(end - DAY)}"
        like = ", so it is compared like for like, with the same part of earlier periods"
        notes.append(f"{calendar.name(window.named)} {why}{like * timeline.covers(previous)}.")
        notes += ["So few days say little."] * (end - start < 7 * DAY and period.grain != "week")
    if missing := [
        calendar.name(other) for other in [previous, year_ago][: 1 + is_apart] if not timeline.covers(other)
    ]:
        which = "earlier periods" if len(missing) > 1 or timeline.first >= start else listing(missing)
        notes.append(f"The data starts on {day_text(timeline.first)}, so there is no comparison with {which}.")
    return replace(
        window,
        previous=previous if timeline.covers(previous) else None,
        last_year=year_ago if is_apart and timeline.covers(year_ago) else None,
        notes=notes,
    )
