import json
import time

import pytest

from salesagent import Refused
from salesagent.database import profile
from salesagent.errors import QueryTimeout
from salesagent.tools import core, schema
from salesagent.tools.core import CoreTools
from salesagent.tools.schema import SchemaBrowser
from tests.support.databases import counting_to
from tests.support.model import call, sql

PEOPLE = """
    CREATE TABLE "Kunden Ü" (id int PRIMARY KEY, tier text, email text, reach text, street text, api_key text, born date, birth_date date);
    INSERT INTO "Kunden Ü" VALUES (1, 'gold', 'x', 'ann@example.com', 'Elm', 'k-1', '2020-01-01', '1980-05-05'),
                                  (2, 'tin', 'y', '+1 555 010 0199', 'Oak', 'k-2', '2021-06-30', '1990-07-07');
    CREATE TABLE visits (who int REFERENCES "Kunden Ü" (id), day text, paid text, PRIMARY KEY (who, day));
    CREATE VIEW tiers AS SELECT DISTINCT tier FROM "Kunden Ü";
"""


@pytest.fixture(autouse=True)
def ample_time(monkeypatch):
    """So that no outcome depends on the machine's speed."""
    for module, name in ((profile, "_QUERY_SECONDS"), (schema, "_SEARCH_SECONDS"), (core, "_PROFILING_SECONDS")):
        monkeypatch.setattr(module, name, 600)


def describe(analyst, *tables, search=None):
    return CoreTools(analyst.layer()).describe_schema(list(tables), search)


def test_it_shows_keys_sizes_ranges_and_categories(create, analyst_on):
    text = describe(analyst_on(create(PEOPLE)))
    for expected in (
        '"Kunden Ü" (2 rows)',
        '["gold","tin"]',
        "2020-01-01 to 2021-06-30",
        '-> "Kunden Ü"',
        "pk (who, day)",
    ):
        assert expected in text
    assert "tiers (view, 2 rows)" in text


def test_personal_values_and_secrets_are_never_samples(create, analyst_on):
    analyst = analyst_on(create(PEOPLE))
    text = describe(analyst) + SchemaBrowser(analyst.layer()).overview("email, reach and street")
    assert "reach" in text
    assert not [value for value in ('"x"', "example.com", "555", "Elm", "k-1", "api_key", "1980") if value in text]


def test_comments_are_shown_as_quoted_data(postgres, analyst_on):
    target = postgres.create(
        "CREATE TABLE t (x int); COMMENT ON TABLE t IS E'One\\nTwo'; COMMENT ON COLUMN t.x IS 'In cents'"
    )
    assert describe(analyst_on(target)) == 't (0 rows, "One\\nTwo")\n  x integer -- "In cents"'


def test_a_profile_is_cached_until_the_data_changes(create, analyst_on, monkeypatch):
    target = create(PEOPLE)
    first = describe(analyst_on(target))
    with monkeypatch.context() as patch:
        patch.setattr(profile._Profiler, "profile", lambda _: pytest.fail("profiled again"))
        assert describe(analyst_on(target)) == first
    target.execute("""UPDATE "Kunden Ü" SET tier = 'iron' WHERE id = 2""")
    assert '["gold","iron"]' in describe(analyst_on(target))


def test_a_table_larger_than_the_sample_is_still_described_exactly(create, analyst_on):
    rows = f"SELECT CASE WHEN i = 7777 THEN 'rare' ELSE 'usual' END, CASE WHEN i = 5555 THEN '2001-01-01' ELSE '2020-01-01' END FROM {counting_to(20_000)}"
    text = describe(analyst_on(create(f"CREATE TABLE t (kind text, day text); INSERT INTO t {rows}")))
    assert "20,000 rows" in text
    assert '["rare","usual"]\n' in text
    assert text.endswith("2001-01-01 to 2020-01-01")


def test_a_huge_table_is_sampled_and_says_so(create, analyst_on):
    text = describe(
        analyst_on(create(f"CREATE TABLE t (kind text); INSERT INTO t SELECT 'usual' FROM {counting_to(260_000)}"))
    )
    assert '["usual"] in a sample' in text


def test_a_search_that_runs_out_of_time_says_so_and_may_be_repeated(create_on, analyst_on, model, monkeypatch):
    def again(_):
        monkeypatch.setattr(schema, "_SEARCH_SECONDS", 600)
        return call("describe_schema", search="gold")

    monkeypatch.setattr(schema, "_SEARCH_SECONDS", 0)
    monkeypatch.setattr(schema.SchemaBrowser, "overview", lambda *_: "")  # which would read the values first
    model.script(call("describe_schema", search="gold"), again, "Found.")
    analyst_on(create_on("sqlite", PEOPLE), **model.settings).ask("Where is that metal mentioned?")
    first, second = model.outputs()
    assert first.startswith("No match so far. There was no time to search the values of")
    assert ('["gold","tin"]' in second, "no time" in second) == (True, False)


def test_an_endless_view_does_not_hold_up_the_rest(create, analyst_on, monkeypatch):
    monkeypatch.setattr(profile, "_QUERY_SECONDS", 2)
    endless = "CREATE VIEW slow AS WITH RECURSIVE c (i) AS (SELECT 1 UNION ALL SELECT i % 7 + 1 FROM c) SELECT max(i) AS m FROM c"
    text = describe(analyst_on(create(f"{PEOPLE} {endless}")))
    assert "slow (view)" in text
    assert '["gold","tin"]' in text


@pytest.mark.parametrize(("slow_calls", "is_whole"), [(1, True), (2, False)])
def test_a_profile_that_ran_out_of_time_is_tried_once_more(create_on, analyst_on, monkeypatch, slow_calls, is_whole):
    def too_slow(*_, **__):
        raise QueryTimeout("stopped")

    analyst = analyst_on(create_on("sqlite", PEOPLE))
    analyst.layer()
    with monkeypatch.context() as patch:
        patch.setattr(analyst.database, "run", too_slow)
        assert not any('["gold","tin"]' in describe(analyst) for _ in range(slow_calls))
    assert ('["gold","tin"]' in describe(analyst)) == is_whole
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert '["gold","tin"]' in describe(analyst)


def test_search_and_names(create, analyst_on):
    analyst = analyst_on(create(PEOPLE))
    assert describe(analyst, search="paid visit").startswith("visits")
    assert "visits" not in describe(analyst, search="gold")
    assert describe(analyst, search="zebra").startswith("No table")
    assert describe(analyst, "KUNDEN ü").startswith('"Kunden Ü"')
    with pytest.raises(Refused, match="Did you mean visits"):
        describe(analyst, "visit")


def test_among_500_tables_the_relevant_ones_are_sent(create, analyst_on, model):
    filler = "".join(
        f"CREATE TABLE module_{n}_log (id int PRIMARY KEY, name text, created_at date, note text);" for n in range(497)
    )
    target = create(f"""{filler}
        CREATE TABLE zz_orders (id int PRIMARY KEY, ordered_on date, amount numeric);
        INSERT INTO zz_orders VALUES (1, '2026-01-01', 5);
        CREATE TABLE zz_warranty_claims (id int, order_id int REFERENCES zz_orders (id));
        CREATE TABLE zz_codes (label text); INSERT INTO zz_codes VALUES ('Kiruna');
    """)
    model.script(sql("SELECT count(*) FROM zz_warranty_claims"), "There are none.")
    analyst = analyst_on(target, **model.settings)
    answer = analyst.ask("How many warranty claims were made?")
    overview = model.requests[0]["input"][0]["content"]
    assert "\nzz_warranty_claims (" in overview
    assert "revenue = sum(zz_orders.amount)" in overview
    assert answer.usage.characters == sum(model.sizes) <= len(json.dumps(model.requests)) <= 22_000
    model.script(call("describe_schema", search="kiruna"), "Found.")
    analyst.ask("Where is that town mentioned?")
    assert model.outputs()[0].startswith("zz_codes")
