"""Writes a resolved expression as the query had it."""

from sqlglot import ErrorLevel, exp

from salesagent.checks.queries.model import query_of, ref_of
from salesagent.database.dialect import Dialect


def shown(node: exp.Expr, dialect: Dialect) -> str:
    """An expression for a message. Its texts are left out: one from a view could be a personal value."""

    def as_written(part: exp.Expr) -> exp.Expr:
        if isinstance(part, exp.Column) and (ref := ref_of(part)):
            return exp.Var(this=".".join(dialect.quote(name) for name in (ref.source.label, ref.name) if name))
        if isinstance(part, exp.Case):
            return exp.Var(this="CASE ... END")
        if isinstance(part, exp.Cast):
            return written_cast(part, shown(part.this, dialect))
        is_left_out = part.is_string or (isinstance(part, exp.Var) and query_of(part))
        return exp.Var(this="...") if is_left_out else part

    return node.transform(as_written).sql(dialect.grammar, unsupported_level=ErrorLevel.IGNORE)


def written_cast(cast: exp.Cast, value: str) -> exp.Expr:
    """For SQLite, sqlglot would write REAL for NUMERIC and date() for DATE, which give other values."""
    return exp.Var(this=f"CAST({value} AS {cast.to.sql()})")
