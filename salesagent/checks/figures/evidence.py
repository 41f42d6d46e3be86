"""Everything that a text's figures may rest on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice

from salesagent.checks.figures.claims import Claim
from salesagent.checks.figures.computed import amounts_for_each, rates, shares_of_total
from salesagent.checks.figures.lexicon import Lexicon
from salesagent.checks.figures.periods import find_periods
from salesagent.checks.figures.series import Series
from salesagent.checks.figures.sheets import Sheet, words_of
from salesagent.results import Result
from salesagent.spelling import singular

# The latest are the ones that a text speaks of, and these keep the work bounded.
_MOST_RESULTS = 12
_MOST_SERIES = 200
_MOST_WORKED = 24  # columns that one figure may be worked out from
_MOST_COMPUTED = 12  # of each kind
_MOST_PEERS = 8

_Computing = Callable[[Sequence[Series]], Iterable[Series]]


class Evidence:
    def __init__(self, results: Sequence[Result], earlier: Sequence[Result], question: str, lexicon: Lexicon) -> None:
        numbered = [*((None, result) for result in earlier), *enumerate(results)]
        # The answering result comes first, so that a figure is traced to it where it can be.
        self.sheets = [Sheet(result, index) for index, result in reversed(numbered[-_MOST_RESULTS:])]
        covered = [sheet.period for sheet in self.sheets if sheet.period]
        asked = [period for _, _, period in find_periods(question, lexicon.language) if period]
        unexplained = [period for period in asked if not any(map(period.overlaps, covered))]
        self.series = [
            Series.of_column(sheet, column, unexplained) for sheet in self.sheets for column in sheet.numbers
        ]
        self.series = self.series[:_MOST_SERIES]
        for series in self.series:
            _name_measure(series, self.series)
        for series in self.series:
            series.others = [other for other in self.series if other is not series and not other.is_key]
            series.peers = sorted(series.others, key=series.distance_to)[:_MOST_PEERS]
        filtered: dict[str, set[str]] = defaultdict(set)
        for sheet in self.sheets:
            for column, value in sheet.filters.items():
                filtered[column].add(value)
        self.filter_values = {column: values for column, values in filtered.items() if len(values) > 1}
        self.measures = frozenset(word for series in self.series if not series.is_key for word in series.words)
        self._made: dict[_Computing, list[Series]] = {}
        self.things = {
            min(s.words) for s in self.series if len(s.words) == 1 and s.is_number_of_things and not s.is_change
        }
        self.nouns = frozenset(w for sheet in self.sheets for name in sheet.result.columns for w in words_of(name))

    def series_for(self, claim: Claim) -> list[Series]:
        """The columns to do arithmetic on. Of very many, those that the sentence names come first."""
        stored = self.series
        if len(stored) > _MOST_WORKED:
            said = {singular(token.key) for token in (*claim.sentence.tokens, *claim.sentence.heading)}
            stored = sorted(stored, key=lambda series: -len(series.words & said))[:_MOST_WORKED]
        return stored + self.computed_for(claim)

    def computed_for(self, claim: Claim) -> list[Series]:
        """Only those that the sentence has a word for."""
        unit = claim.numeral.unit
        wanted = {
            amounts_for_each: claim.sentence_says("per", "average", "size"),
            rates: claim.sentence_says("rate"),
            shares_of_total: unit == "points" or (unit == "percent" and claim.wording.marker.has("from", "to")),
        }
        return [series for compute, is_wanted in wanted.items() if is_wanted for series in self._computed(compute)]

    def _computed(self, compute: _Computing) -> list[Series]:
        if compute not in self._made:
            by_sheet = ([series for series in self.series if series.sheet is sheet] for sheet in self.sheets)
            self._made[compute] = list(islice(chain.from_iterable(map(compute, by_sheet)), _MOST_COMPUTED))
        return self._made[compute]


def _name_measure(series: Series, columns: list[Series]) -> None:
    """A column that is only called `last_year` measures what the one nearest to it in size does."""
    if series.is_earlier and not series.words:
        others = [other for other in columns if other.sheet is series.sheet and not (other.is_earlier or other.is_key)]
        size = series.total(series.filled)
        series.words = min(others, key=lambda other: abs(other.total(other.filled) - size), default=series).words
