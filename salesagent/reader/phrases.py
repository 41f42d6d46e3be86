"""Joins items that are one phrase, before any is interpreted."""

from salesagent.reader.flags import Flags
from salesagent.reader.implied import Implied
from salesagent.reader.items import JOINERS, MARKERS, MEASURES, PICKERS, VERBS, Item, Kind, stem, unplaced, use
from salesagent.reader.presence import Presence
from salesagent.reader.rules import Rules
from salesagent.reader.spans import Spans
from salesagent.reader.trailers import Trailers
from salesagent.semantics.period_phrases import parse_period


class Phrases(Rules):
    def read(self) -> None:
        Flags(self.context).read()
        Trailers(self.context).read()
        Presence(self.context).read()
        Spans(self.context).read()
        self._join()
        Implied(self.context).read()

    def _join(self) -> None:
        sentence = self.sentence
        for word in sentence.all(Kind.WHICH):
            if sentence.before(word, Kind.NOUN) and not word.lead:  # "reps which had orders"
                word.kind = Kind.THAT
        for word in sentence.all(Kind.GROWTH):
            if word.word == "drop" and sentence.attached(word, Kind.VALUE):  # "by region, drop Asia"
                word.kind = Kind.EXCEPT
        for word in sentence.all(Kind.EXCEPT):  # "May revenue minus April revenue"
            sides = sentence.has_before(word, Kind.PERIOD), sentence.after(word, Kind.PERIOD, skip=(Kind.METRIC,))
            if word.word == "minus" and all(sides) and self._is_later(*sentence.all(Kind.PERIOD)[:2]):
                word.kind, word.text = Kind.GROWTH, "change"
        for verb in sentence.all(Kind.SELL):  # "how did sales move"
            if verb.word.startswith("move") and self._is_said_of_a_figure(verb):
                verb.kind, verb.text = Kind.GROWTH, "change"
        for word in sentence.all(Kind.AGAIN):
            every = sentence.before(word, Kind.NOUN) if word.word == "but" else None
            if every and every.follows("all") and sentence.after(word, Kind.VALUE):  # "all branches but Kent"
                word.kind = Kind.EXCEPT
        for word in sentence.all(Kind.HOW_OFTEN):  # "how many times has Acme ordered"
            is_of_some = sentence.has(Kind.VALUE, Kind.EACH)  # and not how often customers buy, as a rate
            is_of_buying = sentence.has(*VERBS, Kind.VIA) or any(item.word == "order" for item in sentence.items)
            if is_of_some and is_of_buying and (orders := self.vocabulary.metric("orders")):
                word.kind, word.value = Kind.METRIC, orders
        for word in sentence.all(Kind.OR_MORE):  # "20k or more" is "at least 20k"
            if number := sentence.before(word, Kind.NUMBER, skip=(Kind.MONEY, Kind.METRIC, Kind.NOUN)):
                sentence.items.remove(word)
                sentence.items.insert(sentence.place(number), Item(Kind.OVER, word.text, word.value))
        for metric in sentence.all(Kind.METRIC):
            self._tell_margin_from_profit(metric)
        for share in sentence.all(Kind.SHARE):  # "margin %", "margin as a percentage"
            rate = sentence.before(share, Kind.METRIC) or sentence.attached(share, Kind.METRIC)
            is_an_afterthought = (
                share is sentence.items[-1] and share.follows("in", "as") and not sentence.has(Kind.GROWTH)
            )
            rate = rate or next(iter(sentence.all(Kind.METRIC) if is_an_afterthought else ()), None)
            if rate and self.vocabulary.is_percent(rate.value[0]) and not share.word.startswith("share"):
                sentence.items.remove(share)
        for share in sentence.all(Kind.SHARE):
            self._join_ratio(share)
        for metric in sentence.all(Kind.METRIC):
            self._settle_who_spends(metric)
            noun = sentence.attached(metric, Kind.NOUN) if metric.word == "sales" else None
            is_a_split = sentence.before(metric, Kind.BY, Kind.EACH) and sentence.has_before(metric, Kind.METRIC)
            is_a_split = is_a_split or (noun and noun.word == "team" and sentence.before(metric, Kind.BY, Kind.EACH))
            if noun and (is_a_split or sentence.before(metric, Kind.WHICH)):
                sentence.absorb(metric, into=noun)  # "revenue by sales office"
                continue
            self._join_left_out(metric)
        for word in sentence.all(Kind.UNTAXED):  # "before tax and freight", where Freight is a product
            if (joiner := sentence.after(word, Kind.AND, Kind.OR)) and sentence.attached(joiner, Kind.VALUE):
                joiner.kind = Kind.EXCEPT
        for word in sentence.all(Kind.EXCEPT):
            self._drop_credits_that_never_count(word)
        for word in sentence.all(Kind.UNTAXED):  # out of the way, as in "average pre-tax invoice"
            if (following := sentence.attached(word, Kind.NOUN, Kind.METRIC, Kind.BY, Kind.MONEY)) and (
                not word.lead or word.value == "net"
            ):
                sentence.absorb(word, into=following)
                sentence.items.append(word)
        for word in sentence.all(Kind.HOW_MANY):  # "tents sold: how many?", "A vs B: how many of each sold in May"
            rest = sentence.items[sentence.place(word) + 1 :]
            if all(i.kind in (Kind.PERIOD, Kind.EACH, *VERBS) for i in rest) and not (rest and sentence.has(Kind.NOUN)):
                sentence.items.remove(word)
                sentence.items.insert(0, word)
        for again in sentence.all(Kind.AVERAGE)[1:]:  # "a typical order, on average"
            is_idle = again.word in ("on average", "mean") or sentence.all(Kind.AVERAGE)[0].word in (
                "typical",
                "usually",
            )
            if is_idle and not sentence.has(Kind.GRAIN, Kind.SERIES):
                sentence.items.remove(again)
        for by in sentence.all(Kind.BY):  # "sold by Ida and by Tom"
            joiner = sentence.before(by, *JOINERS)
            if joiner and by.word == "by" and sentence.before(joiner, Kind.VALUE) and sentence.attached(by, Kind.VALUE):
                sentence.items.remove(by)
        for count in sentence.all(Kind.COUNT):  # "how many sales? Just the count"
            if count.follows("just", "only") and sentence.has_before(count, Kind.HOW_MANY):
                sentence.items.remove(count)
        for noun in sentence.all(Kind.NOUN):
            self._read_volume_as_a_count(noun)
            self._drop_what_only_names_a_column(noun)
        for noun in sentence.all(Kind.NOUN):
            self._drop_the_date_that_is_used(noun)
        for noun in sentence.all(Kind.NOUN):
            self._drop_what_each_order_is_for(noun)
        for value in sentence.all(Kind.VALUE):  # "the average invoice", where that is a type of document
            is_a_noun = sentence.before(value, Kind.AVERAGE) or sentence.attached(value, Kind.COUNT)
            orders = self.vocabulary.dimension(value.word) if is_a_noun else []
            if self.vocabulary.is_a(orders, "order") and not sentence.attached(value, Kind.NOUN):
                sentence.items.insert(sentence.place(value) + 1, Item(Kind.NOUN, value.text, orders))
        for noun in sentence.all(Kind.NOUN):
            self._settle_part_of_speech(noun)
        for word in sentence.all(Kind.HOW_MUCH):  # "how much of our revenue is from Europe"
            lead = sentence.fillers_after(word)
            whole = (
                word
                if "business" in lead
                else sentence.after(word, Kind.METRIC, Kind.MONEY, skip=(Kind.PERIOD, Kind.VALUE))
            )
            if whole and "of" in lead and sentence.after(whole, Kind.VALUE, skip=(Kind.PERIOD,)):
                word.kind = Kind.SHARE
                sentence.items = [i for i in sentence.items if i is word or i.kind is not Kind.SHARE]  # said twice
        for over in sentence.all(Kind.OVER):
            is_a_preposition = over.word == "under" or (over.word == "over" and sentence.before(over, Kind.SELL))
            is_of_a_name = sentence.after(over, Kind.VALUE, Kind.EACH, skip=(Kind.NOUN,))
            if is_a_preposition and is_of_a_name and not sentence.before(over, Kind.VALUE):
                sentence.items.remove(over)  # "sold under the spring promotion"
                continue
            self._read_than(over)

    def _read_volume_as_a_count(self, noun: Item) -> None:
        """ "Invoice volume" is how many there were."""
        metric = self.sentence.attached(noun, Kind.METRIC)
        if metric and metric.word == "volume" and self.vocabulary.is_a(noun.value, "order") and noun.word != "sale":
            metric.kind, metric.value = Kind.COUNT, None
            use(self.sentence.after(metric, Kind.COUNT))

    def _drop_what_only_names_a_column(self, noun: Item) -> None:
        """ "Dealer discounts" are all of the discounts, where those are read from dealer_discount."""
        metric = self.sentence.attached(noun, Kind.METRIC)
        is_free = metric and not (noun.is_plural or self.sentence.before(noun, *MARKERS, skip=(Kind.NUMBER,)))
        is_free = is_free and metric and (noun.follows("total") or metric.value == self.vocabulary.metric("discounts"))
        if metric and is_free and self.vocabulary.is_qualified_by(metric.value[0], noun.word):
            self.sentence.absorb(noun, into=metric)

    def _drop_what_each_order_is_for(self, noun: Item) -> None:
        """ "How many cake orders", where the products are cakes."""
        sentence = self.sentence
        orders = sentence.attached(noun, Kind.NOUN, Kind.METRIC) if sentence.before(noun, Kind.HOW_MANY) else None
        if not orders or orders.word != "orders" or noun.is_plural or self.vocabulary.is_a(noun.value, "order"):
            return
        if not (self.vocabulary.is_goods(noun.value) or self.vocabulary.names_all_sales(noun.word)):
            raise unplaced([noun, orders])
        sentence.absorb(noun, into=orders)

    def _drop_the_date_that_is_used(self, noun: Item) -> None:
        """ "By booking month" is by month, where sales go by their booking date."""
        unit = self.sentence.attached(noun, Kind.GRAIN)
        is_its_date = self.vocabulary.is_a(noun.value, "order") and self.vocabulary.is_dated_by(noun.word)
        if unit and is_its_date and not noun.is_plural and self.sentence.before(noun, Kind.BY, Kind.EACH):
            self.sentence.absorb(noun, into=unit)

    def _drop_credits_that_never_count(self, word: Item) -> None:
        """A count of invoices has no credit notes in it."""
        sentence, vocabulary = self.sentence, self.vocabulary
        credits = sentence.after(word, Kind.METRIC)
        is_a_count = sentence.has(Kind.HOW_MANY, Kind.COUNT) and sentence.count(Kind.METRIC) == 1
        is_of_orders = all(vocabulary.is_a(noun.value, "order") for noun in sentence.all(Kind.NOUN)[:1])
        is_a_count = is_a_count and is_of_orders and not sentence.has(Kind.MONEY)
        if credits and credits.value == vocabulary.metric("credit notes") and is_a_count:
            sentence.items = [item for item in sentence.items if item not in (word, credits)]

    @staticmethod
    def _is_later(first: Item, second: Item) -> bool:
        return bool(first.value.start and second.value.start and first.value.start > second.value.start)

    def _is_said_of_a_figure(self, verb: Item) -> bool:
        figure = None if verb.follows("we") else self.sentence.before(verb, Kind.METRIC)
        is_from_then = self.sentence.fillers_after(verb)[:1] in (["from"], ["between"])
        is_from_then |= any(item.word.startswith(("from ", "between ")) for item in self.sentence.all(Kind.PERIOD))
        return bool(figure and is_from_then and self.vocabulary.is_money(figure.value[0]))

    def _tell_margin_from_profit(self, item: Item) -> None:
        """ "GP %" is the margin, and "margin in dollars" the profit."""
        sentence, profit, margin = self.sentence, self.vocabulary.metric("profit"), self.vocabulary.metric("margin")
        if item.value == profit and margin and (sign := sentence.attached(item, Kind.SHARE)):
            is_of_a_whole = sentence.fillers_after(sign)[:1] in (["of"], ["from"])
            is_other = is_of_a_whole or sentence.has(Kind.GROWTH, Kind.STEPWISE)
            item.value = margin if sign.word.startswith(("%", "pct", "per")) and not is_other else profit
        elif item.value == margin and profit and not sentence.has(Kind.SHARE, Kind.OVER):
            unit = sentence.after(item, Kind.MONEY) or (None if item.lead else sentence.before(item, Kind.MONEY))
            if unit and (unit.value or unit.word == "amount"):
                item.value = profit
            elif sentence.before(item, Kind.HOW_MUCH) and not item.lead:
                item.value = [*profit, *margin]

    def _settle_who_spends(self, metric: Item) -> None:
        """Guests may be counted as units, but those of "what guests spent" are customers."""
        products = self.vocabulary.dimension("product")
        is_picked = self.sentence.before(metric, Kind.WHICH, skip=(Kind.NUMBER,))
        number = self.sentence.before(metric, Kind.NUMBER, skip=(Kind.TOP,)) if self.sentence.has(Kind.TOP) else None
        is_listed = number and not self.sentence.has(Kind.NOUN, Kind.OVER, Kind.WHO) and not self.earlier
        is_picked = is_picked or (metric if is_listed and stem(metric.word) in ("item", "piece") else None)
        is_best = self.sentence.before(metric, Kind.SELL) and self.sentence.has_before(metric, Kind.TOP)
        is_picked = is_picked or (metric if is_best and metric.word == "piece" else None)
        if products and is_picked and metric.value == self.vocabulary.metric("units"):  # "which three pieces"
            metric.kind, metric.value = Kind.NOUN, products
        buyers, verb = self.vocabulary.dimension(stem(metric.word)), self.sentence.attached(metric, Kind.BUY)
        is_ranked = is_listed and self.sentence.after(metric, Kind.BY)  # "top 3 travellers by revenue"
        if self.vocabulary.is_a(buyers, "customer") and (is_ranked or (verb and verb.word.startswith("spen"))):
            metric.kind, metric.value = Kind.NOUN, buyers

    def _join_left_out(self, metric: Item) -> None:
        """ "Revenue without freight" says what the amount holds. "Orders without freight" picks out orders."""
        sentence = self.sentence
        extra = next((name for name in ("shipping", "tax") if metric.value == self.vocabulary.metric(name)), None)
        word = sentence.before(metric, Kind.EXCEPT, Kind.AND, Kind.OR)
        noun = word and sentence.before(word, Kind.NOUN)
        is_aside = word and word.follows(",") and sentence.has_before(word, Kind.METRIC)
        is_of_the_amount = is_aside or sentence.has(Kind.AVERAGE) or (noun and sentence.before(noun, Kind.BY))
        if not (extra and word) or (noun and not is_of_the_amount):
            return
        if word.kind is Kind.EXCEPT or sentence.before(word, Kind.UNTAXED):
            metric.kind, metric.value = Kind.UNTAXED, extra
            sentence.absorb(word, into=metric)

    def _settle_part_of_speech(self, noun: Item) -> None:
        """ "What did Acme order" has a verb, and the "sale" of "sale by region" is sales."""
        sentence = self.sentence
        price = sentence.after(noun, Kind.OVER, skip=(Kind.SELL, Kind.PERIOD))
        if price and price.follows("for") and self.vocabulary.is_each_sale_one(noun):  # "cars that went for over 40k"
            noun.value = self.vocabulary.dimension("order")
        amount = sentence.before(noun, Kind.NUMBER) if noun.lead in (["in"], ["of"]) else None
        if amount and not amount.text[0].isalnum() and noun.word in ("purchases", "orders", "merchandise", "goods"):
            sentence.items.remove(noun)  # "over $500 in purchases"
            return
        buyer = sentence.before(noun, Kind.VALUE)
        if noun.word in ("order", "purchase") and buyer and buyer.follows("did", "does") and not noun.lead:
            noun.kind, noun.text = Kind.BUY, "buy"
        if noun.word == "purchases" and sentence.before(noun, Kind.BY) and not sentence.attached(noun, Kind.COUNT):
            counted = [] if sentence.has(Kind.MONEY) else self.vocabulary.metric("orders")  # either may be meant
            noun.kind, noun.value = Kind.METRIC, self.vocabulary.revenue() + counted
        is_shared_out = sentence.before(noun, Kind.SHARE) and noun.lead == ["of"]
        if noun.word == "order" and is_shared_out and not sentence.attached(noun, *MEASURES):
            noun.text = "orders"  # a share is of several
        is_bare = not (
            noun.follows("a", "one")
            or sentence.has(
                *MEASURES, *PICKERS, *VERBS, Kind.TOP, Kind.RANK, Kind.OVER, Kind.AVERAGE, Kind.COUNT, Kind.NUMBER
            )
        )
        if noun.word == "sale" and is_bare and not sentence.before(noun, Kind.BY, Kind.EACH) and not self.earlier:
            noun.kind, noun.value = Kind.METRIC, self.vocabulary.revenue()

    def _read_than(self, over: Item) -> None:
        """ "Was October better than September" compares the two. It sets no threshold."""
        sentence = self.sentence
        rival = sentence.after(over, Kind.VALUE) if sentence.before(over, Kind.VALUE, skip=MEASURES) else None
        other = rival or sentence.after(over, Kind.PERIOD, Kind.EARLIER, Kind.NUMBER)
        if not (other and (over.word.endswith(" than") or over.word == "beat")) or sentence.has(
            *PICKERS, Kind.NOUN, Kind.GRAIN
        ):
            return
        if other.kind is Kind.NUMBER:
            is_year = any(item.value.grain == "year" for item in sentence.all(Kind.PERIOD))
            is_year = is_year and not sentence.attached(other, Kind.METRIC, Kind.MONEY)
            if not (is_year and (year := parse_period(other.text, self.calendar))):
                return
            other.kind, other.value = Kind.PERIOD, year
        over.kind = Kind.VERSUS

    def _join_ratio(self, share: Item) -> None:
        """ "Discounts as a percentage of revenue" and "what percent of target" are each one metric over another."""
        sentence, vocabulary = self.sentence, self.vocabulary
        whole = sentence.after(share, Kind.METRIC, skip=(Kind.PERIOD, Kind.VALUE))
        part = sentence.before(share, Kind.METRIC) if share.follows("as") else None
        if not whole or not (part or whole.value == vocabulary.metric("target")):
            return
        numerator = part.value if part else vocabulary.revenue()
        if vocabulary.is_money(numerator[0]) and vocabulary.is_money(whole.value[0]):
            whole.value = [f"{name} / {whole.value[0]}" for name in numerator]
            sentence.absorb(share, into=whole)
            if part:
                sentence.absorb(part, into=whole)
