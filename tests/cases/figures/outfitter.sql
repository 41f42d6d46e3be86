-- A made-up seller of outdoor gear, as the summary tables that its questions give.
CREATE TABLE products (product TEXT, units INTEGER, revenue REAL, returned INTEGER);
INSERT INTO products VALUES ('Summit Tent', 1184, 461523.20, 47), ('Trail Pack', 2630, 338917.55, 71),
  ('Down Jacket', 1395, 305212.80, 181), ('Camp Stove', 1762, 121401.35, 35), ('Head Torch', 3908, 97309.10, 58),
  ('Dry Bag', 2215, 39648.45, 12);
CREATE TABLE countries (country TEXT, q2_revenue REAL, q3_revenue REAL);
INSERT INTO countries VALUES ('Germany', 248113.60, 291740.25), ('France', 176402.15, 169388.70),
  ('Austria', 88215.40, 121964.05), ('Sweden', 97730.85, 74218.30), ('Italy', 41906.20, 54332.95);
CREATE TABLE months (month TEXT, orders INTEGER, revenue REAL);
INSERT INTO months VALUES ('2026-04', 1412, 188204.35), ('2026-05', 1638, 221530.60), ('2026-06', 1755, 242633.25),
  ('2026-07', 2091, 297418.90), ('2026-08', 1804, 239106.15), ('2026-09', 1377, 175119.20);
CREATE TABLE reps (rep TEXT, won INTEGER, lost INTEGER, bookings REAL, quota REAL);
INSERT INTO reps VALUES ('Anke Vogel', 34, 21, 214830.00, 180000), ('Marc Dubois', 27, 33, 162415.50, 180000),
  ('Sofia Ricci', 22, 14, 131077.25, 120000), ('Nils Berg', 13, 29, 71260.75, 120000);
CREATE TABLE segments (segment TEXT, customers INTEGER, orders INTEGER, revenue REAL);
INSERT INTO segments VALUES ('New', 4310, 4688, 512377.40), ('Returning', 1652, 3914, 574208.65), ('Members', 388, 1475, 277426.40);
CREATE TABLE discounts (band TEXT, orders INTEGER, aov REAL, margin REAL);
INSERT INTO discounts VALUES ('Full price', 5820, 128.44, 0.462), ('Light', 2741, 139.10, 0.391), ('Deep', 1516, 155.16, 0.227);
CREATE TABLE days (day TEXT, revenue REAL);
INSERT INTO days VALUES ('2026-09-21', 4812.30), ('2026-09-22', 4377.85), ('2026-09-23', 5106.40), ('2026-09-24', 5521.15),
  ('2026-09-25', 7248.60), ('2026-09-26', 9863.75), ('2026-09-27', 3094.20);
CREATE TABLE totals (period TEXT, revenue REAL, orders INTEGER);
INSERT INTO totals VALUES ('2025-09', 158342.70, 1301), ('2026-09', 175119.20, 1377);
