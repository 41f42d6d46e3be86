"""Numbers as people write them: 1,234.50, 1.234,50 €, (12.00), 12-, $- and 15%."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from salesagent.database.dialect import words
from salesagent.formatting import listing
from salesagent.warehouse.account import DecimalMark, Undecided
from salesagent.warehouse.bench import literal
from salesagent.warehouse.reading.cells import Reading, one_of
from salesagent.warehouse.staged import decimal_type

# The patterns are written so that Python and DuckDB read them alike.
_BODY = r"(?:\d|\B[.,]\d)(?:[\d.,' ]*\d)?(?:[eE][-+]?\d{1,3})?"
_WRITTEN = re.compile(rf"(\D*?)({_BODY})(\D*)", re.ASCII)
_MARKS: dict[DecimalMark, str] = {"point": ".", "comma": ","}
_GROUPED = {"point": r"[1-9]\d{0,2}(?:(?:[,' ]\d{3})+|(?:,\d\d)+,\d{3})", "comma": r"[1-9]\d{0,2}(?:[.' ]\d{3})+"}
_EXPONENT = r"(?:[eE][-+]?\d{1,3})?"
_PARTS = {
    mark: re.compile(rf"({_GROUPED[mark]}|\d*)(?:[{sign}](\d+))?({_EXPONENT})", re.ASCII)
    for mark, sign in _MARKS.items()
}
_EITHER_WAY = r"[1-9]\d{0,2}[.,]\d{3}"
_UNUSUAL = "\u2212\u2013\u2019\uff0d\uff0e\uff0c\uff05\uffe5" + "".join(map(chr, range(0xFF10, 0xFF1A)))
_USUAL = "--'-.,%¥0123456789"
_TO_USUAL = str.maketrans(_UNUSUAL, _USUAL)
_MOST_EXACT_PLACES = 9  # more come from floating point, not from a price list

_CODE_OF = {"$": "USD", "US$": "USD", "€": "EUR", "EURO": "EUR", "£": "GBP", "₹": "INR", "RS": "INR", "R$": "BRL"}
_CURRENCIES = words("""
    USD EUR GBP INR BRL JPY CNY RMB CHF CAD AUD NZD SEK NOK DKK PLN CZK HUF RON BGN TRY RUB UAH ZAR MXN ARS CLP COP
    KRW HKD SGD TWD THB MYR IDR PHP VND AED SAR ILS NGN KES EGP PKR A$ AU$ C$ CA$ NZ$ HK$ S$ MX$ NT$ ¥ ₩ ₽ ₺ ₴ ₪ ₫ ₱ ₦ ฿
    KR FR SFR ZŁ KČ FT LEI TL RM RP R S/ РУБ ГРН 円 元 원
""")
_MULTIPLIERS = words("K M B T MM MN BN MIO MRD TSD MIL MILLION THOUSAND L LAKH CR DR 万")  # CR and DR are signs


class Written(NamedTuple):
    before: str
    body: str
    after: str
    unit: str  # a currency, %, a word or nothing
    marks: tuple[DecimalMark, ...]  # under which the body is a number

    @property
    def is_negative(self) -> bool:
        return bool(re.search(r"\(|(?<![.,])-", self.after) or re.search("[-(]", self.before))

    @property
    def is_money(self) -> bool:
        return self.unit in _CODE_OF.values() or self.unit in _CURRENCIES


def parse(text: str) -> Written | None:
    if len(text) > 60 or not (match := _WRITTEN.fullmatch(text.translate(_TO_USUAL))):
        return None
    before, body, after = match.groups()
    trailing = re.sub(r"^[.,]-+", "", after)  # 12,- is twelve and no cents
    signs = re.sub(r"[^-+()]", "", f"{before}\0{trailing}")
    units = [unit for part in (before, trailing) if (unit := _unit(part))]
    marks = tuple(mark for mark, pattern in _PARTS.items() if pattern.fullmatch(body))
    if not marks or signs not in ("", "-", "+", "()") or len(set(units)) > 1:
        return None
    written = Written(before, body, after, "".join(units[:1]), marks)
    if "(" in trailing or ")" in before or re.search(r"[^\W\d]-$", before):  # R-100 is a code
        return None
    is_word = written.unit.isalpha() and written.unit not in _MULTIPLIERS and not _unit(before)
    return written if written.is_money or written.unit in ("", "%") or is_word else None


def _unit(text: str) -> str:
    unit = re.sub(r"[-+() ]", "", text).upper()
    unit = unit.removesuffix(".") or unit
    return _CODE_OF.get(unit, unit)


def is_zero_dash(text: str) -> bool:
    """An accountant's zero, such as `$-`."""
    usual = text.translate(_TO_USUAL)
    return usual.count("-") == 1 and bool((written := parse(usual.replace("-", "0"))) and written.is_money)


def is_number(text: str) -> bool:
    return bool((written := parse(text)) and (written.is_money or written.unit in ("", "%")))


class Numbers:
    """What some of a column's cells show about how its numbers are written."""

    def __init__(self, name: str, texts: Sequence[str], *, is_measure: bool) -> None:
        self.name = name
        found = {text: written for text in dict.fromkeys(texts) if (written := parse(text))}
        # A unit counts only if most cells carry it, so that "12 approx" is not taken for 12.
        units = Counter(written.unit for written in found.values())
        usual = next((unit for unit, count in units.items() if 2 * count > len(found)), "")
        self.unit = usual if usual == "%" or (is_measure and usual.isalpha()) else ""
        self.found = {text: written for text, written in found.items() if self._belongs(written, is_measure)}
        self.zeros = {text for text in set(texts) - found.keys() if is_zero_dash(text)}
        self.proven = Counter(written.marks[0] for written in self.found.values() if len(written.marks) == 1)
        self.unclear = [text for text, written in self.found.items() if re.fullmatch(_EITHER_WAY, written.body)]

    def _belongs(self, written: Written, is_measure: bool) -> bool:
        if self.unit == "%":
            return written.unit == "%" or written.body == "0"
        if written.is_money and not is_measure and written.before[-1:].isalpha():
            return not written.body.isdigit()  # R100 is a code
        return written.is_money or written.unit in ("", self.unit)

    def __contains__(self, text: str) -> bool:
        return text in self.found or text in self.zeros

    @property
    def are_amounts(self) -> bool:
        return any(written.unit or not written.body.isdigit() for written in self.found.values())

    def mark_by_padding(self) -> DecimalMark | None:
        """No format writes both 950 and 1.200 unless it is grouping thousands."""
        whole = [written.body for written in self.found.values() if written.body.isdigit() and written.body != "0"]
        padded = [body for text in self.unclear if (body := self.found[text].body).endswith("0")]
        return self._grouping(padded[0]) if padded and whole and max(map(len, whole)) < 4 else None

    def undecided(self, cell: str) -> Reading:
        """It takes the mark for grouping, so that any fraction further down will not fit, and settle it."""
        reading = self.reading(cell, self._grouping(self.unclear[0]))
        message = (
            f"The column {self.name} has numbers such as {self.unclear[0]}, "
            "and nothing shows whether that mark parts thousands or decimals."
        )
        return replace(reading, problem=Undecided(message, self.name, "decimal_mark", tuple(_MARKS)))

    def _grouping(self, text: str) -> DecimalMark:
        return "point" if "," in self.found.get(text, Written("", text, "", "", ())).body else "comma"

    def reading(self, cell: str, mark: DecimalMark, *, is_code: bool = False) -> Reading:
        # Typed numbers and text ones may use different marks, which is safe while no cell could be either.
        marks = list(self.proven) if len(self.proven) > 1 and not self.unclear else [mark]
        parts = [
            match.groups("")
            for written in self.found.values()
            if (match := next(filter(None, (_PARTS[mark].fullmatch(written.body) for mark in marks)), None))
        ] or [("0", "", "")]
        digits = max(len(re.sub(r"\D", "", whole)) for whole, _, _ in parts)
        places = max(len(fraction) for _, fraction, _ in parts)
        is_whole = all(not fraction.strip("0") for _, fraction, _ in parts) and (places <= 1 or is_code)
        whole = r"\d*" if any(re.match(r"0\d", whole) for whole, _, _ in parts) else r"(?:[1-9]\d*|0)?"
        if places > _MOST_EXACT_PLACES or any(exponent for _, _, exponent in parts):
            type_, fraction, end = "DOUBLE", r"\d+", _EXPONENT
        elif is_whole and digits <= 15 and self.unit != "%":
            type_, fraction, end = "BIGINT", "0+", ""
        else:
            type_ = decimal_type(digits, places + 2 * (self.unit == "%"))
            fraction, end = rf"\d{{1,{places}}}" if places else "0", ""

        frames = sorted({(written.before, written.after, written.is_negative) for written in self.found.values()})
        is_unusual = any(text != text.translate(_TO_USUAL) for text in self.found)
        text = f"translate({cell}, {literal(_UNUSUAL)}, {literal(_USUAL)})" if is_unusual else cell
        is_bare = all(re.fullmatch(r"-?[\d.]+([eE].*)?", found) for found in self.found)
        if is_bare and marks == ["point"]:
            cases = [(_matches(cell, rf"-?{whole}(?:\.{fraction})?{end}"), f"TRY_CAST({cell} AS {type_})")]
        else:
            cases = [(_matches(f"regexp_extract({text}, {literal(_BODY)})", _EITHER_WAY), "NULL")] * (len(marks) > 1)
            for each in marks:
                body = rf"(?:{_GROUPED[each]}|{whole})(?:[{_MARKS[each]}]{fraction})?{end}"
                grouping = _MARKS["comma" if each == "point" else "point"]
                bare = f"regexp_extract({text}, {literal(_BODY)})"
                for old, new in ((grouping, ""), ("'", ""), (" ", ""), (",", ".")):
                    bare = f"replace({bare}, {literal(old)}, '{new}')"
                value = f"TRY_CAST({bare} AS {type_})"
                for is_negative in sorted({frame[2] for frame in frames}):
                    ways = [f"{re.escape(a)}{body}{re.escape(b)}" for a, b, sign in frames if sign == is_negative]
                    cases.append((_matches(text, "|".join(ways)), "-" * is_negative + value))
        cases += [(one_of(cell, self.zeros), "0")] * bool(self.zeros)
        sql = f"CASE {' '.join(f'WHEN {condition} THEN {value}' for condition, value in cases)} END"
        if self.unit == "%":
            sql = f"CAST({sql} * 0.01 AS {type_})"
        check = "abs({0}) < 1000000000000000" if type_ == "BIGINT" else "isfinite({0})" * (type_ == "DOUBLE")
        expected = "a number" + " with a decimal comma" * (marks == ["comma"])
        return Reading(type_, sql, check, currency_sql=self._currency_sql(text), expected=expected, unit=self._unit())

    def _currencies(self) -> list[str]:
        return sorted({written.unit for written in self.found.values() if written.is_money})

    def _currency_sql(self, text: str) -> str:
        if len(self._currencies()) < 2:
            return ""
        frames = sorted({(f"{w.before}#{w.after}", w.unit) for w in self.found.values() if w.is_money})
        cases = " ".join(f"WHEN {literal(frame)} THEN {literal(unit)}" for frame, unit in frames)
        return f"CASE regexp_replace({text}, {literal(_BODY)}, '#') {cases} END"

    def _unit(self) -> str:
        return "percent, kept as 0.15 for 15%" if self.unit == "%" else listing(self._currencies()) or self.unit.lower()


def _matches(text: str, pattern: str) -> str:
    return f"regexp_full_match({text}, {literal(pattern)})"
