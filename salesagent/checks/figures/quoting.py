"""Numbers that a text may repeat: from the question, the query's conditions, and trusted passages."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice, pairwise

from salesagent.checks.figures.claims import Claim
from salesagent.checks.figures.evidence import Evidence
from salesagent.checks.figures.lexicon import Lexicon
from salesagent.checks.figures.quantities import Quantity, amount, rounds_to
from salesagent.checks.figures.reading import read_tokens
from salesagent.checks.figures.sheets import number_in
from salesagent.checks.figures.tokens import Numeral, Token, numerals_in
from salesagent.results import Citation

_LONGEST_SOURCE = 20_000
_PASSAGE_CHARACTERS = 100_000  # of all together
_LITERAL = re.compile(r"(?:[<>=*]|\b(?:between|and|limit|interval)\s|'-)\s*'?(\d{1,15}(?:\.\d{1,9})?)(?![\w-])", re.I)
_LONGEST_QUOTED_CELL = 400
_APART = ("top", "bottom", "over", "under", "more", "less")


class Quotes:
    def __init__(
        self, evidence: Evidence, questions: Sequence[str], passages: Sequence[str | Citation], lexicon: Lexicon
    ) -> None:
        self._evidence, self._questions, self._passages, self._lexicon = evidence, questions, passages, lexicon
        self.used: list[Citation] = []

    def source_of(self, claim: Claim) -> Quantity | None:
        for passage, quoted in self._given:
            if (size := _size_repeated(claim, quoted)) is not None:
                if isinstance(passage, str):
                    return Quantity(size, "quoted", "a passage that the model was given")
                self.used.append(passage)
                return Quantity(size, "quoted", passage.place)
        for numerals, words in self._sources(claim):
            for quoted in numerals:
                if (size := _size_repeated(claim, quoted)) is not None:
                    return Quantity(size, "quoted", words)
        if self._may_be_condition(claim):
            factors = (1, 100) if claim.numeral.unit == "percent" else (1,)
            for literal in self._literals:
                if any(abs(literal * f - size) < 1e-6 for size, _ in claim.numeral.values for f in factors):
                    return Quantity(claim.numeral.values[0].size, "quoted", "a condition of the query")
        return None

    def is_asked(self, claim: Claim) -> bool:
        return any(_size_repeated(claim, numeral) is not None for numeral in numerals_in(self._asked))

    def _sources(self, claim: Claim) -> Iterator[tuple[list[Numeral], str]]:
        if not self._asserts(claim):
            yield self._described, "the description of the query"
            yield self._in_cells, "text in a cell"
        if self._may_repeat_question(claim):
            yield numerals_in(self._asked), "the question"

    def _asserts(self, claim: Claim) -> bool:
        """Whether the figure is given as a measure's value, rather than as a condition or a premise."""
        wording = claim.wording
        is_apart = bool(wording.bound) or wording.is_picking
        return bool(wording.measure) and not is_apart and not claim.says("not", "premise")

    def _may_be_condition(self, claim: Claim) -> bool:
        """Such as "over $500", "10 or more", "the last 90 days" or a rate that the question gave."""
        wording = claim.wording
        following = [token for token in claim.sentence.tokens if token.start >= claim.numeral.end][:3]
        is_or_more = any(a.has("and") and b.has("more", "less") for a, b in pairwise(following))
        is_limit = bool(wording.bound) or is_or_more
        is_setting = wording.is_duration or wording.is_picking
        is_parameter = not self._asserts(claim) and self.is_asked(claim)
        return is_limit or is_setting or is_parameter or claim.says("premise", "group")

    def _may_repeat_question(self, claim: Claim) -> bool:
        """A leading question must not turn its guess into the answer."""
        wording = claim.wording
        beside = [*wording.before[:4], *wording.after[:2]]
        if claim.sentence.is_question or wording.is_denied:
            return True
        if any(token.has("premise") for token in beside) or wording.is_duration:
            return True
        if [token.key for token in wording.before[:1]] == ["all"] and not self._is_leading:  # "in all four subjects"
            return True
        if wording.bound and wording.measure:
            return self._bound_holds(claim)
        is_compared = wording.marker.has("versus", "more", "less") or any(t.has(*_APART) for t in wording.before[:2])
        if is_compared:
            return not wording.hedge or self._bound_holds(claim) or not self._is_leading
        return not self._is_leading and not self._asserts(claim)

    def _bound_holds(self, claim: Claim) -> bool:
        """Whether "above 5 million" is so."""
        side = claim.wording.bound
        is_percent = claim.numeral.unit == "percent"
        sizes = [size for size, _ in claim.numeral.values]
        for series in self._evidence.series:
            is_other = claim.wording.measure and claim.wording.measure.isdisjoint(series.words)
            if is_other or (series.is_count and claim.numeral.unit == "money") or series.is_rate != is_percent:
                continue
            for rows in map(series.rows, claim.scopes):
                value = amount(series, rows)
                truths = [value.value * f for f in (series.percent_factors if is_percent else (1,))] if value else []
                if any(side * (truth - size) >= 0 and truth > size / 100 for truth in truths for size in sizes):
                    return True
        return False

    @cached_property
    def _is_leading(self) -> bool:
        """Only a question that opens with "which", "how", "show" or the like states its numbers as conditions."""
        with_numbers = [tokens for tokens in map(self._read, self._questions[-10:]) if numerals_in(tokens)]
        return any(not any(token.has("open") for token in tokens[:3]) for tokens in with_numbers)

    @cached_property
    def _asked(self) -> list[Token]:
        return self._read("\n".join(reversed(self._questions)))

    @cached_property
    def _given(self) -> list[tuple[str | Citation, Numeral]]:
        texts = [
            (passage if isinstance(passage, str) else passage.text)[:_LONGEST_SOURCE] for passage in self._passages
        ]
        return [
            (passage, numeral)
            for passage, text, size in zip(self._passages, texts, accumulate(map(len, texts)), strict=True)
            if size <= _PASSAGE_CHARACTERS
            for numeral in numerals_in(self._read(_spaced(text)))
        ]

    @cached_property
    def _described(self) -> list[Numeral]:
        lines = []
        for result in (sheet.result for sheet in self._evidence.sheets):
            lines += [name.replace("_", " ") for name in result.columns] + [f.message for f in result.findings]
            if reading := result.reading:
                lines += [reading.subject, reading.period, *reading.filters, *reading.definitions, *reading.notes]
        return numerals_in(self._read("\n".join(lines)))

    @cached_property
    def _in_cells(self) -> list[Numeral]:
        """Numbers inside a note, a list or an interval, in the rows that a model is shown."""
        cells = (value for sheet in self._evidence.sheets for row in sheet.result.rows[:50] for value in row[:30])
        return numerals_in(self._read("\n".join(filter(None, map(_as_prose, cells)))))

    @cached_property
    def _literals(self) -> set[float]:
        found = {float(text) for sheet in self._evidence.sheets for text in _LITERAL.findall(sheet.result.sql)}
        return found - {1.0}

    def _read(self, text: str) -> list[Token]:
        return read_tokens(text[:_LONGEST_SOURCE], [], self._lexicon)


def _spaced(passage: str) -> str:
    """In compact JSON, [1,250] is two numbers."""
    return passage.replace(",", ", ") if passage.lstrip().startswith(("{", "[")) and '": ' not in passage else passage


def _as_prose(value: object) -> str:
    if isinstance(value, str):
        return value[:_LONGEST_QUOTED_CELL] if value.count(" ") >= 4 else ""
    if hasattr(value, "total_seconds"):
        seconds = value.total_seconds()
        return f"{seconds / 86400:.4f}; {seconds // 86400:.0f}; {seconds / 3600:.4f}; {seconds / 60:.4f}"
    if isinstance(value, list | tuple | dict):
        items = value.values() if isinstance(value, dict) else value
        return "; ".join(str(number) for number in map(number_in, islice(items, 50)) if number is not None)
    return ""


def _size_repeated(claim: Claim, quoted: Numeral) -> float | None:
    units = {claim.numeral.unit, quoted.unit}
    factors = [1] if len(units) == 1 or "plain" in units else []
    if claim.numeral.unit == "percent" and quoted.unit == "plain":
        factors = [100] if quoted.values and quoted.values[0].size < 1 else [1]
    sizes = [size * factor for size, _ in quoted.values for factor in factors]
    return next((size for size in sizes for shown in claim.numeral.values if rounds_to(size, shown, claim)), None)
