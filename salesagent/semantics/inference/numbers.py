"""Reads a column as numbers, also where they are stored as text such as "$1,299.00" or "1.299,00 €"."""

import re
from dataclasses import dataclass, replace

from salesagent.semantics.inference.naming import CURRENCY_WORDS
from salesagent.semantics.inference.survey import LINE_WORDS, Field, Place

_BLANKS = ("", "-", "N/A", "n/a", "NA", "NULL", "null", "None")
_DRESSING = re.compile(
    r"[A-Z]{3}|[A-Z]{1,2}(?=\$)|Rs\.?|kr\.?|zł|Kč|[^\w.,()-]"
)  # currency codes and signs, spaces, apostrophes and %
_DECIMAL_POINT = re.compile(r"-?(\d{1,3}(,\d\d\d?)*,\d{3}|\d*)(\.\d+)?")
_DECIMAL_COMMA = re.compile(r"-?(\d{1,3}(\.\d{3})+|\d*)(,\d+)?")
_SMALL_UNITS = dict.fromkeys("p cts ore oere paise paisa centavos centimes rappen grosze kobo".split(), 100)
_SMALL_UNITS |= {"mills": 1000, "micros": 1_000_000}
_SUMS = "revenue sale turnover amount cost profit target budget discount"
_IN_MULTIPLES = re.compile(
    r"[ _(](?:in[ _])?(?:usd|eur|gbp|[$€£])?[ _']?(?:(?P<thousands>k|000s?|thousands?)|mm|mn|millions?)\)?$",
    re.IGNORECASE,
)
_DOLLARS = {"R$": "BRL", "A$": "AUD", "AU$": "AUD", "C$": "CAD", "CA$": "CAD", "NZ$": "NZD", "US$": "USD", "HK$": "HKD"}
_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP"}


@dataclass(frozen=True)
class Numbers:
    field: Field
    sql: str
    sample: list[float | None]
    currency: str | None = None
    is_percent: bool = False  # written with a % sign
    remark: str = ""  # follows the column's name in a definition

    @property
    def values(self) -> list[float]:
        return [value for value in self.sample if value is not None]

    def divided(self, divisor: int) -> "Numbers":
        sample = [value and value / divisor for value in self.sample]
        return Numbers(
            self.field, f"{self.sql} / {self.field.place.survey.dialect.fraction(divisor)}", sample, self.currency
        )


def read_numbers(item: Field) -> Numbers | None:
    """None unless every value that was looked at is a number."""
    if item.column.kind not in ("number", "text") or not item.values:
        return None
    texts = {value for value in item.sample if isinstance(value, str)}
    dialect = item.place.survey.dialect
    if item.column.kind == "number" and dialect.loosely_typed:
        texts.update(item.where(f"{item.sql} >= ''", 200))  # text sorts after every number
    if any(isinstance(value, bytes) for value in (*item.sample, *texts)):
        return None
    named = next((word.upper() for word in item.words if word in CURRENCY_WORDS), None)
    named = named or ("GBP" if item.has("pence") else None)
    named = named or next((code for sign, code in _SIGNS.items() if sign in item.column.name), None)
    if noted := re.fullmatch(r"Amounts in ([A-Z]{3}|[$€£])", item.column.comment or ""):  # as an import notes it
        named = named or _SIGNS.get(noted[1], noted[1])
    if not texts:
        numbers = Numbers(item, item.sql, [None if value is None else float(value) for value in item.sample], named)
    elif (first := _from_text(item, texts, named)) is None:
        return None
    else:
        # The sample may lack a spelling that the column has.
        odd = item.where(f"ltrim({_cleaning(item, texts)[0]}, '0123456789.-') <> ''", 200)
        if (second := _from_text(item, texts | set(odd), named) if odd else first) is None:
            return None
        numbers = second
    if item.column.type == "money":
        numbers = Numbers(item, f"CAST({item.sql} AS numeric)", numbers.sample, numbers.currency)
    if item.has("bps bp"):  # basis points
        return replace(numbers.divided(100), is_percent=True)
    if multiple := _multiple(item):
        sample = [value and value * multiple for value in numbers.sample]
        return replace(
            numbers, sql=f"{numbers.sql} * {dialect.fraction(multiple)}", sample=sample, remark=f" x {multiple:,}"
        )
    return numbers.divided(scale) if (scale := _scale(numbers)) > 1 else numbers


def _multiple(item: Field) -> int | None:
    """Reports keep money in thousands or millions, and say so at the end of its name."""
    ending = _IN_MULTIPLES.search(item.column.name) if item.has(_SUMS) and not item.has("per") else None
    return (1_000 if ending["thousands"] else 1_000_000) if ending else None


def _scale(numbers: Numbers) -> int:
    """Money is often kept as whole numbers of some smaller unit."""
    item = numbers.field
    if item.has("cent pence") or _is_in_cents(numbers):
        return 100
    ending = re.search(r"(?:_|(?<=[a-z])(?=[A-Z]))([A-Za-z]+|[xX]10+)$", item.column.name)
    is_money = item.has("price amount total cost net gross discount tax vat") and "int" in item.column.type.lower()
    unit = ending[1].lower() if ending and is_money else ""
    return int(unit[1:]) if re.fullmatch("x10+", unit) else _SMALL_UNITS.get(unit, 1)


def _is_in_cents(numbers: Numbers) -> bool:
    """Payment services keep amounts as whole cents, and are known by writing their currency as "usd"."""
    item = numbers.field
    own, survey = item.place, item.place.survey
    is_of_lines = own.words[-1] in LINE_WORDS and not any(other.has("currency") for other in own.fields)
    headers = [Place(survey, t) for t in survey.tables if is_of_lines and own.table.name.startswith(t.name.rstrip("s"))]
    currencies = (other for place in (own, *headers) for other in place.fields if other.words == ("currency",))
    codes = {str(code) for other in currencies for code in other.values}
    is_money = item.has("amount total subtotal tax fee net") and "int" in item.column.type.lower()
    return is_money and bool(codes) and codes <= CURRENCY_WORDS - {"jpy"}


def first_numbers(items: list[Field], prefer: str = "", avoid: str = "") -> Numbers | None:
    """Of the first column that holds numbers, among those with a preferred word in their name and then the rest."""
    ranked = sorted(items, key=lambda item: item.has(avoid) - item.has(prefer))
    return next(filter(None, map(read_numbers, ranked)), None)


def is_tax_rate(column: Numbers) -> bool:
    return column.field.has("tax vat") and len(set(column.values)) <= 6 and max(column.values) <= 30


def _from_text(item: Field, texts: set[str], currency: str | None) -> Numbers | None:
    sql, replacements = _cleaning(item, texts)
    if ending := _ending_of_negatives(texts):
        sql = f"CASE WHEN trim({item.sql}) LIKE '%{ending}' THEN '-' ELSE '' END || {sql}"

    def cleaned(text: str) -> str:
        sign = "-" * bool(ending and text.strip().endswith(ending))
        for old, new in replacements:
            text = text.replace(old, new)
        return sign + text

    blanks = {cleaned(text) for text in texts if text.strip() in _BLANKS or cleaned(text) in _BLANKS}
    if not all(re.fullmatch(r"-?\d*\.?\d+", cleaned(text)) or cleaned(text) in blanks for text in texts):
        return None
    signs = {
        mark
        for text in texts
        if text.strip() not in _BLANKS
        for mark in re.findall(r"[A-Z]{3}|[A-Z]{0,2}\$|[€£¥]", text)
    }
    if len(signs) > 1:  # amounts in different currencies
        return None
    for blank in sorted(blanks | {""}):
        sql = f"nullif({sql}, {item.place.survey.dialect.literal(blank)})"
    sample = [
        None
        if value is None or cleaned(str(value)) in blanks
        else float(cleaned(value) if isinstance(value, str) else value)
        for value in item.sample
    ]
    sign = next(iter(signs), None)
    return Numbers(
        item,
        f"CAST({sql} AS {item.place.survey.dialect.number_type})",
        sample,
        currency or _SIGNS.get(sign or "", sign if sign and sign.isalpha() else _DOLLARS.get(sign or "")),
        any("%" in t for t in texts),
    )


def _ending_of_negatives(texts: set[str]) -> str | None:
    """Ledgers print 12.50- or 12.50 CR."""
    endings = {found[1] for text in texts if (found := re.search(r"\d ?(-|CR)$", text.strip()))}
    return endings.pop() if len(endings) == 1 and not any(text.strip().startswith("-") for text in texts) else None


def _cleaning(item: Field, texts: set[str]) -> tuple[str, list[tuple[str, str]]]:
    """SQL that leaves only digits, a point and a minus sign, and the same steps for Python."""
    numeric = {text for text in texts if text.strip() not in _BLANKS}
    ending = _ending_of_negatives(texts)
    numeric = {text.replace(ending, "") for text in numeric} if ending else numeric
    marks = sorted({mark for text in numeric for mark in _DRESSING.findall(text)})
    replacements = [(mark, "") for mark in filter(None, [ending, *marks])]
    if any("(" in text for text in numeric):
        replacements += [("(", "-"), (")", "")]
    bare = [re.sub(r"[^\d.,-]", "", text) for text in numeric]
    if all(map(_DECIMAL_POINT.fullmatch, bare)):
        replacements += [(",", "")] * any("," in text for text in bare)
    elif all(map(_DECIMAL_COMMA.fullmatch, bare)) and all(isinstance(value, str) for value in item.values):
        replacements += [(".", ""), (",", ".")]
    sql = item.sql if item.column.kind == "text" else f"CAST({item.sql} AS varchar)"
    literal = item.place.survey.dialect.literal
    for old, new in replacements:
        sql = f"replace({sql}, {literal(old)}, {literal(new)})"
    return sql, replacements
