"""The words in which a name is refused: what, why, and what to write instead."""

from sqlglot import exp

from salesagent.database.catalog import Catalog, Table
from salesagent.database.dialect import Dialect
from salesagent.database.guard.scope import Source
from salesagent.errors import Refused
from salesagent.formatting import shorten
from salesagent.spelling import did_you_mean, nearest


def hidden(subject: str) -> Refused:
    return Refused(
        f"{subject} is hidden, as a secret or by the `hide` setting, so no query may read it. "
        "If it is harmless, list it in the `reveal` setting."
    )


def not_a_read(node: exp.Expr) -> Refused:
    return Refused(f"`{shorten(node.sql(), 60)}` is not allowed here: it is not part of a plain SELECT.")


def unknown_table(node: exp.Expr, table: Table | None, catalog: Catalog, dialect: Dialect) -> Refused:
    name = shorten(".".join(part.name for part in node.parts), 140)  # type: ignore[attr-defined]
    if table:
        return hidden(f"The table {name}")
    choices = [dialect.quote_table(table) for table in catalog.visible_tables]
    elsewhere = [choice for choice in choices if choice.endswith(f".{dialect.quote(node.name)}")]
    advice = f" Did you mean {elsewhere[0]}?" if elsewhere else did_you_mean(name, choices)
    return Refused(
        f"The table {name} is not allowed: it is not one of the tables and views that this login can read, "
        f"and system catalogs are closed.{advice}"
    )


def unknown_alias(alias: exp.Expr, sources: list[Source]) -> Refused:
    names = ", ".join(dict.fromkeys(source.alias for source in sources if source.alias)) or "nothing"
    return Refused(f"No table is called {shorten(alias.name, 80)} in this part of the query. FROM has: {names}.")


def unknown_column(identifier: exp.Expr, sources: list[Source], dialect: Dialect) -> Refused:
    tables = ", ".join(dict.fromkeys(s.table.full_name if s.table else s.alias or "a subquery" for s in sources))
    name = shorten(identifier.name, 80)
    advice = did_you_mean(name, map(dialect.quote, _column_names(sources)))
    if not advice and identifier.args.get("quoted"):
        advice = " Text values take single quotes."
    return Refused(f"There is no column {name} in {shorten(tables, 200) or 'this query'}.{advice}")


def unknown_member(member: exp.Expr) -> Refused:
    return Refused(
        f"`.{shorten(member.sql(), 80)}` is not allowed: it names no known column, and could call a function."
    )


def is_meant_as_text(node: exp.Column, sources: list[Source]) -> bool:
    """Whether an unknown "name" stands where people write a value, and is no misspelt column."""
    parent, first = node.parent, node.arg_key == "this"
    if isinstance(parent, exp.Anonymous):
        as_value = node.index != 0 or node.name.startswith("%") or node.name == "now"
    else:
        as_value = isinstance(parent, exp.DPipe) or (
            isinstance(parent, exp.Predicate | exp.If | exp.Case) and not first
        )
    return as_value and node.this.quoted and not nearest(node.name, _column_names(sources), cutoff=85)


def _column_names(sources: list[Source]) -> list[str]:
    names: list[str] = []
    for source in sources:
        if source.table:
            names += [column.name for column in source.table.visible_columns]
        else:
            names += [item.name for item in source.fields if item.name]
    return names
