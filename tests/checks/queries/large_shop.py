"""A shop of any size, and queries on it, for the tests and the benchmark. Runs on SQLite and PostgreSQL."""

LINES = "FROM orders o JOIN lines l ON l.order_id = o.order_id"
CASES = [
    ("join_fanout", f"SELECT SUM(o.total) {LINES} WHERE o.currency = 'USD'"),
    ("join_fanout", f"SELECT SUM(o.total) {LINES} WHERE o.order_id BETWEEN 5000 AND 5100 AND o.currency = 'USD'"),
    ("missing_join", "SELECT COUNT(*) FROM orders o, products p WHERE o.order_id < 50"),
    ("dropped_rows", "SELECT c.segment, COUNT(*) FROM orders o JOIN customers c USING (customer_id) GROUP BY 1"),
    ("unknown_value", "SELECT COUNT(*) FROM orders WHERE status = 'Delivered'"),
    ("integer_division", "SELECT SUM(quantity) / COUNT(*) AS per_line FROM lines WHERE line_id < 9000"),
    ("date_boundary", "SELECT COUNT(*) FROM orders WHERE ordered_at BETWEEN '2025-04-01' AND '2025-06-28'"),
    ("null_arithmetic", "SELECT SUM(quantity - returned) FROM lines"),
    ("not_in_null", "SELECT COUNT(*) FROM products WHERE product_id NOT IN (SELECT customer_id FROM orders)"),
    ("mixed_currency", "SELECT SUM(quantity * unit_price) FROM lines"),
    (None, "SELECT * FROM lines LIMIT 10"),
    (None, "SELECT total FROM orders WHERE order_id = 7777 AND status = 'delivered'"),
    (None, "SELECT COUNT(*) FROM customers WHERE name = 'Customer 5555'"),
    (None, f"SELECT o.currency, SUM(l.quantity * l.unit_price) {LINES} WHERE o.order_id = 7777 GROUP BY 1"),
    (None, f"SELECT o.currency, SUM(o.total) {LINES} WHERE l.product_id = 7 GROUP BY 1"),
    (
        None,
        f"SELECT p.category, o.currency, SUM(l.quantity * l.unit_price) {LINES} JOIN products p USING (product_id) "
        "WHERE o.ordered_at >= '2025-06-01' AND o.ordered_at < '2025-07-01' AND o.status = 'delivered' GROUP BY 1, 2",
    ),
    (
        None,
        "SELECT o.currency, SUM(o.total), SUM(u.units - 1) FROM orders o LEFT JOIN "
        "(SELECT order_id, SUM(quantity) AS units FROM lines GROUP BY 1) u USING (order_id) GROUP BY 1",
    ),
    (None, "SELECT currency, SUM(total) FROM orders LEFT JOIN customers USING (customer_id) GROUP BY 1, segment"),
]


def large_shop(lines, keys):
    """Four lines an order, through one year. One order in 97 is a guest's."""
    orders, customers = lines // 4, max(12_000, lines // 50)
    key = "PRIMARY KEY" if keys else ""

    def numbers(count):
        return f"FROM (WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < {count - 1}) SELECT n FROM s) AS s"

    def two_digits(number):
        return f"substr(CAST(101 + {number} AS text), 2)"

    day = f"(n / {orders // 336 + 1})"
    moment = f"'2025-' || {two_digits(f'{day} / 28')} || '-' || {two_digits(f'{day} % 28')} || ' 10:30:00'"
    script = f"""
        CREATE TABLE products (product_id INTEGER {key}, category TEXT);
        CREATE TABLE customers (customer_id INTEGER {key}, name TEXT, segment TEXT);
        CREATE TABLE orders (
            order_id INTEGER {key}, customer_id INTEGER, ordered_at TEXT, status TEXT, currency TEXT, total NUMERIC
        );
        CREATE TABLE lines (
            line_id INTEGER {key}, order_id INTEGER, product_id INTEGER, quantity INTEGER, unit_price NUMERIC,
            returned INTEGER
        );
        INSERT INTO products SELECT n, 'Category ' || n % 8 {numbers(500)};
        INSERT INTO customers SELECT n, 'Customer ' || n, 'Segment ' || n % 3 {numbers(customers)};
        INSERT INTO orders SELECT n, CASE WHEN n % 97 > 0 THEN n * 31 % {customers} END, {moment},
            CASE WHEN n % 10 = 0 THEN 'cancelled' ELSE 'delivered' END,
            CASE WHEN n % 3 = 0 THEN 'EUR' ELSE 'USD' END, 20.25 + n % 400 {numbers(orders)};
        INSERT INTO lines SELECT n, n / 4, n % 500, 1 + n % 6, 4.5 + n % 90, CASE WHEN n % 20 = 0 THEN 1 END
            {numbers(lines)}
    """
    indexes = "; CREATE INDEX by_order ON lines (order_id); CREATE INDEX by_time ON orders (ordered_at)"
    return script + indexes * keys
