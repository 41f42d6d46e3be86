"""One metric over another: "cost per order", "average invoice", "average freight"."""

from salesagent.reader.items import PLAIN_UNITS, VERBS, Item, Kind, unplaced, use
from salesagent.reader.rules import Rules

_OF_ONE_SALE = ("payment", "fee", "premium", "rent")


class Ratios(Rules):
    def read(self) -> None:
        self._read_contents()
        pers = [self.sentence.after(per, Kind.NOUN) for per in self.sentence.all(Kind.BY) if per.word == "per"]
        is_vague = any(noun.word == "sale" for noun in self.sentence.all(Kind.NOUN))  # "average sale per customer"
        if not (is_vague or any(self.vocabulary.is_a(noun.value, "order") for noun in pers if noun)):
            self._read_average_order()  # "average invoice value per rep" is not the average of the reps' revenue
        self._read_ratio()
        self._read_average_order()
        self._read_average_rating()
        self._read_average_charge()
        self._read_average_count()

    def _read_contents(self) -> None:
        """ "How many units are in the average order" and "average order size in units" are units per order."""
        sentence, vocabulary = self.sentence, self.vocabulary
        units, orders = vocabulary.metric("units"), vocabulary.metric("orders")
        nouns, metrics = sentence.all(Kind.NOUN), sentence.all(Kind.METRIC)
        order = next((n for n in nouns if vocabulary.is_a(n.value, "order") and not n.is_plural), None)
        items = [
            noun
            for noun in nouns
            if sentence.before(noun, Kind.HOW_MANY) and not noun.says_product and vocabulary.is_a(noun.value, "product")
        ]
        if not (order and units and orders and sentence.all(Kind.AVERAGE)) or sentence.before(
            order, Kind.BY, Kind.EACH
        ):
            return
        opening = sentence.with_its_kind(order)
        is_any_one = opening.lead[-1:] in (["a"], ["an"]) or bool(sentence.before(opening, Kind.AVERAGE))
        is_any_one = is_any_one and (opening is order or not vocabulary.is_of_goods(opening.value))
        if is_any_one and (metrics or items) and all(item.value == units for item in metrics):
            size = sentence.attached(order, Kind.TRAILER)
            gone = [
                *items,
                *metrics,
                *sentence.all(Kind.AVERAGE, Kind.HOW_MANY),
                size if size and size.word == "size" else None,
            ]
            gone += [sentence.before(item, Kind.INCLUDING) for item in metrics]
            sentence.items = [item for item in sentence.items if item not in gone]
            order.kind, order.value = Kind.METRIC, [f"{units[0]} / {orders[0]}"]

    def _read_average_rating(self) -> None:
        """A metric that is an average already."""
        names, known = [item.value[0] for item in self.sentence.all(Kind.METRIC)], self.vocabulary.semantics.metrics
        is_said_twice = [item.word for item in self.sentence.all(Kind.AVERAGE)] == ["on average"]
        is_said_twice = is_said_twice and not self.sentence.has(Kind.BY, Kind.EACH)  # or it may be a mean of means
        if names and all(
            name in known and (known[name].average or (is_said_twice and name.startswith("average"))) for name in names
        ):
            self.sentence.take(Kind.AVERAGE)

    def _read_ratio(self) -> None:
        """ "Revenue per order" is one figure. "Revenue per rep" is one for each, unless an average is asked."""
        sentence, vocabulary = self.sentence, self.vocabulary
        average = next(iter(sentence.all(Kind.AVERAGE)), None)
        for per in (item for item in sentence.all(Kind.BY) if item.word == "per"):
            paying = sentence.attached(per, *VERBS)
            if paying and paying.kind is Kind.SELL and paying.word not in ("billed", "invoiced", "sold"):
                raise unplaced([per, paying])  # not every order is shipped
            under = sentence.after(paying or per, Kind.NOUN, Kind.METRIC)
            over = sentence.before(per, Kind.METRIC, Kind.MONEY, Kind.BUY, Kind.NOUN, skip=(Kind.SELL, Kind.AVERAGE))
            if under and not over and self._is_of_what_is_earned(per):
                over = Item(Kind.METRIC, "revenue", vocabulary.metric("revenue"))
                sentence.items.insert(sentence.place(per), over)
            if not under or not over:
                continue
            if self._is_a_unit_that_is_priced(over, under):
                under.kind, under.value = Kind.METRIC, vocabulary.metric("units")
            if under.kind is Kind.METRIC:
                divisors = [name for name in under.value if not vocabulary.is_money(name)]
            else:
                is_ratio = average or paying or vocabulary.is_a(under.value, "order")
                is_ratio = is_ratio or self._is_split_by_where_they_are(under)
                is_ratio = is_ratio or (vocabulary.names_one_unit(under) and sentence.has(Kind.TOP))
                divisors = vocabulary.counters(under.value[0], dated=True) if is_ratio else []
                divisors = (is_ratio and vocabulary.names_one_unit(under) and vocabulary.metric("units")) or divisors
            if not (divisors and (dividends := self._as_dividends(over))):
                if over.kind is Kind.NOUN and under.kind is Kind.NOUN and vocabulary.is_a(under.value, "order"):
                    raise unplaced([over, per, under])
                continue
            if dividends[0] == divisors[0] or (over.word == "sale" and divisors != vocabulary.metric("orders")):
                raise unplaced([over, per, under])
            if not vocabulary.is_ratio(dividends[0]):
                dividends = [f"{name} / {divisors[0]}" for name in dividends]
            elif not (vocabulary.semantics.metrics[dividends[0]].formula or "").endswith(f"/ {divisors[0]}"):
                raise unplaced([over, per, under])  # but "average price per unit" only says it twice
            over.kind, over.value = Kind.METRIC, dividends
            sentence.items = [item for item in sentence.items if item not in (per, paying, under)]
            use(average, sentence.before(over, Kind.HOW_MANY))
            return

    def _is_a_unit_that_is_priced(self, over: Item, under: Item) -> bool:
        """As the ticket of "average price per ticket for each channel" is, though the products are tickets."""
        vocabulary, is_split = self.vocabulary, self.sentence.count(Kind.BY) + self.sentence.count(Kind.EACH) > 1
        is_goods = under.kind is Kind.NOUN and vocabulary.is_a(under.value, "product") and not under.says_product
        return is_goods and is_split and bool(vocabulary.metric("units")) and over.value == vocabulary.metric("asp")

    def _is_of_what_is_earned(self, per: Item) -> bool:
        """ "What do we average per bottle" and "what do we earn per job" name no amount."""
        sentence = self.sentence
        verb = sentence.before(per, Kind.SELL, skip=(Kind.AVERAGE,))
        is_earned = verb and verb.word.startswith(("earn", "make", "bill", "bring", "take", "generate"))
        is_averaged = not verb and sentence.before(per, Kind.AVERAGE) and sentence.fillers & {"we", "fare", "charge"}
        return bool(is_earned or is_averaged) and not sentence.has_before(per, Kind.HOW_MANY, Kind.METRIC, Kind.NOUN)

    def _is_split_by_where_they_are(self, under: Item) -> bool:
        """ "Revenue per customer, by country" has a row for each country."""
        by = self.sentence.after(under, Kind.BY)
        split = self.sentence.after(by, Kind.NOUN) if by and by.word == "by" else None
        is_of_customers = self.vocabulary.is_a(under.value, "customer")
        return bool(
            split and is_of_customers and any(self.vocabulary.describes(n, under.value[0]) for n in split.value)
        )

    def _as_dividends(self, item: Item) -> list[str]:
        vocabulary = self.vocabulary
        if item.kind is not Kind.NOUN:
            return list(item.value) if item.kind is Kind.METRIC else vocabulary.metric("revenue")
        if vocabulary.is_a(item.value, "product"):
            return [] if item.says_product else vocabulary.metric("units")
        if not vocabulary.is_a(item.value, "order"):
            return []
        # "Orders per customer" counts them, but "the average sale per invoice" is an amount.
        if item.word == "sale":
            return vocabulary.metric("revenue")
        return vocabulary.counters(item.value[0], dated=True) if item.is_plural else []

    def _read_average_order(self) -> None:
        sentence, names = self.sentence, self.vocabulary.metric("average order value")
        for average in sentence.all(Kind.AVERAGE):
            noun = sentence.after(average, Kind.NOUN, skip=(Kind.VALUE, Kind.MONEY, Kind.PERIOD, Kind.SELL))
            if not noun and average.word in ("on average", "average") and self._asks_what_one_brings(average):
                noun = sentence.all(Kind.NOUN)[0]
                sentence.items = [item for item in sentence.items if item not in (average, *sentence.all(Kind.METRIC))]
                sentence.items.insert(sentence.place(noun), average)
            if names and noun and self.vocabulary.is_a(noun.value, "order") and self._is_one_of_them(noun):
                noun.kind, noun.value = Kind.METRIC, names
                sentence.absorb(average, into=noun)
                if (size := sentence.attached(noun, Kind.TRAILER)) and size.word == "size":
                    use(size)

    def _asks_what_one_brings(self, average: Item) -> bool:
        """ "What is an order worth on average?" """
        sentence = self.sentence
        first = next(iter(sentence.all(Kind.NOUN)), None)
        opening = first and sentence.with_its_kind(first)
        is_any_one = (
            first and opening and opening.lead[-1:] in (["a"], ["an"]) and self.vocabulary.is_a(first.value, "order")
        )
        metrics = [item.value for item in sentence.all(Kind.METRIC)]
        is_any_one = is_any_one and metrics in ([], [self.vocabulary.metric("revenue")])
        return bool(is_any_one) and sentence.has(Kind.MONEY, Kind.HOW_MUCH, Kind.METRIC)

    def _is_one_of_them(self, noun: Item) -> bool:
        """As in "the average value of orders", and not "average orders"."""
        return not noun.is_plural or bool(
            self.sentence.before(noun, Kind.MONEY, skip=(Kind.VALUE, Kind.PERIOD, Kind.SELL))
        )

    def _read_average_charge(self) -> None:
        """Average freight is that of an order. An average discount may be that too, or a rate."""
        sentence, vocabulary = self.sentence, self.vocabulary
        for average in sentence.all(Kind.AVERAGE):
            item, orders = sentence.after(average, Kind.METRIC, skip=(Kind.VALUE,)), vocabulary.metric("orders")
            item = item if item and not item.lead else None
            if item and item.word.split()[-1] in _OF_ONE_SALE and item.value == vocabulary.metric("revenue"):
                item.value = vocabulary.metric("average order value") or item.value
                if item.value != vocabulary.metric("revenue"):
                    sentence.absorb(average, into=item)
                continue
            if item and item.value == vocabulary.metric("margin") and not sentence.before(average, Kind.OVER):
                sentence.absorb(average, into=item)  # that of all the sales together
                continue
            if not (item and orders and vocabulary.is_money(item.value[0])):
                continue
            if item.value == vocabulary.metric("discounts") and not sentence.has(Kind.MONEY):
                item.value = [f"{item.value[0]} / {whole}" for whole in (orders[0], vocabulary.revenue()[0])]
            elif item.value in map(vocabulary.metric, ("shipping", "tax")):
                item.value = [f"{name} / {orders[0]}" for name in item.value]
            else:
                continue
            sentence.absorb(average, into=item)

    def _read_average_count(self) -> None:
        """The average number of nights, or of guests, is that of an order, where each has one row."""
        sentence, vocabulary = self.sentence, self.vocabulary
        for average in sentence.all(Kind.AVERAGE):
            item = sentence.after(average, Kind.METRIC, skip=(Kind.HOW_MANY,))
            if not item or not vocabulary.is_a_measure(item.value[0]) or item.word in PLAIN_UNITS:
                continue
            is_of_others = any(by.word == "per" for by in sentence.all(Kind.BY)) or sentence.has(Kind.EACH, Kind.SERIES)
            is_of_others = is_of_others or bool(self.draft.grain or self.draft.average_per)
            if vocabulary.has_a_row_per_order and (item.word in ("length", "duration") or not is_of_others):
                item.value = [f"{item.value[0]} / {vocabulary.metric('orders')[0]}"]
                sentence.items = [i for i in sentence.items if i not in sentence.between(average, item)]
                sentence.absorb(average, into=item)
