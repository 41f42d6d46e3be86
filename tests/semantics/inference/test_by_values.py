"""What the values show, where a column's name does not."""

import pytest

from tests.support.shop import EACH, LINE, MONEY, NO_PRICE, Shop
from tests.support.tables import table

DROP_THE_REST = "DROP TABLE order_lines; DROP TABLE orders; DROP TABLE customers; DROP TABLE products;"
JOINED = "order_lines l JOIN orders o ON o.id = order_id JOIN customers c ON c.id = customer_id JOIN products p ON p.id = product_id"


def flat(columns):
    return Shop(
        then=f"CREATE TABLE sales AS SELECT {columns}, order_date, qty, unit_price FROM {JOINED}; {DROP_THE_REST}"
    )


def first_row(ask, shop, question):
    answer = ask(shop.script(), question)
    assert answer.status == "answered", answer.text
    return answer.results[-1].rows[0]


def test_codes_are_shown_by_the_words_that_go_with_them(ask):
    shop = flat(
        "'00010' || c.id AS sold_to, c.name AS sold_to_name, 'ST-' || p.id AS material, p.name AS material_desc"
    )
    assert first_row(ask, shop, "top customer")[0].startswith("Firm")
    assert first_row(ask, shop, "top product")[0].startswith("Widget")


@pytest.mark.parametrize("column", ["slip_no", "bill_doc"])
def test_a_number_that_groups_a_customers_lines_of_one_day_is_the_order(ask, column):
    shop = flat(f"l.id AS txn_id, 'S' || (1000 + o.id) AS {column}, customer_id")
    shop.then += "UPDATE sales SET order_date = substr(order_date, 1, 8) || '0' || (2 + customer_id % 3);"
    assert first_row(ask, shop, "how many orders") == (130,)


def test_a_reps_territory_is_not_its_name(ask):
    assert first_row(ask, flat("'R' || c.id AS rep_code, c.name AS territory"), "top rep")[0].startswith("R")


@pytest.mark.parametrize(
    "columns",
    [
        "l.id AS sale_id, 'R' || (1000 + o.id) AS trip_no, l.id % 17 AS customer_id",
        "l.id AS sale_id, 'R' || (1000 + o.id) AS shipment_ref, customer_id",
        "'R' || (1000 + o.id) AS paying_in_slip",
    ],
)
def test_other_bundles_of_one_day_are_no_orders(ask, columns):
    shop = flat(columns)
    shop.then += "UPDATE sales SET order_date = substr(order_date, 1, 8) || '02';"
    assert first_row(ask, shop, "how many orders") == (260,)


def test_an_order_whose_lines_are_all_cancelled_does_not_count(rows_of):
    then = "UPDATE order_lines SET line_status = 'cancelled' WHERE order_id < 11 OR id = 30;"
    script = Shop(lines={"line_status": ("text", ["shipped"])}, then=then).script()
    assert rows_of(script, "how many orders") == [(120,)]


def test_such_an_order_counts_when_it_is_asked_for(rows_of):
    then = "UPDATE order_lines SET line_status = 'cancelled' WHERE order_id < 11;"
    script = Shop(lines={"line_status": ("text", ["shipped"])}, then=then).script()
    assert rows_of(script, "how many orders including cancelled") == [(130,)]


def test_a_shared_table_of_lists_names_each_by_its_column(ask):
    lists = table("lookup", "lookup_id int PRIMARY KEY, list_name text, label text", "1, 'occasion', 'Wedding'", "2, 'occasion', 'Party'", "3, 'status', 'Paid'", "4, 'status', 'Cancelled'")  # fmt: skip
    shop = Shop(where="occasion_lk = 1 AND status_lk = 3", then=lists, orders={"occasion_lk": ("int", [1, 1, 1, 2]), "status_lk": ("int", [3, 3, 3, 4])})  # fmt: skip
    assert first_row(ask, shop, "revenue by occasion") == ("Wedding", pytest.approx(shop.meant()))


def changed(*statements):
    return "".join(f"{statement};" for statement in statements)


ISBN = changed("ALTER TABLE products ADD isbn text", "UPDATE products SET isbn = '978' || (100 + id)")
PART_NUMBERS = changed(
    "ALTER TABLE products ADD part_number text", "UPDATE products SET part_number = 'BR' || (100 + id)"
)
ORGANIC = changed(
    "ALTER TABLE products ADD organic_flag text DEFAULT 'N'", "UPDATE products SET organic_flag = 'Y' WHERE id < 4"
)
FORMATS = changed(
    "ALTER TABLE products ADD format text",
    "UPDATE products SET name = 'Widget Ax', format = 'Size ' || id WHERE id < 6",
)
SPOTS = {"spot_length": ("int", [30, 60]), "spots": ("int", lambda q, p: q), "rate_per_spot": (MONEY, lambda q, p: p)}
HEADS, FARES = ("int", [12, 16, 30, 49]), (MONEY, lambda q, p: round(300 + 7 * q + 3 * p))
CASES = changed(
    "UPDATE products SET name = name || ' (case)'", "UPDATE products SET name = 'Mango (case)' WHERE id = 1"
)
READ = {
    "books, by their ISBN": Shop("qty", then=ISBN, question="how many books did we sell"),
    "bags, by their price": Shop("qty", then="ALTER TABLE products RENAME list_price TO bag_price;", question="bags sold"),
    "a part by its number": Shop(where="p.id = 3", then=PART_NUMBERS, question="revenue for part BR103"),
    "a product's flag": Shop(where="p.id < 4", then=ORGANIC, question="revenue from organic items"),
    "one title in several formats": Shop(where="p.id < 6", then=FORMATS, question="top product"),
    "spots, and not their length": Shop("spots * rate_per_spot", lines=SPOTS, without=NO_PRICE),
    "the hire of a coach": Shop("hire_price", lines={"passengers": HEADS, "hire_price": FARES}, without=NO_PRICE),
    "cases of one product": Shop(where="p.id = 1", then=CASES, question="revenue from cases of mango"),
    "a wholesaler's own price": Shop("qty * wholesale_price", lines={"suggested_retail_price": (MONEY, lambda q, p: 2 * p), "wholesale_price": EACH}, without="unit_price"),
    "exclusive of tax": Shop("tax_exclusive_total", lines={"tax_exclusive_total": LINE, "tax_inclusive_total": (MONEY, lambda q, p: round(1.1 * q * p, 2))}, without="unit_price"),
    "a fee that was charged": Shop("fee_charged", lines={"fee_charged": LINE}, without=NO_PRICE),
    "cubic metres": Shop("volume_m3", lines={"volume_m3": ("real", lambda q, p: q / 4), "amount": LINE}, without=NO_PRICE, question="cubic metres sold"),
    "a rep called Bill": Shop(where="salesperson = 'Bill Novak'", orders={"salesperson": ("text", ["Bill Novak", "Ida Berg"])}, question="where's Bill at for sales"),
    "the verb beside him": Shop(orders={"salesperson": ("text", ["Bill Novak", "Ida Berg"])}, question="how much did we bill"),
    "a retailer's cost": Shop("qty * list_price", lines={"wholesale_price": (MONEY, lambda q, p: round(p / 2, 2))}, without="unit_price"),
    "the most, beside a rep called Max": Shop("1", where="l.id = 2", orders={"salesperson": ("text", lambda n: "Max Power" if n > 1 else "Ida Berg")}, then="UPDATE order_lines SET qty = 0; UPDATE order_lines SET qty = 1, unit_price = 1 WHERE id = 2;", question="which customer has max revenue"),
    "a discount, by a local tax": Shop("price - discount", lines={"price": (MONEY, lambda q, p: 100 * q + p), "discount": (MONEY, lambda q, p: 25 * (q == 2)), "sales_tax": (MONEY, lambda q, p: round(0.086 * (100 * q + p - 25 * (q == 2)), 2))}, without=NO_PRICE),
    "pay beside a bill": Shop("bill_amount - pay_amount", lines={"bill_amount": LINE, "pay_amount": (MONEY, lambda q, p: 3 * q)}, without="unit_price", question="profit"),
    "sales to retailers": Shop("qty * wholesale_price", lines={"retailer": ("text", ["Nook", "Cranny"]), "retail_price": (MONEY, lambda q, p: 2 * p), "wholesale_price": EACH}, without="unit_price"),
    "the amount that has been converted": Shop("amt_usd", orders={"currency": ("text", ["USD", "JPY"])}, lines={"amt": LINE, "amt_usd": (MONEY, lambda q, p: round(q * p / (1 if q < 3 else 7), 2))}),
    "discounts against the gross": Shop("l.discount_amount / (SELECT sum(qty * unit_price) FROM order_lines)", lines={"discount_amount": (MONEY, lambda q, p: q / 2)}, question="discounts as a percentage of gross sales"),
    "a tier of members": Shop(where="tier = 'premium'", customers={"tier": ("text", ["member", "premium"])}, question="revenue from premium members"),
    "goods by the can": Shop(lines={"uom": ("text", ["Can", "Box"])}, question="Can you check total revenue"),
    "the guests of a check": Shop("guest_count / 2.0", orders={"guest_count": ("int", [1, 2, 4, 6])}, question="how many guests did we serve"),
}  # fmt: skip


@pytest.mark.parametrize("name", READ)
def test_it_is_read_as_the_business_means_it(ask, name):
    assert first_row(ask, READ[name], READ[name].question)[-1] == pytest.approx(READ[name].meant(), abs=0.01)


def test_a_shop_that_sells_some_books_is_not_all_books(ask):
    shop = Shop(then=ISBN + "UPDATE products SET isbn = NULL WHERE id > 6;")
    assert ask(shop.script(), "how many books did we sell").status == "declined"


def test_a_case_price_beside_another_does_not_make_cases_the_unit(ask):
    shop = Shop(then="ALTER TABLE products ADD case_price real DEFAULT 100;")
    assert ask(shop.script(), "how many cases did we sell").status == "declined"


def test_books_of_one_title_by_different_authors_stay_apart(ask):
    shop = Shop(
        then=FORMATS + changed("ALTER TABLE products ADD author text", "UPDATE products SET author = 'Poet ' || id")
    )
    assert len(ask(shop.script(), "revenue by product").results[-1].rows) == 12


@pytest.mark.parametrize(("column", "status"), [("job_title", "declined"), ("city", "answered")])
def test_staff_are_baristas_unless_they_have_jobs(ask, column, status):
    staff = table(
        "employees", f"id int PRIMARY KEY, name text, {column} text", "1, 'Ida', 'Cashier'", "2, 'Tom', 'Manager'"
    )
    assert ask(Shop(orders={"employee_id": ("int", [1, 2])}, then=staff).script(), "top barista").status == status


@pytest.mark.parametrize(("name", "status"), [("amount", "clarify"), ("fee_amount", "answered")])
def test_a_fifth_in_tax_may_be_on_top_or_inside_unless_it_is_on_a_fee(ask, name, status):
    rows = (f"'2025-03-04', 'Firm {n}', {105 * n}, {21 * n}" for n in range(1, 20))
    answer = ask(table("sales", f"sold_on date, customer text, {name} int, vat int", *rows))
    assert (answer.status, "19,950.00" in answer.text) == (status, True)


@pytest.mark.parametrize(("name", "prices"), [("price", FARES), ("booking_price", EACH)])
def test_a_price_beside_passengers_may_be_for_them_all(ask, name, prices):
    shop = Shop(name, lines={"passengers": HEADS, name: prices}, without=NO_PRICE)
    answer = ask(shop.script())
    assert (answer.status, f"{shop.meant():,.2f}" in answer.text) == ("clarify", True)


def test_a_tables_own_key_does_not_lead_to_the_staff(create_on, analyst_on):
    staff = table("employees", "id int PRIMARY KEY, name text", "1, 'Ida'", "2, 'Tom'")
    shippers = table("shippers", "shipper_id int PRIMARY KEY, name text", "1, 'Swift'", "2, 'Sure'")
    shop = Shop(orders={"shipper_id": ("int", [1, 2])}, then=staff + shippers)
    assert analyst_on(create_on("sqlite", shop.script())).ask("revenue by employee").status == "declined"


def test_a_product_is_shown_by_its_sku_when_that_is_asked_for(ask):
    script = table(
        "inventory", "sku text PRIMARY KEY, product_name text, price int", "'KC-1', 'Kettle', 5", "'KC-2', 'Mug', 2"
    )
    script += table("sales", "sold_on date, sku text, quantity int, amount int", "'2025-03-04', 'KC-1', 3, 15")
    assert [ask(script, f"units by {noun}").results[-1].rows for noun in ("SKU", "product")] == [
        [("KC-1", 3)],
        [("Kettle", 3)],
    ]


def test_a_load_stamp_does_not_make_a_subscription_one_order(ask):
    shop = flat("l.id AS id, 'sub_' || l.id % 60 AS subscription_id, '2026-01-01 10:00:00' AS synced_at")
    shop.then = shop.then.replace("order_date, qty", "order_date AS created, qty")
    assert first_row(ask, shop, "how many orders") == (260,)


def test_members_are_the_customers_who_are_marked_so(ask):
    shop = Shop(customers={"is_member": ("int", lambda n: int(n < 6))})
    assert first_row(ask, shop, "how many members bought in 2025") == (5,)
    assert sorted(row[0] for row in ask(shop.script(), "revenue per member").results[-1].rows)[-1] == "Firm Ex"


def test_the_two_ends_of_a_trip_are_told_apart(ask):
    cities = table("cities", "city_id int PRIMARY KEY, name text", "1, 'Surat'", "2, 'Pune'")
    shop = Shop(orders={"from_city_id": ("int", [1]), "to_city_id": ("int", [2])}, then=cities)
    assert [first_row(ask, shop, f"revenue by {end} city")[0] for end in ("origin", "destination")] == ["Surat", "Pune"]


def test_a_list_of_kinds_is_not_the_sales(ask):
    script = table(
        "appointment_types", "id int PRIMARY KEY, name text, standard_fee int", "1, 'Massage', 80", "2, 'Consult', 60"
    )
    assert ask(script + table("staff", "id int, name text", "1, 'Ida'")).status == "declined"


def test_a_lines_own_number_does_not_lead_to_a_sale(create_on, analyst_on):
    script = table(
        "sales",
        "sale_id int PRIMARY KEY, sold_on date, branch text",
        "1, '2025-03-04', 'East'",
        "2, '2025-03-05', 'West'",
    )
    script += table(
        "item_sale_lines",
        "sale_line_id int PRIMARY KEY, sale_id int, quantity int, amount int",
        "1, 2, 1, 5",
        "2, 2, 1, 7",
    )
    assert analyst_on(create_on("sqlite", script)).ask("revenue by branch").results[-1].rows == [("West", 12)]


def test_average_tickets_are_counted(ask):
    shop = Shop(then="ALTER TABLE order_lines RENAME qty TO tickets_sold;")
    assert first_row(ask, shop, "avg tickets per order") == (pytest.approx(Shop("qty / 130.0").meant()),)


def test_a_converted_amount_that_most_rows_lack_is_not_taken(ask):
    lines = {"amount": LINE, "amount_usd": (MONEY, lambda q, p: round(q * p * 1.3, 2) if q == 10 else None)}
    answer = ask(Shop(lines=lines, without=NO_PRICE).script())
    assert f"{Shop('amount', lines=lines).meant():,.2f}" in answer.text


def test_a_company_that_only_some_buyers_give_is_not_the_customer(ask):
    shop = flat("o.id AS order_id, CASE WHEN c.id < 5 THEN c.name END AS billing_company")
    assert ask(shop.script(), "how many customers").status == "declined"


def test_a_hotels_restaurant_is_not_the_hotel(ask):
    shop = Shop(orders={"room_type": ("text", ["Double", "Suite"])})
    assert ask(shop.script(), "how much did the restaurant take").status == "declined"


def test_a_free_month_comes_off_the_rent(ask):
    rents = [(100 + n, (100 + n) * (n % 9 == 0)) for n in range(90)]
    rows = (
        f"'2025-03-04', {rent}, {free}, {(rent - free) * 0.06:.2f}, {(rent - free) * 1.06:.2f}" for rent, free in rents
    )
    script = table(
        "invoices", "invoice_date date, rent_amount real, promo_discount real, tax real, invoice_total real", *rows
    )
    assert ask(script).results[-1].rows == [(sum(rent - free for rent, free in rents),)]


def test_a_project_that_is_billed_in_stages_is_not_its_invoices(ask):
    script = table("projects", "project_id int PRIMARY KEY, sector text", "1, 'Mining'", "2, 'Energy'")
    rows = (f"{n}, {1 + n % 2}, '2025-03-04', 50" for n in range(6))
    script += table("invoices", "invoice_id int PRIMARY KEY, project_id int, invoice_date date, amount int", *rows)
    answer = ask(script, "how many projects did we invoice")
    assert answer.status != "answered" or answer.results[-1].rows == [(2,)]
