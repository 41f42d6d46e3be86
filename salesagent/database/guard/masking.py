"""Keeps hidden columns out of queries that take whole rows.

`SELECT * FROM users` is a fair read, so it is not refused. The table is swapped for a subquery of
its visible columns, and then no spelling of the outer query can reach the others.
"""

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from salesagent.database.dialect import Dialect
from salesagent.database.guard.scope import Source
from salesagent.errors import Refused


def mask_hidden_columns(text: str, tokens: list[Token], sources: list[Source], dialect: Dialect) -> str:
    exposed = [source for source in sources if _may_expose(source, tokens, dialect)]
    for source in sorted(exposed, key=lambda source: source.node.this.meta["start"], reverse=True):
        node, table = source.node, source.table
        assert table
        first = node.args.get("catalog") or node.args.get("db") or node.this
        start, end = first.meta["start"], node.this.meta["end"] + 1
        before = next((t for t in reversed(tokens) if t.start < start), None)
        if not _is_plain(node) or (before and before.token_type is TokenType.TABLE):
            raise Refused(f"{table.full_name} has hidden columns, so name the ones that you want.")
        columns = ", ".join(dialect.quote(column.name) for column in table.visible_columns)
        alias = "" if node.alias else f" AS {dialect.quote(table.name)}"
        text = f"{text[:start]}(SELECT {columns} FROM {text[start:end]}){alias}{text[end:]}"
    return text


def _may_expose(source: Source, tokens: list[Token], dialect: Dialect) -> bool:
    assert source.table
    hidden = {dialect.fold(column.name, False) for column in source.table.columns if column.hidden}
    if not hidden:
        return False
    # A hidden name anywhere in the text counts, in case the engine reads it otherwise than sqlglot.
    return source.read_whole or any(
        dialect.fold(token.text, False) in hidden
        for token, before in zip(tokens[1:], tokens, strict=False)
        if token.token_type is not TokenType.STRING or before.token_type is TokenType.DOT
    )


def _is_plain(node: exp.Expr) -> bool:
    return isinstance(node, exp.Table) and not any(node.args.get(key) for key in ("only", "sample", "indexed"))
