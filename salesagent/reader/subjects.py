"""The part of a question that says what is measured, and by what it is split and ranked."""

from salesagent.reader.counting import Counting
from salesagent.reader.draft import Draft
from salesagent.reader.items import Item, Kind, NotUnderstood, Sentence, unplaced, use
from salesagent.reader.vocabulary import Vocabulary
from salesagent.semantics.query import Ranking, Threshold
from salesagent.spelling import singular

_DEFAULT_TOP = 10
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD")
# What may stand between a marker and its noun: "top 5 selling jazz tracks".
_MODIFIERS = (Kind.NUMBER, Kind.SELL, Kind.BUY, Kind.VALUE, Kind.METRIC, Kind.MONEY, Kind.GROWTH, Kind.PERIOD)


def merge_nouns(sentence: Sentence, vocabulary: Vocabulary) -> None:
    """ "client country" and "the customer's state" are each one dimension."""
    for noun in sentence.all(Kind.NOUN):
        owner = sentence.before(noun, Kind.NOUN)
        if owner and not noun.lead and vocabulary.is_entity(entity := owner.value[0]):
            base = singular(noun.word).replace(" ", "_")
            named = [
                name for name in vocabulary.semantics.dimensions if name in noun.value or name.endswith(f"_{base}")
            ]
            owned = [name for name in named if name != entity and vocabulary.describes(name, entity)]
            if owned := [name for name in owned if name.startswith(entity)] or [n for n in owned if n in noun.value]:
                noun.value, noun.lead = owned, owner.lead
                sentence.items.remove(owner)


class Subjects:
    def __init__(self, sentence: Sentence, draft: Draft, vocabulary: Vocabulary) -> None:
        self._sentence = sentence
        self._draft = draft
        self._vocabulary = vocabulary
        self._groups: list[Item] = []
        self._ranked: Item | None = None

    def read(self, *, follows_up: bool) -> None:
        sentence, draft = self._sentence, self._draft
        counting = Counting(sentence, draft, self._vocabulary)
        counting.read()
        self._groups += counting.groups
        self._read_marked_groups()
        self._read_loose_nouns(counting)
        self._read_thresholds()
        self._read_metrics(follows_up)
        self._read_ranking(follows_up)
        self._groups.sort(key=sentence.place)
        draft.dimensions = [item.value for item in self._groups]
        draft.ranked = self._groups.index(self._ranked) if self._ranked in self._groups else None
        counting.finish()
        self._check_clauses()

    # Groups

    def _read_marked_groups(self) -> None:
        sentence = self._sentence
        for noun in sentence.all(Kind.NOUN):
            by = sentence.before(noun, Kind.BY, Kind.EACH)
            pointed = sentence.before(noun, Kind.TOP, Kind.RANK, Kind.WHICH, skip=_MODIFIERS) or noun.lead[-1:] == [
                "what"
            ]
            owned = sentence.after(noun, Kind.METRIC, Kind.MONEY, Kind.BUY)
            if by and self._groups and owned and not owned.lead:  # "reps by customer spend"
                use(noun, by)
                continue
            if pointed and self._groups and noun.lead and not by:
                continue  # "top rep for customers"
            neighbour = sentence.before(noun, Kind.NOUN, skip=(Kind.AND, Kind.GRAIN))
            follows_grain = sentence.before(noun, Kind.GRAIN, skip=(Kind.AND,)) and sentence.has(Kind.BY)
            listed = (neighbour in self._groups or follows_grain) and (
                sentence.before(noun, Kind.AND) or "," in noun.lead
            )
            sorted_by = (after := sentence.after(noun, Kind.BY, Kind.RANK)) and sentence.after(
                after, Kind.METRIC, Kind.MONEY, skip=(Kind.BY,)
            )
            if by or pointed or listed or sorted_by or sentence.before(noun, Kind.NUMBER):
                use(noun, by, by and sentence.before(by, Kind.BY))
                self._groups.append(noun)
        for who in sentence.all(Kind.WHO):
            if sentence.before(who, Kind.NOUN):
                continue
            use(who)
            if not self._groups and not sentence.all(Kind.NOUN):
                party = "customer" if sentence.has(Kind.BUY) or who.lead[-1:] == ["to"] else "rep"
                if not (sentence.has(Kind.BUY, Kind.SELL) and (names := self._vocabulary.dimension(party))):
                    raise unplaced([who])
                who.value = names
                self._groups.append(who)

    def _read_loose_nouns(self, counting: Counting) -> None:
        """Nouns that no word marks as groups: the subject of a list, or mere colour as in "sold to customers"."""
        sentence, vocabulary = self._sentence, self._vocabulary
        for noun in sentence.all(Kind.NOUN):
            use(noun)
            is_core = vocabulary.is_a(noun.value, "customer", "product", "order")
            has_measure = sentence.has(Kind.METRIC, Kind.MONEY, Kind.HOW_MUCH)
            comes_first = not any(
                i.kind in (Kind.METRIC, Kind.MONEY, Kind.HOW_MUCH) for i in sentence.items[: sentence.place(noun)]
            )
            beside_value = sentence.before(noun, Kind.VALUE) or sentence.after(noun, Kind.VALUE, skip=(Kind.EXCEPT,))
            is_listed = (
                comes_first and not self._groups and sentence.has(Kind.OVER, Kind.TOP, Kind.THAT, Kind.WHO, Kind.RANK)
            )
            if is_listed:
                self._groups.append(noun)
            elif (
                not has_measure
                and vocabulary.is_entity(noun.value[0])
                and (self._groups or self._draft.grain or vocabulary.is_a(noun.value, "order"))
            ):
                if not sentence.has(Kind.TOP) and singular(noun.word) != noun.word:
                    counting.count(noun)  # "orders by month", "cars sold by make"
                elif not is_core:
                    raise unplaced([noun])
            elif vocabulary.is_a(noun.value, "order"):
                continue
            elif not is_core or not (
                beside_value or self._groups or self._draft.grain or not comes_first or sentence.has(Kind.HOW_MUCH)
            ):
                if beside_value and vocabulary.is_entity(noun.value[0]) and not comes_first:
                    continue  # "from suppliers in Japan"
                self._groups.append(noun)

    # Metrics

    def _read_thresholds(self) -> None:
        sentence, draft = self._sentence, self._draft
        for over in sentence.all(Kind.OVER):
            if not (number := sentence.after(over, Kind.NUMBER, skip=(Kind.MONEY,))) or not (
                self._groups or draft.grain
            ):
                continue
            if sentence.after(number, Kind.SHARE) or len(self._groups) + bool(draft.grain) > 1:
                raise unplaced([over, number])
            named = sentence.after(number, Kind.METRIC, skip=(Kind.MONEY,)) or sentence.before(
                over, Kind.METRIC, skip=(Kind.SELL,)
            )
            is_money = not number.text[0].isalnum() or sentence.after(number, Kind.MONEY)
            is_sale = self._groups and self._vocabulary.is_a(self._groups[0].value, "order")
            if not (named or is_sale or sentence.has(Kind.SELL, Kind.BUY, Kind.METRIC)):
                raise unplaced([over, number])  # "products under $20" may be about their price
            stated = [item.value[0] for item in sentence.all(Kind.METRIC)]
            choices = (
                named.value
                if named
                else [m for m in stated if not is_money or self._vocabulary.is_money(m)] or self._revenue()
            )
            if (is_money and not self._vocabulary.is_money(choices[0])) or (sentence.has(Kind.GROWTH) or draft.compare):
                raise unplaced([over, number])
            use(over, number)
            draft.thresholds.append(Threshold(choices[0], over.value, number.value))

    def _read_metrics(self, follows_up: bool) -> None:
        sentence, draft, vocabulary = self._sentence, self._draft, self._vocabulary
        money = sentence.take(Kind.MONEY)
        self._check_currency(money)
        items = sentence.take(Kind.METRIC)
        # "sales" beside another metric is only its adjective: "sales tax", "profit on sales".
        items = [i for i in items if not (i.word == "sales" and self._leans_on_another(i, items))]
        for item in items:
            if item.value in draft.metrics:
                continue
            by = sentence.before(item, Kind.BY)
            joiner = sentence.before(item, Kind.AND, Kind.VERSUS, skip=(Kind.THEY,))
            is_tested = any(t.metric == item.value[0] for t in draft.thresholds)
            if draft.metrics and not (joiner or by or is_tested or ({",", "with"} & set(item.lead) and self._groups)):
                raise unplaced(items)
            if by and by.word == "per":
                raise unplaced([by, item])
            use(by, joiner)
            draft.metrics.insert(0 if by else len(draft.metrics), item.value)
        for item in money:
            use(sentence.before(item, Kind.BY))
        asks_amount = sentence.take(Kind.HOW_MUCH)
        if money and draft.metrics and not any(vocabulary.is_money(options[0]) for options in draft.metrics):
            if not all(sentence.before(item, Kind.AND) or item.word.startswith("amount") for item in money):
                raise unplaced([*money, *items])  # "the value of our stock"
            draft.metrics += [self._revenue()] if sentence.before(money[0], Kind.AND) else []
        verbs = sentence.take(Kind.SELL, Kind.BUY)
        use(*(sentence.before(verb, Kind.BY) for verb in verbs))  # "by spend"
        if not draft.metrics and (
            we_buy := [v for v in verbs if v.kind is Kind.BUY and {"we", "i"} & set(v.lead[-2:])]
        ):
            raise unplaced(we_buy)  # what we spend is not revenue
        if draft.metrics or (follows_up and not money):
            return
        if not (
            money
            or asks_amount
            or verbs
            or sentence.has(Kind.TOP, Kind.RANK, Kind.GROWTH, Kind.OVER)
            or "total" in sentence.fillers
            or ({"doing", "do", "perform", "performance", "performing"} & sentence.fillers
            and "how" in sentence.fillers)
            or "performance" in sentence.fillers
        ):
            raise NotUnderstood("I could not tell what to measure.")
        draft.metrics = [[draft.thresholds[0].metric] if draft.thresholds else self._revenue()]
        if not (money or asks_amount or self._groups) and any(verb.word in ("buy", "bought") for verb in verbs):
            self._groups += [Item(Kind.NOUN, "products", names) for names in [vocabulary.dimension("product")] if names]
            sentence.items += self._groups
            use(*self._groups)

    def _leans_on_another(self, item: Item, items: list[Item]) -> bool:
        right, left = self._sentence.after(item, Kind.METRIC), self._sentence.before(item, Kind.METRIC)
        return bool(right in items and right and not right.lead) or bool(
            left in items and {"on", "from", "of"} & set(item.lead)
        )

    def _revenue(self) -> list[str]:
        if names := self._vocabulary.metric("revenue"):
            return names
        raise NotUnderstood("I could not tell what to measure: no metric is called revenue.")

    def _check_currency(self, money: list[Item]) -> None:
        known = self._vocabulary.semantics.currency
        for item in money:
            if item.value and not (
                item.value == known
                or (item.value in ("$", "USD") and not known)
                or (item.value == "$" and known in _DOLLARS)
            ):
                raise NotUnderstood(
                    f'I cannot convert currencies, and the amounts are not known to be in "{item.text}".'
                )

    # Ranking

    def _read_ranking(self, follows_up: bool) -> None:
        sentence, draft = self._sentence, self._draft
        tops, ranks = sentence.take(Kind.TOP), sentence.take(Kind.RANK)
        growth = sentence.take(Kind.GROWTH) if draft.compare else []
        direction = next((item.value for item in growth if item.value), 0)
        grain = next((item for item in sentence.items if item.kind is Kind.GRAIN and item.used), None)
        candidates = [item for item in (*self._groups, grain) if item]
        if not tops:
            if direction and sentence.has(Kind.WHICH, Kind.WHO, Kind.THAT):
                raise unplaced(growth)  # "which regions fell" asks for those only
            if ranks:
                draft.ranking = Ranking(None, any(item.value for item in ranks), "change" if growth else "value")
            return
        if len({item.value for item in tops}) > 1 or not (candidates or follows_up):
            raise unplaced(tops)
        unmarked = [item for item in candidates if not sentence.before(item, Kind.BY, Kind.EACH)]
        if len(unmarked) > 1 and any(item.kind is Kind.NOUN for item in unmarked[1:]):
            raise unplaced(unmarked)
        self._ranked = next(iter(unmarked or candidates), None)
        if len(tops) > 1 and not all(
            t.kind is Kind.TOP and abs(sentence.place(t) - sentence.place(tops[0])) <= 2 for t in tops
        ):
            raise unplaced(tops)
        first_measure = next((i for i in sentence.items if i.kind in (Kind.METRIC, Kind.HOW_MUCH, Kind.MONEY)), None)
        if (
            first_measure
            and sentence.place(first_measure) < sentence.place(tops[0])
            and {"from", "to"} & set(tops[0].lead)
        ):
            raise unplaced(tops)  # "revenue from the top 5" wants one figure
        is_percent = sentence.has(Kind.SHARE) or any(
            item.word in ("fastest", "slowest", "growth rate") for item in tops + growth
        )
        by = ("change_percent" if is_percent else "change") if growth else "value"
        draft.ranking = Ranking(self._limit(tops[0]), tops[0].value != (direction < 0), by)  # type: ignore[arg-type]

    def _limit(self, top: Item) -> int:
        sentence = self._sentence
        for number in sentence.all(Kind.NUMBER)[:1]:
            beside = sentence.before(number, Kind.TOP, Kind.WHICH) or sentence.after(
                number, Kind.TOP, Kind.NOUN, Kind.GRAIN
            )
            if (
                beside
                and number.value == int(number.value) >= 1
                and number.text[0].isalnum()
                and not sentence.after(number, Kind.SHARE)
            ):
                use(number)
                return int(number.value)
        ranked = self._ranked
        is_plural = not ranked or (singular(ranked.word) != ranked.word and not ranked.word.endswith("series"))
        return _DEFAULT_TOP if is_plural else 1

    def _check_clauses(self) -> None:
        """A clause that picks out customers is not a filter on their sales."""
        sentence = self._sentence
        for noun in (item for item in sentence.items if item.kind is Kind.NOUN):
            clause = sentence.after(noun, Kind.THAT, Kind.WHO, Kind.WHICH, Kind.BUY)
            value = sentence.after(noun, Kind.VALUE)
            with_value = value and "with" in value.lead
            if (clause or with_value) and noun not in self._groups and not self._vocabulary.is_a(noun.value, "product"):
                measured_first = any(
                    i.kind in (Kind.METRIC, Kind.MONEY, Kind.HOW_MUCH) for i in sentence.items[: sentence.place(noun)]
                )
                if measured_first and (with_value or (clause and clause.word not in ("spend", "buy", "pay", "place"))):
                    raise unplaced([noun, clause or value or noun])
            if clause and clause.kind is not Kind.BUY:
                use(clause)
        if self._groups:
            use(*(item for item in sentence.all(Kind.THEY) if sentence.place(item) > sentence.place(self._groups[0])))
            use(*(item for item in sentence.all(Kind.THAT) if item.word == "it"))
        if self._groups or self._draft.grain:
            sentence.take(Kind.WHICH, Kind.EACH)
