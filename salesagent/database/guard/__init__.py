"""The first read-only layer: exactly one SELECT, over allowed functions, tables and columns."""

import logging

from salesagent.database.catalog import Catalog
from salesagent.database.dialect import Dialect
from salesagent.database.guard.constructs import check_calls, check_constructs, check_is_query
from salesagent.database.guard.lexing import tokenize
from salesagent.database.guard.masking import mask_hidden_columns
from salesagent.database.guard.names import Resolver
from salesagent.database.guard.parsing import parse
from salesagent.errors import Refused
from salesagent.settings import Settings

__all__ = ["check"]

# The engine has the last word on valid SQL, so the parser's doubts are not for users.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


def check(sql: str, dialect: Dialect, catalog: Catalog, settings: Settings) -> str:
    """Return the text to run, or raise `Refused`. The text as it came must never be run."""
    try:
        text, tokens = tokenize(sql, dialect, settings)
        check_is_query(tokens, dialect)
        tree = parse(text, tokens, dialect)
        check_constructs(tree)
        check_calls(tree, text, tokens, dialect)
        resolver = Resolver(dialect, catalog)
        resolver.resolve(tree)
        dialect.confirm(text, tree, catalog)
    except RecursionError:
        raise Refused("The query is nested too deeply to check. Split it up with WITH.") from None
    return mask_hidden_columns(text, tokens, tree, resolver.sources, dialect)
