import json

EXPORT = "Sales 2026\nDate;Customer;Amount\n01/02/2026;Ann;1.200,50 €\n03/04/2026;Bob;20,00 €\nTotal;;1.220,50 €\n"


def test_it_says_what_it_read(cli, tmp_path):
    (tmp_path / "orders.csv").write_text(EXPORT, encoding="utf-8")
    done = cli("import", "orders.csv", "--into", "sales.duckdb", "--day-first")
    for words in (
        "Created orders: 2 rows",
        "2026-02-01 to 2026-04-03",
        "1,220.50",
        "row 5, a total: Total | 1.220,50 €",
    ):
        assert words in done.stdout
    assert cli("import", "orders.csv", "--into", "sales.duckdb", "--day-first", "--append").returncode == 3
    done = cli("import", "orders.csv", "--into", "sales.duckdb", "--day-first", "--key", "Date,Customer", "--json")
    (table,) = json.loads(done.stdout)["tables"]
    assert (table["action"], table["rows_replaced"], table["columns"][2]["total"]) == ("merged", 2, 1220.5)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["orders.csv", "sales.duckdb"]


def test_the_way_out_of_an_open_date_order_works_for_db(cli, tmp_path):
    (tmp_path / "orders.csv").write_text(EXPORT, encoding="utf-8")
    question = ("ask", "--db", "orders.csv", "--json", "revenue in January 2026")
    done = cli(*question)
    assert done.returncode == 3
    assert "--day-first or --month-first" in done.stderr
    assert cli("import", "orders.csv", "--month-first").returncode == 0
    assert json.loads(cli(*question).stdout)["results"][0]["rows"] == [[1200.5]]


def test_wrong_usage_and_a_missing_file(cli):
    assert cli("import", "a.csv", "b.csv").returncode == 2
    assert cli("import", "a.csv", "--into", "s.duckdb", "--replace", "--append").returncode == 2
    done = cli("import", "a.csv", "--into", "s.duckdb")
    assert (done.returncode, done.stderr) == (1, "a.csv does not exist. Check its name.\n")
