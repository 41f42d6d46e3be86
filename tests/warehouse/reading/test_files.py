from datetime import date
from decimal import Decimal

import duckdb
import pytest

from salesagent import Refused, UsageError

JANUARY = "Order No,Date,Amount\n1,01/02/2024,10\n2,01/03/2024,20\n"
FEBRUARY = "Amount;Order No;Date\n7.5;3;02/13/2024\n"


def test_monthly_exports_become_one_table_and_settle_each_other_s_dates(read, save):
    paths = (
        save(JANUARY, "Orders 2024-01.csv"),
        save(FEBRUARY, "Orders Feb.csv"),
        save("Name,City\nAnn,Rome\n", "c.csv"),
    )
    found = read(*paths)
    assert set(found.tables) == {"orders", "c"}
    assert found.tables["orders"]["Date"] == [date(2024, 1, 2), date(2024, 1, 3), date(2024, 2, 13)]


def test_a_table_name_joins_files_unless_they_differ(read, save):
    north, south = save(JANUARY, "north.csv"), save(FEBRUARY, "south.csv")
    assert read(north, south, table="All sales").tables["All sales"]["Amount"] == [10, 20, Decimal("7.5")]
    with pytest.raises(UsageError, match=r"only c\.csv has Name and City"):
        read(north, save("Name,City\nAnn,Rome\n", "c.csv"), table="sales")


def test_files_that_overlap_are_refused_or_merged(read, save):
    paths = save(JANUARY, "s1.csv"), save("Order No,Date,Amount\n2,01/03/2024,25\n3,01/13/2024,5\n", "s2.csv")
    with pytest.raises(Refused, match=r"s2\.csv overlaps s1\.csv in 1 Order No value, dated 2024-01-03.*--key"):
        read(*paths)
    assert read(*paths, key=["order no"]).columns["Amount"] == [10, 25, 5]
    assert read(*paths, keep_duplicates=True).columns["Amount"] == [10, 20, 25, 5]


def test_the_pair_that_overlaps_is_named_among_many(read, save):
    paths = [save(f"Date,Item,Amount\n2024-01-15,{item},1\n", f"s{n}.csv") for n, item in enumerate("abcb")]
    assert read(*paths[:3]).table.rows == 3
    with pytest.raises(Refused, match=r"s3\.csv overlaps s1\.csv in 1 row"):
        read(*paths)


def test_parquet_keeps_its_types_and_its_money(read, tmp_path):
    path = tmp_path / "sales [1].parquet"
    with duckdb.connect() as connection:
        connection.execute(f"""COPY (
            SELECT '007' AS code, 3::TINYINT AS qty, 19.99::FLOAT AS price, 0.1::DOUBLE + 0.2 AS amount, 1 / 3 AS share,
                'NaN'::DOUBLE AS tax, TIMESTAMP_NS '2024-01-05' AS day, true AS paid, [1, 2] AS tags
        ) TO '{path}'""")
    assert {name: values[0] for name, values in read(path).columns.items()} == {
        "code": "007",
        "qty": 3,
        "price": Decimal("19.99"),
        "amount": Decimal("0.3"),
        "share": 1 / 3,
        "tax": None,
        "day": date(2024, 1, 5),
        "paid": True,
        "tags": "[1, 2]",
    }


def test_parquet_keeps_the_local_clock_of_the_zone_that_it_names(read, tmp_path):
    schema = (  # as pyarrow writes it for Asia/Tokyo
        "/////5AAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAEAAAAUAAAAEAAUAAgABgAHAAwAAAAQ"
        "ABAAAAAAAAEKEAAAACAAAAAEAAAAAAAAAAQAAABzb2xkAAAAAAgADAAGAAgACAAAAAAAAgAEAAAACgAAAEFzaWEvVG9reW8AAAAA"
        "AAA="
    )
    path = tmp_path / "sales.parquet"
    with duckdb.connect() as connection:
        connection.execute(f"""COPY (SELECT TIMESTAMPTZ '2024-01-31 15:00:00+00' AS sold)
            TO '{path}' (KV_METADATA {{'ARROW:schema': '{schema}'}})""")
    assert read(path).columns == {"sold": [date(2024, 2, 1)]}


def test_two_files_may_each_have_an_order_of_one_name(read, save):
    text = "Name,Status,Total,Item,Price\n#1,{0},30,a,10\n#1,,,{0} b,20\n"
    paths = save(text.format("paid"), "s1.csv"), save(text.format("void"), "s2.csv")
    assert read(*paths).columns["Status"] == ["paid", "paid", "void", "void"]


def test_an_order_may_run_on_in_the_next_file(read, save):
    header = "Name,Status,Total,Item,Price\n"
    paths = save(f"{header}#1,paid,30,a,10\n", "s1.csv"), save(f"{header}#1,,,b,20\n#2,void,5,c,5\n", "s2.csv")
    assert read(*paths).columns["Status"] == ["paid", "paid", "void"]


def test_parquet_files_that_overlap_are_merged(read, tmp_path):
    paths = [tmp_path / f"s{number}.parquet" for number in (1, 2)]
    with duckdb.connect() as connection:
        for amount, path in enumerate(paths, 1):
            connection.execute(f"COPY (SELECT unnest([0, {amount}]) AS rowid, {amount} AS amount) TO '{path}'")
    assert read(*paths, key=["rowid"]).columns == {"rowid": [1, 0, 2], "amount": [1, 2, 2]}
