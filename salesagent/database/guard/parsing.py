"""From tokens to a tree that shows all of the query, as it was written."""

from functools import cache

from sqlglot import exp
from sqlglot.errors import ParseError
from sqlglot.parser import Parser
from sqlglot.tokenizer_core import Token, TokenType

from salesagent.database.dialect import Dialect
from salesagent.errors import Refused
from salesagent.formatting import shorten

# Calls with keywords between their brackets, which need sqlglot's own parsing.
_KEYWORD_CALLS = {"CAST", "EXTRACT", "NORMALIZE", "OVERLAY", "POSITION", "SUBSTRING", "TRIM", "TRY_CAST"}
# sqlglot backtracks, on some nestings exponentially. Sound queries reread a few times their length.
_MOST_TOKENS_REREAD = 300_000


def parse(text: str, tokens: list[Token], dialect: Dialect) -> exp.Expr:
    parser = _parser_class(dialect.grammar.parser_class, dialect.has_arrow_lambdas)(dialect=dialect.grammar)
    for name, bracket, argument in zip(tokens, tokens[1:], tokens[2:], strict=False):
        # date(x) is a call; sqlglot would first read all of x as the size of a type.
        is_call = bracket.token_type is TokenType.L_PAREN and argument.token_type is not TokenType.NUMBER
        if (
            is_call
            and name.token_type in parser.TYPE_TOKENS - {TokenType.ARRAY}
            and name.text.lower() in dialect.functions
        ):
            name.token_type = TokenType.VAR
    try:
        tree = parser.parse(list(tokens), text)[0]
    except ParseError as error:
        problem = error.errors[0] if error.errors else {}
        near = shorten(f"{problem.get('highlight') or ''}{problem.get('end_context') or ''}", 40)
        raise Refused(
            f"The SQL is not a {dialect.title} SELECT that can be checked: syntax error "
            f"on line {problem.get('line') or 1}, near `{near}`."
        ) from None
    assert tree is not None
    return dialect.plain_tree(tree)


@cache
def _parser_class(base: type[Parser], has_arrow_lambdas: bool) -> type[Parser]:
    class LiteralParser(base):  # type: ignore[valid-type,misc]
        """Leaves calls as they were written.

        sqlglot's builders rename functions and drop arguments that they do not expect, and it takes
        `f(doc -> 'key')` for a lambda. Each would hide part of the query from the guard.
        """

        FUNCTIONS: dict[str, object] = {}  # noqa: RUF012
        FUNCTION_PARSERS = {k: v for k, v in base.FUNCTION_PARSERS.items() if k in _KEYWORD_CALLS}  # noqa: RUF012
        LAMBDAS = {k: v for k, v in base.LAMBDAS.items() if has_arrow_lambdas or k is not TokenType.ARROW}  # noqa: RUF012
        reread = 0

        def _retreat(self, index: int) -> None:
            self.reread += max(0, self._index - index)
            if self.reread > _MOST_TOKENS_REREAD:
                raise Refused("The SQL is too intricate to check. Give each JOIN its ON, and split it up with WITH.")
            super()._retreat(index)

        def _parse_simplified_pivot(self, is_unpivot: bool | None = None) -> exp.Pivot:
            pivot: exp.Pivot = super()._parse_simplified_pivot(is_unpivot)
            for clause in ("order", "limit", "offset"):  # which sqlglot stops short of
                pivot.set(clause, getattr(self, f"_parse_{clause}")())
            return pivot

    return LiteralParser
