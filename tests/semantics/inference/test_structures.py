"""Tables round the sales: which to follow, what to call them, and which say that a sale does not count."""

import pytest

from tests.support.tables import table

ORDERS = table("orders", "id int PRIMARY KEY, total int", "1, 100", "2, 20", "3, 3")


def test_an_order_that_its_history_shows_as_cancelled_does_not_count(rows_of):
    statuses = table("statuses", "id int PRIMARY KEY, name text", "1, 'Draft'", "2, 'Shipped'", "3, 'Cancelled'")
    history = table("order_history", "order_id int, status_id int", "1, 1", "1, 2", "2, 1", "2, 3", "3, 2")
    assert rows_of(ORDERS + statuses + history) == [(103,)]
    assert rows_of(ORDERS + statuses + history, "how many orders over 10") == [(1,)]


def test_a_cancelled_subscription_leaves_its_invoices_standing(rows_of):
    subscriptions = table("subscriptions", "id int PRIMARY KEY, status text", "1, 'active'", "2, 'cancelled'")
    assert rows_of(subscriptions + table("invoices", "subscription_id int, total int", "1, 100", "2, 20")) == [(120,)]


def test_a_status_that_is_missing_from_its_table_is_asked_about(create, analyst_on):
    statuses = table("order_status", "id int PRIMARY KEY, name text", "1, 'Shipped'", "2, 'Cancelled'")
    orders = table("orders", "order_status_id int, total int", "1, 100", "1, 50", "2, 20", "0, 3")
    assert analyst_on(create(statuses + orders)).ask("total revenue").status == "clarify"


@pytest.mark.parametrize("engine", ["sqlite"])
@pytest.mark.parametrize(
    "layout", ["status int, -- 1 = Shipped, 3 = Rejected\n", "status int,\n-- Status: 1 = Paid; 3 = Void\n"]
)
def test_a_comment_explains_the_codes(rows_of, layout):
    assert rows_of(table("orders", f"{layout} total int", "1, 100", "3, 20")) == [(100,)]


@pytest.mark.parametrize("engine", ["sqlite"])
def test_types_of_access_and_times_that_end_in_utc(rows_of):
    script = table(
        "sales", "sold_at text, amount CURRENCY", "'2026-01-01 00:30:00 UTC', 5", "'2025-12-31 23:30:00 UTC', 70"
    )
    assert rows_of(script, "revenue in 2026") == [(5,)]


def test_terse_names_of_an_old_system(rows_of):
    script = (
        table("itmmst", "itmno text, itmdsc text, material text", "'A', 'Hex bolt', 'Steel'", "'B', 'Nut', 'Steel'")
        + table("invhdr", "invno int, invdt int, invsts text", "1, 20260105, 'P'", "2, 20260106, 'V'")
        + table(
            "invdtl", "invno int, itmno text, qtyshp int, untprc int", "1, 'A', 2, 10", "1, 'B', 1, 3", "2, 'A', 9, 10"
        )
    )
    assert rows_of(script, "revenue by product in 2026") == [("Hex bolt", 20), ("Nut", 3)]


def test_variants_go_by_their_product_and_a_pairing_gives_its_category(rows_of):
    script = (
        table("plants", "id int PRIMARY KEY, name text", "1, 'Fern'", "2, 'Rose'")
        + table(
            "plant_variants",
            "id int PRIMARY KEY, plant_id int, sku text, price int",
            "1,1,'F1',9",
            "2,1,'F2',9",
            "3,2,'R1',9",
        )
        + table("categories", "id int PRIMARY KEY, name text", "1, 'Outdoor'", "2, 'Indoor'")
        + table("plant_categories", "plant_id int, category_id int", "1, 2", "2, 1")
        + table("sales", "plant_variant_id int, tax_category_id int, amount int", "1, 1, 5", "2, 1, 6", "3, 1, 8")
    )
    assert rows_of(script, "revenue by product") == [("Fern", 11), ("Rose", 8)]
    assert rows_of(script, "revenue by category") == [("Indoor", 11), ("Outdoor", 8)]


def test_a_member_goes_by_the_name_of_their_login(rows_of):
    script = (
        table("auth_user", "id int PRIMARY KEY, first_name text, last_name text", "7, 'Ann', 'Lee'")
        + table("members", "id int PRIMARY KEY, user_id int, tier text", "1, 7, 'gold'")
        + table("orders", "member_id int, total int", "1, 5")
    )
    assert rows_of(script, "revenue by customer") == [("Ann Lee", 5)]


def test_receipts_for_bookings_are_not_the_sales(rows_of):
    script = (
        table("bookings", "id int PRIMARY KEY, booked_on date", "1, '2026-01-05'")
        + table("booking_lines", "booking_id int, delegates int, fee_per_delegate int", "1, 3, 100")
        + table("receipts", "booking_id int, received_on date, amount_received int", "1, '2026-02-05', 360")
    )
    assert rows_of(script) == [(300,)]


def test_the_subject_of_a_flat_table_is_its_product(rows_of):
    script = table(
        "pizza_sales", "pizza_name text, pizza_size text, total int", "'Diavola', 'L', 9", "'Diavola', 'S', 5"
    )
    assert rows_of(script, "revenue by product") == [("Diavola", 14)]


def test_a_line_number_and_a_county_number_split_nothing(rows_of):
    columns = "invoice_item_number text, item_description text, county_number int, county text, amount int"
    script = table("sales", columns, *(f"'I{n}', 'Gin', 7, 'Polk', 1" for n in range(30)))
    assert rows_of(script, "revenue by product and county") == [("Gin", "Polk", 30)]


def test_names_without_separators(rows_of):
    script = (
        table("venue", "venueid int, venuename text", "1, 'Globe'")
        + table("users", "userid int, firstname text, lastname text", "1, 'Ann', 'Lee'", "2, 'Bo', 'Ray'")
        + table("sales", "venueid int, buyerid int, sellerid int, amount int", "1, 1, 2, 5")
    )
    assert rows_of(script, "revenue by venue, buyer and seller") == [("Globe", "Ann Lee", "Bo Ray", 5)]


def test_a_number_that_groups_the_rows_of_one_day_is_the_orders(rows_of):
    rows = (f"{n // 3}, '2026-01-{n // 6 + 1:02}', {9 + n % 3}" for n in range(120))
    assert rows_of(table("transactions", "check_id int, sold_on date, amount int", *rows), "average order value") == [
        (30,)
    ]


def test_a_store_goes_by_what_each_has_one_of(rows_of):
    script = table(
        "sales", "store_id int, store_location text, amount int", "1, 'Soho', 5", "2, 'Kew', 3", "1, 'Soho', 5"
    )
    assert rows_of(script, "revenue by store") == [("Soho", 10), ("Kew", 3)]


def test_a_stay_is_the_order_of_its_charges(rows_of):
    script = (
        table("guests", "id int PRIMARY KEY, name text", "1, 'Ann'")
        + table(
            "stays",
            "id int PRIMARY KEY, guest_id int, booked_on date, status text",
            "1, 1, '2026-01-01', 'checked out'",
            "2, 1, '2026-01-02', 'cancelled'",
        )
        + table("folio_sales_lines", "stay_id int, amount int", "1, 5", "1, 6", "2, 70")
    )
    assert rows_of(script, "revenue and orders") == [(11, 1)]


def test_a_void_mark_in_a_table_that_cannot_be_joined_is_asked_about(create, analyst_on):
    script = table(
        "register",
        "doc_type text, invoice_no int, customer_id int, voided int",
        "'INV', 1, 1, 0",
        "'INV', 2, 1, 1",
        "'PMT', 1, 1, 0",
    )
    thread = analyst_on(create(script + table("sales", "invoice_no int, amount int", "1, 5", "2, 70"))).thread()
    assert thread.ask("total revenue").status == "clarify"
    assert thread.ask("2").results[-1].rows[0][-1] == 5


def test_the_answer_says_which_of_two_dates_it_took(create, analyst_on):
    script = table("sales", "invoice_date date, order_date date, amount int", "'2026-01-02', '2025-12-30', 5")
    assert "dated by order_date" in analyst_on(create(script)).ask("revenue in 2025").text


def test_lines_that_only_name_a_product_are_one_of_it_each(rows_of):
    script = table("products", "id int PRIMARY KEY, name text, price int", "1, 'Tent', 10") + table(
        "orders", "id int PRIMARY KEY", "1"
    )
    assert rows_of(script + table("order_items", "order_id int, product_id int", "1, 1", "1, 1")) == [(20,)]


@pytest.mark.parametrize("name", ["pos_journal", "jobs"])
def test_other_names_for_a_table_of_sales(rows_of, name):
    assert rows_of(
        table(name, "client_id int, net_amount int", "1, 5") + table("clients", "id int, name text", "1, 'Ann'")
    ) == [(5,)]


def test_what_we_purchase_is_no_sale(rows_of):
    script = table("fact_purchase", "purchase_order_id int, qty int, amount int", "1, 9, 70")
    assert rows_of(script + table("fact_sale", "sale_key int, amount int", "1, 5")) == [(5,)]


def test_the_lines_of_a_job_come_before_it_and_a_name_goes_with_its_surname(rows_of):
    script = (
        table("clients", "id int PRIMARY KEY, name text, surname text", "1, 'Ann', 'Lee'")
        + table("job", "id int PRIMARY KEY, client_id int, job_date date, total int", "1, 1, '2026-01-01', 20")
        + table("job_line", "job_id int, qty int, price int", "1, 2, 10")
    )
    assert rows_of(script, "revenue and units by client") == [("Ann Lee", 20, 2)]


def test_the_sizes_of_a_pizza_go_by_its_name(rows_of):
    script = (
        table("pizza_types", "pizza_type_id text PRIMARY KEY, name text", "'hw', 'Hawaiian'")
        + table(
            "pizzas",
            "pizza_id text PRIMARY KEY, pizza_type_id text, size text, price int",
            "'hw_s', 'hw', 'S', 8",
            "'hw_l', 'hw', 'L', 12",
        )
        + table("order_details", "order_id int, pizza_id text, quantity int", "1, 'hw_s', 1", "1, 'hw_l', 2")
    )
    assert rows_of(script, "revenue by pizza") == [("Hawaiian", 32)]


def test_prices_in_one_currency_are_added_whatever_was_paid_in(rows_of):
    products = table("products", "id int PRIMARY KEY, name text, price_usd int", "1, 'Tent', 10")
    assert rows_of(products + table("sales", "product_id int, qty int, currency text", "1,2,'EUR'", "1,1,'GBP'")) == [
        (30,)
    ]


def test_a_sort_order_is_no_order(create, analyst_on):
    script = ORDERS + table("brands", "id int PRIMARY KEY, name text, sort_order int", "1, 'Acme', 2")
    script += table("order_lines", "order_id int, brand_id int, amount int", "1, 1, 100", "2, 1, 20", "3, 1, 3")
    joins = analyst_on(create(script)).layer().semantics.joins
    assert [join.from_ for join in joins] == [["order_lines.order_id"], ["order_lines.brand_id"]]


@pytest.mark.parametrize(
    ("mark", "old", "now"), [("is_current int", "0", "1"), ("valid_to date", "'2025-01-01'", "'9999-12-31'")]
)
def test_a_customer_with_a_row_for_each_version_is_joined_once(rows_of, mark, old, now):
    script = f"""
        CREATE TABLE customers (customer_id int, name text, {mark});
        INSERT INTO customers VALUES (1, 'Acme Ltd', {old}), (1, 'Acme Group', {now}), (2, 'Bolt', {now});
        CREATE TABLE sales (sale_date date, customer_id int, amount int);
        INSERT INTO sales VALUES ('2026-01-05', 1, 10), ('2026-01-06', 2, 5);
    """
    assert rows_of(script, "revenue by customer") == [("Acme Group", 10), ("Bolt", 5)]
