"""Trace every figure of a text, or say why it does not trace."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from salesagent.checks.figures import reasons
from salesagent.checks.figures.arithmetic import derived
from salesagent.checks.figures.attributing import read_claims
from salesagent.checks.figures.claims import Claim
from salesagent.checks.figures.counts import counts
from salesagent.checks.figures.evidence import Evidence
from salesagent.checks.figures.levels import levels
from salesagent.checks.figures.lexicon import guess_language, lexicon_of
from salesagent.checks.figures.limits import is_false_exception, limits
from salesagent.checks.figures.quantities import Quantity, Traced, has_size_of, states
from salesagent.checks.figures.quoting import Quotes
from salesagent.checks.figures.reading import mark_things, read_tokens
from salesagent.checks.figures.sentences import mark_strangers, read_sentences
from salesagent.checks.figures.series import Series
from salesagent.checks.figures.subjects import is_anothers
from salesagent.checks.figures.tokens import numerals_in
from salesagent.checks.figures.trends import contradicts_trend
from salesagent.checks.figures.wording import DIRECTIONS
from salesagent.results import Citation, Figure, Result

# These bound the work. A text past them is a miss, so that nothing unchecked is shown.
_LONGEST_TEXT = 20_000
_MOST_FIGURES = 600
_MOST_IN_SENTENCE = 120
_MOST_MISSES = 20
_MOST_CANDIDATES = 5_000  # for one figure
_MOST_STATED = 6


@dataclass(frozen=True)
class Miss:
    """A figure that nothing backs."""

    text: str
    start: int
    reason: str  # a sentence for the model


@dataclass(frozen=True)
class FigureCheck:
    """The text passes when `misses` is empty."""

    figures: list[Figure] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)
    quoted: list[Citation] = field(default_factory=list)  # the passages that its figures come from


def check_figures(
    text: str,
    results: Sequence[Result],
    questions: Sequence[str],
    *,
    earlier: Sequence[Result] = (),
    passages: Sequence[str | Citation] = (),
) -> FigureCheck:
    """Trace each figure in `text` to the results, the questions or the passages.

    `results` are this answer's, the answering one last, and `earlier` those of earlier turns. The present
    question comes last in `questions`. `passages` are other trusted texts whose numbers may be repeated,
    the likeliest first.
    """
    if len(text) > _LONGEST_TEXT:
        return _too_long(text)
    lexicon = lexicon_of(guess_language(text, questions))
    evidence = Evidence(results, earlier, "".join(questions[-1:])[:_LONGEST_TEXT], lexicon)
    tokens = read_tokens(text, evidence.sheets, lexicon)
    mark_things(tokens, evidence.things)
    sentences = read_sentences(tokens)
    numbers = [len(numerals_in(sentence.tokens)) for sentence in sentences]
    if sum(numbers) > _MOST_FIGURES or max(numbers, default=0) > _MOST_IN_SENTENCE:
        return _too_long(text)
    if lexicon.language == "en":  # in another language, an unknown name may be a translation
        mark_strangers(sentences, evidence.nouns)
    tracer = _Tracer(text, evidence, Quotes(evidence, questions, passages, lexicon))
    for claims in read_claims(sentences, evidence.measures, evidence.nouns):
        tracer.trace_sentence(claims)
        if len(tracer.outcome.misses) >= _MOST_MISSES:
            break
    return tracer.outcome


def _too_long(text: str) -> FigureCheck:
    return FigureCheck(misses=[Miss(text[:20], 0, reasons.TOO_LONG)])


class _Tracer:
    def __init__(self, text: str, evidence: Evidence, quotes: Quotes) -> None:
        self._text, self._evidence, self._quotes = text, evidence, quotes
        self._traced: Traced = {}
        self._recent: list[Claim] = []  # the figures of the last sentences
        self.outcome = FigureCheck(quoted=quotes.used)

    def trace_sentence(self, claims: list[Claim]) -> None:
        # Levels come first, since the sentence's other figures may be derived from them.
        for claim in claims:
            self._settle(claim, self._levels(claim, self._evidence.series))
        quotable = [c for c in claims if c not in self._traced and not is_false_exception(c, self._evidence, claims)]
        quoted = {claim: self._quotes.source_of(claim) for claim in quotable}
        self._traced |= {claim: quantity for claim, quantity in quoted.items() if quantity}
        for claim in claims:
            self._settle(claim, self._counts(claim, claims))
        for claim in claims:
            self._settle(claim, self._levels(claim, self._evidence.computed_for(claim)))
        # A multiple comes last, since it may be one of two differences.
        for claim in sorted(claims, key=lambda claim: claim.numeral.unit == "times"):
            if claim not in self._traced and not self._hides_a_loss(claim):
                self._settle(claim, self._derived(claim, claims))
        for claim in claims:
            self._settle(claim, self._counts(claim, claims))  # of the rows in a share that has just been traced
            self._report(claim, claims)
        self._recent = [*self._recent, *claims][-max(len(claims), 4) :]

    def _settle(self, claim: Claim, candidates: Iterator[Quantity]) -> None:
        if claim not in self._traced:
            stated = (q for q in islice(candidates, _MOST_CANDIDATES) if states(claim, q))
            found = next((q for q in stated if not is_anothers(claim, q, self._evidence.sheets)), None)
            self._traced |= {claim: found} if found else {}

    def _levels(self, claim: Claim, columns: list[Series]) -> Iterator[Quantity]:
        if any(not sheet.size or None in sheet.result.rows[0] for sheet in self._evidence.sheets[:1]):
            yield Quantity(0, "quoted", "nothing was found")
        for series in columns:
            if claim.numeral.unit != "percent" or series.percent_factors:  # or none of its cells could match
                yield from levels(claim, series, self._traced)

    def _counts(self, claim: Claim, neighbours: list[Claim]) -> Iterator[Quantity]:
        yield from counts(claim, self._evidence, neighbours, self._traced)
        if claim not in self._traced and (limit := next(limits(claim, self._evidence, neighbours), None)):
            self._traced[claim] = limit

    def _derived(self, claim: Claim, neighbours: list[Claim]) -> Iterator[Quantity]:
        given = [other for other in (*self._recent, *neighbours) if other in self._traced and other is not claim]
        is_of_gaps = claim.says("per") or claim.numeral.unit == "times"
        kinds = ("level", "quotient", "count", "quoted", *["difference"] * is_of_gaps)
        given = [other for other in given if self._traced[other].kind in kinds]
        given = [other for other in given if not (other.wording.is_duration or other.wording.is_picking)]
        given.sort(key=lambda other: (other not in neighbours, abs(other.numeral.start - claim.numeral.start)))
        candidates = derived(claim, self._evidence, {other: self._traced[other] for other in given[:_MOST_STATED]})
        end = self._end_of_move(claim, neighbours)
        yield from (found for found in candidates if not (end and found.series) or found.series.measures_like(end))

    def _hides_a_loss(self, claim: Claim) -> bool:
        """A negative cell given as a gain must not pass as some difference of the same size."""
        if claim.says("change", *DIRECTIONS):
            return False
        found = self._levels(claim, [series for series in self._evidence.series if series.has_losses])
        return any(level.value < 0 and has_size_of(claim, level) for level in found)

    def _end_of_move(self, claim: Claim, neighbours: list[Claim]) -> Series | None:
        """In "rose 17% to 78,836 kg", the rise is one of kilograms."""
        following = neighbours[neighbours.index(claim) + 1 :][:1]
        for other in following if claim.wording.direction.is_size and not claim.wording.after else ():
            if other in self._traced and other.wording.clause[0].has("to") and self._traced[other].kind == "level":
                return self._traced[other].series
        return None

    def _report(self, claim: Claim, neighbours: list[Claim]) -> None:
        start = claim.numeral.start
        written = self._text[start : claim.numeral.end]
        if claim not in self._traced:
            tried = islice(self._derived(claim, neighbours), _MOST_CANDIDATES)
            reason = reasons.reason_for(claim, tried, self._evidence, self._quotes.is_asked(claim))
            self.outcome.misses.append(Miss(written, start, f"{written} {reason}"))
        elif contradicts_trend(claim, neighbours, self._traced):
            self.outcome.misses.append(Miss(written, start, f"{written} {reasons.WRONG_TREND}"))
        else:
            self.outcome.figures.append(_figure(written, start, self._traced[claim]))


def _figure(written: str, start: int, quantity: Quantity) -> Figure:
    """A figure drawn from two results points at the first. Its derivation names both."""
    sheet = quantity.series.sheet if quantity.series else quantity.sheet
    if not sheet or sheet.index is None:
        return Figure(written, start, f"{quantity.words}{', in an earlier answer' if sheet else ''}")
    by_series: dict[Series, dict[int, None]] = defaultdict(dict)
    for series, rows in quantity.parts:
        for source in series.sources:
            by_series[source] |= dict.fromkeys(rows if series.sheet is sheet else ())
    cells = [pair for series, rows in by_series.items() for pair in map(series.cells.__getitem__, rows)]
    return Figure(written, start, quantity.words, sheet.index, cells)
