"""Picks the sale's date among a table's columns, and reads it however it is stored."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from salesagent.database.sqlite.dates import to_date
from salesagent.formatting import ISO_DAY
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.model import Fact
from salesagent.semantics.periods import DAY, MONTH_NAMES

_OF_THE_SALE = (
    "order ordered sale sold invoice invoiced transaction purchase purchased placed booked booking closed close "
    "posting posted won bill billed charged issue issued document appointment visit"
)
_OF_SOMETHING_ELSE = (
    "ship shipped shipping delivery delivered due required updated modified birth procured cancelled canceled "
    "voided deleted return returned refunded expiry expires loaded load etl imported hire signup commit receipt "
    "estimated approved fulfilled since joined batch synced edited next"
)
_SERIALS, _UNIX_SERIAL = (32_000, 55_000), 25_569  # 1987 to 2050, and 1970
_JULIAN_DAYS, _UNIX_JULIAN_DAY = (2_447_000, 2_470_000), 2_440_587.5  # the same years
_STAMPS = "created updated modified deleted loaded"
_LIKE_A_DAY = re.compile(
    r"\d\d?([/.-])\d\d?\1\d{4}|\d{4}/\d\d?/\d\d?|\d\d?[ -][A-Za-z]{3,9}[ -]\d\d"
    r"|(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$"
)
_LAYOUTS = (
    "YYYY/MM/DD", "MM/DD/YYYY", "DD/MM/YYYY", "MM/DD/YY", "DD/MM/YY", "DD Mon YYYY", "DD Month YYYY",
    "Mon DD YYYY", "Month DD YYYY", "DD Mon YY", "Mon YYYY", "Month YYYY", "MM/YYYY", "YYYY/MM",
)  # fmt: skip


def find_date(places: Sequence[Place], calendars: Sequence[Place] = (), own_event: str = "") -> Fact:
    """`places` are the fact and its headers. `own_event` holds words for what this fact records."""
    options: list[tuple[int, Field]] = [
        (_rank(item, own_event), item) for place in places for item in place.fields if _may_be_a_date(item)
    ]
    # A key into a calendar table ranks as the key's name does.
    for calendar in (place for place in calendars if place.via):
        own = [
            item
            for item in calendar.fields
            if item.column.kind == "date" or (item.has("date") and item not in calendar.key)
        ]
        own.sort(key=lambda item: item.is_key and item.column.kind != "date")
        options = [(_rank(calendar.via[0], own_event) + 1, item) for item in own[:1]] + options
    # Of two that are named alike, the header's is the one that all of an order's lines share.
    of_headers = {item.words for _, item in options if item.place in places[1:]}
    options.sort(key=lambda option: (-option[0], option[1].place is places[0] and option[1].words in of_headers))
    for rank, item in options:
        if rank < 0 and (parts := _from_parts([*places, *calendars])):
            return parts
        if fact := _read(item):
            fact.date = _filled_in(fact.date, item, [other for score, other in options if score >= 0])
            rivals = [
                other.reference for score, other in options if score == rank and other is not item and _read(other)
            ]
            if rank < 0 or rivals:
                fact.unsure = (
                    fact.unsure or f"the date could also be {rivals[0]}"
                    if rivals
                    else "no column is named as the date of the sale"
                )
            return fact
    return _from_parts([*places, *calendars]) or Fact(unsure="no date was found")


def _filled_in(sql: str | None, item: Field, others: list[Field]) -> str | None:
    """A date that was added later is empty on just the older rows, which have another."""
    if sql != item.sql or len(item.values) > 0.98 * len(item.sample):
        return sql
    alike = (f for f in others if f.column.kind == item.column.kind or item.place.survey.dialect.loosely_typed)
    for other in (f for f in alike if f.place is item.place and len(f.values) == len(f.sample) and date_in(f) == f.sql):
        days = [(bool(own), str(day)[:10]) for own, day in zip(item.sample, other.sample, strict=True)]
        first = min((day for is_filled, day in days if is_filled), default="")
        if all(is_filled or day <= first for is_filled, day in days):
            own = f"nullif({sql}, '')" if "" in item.sample else sql
            return f"coalesce({own}, {other.sql})"
    return sql


def has_own_date(place: Place) -> bool:
    """Other than a stamp of when the row was written."""
    dates = (item for item in place.fields if _may_be_a_date(item) and not item.has(_STAMPS))
    return any(map(_read, dates)) or (_from_parts([place]) or Fact(grain="year")).grain == "day"


def date_in(item: Field) -> str | None:
    """As SQL."""
    return (_read(item) or Fact()).date


def _may_be_a_date(item: Field) -> bool:
    return bool(
        item.column.kind == "date"
        or item.has("date data day time at on when period month ym yyyymm")
        or (item.has(f"{_OF_THE_SALE} created") and len(item.words) == 1)
        or _holds_unix_times(item)
        or (item.values and all(ISO_DAY.match(text) or _LIKE_A_DAY.match(text) for text in map(str, item.values[:40])))
    )


def _holds_unix_times(item: Field) -> bool:
    is_named_so = re.search("epoch|unix|^(sold|created|placed|ordered|booked)(at|on)$", item.column.name, re.IGNORECASE)
    is_timed = item.words[-1:] == ("start",) and all(
        isinstance(v, int) and 1e12 < v < 2.5e12 for v in item.values[:40] or [0]
    )
    return bool(is_named_so or is_timed) and item.column.kind == "number"


def date_among_several(places: Sequence[Place], fact: Fact) -> str | None:
    """The column that was taken, where another is named as a date of the sale too."""
    named = [f for place in places for f in place.fields if f.has("date on at") and _rank(f, "") >= 8]
    taken = next((item for item in named if item.sql in (fact.date or "")), None)
    return taken.column.name if taken and any(item.words != taken.words for item in named) else None


def _rank(item: Field, own_event: str) -> int:
    if own_event and item.has(own_event):
        return 12
    is_its_own = item.place.words[-1] in item.words and item.has("date on at")  # a hire_date, in a table of hires
    if item.has(_OF_SOMETHING_ELSE) and not is_its_own:
        return -10
    if item.has("month period") and not item.has("date"):
        return 1
    if item.has("order") and "invoice" in item.place.words and any(f.has("posting") for f in item.place.fields):
        return 7  # a posted invoice only repeats the date of its order
    if item.has(_OF_THE_SALE):
        return 10 if item.has("order ordered sale sold transaction") else 8
    if is_its_own or item.has("service treatment enrolled"):
        return 7
    if item.has("start") and item.place.words[-1] in ("appointment", "session", "lesson", "visit"):
        return 5  # it was created when it was booked
    if item.has("completed") and any(
        "cart" in other.values for other in item.place.fields if other.has("state status")
    ):
        return 5  # a cart is created before it is an order
    return 6 if set(item.stem) <= {"date", "day", "time"} else 4 if item.has("created added") else 2


def _read(item: Field) -> Fact | None:
    if not (values := set(item.values)):
        return Fact(date=item.sql) if item.column.kind == "date" else None
    if all(isinstance(value, date) for value in values):
        return _dated(item.sql, [str(value)[:10] for value in values])
    if all(re.fullmatch(r"-?\d+(\.\d+)?", str(value)) for value in values):
        return _from_number(item, {int(float(value)) for value in values})
    texts = {str(value) for value in values}
    if all(map(ISO_DAY.match, texts)):
        texts.update(map(str, item.where(f"{item.sql} <> '' AND {item.sql} NOT LIKE '____-__-__%'", 500)))
    others = {text for text in texts if not ISO_DAY.match(text)}
    if not others:
        return _dated(item.sql, [text[:10] for text in texts])
    if all(re.fullmatch(r"\d{4}-\d\d", text) for text in texts):
        month = f"nullif({item.sql}, '')" if "" in item.sample else item.sql
        return Fact(date=f"{month} || '-01'", grain="month")
    layouts = fitting_layouts(others)
    if len(layouts) > 1:  # day first or month first: the rest of the column may settle it
        layouts = fitting_layouts(
            others | {str(v) for v in item.where(f"{item.sql} <> '' AND {item.sql} NOT LIKE '____-__-__%'", 5000)}
        )
    if len(layouts) > 1:  # or the days that are all the 1st
        layouts = [
            layout
            for layout in layouts
            if len(others) > 2 and all(str(to_date(t, layout)).endswith("-01") for t in others)
        ] or layouts
    if len(layouts) != 1:
        example = _to_date(item, item.sql, "DD/MM/YYYY")
        advice = f"the day or the month may come first; give `date` as {example} or the reverse"
        return Fact(unsure=advice) if layouts else None
    sql = _to_date(item, f"nullif(trim({item.sql}), '')", layouts[0])
    if others != texts:
        sql = f"CASE WHEN {item.sql} LIKE '____-__-__%' THEN {_to_date(item, item.sql, 'YYYY-MM-DD')} ELSE {sql} END"
    return _dated(sql, [text[:10] if ISO_DAY.match(text) else str(to_date(text, layouts[0])) for text in texts])


def _to_date(item: Field, text: str, layout: str) -> str:
    return item.place.survey.dialect.call("to_date", text, f"'{layout}'")


def fitting_layouts(texts: set[str]) -> list[str]:
    """The layouts that read every value, one for each different way of reading them."""
    readings: dict[tuple[str | None, ...], str] = {}
    parts = max(len(re.findall(r"\d+|[A-Za-z]{3,}", re.split(r"[ T]\d\d?:", text)[0])) for text in texts)
    is_long = any(re.search(r"[A-Za-z]{4}", text) for text in texts)
    for layout in _LAYOUTS:
        if len(re.findall("[A-Za-z]+", layout)) == parts and ("Mon" not in layout or ("Month" in layout) == is_long):
            try:
                days = tuple(to_date(text, layout) for text in texts)
            except ValueError:
                continue
            if all("1900" < str(day) < "2200" for day in days):
                readings.setdefault(days, layout)
    return list(readings.values())


def _from_number(item: Field, numbers: set[int]) -> Fact | None:
    known = [number for number in numbers if number > 0]  # 0 and -1 stand for an unknown date
    if not known:
        return None
    low, high = min(known), max(known)
    number = item.sql if item.column.kind == "number" else f"CAST({item.sql} AS bigint)"
    if item.place.survey.dialect.loosely_typed and "" in item.sample:  # as a CSV file's empty cells are imported
        number = f"CAST(nullif({item.sql}, '') AS bigint)"
    text = f"CAST(CASE WHEN {number} > 0 THEN CAST({item.sql} AS bigint) END AS varchar)"
    if 1900_01_01 <= low <= high <= 2200_00_00:
        return _dated(
            _to_date(item, text, "YYYYMMDD"), [f"{n // 10000}-{n // 100 % 100:02}-{n % 100:02}" for n in known]
        )
    if 1900_01 <= low <= high <= 2200_00 and all(1 <= n % 100 <= 12 for n in known):
        return Fact(date=_to_date(item, text, "YYYYMM"), grain="month")
    call, is_named_so = item.place.survey.dialect.call, item.has("date") and not item.is_key
    if is_named_so and 1_00_01_01 <= low <= high < 1_50_00_00 and all(1 <= n // 100 % 100 <= 12 for n in known):
        century = f"CAST(CASE WHEN {number} > 0 THEN CAST({item.sql} AS bigint) + 19000000 END AS varchar)"
        return Fact(date=_to_date(item, century, "YYYYMMDD"))  # an AS/400 counts its years from 1900
    if is_named_so and _JULIAN_DAYS[0] < low <= high < _JULIAN_DAYS[1]:
        return Fact(date=call("to_timestamp", f"(CAST({item.sql} AS double precision) - {_UNIX_JULIAN_DAY}) * 86400"))
    if _SERIALS[0] < low <= high < _SERIALS[1] and item.has("date") and not item.is_key:  # as spreadsheets count days
        return Fact(
            date=item.place.survey.dialect.call(
                "to_timestamp", f"(CAST({number} AS bigint) - {_UNIX_SERIAL}) * 86400 + 43200"
            )
        )
    for scale, sql in ((1, number), (1000, f"{number} / 1000")):
        if 3 * 10**8 * scale < low <= high < 5 * 10**9 * scale:
            return Fact(date=item.place.survey.dialect.call("to_timestamp", sql))
    return None


def _dated(sql: str, days: list[str]) -> Fact:
    """Rows that all fall on a month's first day, or all on its last, are monthly totals."""
    distinct = set(days)
    try:
        is_monthly = len(distinct) >= 3 and any(
            all((date.fromisoformat(day) + gap).day == 1 for day in distinct) for gap in (0 * DAY, DAY)
        )
    except (ValueError, OverflowError):
        is_monthly = False
    return Fact(date=sql, grain="month" if is_monthly else "day")


def _from_parts(places: Sequence[Place]) -> Fact | None:
    for place in places:
        call = place.survey.dialect.call
        year, month, day = (
            next(_parts(place, unit, most), None) for unit, most in (("year", 2200), ("month", 12), ("day", 31))
        )
        named = next(
            (f for f in place.fields if f.has("month") and f.values and all(_is_month_name(v) for v in f.values)), None
        )
        if year and month:
            parts = [f"CAST({item.sql} AS integer)" if item else "1" for item in (year, month, day)]
            return Fact(date=call("make_date", *parts), grain="day" if day else "month")
        if year and named:
            text = f"substr(trim({named.sql}), 1, 3) || ' ' || CAST({year.sql} AS varchar)"
            if day:
                return Fact(date=_to_date(named, f"CAST({day.sql} AS varchar) || ' ' || {text}", "DD Mon YYYY"))
            return Fact(date=_to_date(named, text, "Mon YYYY"), grain="month")
        if year and place is places[0] and not any(f.has("quarter qtr week") for f in place.fields):
            return Fact(date=call("make_date", f"CAST({year.sql} AS integer)", "1", "1"), grain="year")
    return None


def _parts(place: Place, unit: str, most: int) -> Iterator[Field]:
    for item in place.fields:
        is_a_month = unit == "month" and item.has("period") and set(map(str, item.values)) >= {"1", "12"}
        is_named = (unit in item.words or is_a_month) and not item.has("fiscal week model birth")
        if (
            is_named
            and item.values
            and all(str(v).isdigit() and (1900 if unit == "year" else 1) <= int(v) <= most for v in item.values)
        ):
            yield item


def _is_month_name(value: object) -> bool:
    return any(name.lower().startswith(str(value).strip().lower()) for name in MONTH_NAMES) and len(str(value)) >= 3
