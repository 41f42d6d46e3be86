"""Keeps a figure of one result from standing under a name of another: the company's total is not a rep's."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise, product, takewhile

from salesagent.checks.figures.claims import Claim
from salesagent.checks.figures.mentions import Mention
from salesagent.checks.figures.quantities import Quantity
from salesagent.checks.figures.sheets import Sheet
from salesagent.checks.figures.tokens import NOTHING, Numeral, Token, at
from salesagent.checks.figures.wording import HEDGES
from salesagent.spelling import singular

# After one of these, the sentence has left its name behind: "led in a month when revenue was $5M".
_TURNS = re.compile(r"we|business|team|when|where|as|after|because|help\w*|push\w*|lift\w*")
_PARTS = ("out", "most", "much", "part", "bulk")
_ASIDES = ("led", "followed", "including", "despite")
_VERB = re.compile(r"\w{3,}(?:ed|ing)|is|was|has|had|made|sold|took|won|led|brought|grew|rose|fell|up|down")


def is_anothers(claim: Claim, quantity: Quantity, sheets: Sequence[Sheet]) -> bool:
    """Whether it is given to a name, though none of the cells behind it can be that name's alone."""
    names = [name for named in claim.owners.values() for name in named if name.names and not name.is_excluded]
    is_amount = quantity.kind in ("level", "quotient") and not claim.lists_names
    for (series, rows), name in product(quantity.parts, names):
        is_of_all = is_amount and len(rows) == len(series.filled) > len(series.rows((name,)))
        if _may_be_about(series.sheet, name, sheets) and not is_of_all:
            return False
    return bool(quantity.parts) and any(_is_given_to(claim, name) for name in names)


def _may_be_about(sheet: Sheet, name: Mention, sheets: Sequence[Sheet]) -> bool:
    """A query may also pick the name by its key, unless the name's own result has that condition too."""
    if sheet.rows_with(name.names) or any(map(sheet.speaks_of, name.names)):
        return True
    return bool(sheet.picks) and not any(other.rows_with(name.names) and sheet.picks <= other.picks for other in sheets)


def _is_given_to(claim: Claim, name: Mention) -> bool:
    wording = claim.wording
    if name.is_reference or (claim.lists_names and claim.says("group")):
        return False
    if name in wording.after:  # "$5k came from West"
        link = wording.after[: wording.after.index(name)]
        is_linked = at(link, len(link) - 1).key in ("for", "from", "by", "in")
        return is_linked and all(word.has("filler", "from", "by") or _is_amount(claim, word) for word in link)
    words = list(takewhile(lambda token: token is not name, wording.before))[::-1]
    if _turns_to_whole(claim, words):
        return False
    return name in wording.before or claim.sentence.is_row or _goes_on_with(claim, name, words)


def _turns_to_whole(claim: Claim, words: list[Token]) -> bool:
    """`words` lead from the name, or the clause's start, to the figure. "Her overall revenue" is still hers."""
    is_apart = not any(word.has("pronoun") or word.key == "'" for word in words[:2])
    has_its_figure = not claim.names_a_row and (bool(claim.served) or claim.sentence.is_row)
    if has_its_figure and is_apart and claim.says("total", "whole", "average"):
        return True
    for first, second in pairwise([NOTHING, *(word for word in words if word.key != "a"), claim.numeral]):
        is_place = first.has("top", "bottom") or (isinstance(first, Numeral) and first.unit == "rank")
        is_part = first is NOTHING or isinstance(first, Numeral) or first.has("share") or first.key in _PARTS
        is_into = first.has("to") or first.key in ("toward", "towards", "our")
        if (
            _TURNS.fullmatch(second.key)
            or (second.has("versus", "more", "less") and not second.has("over", "under"))
            or (second.has("whole") and is_apart and not is_place)  # unlike "first overall"
            or (second.has("of") and (is_part or second.key.startswith("out")))  # unlike "revenue of"
            or (is_into and (second.key == "the" or _is_amount(claim, second)))
            or (second.key == "'" and first is not NOTHING)  # "the quarter's"
            or (first.key == "the" and second is claim.numeral)
        ):
            return True
    return False


def _goes_on_with(claim: Claim, name: Mention, words: list[Token]) -> bool:
    """As in "West led, with $5k" or "and made $5k", but not "and revenue was $5k" or "Revenue, led by West, was"."""
    clauses = claim.sentence.clauses
    home, *between = list(
        dropwhile(lambda clause: name not in clause, clauses[: clauses.index(claim.wording.clause)])
    ) or [[]]
    if any(clause[0].has("and", "pause") and _has_subject(claim, clause) for clause in between):
        return False
    if not all(_is_given_to(earlier, name) for earlier in claim.served[-1:]):
        return False
    if any(word.key in ("who", "which") for word in words[:2]):
        return not home or name is next(word for word in reversed(home) if word.key != ",")
    is_aside = (
        bool(home) and home is not clauses[0] and (at(_opening(home), 0) is not name or home[0].key.startswith(_ASIDES))
    )
    return not (_has_subject(claim, words) or (is_aside and _VERB.fullmatch(at(_opening(words), 0).key)))


def _has_subject(claim: Claim, clause: list[Token]) -> bool:
    words = list(takewhile(lambda word: not isinstance(word, Numeral), _opening(clause)))
    if not words or words[0].has("pronoun", *HEDGES) or words[0].key in ("who", "at") or _VERB.fullmatch(words[0].key):
        return False
    is_label = words[-1].has("of") or words[-1].key in (":", "from", "on")
    return not (is_label and all(word.key == "a" or _is_amount(claim, word) for word in words[:-1]))


def _opening(clause: list[Token]) -> list[Token]:
    """Without what joins it to the clause before."""
    return list(
        dropwhile(lambda word: word.has("and", "pause") or word.key in (",", ";", "(", "-", "—", "also"), clause)
    )


def _is_amount(claim: Claim, word: Token) -> bool:
    is_named = singular(word.key) in ("revenue", "sale", "profit", "value", *claim.wording.measures)
    return is_named or word.has("total", "average", "change", "rise", "fall")
