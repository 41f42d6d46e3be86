"""Which nouns of a question are groups to split by, and which are mere colour, as in "sold to customers"."""

from salesagent.reader.counting import Counting
from salesagent.reader.items import BREAKDOWNS, MARKERS, MEASURES, PICKERS, VERBS, Item, Kind, stem, unplaced, use
from salesagent.reader.rules import Context, Rules

# What may stand between a marker and its noun: "top 5 selling jazz tracks".
_MODIFIERS = (Kind.NUMBER, *VERBS, Kind.VALUE, Kind.METRIC, Kind.MONEY, Kind.GROWTH, Kind.PERIOD)


class Grouping(Rules):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._counting = Counting(context)

    def read(self) -> None:
        sentence = self.sentence
        for noun in sentence.all(Kind.NOUN):
            by = None if noun.follows("on", "from", "in") else sentence.before(noun, Kind.EACH)
            by = by or sentence.before(noun, Kind.BY)
            each_of = sentence.before(noun, Kind.BY, Kind.EACH, skip=(Kind.VALUE,))  # "for each of Ann's titles"
            by = by or (each_of if each_of and each_of.word.endswith("each of") and not noun.lead else None)
            if by and self.draft.groups and sentence.attached(noun, Kind.METRIC, Kind.MONEY, Kind.BUY):
                use(noun, by)  # "reps by customer spend"
            elif by or self._is_marked(noun):
                use(noun, by, by and sentence.before(by, Kind.BY))
                self.draft.groups.append(noun)
        for who in sentence.all(Kind.WHO):
            if self._is_counted(sentence.before(who, Kind.METRIC)):  # "number of customers who ordered"
                use(who)
            elif not sentence.before(who, Kind.NOUN):
                self._read_who(who)
        for noun in sentence.all(Kind.NOUN):
            self._read_unmarked(noun)
        self.draft.groups.sort(key=sentence.place)

    def finish(self) -> None:
        sentence, groups = self.sentence, self.draft.groups
        for noun in (item for item in sentence.items if item.kind is Kind.NOUN):
            self._read_clause(noun)
        use(*(that for that in sentence.all(Kind.THAT) if self._is_counted(sentence.before(that, Kind.METRIC))))
        use(*(that for that in sentence.all(Kind.THAT) if self._opens_a_clause_on_the_amount(that)))
        self._check_for_all_or_only()
        if sentence.has(Kind.BUY) and sentence.count(Kind.VALUE) == 1:  # "Acme: what did they buy?"
            use(
                *(
                    item
                    for item in sentence.all(Kind.THEY)
                    if item.word == "they" and sentence.has_before(item, Kind.VALUE)
                )
            )
        if groups:  # "... and how much did they spend?"
            use(*(item for item in sentence.all(Kind.THEY) if sentence.place(item) > sentence.place(groups[0])))
            use(
                *(
                    item
                    for item in sentence.all(Kind.THAT)
                    if item.word in ("it", "that") and sentence.has_before(item, Kind.AND)
                )
            )
        if groups or self.draft.grain or self.draft.week_split or self.draft.split_filters:
            sentence.take(Kind.WHICH, Kind.EACH)

    def _opens_a_clause_on_the_amount(self, that: Item) -> bool:
        """As in "the revenue that Acme brought in"."""
        sentence = self.sentence
        is_of_an_amount = that.lead[-1:] == ["total"] or (not that.lead and sentence.before(that, *MEASURES))
        return that.word == "that" and bool(is_of_an_amount and sentence.after(that, *VERBS, skip=(Kind.VALUE,)))

    def _check_for_all_or_only(self) -> None:
        """ "Customers who buy only online" and "who ordered every month" are about all of their orders."""
        sentence = self.sentence
        for item in sentence.items:
            is_only = (
                item.follows("only", "just") and not item.follows(",") and item.kind in (*VERBS, Kind.NOUN, Kind.VALUE)
            )
            is_every = item.word == "every" or (
                item.follows("all") and item.kind is Kind.NOUN and sentence.has(Kind.BUY)
            )
            if (is_only or is_every) and sentence.has_before(item, *PICKERS, Kind.SHARE):
                raise unplaced([Item(item.kind, " ".join([*item.lead[-1:], item.text]))])

    def _is_counted(self, item: Item | None) -> bool:
        return bool(item and self.vocabulary.counted_by([item.value[:1]]))

    def _is_marked(self, noun: Item) -> bool:
        sentence, groups = self.sentence, self.draft.groups
        if groups and self.vocabulary.is_goods(noun.value) and not noun.is_plural:
            most = sentence.before(noun, Kind.TOP, skip=(Kind.VALUE,))
            is_amount = (most and most.word in ("most", "least")) or self._opening(noun).follows("of")
            if is_amount and not _is_generic(noun):  # "which town buys the most coffee"
                return False
        by = sentence.before(opening, Kind.BY) if (opening := self._opening(noun)) is not noun else None
        if by and by.word == "by" and sentence.before(by, *VERBS):  # "bought by Gold customers"
            return False
        if sentence.fillers_after(noun)[:1] == ["wise"]:
            return True
        if sentence.before(noun, Kind.EACH):
            return False  # "revenue for each, on orders in May"
        if sentence.before(noun, *MARKERS, skip=_MODIFIERS) or noun.lead[-1:] == ["what"]:
            return not (groups and opening.lead)  # but not those of "top rep for French customers"
        if sentence.before(noun, Kind.AND) or noun.follows(","):  # "by region and channel"
            neighbour = sentence.before(noun, Kind.NOUN, Kind.GRAIN, skip=(Kind.AND,))
            if neighbour and (neighbour in groups or (neighbour.kind is Kind.GRAIN and sentence.has(Kind.BY))):
                return True
        by = sentence.after(noun, Kind.BY, Kind.RANK)  # "customers ranked by revenue"
        is_sorted = by and sentence.after(by, Kind.METRIC, Kind.MONEY, Kind.BUY, skip=(Kind.BY,))
        return bool(is_sorted or sentence.before(noun, Kind.NUMBER))

    def _opening(self, noun: Item) -> Item:
        """The first of the values that stand before it, as in "Gold tier customers"; or else itself."""
        while not noun.lead and (before := self.sentence.before(noun, Kind.VALUE, Kind.NOUN)):
            if before.kind is Kind.NOUN and (not before.used or not self.sentence.before(before, Kind.VALUE)):
                break
            noun = before
        return noun

    def _is_colour(self, noun: Item) -> bool:
        """Whether it only says what is sold, or who sells or buys it, and asks for no split."""
        sentence, vocabulary = self.sentence, self.vocabulary
        opening, name = self._opening(noun), noun.value[0]
        if sentence.says({"their", "its"}) or sentence.has(Kind.EACH, Kind.THEY) or "list" in sentence.fillers:
            return False
        is_one_figure = not noun.is_plural and sentence.attached(noun, *MEASURES) and noun.follows("was", "is", "were")
        if is_one_figure and vocabulary.is_a(noun.value, "store", "product") and not sentence.fillers & BREAKDOWNS:
            return stem(noun.word) != "service"  # "what was store revenue"
        is_goods = vocabulary.is_goods(noun.value) and not _is_generic(noun)
        is_apart = any(item.kind is Kind.UNTAXED and item.value == "shipping" for item in sentence.items)
        is_goods = is_goods or (is_apart and noun.word == "product")  # "product revenue, without freight"
        if opening is not noun and (is_goods or vocabulary.is_entity(name)):  # "Alberta stores", "French wine"
            values = [item for item in (opening, *sentence.between(opening, noun)) if item.kind is Kind.VALUE]
            if is_goods or any(vocabulary.describes(own, name) for value in values for own in value.value):
                return True
        if is_goods and (not noun.is_plural or sentence.attached(noun, *MEASURES)):  # "book revenue"
            return True
        is_our_sale = (sold := sentence.after(noun, Kind.SELL)) and sold.word == "sold" and sold.follows("we")
        if is_our_sale and noun.follows("the") and sentence.has(Kind.METRIC) and not sentence.has(Kind.TOP, Kind.RANK):
            return vocabulary.is_a(noun.value, "product")  # "what did the parts that we sold cost"
        acts = sentence.after(noun, *VERBS, skip=(Kind.VALUE, Kind.PERIOD))  # "what did the shop turn over"
        is_asked = sentence.has(Kind.HOW_MUCH) or (opening.follows("what") and opening.follows("did", "do", "does"))
        return bool(acts and is_asked) and vocabulary.is_a(noun.value, "customer", "store", "rep")

    def _read_who(self, who: Item) -> None:
        sentence = self.sentence
        use(who)
        is_among_named = sentence.has(Kind.VERSUS) and sentence.count(Kind.VALUE) > 1
        is_within_each = all(sentence.before(noun, Kind.EACH) and self._is_no_party(noun) for noun in self.draft.groups)
        if (self.draft.groups and not is_within_each) or is_among_named or sentence.after(who, Kind.NOUN):
            return
        metrics = sentence.all(Kind.METRIC)
        has_discounts = any(item.value == self.vocabulary.metric("discounts") for item in metrics)
        buys = (
            sentence.has(Kind.BUY) or "to" in sentence.fillers or (has_discounts and sentence.says({"got", "received"}))
        )
        sells = any(item.word.startswith("sales") for item in metrics) or (
            has_discounts and sentence.says({"gave", "gives"})
        )
        who.value = self.vocabulary.dimension("customer" if buys else "rep")
        if not (who.value and (sentence.has(*VERBS) or sells or (buys and has_discounts))):
            raise unplaced([who])
        self.draft.groups.append(who)

    def _is_no_party(self, noun: Item) -> bool:
        return not self.vocabulary.is_a(noun.value, "customer", "rep")

    def _read_unmarked(self, noun: Item) -> None:
        sentence, vocabulary, draft = self.sentence, self.vocabulary, self.draft
        use(noun)
        if (
            noun.follows("a", "an")
            and noun.follows("have", "has", "had", "with")
            and not vocabulary.is_a(noun.value, "order")
        ):
            raise unplaced([noun])  # "customers with a company"
        is_subject = not sentence.has_before(noun, *MEASURES)
        is_order, is_split = vocabulary.is_a(noun.value, "order"), bool(draft.groups or draft.grain or draft.week_split)
        in_every_sale = (
            is_order or vocabulary.is_a(noun.value, "customer", "product") or vocabulary.is_goods(noun.value)
        )
        beside_value = sentence.before(noun, Kind.VALUE) or sentence.after(noun, Kind.VALUE, skip=(Kind.EXCEPT,))
        is_total = (
            bool(sentence.fillers & {"total", "overall"}) or sentence.has(Kind.COMBINED) or noun.follows("across")
        )
        if (
            noun.follows("all")
            and is_total
            and not sentence.fillers & BREAKDOWNS
            and (sentence.has(*MEASURES) or draft.groups)
        ):
            return  # "all regions together"
        is_summed = self._opening(noun).lead[-2:] in (["total", "of"], ["sum", "of"])
        is_summed = is_summed or sentence.fillers_after(noun)[:1] in (["total"], ["totals"])
        if is_order and is_summed and not sentence.has(Kind.OVER, Kind.TOP, Kind.RANK):
            return  # an amount, unlike "total orders"
        if is_subject and not draft.groups and sentence.has(Kind.OVER, Kind.TOP, Kind.THAT, Kind.WHO, Kind.RANK):
            draft.groups.append(noun)  # "customers who spent over 20k"
        elif is_order and noun.follows("on") and any(verb.follows("what") for verb in sentence.all(Kind.SELL)):
            return  # "what did we bill on orders from Acme"
        elif vocabulary.is_entity(noun.value[0]) and (is_split or is_order) and not sentence.has(*MEASURES):
            if noun.is_plural and not sentence.has(Kind.TOP):
                self._counting.count(noun)  # "orders by month", "cars sold by make"
            elif not in_every_sale:
                raise unplaced([noun])
        elif _are_some_customers(noun) and not sentence.before(noun, Kind.VALUE, skip=(Kind.NOUN,)):
            raise unplaced([noun])  # many a sale is to no member
        elif self._is_colour(noun):
            return
        elif in_every_sale:
            asks_amount = sentence.has(Kind.HOW_MUCH) or noun.lead[-2:] in (["what", "do"], ["what", "did"])
            if is_subject and not (is_order or is_split or beside_value or asks_amount):
                draft.groups.append(noun)  # "customer revenue"
        elif is_subject or not (beside_value and (vocabulary.is_entity(noun.value[0]) or self._is_described(noun))):
            draft.groups.append(noun)  # "regional sales", but not "revenue from suppliers in Japan"

    def _is_described(self, noun: Item) -> bool:
        """As in "discounts on Acme apps"."""
        opening = self._opening(noun)
        return noun.is_plural and opening is not noun and opening.follows("on", "from") and not opening.follows("each")

    def _read_clause(self, noun: Item) -> None:
        """ "Revenue from customers who bought tents" picks out customers. It is not the revenue of tents."""
        sentence = self.sentence
        clause = sentence.after(noun, Kind.THAT, Kind.WHO, Kind.WHICH, Kind.BUY)
        value = sentence.after(noun, Kind.VALUE)
        picks = clause if clause and clause.word not in ("spend", "buy", "pay", "place") else None
        picks = picks or (value if value and value.follows("with") else None)
        is_placed = clause and clause.word in ("placed", "ordered") and self.vocabulary.is_a(noun.value, "order")
        is_main_verb = clause and clause.kind is Kind.BUY and self._opening(noun).lead[-1:] in (["have"], ["has"])
        if is_placed or is_main_verb:  # "how much have UK customers spent"
            picks = None
        is_colour = noun not in self.draft.groups and not self.vocabulary.is_a(noun.value, "product")
        if picks and is_colour and (sentence.has_before(noun, *MEASURES) or picks.kind in (Kind.WHO, Kind.THAT)):
            raise unplaced([noun, picks])
        use(clause)


def _are_some_customers(noun: Item) -> bool:
    return noun.word.startswith("loyalty") or stem(noun.word) == "member"


def _is_generic(noun: Item) -> bool:
    """ "Product revenue" is that of each product, and "book revenue" that of all books."""
    return stem(noun.word).split()[-1] in ("product", "item", "sku", "article", "variant", "service", "title")
