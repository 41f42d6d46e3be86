-- A made-up dealer in farm machinery, as the summary tables that its questions give.
CREATE TABLE depots (depot TEXT, net_sales REAL, invoices INTEGER);
INSERT INTO depots VALUES ('Des Moines', 4182630.55, 1318), ('Omaha', 3017442.10, 1104), ('Fargo', 2264905.80, 655),
  ('Wichita', 1390218.35, 702), ('Sioux Falls', 871554.90, 389);
CREATE TABLE monthly (month TEXT, net_sales REAL, prior_year REAL);
INSERT INTO monthly VALUES ('2026-01', 1204318.20, 1150872.40), ('2026-02', 1466903.75, 1298415.15),
  ('2026-03', 2418772.30, 2590114.65), ('2026-04', 2893140.85, 2377208.90), ('2026-05', 2105486.10, 1964530.25),
  ('2026-06', 1638130.50, 1702645.80);
CREATE TABLE lines (line TEXT, net_sales REAL, cogs REAL);
INSERT INTO lines VALUES ('Tractors', 5630417.25, 4841220.10), ('Combines', 2918305.60, 2553190.45),
  ('Parts', 2104772.15, 1346918.30), ('Service', 1073256.70, 418377.85);
CREATE TABLE accounts (account TEXT, spend REAL, orders INTEGER);
INSERT INTO accounts VALUES ('Prairie Gold Co-op', 812440.50, 64), ('Lindqvist Farms', 596118.25, 12),
  ('Red River Growers', 441907.80, 38), ('Baumann Brothers', 287365.10, 21), ('Cedar Creek Dairy', 203518.45, 47);
CREATE TABLE ageing (bucket TEXT, invoices INTEGER, amount REAL);
INSERT INTO ageing VALUES ('Current', 412, 1286400.15), ('1-30 days', 133, 402715.60), ('31-60 days', 48, 171208.35),
  ('Over 60 days', 27, 238954.70);
CREATE TABLE stages (stage TEXT, deals INTEGER, pipeline REAL);
INSERT INTO stages VALUES ('Prospect', 84, 6120500), ('Quoted', 41, 3875250), ('Negotiation', 17, 2043800), ('Verbal', 6, 718400);
CREATE TABLE payments (method TEXT, quarter TEXT, amount REAL);
INSERT INTO payments VALUES ('Cash', '2026-Q1', 1730598.05), ('Cash', '2026-Q2', 1858292.10), ('Finance', '2026-Q1', 2646796.85),
  ('Finance', '2026-Q2', 4181157.20), ('Lease', '2026-Q1', 712599.35), ('Lease', '2026-Q2', 597308.15);
