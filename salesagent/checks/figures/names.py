"""Finds the names of the results' rows in a text."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import chain

from salesagent.checks.figures.lexicon import Lexicon, currencies, local_names
from salesagent.checks.figures.mentions import Mention, mentions_in
from salesagent.checks.figures.sheets import Sheet, words_of
from salesagent.checks.figures.tokens import WORD, Token, at, fold, overlay
from salesagent.spelling import singular

_LONGEST_NAME = 24  # in words
_MOST_NAMESAKES = 200  # a word that more names share, such as "Ltd", picks out none of them
_FEW_NAMESAKES = 3
_LIST_OF_KEYS = re.compile(r"\b([^\W\d]+s):? (?:\d+, )*\d+(?:,|,? and|,? or) $")
_LONGEST_LIST = 400  # in characters
_ENDING = re.compile(r"(?<=\w{4})(?:ations?|ions?|ments?|ing|ed|es?|s)$")
# Whoever can name a customer can write a sentence there, and its figure must not pass as part of a name.
_STATEMENT = re.compile(
    r"\b(?:is|was|were|are|made|spent|rose|grew|fell|reached|hit|total(?:l?ed|s))\W{1,4}(?:[a-z]{2,13}\W{1,3})?\d"
    r"|\b(?:revenue|sales|profit|total)(?: of)?[ :=]{1,3}[$€£¥]\s?\d",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Name:
    column: str
    text: str
    form: str  # as a text may write it, which for a country depends on the language
    words: tuple[str, ...]
    is_key: bool


# The names that have a certain word, with its place in them, by the word that follows it ("" for none).
_Starts = dict[str, list[tuple[_Name, int]]]


def mark_names(tokens: list[Token], text: str, sheets: list[Sheet], lexicon: Lexicon) -> list[Token]:
    """Whole names in any case, and parts of names ("Ridgeline 200") that have a capital."""
    words = [token for token in tokens if WORD.fullmatch(token.key)]
    keys = [singular(token.key) for token in words]
    starts = _index(sheets, {token.key for token in words} | set(keys), lexicon.language)
    headings = {word for sheet in sheets for name in (*sheet.result.columns, *sheet.names) for word in words_of(name)}
    found: list[Token] = []
    index = 0
    while index < len(words):
        length, names = _longest_run(words, keys, index, starts.get(keys[index], {}), text)
        run = words[index : index + length]
        whole = [name for name in names if len(name.words) == length and _reads_as(name, run, text)]
        if whole and whole[0].is_key:
            whole = whole if _is_called_by_key(whole[0], at(words, index - 1), run[0], text) else []
        is_model = len(run) > 1 and run[0].key.isdecimal() and _is_unit_of(run[0], run[1], lexicon)
        if not (whole or is_model or any(_is_proper(token, text, lexicon, headings) for token in run)):
            index += 1
            continue
        names = whole or names
        start, end = run[0].start, run[-1].end
        if not _STATEMENT.search(text, start, end):
            found.append(_mention(names, fold(text[start:end]), start, end))
        index += length
    return overlay(tokens, found)


def _mention(names: list[_Name], key: str, start: int, end: int) -> Mention:
    mention = Mention(key, start, end, axis=names[0].column, names=frozenset(name.text for name in names))
    if 1 < len(mention.names) <= _FEW_NAMESAKES:
        mention.narrower = tuple(replace(mention, names=frozenset([name])) for name in sorted(mention.names))
    return mention


def _is_unit_of(number: Token, word: Token, lexicon: Lexicon) -> bool:
    """As in "the 40L" or "60 days"."""
    return number.touches(word) or "duration" in lexicon.roles(word.key)


def mark_exclusions(tokens: list[Token], sheets: list[Sheet]) -> list[Token]:
    """Find the names that are left out. Here a name often takes another form: "cancellations" for "cancelled"."""
    marked = list(tokens)
    is_excluding = follows_name = False
    for index, token in enumerate(tokens):
        is_after_every = any(word.has("every") for word in tokens[max(0, index - 2) : index])
        if token.key == "but" and is_after_every and isinstance(at(tokens, index + 1), Mention):
            token.roles = dict.fromkeys(("excluding", "exception", "rest"), 0)
        if token.has("excluding"):
            is_excluding, follows_name = True, False
        elif follows_name:
            is_excluding, follows_name = token.has("and"), False
        elif is_excluding and not token.has("filler"):
            mention = token if isinstance(token, Mention) else _name_with_root(token, sheets)
            if token.has("pronoun") and not at(tokens, index + 1).key.isalnum():  # "excluding it, ..."
                last = next((m for m in reversed(mentions_in(tokens[:index])) if m.names), None)
                mention = last and replace(last, start=token.start, end=token.end)
            is_excluding = follows_name = mention is not None
            if mention:
                mention.is_excluded = True
                marked[index] = mention
    return marked


def mark_denials(tokens: list[Token], sheets: list[Sheet]) -> list[Token]:
    """Find the names that a figure is said not to have: "not yet paid", "unpaid"."""
    marked = list(tokens)
    for index, token in enumerate(tokens):
        if isinstance(token, Mention):
            before = [word for word in tokens[max(0, index - 3) : index] if word.key not in ("yet", "been")]
            token.is_denied = not token.period and at(before, len(before) - 1).key == "not"
        elif token.key.startswith("un") and token.key.endswith(("ed", "paid", "sold", "sent")):
            mention = _name_with_root(replace(token, key=token.key[2:]), sheets)
            marked[index] = replace(mention, is_denied=True) if mention else token
    return marked


def _name_with_root(word: Token, sheets: list[Sheet]) -> Mention | None:
    root = _root(word.key)
    for sheet in sheets if word.key.isalpha() else ():
        for column, names in sheet.names.items():
            if alike := frozenset(name for name in names if root in name.lower() and _root(name.lower()) == root):
                return Mention(word.key, word.start, word.end, axis=column, names=alike)
    return None


def _root(word: str) -> str:
    return re.sub(r"(.)\1$", r"\1", _ENDING.sub("", word))


def _index(sheets: list[Sheet], said: set[str], language: str) -> dict[str, _Starts]:
    starts: dict[str, _Starts] = defaultdict(lambda: defaultdict(list))
    said = said | {f"{word}s" for word in said}
    for sheet in sheets:
        for column, rows in sheet.names.items():
            for text, form, plain in _candidates(list(rows), said, language):
                name = _Name(column, text, form, tuple(map(singular, plain[:_LONGEST_NAME])), column in sheet.keys)
                for place, word in enumerate(name.words):
                    if plain[place] in said:
                        starts[word]["".join(name.words[place + 1 : place + 2])].append((name, place))
    return starts


def _candidates(names: list[str], said: set[str], language: str) -> list[tuple[str, str, list[str]]]:
    """The names that the text may hold, each with a form of it and that form's words."""
    local = local_names(language)
    forms = [*zip(names, names, strict=True), *((name, local[name]) for name in names if name in local)]
    met = [(name, form, words) for name, form in forms if not said.isdisjoint(words := WORD.findall(fold(form)))]
    uses = Counter(chain.from_iterable(words for _, _, words in met))
    telling = {word for word in said if uses[word] <= _MOST_NAMESAKES}
    return [found for found in met if not telling.isdisjoint(found[2]) or said.issuperset(found[2])]


def _longest_run(
    words: list[Token], keys: list[str], index: int, starts: _Starts, text: str
) -> tuple[int, list[_Name]]:
    def reach(name: _Name, place: int) -> int:
        length = 1
        for word, token in zip(name.words[place + 1 :], words[index + 1 : index + _LONGEST_NAME], strict=False):
            gap = text[words[index + length - 1].end : token.start]
            if word != keys[index + length] or any(mark in gap and mark not in name.text for mark in ",:|\n($"):
                break
            length += 1
        return length

    following = keys[index + 1] if index + 1 < len(keys) else ""
    reaches = [(reach(name, place), name) for name, place in starts.get(following, [])]
    longest = max((length for length, _ in reaches), default=1)
    if longest > 1:
        return longest, [name for length, name in reaches if length == longest]
    return int(bool(starts)), [name for names in starts.values() for name, _ in names]


def _reads_as(name: _Name, run: list[Token], text: str) -> bool:
    """Short names such as IT, US or A are ordinary words in another case, and a bare number is a figure."""
    written = text[run[0].start : run[-1].end]
    if len(name.form) <= 3 and name.form.isascii() and name.form.isupper():
        return written == name.form
    return name.is_key or len(run) > 1 or not run[0].key[0].isdecimal()


def _is_called_by_key(name: _Name, before: Token, number: Token, text: str) -> bool:
    """As in "order 1042", "#1042" or "orders 7, 12 and 1042"."""
    listed = _LIST_OF_KEYS.search(text, max(0, number.start - _LONGEST_LIST), number.start)
    noun = fold(listed[1]) if listed else before.key if number.start - before.end <= 2 else ""
    is_called = singular(noun).removesuffix("s") in (*(word.removesuffix("s") for word in words_of(name.column)), "id")
    is_marked = text[number.start - 1 : number.start] == "#" and len(number.key) > 2
    return is_called or is_marked


def _is_proper(token: Token, text: str, lexicon: Lexicon, headings: set[str]) -> bool:
    is_ordinary = lexicon.roles(token.key) or singular(token.key) in headings or token.key in currencies()
    return len(token.key) >= 3 and text[token.start].isupper() and not is_ordinary
