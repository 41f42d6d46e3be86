"""Reads one question: tags its words, applies each group of rules, and checks that nothing is left over."""

import re
from dataclasses import dataclass, replace

from salesagent.cancel import CancelToken
from salesagent.formatting import listing, shorten
from salesagent.reader import follow_ups
from salesagent.reader.averages import Averages
from salesagent.reader.calling import AnalysisCall, cued_tools, read_call, words_for
from salesagent.reader.counting import Counting
from salesagent.reader.draft import Draft
from salesagent.reader.filtering import Filtering
from salesagent.reader.grouping import Grouping
from salesagent.reader.items import BREAKDOWNS, Item, Kind, NotUnderstood, Sentence, unplaced, use
from salesagent.reader.lapses import Lapses
from salesagent.reader.lookalikes import Lookalikes
from salesagent.reader.measures import Measures
from salesagent.reader.mending import Mender
from salesagent.reader.names import Names, WhichName
from salesagent.reader.phrases import Phrases
from salesagent.reader.ranking import Rankings
from salesagent.reader.rules import Context
from salesagent.reader.tagging import Tagger
from salesagent.reader.targets import Targets
from salesagent.reader.timing import Timing
from salesagent.reader.tokens import split
from salesagent.reader.vocabulary import Vocabulary
from salesagent.reader.weekdays import Weekdays
from salesagent.reader.words import Keywords
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.model import FiscalYear, Inferred
from salesagent.semantics.periods import WEEKDAY_NAMES, Calendar
from salesagent.semantics.query import MetricQuery
from salesagent.semantics.values import unknown_past_the_limit
from salesagent.spelling import phrase_key

_MOST_WORDS = 60
_MOST_CHARACTERS = 1_000
_MOST_TOKENS = 2 * _MOST_WORDS  # signs too, and words that no space parts
_CALENDAR_GRAIN = re.compile(r"\b(by|per|each|every|which) calendar (?=year|quarter|month|week)", re.IGNORECASE)
_FISCAL = re.compile(r"\b(?:fiscal|financial (?:year|quarter)|(?:q\d)?fy(?:td|\d*)\b)", re.IGNORECASE)
_COMMAND = re.compile(
    r"\W*(?:please |can you |could you )*"
    r"(?:delete|remove|drop|erase|update|change|set(?=.*(?: to |=))|raise|"
    r"lower(?-i:(?! [A-Z][a-z]))|increase|decrease|insert"
    r"|add(?! up| ons?\b)|create|rename"
    r"|reassign|assign|cancel|void|refund(?! amount| total|ed)|mark(?=.* (?:as|paid|shipped)\b)|truncate|alter|edit)\b"
    r"(?![-'\u2019]| (?:in|of|from|by|me|vs)\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Understanding:
    queries: list[MetricQuery]  # several if the question is ambiguous
    notes: list[str]
    analysis: AnalysisCall | None = None  # then `queries` holds at most what a follow-up builds on


class Reader:
    def __init__(self, layer: SemanticLayer) -> None:
        self.layer = layer
        self._vocabulary = Vocabulary(layer)

    def read(
        self,
        question: str,
        earlier: MetricQuery | None = None,
        cancel: CancelToken | None = None,
        earlier_call: AnalysisCall | None = None,
    ) -> Understanding:
        """Raises `NotUnderstood` unless every word is accounted for. A follow-up builds on what came `earlier`."""
        if _COMMAND.match(question):
            raise NotUnderstood("That asks for a change, and salesagent only reads.")
        if len(question) > _MOST_CHARACTERS or len(question.split()) > _MOST_WORDS or split(question)[_MOST_TOKENS:]:
            raise NotUnderstood(f"I read questions of up to {_MOST_WORDS} words and {_MOST_CHARACTERS:,} characters.")
        semantics, calendar = self.layer.semantics, self.layer.calendar
        if isinstance(semantics, Inferred) and semantics.fiscal_year and _FISCAL.search(question):
            return self._in_fiscal_years(question, semantics.fiscal_year, earlier, cancel)
        if not calendar.fiscal_shift:
            question = _CALENDAR_GRAIN.sub(r"\1 ", question)
        question = _without_the_days_of_a_week(question, calendar)
        problems: list[NotUnderstood] = []
        for tool in dict.fromkeys([*cued_tools(question), *([earlier_call.tool] if earlier_call else [])]):
            try:
                sentence, names, notes = self._tagged(question, words_for(tool, self._vocabulary), calendar, cancel)
                context = Context(sentence, Draft(), self._vocabulary, names, calendar, earlier)
                if found := read_call(tool, context, self.layer, earlier_call, cancel):
                    return Understanding([found[1]] if found[1] else [], notes, found[0])
            except NotUnderstood as problem:
                problems.append(problem)
        if asking := next((problem for problem in problems if isinstance(problem, WhichName)), None):
            raise asking
        try:
            return self._interpret(question, calendar, earlier, cancel)
        except NotUnderstood as problem:
            # An analysis knows more of the words, so what it could not place is nearer the cause.
            is_nearer = problems and isinstance(problem, _Unknown) and cued_tools(question)
            raise (problems[0] if is_nearer else problem) from None

    def _in_fiscal_years(
        self, question: str, fiscal: FiscalYear, earlier: MetricQuery | None, cancel: CancelToken | None
    ) -> Understanding:
        """Its periods come to plain dates. Years and quarters to split by would be cut as the calendar's."""
        if fiscal.start:
            found = self._interpret(
                question, replace(self.layer.calendar, fiscal_year_start=fiscal.start), earlier, cancel
            )
            if not {"year", "quarter"} & {step for q in found.queries for step in (q.grain, q.average_per)}:
                return found
        raise NotUnderstood(
            f"{fiscal.column} shows a fiscal year of your own. "
            "Run `salesagent init`, and set fiscal_year_start in the file that it writes."
        )

    def _tagged(
        self, question: str, words: Keywords, calendar: Calendar, cancel: CancelToken | None
    ) -> tuple[Sentence, Names, list[str]]:
        """With a note of any liberties that were taken."""
        names = Names(self.layer.values.current(cancel), self._vocabulary)
        items = [item for item, _, _ in Tagger(question, self._vocabulary, names, calendar, words).tag({})]
        notes = []
        if any(item.kind is Kind.UNKNOWN for item in items):
            names = Names(self.layer.values.current(cancel, thorough=True), self._vocabulary)
            mender = Mender(Tagger(question, self._vocabulary, names, calendar, words))
            items = mender.items()
            notes = [f"I read {listing(mender.liberties)}."] if mender.liberties else []
        if unknown := [item for item in items if item.is_unknown]:
            raise _not_in_the_data(unknown, names)
        return Sentence(items), names, notes

    def _interpret(
        self, question: str, calendar: Calendar, earlier: MetricQuery | None, cancel: CancelToken | None
    ) -> Understanding:
        sentence, names, notes = self._tagged(question, {}, calendar, cancel)
        vocabulary, draft = self._vocabulary, Draft(notes=notes)
        about_orders = any(vocabulary.is_a(noun.value, "order") for noun in sentence.all(Kind.NOUN))
        if not (earlier and follow_ups.is_follow_up(sentence, about_orders)):
            earlier = None
        if earlier:
            follow_ups.take_references(sentence, earlier)
        elif sentence.items and sentence.items[0].kind is Kind.AND and len(sentence.items[0].lead) < 3:
            raise NotUnderstood("That follows on from a question that I do not have. Ask it in full.")
        context = Context(sentence, draft, vocabulary, names, calendar, earlier)
        averages, filtering, counting, grouping = (
            Averages(context),
            Filtering(context),
            Counting(context),
            Grouping(context),
        )
        joining = (Phrases(context), Lapses(context))
        for rules in (*joining, averages, Weekdays(context), Timing(context), filtering, counting, grouping):
            rules.read()
        Measures(context).read()
        Lookalikes(context).check()
        Targets(context).read()
        averages.finish()
        Rankings(context).read()
        filtering.finish()
        counting.finish()
        grouping.finish()
        self._use_connectives(sentence)
        if left_over := [item for item in sentence.items if not item.used]:
            raise unplaced(left_over)
        queries = draft.queries()
        merged = [follow_ups.merge(earlier, query, draft, sentence) for query in queries] if earlier else queries
        return Understanding(merged, draft.notes)

    @staticmethod
    def _use_connectives(sentence: Sentence) -> None:
        """Words that only hold the others together, once those are placed."""
        sentence.take(Kind.AND)
        is_whole = sentence.has(Kind.METRIC) and sentence.has(Kind.PERIOD)
        use(*(i for i in sentence.all(Kind.AGAIN) if i.word == "now" or (is_whole and i.word.endswith("about"))))
        use(
            *(
                item
                for item in sentence.all(Kind.VERSUS)
                if item.word == "compare" and sentence.has(Kind.NOUN, Kind.GRAIN, Kind.SERIES, Kind.AND)
            )
        )
        is_breakdown = sentence.fillers & BREAKDOWNS and not sentence.has(
            Kind.NOUN, Kind.GRAIN, Kind.SERIES, Kind.AND, Kind.VERSUS
        )
        for by in sentence.all(Kind.BY):  # "by what percent", "sold by Acme", but not "break it down by Footwear"
            if sentence.after(by, Kind.SHARE, Kind.HOW_MUCH, Kind.GROWTH, Kind.STEPWISE, Kind.GRAIN) or (
                by.word in ("by", "ordered by") and sentence.after(by, Kind.VALUE) and not is_breakdown
            ):
                use(by)


def _without_the_days_of_a_week(question: str, calendar: Calendar) -> str:
    """ "Last week, Monday to Sunday" adds nothing, where weeks do run so."""
    first, last = (WEEKDAY_NAMES[(calendar.week_start + step) % 7][:3] for step in (0, 6))
    return re.sub(rf"(?<=week),? \(?{first}\w* ?(?:to|through|-) ?{last}\w*\)?", "", question, flags=re.IGNORECASE)


class _Unknown(NotUnderstood):
    """A word has no meaning at all."""


def _not_in_the_data(items: list[Item], names: Names) -> NotUnderstood:
    quoted = listing([f'"{shorten(item.text, 60)}"' for item in items[:6]])
    if names.cut:
        return _Unknown(f"I could not place {quoted}. {unknown_past_the_limit(names.cut[0])}")
    close = names.closest(phrase_key(items[0].text)) if len(items) == 1 else None
    return _Unknown(
        f"I could not place {quoted}: no metric, dimension, period or name in the data matches."
        + (f" Did you mean {close}?" if close else "")
    )
