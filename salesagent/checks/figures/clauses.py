"""Parts a sentence into clauses, so that each figure stays with its own names."""

from itertools import pairwise

from salesagent.checks.figures.mentions import Mention, mentions_in
from salesagent.checks.figures.tokens import Numeral, Token, at, numerals_in

Clause = list[Token]
_PAUSES = frozenset(",;()—|、")


def clauses_of(tokens: list[Token]) -> list[Clause]:
    clauses: list[Clause] = []
    for part in _parts(tokens):
        if clauses and _belongs_with(clauses[-1], part):
            clauses[-1] += part
        else:
            clauses.append(part)
    return [piece for clause in clauses for piece in _one_side_each(clause)]


def _parts(tokens: list[Token]) -> list[Clause]:
    starts = [index for index, token in enumerate(tokens) if _opens_part(token, tokens[index + 1 : index + 3])]
    return [tokens[start:end] for start, end in pairwise([0, *starts, len(tokens)]) if start < end]


def _opens_part(token: Token, following: list[Token]) -> bool:
    is_next_move = token.key in ("before", "after") and any(word.has("rise", "fall") for word in following)
    return token.key in _PAUSES or token.has("and", "pause") or is_next_move


def _belongs_with(clause: Clause, part: Clause) -> bool:
    """Whether the part only goes on with a list of names, or names a figure in brackets."""
    words = [token for token in part[1:] if not token.has("filler")]
    if not words:
        return not part[0].has("pause") and part[0].key in (",", ")") and not numerals_in(clause)
    if part[0].key == "(":
        return isinstance(clause[-1], Numeral) and len(mentions_in(words)) == len(words)
    if part[0].key == "with" and len(mentions_in(words)) == len(words):  # "a tenth is paid with a voucher"
        return not mentions_in(clause)
    last = next((token for token in reversed(clause) if token.key != ","), clause[-1])
    is_listed = isinstance(last, Mention) and isinstance(words[0], Mention) and last.axis == words[0].axis
    is_joined = part[0].has("and") or part[0].key in (",", "、")
    return is_listed and is_joined and not (numerals_in(clause) and numerals_in(part)) and not _is_aside(clause, part)


def _is_aside(clause: Clause, part: Clause) -> bool:
    """As in "Unlike West, North had ...", where a comma alone parts the names."""
    return not part[0].has("and") and bool(numerals_in(part))


def _one_side_each(clause: Clause) -> list[Clause]:
    """Part "from 18 in March to 27 in April", so that each figure stays with its own names."""
    places = [index for index, token in enumerate(clause) if isinstance(token, Numeral)]
    cuts = []
    for first, second in pairwise(places):
        links = [index for index in range(first + 1, second) if clause[index].has("to", "from", "versus")]
        links = links or [index for index in range(first + 1, second - 1) if clause[index].has("more", "less")]
        colons = [index for index in range(first + 1, second) if _opens_breakdown(clause, first, index)]
        cuts += colons[:1] or links[-1:]
        if links and clause[links[-1]].has("to"):
            _mark_origin(clause, first, second)
    # In "15% below the $541k", "below" speaks of both figures.
    return [
        clause[start : end + at(clause, end).has("more", "less")] for start, end in pairwise([0, *cuts, len(clause)])
    ]


def _mark_origin(clause: Clause, first: int, second: int) -> None:
    """The Romance "de" means "by" or "of", except in "de 10 € à 12 €"."""
    word, (start, end) = at(clause, first - 1), numerals_in([clause[first], clause[second]])
    if word.key == "de" and start.unit == end.unit:
        word.roles = {"from": 0}


def _opens_breakdown(clause: Clause, figure: int, index: int) -> bool:
    """The colon of "40 deals: 16 in EUR", but not that of a label such as "Rank 1: West"."""
    if clause[index].key != ":":
        return False
    is_place = numerals_in([clause[figure]])[0].unit == "rank" or at(clause, figure - 1).has("rank")
    return not is_place and any(type(token) is Token and token.key.isalpha() for token in clause[:index])
