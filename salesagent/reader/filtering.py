"""The part of a question that names values: which rows count, which are left out, and which are a share."""

from salesagent.formatting import listing
from salesagent.reader.draft import Draft
from salesagent.reader.items import Item, Kind, NotUnderstood, Sentence, unplaced, use
from salesagent.reader.names import Names
from salesagent.reader.vocabulary import Vocabulary
from salesagent.semantics.model import spoken
from salesagent.semantics.query import Filter

_JOINERS = (Kind.AND, Kind.OR, Kind.VERSUS)
_LINKS = {"is", "are", "was", "were", "from", "come", "comes", "came", "went", "to", "does", "did", "do"}


class Filtering:
    def __init__(self, sentence: Sentence, draft: Draft, vocabulary: Vocabulary, names: Names) -> None:
        self._sentence = sentence
        self._draft = draft
        self._vocabulary = vocabulary
        self._names = names
        self._read: list[tuple[list[Item], list[Filter]]] = []

    def read(self) -> None:
        for item in self._sentence.all(Kind.VALUE):
            self._narrow_by_noun(item)
        for run in self._runs():
            use(*run)
            dimensions = self._broadest([name for name in run[0].value if all(name in item.value for item in run)])
            marker = self._sentence.before(run[0], Kind.EXCEPT, Kind.INCLUDING, skip=(Kind.NOUN,))
            use(marker)
            if marker and marker.kind is Kind.INCLUDING:
                if not all(map(self._vocabulary.is_standing, dimensions)):
                    raise unplaced([marker, *run])
                self._draft.ignore_standing_filters = True
                continue
            if marker:
                self._check_exclusion(marker, run, dimensions)
            options = [Filter(d, tuple(v for item in run for v in item.value[d]), bool(marker)) for d in dimensions]
            self._read.append((run, options))
        included = [options[0].dimension for _, options in self._read if not options[0].exclude]
        if len(set(included)) < len(included):  # "Europe ... Asia" with something between them
            raise unplaced(item for run, _ in self._read for item in run)

    def finish(self) -> None:
        """Once the groups are known: what is a filter, what is the part of a share, and what is shown apart."""
        sentence, draft = self._sentence, self._draft
        parts = self._parts()
        combined = sentence.take(Kind.COMBINED)
        for run, options in self._read:
            (draft.parts if run in parts else draft.filters).append(options)
            joiners = [item for item in sentence.between(run[0], run[-1]) if item.kind in _JOINERS]
            use(*joiners)
            if run in parts or options[0].exclude:
                continue
            kinds = {item.kind for item in joiners}
            pooled = (
                combined
                or Kind.OR in kinds
                or draft.count_groups
                or draft.thresholds
                or (draft.ranking and draft.dimensions)
            )
            if len(run) > 1:
                use(*(item for item in sentence.all(Kind.VERSUS) if item.word.startswith("compar")))
                if (
                    Kind.AND in kinds
                    and sentence.has(Kind.BUY)
                    and sentence.has(Kind.THAT, Kind.WHO, Kind.WHICH, Kind.HOW_MANY)
                ):
                    raise unplaced(run)  # "who bought A and B" may mean both
            wanted_apart = len(run) > 1 and (Kind.VERSUS in kinds or sentence.take(Kind.EACH) or not pooled)
            if wanted_apart or self._names.is_shared(options[0].dimension, options[0].values):
                draft.split_filters.append(options)

    def _runs(self) -> list[list[Item]]:
        """Values that are listed together, as in "France, Spain and Italy"."""
        runs: list[list[Item]] = []
        for item in self._sentence.all(Kind.VALUE):
            between = self._sentence.between(runs[-1][-1], item) if runs else []
            adjacent = runs and all(b.kind in _JOINERS or (b.kind is Kind.NOUN and b.used) for b in between)
            if adjacent and any(all(name in other.value for other in runs[-1]) for name in item.value):
                runs[-1].append(item)
                continue
            excluded = runs and self._sentence.before(runs[-1][0], Kind.EXCEPT, skip=(Kind.NOUN,))
            # Two kinds of value side by side narrow each other. "A or B" and "except A B" do not.
            if adjacent and (any(b.kind in _JOINERS for b in between) or (excluded and not item.lead)):
                raise unplaced([runs[-1][-1], *between, item])
            runs.append([item])
        return runs

    def _narrow_by_noun(self, item: Item) -> None:
        """Settle a value's dimension by the noun beside it: "category Toys", "Texas buyers"."""
        sentence, vocabulary = self._sentence, self._vocabulary
        left = sentence.before(item, Kind.NOUN, skip=(Kind.EXCEPT, Kind.ON_FILE))
        right = sentence.after(item, Kind.NOUN)
        right = right if right and not right.lead else None
        left = left if left and "," not in item.lead else None
        for noun in filter(None, (right, left)):
            is_group = sentence.before(noun, Kind.BY, Kind.EACH, Kind.TOP, Kind.WHICH, skip=(Kind.NUMBER,))
            if own := {name: found for name, found in item.value.items() if name in noun.value}:
                item.value, noun.used = own, noun.used or not is_group
                return
        dimensions = vocabulary.semantics.dimensions
        primary = {name: found for name, found in item.value.items() if not dimensions[name].only_when_named}
        if (
            (noun := right or left)
            and vocabulary.is_entity(entity := noun.value[0])
            and not vocabulary.is_a([entity], "order")
        ):
            related = {name: found for name, found in item.value.items() if vocabulary.describes(name, entity)}
            by_name = {name: found for name, found in related.items() if name.startswith(entity)}
            if vocabulary.is_a([entity], "customer", "product"):
                primary = by_name or {n: f for n, f in related.items() if n in primary} or primary or related
            elif sentence.before(noun, Kind.BY, Kind.EACH, Kind.TOP, Kind.WHICH, Kind.RANK, skip=(Kind.NUMBER,)):
                primary |= related  # "top reps in France": who sold there, or who live there?
            elif related:
                primary = by_name or related
        if not primary:
            where = listing([spoken(name) for name in item.value], "or")
            raise NotUnderstood(f'The data has "{item.text}" only as a {where}. If that is what you mean, say so.')
        item.value = primary

    def _broadest(self, names: list[str]) -> list[str]:
        """A country and not a song of the same name; a band and not its album."""
        names = [name for name in names if self._names.is_small(name)] or names
        describes = self._vocabulary.describes
        is_thing = {name: bool(self._vocabulary.semantics.dimensions[name].key) for name in names}
        return [
            name
            for name in names
            if not (
                is_thing[name] and any(is_thing[o] and describes(o, name) and not describes(name, o) for o in names)
            )
        ]

    def _check_exclusion(self, marker: Item, run: list[Item], dimensions: list[str]) -> None:
        """ "Customers without tents" asks for those who bought none, which no filter on rows can give."""
        noun = self._sentence.before(marker, Kind.NOUN, skip=(Kind.THAT, Kind.WHO))
        is_absence = noun and marker.word in ("without", "not")
        if noun and is_absence and not all(self._vocabulary.describes(name, noun.value[0]) for name in dimensions):
            raise unplaced([marker, *run])

    def _parts(self) -> list[list[Item]]:
        sentence, draft = self._sentence, self._draft
        if not (shares := sentence.take(Kind.SHARE)) or draft.compare:
            if shares and not sentence.has(Kind.GROWTH, Kind.STEPWISE, Kind.VERSUS):
                raise unplaced(shares)
            if any(item.word in ("share", "shares", "mix", "proportion", "portion") for item in shares):
                raise unplaced(shares)  # a change of share, which is no percent change
            return []
        share, runs = shares[0], [run for run, _ in self._read]
        later = sentence.items[sentence.place(share) :]
        measure = next((item for item in later if item.kind in (Kind.METRIC, Kind.NOUN, Kind.MONEY)), share)
        parts = [
            run
            for run in runs
            if (sentence.place(run[0]) < sentence.place(share) and "in" not in run[0].lead and "," not in share.lead)
            or (sentence.place(run[0]) > sentence.place(measure) and self._is_linked(run[0], measure))
        ]
        is_split = draft.dimensions or (len(runs) == 1 and len(runs[0]) > 1 and sentence.has(Kind.EACH, Kind.VERSUS))
        if not parts and not is_split and len(runs) == 1:
            parts = runs
        if (not parts and not is_split and (runs or not draft.grain)) or (is_split and not draft.dimensions):
            raise unplaced(shares)
        if (
            not parts
            and draft.ranking
            and draft.ranking.limit
            and sentence.place(share) < sentence.place(sentence.items[-1])
        ):
            top = next(item for item in sentence.items if item.kind in (Kind.TOP, Kind.NUMBER))
            if sentence.place(share) < sentence.place(top):  # "what share comes from the top 10" wants one figure
                raise unplaced(shares)
        draft.share = not parts
        return parts

    def _is_linked(self, value: Item, measure: Item) -> bool:
        """ "... of revenue was beverages", as against "... of revenue in Europe"."""
        words = [word for item in [*self._sentence.between(measure, value), value] for word in item.lead]
        earlier_value = any(item.kind is Kind.VALUE for item in self._sentence.between(measure, value))
        return bool(_LINKS.intersection(value.lead if earlier_value else words))
