"""Signs, abbreviations and what dictation spells out."""

import re

from salesagent.reader.wording.patterns import MONTH, ONES, UNIT, Rewrites
from salesagent.semantics.period_phrases import NUMBER_WORDS, ORDINALS

_PLACES = {word: number for number, word in enumerate(ORDINALS, 1)} | {"thirtieth": 30}
_PLACE = f"(?:(?:twenty|thirty)[ -])?(?:{'|'.join(_PLACES)})"
_YEAR_END = f"(?:twenty|thirty)(?:[ -](?:{ONES}))?|{'|'.join(list(NUMBER_WORDS)[9:19])}"
_FIGURES = "revenue|sales|turnover|profit|orders?|takings|units|discounts|margin|average|top|best|tax|freight|shipping"
_FIGURES += "|invoices|(?:total|net|gross) (?:sales|revenue|profit)"
_NUMERIC_DATE = re.compile(r"\b(\d\d?)[/.](\d\d?)[/.](\d{4})\b")


def _sum_of(words: str) -> int:
    return sum(_PLACES.get(word) or NUMBER_WORDS[word] for word in re.split("[ -]", words.lower()))


REWRITES: Rewrites = [
    # Signs
    (r"#\s?1\b", "top"),
    (r"(?<!\S)# (?!of )(?=[a-z])", "number of "),
    (r"\b(top|bottom)-?(?=\d)", r"\1 "),
    (r"(?<![\w.])\.(?=\d)", "0."),
    (r"\bu\.?s\.? dollars?\b", "USD"),
    (r"\bppl\b", "people"),
    (r"\btix\b", "tickets"),
    (r"(?<=\d) (?=000\b)", ","),
    (r"\bw/o\b", "without"),
    (r"\bw/c\b", "week commencing"),
    (r"\bw/e\b", "week ending"),
    (r"\b([ymq]) ?/ ?\1\b", r"\1o\1"),
    (rf"(?<=[a-z]) ?/ ?(?=(?:order|invoice|unit|customer|rep|store|branch|{UNIT})\b)", " per "),
    (r"(?:^|[,.?!;-] *)no rush(?= *(?:$|[,.!:-]))", ""),
    (r"(?<=, )no (?=[^\W\d])", "excluding "),
    (r"(?<=\w)'(?:ve|re|d|ll|m)\b", ""),
    (r"(?<=\s)(\d\d?)-(\d\d?)(?![\d-])", r"\1 - \2"),  # March 1-15
    (r"(?<=\w) ?==? ?(?=[\w'\"])", " "),
    (r"\b(yesterday|today)s\b", r"\1's"),
    (rf"\b((?:last|this) (?:{UNIT}))s(?= (?:{_FIGURES})\b)", r"\1's"),
    (r" ?(?:->|\u2192) ?", " to "),
    # Dictation
    (rf"\b(?:twenty|two thousand(?: and)?)[ -]({_YEAR_END})\b(?! thousand)", lambda m: str(2000 + _sum_of(m[1]))),
    (r"\b(q|h|quarter) (one|two|three|four|[1-4])\b", lambda m: f"{m[1][0]}{NUMBER_WORDS.get(m[2].lower(), m[2])}"),
    (
        rf"\b({MONTH}) (?:the )?({_PLACE})\b(?! (?:{UNIT}|half|best|worst|most|\w+est))",
        lambda m: f"{m[1]} {_sum_of(m[2])}",
    ),
    (rf"\b({_PLACE}) of ({MONTH})\b", lambda m: f"{_sum_of(m[1])} {m[2]}"),
]


def with_plain_dates(text: str) -> str:
    """In 11/1/2024 to 11/15/2024, the second date shows how the first is meant."""
    dates = [tuple(map(int, parts)) for parts in _NUMERIC_DATE.findall(text)]
    orders = [order for order in ((0, 1), (1, 0)) if all(parts[order[0]] <= 12 for parts in dates)]
    if len(orders) != 1:
        return text
    month, day = (place + 1 for place in orders[0])
    return _NUMERIC_DATE.sub(lambda match: f"{match[3]}-{match[month]:0>2}-{match[day]:0>2}", text)
