-- A made-up pharmacy chain, for SQLite. The rows come from arithmetic, so they never vary.
CREATE TABLE receipts (receipt_no INTEGER PRIMARY KEY, sold_at TIMESTAMP, branch TEXT, item TEXT, payment TEXT, packs INTEGER, amount_gbp REAL, refunded INTEGER);
WITH RECURSIVE draws(n, x) AS (SELECT 1, 91457 UNION ALL SELECT n + 1, x * 69621 % 2147483647 FROM draws WHERE n < 5200)
INSERT INTO receipts
SELECT n, datetime('2025-01-01', '+' || (x / 23 % 273) || ' days', '+' || (8 + x % 11) || ' hours'),
  CASE min(x / 7 % 4, x / 131 % 5) WHEN 0 THEN 'High Street' WHEN 1 THEN 'Terminal 5' WHEN 2 THEN 'Old Town' ELSE 'Riverside' END,
  CASE x / 59 % 5 WHEN 0 THEN 'Vitamin D3 1000 IU' WHEN 1 THEN 'Ibuprofen 200mg' WHEN 2 THEN 'SPF 50 Lotion' WHEN 3 THEN 'Omega-3' ELSE 'First Aid Kit' END,
  CASE WHEN x / 307 % 10 < 6 THEN 'card' WHEN x / 307 % 10 < 9 THEN 'cash' ELSE 'voucher' END,
  1 + x / 41 % 4, round((1 + x / 41 % 4) * (4.35 + x / 59 % 5 * 3.8), 2), x / 811 % 100 < 2 + x / 59 % 5
FROM draws;
