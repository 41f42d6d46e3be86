"""Follows a value back to the stored column that it comes from."""

from collections.abc import Iterator

from sqlglot import exp

from salesagent.checks.queries.model import ROW_NUMBER, Ref, query_of, ref_of
from salesagent.checks.queries.syntax import EXTREMES, arguments, bare, call_name, value_parts


def definitions(node: exp.Expr) -> list[exp.Expr]:
    """What a subquery puts in this column or gives as this value: one expression for each of its SELECTs."""
    if (ref := ref_of(node)) and ref.source.query and ref.position != ROW_NUMBER:
        return [block.outputs[ref.position] for block in ref.source.query.blocks]
    return [block.outputs[0] for block in query.blocks] if (query := query_of(node)) else []


def origin(node: exp.Expr) -> Ref | None:
    """The stored column whose values this passes on unchanged."""
    node = bare(node)
    if call_name(node) in EXTREMES:
        return origin(arguments(node)[0])
    if len(inner := definitions(node)) == 1:
        return origin(inner[0])
    ref = ref_of(node)
    return ref if ref and ref.stored else None


def ingredients(node: exp.Expr) -> Iterator[exp.Expr]:
    """All that a value is worked out from, through subqueries."""
    pending, seen = [node], set()
    while pending:
        for part in value_parts(pending.pop()):
            yield part
            if isinstance(part, exp.Column | exp.Var) and part not in seen:
                seen.add(part)
                pending += definitions(part)


def calls(node: exp.Expr, *functions: str) -> bool:
    """Whether one of these functions goes into the value."""
    return any(call_name(part) in functions for part in ingredients(node))


def stored_ingredients(node: exp.Expr) -> list[Ref]:
    found = (ref_of(part) for part in ingredients(node) if isinstance(part, exp.Column))
    return list(dict.fromkeys(ref for ref in found if ref and ref.stored))
