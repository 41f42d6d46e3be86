"""The values that each dimension has in the data, and finding the one that a phrase names."""

import re
import threading
import time
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from salesagent.cancel import CancelToken
from salesagent.database import Database
from salesagent.database.cache import Cache
from salesagent.database.engine import HEAD_ROWS
from salesagent.errors import QueryTimeout
from salesagent.semantics.aliases import SAME_THING, other_names
from salesagent.semantics.graph import JoinGraph
from salesagent.semantics.model import Semantics, spoken
from salesagent.semantics.places import SAME_PLACE, STATES, countries, translations
from salesagent.spelling import is_slip, nearest, phrase_key, plural, simplify, singular

MOST_VALUES = 500_000
_QUICK_SECONDS = 0.15


@dataclass
class Values:
    """One dimension's."""

    by_key: dict[str, list[str]] = field(default_factory=dict)  # "EU" and "eu " are one value
    shared: list[str] = field(default_factory=list)  # names that several customers, say, go by
    seconds: float = 0  # that loading them took
    stamp: str = ""  # of the data then
    complete: bool = True
    is_of_head: bool = False
    is_cut: bool = False  # the data has more than `MOST_VALUES`

    @cached_property
    def _lines(self) -> str:
        return "".join(f"\n {key} " for key in self.by_key) + "\n"

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        """No slip changes the first letter."""
        keys: dict[str, list[str]] = {}
        for key in self.by_key:
            keys.setdefault(key[:1], []).append(key)
        return keys

    @cached_property
    def _numbered(self) -> dict[str, list[str]]:
        ranks = [re.fullmatch(r"\d\d? (\D+)", key) for key in islice(self.by_key, 20)]
        return {rank[1]: self.by_key[rank[0]] for rank in ranks if rank} if all(ranks) and len(ranks) < 20 else {}

    def numbered(self, key: str) -> list[str]:
        """Where every value has a number to sort by, "urgent" is 1-URGENT."""
        return self._numbered.get(key, [])

    def exactly(self, key: str) -> list[str]:
        is_a_noun = len(key) > 3 or singular(key) in SAME_THING  # "was" is no plural of WA
        forms = (key, singular(key), plural(key)) if is_a_noun else (key,)
        return next(filter(None, map(self.by_key.get, forms)), [])

    def by_other_name(self, key: str, dimension: str) -> list[str]:
        names = other_names(key, dimension)
        found = [value for name in names for value in self.exactly(name)]
        if not found and "country" in dimension and len(key) > 3:
            codes = {countries()[name][1] for name in names if name in countries()}
            found = [value for code in codes for name in translations(code) for value in self.by_key.get(name, [])]
        return list(dict.fromkeys(found))

    def containing(self, key: str, most: int) -> list[str]:
        """The keys that hold this one as whole words."""
        forms = "|".join(map(re.escape, {key, singular(key), plural(key)}))
        if " " in key:  # "Harbour St"
            forms += f"|{re.escape(key)}[a-z]*"
        lines, found = self._lines, []
        if singular(key)[:-1] in lines:  # far quicker than the pattern, and mostly false
            for match in islice(re.finditer(f" (?:{forms}) ", lines), most):
                found.append(lines[lines.rfind("\n", 0, match.start() + 1) + 2 : lines.find("\n", match.end() - 1) - 1])
        return list(dict.fromkeys(found))

    def closest(self, key: str) -> str | None:
        """Only to suggest."""
        match = nearest(key, self._by_initial.get(key[:1], []), cutoff=80)
        return self.by_key[match][0] if match else None

    def resembling(self, key: str) -> list[str]:
        """The keys that this one is a typing slip of. Iceland is no slip of Ireland."""
        from rapidfuzz import distance, process

        close = process.extract(
            key, self._by_initial.get(key[:1], []), scorer=distance.OSA.distance, score_cutoff=2, limit=5
        )
        found = [other for other, _, _ in close if is_slip(key, other) or is_slip(singular(key), singular(other))]
        found = [other for other in found if not is_other_form(key, other)]
        return [] if found and (key in SAME_PLACE or key in STATES or key in countries()) else found


def unknown_past_the_limit(dimension: str) -> str:
    return f"Only the first {MOST_VALUES:,} values of {spoken(dimension)} are known by name. Use SQL for any other."


def is_other_form(typed: str, word: str) -> bool:
    """ "Shipped" is no slip of "shipper", nor "distribution" of "distributor"."""
    return any(typed.endswith(end) and not word.endswith(end) for end in ("ed", "ing", "ion", "ions"))


def as_typed(spellings: list[str], typed: str) -> list[str]:
    """Case and spacing make no other value, but the signs in "A+" and "A-" do."""
    return [value for value in spellings if simplify(value).split() == simplify(typed).split()] or spellings


class ValueIndex:
    """Safe to share between threads."""

    def __init__(self, database: Database, semantics: Semantics, graph: JoinGraph) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._loaded: dict[str, Values] | None = None
        self._graph = graph
        self._dimensions = semantics.dimensions

    def current(
        self, cancel: CancelToken | None, *, thorough: bool = False, scanning: str | None = None
    ) -> dict[str, Values]:
        """By dimension. Unless `thorough`, those that are slow to load may be old or missing.

        Of a table that may not be scanned unasked, only the head is read, except for the dimension in `scanning`.
        """
        engine = self._database.engine
        stamp = engine.data_stamp()
        thorough |= engine.held is not None  # a snapshot must not be read with another time's spellings
        with self._lock:
            if self._loaded is None:
                self._loaded = self._cache().load(stale=True) or {}
            # There are too many order numbers to hold, and nobody asks for one by a near name.
            sources = {name: str((d.sql, d.key)) for name, d in self._dimensions.items() if name != "order"}
            due = [
                name
                for name, sql in sources.items()
                if _is_due(self._loaded.get(sql), stamp, thorough, name == scanning)
            ]
            for name in due:
                seconds = None if thorough else _QUICK_SECONDS
                self._loaded[sources[name]] = self._load(name, stamp, cancel, seconds, name == scanning)
            if due:
                self._cache().save({sql: self._loaded[sql] for sql in sources.values()})
            return {name: self._loaded[sql] for name, sql in sources.items()}

    def _cache(self) -> Cache[dict[str, Values]]:
        return Cache(self._database, "values", dict[str, Values])

    def _load(self, name: str, stamp: str, cancel: CancelToken | None, seconds: float | None, scans: bool) -> Values:
        dimension, started, engine = self._dimensions[name], time.monotonic(), self._database.engine
        value, key, source = dimension.sql, dimension.key, self._graph.source_sql(dimension.sql, dimension.key)
        tables = [node.table for node in self._graph.nodes_in(value, key)]
        values = Values(stamp=stamp, is_of_head=not scans and not all(map(engine.may_scan, tables)))
        if values.is_of_head:
            source = f"FROM (SELECT {value} AS value, {key or 1} AS id {source} LIMIT {HEAD_ROWS}) AS head"
            value, key = "value", key and "id"
        sql = f"SELECT CAST({value} AS varchar), count(DISTINCT {key}) {source} GROUP BY 1"
        if not key:  # SQLite would sort all the rows to group them
            sql = f"SELECT DISTINCT CAST({value} AS varchar), 1 {source} ORDER BY 1"
        try:
            with self._database.stream(f"{sql} LIMIT {MOST_VALUES + 1}", cancel, seconds=seconds) as (_, _, batches):
                for number, (value, count) in enumerate(row for batch in batches for row in batch):
                    values.is_cut = number == MOST_VALUES
                    if not value:
                        continue
                    spellings = values.by_key.setdefault(phrase_key(value), [])
                    spellings.append(value)
                    if count > 1 or (dimension.key and len(spellings) > 1):
                        values.shared.append(value)
        except QueryTimeout:
            if seconds is None:
                raise
            values = Values(stamp=stamp, complete=False)
        values.seconds = time.monotonic() - started
        if stamp != self._database.engine.data_stamp():
            values.stamp = ""
        return values


def _is_due(values: Values | None, stamp: str, thorough: bool, scans: bool) -> bool:
    if values is None or (scans and values.is_of_head):
        return True
    if thorough:
        return values.stamp != stamp or not values.complete
    return values.stamp != stamp and values.seconds < _QUICK_SECONDS / 3
