"""One number as people write it: 1,234.50, 1.234,50 €, (12.00), 12-, $- and 15%."""

import re
from typing import NamedTuple

from salesagent.warehouse.choices import DecimalMark

# The patterns are written so that Python and DuckDB read them alike.
BODY = r"(?:\d|\B[.,]\d)(?:[\d.,' ]*\d)?(?:[eE][-+]?\d{1,3})?"
_WRITTEN = re.compile(rf"(\D*?)({BODY})(\D*)", re.ASCII)
MARKS: dict[DecimalMark, str] = {"point": ".", "comma": ","}
GROUPED = {"point": r"[1-9]\d{0,2}(?:(?:[,' ]\d{3})+|(?:,\d\d)+,\d{3})", "comma": r"[1-9]\d{0,2}(?:[.' ]\d{3})+"}
EXPONENT = r"(?:[eE][-+]?\d{1,3})?"
PARTS = {
    mark: re.compile(rf"({GROUPED[mark]}|\d*)(?:[{sign}](\d+))?({EXPONENT})", re.ASCII) for mark, sign in MARKS.items()
}
# Japanese code pages have the yen sign in the backslash's place.
UNUSUAL = "\\▲△\u2212\u2013\u2019\uff0d\uff0e\uff0c\uff05\uffe5" + "".join(map(chr, range(0xFF10, 0xFF1A)))
USUAL = "¥----'-.,%¥0123456789"
TO_USUAL = str.maketrans(UNUSUAL, USUAL)

_CODE_OF = {"$": "USD", "US$": "USD", "€": "EUR", "EURO": "EUR", "£": "GBP", "₹": "INR", "RS": "INR", "R$": "BRL"}
_CURRENCIES = set(
    """
    USD EUR GBP INR BRL JPY CNY RMB CHF CAD AUD NZD SEK NOK DKK PLN CZK HUF RON BGN TRY RUB UAH ZAR MXN ARS CLP COP
    KRW HKD SGD TWD THB MYR IDR PHP VND AED SAR ILS NGN KES EGP PKR A$ AU$ C$ CA$ NZ$ HK$ S$ MX$ NT$ ¥ ₩ ₽ ₺ ₴ ₪ ₫ ₱ ₦ ฿
    KR FR SFR ZŁ KČ FT LEI TL RM RP R S/ РУБ ГРН 円 元 원
""".split()
)
_MULTIPLIERS = set("K M B T MM MN BN MIO MRD TSD MIL MILLION THOUSAND L LAKH 万".split())
SIDES = ({"CR", "DR"}, {"H", "S"})  # of a ledger. Cr alone may be crore


class Written(NamedTuple):
    before: str
    body: str
    after: str
    unit: str  # a currency, %, a word or nothing
    marks: tuple[DecimalMark, ...]  # under which the body is a number

    @property
    def is_negative(self) -> bool:
        return bool(re.search(r"\(|(?<![.,/])-", self.after) or re.search("[-(]", self.before))

    @property
    def is_money(self) -> bool:
        return self.unit in _CODE_OF.values() or self.unit in _CURRENCIES


def parse(text: str) -> Written | None:
    if len(text) > 60 or not (match := _WRITTEN.fullmatch(text.translate(TO_USUAL))):
        return None
    before, body, after = match.groups()
    trailing = re.sub(r"^[.,/]-+", "", after)  # 12,- and 12/- are twelve and no cents
    signs = re.sub(r"[^-+()]", "", f"{before}\0{trailing}")
    units = [unit for part in (before, trailing) if (unit := _unit(part))]
    marks = tuple(mark for mark, pattern in PARTS.items() if pattern.fullmatch(body))
    if not marks or signs not in ("", "-", "+", "()") or len(set(units)) > 1:
        return None
    written = Written(before, body, after, "".join(units[:1]), marks)
    # R-100 is a code, and CHF-100 a Swiss refund.
    is_code = re.search(r"[^\W\d]-$", before) and body.isdigit() and len(_unit(before)) != 3
    if "(" in trailing or ")" in before or is_code:
        return None
    is_word = written.unit.isalpha() and written.unit not in _MULTIPLIERS and not _unit(before)
    return written if written.is_money or written.unit in ("", "%") or is_word else None


def _unit(text: str) -> str:
    unit = re.sub(r"[-+() ]", "", text).upper()
    unit = unit.removesuffix(".") or unit
    return _CODE_OF.get(unit, unit)


def is_zero_dash(text: str) -> bool:
    """An accountant's zero, such as `$-`."""
    usual = text.translate(TO_USUAL)
    return usual.count("-") == 1 and bool((written := parse(usual.replace("-", "0"))) and written.is_money)


def is_number(text: str) -> bool:
    return bool((written := parse(text)) and (written.is_money or written.unit in ("", "%")))
