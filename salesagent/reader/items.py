"""A question as a row of meanings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from salesagent.formatting import listing, shorten


class Kind(Enum):
    FILLER = auto()
    UNKNOWN = auto()
    METRIC = auto()  # value: the names of the metrics that it may be
    NOUN = auto()  # value: the names of the dimensions that it may be
    VALUE = auto()  # value: for each dimension that has it, the stored spellings
    PERIOD = auto()
    NUMBER = auto()
    GRAIN = auto()  # "month"
    SERIES = auto()  # "monthly", or "over time" with no grain
    EARLIER = auto()  # "the year before"
    STEPWISE = auto()  # "year over year"
    MONEY = auto()  # says only that an amount is wanted; value: the currency, if it names one
    BY = auto()
    EACH = auto()
    AND = auto()
    OR = auto()
    VERSUS = auto()
    COMBINED = auto()
    EXCEPT = auto()
    INCLUDING = auto()
    TOP = auto()  # value: whether from the low end
    RANK = auto()  # value: whether from the low end
    OVER = auto()  # value: the operator
    GROWTH = auto()  # value: 1 for a rise, -1 for a fall, 0 for either
    SHARE = auto()
    AVERAGE = auto()
    DISTINCT = auto()
    HOW_MANY = auto()
    COUNT = auto()
    HOW_MUCH = auto()
    WHICH = auto()
    WHO = auto()
    THAT = auto()
    THEY = auto()
    SELL = auto()
    BUY = auto()
    ON_FILE = auto()
    AGAIN = auto()  # "what about"


@dataclass(eq=False)
class Item:
    kind: Kind
    text: str  # as typed
    value: Any = None
    lead: list[str] = field(default_factory=list)  # the filler words, and any comma, just before it
    used: bool = False

    @property
    def word(self) -> str:
        return self.text.lower()


class NotUnderstood(Exception):
    """Its message tells the user what could not be read."""


def unplaced(items: Iterable[Item]) -> NotUnderstood:
    quoted = list(dict.fromkeys(f'"{shorten(item.text, 60)}"' for item in items))
    return NotUnderstood(f"I could not place {listing(quoted[:6])} in this question.")


class Sentence:
    """Each rule marks the items that it has accounted for. Any that is left over stops the reading."""

    def __init__(self, items: list[Item]) -> None:
        self.items: list[Item] = []
        self.fillers: set[str] = set()
        lead: list[str] = []
        for item in items:
            if item.kind is Kind.FILLER:
                lead += item.word.split()
                self.fillers.update(item.word.split())
            else:
                item.lead, lead = lead, []
                self.items.append(item)

    def all(self, *kinds: Kind) -> list[Item]:
        """Those not yet accounted for."""
        return [item for item in self.items if item.kind in kinds and not item.used]

    def take(self, *kinds: Kind) -> list[Item]:
        found = self.all(*kinds)
        use(*found)
        return found

    def has(self, *kinds: Kind) -> bool:
        return any(item.kind in kinds for item in self.items)

    def place(self, item: Item) -> int:
        return self.items.index(item)

    def before(self, item: Item, *kinds: Kind, skip: tuple[Kind, ...] = ()) -> Item | None:
        """Its neighbour on the left, if that is of one of these kinds."""
        return _first(reversed(self.items[: self.place(item)]), kinds, skip)

    def after(self, item: Item, *kinds: Kind, skip: tuple[Kind, ...] = ()) -> Item | None:
        return _first(iter(self.items[self.place(item) + 1 :]), kinds, skip)

    def between(self, first: Item, second: Item) -> list[Item]:
        return self.items[self.place(first) + 1 : self.place(second)]


def _first(items: Iterator[Item], kinds: tuple[Kind, ...], skip: tuple[Kind, ...]) -> Item | None:
    item = next((item for item in items if item.kind not in skip), None)
    return item if item and item.kind in kinds else None


def use(*items: Item | None) -> None:
    for item in filter(None, items):
        item.used = True
