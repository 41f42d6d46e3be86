"""Turns nouns into metrics: "how many customers", "the most orders", "average invoice", "cost per order"."""

from salesagent.reader.draft import Draft
from salesagent.reader.items import Item, Kind, Sentence, unplaced, use
from salesagent.reader.vocabulary import Vocabulary
from salesagent.spelling import singular

_OF_PRODUCTS = ("product", "categor", "type", "brand", "make", "model", "line", "genre", "sku", "item", "family")


class Counting:
    def __init__(self, sentence: Sentence, draft: Draft, vocabulary: Vocabulary) -> None:
        self._sentence = sentence
        self._draft = draft
        self._vocabulary = vocabulary
        self._on_file: list[Item] = []
        self.groups: list[Item] = []  # whose number is wanted

    def read(self) -> None:
        sentence = self._sentence
        self._read_averages()
        for asking in sentence.all(Kind.HOW_MANY, Kind.COUNT):
            self._read_count(asking)
        for noun in sentence.all(Kind.NOUN):
            if self._is_counted(noun):
                self.count(noun)

    def count(self, noun: Item) -> None:
        """Make the noun the metric that counts it."""
        sentence, vocabulary, name = self._sentence, self._vocabulary, noun.value[0]
        distinct = sentence.before(noun, Kind.DISTINCT, skip=(Kind.VALUE,))
        sold, on_file = vocabulary.counters(name, dated=True), vocabulary.counters(name, dated=False)
        is_active = (
            sentence.has(Kind.SELL, Kind.BUY)
            or self._draft.grain
            or self._draft.compare
            or (self._draft.period and self._draft.period.start)
        )
        if is_active and not distinct and vocabulary.is_a([name], "product") and (units := vocabulary.metric("units")):
            # Cars sold are units. Products sold may be that too, or different products.
            options = units + (sold if singular(noun.word) in ("product", "sku") else [])
        else:
            options = sold if is_active else on_file if on_file and sentence.has(Kind.ON_FILE) else on_file + sold
            self._on_file += [noun] if not is_active and on_file else []
        if not (options := options or sold):
            raise unplaced([noun])
        use(distinct)
        noun.kind, noun.value, noun.used = Kind.METRIC, options, False

    def finish(self) -> None:
        """Customers on file cannot be counted by product; then those who bought are meant."""
        draft, vocabulary = self._draft, self._vocabulary
        values = [name for item in self._sentence.items if item.kind is Kind.VALUE for name in item.value]
        splits = [options[0] for options in draft.dimensions] + values[:1]
        for noun in self._on_file:
            if noun.value in draft.metrics and not all(vocabulary.can_split(noun.value[0], name) for name in splits):
                counted = vocabulary.semantics.metrics[noun.value[0]].counts or ""
                noun.value[:] = vocabulary.counters(counted, dated=True) or noun.value
        self._sentence.take(Kind.ON_FILE)

    def _is_counted(self, noun: Item) -> bool:
        sentence = self._sentence
        if singular(noun.word) == noun.word or not self._vocabulary.is_entity(noun.value[0]):
            return False
        earlier = sentence.items[: sentence.place(noun)]
        has_subject = any(item.kind in (Kind.NOUN, Kind.WHO, Kind.GRAIN) for item in earlier)
        most = sentence.before(noun, Kind.TOP, skip=(Kind.DISTINCT, Kind.VALUE))
        number = sentence.before(noun, Kind.NUMBER, skip=(Kind.DISTINCT,))
        is_order = self._vocabulary.is_a(noun.value, "order")
        joined = sentence.before(noun, Kind.AND) or "," in noun.lead
        joins = (after := sentence.after(noun, Kind.AND)) and sentence.after(after, Kind.METRIC) and not earlier
        return bool(
            (most and most.word in ("most", "fewest", "least") and has_subject)
            or (number and sentence.before(number, Kind.OVER))
            or (
                is_order
                and has_subject
                and sentence.before(noun, Kind.BY)
                and not sentence.after(noun, Kind.METRIC, Kind.MONEY)
            )
            or (joined and sentence.before(noun, Kind.METRIC, skip=(Kind.AND,)) and not sentence.has(Kind.TOP))
            or joins
            or (
                sentence.before(noun, Kind.SHARE, skip=(Kind.VALUE, Kind.PERIOD))
                and "of" in noun.lead
                and not sentence.has(Kind.METRIC, Kind.BUY)
            )
            or sentence.before(noun, Kind.DISTINCT)
        )

    def _read_count(self, asking: Item) -> None:
        sentence, vocabulary = self._sentence, self._vocabulary
        counted = (
            sentence.before(asking, Kind.NOUN, Kind.METRIC) if asking.kind is Kind.COUNT and not asking.lead else None
        )
        counted = counted or sentence.after(
            asking, Kind.NOUN, Kind.METRIC, Kind.GRAIN, skip=(Kind.DISTINCT, Kind.VALUE, Kind.PERIOD)
        )
        value = sentence.after(asking, Kind.VALUE)
        if counted and not counted.used and not (value and counted.lead):
            if counted.kind is Kind.METRIC:
                if counted.word == "sales":
                    counted.value = vocabulary.metric("orders")
                    self._as_orders_over(counted)
                if not counted.value or (counted.kind is Kind.METRIC and vocabulary.is_money(counted.value[0])):
                    raise unplaced([asking, counted])
            elif counted.kind is Kind.NOUN and self._counts_groups(counted):
                self._count_groups(counted)
            elif counted.kind is Kind.NOUN:
                self.count(counted)
            else:
                return
        elif (
            value
            and sentence.has(Kind.SELL, Kind.BUY)
            and self._is_product(value)
            and (units := vocabulary.metric("units"))
        ):
            asking.kind, asking.value = Kind.METRIC, units  # "how many Teslas"
            return
        else:
            return
        use(asking)
        if by := sentence.before(asking, Kind.BY, Kind.AND):  # "by number of orders"
            counted.lead = asking.lead
            sentence.items.remove(asking)
            use(by if by.kind is Kind.AND else None)
        else:
            counted.lead = asking.lead + counted.lead

    def _as_orders_over(self, item: Item) -> None:
        if self._sentence.all(Kind.OVER) and (orders := self._vocabulary.dimension("order")):
            item.kind, item.value = Kind.NOUN, orders
            self._count_groups(item)

    def _counts_groups(self, noun: Item) -> bool:
        sentence = self._sentence
        if any(sentence.after(over, Kind.NUMBER, skip=(Kind.MONEY,)) for over in sentence.all(Kind.OVER)):
            return True
        name = noun.value[0]
        has_counter = self._vocabulary.counters(name, dated=True) or self._vocabulary.counters(name, dated=False)
        return (
            not has_counter
            and sentence.has(Kind.SELL, Kind.BUY)
            and not sentence.has(Kind.BY, Kind.EACH, Kind.SERIES, Kind.VALUE)
        )

    def _count_groups(self, noun: Item) -> None:
        use(noun, self._sentence.before(noun, Kind.DISTINCT))
        self._draft.count_groups = True
        self.groups.append(noun)

    def _is_product(self, value: Item) -> bool:
        vocabulary = self._vocabulary
        products = vocabulary.dimension("product")
        return any(
            name in products
            or any(
                vocabulary.describes(name, p)
                and vocabulary.semantics.dimensions[p].key
                and not vocabulary.is_a([name], "supplier")
                for p in products
            )
            or any(word in name for word in _OF_PRODUCTS)
            for name in value.value
        )

    def _read_averages(self) -> None:
        sentence, vocabulary = self._sentence, self._vocabulary
        average = next(iter(sentence.all(Kind.AVERAGE)), None)
        for per in sentence.all(Kind.BY):
            noun = sentence.after(per, Kind.NOUN, Kind.METRIC)
            measured = sentence.before(per, Kind.METRIC, Kind.MONEY, Kind.BUY, Kind.NOUN, skip=(Kind.SELL,))
            if per.word != "per" or not noun or not measured:
                continue
            if noun.kind is Kind.METRIC:
                divisor = noun.value if not vocabulary.is_money(noun.value[0]) else []
            else:
                is_ratio = average or vocabulary.is_a(noun.value, "order")
                divisor = vocabulary.counters(noun.value[0], dated=True) if is_ratio else []
            if divisor and (dividend := self._dividend(measured)):
                measured.kind, measured.value = Kind.METRIC, [f"{name} / {divisor[0]}" for name in dividend]
                sentence.items = [item for item in sentence.items if item not in (per, noun)]
                if counting := sentence.before(measured, Kind.HOW_MANY):
                    use(counting)
                use(average)
                return
        noun = average and sentence.after(average, Kind.NOUN, skip=(Kind.VALUE,))
        if (
            average
            and noun
            and vocabulary.is_a(noun.value, "order")
            and (names := vocabulary.metric("average order value"))
        ):
            use(average)
            noun.kind, noun.value = Kind.METRIC, names
            if by := sentence.before(average, Kind.BY, Kind.AND):
                noun.lead = average.lead
                sentence.items.remove(average)
                use(by if by.kind is Kind.AND else None)

    def _dividend(self, item: Item) -> list[str]:
        vocabulary = self._vocabulary
        if item.kind is Kind.METRIC:
            return list(item.value)
        if item.kind is not Kind.NOUN:
            return vocabulary.metric("revenue")
        if vocabulary.is_a(item.value, "product"):
            return vocabulary.metric("units") if singular(item.word) not in ("product", "sku") else []
        return vocabulary.counters(item.value[0], dated=True) if vocabulary.is_a(item.value, "order") else []
