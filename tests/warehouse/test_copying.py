from datetime import date, datetime
from decimal import Decimal

import pytest

from salesagent import UsageError
from salesagent.errors import DatabaseError
from salesagent.warehouse.copying.snapshot import snapshot_of
from salesagent.warehouse.importing import run_import
from salesagent.warehouse.targets import target_at
from tests.support import mariadb as support
from tests.support.databases import SHOP, checksum

SCRIPT = """
SET sql_mode = '';
CREATE TABLE customers (id int unsigned PRIMARY KEY, code varchar(9) UNIQUE, name text, boss int unsigned REFERENCES customers (id));
CREATE TABLE orders (
    id bigint PRIMARY KEY, customer_id int unsigned REFERENCES customers (id), ordered_at datetime, shipped_on date,
    status enum('open', 'paid'), scan blob
);
CREATE TABLE `Order Lines` (order_id bigint REFERENCES orders (id), n int, amount decimal(12, 4), PRIMARY KEY (order_id, n));
INSERT INTO customers VALUES (1, '007', 'Zoë 👩 "a",\r\nb', NULL), (2, 'NA', '', 1), (3, NULL, NULL, 1);
INSERT INTO orders VALUES (10, 1, '2026-03-01 23:30:00', '0000-00-00', 'paid', x'00ff'), (11, 2, '2026-04-02', '2026-04-03', 'open', NULL);
INSERT INTO `Order Lines` VALUES (10, 1, 0.1), (10, 2, 0.2), (11, 1, 12345678.9012)
"""


@pytest.fixture(scope="module")
def mariadb():
    if not (program := support.find_server()):
        pytest.skip(support.INSTALL_HINT)
    with support.running_server(program) as server:
        server.execute(SCRIPT)
        yield server


@pytest.mark.parametrize("into", ["duckdb", "sqlite", "postgres"])
def test_mariadb_s_tables_arrive_with_their_values_and_keys(mariadb, create_on, connect, into):
    target = create_on(into, "")
    for mode in ("create", "replace"):
        summary = run_import([mariadb.url()], target_at(getattr(target, "admin_url", target.url())), mode=mode)
    assert [(table.name, table.rows) for table in summary.tables] == [
        ("customers", 3),
        ("orders", 2),
        ("Order Lines", 3),
    ]
    assert summary.tables[2].columns[2].total == Decimal("12345679.2012")
    assert summary.caveats() == ["In orders.shipped_on, the date 0000-00-00 was read as empty."]
    assert target.execute("SELECT code, name FROM customers ORDER BY id") == [
        ("007", 'Zoë 👩 "a",\r\nb'),
        ("NA", ""),
        (None, None),
    ]
    ((moment, scan),) = target.execute("SELECT ordered_at, scan FROM orders WHERE id = 10")
    assert (str(moment), scan) == ("2026-03-01 23:30:00", b"\x00\xff")
    tables = {table.name: table for table in connect(target).catalog().tables}
    assert tables["Order Lines"].primary_key == ("order_id", "n")
    assert tables["customers"].unique_keys == [("code",)]
    assert [(key.columns, key.target.name) for key in tables["orders"].foreign_keys] == [
        (("customer_id",), "customers")
    ]
    assert len(tables["customers"].foreign_keys) == (into != "duckdb")


def test_all_tables_are_from_one_moment(mariadb, tmp_path):
    def sell(step, _):
        if step == "Copying Order Lines":
            mariadb.execute(
                "INSERT IGNORE INTO orders (id) VALUES (12); INSERT IGNORE INTO `Order Lines` VALUES (12, 1, 5)"
            )

    try:
        chosen = ["order lines", "shop.orders"]
        summary = run_import([mariadb.url()], target_at(str(tmp_path / "a.duckdb")), tables=chosen, on_progress=sell)
        assert [table.rows for table in summary.tables] == [2, 3]
        assert summary.tables[0].notes == ["customer_id is not declared as a key to customers, which was not copied."]
        assert run_import([mariadb.url()], target_at(str(tmp_path / "b.duckdb")), tables=chosen).tables[1].rows == 4
    finally:
        mariadb.execute("DELETE FROM `Order Lines` WHERE order_id = 12; DELETE FROM orders WHERE id = 12")


def test_even_an_administrator_s_snapshot_cannot_write(mariadb, create_on):
    for url in (f"mysql://root@127.0.0.1:{mariadb.port}/shop", create_on("postgres", SHOP).admin_url):
        with pytest.raises(DatabaseError, match=r"(?i)read.only"), snapshot_of(url) as connection:
            connection.exec_driver_sql("DELETE FROM orders")


@pytest.mark.parametrize("source", ["sqlite", "postgres"])
def test_a_copy_gives_the_source_s_answers(create_on, analyst_on, tmp_path, source):
    shop, copy = create_on(source, SHOP), str(tmp_path / "copy.duckdb")
    before = checksum(shop)
    run_import([shop.url() if source == "postgres" else f"sqlite:///{shop.path}"], target_at(copy))
    assert checksum(shop) == before
    first, second = (analyst_on(database).ask("revenue by customer") for database in (shop, copy))
    assert (first.status, first.text) == ("answered", second.text)


def test_postgresql_s_own_types_and_broken_keys(create_on, connect, tmp_path):
    source = create_on(
        "postgres",
        """CREATE SCHEMA erp; CREATE TABLE erp.items (id int PRIMARY KEY);
        CREATE TABLE erp.sales (item int, price money, rate numeric, at timestamp, due date, more jsonb, paid bool);
        INSERT INTO erp.sales VALUES (9, 1234.56, 0.123456789012345678901, '2026-01-02 03:04', '2026-01-02', '{"a": 1}', true);
        ALTER TABLE erp.sales ADD FOREIGN KEY (item) REFERENCES erp.items NOT VALID""",
    )
    summary = run_import(
        [source.url()], target_at(copy := str(tmp_path / "c.duckdb")), tables=["erp.sales", "erp.items"]
    )
    assert connect(copy).run("SELECT * FROM sales").rows == [
        (
            9,
            Decimal("1234.56"),
            Decimal("0.123456789012345678901"),
            datetime(2026, 1, 2, 3, 4),
            date(2026, 1, 2),
            '{"a": 1}',
            True,
        )
    ]
    assert "lacks some of its values" in summary.tables[1].notes[0]


def test_a_wrong_source_says_why_and_keeps_its_password(mariadb, tmp_path):
    target = target_at(str(tmp_path / "c.duckdb"))
    with pytest.raises(DatabaseError, match="Access denied") as raised:
        run_import([mariadb.url("wrong-s3cret")], target)
    assert "s3cret" not in str(raised.value)
    with pytest.raises(UsageError, match="Did you mean orders"):
        run_import([mariadb.url()], target, tables=["ordrs"])
    with pytest.raises(UsageError, match="no driver called nosuch"):
        run_import(["nosuch:///x"], target)
    assert list(tmp_path.iterdir()) == []
