-- A made-up software vendor, for SQLite. The rows come from arithmetic, so they never vary.
CREATE TABLE deals (deal_id INTEGER PRIMARY KEY, closed_on DATE, plan TEXT, source TEXT, office TEXT, stage TEXT, seats INTEGER, arr REAL, discount REAL);
WITH RECURSIVE draws(n, x) AS (SELECT 1, 77123 UNION ALL SELECT n + 1, x * 16807 % 2147483647 FROM draws WHERE n < 620)
INSERT INTO deals
SELECT 5000 + n, date('2022-01-01', '+' || (x / 17 % 912) || ' days'),
  CASE x % 7 WHEN 0 THEN 'Enterprise 500' WHEN 1 THEN 'Team 25' WHEN 2 THEN 'Team 25' WHEN 3 THEN 'Business Plus' ELSE 'Starter' END,
  CASE min(x / 19 % 4, x / 83 % 6) WHEN 0 THEN 'paid search' WHEN 1 THEN 'referral' WHEN 2 THEN 'outbound' ELSE 'events' END,
  CASE x / 211 % 3 WHEN 0 THEN 'Austin' WHEN 1 THEN 'Dublin' ELSE 'São Paulo' END,
  CASE WHEN x / 1013 % 10 < 4 + x / 19 % 4 THEN 'won' ELSE 'lost' END,
  3 + x / 29 % 60, round((3 + x / 29 % 60) * (CASE x % 7 WHEN 0 THEN 611.4 WHEN 3 THEN 359.9 ELSE 143.7 END), 2), x / 37 % 25 / 100.0
FROM draws;

CREATE TABLE office_costs (office TEXT, cost REAL);
INSERT INTO office_costs VALUES ('Austin', 812400), ('Dublin', 955100), ('São Paulo', 431750);
