"""Reads the ways in which people name a period."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import cast

from salesagent.database.engine import Grain
from salesagent.semantics.holidays import HOLIDAYS
from salesagent.semantics.periods import DAY, MONTH_NAMES, WEEKDAY_NAMES, Calendar, Period, add_months, advance

NUMBER_WORDS = {
    word: number
    for number, word in enumerate(
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
        "seventeen eighteen nineteen twenty".split(),
        1,
    )
} | {
    "thirty": 30,
    "forty": 40,
    "fifty": 50,
    "sixty": 60,
    "seventy": 70,
    "eighty": 80,
    "ninety": 90,
    "hundred": 100,
    "dozen": 12,
}
ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
).split()

MONTHS = {name.lower()[:size]: n for n, name in enumerate(MONTH_NAMES, 1) for size in (3, 9)} | {"sept": 9}
_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_MONTH = f"(?P<month>{'|'.join(MONTHS)})"
_UNIT = "(?P<unit>day|week|month|quarter|year)"
_COUNT = rf"(?P<count>\d{{1,4}}|{'|'.join(NUMBER_WORDS)})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_LAST = "(?:last|previous|prior|preceding)"
# A year after a month or a quarter. "this year" and "last year" are resolved where it is read.
_YEAR = r"(?: (?:of |in )?(?P<year>(?:fy ?)?\d{4}|fy ?\d\d|'\d\d|(?:this|last|the) year))?"
_ALL_TIME = re.compile(
    r"(?:of |for |over )?all times?|ever|to date|so far|lifetime|all dates|historically|in history|on record|all years"
    r"|since (?:the )?(?:beginning|start)|since we (?:started|began|opened)|since (?:the |our )?records began"
)
_TO = "(?:to|through|thru|until|till|up to|-)"
_SHORT = {"qtr": "quarter", "yr": "year", "wk": "week", "mo": "month", "mth": "month", "financial": "fiscal"}
_OTHER_WORDS = [
    (r"\bfiscal (?:year )?(?:fy ?)?(?=\d)", "fy"),
    (r"\b(\d{4}) (?:fiscal year|fy)$", r"fy\1"),
    (r"\bfy\b(?! \d)", "year"),
    (r"\bfiscal |\bcy(?=\d)|\bever (?=since)|\bup (?=until|till)|(?<=\d{4}) year$", ""),
    (r"\bthis past (?=week|month|quarter|year)", "last "),
    (r"\bprior to\b", "before"),
    (r"^(the )?final (?=\w+ (?:day|week|month)s)", r"\1last "),
    (r"\b(year|valentine)s(?= (?:day|eve))", r"\1"),
    (rf"^(?:since|from) ({'|'.join(WEEKDAY_NAMES)})(?: {_TO} (?:today|now))?$", r"since this past \1"),
    (r"^(until|till|through|up to) (?:the )?end of ", r"\1 "),
    (r"(?<=year )of (?=\d{4}$)", ""),
    (rf"(?:{'|'.join(f'(?<={month})' for month in MONTHS)}) month\b(?! to| so)", ""),
    (r"^(?:the )?(?:prior|previous|last) ytd$|^[lp]ytd$", "last year to date"),
    (r"^[lt](\d+)m$", r"last \1 months"),
    (r"^[lt](\d+)d$", r"last \1 days"),
    (r"^[lt](\d+)w$", r"last \1 weeks"),
    (r"(?<=week )(?:starting|that began|that started)(?: on| from)?\b", "commencing"),
    (r"\bstarting(?: from| in)?\b", "since"),
    (r"\bcouple(?: of)?\b", "2"),
    (r"(?<=last |past )fortnight", "14 days"),
    (r"(?<=last |past )half year", "6 months"),
    (r"\bback half\b", "second half"),
    (r"(?<=.) (?:the )?(?:start|beginning) of (?:the )?(?=week|month|quarter|year$)", " this "),
    (r"(?:the )?(?:(?<=since )|(?<=from )|(?<=between ))(?:the )?(?:start|beginning) of ", ""),
    (r"(?:(?<=to )|(?<=through )|(?<=until )|(?<=and ))(?:the )?end of ", ""),
    (r"(?<=.) inclusive$", ""),
]

# The words that a period can hold, so that a reader need not try every span of a question.
PERIOD_WORDS = frozenset(
    {*MONTHS, *_ORDINALS, *NUMBER_WORDS, *_SHORT, *WEEKDAY_NAMES}
    | set(
        "day days week weeks month months quarter quarters year years half today yesterday this current last "
        "previous prior preceding past trailing rolling next ago to date so far ytd qtd mtd wtd ttm ltm fytd fiscal "
        "calendar fy of in the since after before between and from through thru until till up all time times ever "
        "lifetime dates historically history on record beginning start we started began opened for over a full "
        "entire starting couple fortnight back inclusive whole complete final weekend ending ended commencing "
        "records pytd lytd now end onwards onward most recent qtrs yrs wks mos -".split()
    )
)

Rule = Callable[[re.Match[str], Calendar, int | None], Period | None]
_RULES: list[tuple[re.Pattern[str], Rule]] = []


def parse_period(text: str, calendar: Calendar, year: int | None = None) -> Period | None:
    """None unless all of `text` names a period. `year` is for a month or quarter that names none."""
    text = re.sub(r"(?<=[a-z])-(?=[a-z])|[,.](?=\s|$)", " ", text.lower().replace("\u2013", "-"))
    words = [_SHORT.get(word.removesuffix("s"), word) for word in text.split()]
    if "calendar" in words or any(re.fullmatch(r"cy\d+", word) for word in words):
        calendar = replace(calendar, fiscal_year_start=1)
    text = " ".join(word for word in words if word not in ("calendar", "full", "whole", "complete", "entire"))
    for pattern, replacement in _OTHER_WORDS:
        text = re.sub(pattern, replacement, text)
    try:
        return Period() if _ALL_TIME.fullmatch(text) else _single(text, calendar, year) or _range(text, calendar)
    except (ValueError, OverflowError):  # such as 31 February
        return None


def _range(text: str, calendar: Calendar) -> Period | None:
    if match := re.fullmatch(r"(since|after|before|until|till|through|up to) (.+)|(?:from )?(.+) onwards?", text):
        word = match[1] or "since"
        if not (edge := _single(match[2] or match[3], calendar)):
            return None
        if word in ("since", "after"):
            return calendar.to_date(Period(edge.start if word == "since" else edge.end))
        year = re.search(r"(?<=.)(?:this|last) year$", match[2])  # "through June this year"
        whole = _single(year[0], calendar) if year else None
        return Period(whole.start if whole else None, edge.start if word == "before" else edge.end)
    match = (
        re.fullmatch("between (.+) and (.+)", text)
        or re.fullmatch(f"(?:from )?(.+?) {_TO} (.+)", text)
        or re.fullmatch(r"(\d{4})-(\d{4})|(q\d)-(q\d.*)", text)
        or re.fullmatch(f"({'|'.join(MONTHS)}) ((?:{'|'.join(MONTHS)}).*)", text)  # jan-mar, its hyphen gone
    )
    if not match:
        return None
    opening, closing = filter(None, match.groups())
    if re.fullmatch(r"(the )?\d\d?(st|nd|rd|th)?( \d{4}| (this|last) year)?", closing):  # March 1 to 15
        closing = f"{opening.split()[0]} {closing}"
    elif re.fullmatch(f"(?:the )?{_DAY}", opening) and (day := re.match(f"(?:the )?{_DAY}(?= )", closing)):
        opening += closing[day.end() :]  # 1 to 15 March
    closing = "today" if closing in ("now", "date") else closing
    if not (_single(opening, calendar) and _single(closing, calendar)):  # "Jan-Sep 2025 to Jan" is no range
        return None
    first, last = pair_of_periods(opening, closing, calendar)
    if first and last and first.start and last.start and first.start > last.start:  # November to February
        if names_no_year(opening, calendar):
            first = first.earlier("year")
        elif names_no_year(closing, calendar):
            last = last.earlier("year", -1)
    if not (first and last and first.start and last.end and first.start < last.end):
        return None
    return Period(first.start, last.end)


def pair_of_periods(first: str, second: str, calendar: Calendar) -> tuple[Period | None, Period | None]:
    """In "Q1 and Q2 2025", the one that names no year takes the other's."""
    one, two = parse_period(first, calendar), parse_period(second, calendar)
    if one and two and two.start and names_no_year(first, calendar) and second != "today":
        one = parse_period(first, calendar, _year_of(two.start, second, calendar))
    elif one and two and one.start and names_no_year(second, calendar):
        two = parse_period(second, calendar, _year_of(one.start, first, calendar))
    return one, two


def names_no_year(text: str, calendar: Calendar) -> bool:
    return parse_period(text, calendar, 2000) != parse_period(text, calendar, 2004)


def _year_of(day: date, text: str, calendar: Calendar) -> int:
    is_fiscal = re.search(r"\b[qh]\d|quarter|half|fy", text)
    return add_months(day, calendar.fiscal_shift if is_fiscal else 0).year


def _single(text: str, calendar: Calendar, year: int | None = None) -> Period | None:
    text = text.removeprefix("all of ").removeprefix("the ")
    for pattern, read in _RULES:
        if (match := pattern.fullmatch(text)) and (period := read(match, calendar, year)):
            return period
    return None


def _rule(*patterns: str) -> Callable[[Rule], Rule]:
    def register(read: Rule) -> Rule:
        _RULES.extend((re.compile(pattern), read) for pattern in patterns)
        return read

    return register


def _count(match: re.Match[str]) -> int:
    word = match.groupdict().get("count") or "1"
    return NUMBER_WORDS.get(word) or int(word)


def _unit(match: re.Match[str]) -> Grain:
    return cast(Grain, match["unit"])


def _in_year(match: re.Match[str], calendar: Calendar, year: int | None, build: Callable[[int], Period]) -> Period:
    """In the year that is named or, if none is, the latest time that it has begun."""
    written = match.groupdict().get("year") or ""
    if digits := re.sub(r"\D", "", written):
        return build(int(digits) if len(digits) == 4 else 1970 + (int(digits) - 70) % 100)
    if year and not written:
        return build(year)
    this_year = calendar.containing(calendar.today, "year")
    limit = calendar.today + DAY
    if written:
        limit = (this_year.start if written == "last year" else this_year.end) or limit
    candidates = (build(calendar.today.year + offset) for offset in (1, 0, -1, -2))
    return next(period for period in candidates if period.start and period.start < limit)


def _months_of_year(calendar: Calendar, year: int, skipped: int, months: int, grain: Grain | None) -> Period:
    start = add_months(date(year, 1, 1), skipped - calendar.fiscal_shift)
    return Period(start, add_months(start, months), grain)


@_rule(f"(?P<name>{'|'.join(HOLIDAYS)}){_YEAR}")
def _holiday(match: re.Match[str], calendar: Calendar, year: int | None) -> Period:
    return _in_year(match, calendar, year, lambda number: calendar.containing(HOLIDAYS[match["name"]](number), "day"))


@_rule("(today)", "(yesterday)", "day before (yesterday)()")
def _near_day(match: re.Match[str], calendar: Calendar, _: int | None) -> Period:
    return calendar.containing(calendar.today - DAY * (match[1] == "yesterday") * len(match.groups()), "day")


@_rule(f"(?:so far )?(?:this|current) {_UNIT}(?: so far| to date)?", f"{_UNIT} (?:to date|so far)")
def _this(match: re.Match[str], calendar: Calendar, _: int | None) -> Period:
    return calendar.to_date(calendar.containing(calendar.today, _unit(match)))


@_rule("f?([yqmw])td")
def _to_date(match: re.Match[str], calendar: Calendar, _: int | None) -> Period:
    grains: dict[str, Grain] = {"y": "year", "q": "quarter", "m": "month", "w": "week"}
    return calendar.to_date(calendar.containing(calendar.today, grains[match[1]]))


@_rule("(?:ytd|year to date|so far in) (.+)", "(.+) (?:ytd|year to date|to date|so far)")
def _named_to_date(match: re.Match[str], calendar: Calendar, _: int | None) -> Period | None:
    named = _single(match[1], calendar)
    if not (named and named.start and named.end and named.grain):
        return None
    if named.end > calendar.today:
        return calendar.to_date(named)
    if named.grain != "year" or not re.search("ytd|year to date", match[0]):
        return None
    same_day = add_months(calendar.today, 12 * (named.start.year - calendar.today.year))
    return replace(named, end=(same_day if same_day >= named.start else add_months(same_day, 12)) + DAY)


@_rule(
    f"(?:{_LAST}|most recent) {_UNIT}",
    f"{_COUNT} {_UNIT}s? ago",
    f"a {_UNIT} ago",
    f"{_UNIT} before last",
    f"next {_UNIT}",
)
def _counted_back(match: re.Match[str], calendar: Calendar, _: int | None) -> Period:
    back = -1 if match[0].startswith("next") else 2 if match[0].endswith("before last") else _count(match)
    return calendar.containing(calendar.today, _unit(match)).earlier(_unit(match), back)


@_rule(f"(?:{_LAST}|past|trailing|rolling|most recent) {_COUNT} {_UNIT}s?", f"(?:past|trailing) {_UNIT}", "ttm|ltm")
def _recent(match: re.Match[str], calendar: Calendar, _: int | None) -> Period | None:
    """Whole units before the present one, so that the last one is not a stub."""
    unit: Grain = _unit(match) if "unit" in match.groupdict() else "year"
    count = _count(match)
    if "count" not in match.groupdict():
        rolling: dict[str, tuple[Grain, int]] = {"week": ("day", 7), "month": ("day", 30), "year": ("month", 12)}
        unit, count = rolling.get(unit, (unit, 1))
    end = calendar.containing(calendar.today, unit).start
    return Period(advance(end, unit, -count), end) if end and count else None


@_rule(r"(?:year )?(?P<year>(?:19|20)\d\d|'\d\d)", r"(?P<year>fy ?(?:\d\d)?\d\d)")
def _year(match: re.Match[str], calendar: Calendar, year: int | None) -> Period:
    named = calendar if match[0].startswith("fy") else replace(calendar, fiscal_year_start=1)
    return _in_year(match, calendar, year, lambda number: _months_of_year(named, number, 0, 12, "year"))


@_rule(
    rf"(?P<part>[qh])(?P<number>[1-4]){_YEAR}",
    r"(?P<part>[qh])(?P<number>[1-4])[ /-](?P<year>[129]\d)",
    r"(?P<part>[qh])(?P<number>[1-4])[-/]?(?P<year>(?:fy)?\d{4}|(?:fy|')\d\d)",
    r"(?P<year>(?:fy ?)?\d{4}|fy ?\d\d|(?:this|last) year)[- ]?(?P<part>[qh])(?P<number>[1-4])",
    r"(?P<number>[1-4])(?P<part>[qh]) ?(?P<year>(?:\d\d)?\d\d)",
    rf"(?P<number>{'|'.join(_ORDINALS)}|last|final) (?P<part>q|h)(?:uarter|alf){_YEAR}",
    rf"(?P<part>q)uarter (?P<number>[1-4]){_YEAR}",
)
def _quarter_or_half(match: re.Match[str], calendar: Calendar, year: int | None) -> Period | None:
    months, word = 3 if match["part"] == "q" else 6, match["number"]
    number = 12 // months if word in ("last", "final") else _ORDINALS.get(word) or int(word)
    if number * months > 12:
        return None
    grain: Grain | None = "quarter" if months == 3 else None
    return _in_year(match, calendar, year, lambda y: _months_of_year(calendar, y, (number - 1) * months, months, grain))


@_rule(rf"(?P<end>first|last|final) {_COUNT} (?P<unit>month|quarter)s(?= ){_YEAR}")
def _part_of_year(match: re.Match[str], calendar: Calendar, year: int | None) -> Period | None:
    months = _count(match) * (3 if match["unit"] == "quarter" else 1)
    skipped = 0 if match["end"] == "first" else 12 - months
    if not 0 < months <= 12:
        return None
    return _in_year(match, calendar, year, lambda y: _months_of_year(calendar, y, skipped, months, None))


@_rule(
    rf"(?:month of )?{_MONTH}{_YEAR}",
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?",
    r"(?P<month>\d\d?)/(?P<year>\d{4})",
    rf"{_MONTH} (?:the )?{_DAY}{_YEAR}",
    rf"{_DAY} (?:of )?{_MONTH}{_YEAR}",
    rf"{_MONTH}-(?P<year>\d{{4}})",
    rf"(?P<year>\d{{4}}|(?:this|last) year) {_MONTH}",
)
def _month_or_day(match: re.Match[str], calendar: Calendar, year: int | None) -> Period:
    month, day = MONTHS.get(match["month"]) or int(match["month"]), match.groupdict().get("day")
    in_fiscal_year = (match["year"] or "").startswith("fy") and 1 < calendar.fiscal_year_start <= month
    return _in_year(
        match,
        calendar,
        year,
        lambda y: calendar.containing(date(y - in_fiscal_year, month, int(day or 1)), "day" if day else "month"),
    )


@_rule(rf"(?P<which>this|last|this past|past) {_MONTH}")
def _relative_month(match: re.Match[str], calendar: Calendar, _: int | None) -> Period:
    month = MONTHS[match["month"]]
    back = match["which"] != "this" and month >= calendar.today.month
    return calendar.containing(date(calendar.today.year - back, month, 1), "month")


@_rule(r"(\d\d?)[/.](\d\d?)[/.](\d{4})")
def _numeric_day(match: re.Match[str], calendar: Calendar, _: int | None) -> Period | None:
    """Only where it cannot be read both day-first and month-first."""
    month, day = sorted(map(int, match.groups()[:2]))
    return calendar.containing(date(int(match[3]), month, day), "day") if day > 12 or day == month else None


@_rule(f"(?:last|(?:this )?past) (?P<day>{'|'.join(WEEKDAY_NAMES)}|weekend)")
def _last_weekday(match: re.Match[str], calendar: Calendar, _: int | None) -> Period:
    """The latest that is over."""
    is_weekend = match["day"] == "weekend"
    wanted = WEEKDAY_NAMES.index("sunday" if is_weekend else match["day"])
    day = calendar.today - DAY * ((calendar.today.weekday() - wanted - 1) % 7 + 1)
    return Period(day - DAY, day + DAY) if is_weekend else calendar.containing(day, "day")


@_rule(f"(?:first|1st)(?: {_COUNT})? (?P<unit>day|week)s? (?:of|in) (?P<whole>.+)")
def _opening_days(match: re.Match[str], calendar: Calendar, year: int | None) -> Period | None:
    whole = _single(match["whole"], calendar, year)
    if not (whole and whole.start and whole.end and _count(match)):
        return None
    end = advance(whole.start, _unit(match), _count(match))
    return Period(whole.start, end) if end <= whole.end else None


@_rule(f"{_UNIT} (?:ending|ended)(?: on| in)? (?P<last>.+)", f"{_COUNT} {_UNIT}s (?:ending|ended|to) (?P<last>.+)")
def _ending(match: re.Match[str], calendar: Calendar, _: int | None) -> Period | None:
    last = _single(match["last"], calendar)
    if not (last and last.end and _count(match) and last.grain in ("day", "month")):
        return None
    return Period(advance(last.end, _unit(match), -_count(match)), last.end)


@_rule("week (?:of|commencing|beginning) (.+)")
def _week_of(match: re.Match[str], calendar: Calendar, _: int | None) -> Period | None:
    day = _single(match[1], calendar)
    return calendar.containing(day.start, "week") if day and day.start and day.grain == "day" else None
