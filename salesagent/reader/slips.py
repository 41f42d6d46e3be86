"""The known word that a mistyped one stands for, where there is just one."""

import re
from collections import Counter

from salesagent.reader.items import VERBS, Kind, stem
from salesagent.reader.tagging import Tagger
from salesagent.reader.words import CONTAINERS, CUE_WORDS, KEYWORDS, ORDINARY
from salesagent.semantics.aliases import SAME_THING
from salesagent.semantics.period_phrases import PERIOD_WORDS
from salesagent.semantics.values import is_other_form
from salesagent.spelling import is_slip, singular

# "Boards of teak" are not boards of "take". Where a thing is expected, no slip leads to a word that would be dropped.
_BEFORE_A_THING = ("of", "from", "for", "on", "many")
_DROPPED = (Kind.SELL, Kind.BUY, Kind.FILLER, Kind.TRAILER)


def word_meant(tagger: Tagger, index: int) -> str | None:
    token, nouns = tagger.tokens[index], tagger.vocabulary.nouns
    if _is_a_word(tagger, token.key):
        return None
    is_name = index and token.text.istitle() and not tagger.text.istitle()  # or a month
    known = PERIOD_WORDS if is_name else tagger.vocabulary.spellings
    close = [word for word in known if abs(len(word) - len(token.key)) <= 2 and _is_slip_of_word(token.key, word)]
    close = [word for word in close if word in nouns or not _may_be_another_word(token.key, word)]
    if index and (tagger.tokens[index - 1].key in _BEFORE_A_THING or tagger.tokens[index - 1].text.isdigit()):
        close = [word for word in close if word in nouns or KEYWORDS.get(word, [None])[0] not in _DROPPED]
    if tagger.word_at(index + 1)[1] in (Kind.METRIC, Kind.SELL):  # "hire revenue" is no slip of "hired"
        close = [word for word in close if not (word == f"{token.key}d" and KEYWORDS.get(word, [None])[0] in VERBS)]
    # A dropped letter is the commonest slip: "monthy" is "monthly" sooner than "month".
    if len(set(map(stem, close))) > 1:
        close = [word for word in close if len(word) == len(token.key) + 1]
    if len(set(map(stem, close))) != 1 or singular(token.key) in map(singular, close):
        return None
    return min(close, key=lambda word: abs(len(word) - len(token.key)))


def _is_a_word(tagger: Tagger, key: str) -> bool:
    """Of English or of the data: "stopped" is no slip of "shopped", nor Marc of March."""
    word = singular(key)
    if not key or key in ORDINARY or key in CUE_WORDS or key in tagger.vocabulary.words or word in CONTAINERS:
        return True
    spellings = [word, *SAME_THING.get(word, [])]
    return any(map(tagger.names.is_in_some_name, spellings)) or tagger.names.has_a_kind_like(key)


def _may_be_another_word(typed: str, word: str) -> bool:
    """Another consonant mostly makes one: "contract" is no slip of "contrast", nor "manager" of "manage"."""
    added = Counter(typed) - Counter(word)
    return any(letter not in "aeiou" and letter * 2 not in typed for letter in added)


def _is_slip_of_word(typed: str, word: str) -> bool:
    if is_other_form(typed, word):
        return False
    is_jumbled = len(word) == 4 and word[0] == typed[0] and sorted(word) == sorted(typed)
    is_doubled_otherwise = len(word) > 6 and re.sub(r"(.)\1", r"\1", word) == re.sub(r"(.)\1", r"\1", typed)
    return is_jumbled or is_doubled_otherwise or is_slip(typed, word)
