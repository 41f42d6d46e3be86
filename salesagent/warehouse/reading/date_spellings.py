"""One date as people write it: 31/01/2024, 1/31/24 2:05 PM, 31. Januar 2024 or 2024年1月31日."""

import re
from datetime import date
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from salesagent.spelling import simplify
from salesagent.warehouse.choices import DateOrder

_ORDERS: dict[DateOrder, str] = {"day-first": "dmy", "month-first": "mdy", "year-first": "ymd"}
_LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs tr ru uk hu ro el id ja ko zh".split()
_FORMS: list[tuple[Any, Any]] = list(product(("wide", "abbreviated"), ("format", "stand-alone")))
_UNITS = "年月日년월일"
_FILLERS = set("t st nd rd th er o of de del at a as um den kl \u0433 r".split()) | set(_UNITS)
_AFTERNOON, _MORNING = ("午後", "下午", "오후"), ("午前", "上午", "오전")
_TIME = re.compile(
    rf"(?P<early>(?:{'|'.join(_AFTERNOON + _MORNING)}) ?)?(?<!\d)\d\d?:\d\d"
    r"(?P<seconds>:\d\d(?P<fraction>[.,]\d{1,9})?)?"
    r"(?P<rest> ?(?P<half>(?i:[ap]\.? ?m\.?))? ?"
    r"(?:Uhr|h|(?P<zone>[A-Z]{0,5} ?(?:[-+]\d\d?:?(?:\d\d)?)?(?: \([\w ]+\))?)))",
    re.ASCII,
)
_TOKEN = re.compile(r"(\d+)|([^\W\d_]+)|[-/., '()\uff08\uff09]")
_OTHER_CLOCK = re.compile(r"(\S{6,}(?: klo?\.?)? \d\d?)([.h])(\d\d)(?:\.(\d\d))?((?:[.,]\d+)?(?: ?[AP]M)?)", re.ASCII)
_ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988}  # of Japan, with the year before their first
_ERA_DAY = re.compile(rf"(({'|'.join(_ERAS)}) ?(元|\d\d?)[年./-])(\d\d?)[月./-](\d\d?)[^\d%{{}}]*", re.ASCII)


class Spelled(NamedTuple):
    template: str  # for strptime, with {} for each number
    numbers: tuple[str, ...]
    fields: str | None  # what the numbers are, such as "ymd", if the spelling says
    month: int | None  # if it is named
    half: str  # AM or PM
    has_zone: bool
    year: int | None = None  # if it is counted in an era

    def day(self, order: DateOrder) -> date | None:
        parts = dict(zip(self.fields or _ORDERS[order], self.numbers, strict=True))
        year = self.year or int(parts["y"])
        if len(parts.get("y", "")) == 2:
            year += 2000 if year < 69 else 1900  # as strptime has it
        try:
            day = date(year, self.month or int(parts["m"]), int(parts.get("d", 1)))
        except ValueError:
            return None
        return day if year >= 1000 else None

    def layout(self, order: DateOrder) -> tuple[str, str]:
        """Text to put after the cell, and the format of both. So strptime needs to know no language's words."""
        codes = [
            "%Y" if len(number) == 4 else f"%{kind}"
            for kind, number in zip(self.fields or _ORDERS[order], self.numbers, strict=True)
        ]
        known = (self.year, "|%Y"), (self.month, "|%m"), (self.half, "|%p")
        added = [(f"|{value}", code) for value, code in known if value]
        return "".join(text for text, _ in added), self.template.format(*codes) + "".join(code for _, code in added)


def spelled(text: str, *, named_date: bool = False, named_month: bool = False) -> Spelled | None:
    """20240131 and Jan 2024 are dates only in a column whose name says so."""
    if not 5 < len(text) < 80:
        return None
    if other := _OTHER_CLOCK.fullmatch(text):  # 13.15.00 or 13h15
        start, mark, minutes, seconds, rest = other.groups("")
        found = spelled(f"{start}:{minutes}{f':{seconds}' * bool(seconds)}{rest}", named_date=named_date)
        return found and found._replace(template=found.template.replace(":%M", f"{mark}%M").replace(":%S", ".%S"))
    day, clock, half, has_zone = text, "", "", False
    if ":" in text:
        if not (time := _TIME.search(text)) or time.end() < len(text):
            return None
        day, early, has_zone = text[: time.start()], time["early"] or "", bool(time["zone"])
        if early or time["half"]:
            half = "PM" if early.startswith(_AFTERNOON) or (time["half"] or "").lower().startswith("p") else "AM"
        fraction = f"{time['fraction'][0]}%n" if time["fraction"] else ""
        clock = f"{early}{'%I' if half else '%H'}:%M{':%S' * bool(time['seconds'])}{fraction}{time['rest']}"
    if named_date and (compact := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)([ T]?)", day)):
        return Spelled("{}{}{}" + compact[4] + clock, compact.groups()[:3], "ymd", None, half, has_zone)
    if (era := _ERA_DAY.fullmatch(day)) and (named_date or not era[2].isascii()):
        year = _ERAS[era[2]] + int(era[3].replace("元", "1"))
        template = era[1] + re.sub(r"[0-9]+", "{}", day[era.end(1) :]) + clock
        return Spelled(template, (era[4], era[5]), "md", None, half, has_zone, year)
    if re.match(r"[A-Za-z]\d", day):  # a code, such as R1.2.24
        return None
    tokens = list(_TOKEN.finditer(day))
    numbers = tuple(token[1] for token in tokens if token[1])
    lengths = [len(number) for number in numbers]
    is_dated = day.isascii() or all(number.isascii() for number in numbers)
    if not is_dated or sum(len(token[0]) for token in tokens) < len(day) or not set(lengths) <= {1, 2, 4}:
        return None
    if lengths.count(4) > 1 or not (4 in lengths or lengths[-1:] == [2] or "年" in day) or len(numbers) > 3:
        return None
    if len(numbers) == 1 and not (named_date or named_month):
        return None
    month = None
    for word in (
        simplify(token[2][1:] if len(token[2]) > 3 and token[2][0] in _UNITS else token[2])
        for token in tokens
        if token[2]
    ):
        if word not in _FILLERS:
            if (meaning := _meaning(word)) is None:
                return None
            month = meaning or month  # the last one, since a Tuesday may be spelled like March
    fields = None
    if len(numbers) == 3:
        if month or lengths[1] == 4:
            return None
        fields = "ymd" if lengths[0] == 4 or set(day) & set(_UNITS) else None
    elif month and len(numbers) == 2:
        fields = "yd" if lengths[0] == 4 else "dy"
    elif month and (lengths == [4] or (named_month and day[0].isalpha())):
        fields = "y"
    else:
        return None
    return Spelled(re.sub(r"\d+", "{}", day) + clock, numbers, fields, month, half, has_zone)


def month_in(text: str) -> int | None:
    """Of a cell in a month column: 3, March, Mar-24, 2024-03 or 202403."""
    if match := re.fullmatch(r"(?:\d{4}[-/. ]?)?M?(\d\d?)(?:\.0|[-/. ]\d{4}|-01|月)?", text):
        return int(match[1])
    word = re.search(r"[^\W\d_]{3,}", text)
    return (word and _meaning(simplify(word[0]))) or None


def _meaning(word: str) -> int | None:
    """A month's number, or 0 for a weekday. Loading a language takes time, so the likelier ones are asked first."""
    if len(word) < 2 and word.isascii():
        return None
    months = (_months(language).get(word) for language in _LANGUAGES if len(word) > 2)
    if word in _weekdays("en"):
        return 0
    return next(filter(None, months), None) or next((0 for each in _LANGUAGES if word in _weekdays(each)), None)


@cache
def _months(language: str) -> dict[str, int]:
    from babel.dates import get_month_names

    names = {"sept": 9, "mrz": 3, "janner": 1, "fev": 2} if language == "en" else {}
    for form in _FORMS:
        names |= {simplify(name).rstrip("."): number for number, name in get_month_names(*form, language).items()}
    return names


@cache
def _weekdays(language: str) -> set[str]:
    from babel.dates import get_day_names

    names = [name for form in _FORMS for name in get_day_names(*form, language).values()]
    return {word for name in names for word in re.findall(r"\w+", simplify(name))}
