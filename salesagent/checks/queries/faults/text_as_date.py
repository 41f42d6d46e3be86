"""Dates that are stored as text are read, sorted or compared wrongly."""

import re
from collections.abc import Iterator

from sqlglot import exp

from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.lineage import origin
from salesagent.checks.queries.model import Ref, refs
from salesagent.checks.queries.stored_text import TextUse, first_values, is_misordered, text_uses, varied_values
from salesagent.checks.queries.syntax import RANGES, arguments, bare, call_name, literal_text, user_of
from salesagent.checks.queries.vocabulary import is_about_time
from salesagent.database.sqlite.dates import to_date
from salesagent.formatting import ISO_DAY
from salesagent.results import Finding
from salesagent.semantics.inference.dates import fitting_layouts

_DATE_LIKE = re.compile(r"\s*(\d{1,4}[-/. ](\d\d?|[A-Za-z]{3,9})[-/. ,]+\d{2,4}|[A-Za-z]{3,9}\.? \d\d?,? \d{4})\b")
_ISO_ONLY_FUNCTIONS = ("date", "datetime", "julianday", "strftime", "unixepoch")
_YEARS = "substr({raw}, 7, 4), substr({raw}, length({raw}) - 1)"


def text_as_date(inspection: Inspection) -> Iterator[Finding]:
    reported: set[Ref] = set()
    for use in text_uses(inspection):
        if use.column not in reported and (message := _problem(inspection, use)):
            reported.add(use.column)
            yield Finding("text_as_date", message)


def _problem(inspection: Inspection, use: TextUse) -> str | None:
    column, is_loose = use.column, inspection.dialect.loosely_typed
    assert column.stored
    if is_loose and isinstance(use.user, exp.Cast) and use.user.to.is_type(*exp.DataType.TEMPORAL_TYPES):
        return (
            f"{inspection.dialect.title} has no date type, so {inspection.show(use.user)} keeps only the number that "
            "the text begins with. Use date() on ISO text, and to_date(text, layout) on any other."
        )
    is_tried = isinstance(use.user, exp.TryCast) and use.user.to.is_type(*exp.DataType.TEMPORAL_TYPES)
    is_parsed = is_tried or (is_loose and call_name(use.user) in _ISO_ONLY_FUNCTIONS)
    if is_parsed and _expects_null(use.user):
        return None
    if column.stored.kind == "number":
        return _unread_number(inspection, use) if is_parsed and use.is_plain else None
    others = [other for other in map(origin, use.bounds) if other and is_about_time(other) and use.is_plain]
    if not (is_parsed or others or _is_used_as_date(use)):
        return None
    values = first_values(inspection, column)
    dates = [text for text in values if _DATE_LIKE.match(text) or ISO_DAY.match(text)]
    if 2 * len(dates) <= len(values):
        return None
    if all(map(ISO_DAY.match, dates)):
        if any(_DATE_LIKE.match(text) and not ISO_DAY.match(text) for text in _literals(use)) and use.is_plain:
            return f"{column.title} holds dates as text, and is compared with one in another layout. Write YYYY-MM-DD."
        return None
    rows = varied_values(inspection, use, use.user if is_parsed or _literals(use) else use.value, _YEARS)
    texts = dates + [str(raw) for raw, _ in rows if _DATE_LIKE.match(str(raw))]
    layouts = fitting_layouts({text for text in texts if not ISO_DAY.match(text)})
    # Where day and month cannot be told apart, it must be wrong on either reading.
    effects = [_effect(use, rows, layout, is_parsed) for layout in layouts or [""]]
    if any(_holds_iso_dates(inspection, other) for other in others):
        effects = ["and they are compared with dates that are written like YYYY-MM-DD"]
    if not all(effects):
        return None
    return _message(inspection, column, layouts, effects[0])


def _message(inspection: Inspection, column: Ref, layouts: list[str], effect: str | None) -> str:
    written = f"like {' or '.join(layouts)}" if layouts else "in several layouts"
    dialect = inspection.dialect
    layout = dialect.literal(layouts[0]) if len(layouts) == 1 else "its layout"
    return (
        f"{column.title} holds dates as text, written {written}, {effect}. "
        f"Convert it first, with {dialect.call('to_date', dialect.quote(column.name), layout)}, and use ISO dates."
    )


def _expects_null(call: exp.Expr) -> bool:
    """Whether the query looks for the dates that cannot be read, or has another way to read them."""
    user, value = user_of(call)
    if user and call_name(user) in ("coalesce", "ifnull"):
        return user.expressions[0] is value and bool(refs(*user.expressions[1:]))
    return isinstance(user, exp.Is)


def _holds_iso_dates(inspection: Inspection, column: Ref) -> bool:
    values = first_values(inspection, column)
    return bool(values) and all(map(ISO_DAY.match, values))


def _is_used_as_date(use: TextUse) -> bool:
    if not use.is_plain:
        return _takes_iso_prefix(use)
    is_compared_with_date = any(_DATE_LIKE.match(text) or re.match(r"\d{4}(-|%|$)", text) for text in _literals(use))
    is_ranged = isinstance(use.user, RANGES) and is_about_time(use.column)
    return use.is_sorted or is_ranged or is_compared_with_date or any(map(_gives_iso_date, use.bounds))


def _gives_iso_date(node: exp.Expr) -> bool:
    return call_name(node) in ("date", "datetime", "to_date", "current_date", "current_timestamp")


def _takes_iso_prefix(use: TextUse) -> bool:
    """substr(day, 1, 4) and substr(day, 1, 7) are the year and the month only of a date that begins with them."""
    user, _ = user_of(use.raw)
    if not user or user is not bare(use.value) or call_name(user) not in ("substr", "substring"):
        return False
    return [node.name for node in arguments(user)[1:]] in (["1", "4"], ["1", "7"])


def _literals(use: TextUse) -> list[str]:
    others = [use.user.expression] if isinstance(use.user, exp.Like) else use.bounds
    return [text for node in others if (text := literal_text(node))]


def _effect(use: TextUse, rows: list[list[object]], layout: str, is_parsed: bool) -> str | None:
    seen = [(str(raw), outcome) for raw, outcome in rows if _DATE_LIKE.match(str(raw))]
    if is_parsed:
        is_unread = any(outcome is None for _, outcome in seen)
        return f"which {call_name(use.user)}() cannot read, so it gives NULL" if is_unread else None
    if not use.is_plain:
        return None if layout.startswith("YYYY") else "so its first characters are not the year"
    known = [(raw, outcome, day) for raw, outcome in seen if (day := _day(raw, layout))]
    literals = _literals(use)
    bounds = [_day(text, layout) for text in literals]
    if use.bounds and len(bounds) == len(use.bounds) and all(bounds):
        is_wrong = any(bool(outcome) != use.passes(day, bounds) for _, outcome, day in known)
    elif literals:  # a year or a month, in the order of an ISO date
        is_wrong = not layout.startswith("YYYY") and any(re.match(r"\d{4}(-|%|$)", text) for text in literals)
    else:
        depends_on_order = use.is_sorted or isinstance(use.user, RANGES)
        is_out_of_order = depends_on_order and is_misordered([(raw, day) for raw, _, day in known])
        is_wrong = is_out_of_order or any(map(_gives_iso_date, use.bounds))
    how = "sorted" if use.is_sorted else "compared"
    return f"and they are {how} letter by letter, not by the calendar" if is_wrong else None


def _day(text: str, layout: str) -> str | None:
    if ISO_DAY.match(text):
        return text[:10]
    try:
        return to_date(text, layout) if layout else None
    except ValueError:
        return None


def _unread_number(inspection: Inspection, use: TextUse) -> str | None:
    """Such as 20250131 or a Unix time, which the date functions take for a day number far out of range."""
    rows = varied_values(inspection, use, use.user)
    if not rows or any(outcome is not None for _, outcome in rows):
        return None
    return (
        f"{use.column.title} holds dates as numbers, which {call_name(use.user)}() cannot read, so it gives NULL. "
        "Convert it first: to_date(column, 'YYYYMMDD'), or to_timestamp(column) for seconds since 1970."
    )
