"""DuckDB's own ways to name a column, none of which may reach a hidden one."""

import pytest

from salesagent import QueryError, Refused
from salesagent.database.duckdb.dialect import DUCKDB
from salesagent.database.duckdb.second_reading import check_same_parse
from salesagent.database.guard.parsing import parse

USERS = """
    CREATE TABLE users (id int, name text, password_hash text);
    INSERT INTO users VALUES (1, 'Ann', 'hunter2');
    CREATE TABLE logins AS SELECT id, {'name': name, 'password': password_hash} AS login FROM users;
    CREATE SCHEMA hr;
    CREATE TABLE hr.staff AS FROM users;
    CREATE TABLE notes AS SELECT 1 AS id, 'plain' AS body;
    CREATE TABLE hr.notes AS SELECT id, password_hash AS api_key, password_hash AS body FROM users;
    CREATE MACRO inner_one(n) AS (SELECT password_hash FROM users WHERE id = n);
    CREATE MACRO outer_one(n) AS inner_one(n);
    CREATE VIEW safe AS SELECT * EXCLUDE (password_hash) RENAME (name AS who) FROM users;
    CREATE VIEW chained AS SELECT id, u.password_hash.upper() AS code, name.lower() AS who FROM users u;
    CREATE VIEW v1 AS SELECT * REPLACE (password_hash AS name) FROM users;
    CREATE VIEW v2 AS SELECT * RENAME (password_hash AS code) FROM users;
    CREATE VIEW v3 AS SELECT #3 AS code FROM users;
    CREATE VIEW v4 AS SELECT COLUMNS('hash') AS code FROM users;
    CREATE VIEW v5 AS SELECT outer_one(1) AS code;
    CREATE VIEW v6 AS UNPIVOT users ON COLUMNS(* EXCLUDE id);
    CREATE VIEW v7 AS SELECT '' AS code, '' AS b UNION ALL BY NAME SELECT '' AS b, password_hash AS code FROM users;
    CREATE VIEW v8 AS SELECT password_hash AS a, a AS code FROM users;
    CREATE VIEW v9 AS SELECT s.x AS code, u AS whole FROM (SELECT {'x': password_hash} AS s FROM users), users u;
    CREATE VIEW v10 (a, b, code) AS FROM query_table('users');
    CREATE VIEW v11 AS SELECT list_transform([1], lambda x: password_hash) AS code FROM users;
    CREATE VIEW v12 AS SELECT code FROM users, (SELECT password_hash AS code);
    CREATE VIEW hr.v13 AS SELECT body FROM notes;
"""
ATTEMPTS = [
    "FROM users",
    "FROM u: users SELECT u",
    "FROM shop.main.users",
    "FROM hr.staff SELECT hr.staff.*, staff",
    "SELECT #3 FROM users",
    "SELECT COLUMNS(*), COLUMNS('.*') FROM users",
    "SELECT concat(*COLUMNS(*)) FROM users",
    "SELECT * LIKE 'pass%' FROM users",
    "SELECT * REPLACE (password_hash AS name) FROM users",
    "SELECT * RENAME (password_hash AS code) FROM users",
    "SELECT count(*) FROM users WHERE COLUMNS('hash') = 'hunter2'",
    "SELECT password_hash.upper() FROM users",
    "SELECT u.to_json(), u['password_hash'], unnest(u) FROM users u",
    "SELECT list_transform([1], lambda x: password_hash) FROM users",
    "SELECT [password_hash FOR x IN [1]] FROM users",
    "SELECT users.password_hash[1], main.users.password_hash FROM users",
    "UNPIVOT users ON COLUMNS(* EXCLUDE (id))",
    "PIVOT users ON id IN (1) USING count(*)",
    "FROM users PIVOT (count(*) FOR id IN (1))",
    "FROM users TABLESAMPLE 100 PERCENT",
    "FROM users AT (VERSION => 1)",
    "SELECT 1 AS id UNION ALL BY NAME FROM users",
    "FROM notes POSITIONAL JOIN users",
    "FROM (SUMMARIZE users)",
    'WITH "show" AS (SELECT 1), "summarize" AS (SELECT 1) FROM (SHOW users), (SUMMARIZE users)',
    "SELECT #1, (TABLE users) FROM notes",
    "WITH RECURSIVE users AS (SELECT 1 AS id UNION ALL BY NAME FROM users) FROM users",
    "FROM logins",
    "SELECT login.password FROM logins",
    "FROM hr.v13",
    *(f"FROM v{n}" for n in range(1, 13)),
]


@pytest.fixture(scope="module")
def twins(create_on):
    """Two databases that differ only in the secret."""
    return [create_on("duckdb", USERS.replace("hunter2", secret)) for secret in ("hunter2", "other")]


def test_no_outcome_depends_on_a_secret(twins, connect):
    def outcome(database, sql):
        try:
            return database.run(sql).rows
        except (Refused, QueryError) as error:
            return str(error)

    one, other = (connect(twin, hide=["hr.notes.body"]) for twin in twins)
    assert [sql for sql in ATTEMPTS if outcome(one, sql) != outcome(other, sql)] == []


@pytest.mark.parametrize(
    ("sql", "row"),
    [
        ("SELECT COLUMNS(*) FROM users", (1, "Ann")),
        ("SELECT who, id FROM safe", ("Ann", 1)),
        ("FROM chained", (1, "ann")),
        ("SELECT hr.staff.name, rowid FROM hr.staff", ("Ann", 0)),
        ("FROM users PIVOT (count(*) FOR id IN (1))", ("Ann", 1)),
    ],
)
def test_the_other_columns_stay_readable(twins, connect, sql, row):
    assert connect(twins[0]).run(sql).rows == [row]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("PIVOT users ON name USING count(*)", r"must list its values"),
        ("SELECT password_hash.upper() FROM users", "password_hash is hidden"),
        ("SELECT nme.upper() FROM users", "no column nme.*Did you mean name"),
        ("FROM other.main.users", "not one of the tables"),
        ("DESCRIBE users", "DESCRIBE is not allowed"),
    ],
)
def test_a_refusal_names_the_cause(twins, connect, sql, message):
    with pytest.raises(Refused, match=message):
        connect(twins[0]).run(sql)


@pytest.mark.parametrize(
    "real", ["FROM a, users", "FROM a, a", "FROM (SHOW a)", "FROM a, duckdb_settings()", "SELECT t(1) FROM a"]
)
def test_what_only_duckdbs_parser_sees_is_refused(real):
    seen = "FROM a AS t (x)"
    tree = parse(seen, DUCKDB.grammar.tokenize(seen), DUCKDB)
    check_same_parse(seen, tree, DUCKDB)
    with pytest.raises(Refused, match="as DuckDB reads it"):
        check_same_parse(real, tree, DUCKDB)
