"""The arguments that a question gives each analysis."""

from salesagent.reader.analysis_rules import AnalysisRules, Arguments
from salesagent.reader.items import Item, Kind, NotUnderstood, unplaced, use
from salesagent.reader.timing import Timing
from salesagent.semantics.periods import DAY, MONTHS_IN, Period
from salesagent.semantics.query import Comparison, MetricQuery

_OBLIGING = {"should", "shall", "to", "need", "must", "ought"}


class ExplainChange(AnalysisRules):
    def read(self) -> Arguments:
        sentence, draft, earlier = self.sentence, self.draft, self.earlier
        directions = {item.value for item in sentence.all(Kind.GROWTH, Kind.VERSUS)} - {None}
        named = [item.value for item in sentence.all(Kind.PERIOD)]
        if any("change" in cue.word for cue in self.cues):  # "between May and June" then names two periods
            sentence.items.append(Item(Kind.GROWTH, "change"))
        Timing(self.context).read()
        # "Why did it fall last month" names nothing to compare with, and the analysis then chooses.
        is_open = not sentence.has(Kind.VERSUS, Kind.EARLIER, Kind.STEPWISE) and named == [draft.period]
        compare = None if is_open and draft.compare == "previous_period" else draft.compare
        period = draft.period
        if draft.grain:  # "month over month"
            self.require(sentence.has(Kind.STEPWISE) and not period and draft.grain in ("year", "month"))
        filters, by = self.filters(), self.group()
        moves = sentence.take(Kind.GROWTH) + [item for item in sentence.all(Kind.VERSUS) if item.value]
        use(*moves)
        metric = self.metric()
        if earlier:
            if ((earlier.ranking and earlier.ranking.limit) or earlier.thresholds) and not sentence.has(
                Kind.VALUE, Kind.PERIOD
            ):
                raise NotUnderstood("I cannot carry the members of a ranking over to another question. Name them.")
            self.require(
                not (earlier.share or earlier.has_a_part or earlier.count_groups or earlier.ignore_standing_filters)
            )
            compare = compare or (None if period and isinstance(earlier.compare, Period) else earlier.compare)
            period = period or (earlier.period if earlier.period != Period() else None)
        else:
            use(*(item for item in sentence.all(Kind.THAT) if period and item.word == "it"))
        is_about_a_change = moves or compare or period or any("price" in cue.word for cue in self.cues)
        self.require(len(directions) < 2 and (is_about_a_change or not self.cues))
        if period:
            self.basis = MetricQuery(
                (metric or self.vocabulary.revenue()[0],), (), tuple(filters), period, None, compare
            )
        return {
            "metric": metric,
            "period": self.in_words(period),
            "compare_to": self._comparison(compare),
            "filters": filters,
            "expected": next(iter(directions), None),
            "by": by,
        }

    def _comparison(self, compare: Period | Comparison | None) -> str | None:
        return compare.replace("_", " ") if isinstance(compare, str) else self.in_words(compare)


class Forecast(AnalysisRules):
    def read(self) -> Arguments:
        period, unit = self._period_ahead()
        filters, by, grain = self.filters(), self.group(), self.grain()
        if self.earlier and self.earlier.dimensions and not by:
            self.require(len(self.earlier.dimensions) == 1 and not (self.earlier.ranking or self.earlier.thresholds))
            by = self.earlier.dimensions[0]
        grain = grain or (unit if unit in ("day", "week") else None)
        return {"metric": self.metric(), "period": period, "grain": grain, "by": by, "filters": filters}

    def _period_ahead(self) -> tuple[str | None, str | None]:
        """In the question's own words, which the forecast reads as being about the future."""
        sentence = self.sentence
        for unit in sentence.all(Kind.GRAIN):
            number = sentence.before(unit, Kind.NUMBER)
            ahead = sentence.before(number or unit, Kind.AHEAD)
            if (number and number.value == int(number.value)) or (ahead and not number and not unit.is_plural):
                use(unit, number, ahead)
                return f"next {int(number.value) if number else 1} {unit.value}s", unit.value
        if named := self.period():
            use(*(item for item in sentence.all(Kind.AHEAD) if item.word == "full year"))
            return named.text, named.value.grain
        for item in [item for item in sentence.all(Kind.AHEAD) if item.value][:1]:
            use(item)
            return item.value, None
        lands = sentence.fillers & {"land", "end", "finish"} or any("land" in cue.word for cue in self.cues)
        return "this year" if lands else None, None


class PaceToTarget(AnalysisRules):
    def read(self) -> Arguments:
        self.allow_metrics("revenue")
        has_target = self.allow_metrics("target") or "plan" in self.sentence.fillers
        self.require(has_target or self.tags != {"of_target"})
        period = named.value if (named := self.period()) else None
        for unit in self.sentence.all(Kind.GRAIN, Kind.SERIES)[:1]:  # "for the quarter", "our annual target"
            if unit.value in MONTHS_IN and not (period or self.sentence.before(unit, Kind.BY, Kind.EACH, Kind.WHICH)):
                use(unit)
                period = self.calendar.containing(self.calendar.today, unit.value)
        return {"period": self.in_words(period), "filters": self.filters(), "by": self.group()}


class CustomersToCall(AnalysisRules):
    def read(self) -> Arguments:
        sentence, limit, filters = self.sentence, self.count(), self.filters()
        is_about_customers = self.allow_nouns("customer") + sentence.take(Kind.WHO)
        self.require(
            is_about_customers or "whole" in self.tags or {"anyone", "anybody"} & sentence.fillers or not self.cues
        )
        self.require("act" not in self.tags or len(self.tags) > 1 or sentence.fillers & _OBLIGING)
        use(*(top for top in sentence.all(Kind.TOP) if top.value == "high" and (limit or top.follows("the"))))
        use(*(item for item in sentence.all(Kind.PERIOD) if "act" in self.tags and item.word in ("today", "this week")))
        reasons = self.tags & {"overdue", "shrinking"}
        if len(reasons) > 1 or None in self.tags:
            sentence.take(Kind.OR)
        if not reasons:
            sentence.take(Kind.HOW_MANY)
        return {"limit": limit, "filters": filters, "reason": min(reasons) if len(reasons) == 1 else None}


class Concentration(AnalysisRules):
    def read(self) -> Arguments:
        sentence, period, top = self.sentence, self.period(), self.count()
        tops = [item for item in sentence.all(Kind.TOP) if item.value == "high"][:1]
        values, filters = sentence.all(Kind.VALUE), self.filters()
        nouns = sentence.all(Kind.NOUN)[-1:]
        use(*tops, *nouns, *(sentence.before(noun, Kind.BY) for noun in nouns))
        top = top or (1 if tops and nouns and not nouns[0].is_plural else None)
        # "How much do we depend on Acme" asks for Acme's share, and "... is Footwear" for a share of another kind.
        self.require(not any(value.follows("on", "upon", "is", "are", "was", "were") for value in values))
        use(*(sentence.before(noun, Kind.HOW_MANY) for noun in nouns if "most" in self.tags))
        is_a_share = self.tags == {"share"}
        if is_a_share:
            self.require(tops and nouns and top and not any(value.follows("from", "of") for value in values))
            self.require(sentence.place(self.cues[0]) < sentence.place(tops[0]) or self.cues[0].follows("what"))
            self.require(len([i for i in sentence.items if i.kind is Kind.NOUN]) == 1)
        return {
            "dimension": self.one_of(nouns[0]) if nouns else None,
            "metric": self.metric(counted=False),
            "period": self.in_words(
                period.value if period else Period() if is_a_share or sentence.has(Kind.HOW_MANY) else None
            ),
            "filters": filters,
            "top": top,
        }


class Retention(AnalysisRules):
    def read(self) -> Arguments:
        period, filters, grain = self.period(), self.filters(), self.grain()
        self.allow_nouns("customer")
        use(*(self.sentence.before(cue, Kind.BY) for cue in self.cues))
        use(*(self.sentence.before(cue, Kind.HOW_MANY) for cue in self.cues if cue.word.endswith("back")))
        if period and not (period.value.grain and period.value.end <= self.calendar.today + DAY):
            raise unplaced([period])
        as_of = self.in_words(period.value) if period else None
        return {"grain": grain or (period and period.value.grain), "filters": filters, "as_of": as_of}


class UnusualPeriods(AnalysisRules):
    def read(self) -> Arguments:
        period, filters, grain = self.period(), self.filters(), self.grain()
        self.require(not self.sentence.fillers & {"where", "ones"})  # "the odd ones" are things named earlier
        metric = self.metric(counted=bool(grain))  # "unusual orders" are single orders
        use(*(item for item in self.sentence.all(Kind.THAT) if self.sentence.before(item, Kind.GRAIN)))
        span = period.value if period else Period()
        is_short = span.start and span.end and span.end - span.start < 28 * DAY
        return {
            "metric": metric,
            "grain": grain or ("day" if is_short else None),
            "filters": filters,
            "period": self.in_words(span) if period else None,
        }


class StockCover(AnalysisRules):
    def read(self) -> Arguments:
        sentence, filters = self.sentence, self.filters()
        about = self.allow_metrics("stock", "demand", "open demand", *["units"] * ("both" in self.tags))
        use(*(sentence.before(noun, Kind.BY, Kind.EACH) for noun in self.allow_nouns("product")))
        is_of_a_product = any(self.vocabulary.is_about_products(wanted.dimension) for wanted in filters)
        has_enough = (
            is_of_a_product and any(cue.word.endswith("enough") for cue in self.cues) and "have" in sentence.fillers
        )
        self.require(about or has_enough or self.tags != {"of_stock"})
        return {"filters": filters}


class WhatIf(AnalysisRules):
    def read(self) -> Arguments:
        percent, period, segment = self._percent(), self.period(), self.filters()
        metric = self.metric(counted=False)
        if self.sentence.take(Kind.PRICE):  # profit would not move in proportion
            self.require(metric is None or metric in self.vocabulary.revenue())
        return {
            "percent": percent,
            "metric": metric,
            "period": period and self.in_words(period.value),
            "segment": segment,
        }

    def _percent(self) -> float | None:
        sentence = self.sentence
        factors, moves = sentence.take(Kind.FACTOR), [item for item in sentence.all(Kind.GROWTH) if item.value]
        use(*moves, *(item for item in sentence.all(Kind.GROWTH) if item.word == "change" and moves))
        signs = {1 if item.value == "rise" else -1 for item in moves}
        if not (numbers := sentence.all(Kind.NUMBER)):
            self.require(not signs and len(factors) <= 1 and (factors or not self.cues))
            self.require(not factors or factors[0].value != "-100" or sentence.has(Kind.VALUE))
            return float(factors[0].value) if factors else None
        number, mark = numbers[0], sentence.attached(numbers[0], Kind.SHARE)
        signs |= {-1 for item in factors if item.value == "-100"} | ({-1} if number.lead[-1:] == ["-"] else set())
        is_a_step = mark and mark.word.startswith(("%", "per", "pct")) and not number.follows("to", "at")
        self.require(is_a_step and len(signs) == 1 and all(item.value == "-100" for item in factors))
        self.require(not (moves and number.lead[-1:] == ["-"]))
        use(number, mark)
        return float(number.value * signs.pop())


RULES: dict[str, type[AnalysisRules]] = {
    "explain_change": ExplainChange,
    "forecast": Forecast,
    "pace_to_target": PaceToTarget,
    "customers_to_call": CustomersToCall,
    "concentration": Concentration,
    "retention": Retention,
    "unusual_periods": UnusualPeriods,
    "stock_cover": StockCover,
    "what_if": WhatIf,
}
