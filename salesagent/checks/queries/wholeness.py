"""Whether the engine takes a value for a whole number."""

from enum import IntEnum

from sqlglot import exp

from salesagent.checks.queries.lineage import calls, definitions, stored_ingredients
from salesagent.checks.queries.model import ref_of
from salesagent.checks.queries.syntax import (
    arguments,
    bare,
    branches,
    call_name,
)
from salesagent.database.dialect import Dialect, words

_COUNTS = words("count length char_length instr strpos row_number rank dense_rank ntile unixepoch strftime")
_KEEP_TYPE = words("sum min max abs coalesce ifnull nullif greatest least mod")
_KEEP_FIRST_TYPE = words("lag lead first_value last_value")


class Whole(IntEnum):
    NO = 0
    MAYBE = 1  # SQLite keeps 12.00 as the integer 12 in a NUMERIC column, and reads the text '12' as one
    YES = 2


def wholeness(node: exp.Expr, dialect: Dialect) -> Whole:
    if "whole" not in node.meta:  # kept, since a chain of subqueries may reach a column in very many ways
        node.meta["whole"] = _work_out_wholeness(node, dialect)
    return Whole(node.meta["whole"])


def _work_out_wholeness(node: exp.Expr, dialect: Dialect) -> Whole:
    node, name = bare(node), call_name(bare(node))
    loose = Whole.MAYBE if dialect.loosely_typed else Whole.NO
    if (ref := ref_of(node)) and ref.stored:
        return _of_type(ref.stored.type, dialect)
    if isinstance(node, exp.Literal):
        is_decimal = dialect.rounds_quotients and node.is_number and "e" not in node.name.lower()
        return Whole.YES if node.is_int else Whole.MAYBE if is_decimal else Whole.NO
    if isinstance(node, exp.Cast):
        return _of_type(node.to.sql(), dialect)
    if name in _COUNTS or isinstance(node, exp.Predicate | exp.Null):
        return Whole.YES
    if name in ("replace", "substr", "substring", "trim"):
        return loose
    if isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Div | exp.Mod):
        parts = [node.left, node.right]
    elif isinstance(node, exp.Neg | exp.Window | exp.Filter):
        parts = [node.this]
    elif name in _KEEP_TYPE | _KEEP_FIRST_TYPE:
        parts = arguments(node)[: 1 if name in _KEEP_FIRST_TYPE | {"nullif"} else None]
    elif isinstance(node, exp.Distinct):
        parts = node.expressions
    else:
        parts = [value for _, value in branches(node)] or definitions(node)
    whole = min((wholeness(part, dialect) for part in parts), default=Whole.NO)
    # PostgreSQL sums bigints as numeric, so only the data can tell.
    may_widen = name == "sum" and not (dialect.loosely_typed or dialect.rounds_quotients)
    return min(whole, Whole.MAYBE) if may_widen and _has_bigint(node) else whole


def _has_bigint(total: exp.Expr) -> bool:
    is_of_totals = calls(arguments(total)[0], "sum", "count")
    return is_of_totals or any(ref.stored and ref.stored.type == "bigint" for ref in stored_ingredients(total))


def _of_type(type_name: str, dialect: Dialect) -> Whole:
    name = type_name.lower()
    if "int" in name and name not in ("interval", "point"):
        return Whole.YES
    is_float = any(word in name for word in ("real", "floa", "doub"))
    is_decimal = dialect.rounds_quotients and name.startswith("decimal")
    return Whole.MAYBE if is_decimal or (dialect.loosely_typed and not is_float) else Whole.NO
