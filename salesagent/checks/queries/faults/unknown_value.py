"""A filter names a value that the column lacks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from salesagent.checks.queries.indexes import is_seek
from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.lineage import origin
from salesagent.checks.queries.model import Ref, Rows, ref_of, refs
from salesagent.checks.queries.syntax import (
    ancestors,
    arguments,
    bare,
    call,
    call_name,
    enclosed,
    flag,
    user_of,
)
from salesagent.checks.queries.vocabulary import is_about_time, may_quote
from salesagent.database.sensitive import is_personal_name
from salesagent.results import Finding
from salesagent.spelling import is_misspelling, nearest, singular_key

_FEW_VALUES = 25  # as many as a message lists
_CATEGORY_VALUES = 50  # a sample that has no more than this has likely met them all
_MOST_VALUES = 3_000
_MOST_LISTED = 40
_TIDYING = ("lower", "upper", "trim", "ltrim", "rtrim", "btrim")


@dataclass
class _Wanted:
    """A text that the query looks for."""

    text: str
    test: exp.Expr  # over the stored column
    excludes: bool
    is_mapped: bool  # in one of several arms of a CASE


def unknown_value(inspection: Inspection) -> Iterator[Finding]:
    filters: dict[exp.Expr, dict[str, _Wanted]] = {}
    for node in inspection.nodes:
        for side, literal in _comparisons(node):
            is_its_own = literal.is_string and not literal.meta.get("in_view")
            if is_its_own and any(map(str.isalnum, literal.name)) and (value := _over_stored_text(side, literal.name)):
                kind = type(node) if isinstance(node, exp.Like | exp.ILike) else exp.EQ
                test = kind(this=enclosed(value), expression=literal.copy())
                item = _Wanted(literal.name, test, _excludes(node), _is_mapped(literal))
                filters.setdefault(value, {}).setdefault(literal.name, item)
    for value, wanted in filters.items():
        yield from _check(inspection, value, list(wanted.values())[:_MOST_LISTED])


def _comparisons(node: exp.Expr) -> list[tuple[exp.Expr, exp.Expr]]:
    if isinstance(node, exp.EQ | exp.NEQ | exp.NullSafeEQ | exp.NullSafeNEQ):
        return [(node.left, bare(node.right)), (node.right, bare(node.left))]
    if isinstance(node, exp.Like | exp.ILike) and not isinstance(node.parent, exp.Escape):
        return [(node.left, node.right)]
    if isinstance(node, exp.In):
        return [(node.this, item) for item in node.expressions]
    if isinstance(node, exp.Case) and node.this:
        return [(node.this, arm.this) for arm in node.args["ifs"]]
    return []


def _over_stored_text(node: exp.Expr, wanted: str) -> exp.Expr | None:
    """The same value from the stored column, if it is one of text that is at most tidied up."""
    node = bare(node)
    if call_name(node) in _TIDYING or isinstance(node, exp.Collate):
        copy = node.copy()
        operand = arguments(copy)[0]
        inner = _over_stored_text(operand, wanted)
        return copy if inner and operand.replace(inner) else None
    if call_name(node) in ("coalesce", "ifnull"):
        first, *defaults = node.expressions
        may_be_default = any(not item.is_string or item.name.lower() == wanted.lower() for item in defaults)
        return None if may_be_default else _over_stored_text(first, wanted)
    ref = origin(node)
    return ref.node() if ref and ref.stored and ref.stored.kind == "text" else None


def _excludes(node: exp.Expr) -> bool:
    is_negated = isinstance(user_of(node)[0], exp.Not) or bool(node.args.get("negate"))
    return isinstance(node, exp.NEQ | exp.NullSafeNEQ) != is_negated


def _check(inspection: Inspection, value: exp.Expr, wanted: list[_Wanted]) -> Iterator[Finding]:
    ref = refs(value)[0]
    rows = Rows.of(ref.source)
    hits = [call("max", flag(item.test)) for item in wanted]
    reply = inspection.prober.ask(rows, "SELECT count(*), {hits} FROM probed", hits=hits)
    if not reply or not reply.rows[0][0]:
        return
    missing = [item for item, hit in zip(wanted, reply.rows[0][1:], strict=True) if not hit]
    found = {item.text for item in wanted} - {item.text for item in missing}
    stored = _stored_values(inspection, ref, value) if missing else []
    for item in missing:
        is_absent = _is_absent(inspection, ref, item) if reply.sampled else True
        close = next((text for text in stored if _was_meant(item.text, text)), None)
        # Lists often name more than there is, to be safe: both spellings, or statuses that never occurred.
        is_precaution = close in found or (not close and bool(found) and (item.excludes or item.is_mapped))
        if is_absent is False or is_precaution or _is_empty_period(ref, item.text, stored):
            continue
        is_empty = not item.excludes and inspection.found_nothing
        is_category = 0 < len(stored) <= _CATEGORY_VALUES
        # Where only a sample lacks the value, it takes two signs of three.
        if is_absent or bool(close) + is_category + is_empty >= 2:
            # With nothing like it in the column, "none" may be the true answer.
            confirmed = bool(close) and (bool(is_absent) or (is_category and is_empty))
            yield Finding("unknown_value", _message(ref, item, close, stored, bool(is_absent)), confirmed)


def _is_empty_period(ref: Ref, text: str, stored: list[str]) -> bool:
    """A period that is written like the others and has no rows is an answer, and no misspelling."""
    if not is_about_time(ref) or not any(map(str.isdigit, text)):
        return False
    return "%" in text or re.sub(r"\d", "0", text) in {re.sub(r"\d", "0", value) for value in stored}


def _is_mapped(literal: exp.Expr) -> bool:
    return any(isinstance(step, exp.Case) and len(step.args["ifs"]) > 1 for step in ancestors(literal))


def _stored_values(inspection: Inspection, ref: Ref, value: exp.Expr) -> list[str]:
    if is_personal_name(ref.name):  # a probe's rows are kept on disk
        return []
    template = (
        f"SELECT DISTINCT {{value}} FROM probed WHERE length(CAST({{value}} AS varchar)) < 100 LIMIT {_MOST_VALUES}"
    )
    reply = inspection.prober.ask(Rows.of(ref.source), template, value=value)
    return sorted(str(row[0]) for row in reply.rows) if reply else []


def _is_absent(inspection: Inspection, ref: Ref, item: _Wanted) -> bool | None:
    """For a large table. None if only a full scan could tell."""
    if not ref_of(item.test.this) or not is_seek(item.test, ref.source):
        return None
    reply = inspection.prober.ask(Rows.of(ref.source).narrowed(item.test), "SELECT 1 FROM probed LIMIT 1")
    return not reply.rows if reply else None


def _was_meant(text: str, stored: str) -> bool:
    is_in_pattern = "%" in text and singular_key(text) in singular_key(stored)
    return is_in_pattern or is_misspelling(text, stored)


def _message(ref: Ref, item: _Wanted, close: str | None, stored: list[str], is_absent: bool) -> str:
    quotable = stored if all(may_quote(ref, text) for text in stored) else []
    named = f"'{item.text}'" if may_quote(ref, item.text) else "the given text"
    where = "No row" if is_absent else "No row in a sample"
    effect = "excludes" if item.excludes else "matches"
    message = f"{where} of {ref.source.title} has {named} in {ref.name}, so that filter {effect} nothing."
    if (near := close or nearest(item.text, quotable, cutoff=45)) and may_quote(ref, near):
        message += f" The nearest value is '{near}'."
    if 0 < len(quotable) <= _FEW_VALUES:
        message += f" Its values are {', '.join(map(repr, quotable))}."
    return f"{message} Use the value as it is stored{'' if close else ', unless there truly are none'}."
