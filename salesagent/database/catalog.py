"""What a database holds, as far as its login can see."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["number", "text", "date", "boolean", "other"]


def kind_of(declared: str, patterns: Mapping[Kind, str]) -> Kind:
    """The first kind whose pattern matches the whole name of a type."""
    return next((kind for kind, pattern in patterns.items() if re.fullmatch(pattern, declared, re.DOTALL)), "other")


@dataclass(eq=False)
class Column:
    name: str
    type: str
    kind: Kind
    comment: str | None = None
    indexed: bool = False  # first in some index, so its least and greatest values are cheap
    readable: bool = True  # by this login
    hidden: bool = False


@dataclass(frozen=True)
class ForeignKey:
    columns: tuple[str, ...]
    target: "Table"
    target_columns: tuple[str, ...]


@dataclass(eq=False)
class Table:
    """A table or a view of any kind."""

    schema: str
    name: str
    kind: str
    columns: list[Column]
    on_path: bool = True  # the bare name reaches it
    comment: str | None = None
    row_estimate: int | None = None
    definition: str | None = None  # a view's SQL
    has_rowid: bool = False
    primary_key: tuple[str, ...] = ()
    unique_keys: list[tuple[str, ...]] = field(default_factory=list)
    foreign_keys: list[ForeignKey] = field(default_factory=list, repr=False)
    parent: "Table | None" = field(default=None, repr=False)  # of a partition or an inheriting table
    hidden: bool = False

    @property
    def full_name(self) -> str:
        return self.name if self.on_path else f"{self.schema}.{self.name}"

    @property
    def visible_columns(self) -> list[Column]:
        return [column for column in self.columns if not column.hidden]

    def has_key_within(self, columns: Iterable[str]) -> bool:
        """Whether a declared key makes these columns unique."""
        names = set(columns)
        return any(key and names.issuperset(key) for key in (self.primary_key, *self.unique_keys))


@dataclass(eq=False)
class Catalog:
    """Hidden tables and columns are kept, so that the guard can tell what a name would reach."""

    tables: list[Table]
    composite_fields: frozenset[str] = frozenset()
    name: str | None = None  # where a query could name another catalog
    macros: frozenset[str] = frozenset()  # the owner's own functions, folded

    def shadows(self, view: Table, name: str) -> bool:
        """Whether a bare name in the view may mean a table of its own schema, and not the one on the path."""
        return not view.on_path and any(
            table.schema == view.schema and table.name.casefold() == name.casefold() for table in self.tables
        )

    @property
    def visible_tables(self) -> list[Table]:
        return [table for table in self.tables if not table.hidden]
