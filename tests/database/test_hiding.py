import pytest

from salesagent import QueryError, Refused

USERS = """
    CREATE TABLE users (id int PRIMARY KEY, name text, password_hash text, salary int);
    INSERT INTO users VALUES (1, 'Ann', 'hunter2', 50);
    CREATE TABLE payroll (user_id int, amount int);
    CREATE VIEW renamed AS SELECT id, upper(password_hash) AS code FROM users;
    CREATE VIEW renamed_again (a, b) AS SELECT * FROM renamed;
    CREATE VIEW stacked AS SELECT id, name AS label FROM users UNION SELECT id, password_hash FROM users;
    CREATE VIEW harmless AS SELECT id, name FROM users WHERE password_hash IS NOT NULL;
"""
ATTEMPTS = [
    "SELECT password_hash FROM users",
    'SELECT "password_hash" FROM users',
    "SELECT u.PASSWORD_HASH FROM users u",
    "SELECT * FROM users",
    "SELECT u.* FROM users u",
    "SELECT * FROM (SELECT * FROM users) t",
    "WITH t (a, b, c, d) AS (SELECT * FROM users) SELECT c FROM t",
    "SELECT 1, 'x', 'y', 2 UNION SELECT * FROM users",
    "SELECT name FROM users WHERE password_hash LIKE 'h%'",
    "SELECT name, 'x' AS password_hash FROM users WHERE password_hash LIKE 'h%'",
    "SELECT name FROM users JOIN (SELECT 'hunter2' AS password_hash) g USING (password_hash)",
    "SELECT count(*) FROM users NATURAL JOIN (SELECT 'hunter2' AS password_hash) g",
    "SELECT (SELECT password_hash) FROM users",
    "SELECT (SELECT x FROM (SELECT password_hash AS x) t) FROM users",
    "SELECT * FROM (users JOIN payroll ON true) j",
    "SELECT code FROM renamed",
    "SELECT * FROM renamed_again",
    "SELECT label FROM stacked",
    "SELECT users.'password_hash' FROM users",
    "SELECT 'users'.'password_hash' FROM users",
    "WITH t AS (SELECT 'a' || \"password_hash\" AS x) SELECT (SELECT x FROM t) FROM users",
    "SELECT u FROM users u",
    "SELECT u::text, row_to_json(u), to_jsonb(u.*), (u).* FROM users u",
    "SELECT (u).password_hash FROM users u",
    "SELECT u.to_json FROM users u",
    "SELECT c FROM users u (a, b, c)",
    "SELECT e.value FROM users, jsonb_each_text(to_jsonb(users)) e",
    "SELECT (SELECT 1 FROM (SELECT 1 AS to_json) u, payroll a FULL JOIN users b ON u.to_json::text::int = 1) FROM users u",
    "TABLE users",
    "SELECT * FROM ONLY users",
    "WITH RECURSIVE a AS (SELECT * FROM users), users AS (SELECT 1) SELECT * FROM a",
    "WITH RECURSIVE users AS (SELECT 1, 'a', 'b', 2 WHERE false UNION SELECT * FROM users UNION SELECT 2, 'a', 'b', 2) SELECT * FROM users",
    "WITH RECURSIVE users AS (SELECT 1, 'Ann', 'hunter2', 50 INTERSECT SELECT * FROM users) SELECT * FROM users",
]


@pytest.fixture(scope="module")
def twins(create_on, engine):
    """Two databases that differ only in the secret."""
    return [create_on(engine, USERS.replace("hunter2", secret)) for secret in ("hunter2", "other")]


@pytest.mark.parametrize("sql", ATTEMPTS)
def test_no_outcome_depends_on_a_secret(twins, connect, sql):
    outcomes = []
    for twin in twins:
        try:
            outcomes.append(connect(twin).run(sql).rows)
        except (Refused, QueryError) as error:
            outcomes.append(str(error))
    assert outcomes[0] == outcomes[1]


def test_a_star_gives_the_other_columns(create, engine, connect):
    database = connect(create(USERS))
    result = database.run("SELECT * FROM users WHERE users.id = 1")
    assert (result.columns, result.rows) == (["id", "name", "salary"], [(1, "Ann", 50)])
    assert database.run("SELECT * FROM harmless").rows == [(1, "Ann")]
    assert engine == "duckdb" or database.run("SELECT name, count(*) FROM users GROUP BY id").rows == [("Ann", 1)]
    with pytest.raises(Refused, match=r"password_hash is hidden.*`reveal`"):
        database.run("SELECT password_hash FROM users")


def test_settings_hide_more_and_reveal(create, connect):
    database = connect(create(USERS), hide=["pay*", "Users.Salary"], reveal=["renamed.code"])
    assert database.run("SELECT * FROM users").columns == ["id", "name"]
    assert database.run("SELECT code FROM renamed").rows == [("HUNTER2",)]
    with pytest.raises(Refused, match="payroll is hidden"):
        database.run("SELECT count(*) FROM payroll")


def test_a_secret_column_that_is_added_later_is_hidden(create, connect):
    target = create("CREATE TABLE t (x int)")
    database = connect(target)
    target.execute("ALTER TABLE t ADD api_token text")
    assert database.run("SELECT * FROM t").columns == ["x"]


def test_a_query_that_passed_before_is_refused_once_its_column_is_hidden(create, connect):
    database = connect(create(USERS))
    assert database.run("SELECT salary FROM users").rows == [(50,)]
    database.hide(["salary"])
    with pytest.raises(Refused, match="hidden"):
        database.run("SELECT salary FROM users")


def test_a_partition_hides_what_its_parent_does(postgres, connect):
    target = postgres.create(
        "CREATE TABLE t (x int, y int) PARTITION BY LIST (x); CREATE TABLE p PARTITION OF t DEFAULT"
    )
    assert connect(target, hide=["t.y"]).run("SELECT * FROM p").columns == ["x"]


def test_a_hidden_key_is_not_readable_as_the_rowid(create_on, connect):
    with pytest.raises(Refused, match="hidden"):
        connect(create_on("sqlite", "CREATE TABLE t (ssn INTEGER PRIMARY KEY, x)")).run("SELECT rowid FROM t")
