"""A database together with what its business means."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from salesagent.cancel import CancelToken
from salesagent.database import Database
from salesagent.database.probes import Probes
from salesagent.errors import Refused
from salesagent.formatting import listing
from salesagent.semantics.choices import Choices
from salesagent.semantics.facts import NONE, FactSql
from salesagent.semantics.graph import JoinGraph
from salesagent.semantics.measuring import Measurement, Measuring
from salesagent.semantics.model import Inferred, Semantics, spoken
from salesagent.semantics.period_phrases import parse_period
from salesagent.semantics.periods import WEEKDAY_NAMES, Calendar, Period
from salesagent.semantics.query import Comparison, Filter, MetricQuery
from salesagent.semantics.values import ValueIndex, as_typed, unknown_past_the_limit
from salesagent.spelling import did_you_mean, phrase_key

_YEARS = range(1500, 2901)
_LONGEST_FORMULA = 200


class SemanticLayer:
    """Safe to share between threads."""

    def __init__(self, database: Database, semantics: Semantics, graph: JoinGraph) -> None:
        self.database = database
        self.semantics = semantics
        self.graph = graph
        self.origin = self.how_to_change = ""  # a sentence each, from whoever knows where the semantics are kept
        self.values = ValueIndex(database, semantics, graph)

    @property
    def calendar(self) -> Calendar:
        semantics = self.semantics
        today = self.database.settings.today
        if not today:
            today = datetime.now(ZoneInfo(semantics.time_zone)).date() if semantics.time_zone else date.today()
        return Calendar(today, semantics.fiscal_year_start, WEEKDAY_NAMES.index(semantics.week_start))

    def why_no_sales(self) -> str:
        obstacle = self.semantics.obstacle if isinstance(self.semantics, Inferred) else None
        cause = obstacle or "I found no sales in this database."
        return f"{cause} `salesagent init` writes a file in which to define them."

    def measure(self, query: MetricQuery, cancel: CancelToken | None = None) -> Measurement:
        """Raises `Refused`, with the reason, if the data cannot give what is asked."""
        _check_extremes(query)
        calendar = self.calendar
        with Probes(self.database, cancel) as probes:
            plan = Choices(query, self.semantics, self.graph, probes, calendar).plan()
            return Measuring(plan, self.semantics, calendar).run(self.database, cancel)

    def verify(self) -> None:
        """Raises `Refused` for a date or a join that a query would be refused for."""
        dimensions = self.semantics.dimensions
        with Probes(self.database, None) as probes:
            for name in dict.fromkeys(metric.fact for metric in self.semantics.metrics.values() if metric.fact):
                fact = FactSql(self.graph.node(name), self.semantics, self.graph, probes, self.calendar)
                fact.source([fact.moment if fact.fact.date else None, *map(fact.dimension, dimensions)])

    def period(self, text: str | None) -> Period:
        if period := parse_period(text or "all time", self.calendar):
            return period
        raise Refused(f"{text!r} is no period. Write it like `last quarter`, `2025-Q3` or `2025-01-15 to 2025-02-14`.")

    def comparison(self, text: str | None) -> Period | Comparison | None:
        relative: dict[str, Comparison] = {"previous period": "previous_period", "last year": "last_year"}
        return (relative.get(phrase_key(text)) or self.period(text)) if text else None

    def query_from(self, given: Mapping[str, Any], cancel: CancelToken | None = None) -> MetricQuery:
        """From `Result.query`, in which `period` and `compare` may also be words."""
        fields = dict(given)
        if isinstance(period := fields.get("period"), str | None):
            fields["period"] = self.period(period)
        if isinstance(compare := fields.get("compare"), str):
            fields["compare"] = self.comparison(compare.replace("_", " "))
        query = MetricQuery.from_json(fields)
        return replace(query, filters=tuple(self.as_stored(wanted, cancel) for wanted in query.filters))

    def as_stored(self, wanted: Filter, cancel: CancelToken | None = None) -> Filter:
        """The filter with each value spelt as the data has it. A value that the data lacks is refused."""
        if wanted.dimension not in self.semantics.dimensions:
            raise Refused(
                f"There is no dimension {wanted.dimension}.{did_you_mean(wanted.dimension, self.semantics.dimensions)}"
            )
        values = self.values.current(cancel, thorough=True, scanning=wanted.dimension)
        if not (known := values.get(wanted.dimension)):
            return wanted
        stored: list[str] = []
        for value in map(str, wanted.values):
            key = phrase_key(value)
            found = [NONE] if value == NONE else known.by_key.get(key) or known.by_other_name(key, wanted.dimension)
            if not found and known.is_cut:
                raise Refused(unknown_past_the_limit(wanted.dimension))
            if not found:
                advice = did_you_mean(value, (spellings[0] for spellings in known.by_key.values()), cutoff=80)
                others = [spoken(name) for name in values if key in values[name].by_key]
                advice = f" It is a value of {listing(others)}." if others else advice
                raise Refused(f"The data has no {spoken(wanted.dimension)} {value!r}.{advice}")
            stored += as_typed(found, value)
        return replace(wanted, values=tuple(stored))


def _check_extremes(query: MetricQuery) -> None:
    """No period can be counted from the ends of the calendar, and no parser takes a formula of any depth."""
    periods = [period for period in (query.period, query.compare) if isinstance(period, Period)]
    if any(day and day.year not in _YEARS for period in periods for day in (period.start, period.end)):
        raise Refused(f"A period must lie in the years {_YEARS[0]} to {_YEARS[-1]}. For every date, give `all time`.")
    if any(len(name) > _LONGEST_FORMULA for name in (*query.metrics, *(t.metric for t in query.thresholds))):
        raise Refused(f"A metric's formula may have at most {_LONGEST_FORMULA} characters.")
