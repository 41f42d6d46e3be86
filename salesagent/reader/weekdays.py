"""Days of the week in a question: "on weekends", "Saturdays vs Sundays", "by day of the week"."""

from typing import cast

from salesagent.reader.items import BREAKDOWNS, JOINERS, PICKERS, VERBS, Item, Kind, unplaced, use
from salesagent.reader.rules import Rules
from salesagent.semantics.query import Weekday
from salesagent.semantics.weekdays import SPLITS, WEEKEND

_DAYS = {label.lower(): days for labels in SPLITS.values() for label, days in labels.items()}


class Weekdays(Rules):
    def read(self) -> None:
        sentence, draft = self.sentence, self.draft
        named = sentence.take(Kind.WEEKDAY)
        for item in named:
            is_marked = sentence.before(item, Kind.BY, Kind.EACH, Kind.WHICH, Kind.TOP)
            if not item.value or (item.word == "weekday" and is_marked and len(named) == 1):
                item.value, draft.week_split = None, "day_of_week"
                use(sentence.before(item, Kind.BY, Kind.EACH))
        if not (parts := [item for item in named if item.value]):
            return
        joiners = sentence.between(parts[0], parts[-1])
        is_only = parts[0].follows("only", "just") and sentence.has(*PICKERS)
        # "This weekend" is one weekend, and a share of the days needs a whole to be taken of.
        is_one = any(
            not item.is_plural and (item.follows("the") or sentence.before(item, Kind.THAT, Kind.OVER))
            for item in parts[:1]
        )
        days = {day for item in parts for day in _DAYS[item.value]}
        # "Weekends (Saturdays and Sundays)" says one thing twice, and "Mondays and Fridays only" narrows.
        is_one_set = days in (set(WEEKEND), *(set(_DAYS[item.value]) for item in parts)) or "only" in sentence.fillers
        is_one_set = is_one_set or (sentence.has(Kind.HOW_MUCH, Kind.HOW_MANY) and not sentence.has(Kind.EACH))
        is_set_apart = sentence.has(Kind.VERSUS, Kind.OR, Kind.EACH) or sentence.before(parts[0], Kind.BY, Kind.EACH)
        is_breakdown = sentence.fillers & BREAKDOWNS
        is_one_set = is_one_set and not (is_set_apart or is_breakdown) and len(days) < 7
        is_opposed = len(parts) > 1 and not (is_one_set or sentence.has(Kind.COMBINED))
        broad = [item for item in parts if item.value.startswith("week")]
        spelled = {day for item in parts if item not in broad for day in _DAYS[item.value]}
        if is_one_set and spelled and spelled != days:
            raise unplaced(parts)  # "weekend sales, Saturdays only"
        is_a_part = sentence.has(Kind.SHARE) and not (is_opposed and len(days) == 7)
        if is_only or (is_one and not is_opposed) or (is_a_part and (is_opposed or not self._is_the_part(parts[0]))):
            raise unplaced(parts)
        if without := sentence.before(parts[0], Kind.EXCEPT):
            if sentence.has(*PICKERS) and without.word in ("not", "without", "but not"):
                raise unplaced([without, *parts])
            days, is_opposed = set(range(7)) - days, False
        if is_opposed:
            if sentence.has(Kind.BUY) and sentence.has(*PICKERS):
                raise unplaced(parts)  # "who bought on Mondays and Fridays" may mean on both
            draft.week_split = "part_of_week" if broad == parts else "day_of_week"
            use(
                sentence.before(parts[0], Kind.BY),
                *(item for item in sentence.all(Kind.VERSUS) if not sentence.has(Kind.VALUE)),
            )
        for item in joiners:
            if item.kind in JOINERS:
                sentence.items.remove(item)
        use(without)
        draft.weekdays = cast(tuple[Weekday, ...], tuple(sorted(days))) if len(days) < 7 else ()
        if not days:
            raise unplaced(parts)
        if is_a_part:
            draft.share_of_weekdays, draft.weekdays = draft.weekdays, ()
            sentence.take(Kind.SHARE)

    def _is_the_part(self, days: Item) -> bool:
        """As in "what share of revenue was made on weekends". With a name too, either could be the part."""
        sentence = self.sentence
        is_plain = not sentence.has(
            Kind.VALUE, Kind.GROWTH, Kind.VERSUS, Kind.STEPWISE, Kind.TOP, Kind.OVER, Kind.EXCEPT
        )
        whole = sentence.before(days, Kind.METRIC, Kind.MONEY, Kind.NOUN, skip=(*VERBS, Kind.PERIOD))
        is_said_of_it = sentence.before(days, *VERBS) or days.follows(
            "is", "was", "are", "were", "comes", "come", "came"
        )
        is_of_sales = whole and (whole.kind is not Kind.NOUN or self.vocabulary.is_a(whole.value, "order"))
        rest = sentence.items[sentence.place(days) + 1 :]
        is_plain = is_plain and not any(
            item.kind in (Kind.EACH, Kind.WHICH, *VERBS) or item.follows("from") for item in rest
        )
        return bool(is_plain and is_of_sales and is_said_of_it and sentence.has_before(days, Kind.SHARE))
