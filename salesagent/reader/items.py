"""A question as a row of meanings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise
from typing import Any

from salesagent.formatting import listing, shorten
from salesagent.spelling import phrase_key, singular


def stem(phrase: str) -> str:
    return " ".join(map(singular, phrase.split()))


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
    TOP = auto()  # value: "high" or "low"
    RANK = auto()  # value: "high" or "low"
    OVER = auto()  # value: the operator
    GROWTH = auto()  # value: "rise", "fall" or None
    SHARE = auto()
    AVERAGE = auto()
    DISTINCT = auto()
    HOW_MANY = auto()
    HOW_OFTEN = auto()
    COUNT = auto()
    HOW_MUCH = auto()
    WHICH = auto()
    WHO = auto()
    THAT = auto()
    THEY = auto()
    SELL = auto()
    BUY = auto()
    ON_FILE = auto()
    TRAILER = auto()  # adds nothing after a name: "Gold members"
    VIA = auto()  # "paid by"; value: a part of the dimension's name
    OR_MORE = auto()  # value: the operator
    WEEKDAY = auto()  # value: "mondays" or "weekends", say; none for "day of the week"
    UNTAXED = auto()  # "excluding tax"
    PLACE = auto()  # "second"; value: its number
    STANDING = auto()  # of a customer; value: "new" or "active"
    LENGTH = auto()  # of a stay, say
    AGAIN = auto()  # "what about"
    # Only in a question for an analysis:
    CUE = auto()  # asks for it; value: which of its senses
    AHEAD = auto()  # "next"; value: the period, if it names one
    FACTOR = auto()  # "doubled"; value: the percent change
    PRICE = auto()


PLAIN_UNITS = ("unit", "units", "quantity", "qty", "volume")
MEASURES = (Kind.METRIC, Kind.MONEY, Kind.HOW_MUCH)
VERBS = (Kind.SELL, Kind.BUY)
JOINERS = (Kind.AND, Kind.OR, Kind.VERSUS)
PICKERS = (Kind.THAT, Kind.WHO, Kind.WHICH, Kind.HOW_MANY)  # words that single out some customers, say
MARKERS = (Kind.BY, Kind.EACH, Kind.TOP, Kind.RANK, Kind.WHICH)  # words that make a noun a group
COMPARATIVES: tuple[str, ...] = (
    "more",
    "less",
    "better",
    "bigger",
    "higher",
    "larger",
    "lower",
    "smaller",
    "worse",
    "fewer",
)
COMPARATIVES += ("stronger", "weaker", "greater")
BREAKDOWNS = {
    "breakout",
    "breakdown",
    "break",
    "breaking",
    "broken",
    "split",
    "respectively",
}  # fillers that ask for the parts


@dataclass(eq=False)
class Item:
    kind: Kind
    text: str  # as typed
    value: Any = None
    lead: list[str] = field(default_factory=list)  # the filler words, and any comma, just before it
    used: bool = False
    is_settled: bool = False  # of a value: a word beside it has said which dimension's it is

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def is_plural(self) -> bool:
        return stem(self.word.rpartition(" ")[2]) != self.word.rpartition(" ")[2]

    @property
    def is_unknown(self) -> bool:
        return self.kind is Kind.UNKNOWN or (self.kind is Kind.NOUN and not self.value)

    @property
    def says_product(self) -> bool:
        """Which may be a kind of thing that is sold, where a car or an item is one unit."""
        return singular(self.word) in ("product", "sku")

    @property
    def is_several(self) -> bool:
        """Whether a value stands for several names, as "tents" may."""
        return any(len(set(map(phrase_key, spellings))) > 1 for spellings in self.value.values())

    def follows(self, *words: str) -> bool:
        """Whether any of these is among the fillers just before it."""
        return not set(words).isdisjoint(self.lead)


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
        self.closing = lead  # the filler words at the end

    def all(self, *kinds: Kind) -> list[Item]:
        """Those not yet accounted for."""
        return [item for item in self.items if item.kind in kinds and not item.used]

    def take(self, *kinds: Kind) -> list[Item]:
        found = self.all(*kinds)
        use(*found)
        return found

    def has(self, *kinds: Kind) -> bool:
        return any(item.kind in kinds for item in self.items)

    def count(self, kind: Kind) -> int:
        return sum(item.kind is kind for item in self.items)

    @property
    def asks_for_a_total(self) -> bool:
        """Of several things together, unlike "the total for May and for June"."""
        is_repeated = any(a.kind is Kind.AND and b.follows("in", "for") for a, b in pairwise(self.items))
        return "total" in self.fillers and not (is_repeated or self.fillers & {*BREAKDOWNS, "side"})

    @property
    def is_about_billing(self) -> bool:
        return any(verb.word.startswith(("bill", "invoic")) for verb in self.all(*VERBS))

    def with_its_kind(self, item: Item) -> Item:
        """Where "a Clearance sale" begins: at a value right before the item, or else at the item."""
        return (not item.lead and self.before(item, Kind.VALUE)) or item

    def says(self, words: set[str]) -> bool:
        """Whether any of these comes after its opening, where "could I get" is mere politeness."""
        said = {word for item in self.items[1:] for word in (*item.lead, item.word)}
        return not words.isdisjoint(said | set(self.closing))

    def fillers_after(self, item: Item) -> list[str]:
        rest = self.items[self.place(item) + 1 :]
        return rest[0].lead if rest else self.closing

    def place(self, item: Item) -> int:
        return self.items.index(item)

    def before(self, item: Item, *kinds: Kind, skip: tuple[Kind, ...] = ()) -> Item | None:
        """Its neighbour on the left, if that is of one of these kinds."""
        return _first(reversed(self.items[: self.place(item)]), kinds, skip)

    def after(self, item: Item, *kinds: Kind, skip: tuple[Kind, ...] = ()) -> Item | None:
        return _first(iter(self.items[self.place(item) + 1 :]), kinds, skip)

    def attached(self, item: Item, *kinds: Kind) -> Item | None:
        """Its neighbour on the right, with not even a filler between them."""
        neighbour = self.after(item, *kinds)
        return neighbour if neighbour and not neighbour.lead else None

    def has_before(self, item: Item, *kinds: Kind) -> bool:
        return any(other.kind in kinds for other in self.items[: self.place(item)])

    def absorb(self, word: Item, into: Item) -> None:
        """Remove a word that has become part of a later item, which takes over its place."""
        into.lead = word.lead
        self.items.remove(word)

    def between(self, first: Item, second: Item) -> list[Item]:
        return self.items[self.place(first) + 1 : self.place(second)]


def _first(items: Iterator[Item], kinds: tuple[Kind, ...], skip: tuple[Kind, ...]) -> Item | None:
    item = next((item for item in items if item.kind not in skip), None)
    return item if item and item.kind in kinds else None


def use(*items: Item | None) -> None:
    for item in filter(None, items):
        item.used = True
