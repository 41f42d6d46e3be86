"""What a reader of a metric query's numbers must know: where the data ends, and what is unfinished or left out."""

from datetime import date

from salesagent.formatting import capitalized, listing
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import DAY, Calendar, Period, day_text
from salesagent.semantics.planner import Plan
from salesagent.spelling import plural

_QUIET_DAYS = 4 * DAY  # a gap this short at a period's edge may be a long weekend


class Caveats:
    def __init__(self, plan: Plan, calendar: Calendar, is_empty: bool, shown: set[object]) -> None:
        """`shown` has the labels of the result's rows."""
        self._plan = plan
        self._query = plan.query
        self._calendar = calendar
        self.is_uncovered = False  # a period lies wholly outside the data
        self.notes = [*self._coverage(is_empty), *self._unfinished(), *self._cut_periods(), *self._others()]
        self.notes = list(dict.fromkeys([*self.notes, *self._counted_ahead(), *self._ranked_in_part(shown)]))

    def _coverage(self, is_empty: bool) -> list[str]:
        plan = self._plan
        periods = [plan.periods["current"]] if self._query.grain else list(plan.periods.values())
        if set(periods) == {Period()} and not self._query.grain:
            return []
        notes = {}
        for measure, fact in plan.facts.items():
            if not (covered := fact.coverage(patient=is_empty or "previous" in plan.periods)):
                continue
            first, last = covered
            is_outside = any((p.start and p.start > last) or (p.end and p.end <= first) for p in periods)
            self.is_uncovered |= is_outside
            if is_outside or is_empty or any(self._reaches_past(period, first, last) for period in periods):
                whose = "The data" if len(set(plan.facts.values())) == 1 else f"The data on {spoken(measure)}"
                notes[covered] = f"{whose} covers {day_text(first)} to {day_text(last)}."
        return list(notes.values())

    def _reaches_past(self, period: Period, first: date, last: date) -> bool:
        calendar, grain = self._calendar, self._query.grain or "day"
        start = period.start or calendar.containing(first, grain).start
        end = calendar.to_date(period if period.end else calendar.containing(last, grain)).end
        return bool(start and first - start > _QUIET_DAYS) or bool(end and end - DAY - last > _QUIET_DAYS)

    def _unfinished(self) -> list[str]:
        query, calendar, period = self._query, self._calendar, self._plan.periods["current"]
        today = calendar.today
        holds_today = bool(period.start and period.end and period.start <= today < period.end)
        ends_today = calendar.containing(today, query.grain or period.grain or "day").end == today + DAY
        if holds_today and isinstance(query.compare, str):
            is_cut = not ends_today or period != query.period
            return [
                "The period is not over, so it is compared like for like, with the same days of the earlier one."
            ] * is_cut
        if holds_today and period.end != today + DAY:
            as_named = "; the two are compared as named, in full" if query.compare else ""
            return [f"{calendar.name(period)} is not over{as_named}."]
        if query.grain and not ends_today and (label := calendar.label(today, query.grain)) in self._plan.empty_periods:
            return [f"{label} is not over."]
        return ["The two periods are compared as named."] * isinstance(query.compare, Period)

    def _ranked_in_part(self, shown: set[object]) -> list[str]:
        """A month may be the worst only because it has had fewer days."""
        calendar, grain = self._calendar, self._query.grain
        if not (grain and (self._query.ranking or self._query.thresholds)):
            return []
        if (label := calendar.label(calendar.today, grain)) in shown:
            return [f"{label} is not over."]
        notes = []
        for first, last in filter(None, (fact.coverage(patient=False) for fact in self._plan.facts.values())):
            for day, beyond in ((first, first - _QUIET_DAYS - DAY), (last, last + _QUIET_DAYS + DAY)):
                if (label := calendar.label(day, grain)) in shown and calendar.label(beyond, grain) == label:
                    notes.append(f"The data covers only part of the {grain} {label}.")
        return notes

    def _cut_periods(self) -> list[str]:
        calendar, grain, period = self._calendar, self._query.grain, self._plan.periods["current"]
        edges = [day for day in (period.start, period.end) if day and day != calendar.today + DAY]
        cut = {
            calendar.label(day, grain): None for day in edges if grain and calendar.containing(day, grain).start != day
        }
        return [f"The period takes in only part of the {grain} {listing(list(cut))}."] if cut else []

    def _counted_ahead(self) -> list[str]:
        """A month's target is there from its first day."""
        tomorrow, period = self._calendar.today + DAY, self._plan.periods["current"]
        return [
            f"{capitalized(spoken(measure))} is recorded by {grain}, so it takes in the whole of the present {grain}."
            for measure, fact in self._plan.facts.items()
            if period.end == tomorrow
            and Calendar(tomorrow).containing(tomorrow, grain := fact.fact.grain).start != tomorrow
        ]

    def _others(self) -> list[str]:
        query, notes = self._query, []
        if self._plan.apart:
            notes.append("The amounts are in several currencies, which are shown apart and never added.")
        kept = {standing.description for filters in self._plan.standing.values() for standing in filters}
        usual = {standing.description for fact in self._plan.standing for standing in fact.standing_filters([])}
        if query.dimensions and not query.ignore_standing_filters and (lifted := sorted(usual - kept)):
            notes.append(f"This includes what is otherwise left out ({'; '.join(lifted)}).")
        if unit := query.average_per:
            period, length = self._plan.periods["current"], self._plan.averaged_over["current"]
            notes.append(
                f"The average is over {round(length, 1):g} {unit if length == 1 else plural(unit)} "
                f"({period.dates}), counting any without records."
            )
        if query.new_only:
            notes.append("Each counts as new on the day of its first sale in the data, so at its start all look new.")
        if query.from_average:
            notes.append(f"The average is that of the {plural(spoken(query.splits[0]))} that have records.")
        keeps_low = (query.ranking and query.ranking.ascending) or any(
            "<" in t.operator and t.of == "value" for t in query.thresholds
        )
        if keeps_low and query.dimensions and not query.tests_the_earlier_period:
            notes.append(f"Only {plural(spoken(query.dimensions[0]))} that have records for this period are listed.")
        return notes
