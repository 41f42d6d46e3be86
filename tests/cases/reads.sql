-- Valid reads of guard-schema.sql, one a line, under the engines that run them.
-- engines: sqlite postgres duckdb
SELECT * FROM orders NATURAL JOIN (SELECT id AS customer_id, region FROM customers) c ORDER BY id
SELECT id, name FROM (SELECT * FROM customers JOIN (SELECT customer_id AS id, total FROM orders) o USING (id)) t ORDER BY total
SELECT c.*, o.total FROM (customers c JOIN orders o ON o.customer_id = c.id) ORDER BY o.id
SELECT c.id FROM ((customers c JOIN orders o ON o.customer_id = c.id) JOIN order_items i ON i.order_id = o.id) ORDER BY 1
SELECT j.total FROM (orders JOIN order_items ON order_id = id) AS j ORDER BY 1
SELECT t.n FROM ((SELECT count(*) AS n FROM orders)) t
SELECT a.n, b.n FROM ((SELECT 1 AS n) a JOIN (SELECT 2 AS n) b ON a.n < b.n)
SELECT name FROM customers c WHERE EXISTS (SELECT 1 FROM orders WHERE customer_id = c.id AND region = 'North') ORDER BY 1
SELECT (SELECT max(t.total) FROM orders t WHERE t.customer_id = c.id) AS m FROM customers c ORDER BY id
SELECT t.name FROM customers t WHERE t.id IN (SELECT t.customer_id FROM orders t) ORDER BY 1
SELECT region AS r, count(*) AS n FROM customers GROUP BY r ORDER BY n DESC, r
SELECT name AS label FROM customers UNION SELECT name FROM products ORDER BY label LIMIT 3
WITH a AS (SELECT id FROM orders), b (n) AS (SELECT count(*) FROM a) SELECT n FROM b
WITH a AS (WITH b AS (SELECT 1 AS x) SELECT x FROM b) SELECT x FROM a UNION ALL SELECT x + 1 FROM a
WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 5) SELECT sum(i) FROM n
WITH t AS NOT MATERIALIZED (SELECT 1 AS x) SELECT * FROM t
SELECT id FROM orders WHERE (customer_id, status) IN (VALUES (1, 'paid')) ORDER BY 1
SELECT id FROM orders WHERE (customer_id, id) > (1, 1) AND NOT (status LIKE ('p%')) ORDER BY (id)
SELECT CASE status WHEN 'paid' THEN (1) ELSE (0) END, CASE WHEN (total > 50) THEN 'x' END FROM orders ORDER BY id
SELECT DISTINCT (region) FROM customers WHERE id BETWEEN (1) AND (3) GROUP BY (region) HAVING (count(*) > 0) ORDER BY 1 LIMIT (5) OFFSET (0)
SELECT sum(total) OVER (PARTITION BY (customer_id) ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW) FROM orders ORDER BY id
SELECT count(*) OVER (ORDER BY status GROUPS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW), rank() OVER (w ORDER BY id) FROM orders WINDOW w AS (PARTITION BY status) ORDER BY id
SELECT percent_rank() OVER w, cume_dist() OVER w, nth_value(id, 2) OVER w, lead(id, 1, 0) OVER w FROM orders WINDOW w AS (ORDER BY id)
SELECT count(DISTINCT customer_id), sum(DISTINCT total), avg(ALL total), count(*) FILTER (WHERE total IS NULL) FROM orders
SELECT id FROM orders WHERE total IS DISTINCT FROM 80 AND status IS NOT NULL AND total NOTNULL AND (total > 1) IS TRUE ORDER BY id
SELECT name FROM products WHERE name LIKE '100\%%' ESCAPE '\'
SELECT CAST(total AS DECIMAL(10, 1)), CAST(id AS VARCHAR(5)), CAST(id AS CHARACTER VARYING(5)), CAST(id AS DOUBLE PRECISION) FROM orders ORDER BY orders.id
SELECT 1 AS date, 2 AS value, 3 AS key, 4 AS "order", 5 AS "a""b", 1e3, .5, 5., -1 - -1, 7 & 3 | 8, 1 << 2
SELECT date, value, year, count, first, comment, replace FROM (SELECT 1 AS date, 2 AS value, 3 AS year, 4 AS count, 5 AS first, 6 AS comment, 7 AS replace) t
SELECT sum(o.total) total, o.status state FROM orders o GROUP BY o.status ORDER BY total DESC NULLS LAST
SELECT '--', '/* x */', ';', '?', '$1', ':a', '"', '[', '`', '\' FROM orders WHERE id = 1
SELECT id FROM orders ORDER/* by what */BY id
SELECT o.id FROM orders o FULL OUTER JOIN customers c ON c.id = o.customer_id CROSS JOIN (SELECT 1) x WHERE o.id > 5 ORDER BY 1
SELECT coalesce(NULL, NULL, id), nullif(id, 1), abs(-id), round(total), length(status), trim(status), ltrim(status, 'p') FROM orders ORDER BY id
-- engines: sqlite postgres
WITH RECURSIVE a (i) AS (SELECT j FROM b), b (j) AS (VALUES (1), (2)) SELECT * FROM a
SELECT column1, v.column2 FROM (VALUES (1, 'a'), (2, 'b')) v
-- engines: sqlite
SELECT rowid, _rowid_, o.oid FROM orders o
SELECT max(id, customer_id, 3), min(id, 2), substring(status, 2), trim(status, 'pd'), instr(status, 'a'), char(65, 66), unicode(status), hex(id), quote(status), typeof(total) FROM orders
SELECT date(ordered_at, 'start of month', '+1 month', '-1 day'), datetime(ordered_at, '+1 hour'), unixepoch(ordered_at), strftime('%W', ordered_at, '+1 day'), date('now') = current_date FROM orders
SELECT json_group_array(name), json_group_object(name, id), group_concat(DISTINCT region) FROM customers
SELECT upper(json_object('a', name) -> 'a'), json_array_length('[1]'), json_type('{}'), json_set('{}', '$.a', 1), json_valid(name) FROM customers
SELECT upper(doc -> 'a'), upper(doc ->> '$.a'), doc -> '$.b[#-1]' FROM (SELECT '{"a":"x","b":[1]}' AS doc)
SELECT key, value, fullkey FROM json_tree('{"a":[1]}') WHERE atom IS NOT NULL
SELECT json_each.value FROM customers, json_each(json_array(customers.id))
SELECT id FROM customers WHERE region = "North" OR name IN ("Ada Stone", "x") OR name LIKE "%Ltd"
SELECT strftime("%Y", ordered_at), status || " order", CASE WHEN id > 1 THEN "late" ELSE "early" END FROM orders
SELECT total * 2 AS twice FROM orders WHERE twice > 100
SELECT c.name FROM customers c UNION SELECT name FROM products ORDER BY c.name
SELECT ID, Customers.NAME, main.customers.region FROM CUSTOMERS
SELECT name FROM customers WHERE name GLOB 'A*' OR like('S%', name) OR glob('Z*', name) OR region IS 'West' OR id == 4
WITH picked AS (SELECT 1) SELECT id FROM orders WHERE id IN picked
WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 3) SELECT i FROM n
SELECT x'4142', 0x10, name COLLATE NOCASE, id 'label' FROM customers NOT INDEXED ORDER BY name COLLATE RTRIM DESC
SELECT sqrt(total), power(total, 2), ln(total), log(2, 8), log10(100), ceil(total), floor(total), mod(id, 2), sign(total), format('%,d', 1234) FROM orders
SELECT "count(*)", t."sum(total)" FROM (SELECT count(*), sum(total) FROM orders) t
SELECT CAST(id AS UNSIGNED), CAST(id AS STRING), CAST(id AS BLOB), CAST(id AS BIGINT) FROM orders
SELECT id FROM orders WHERE id IN ()
SELECT date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(date(ordered_at)))))))))))))))))))))))))))))) FROM orders
-- engines: postgres
SELECT t.count, t.sum, t.status, t.date_trunc, t.extract FROM (SELECT count(*), sum(total), status::varchar, date_trunc('day', min(ordered_at)), extract(year FROM min(ordered_at)) FROM orders GROUP BY status) t ORDER BY 3
SELECT row_to_json(c), to_jsonb(c.*), (c).name, (c).*, c IS NULL FROM customers c ORDER BY id
SELECT json_agg(t ORDER BY t.id) FROM (SELECT id FROM orders) t
SELECT a, b, email FROM customers c (a, b) ORDER BY a
SELECT v, i FROM unnest(ARRAY[3, 4]) WITH ORDINALITY AS u (v, i)
SELECT u.a, u.b, u.ordinality FROM unnest(ARRAY[3], ARRAY['x']) WITH ORDINALITY AS u (a, b)
SELECT w, w.w FROM customers, unnest(string_to_array(name, ' ')) w ORDER BY 1
SELECT p.word FROM customers c CROSS JOIN LATERAL unnest(string_to_array(c.name, ' ')) WITH ORDINALITY p (word, n) WHERE p.n = 1 ORDER BY 1
SELECT unnest FROM unnest(ARRAY[1])
SELECT generate_series, generate_series.generate_series FROM generate_series(1, 2)
SELECT g.n, g.i FROM pg_catalog.generate_series(1, 2) WITH ORDINALITY g (n, i)
SELECT e.key, e.value, (jsonb_each('{"a":1}')).key FROM customers c, LATERAL jsonb_each_text(to_jsonb(c)) e ORDER BY 1, 2
SELECT x ->> 'a', x.value, upper(x ->> 'a'), jsonb_typeof(x -> 'a') FROM jsonb_array_elements('[{"a":"b"}]') x
SELECT r.a, b FROM jsonb_to_recordset('[{"a":1,"b":"x"}]') AS r (a int, b text)
SELECT * FROM ROWS FROM (generate_series(1, 2), unnest(ARRAY['a'])) t (n, s) WHERE n > 0
SELECT d FROM date_trunc('month', TIMESTAMP '2024-02-03') d
SELECT pg_catalog.upper(name), "lower"(name), public.customers.id FROM public.customers ORDER BY 3
SELECT string_agg(DISTINCT region, ', ' ORDER BY region), array_agg(id ORDER BY id DESC), (array_agg(name ORDER BY id))[1:2], bool_and(id > 0) FROM customers
SELECT id FROM orders WHERE status = ANY (ARRAY['paid']) AND total > ALL (SELECT 1) AND status LIKE ANY (ARRAY['p%']) AND id <> SOME ('{1}'::int[]) ORDER BY 1
SELECT ARRAY(SELECT id FROM orders ORDER BY 1), ROW(1, 2), ARRAY[[1], [2]], ARRAY[]::int[], ARRAY[1] && ARRAY[1], ARRAY[1] @> ARRAY[1], ARRAY[1] <@ ARRAY[1]
SELECT status, customer_id, count(*) FROM orders GROUP BY GROUPING SETS ((status), (customer_id), ()), CUBE (status) ORDER BY 1, 2, 3
SELECT make_interval(days => 3), make_interval(months := 1), make_date(2024, 1, 2), date_bin('15 minutes', ordered_at, TIMESTAMP '2001-01-01'), justify_days(INTERVAL '35 days') FROM orders ORDER BY id
SELECT INTERVAL '1' DAY, INTERVAL '1-2' YEAR TO MONTH, id * INTERVAL '1 day', (id || ' days')::interval, date(ordered_at), ordered_at::timestamp(0) with time zone, TIME '10:00' FROM orders ORDER BY id
SELECT ordered_at + INTERVAL '1 month' - INTERVAL '1 day' last_day, ordered_at + INTERVAL '2 hours' * id FROM orders ORDER BY id
SELECT extract(epoch FROM ordered_at), extract('quarter' FROM ordered_at), date_part(lower('DOW'), ordered_at), to_date('2024', 'YYYY'), to_timestamp(0), timezone('UTC', ordered_at) FROM orders ORDER BY id
SELECT (DATE '2024-01-01', DATE '2024-02-01') OVERLAPS (ordered_at, ordered_at), daterange('2024-01-01', '2024-02-01') @> ordered_at::date FROM orders ORDER BY id
SELECT current_timestamp(0) > ordered_at, localtimestamp > ordered_at, current_date - 1 > ordered_at::date FROM orders
SELECT position('a' IN name), overlay(name PLACING 'x' FROM 1 FOR 1), left(name, 2), right(name, 2), initcap(name), lpad(id::text, 3, '0'), concat_ws('-', id, name), translate(name, 'a', 'b'), normalize(name, NFC) FROM customers ORDER BY id
SELECT name ~ '^A', name !~* 'x', name SIMILAR TO 'A%', name ~~ 'A%', regexp_replace(name, '\s+', '_', 'g'), (regexp_match(name, '(\w+)'))[1], substring(name FROM '^\w+'), trim(leading FROM name) FROM customers ORDER BY id
SELECT E'a\'b\n', U&'\0041', $tag$ it's $$ $tag$, B'101', X'1F', N'n', name COLLATE "C" FROM customers ORDER BY id
SELECT percentile_disc(ARRAY[0.25, 0.5]) WITHIN GROUP (ORDER BY total), rank(50) WITHIN GROUP (ORDER BY total), variance(total) FROM orders
SELECT width_bucket(total, 0, 500, 5), greatest(total, 50), div(id, 2), trunc(total, 1), |/ 4.0, @ -2, to_char(total, 'FM999,990.00'), total::money FROM orders ORDER BY id
SELECT '{"a":1}'::jsonb ?| ARRAY['a'], '{"a":1}'::jsonb - 'a', '{"a":[1]}'::jsonb #> '{a,0}', '{"a":1}'::jsonb @? '$.a', ('{"a":1}'::jsonb)['a'], json_object('{a,1}'), jsonb_path_query_first('{"a":1}', '$.a')
SELECT to_tsvector(name) @@ to_tsquery('ada') FROM customers ORDER BY id
SELECT id FROM ONLY orders WHERE total BETWEEN SYMMETRIC 100 AND 50 ORDER BY id LIMIT ALL
SELECT count(*) FROM orders TABLESAMPLE BERNOULLI (100) REPEATABLE (1)
(SELECT id FROM orders UNION SELECT id FROM products) EXCEPT ALL (SELECT 1) ORDER BY id
(SELECT id, total FROM orders) ORDER BY total LIMIT 1
TABLE products
WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n % 2 + 1 FROM t) CYCLE n SET looped USING trail SELECT n, looped FROM t
WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 3) SEARCH DEPTH FIRST BY n SET place SELECT n FROM t ORDER BY place
SELECT c.id, c.name, count(o.*) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id ORDER BY 1
SELECT t.case, t.array, t.coalesce, t.exists FROM (SELECT CASE WHEN true THEN 1 END, ARRAY[1], coalesce(1), EXISTS (SELECT 1)) t
SELECT t.substring, t.date, t.btrim FROM (SELECT substring('ab' FROM 1), '2024-01-01'::date, trim(' a')) t
SELECT EXISTS (SELECT FROM orders), '1' IS NOT UNKNOWN, int4 '5', text 'a', 1::numeric(4, 1)::float(10)
-- engines: duckdb
FROM orders SELECT status, sum(total) AS revenue GROUP BY ALL ORDER BY ALL
SELECT total * 2 AS doubled, doubled + 1 AS more, half: total / 2 FROM o: orders WHERE doubled > 100 ORDER BY o.id
SELECT col0, v.col1 FROM (VALUES (1, 'a'), (2, 'b')) v
SELECT label, name FROM (SELECT * EXCLUDE (email) REPLACE (upper(name) AS name) RENAME (region AS label) FROM customers) ORDER BY id
SELECT c.* EXCLUDE (c.email), o.total FROM customers c JOIN orders o ON o.customer_id = c.id ORDER BY o.id
SELECT * LIKE '%id' FROM orders ORDER BY #1
SELECT quantity FROM (SELECT max(COLUMNS(* EXCLUDE (order_id))) FROM order_items)
SELECT greatest(*COLUMNS(['quantity', 'product_id'])), min(COLUMNS(lambda c: c LIKE '%id')) FROM order_items GROUP BY ALL ORDER BY ALL
SELECT list_transform(list(total ORDER BY id), lambda x, i: x * i), [x + 1 FOR x IN list(id ORDER BY id) IF x > 2] FROM orders
SELECT list(id ORDER BY id).list_filter(lambda x: x > 2).len(), (max(total) - 1).round(1), total.sum() FROM orders GROUP BY total ORDER BY ALL
SELECT c.name.upper().left(3), 'a'.upper(), c.id::VARCHAR.lpad(4, '0') FROM customers c ORDER BY c.id
PIVOT orders ON status IN ('paid', 'refunded') USING sum(total) GROUP BY customer_id ORDER BY customer_id
SELECT p.paid FROM (SELECT customer_id, status, total FROM orders) PIVOT (sum(total) FOR status IN ('paid')) AS p ORDER BY customer_id
WITH wide AS (PIVOT orders ON year(ordered_at) IN (2024) USING count(*) AS n GROUP BY status) SELECT "2024_n" FROM wide ORDER BY status
FROM (UNPIVOT order_items ON quantity, product_id INTO NAME k VALUE v) SELECT k, sum(v) GROUP BY k ORDER BY k
SELECT s.a, t.s.b.c, s['a'], (s).a, s.* FROM (SELECT {'a': id, 'b': struct_pack(c := status)} AS s FROM orders) t ORDER BY 1
SELECT a FROM (SELECT unnest({'a': id, 'b': total}) FROM orders) ORDER BY a
SELECT w FROM products, unnest(string_split(name, ' ')) AS u(w) ORDER BY ALL
SELECT c.id, m FROM customers c, (SELECT max(total) AS m FROM orders WHERE customer_id = c.id) ORDER BY 1
SELECT * FROM customers c SEMI JOIN orders o ON o.customer_id = c.id UNION ALL FROM customers ANTI JOIN products USING (id) ORDER BY ALL
SELECT c.name, p.name FROM customers c POSITIONAL JOIN products p
SELECT main.orders.id, shop.main.orders.total, rowid FROM shop.main.orders USING SAMPLE 100 PERCENT (bernoulli) ORDER BY 1
SELECT r, g, i FROM range(2) r, generate_series(1, 2) g, range(1, 9, 4) t(i) ORDER BY ALL
SELECT range(3), generate_series(2, 4), range(DATE '2024-01-01', DATE '2024-01-03', INTERVAL 1 DAY), repeat('ab', 2), repeat([1], 2), rpad('a', 3, '-')
SELECT lpad(month(ordered_at)::VARCHAR, 2, '0') AS m, count() FROM orders GROUP BY lpad(month(ordered_at)::VARCHAR, 2, '0') ORDER BY m
SELECT format('{:,.2f}', total::DOUBLE), printf('%05d', id), if(total > 50, 1, 0), ifnull(total, 0), try(ln(id - 1)), date(ordered_at) FROM orders ORDER BY id
SELECT DISTINCT ON (customer_id) id, first(total ORDER BY id) OVER (), lag(total IGNORE NULLS) OVER (ORDER BY id) FROM orders ORDER BY customer_id, id
SELECT extract(year FROM ordered_at), ordered_at + INTERVAL (id) DAY, ordered_at AT TIME ZONE 'Asia/Tokyo', time_bucket(INTERVAL '1 week', ordered_at) FROM orders ORDER BY id
SELECT MAP {'a': 1}['a'], [1, 2, 3][2:], 1_000 ** 2, e'a\'b', $$it's$$, 'x'::ENUM('x', 'y'), CAST({'a': 1} AS STRUCT(a DOUBLE)), o FROM orders o ORDER BY o.id
SELECT "sum(total)", j.key FROM (SELECT sum(total) FROM orders), json_each('{"a": 1}') j
