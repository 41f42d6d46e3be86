"""Fills in a report file's `{placeholders}`. A value is never read as SQL, nor as another placeholder."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlglot.tokenizer_core import TokenType

from salesagent.database import Database
from salesagent.database.guard.lexing import tokenize
from salesagent.errors import Refused
from salesagent.spelling import did_you_mean

_PLACEHOLDER = re.compile(r"\{([^\W\d]\w*)\}")
_IN_WORDS = re.compile(rf"\{{\{{|\}}\}}|{_PLACEHOLDER.pattern}")
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?")


@dataclass(frozen=True)
class Parameters:
    values: Mapping[str, str]

    def in_text(self, text: str) -> str:
        """`{{` and `}}` stand for braces."""
        return _IN_WORDS.sub(lambda match: self._value(match[1]) if match[1] else match[0][0], text)

    def throughout(self, given: Any) -> Any:
        if isinstance(given, dict):
            return {name: self.throughout(value) for name, value in given.items()}
        if isinstance(given, list):
            return [self.throughout(value) for value in given]
        return self.in_text(given) if isinstance(given, str) else given

    def used_in(self, text: str) -> dict[str, str]:
        return {match[1]: self._value(match[1]) for match in _IN_WORDS.finditer(text) if match[1]}

    def in_sql(self, sql: str, database: Database) -> str:
        """Inside a string it is part of that string. Elsewhere it becomes one value: a number, or else a string."""
        literal = database.dialect.literal
        text, tokens = tokenize(sql, database.dialect, database.settings)  # which drops the comments
        starts = {token.start for token in tokens if token.token_type is TokenType.L_BRACE}
        strings = [(t.start, t.end) for t in tokens if t.token_type is TokenType.STRING and text[t.start] == "'"]

        def filled(match: re.Match[str]) -> str:
            if match.start() in starts:
                value = self._value(match[1])
                return f" {value} " if _NUMBER.fullmatch(value) else f" {literal(value)} "
            if any(start < match.start() < end for start, end in strings):
                # PostgreSQL writes an array as '{a}'. Any other unknown name would match no row, and say nothing.
                return literal(self._value(match[1], " Write an array as ARRAY[...]."))[1:-1]
            raise Refused(f"{match[0]} may stand only for a value, or inside plain single quotes.")

        return _PLACEHOLDER.sub(filled, text)

    def _value(self, name: str, advice: str = "") -> str:
        if name not in self.values:
            hint = did_you_mean(name, self.values) or f" Add it under `parameters`.{advice}"
            raise Refused(f"There is no parameter {name}.{hint}")
        return self.values[name]


def as_written(text: str) -> str:
    """The form in which `in_text` gives it back unchanged."""
    return text.replace("{", "{{").replace("}", "}}")
