import re
from datetime import date

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from salesagent.checks.figures import check_figures
from salesagent.results import Reading, Result

NAMES = ["Aldermoor", "Brightwell", "Corvane", "Dunmarsh", "Eskdale"]
SENTENCES = [
    "{name} brought in ${cell:,.2f}.",
    "Revenue totals ${total:,.2f}.",
    "{name} has {share:.1f}% of revenue.",
    "The gap between {name} and {other} is ${gap:,.2f}.",
    "| Store | Revenue |\n|---|---|\n| {name} | {cell:.2f} |",
]


@settings(max_examples=400)
@given(
    st.lists(st.integers(100_000, 10**10), min_size=3, max_size=5, unique=True), st.sampled_from(SENTENCES), st.data()
)
def test_a_true_figure_with_one_digit_changed_is_stopped(cents, sentence, data):
    values = [amount / 100 for amount in cents]
    result = Result("SELECT store, revenue", ["store", "revenue"], list(zip(NAMES, values, strict=False)))
    figures = {"cell": values[0], "total": sum(values), "share": 100 * values[0] / sum(values)}
    true = sentence.format(name=NAMES[0], other=NAMES[1], gap=abs(values[0] - values[1]), **figures)
    place = data.draw(st.sampled_from([match.start() for match in re.finditer(r"\d", true)]))
    digit = data.draw(st.sampled_from(sorted(set("0123456789") - {true[place]})))
    wrong = true[:place] + digit + true[place + 1 :]
    assume(abs(figures["share"] * 10 % 1 - 0.5) > 1e-6)  # exactly halfway, both roundings are true

    assert check_figures(true, [result], ["Revenue by store?"]).misses == []
    assert check_figures(wrong, [result], ["Revenue by store?"]).misses != []


PIECES = """West South A 2025 2025-03 Q1 FY25 March May 31 0 1 2 3 10 99.5 1,234 1.234,5 007 ٣ ² ½ $ € % x k M 万 億 年 月
- + ( ) | |---| , . : ; ? # from to of by than in and not top rest rose fell over under about per day months half third
two first the doubled average median total revenue orders change share rank since until every der und Mio. mars""".split()
prose = st.lists(st.sampled_from([*PIECES, "\n"]) | st.text(max_size=3), max_size=30).flatmap(
    lambda words: st.sampled_from([" ".join(words), "".join(words)])
)
scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.just(10**5000),
    st.floats(),
    st.decimals(),
    st.dates(),
    st.datetimes(),
    st.times(),
    st.timedeltas(),
    st.binary(max_size=4),
    st.uuids(),
    st.sampled_from([*PIECES, "0000-00", "0000-01-00", "9999-12-99", "$1,200.50", "(3)", date.min]),
    st.text(max_size=8),
)
cells = scalars | st.lists(scalars, max_size=2) | st.dictionaries(st.text(max_size=2), scalars, max_size=2)
names = st.sampled_from(["region", "month", "year", "revenue", "orders", "change %", "id", "rate", "revenue Q1 2025"])


@st.composite
def results(draw):
    columns = draw(st.lists(names | st.text(max_size=4), max_size=4))
    kinds = [
        draw(st.sampled_from([cells, st.floats(), st.integers(0, 12), st.sampled_from(PIECES[:9])])) for _ in columns
    ]
    return Result(
        draw(st.sampled_from(["SELECT 1", "SELECT a - b WHERE d >= '2025-01-01' AND d < '0001-01-01' LIMIT 2"])),
        columns,
        draw(st.lists(st.tuples(*kinds), max_size=4)),
        truncated=draw(st.booleans()),
        reading=draw(st.none() | st.builds(Reading, prose, prose, st.just([]), st.just([]), st.just([]))),
        totals=draw(st.dictionaries(names, cells, max_size=1)),
    )


@settings(max_examples=300)
@given(prose, st.lists(results(), max_size=2), st.lists(prose, max_size=2), st.lists(results(), max_size=1))
def test_any_text_and_cells_give_figures_that_point_into_them(text, given_results, questions, earlier):
    check = check_figures(text, given_results, questions, earlier=earlier, passages=questions[1:])

    for found in (*check.figures, *check.misses):
        assert found.text
        assert text[found.start :].startswith(found.text)
    for figure in check.figures:
        for row, column in figure.cells:
            assert row < len(given_results[figure.result].rows)
            assert column < len(given_results[figure.result].columns)
