"""Amounts that are stored as text are summed, sorted or compared wrongly."""

import re
from collections.abc import Iterator
from typing import Any

from sqlglot import exp

from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.model import Ref, Rows
from salesagent.checks.queries.stored_text import TextUse, first_values, is_misordered, text_uses, varied_values
from salesagent.checks.queries.syntax import RANGES, SUMS, ancestors, bare, call_name
from salesagent.checks.queries.vocabulary import is_key_name, may_quote, says
from salesagent.results import Finding

_MARK = r"(?:[A-Z]{3}|[A-Z]{0,2}[^\w\s.,()/:#+-]|kr\.?)?"
_AMOUNT = re.compile(rf"\s*[(+-]?\s*{_MARK}\s*[(-]?(?P<digits>\d[\d.,'\s]*|\.\d+){_MARK}\s*[)-]?\s*")
_LEADING_NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)")
_HAS_DECIMAL_COMMA = re.compile(r",\d\d?(?![\d,.])|\.\d{3},")
_AMOUNTS_AT_LEAST = 0.7  # of a column's values; the rest may be blanks such as N/A


def text_as_number(inspection: Inspection) -> Iterator[Finding]:
    yield from _text_against_number(inspection)
    reported: set[Ref] = set()
    for use in text_uses(inspection):
        is_used_as_number = _is_converted(use) or use.is_sorted or isinstance(use.user, RANGES)
        if not is_used_as_number or use.column in reported or not _holds_amounts(inspection, use):
            continue
        if fault := _fault(inspection, use):
            reported.add(use.column)
            effect, example = fault
            like = f" such as '{example}'" if may_quote(use.column, example) else ""
            yield Finding(
                "text_as_number",
                f"{use.column.title} holds numbers as text{like}, {effect}. Remove every currency sign and thousands "
                "separator with replace(), make the decimal mark a point, and then CAST it to a number.",
            )


def _text_against_number(inspection: Inspection) -> Iterator[Finding]:
    """A loosely typed engine compares what a function returns as it is, and takes no text for equal to a number."""
    for node in inspection.nodes if inspection.dialect.loosely_typed else []:
        if isinstance(node, (*RANGES, exp.EQ, exp.NEQ, exp.In)):
            sides = [bare(side) for side in node.iter_expressions()]
            text = next((side for side in sides if call_name(side) in ("strftime", "substr", "substring")), None)
            if text and any(side.is_number for side in sides):
                yield Finding(
                    "text_as_number",
                    f"{inspection.show(text)} gives text, and is compared with a number, so the outcome is the same "
                    "for every row. CAST it to an integer, or put the number in quotes.",
                )


def _is_converted(use: TextUse) -> bool:
    if isinstance(use.user, exp.Cast):
        return use.user.to.is_type(*exp.DataType.NUMERIC_TYPES) and not use.user.to.is_type("money")
    is_arithmetic = isinstance(use.user, exp.Add | exp.Sub | exp.Mul | exp.Div | exp.Neg)
    return is_arithmetic or call_name(use.user) in SUMS | {"round", "abs"}


def _holds_amounts(inspection: Inspection, use: TextUse) -> bool:
    column = use.column
    assert column.stored
    if is_key_name(column.name) or says(column.name, "name sku version date") or column.stored.kind == "date":
        return False
    if column.stored.kind != "text":
        return _has_stray_text(inspection, column)
    values = first_values(inspection, column)
    return bool(values) and sum(bool(_AMOUNT.fullmatch(text)) for text in values) >= _AMOUNTS_AT_LEAST * len(values)


def _has_stray_text(inspection: Inspection, column: Ref) -> bool:
    """In a column of numbers. One probe serves all that the query reads of the table: text sorts after numbers."""
    source = column.source
    read = [Ref(source, n) for n in sorted(source.used) if n >= 0 and source.columns[n].kind != "text"]
    tests = [exp.GTE(this=exp.Max(this=ref.node()), expression=exp.Literal.string("")) for ref in read]
    reply = inspection.prober.ask(Rows.of(source), "SELECT {tests} FROM probed", tests=tests)
    return reply is not None and bool(reply.rows[0][read.index(column)])


def _fault(inspection: Inspection, use: TextUse) -> tuple[str, Any] | None:
    """What goes wrong, and a value that shows it."""
    bounds = [_amount(bound.name if bound.is_string else bound.sql(), False) for bound in use.bounds]
    is_against_numbers = bool(bounds) and None not in bounds
    rows = varied_values(inspection, use, use.user if is_against_numbers else use.value)
    has_decimal_comma = any(_HAS_DECIMAL_COMMA.search(str(raw)) for raw, _ in rows)
    meant = ((raw, seen, _amount(str(raw), has_decimal_comma)) for raw, seen in rows if seen is not None)
    known = [(raw, seen, amount) for raw, seen, amount in meant if amount is not None]
    if _is_converted(use):
        effect = "and as it is read here some of them lose digits or count as 0"
        wrong = [raw for raw, seen, amount in known if _is_misread(use, seen, amount)]
        if any(call_name(step) == "avg" for step in ancestors(use.raw)):  # a blank lowers it, but not a sum
            wrong += [raw for raw, seen in rows if isinstance(seen, str) and not any(map(str.isdigit, seen))]
    elif is_against_numbers:
        effect = "and they are compared as text"
        wrong = [raw for raw, seen, amount in known if bool(seen) != use.passes(amount, bounds)]
    else:
        effect = "and they are put in alphabetical order, in which 9 comes after 10"
        wrong = [raw for raw, _, _ in known] if is_misordered([(seen, amount) for _, seen, amount in known]) else []
    return (effect, wrong[-1]) if wrong else None


def _is_misread(use: TextUse, seen: Any, amount: float) -> bool:
    if not isinstance(seen, str):
        return False
    leading = _LEADING_NUMBER.match(seen)
    is_clean = leading is not None and leading.end() == len(seen.rstrip())
    takes_a_part = any(call_name(node) in ("substr", "substring") for node in use.value.walk())
    read = float(leading[0]) if leading else 0.0
    if is_clean:  # the query may see to the sign elsewhere
        return not takes_a_part and abs(read) != abs(amount)
    return read != amount


def _amount(text: str, has_decimal_comma: bool) -> float | None:
    if not (match := _AMOUNT.fullmatch(text)):
        return None
    digits = re.sub(r"[^\d,]" if has_decimal_comma else r"[^\d.]", "", match["digits"]).replace(",", ".")
    sign = -1 if "-" in text or "(" in text else 1
    return sign * float(digits) if digits.count(".") <= 1 else None
