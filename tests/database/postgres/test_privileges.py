from itertools import count

import pytest

from salesagent import Refused

_numbers = count()


@pytest.fixture
def login(postgres):
    """login(sql) makes a login that can read a table t, runs the SQL for it, and returns its URL."""
    target = postgres.create("CREATE TABLE t (x int, y int)")
    me = f"login_{next(_numbers)}"

    def create(sql):
        target.execute(f"CREATE ROLE {me} LOGIN PASSWORD 'pw' IN ROLE reader; CREATE ROLE {me}_group")
        target.execute(sql.format(me=me, group=f"{me}_group", db=target.name))
        return target.url(me, "pw")

    create.target, create.me = target, me
    return create


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("ALTER ROLE {me} SUPERUSER", "is a superuser"),
        ("ALTER TABLE t OWNER TO {me}; REVOKE ALL ON t FROM {me}", "owns public.t"),
        ("ALTER DATABASE {db} OWNER TO {me}", "owns the database"),
        ("ALTER SCHEMA public OWNER TO {me}", "owns the schema public"),
        ("GRANT INSERT ON t TO {me}", "has INSERT on public.t"),
        ("GRANT UPDATE (y) ON t TO {me}", "has UPDATE on public.t"),
        ("GRANT TRUNCATE ON t TO {me}", "has TRUNCATE"),
        ("GRANT DELETE ON t TO PUBLIC", "has DELETE"),
        ("GRANT DELETE ON t TO {group}; GRANT {group} TO {me}", "has DELETE"),
        ("ALTER ROLE {me} NOINHERIT; GRANT DELETE ON t TO {group}; GRANT {group} TO {me}", "through the role"),
        ("GRANT admin TO {me}", "is a superuser through the role admin"),
        ("GRANT pg_write_all_data TO {me}", "has DELETE"),
        ("GRANT pg_execute_server_program TO {me}", "run programs"),
        ("CREATE VIEW v AS SELECT * FROM t; GRANT UPDATE ON v TO {me}", "has UPDATE on public.v"),
        ("CREATE SCHEMA s; CREATE TABLE s.u (x int); GRANT INSERT ON s.u TO {me}", "has INSERT on s.u"),
    ],
)
def test_a_login_that_can_write_is_turned_down(login, connect, sql, reason):
    with pytest.raises(Refused, match=f"(?s){reason}.*`salesagent role`"):
        connect(login(sql))


@pytest.mark.parametrize(
    "sql",
    [
        "GRANT CREATE ON SCHEMA public TO PUBLIC",
        "GRANT TEMP ON DATABASE {db} TO {me}",
        "GRANT pg_read_all_data TO {me}",
    ],
)
def test_rights_that_change_no_data_do_not_count(login, connect, sql):
    assert connect(login(sql)).run("SELECT count(*) FROM t").rows == [(0,)]


def test_a_grant_that_comes_later_is_noticed(login, connect):
    database = connect(login("SELECT 1"))
    login.target.execute(f"GRANT DELETE ON t TO {login.me}")
    with pytest.raises(Refused, match="has DELETE"):
        database.run("SELECT 1")


def test_only_the_setting_lets_a_writable_login_through(login, connect):
    database = connect(login("ALTER ROLE {me} SUPERUSER"), allow_writable_role=True)
    assert database.run("SELECT count(*) FROM t").rows == [(0,)]
    with pytest.raises(Refused, match="DELETE is not allowed"):
        database.run("DELETE FROM t")
