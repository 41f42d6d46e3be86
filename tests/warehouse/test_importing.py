"""Replacing, appending and failing, on every kind of target."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from salesagent import Refused, UsageError
from salesagent.cancel import CancelToken
from salesagent.errors import Cancelled, DatabaseError
from salesagent.warehouse.choices import BadInput
from salesagent.warehouse.importing import run_import
from salesagent.warehouse.targets import target_at
from tests.support.databases import checksum

HEADER = "Order No,Date,Store,Amount\n"
JANUARY = HEADER + "1,2026-01-15,007,10\n2,2026-01-31,008,20\n"
OTHER_TABLES = (
    "CREATE TABLE notes (id integer PRIMARY KEY); INSERT INTO notes VALUES (1); CREATE VIEW v AS SELECT * FROM notes"
)
# Dies with no chance to tidy up, when all rows are written and none is committed.
KILLED = """
import os, sys
from salesagent.warehouse.importing import run_import
from salesagent.warehouse.targets import target_at
run_import([sys.argv[1]], target_at(sys.argv[2]), mode="replace", on_progress=lambda step, _: step == "Saving" and os._exit(9))
"""


@pytest.fixture(params=["duckdb", "sqlite", "sqlite-wal", "postgres"])
def warehouse(request, create_on, save):
    """It holds January's sales. warehouse.load(text, **options) imports more."""
    database = create_on(request.param.removesuffix("-wal"), OTHER_TABLES)
    if request.param == "sqlite-wal":
        database.execute("PRAGMA journal_mode = WAL")
    database.into = getattr(database, "admin_url", database.url())
    database.load = lambda text, name=None, **options: run_import(
        [save(text, name)], target_at(database.into), **options
    )
    database.amounts = lambda: [
        Decimal(str(a)) for (a,) in database.execute('SELECT "Amount" FROM sales ORDER BY "Order No"')
    ]
    database.load(JANUARY)
    return database


def many(rows):
    return HEADER + "".join(f"{n},2026-02-01,{os.urandom(20).hex()},1.25\n" for n in range(rows))


def test_it_replaces_only_when_told_and_keeps_the_rest(warehouse, connect):
    before = checksum(warehouse)
    with pytest.raises(Refused, match=r"already has a table sales.*--replace"):
        warehouse.load(JANUARY)
    assert checksum(warehouse) == before
    reader = connect(warehouse)
    for text in (HEADER + "3,2026-02-01,x,5\n", "Item,Amount\na,5\n"):
        assert warehouse.load(text, mode="replace").tables[0].action == "replaced"
        assert reader.run('SELECT sum("Amount") FROM sales').rows == [(5,)]
    assert warehouse.execute("SELECT * FROM v") == [(1,)]


def test_an_append_loses_no_cent_hour_or_zero(warehouse):
    warehouse.load("amount,Order No,Date,Store\n0.125,3,2026-01-31 23:30,12\n", mode="append")
    assert warehouse.amounts() == [10, 20, Decimal("0.125")]
    assert [
        (str(day), store) for day, store in warehouse.execute('SELECT "Date", "Store" FROM sales WHERE "Order No" = 3')
    ] == [("2026-01-31 23:30:00", "12")]


@pytest.mark.parametrize("blank", ["", "N/A"])
def test_a_column_with_no_value_yet_takes_the_type_of_the_first(warehouse, blank):
    header = "Order No,Refund,Paid On,Zip,Amount\n"
    warehouse.load(header + f"1,{blank},,,10\n", mode="replace")
    warehouse.load(header + "2,,,,20\n", mode="append")
    summary = warehouse.load(header + '3,"€1,200.50",31/01/2026,01234,30\n', mode="append").tables[0]
    warehouse.load(header + "4,€9.0625,2026-02-01,99999,40\n", key=["Order No"], mode="append")
    assert summary.warnings == ["In Refund, earlier cells that said N/A are now empty."] * bool(blank)
    ((count, most, total, day, zip_code),) = warehouse.execute(
        'SELECT count("Refund"), max("Refund"), sum("Refund"), min("Paid On"), min("Zip") FROM sales'
    )
    assert (count, most, total, str(day), zip_code) == (2, 1200.5, 1209.5625, "2026-01-31", "01234")
    assert warehouse.amounts() == [10, 20, 30, 40]


def test_an_overlap_is_refused_unless_there_is_a_key(warehouse):
    before, later = checksum(warehouse), HEADER + "2,2026-01-31,008,25\n3,2026-02-01,007,5\n"
    for text, options, message in [
        (
            later,
            {},
            r"overlap those in sales in 1 Order No value, dated 2026-01-31 to 2026-01-31, such as Order No 2.*--key",
        ),
        (later + "3,2026-02-01,007,6\n", {"key": ["Order No"]}, r"no key of sales\.csv: several rows have Order No 3"),
        ("Order No,Date,Store,Net\n3,2026-02-01,007,5\n", {}, "they add Net and lack Amount"),
        (HEADER + "A3,2026-02-01,007,5\n", {}, "Order No holds numbers in sales"),
        ("Item,Qty\na,1\n", {"name": "stock.csv"}, "Name one with --table"),
    ]:
        with pytest.raises(Refused, match=message):
            warehouse.load(text, mode="append", **options)
    assert checksum(warehouse) == before
    table = warehouse.load(later, "february.csv", mode="append", key=["order no"]).tables[0]
    assert (table.action, table.rows, table.rows_replaced) == ("merged", 2, 1)
    assert warehouse.amounts() == [10, 25, 5]


def test_rows_with_no_number_overlap_when_they_are_alike(warehouse):
    text = "Date,Item,Note,Amount\n2026-01-15,a,,1.50\n"
    warehouse.load(text, "till.csv")
    with pytest.raises(Refused, match="in 1 row, dated 2026-01-15"):
        warehouse.load(text, "till.csv", mode="append")
    assert warehouse.load(text.replace(",a,", ",b,"), "till.csv", mode="append").tables[0].action == "appended"


def test_a_bad_row_or_a_cancel_leaves_the_target_as_it_was(warehouse):
    before, cancel = checksum(warehouse), CancelToken()
    with pytest.raises(BadInput, match="Row 3002"):
        warehouse.load(many(3_000) + "9,2026-02-01,x,oops\n", mode="replace")
    with pytest.raises(Cancelled):
        warehouse.load(
            many(9), mode="replace", cancel=cancel, on_progress=lambda step, _: step == "Writing" and cancel.cancel()
        )
    assert checksum(warehouse) == before


def test_a_kill_leaves_the_target_as_it_was_and_the_next_import_tidies_up(warehouse, save, connect):
    assert subprocess.run([sys.executable, "-c", KILLED, save(many(3_000)), warehouse.into]).returncode == 9
    assert connect(warehouse).run("SELECT count(*) FROM sales").rows == [(2,)]
    warehouse.load(HEADER + "3,2026-02-01,x,5\n", mode="append")
    assert warehouse.amounts() == [10, 20, 5]
    assert list(target_at(warehouse.into).path.parent.glob(f".{target_at(warehouse.into).path.name}*")) == []


def test_a_full_disk_leaves_the_target_as_it_was(warehouse, save):
    resource = pytest.importorskip("resource")
    path, before = save(many(40_000)), checksum(warehouse)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, limits[1]))
    try:
        with pytest.raises(DatabaseError, match=r"Cannot write .* It is left as it was"):
            run_import([path], target_at(warehouse.into), mode="replace")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert checksum(warehouse) == before


def test_a_reader_goes_on_during_a_refresh(warehouse, connect):
    reader, seen = connect(warehouse), set()
    with reader.snapshot() as is_frozen:
        warehouse.load(
            HEADER + "3,2026-02-01,x,5\n",
            mode="replace",
            on_progress=lambda *_: seen.update(reader.run("SELECT count(*) FROM sales").rows),
        )
        assert reader.run("SELECT count(*) FROM sales").rows == [(2 if is_frozen else 1,)]
    assert (seen, reader.run("SELECT count(*) FROM sales").rows) == ({(2,)}, [(1,)])


def test_imports_at_once_all_arrive(warehouse, save):
    paths = [save(HEADER + f"{n},2026-02-01,x,{n}\n", f"{n}.csv") for n in (3, 4, 5)]
    with ThreadPoolExecutor() as pool:
        list(
            pool.map(lambda path: run_import([path], target_at(warehouse.into), tables=["sales"], mode="append"), paths)
        )
    assert warehouse.amounts() == [10, 20, 3, 4, 5]


def test_sqlite_refuses_money_that_it_would_round(save, tmp_path):
    with pytest.raises(Refused, match="SQLite keeps 15 digits"):
        run_import([save("Item,Amount\na,12345678901234567.89\n")], target_at(str(tmp_path / "s.sqlite")))


def test_a_duckdb_file_that_is_being_written_is_left_alone(save, create_on):
    database = create_on("duckdb", OTHER_TABLES)
    holding = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    with subprocess.Popen(
        [sys.executable, "-c", holding, database.path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as writer:
        writer.stdout.readline()
        with pytest.raises(DatabaseError, match="open for writing"):
            run_import([save(JANUARY)], target_at(database.url()))


def test_no_source_or_other_file_is_written_over(save):
    source, other = save(JANUARY), save("notes", "notes.md")
    with pytest.raises(UsageError, match="both the source and the target"):
        run_import([source], target_at(str(source)), mode="replace")
    with pytest.raises(Refused, match="is not a database"):
        run_import([source], target_at(str(other)), mode="replace")
    assert (source.read_text(), other.read_text()) == (JANUARY, "notes")


def test_a_row_that_the_target_itself_rejects_undoes_the_merge(warehouse):
    warehouse.execute(
        "CREATE TABLE stock (sku text, units integer CHECK (units >= 0)); INSERT INTO stock VALUES ('a', 1)"
    )
    with pytest.raises(DatabaseError, match=r"(?i)check constraint"):
        warehouse.load("sku,units\na,2\nb,-1\n", "stock.csv", mode="append", key=["sku"])
    assert warehouse.execute("SELECT * FROM stock") == [("a", 1)]


@pytest.mark.parametrize("warehouse", ["duckdb", "postgres"], indirect=True)
def test_a_column_s_currency_is_kept_and_no_other_is_added_to_it(warehouse, connect):
    def comment():
        (table,) = [table for table in connect(warehouse).catalog().tables if table.name == "sales"]
        return next(column.comment for column in table.columns if column.name == "Amount")

    warehouse.load(HEADER + "1,2026-01-15,007,€10\n", mode="replace")
    warehouse.load(HEADER + "2,2026-01-16,007,2.55 EUR\n", mode="append")
    assert comment() == "Amounts in EUR"
    with pytest.raises(Refused, match="Amount is in EUR in sales, but in GBP in the new rows"):
        warehouse.load(HEADER + "3,2026-01-17,007,£5\n", mode="append")
    warehouse.load(HEADER + "3,2026-01-17,007,5.25\n", mode="replace")
    assert comment() is None
    warehouse.load("Currency,Amount\nCAD,$5\nUSD,$6\n", mode="replace")
    assert comment() is None
