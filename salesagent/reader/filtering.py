"""The values that a question names: which rows count, and which are left out."""

from salesagent.reader.belonging import Belonging
from salesagent.reader.items import (
    COMPARATIVES,
    JOINERS,
    PICKERS,
    VERBS,
    Item,
    Kind,
    unplaced,
    use,
)
from salesagent.reader.rules import Context, Rules
from salesagent.reader.shares import Run, Shares
from salesagent.semantics.query import Filter


class Filtering(Rules):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._runs: list[Run] = []

    def read(self) -> None:
        Belonging(self.context).read()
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
        parts, is_combined = Shares(self.context).read(self._runs), bool(sentence.take(Kind.COMBINED))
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
            is_several = is_several or self._is_split_by_its_kind(run.items[0])
            is_shared = self.names.is_shared(first.dimension, first.values)
            if is_several or (is_shared and not self.vocabulary.has_variants(first.dimension)):
                draft.split_filters.append(run.options)

    def _is_split_by_its_kind(self, value: Item) -> bool:
        """As in "revenue by plan", where some products are plans."""
        marker = self.sentence.before(value, Kind.BY, Kind.EACH)
        is_split = bool(marker and value.is_several and all(map(self.vocabulary.is_about_products, value.value)))
        use(marker if is_split else None)
        return is_split

    def _counts_buyers(self, wanted: Filter) -> bool:
        """Whether it counts orders or customers that may have rows on both sides of the filter."""
        counted = self.vocabulary.counted_by(self.draft.metrics)
        if [wanted.dimension] in self.draft.dimensions:  # then it only leaves out a row
            return False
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
            or (
                any(item.word == "compare" for item in sentence.items)
                and not sentence.has(Kind.EARLIER)
                and sentence.count(Kind.PERIOD) < 2
            )
            or ("both" in sentence.fillers and not is_combined)
        ):
            return True
        picks_groups = draft.count_groups or draft.thresholds or (draft.ranking and draft.groups)
        is_combined = is_combined or sentence.asks_for_a_total
        return not (is_combined or picks_groups or Kind.OR in joiners)

    def _listed_together(self) -> list[list[Item]]:
        sentence = self.sentence
        runs: list[list[Item]] = []
        for item in sentence.all(Kind.VALUE):
            between = sentence.between(runs[-1][-1], item) if runs else []
            if runs and all(other.kind in JOINERS or self._goes_with_a_value(other) for other in between):
                if item.follows("to") and not between and runs[-1][-1].follows("from"):
                    raise unplaced([runs[-1][-1], item])  # "from Spain to France"
                if any(all(name in other.value for other in runs[-1]) for name in item.value):
                    if not between and item.lead == ["of"]:
                        self._narrow(runs[-1][-1], item)
                        continue
                    if (
                        not between
                        and item.follows("had", "have", "has", "with", "also")
                        and not sentence.has(Kind.VERSUS)
                    ):
                        raise unplaced([runs[-1][-1], item])  # "orders with a coffee that also had a pastry"
                    runs[-1].append(item)
                    continue
                # Two kinds of value side by side narrow each other. "A or B" and "except A B" do not.
                is_excepted = sentence.before(runs[-1][0], Kind.EXCEPT, skip=(Kind.NOUN,)) and not item.lead
                if is_excepted or any(other.kind in JOINERS for other in between):
                    raise unplaced([runs[-1][-1], *between, item])
            if runs and sentence.before(runs[-1][0], Kind.EXCEPT) and sentence.before(item, Kind.AND, Kind.OR):
                raise unplaced([runs[-1][-1], item])  # "other than red cars and trucks"
            runs.append([item])
        return runs

    def _narrow(self, kind: Item, item: Item) -> None:
        """ "Cases of salsa" are the products that are both, and not all cases together with the salsa."""
        both = {name: [v for v in values if v in item.value.get(name, ())] for name, values in kind.value.items()}
        kind.value = {name: values for name, values in both.items() if values}
        if not kind.value:
            raise unplaced([kind, item])
        self.sentence.items.remove(item)

    def _goes_with_a_value(self, item: Item) -> bool:
        """As the first "stores" of "mall stores vs outlet stores" does."""
        sentence = self.sentence
        is_repeated = any(o.value == item.value for o in sentence.items[sentence.place(item) + 1 :])
        is_repeated = is_repeated or (item.kind is Kind.METRIC and bool(sentence.after(item, Kind.VERSUS)))
        is_said_again = is_repeated and not item.lead and sentence.before(item, Kind.VALUE)
        is_said_before = any(other.value == item.value for other in sentence.items[: sentence.place(item)])
        if item.kind is Kind.NOUN and is_said_before and sentence.before(item, Kind.VERSUS):
            return True  # "buyers in Texas vs buyers in Ohio"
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
