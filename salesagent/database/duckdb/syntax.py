"""The parts of DuckDB's SQL that no other engine has."""

import re

from sqlglot import exp

from salesagent.database.catalog import Catalog
from salesagent.database.dialect import Dialect, words
from salesagent.database.guard.stars import is_plain_star
from salesagent.errors import Refused

_BUILT_IN_PLACES = {"information_schema", "main", "memory", "pg_catalog", "system", "temp"}
_SYNONYMS = {"count_star": "count", "favg": "avg", "mean": "avg", "fsum": "sum", "kahan_sum": "sum", "sumkahan": "sum"}
# Allowed as syntax. No built-in function would stand before a macro of such a name.
_KEYWORDS = words(
    "all any array coalesce columns date grouping grouping_id ifnull percentile_cont percentile_disc some try unpack"
)
_HOLD_NAMES = (exp.Column, exp.ColumnDef, exp.DataType, exp.Join, exp.Table, exp.TableAlias)
_NAME_PLACES = {(exp.Dot, "expression"), (exp.PropertyEQ, "this"), (exp.Comprehension, "expression")}
# A width that is huge, or that comes from an argument.
_WIDE_FORMAT = re.compile(r"\{[^}]*(\d{4}|\{)|%[-+ #,.'$_\d]*(\d{4}|\*)")


def unchained(tree: exp.Expr) -> exp.Expr:
    """`name.lower()` as `lower(name)`."""
    for dot in reversed(list(tree.find_all(exp.Dot))):
        if isinstance(call := dot.expression, exp.Anonymous):
            call.meta["chained"] = True
            call.set("expressions", [dot.this, *call.expressions])
            dot.replace(call)
            for name in list(call.expressions[0].find_all(exp.Identifier)):
                if _is_value(name):
                    _make_column(name)
    return tree


def in_common_form(tree: exp.Expr) -> exp.Expr:
    for select in tree.find_all(exp.Select):
        first = select.args["from_"].this if select.args.get("from_") else None
        if first and first.args.get("joins"):  # sqlglot hangs them here when FROM comes first
            select.set("joins", [*first.args.pop("joins"), *(select.args.get("joins") or [])])
    for call in tree.find_all(exp.Anonymous):
        if name := _SYNONYMS.get(call.name.lower()):
            call.meta["written"] = call.name
            call.set("this", name)
    return tree


def _is_value(name: exp.Identifier) -> bool:
    """Before a chained call, sqlglot leaves columns as bare names."""
    parent, step = name.parent, name.find_ancestor(exp.Lambda)
    if isinstance(parent, _HOLD_NAMES) or name.arg_key == "alias" or (type(parent), name.arg_key) in _NAME_PLACES:
        return False
    while step and name.name.lower() not in [parameter.name.lower() for parameter in step.expressions]:
        step = step.find_ancestor(exp.Lambda)
    return step is None


def _make_column(first: exp.Expr) -> None:
    parts, node = [first], first
    while isinstance(dot := node.parent, exp.Dot) and isinstance(dot.expression, exp.Identifier) and len(parts) < 4:
        parts.append(dot.expression)
        node = dot
    keys = ("this", "table", "db", "catalog")
    node.replace(exp.Column(**{key: part.copy() for key, part in zip(keys, reversed(parts), strict=False)}))


def makes_own_columns(tree: exp.Expr, dialect: Dialect) -> bool:
    tables = {node.alias_or_name.lower() for node in tree.find_all(exp.Table, exp.Subquery)}

    def is_open(node: exp.Expr) -> bool:
        match node:
            case exp.Pivot() | exp.PositionalColumn() | exp.Comprehension() | exp.Unnest():
                return True
            case exp.Anonymous() if isinstance(node.parent, exp.Table):
                return node.name.lower() not in dialect.table_functions  # as in a view, which may call any
            case exp.Anonymous():
                return node.name.lower() in ("columns", "unnest")
            case exp.Star():
                user = node.parent
                is_of_table = isinstance(user, exp.Column) and user.table.lower() in tables and not user.db
                is_counted = isinstance(user, exp.Anonymous) and user.name.lower() == "count"
                is_listed = isinstance(user.parent if user and is_of_table else user, exp.Select)
                return not is_counted and not (is_listed and is_plain_star(node))
            case exp.JSONExtract() if isinstance(node.parent, exp.Anonymous) and node.index:
                return True  # perhaps the old `x -> ...` lambda, for which DuckDB gives the new spelling
            case exp.Join():
                return node.kind in ("SEMI", "ANTI")
        return bool(node.args.get("by_name"))

    return any(map(is_open, tree.walk()))


def check_calls(tree: exp.Expr, catalog: Catalog) -> None:
    places = {*_BUILT_IN_PLACES, catalog.name}
    for call in tree.find_all(exp.Anonymous):
        name, first = call.meta.get("written", call.name).lower(), next(iter(call.expressions), None)
        is_chained = call.meta.get("chained")
        # A plain call reaches the built-in function, but `x.f()` looks in the schema x first.
        if name in catalog.macros and (is_chained or name in _KEYWORDS):
            raise Refused(f"{name}() could call this file's own macro here, so it is not allowed.")
        if is_chained and isinstance(first, exp.Column) and first.name.lower() in places:
            raise Refused(f"{first.name}.{name}() could name a schema. Write it as {name}(...).")
        # DuckDB's memory limit does not cover what these two make.
        if name in ("format", "printf") and not (first and first.is_string and not _WIDE_FORMAT.search(first.name)):
            raise Refused(f"{name}() needs its format written out in quotes, with widths below 1,000.")
