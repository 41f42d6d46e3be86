"""Gives each figure of a text to the rows and periods that its sentence means."""

from itertools import pairwise

from salesagent.checks.figures.claims import MOST_SCOPES, Axes, Claim, by_axis
from salesagent.checks.figures.clauses import Clause
from salesagent.checks.figures.mentions import Mention, mentions_in
from salesagent.checks.figures.sentences import Sentence
from salesagent.checks.figures.sheets import TIME, YEAR
from salesagent.checks.figures.tokens import NOTHING, Numeral, Token, at, numerals_in
from salesagent.checks.figures.wording import Wording
from salesagent.spelling import singular

_LEAD = 40  # tokens


def read_claims(sentences: list[Sentence], measures: frozenset[str], nouns: frozenset[str]) -> list[list[Claim]]:
    """By sentence. `nouns` are the things that the results list or count."""
    claims = []
    recalled: list[Mention] = []
    for sentence in sentences:
        found = _claims_of(sentence, recalled[-MOST_SCOPES:], measures)
        _pair_with_list(found)
        _pair_with_rivals(found)
        claims.append([claim for claim in found if _states_figure(claim, nouns)])
        if sentence.mentions:
            recalled = [*recalled, *sentence.mentions] if sentence.heading else sentence.mentions
    return claims


def _claims_of(sentence: Sentence, recalled: list[Mention], measures: frozenset[str]) -> list[Claim]:
    standing = _opening_subject(sentence, recalled)
    claims: list[Claim] = []
    served: list[Claim] = []
    lead: list[Token] = []
    sequels = _sequels(sentence.tokens)
    for clause, following in zip(sentence.clauses, [*sentence.clauses[1:], []], strict=False):
        mentions = [mention for mention in mentions_in(clause) if not mention.is_denied]
        in_clause = []
        for numeral in numerals_in(clause):
            wording = Wording(numeral, clause, lead[-_LEAD:], measures, sequels.get(numeral, NOTHING))
            rivals = [m for m in mentions if m.is_reference or _is_multiplied(m, wording)]
            rivals = [m for m in rivals if not _is_ranked_by(m, wording)]
            if not rivals and wording.is_bare and at(following, 1).has("more", "less") and not numerals_in(following):
                rivals = [m for m in mentions_in(following) if m.is_reference]  # "$5k, or 20%, more than in May"
            own = [m for m in mentions if not (m in rivals and m in wording.after)]
            waits = not standing and _waits_for_subject(wording, following)
            if not own and (waits or _is_dated_after_brackets(wording, following)):
                own = mentions_in(following)[:1]
            inherited = _inherited(standing, wording, following)
            in_clause.append(Claim(numeral, wording, sentence, by_axis(own), inherited, rivals, recalled, served[-8:]))
        for axis, named in by_axis(mentions).items():
            adds_to_them = all(m.is_reference for m in named) or not (in_clause or served)
            standing[axis] = [*standing.get(axis, []), *named][-MOST_SCOPES:] if adds_to_them else named
        if not sentence.is_row:
            served = in_clause if mentions else served + in_clause
        claims += in_clause
        lead += clause
    return claims


def _sequels(tokens: list[Token]) -> dict[Token, Token]:
    sequels: dict[Token, Token] = {}
    for first, bracket, second, _, word in zip(*(tokens[skip:] for skip in range(5)), strict=False):
        if isinstance(first, Numeral) and bracket.key == "(" and isinstance(second, Numeral):
            sequels |= {first: word, second: word}
    return sequels


def _is_ranked_by(mention: Mention, wording: Wording) -> bool:
    """In "more than second-placed South" the rank is South's, unlike in "second behind South"."""
    if wording.numeral.unit != "rank" or mention not in wording.after:
        return False
    return not any(token.has("versus", "more", "less") for token in wording.after[: wording.after.index(mention)])


def _is_multiplied(mention: Mention, wording: Wording) -> bool:
    """As in "four times what East takes"."""
    is_verb = wording.numeral.spelled and at(wording.after, 0).key in ("in", "for", "at")  # "doubled in May"
    return wording.numeral.unit == "times" and not mention.period and mention in wording.after and not is_verb


def _opening_subject(sentence: Sentence, recalled: list[Mention]) -> Axes:
    """What a list's heading names, or what "it" must stand for."""
    is_pronoun = at(sentence.tokens, 0).has("pronoun")
    axes = by_axis(recalled if is_pronoun else mentions_in(sentence.heading))
    has_own_time = any(mention.period for mention in sentence.mentions)
    return {
        axis: named
        for axis, named in axes.items()
        if len(named) == 1 and not named[0].is_reference and not (named[0].period and has_own_time)
    }


def _waits_for_subject(wording: Wording, following: Clause) -> bool:
    """As in "At $37,809, South is second"."""
    opens_sentence = not wording.lead and wording.marker.key in ("at", "with")
    return opens_sentence and isinstance(next((t for t in following[1:] if not t.has("filler")), None), Mention)


def _is_dated_after_brackets(wording: Wording, following: Clause) -> bool:
    """As in "a small dip (-2%) in 2024"."""
    is_dated = [token.key for token in following[:2]] == [")", "in"] and isinstance(at(following, 2), Mention)
    return is_dated and not isinstance(at(wording.lead, len(wording.lead) - 1), Mention)


def _inherited(standing: Axes, wording: Wording, following: Clause) -> Axes:
    """Brackets right after a name speak of that name alone, unless they hold both sides: "(30 vs 34)"."""
    last = at(wording.lead, len(wording.lead) - 1)
    if wording.clause[0].key == "(" and isinstance(last, Mention) and not at(following, 0).has("versus", "to"):
        return standing | {last.axis: [last]}
    return dict(standing)


def _pair_with_list(claims: list[Claim]) -> None:
    """In "West and South made $44k and $37k", each figure belongs to the name in its place."""
    paired: set[Claim] = set()
    for first, claim in enumerate(claims):
        for axis, names in claim.owners.items():
            run = claims[first : first + len(names)]
            if len(run) == len(names) > 1 and _is_of_listed_names(claim, axis, paired) and _is_list_of_figures(run):
                paired.update(run)
                for listed, name in zip(run, names, strict=True):
                    listed.give_to(name)
                break


def _pair_with_rivals(claims: list[Claim]) -> None:
    """In "West beat South, $44k vs $37k", and under the heading "Q3 vs Q2", the figures keep the names' order."""
    for first, second in pairwise(claims):
        is_pair = [token.has("versus") for token in second.wording.before] == [True] and not first.wording.after
        named = by_axis(mentions_in(first.sentence.heading)) | first.inherited
        for axis, names in named.items() if is_pair and first.numeral.unit == second.numeral.unit else ():
            if [name.is_reference for name in names] == [False, True] and axis not in first.own | second.own:
                for claim, name in zip((first, second), names, strict=True):
                    claim.give_to(name)


def _is_of_listed_names(claim: Claim, axis: str, paired: set[Claim]) -> bool:
    """A later list of figures keeps the order of the names, unless it turns to other rows or times."""
    if not claim.served or axis in claim.own:
        return True
    turns_away = claim.says("another", "rest", "versus") or claim.wording.marker.has("from")
    is_in_order = paired.issuperset(claim.served) or any(token.key == "respectively" for token in claim.sentence.tokens)
    return is_in_order and not turns_away


def _is_list_of_figures(run: list[Claim]) -> bool:
    def joins(claim: Claim) -> bool:
        return all(token.has("and", "about") or token.key == "," for token in claim.wording.before) and not claim.own

    nouns = {token.key for claim in run[:-1] for token in claim.wording.after if token.key != ","}
    is_alike = len({claim.numeral.unit for claim in run}) == 1 and nouns <= {run[-1].wording.noun.key}
    return is_alike and all(map(joins, run[1:])) and any(token.has("and") for token in run[-1].wording.before)


def _states_figure(claim: Claim, nouns: frozenset[str]) -> bool:
    """Not so "two things to note", "first, ..." or "the 14th"."""
    numeral, wording = claim.numeral, claim.wording
    if numeral.unit == "rank":
        is_named = bool(claim.owners.keys() - {YEAR})
        beside = [*wording.before[:2], *(token for token in wording.after[:2] if token.key != "-")][:3]
        is_placing = any(token.has("rank", "top", "bottom") for token in beside)
        is_predicate = at(wording.before, 0).key not in ("", "the") and TIME not in claim.own
        ends_clause = is_predicate and not wording.noun.key.isalpha()
        is_marked = not numeral.spelled and (claim.sentence.is_row or not wording.marker.key.isalpha())
        return is_named and (is_placing or ends_clause or is_marked) and not wording.noun.has("duration")
    if not numeral.spelled or numeral.unit != "plain" or numeral.whole_number is None:
        return True
    if numeral.whole_number == 1:
        return False
    is_counting = any(token.has("thing", "duration") or singular(token.key) in nouns for token in wording.after[:2])
    return is_counting or wording.is_picking or wording.noun.has("of")
