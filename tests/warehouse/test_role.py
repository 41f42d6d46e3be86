import pytest

from salesagent import Refused
from tests.support.databases import SHOP
from tests.support.postgres import ADMIN_PASSWORD


def exists(target, name):
    return bool(target.execute(f"SELECT 1 FROM pg_roles WHERE rolname = '{name}'"))


def test_it_prints_sql_that_works_and_applies_nothing(postgres, cli, connect):
    target = postgres.create(SHOP, grant=False)
    done = cli("role", "--db", target.admin_url, "--name", 'Odd "Name%')
    assert done.returncode == 0
    assert ADMIN_PASSWORD not in done.stdout + done.stderr
    assert not exists(target, 'Odd "Name%')
    target.execute(f"""{done.stdout}\nALTER ROLE "Odd ""Name%" PASSWORD 'pw'""")
    assert connect(target.url("Odd%20%22Name%25", "pw")).run("SELECT count(*) FROM orders").rows == [(7,)]


def test_the_applied_role_reads_future_tables_too(postgres, cli, connect):
    target = postgres.create(SHOP + "CREATE ROLE app_owner; CREATE SCHEMA app AUTHORIZATION app_owner", grant=False)
    for _ in range(2):  # a second run changes nothing
        done = cli("role", "--db", target.admin_url, "--apply", env={"SALESAGENT_ROLE_PASSWORD": "it's-s3cret"})
        assert done.returncode == 0
        assert "s3cret" not in done.stdout + done.stderr
    target.execute("CREATE SCHEMA later; CREATE TABLE later.a (x int); SET ROLE app_owner; CREATE TABLE app.b (x int)")
    database = connect(target.url("salesagent_reader", "it's-s3cret"))
    assert database.run("SELECT count(*) FROM later.a, app.b, orders").rows == [(0,)]


def test_nothing_is_kept_if_the_role_could_still_write(postgres, cli):
    target = postgres.create(SHOP + "GRANT DELETE ON orders TO PUBLIC", grant=False)
    done = cli("role", "--db", target.admin_url, "--apply", "--name", "doomed")
    assert done.returncode == Refused.exit_status
    assert "has DELETE on public.orders" in done.stderr
    assert not exists(target, "doomed")


def test_a_login_without_the_right_is_told_so(shop_on, cli):
    done = cli("role", "--db", shop_on("postgres").url(), "--apply", "--name", "another")
    assert done.returncode == 1
    assert "Use a login that may make this change" in done.stderr


@pytest.mark.parametrize("arguments", [[], ["--db", "shop.sqlite"]])
def test_it_needs_postgres(cli, arguments):
    done = cli("role", *arguments)
    assert done.returncode == 2
    assert "postgresql://" in done.stderr
