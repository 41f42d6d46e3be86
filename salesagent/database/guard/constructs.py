"""Which statements, clauses and functions a plain read may use."""

import re
from itertools import pairwise

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from salesagent.database.dialect import Dialect, words
from salesagent.errors import Refused
from salesagent.formatting import shorten
from salesagent.spelling import did_you_mean, nearest

_READ_ONLY = "salesagent only reads, so only a single SELECT is run."
_QUERY_STARTS = {TokenType.SELECT, TokenType.WITH, TokenType.VALUES, TokenType.TABLE, TokenType.L_PAREN}
_SESSION_VALUES = (exp.CurrentUser, exp.CurrentRole, exp.SessionUser, exp.CurrentSchema, exp.CurrentCatalog)

# Words that may stand before a bracket without calling anything.
_SYNTAX = words("""
    all and any array as asymmetric between both by case cast cube distinct else escape except exists extract
    filter first for from glob group groups having ilike in intersect is join lateral leading like limit
    materialized next normalize not offset on only or over overlaps overlay placing position range repeatable
    rollup row rows select sets similar some substring symmetric then to trailing trim union using values
    variadic when where zone
    bernoulli system
    bit bpchar char character dec decimal float int integer interval nchar numeric nvarchar second time
    timestamp timestamptz timetz varbit varchar varying
""")


def check_is_query(tokens: list[Token], dialect: Dialect) -> None:
    first = tokens[0]
    if first.token_type not in _QUERY_STARTS and first.token_type.name not in dialect.first_words:
        word = shorten(first.text.upper(), 40)
        advice = did_you_mean(word, ["SELECT"], cutoff=80)
        raise Refused(f"{word} is not allowed: {_READ_ONLY}{advice}")


def check_constructs(tree: exp.Expr) -> None:
    for node in tree.walk():
        if isinstance(node, exp.Into):
            raise Refused(f"SELECT INTO is not allowed, because it creates a table: {_READ_ONLY}")
        if isinstance(node, exp.Lock):
            raise Refused("FOR UPDATE and FOR SHARE are not allowed, because they lock rows. Remove the clause.")
        if isinstance(node, exp.DML | exp.DDL | exp.Command):
            raise Refused(f"{node.key.upper()} is not allowed: {_READ_ONLY}")
        if isinstance(node, exp.With) and node.args.get("udfs"):
            raise Refused("WITH FUNCTION is not allowed. Write the expression into the query.")
        if isinstance(node, exp.Placeholder | exp.Parameter):
            raise Refused("Parameters such as ?, :name and $1 are not allowed. Write the value into the SQL.")
        if isinstance(node, _SESSION_VALUES):
            raise Refused(f"{node.sql_name()} is not allowed, because it reads the session and not the data.")
        if isinstance(node, exp.ObjectIdentifier) and node.name != "OID":
            raise Refused(f"The type {node.name} is not allowed, because it looks into the system catalog.")


def check_calls(tree: exp.Expr, text: str, tokens: list[Token], dialect: Dialect) -> None:
    """Every name before a bracket is checked, so a call cannot hide where the tree shows none."""
    aliases = {alias.this.meta.get("start") for alias in tree.find_all(exp.TableAlias) if alias.this}
    calls = {call.meta.get("start") for call in tree.find_all(exp.Anonymous)}
    chained = {call.meta.get("start") for call in tree.find_all(exp.Anonymous) if call.meta.get("chained")}
    for index, (token, following) in enumerate(pairwise(tokens)):
        if following.token_type is not TokenType.L_PAREN or token.start in aliases:
            continue
        quoted = token.token_type in (TokenType.IDENTIFIER, TokenType.STRING)
        if not quoted and not re.match(r"[^\W\d]|[^\x00-\x7f]", text[token.start]):
            continue
        name = dialect.fold(token.text if quoted else token.text.split()[-1], quoted)
        if index >= 2 and tokens[index - 1].token_type is TokenType.DOT and token.start not in chained:
            schema = tokens[index - 2]
            if dialect.fold(schema.text, schema.token_type is TokenType.IDENTIFIER) != dialect.function_schema:
                name = f"{schema.text}.{name}"
        elif (name in _SYNTAX or name in dialect.syntax_words) and not quoted and token.start not in calls:
            continue
        if name not in dialect.functions and name not in dialect.table_functions:
            close = nearest(name, dialect.functions, cutoff=75)
            raise Refused(
                f"The function {shorten(name, 80)}() is not allowed: it is not one of the {dialect.title} "
                f"functions that are known only to read.{f' Did you mean {close}()?' if close else ''}"
            )
