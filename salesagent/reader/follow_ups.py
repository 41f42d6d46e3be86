"""A question that changes part of the one before: "and last year?", "only Europe", "by month"."""

from dataclasses import replace

from salesagent.reader.draft import Draft
from salesagent.reader.items import Kind, NotUnderstood, Sentence, use
from salesagent.semantics.periods import Period
from salesagent.semantics.query import Filter, MetricQuery

_SUBJECTS = (Kind.METRIC, Kind.MONEY, Kind.HOW_MUCH, Kind.HOW_MANY, Kind.COUNT, Kind.SELL, Kind.BUY, Kind.AVERAGE)
_POSSESSIVES = ("their", "his", "her", "its")
_ADDING = {"break", "breakdown", "broken", "split", "also"}
# A value of one of these takes the place of one of another: "in Germany", then "what about Asia?"
_LEVELS = (
    {"continent", "region", "territory", "country", "state", "province", "city"},
    {"department", "category", "subcategory", "product", "sku"},
)


def is_follow_up(sentence: Sentence, is_about_orders: bool) -> bool:
    """Whether it leans on an earlier question, by its opening, by a pronoun, or by having no subject."""
    has_subject = (
        sentence.has(*_SUBJECTS)
        or is_about_orders
        or (sentence.has(Kind.TOP, Kind.RANK) and sentence.has(Kind.NOUN, Kind.GRAIN))
    )
    return bool(sentence.items) and (refers_back(sentence) or not has_subject)


def refers_back(sentence: Sentence) -> bool:
    items = sentence.items
    first = items[0]
    pronouns = [
        item
        for item in sentence.all(Kind.THAT, Kind.THEY)
        if not any(i.kind is Kind.NOUN for i in items[: sentence.place(item)])
    ]
    opens = first.kind in (Kind.AND, Kind.AGAIN, Kind.EXCEPT) or first.lead[:1] in (["only"], ["just"])
    opens = opens or first.follows(*_POSSESSIVES)
    opens = opens or _opens_with_versus(sentence) or (first.kind is Kind.BY and len(items) == 2)  # "by units"
    return bool(opens or pronouns or items[-1].kind is Kind.AGAIN)


def _opens_with_versus(sentence: Sentence) -> bool:
    first = sentence.items[0]
    return first.kind is Kind.VERSUS and first.word != "compare" and not first.follows("we")


def take_references(sentence: Sentence, earlier: MetricQuery) -> None:
    refers = sentence.all(Kind.THEY) or sentence.items[0].follows(*_POSSESSIVES)
    if refers and earlier.ranking and earlier.ranking.limit:
        raise NotUnderstood("I cannot carry the members of a ranking over to another question. Name them.")
    sentence.take(Kind.AGAIN, Kind.THEY)
    use(*(item for item in sentence.all(Kind.THAT) if not sentence.before(item, Kind.NOUN)))


def merge(earlier: MetricQuery, new: MetricQuery, draft: Draft, sentence: Sentence) -> MetricQuery:
    """What the follow-up says replaces the same part of the earlier query. The rest stands."""
    filters = tuple(merged_filters(earlier, new, draft, sentence))
    dimensions, ranking = earlier.dimensions, new.ranking or earlier.ranking
    if new.splits:
        pinned = {wanted.dimension for wanted in filters if len(wanted.values) == 1 and not wanted.exclude}
        keeps = not draft.dimensions or _ADDING & sentence.fillers
        kept = [name for name in dimensions if keeps and name not in pinned]
        is_of_periods = earlier.grain and not dimensions and draft.dimensions  # "best month", then "by region"
        if (kept or is_of_periods) and not new.ranking and ((ranking and ranking.limit) or earlier.thresholds):
            raise NotUnderstood("I cannot split a ranking further. Name the ones that you want to see.")
        dimensions = tuple(dict.fromkeys([*kept, *new.dimensions]))
        ranking = new.ranking or (ranking if new.dimensions and ranking and not ranking.within else None)
    is_regrouped = dimensions != earlier.dimensions or bool(new.week_split)
    compare = new.compare or earlier.compare
    if draft.period and not new.compare and isinstance(compare, Period):
        compare = None
    share_of, same_part = (
        earlier.share_of,
        [f for f in new.filters if f.dimension in {p.dimension for p in earlier.share_of}],
    )
    if same_part:
        share_of, filters = tuple(same_part), tuple(f for f in filters if f not in same_part)
    days_of_share = new.share_of_weekdays or (earlier.share_of_weekdays and (new.weekdays or earlier.share_of_weekdays))
    if earlier.share_of_weekdays and (new.share_of or new.share or new.week_split or sentence.has(Kind.EXCEPT)):
        raise NotUnderstood("I could not tell how that goes with the share of those days. Ask it in full.")
    drops_grain = (draft.dimensions and not _ADDING & sentence.fillers) or (
        new.compare and not new.grain and draft.period
    )
    metrics = [item for item in sentence.items if item.kind is Kind.METRIC]
    is_added = not new.metrics or (metrics and sentence.before(metrics[0], Kind.VERSUS) and not new.compare)
    kept_metrics = earlier.metrics if is_added else ()  # "vs profit"
    first = next(iter(kept_metrics + new.metrics), "")  # "which regions grew", then "what about units"
    thresholds = (old if old.of == "value" else replace(old, metric=first) for old in earlier.thresholds)
    return replace(
        earlier,
        metrics=tuple(dict.fromkeys(kept_metrics + new.metrics)),
        dimensions=dimensions,
        filters=filters,
        period=draft.period or earlier.period,
        grain=new.grain or (None if drops_grain or new.week_split or new.average_per else earlier.grain),
        compare=compare,
        periods_as_rows=new.periods_as_rows if new.compare else earlier.periods_as_rows,
        ranking=ranking if ranking is None or ranking.by == "value" or compare else None,
        thresholds=new.thresholds or (() if is_regrouped else tuple(thresholds)),
        share=new.share or (earlier.share and bool(dimensions)),
        share_of=new.share_of or share_of,
        count_groups=new.count_groups or (earlier.count_groups and not is_regrouped and not new.metrics),
        ignore_standing_filters=new.ignore_standing_filters or earlier.ignore_standing_filters,
        average_per=new.average_per or (None if new.grain or "total" in sentence.fillers else earlier.average_per),
        from_average=new.from_average or (earlier.from_average and not is_regrouped),
        weekdays=() if days_of_share else new.weekdays or (() if new.week_split else earlier.weekdays),
        share_of_weekdays=days_of_share,
        week_split=new.week_split or (None if drops_grain or new.grain or new.weekdays else earlier.week_split),
        new_only=new.new_only or (earlier.new_only and not new.metrics),
    )


def merged_filters(earlier: MetricQuery, new: MetricQuery, draft: Draft, sentence: Sentence) -> list[Filter]:
    return [*(old for old in earlier.filters if not _is_replaced(old, new, draft, sentence)), *new.filters]


def _is_replaced(old: Filter, new: MetricQuery, draft: Draft, sentence: Sentence) -> bool:
    is_regrouped = any(old.dimension in options for options in draft.dimensions)
    if is_regrouped and ("all" in sentence.fillers or (len(old.values) == 1 and not old.exclude)):
        return True
    narrows = sentence.fillers & {"only", "just"}
    for wanted in new.filters:
        if wanted.dimension == old.dimension:
            if old.exclude and not wanted.exclude and sentence.items[0].kind is Kind.AND:
                raise NotUnderstood("I could not tell whether to leave that out too. Ask it in full.")
            return not wanted.exclude or (not old.exclude and set(old.values) <= set(wanted.values))
        kinds = {name.rpartition("_")[2] for name in (old.dimension, wanted.dimension)}
        is_other_level = len(kinds) == 2 and any(kinds <= levels for levels in _LEVELS)
        if is_other_level and not (narrows or old.exclude or wanted.exclude):
            return True
    return False
