"""Numbers in digits, in any country's format, with their signs, scales and units."""

import re

from salesagent.checks.figures.lexicon import currencies
from salesagent.checks.figures.tokens import Numeral, Token, Unit, Value, at

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}")  # groups of two are Indian
_MOST_DIGITS = 40
_POINT_LANGUAGES = ("en", "zh", "ja")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "e", "er", "eme", "o", "°")
_UNITS: tuple[Unit, ...] = ("points", "percent", "times")


def is_digits(token: Token) -> bool:
    return type(token) is Token and token.key[:1].isdecimal()


def from_digits(tokens: list[Token], index: int, text: str, language: str) -> tuple[Numeral, int] | None:
    if _is_in_code(tokens, index, text):
        return None
    first = tokens[index]
    digits, index = first.key, index + 1
    while _continues_after_space(digits, tokens[index - 1], at(tokens, index)):
        digits, index = f"{digits}'{tokens[index].key}", index + 1
    if text[first.start - 1 : first.start] == "." and text[first.start - 2 : first.start - 1] in " $":
        digits = f"0.{digits}"
    numeral = Numeral(digits, first.start, tokens[index - 1].end, values=_values(digits, language))
    index = take_suffixes(numeral, tokens, index, text)
    # 1億2345万 is one number.
    while not at(tokens, index - 1).key.isascii() and at(tokens, index - 1).has("scale"):
        rest = at(tokens, index)
        if not (is_digits(rest) and numeral.touches(rest) and re.fullmatch(r"\d{1,4}|\d,\d{3}", rest.key)):
            break
        lower = Numeral(rest.key, rest.start, rest.end, values=_values(rest.key, language))
        index = take_suffixes(lower, tokens, index + 1, text)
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
    elif before.touches(token) and _is_latin(before) and not (before.key in currencies() or before.has("times", "top")):
        return True
    is_suffixed = token.touches(after) and _is_latin(after) and token.key.isdecimal() and len(token.key) <= 3
    is_unit = after.has("scale", *_UNITS) or after.key in currencies() or after.key in _ORDINAL_ENDINGS
    return is_suffixed and len(after.key) <= 2 and not is_unit


def _is_latin(token: Token) -> bool:
    return token.key.isascii() and token.key.isalpha()


def _continues_after_space(digits: str, last: Token, following: Token) -> bool:
    is_next_group = is_digits(following) and following.start == last.end + 1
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


def take_suffixes(numeral: Numeral, tokens: list[Token], index: int, text: str) -> int:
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
    return is_digits(following) and tokens[index].touches(following) and tokens[index].key in "$€£¥₹"


def take_prefixes(numeral: Numeral, read: list[Token], text: str) -> None:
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
