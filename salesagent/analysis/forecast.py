"""Where will we land?"""

from contextlib import suppress
from dataclasses import replace
from datetime import date

from salesagent.analysis.horizon import horizon
from salesagent.analysis.outlook import Outlook, look_ahead, share_to_come, steps_between
from salesagent.analysis.series import Series, adds_over_time, load_series
from salesagent.analysis.standpoint import end_of
from salesagent.analysis.study import Study, number, ratio
from salesagent.analysis.wording import during
from salesagent.database.engine import Grain
from salesagent.errors import Refused
from salesagent.formatting import capitalized, listing, with_unit
from salesagent.results import Analysis, Result, Row
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import DAY, MONTHS_IN, Period, advance
from salesagent.semantics.query import Filter, Ranking

_MOST_SEGMENTS = 12
_SHOWN_HISTORY = 24


class Forecast:
    def __init__(self, study: Study, metric: str | None, grain: Grain | None, as_of: str | None) -> None:
        self._study = study
        self._calendar = study.calendar
        self._metric = study.metric("revenue", metric)
        self._standpoint = study.standpoint(self._metric, as_of)
        self._adds = adds_over_time(study, self._metric)
        self._subject = f"The forecast of {spoken(self._metric)}{study.scope}"
        self._grain: Grain = grain or "month"
        # Quarters and years are sums of months, which give the methods more to learn from.
        self._fitted: Grain = "month" if self._adds and self._grain in MONTHS_IN else self._grain

    def analysis(self, periods: int | None, period: str | None, by: str | None) -> Analysis:
        study, standpoint = self._study, self._standpoint
        span = horizon(study, standpoint, periods, period, self._grain, self._fitted)
        end = end_of(self._calendar, span.ends[1] - DAY, self._grain)
        series = self._load(None)[""]
        if not any(series.values):
            raise study.nothing(self._metric, f" in a whole {self._fitted}")
        outlook = look_ahead(series, end, None)
        if self._adds:
            outlook = replace(outlook, to_come=share_to_come(study, self._metric, self._fitted, standpoint))
        table, backtest = self._table(outlook, end), self._backtest(outlook)
        total = self._total(outlook, span) if self._adds else None
        sentences = self._about_the_total(total, span) if total else []
        later = self._about_the_periods(table, span, bool(total))
        tables = [backtest, *filter(None, [total]), table]
        if by:
            sentence, segments = self._by_segment(by, span, end, outlook.to_come)
            later, tables = [sentence] if total else [*later, sentence], tables + segments
        sentences += [*later, self._about_the_method(outlook, backtest)]
        study.notes.append(
            f"Each method forecast the past from {outlook.prediction.origins} starting points, knowing only what came "
            f"before. The range comes from the chosen one's misses, and should hold four times in five. Only whole "
            f"{self._fitted}s are fitted. It knows nothing of plans, price changes or open orders."
        )
        return study.finish(f"Forecast of {spoken(self._metric)}{study.scope}", sentences, tables)

    def _load(self, among: Filter | None) -> dict[str, Series]:
        found = load_series(self._study, self._metric, self._fitted, self._standpoint, among)
        return found if self._adds else {name: replace(series, so_far=0.0) for name, series in found.items()}

    def _ahead(self, outlook: Outlook, end: date) -> list[Row]:
        start, grain, rows = self._standpoint.finished(self._grain), self._grain, []
        for step in range(steps_between(start, end, grain)):
            estimate = outlook.over(self._calendar.containing(day := advance(start, grain, step), grain))
            rows.append((self._calendar.label(day, grain), estimate.value, estimate.low, estimate.high))
        return rows

    def _table(self, outlook: Outlook, end: date) -> Result:
        series, grain, unit = outlook.series, self._grain, self._study.units[self._metric]
        past: dict[str, list[float]] = {}
        for index, value in enumerate(series.values):
            past.setdefault(self._calendar.label(series.period(index).ends[0], grain), []).append(value)
        whole = MONTHS_IN.get(grain, 1) // MONTHS_IN.get(self._fitted, 1)
        rows = [(label, sum(values), None, None, None) for label, values in past.items() if len(values) == whole]
        ahead = [(label, None, *rest) for label, *rest in self._ahead(outlook, end)]
        columns = {grain: None, "actual": unit, "forecast": unit, "low": unit, "high": unit}
        title = f"{capitalized(spoken(self._metric))} by {grain}, with its forecast and 80% range"
        return self._study.table(title, columns, [*rows[-_SHOWN_HISTORY:], *ahead], "forecast")

    def _backtest(self, outlook: Outlook) -> Result:
        rows = sorted(outlook.prediction.errors.items(), key=lambda row: (row[0] != outlook.prediction.method, row[1]))
        return self._study.table("How the methods did on the past", {"method": None, "error": "percent"}, rows, "bar")

    def _total(self, outlook: Outlook, span: Period) -> Result:
        study, series, unit = self._study, outlook.series, self._study.units[self._metric]
        estimate = outlook.over(span)
        cells = {"forecast": estimate.value, "low": estimate.low, "high": estimate.high, "so far": estimate.so_far}
        start, stop = (len(series.values) + steps_between(series.end, d, series.grain) for d in span.ends)
        if series.grain == "month" and start >= 12 and stop - 12 <= len(series.values):
            cells["a year earlier"] = sum(series.values[start - 12 : stop - 12])
        if self._metric == study.concepts.metric("revenue") and (target := study.concepts.metric("target")):
            with suppress(Refused):  # the targets are not kept by this filter, or for these dates
                rows = study.measure(target, grain="month", period=span).rows
                if len(rows) == steps_between(*span.ends, "month") and all(r[1] for r in rows):
                    cells["target"] = sum(number(row[1]) for row in rows)
        columns = {"period": None} | dict.fromkeys(cells, unit)
        return study.table("Forecast total", columns, [(self._calendar.name(span), *cells.values())])

    def _about_the_total(self, total: Result, span: Period) -> list[str]:
        say, cells = self._study.say, dict(zip(total.columns, total.rows[0], strict=True))
        sentences = [f"{self._subject} {during(span, self._calendar)} is {self._with_range(total, 0)}."]
        against = []
        for column, name in (("a year earlier", "a year earlier"), ("target", "the target")):
            if (gap := ratio(cells["forecast"] - cells.get(column, 0), cells.get(column, 0))) is not None:
                written = with_unit(abs(gap), "percent")
                size = say.derived(written, "percent change", total, (0, "forecast"), (0, column))
                how = "level with" if abs(gap) < 0.0005 else f"{size} {'above' if gap > 0 else 'below'}"
                against.append(f"{how} {name} ({say.cell(total, 0, column)})")
        sentences += [f"That is {listing(against)}."] * bool(against)
        return sentences + [f"Of it, {say.cell(total, 0, 'so far')} is already in."] * bool(cells["so far"])

    def _about_the_periods(self, table: Result, span: Period, has_total: bool) -> list[str]:
        if has_total and steps_between(*span.ends, self._grain) <= 1:
            return []
        first = self._first_of(span)
        row = [row[0] for row in table.rows].index(self._calendar.label(first.ends[0], self._grain))
        when = during(first, self._calendar)
        subject = f"The forecast {when} alone" if has_total else f"{self._subject} {when}"
        return [f"{subject} is {self._with_range(table, row)}."]

    def _with_range(self, table: Result, row: int) -> str:
        value, low, high = (self._study.say.cell(table, row, column) for column in ("forecast", "low", "high"))
        return f"{value} (80% range {low} to {high})"

    def _about_the_method(self, outlook: Outlook, backtest: Result) -> str:
        say, prediction = self._study.say, outlook.prediction
        opening = f"Tried on past {self._fitted}s, {prediction.method} was off by {say.cell(backtest, 0, 'error')}"
        if prediction.method == prediction.baseline:
            return f"{opening} on average, and no other method did better."
        baseline = say.cell(backtest, [row[0] for row in backtest.rows].index(prediction.baseline), "error")
        return f"{opening} on average, against {baseline} for {prediction.baseline}."

    def _by_segment(self, by: str, span: Period, end: date, to_come: float | None) -> tuple[str, list[Result]]:
        study, unit, name = self._study, self._study.units[self._metric], spoken(by)
        size = self._metric if self._adds else study.metric("revenue")
        recent, ranking = self._standpoint.last_months(12), Ranking(_MOST_SEGMENTS + 1)
        largest = [row[0] for row in study.measure(size, dimensions=(by,), period=recent, ranking=ranking).rows]
        if len(largest) > _MOST_SEGMENTS:
            study.notes.append(f"Only the {_MOST_SEGMENTS} largest by {name} are forecast.")
        details, totals, short, when = [], [], [], span if self._adds else self._first_of(span)
        for label, series in (self._load(Filter(by, tuple(largest[:_MOST_SEGMENTS]))) if largest else {}).items():
            try:
                outlook = look_ahead(series, end, to_come)
            except Refused:
                short.append(label)
                continue
            details += [(period, label, *rest) for period, *rest in self._ahead(outlook, end)]
            found, prediction = outlook.over(when), outlook.prediction
            errors = (prediction.errors[method] for method in (prediction.method, prediction.baseline))
            totals.append((label, found.value, found.low, found.high, prediction.method, *errors))
        if not totals:
            raise Refused(f"No {name} has enough history to be forecast by itself.")
        study.notes.append(f"Each {name} is forecast by itself, so they need not add up to the whole.")
        study.notes += [f"There is too little history for {listing(short)}."] * bool(short)
        bounds = dict.fromkeys(("forecast", "low", "high"), unit)
        columns = {by: None, **bounds, "method": None, "error": "percent", "naive error": "percent"}
        totals.sort(key=lambda row: -number(row[1]))
        table = study.table(f"Forecast by {name} {during(when, self._calendar)}", columns, totals)
        each = study.table(f"Forecast by {self._grain} and {name}", {self._grain: None, by: None, **bounds}, details)
        leaders = [f"{row[0]} at {study.say.cell(table, n, 'forecast')}" for n, row in enumerate(totals[:4])]
        return f"By {name}, the highest are {listing(leaders)}.", [each, table]

    def _first_of(self, span: Period) -> Period:
        return self._calendar.containing(max(span.ends[0], self._standpoint.finished(self._grain)), self._grain)
