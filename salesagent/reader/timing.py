"""The part of a question that says when: its period, its grain, and what it is compared with."""

import re
from datetime import date
from itertools import pairwise
from typing import cast

from salesagent.database.engine import Grain
from salesagent.reader.items import COMPARATIVES, JOINERS, MEASURES, PICKERS, Item, Kind, NotUnderstood, unplaced, use
from salesagent.reader.named_periods import NamedPeriods
from salesagent.reader.rules import Context, Rules
from salesagent.semantics.period_phrases import names_no_year, pair_of_periods, parse_period
from salesagent.semantics.periods import Period, advance

_RELATIVE = re.compile(r"(?:the )?(last|previous|prior|preceding|a) (?:fiscal )?(day|week|month|quarter|year)(?: ago)?")
_YEAR = re.compile(r"\b\d{4}$")
_ENDPOINTS = re.compile(r"(?:from |between )?(.+?) (?:to|and) (.+)")


class Timing(Rules):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._named = NamedPeriods(context)

    @property
    def _earlier_period(self) -> Period | None:
        return self.earlier.period if self.earlier and self.earlier.period != Period() else None

    def read(self) -> None:
        sentence, draft = self.sentence, self.draft
        self._read_grain()
        periods = self._named.read()
        either = sentence.after(periods[0], Kind.OR) if len(periods) == 2 else None
        if either and any(item.word in COMPARATIVES for item in sentence.all(Kind.VERSUS)):
            either.kind = Kind.VERSUS  # "were May or June sales higher"
        if len(periods) == 2 and (self._is_comparison(*periods) or periods[0].value == periods[1].value):
            if all(item.value.grain == draft.grain for item in periods):
                draft.grain = None  # "by year, 2024 vs 2025" has one row for each
            self._compare_two(*periods)
        elif len(periods) > 1:
            self._join(periods)
        elif periods:
            draft.period = periods[0].value = self._in_the_year_asked_about(periods[0])
            self._compare_one(periods[0])
        self._read_relative_comparison()
        self._step_back(periods)
        if sentence.all(Kind.GROWTH) and draft.grain and not draft.compare:
            draft.compare = "previous_period"
        if draft.compare and not draft.thresholds:
            sentence.take(Kind.VERSUS)
            draft.periods_as_rows = not sentence.has(Kind.GROWTH, Kind.SHARE, Kind.STEPWISE, Kind.HOW_MUCH)
        if sentence.take(Kind.SERIES) and not draft.grain:
            draft.grain = (draft.period or self._earlier_period or Period()).series_grain

    def _in_the_year_asked_about(self, item: Item) -> Period:
        """After "Q1 2023", "and Q2" is of 2023."""
        asked, calendar = self._earlier_period, self.calendar
        if asked and asked.start and names_no_year(item.word, calendar):
            year = calendar.containing(asked.start, "year")
            for number in (asked.start.year + shift for shift in (0, 1, -1)):  # a fiscal year spans two
                found = parse_period(f"{item.word} {number}", calendar)
                start = found and found.start
                if found and start and start <= calendar.today and calendar.containing(start, "year") == year:
                    return found
        return cast(Period, item.value)

    def _step_back(self, periods: list[Item]) -> None:
        """In a follow-up, "the year before" and "the previous month" count from the period that was asked about."""
        sentence, draft, asked = self.sentence, self.draft, self._earlier_period
        if not (asked and asked.start and asked.end) or draft.compare or len(periods) > 1:
            return
        if periods:
            relative = _RELATIVE.fullmatch(periods[0].word)
            item, unit = periods[0], relative[2] if relative and relative[1] not in ("last", "a") else None
        elif earlier := sentence.all(Kind.EARLIER):
            item = earlier[0]
            unit = {"last_year": "year", "previous_period": asked.grain}.get(item.value, item.value)
        else:
            return
        if unit and unit not in ("year", asked.grain):
            raise unplaced([item])
        if unit:
            draft.period = asked.earlier(unit)
            use(item)

    def _read_grain(self) -> None:
        sentence = self.sentence
        grains = [item for item in sentence.all(Kind.SERIES) if item.value]
        for item in sentence.all(Kind.GRAIN):
            marked = sentence.before(
                item, Kind.BY, Kind.EACH, Kind.TOP, Kind.WHICH, skip=(Kind.NUMBER, Kind.METRIC, Kind.SELL)
            )
            listed = (sentence.before(item, Kind.AND) or "," in item.lead) and sentence.has(Kind.BY)
            best = sentence.after(item, Kind.TOP, skip=(Kind.THAT, Kind.WHICH, Kind.PERIOD, Kind.SELL))
            is_described = best and (item.lead[-1:] == ["the"] or not sentence.has_before(item, Kind.PERIOD, Kind.TOP))
            if marked or listed or is_described or item.lead[-1:] == ["what"]:
                grains.append(item)
                use(sentence.before(item, Kind.BY, Kind.EACH))
        # "by year and month" is by month
        order = ["day", "week", "month", "quarter", "year"]
        self.draft.grain = min((item.value for item in grains), key=order.index, default=None)
        if len({item.value for item in grains}) > 1 and sentence.has(Kind.TOP):
            raise unplaced(grains)
        use(*grains)

    def _is_comparison(self, first: Item, second: Item) -> bool:
        return self.sentence.has(Kind.GROWTH, Kind.STEPWISE) or any(
            item.kind is Kind.VERSUS
            and (item in self.sentence.between(first, second) or item.word.startswith(("compar", "contrast")))
            for item in self.sentence.items
        )

    def _compare_two(self, first: Item, second: Item) -> None:
        draft = self.draft
        one, two = pair_of_periods(first.word, second.word, self.calendar)
        if _RELATIVE.fullmatch(first.word) or _RELATIVE.fullmatch(second.word):  # it lends the other no year
            one, two = parse_period(first.word, self.calendar), parse_period(second.word, self.calendar)
        if one == two:  # "July vs July 2023"
            one = parse_period(first.word, self.calendar)
        elif one and two:
            one, two = self._as_counterparts(first, second, one, two)
        if not (one and two and one.start and two.start):
            raise unplaced([first, second])
        self.sentence.take(Kind.STEPWISE)
        if _RELATIVE.fullmatch(first.word) and two.start > one.start:  # "last year vs this year"
            one, two, second = two, one, first
        relative = _RELATIVE.fullmatch(second.word)
        if relative and not self._is_meant_whole(second) and self._compare_relative(one, two, relative):
            return
        draft.compare, draft.period = sorted((one, two), key=lambda period: period.start or self.calendar.today)
        if draft.grain and draft.compare.start == draft.period.earlier("year").start and draft.compare.grain == "year":
            draft.compare = "last_year"
        elif draft.grain and relative:
            raise NotUnderstood(
                f'"{second.text}" may count back from today or from {self.calendar.name(one)}. '
                f'For the second, say "vs the {relative[2]} before".'
            )

    def _as_counterparts(self, first: Item, second: Item, one: Period, two: Period) -> tuple[Period, Period | None]:
        """A day is held against a day, and January against the December just before it."""
        calendar = self.calendar
        if one.grain not in ("year", None) and second.word.isdigit() and _YEAR.search(first.word):
            return one, parse_period(_YEAR.sub(second.word, first.word), calendar)
        if one.grain == "day" and (ago := re.fullmatch("(?:a|one) (week|month|quarter) ago", second.word)):
            return one, one.earlier(cast(Grain, ago[1]))
        if names_no_year(first.word, calendar) and names_no_year(second.word, calendar):
            latest = parse_period(first.word, calendar) or one, parse_period(second.word, calendar) or two
            return min(
                (one, two), latest, key=lambda pair: abs((pair[0].start or date.min) - (pair[1].start or date.min))
            )
        return one, two

    def _is_meant_whole(self, item: Item) -> bool:
        """As in "against all of last month" and "against last month's total"."""
        is_last = self.sentence.items[-1] is item
        return item.follows("whole", "all", "entire") or (is_last and self.sentence.closing == ["total"])

    def _compare_relative(self, period: Period, named: Period, relative: re.Match[str]) -> bool:
        """After a period, "last year" or "the previous month" counts back from that period."""
        assert period.start
        unit, today = relative[2], self.calendar.today
        counts_from_today = relative[1] == "last" and bool(period.end and period.end <= today)
        is_whole_year = period.grain == "year" and counts_from_today
        if unit == "year" and not is_whole_year and (relative[1] != "last" or (today - period.start).days < 366):
            self.draft.period, self.draft.compare = period, "last_year"
        elif unit == period.grain and (not counts_from_today or period.previous().start == named.start):
            self.draft.period, self.draft.compare = period, "previous_period"
        return self.draft.compare is not None

    def _compare_one(self, item: Item) -> None:
        sentence, draft = self.sentence, self.draft
        if sentence.all(Kind.EARLIER):
            return
        relative = _RELATIVE.fullmatch(item.word.removeprefix("since "))
        versus = sentence.before(item, Kind.VERSUS)
        if versus and versus.word in COMPARATIVES and sentence.has(Kind.OR):  # "did Ida or Tom sell more last year"
            return
        is_of_names = item.follows("in", "for", "during") or (sentence.count(Kind.VALUE) > 1 and not relative)
        if (
            versus and versus.word == "compare" and is_of_names and not item.follows("to", "with")
        ):  # "how do reps compare in May"
            return
        if (
            versus and versus.word in ("compared", "comparison") and item.follows(",", "in", "for", "during")
        ):  # "A and B compared, in May"
            return
        is_reference = versus or (sentence.has(Kind.GROWTH) and ("from" in item.lead or item.word.startswith("since ")))
        is_reference = is_reference or (item.lead[-1:] == ["on"] and bool(sentence.before(item, Kind.GROWTH)))  # up on
        if is_reference and relative:  # "revenue vs last year"
            now = self._earlier_period or parse_period(f"this {relative[2]}", self.calendar)
            assert now
            if not (now.start and self._compare_relative(now, item.value, relative)):
                raise unplaced([item])
        elif is_reference and self._earlier_period:
            draft.period, draft.compare = self._earlier_period, item.value
        elif sentence.has(Kind.GROWTH, Kind.VERSUS) and not draft.grain:
            is_a_series = any(
                step.value == "year" or not _is_two(step.value, item.value) for step in sentence.all(Kind.STEPWISE)
            )
            ends = None if is_a_series else _ENDPOINTS.fullmatch(item.word)
            if ends and not item.value.grain and sentence.has(Kind.GROWTH):
                self._compare_two(Item(Kind.PERIOD, ends[1]), Item(Kind.PERIOD, ends[2]))
            elif is_reference:
                raise unplaced([item])
            elif any(map(self._is_between_names, sentence.all(Kind.GROWTH))):
                raise unplaced(sentence.all(Kind.GROWTH))  # "the difference between Kent and Surrey in May"
            elif sentence.has(Kind.GROWTH) and not sentence.has(Kind.STEPWISE):
                draft.compare = "previous_period"

    def _is_between_names(self, word: Item) -> bool:
        rival = self.sentence.after(word, Kind.VALUE)
        is_a_difference = word.word.startswith("differ") and self.sentence.has(Kind.VALUE)
        return is_a_difference or bool(rival and word.word in ("ahead", "behind") and rival.lead in ([], ["of"]))

    def _join(self, items: list[Item]) -> None:
        """Periods that follow one another, such as "2023 and 2024", are one period that is split."""
        if (
            self.sentence.has(Kind.BUY)
            and self.sentence.has(*PICKERS)
            and not self.sentence.before(items[0], Kind.EACH)
        ):
            raise unplaced(items)  # "who bought in 2023 and 2024" may mean in both
        is_one_span = self.sentence.has(Kind.COMBINED, Kind.OR) or self.sentence.asks_for_a_total
        if self.sentence.has(Kind.OVER) and self.sentence.has(*PICKERS) and not is_one_span:
            raise unplaced(items)  # "who sold over 400 in 2023 and 2024" may mean in each
        if self.sentence.has(Kind.TOP) and any(i.kind in MEASURES for i in self.sentence.between(items[0], items[-1])):
            raise unplaced(items)  # "the top 5 of 2023 and their sales in 2024"
        for before, item in pairwise(items):  # side by side, one may be a part of the other
            if not (item.follows(",") or any(i.kind in JOINERS for i in self.sentence.between(before, item))):
                raise unplaced(items)
        last = items[-1]
        periods = [pair_of_periods(item.word, last.word, self.calendar)[0] or item.value for item in items]
        periods.sort(key=lambda period: period.start or self.calendar.today)
        if any(a.end != b.start or a.grain != b.grain or not a.grain for a, b in pairwise(periods)):
            if len(items) > 2 or self.sentence.has(Kind.COMBINED, Kind.TOP, Kind.OVER, Kind.THAT, Kind.WHO):
                raise unplaced(items)
            self._compare_two(*items)
            return
        self.draft.period = Period(periods[0].start, periods[-1].end)
        use(*(item for item in self.sentence.between(items[0], last) if item.kind in (Kind.VERSUS, Kind.OR)))
        if not (self.sentence.take(Kind.COMBINED) or self.sentence.asks_for_a_total) and not self.sentence.has(
            Kind.TOP, Kind.OVER, Kind.OR
        ):
            self.draft.grain = self.draft.grain or periods[0].grain

    def _read_relative_comparison(self) -> None:
        sentence, draft = self.sentence, self.draft
        period = draft.period or self._earlier_period
        for item in sentence.all(Kind.EARLIER)[:1]:
            known = item.value in ("last_year", "previous_period")
            if (
                not draft.compare
                and sentence.has(Kind.VERSUS, Kind.GROWTH)
                and (known or (period and period.grain == item.value))
            ):
                draft.compare = "last_year" if item.value == "last_year" else "previous_period"
                use(item, sentence.before(item, Kind.OVER))
        for item in sentence.all(Kind.STEPWISE)[:1]:
            use(item)
            is_one = bool(period and period.start and period.end and period.earlier(item.value).end <= period.start)  # type: ignore[operator]
            if not is_one:
                draft.grain = draft.grain or item.value
            if item.value == "year":
                draft.compare = "last_year"
            elif (draft.grain or (period and period.grain)) == item.value:
                draft.compare = "previous_period"
            else:
                raise unplaced([item])


def _is_two(unit: Grain, period: Period) -> bool:
    return bool(period.start and advance(period.start, unit, 2) == period.end)
