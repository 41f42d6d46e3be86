"""A column of numbers: its decimal mark, its unit, and the type that keeps every digit."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from salesagent.formatting import listing
from salesagent.quoting import literal
from salesagent.warehouse.choices import DecimalMark, Undecided
from salesagent.warehouse.reading.cells import ColumnRule, one_of
from salesagent.warehouse.reading.number_spellings import (
    BODY,
    EXPONENT,
    GROUPED,
    MARKS,
    PARTS,
    SIDES,
    TO_USUAL,
    UNUSUAL,
    USUAL,
    Written,
    is_zero_dash,
    parse,
)
from salesagent.warehouse.staged_table import decimal_type

_EITHER_WAY = r"[1-9]\d{0,2}[.,]\d{3}"
_BARE = re.compile(r"-?[0-9.]*[0-9]([eE][-+]?[0-9]+)?")
_MOST_EXACT_PLACES = 9  # more come from floating point, not from a price list


class _Form(NamedTuple):
    """A type, with patterns for the parts of a number that it holds exactly."""

    type: str
    whole: str
    fraction: str
    end: str


class NumberColumn:
    """What some of a column's cells show about how its numbers are written."""

    def __init__(self, name: str, texts: Sequence[str], *, is_measure: bool) -> None:
        self.name = name
        found = {text: written for text in dict.fromkeys(texts) if (written := parse(text))}
        # A unit counts only if most cells carry it, so that "12 approx" is not taken for 12.
        units = Counter(written.unit for written in found.values())
        usual = next((unit for unit, count in units.items() if 2 * count > len(found)), "")
        self.unit = usual if usual == "%" or (is_measure and usual.isalpha() and usual not in SIDES[0]) else ""
        # Sales are credits in their own summary and debits in a customer's, so the usual side counts as positive.
        self.sides = (
            [unit for unit, _ in units.most_common() if unit] if is_measure and set(units) - {""} in SIDES else []
        )
        self.found = {text: written for text, written in found.items() if self._belongs(written, is_measure)}
        self.zeros = {text for text in set(texts) - found.keys() if is_zero_dash(text)}
        self.proven = Counter(written.marks[0] for written in self.found.values() if len(written.marks) == 1)
        self.unclear = [text for text, written in self.found.items() if re.fullmatch(_EITHER_WAY, written.body)]

    def _belongs(self, written: Written, is_measure: bool) -> bool:
        if self.unit == "%":
            return written.unit == "%" or written.body == "0"
        if written.is_money and not is_measure and written.before.rstrip("-")[-1:].isalpha():
            return not written.body.isdigit()  # R100 is a code
        return written.is_money or written.unit in ("", self.unit, *self.sides)

    def _is_negative(self, written: Written) -> bool:
        return written.is_negative != (written.unit in self.sides[1:])

    def __contains__(self, text: str) -> bool:
        return text in self.found or text in self.zeros

    @property
    def are_amounts(self) -> bool:
        return any(written.unit or not written.body.isdigit() for written in self.found.values())

    def mark_by_padding(self) -> DecimalMark | None:
        """No format writes both 950 and 1.200 unless it is grouping thousands."""
        whole = [written.body for written in self.found.values() if written.body.isdigit() and written.body != "0"]
        padded = [text for text in self.unclear if self.found[text].body.endswith("0")]
        return self._grouping(padded[0]) if padded and whole and max(map(len, whole)) < 4 else None

    def undecided(self, cell: str) -> ColumnRule:
        """It takes the mark for grouping, so that any fraction further down will not fit, and settle it."""
        rule = self.rule(cell, self._grouping(self.unclear[0]))
        message = (
            f"The column {self.name} has numbers such as {self.unclear[0]}, "
            "and nothing shows whether that mark parts thousands or decimals."
        )
        return replace(rule, problem=Undecided(message, self.name, "decimal_mark", tuple(MARKS)))

    def _grouping(self, text: str) -> DecimalMark:
        """The decimal mark, if the mark in this cell groups thousands."""
        return "point" if "," in self.found[text].body else "comma"

    def rule(self, cell: str, mark: DecimalMark, *, is_code: bool = False) -> ColumnRule:
        # Typed numbers and text ones may use different marks, which is safe while no cell could be either.
        marks = sorted(self.proven) if len(self.proven) > 1 and not self.unclear else [mark]
        form = self._form(marks, is_code)
        checks = {"BIGINT": ["abs($v) < 1000000000000000"], "DOUBLE": ["isfinite($v)"]}.get(form.type, [])
        is_unusual = any(text != text.translate(TO_USUAL) for text in self.found)
        text = f"translate({cell}, {literal(UNUSUAL)}, {literal(USUAL)})" if is_unusual else cell
        if marks == ["point"] and not self.zeros and all(map(_BARE.fullmatch, self.found)):
            sql = f"TRY_CAST({cell} AS {form.type})"
            # The cast would round. That the value spells its cell again is quicker to see than a match.
            pattern = _matches(cell, rf"-?{form.whole}(?:\.{form.fraction})?{form.end}")
            checks.append(f"(CAST($v AS VARCHAR) = {cell} OR {pattern})")
        else:
            sql = self._formatted_sql(cell, text, marks, form)
        expected = "a number" + " with a decimal comma" * (marks == ["comma"])
        currencies = self._currencies()
        return ColumnRule(
            form.type,
            sql,
            " AND ".join(checks),
            currency_sql=self._currency_sql(text),
            currency=currencies[0] if len(currencies) == 1 else "",
            expected=expected,
            unit="" if self.sides else self._unit(),
            warnings=[f"In {self.name}, amounts marked {side} were read as negative." for side in self.sides[1:]],
        )

    def _form(self, marks: Sequence[DecimalMark], is_code: bool) -> _Form:
        parts = [
            match.groups("")
            for written in self.found.values()
            if (match := next(filter(None, (PARTS[mark].fullmatch(written.body) for mark in marks)), None))
        ]
        wholes, fractions, exponents = zip(*parts or [("0", "", "")], strict=True)
        digits, places = max(len(re.sub(r"\D", "", whole)) for whole in wholes), max(map(len, fractions))
        whole = r"\d*" if any(re.match(r"0\d", whole) for whole in wholes) else r"(?:[1-9]\d*|0)?"
        if places > _MOST_EXACT_PLACES or any(exponents):
            return _Form("DOUBLE", whole, r"\d+", EXPONENT)
        # 17850.0 is an id that has been through a data frame, while 12.00 is money.
        if not "".join(fractions).strip("0") and (places <= 1 or is_code) and digits <= 15 and self.unit != "%":
            return _Form("BIGINT", whole, "0+", "")
        type_ = decimal_type(digits, places + 2 * (self.unit == "%"))
        return _Form(type_, whole, rf"\d{{1,{places}}}" if places else "0", "")

    def _formatted_sql(self, cell: str, text: str, marks: Sequence[DecimalMark], form: _Form) -> str:
        """It takes only the signs and units that were seen, in the places where they were."""
        frames = sorted(
            {(written.before, written.after, self._is_negative(written)) for written in self.found.values()}
        )
        body = f"regexp_extract({text}, {literal(BODY)})"
        cases = [(one_of(cell, self.zeros), "0")] + [(_matches(body, _EITHER_WAY), "NULL")] * (len(marks) > 1)
        for mark in marks:
            pattern = rf"(?:{GROUPED[mark]}|{form.whole})(?:[{MARKS[mark]}]{form.fraction})?{form.end}"
            bare = body
            for old, new in (("," if mark == "point" else ".", ""), ("'", ""), (" ", ""), (",", ".")):
                bare = f"replace({bare}, {literal(old)}, '{new}')"
            for is_negative in sorted({frame[2] for frame in frames}):
                ways = [f"{re.escape(a)}{pattern}{re.escape(b)}" for a, b, sign in frames if sign == is_negative]
                cases.append((_matches(text, "|".join(ways)), f"{'-' * is_negative}TRY_CAST({bare} AS {form.type})"))
        sql = f"CASE {' '.join(f'WHEN {condition} THEN {value}' for condition, value in cases)} END"
        return f"CAST({f'{sql} * 0.01' if self.unit == '%' else sql} AS {form.type})"

    def _currencies(self) -> list[str]:
        return sorted({written.unit for written in self.found.values() if written.is_money})

    def _currency_sql(self, text: str) -> str:
        if len(self._currencies()) < 2:
            return ""
        frames = sorted({(f"{w.before}#{w.after}", w.unit) for w in self.found.values() if w.is_money})
        cases = " ".join(f"WHEN {literal(frame)} THEN {literal(unit)}" for frame, unit in frames)
        return f"CASE regexp_replace({text}, {literal(BODY)}, '#') {cases} END"

    def _unit(self) -> str:
        return "percent, kept as 0.15 for 15%" if self.unit == "%" else listing(self._currencies()) or self.unit.lower()


def _matches(text: str, pattern: str) -> str:
    return f"regexp_full_match({text}, {literal(pattern)})"
