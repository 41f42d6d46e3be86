"""What the words beside a figure say of it: how exact it is, which way it points, and what it measures."""

from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, takewhile

from salesagent.checks.figures.clauses import Clause
from salesagent.checks.figures.mentions import Mention
from salesagent.checks.figures.tokens import NOTHING, Numeral, Token, at
from salesagent.spelling import singular

HEDGES = ("about", "nearly", "over", "under")
DIRECTIONS = {"rise": 1, "more": 1, "fall": -1, "less": -1}
_LEVEL_WORDS = ("at", "with", "reached", "hit")


@dataclass(frozen=True)
class Direction:
    sign: int = 0
    is_move: bool = False  # over time, rather than against a rival
    is_size: bool = False  # the figure is the size of the move, as in "rose by 5" but not "rose to 5"


def direction_of(token: Token, *, is_size: bool = False) -> Direction:
    role = next((role for role in DIRECTIONS if token.has(role)), None)
    return Direction(DIRECTIONS[role], role in ("rise", "fall"), is_size) if role else Direction()


@dataclass
class Wording:
    numeral: Numeral
    clause: Clause
    lead: list[Token]  # what comes before the clause in its sentence
    measures: frozenset[str]  # the words of the results' numeric columns
    sequel: Token  # the word after the brackets in "$491 (9.6%) less", which holds for both figures

    def __post_init__(self) -> None:
        place = self.clause.index(self.numeral)
        self.before = self.clause[:place][::-1]  # nearest first
        self.after = self.clause[place + 1 :]

    @cached_property
    def hedge(self) -> str | None:
        word = next((token for token in self.before[:2] if not token.has("article")), NOTHING)
        if self.numeral.has("over"):
            return "over"
        return next((role for role in HEDGES if word.has(role)), "about" if at(self.after, 0).has("about") else None)

    @property
    def bound(self) -> int:
        """1 in "over $5,000", -1 in "under $5,000", and otherwise 0."""
        return {"over": 1, "under": -1}.get(self.hedge or "", 0)

    @cached_property
    def end_of_range(self) -> int:
        """-1 and 1 for the figures of "between $5 and $9", and otherwise 0."""
        words = [token for token in (*self.before, *reversed(self.lead)) if not token.has("about")]
        if at(words, 0).has("between"):
            return -1
        return int(at(words, 0).has("and") and isinstance(at(words, 1), Numeral) and at(words, 2).has("between"))

    @cached_property
    def marker(self) -> Token:
        """The word that brings the figure in, such as "from" or "by"."""
        for place, token in enumerate(self.before[:6]):
            is_possessive = at(self.before, place - 1).key == "'"
            if token.key in _LEVEL_WORDS or token.has("from", "to", "by", "versus", "of"):
                return token
            if not (token.has("filler", *HEDGES) or isinstance(token, Mention) or is_possessive):
                return token
        return NOTHING

    @cached_property
    def noun(self) -> Token:
        """What a count counts."""
        words = [token for token in self.after[:3] if not token.has("more", "less") and token.key != "-"]
        return at(words, 0)

    @property
    def is_duration(self) -> bool:
        """As in "3 months" or "3 straight months", but not "300 a month"."""
        is_rate = at(self.after, 0).has("per", "article")
        return self.numeral.unit == "plain" and not is_rate and any(token.has("duration") for token in self.after[:2])

    @property
    def is_picking(self) -> bool:
        """As in "top 5" or "the three largest"."""
        is_beside = at(self.before, 0).has("top", "bottom") or self.noun.has("top", "bottom")
        return is_beside and self.numeral.whole_number is not None

    @property
    def is_denied(self) -> bool:
        statement = takewhile(lambda token: token.key not in (":", ";", ","), self.before)
        return any(token.has("not") for token in statement)

    def says_nearby(self, *roles: str) -> bool:
        """In its own clause, or since the last name or figure."""
        since = takewhile(lambda token: not isinstance(token, Mention | Numeral), reversed(self.lead))
        return any(token.has(*roles) for token in (*self.clause, *since))

    @cached_property
    def direction(self) -> Direction:
        if self.numeral.sign:
            return Direction(self.numeral.sign, is_size=self.numeral.sign > 0)
        before = self._direction_before()
        if not before.is_size and (word := self._direction_after()):
            # After an amount, "fell" may be the sentence's verb, and "over" a preposition.
            is_verb = (
                word.has("rise", "fall") and self.numeral.unit != "percent" and not at(self.before, 0).has("article")
            )
            return direction_of(word, is_size=not (self._is_level or is_verb or word.has("over", "under")))
        if self.sequel.has("more", "less"):
            return direction_of(self.sequel)
        if before.sign or not self.is_bare:
            return before
        return direction_of(next((token for token in reversed(self.lead) if token.has("rise", "fall")), NOTHING))

    @cached_property
    def is_bare(self) -> bool:
        """Whether the clause has no verb of its own, as in "... and South 5%"."""
        words = (token for token in self.before + self.after if token.key not in (",", "another", "further"))
        return all(self._is_idle(token) or token.has("and", "pause") for token in words)

    @cached_property
    def measure(self) -> frozenset[str]:
        """Words of a column's name that are put right beside the figure."""
        following = self.after[1:] if at(self.after, 0).key in ("in", "of") else self.after
        following = [token for token in following[:3] if not token.has("more", "less", "rise", "fall")]
        if self.numeral.unit == "percent" and not at(self.after, 0).has("more", "less"):  # "of total sales"
            whole = self.after[1:5] if at(self.after, 0).has("of") else []
            following = list(dropwhile(lambda token: token.has("filler", "total", "whole"), whole))
        if named := self._leading_measure(following):
            return named
        before = [*self.before, *reversed(self.lead[-3:])] if self.clause[0].key == "(" else self.before
        for place, token in enumerate(before):
            if self._is_measure(token):
                is_counted = any(isinstance(word, Numeral) or word.has("per") for word in before[place + 1 : place + 3])
                return frozenset() if is_counted else self._leading_measure(before[place:])
            if not (self._is_idle(token) or token.has("rise", "fall", "to", "from")):
                break
        return frozenset()

    def _leading_measure(self, tokens: list[Token]) -> frozenset[str]:
        length = next((place for place, token in enumerate(tokens) if not self._is_measure(token)), len(tokens))
        return frozenset(singular(token.key) for token in tokens[:length])

    def _is_measure(self, token: Token) -> bool:
        return type(token) is Token and singular(token.key) in self.measures

    def _is_idle(self, token: Token) -> bool:
        return (
            token.has("filler", "by", "of", *HEDGES)
            or token.key == "rate"
            or isinstance(token, Mention)
            or self._is_measure(token)
        )

    @property
    def _is_level(self) -> bool:
        is_end_of_move = self.marker.has("to", "from") and not self.marker.has("by")
        return is_end_of_move or self.marker.key in _LEVEL_WORDS or self.is_duration

    def _direction_before(self) -> Direction:
        for place, token in enumerate(self.before):
            if token.has(*DIRECTIONS) and not (place == 0 and token.has(*HEDGES)):
                is_direct = token.has("rise", "fall") and all(map(self._is_idle, self.before[:place]))
                is_label = self.numeral.unit != "percent" and at(self.before, 0).key == ":"  # "still growing: $4M"
                is_direct = is_direct and not is_label and not self._is_particle(place)
                return direction_of(token, is_size=not self._is_level and (is_direct or self.marker.key == "by"))
        return Direction()

    def _is_particle(self, place: int) -> bool:
        """As in "rang up 525 receipts"."""
        verb = at(self.before, place + 1)
        return (
            self.before[place].key in ("up", "down") and verb.key.isalpha() and not (verb.roles or self._is_idle(verb))
        )

    def _direction_after(self) -> Token | None:
        """As in "4 fewer orders" or "a 12% year-on-year drop"."""
        for place, token in enumerate(self.after[:3]):
            if token.has(*DIRECTIONS):
                beyond = self.after[place + 1 : place + 5]
                hedges_next = token.has(*HEDGES) and isinstance(at(beyond, 0), Numeral)
                is_preposition = token.key == "over" and any(word.key.isalnum() for word in beyond)
                has_rival = any(word.has("premise") or isinstance(word, Mention) for word in beyond)
                follows_noun = place > 0 and (self.numeral.unit == "plain" or self._is_measure(self.after[0]))
                is_new_verb = follows_noun and token.has("rise", "fall")
                is_plain = hedges_next or is_preposition
                return None if is_new_verb or (is_plain and not (has_rival and place == 0)) else token
            if isinstance(token, Numeral) or token.has("filler", "to", "from"):
                break
        return None
