"""Finds where a query uses stored text, and fetches values that show what the text means."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any

from sqlglot import exp

from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.lineage import definitions, origin
from salesagent.checks.queries.model import Ref, Rows, refs
from salesagent.checks.queries.syntax import (
    EXTREMES,
    RANGES,
    ancestors,
    arguments,
    bare,
    call_name,
    guards,
    is_row_value,
    user_of,
)
from salesagent.checks.queries.vocabulary import is_about_time
from salesagent.database.dialect import words
from salesagent.database.sensitive import is_personal_name

_KEEP_TEXT = words("replace trim ltrim rtrim btrim substr substring nullif coalesce ifnull lower upper")
_COMPARE: dict[type[exp.Expr], Callable[[Any, Any], bool]] = {
    exp.LT: operator.lt,
    exp.LTE: operator.le,
    exp.GT: operator.gt,
    exp.GTE: operator.ge,
    exp.EQ: operator.eq,
    exp.NEQ: operator.ne,
}
_TEXT = "substr(CAST({raw} AS varchar), 1, 40)"
# Some from the top, and some that are no ISO dates, which a column of mixed layouts may have only further down.
_FIRST_VALUES = (
    f"SELECT * FROM (SELECT {_TEXT} FROM probed WHERE {_TEXT} <> '' LIMIT 20) AS any_kind UNION "
    f"SELECT * FROM (SELECT {_TEXT} FROM probed WHERE {_TEXT} NOT LIKE '____-__-__%' AND {_TEXT} <> '' LIMIT 10) AS odd"
)
# One value for each length and beginning meets every spelling, in few rows.
_VARIED_VALUES = (
    "SELECT DISTINCT {raw}, {seen} FROM probed WHERE {raw} IN (SELECT min({raw}) FROM probed "
    "GROUP BY length({raw}), substr({raw}, 1, 2), %s) LIMIT 600"
)


@dataclass(frozen=True)
class TextUse:
    column: Ref  # as stored
    raw: exp.Expr  # the column where it is used
    value: exp.Expr  # with the text functions around it
    user: exp.Expr  # what takes that value; NULL if nothing does
    breaks_ties: bool  # as in ORDER BY length(amount), amount

    @property
    def is_plain(self) -> bool:
        return bare(self.value) is self.raw

    @property
    def is_sorted(self) -> bool:
        is_extreme = call_name(self.user) in EXTREMES and len(arguments(self.user)) == 1
        return is_extreme or (isinstance(self.user, exp.Ordered) and not self.breaks_ties)

    @property
    def bounds(self) -> list[exp.Expr]:
        """What it is compared with."""
        is_compared = isinstance(self.user, (*RANGES, exp.EQ, exp.NEQ))
        return [bare(side) for side in self.user.iter_expressions() if side is not self.value] if is_compared else []

    def passes(self, value: Any, bounds: Sequence[Any]) -> bool:
        """What the comparison would say of values of the right type."""
        if isinstance(self.user, exp.Between):
            sides = list(bounds)
            sides.insert(["this", "low", "high"].index(self.value.arg_key or ""), value)
            return bool(sides[1] <= sides[0] <= sides[2])
        left, right = (value, bounds[0]) if self.value.arg_key == "this" else (bounds[0], value)
        return _COMPARE[type(self.user)](left, right)


def text_uses(inspection: Inspection) -> Iterator[TextUse]:
    """Of columns that hold text, or that may do so because the engine lets any column."""
    for node in inspection.nodes:
        column = _stored_column(node) if isinstance(node, exp.Column) else None
        if not column or not column.stored or not (column.stored.kind == "text" or inspection.dialect.loosely_typed):
            continue
        user, value = user_of(node)
        while user and (isinstance(user, exp.DPipe) or (call_name(user) in _KEEP_TEXT and arguments(user)[0] is value)):
            user, value = user_of(user)
        if is_row_value(value):
            yield TextUse(column, node, value, user or exp.Null(), _breaks_ties(inspection, node, user))


def _breaks_ties(inspection: Inspection, column: exp.Expr, user: exp.Expr | None) -> bool:
    if not isinstance(user, exp.Ordered):
        return False
    terms = user.parent.expressions if user.parent else inspection.block.order
    return refs(column)[0] in refs(*takewhile(lambda term: term is not user, terms))


def _stored_column(node: exp.Expr) -> Ref | None:
    """Also where a subquery has passed it through text functions."""
    node = bare(node)
    if call_name(node) in ("replace", "trim", "nullif"):
        return _stored_column(arguments(node)[0])
    inner = definitions(node)
    return origin(node) or (_stored_column(inner[0]) if len(inner) == 1 else None)


def first_values(inspection: Inspection, column: Ref) -> list[str]:
    """Enough of a column to tell what kind of thing it holds."""
    if is_personal_name(column.name) and not is_about_time(column):  # a probe's rows are kept on disk
        return []
    reply = inspection.prober.ask(Rows.of(column.source), _FIRST_VALUES, raw=column.node())
    return [text for (text,) in reply.rows if text and text.strip()] if reply else []


def varied_values(inspection: Inspection, use: TextUse, seen: exp.Expr, variety: str = "everything") -> list[list[Any]]:
    """Values of the column, each with what `seen` makes of it, from the rows that the query uses it on."""
    if refs(seen) != refs(use.raw) or not is_row_value(seen):
        return []
    rows = inspection.block.rows
    if any(test is step for step in ancestors(use.raw) for test in rows.conditions):
        rows = rows.without(lambda test: refs(use.raw)[0] in refs(test))
    if inspection.prober.is_large(use.column.source):  # a sample is too small to lose rows to the filters
        rows = rows.only(rows.among(use.raw)).without(lambda test: refs(test) != refs(use.raw))
    rows = rows.narrowed(*guards(use.value))
    reply = inspection.prober.ask(rows, _VARIED_VALUES % variety, raw=use.raw, seen=seen)
    return [row for row in reply.rows if row[0] is not None] if reply else []


def is_misordered(pairs: list[tuple[Any, Any]]) -> bool:
    """Whether sorting by the first of each pair, as stored, puts the second, its meaning, out of order."""
    by_text = sorted(pairs, key=lambda pair: (isinstance(pair[0], str), pair[0]))
    return any(earlier[1] > later[1] for earlier, later in pairwise(by_text))
