"""Turns nouns into metrics: "how many customers", "the most orders"."""

from salesagent.reader.items import COMPARATIVES, MEASURES, PICKERS, VERBS, Item, Kind, stem, unplaced, use
from salesagent.reader.ratios import Ratios
from salesagent.reader.rules import Rules
from salesagent.reader.words import WARES
from salesagent.spelling import singular

_NO_SELLING = set("are away can get got had has have is list need offer receive received should would".split())
_SOLD = ("sell", "sold", "went out", "go out", "move", "moved", "shift", "shifted")
_EVENTS = ("job", "event", "service", "work", "visit", "session")
_LISTING = {"list", "name", "names"}
_WINNING = {"get", "got", "gotten", "gain", "gained", "win", "won", "land", "landed", "lose", "lost"}


class Counting(Rules):
    def read(self) -> None:
        Ratios(self.context).read()
        self._read_standing()
        for asking in self.sentence.all(Kind.HOW_MANY, Kind.COUNT):
            self._read_count(asking)
        for noun in self.sentence.all(Kind.NOUN):
            has_count = noun.is_plural or (self.sentence.before(noun, Kind.NUMBER) and not noun.lead)  # "over 1 order"
            if has_count and self.vocabulary.is_entity(noun.value[0]) and self._is_counted(noun):
                self.count(noun)

    def finish(self) -> None:
        """Once the filters are known."""
        draft = self.draft
        named = [
            *(name for names in draft.dimensions for name in names),
            *(f.dimension for fs in draft.filters + draft.parts for f in fs),
        ]
        # New to a product, or new to the business?
        if draft.new_only and any(map(self.vocabulary.is_about_products, named)):
            raise unplaced(item for item in self.sentence.items if item.kind in (Kind.STANDING, Kind.VALUE, Kind.NOUN))

    def _read_standing(self) -> None:
        """Within a period, active customers are those who bought, and new ones those who first did."""
        sentence, draft = self.sentence, self.draft
        is_dated = draft.grain or (draft.period and draft.period.start) or (self.earlier and self.earlier.period.start)
        for word in sentence.all(Kind.STANDING) if is_dated else []:
            if word.value == "active" and (verb := sentence.attached(word, Kind.BUY)) and verb.word.endswith("ing"):
                sentence.items.remove(verb)  # "active buying customers"
            noun = sentence.attached(word, Kind.NOUN)
            if not (noun and self.vocabulary.is_a(noun.value, "customer")) or sentence.has(
                *MEASURES, Kind.SHARE, Kind.OVER
            ):
                continue
            if word.value == "active" and sentence.says(_WINNING):
                continue
            asking = sentence.before(word, Kind.HOW_MANY) or sentence.attached(noun, Kind.COUNT)
            most = sentence.before(word, Kind.TOP)
            is_listed = sentence.has(Kind.WHO, Kind.WHICH, Kind.TOP, Kind.RANK) or sentence.fillers & _LISTING
            is_counted = asking or not is_listed or (most and most.word in ("most", "fewest") and word.value == "new")
            if is_counted and len(sentence.all(Kind.STANDING)) == 1:
                if not (counters := self.vocabulary.counters(noun.value[0], dated=True)):
                    continue
                noun.kind, noun.value, noun.text = Kind.METRIC, counters, f"{word.text} {noun.text}"
                draft.new_only = word.value == "new"
                use(asking, *(item for item in sentence.all(Kind.GROWTH) if item.word.startswith("gain")))
                sentence.absorb(word, into=noun)

    def count(self, noun: Item) -> None:
        """Make the noun the metric that counts it."""
        sentence, vocabulary, draft, name = self.sentence, self.vocabulary, self.draft, noun.value[0]
        distinct = sentence.before(noun, Kind.DISTINCT, skip=(Kind.VALUE, Kind.BUY))
        in_sales, on_file = vocabulary.counters(name, dated=True), vocabulary.counters(name, dated=False)
        is_timed = any((draft.grain, draft.compare, draft.average_per, draft.weekdays, draft.week_split))
        is_about_sales = sentence.has(*VERBS) or is_timed or (draft.period and draft.period.start)
        if not is_about_sales:
            self._prefer_own_attributes(name)
        on_file = [] if is_about_sales else [metric for metric in on_file if self._serves_the_question(metric, noun)]
        if is_about_sales and not distinct and vocabulary.is_a([name], "product") and vocabulary.metric("units"):
            # Cars sold are units. Products sold may be that too, or different products.
            # Farms invoiced are the buyers, even where they were taken for the products.
            may_be_a_party = stem(noun.word) not in WARES and sentence.is_about_billing
            options = vocabulary.metric("units") + (in_sales if noun.says_product or may_be_a_party else [])
        else:
            options = on_file if on_file and sentence.has(Kind.ON_FILE) else on_file + in_sales
        if vocabulary.names_one_unit(noun) and not distinct:  # cars, where the products are their models
            options = [] if sentence.has(Kind.ON_FILE) and not is_about_sales else vocabulary.metric("units")
        elif vocabulary.is_a([name], "product") and self._asks_what_is_on_offer(noun):
            options = vocabulary.counters(name, dated=False) or in_sales
        elif vocabulary.is_a([name], "product") and sentence.before(noun, Kind.NUMBER) and not noun.says_product:
            in_sales = [] if sentence.attached(noun, Kind.SELL) and vocabulary.metric("units") else in_sales
            options = list(dict.fromkeys(vocabulary.metric("units") + in_sales))
        # "How many customers spent less than last year" counts some of them. It does not compare two counts.
        compares_each = any(
            sentence.before(word, *VERBS) for word in sentence.items if word.kind in (Kind.VERSUS, Kind.GROWTH)
        )
        compares_each = compares_each or bool(
            sentence.attached(noun, Kind.GROWTH)
            and sentence.before(noun, Kind.HOW_MANY)
            and "how many" in (item.word for item in sentence.items)
        )
        if draft.compare and any(i.word in COMPARATIVES and sentence.attached(i, Kind.METRIC) for i in sentence.items):
            raise unplaced([noun])  # "how many products had higher revenue"
        if not options or (draft.compare and compares_each and not vocabulary.is_a([name], "order", "product")):
            raise unplaced([noun])
        if sentence.says(_WINNING) and vocabulary.is_a([name], "customer"):
            raise unplaced([noun])  # new ones, or lost ones
        use(distinct)
        noun.kind, noun.value, noun.used = Kind.METRIC, options, False

    def _asks_what_is_on_offer(self, noun: Item) -> bool:
        """ "How many parts do we sell?" """
        verb = self.sentence.after(noun, Kind.SELL)
        is_timeless = not (
            self.draft.period or self.draft.grain or self.draft.average_per or self.sentence.has(Kind.BY)
        )
        return bool(verb and verb.lead == ["do", "we"] and is_timeless and not self.sentence.has(Kind.VALUE))

    def _prefer_own_attributes(self, entity: str) -> None:
        """In "suppliers by country" it is the supplier's country."""
        for other in (item for item in self.sentence.items if item.kind is Kind.NOUN):
            if (own := f"{entity}_{singular(other.word)}") in self.vocabulary.semantics.dimensions:
                other.value = [own]

    def _serves_the_question(self, metric: str, noun: Item) -> bool:
        """Customers on file cannot be counted by product; then those who bought are meant."""
        named = [item for item in self.sentence.items if item.kind in (Kind.NOUN, Kind.VALUE) and item is not noun]
        return all(any(self.vocabulary.can_split(metric, name) for name in item.value) for item in named)

    def _is_counted(self, noun: Item) -> bool:
        """Whether a plural stands where a metric would."""
        sentence = self.sentence
        has_subject = sentence.has_before(noun, Kind.NOUN, Kind.WHO, Kind.GRAIN) or bool(self.draft.week_split)
        most = sentence.before(noun, Kind.TOP, skip=(Kind.DISTINCT, Kind.VALUE))
        if most and most.word in ("most", "fewest", "least") and not noun.follows("all", "among", "amongst"):
            if not has_subject and sentence.has_before(most, Kind.WHICH) and sentence.before(most, *VERBS, Kind.VALUE):
                raise unplaced([most, noun])  # whatever "which" asks for, it is not these
            return has_subject  # "the rep with the most customers"
        if number := sentence.before(noun, Kind.NUMBER, skip=(Kind.DISTINCT,)):
            return bool(sentence.before(number, Kind.OVER))  # "more than 5 orders"
        if sentence.before(noun, Kind.BY):  # "top reps by orders"
            is_tally = self.vocabulary.is_a(noun.value, "order") or sentence.attached(noun, Kind.SELL)  # "by cars sold"
            has_subject = has_subject or (sentence.has(Kind.TOP) and sentence.has(Kind.WHICH, Kind.WHO))
            return has_subject and bool(is_tally) and not sentence.attached(noun, *MEASURES)
        if noun.follows("for") and sentence.before(noun, Kind.GRAIN) and self.vocabulary.is_a(noun.value, "order"):
            return sentence.has_before(noun, Kind.TOP) and not sentence.has(*MEASURES)  # "our best month for orders"
        if sentence.before(noun, Kind.SHARE, skip=(Kind.VALUE, Kind.PERIOD)):  # "what share of orders"
            verb, other = (
                sentence.attached(noun, Kind.BUY),
                sentence.after(noun, Kind.METRIC, skip=(Kind.PERIOD, Kind.VALUE)),
            )
            if (
                other
                and noun.follows("of")
                and not sentence.has_before(noun, Kind.METRIC)
                and sentence.between(noun, other)
            ):
                raise unplaced([noun, other])  # "what share of orders had Express shipping" is no share of shipping
            return not (sentence.has(Kind.METRIC) or (verb and verb.word in ("spend", "spending")))
        if (sold := sentence.attached(noun, Kind.SELL)) and sold.word == "sold" and self._is_sold_as_such(noun):
            return True
        is_served = (
            sold
            and sold.word in ("served", "invoiced", "billed")
            and not sentence.fillers & {"show", "give", "the", *_LISTING}
        )
        if is_served or ((verb := sentence.before(noun, Kind.BUY)) and verb.word.endswith("ing") and not noun.lead):
            return not sentence.has(*MEASURES, *PICKERS, Kind.TOP, Kind.RANK, Kind.OVER)  # "paying customers in May"
        if sentence.before(noun, Kind.AND) or noun.follows(","):  # "revenue and orders"
            return bool(sentence.before(noun, Kind.METRIC, skip=(Kind.AND,))) and not sentence.has(Kind.TOP)
        if joiner := sentence.after(noun, Kind.AND):  # "orders and revenue"
            other = sentence.after(joiner, Kind.METRIC)
            return not sentence.place(noun) and bool(other and not other.follows("their"))
        if noun.lead[-1:] == ["total"] and not sentence.has(*MEASURES):  # "total customers"
            return True
        distinct = sentence.before(noun, Kind.DISTINCT)
        if distinct and distinct.follows("the") and sentence.has_before(distinct, *MEASURES):
            sentence.absorb(distinct, into=noun)  # "sales for the different branches"
            return False
        return bool(distinct)

    def _is_sold_as_such(self, noun: Item) -> bool:
        """ "Pizzas sold in May" asks how many."""
        sentence = self.sentence
        is_goods = self.vocabulary.is_a(noun.value, "product") and not noun.says_product
        is_other = sentence.has(*MEASURES, *PICKERS, Kind.TOP, Kind.RANK, Kind.OVER) or sentence.fillers & {
            "what",
            *_LISTING,
        }
        return is_goods and not (is_other or sentence.before(noun, Kind.EACH))

    def _read_count(self, asking: Item) -> None:
        sentence, vocabulary = self.sentence, self.vocabulary
        if (
            sentence.before(asking, Kind.AND)
            and sentence.after(asking, Kind.EACH)
            and sentence.has_before(asking, Kind.OVER)
        ):
            use(asking)  # "customers with over 5 orders, and how many each"
            return
        counted, value = self._counted_by(asking), sentence.after(asking, Kind.VALUE)
        if not counted:
            while value and (last := sentence.attached(value, Kind.VALUE)):  # "how many large lattes"
                value = last
            if (
                value
                and self._is_about_selling()
                and (vocabulary.is_of_goods(value.value) or self._is_what_was_sold(value))
                and vocabulary.metric("units")
            ):
                self._count_goods(asking)
            elif value and (counter := [n for n in vocabulary.metric(value.word) if n == "credit_notes"]):
                asking.kind, asking.value = Kind.METRIC, counter
            elif not self.earlier and self._is_of_all_goods(asking):
                self._count_goods(asking)
            elif value and self._is_about_selling() and self._is_a_kind_of_sale(value):
                asking.kind, asking.value = Kind.METRIC, vocabulary.metric("orders")  # "how many weddings"
            return
        if counted.kind is Kind.NOUN and self._is_sold_as_units(counted):
            counted.kind, counted.value = Kind.METRIC, vocabulary.metric("units")
        elif counted.kind is Kind.METRIC and counted.word == "sales" and vocabulary.dimension("order"):
            counted.kind, counted.value = Kind.NOUN, vocabulary.dimension("order")
        elif counted.kind is Kind.METRIC and counted.word == "sales":
            counted.value = vocabulary.metric("orders")
        if counted.kind is Kind.METRIC:
            if not counted.value or vocabulary.is_money(counted.value[0]):
                raise unplaced([asking, counted])
            if (known := vocabulary.semantics.metrics.get(counted.value[0])) and known.count_distinct:
                use(sentence.before(counted, Kind.DISTINCT))
        elif self._counts_groups(counted):
            use(counted, sentence.before(counted, Kind.DISTINCT))
            self.draft.count_groups = True
            self.draft.groups.append(counted)
        else:
            self.count(counted)
        use(asking)
        if sentence.before(asking, Kind.BY, Kind.AND) and sentence.place(asking) < sentence.place(counted):
            sentence.absorb(asking, into=counted)  # "by number of orders"
        elif sentence.place(asking) < sentence.place(counted):
            counted.lead = asking.lead + counted.lead

    def _is_of_all_goods(self, asking: Item) -> bool:
        """ "How many did we sell?" """
        verb = self.sentence.after(asking, Kind.SELL)
        return bool(verb and verb.word in _SOLD and verb.follows("we") and not self.sentence.has(Kind.NOUN, *MEASURES))

    def _count_goods(self, asking: Item) -> None:
        """ "How many Teslas" are units, but "how many call-outs" are not their hours, nor "how many hams" kilos."""
        vocabulary = self.vocabulary
        units = vocabulary.metric("units")
        if units in map(vocabulary.metric, ("hours", "days", "minutes")):
            units = vocabulary.metric("orders")
        if units and units != vocabulary.metric("weight"):
            asking.kind, asking.value = Kind.METRIC, units

    def _is_a_kind_of_sale(self, value: Item) -> bool:
        vocabulary = self.vocabulary
        words = {word for order in vocabulary.dimension("order") for word in vocabulary.words_for(order)}
        kinds = {f"{word}_{end}" for word in (*words, *_EVENTS) for end in ("type", "kind")}
        kinds |= {"occasion", "work", "work_done", "job"}
        is_one_each = vocabulary.has_a_row_per_order and not vocabulary.metric("units")
        is_a_kind = set(value.value) <= kinds or (is_one_each and vocabulary.is_of_goods(value.value))
        is_no_sale = any(map(vocabulary.is_left_out, value.value.values()))  # other filters would drop lost quotes
        return bool(vocabulary.metric("orders")) and is_a_kind and (value.is_plural or is_one_each) and not is_no_sale

    def _is_about_selling(self) -> bool:
        """As "how many oil changes did we do" is, and "how many tents do we have" is not."""
        sentence = self.sentence
        is_past = self.draft.period and sentence.fillers & {"did", "we"} and not sentence.says({"receive", "received"})
        is_held = sentence.has(Kind.ON_FILE) or sentence.says(_NO_SELLING - ({"have", "had"} if is_past else set()))
        is_done = any(item.kind is Kind.VALUE and item.lead[-1:] == ["we"] for item in sentence.items)  # "we shipped"
        return sentence.has(*VERBS) or is_done or sentence.says({"done"}) or not is_held

    def _is_what_was_sold(self, value: Item) -> bool:
        """As in "how many kegs did we sell", but not "how many hotels did we sell to"."""
        is_sold = any(verb.word in _SOLD for verb in self.sentence.all(Kind.SELL))
        sentence, vocabulary = self.sentence, self.vocabulary
        buyers = [item for item in sentence.items if item.kind in (Kind.VALUE, Kind.NOUN) and item.follows("to")]
        is_sold = is_sold or any(buyer.follows("went", "go") for buyer in buyers)
        is_party = vocabulary.is_a(list(value.value), "customer", "rep", "store", "payment method", "coupon")
        return is_sold and value.is_plural and not (is_party or (sentence.says({"to"}) and not buyers))

    def _is_sold_as_units(self, noun: Item) -> bool:
        """Plants sold are units, though each plant has its variants."""
        sentence, vocabulary = self.sentence, self.vocabulary
        is_a_ware = stem(noun.word) in WARES and vocabulary.is_of_goods(noun.value) and bool(vocabulary.metric("units"))
        is_other = (is_a_ware or vocabulary.is_goods(noun.value)) and not vocabulary.is_a(noun.value, "product")
        return is_other and sentence.has(*VERBS) and not sentence.has(Kind.DISTINCT, Kind.OVER)

    def _counted_by(self, asking: Item) -> Item | None:
        sentence, countable = self.sentence, (Kind.NOUN, Kind.METRIC)
        verbs = VERBS if sentence.attached(asking, Kind.SELL) else (Kind.BUY,)  # "number of billed accounts"
        joiners = (Kind.AND, Kind.OR) if sentence.after(asking, Kind.VALUE) else ()
        counted = sentence.after(asking, *countable, skip=(Kind.DISTINCT, Kind.VALUE, Kind.PERIOD, *verbs, *joiners))
        if counted and counted.used and counted.kind is Kind.NOUN:  # "how many low priority orders"
            counted = sentence.after(counted, *countable, skip=(Kind.VALUE,))
        if counted and any(item.lead for item in [*sentence.between(asking, counted), counted][1:]):
            counted = None if sentence.after(asking, Kind.VALUE) else counted  # "how many Teslas did Ohio clients buy"
        if asking.kind is Kind.COUNT and not asking.lead:  # "order count"
            counted = sentence.before(asking, *countable) or counted
        if not counted and all(
            item.kind in (Kind.EACH, Kind.PERIOD) for item in sentence.items[sentence.place(asking) + 1 :]
        ):  # "orders by type, just the count"
            counted = next((noun for noun in sentence.all(Kind.NOUN) if noun.is_plural), None)
        return counted if counted and not counted.used else None

    def _counts_groups(self, noun: Item) -> bool:
        """Whether to count the groups of a query, because no metric counts what is asked."""
        sentence, name = self.sentence, noun.value[0]
        is_an_afterthought = noun.follows("their") and sentence.has_before(noun, Kind.OVER)  # "with their order counts"
        overs = [] if is_an_afterthought else sentence.all(Kind.OVER)
        if any(sentence.after(over, Kind.NUMBER, skip=(Kind.MONEY,)) for over in overs):
            return True
        if self.vocabulary.counters(name, dated=True) or self.vocabulary.counters(name, dated=False):
            return False
        if name.endswith("_description") and "description" not in noun.word:
            return False  # "how many charges" are not so many kinds of charge
        had_sales = any(item.word == "sales" and item.follows("had", "have") for item in sentence.all(Kind.METRIC))
        had_sales = had_sales or bool(sentence.says({"see", "saw", "seen"}) and self.draft.period)
        orders = (item for item in sentence.all(Kind.NOUN) if self.vocabulary.is_a(item.value, "order"))
        had_sales = had_sales or any(item.follows("had", "have") for item in orders)
        return (had_sales or sentence.has(*VERBS)) and not sentence.has(Kind.BY, Kind.EACH, Kind.SERIES)
