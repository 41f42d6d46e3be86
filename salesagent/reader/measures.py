"""What a question measures, and the thresholds that it sets."""

from salesagent.reader.items import PICKERS, PLAIN_UNITS, VERBS, Item, Kind, NotUnderstood, stem, unplaced, use
from salesagent.reader.rules import Rules
from salesagent.semantics.query import Threshold

_AMOUNTS = (" sales", " fees", " income", " revenue")  # that end a name such as Direct Sales
_LEAST_BARE_AMOUNT = 50
_DOLLARS = (None, "USD", "CAD", "AUD", "NZD", "SGD", "HKD")
# With one of these, a question that names no metric asks for revenue.
_ASK_FOR_FIGURES = {"total", "totals", "figures", "numbers", "performance", "perform", "performed", "performing"}
_GIVING_AWAY = {"knock", "knocked", "away"}
_ASK_HOW_IT_WENT = {"do", "doing", "fare", "fared", "go", "going", "done", "stand", "look", "looking"}


class Measures(Rules):
    def read(self) -> None:
        self._read_measures()
        measured = [name for options in self.draft.metrics for name in options]
        if self.sentence.says(_GIVING_AWAY) and not any("discount" in name for name in measured):
            raise NotUnderstood("I could not tell what was given away. Ask for discounts.")
        measured += [threshold.metric for threshold in self.draft.thresholds]
        for item in self.sentence.all(Kind.UNTAXED):
            if item.value == "gross":
                self._add_discounts_back(item)
            elif item.value == "returns":
                self._take_returns_off(item)
            elif item.value == "taxed":
                self._add_tax(item)
            elif item.value == "net":
                use(item if measured and all(map(self.vocabulary.is_net, measured)) else None)
            elif measured and all(self.vocabulary.leaves_out(name, item.value) for name in measured):
                use(item)

    def _add_discounts_back(self, word: Item) -> None:
        draft, vocabulary = self.draft, self.vocabulary
        revenue, discounts, gross = map(vocabulary.metric, ("revenue", "discounts", "gross revenue"))
        if gross and draft.metrics in ([gross], [revenue]) and not draft.thresholds:
            draft.metrics = [gross]
            use(word)
        elif discounts and revenue and draft.metrics == [[f"{discounts[0]} / {revenue[0]}"]] and not draft.thresholds:
            whole = f"({revenue[0]} + {discounts[0]})" if vocabulary.leaves_out(revenue[0], "discounts") else None
            draft.metrics = [[f"{discounts[0]} / {whole}"]] if whole else draft.metrics
            use(word if whole else None)
        elif discounts and draft.metrics == [revenue] and vocabulary.leaves_out(revenue[0], "discounts"):
            draft.metrics = [[f"{revenue[0]} + {discounts[0]}"]]
            use(None if draft.thresholds else word)

    def _take_returns_off(self, word: Item) -> None:
        """They are rows with negative amounts, or have a table of their own."""
        draft, vocabulary = self.draft, self.vocabulary
        revenue, units = vocabulary.metric("revenue"), vocabulary.metric("units")
        apart = vocabulary.metric("refunds" if draft.metrics == [revenue] else "returned units")
        if draft.metrics not in ([revenue], [units]) or draft.thresholds:
            return
        is_net = vocabulary.metric("net units") if draft.metrics == [units] else vocabulary.nets_returns
        if apart and not is_net:
            draft.metrics = [[f"{draft.metrics[0][0]} - {apart[0]}"]]
        use(word if bool(apart) != bool(is_net) else None)

    def _add_tax(self, word: Item) -> None:
        draft, vocabulary = self.draft, self.vocabulary
        revenue, tax = vocabulary.metric("revenue"), vocabulary.metric("tax")
        if tax and draft.metrics == [revenue] and vocabulary.leaves_out(revenue[0], "tax") and not draft.thresholds:
            draft.metrics = [[f"{revenue[0]} + {tax[0]}"]]
            use(word)

    def _read_measures(self) -> None:
        sentence, draft = self.sentence, self.draft
        for over in sentence.all(Kind.OVER):
            self._read_threshold(over)
        metrics = self._read_metrics()
        money = sentence.take(Kind.MONEY)
        self._read_money(money, metrics)
        verbs, asks_amount = sentence.take(*VERBS), sentence.take(Kind.HOW_MUCH)
        use(*(sentence.before(item, Kind.BY) for item in [*money, *verbs]))  # "by spend"
        sentence.take(Kind.ON_FILE)
        self._add_what_they_spent(verbs)
        if draft.metrics or (self.earlier and not money):
            return
        if self._counts_documents() and not (money or asks_amount):
            draft.metrics = [self.vocabulary.metric("orders")]
            return
        if asks_amount and sentence.says(_GIVING_AWAY) and (discounts := self.vocabulary.metric("discounts")):
            draft.metrics = [discounts]
            return
        if paid := sentence.fillers & {"receive", "received", "collect", "collected"}:
            raise NotUnderstood(f'I could not tell what to measure: "{min(paid)}" may mean sales or payments.')
        if not (
            money
            or asks_amount
            or verbs
            or draft.count_groups
            or self._asks_what_one_was_charged()
            or self._implies_revenue()
        ):
            raise NotUnderstood("I could not tell what to measure.")
        draft.metrics = [[draft.thresholds[0].metric] if draft.thresholds else self.vocabulary.revenue()]
        if not (money or asks_amount or draft.thresholds) and any(map(self._counts_what_was_sold, verbs)):
            draft.metrics = [self.vocabulary.metric("units") or draft.metrics[0]]
        if any(verb.word.startswith("pa") for verb in verbs) and not draft.thresholds:
            draft.metrics[0] = draft.metrics[0] + self.vocabulary.metric("payments")
        asks_what = not (money or asks_amount or draft.groups or sentence.has(Kind.WHICH))
        asks_what = asks_what and any(v.word in ("buy", "bought") for v in verbs)
        if asks_what and (products := self.vocabulary.dimension("product")):  # "What did Acme buy?"
            sentence.items.append(Item(Kind.NOUN, "products", products, used=True))
            draft.groups.append(sentence.items[-1])

    def _add_what_they_spent(self, verbs: list[Item]) -> None:
        """As in "customers with over 3 orders, and what they spent"."""
        is_asked = any(verb.word.startswith("spen") and self.sentence.before(verb, Kind.THEY) for verb in verbs)
        metrics = self.draft.metrics
        if is_asked and metrics and not any(self.vocabulary.is_money(options[0]) for options in metrics):
            metrics.append(self.vocabulary.revenue())

    def _counts_documents(self) -> bool:
        """ "Invoices issued each month" asks how many, also where Invoice is a type of document."""
        values = (item for item in self.sentence.items if item.kind is Kind.VALUE and item.is_plural)
        is_named = any(stem(item.word) in ("invoice", "order", "receipt") for item in values)
        return is_named and bool(self.vocabulary.metric("orders")) and not self.sentence.has(Kind.TOP, Kind.OVER)

    def _asks_what_one_was_charged(self) -> bool:
        """What we charge for a product is its price."""
        fillers, values = self.sentence.fillers, [item for item in self.sentence.items if item.kind is Kind.VALUE]
        is_of_customers = bool(values) and all(self.vocabulary.is_a(list(item.value), "customer") for item in values)
        return is_of_customers and {"what", "we"} <= fillers and not fillers.isdisjoint({"charge", "charged"})

    def _counts_what_was_sold(self, verb: Item) -> bool:
        """ "Helmets sold since May" asks how many."""
        sold = (
            self.sentence.before(verb, Kind.VALUE, Kind.NOUN)
            if verb.word in ("sold", "ordered") and not verb.lead
            else None
        )
        is_goods = sold and sold not in self.draft.groups and self.vocabulary.is_of_goods(sold.value)
        is_countable = sold and sold.is_plural and is_goods
        return bool(is_countable) and not (self.sentence.has(Kind.TOP, *PICKERS) or "how" in self.sentence.fillers)

    def _implies_revenue(self) -> bool:
        fillers = self.sentence.fillers
        asks_how = bool(fillers & {"how", "what", "where"} and fillers & _ASK_HOW_IT_WENT)
        asks_how = asks_how or ({"how", "did"} <= fillers and bool(self.draft.groups))
        has_when_or_where = self.draft.period or self.sentence.has(Kind.VALUE)
        ranks = (
            self.draft.compare
            or self.draft.average_per
            or self.draft.from_average
            or self.draft.week_split == "part_of_week"
            or self.sentence.has(Kind.TOP, Kind.RANK, Kind.GROWTH, Kind.OVER)
        )
        ranks = ranks or any(self.sentence.before(vs, Kind.VALUE, Kind.NOUN) for vs in self.sentence.all(Kind.VERSUS))
        asks_how = asks_how and ("how" in fillers or not self.draft.groups)
        values = self.sentence.count(Kind.VALUE)
        ranks = (
            ranks or (values > 1 and self.sentence.has(Kind.VERSUS)) or (values > 0 and self.sentence.has(Kind.SERIES))
        )
        ranks = ranks or any(i.word.endswith(_AMOUNTS) for i in self.sentence.items if i.kind is Kind.VALUE)
        is_split = self.sentence.has(Kind.SERIES) or (self.sentence.has(Kind.BY) and self.draft.groups)
        ranks = ranks or bool(self.draft.period and is_split)  # "Q4 by branch"
        ranks = ranks or (self.sentence.has(Kind.SHARE) and (values > 0 or bool(self.draft.groups)))
        kinds = [item.kind for item in self.sentence.items]
        ranks = ranks or (
            kinds == [Kind.VALUE, Kind.PERIOD] and not fillers - {"please", "pls", "for", "in"} and self._is_a_party()
        )
        return bool(ranks or fillers & _ASK_FOR_FIGURES or (asks_how and has_when_or_where))

    def _is_a_party(self) -> bool:
        """ "APAC month to date" asks for revenue. A product's name might ask for units, and a status for a count."""
        names = list(self.sentence.items[0].value)
        return not self.vocabulary.is_of_goods(names) and not any(
            n.endswith(("status", "flag", "stage", "type")) for n in names
        )

    def _read_threshold(self, over: Item) -> None:
        sentence, draft, vocabulary = self.sentence, self.draft, self.vocabulary
        number = sentence.after(over, Kind.NUMBER, skip=(Kind.MONEY,))
        if not number or len(draft.groups) + bool(draft.grain) + bool(draft.week_split) != 1 or draft.compare:
            return
        named = sentence.after(number, Kind.METRIC, skip=(Kind.MONEY,))
        named = named or sentence.before(over, Kind.METRIC, skip=(Kind.SELL,))
        if (
            named
            and named.word == "sales"
            and named is sentence.attached(number, Kind.METRIC)
            and _may_be_a_count(number)
        ):
            named.value = vocabulary.metric("orders") or named.value  # "over 300 sales"
        if self._is_about_each_order(over, number) or sentence.attached(number, Kind.NOUN) in draft.groups:
            return
        may_be_price = draft.groups and any(map(vocabulary.is_about_products, draft.groups[0].value))
        if may_be_price and not (sentence.has(*VERBS, Kind.METRIC) or over.follows("did", "do", "doing")):
            return  # "products under $20"
        is_participle = sentence.before(over, Kind.SELL) and not (named or sentence.has(*PICKERS))
        if may_be_price and (is_participle or over.follows("for", "at") or (named and named.word.startswith("cost"))):
            return  # "cars sold for over 40000" is about each sale
        is_money = not number.text[0].isalnum() or sentence.after(number, Kind.MONEY)
        stated = [item.value[0] for item in ([named] if named else sentence.all(Kind.METRIC))]
        metric = next((name for name in stated if named or not is_money or vocabulary.is_money(name)), None)
        if not metric and over.word.startswith("fewer"):
            metric = next(iter(vocabulary.metric("units")), None)
        is_of_selling = any(verb.word in ("sold", "sell", "bought", "buy") for verb in sentence.all(*VERBS))
        if is_of_selling and not (metric or is_money) and 0 < number.value < _LEAST_BARE_AMOUNT:
            return  # "who sold at least 3" may count units, or orders
        metric = metric or vocabulary.revenue()[0]
        percent = sentence.attached(number, Kind.SHARE)
        if (is_money and not vocabulary.is_money(metric)) or bool(percent) != vocabulary.is_percent(metric):
            return
        if number.value <= {"<": 1, "<=": 0}.get(over.value, -1) and not (percent or vocabulary.is_money(metric)):
            return  # those with none have no rows to be found in
        has_a_floor = any(">" in other.operator and other.value > 0 for other in draft.thresholds)
        if (
            draft.count_groups
            and "<" in over.value
            and not (has_a_floor or vocabulary.is_a(draft.groups[0].value, "order"))
        ):
            return  # it would not count those with none
        if may_be_price and draft.count_groups and vocabulary.is_money(metric) and not (named or stated):
            return
        use(over, number, percent)
        draft.thresholds.append(Threshold(metric, over.value, number.value / 100 if percent else number.value))

    def _is_about_each_order(self, over: Item, number: Item) -> bool:
        """ "Customers with an order over 5000" tests single orders, and not each customer's total. So for products."""
        sentence, vocabulary = self.sentence, self.vocabulary
        tested = sentence.before(over, Kind.NOUN, Kind.METRIC, skip=(Kind.SELL, Kind.MONEY, Kind.PERIOD))
        if (per := sentence.after(number, Kind.BY, skip=(Kind.MONEY,))) and per.word == "per":
            return True
        is_its_size = tested and tested.kind is Kind.NOUN and ["of"] in (over.lead, number.lead)  # "orders of 9 units"
        if not tested or tested in self.draft.groups or (sentence.after(number, Kind.METRIC) and not is_its_size):
            return False
        if tested.kind is Kind.NOUN:
            return vocabulary.is_a(tested.value, "order", "product")
        return tested.word == "sale" or (tested.is_plural and tested.value == vocabulary.metric("orders"))

    def _read_metrics(self) -> list[Item]:
        sentence, draft = self.sentence, self.draft
        named = sentence.take(Kind.METRIC)
        items = [item for item in named if not self._is_adjective(item)]
        for word in (item for item in named if item not in items):
            if sentence.before(word, Kind.BY) and (amount := sentence.attached(word, Kind.METRIC)):
                sentence.absorb(word, into=amount)  # "by ticket revenue"
        for item in items:
            by, joiner = sentence.before(item, Kind.BY), sentence.before(item, Kind.AND, Kind.VERSUS, skip=(Kind.THEY,))
            if by and by.word == "per":
                raise unplaced([by, item])
            is_opposed = joiner and not joiner.used and joiner.word in ("vs", "versus", "against")
            if is_opposed and not (draft.metrics or self.earlier or item.value == self.vocabulary.metric("target")):
                raise unplaced([joiner or item, item])  # against what?
            if joiner and joiner.word == "less" and sentence.before(joiner, Kind.METRIC) and not joiner.lead:
                raise unplaced([joiner, item])  # "revenue less cost"
            is_split = draft.groups or draft.grain or draft.week_split or draft.compare or sentence.has(Kind.VALUE)
            if by and draft.metrics and not (is_split or self.earlier or sentence.has(Kind.TOP, Kind.RANK)):
                raise unplaced([by, item])  # "revenue by nights" asks for a split
            self._check_is_no_condition(item)
            use(by, joiner)
            item.value = self._with_net_reading(item)
            if item.value in draft.metrics:
                continue
            is_tested = any(threshold.metric == item.value[0] for threshold in draft.thresholds)
            is_listed = joiner or item.follows(",") or (item.follows("with") and draft.groups)
            if draft.metrics and not (by or is_tested or is_listed):
                raise unplaced(items)  # "revenue from orders with discounts"
            draft.metrics.insert(0 if by else len(draft.metrics), item.value)  # the first is what is ranked by
        return items

    def _check_is_no_condition(self, item: Item) -> None:
        """ "Orders with a discount" picks out orders, and "the lowest cost product" is about one unit."""
        sentence = self.sentence
        owner, product = sentence.before(item, Kind.NOUN), sentence.attached(item, Kind.NOUN)
        if owner and item.follows("with") and owner not in self.draft.groups:
            raise unplaced([owner, item])
        if (
            product
            and item.word == "cost"
            and self.vocabulary.is_a(product.value, "product")
            and sentence.has(Kind.TOP)
        ):
            raise unplaced([item, product])

    def _with_net_reading(self, item: Item) -> list[str]:
        """Where refunds are kept apart, "net sales" may be before or after them, unless the semantic file says."""
        vocabulary, options = self.vocabulary, list(item.value)
        refunds = vocabulary.metric("refunds")
        if item.word.startswith("net ") and refunds and options == vocabulary.metric("revenue"):
            synonyms = vocabulary.semantics.metrics[options[0]].synonyms
            is_settled = any(word.lower().startswith("net") for word in synonyms)
            is_settled = is_settled or vocabulary.is_qualified_by(options[0], "net")
            options += [] if is_settled else [f"{options[0]} - {refunds[0]}"]
        return options

    def _is_paid_for(self, item: Item) -> bool:
        """As the tickets of "what did they spend on tickets" are."""
        verbs = (verb for verb in self.sentence.items[: self.sentence.place(item)] if verb.kind is Kind.BUY)
        return any(verb.word.startswith(("spen", "pa")) for verb in verbs) and not self.sentence.has(Kind.AND, Kind.BY)

    def _is_adjective(self, item: Item) -> bool:
        """The "sales" of "sales tax", "profit on sales" or "sales in units", and the "ticket" of "ticket revenue"."""
        if item.value == self.vocabulary.metric("units") and item.word not in PLAIN_UNITS and self._is_paid_for(item):
            return True
        is_bought = (
            not item.lead and self.sentence.before(item, Kind.BUY) and self.sentence.has_before(item, Kind.METRIC)
        )
        if item.value == self.vocabulary.metric("units") and item.word not in PLAIN_UNITS and is_bought:
            return True  # "how many visitors bought tickets"
        opening = self.sentence.with_its_kind(item)  # "margin on Clearance sales"
        is_object = self.sentence.before(opening, Kind.METRIC, skip=VERBS) and opening.follows("on", "from", "of")
        if is_object and opening is not item and item.value == self.vocabulary.metric("orders"):
            return not self.vocabulary.is_of_goods(opening.value)  # "revenue from Online orders"
        beside = self.sentence.attached(item, Kind.METRIC)
        if beside and (item.value, beside.value) == tuple(map(self.vocabulary.metric, ("revenue", "target"))):
            return True
        refunds = self.sentence.before(item, Kind.METRIC) if item.follows("on", "for") else None
        if refunds and (refunds.value, item.value) == tuple(map(self.vocabulary.metric, ("refunds", "returns"))):
            return True
        if item.word != "sales":
            amount = self.sentence.attached(item, Kind.METRIC)
            is_what_is_sold = item.value in map(self.vocabulary.metric, ("units", "orders"))
            is_what_is_sold = is_what_is_sold and item.word not in PLAIN_UNITS
            return bool(is_what_is_sold and amount and amount.value == self.vocabulary.metric("revenue"))
        following = self.sentence.after(item, Kind.METRIC)
        return bool(is_object or (following and following.lead in ([], ["in"])))

    def _is_of_an_amount(self, currency: Item) -> bool:
        """As a sign is, and the "yen" of "over 2 million yen". Neither asks for a conversion."""
        number = self.sentence.attached(currency, Kind.NUMBER) or (
            not currency.lead and self.sentence.before(currency, Kind.NUMBER)
        )
        return not currency.word.isalpha() or bool(number and number.used)

    def _read_money(self, money: list[Item], metrics: list[Item]) -> None:
        draft, known = self.draft, self.vocabulary.semantics.currency
        for item in money:
            codes = (item.value or "").split()
            fits = known in _DOLLARS if item.value == "$" else not codes or (known or "USD") in codes
            may_be_a_rate = draft.metrics == [self.vocabulary.metric("discounts")] or self.sentence.has(Kind.GROWTH)
            if may_be_a_rate and not (fits or known):
                draft.notes.append(f'I read "{item.text}" as an amount, and not a rate. The data names no currency.')
            elif not (fits or known) and (any(map(self.names.may_be_in, codes)) or self._is_of_an_amount(item)):
                draft.notes.append(
                    f'The data names no currency. I took it to be in "{item.text}", and converted nothing.'
                )
            elif not fits:
                raise NotUnderstood(f'I cannot convert currencies, and the amounts may not be in "{item.text}".')
        if not draft.metrics or any(self.vocabulary.is_money(options[0]) for options in draft.metrics):
            return
        for item in money:
            if self.sentence.before(item, Kind.AND):  # "units and dollars"
                draft.metrics.append(self.vocabulary.revenue())
            elif draft.metrics == [self.vocabulary.metric("returns")] and self.vocabulary.metric("refunds"):
                draft.metrics = [self.vocabulary.metric("refunds")]  # "the value of returns"
            elif not item.word.startswith("amount"):
                raise unplaced([item, *metrics])  # "the value of our stock"


def _may_be_a_count(number: Item) -> bool:
    return number.text.isdigit() and number.value < 1000
