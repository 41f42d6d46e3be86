"""Where a text names a row or a period."""

from dataclasses import dataclass

from salesagent.checks.figures.lexicon import Lexicon
from salesagent.checks.figures.periods import Period, find_periods, span
from salesagent.checks.figures.sheets import TIME, YEAR
from salesagent.checks.figures.tokens import Token, at, fold, overlay


@dataclass(eq=False)
class Mention(Token):
    axis: str = TIME  # mentions on one axis are rivals; a name's axis is its column
    names: frozenset[str] = frozenset()  # several, if the text gives only a part that they share
    period: Period | None = None
    is_reference: bool = False  # what something else is compared with
    is_excluded: bool = False  # as after "excluding"
    is_denied: bool = False  # as in "not yet paid" or "unpaid"
    narrower: tuple["Mention", ...] = ()  # "Q3" in each year that may be meant, or each of its several names

    @property
    def readings(self) -> tuple["Mention", ...]:
        return (self, *self.narrower)

    @property
    def meaning(self) -> object:
        return self.period or self.names


@dataclass(eq=False)
class Aside(Token):
    """Digits that are no figure and name no row, such as a time of day."""


def mentions_in(tokens: list[Token]) -> list[Mention]:
    return [token for token in tokens if isinstance(token, Mention)]


def period_mention(period: Period, start: int = -1, end: int = -1, key: str = "") -> Mention:
    return Mention(key, start, end, axis=YEAR if period.is_year else TIME, period=period)


def mark_periods(tokens: list[Token], text: str, lexicon: Lexicon) -> list[Token]:
    named = {place for token in tokens if isinstance(token, Mention) for place in range(token.start, token.end)}
    found: list[Token] = []
    for start, end, period in sorted(find_periods(text, lexicon.language), key=lambda place: place[0]):
        if named.issuperset(range(start, end)):
            continue
        last = at(found, len(found) - 1)
        if (
            period
            and isinstance(last, Mention)
            and last.period
            and _is_range_of_days(last, period, text[:start], lexicon)
        ):
            start, period = found.pop().start, span([last.period, period])
        elif period and isinstance(last, Mention) and _is_joined(text[last.end : start], lexicon, "and", "to"):
            _lend_year(period, last)
        key = fold(text[start:end])
        found.append(period_mention(period, start, end, key) if period else Aside(key, start, end))
    return overlay(tokens, found)


def _is_range_of_days(first: Mention, second: Period, text_before: str, lexicon: Lexicon) -> bool:
    """As in "1 Jan to 30 Jun", but not "from 3 May to 4 May", which may compare two days."""
    is_linked = _is_joined(text_before[first.end :], lexicon, "to", "until")
    return bool(is_linked and first.period and first.period.is_day and second.is_day and first.period.first[2] == 1)


def _is_joined(link: str, lexicon: Lexicon, *roles: str) -> bool:
    word = fold(link).strip()
    return word == "-" or not lexicon.roles(word).keys().isdisjoint(roles)


def _lend_year(later: Period, earlier: Mention) -> None:
    """In "Q2 and Q3 of 2023", both are of 2023."""
    if earlier.period and not earlier.period.year and earlier.period.first[1:] <= later.first[1:]:
        earlier.period = earlier.period.in_year(later.year)
