-- A made-up installer of solar panels, batteries and heat pumps. The rows come from a fixed formula.
CREATE TABLE jobs (
  job_id INTEGER PRIMARY KEY, installed_on TEXT, branch TEXT, adviser TEXT, system TEXT, lead_source TEXT,
  status TEXT, revenue REAL, cost REAL
);
WITH RECURSIVE n(i, r) AS (SELECT 1, 48271 UNION ALL SELECT i + 1, r * 48271 % 2147483647 FROM n WHERE i < 900),
drawn AS (SELECT i, r, r / 7 % 10 AS b, r / 101 % 11 AS a, r / 1009 % 10 AS s, r / 10007 % 10 AS l FROM n),
priced AS (
  SELECT *, (CASE WHEN s < 4 THEN 8200 WHEN s < 6 THEN 5400 WHEN s < 8 THEN 11800 ELSE 1150 END)
    * (0.7 + r / 13 % 6000 / 10000.0) AS price
  FROM drawn
)
INSERT INTO jobs
SELECT i, date('2024-01-01', '+' || max(r / 3 % 731, (r / 37 % 731) * (i % 4 = 0)) || ' days'),
  CASE WHEN b < 3 THEN 'Leeds' WHEN b < 6 THEN 'Bristol' WHEN b < 8 THEN 'Glasgow' WHEN b < 9 THEN 'Cardiff' ELSE 'Norwich' END,
  CASE WHEN a < 3 THEN 'Priya Nair' WHEN a < 5 THEN 'Tom Okafor' WHEN a < 7 THEN 'Hannah Weiss' WHEN a < 9 THEN 'Luis Ortega'
    WHEN a < 10 THEN 'Mei Chen' ELSE 'Owen Pryce' END,
  CASE WHEN s < 4 THEN 'Solar Array' WHEN s < 6 THEN 'Home Battery' WHEN s < 8 THEN 'Heat Pump' ELSE 'EV Charger' END,
  CASE WHEN l < 4 THEN 'Website' WHEN l < 7 THEN 'Referral' WHEN l < 9 THEN 'Trade Show' ELSE 'Door to Door' END,
  CASE WHEN r / 53 % 14 = 0 THEN 'cancelled' WHEN r / 53 % 14 < 3 THEN 'invoiced' ELSE 'paid' END,
  round(price, 2), round(price * (0.58 + s * 0.02 + r / 17 % 100 / 1000.0), 2)
FROM priced;
CREATE TABLE targets (branch TEXT, target REAL);
INSERT INTO targets VALUES ('Leeds', 1000000), ('Bristol', 1100000), ('Glasgow', 650000), ('Cardiff', 400000), ('Norwich', 300000);
