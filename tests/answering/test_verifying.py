from datetime import date

import pytest

from salesagent import Refused
from salesagent.semantics.periods import Calendar
from salesagent.semantics.relative_dates import with_dates, with_placeholders
from tests.support.model import sql

LATER = date(2027, 5, 20)
SALES = """
CREATE TABLE sales (id integer PRIMARY KEY, sold_on date, region text, amount integer);
INSERT INTO sales VALUES (1, '2026-11-05', 'East', 10), (2, '2026-12-05', 'West', 20), (3, '2027-02-05', 'East', 400),
  (4, '2027-04-09', 'West', 8000), (5, '2025-11-09', 'West', 3), (6, '2026-02-09', 'West', 7);
"""
FILE = """# Our own words
version: 1
facts:
  sales: {date: sales.sold_on}  # the day of sale
metrics:
  revenue: {fact: sales, sum: sales.amount}
dimensions:
  region: {sql: sales.region}
"""


@pytest.fixture
def database(create_on):
    return create_on("sqlite", SALES)


def test_with_no_file_the_inferred_one_is_written_and_then_used(database, analyst_on, model, tmp_path):
    question = "Which deal stood out last quarter?"
    model.script(
        sql("SELECT max(amount) AS largest FROM sales WHERE sold_on >= '2026-10-01' AND sold_on < '2027-01-01'"),
        "It was 20.",
    )
    analyst = analyst_on(database, home=tmp_path, **model.settings)
    (thread := analyst.thread()).ask(question)
    assert "sum: sales.amount" in analyst.save_verified(thread).read_text(encoding="utf-8")
    later = analyst_on(database, home=tmp_path, today=LATER)
    assert later.ask(question).results[-1].rows == [(400,)]


@pytest.mark.parametrize("question", [
    "revenue last quarter", "revenue in 2026", "revenue by region in the last 90 days", "revenue last quarter vs last year",
    "revenue this year vs last year", "revenue last month vs the month before", "top 1 regions by revenue since November",
    "revenue by month", "revenue in 2025 vs 2026",
])  # fmt: skip
def test_a_metric_query_moves_with_the_calendar_as_its_question_does(database, analyst_on, question):
    expected = analyst_on(database, semantic=FILE, today=LATER).ask(question).results[-1]
    analyst = analyst_on(
        database, semantic=FILE, today=date(2026, 12, 20) if "this year" in question else date(2027, 1, 2)
    )
    (thread := analyst.thread()).ask(question)
    path = analyst.save_verified(thread)
    result = analyst_on(database, semantic=path, today=LATER).ask(question).results[-1]
    assert "verified" in result.reading.notes[0]
    assert (result.rows, result.reading.period) == (expected.rows, expected.reading.period)


@pytest.mark.parametrize("rest", [
    "", "verified:  # none yet\n", "verified: []  # none yet\nglossary: {a: b}\n",
    "verified:\n- question: One\n  sql: |\n    SELECT 1\n\n# Terms\nglossary:\n  a: b",
    "verified:\n    # first\n    - {question: Revenue last quarter?, sql: SELECT 1}\n    - question: Two\n      sql: SELECT 2  # two\n",
])  # fmt: skip
@pytest.mark.parametrize("saved_as", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_saving_keeps_the_rest_of_the_file(database, analyst_on, tmp_path, rest, saved_as):
    path = tmp_path / "ours.yaml"
    path.write_bytes(saved_as(FILE + rest).encode())
    analyst = analyst_on(database, semantic=path)
    before = analyst.layer().semantics
    (thread := analyst.thread()).ask("total revenue last quarter")
    for _ in range(2):
        analyst.save_verified(thread, question="revenue last quarter")
    after, text = analyst.layer().semantics, path.read_bytes().decode()
    assert text.startswith(saved_as(FILE))
    assert text.count("#") == (FILE + rest).count("#")
    assert after.model_dump(exclude={"verified"}) == before.model_dump(exclude={"verified"})
    assert [v.question for v in after.verified if v.query] == ["revenue last quarter"]
    assert [v for v in after.verified if v.sql] == [v for v in before.verified if "quarter" not in v.question]


def test_a_follow_up_and_a_failed_check_are_not_saved(database, analyst_on):
    analyst = analyst_on(database, semantic=FILE)
    thread = analyst.thread()
    thread.ask("revenue last quarter")
    thread.ask("by month")
    with pytest.raises(Refused, match="Give it in full"):
        analyst.save_verified(thread)
    with pytest.raises(Refused, match="which words"):
        analyst.save_verified(thread, question="revenue by month")
    thread.sql("SELECT sum(amount) FROM sales WHERE region = 'Eest'")
    with pytest.raises(Refused, match="failed a check"):
        analyst.save_verified(thread, question="revenue in the east")
    assert analyst.layer().semantics.verified == []


@pytest.mark.parametrize(("question", "written", "later"), [
    ("big deals last month", "d BETWEEN '2026-12-01' AND '2026-12-31 23:59:59'", "d BETWEEN '2027-04-01' AND '2027-04-30 23:59:59'"),
    ("big deals last month", "month = '2026-12'", "month = '2027-04'"),
    ("last year's big deals, over 2000", "year = 2026 AND amount > 2000", "year = 2026 AND amount > 2000"),
    ("big deals in the last 30 days", "d >= '2026-12-03' AND d < '2027-01-02'", "d >= '2027-04-20' AND d < '2027-05-20'"),
    ("big deals in 2025", "d >= '2025-01-01' AND d < '2026-01-01'", "d >= '2025-01-01' AND d < '2026-01-01'"),
    ("overdue invoices", "due < '2027-01-02'", "due < '2027-05-20'"),
    ("big deals year to date", "d >= '2027-01-01' AND d <= '2027-01-02'", "d >= '2027-01-01' AND d <= '2027-05-20'"),
    ("recent big deals", "d >= '2026-12-01'", None),
    ("big deals last quarter", "quarter = 4 AND year = 2026", None),
    ("big deals last month", "month = 12 AND year = 2026", None),
    ("big deals last month", "date_key >= 20261201", None),
    ("big deals last month and last year", "d < '2027-01-01'", None),
])  # fmt: skip
def test_dates_in_sql_stay_relative_or_it_is_not_saved(question, written, later):
    calendar = Calendar(date(2027, 1, 2))
    if later is None:
        with pytest.raises(Refused, match="cannot tell"):
            with_placeholders(written, question, calendar)
    else:
        saved = with_placeholders(written, question, calendar)
        assert [with_dates(saved, day) for day in (calendar, Calendar(LATER))] == [written, later]
