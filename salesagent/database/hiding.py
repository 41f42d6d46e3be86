"""Decides which tables and columns no query may read."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from sqlglot import exp
from sqlglot.errors import SqlglotError

from salesagent.database.catalog import Catalog, Column, Table
from salesagent.database.dialect import Dialect
from salesagent.database.guard.names import Resolver
from salesagent.database.guard.parsing import parse
from salesagent.database.guard.scope import Origins
from salesagent.database.sensitive import is_secret_name
from salesagent.errors import Refused


def apply_hiding(catalog: Catalog, dialect: Dialect, hide: Sequence[str], reveal: Sequence[str]) -> None:
    """Hide secrets, what `hide` names, and whatever a view makes of them. `reveal` overrules all three."""
    shown = matching(catalog, reveal)
    withheld = matching(catalog, hide) | {
        column
        for table in catalog.tables
        for column in table.columns
        if column.kind not in ("date", "boolean")
        and any(is_secret_name(name, table.name) for name in (column.name, *_members(column)))
    }
    withheld -= shown
    lineage: dict[Table, list[Origins]] = {}
    while found := _derived(catalog, dialect, withheld, lineage) - withheld - shown:  # views of views
        withheld |= found
    for table in catalog.tables:
        for column in table.columns:
            column.hidden = column in withheld or not column.readable
        table.hidden = not table.visible_columns


def matching(catalog: Catalog, patterns: Sequence[str]) -> set[Column]:
    """The columns that patterns such as `table`, `table.column`, `column` or `schema.*` name, in any case."""
    # Brackets are letters here: a name may hold them.
    wanted = [pattern.casefold().replace('"', "").replace("[", "[[]") for pattern in patterns]
    return {
        column
        for table in (catalog.tables if wanted else ())
        for column in table.columns
        if any(fnmatchcase(name.casefold(), pattern) for name in _names(table, column) for pattern in wanted)
    }


def _members(column: Column) -> list[str]:
    """The names of a struct's fields, at any depth."""
    found = re.findall(r"""[(,] ?(?:"([^"]+)"|([^\s"(),]+)) """, column.type) if column.kind == "other" else []
    return [quoted or plain for quoted, plain in found]


def _names(table: Table, column: Column) -> list[str]:
    tables = [table.name, f"{table.schema}.{table.name}"]
    return [column.name, *tables, *(f"{name}.{column.name}" for name in tables)]


def _derived(
    catalog: Catalog, dialect: Dialect, withheld: set[Column], lineage: dict[Table, list[Origins]]
) -> set[Column]:
    """The columns of views and partitions that show the values of withheld ones."""
    holders = [table for table in catalog.tables if not withheld.isdisjoint(table.columns)]
    found: set[Column] = set()
    for table in catalog.tables:
        if table.parent in holders:
            names = {column.name for column in table.parent.columns if column in withheld}
            found |= {column for column in table.columns if column.name in names}
        if table.definition and any(_mentions(table, holder) for holder in holders):
            if table not in lineage:
                lineage[table] = _lineage(table, catalog, dialect)
            pairs = zip(table.columns, lineage[table], strict=True)
            found |= {column for column, origins in pairs if origins & withheld}
    return found


def _mentions(view: Table, table: Table) -> bool:
    assert view.definition
    # Up to a quote mark, which the definition would double.
    return table is not view and re.split(r"""['"`]""", table.name)[0].casefold() in view.definition.casefold()


def _shows_all(view: Table, tree: exp.Expr, catalog: Catalog, dialect: Dialect) -> bool:
    """Whether a view's text says where each of its columns comes from."""
    calls = {call.name.lower() for call in tree.find_all(exp.Anonymous)}
    bare_names = [table.name for table in tree.find_all(exp.Table) if not table.db]
    return (
        not dialect.makes_own_columns(tree)
        and calls.isdisjoint(catalog.macros)
        and not any(catalog.shadows(view, name) for name in bare_names)
    )


def _lineage(view: Table, catalog: Catalog, dialect: Dialect) -> list[Origins]:
    """The stored columns behind each column of a view. If that is unclear, all of every table it names."""
    assert view.definition
    try:
        tokens = dialect.grammar.tokenize(view.definition)
        if tokens[0].text.upper() == "CREATE":
            tokens = tokens[next(n for n, token in enumerate(tokens) if token.token_type.name == "ALIAS") + 1 :]
        tree = parse(view.definition, tokens, dialect)
        fields = Resolver(dialect, catalog, see_hidden=True).resolve(tree)
        if len(fields) == len(view.columns) and _shows_all(view, tree, catalog, dialect):
            return [field.origins for field in fields]
    except (SqlglotError, Refused, RecursionError):
        pass
    named = frozenset(c for table in catalog.tables if _mentions(view, table) for c in table.columns)
    return [named] * len(view.columns)
