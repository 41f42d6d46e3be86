"""The meanings that have been found so far for a question's unknown words."""

from dataclasses import replace

from salesagent.formatting import listing
from salesagent.reader.homonyms import Found
from salesagent.reader.items import MARKERS, Item, Kind
from salesagent.reader.names import Matches
from salesagent.reader.tagging import Tagged, Tagger
from salesagent.spelling import phrase_key

_MOST_SHOWN = 6


class Repairs:
    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger
        self.found: dict[int, Found] = {}  # by the first token
        self.liberties: list[str] = []  # what was read otherwise than it was typed

    def tagged(self) -> list[Tagged]:
        return self.tagger.tag(self.found)

    def covers(self, index: int) -> bool:
        return any(at <= index < at + found[0] for at, found in self.found.items())

    def before(self, index: int) -> Item | None:
        """What ends just before the token."""
        return next((item for item, _, end in self.tagged() if end == index), None)

    def is_singled_out(self, index: int, *past: Kind) -> bool:
        """As after "which", "by" or "top 5"."""
        before = [item.kind for item, _, end in self.tagged() if end <= index]
        return next((kind for kind in reversed(before) if kind not in (Kind.NUMBER, Kind.SELL, *past)), None) in MARKERS

    def read_as(self, index: int, kind: Kind, value: object = None, *, said: str = "") -> bool:
        """Nothing is read as a noun or a metric that has no name. `said` tells the user."""
        if kind in (Kind.NOUN, Kind.METRIC) and not value:
            return False
        self.found[index] = (1, kind, value)
        self.liberties += [f'"{self.tagger.tokens[index].text}" as {said}'] * bool(said)
        return True

    def respell(self, index: int, word: str) -> None:
        self.tagger.tokens[index] = replace(self.tagger.tokens[index], key=word, text=word)

    def take_as_names(self, start: int, end: int, matches: Matches) -> None:
        meant = list({phrase_key(value): value for value in next(iter(matches.values()))}.values())
        if len(meant) > _MOST_SHOWN:
            meant[_MOST_SHOWN - 1 :] = ["the others of that kind"]
        self.liberties.append(f'"{self.tagger.typed(start, end)}" as {listing(meant)}')
        self.found[start] = (end - start, Kind.VALUE, matches)
