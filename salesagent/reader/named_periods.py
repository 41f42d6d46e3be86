"""The periods that a question names, with the parts of each put together."""

import re
from itertools import pairwise
from typing import cast

from salesagent.database.engine import Grain
from salesagent.reader.items import JOINERS, MEASURES, Item, Kind, NotUnderstood, unplaced, use
from salesagent.reader.rules import Rules
from salesagent.semantics.period_phrases import MONTHS, NUMBER_WORDS, names_no_year, parse_period
from salesagent.semantics.periods import DAY, Period, advance

_LAST_PART = re.compile(
    rf"(?:the )?(?:last|final) (?:(\d{{1,3}}|{'|'.join(NUMBER_WORDS)}) )?(day|week|month|quarter)s?"
)
_IN_A_YEAR = re.compile(r"(?:this|last) year|\d{4}")
_MAY_BE_A_PART = re.compile(r"(?:the )?(?:last|previous|prior) (?:week|month|quarter) to date")
_THIS_AND_LAST = re.compile(r"this (\w+) last \1")
_MOST_YEARS_BACK = 4
_AS_OF = (["as", "of"], ["as", "at"])
_UNIT_BEFORE = re.compile(r"(?:the )?(last|previous|prior) (?:fiscal )?(day|week|month|quarter|year)")


class NamedPeriods(Rules):
    def read(self) -> list[Item]:
        sentence = self.sentence
        self._read_short_years()
        found = self._without_restatements(sentence.take(Kind.PERIOD))
        found = self._without_an_end(found)
        every = [item for item in found if item.value == Period() and item.word not in ("so far", "to date")]
        if every and any(names_no_year(item.word, self.calendar) for item in found):
            raise unplaced(found)  # "March, all years" is every March
        found = [item for item in found if item.value != Period()] or found[:1]
        if len(found) == 2:
            found = [item for item, other in (found, found[::-1]) if not self._counts_back(item, other)]
        if (
            len(found) == 2
            and found[0].value == found[1].value
            and _THIS_AND_LAST.fullmatch(f"{found[0].word} {found[1].word}")
        ):
            found[1].value = found[1].value.earlier("year")
            found[1].text = self.calendar.name(found[1].value)
        if len({item.value for item in found}) == 1 and not found[-1].word.startswith(("the p", "p")):
            found = found[:1]  # said twice, unlike "last month and the previous month"
        for item in found:  # "over the last 30 days"
            if (over := sentence.before(item, Kind.OVER)) and over.word == "over":
                over.kind, over.used = Kind.VERSUS if item is not found[0] else Kind.FILLER, item is found[0]
            if self._may_be_model_year(item):
                raise NotUnderstood(
                    f"{item.text} may be the year of the sale or of the product. For the sale's, put it last."
                )
            if self._may_be_month_and_year(item):
                raise NotUnderstood(f'"{item.text}" may be a day or a month. Write the year in full.')
            if _MAY_BE_A_PART.fullmatch(item.word) or (item.lead[-2:] in _AS_OF and item.value.end):
                raise NotUnderstood(
                    f'I could not tell where "{item.text}" begins and ends. Name the first and last day.'
                )
            by = sentence.before(item, Kind.BY)
            if (
                by
                and by.word != "per"
                and sentence.attached(item, *MEASURES, Kind.BUY)
                and sentence.has_before(by, Kind.NOUN)
            ):
                use(by)  # "reps by 2025 revenue"
            elif sentence.before(item, Kind.BY, Kind.EXCEPT, Kind.INCLUDING):
                raise unplaced([sentence.items[sentence.place(item) - 1], item])
        joined = found[:1]
        for before, item in pairwise(found):
            is_apart = joined[-1] is not before or any(i.kind in JOINERS for i in sentence.between(before, item))
            is_apart = is_apart or {before.word, item.word.split()[0]} <= set(MONTHS)
            if is_apart or not (self._join_end(before, item) or self._join_year(before, item)):
                joined.append(item)
        return joined

    def _read_short_years(self) -> None:
        """The "97" of "sales in 97", where that year is a recent one."""
        sentence = self.sentence
        for number in sentence.all(Kind.NUMBER):
            is_recent = len(number.text) == 2 and number.text.isdigit()
            is_recent = is_recent and (self.calendar.today.year - number.value) % 100 <= _MOST_YEARS_BACK
            is_led = number.lead[-1:] in (["in"], ["of"], ["for"], ["during"])
            is_last = sentence.items[-1] is number and bool(sentence.before(number, Kind.VALUE, Kind.METRIC))
            is_last = is_last and not sentence.has(Kind.TOP, Kind.OVER, Kind.PERIOD)
            counts = sentence.attached(
                number, Kind.NOUN, Kind.METRIC, Kind.MONEY, Kind.SHARE, Kind.GRAIN, Kind.TOP, Kind.VALUE
            )
            if is_recent and (is_led or is_last) and not counts:
                number.kind, number.text = Kind.PERIOD, f"'{number.text}"
                number.value = parse_period(number.text, self.calendar)
                self.draft.notes.append(f'I read "{number.text[1:]}" as {self.calendar.name(number.value)}.')

    def _without_restatements(self, found: list[Item]) -> list[Item]:
        """In "the past two years, 2024 and 2025", the first only announces what is then named."""
        sentence, (first, *rest) = self.sentence, found or [Item(Kind.PERIOD, "")]
        if not (rest and sentence.after(first, Kind.PERIOD) and rest[0].lead in ([], [","], ["-"])):
            return found
        starts, ends = [item.value.start for item in rest], [item.value.end for item in rest]
        if all(starts + ends) and (first.value.start, first.value.end) == (min(starts), max(ends)) and rest[1:]:
            sentence.absorb(first, into=rest[0])
            return rest
        return found

    def _without_an_end(self, found: list[Item]) -> list[Item]:
        """ "2024, excluding December" is one period. With a hole in it, it would be two."""
        word = self.sentence.before(found[1], Kind.EXCEPT) if len(found) == 2 else None
        whole = found[0].value if word else None
        if not (word and whole and whole.start and whole.end):
            return found
        if (whole.end - whole.start).days > 366 and names_no_year(found[1].word, self.calendar):
            return found  # every January
        part = parse_period(found[1].word, self.calendar, whole.start.year) or Period()
        if part.start == whole.start and part.end and part.end < whole.end:
            found[0].value = Period(part.end, whole.end)
        elif part.end and part.start and part.end >= whole.end > part.start > whole.start:
            found[0].value = Period(whole.start, part.start)
        else:
            return found
        found[0].text = found[0].value.dates
        self.sentence.items = [item for item in self.sentence.items if item not in (word, found[1])]
        return found[:1]

    def _counts_back(self, item: Item, named: Item) -> bool:
        """In "revenue vs last year in 2026", last year is the one before 2026, whichever year it is now."""
        sentence, relative = self.sentence, _UNIT_BEFORE.fullmatch(item.word)
        versus = sentence.before(item, Kind.VERSUS)
        if not (relative and versus) or versus.word in ("compare", "comparing", "comparison", "contrast"):
            return False
        if sentence.place(item) < sentence.place(named):
            between = sentence.between(item, named)
            is_reference = bool(named.lead or between) and not any(other.kind in JOINERS for other in between)
        else:
            is_reference = relative[1] == "last" and item.value == named.value
        if is_reference:
            item.kind, item.used = Kind.EARLIER, False
            item.value = "last_year" if relative[2] == "year" else relative[2]
        return is_reference

    def _may_be_month_and_year(self, item: Item) -> bool:
        """As "Dec 25" is, early in 2026."""
        match = re.fullmatch(r"[a-z]+ (\d\d)", item.word) if item.value.grain == "day" else None
        return bool(match and not item.follows("on") and 0 <= self.calendar.today.year % 100 - int(match[1]) <= 2)

    def _may_be_model_year(self, item: Item) -> bool:
        """As in "2023 cars" or "2023 Ford"."""
        thing = self.sentence.attached(item, Kind.NOUN, Kind.VALUE) if item.text.isdigit() else None
        is_product = thing and any(map(self.vocabulary.is_about_products, thing.value))
        return bool(is_product and self.vocabulary.has_model_year())

    def _join_end(self, part: Item, whole: Item) -> bool:
        """ "The last 10 days of March" names one period."""
        match, start, end = _LAST_PART.fullmatch(part.word), whole.value.start, whole.value.end
        if not (match and whole.follows("of", "in") and start and end):
            return False
        first = advance(end, match[2], -int(NUMBER_WORDS.get(match[1]) or match[1] or 1))
        if first < start or end > self.calendar.today + DAY:
            raise unplaced([part, whole])
        part.value = Period(first, end, None if match[1] or match[2] == "week" else cast(Grain, match[2]))
        part.text = part.value.dates
        self.sentence.items.remove(whole)
        return True

    def _join_year(self, first: Item, second: Item) -> bool:
        """ "Q4 revenue for 2024" names one period."""
        for part, year in ((first, second), (second, first)):
            text = f"{part.text} {year.text}"
            whole = parse_period(text, self.calendar)
            if whole and not part.value.start and year.value.start and _IN_A_YEAR.fullmatch(year.word):
                first.value = Period(year.value.start, whole.end)  # "before March" of this year
                first.text = first.value.dates
                self.sentence.items.remove(second)
                return True
            if whole and (names_no_year(part.text, self.calendar) or part.word == "ytd"):
                first.text, first.value = text, whole
                self.sentence.items.remove(second)
                return True
        return False
