"""What a name in a query can refer to."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sqlglot import exp

from salesagent.database.catalog import Column, Table
from salesagent.database.dialect import Dialect

Origins = frozenset[Column]


@dataclass(frozen=True)
class Field:
    """A column of a table, a subquery or a result, with the stored columns that it is made from."""

    name: str | None  # folded
    origins: Origins = frozenset()
    hidden: bool = False
    expression: exp.Expr | None = field(default=None, compare=False)


@dataclass(eq=False)
class Source:
    """One item of a FROM clause."""

    alias: str | None  # folded
    fields: list[Field]
    node: exp.Expr
    table: Table | None = None
    is_function: bool = False
    read_whole: bool = False  # by `*`, as a row value, or in any way that names no columns
    merged: set[str | None] = field(default_factory=set)  # USING columns, which `*` shows only once

    def find(self, name: str) -> Field | None:
        return next((candidate for candidate in self.fields if candidate.name == name), None)


@dataclass(eq=False)
class Cte:
    node: exp.CTE
    scope: "Scope"
    fields: list[Field] | None = None
    entered: bool = False


@dataclass(eq=False)
class Scope:
    parent: "Scope | None" = None
    sources: list[Source] = field(default_factory=list)
    ctes: dict[str, Cte] = field(default_factory=dict)
    outputs: list[Field] = field(default_factory=list)

    def chain(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def reachable(self, alias: str | None = None) -> list[Source]:
        """Innermost first; with an alias, only the sources of that name."""
        return [s for scope in self.chain() for s in scope.sources if alias is None or s.alias == alias]

    def cte(self, name: str) -> Cte | None:
        return next((scope.ctes[name] for scope in self.chain() if name in scope.ctes), None)


def origins_of(fields: list[Field]) -> Origins:
    return frozenset().union(*(item.origins for item in fields))


def whole(sources: list[Source]) -> list[Field]:
    """The visible fields of the innermost of these sources. All of them count as read whole."""
    for source in sources:
        source.read_whole = True
    return [item for item in sources[0].fields if not item.hidden]


def renamed(fields: list[Field], node: exp.Expr, dialect: Dialect) -> list[Field]:
    """Apply the column list of `name(a, b)`, which counts the visible columns only."""
    names = alias.columns if (alias := node.args.get("alias")) else []
    if not names:
        return list(fields)
    shown = [item for item in fields if not item.hidden]
    shown += [Field(None, origins_of(shown))] * (len(names) - len(shown))
    for index, name in enumerate(names):
        shown[index] = replace(shown[index], name=dialect.name(name.this if isinstance(name, exp.ColumnDef) else name))
    return shown
