"""Joins items that are one phrase, before any is interpreted."""

from salesagent.reader.items import JOINERS, MEASURES, PICKERS, VERBS, Item, Kind, stem
from salesagent.reader.rules import Rules
from salesagent.semantics.period_phrases import parse_period
from salesagent.spelling import plural, singular

_IMPLIED = dict.fromkeys(("often", "frequently", "frequent", "used", "common"), "orders") | dict.fromkeys(
    ("popular", "sold", "moving"), "units"
)


class Phrases(Rules):
    def read(self) -> None:
        sentence = self.sentence
        for noun in sentence.all(Kind.NOUN, Kind.TRAILER):
            self._join_owner(noun)
        for word in sentence.all(Kind.TRAILER):
            if word.word == "members" and (customer := self.vocabulary.dimension("customer")):
                word.kind, word.value = Kind.NOUN, customer
            elif word.word.startswith("cost") and self._is_cost_of_sales(word):
                word.kind, word.value = Kind.METRIC, self.vocabulary.metric("cost")
            elif self._adds_nothing(word):
                sentence.items.remove(word)
        for word in sentence.all(Kind.WHICH):
            if sentence.before(word, Kind.NOUN) and not word.lead:  # "reps which had orders"
                word.kind = Kind.THAT
        for word in sentence.all(Kind.GROWTH):
            if word.word == "drop" and sentence.attached(word, Kind.VALUE):  # "by region, drop Asia"
                word.kind = Kind.EXCEPT
        for word in sentence.all(Kind.HOW_OFTEN):  # "how many times has Acme ordered"
            if sentence.has(Kind.BUY, Kind.VIA) and (orders := self.vocabulary.metric("orders")):
                word.kind, word.value = Kind.METRIC, orders
        for word in sentence.all(Kind.OR_MORE):  # "20k or more" is "at least 20k"
            if number := sentence.before(word, Kind.NUMBER, skip=(Kind.MONEY, Kind.METRIC, Kind.NOUN)):
                sentence.items.remove(word)
                sentence.items.insert(sentence.place(number), Item(Kind.OVER, word.text, word.value))
        for metric in sentence.all(Kind.METRIC):
            self._tell_margin_from_profit(metric)
        for share in sentence.all(Kind.SHARE):  # "margin %", "margin as a percentage"
            rate = sentence.before(share, Kind.METRIC) or sentence.attached(share, Kind.METRIC)
            if rate and self.vocabulary.is_percent(rate.value[0]) and not share.word.startswith("share"):
                sentence.items.remove(share)
        for share in sentence.all(Kind.SHARE):
            self._join_ratio(share)
        for metric in sentence.all(Kind.METRIC):
            buyers, verb = self.vocabulary.dimension(stem(metric.word)), sentence.attached(metric, Kind.BUY)
            if self.vocabulary.is_a(buyers, "customer") and verb and verb.word.startswith("spen"):
                # guests may be counted as units, but "guests spent" is of customers
                metric.kind, metric.value = Kind.NOUN, buyers
            self._join_left_out(metric)
        for word in sentence.all(Kind.UNTAXED):  # out of the way, as in "average pre-tax invoice"
            if sentence.attached(word, Kind.NOUN, Kind.METRIC) and not word.lead:
                sentence.items.remove(word)
                sentence.items.append(word)
        if len(sentence.items) > 1 and (last := sentence.items[-1]).kind is Kind.HOW_MANY:  # "tents sold: how many?"
            sentence.items = [last, *sentence.items[:-1]]
        for top in sentence.all(Kind.TOP):
            self._join_superlative(top)
        for noun in sentence.all(Kind.NOUN):
            self._settle_part_of_speech(noun)
        for word in sentence.all(Kind.HOW_MUCH):  # "how much of our revenue is from Europe"
            whole = sentence.after(word, Kind.METRIC, skip=(Kind.PERIOD,))
            if (
                whole
                and sentence.items[sentence.place(word) + 1].follows("of")
                and sentence.after(whole, Kind.VALUE, skip=(Kind.PERIOD,))
            ):
                word.kind = Kind.SHARE
        for over in sentence.all(Kind.OVER):
            if over.word == "under" and sentence.after(over, Kind.VALUE) and not sentence.before(over, Kind.VALUE):
                sentence.items.remove(over)  # "sold under the spring promotion"
                continue
            self._read_than(over)
        for word in sentence.all(Kind.WHICH, Kind.TOP, Kind.HOW_MANY):
            self._supply_noun(word)

    def _tell_margin_from_profit(self, item: Item) -> None:
        """ "GP %" is the margin, and "margin in dollars" the profit."""
        sentence, profit, margin = self.sentence, self.vocabulary.metric("profit"), self.vocabulary.metric("margin")
        if item.value == profit and margin and (sign := sentence.attached(item, Kind.SHARE)):
            rest = sentence.items[sentence.place(sign) + 1 :]
            is_of_a_whole = (rest[0].lead if rest else sentence.closing)[:1] in (["of"], ["from"])
            is_other = is_of_a_whole or sentence.has(Kind.GROWTH, Kind.STEPWISE)
            item.value = margin if sign.word.startswith(("%", "pct", "per")) and not is_other else profit
        elif item.value == margin and profit and not sentence.has(Kind.SHARE, Kind.OVER):
            unit = sentence.after(item, Kind.MONEY) or (None if item.lead else sentence.before(item, Kind.MONEY))
            if unit and (unit.value or unit.word == "amount"):
                item.value = profit
            elif sentence.before(item, Kind.HOW_MUCH) and not item.lead:
                item.value = [*profit, *margin]

    def _join_left_out(self, metric: Item) -> None:
        """ "Revenue without freight" says what the amount holds. "Orders without freight" picks out orders."""
        sentence = self.sentence
        extra = next((name for name in ("shipping", "tax") if metric.value == self.vocabulary.metric(name)), None)
        word = sentence.before(metric, Kind.EXCEPT, Kind.AND, Kind.OR)
        if not (extra and word) or sentence.before(word, Kind.NOUN):
            return
        if word.kind is Kind.EXCEPT or sentence.before(word, Kind.UNTAXED):
            metric.kind, metric.value = Kind.UNTAXED, extra
            sentence.absorb(word, into=metric)

    def _settle_part_of_speech(self, noun: Item) -> None:
        """ "What did Acme order" has a verb, and the "sale" of "sale by region" is sales."""
        sentence = self.sentence
        buyer = sentence.before(noun, Kind.VALUE)
        if noun.word in ("order", "purchase") and buyer and buyer.follows("did", "does") and not noun.lead:
            noun.kind, noun.text = Kind.BUY, "buy"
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

    def _supply_noun(self, word: Item) -> None:
        """ "Top 5 dealers" are customers, and "top 3 accessories" and "what sold best" are products."""
        sentence, vocabulary = self.sentence, self.vocabulary
        if sentence.has(Kind.NOUN, Kind.GRAIN, Kind.SERIES, Kind.WHO, Kind.WEEKDAY) or self.earlier:
            return
        kind, concept = sentence.after(word, Kind.VALUE, skip=(Kind.NUMBER, Kind.SELL)), None
        kind = None if kind and kind.lead else kind
        while (
            kind and (last := sentence.after(kind, Kind.VALUE, skip=(Kind.OR,))) and not last.lead
        ):  # "top 5 dog toys"
            kind = last
        is_seller = sentence.attached(word, Kind.SELL) or word.word.endswith(("selling", "popular"))
        if word.kind is Kind.WHICH:  # "which pub spent the most", but not "which is bigger, pubs or hotels"
            is_seller = bool(kind and sentence.has(Kind.TOP) and not sentence.after(kind, *JOINERS))
        if kind and (kind.is_plural or word.kind is Kind.TOP or is_seller):  # "the best-selling bed"
            concept = self._kind_of(kind)
            if concept == "product" and (word.kind is Kind.HOW_MANY or not (kind.is_plural or is_seller)):
                concept = None
            if not kind.is_plural and sentence.attached(kind, *MEASURES, Kind.TRAILER):  # "the highest retail sales"
                concept = None
        elif word.kind is Kind.TOP and not kind and (verb := sentence.before(word, Kind.SELL, skip=(Kind.PERIOD,))):
            asks_what = sentence.items[0].follows("what", "whats") and not sentence.has_before(verb, *MEASURES)
            concept = "product" if asks_what and verb.word in ("sold", "sells", "selling", "sell") else None
        if concept and (names := vocabulary.dimension(concept)):
            noun = Item(Kind.NOUN, plural(concept) if kind and kind.is_plural else concept, names)
            sentence.items.insert(sentence.place(kind or word) + 1, noun)

    def _kind_of(self, value: Item) -> str | None:
        """What "pubs" are, if Pub is a type of customer or of outlet."""
        vocabulary = self.vocabulary
        for concept in () if vocabulary.is_a(list(value.value), "customer", "store", "rep") else ("customer", "store"):
            if all(vocabulary.classifies(name, concept) for name in value.value):
                return concept
        if all(name.startswith("segment") for name in value.value):
            return "customer"
        is_group_of_goods = all(map(vocabulary.is_about_products, value.value))
        return "product" if is_group_of_goods and not vocabulary.is_a(list(value.value), "product") else None

    def _is_cost_of_sales(self, word: Item) -> bool:
        """ "What did the goods that we sold cost us?" """
        is_sold = any(verb.word == "sold" for verb in self.sentence.all(Kind.SELL))
        return is_sold and not self.sentence.has(Kind.METRIC) and bool(self.vocabulary.metric("cost"))

    def _adds_nothing(self, word: Item) -> bool:
        """ "Gold members", "the biggest single order", "what did discounts cost us", "dear team"."""
        if word.word.startswith("team"):  # but a rep's team is more than the rep
            value = self.sentence.before(word, Kind.VALUE)
            return not (value and self.vocabulary.is_a(list(value.value), "rep"))
        if word.word.endswith("thing"):
            return bool(self.sentence.before(word, *VERBS))
        if word.word == "single" and self.sentence.attached(word, Kind.TOP):
            self.sentence.items[self.sentence.place(word) + 1].lead = word.lead
            return True
        if word.word.startswith("cost") and (amount := self.sentence.after(word, Kind.METRIC)) and amount.follows("in"):
            return bool(amount.value == self.vocabulary.metric("discounts"))
        if word.word == "size" and (metric := self.sentence.before(word, Kind.METRIC)):
            return bool(metric.value == self.vocabulary.metric("average order value")) and not word.lead
        after = Kind.TOP if word.word == "single" else Kind.METRIC if word.word.startswith("cost") else Kind.VALUE
        named = self.sentence.before(word, Kind.VALUE)
        if (
            named
            and not named.lead
            and self.sentence.before(named, Kind.WHICH, Kind.TOP, skip=(Kind.NUMBER, Kind.SELL))
        ):
            return False  # "which clothing brand" asks for brands
        skip = (Kind.NOUN,) * word.word.startswith("member")  # "Gold card members"
        return bool(self.sentence.before(word, after, skip=skip)) and not word.lead

    def _join_owner(self, noun: Item) -> None:
        """ "Client country" and "the customer's state" are each one dimension."""
        owner = self.sentence.before(noun, Kind.NOUN)
        if not owner or noun.lead or not self.vocabulary.is_entity(entity := owner.value[0]):
            return
        itself = noun.value or []
        suffix = "_" + singular(noun.word).replace(" ", "_")
        alike = [name for name in self.vocabulary.semantics.dimensions if name in itself or name.endswith(suffix)]
        owned = [name for name in alike if name != entity and self.vocabulary.describes(name, entity)]
        if meant := [name for name in owned if name.startswith(entity)] or [
            n for n in owned if n in itself or not itself
        ]:
            noun.kind, noun.value = Kind.NOUN, meant
            self.sentence.absorb(owner, into=noun)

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

    def _is_chosen_per_order(self, noun: Item) -> bool:
        """The most popular payment method is that of the most orders."""
        return any(word in name for name in noun.value for word in ("pay", "tender", "ship", "method", "channel"))

    def _join_superlative(self, top: Item) -> None:
        sentence = self.sentence
        implied = next((_IMPLIED[word] for word in top.word.split() if word in _IMPLIED), None)
        if implied == "units" and any(self._is_chosen_per_order(noun) for noun in sentence.all(Kind.NOUN)):
            implied = "orders"
        value = sentence.attached(top, Kind.VALUE)
        is_countable = value and (value.is_plural or self.vocabulary.is_a(list(value.value), "product"))
        if top.word in ("most", "fewest") and value and is_countable and sentence.before(top, *VERBS):
            implied = "units" if all(map(self.vocabulary.is_about_products, value.value)) else None  # "the most tents"
        if implied and not sentence.has(Kind.METRIC, Kind.MONEY):
            top.kind = Kind.TOP if self.vocabulary.metric(implied) else Kind.UNKNOWN
            sentence.items += [
                Item(Kind.METRIC, implied, names) for names in [self.vocabulary.metric(implied)] if names
            ]
        elif top.word.endswith(("seller", "sellers")) and not sentence.after(top, Kind.NOUN):
            # "Our best seller" is a product, unless the question asks who.
            concept = "rep" if sentence.has(Kind.WHO) else "product"
            noun = Item(Kind.NOUN, top.word.split()[-1], self.vocabulary.dimension(concept))
            is_group_named = any(sentence.before(other, Kind.WHICH) for other in sentence.all(Kind.NOUN))
            if noun.value and not is_group_named:
                sentence.items.insert(sentence.place(top) + 1, noun)
