"""Each kind of thing that the inference must find, on the smallest table that shows it."""

import pytest

from salesagent.database import Database
from salesagent.errors import QueryTimeout
from salesagent.semantics.inference import assembly
from salesagent.semantics.inference.naming import plain_words


@pytest.fixture
def ask(create, analyst_on):
    """ask(script, question) gives the rows, with numbers as floats, or the answer if it is no answer."""

    def asking(script, question="total revenue"):
        answer = analyst_on(create(script)).ask(question)
        if answer.status != "answered":
            return answer
        return [tuple(v if isinstance(v, str) else round(float(v), 4) for v in row) for row in answer.results[-1].rows]

    return asking


def sales(columns, *rows):
    return f"CREATE TABLE sales ({columns}); INSERT INTO sales VALUES {', '.join(f'({row})' for row in rows)};"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("QUANTITYORDERED", "quantity ordered"),
        ("FRT_AMT", "freight amount"),
        ("unitPriceCents", "unit price cent"),
        ("CST_NO", "customer number"),
        ("UNIT_CST", "unit cost"),
        ("Bestelldatum", "order date"),
        ("Shippers", "shipper"),
        ("disc_%", "discount percent"),
        ("Invoice #", "invoice number"),
        ("UNTPRC", "unit price"),
        ("qtyshp", "quantity ship"),
        ("Tax 5%", "tax"),
        ("valid", "valid"),
        ("curHourlyRate", "hourly rate"),
        ("fk_product", "id product"),
    ],
)
def test_names_of_any_style(name, words):
    assert " ".join(plain_words(name)) == words


@pytest.mark.parametrize(
    ("columns", "rows", "revenue"),
    [
        ("qty int, price numeric, discount numeric", ["2, 100, 0.1", "1, 50, NULL"], 230),
        ("qty int, price numeric, discount numeric", ["2, 100, 7.35", "1, 50, 0"], 242.65),
        ("qty int, price numeric, discount_pct numeric", ["2, 100, 10", "1, 50, 0"], 230),
        ("qty int, price numeric, discount numeric", ["2, 100, 10", "1, 5, 20"], 184),  # 20 cannot be money off 5
        ("qty int, price numeric, discount numeric, amount numeric", ["2, 100, 10, 190", "1, 50, 5, 45"], 235),
        ("qty int, price numeric, discount_amount numeric, amount numeric", ["2, 100, 10, 200", "1, 50, 5, 50"], 235),
        ("qty int, price numeric, subtotal numeric, tax numeric, total numeric", ["2, 100, 200, 20, 220"], 200),
        ("extended_price numeric, discount numeric", ["200, 0.1", "50, 0"], 230),
        ("gross_amount numeric, net_amount numeric", ["200, 180"], 180),
        ("amount_cents int", ["1999", "1"], 20),
        ("nights int, price_per_night numeric", ["3, 80"], 240),
        ("amount text", ["' $1,200.50'", "'($200.00)'", "'$-'", "''"], 1000.5),
        ("amount text", ["'1.200,50 €'", "'9,50 €'"], 1210),
        (
            "order_id int, qty int, price numeric, total numeric",
            ["1, 1, 10, 30", "1, 1, 20, 30", "2, 1, 5, 12", "2, 1, 7, 12"],
            42,
        ),
        ("amount numeric, status text", ["5, 'paid'", "70, 'CANCELED'", "900, 'void'", "1, NULL"], 6),
        ("amount numeric, outcome text", ["5, 'done'", "70, 'cancelled'"], 5),
        ("amount numeric, is_void int, deleted_at date", ["5, 0, NULL", "70, 1, NULL", "900, 0, '2026-01-01'"], 5),
        ("amount numeric, stage text", ["5, 'Closed Won'", "70, 'Prospecting'"], 5),
        ("amount numeric, doc_type text", ["50, 'Invoice'", "7, 'Credit Note'"], 43),
        ("amount numeric, doc_type text", ["50, 'Invoice'", "-7, 'Credit Note'"], 43),
    ],
)
def test_revenue(ask, columns, rows, revenue):
    assert ask(sales(columns, *rows)) == [(revenue,)]


@pytest.mark.parametrize(
    "script",
    [
        sales("qty int, price numeric, discount numeric", "2, 100, 10", "1, 50, 5"),
        sales("amount numeric", "5") + "CREATE TABLE web_sales (amount numeric); INSERT INTO web_sales VALUES (7)",
        """CREATE TABLE orders (id int PRIMARY KEY, total numeric); INSERT INTO orders VALUES (1, 90);
        CREATE TABLE order_lines (order_id int, qty int, price numeric); INSERT INTO order_lines VALUES (1, 1, 100)""",
        """CREATE TABLE orders (id int PRIMARY KEY, discount numeric); INSERT INTO orders VALUES (1, 7.25);
        CREATE TABLE order_lines (order_id int, qty int, price numeric); INSERT INTO order_lines VALUES (1, 1, 100)""",
    ],
    ids=["rate or amount", "two tables", "header or lines", "order discount"],
)
def test_two_plausible_readings_are_asked_back(ask, script):
    assert ask(script).status == "clarify"


@pytest.mark.parametrize(
    ("columns", "rows"),
    [
        ("ship_date date, order_date date", ["'2026-09-01', '2026-03-14'", "'2026-09-01', '2026-04-02'"]),
        ("order_date text", ["'3/14/26'", "'4/2/26'"]),
        ("order_date text", ["'14.03.2026 10:00'", "'02.04.2026 09:00'"]),
        ("order_date text", ["'14-Mar-2026'", "'02-Apr-2026'"]),
        ("order_date text", ["'March 14, 2026'", "'April 2, 2026'"]),
        ("order_date text", ["'2026-03-14'", "'4/22/2026'"]),
        ("date_key int", ["20260314", "20260402"]),
        ("created_at bigint", ["1773489600", "1775131200"]),
        ("period text", ["'2026-03'", "'2026-04'"]),
        ("yr int, mth int", ["2026, 3", "2026, 4"]),
        ("year int, month_name text", ["2026, 'March'", "2026, 'April'"]),
    ],
)
def test_dates(ask, columns, rows):
    script = sales(f"{columns}, amount int", f"{rows[0]}, 1", f"{rows[1]}, 2")
    assert ask(script, "monthly revenue in 2026") == [("2026-03", 1), ("2026-04", 2)]


def test_a_date_that_could_be_read_two_ways_is_not_guessed(ask):
    answer = ask(sales("order_date text, amount int", "'3/4/2026', 1", "'5/6/2026', 2"), "revenue by month")
    assert answer.status == "declined"
    assert "day or the month may come first" in answer.text


def test_an_amount_that_is_no_number_further_down_is_not_read_as_zero(ask):
    script = sales("amount text", *["'1'"] * 1500, "'see note'", *["'1'"] * 30_000)
    assert ask(script).status == "declined"


SHOP = """
    CREATE TABLE tbl_client (client_no text, fname text, lname text, country text);
    INSERT INTO tbl_client VALUES ('a', 'Ann', 'Lee', 'DE'), ('b', 'Ann', 'Lee', 'FR'), ('c', 'Bo', NULL, 'FR');
    CREATE TABLE items (id int PRIMARY KEY, title text, unit_cost numeric); INSERT INTO items VALUES (1, 'Tea', 1), (2, 'Jam', 2);
    CREATE TABLE invoices (id int PRIMARY KEY, client_no text, freight numeric, total numeric, discount_rate numeric);
    INSERT INTO invoices VALUES (1, 'a', 5, 35, 0), (2, 'b', 5, 55, 0.5), (3, NULL, 0, 7, 0), (4, 'c', 0, 9, 0);
    CREATE TABLE invoice_lines (invoice_id int, item_id int, qty int, price numeric);
    INSERT INTO invoice_lines VALUES (1, 1, 1, 10), (1, 2, 2, 10), (2, 1, 10, 10), (3, 1, 1, 7), (4, 2, 1, 9);
    CREATE TABLE invoice_cancellations (invoice_id int); INSERT INTO invoice_cancellations VALUES (4);
"""


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("revenue by client", [("Ann Lee", 50), ("Ann Lee", 30), ("(none)", 7)]),
        ("revenue from Ann Lee", [("Ann Lee", 50), ("Ann Lee", 30)]),
        ("revenue in Germany", [(30,)]),
        ("freight and revenue", [(10, 87)]),
        ("profit by product", [("Tea", 55), ("Jam", 16)]),
        ("how many invoices by product", [("Tea", 3), ("Jam", 1)]),
        ("average order value", [(29,)]),
    ],
)
def test_a_schema_with_no_declared_keys(ask, question, rows):
    assert ask(SHOP, question) == rows


def test_a_header_amount_is_not_split_over_lines(ask):
    assert "does not record shipping by item" in ask(SHOP, "freight by product").text


def test_a_join_that_the_data_does_not_confirm_is_not_made(ask):
    script = (
        sales("region_id int, amount int", "7, 1", "8, 1")
        + "CREATE TABLE regions (id int PRIMARY KEY, name text); INSERT INTO regions VALUES (1, 'North')"
    )
    assert ask(script, "revenue in the North").status == "declined"


def test_a_count_that_matches_ids_is_no_key(ask):
    script = """
        CREATE TABLE products (id integer PRIMARY KEY, name text); INSERT INTO products VALUES (1, 'Saw'), (2, 'Axe');
        CREATE TABLE orders (id integer PRIMARY KEY, total_products integer); INSERT INTO orders VALUES (1, 2), (2, 1);
        CREATE TABLE order_lines (order_id integer, product_id integer, quantity integer, amount numeric);
        INSERT INTO order_lines VALUES (1, 1, 2, 30), (2, 2, 1, 5);
    """
    assert ask(script, "revenue for Saw") == [(30,)]


def test_a_database_with_no_sales_says_so(ask):
    assert "found no sales" in ask("CREATE TABLE books (id int, title text)").text


def test_a_rare_status_is_found_where_only_a_slow_scan_shows_it(create_on, analyst_on, monkeypatch):
    def hurried(database, sql, cancel=None, *, seconds=None, limit=None):
        if "DISTINCT" in sql and seconds:
            raise QueryTimeout("stopped")
        return run(database, sql, cancel, seconds=seconds, limit=limit)

    run = Database.run
    monkeypatch.setattr(Database, "run", hurried)
    rows = ["1, 'paid'"] * 5000
    rows[3333] = "70, 'cancelled'"
    assert analyst_on(create_on("sqlite", sales("amount int, status text", *rows))).metrics("revenue").rows == [(4999,)]


def test_it_is_cached_until_the_data_changes(create, analyst_on, monkeypatch):
    target = create(sales("amount int, status text", "5, 'paid'"))
    analyst = analyst_on(target)
    analyst.layer()
    with monkeypatch.context() as patch:
        patch.setattr(assembly, "assemble", lambda *_: pytest.fail("inferred again"))
        assert analyst_on(target).metrics("revenue").rows == [(5,)]
    target.execute("INSERT INTO sales VALUES (70, 'cancelled')")
    assert analyst.metrics("revenue").rows == [(5,)]
