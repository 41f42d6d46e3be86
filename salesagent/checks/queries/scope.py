"""Finds the column that a name stands for, within one SELECT and those around it."""

import re
from dataclasses import dataclass, field

from sqlglot import exp

from salesagent.checks.queries.model import Source
from salesagent.checks.queries.syntax import call_name, enclosed
from salesagent.database.catalog import Column
from salesagent.database.dialect import Dialect
from salesagent.database.guard.stars import apply_star, is_plain_star

# Patterns that Python reads as DuckDB does, and cannot be slow on: alternatives of words, each with two `.*` at most.
_ALTERNATIVE = r"\^?(?:[\w ]*\.[*+]){0,2}[\w ]*\$?"
_PLAIN_PATTERN = re.compile(rf"{_ALTERNATIVE}(?:\|{_ALTERNATIVE})*")


class Unreadable(Exception):
    """The query uses something that the checks do not model."""


@dataclass
class Scope:
    dialect: Dialect
    outer: "Scope | None"
    windows: list[exp.Expr] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    outputs: list[tuple[str, exp.Expr]] = field(default_factory=list)
    shared: dict[str, exp.Expr] = field(default_factory=dict)  # the columns of USING
    _aliases: dict[str, Source] = field(default_factory=dict)

    def add(self, source: Source, alias: str) -> None:
        self.sources.append(source)
        self._aliases[alias] = source

    def column(self, node: exp.Column) -> exp.Expr:
        if node.is_star:  # as in count(t.*)
            return self._source(node.args["table"]).identity()[0]
        name, qualifier = self.dialect.name(node.this), node.args.get("table")
        if qualifier and self.dialect.has_structs and (member := self._struct_field(node)):
            return member
        if found := self._among(name, [self._source(qualifier)]) if qualifier else self._unqualified(name):
            return found
        if name in self.dialect.implicit_columns and self.sources:
            source = self._source(qualifier) if qualifier else self.sources[0]
            source.names.append(name)
            source.columns.append(Column(name, "INTEGER", "number"))
            if source.table:
                return source.column(len(source.names) - 1)
        if self.dialect.quoted_names_may_be_text and node.this.args.get("quoted") and not qualifier:
            return exp.Literal.string(node.name)
        raise Unreadable

    def output_for(self, item: exp.Expr, labels_first: bool) -> exp.Expr | None:
        """The result column that a term of GROUP BY or ORDER BY names by its number or its label."""
        if isinstance(item, exp.Literal) and item.is_int and 0 < int(item.name) <= len(self.outputs):
            return self.outputs[int(item.name) - 1][1].copy()
        if isinstance(item, exp.Column) and not item.table:
            name = self.dialect.name(item.this)
            if labels_first or not self._among(name, self.sources):
                return next((value.copy() for label, value in self.outputs if label == name), None)
        return None

    def star(self, qualifier: exp.Expr | None) -> list[tuple[str, exp.Expr]]:
        sources = [self._source(qualifier)] if qualifier else self.sources
        found = [(name, source.column(n)) for source in sources for n, name in enumerate(self._names(source))]
        if qualifier:
            return found
        first = {name: n for n, (name, _) in reversed(list(enumerate(found)))}
        return [item for n, item in enumerate(found) if item[0] not in self.shared or first[item[0]] == n]

    def spelled_out(self, node: exp.Expr) -> list[exp.Expr]:
        """An expression once for each column that its COLUMNS() picks."""
        if not (picker := _picker(node)):
            return [node]
        copies = []
        for name in self._picked(picker.expressions[0]):
            column = exp.column(name, quoted=True)
            copy = exp.Paren(this=node.unalias().copy())
            while place := _picker(copy):
                place.replace(column.copy())
            copies.append(exp.alias_(copy.this, node.alias or name, quoted=True))
        return copies

    def _picked(self, choice: exp.Expr) -> list[str]:
        columns = self.star(None)
        if len(dict(columns)) < len(columns):  # a bare name would not tell them apart
            raise Unreadable
        if isinstance(choice, exp.Star) and is_plain_star(choice) and not choice.args.get("replace"):
            return [name for name, _ in apply_star(columns, choice, self.dialect, enclosed)]
        if isinstance(choice, exp.Array) and all(item.is_string for item in choice.expressions):
            return [item.name for item in choice.expressions]
        if choice.is_string and _PLAIN_PATTERN.fullmatch(choice.name):
            written = (name for source in self.sources for name in source.names)
            return list(dict.fromkeys(name for name in written if re.search(choice.name, name)))
        raise Unreadable

    def common_names(self, earlier: list[Source], source: Source) -> list[str]:
        return [name for name in self._names(source) if self._among(name, earlier)]

    def share(self, name: str, earlier: list[Source]) -> tuple[exp.Expr, exp.Expr]:
        """Both sides of a column in USING."""
        left = self.shared.get(name) or self._among(name, earlier)
        right = self._among(name, self.sources[len(earlier) :])
        if not left or not right:
            raise Unreadable
        self.shared[name] = left
        return left, right

    def complete(self, window: exp.Window) -> None:
        """Write out what it takes from a named window."""
        for named in self.windows:
            if named.name.lower() == window.alias.lower():
                for part, value in named.copy().args.items():
                    if part in ("partition_by", "order", "spec") and not window.args.get(part):
                        window.set(part, value)
                window.set("alias", None)

    def _unqualified(self, name: str) -> exp.Expr | None:
        if name in self.shared:
            return self.shared[name].copy()
        labelled = (enclosed(value) for label, value in self.outputs if label == name)
        found = self._among(name, self.sources) or next(labelled, None)
        return found or (self.outer._unqualified(name) if self.outer else None)

    def _struct_field(self, node: exp.Column) -> exp.Expr | None:
        """None if the name is that of a table's column."""
        first, *rest = node.parts
        if self._has_source(node.args["table"]):
            return None
        value = self._among(self.dialect.name(rest[0]), [self._source(first)]) if self._has_source(first) else None
        if not (whole := value or self._unqualified(self.dialect.name(first))):
            raise Unreadable
        return exp.Dot.build([whole, *(part.copy() for part in rest[bool(value) :])])

    def _has_source(self, alias: exp.Expr) -> bool:
        return self.dialect.name(alias) in self._aliases or bool(self.outer and self.outer._has_source(alias))

    def _source(self, qualifier: exp.Expr) -> Source:
        if source := self._aliases.get(self.dialect.name(qualifier)):
            return source
        if self.outer:
            return self.outer._source(qualifier)
        raise Unreadable

    def _among(self, name: str, sources: list[Source]) -> exp.Expr | None:
        for source in sources:
            if name in (names := self._names(source)):
                return source.column(names.index(name))
        return None

    def _names(self, source: Source) -> list[str]:
        return [self.dialect.fold(name, True) for name in source.names]


def _picker(node: exp.Expr) -> exp.Expr | None:
    """The first COLUMNS() outside any subquery."""
    parts = node.walk(prune=lambda part: isinstance(part, exp.Query))
    return next((part for part in parts if call_name(part) == "columns"), None)
