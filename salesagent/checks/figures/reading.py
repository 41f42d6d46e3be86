"""From text to tokens that know what they are: names, periods, words with a role, and numbers."""

import re

from salesagent.checks.figures.lexicon import Lexicon
from salesagent.checks.figures.mentions import Aside, Mention, mark_periods, mentions_in, period_mention
from salesagent.checks.figures.names import mark_denials, mark_exclusions, mark_names
from salesagent.checks.figures.numerals import read_numerals
from salesagent.checks.figures.periods import whole_months
from salesagent.checks.figures.sheets import Sheet, words_of
from salesagent.checks.figures.tokens import Numeral, Token, at, fold, overlay, split
from salesagent.spelling import singular

_NUMBERING = re.compile(r"^[ \t>#*]{0,12}\d{1,3}[.)](?=[ *])|(?<!\w)\(\d\)(?= [a-z])(?<=[:;,] ...)", re.MULTILINE)
_LINK = re.compile(r"https?://\S+|\[\^?\d\]")
_BULLET = re.compile(r"^[ \t]{0,12}[-+*•](?= )", re.MULTILINE)
_HOUR = re.compile(r"(\d\d?)(?::00)? ?([ap]m)?")


def read_tokens(text: str, sheets: list[Sheet], lexicon: Lexicon) -> list[Token]:
    folded = fold(text)
    tokens = split(folded)
    for pattern in (_NUMBERING, _LINK, _BULLET):
        tokens = overlay(tokens, [Aside("", *match.span(), {"filler": 0}) for match in pattern.finditer(folded)])
    tokens = _mark_hours(mark_periods(mark_names(tokens, text, sheets, lexicon), text, lexicon), sheets)
    tokens = _complete_periods(read_numerals(lexicon.tag(tokens), text, lexicon.language))
    _offer_years(mentions_in(tokens), sheets)
    return mark_denials(mark_exclusions(tokens, sheets), sheets)


def mark_things(tokens: list[Token], things: set[str]) -> None:
    """Beside a column that counts them, "leads" and "lost" point in no direction."""
    for token in tokens:
        if token.has("more", "change", "fall") and singular(token.key) in things:
            token.roles = {"thing": 0}


def _offer_years(mentions: list[Mention], sheets: list[Sheet]) -> None:
    """Where the rows have several third quarters, "Q3" is that of a year just named, or else of the last two."""
    years = {period.year for sheet in sheets for period in sheet.rows_by_period}
    named: list[int] = []
    for mention in mentions if len(years) > 1 else ():
        if mention.period and mention.period.year:
            named.append(mention.period.year)
        elif mention.period:
            periods = map(mention.period.in_year, dict.fromkeys(named[-2:] or sorted(years)[-2:]))
            mention.narrower = tuple(period_mention(period, key=mention.key) for period in periods)


def _mark_hours(tokens: list[Token], sheets: list[Sheet]) -> list[Token]:
    """A time of day names a row where a result is by hour."""
    column = next((name for sheet in sheets for name in sheet.keys if "hour" in words_of(name)), None)
    hours: list[Token] = []
    for token in tokens if column else ():
        if column and isinstance(token, Aside) and (clock := _HOUR.fullmatch(token.key)):
            hour = int(clock[1]) % 12 + 12 * (clock[2] == "pm") if clock[2] else int(clock[1])
            hours.append(
                Mention(token.key, token.start, token.end, axis=column, names=frozenset((f"{hour}", f"{hour:02}")))
            )
    return overlay(tokens, hours)


def _complete_periods(tokens: list[Token]) -> list[Token]:
    """In "the second half was weaker than the first", the first is a half too."""
    last = None
    for index, token in enumerate(tokens):
        if isinstance(token, Mention) and token.period:
            last = token.period if token.period.months in (3, 6) and token.key[:3].isalpha() else None
        elif last and isinstance(token, Numeral) and token.unit == "rank" and token.spelled:
            month = (int(token.values[0].size) - 1) * last.months + 1
            if month <= 12 and at(tokens, index - 1).key == "the" and not at(tokens, index + 1).has("top", "bottom"):
                tokens[index] = period_mention(whole_months(last.year, month, last.months), token.start, token.end)
    return tokens
