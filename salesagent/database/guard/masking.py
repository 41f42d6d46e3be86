"""Keeps hidden columns out of queries that take whole rows.

`SELECT * FROM users` is a fair read, so it is not refused. The table is swapped for a subquery of
its visible columns, and then no spelling of the outer query can reach the others.
"""

from collections.abc import Iterator
from itertools import pairwise

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from salesagent.database.dialect import Dialect
from salesagent.database.guard.scope import Source
from salesagent.errors import Refused

Edit = tuple[int, int, str]


def mask_hidden_columns(text: str, tokens: list[Token], tree: exp.Expr, sources: list[Source], dialect: Dialect) -> str:
    exposed = [source for source in sources if _may_expose(source, tokens, dialect)]
    edits = [_subquery(source, text, tokens, dialect) for source in exposed]
    edits += _schemas_of_columns(tree, exposed, dialect) if exposed else []
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def _subquery(source: Source, text: str, tokens: list[Token], dialect: Dialect) -> Edit:
    node, table = source.node, source.table
    assert table
    first = node.args.get("catalog") or node.args.get("db") or node.this
    start, end = first.meta["start"], node.this.meta["end"] + 1
    before = next((t for t in reversed(tokens) if t.start < start), None)
    if not _is_plain(node, dialect) or (before and before.token_type is TokenType.TABLE):
        raise Refused(f"{table.full_name} may have hidden columns, so name the ones that you want, in a plain SELECT.")
    columns = [dialect.quote(column.name) for column in table.visible_columns]
    if dialect.always_masks and table.has_rowid and not source.read_whole:
        columns += [name for name in dialect.implicit_columns if any(t.text.lower() == name for t in tokens)]
    alias = "" if node.alias else f" AS {dialect.quote(table.name)}"
    return start, end, f"(SELECT {', '.join(columns)} FROM {text[start:end]}){alias}"


def _schemas_of_columns(tree: exp.Expr, exposed: list[Source], dialect: Dialect) -> Iterator[Edit]:
    """A subquery is in no schema, so `sales.users.id` must become `users.id`."""
    masked = {(dialect.fold(s.table.schema, True), s.alias) for s in exposed if s.table and not s.node.alias}
    for column in tree.find_all(exp.Column):
        for schema, table in pairwise(column.parts[:-1]):
            if (dialect.name(schema), dialect.name(table)) in masked:
                yield column.parts[0].meta["start"], table.meta["start"], ""
                break


def _may_expose(source: Source, tokens: list[Token], dialect: Dialect) -> bool:
    assert source.table
    hidden = {dialect.fold(column.name, False) for column in source.table.columns if column.hidden}
    if not hidden or dialect.always_masks:
        return bool(hidden) or (dialect.catalog_may_lag and source.read_whole)
    # A hidden name anywhere in the text counts, in case the engine reads it otherwise than sqlglot.
    return source.read_whole or any(
        dialect.fold(token.text, False) in hidden
        for token, before in zip(tokens[1:], tokens, strict=False)
        if token.token_type is not TokenType.STRING or before.token_type is TokenType.DOT
    )


def _is_plain(node: exp.Expr, dialect: Dialect) -> bool:
    clauses = ("only", "indexed", "version", "when", *(() if dialect.always_masks else ("sample",)))
    return isinstance(node, exp.Table) and not any(map(node.args.get, clauses))
