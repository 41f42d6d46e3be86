"""Which periods were unusual, with the season allowed for?"""

from datetime import date

from salesagent.analysis.series import SEASONS, load_series
from salesagent.analysis.study import Study, ratio
from salesagent.analysis.wording import during
from salesagent.database.engine import Grain
from salesagent.errors import Refused
from salesagent.formatting import capitalized, count_of, listing
from salesagent.results import Analysis, Result
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import Period

_LEAST_PERIODS = 10
_BEND_EVERY: dict[Grain, int] = {"day": 30, "week": 26, "month": 30, "quarter": 12, "year": 10}


def unusual_periods(study: Study, metric: str | None, grain: Grain, period: str | None, as_of: str | None) -> Analysis:
    metric, calendar = study.metric("revenue", metric), study.calendar
    standpoint, asked = study.standpoint(metric, as_of), study.layer.period(period)
    series = load_series(study, metric, grain, standpoint)[""]
    count, with_sales = len(series.values), sum(map(bool, series.values))
    if with_sales < _LEAST_PERIODS:
        raise Refused(
            f"There is too little history to tell what is usual: {count_of(with_sales, f'whole {grain}')} with "
            f"{spoken(metric)}{study.scope}, and it takes {_LEAST_PERIODS}."
        )
    starts = [series.period(index).ends[0] for index in range(count)]
    shown = [n for n, day in enumerate(starts) if (asked.start or date.min) <= day < (asked.end or date.max)]
    if not shown:
        raise Refused(f"I can judge the {grain}s of {Period(starts[0], series.end).dates}, and that period has none.")
    from salesagent.analysis.outliers import find_outliers  # SciPy is slow to load

    has_season = count >= 2 * SEASONS[grain]
    season = SEASONS[grain] if has_season else 1
    expected, found = find_outliers(series.values, season, _BEND_EVERY[grain] * (4 if season == 52 else 1))
    found = sorted(set(found) & set(shown), key=lambda n: -abs(series.values[n] - expected[n]))
    unit, name = study.units[metric], spoken(metric)
    rows = {n: (calendar.label(starts[n], grain), series.values[n], expected[n]) for n in shown}
    columns = {grain: None, "actual": unit, "expected": unit}
    tables = [study.table(f"{capitalized(name)} by {grain}, and what was expected", columns, [*rows.values()], "line")]
    span = during(Period(starts[shown[0]], series.period(shown[-1]).end), calendar)
    allowed = "the trend and the season" if has_season else "the trend"
    sentence = f"No {grain} {span} had unusual {name}{study.scope}, with {allowed} allowed for."
    if len(shown) == 1:
        actual, usual = (study.say.cell(tables[0], 0, column) for column in ("actual", "expected"))
        sentence = (
            f"{capitalized(name)}{study.scope} {span} was {'' if found else 'not '}unusual: it came to {actual}, "
            f"against the {usual} expected from {allowed}."
        )
    elif found:
        gaps = [(*rows[n], gap := rows[n][1] - rows[n][2], ratio(gap, rows[n][2])) for n in found]
        columns |= {"difference": unit, "difference %": "percent"}
        tables.append(study.table(f"Unusual {grain}s", columns, gaps))
        names = [calendar.name(series.period(n)) for n in found]
        entries = [_entry(study, tables[-1], row, when) for row, when in enumerate(names[:3])]
        number = study.say.derived(f"{len(found):,}", "number of rows", tables[-1])
        sentence = (
            f"With {allowed} allowed for, {name}{study.scope} was unusual in {number} {grain}{'s' * (len(found) > 1)} "
            f"{span}{', most of all' if len(found) > 3 else ':'} {listing(entries)}."
        )
    study.notes.append(
        f"Each whole {grain} is set against a fit of the others. About one ordinary series in twenty has a false alarm."
    )
    caveat = "" if has_season else "It takes two years to know the season, so a yearly peak may count as unusual."
    return study.finish(f"Unusual {grain}s of {name}{study.scope}", [sentence, caveat], tables)


def _entry(study: Study, table: Result, row: int, when: str) -> str:
    actual, expected = (study.say.cell(table, row, column) for column in ("actual", "expected"))
    return f"{when} ({actual}, {'above' if table.rows[row][3] > 0 else 'below'} the {expected} expected)"
