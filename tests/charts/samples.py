"""Results of each shape, and names that try to be more than text."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

from hypothesis import strategies as st

from salesagent.results import Result

HOSTILE = [
    "<script>alert(1)</script>",
    "=1+1",
    '#import "x"',
    "a|b",
    "'] + alert(1) + ['",
    "__proto__",
    "<r>x</r>",
    "*a* _b_ `c` [d](e)",
    "{{ 7 * 7 }} &amp;",
    "back\\slash $x$",
]


def table(columns, rows, sql="", **more):
    return Result(sql, columns.split(), rows, **more)


def money(columns, rows, labels=1, **more):
    return table(columns, rows, units=dict.fromkeys(columns.split()[labels:], "USD"), **more)


REGIONS = money("region revenue", [("North", 600.0), ("South", 300.0), ("East", 100.0)], totals={"revenue": 1000.0})
MONTHS = money("month revenue", [(f"2025-{month:02}", 1000.0 * month) for month in range(1, 13)])
TARGETS = money("region revenue target", [("North", 600, 500), ("South", 300, 350)])
CROSSED = money(
    "quarter region revenue",
    [(f"2025-Q{q}", region, 10 * q + n) for q in range(1, 5) for n, region in enumerate("ABCD")],
    2,
)
BRIDGE = money(
    "step revenue", [("May", 1000), ("Price", 50), ("Volume", -120), ("June", 930)], title="Change", chart="waterfall"
)
FORECAST = money(
    "month actual forecast low high",
    [("2025-01", 10, None, None, None), ("2025-02", 12, None, None, None), ("2025-03", None, 13, 11, 15)],
)
BY_KIND = {
    "line": MONTHS,
    "bar": REGIONS,
    "grouped": TARGETS,
    "stacked": CROSSED,
    "pie": REGIONS,
    "waterfall": BRIDGE,
    "deviation": REGIONS,
    "forecast": FORECAST,
}

_CELLS = [
    st.text(max_size=30),
    st.sampled_from(["A", "B", "Total", *HOSTILE]),
    st.sampled_from(["2025-01", "2025-02", "2025-04"]),
    st.sampled_from(["2025-01-01", "2025-01-08", "2025-02-30"]),
    st.integers(-5, 2030),
    st.integers(),
    st.floats(),
    st.floats(0, 1e7),
    st.decimals(-1000, 1000, places=2) | st.just(Decimal("NaN")),
    st.dates(date(2024, 1, 1), date(2024, 3, 1)) | st.dates(),
    st.datetimes(datetime(2024, 1, 1), datetime(2024, 1, 3)),
    st.sampled_from([True, b"\x00", [1], {"a": 1}, time(3), timedelta(1), 0, "x"]),
]
_NAMES = ["region", "month", "year", "id", "revenue", "target", "share", "change", "", "a.b", "week", *HOSTILE[:3]]


@st.composite
def any_result(draw):
    kinds = [
        *draw(st.lists(st.sampled_from(_CELLS), max_size=2)),
        *draw(st.lists(st.sampled_from(_CELLS[4:9]), min_size=1, max_size=2)),
    ]
    names = [draw(st.sampled_from(_NAMES)) for _ in kinds]
    rows = draw(st.lists(st.tuples(*(kind | kind | st.none() for kind in kinds)), max_size=12))
    unit = draw(st.sampled_from([None, "USD", "percent", "number"]))
    return Result("", names, rows, units={names[-1]: unit} if unit else {})
