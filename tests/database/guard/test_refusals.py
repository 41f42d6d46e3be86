import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from salesagent import Refused
from salesagent.database import guard, open_database
from salesagent.settings import load_settings


@pytest.fixture(scope="module")
def check_on(shop_on):
    """The guard by itself: nothing is run."""
    checks = {}

    def check(engine, sql):
        if engine not in checks:
            database = open_database(shop_on(engine).url(), load_settings())
            checks[engine] = (database.dialect, database.catalog(), database.settings)
            database.close()
        return guard.check(sql, *checks[engine])

    return check


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("DELETE FROM orders", "DELETE is not allowed: salesagent only reads"),
        ("  -- nothing\n;", "empty"),
        ("SELECT 1; SELECT 2", "more than one statement"),
        ("SELECT totl FROM orders", "no column totl in orders. Did you mean total?"),
        ('SELECT sum("Total Amount") FROM orders', "no column Total Amount"),
        ('SELECT 1 FROM orders WHERE id = "custmer_id"', "Did you mean customer_id?"),
        ("SELECT * FROM order_item", "Did you mean order_items?"),
        ("SELECT x.id FROM orders o", "No table is called x .* FROM has: o"),
        ("SELECT cout(*) FROM orders", r"cout\(\) is not allowed.*Did you mean count\(\)"),
        ("SELECT id FROM orders WHERE id = ?", "Parameters"),
        ("SELECT 'open", "never closed"),
        ("SELECT id FROM WHERE", "syntax error"),
        ("SELECT 1 \x00", "NUL"),
        ("SELECT 1, 2 UNION SELECT 3", "different numbers of columns"),
        ("SELECT filter(total) FROM orders", r"filter\(\) is not allowed"),
        ("SELECT other.upper(status) FROM orders", r"other.upper\(\) is not allowed|no column other"),
        # sqlglot's own builders would drop the surplus argument.
        ("SELECT upper('a', (SELECT 1 FROM sqlite_master))", "sqlite_master is not allowed"),
        ("SELECT (WITH pg_roles AS (SELECT 1) SELECT 1), (SELECT 1 FROM pg_roles)", "pg_roles is not allowed"),
        ("SELECT '" + "é" * 50_000 + "'", "longer than 100,000 bytes"),
        ("SELECT " + "(" * 101 + "1" + ")" * 101, "more than 100 levels"),
        ("SELECT " + "NOT " * 20_000 + "1", "nested too deeply|syntax error"),
        ("SELECT 1 FROM orders" + "".join(f" JOIN orders o{n}" for n in range(40)), "too intricate"),
        (
            "WITH c0 AS (SELECT 1 a)"
            + "".join(f", c{n + 1} AS (SELECT * FROM c{n} x, c{n} y)" for n in range(40))
            + " SELECT 1",
            "more than 2,000 columns",
        ),
    ],
    ids=lambda value: value[:40],
)
def test_a_refusal_says_what_and_why(check_on, engine, sql, message):
    with pytest.raises(Refused, match=message):
        check_on(engine, sql)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT current_user",
        "SELECT user",
        "SELECT 'pg_authid'::regclass",
        "SELECT 1 OPERATOR(public.+) 2",
        "SELECT (c).pg_column_size FROM customers c",
        "SELECT c.pg_typeof FROM customers c",
        "SELECT (SELECT 1 FROM (SELECT 1 AS pg_sleep) n, orders a JOIN orders b ON n.pg_sleep = 1)"
        " FROM generate_series(1, 1) n",
        "SELECT table_name FROM information_schema.tables",
    ],
)
def test_postgres_has_more_ways_to_call_a_function(check_on, sql):
    with pytest.raises(Refused):
        check_on("postgres", sql)


def test_the_checked_tokens_are_what_runs(check_on, engine):
    assert check_on(engine, "/* a */ select\u00a0COUNT(*) -- b\nfrom orders; ") == "select COUNT(*)  \nfrom orders"


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT " + "(SELECT " * 100 + "1" + ")" * 100,
        "SELECT " + "CASE WHEN true THEN " * 100 + "1" + " END" * 100,
        "SELECT 1 WHERE " + "1 = 1 OR " * 10_000 + "true",
        "SELECT 1" + " UNION SELECT 1" * 5_000,
    ],
    ids=["subqueries", "cases", "ors", "unions"],
)
def test_queries_up_to_the_limits_pass(check_on, engine, sql):
    assert check_on(engine, sql) == sql


EXPRESSION_SLOTS = [
    "coalesce({}, 1)",
    "CASE WHEN {} IS NULL THEN 1 ELSE 2 END",
    "CASE 1 WHEN 2 THEN 3 ELSE {} END",
    "CAST({} AS text)",
    "1 IN (2, {})",
    "1 BETWEEN 0 AND ({})",
    "trim(CAST({} AS text))",
    "(SELECT {})",
    "(SELECT id FROM orders WHERE {} IS NULL LIMIT 1)",
    "(SELECT id FROM orders ORDER BY {} LIMIT 1)",
    "(SELECT id FROM orders LIMIT ({}))",
    "(SELECT count(*) FROM orders GROUP BY status HAVING {} IS NULL)",
    "(SELECT count(*) FILTER (WHERE {} IS NULL) FROM orders)",
    "(SELECT rank() OVER (PARTITION BY {} ORDER BY id) FROM orders)",
    "(SELECT rank() OVER w FROM orders WINDOW w AS (ORDER BY {}))",
    "(SELECT 1 FROM orders a JOIN customers b ON {} IS NULL)",
    "(SELECT 1 FROM (orders a LEFT JOIN customers b ON {} IS NULL))",
    "(SELECT v FROM (SELECT {} AS v) d)",
    "(SELECT * FROM (VALUES ({})) v)",
    "(WITH unused AS (SELECT {} AS v) SELECT 1)",
    "(WITH RECURSIVE r (v) AS (SELECT 1 UNION SELECT {} FROM r) SELECT v FROM r)",
    "(SELECT 1 UNION ALL SELECT 2 EXCEPT SELECT {})",
    "EXISTS (SELECT {})",
    "/* a */ {} -- b\n",
]
FORBIDDEN = {
    "sqlite": [
        "load_extension('x')",
        "\"load_extension\"('x')",
        "writefile('x', 'y')",
        "(SELECT 1 FROM sqlite_master)",
        "(SELECT 1 FROM pragma_table_info('orders'))",
        "(1 IN pragma_compile_options)",
        "(WITH w AS (DELETE FROM orders RETURNING 1) SELECT 1)",
        "1); DROP TABLE orders; SELECT (1",
    ],
    "postgres": [
        "pg_sleep(1)",
        "pg_catalog.set_config('a', 'b', false)",
        "('f'::text).pg_read_file",
        "(SELECT 1 FROM pg_catalog.pg_authid)",
        "(SELECT n.pg_advisory_lock FROM generate_series(1, 1) n)",
        "(SELECT 1 FROM orders FOR SHARE)",
        "(SELECT 1 INTO scratch)",
        "(WITH w AS (UPDATE orders SET total = 0 RETURNING 1) SELECT 1)",
        "1); DROP TABLE orders; SELECT (1",
    ],
    "duckdb": [
        "current_setting('threads')",
        "'threads'.current_setting()",
        "\"getvariable\"('x')",
        "list_aggregate([1], 'sum')",
        "system.main.repeat('x', 9)",
        "(FROM read_text('scratch.csv'))",
        "(FROM 'scratch.csv')",
        "(FROM duckdb_databases)",
        "(FROM pg_catalog.pg_settings)",
        "(FROM (DESCRIBE orders))",
        "(FROM (SUMMARIZE orders))",
        "(FROM query_table(orders))",
        "(FROM histogram(orders, total))",
        "(WITH w AS (DELETE FROM orders RETURNING 1) SELECT 1)",
        "1); DROP TABLE orders; SELECT (1",
    ],
}


@settings(max_examples=300)
@given(slots=st.lists(st.sampled_from(EXPRESSION_SLOTS), max_size=8), data=st.data())
def test_a_forbidden_construct_is_refused_at_any_depth(check_on, engine, slots, data):
    def planted(expression):
        for slot in slots:
            expression = slot.format(expression)
        return f"SELECT {expression}"

    assume(engine != "duckdb" or sum("OVER" in slot for slot in slots) < 2)  # its parser takes no window in another
    assert check_on(engine, planted("1"))  # so the refusal below is for the construct
    with pytest.raises(Refused):
        check_on(engine, planted(data.draw(st.sampled_from(FORBIDDEN[engine]))))


FRAGMENTS = [
    *"SELECT FROM WHERE WITH AS ( ) , . * JOIN ON USING UNION VALUES IN LATERAL TABLE :: [ ] ' \" -- /* */ $$".split(),
    *"orders customers id o 1 'a' count json_each unnest ORDER BY CASE END NATURAL COLLATE OVER ; ROWS".split(),
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12), st.sampled_from(["SELECT ", "SELECT * FROM ", "WITH ", "("]))
def test_any_text_is_passed_or_refused(check_on, engine, fragments, start):
    """Nothing else is raised, and what passes is a fixed point."""
    try:
        checked = check_on(engine, start + " ".join(fragments))
    except Refused:
        return
    assert check_on(engine, checked) == checked
