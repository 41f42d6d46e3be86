"""The run of periods that leads up to the report's, against a year earlier."""

from salesagent.analysis.standpoint import start_of
from salesagent.database.engine import Grain
from salesagent.formatting import Number, capitalized, count_of, with_unit
from salesagent.reports.document import Plot, Section, Text
from salesagent.reports.review.parts import Part, amount, growth, moved, table
from salesagent.reports.timeline import Timeline
from salesagent.reports.window import Window
from salesagent.reports.work import Work
from salesagent.results import Result
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import DAY, MONTHS_IN, Period, advance, day_text
from salesagent.semantics.query import MetricQuery

_USUAL: dict[Grain, int] = {"day": 28, "week": 13, "month": 12, "quarter": 8, "year": 10}
_MOST = 48
_FEWEST = 3


def lead_up(window: Window, timeline: Timeline, grain: Grain) -> list[Period]:
    """The whole ones within the data: those of the report's period, and enough before them to show a trend."""
    assert window.period.start
    assert window.period.end
    calendar, periods = timeline.calendar, list[Period]()
    day = start_of(calendar, min(window.period.end, timeline.end, calendar.today), grain)
    while len(periods) < _USUAL[grain] or day > window.period.start:
        day = advance(day, grain, -1)
        if not timeline.covers_start(period := calendar.containing(day, grain)):
            break
        periods.insert(0, period)
    return periods


def trend(work: Work, history: Result | None) -> Part:
    if not (timeline := work.timeline):
        return Part()
    runs = ((grain, lead_up(work.window, timeline, grain)) for grain in _grains(work.window, timeline))
    grain, periods = next((run for run in runs if _FEWEST <= len(run[1]) <= _MOST), (None, []))
    if not grain:
        return Part()
    calendar, name = timeline.calendar, spoken(work.metric)
    year_ago = [period.earlier("year") for period in periods] if grain in ("month", "quarter") else []
    known = [period for period in year_ago if timeline.covers(period)]
    if not (result := _series(work, [*known, *periods], grain, history)):
        return Part()
    found, unit = {row[0]: row[1] for row in result.rows}, result.units[result.columns[1]]
    labels = [calendar.label(period.start or timeline.first, grain) for period in periods]
    now = [found.get(label) for label in labels]
    columns, series = {grain: None, name: unit}, [labels, now]
    before: list[Number | None] = []
    if len(known) >= _FEWEST:
        before = [found.get(calendar.label(p.start, grain)) if p.start and p in known else None for p in year_ago]
        columns, series = columns | {f"{name} a year earlier": unit}, [*series, before]
    story = _Story(
        name,
        unit,
        grain,
        [f"the week of {day_text(p.start)}" if grain == "week" and p.start else calendar.name(p) for p in periods],
        now,
        before,
    )
    sentences = [story.level() if result.totals or result is history else "", story.streak() or story.extremes()]
    sentences += [story.season()] * (periods[-1].start == work.window.period.start)  # not in a quarter's review
    chart = table(result, columns, list(zip(*series, strict=True)), f"{capitalized(name)} by {grain}")
    return Part([Section("Trend", [Text(" ".join(filter(None, sentences))), Plot(chart)])])


def _series(work: Work, periods: list[Period], grain: Grain, history: Result | None) -> Result | None:
    """A period and its value lead each row."""
    starts = [period.start for period in periods if period.start]
    if history and history.columns[0] == grain and work.is_sum:
        actual = {row[0] for row in history.rows if row[1] is not None}
        if actual.issuperset(work.layer.calendar.label(start, grain) for start in starts):
            return history
    measured = work.measure(MetricQuery((work.metric,), period=Period(min(starts), periods[-1].end), grain=grain))
    return None if measured.is_empty or len(measured.result.columns) > 2 else measured.result


def _grains(window: Window, timeline: Timeline) -> list[Grain]:
    """The most fitting first."""
    long: list[Grain] = ["month", "quarter", "year"]
    long = [grain for grain in long if MONTHS_IN[grain] >= MONTHS_IN[timeline.step]]
    if timeline.standpoint.is_monthly or not (window.named.start and window.named.end):
        return long
    length = window.named.end - window.named.start
    if length < 28 * DAY:
        return ["day", "week"] if length < 7 * DAY else ["week", "day"]
    return [*long, "week", "day"] if timeline.end - timeline.first > 45 * DAY else ["day"]


class _Story:
    def __init__(
        self,
        name: str,
        unit: str,
        grain: Grain,
        periods: list[str],
        now: list[Number | None],
        before: list[Number | None],
    ) -> None:
        self._name, self._unit, self._grain, self._periods = name, unit, grain, periods
        self._now, self._before = now, before
        self._pairs = [(a, b) for a, b in zip(now, before, strict=False) if a is not None and b is not None]

    def level(self) -> str:
        """Over the last year, if that and the one before are known."""
        count = 12 // MONTHS_IN.get(self._grain, 12)
        if len(self._pairs) < count:
            return ""
        now, before = (sum(map(float, side)) for side in zip(*self._pairs[-count:], strict=True))
        total = f"In the year to the end of {self._periods[-1]}, {self._name} came to {amount(now, self._unit)}"
        return f"{total}, {moved(now, before, self._unit, 'the year before')}." if before else f"{total}."

    def streak(self) -> str:
        if sum(bool(before) for _, before in self._pairs) < _FEWEST:
            return ""
        above, count = sum(now > before for now, before in self._pairs), count_of(len(self._pairs), self._grain)
        how_many = "each" if above == len(self._pairs) else above or "none"
        return f"{capitalized(self._name)} was higher than a year earlier in {how_many} of the last {count}."

    def extremes(self) -> str:
        values = {period: value for period, value in zip(self._periods, self._now, strict=True) if value is not None}
        if len(set(values.values())) < 2:
            return ""
        high, low = (pick(values, key=lambda period: float(values[period])) for pick in (max, min))
        best = f"The best {self._grain} was {high.replace('the week', 'that')} ({amount(values[high], self._unit)})"
        if (idle := list(values.values()).count(0)) > 1:
            return f"{best}. {idle} of these {count_of(len(values), self._grain)} had none."
        return f"{best}, and the weakest {low.replace('the week', 'that')} ({amount(values[low], self._unit)})."

    def season(self) -> str:
        """Whether the latest step is the usual one for the time of year."""
        if len(self._before) < 2 or self._unit == "percent":
            return ""
        step, then = (growth(values[-1], values[-2]) for values in (self._now, self._before))
        if step is None or then is None or max(abs(step), abs(then)) < 0.05:
            return ""
        words = [
            f"{'rose' if rate > 0 else 'fell'} {with_unit(abs(rate), 'percent')}" if abs(rate) >= 0.0005 else "was flat"
            for rate in (step, then)
        ]
        return f"From {self._periods[-2]} to {self._periods[-1]} it {words[0]}; a year earlier it {words[1]}."
