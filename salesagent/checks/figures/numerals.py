"""Numbers as people write them: digits in any country's format, signs, scales, units and words."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from salesagent.checks.figures.lexicon import currencies
from salesagent.checks.figures.tokens import Token, at, overlay

Unit = Literal["plain", "money", "percent", "points", "times", "rank"]

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}")  # groups of two are Indian
_MOST_DIGITS = 40
_POINT_LANGUAGES = ("en", "zh", "ja")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "e", "er", "eme", "o", "°")
_UNITS: tuple[Unit, ...] = ("points", "percent", "times")


class Value(NamedTuple):
    size: float  # without its sign
    step: float  # the worth of the last digit shown


@dataclass(eq=False)
class Numeral(Token):
    values: list[Value] = field(default_factory=list)  # two where the format is ambiguous, as in 1.234
    sign: int = 0  # 0 if none is written
    unit: Unit = "plain"
    currencies: frozenset[str] = frozenset()
    spelled: bool = False

    @property
    def whole_number(self) -> int | None:
        """Its value, if it could be a count."""
        counts = (int(size) for size, step in self.values if step == 1 and size.is_integer())
        return next(counts, None) if self.unit == "plain" else None

    def scale(self, factor: float) -> None:
        self.values = [Value(size * factor, step * factor) for size, step in self.values]


def read_numerals(tokens: list[Token], text: str, language: str) -> list[Token]:
    """`tokens`, with each number and what belongs to it joined into a Numeral."""
    read: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        found = None
        if _is_digits(token):
            found = _from_digits(tokens, index, text, language)
        elif token.has("cardinal", "ordinal", "fraction", "multiple"):
            found = _from_words(tokens, index)
        if found:
            token, index = found
            _take_prefixes(token, read, text)
        else:
            index += 1
        read.append(token)
    _share_units_in_ranges(read)
    return _join_odds(read)


def _is_digits(token: Token) -> bool:
    return type(token) is Token and token.key[:1].isdecimal()


def _from_digits(tokens: list[Token], index: int, text: str, language: str) -> tuple[Numeral, int] | None:
    if _is_in_code(tokens, index, text):
        return None
    first = tokens[index]
    digits, index = first.key, index + 1
    while _continues_after_space(digits, tokens[index - 1], at(tokens, index)):
        digits, index = f"{digits}'{tokens[index].key}", index + 1
    if text[first.start - 1 : first.start] == "." and text[first.start - 2 : first.start - 1] in " $":
        digits = f"0.{digits}"
    numeral = Numeral(digits, first.start, tokens[index - 1].end, values=_values(digits, language))
    index = _take_suffixes(numeral, tokens, index, text)
    # 1億2345万 is one number.
    while not at(tokens, index - 1).key.isascii() and at(tokens, index - 1).has("scale"):
        rest = at(tokens, index)
        if not (_is_digits(rest) and numeral.touches(rest) and re.fullmatch(r"\d{1,4}|\d,\d{3}", rest.key)):
            break
        lower = Numeral(rest.key, rest.start, rest.end, values=_values(rest.key, language))
        index = _take_suffixes(lower, tokens, index + 1, text)
        numeral.values = [Value(size + lower.values[0].size, lower.values[0].step) for size, _ in numeral.values]
        numeral.end, numeral.unit, numeral.currencies = lower.end, lower.unit, lower.currencies
    return numeral, index


def _is_in_code(tokens: list[Token], index: int, text: str) -> bool:
    """As in B2B, SKU-104 or 4G."""
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if before.key == "-" and before.touches(token) and at(tokens, index - 2).touches(before):
        before = tokens[index - 2]
        if _is_latin(before) and not before.roles and text[before.start].isupper():
            return before.key not in currencies()
    elif (
        before.touches(token)
        and _is_latin(before)
        and before.key not in currencies()
        and not before.has("times", "top")
    ):
        return True
    is_suffixed = token.touches(after) and _is_latin(after) and token.key.isdecimal() and len(token.key) <= 3
    is_unit = after.has("scale", *_UNITS) or after.key in currencies() or after.key in _ORDINAL_ENDINGS
    return is_suffixed and len(after.key) <= 2 and not is_unit


def _is_latin(token: Token) -> bool:
    return token.key.isascii() and token.key.isalpha()


def _continues_after_space(digits: str, last: Token, following: Token) -> bool:
    is_next_group = _is_digits(following) and following.start == last.end + 1
    return is_next_group and bool(re.fullmatch(r"\d{1,3}(?:'\d{3})* \d{3}(?:[.,]\d+)?", f"{digits} {following.key}"))


def _values(digits: str, language: str) -> list[Value]:
    """Read with a decimal point and with a decimal comma, wherever the grouping allows."""
    if len(digits) > _MOST_DIGITS:
        return []
    values = []
    for point, group in (".,", ",."):
        whole, _, decimals = digits.partition(point)
        whole = whole.replace(group, ",").replace("'", ",")
        if (whole.isdecimal() or _GROUPED.fullmatch(whole)) and (not decimals or decimals.isdecimal()):
            values.append(Value(float(f"{whole.replace(',', '')}.{decimals}"), 10.0 ** -len(decimals)))
    # In other languages models also write English numbers, so both readings stay.
    return values[:1] if language in _POINT_LANGUAGES else list(dict.fromkeys(reversed(values)))


def _take_suffixes(numeral: Numeral, tokens: list[Token], index: int, text: str) -> int:
    def take(count: int = 1) -> None:
        nonlocal index
        index += count
        numeral.end = tokens[index - 1].end

    if text.startswith((",-", ".-"), numeral.end) and at(tokens, index + 1).key == "-":
        take(2)
    if at(tokens, index).key in _ORDINAL_ENDINGS and numeral.touches(tokens[index]):
        numeral.unit = "rank"
        take()
    while at(tokens, index).has("scale") and not at(tokens, index + 1).key.startswith("&"):
        numeral.scale(tokens[index].roles["scale"])
        take()
        if at(tokens, index).key in (".", "de") and at(tokens, index + 1).key in currencies():
            take()
    hyphens = int(at(tokens, index).key == "-" and numeral.touches(tokens[index]))
    if unit := next((unit for unit in _UNITS if at(tokens, index + hyphens).has(unit)), None):
        numeral.unit = unit
        take(hyphens + 1)
    elif at(tokens, index).key in currencies() and not _opens_next_number(tokens, index):
        numeral.unit, numeral.currencies = "money", currencies()[tokens[index].key]
        if type(tokens[index]) is Token:  # a code that is also a row's name stays, to name that row
            take()
    elif at(tokens, index).key == "+" and numeral.touches(tokens[index]):
        numeral.roles = {"over": 0}
        take()
    return index


def _opens_next_number(tokens: list[Token], index: int) -> bool:
    following = at(tokens, index + 1)
    return _is_digits(following) and tokens[index].touches(following) and tokens[index].key in "$€£¥₹"


def _take_prefixes(numeral: Numeral, read: list[Token], text: str) -> None:
    """Move a sign, a currency or a rank's mark from the end of `read` into the numeral."""
    while read and not numeral.spelled:
        last, before = read[-1], at(read, len(read) - 2)
        if last.key in currencies() and numeral.unit == "plain":
            numeral.unit, numeral.currencies = "money", currencies()[last.key]
            if type(last) is not Token:
                return
        elif last.key in ("us", "r", "a", "c") and last.touches(numeral) and text[numeral.start] == "$":
            pass
        elif last.key in ("-", "+") and last.touches(numeral) and not numeral.sign and not _joins(before, last):
            numeral.sign = -1 if last.key == "-" else 1
        elif last.key in ("#", "第") and last.touches(numeral):
            numeral.unit = "rank"
        else:
            return
        numeral.start = read.pop().start


def _joins(before: Token, dash: Token) -> bool:
    """Whether the dash is a hyphen or a range's, rather than a minus."""
    return before.touches(dash) and (isinstance(before, Numeral) or (before.key.isascii() and before.key.isalnum()))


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
        return (
            None
            if before.has("top") or _is_digits(after) or after.has("cardinal")
            else spelled(token.roles["ordinal"], 1, "rank")
        )
    if not token.has("cardinal"):
        return None
    size = token.roles["cardinal"]
    has_units = size >= 20 and after.roles.get("cardinal", 10) < 10
    numeral, index = (
        spelled(size + after.roles["cardinal"], 1, "plain", following) if has_units else spelled(size, 1, "plain")
    )
    index = _take_suffixes(numeral, tokens, index, "")
    if numeral.unit == "times":
        numeral.values = [Value(size, min(size / 10, 0.5)) for size, _ in numeral.values]
    numeral.spelled = numeral.unit != "percent"  # "ten percent" is as exact as 10%
    return numeral, index


def _is_length_of_time(tokens: list[Token], index: int) -> bool:
    """As in "three quarters" or "three quarters of 2025", but not "three quarters of sales"."""
    is_of_something = at(tokens, index + 1).has("of") and type(at(tokens, index + 2)) is Token
    return tokens[index].has("duration") and not is_of_something and not at(tokens, index - 2).has("by")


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
