"""How one engine's SQL is written, and which parts of it are plain reads."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import sqlglot
from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from salesagent.database.catalog import Catalog, Table
from salesagent.quoting import literal, quoted


@dataclass(frozen=True)
class Dialect:
    title: str
    sqlglot_name: str
    # Finds, as the engine's own lexer would: `comment`, `nested` (the opening of a comment that
    # nests), `quoted` (strings and quoted names) and words, inside which no quote prefix starts.
    lexeme: re.Pattern[str]
    # The form in which the engine compares a name, given whether it was quoted.
    fold: Callable[[str, bool], str]
    functions: frozenset[str]
    # Functions that may stand in FROM, with their columns; none means one, named by the alias.
    table_functions: Mapping[str, tuple[str, ...]]
    reserved_words: frozenset[str]
    function_schema: str | None = None
    implicit_columns: tuple[str, ...] = ()
    rows_are_values: bool = False  # `c` is a whole row, and `c.f` may call f(c)
    ctes_see_each_other: bool = False  # even without RECURSIVE
    loosely_typed: bool = False  # a column may hold values of any type
    quoted_names_may_be_text: bool = False
    text_names_columns: bool = False  # a subquery's count(*) is called "count(*)"
    first_words: frozenset[str] = frozenset()  # that may start a query, beside the standard ones
    syntax_words: frozenset[str] = frozenset()  # that may stand before a bracket, beside the standard ones
    has_structs: bool = False  # `a.b` may be a field of the column a, and never calls a function
    has_arrow_lambdas: bool = False
    names_are_lateral: bool = False  # a FROM item or a result column sees those before it
    recursion_is_narrow: bool = False  # under RECURSIVE, a query sees no later one, and itself only after UNION
    always_masks: bool = False  # a table's hidden columns are cut away whatever the query names
    catalog_may_lag: bool = False  # so `*` is written out, or it could take in a secret column that is new
    strictly_typed: bool = False  # a text literal stands for no number and no date
    offset_comes_first: bool = False  # before LIMIT
    rounds_quotients: bool = False  # to the decimals that their operands have
    number_type: str = "numeric"  # that holds any amount without rounding it
    not_true: str = "({}) IS NOT TRUE"

    def plain_tree(self, tree: exp.Expr) -> exp.Expr:
        """With the engine's shorthands written out, for those who read the tree."""
        return tree

    def makes_own_columns(self, tree: exp.Expr) -> bool:
        """Whether only the engine can tell which columns the query has. It needs `always_masks`."""
        return False

    def confirm(self, text: str, tree: exp.Expr, catalog: Catalog) -> None:
        """The engine's own reasons to raise `Refused`."""

    def call(self, function: str, *arguments: str) -> str:
        """One of PostgreSQL's to_date, make_date and to_timestamp, as this engine has it."""
        return f"{function}({', '.join(arguments)})"

    def fraction(self, whole: int) -> str:
        """A literal that makes a division keep its decimals."""
        return f"{whole}.0"

    def values_column(self, position: int) -> str:
        return f"column{position + 1}"

    def name(self, identifier: exp.Expr) -> str:
        """A name in a query, folded."""
        return self.fold(identifier.name, bool(identifier.args.get("quoted")))

    def quote(self, name: str) -> str:
        """A stored name as it must be written in a query."""
        plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and self.fold(name, False) == self.fold(name, True)
        if plain and name.lower() not in self.reserved_words and not self._parser_reserves(name.upper()):
            return name
        return quoted(name)

    def quote_table(self, table: Table) -> str:
        name = self.quote(table.name)
        return name if table.on_path else f"{self.quote(table.schema)}.{name}"

    literal = staticmethod(literal)

    @cached_property
    def grammar(self) -> sqlglot.Dialect:
        return sqlglot.Dialect.get_or_raise(self.sqlglot_name)

    def _parser_reserves(self, word: str) -> bool:
        parser = self.grammar.parser_class
        token = self.grammar.tokenizer_class.KEYWORDS.get(word, TokenType.VAR)
        return (
            token not in parser.ID_VAR_TOKENS
            or token in parser.NO_PAREN_FUNCTIONS
            or word in parser.NO_PAREN_FUNCTION_PARSERS
        )


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def ascii_lower(name: str) -> str:
    return name.encode().lower().decode()
