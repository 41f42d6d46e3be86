"""Prose, lists and Markdown tables as sentences made of clauses."""

import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise, takewhile

from salesagent.checks.figures.lexicon import Lexicon
from salesagent.checks.figures.mentions import Aside, Mention, mark_exclusions, mark_names, mark_periods, period_mention
from salesagent.checks.figures.numerals import Numeral, Value, read_numerals
from salesagent.checks.figures.periods import whole_months
from salesagent.checks.figures.sheets import Sheet, words_of
from salesagent.checks.figures.tokens import Token, at, fold, overlay, split
from salesagent.spelling import singular

Clause = list[Token]

_NUMBERING = re.compile(r"^[ \t>#*]{0,12}\d{1,3}[.)](?=[ *])|(?<!\w)\(\d\)(?= [a-z])(?<=[:;,] ...)", re.MULTILINE)
_LINK = re.compile(r"https?://\S+|\[\^?\d\]")
_BULLET = re.compile(r"^[ \t]{0,12}[-+•](?= )", re.MULTILINE)
_HOUR = re.compile(r"(\d\d?)(?::00)? ?([ap]m)?")
_PAUSES = frozenset(",;()—|、")
_ABBREVIATIONS = frozenset("vs ca approx no nr mio mrd tsd mill kr bzw incl excl inc ltd co st e g i z b pr".split())


@dataclass
class Sentence:
    clauses: list[Clause]
    heading: list[Token] = field(default_factory=list)  # the line that introduces its list or table
    is_row: bool = False  # of a table
    is_question: bool = False
    lists_stranger: bool = False  # it is an entry of a list of rows, under a name that no row has

    def __post_init__(self) -> None:
        self.tokens = [token for clause in self.clauses for token in clause]
        self.is_item = isinstance(at(self.tokens, 0), Aside)  # of a list
        self.roles = {role for token in self.tokens for role in token.roles}
        self.mentions = mentions_in(self.tokens)


def mentions_in(tokens: list[Token]) -> list[Mention]:
    return [token for token in tokens if isinstance(token, Mention)]


def numerals_in(tokens: list[Token]) -> list[Numeral]:
    return [token for token in tokens if isinstance(token, Numeral)]


def read_tokens(text: str, sheets: list[Sheet], lexicon: Lexicon) -> list[Token]:
    folded = fold(text)
    tokens = split(folded)
    for pattern in (_NUMBERING, _LINK, _BULLET):
        tokens = overlay(tokens, [Aside("", *match.span(), {"filler": 0}) for match in pattern.finditer(folded)])
    tokens = _mark_hours(mark_periods(mark_names(tokens, text, sheets, lexicon), text, lexicon), sheets)
    return mark_exclusions(_complete_periods(read_numerals(lexicon.tag(tokens), text, lexicon.language)), sheets)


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


def read_sentences(tokens: list[Token]) -> list[Sentence]:
    sentences: list[Sentence] = []
    header: list[Clause] = []
    heading: list[Token] = []
    lines = _split_at(tokens, "\n")
    for line, following in pairwise([*lines, []]):
        if _is_rule(line):
            continue
        if _is_rule(following) and any(token.key == "|" for token in line):
            header = _cells(line)
            sentences.append(Sentence(header))
        elif header and any(token.key == "|" for token in line):
            sentences.append(Sentence(_under_header(_cells(line), header), heading, is_row=True))
        elif line:
            header = []
            is_item = isinstance(line[0], Aside)
            sentences += [_sentence(part, heading if is_item else []) for part in _split_line(line)]
            is_heading = line[-1].key == ":" or not (is_item or numerals_in(line))
            heading = sentences[-1].tokens if is_heading else heading if is_item else []
    return sentences


def mark_strangers(sentences: list[Sentence], known: frozenset[str]) -> None:
    """Find the entries of a list or table whose name is made up. `known` are the words of the columns."""
    for is_entry, run in groupby(sentences, key=lambda sentence: sentence.is_row or sentence.is_item):
        entries = list(run) if is_entry else []
        named = [entry for entry in entries if any(mention.names for mention in entry.mentions)]
        for entry in entries if 2 * len(named) > len(entries) else ():
            label = takewhile(lambda token: token.key not in (":", "-", "—", "("), next(iter(entry.clauses), []))
            words = [token for token in label if not isinstance(token, Aside)]
            is_unknown = all(
                type(word) is Token and not word.roles and singular(word.key) not in known for word in words
            )
            entry.lists_stranger = bool(words) and is_unknown and not entry.mentions


def _split_at(tokens: list[Token], key: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.key == key:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _is_rule(line: list[Token]) -> bool:
    return len(line) > 2 and all(token.key in ("|", "-", ":") for token in line)


def _cells(line: list[Token]) -> list[Clause]:
    return _split_at(line[line[0].key == "|" :], "|")


def _under_header(cells: list[Clause], header: list[Clause]) -> list[Clause]:
    """Each cell with a number, after the words of its column's head."""
    clauses = []
    for cell, head in zip(cells, [*header, *[[]] * len(cells)], strict=False):
        words = [token for token in head if not isinstance(token, Numeral)]
        for numeral in numerals_in(cell):
            _take_unit(numeral, words)
        clauses += [[*words, *part] if numerals_in(part) else part for part in _clauses(cell)]
    return clauses


def _take_unit(numeral: Numeral, head: list[Token]) -> None:
    for token in head:
        if token.has("scale"):
            factor = token.roles["scale"]
            numeral.values += [Value(size * factor, step * factor) for size, step in numeral.values[:2]]
        elif numeral.unit == "plain" and token.has("percent"):
            numeral.unit = "percent"
        elif numeral.unit == "plain" and token.has("rank") and len(head) == 1:
            numeral.unit = "rank"


def _split_line(line: list[Token]) -> list[list[Token]]:
    ends = [index + 1 for index in range(len(line) - 1) if _ends_sentence(line, index)]
    return [line[start:end] for start, end in pairwise([0, *ends, len(line)])]


def _ends_sentence(line: list[Token], index: int) -> bool:
    token, before, after = line[index], at(line, index - 1), line[index + 1]
    if token.key != ".":
        return token.key in ("!", "?", "。")
    is_short_form = before.key in _ABBREVIATIONS or (isinstance(before, Numeral) and after.has("rank"))
    return not token.touches(after) and not is_short_form


def _sentence(tokens: list[Token], heading: list[Token]) -> Sentence:
    for index, token in enumerate(tokens):
        if isinstance(token, Mention):
            token.is_reference = _follows_comparison(tokens, index)
    return Sentence(_clauses(tokens), heading, is_question=tokens[-1].key == "?")


def _follows_comparison(tokens: list[Token], index: int) -> bool:
    """As after "than", "behind" or "up from"."""
    mention = tokens[index]
    # Revenue "from West" is West's own.
    cues = ("versus", "more", "less", *(["from"] if isinstance(mention, Mention) and mention.period else []))
    for token in reversed(tokens[max(0, index - 5) : index]):
        is_multiple = isinstance(token, Numeral) and token.unit == "times" and tokens[index - 1].key != "in"
        if token.has(*cues) or is_multiple:
            return True
        if not (token.has("filler", "about", "to") or _is_epithet(token, tokens)) or token.key in (":", "(", ")"):
            break
    return False


def _is_epithet(token: Token, tokens: list[Token]) -> bool:
    """Part of what may stand before a name, such as "runner-up" or "second-placed"."""
    is_hyphen = token.key == "-" and any(map(token.touches, tokens))
    is_place = isinstance(token, Numeral) and token.unit == "rank"
    return is_hyphen or is_place or token.has("another", "top", "bottom", "rank")


def _clauses(tokens: list[Token]) -> list[Clause]:
    clauses: list[Clause] = []
    for part in _parts(tokens):
        if clauses and _belongs_with(clauses[-1], part):
            clauses[-1] += part
        else:
            clauses.append(part)
    return [piece for clause in clauses for piece in _one_side_each(clause)]


def _parts(tokens: list[Token]) -> list[Clause]:
    starts = [index for index, token in enumerate(tokens) if token.key in _PAUSES or token.has("and", "pause")]
    return [tokens[start:end] for start, end in pairwise([0, *starts, len(tokens)]) if start < end]


def _belongs_with(clause: Clause, part: Clause) -> bool:
    """Whether the part only goes on with a list of names, or names a figure in brackets."""
    words = [token for token in part[1:] if not token.has("filler")]
    if not words:
        return not part[0].has("pause") and part[0].key in (",", ")") and not numerals_in(clause)
    if part[0].key == "(":
        return isinstance(clause[-1], Numeral) and len(mentions_in(words)) == len(words)
    if part[0].key == "with" and len(mentions_in(words)) == len(words):  # "a tenth is paid with a voucher"
        return not mentions_in(clause)
    last = next((token for token in reversed(clause) if token.key != ","), clause[-1])
    is_listed = isinstance(last, Mention) and isinstance(words[0], Mention) and last.axis == words[0].axis
    is_joined = part[0].has("and") or part[0].key in (",", "、")
    return is_listed and is_joined and not (numerals_in(clause) and numerals_in(part)) and not _is_aside(clause, part)


def _is_aside(clause: Clause, part: Clause) -> bool:
    """As in "Unlike West, North had ...", where a comma alone parts the names."""
    return not part[0].has("and") and bool(numerals_in(part))


def _mark_origin(clause: Clause, first: int, second: int) -> None:
    """The Romance "de" means "by" or "of", except in "de 10 € à 12 €"."""
    word, (start, end) = at(clause, first - 1), numerals_in([clause[first], clause[second]])
    if word.key == "de" and start.unit == end.unit:
        word.roles = {"from": 0}


def _opens_breakdown(clause: Clause, figure: int, index: int) -> bool:
    """The colon of "40 deals: 16 in EUR", but not that of a label such as "Rank 1: West"."""
    if clause[index].key != ":":
        return False
    is_place = numerals_in([clause[figure]])[0].unit == "rank" or at(clause, figure - 1).has("rank")
    return not is_place and any(type(token) is Token and token.key.isalpha() for token in clause[:index])


def _one_side_each(clause: Clause) -> list[Clause]:
    """Part "from 18 in March to 27 in April", so that each figure stays with its own names."""
    places = [index for index, token in enumerate(clause) if isinstance(token, Numeral)]
    cuts = []
    for first, second in pairwise(places):
        links = [index for index in range(first + 1, second) if clause[index].has("to", "from", "versus")]
        links = links or [index for index in range(first + 1, second - 1) if clause[index].has("more", "less")]
        colons = [index for index in range(first + 1, second) if _opens_breakdown(clause, first, index)]
        cuts += colons[:1] or links[-1:]
        if links and clause[links[-1]].has("to"):
            _mark_origin(clause, first, second)
    # In "15% below the $541k", "below" speaks of both figures.
    return [
        clause[start : end + at(clause, end).has("more", "less")] for start, end in pairwise([0, *cuts, len(clause)])
    ]
