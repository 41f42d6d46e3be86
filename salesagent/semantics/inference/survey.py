"""Tables and columns as the inference sees them: by their plain words, and by a sample of their values."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from salesagent.cancel import CancelToken
from salesagent.database import Database
from salesagent.database.catalog import Column, Table
from salesagent.database.engine import HEAD_ROWS
from salesagent.database.sensitive import is_personal_name
from salesagent.errors import QueryError, QueryTimeout
from salesagent.formatting import listing
from salesagent.results import Row
from salesagent.semantics.graph import kept_sql, union_sql
from salesagent.semantics.inference import abbreviations
from salesagent.semantics.inference.naming import (
    PEOPLE,
    THINGS,
    concept_of,
    is_understood,
    names_a_key,
    plain_words,
    stem_of,
    table_words,
    without_prefix,
)
from salesagent.semantics.inference.neighbours import by_their_neighbours
from salesagent.semantics.inference.paraphrases import in_the_usual_words
from salesagent.spelling import singular

LINE_WORDS = frozenset({"line", "item", "detail", "entry", "row"})
_TRANSLATIONS = frozenset({"lang", "translation", "description", "locale", "name"})
_IN_A_SCHEMA = re.compile(r"[A-Z][A-Za-z]+_[A-Z][A-Za-z]+")
_PRD = re.compile(r"(?<![a-z])prd(?![a-z])", re.IGNORECASE)
_NUMBERED = re.compile(r"[A-Za-z]{1,3}\d{3,}")
_OF_CODES = re.compile("code|cod_?t|lookup|lkp|lov|picklist|enum|ref_?(data|val)", re.IGNORECASE)
_IDS = re.compile("|uuid|guid|uniqueidentifier", re.IGNORECASE)
_SAMPLE_ROWS = 1_000
_HURRIED_SECONDS = 0.5
_VIEW_SECONDS = 2


class Survey:
    def __init__(self, database: Database, cancel: CancelToken | None) -> None:
        self.database = database
        self.dialect = database.dialect
        self._cancel = cancel
        self._found: dict[str, list[Row] | None] = {}
        self._is_hurried = False
        self.amounts_by_values: set[Column] = set()  # whose names do not say that they are
        self._samples: dict[Table, dict[str, list[Any]]] = {}
        self.tables = [table for table in database.catalog().visible_tables if not table.parent]

    @cached_property
    def shared_prefix(self) -> str | None:
        """A word that most tables begin with, such as the company's name."""
        firsts = Counter(word for table in self.tables for word in table_words(table.name)[:1])
        shared = (word for word, count in firsts.items() if count >= max(3, 0.6 * len(self.tables)))
        tables = {table_words(table.name) for table in self.tables}
        return next(
            (w for w in shared if (w,) not in tables and (w in ("shop", "store") or not is_understood((w,)))), None
        )

    def without_schema(self, name: str) -> str:
        """A database that was copied from one with schemas has them in its names, as in Sales_OrderLines."""
        return name.partition("_")[2] if self._has_schemas_in_names and _IN_A_SCHEMA.fullmatch(name) else name

    @cached_property
    def _has_schemas_in_names(self) -> bool:
        names = [table.name for table in self.tables if _IN_A_SCHEMA.fullmatch(table.name)]
        return len(names) > 0.8 * len(self.tables) and any(re.search("_.*[a-z][A-Z]", name) for name in names)

    def without_mark(self, name: str) -> str:
        """Apple's Core Data begins every name with a Z. PRD is a period, and no product, if its table is a calendar."""
        name = _PRD.sub("period", name.lower()) if _PRD.search(name) and self._has_periods_as_prd else name
        return name.removeprefix("Z") if self._is_core_data else name

    @cached_property
    def _has_periods_as_prd(self) -> bool:
        named = (table for table in self.tables if _PRD.search(table.name) and table_words(table.name) == ("product",))
        return any({"year", "month"} <= {w for c in t.visible_columns for w in plain_words(c.name)} for t in named)

    @cached_property
    def _is_core_data(self) -> bool:
        return any(table.visible_columns[0].name == "Z_PK" for table in self.tables if table.visible_columns)

    def column_words(self, table: Table) -> list[tuple[str, ...]]:
        names = [self._apart(self.without_mark(column.name)) for column in table.visible_columns]
        if prefix := abbreviations.own_prefix(table.name, names):
            names = [name.removeprefix(prefix) for name in names]
        names = abbreviations.without_type_marks(names)
        if self.has_file_prefixes and abbreviations.has_a_prefix(names):
            return list(map(abbreviations.after_the_prefix, names))
        return list(map(abbreviations.spelled_out if abbreviations.are_squeezed(names) else plain_words, names))

    @cached_property
    def has_products(self) -> bool:
        return any(table_words(table.name) in (("product",), ("item",), ("sku",)) for table in self.tables)

    @cached_property
    def has_customers(self) -> bool:
        return any(concept_of(table_words(table.name)) == "customer" for table in self.tables)

    @cached_property
    def has_file_prefixes(self) -> bool:
        return abbreviations.have_file_prefixes([[c.name for c in table.visible_columns] for table in self.tables])

    @cached_property
    def code_lists(self) -> dict[tuple[str, ...], dict[str, str]]:
        """The meaning of each code, by the name of its list, from tables that hold lists of several kinds."""
        lists: dict[tuple[str, ...], dict[str, str]] = {}
        for place in (Place(self, table) for table in self.tables if _OF_CODES.search(table.name)):
            kind = next((f for f in place.fields if f.has("type kind category group domain list field set")), None)
            code = next((f for f in place.fields if f is not kind and f.has("code value key")), None)
            if not code or all(f.column.kind != "text" for f in place.fields if f not in (kind, code)):
                code = next((f for f in place.fields if f.has("id")), None)  # and the value is the meaning
            worded = (f for f in place.fields if f not in (kind, code) and f.column.kind == "text")
            meaning = next((f for f in worded if f.has("description name label meaning wording text value")), None)
            for name, key, text in (
                zip(kind.sample, code.sample, meaning.sample, strict=True) if kind and code and meaning else ()
            ):
                lists.setdefault(plain_words(str(name)), {})[str(key)] = str(text)
        return lists

    @cached_property
    def _table_names(self) -> set[str]:
        return {singular(table.name.lower()) for table in self.tables}

    def _apart(self, name: str) -> str:
        """RUNNO and RUNNAME, where there is a table of runs."""
        found = re.fullmatch("([a-z]{3,}?)(no|num|id|code|name)", name.lower())
        is_joined = found and found[1] in self._table_names and not is_understood(plain_words(found[1]))
        return f"{found[1]}_{found[2]}" if found and is_joined else name

    def rows(self, sql: str, seconds: float | None = None, scans: Iterable["Place"] = ()) -> list[Row] | None:
        """None if it fails or runs out of time, or if one of the places that it `scans` is too large for that.

        A rare status or spelling changes the definitions, so it has as long as any query, until one has needed more.
        """
        if sql not in self._found and all(self.database.engine.may_scan(place.table) for place in scans):
            limit = seconds or (_HURRIED_SECONDS if self._is_hurried else None)
            try:
                self._found[sql] = self.database.run(sql, self._cancel, seconds=limit, limit=10 * _SAMPLE_ROWS).rows
            except QueryError as error:
                self._found[sql] = None
                self._is_hurried |= isinstance(error, QueryTimeout) and not seconds
        return self._found.get(sql)

    def sample(self, table: Table) -> dict[str, list[Any]]:
        """By column: the first rows, and some from all through a larger table. No row comes twice."""
        if table not in self._samples:
            columns = [c for c in table.visible_columns if c.kind != "other" or _IDS.fullmatch(c.type)]
            quote, name = self.dialect.quote, self.dialect.quote_table(table)
            selected = ", ".join(quote(column.name) for column in columns) or "1"
            head = f"SELECT {selected} FROM {name} LIMIT {_SAMPLE_ROWS}"
            # A table's head is slow only while the server is, and definitions made without it would be poor ones.
            seconds = _VIEW_SECONDS if table.kind == "view" else self.database.settings.query_timeout
            rows = (self.database.engine.may_sample(table) and self.rows(head, seconds)) or []
            if len(rows) == _SAMPLE_ROWS:
                spread = self.database.engine.sample_sql(table, selected, _SAMPLE_ROWS, table.row_estimate or 100_000)
                rows = list(dict.fromkeys(rows + (self.rows(spread) or [])))
            unread = {column.name: [None] * len(rows) for column in table.visible_columns}
            self._samples[table] = unread | {c.name: [row[n] for row in rows] for n, c in enumerate(columns)}
        return self._samples[table]


@dataclass(eq=False)
class Place:
    """A table in one role: orders, say, or the addresses that orders are shipped to."""

    survey: Survey
    table: Table
    alias: str | None = None
    role: tuple[str, ...] = ()  # the words of the key that leads here
    parent: "Place | None" = None
    via: list["Field"] = field(default_factory=list)  # the parent's columns
    key: list["Field"] = field(default_factory=list)  # and the ones of its own that they match
    parts: list[Table] = field(default_factory=list)  # further tables that hold rows of it
    current_rows: str | None = None  # a condition, if it keeps earlier versions of each row under the same key
    overlap_key: str | None = None  # the column that tells which of their rows it has itself

    @property
    def name(self) -> str:
        return self.alias or self.table.full_name

    @property
    def title(self) -> str:
        return listing([self.name, *(table.full_name for table in self.parts)])

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Those of its name or, if that is a code such as OITM, of its key."""
        named = table_words(self.survey.without_schema(self.survey.without_mark(self.table.name))) or ("table",)
        named = named[1:] if named[0] == self.survey.shared_prefix and named[1:] else named
        if named in (("catalog",), ("catalogue",)) and not self.survey.has_products:
            named = ("product",)
        named = ("country",) if named == ("country", "region") else named
        if named[0] in ("status", "type") and named[1:] and concept_of(named):  # estatus_ventas, or tipos_cliente
            named = (*(word for word in named[1:] if word != "de"), named[0])
        named = named[1:] if len(named[0]) == 1 and named[1:] else named
        named = named[:-1] if named[1:] and (self.holds_translations or named[-1] == "lang") else named
        is_code = len(named[0]) <= 5 and self.table.name.isupper() and not is_understood(named)
        key = self.all_named(self.table.primary_key)
        is_of_people = any(item.words == ("sale", "name") for item in self.fields)
        is_of_people |= [item.stem for item in key] == [("salesperson",)]
        if named == ("sale",) and len(self.fields) <= 8 and is_of_people:
            return ("salesperson",)
        is_code |= len(key) == 1 and not (named[1:] or is_understood(named)) and _has_a_module(named[0], key[0])
        is_code |= self.survey.has_file_prefixes and any(item.has("name") for item in self.fields)
        if (
            _NUMBERED.fullmatch(self.table.name)
            and not is_understood(named)
            and (numbers := [item for item in key if item.is_key and item.stem])
        ):
            return (*numbers[0].stem, *["line"] * any(item.has("line sequence") for item in key))
        return key[0].stem if is_code and len(key) == 1 and key[0].stem else named

    @cached_property
    def holds_translations(self) -> bool:
        """As product_lang does, with a row for each product and language."""
        is_named_so = not _TRANSLATIONS.isdisjoint(table_words(self.table.name)[1:][-1:])
        return is_named_so and any(item.has("lang language locale") for item in self.fields)

    @property
    def names_its_parent(self) -> bool:
        return self.holds_translations and bool(self.parent and self.parent.words == self.words)

    @cached_property
    def concept(self) -> str | None:
        if (
            len(self.words) > 1
            and self.words[-1] == "item"
            and concept_of(self.words[:-1]) in ("order", None)
            and not self.parent
        ):
            return None  # order_items holds lines, not products
        if len(self.key) > 1 and len({concept_of((word,)) for word in self.words} & set(THINGS)) > 1:
            return None  # part_supplier pairs them, and is neither
        if self.words in (("tee", "time"), ("market", "day"), ("trading", "day"), ("billable", "time")):
            return None  # and no calendar
        is_of_two_kinds = self.words[:1] == self.role and concept_of(self.words) in THINGS  # salesperson_purchaser
        role = self.role[:-1] if self.role[1:] and self.role[-1] == "party" else self.role
        if (self.words[-1] in PEOPLE or is_of_two_kinds) and concept_of(role) in THINGS:
            return concept_of(role)
        if self.role == ("rep",) and self.words[-1].startswith("repair"):
            return None  # whose key is a REP_CD
        return concept_of(self.words) or concept_of(self.role)

    @cached_property
    def fields(self) -> list["Field"]:
        columns = self.table.visible_columns
        names = without_prefix(by_their_neighbours(columns, self.survey.column_words(self.table)), self.table.name)
        if concept_of(table_words(self.table.name)) not in ("customer", "rep"):  # whose income is their own
            names = in_the_usual_words(names)
        known = self.survey.amounts_by_values
        return [Field(self, c, ("amount",) * (c in known) + words) for c, words in zip(columns, names, strict=True)]

    @cached_property
    def prefix(self) -> str | None:
        return abbreviations.own_prefix(self.table.name, [column.name for column in self.table.visible_columns])

    @property
    def sql(self) -> str:
        dialect = self.survey.dialect
        return dialect.quote(self.alias) if self.alias else dialect.quote_table(self.table)

    @property
    def source(self) -> str:
        if self.current_rows:
            return kept_sql(self.survey.dialect, self.table, self.current_rows, self.alias)
        if self.parts:
            return union_sql(self.survey.dialect, self.table, self.parts, overlap_key=self.overlap_key)
        return f"{self.survey.dialect.quote_table(self.table)} AS {self.sql}" if self.alias else self.sql

    def lineage(self) -> Iterator["Place"]:
        """Itself, and each place on the way back to the fact."""
        yield self
        yield from self.parent.lineage() if self.parent else ()

    def all_named(self, columns: Iterable[str]) -> list["Field"]:
        return [item for item in map(self.named, columns) if item]

    def named(self, column: str) -> "Field | None":
        return next((item for item in self.fields if item.column.name == column), None)


@lru_cache(maxsize=1024)
def _as_a_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _has_a_module(table: str, key: "Field") -> bool:
    """Two letters before what its key is named for, as in ICITEM with ITEM_NO, or OESTAT with STAT_CD."""
    return key.column.name.isupper() and is_understood(key.stem) and plain_words(table[2:]) == key.stem


def has_same_columns(one: Place, other: Place) -> bool:
    """Such tables hold more of the same, and none refers to another, though each may number its rows from 1."""
    return [c.name for c in one.table.visible_columns] == [c.name for c in other.table.visible_columns]


@dataclass(eq=False)
class Field:
    place: Place
    column: Column
    words: tuple[str, ...]

    def has(self, words: str) -> bool:
        """Whether its name has any of these words."""
        return not _as_a_set(words).isdisjoint(self.words)

    @property
    def sql(self) -> str:
        return f"{self.place.sql}.{self.place.survey.dialect.quote(self.column.name)}"

    @property
    def reference(self) -> str:
        return f"{self.place.name}.{self.column.name}"

    @cached_property
    def is_key(self) -> bool:
        table = self.place.table
        declared = any(key.columns == (self.column.name,) for key in table.foreign_keys)
        return declared or names_a_key(self.words)

    @cached_property
    def stem(self) -> tuple[str, ...]:
        return stem_of(self.words)

    @property
    def numbers_the_lines(self) -> bool:
        """Beside a product_id, an item_id is the line's own number."""
        has_product = any(other.is_key and other.stem == ("product",) for other in self.place.fields)
        return self.is_key and (self.stem[-2:] == ("line", "item") or (has_product and self.stem[-1:] == ("item",)))

    @property
    def is_personal(self) -> bool:
        is_area = set(self.words[-1:]) & {"country", "state", "province", "region", "county", "city"}
        is_a_kind = self.words in (("contact", "type"), ("contact", "category"), ("contact", "group"))
        is_a_kind |= self.words[-2:] in (("type", "name"), ("class", "name"), ("category", "name"))
        is_a_kind |= self.words == ("parent", "name") and self.place.concept == "product"
        return is_personal_name(self.column.name) and not (is_area or is_a_kind)

    @property
    def sample(self) -> list[Any]:
        """One value for each sampled row of its table."""
        return self.place.survey.sample(self.place.table).get(self.column.name, [])

    @cached_property
    def values(self) -> list[Any]:
        return [value for value in self.sample if value is not None and str(value).strip()]

    @property
    def variety(self) -> float:
        """1 if every sampled value is different."""
        return len(set(self.values)) / len(self.values) if self.values else 0

    def where(self, condition: str, limit: int) -> list[Any]:
        """Different values from the whole column, or from the head of a huge one."""
        place, survey = self.place, self.place.survey
        engine, source = survey.database.engine, place.source
        if not engine.may_scan(place.table):
            source = f"(SELECT {self.sql} FROM {source} LIMIT {HEAD_ROWS}) AS head"
            condition = condition.replace(self.sql, name := survey.dialect.quote(self.column.name))
        else:
            name = self.sql
        sql = f"SELECT DISTINCT {name} FROM {source} WHERE {condition} LIMIT {limit}"
        return [row[0] for row in (engine.may_sample(place.table) and survey.rows(sql)) or []]
