"""A NULL operand drops rows from a sum."""

from collections.abc import Iterator

from sqlglot import exp

from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.lineage import stored_ingredients
from salesagent.checks.queries.measures import Measure
from salesagent.checks.queries.model import ref_of, refs
from salesagent.checks.queries.syntax import bare, call, call_name, is_null, value_parts
from salesagent.checks.queries.vocabulary import is_about_time, is_exchange_rate, is_per_unit, says, words_of
from salesagent.results import Finding

_CHANGED = "SELECT {nulls} FROM probed WHERE {mended} <> coalesce({value}, 0) LIMIT 1"


def null_arithmetic(inspection: Inspection) -> Iterator[Finding]:
    for measure in inspection.measures:
        if measure.adds and (finding := _check(inspection, measure)):
            yield finding


def _check(inspection: Inspection, measure: Measure) -> Finding | None:
    """Compares the value with what it would be if a NULL operand changed nothing."""
    mended = exp.Paren(this=measure.value.copy())
    operands = [found for node in value_parts(mended) for found in _operands(inspection, measure, node)]
    if not operands or len(refs(measure.value)) < 2:  # a lone column that is NULL takes nothing else with it
        return None
    operands.reverse()  # the innermost first, which is the one to name
    suspects = [operand.copy() for operand, _ in operands]
    for operand, neutral in operands:
        operand.replace(call("coalesce", operand, exp.Literal.number(neutral)))
    nulls = [is_null(suspect) for suspect in suspects]
    reply = inspection.prober.witness(measure.rows, _CHANGED, nulls=nulls, mended=mended, value=measure.value)
    if not reply:
        return None
    culprit = next((suspect for suspect, flag in zip(suspects, reply.rows[0], strict=True) if flag), None)
    if culprit is None:
        return None
    shown = inspection.show(culprit)
    return Finding(
        "null_arithmetic",
        f"{shown} is NULL in some rows, which makes their whole value NULL, so {inspection.show(measure.call)} "
        f"leaves them out. Put COALESCE around {shown} itself, with the value that NULL stands for. "
        "If those rows are not wanted, say so with IS NOT NULL.",
        reply.confirmed,
    )


def _operands(inspection: Inspection, measure: Measure, node: exp.Expr) -> list[tuple[exp.Expr, int]]:
    """Those that spoil the rest by being NULL, each with the number that would change nothing."""
    if isinstance(node, exp.Add):
        found = [(node.left, 0), (node.right, 0)]
    elif isinstance(node, exp.Sub):
        # Without a price to subtract from, or for an average, there is just no value.
        has_no_value = measure.function == "avg" or all(is_per_unit(ref.name) for ref in refs(node.left))
        found = [(node.right, 0)] if has_no_value else [(node.left, 0), (node.right, 0)]
    elif isinstance(node, exp.Mul) and refs(node.left) and refs(node.right):
        found = [(side, 1) for side in (node.left, node.right) if _is_needed_factor(measure, side)]
    else:
        return []
    return [(side, neutral) for side, neutral in found if _may_be_null(inspection, measure, side)]


def _is_needed_factor(measure: Measure, node: exp.Expr) -> bool:
    """A missing discount rate makes the discount nothing, as it should. A missing price or exchange rate does not."""
    if not (ref := ref_of(node)):
        return False
    is_price = says(ref.name, "price cost") and not says(ref.name, "discount promo sale special shipping")
    is_essential = is_price or words_of(ref.name) == ("quantity",)
    return is_exchange_rate(ref.name) or (is_essential and not measure.rows.is_optional(ref.source))


def _may_be_null(inspection: Inspection, measure: Measure, node: exp.Expr) -> bool:
    rows = measure.rows
    is_mended = isinstance(bare(node), exp.Add | exp.Sub) or call_name(bare(node)) in ("coalesce", "ifnull")
    if is_mended or not rows.among(node):
        return False
    is_unsure = inspection.prober.may_invent_nulls(rows, node)
    return not is_unsure and not any(map(is_about_time, stored_ingredients(node)))
