"""How accounting systems, shops, tills and CRMs keep their sales, and in other languages than English."""

import pytest

from tests.semantics.inference.test_inference import sales


@pytest.mark.parametrize(
    ("column", "sale", "others"),
    [
        ("type", "ACCREC", ["ACCPAY"]),
        ("move_type", "out_invoice", ["in_invoice", "in_refund", "entry"]),
        ("txn_type", "Invoice", ["Bill", "Estimate", "Payment", "Purchase Order", "Journal Entry"]),
        ("type", "CustInvc", ["VendBill", "CustPymt", "SalesOrd"]),
        ("document_type", "Bill", ["Quote"]),
        ("line_type", "product", ["tax"]),
        ("belegart", "Rechnung", ["Angebot", "Lieferschein"]),
        ("tipo_documento", "Factura", ["Presupuesto"]),
        ("status", "bezahlt", ["Entwurf", "storniert"]),
        ("statut", "payée", ["brouillon", "annulée"]),
        ("estado", "pagada", ["borrador", "anulada"]),
        ("stato", "consegnato", ["bozza", "annullato"]),
        ("status", "betaald", ["concept", "geannuleerd"]),
        ("situacao", "entregue", ["cancelado", "orçamento"]),
        ("status", "Completed", ["NoShow", "Expired"]),
        ("state", "posted", ["draft"]),
        ("valid", "1", ["0"]),
        ("canceled", "N", ["Y", "C"]),
        ("storniert", "nein", ["ja"]),
        ("is_void", "0", ["-1"]),
        ("is_won", "true", ["false"]),
    ],
)
def test_rows_that_are_no_sales(rows_of, column, sale, others):
    script = sales(f"amount int, {column} text", f"5, '{sale}'", *(f"70, '{other}'" for other in others))
    assert rows_of(script, "total revenue") == [(5,)]


@pytest.mark.parametrize(
    ("column", "sale", "credit"),
    [
        ("move_type", "out_invoice", "out_refund"),
        ("txn_type", "Invoice", "Credit Memo"),
        ("type", "CustInvc", "CustCred"),
        ("transaction_type", "Purchase", "Refund"),
        ("belegart", "Rechnung", "Gutschrift"),
        ("tipo_documento", "Factura", "Abono"),
    ],
)
@pytest.mark.parametrize("sign", ["", "-"])
def test_credits_are_taken_off_whatever_their_sign(rows_of, column, sale, credit, sign):
    script = sales(f"amount int, qty int, {column} text", f"70, 3, '{sale}'", f"{sign}5, {sign}1, '{credit}'")
    assert rows_of(script, "revenue and units") == [(65, 2)]


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("status", ["shipped", "pending", "returned", "In Progress"]),
        ("doc_status", ["O", "C"]),
        ("payment_status", ["1", "2", "3"]),
        ("state", ["CA", "TX", "VA"]),
        ("cidade text, estado", ["Santos', 'SP", "Niterói', 'RJ", "Uberaba', 'MG"]),
        ("order_type", ["WEB", "POS", "B2B"]),
        ("order_type", ["Delivery", "Dine in", "Credit Card", "Special Offer"]),
        ("sale_type", ["Cash", "Credit"]),
        ("payment_type", ["Transfer", "Credit", "Invoice"]),
        ("type", ["Basket", "Adjustable desk", "Transfer paper"]),
    ],
)
def test_columns_that_raise_no_doubt(rows_of, column, values):
    script = sales(f"amount int, {column} text", *(f"1, '{value}'" for value in values))
    assert rows_of(script, "total revenue") == [(len(values),)]


@pytest.mark.parametrize(
    ("columns", "rows", "revenue"),
    [
        ("sku text, quantity int, item_price numeric", ["'a', 1, 10", "'a', 3, 30", "'b', 2, 8", "'b', 1, 4"], 52),
        ("sku text, quantity int, item_price numeric", ["'a', 1, 10", "'a', 3, 9", "'b', 2, 4", "'b', 1, 4"], 49),
        ("qty int, price numeric, tax numeric, total numeric", ["2, 100, 20, 220", "1, 50, 5, 55"], 250),
        ("amount_inc_gst numeric, gst numeric", ["440, 40", "55, 5"], 450),
        ("montant_ttc numeric, montant_ht numeric", ["120, 100"], 100),
        ("aantal int, prijs numeric, korting_procent numeric", ["2, 100, 10"], 180),
        ("aantal int, verkoopprijs numeric, kortingspercentage numeric", ["2, 100, 10"], 180),
        (
            "sku text, qty int, gross_price int, discount int, net_price int",
            ["'a', 1, 10, 0, 10", "'a', 3, 30, 2, 28"],
            38,
        ),
        ("subtotal numeric, discount_percent numeric, line_discount numeric", ["9.99, 0.15, 1.5"], 8.49),
    ],
)
def test_amounts(rows_of, columns, rows, revenue):
    assert rows_of(sales(columns, *rows), "total revenue") == [(revenue,)]


@pytest.mark.parametrize(
    ("columns", "line", "total"),
    [
        ("qty int, price numeric, discount numeric", "2, 100, 10", 180),
        ("qty int, price numeric, discount numeric", "2, 100, 10", 190),
        ("amount numeric, discount_amount numeric", "200, 10", 190),
        ("amount numeric, discount_amount numeric", "200, 10", 200),
    ],
)
def test_the_header_tells_how_a_discount_is_meant(rows_of, columns, line, total):
    script = f"""
        CREATE TABLE orders (id int PRIMARY KEY, freight numeric, total numeric); INSERT INTO orders VALUES (1, 3, {total + 3});
        CREATE TABLE order_lines (order_id int, {columns}); INSERT INTO order_lines VALUES (1, {line});
    """
    assert rows_of(script, "total revenue") == [(total,)]


LEDGER = """
    CREATE TABLE contacts (contact_id text, name text, is_customer int);
    INSERT INTO contacts VALUES ('c1', 'Harbor', 1), ('c2', 'Landlord', 0);
    CREATE TABLE accounts (code text, name text); INSERT INTO accounts VALUES ('200', 'Fees');
    CREATE TABLE items (item_id text, code text, name text); INSERT INTO items VALUES ('i1', 'WEB', 'Website');
    CREATE TABLE invoices (invoice_id text, contact_id text); INSERT INTO invoices VALUES ('a', 'c1');
    CREATE TABLE invoice_line_items (line_item_id text, invoice_id text, item_code text, account_code text, line_amount int);
    INSERT INTO invoice_line_items VALUES ('l1', 'a', 'WEB', '200', 7), ('l2', 'a', 'WEB', '200', 3);
"""
BLOG_SHOP = """
    CREATE TABLE posts (id int PRIMARY KEY, post_date text, post_title text, post_name text, post_type text);
    INSERT INTO posts VALUES (1, '2026-01-01', 'About', 'about', 'page'), (2, '2026-01-01', 'Earl Grey', 'earl-grey', 'product');
    CREATE TABLE customers (customer_id int PRIMARY KEY, username text, first_name text, last_name text);
    INSERT INTO customers VALUES (1, 'nb77', 'Nora', 'Bell');
    CREATE TABLE order_stats (order_id int PRIMARY KEY, customer_id int); INSERT INTO order_stats VALUES (1, 1);
    CREATE TABLE order_products (order_id int, product_id int, customer_id int, qty int, net_revenue int);
    INSERT INTO order_products VALUES (1, 2, 1, 1, 10);
"""
CRM = """
    CREATE TABLE users (id int PRIMARY KEY, name text); INSERT INTO users VALUES (1, 'Ann');
    CREATE TABLE organizations (id int PRIMARY KEY, name text); INSERT INTO organizations VALUES (1, 'Alder');
    CREATE TABLE "Product2" (id int PRIMARY KEY, name text); INSERT INTO "Product2" VALUES (1, 'Shield');
    CREATE TABLE deals (id int PRIMARY KEY, org_id int, user_id int); INSERT INTO deals VALUES (1, 1, 1);
    CREATE TABLE deal_lines (deal_id int, "Product2Id" int, quantity int, amount int); INSERT INTO deal_lines VALUES (1, 1, 1, 10);
"""
DOCUMENTS = """
    CREATE TABLE "tabSales Invoice" (name text, creation date, posting_date date, net_total int);
    INSERT INTO "tabSales Invoice" VALUES ('S-1', '2025-12-30', '2026-01-02', 10);
    CREATE TABLE "tabSales Invoice Item" (name text, parent text, brand text, qty int, net_amount int);
    INSERT INTO "tabSales Invoice Item" VALUES ('x', 'S-1', 'Helix', 1, 10);
"""
SPA = """
    CREATE TABLE services (service_id int PRIMARY KEY, service_name text); INSERT INTO services VALUES (1, 'Cut');
    CREATE TABLE categories (category_id int PRIMARY KEY, name text); INSERT INTO categories VALUES (1, 'Hair');
    CREATE TABLE service_categories (service_id int, category_id int); INSERT INTO service_categories VALUES (1, 1);
    CREATE TABLE appointments (appointment_id int PRIMARY KEY, status text);
    INSERT INTO appointments VALUES (1, 'Completed'), (2, 'Cancelled');
    CREATE TABLE appointment_services (appointment_id int, service_id int, price int);
    INSERT INTO appointment_services VALUES (1, 1, 10), (2, 1, 70);
"""
SUMMED_DISCOUNT = """
    CREATE TABLE orders (id int PRIMARY KEY, total_discounts numeric, shipping_address_province text);
    INSERT INTO orders VALUES (1, 7.25, 'Ontario');
    CREATE TABLE order_lines (order_id int, qty int, price numeric, total_discount numeric);
    INSERT INTO order_lines VALUES (1, 1, 10, 5), (1, 1, 7.25, 2.25);
"""
GERMAN = """
    CREATE TABLE kunden (kunden_nr int PRIMARY KEY, firma text, bundesland text); INSERT INTO kunden VALUES (1, 'Adler', 'Bayern');
    CREATE TABLE vertreter (vertreter_id int PRIMARY KEY, name text); INSERT INTO vertreter VALUES (1, 'Vogel');
    CREATE TABLE rechnungen (rechnung_nr int PRIMARY KEY, kunden_nr int, vertreter_id int, nettobetrag int);
    INSERT INTO rechnungen VALUES (1, 1, 1, 10);
"""
ITALIAN = """
    CREATE TABLE clienti (id int PRIMARY KEY, ragione_sociale text); INSERT INTO clienti VALUES (1, 'Rossi');
    CREATE TABLE fatture (id int PRIMARY KEY, cliente_id int, data date); INSERT INTO fatture VALUES (1, 1, '2026-01-02');
    CREATE TABLE righe_fattura (fattura_id int, quantita int, prezzo_unitario int); INSERT INTO righe_fattura VALUES (1, 2, 5);
"""
MOVES = """
    CREATE TABLE salesperson_purchaser (code text, name text); INSERT INTO salesperson_purchaser VALUES ('JR', 'John');
    CREATE TABLE account_move (id int PRIMARY KEY, move_type text, salesperson_code text, datef text);
    INSERT INTO account_move VALUES (1, 'out_invoice', 'JR', '2026-01-02'), (2, 'in_invoice', 'JR', '2026-01-02');
    CREATE TABLE account_move_line (move_id int, product_id int, quantity int, amount int);
    INSERT INTO account_move_line VALUES (1, 1, 1, 4), (1, 2, 1, 6), (1, NULL, NULL, 10), (2, 1, 1, 70);
"""
BY_SKU = """
    CREATE TABLE skus (sku text, sku_name text); INSERT INTO skus VALUES ('B-1', 'Lager');
    CREATE TABLE accounts (account_no text, account_name text, account_manager text); INSERT INTO accounts VALUES ('A', 'Inn', 'Gina');
    CREATE TABLE sales (sku text, account_no text, tender_type text, net_sales int); INSERT INTO sales VALUES ('B-1', 'A', 'cash', 10);
"""


@pytest.mark.parametrize(
    ("script", "question", "label"),
    [
        (LEDGER, "revenue by client", "Harbor"),
        (LEDGER, "revenue by product", "Website"),
        (BLOG_SHOP, "revenue by product", "Earl Grey"),
        (BLOG_SHOP, "revenue by customer", "Nora Bell"),
        (CRM, "revenue by customer", "Alder"),
        (CRM, "bookings by rep", "Ann"),
        (CRM, "revenue by product", "Shield"),
        (DOCUMENTS, "revenue by brand in 2026", "Helix"),
        (SPA, "revenue by service", "Cut"),
        (SPA, "revenue by category", "Hair"),
        (SUMMED_DISCOUNT, "revenue by province", "Ontario"),
        (GERMAN, "revenue by customer", "Adler"),
        (GERMAN, "revenue by rep", "Vogel"),
        (GERMAN, "revenue by Bundesland", "Bayern"),
        (ITALIAN, "revenue by customer in 2026", "Rossi"),
        (MOVES, "revenue by rep in 2026", "John"),
        (BY_SKU, "revenue by product", "Lager"),
        (BY_SKU, "revenue by rep", "Gina"),
        (BY_SKU, "revenue by payment method", "cash"),
    ],
    ids=lambda value: "" if "CREATE" in str(value) else None,
)
def test_who_and_what(rows_of, script, question, label):
    assert rows_of(script, question) == [(label, 10)]


@pytest.mark.parametrize(("script", "metric"), [(LEDGER, "customers"), (BLOG_SHOP, "products")], ids=["flag", "type"])
def test_a_table_of_several_kinds_is_not_counted_whole(create, analyst_on, script, metric):
    assert analyst_on(create(script)).metrics(f"{metric}_on_file").rows == [(1,)]
