"""The words of a question that ask for a chart."""

import re
from typing import cast

from salesagent.results import ChartKind

_PICTURE = r"(?:chart|graph|plot|diagram)"
_KINDS = (
    r"(?:(?P<stacked>stacked(?: (?:bar|column)s?)?)|(?P<grouped>(?:grouped|clustered)(?: (?:bar|column)s?)?)"
    r"|(?P<bar>(?:horizontal |vertical )?(?:bar|column)s?)|(?P<line>(?:trend ?)?lines?|trend|time series)"
    r"|(?P<pie>pie|donut|doughnut)|(?P<waterfall>waterfall|bridge)"
    r"|(?P<deviation>deviations?(?: from (?:the )?(?:average|mean))?|diverging(?: bar)?)"
    r"|(?P<forecast>forecast|fan))"
)
_CHART = rf"(?:{_KINDS}[ -]?)?{_PICTURE}"
_POLITELY = r"(?:(?:please|now|and|ok|okay|can you|could you|would you|can i|i want|i need|i would like|i'd like),? )*"
_VERB = r"(?:show|give|make|draw|create|generate|build|display|render|put|turn|see|get|have|use|plot|chart|graph)"
_MEAN = r"(?:the )?(?:average|mean)"
_END = r"(?=(?:,? (?:please|instead))*[\s.?!]*$)"
_CLAUSE_END = r"(?= ?(?:$|[,.;:?!]|(?:by|for|per|in|from|since|over|with|last|this|and|please|instead)\b))"
_AND_SHOW = rf"(?:and {_VERB} (?:it |that |them |this )?)?"

# A bare kind counts only after "as", at the end: a shop may sell pies in a bar, or group by product line.
_PHRASES = [
    rf"(?<=[.?!]) {_VERB}(?: it| that| them| this)?(?= (?:as|in) (?:an? )?{_CHART})",  # in a sentence of its own
    rf" (?:as|in) (?:an? )?(?:bar )?{_PICTURE} (?:with|of|showing) (?P<deviation>(?:the )?deviations? from {_MEAN})",
    rf"^{_POLITELY}(?:{_VERB} (?:me |us )?)?(?:an? |the )?{_KINDS}[ -]?{_PICTURE}\b(?: (?:of|for|showing|with)\b|:)?",
    rf"^{_POLITELY}(?:{_VERB} (?:me |us )?)?(?:an? |the )?{_PICTURE} (?:of|showing)\b",
    rf"(?:,? |^){_AND_SHOW}(?:as|in|into|on|with|using) (?:an? )?{_CHART}{_CLAUSE_END}",
    rf"(?:,? |^){_AND_SHOW}as (?!forecast)(?:an? )?{_KINDS}{_END}",
    rf"(?:,? and|,) (?:plot|chart|graph|visuali[sz]e) (?:it|that|them|this){_END}",
    rf"(?:, ?| an? | \(){_KINDS}[ -]?{_PICTURE}\)?{_END}",
    rf" (?=pie|donut|doughnut|bar|waterfall|stacked){_KINDS}[ -]?{_PICTURE}{_END}",
    rf"^{_POLITELY}(?:plot|chart|graph|visuali[sz]e|draw)\b(?! \d\d?\b)",
]
_NOTHING_MORE = (
    rf"{_POLITELY}(?:(?:{_VERB}|me|us|it|that|this|them|these|those|the|same|results?|again|now|ok|and"
    r"|instead|please|what about|how about)\b[, ]*)*[.?!]*"
)


def asked_kind(question: str) -> tuple[str, ChartKind | None]:
    """The question without the words that ask for a chart, and the kind if they name one.

    The question comes back unchanged if it asks for no chart, and empty if it asks for nothing else,
    as "show that as a pie chart" does.
    """
    rest = plain = " ".join(question.split())
    kind = None
    if not re.search(r"chart|graph|plot|diagram|visuali|draw|\bas ", rest, re.I):  # spares compiling the rest
        return question, None
    for phrase in _PHRASES:
        if match := re.search(phrase, rest, re.I):
            named = (name for name in match.groupdict() if match[name] and match.start(name) < match.end())
            kind = kind or next(named, None)
            rest = (rest[: match.start()] + rest[match.end() :]).strip(" ,")
    if rest == plain:
        return question, None
    rest = re.sub(r"(?<=[.?!])\.$", "", rest)
    rest = re.sub(r"(?:,? (?:please|instead))+(?=[.?!]*$)", "", rest, flags=re.I)
    return "" if re.fullmatch(_NOTHING_MORE, rest, re.I) else rest, cast(ChartKind | None, kind)
