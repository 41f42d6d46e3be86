"""The built-in review. A part that the data cannot support is left out."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from importlib import import_module
from threading import Thread

from salesagent.errors import QueryError, Refused, WritableRole
from salesagent.formatting import capitalized, listing, with_unit
from salesagent.reports.document import Block, Headline, Headlines, KeyPoints, Point, Section, Text
from salesagent.reports.file import ReviewPart
from salesagent.reports.review import findings
from salesagent.reports.review.headlines import as_table, headlines, margin_points, verdict
from salesagent.reports.review.parts import Part
from salesagent.reports.review.segments import families, segment
from salesagent.reports.review.targets import Targets
from salesagent.reports.review.trend import trend
from salesagent.reports.splitting import split_by_currency
from salesagent.reports.work import Work
from salesagent.results import Result
from salesagent.semantics.model import spoken

Sections = dict[ReviewPart, list[Section]]

_TELLING: tuple[ReviewPart, ...] = ("change", "target", "forecast", "calls", "stock", "segments")  # the most first
_LEAST_FORECAST_MONTHS = 18
_MOST_POINTS = 5
_FEWEST_POINTS = 3
_MOST_CURRENCIES = 3  # that get every section


def review(work: Work, wanted: Collection[ReviewPart]) -> Sections:
    if "forecast" in wanted and work.timeline and len(work.timeline.starts) >= _LEAST_FORECAST_MONTHS:
        # statsmodels takes most of a second to load, which can pass while the database works.
        Thread(target=import_module, args=["salesagent.analysis.methods"]).start()
    currencies = split_by_currency(work)
    if len(currencies) < 2:
        return _Review(next(iter(currencies.values()), work), wanted).sections()
    reviews = {code: _Review(own, wanted) for code, own in currencies.items()}
    found: Sections = {part: [] for part in wanted}
    if "summary" in wanted:
        found["summary"] = [_by_currency(work, {code: own.figures[0] for code, own in reviews.items()})]
    for code in list(reviews)[:_MOST_CURRENCIES]:
        for part, sections in reviews[code].sections().items():
            found[part] += [replace(section, title=f"{section.title or 'Summary'} ({code})") for section in sections]
    return found


def _by_currency(work: Work, figures: dict[str, Headline]) -> Section:
    # An amount with no sign of its own is told by its code.
    amounts = [
        with_unit(figure.value or 0, figure.unit) + f" in {code}" * (figure.unit == "money")
        for code, figure in figures.items()
    ]
    note = "Amounts in different currencies are never added, so each currency is reviewed by itself."
    if len(figures) > _MOST_CURRENCIES:
        note += f" The sections that follow cover the {_MOST_CURRENCIES} with the most sales."
    lead = Text(f"{capitalized(spoken(work.metric))} {work.window.when} came to {listing(amounts)}.", "lead")
    rest = [replace(figure, label=f"{figure.label} ({code})") for code, figure in figures.items()][_MOST_CURRENCIES:]
    return Section("", [lead, *([Headlines(rest)] if rest else []), Text(note, "note")])


def _named(result: Result, metric: str) -> Result:
    """So that the figure check knows that "actual" is revenue, and not profit."""
    names = {name: f"{metric} {name}" for name in ("actual", "before", "now", "change", "forecast")}
    units, totals = ({names.get(k, k): v for k, v in given.items()} for given in (result.units, result.totals))
    return replace(result, columns=[names.get(name, name) for name in result.columns], units=units, totals=totals)


class _Review:
    def __init__(self, work: Work, wanted: Collection[ReviewPart]) -> None:
        self._work, self._wanted = work, wanted
        work.progress("Measuring the headline figures")
        self.figures = headlines(work)
        # A period with no sales explains nothing, so the sections turn to the other.
        idle, window = [c.against for c in self.figures[0].comparisons if not c.value], work.window
        previous, last_year = (
            None if p and work.layer.calendar.name(p) in idle else p for p in (window.previous, window.last_year)
        )
        self._work = replace(work, window=replace(window, previous=previous, last_year=last_year))

    def sections(self) -> Sections:
        work = self._work
        parts: dict[ReviewPart, list[Part]] = {}
        steps: dict[ReviewPart, list[tuple[str, Callable[[], Part]]]] = {
            "change": [("What drove the change", partial(findings.change, work))],
            "target": [("Against target", self._target)],
            "calls": [("Whom to call", partial(findings.calls, work))],
            "stock": [("Stock risks", partial(findings.stock, work))],
            "segments": [
                (f"By {spoken(family[0])}", partial(segment, work, family, self.figures[0].value))
                for family in families(work)
                if family
            ],
            # Last, so that its library has loaded meanwhile. The trend then takes its history.
            "forecast": [("Forecast", partial(findings.forecast, work))],
            "trend": [("Trend", lambda: trend(work, parts["forecast"][0].history if "forecast" in parts else None))],
        }
        # The headline needs the target even if its section is not wanted.
        due = [name for name in steps if name in self._wanted or (name == "target" and "summary" in self._wanted)]
        for name in due:
            parts[name] = [self._attempt(*step) for step in steps[name]]
        work.basis.evidence += [
            as_table(work, self.figures),
            *(_named(r, spoken(work.metric)) for name in _TELLING for p in parts.get(name, []) for r in p.evidence),
        ]
        found = {name: [section for part in parts[name] for section in part.sections] for name in parts}
        points = {name: [point for part in parts[name] for point in part.points] for name in parts}
        found = {name: sections for name, sections in found.items() if name in self._wanted}
        return found | ({"summary": [self._summary(points)]} if "summary" in self._wanted else {})

    def _attempt(self, title: str, step: Callable[[], Part]) -> Part:
        basis = self._work.basis
        known = len(basis.methods), len(basis.definitions), dict(basis.queries)
        self._work.progress(title)
        try:
            return step()
        except WritableRole:
            raise
        except Refused as reason:
            basis.left_out.append(f"{title}: {reason}")
            del basis.methods[known[0] :], basis.definitions[known[1] :]  # the appendix is of what is printed
            basis.queries = known[2]
            return Part()
        except QueryError as error:
            return Part([Section(title, [self._work.failure(title, error)])])

    def _target(self) -> Part:
        targets, (lead, *others) = Targets(self._work), self.figures
        self.figures = [replace(lead, comparisons=[*lead.comparisons, *targets.comparison(lead)]), *others]
        return targets.part()

    def _summary(self, points: dict[ReviewPart, list[Point]]) -> Section:
        work = self._work
        leaders = points.pop("segments", [])
        chosen = [*points.pop("change", []), *points.pop("target", []), *margin_points(work, self.figures)]
        chosen += [point for name in ("calls", "stock", "forecast") for point in points.get(name, [])]
        chosen = [*chosen, *leaders[: max(0, _FEWEST_POINTS - len(chosen))]][:_MOST_POINTS]
        chosen = [replace(point, label=f"{point.label}:") for point in chosen]
        blocks: list[Block] = [Text(verdict(work, self.figures[0]), "lead")]
        blocks += [Text(" ".join(work.window.notes), "note")] * bool(work.window.notes)
        return Section("", [*blocks, Headlines(self.figures), *([KeyPoints(chosen)] if chosen else [])])
