"""What EXCLUDE, REPLACE and RENAME make of a `*`."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from sqlglot import exp

from salesagent.database.dialect import Dialect

T = TypeVar("T")


def apply_star(
    columns: Sequence[tuple[str, T]], star: exp.Expr, dialect: Dialect, value_of: Callable[[exp.Expr], T]
) -> list[tuple[str, T]]:
    """A star that is not plain leaves the columns as they are."""
    if not is_plain_star(star):
        return list(columns)
    excluded = {dialect.name(column.this) for column in star.args.get("except_") or []}
    values = {dialect.name(item.args["alias"]): value_of(item.this) for item in star.args.get("replace") or []}
    names = {dialect.name(item.this.this): dialect.name(item.args["alias"]) for item in star.args.get("rename") or []}
    return [(names.get(name, name), values.get(name, value)) for name, value in columns if name not in excluded]


def is_plain_star(star: exp.Expr) -> bool:
    """Whether it changes columns by their bare names, and not those of one table only."""
    named = [*(star.args.get("except_") or []), *(item.alias and item.this for item in star.args.get("rename") or [])]
    are_bare = all(isinstance(column, exp.Column) and not column.table for column in named)
    return are_bare and not star.args.get("ilike") and all(item.alias for item in star.args.get("replace") or [])
