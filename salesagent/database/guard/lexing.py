"""From raw text to tokens that mean the same to sqlglot and to the engine."""

import re
import sys
from collections.abc import Iterator

from sqlglot.errors import TokenError
from sqlglot.tokenizer_core import Token, TokenType

from salesagent.database.dialect import Dialect
from salesagent.errors import Refused
from salesagent.settings import Settings

_OPENS = {TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE}
_CLOSES = {TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE, TokenType.END}
_QUOTED = re.compile(r"""[eEbBxXnN]?'|(?:[uU]&)?['"]|`|\$(?!\d).*\$|\[.""", re.DOTALL)
_COMMENT_MARK = re.compile(r"/\*|\*/")
# Pasted from a document, these look like spaces, but the engines read them as letters.
_ODD_SPACE = re.compile(r"[^\S \t\n\r]|\ufeff")
_FRAMES_PER_LEVEL = 40  # sqlglot descends about 30 calls for each subquery


def tokenize(sql: str, dialect: Dialect, settings: Settings) -> tuple[str, list[Token]]:
    """Return the one statement in `sql`, without comments or semicolon, and its tokens."""
    if len(sql) > settings.max_sql_bytes or len(sql.encode(errors="replace")) > settings.max_sql_bytes:
        raise Refused(f"The SQL is longer than {settings.max_sql_bytes:,} bytes (max_sql_bytes). Shorten it.")
    if re.search(r"[\x00\ud800-\udfff]", sql):
        raise Refused("The SQL holds a NUL character or bytes that are not UTF-8. Remove them.")
    text = "".join(_without_comments(sql, dialect)).strip("; \t\n\r")
    try:
        tokens = dialect.grammar.tokenize(text)
    except TokenError:
        raise Refused("The SQL has a quote that is never closed, or a malformed literal.") from None
    if not tokens:
        raise Refused("The SQL is empty. Give one SELECT.")
    _check_same_reading(text, tokens, dialect)
    _check_depth(tokens, settings.max_sql_depth)
    return text, tokens


def _lexemes(sql: str, dialect: Dialect) -> Iterator[tuple[str, int, int]]:
    """The comments and quoted parts, where the engine sees them."""
    position = 0
    while match := dialect.lexeme.search(sql, position):
        position = _end_of_nested_comment(sql, match.start()) if match.lastgroup == "nested" else match.end()
        if match.lastgroup:
            yield match.lastgroup, match.start(), position


def _end_of_nested_comment(sql: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(sql, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    raise Refused("The SQL has a comment that is never closed. Add `*/`.")


def _without_comments(sql: str, dialect: Dialect) -> Iterator[str]:
    position = 0
    for kind, start, end in _lexemes(sql, dialect):
        yield _ODD_SPACE.sub(" ", sql[position:start])
        yield sql[start:end] if kind == "quoted" else " "
        position = end
    yield _ODD_SPACE.sub(" ", sql[position:])


def _check_same_reading(text: str, tokens: list[Token], dialect: Dialect) -> None:
    """What sqlglot takes for a string or a comment, the engine must not take for code."""
    if any(token.token_type is TokenType.SEMICOLON for token in tokens):
        raise Refused("The SQL holds more than one statement. Only a single SELECT is run.")
    if tokens[0].token_type in dialect.grammar.tokenizer_class.COMMANDS:
        return  # sqlglot does not split a command, and the next pass refuses it by name
    quoted = [("quoted", t.start, t.end + 1) for t in tokens if _QUOTED.match(text, t.start, t.end + 1)]
    if quoted != list(_lexemes(text, dialect)) or any(token.comments for token in tokens):
        raise Refused(
            "The SQL has quotes or comment marks that could be read in two ways. "
            "Write each string in one piece, between plain single quotes."
        )


def _check_depth(tokens: list[Token], limit: int) -> None:
    depth = deepest = 0
    for token in tokens:
        depth = max(0, depth + (token.token_type in _OPENS) - (token.token_type in _CLOSES))
        deepest = max(deepest, depth)
    if deepest > limit:
        raise Refused(f"The SQL is nested more than {limit} levels deep (max_sql_depth). Split it up with WITH.")
    # Python's default allows only some 30 levels. It is never lowered: other threads may be parsing.
    if (frames := 500 + deepest * _FRAMES_PER_LEVEL) > sys.getrecursionlimit():
        sys.setrecursionlimit(frames)
