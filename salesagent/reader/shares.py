"""Shares: which values of a question are the part, and which narrow the whole."""

from dataclasses import dataclass

from salesagent.reader.items import (
    VERBS,
    Item,
    Kind,
    unplaced,
    use,
)
from salesagent.reader.rules import Rules
from salesagent.semantics.query import Filter

_VERBS = {"is", "are", "was", "were", "come", "comes", "came", "went", "does", "did", "do"}
_LINKS = {*_VERBS, "from", "to", "through"}


@dataclass(eq=False)
class Run:
    """Values that are listed together, as in "France, Spain and Italy"."""

    items: list[Item]
    options: list[Filter]  # one for each dimension that has them all


class Shares(Rules):
    def read(self, runs: list[Run]) -> list[Run]:
        """Return the runs whose share is asked for. Without any, it is each group's share."""
        sentence, draft = self.sentence, self.draft
        if not (shares := sentence.take(Kind.SHARE)):
            return []
        if draft.compare:  # a percent change
            if not all(item.word.startswith(("%", "p")) and "portion" not in item.word for item in shares):
                raise unplaced(shares)  # a change of share is something else
            if runs and sentence.fillers_after(shares[0])[:1] == ["of"] and not sentence.has(Kind.GROWTH):
                raise unplaced(shares)  # "percent of sales from toys, 2025 vs 2024"
            return []
        share = shares[0]
        parts = [run for run in runs if self._is_part(run.items[0], share)]
        if predicate := [run for run in parts[1:] if self._follows_the_verb(run.items[0])]:
            parts = parts[parts.index(predicate[0]) :]  # "of orders from Germany were refunded"
        if sentence.before(share, Kind.TOP) and (parts or sentence.after(share, Kind.VALUE)):
            raise unplaced(shares)  # "the highest share of toys" is not the most toys
        if not (parts or draft.groups or draft.week_split) and len(runs) == 1:
            parts = runs
        wants_each = any(len(run.items) > 1 for run in parts) and sentence.has(Kind.EACH, Kind.VERSUS)
        is_split = draft.groups or draft.week_split or (self.earlier and len(self.earlier.dimensions) == 1)
        has_nothing_to_share = not (parts or is_split or (draft.grain and not runs))
        # "What share comes from the top 10" wants one figure, and not a list.
        wants_one = not parts and any(sentence.has_before(i, Kind.SHARE) for i in sentence.items if i.kind is Kind.TOP)
        has_unclear_whole = len(draft.groups) + bool(draft.week_split) > 1 and not parts  # of all, or of each region?
        # "What percent of them bought twice" wants one figure too.
        wants_one |= any(sentence.has_before(i, Kind.SHARE) for i in sentence.items if i.kind is Kind.OVER)
        # So does "what share came through agencies".
        sources = (noun for noun in draft.groups if noun.is_plural and not (parts or sentence.has(Kind.EACH, Kind.BY)))
        wants_one |= any(noun.follows("from", "via") or sentence.before(noun, Kind.SELL) for noun in sources)
        # And "what share of 2025 revenue came in May and June".
        wants_one |= not (parts or is_split) and bool(sentence.after(share, Kind.PERIOD)) and self._names_more_periods()
        if wants_each or has_nothing_to_share or has_unclear_whole or wants_one:
            raise unplaced(shares)
        use(*(sentence.before(run.items[0], Kind.THAT) for run in parts))  # "% of units that were toys"
        draft.share = not parts
        return parts

    def _names_more_periods(self) -> bool:
        return self.sentence.count(Kind.PERIOD) > 1 and not self.sentence.has(Kind.EACH, Kind.BY)

    def _follows_the_verb(self, value: Item) -> bool:
        opening = self.sentence.before(value, Kind.EXCEPT, Kind.BUY, Kind.SELL)
        return value.follows(*_VERBS) or bool(opening and (opening.kind in VERBS or opening.follows(*_VERBS)))

    def _is_part(self, value: Item, share: Item) -> bool:
        """ "Toys' share of revenue" and "share of revenue from toys", as against "share of revenue in Europe"."""
        sentence = self.sentence
        if (noun := sentence.before(value, Kind.NOUN)) and noun.lead and not (value.lead or noun.is_plural):
            value = noun  # "in region Europe" is as "in Europe"
        if sentence.place(value) < sentence.place(share):
            is_the_whole = value.follows("of") and bool(sentence.after(value, Kind.METRIC, skip=(Kind.PERIOD,)))
            is_the_whole = is_the_whole and sentence.count(Kind.VALUE) > 1  # "of Europe's sales, toys as a percent"
            return not (value.follows("in") or share.follows(",") or is_the_whole)
        between = sentence.between(share, value)
        if not between and (whose := sentence.after(value, Kind.VALUE)):  # "the share of toys in Europe's revenue"
            return whose.follows("in")
        if not (whole := next((item for item in between if item.kind in (Kind.METRIC, Kind.NOUN, Kind.MONEY)), None)):
            return value.follows(*_LINKS if share.follows(",") else _VERBS)  # "of Europe's sales, what share was toys"
        after_whole = sentence.between(whole, value)
        if any(item.kind is Kind.VALUE for item in after_whole):
            after_whole = []
        is_linked = any(item.follows(*_LINKS) for item in [*after_whole, value])
        return is_linked or not value.follows("in", "for", "within", "among", "at", "on", "of", "across", ",")
