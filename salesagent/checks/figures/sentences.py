"""Prose, lists and Markdown tables as sentences made of clauses."""

from dataclasses import dataclass, field
from itertools import groupby, pairwise, takewhile

from salesagent.checks.figures.clauses import Clause, clauses_of
from salesagent.checks.figures.mentions import Aside, Mention, mentions_in
from salesagent.checks.figures.tokens import Numeral, Token, Value, at, numerals_in
from salesagent.spelling import singular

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
        clauses += [[*words, *part] if numerals_in(part) else part for part in clauses_of(cell)]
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
            if _only_dates_a_figure(tokens, index):
                tokens[index - 1].roles = {"filler": 0}
            token.is_reference = _follows_comparison(tokens, index)
    return Sentence(clauses_of(tokens), heading, is_question=tokens[-1].key == "?")


def _only_dates_a_figure(tokens: list[Token], index: int) -> bool:
    """As in "it stood at $500 after March", unlike in "it rose $500 after March's $300"."""
    is_after_a_figure = at(tokens, index - 1).key == "after" and isinstance(at(tokens, index - 2), Numeral)
    is_a_move = any(token.has("rise", "fall", "more", "less") for token in tokens[:index])
    return is_after_a_figure and not is_a_move and at(tokens, index + 1).key in ("", ",", ".", ";", "and")


def _follows_comparison(tokens: list[Token], index: int) -> bool:
    """As after "than", "behind" or "up from"."""
    mention = tokens[index]
    size = at(tokens, index - 2)
    is_move = size.has("rise", "fall") or (isinstance(size, Numeral) and size.unit == "percent")
    if is_move and tokens[index - 1].key == "on" and isinstance(mention, Mention) and mention.period:
        return not mention.period.is_day  # "up 7% on March", but not "on 3 March"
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
