"""A ratio is cut to a whole number."""

from collections.abc import Iterator

from sqlglot import exp

from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.lineage import calls, ingredients, stored_ingredients
from salesagent.checks.queries.measures import group_keys
from salesagent.checks.queries.model import ref_of
from salesagent.checks.queries.syntax import (
    ancestors,
    arguments,
    bare,
    call_name,
    guards,
    is_aggregate,
    is_row_value,
    label_of,
    user_of,
    window_of,
)
from salesagent.checks.queries.vocabulary import is_about_time, is_key_name, says
from salesagent.checks.queries.wholeness import Whole, wholeness
from salesagent.results import Finding

_CUT = (
    "SELECT 1 FROM (SELECT {top} AS a, nullif({bottom}, 0) AS b FROM probed %s) AS parts "
    "WHERE abs(a / b - a * 1e0 / b) > %s LIMIT 1"
)
_WHOLE_LABELS = "whole full complete completed bucket band bin tier decade quarter floor int integer"
_FRACTION_LABELS = "rate ratio percent share avg average per growth exact fraction fractional price cost"
_PACKS = "pack carton case box pallet crate batch"


def integer_division(inspection: Inspection) -> Iterator[Finding]:
    if not inspection.dialect.grammar.TYPED_DIVISION:
        return
    divisions = [node for node in inspection.nodes if isinstance(node, exp.Div)]
    meant = [node for node in divisions if _is_meant_to_be_whole(inspection, node)]
    for node in dict.fromkeys(divisions):
        whole = wholeness(node, inspection.dialect)
        is_rounded = whole is Whole.MAYBE and inspection.dialect.rounds_quotients
        if is_rounded and _is_rounded_anyway(node):
            continue
        if whole and node not in meant and (confirmed := _is_cut(inspection, node, whole)) is not None:
            cause = "keeps only its operands' decimals" if is_rounded else "divides one integer by another"
            yield Finding(
                "integer_division",
                f"{inspection.show(node)} {cause}, so the fraction is cut off before any rounding, cast or "
                f"multiplication. Multiply the numerator by {inspection.dialect.fraction(1)} before dividing. "
                "If a whole number is wanted, say so with CAST(... AS INTEGER).",
                confirmed,
            )


def _is_cut(inspection: Inspection, node: exp.Div, whole: Whole) -> bool | None:
    """True if the data shows it, False if it is likely, and None if there is no sign of it."""
    block = inspection.block
    is_summed = any(is_aggregate(step) for step in ancestors(node))
    is_per_group = block.grouped and not is_summed and not is_row_value(node)
    rows = block.rows.without_test_of(node)
    rows = rows if is_per_group else rows.narrowed(*guards(node))
    # An amount that is rounded to cents is as good as exact.
    loss = "0.0051" if whole is Whole.MAYBE and inspection.dialect.rounds_quotients else "0.000001"
    template = _CUT % ("GROUP BY {keys}" if is_per_group else "", loss)
    reply = inspection.prober.ask(rows, template, top=node.left, bottom=node.right, keys=group_keys(block))
    if reply and not reply.sampled:
        return True if reply.rows else None
    is_of_totals = any(is_aggregate(part) or window_of(part) for part in ingredients(node))
    if reply and reply.rows:  # the total of a sample can be whole where that of all rows is not
        return True if whole is Whole.YES or not is_of_totals else None
    return False if whole is Whole.YES and (is_of_totals or not reply) else None


def _is_meant_to_be_whole(inspection: Inspection, node: exp.Div) -> bool:
    user, _ = user_of(node)
    divisor = bare(node.right)
    is_made_whole = call_name(user) in ("floor", "trunc") or (
        isinstance(user, exp.Cast) and user.to.is_type(*exp.DataType.INTEGER_TYPES)
    )
    is_rounded_to_step = isinstance(user, exp.Mul) and divisor in (bare(user.left), bare(user.right))
    is_rounded_up = isinstance(bare(node.left), exp.Add | exp.Sub) and divisor in list(bare(node.left).walk())
    has_remainder = any(isinstance(n, exp.Mod) and bare(n.right) == divisor for n in inspection.nodes)
    is_grouped_by = any(node == part for key in inspection.block.keys for part in key.walk())
    label = label_of(node)
    packing = ref_of(divisor)
    fills_packs = packing is not None and says(packing.name, _PACKS) and says(packing.name, "per size")
    is_named_whole = (fills_packs or says(label, _WHOLE_LABELS)) and not says(label, _FRACTION_LABELS)
    return (
        is_made_whole
        or is_rounded_to_step
        or (is_rounded_up and _subtracts_one(bare(node.left)))
        or has_remainder
        or is_grouped_by
        or is_named_whole
        or (divisor.is_number and _is_position(node))
    )


def _is_rounded_anyway(node: exp.Div) -> bool:
    user, _ = user_of(node)
    return user is not None and call_name(user) == "round" and all(n.name in ("0", "1") for n in arguments(user)[1:])


def _subtracts_one(node: exp.Expr) -> bool:
    return any(isinstance(part, exp.Sub) and part.right == exp.Literal.number(1) for part in node.walk())


def _is_position(node: exp.Div) -> bool:
    """Whether it works out a quarter, a part of a key or the middle row, rather than an amount."""
    columns = stored_ingredients(node.left)
    counts = calls(node.left, "count")
    is_ranked = calls(node.left, "row_number", "rank", "dense_rank")
    is_summed = calls(node.left, "sum")
    is_of_calendar = bool(columns) and all(is_about_time(ref) or is_key_name(ref.name) for ref in columns)
    is_middle = counts and bare(node.right).name == "2" and (not label_of(node) or isinstance(bare(node.left), exp.Add))
    return is_ranked or is_middle or (is_of_calendar and not counts and not is_summed)
