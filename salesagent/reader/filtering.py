"""The values that a question names: which rows count, which are left out, and which are the part of a share."""

from dataclasses import dataclass

from salesagent.formatting import listing
from salesagent.reader.items import (
    COMPARATIVES,
    JOINERS,
    MARKERS,
    PICKERS,
    VERBS,
    Item,
    Kind,
    NotUnderstood,
    unplaced,
    use,
)
from salesagent.reader.names import Matches
from salesagent.reader.rules import Context, Rules
from salesagent.reader.vocabulary import COUPONS
from salesagent.semantics.model import spoken
from salesagent.semantics.query import Filter

_LINKS = {"is", "are", "was", "were", "from", "come", "comes", "came", "went", "to", "does", "did", "do", "through"}

# The words that a dimension's name may have, for "paid by" or "used" to be said of its values.
_VIA = {"pay": ("pay", "tender"), "ship": ("ship", "delivery"), "bill": ("bill",), "use": (*COUPONS, "pay", "tender")}
_DESTINATIONS = ("country", "state", "province", "city", "region")


@dataclass(eq=False)
class Run:
    """Values that are listed together, as in "France, Spain and Italy"."""

    items: list[Item]
    options: list[Filter]  # one for each dimension that has them all


class Filtering(Rules):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._runs: list[Run] = []

    def read(self) -> None:
        for word in self.sentence.all(Kind.VIA):
            self._read_via(word)
        for item in self.sentence.all(Kind.VALUE):
            item.value = self._as_its_noun_says(item)
        for items in self._listed_together():
            self._read_run(items)
        included = [run.options[0].dimension for run in self._runs if not run.options[0].exclude]
        excluded = {run.options[0].dimension for run in self._runs if run.options[0].exclude}
        # "Tents but not kayaks" is about whole orders or customers, and no filter on rows.
        if len(set(included) - excluded) < len(included):
            raise unplaced(item for run in self._runs for item in run.items)

    def finish(self) -> None:
        """Once the groups are known."""
        sentence, draft = self.sentence, self.draft
        parts, is_combined = self._read_share(), bool(sentence.take(Kind.COMBINED))
        for run in self._runs:
            (draft.parts if run in parts else draft.filters).append(run.options)
            joiners = [item for item in sentence.between(run.items[0], run.items[-1]) if item.kind in JOINERS]
            use(*joiners)
            first = run.options[0]
            if first.exclude and self.vocabulary.is_about_products(first.dimension) and self._counts_buyers(first):
                raise unplaced(run.items)  # "orders excluding tents": with none, or with anything else?
            if run in parts or first.exclude:
                continue
            is_several = len(run.items) > 1 and self._stays_apart(run, {item.kind for item in joiners}, is_combined)
            if is_several or self.names.is_shared(first.dimension, first.values):
                draft.split_filters.append(run.options)

    def _counts_buyers(self, wanted: Filter) -> bool:
        """Whether it counts orders or customers that may have rows on both sides of the filter."""
        counted = self.vocabulary.counted_by(self.draft.metrics)
        return not all(self.vocabulary.is_fixed_for(wanted.dimension, name) for name in counted)

    def _stays_apart(self, run: Run, joiners: set[Kind], is_combined: bool) -> bool:
        sentence, draft = self.sentence, self.draft
        first = run.items[0]
        is_owned = first.follows("had", "have", "has") and sentence.has_before(first, Kind.NOUN, Kind.METRIC)
        is_contents = is_owned and all(map(self.vocabulary.is_about_products, first.value))
        is_bought = sentence.has(Kind.BUY) and sentence.has(*PICKERS)
        is_bought = is_bought and not sentence.after(run.items[-1], Kind.BUY, skip=(Kind.NOUN, Kind.METRIC))
        if Kind.AND in joiners and (is_contents or is_bought or first.follows("both", "with")):
            raise unplaced(run.items)  # "who bought A and B" may mean both
        if (
            sentence.take(Kind.VERSUS, Kind.EACH)
            or Kind.VERSUS in joiners
            or any(item.word in COMPARATIVES for item in sentence.items)  # "who had higher sales, Ida or Tom"
            or ("both" in sentence.fillers and not is_combined)
        ):
            return True
        picks_groups = draft.count_groups or draft.thresholds or (draft.ranking and draft.groups)
        is_combined = is_combined or sentence.asks_for_a_total
        return not (is_combined or picks_groups or Kind.OR in joiners)

    def _read_via(self, word: Item) -> None:
        """ "Paid by card" and "shipped to France" name the value's dimension. With a period, also a date."""
        sentence, vocabulary = self.sentence, self.vocabulary
        after = sentence.after(word, Kind.VALUE, skip=(Kind.NOUN,))
        if not (value := after or (sentence.before(word, Kind.VALUE) if word.value == "use" else None)):
            return
        fitting = [name for name in value.value if any(vocabulary.is_called(name, part) for part in _VIA[word.value])]
        if word.word.endswith(" to") and word.value == "ship":
            fitting = fitting or [name for name in value.value if name in _DESTINATIONS and len(value.value) == 1]
        # The sales that went to France in May are May's sales. The orders may be those that left in May.
        is_dated_otherwise = word.value == "ship" and self.draft.period and vocabulary.has_shipping_date
        is_of_sales = any(item.value == vocabulary.metric("revenue") for item in sentence.all(Kind.METRIC))
        if fitting and (is_of_sales or not is_dated_otherwise):
            value.value = {name: value.value[name] for name in fitting}
            value.lead = word.lead + value.lead if after else value.lead
            sentence.items.remove(word)

    def _listed_together(self) -> list[list[Item]]:
        sentence = self.sentence
        runs: list[list[Item]] = []
        for item in sentence.all(Kind.VALUE):
            between = sentence.between(runs[-1][-1], item) if runs else []
            if runs and all(other.kind in JOINERS or self._goes_with_a_value(other) for other in between):
                if item.follows("to") and not between and runs[-1][-1].follows("from"):
                    raise unplaced([runs[-1][-1], item])  # "from Spain to France"
                if any(all(name in other.value for other in runs[-1]) for name in item.value):
                    runs[-1].append(item)
                    continue
                # Two kinds of value side by side narrow each other. "A or B" and "except A B" do not.
                is_excepted = sentence.before(runs[-1][0], Kind.EXCEPT, skip=(Kind.NOUN,)) and not item.lead
                if is_excepted or any(other.kind in JOINERS for other in between):
                    raise unplaced([runs[-1][-1], *between, item])
            runs.append([item])
        return runs

    def _goes_with_a_value(self, item: Item) -> bool:
        """As the first "stores" of "mall stores vs outlet stores" does."""
        sentence = self.sentence
        is_repeated = any(o.value == item.value for o in sentence.items[sentence.place(item) + 1 :])
        is_repeated = is_repeated or (item.kind is Kind.METRIC and bool(sentence.after(item, Kind.VERSUS)))
        is_said_again = is_repeated and not item.lead and sentence.before(item, Kind.VALUE)
        return item.kind in (Kind.NOUN, Kind.METRIC) and bool(item.used or is_said_again)

    def _read_run(self, items: list[Item]) -> None:
        sentence, vocabulary = self.sentence, self.vocabulary
        dimensions = self._broadest([name for name in items[0].value if all(name in item.value for item in items)])
        marker = sentence.before(items[0], Kind.EXCEPT, Kind.INCLUDING, skip=(Kind.NOUN,))
        use(marker, *items)
        if marker and marker.kind is Kind.INCLUDING:
            if not all(map(vocabulary.is_standing, dimensions)):
                raise unplaced([marker, *items])
            self.draft.ignore_standing_filters = True
            return
        if marker and marker.word in ("without", "not", "but not", "non"):
            # "Customers without tents" asks for those who bought none, which no filter on rows can give.
            noun = sentence.before(marker, Kind.NOUN, skip=(Kind.THAT, Kind.WHO, Kind.VALUE, Kind.AND, *VERBS))
            if (
                noun
                and vocabulary.is_entity(noun.value[0])
                and not marker.follows(",")
                and not all(vocabulary.is_fixed_for(name, noun.value[0]) for name in dimensions)
            ):
                raise unplaced([marker, *items])
        values = {name: tuple(value for item in items for value in item.value[name]) for name in dimensions}
        self._runs.append(Run(items, [Filter(name, values[name], bool(marker)) for name in dimensions]))

    def _as_its_noun_says(self, item: Item) -> Matches:
        """Settle a value's dimension by the noun beside it: "category Toys", "Texas buyers"."""
        sentence, matches = self.sentence, item.value
        left = None if item.follows(",") else sentence.before(item, Kind.NOUN, skip=(Kind.EXCEPT, Kind.ON_FILE))
        nouns = [noun for noun in (sentence.attached(item, Kind.NOUN), left) if noun]
        is_size = all(name.endswith("size") for name in matches) and len(item.text) > 3
        if is_size and nouns and not nouns[0].lead and self._is_sized_otherwise(nouns[0], matches):
            raise unplaced([item, nouns[0]])  # "large orders" are not orders of a large pizza
        for noun in nouns:
            if own := [name for name in matches if name in noun.value or self._also_goes_by(name, noun)]:
                noun.used |= not self._is_group(noun)
                return {name: matches[name] for name in own}
        usual = [name for name in matches if self.names.is_primary(name) or self.names.yes(name)]
        if not (meant := self._of_entity(nouns[0], list(matches), usual) if nouns else usual):
            where = listing([spoken(name) for name in matches], "or")
            raise NotUnderstood(f'The data has "{item.text}" only as a {where}. If that is what you mean, say so.')
        return {name: matches[name] for name in meant}

    def _also_goes_by(self, name: str, noun: Item) -> bool:
        """ "Fulfilled by Amazon" is about the fulfilment, whatever else is called that."""
        is_attribute = not self.vocabulary.is_entity(noun.value[0]) and not self._is_group(noun)
        return is_attribute and self.vocabulary.is_called(name, noun.word.split()[0])

    def _is_sized_otherwise(self, noun: Item, matches: Matches) -> bool:
        concept = next((name for name in ("order", "customer") if self.vocabulary.is_a(noun.value, name)), None)
        return bool(concept) and not any(name.startswith(("customer", "company", "deal")) for name in matches)

    def _of_entity(self, noun: Item, dimensions: list[str], usual: list[str]) -> list[str]:
        vocabulary, entity = self.vocabulary, noun.value[0]
        if not vocabulary.is_entity(entity) or vocabulary.is_a([entity], "order"):
            return usual
        related = [name for name in dimensions if vocabulary.describes(name, entity)]
        named_for_it = [name for name in related if name.startswith(entity)]
        is_adjective = not noun.lead and noun.is_plural and self.sentence.before(noun, Kind.VALUE)
        if is_adjective and vocabulary.is_a([entity], "product") and not set(related) & set(usual):
            return list(dict.fromkeys(related + usual))  # "German products": made there, or sold there?
        if vocabulary.is_a([entity], "customer", "product"):
            return named_for_it or [name for name in related if name in usual] or usual or related
        if self._is_group(noun):  # "top reps in France": who sold there, or who live there?
            return list(dict.fromkeys(usual + related))
        return named_for_it or related or usual

    def _is_group(self, noun: Item) -> bool:
        return bool(self.sentence.before(noun, *MARKERS, skip=(Kind.NUMBER,)))

    def _broadest(self, names: list[str]) -> list[str]:
        """A country and not a song of the same name; a band and not its album or a composer."""
        names = [name for name in names if self.names.is_small(name)] or names
        things = [name for name in names if self.vocabulary.semantics.dimensions[name].key]
        describes = self.vocabulary.describes
        narrower = {
            name for name in things for other in things if describes(other, name) and not describes(name, other)
        }
        if things and not any(self.vocabulary.is_a([name], "customer", "rep", "product") for name in things):
            narrower |= {
                name
                for name in names
                if name not in things and not self.names.is_small(name) and self.vocabulary.is_about_products(name)
            }
        return [name for name in names if name not in narrower]

    # Shares

    def _read_share(self) -> list[Run]:
        """Return the runs whose share is asked for. Without any, it is each group's share."""
        sentence, draft = self.sentence, self.draft
        if not (shares := sentence.take(Kind.SHARE)):
            return []
        if draft.compare:  # a percent change
            if not all(item.word.startswith(("%", "p")) and "portion" not in item.word for item in shares):
                raise unplaced(shares)  # a change of share is something else
            return []
        share = shares[0]
        parts = [run for run in self._runs if self._is_part(run.items[0], share)]
        if not (parts or draft.groups or draft.week_split) and len(self._runs) == 1:
            parts = self._runs
        wants_each = any(len(run.items) > 1 for run in parts) and sentence.has(Kind.EACH, Kind.VERSUS)
        is_split = draft.groups or draft.week_split or (self.earlier and len(self.earlier.dimensions) == 1)
        has_nothing_to_share = not (parts or is_split or (draft.grain and not self._runs))
        # "What share comes from the top 10" wants one figure, and not a list.
        is_of_a_ranking = not parts and any(
            sentence.has_before(i, Kind.SHARE) for i in sentence.items if i.kind is Kind.TOP
        )
        has_unclear_whole = len(draft.groups) + bool(draft.week_split) > 1 and not parts  # of all, or of each region?
        if wants_each or has_nothing_to_share or has_unclear_whole or is_of_a_ranking:
            raise unplaced(shares)
        use(*(sentence.before(run.items[0], Kind.THAT) for run in parts))  # "% of units that were toys"
        draft.share = not parts
        return parts

    def _is_part(self, value: Item, share: Item) -> bool:
        """ "Toys' share of revenue" and "share of revenue from toys", as against "share of revenue in Europe"."""
        sentence = self.sentence
        if sentence.place(value) < sentence.place(share):
            return not value.follows("in") and not share.follows(",")
        between = sentence.between(share, value)
        if not between and (whose := sentence.after(value, Kind.VALUE)):  # "the share of toys in Europe's revenue"
            return whose.follows("in")
        if not (whole := next((item for item in between if item.kind in (Kind.METRIC, Kind.NOUN, Kind.MONEY)), None)):
            return False
        after_whole = sentence.between(whole, value)
        if any(item.kind is Kind.VALUE for item in after_whole):
            after_whole = []
        is_linked = any(item.follows(*_LINKS) for item in [*after_whole, value])
        return is_linked or not value.follows("in", "for", "within", "among", "at", "on", "of", "across", ",")
