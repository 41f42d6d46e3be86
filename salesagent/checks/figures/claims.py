"""A figure of a text, with the rows and periods that it is given to."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, product

from salesagent.checks.figures.mentions import Mention, mentions_in
from salesagent.checks.figures.sentences import Sentence
from salesagent.checks.figures.series import Scope
from salesagent.checks.figures.sheets import TIME, YEAR
from salesagent.checks.figures.tokens import Numeral, at, numerals_in
from salesagent.checks.figures.wording import DIRECTIONS, Wording

Axes = dict[str, list[Mention]]

MOST_SCOPES = 12
# These words hold for the later figures of a sentence too: "an average of $12 here, against $10 there".
_CARRIED = ("average", "median", "per", "rest")
_CARRIED_TO_BARE = ("group", "total")


@dataclass(eq=False)
class Claim:
    numeral: Numeral
    wording: Wording
    sentence: Sentence
    own: Axes  # named in its clause
    inherited: Axes  # named before it
    rivals: list[Mention]  # what its clause compares with
    recalled: list[Mention]  # named by the sentences before
    served: list["Claim"] = field(default_factory=list)  # figures that the inherited names already have

    @cached_property
    def roles(self) -> set[str]:
        """Of the words in its clause, and in those that lead up to it since the last figure."""
        lead = self.wording.lead
        figures = (place for place, token in enumerate(lead) if isinstance(token, Numeral) and token.unit != "rank")
        start = max(figures, default=-1) + 1
        carried = {*_CARRIED, *(_CARRIED_TO_BARE if self.wording.is_bare else ["group"] * (not self.own))}
        hedge = at(self.wording.before, 0) if self.wording.bound else None  # "over 60%" compares nothing
        near = {role for token in (*lead[start:], *self.wording.clause) if token is not hedge for role in token.roles}
        is_gap = hedge.has("change") if hedge else self.wording.marker.has("to") and self.sentence_says("change")
        if is_gap:  # "within $5", "the gap went from $9 to $5"
            near.add("change")
        if at(self.wording.after, 0).has("article") and at(self.wording.after, 1).key.isalpha():  # "$20 a head"
            near.add("per")
        return near | {role for token in (*self.sentence.heading, *lead) for role in token.roles if role in carried}

    def give_to(self, name: Mention) -> None:
        self.own = self.own | {name.axis: [name]}
        self.owners = self.owners | {name.axis: [name]}

    def says(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    def sentence_says(self, *roles: str) -> bool:
        return not self.sentence.roles.isdisjoint(roles) or any(token.has(*roles) for token in self.sentence.heading)

    @property
    def speaks_of_change(self) -> bool:
        is_said = self.says("change", "by", "versus", "earlier", *DIRECTIONS) or bool(self.wording.direction.sign)
        return is_said or (self.wording.is_bare and self.sentence_says("change", "versus", *DIRECTIONS))

    @property
    def speaks_of_share(self) -> bool:
        return self.says("share") or at(self.wording.after, 0).has("of")

    @property
    def names_a_row(self) -> bool:
        """Whether its own clause has a name other than a period's."""
        return bool(self.own.keys() - {TIME, YEAR})

    @property
    def lists_names(self) -> bool:
        return any(len(named) > 1 for axis, named in self.owners.items() if axis not in (TIME, YEAR))

    @cached_property
    def excluded(self) -> list[Mention]:
        """What its own clause leaves out, or a phrase right beside it that opens or ends the sentence."""
        tokens, clause = self.sentence.tokens, self.wording.clause
        before, after = tokens[: tokens.index(clause[0])], tokens[tokens.index(clause[-1]) + 1 :]
        is_opened = any(token.has("excluding") for token in before[:3]) and not numerals_in(before)
        is_ended = at(after, 1).has("excluding") and (bool(self.wording.bound) or not numerals_in(after))
        near = [*before * is_opened, *clause, *after * is_ended]
        return [mention for mention in mentions_in(near) if mention.is_excluded]

    @cached_property
    def denied(self) -> list[Mention]:
        return [mention for mention in mentions_in(self.wording.clause) if mention.is_denied]

    @cached_property
    def owners(self) -> Axes:
        owners = self.inherited | self.own
        if TIME in owners and YEAR in owners and all(m.period and m.period.year for m in owners[TIME]):
            del owners[TIME if YEAR in self.own and TIME not in self.own else YEAR]
        return owners

    @cached_property
    def scopes(self) -> list[Scope]:
        """Each way to read whose figure it is."""
        return scopes_of(self.owners)

    @cached_property
    def topics(self) -> list[Scope]:
        """`scopes`, and also those that go on with what the text named around it."""
        recalled = by_axis(self.recalled) | ({} if self.owners else by_axis(self.sentence.mentions))
        more = [scopes_of({axis: mentions} | self.owners) for axis, mentions in recalled.items()]
        return list(dict.fromkeys([*self.scopes, *scopes_of(recalled | self.owners), *(s for m in more for s in m)]))

    @cached_property
    def sizes(self) -> list[int]:
        """Numbers that may say how many rows are meant, as in "the top three"."""
        numerals = numerals_in([*self.sentence.tokens, *self.sentence.heading])
        sizes = (numeral.whole_number for numeral in numerals if numeral is not self.numeral)
        return list(dict.fromkeys(size for size in sizes if size))[:4]

    @cached_property
    def is_precise(self) -> bool:
        """With this many digits a match is no accident, so it needs no word to say how it was derived."""
        return any(len(f"{size / step:.0f}".rstrip("0")) >= 4 for size, step in self.numeral.values)


def by_axis(mentions: list[Mention]) -> Axes:
    axes: Axes = defaultdict(list)
    for mention in mentions:
        if all(mention.meaning != known.meaning for known in axes[mention.axis][:MOST_SCOPES]):
            axes[mention.axis].append(mention)
    return dict(axes)


def scopes_of(axes: Axes) -> list[Scope]:
    return list(islice(product(*([r for m in named for r in m.readings] for named in axes.values())), MOST_SCOPES))


def widenings(scope: Scope) -> list[Scope]:
    """Everything, and the scope without each of its mentions."""
    return list(dict.fromkeys([(), *(tuple(m for m in scope if m is not left) for left in scope)]))
