"""Finds the numbers of a text: in digits, in words, as odds and in ranges."""

from salesagent.checks.figures.digits import from_digits, is_digits, take_prefixes, take_suffixes
from salesagent.checks.figures.tokens import Numeral, Token, Unit, Value, at, overlay


def read_numerals(tokens: list[Token], text: str, language: str) -> list[Token]:
    """`tokens`, with each number and what belongs to it joined into a Numeral."""
    read: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        found = None
        if is_digits(token):
            found = from_digits(tokens, index, text, language)
        elif token.has("cardinal", "ordinal", "fraction", "multiple"):
            found = _from_words(tokens, index)
        if found:
            token, index = found
            take_prefixes(token, read, text)
        else:
            index += 1
        read.append(token)
    _share_units_in_ranges(read)
    return _join_odds(read)


def _from_words(tokens: list[Token], index: int) -> tuple[Numeral, int] | None:
    token, before = tokens[index], at(tokens, index - 1)
    following = index + 1 + (at(tokens, index + 1).key == "-")
    after = at(tokens, following)

    def spelled(size: float, step: float, unit: Unit, last: int = index) -> tuple[Numeral, int]:
        numeral = Numeral(token.key, token.start, tokens[last].end, values=[Value(size, step)], unit=unit)
        numeral.spelled = True
        numeral.roles = {"top": 0} if token.has("top") else {}  # "first"
        return numeral, last + 1

    if token.has("multiple"):
        is_compound = after.key.startswith(("digit", "count", "check"))
        return None if is_compound else spelled(token.roles["multiple"], token.roles["multiple"] / 10, "times")
    if token.has("cardinal") and after.has("fraction") and not _is_length_of_time(tokens, following):
        return spelled(100 * token.roles["cardinal"] / after.roles["fraction"], 5, "percent", following)
    if token.has("fraction") and _is_one_part(tokens, index):
        if after.has("article") and at(tokens, index + 2).has("scale"):  # half a million
            size = tokens[index + 2].roles["scale"] / token.roles["fraction"]
            return spelled(size, size / 10, "plain", index + 2)
        return spelled(100 / token.roles["fraction"], min(5, 12 / token.roles["fraction"]), "percent")
    if token.has("ordinal"):
        picks_rows = before.has("top") or is_digits(after) or after.has("cardinal")  # "the first three"
        return None if picks_rows else spelled(token.roles["ordinal"], 1, "rank")
    if not token.has("cardinal"):
        return None
    size = token.roles["cardinal"]
    has_units = size >= 20 and after.roles.get("cardinal", 10) < 10
    numeral, index = (
        spelled(size + after.roles["cardinal"], 1, "plain", following) if has_units else spelled(size, 1, "plain")
    )
    has_half = [token.key for token in tokens[index : index + 3]] == ["and", "a", "half"]
    if has_half:
        numeral, index = spelled(numeral.values[0].size + 0.5, 0.1, "plain", index + 2)
    index = take_suffixes(numeral, tokens, index, "")
    if numeral.unit == "times":
        numeral.values = [Value(size, min(size / 10, 0.5)) for size, _ in numeral.values]
    numeral.spelled = numeral.unit != "percent"  # "ten percent" is as exact as 10%
    return numeral, index


def _is_length_of_time(tokens: list[Token], index: int) -> bool:
    """As in "three quarters" or "three quarters of 2025", but not "three quarters of sales"."""
    is_of_something = at(tokens, index + 1).has("of") and type(at(tokens, index + 2)) is Token
    is_a_change = at(tokens, index - 2).has("by") or at(tokens, index + 1).has("more", "less")
    return tokens[index].has("duration") and not is_of_something and not is_a_change


def _is_one_part(tokens: list[Token], index: int) -> bool:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if token.roles["fraction"] == 2:
        is_period = before.has("earlier", "bottom", "top", "every", "rest") or before.key in ("the", "this", "latter")
        return not is_period and after.key not in ("-", "year")
    is_rank = token.has("ordinal") and after.key.isalpha() and not after.has("of", "more", "less", "filler", "from")
    return before.has("article") and not is_rank and not _is_length_of_time(tokens, index)


def _join_odds(tokens: list[Token]) -> list[Token]:
    """Read "4 in 10" as a share."""
    odds: list[Token] = []
    for first, link, second in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if isinstance(first, Numeral) and isinstance(second, Numeral) and link.key == "in":
            part, whole = first.whole_number or 0, second.whole_number or 0
            if 0 < part < whole <= 20:
                share = Value(100 * part / whole, min(5, 12 * part / whole))
                odds.append(Numeral(first.key, first.start, second.end, values=[share], unit="percent", spelled=True))
    return overlay(tokens, odds)


def _share_units_in_ranges(tokens: list[Token]) -> None:
    """In "10-12%" and "$1.2 to 1.4 million", the first number may lean on the second."""
    for first, link, second in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if not (isinstance(first, Numeral) and isinstance(second, Numeral) and first.values and second.values):
            continue
        if link.key == "-" or link.has("to"):
            if first.unit == "plain" and second.unit in ("percent", "points"):
                first.unit = second.unit
            factor = max((f for f in (1, 1e3, 1e6, 1e9) if f <= second.values[0].step * 100), default=1)
            if factor > 1:
                first.values += [Value(size * factor, step * factor) for size, step in first.values]
