-- A made-up caterer, as the summary tables that its questions give.
CREATE TABLE events (event_type TEXT, bookings INTEGER, revenue REAL);
INSERT INTO events VALUES ('Weddings', 86, 742318.40), ('Corporate Lunches', 1243, 518906.75), ('Conferences', 58, 396442.10),
  ('Private Parties', 171, 204755.30), ('Funerals', 64, 47120.85);
CREATE TABLE quarters (quarter TEXT, revenue REAL, budget REAL);
INSERT INTO quarters VALUES ('2026-Q1', 318204.15, 350000), ('2026-Q2', 547613.90, 500000), ('2026-Q3', 612380.55, 560000),
  ('2026-Q4', 431344.80, 470000);
CREATE TABLE cities (city TEXT, revenue_2025 REAL, revenue_2026 REAL);
INSERT INTO cities VALUES ('Dublin', 904417.20, 1046233.65), ('Cork', 438190.45, 421806.10), ('Galway', 196528.30, 287119.40),
  ('Limerick', 161340.90, 154384.25);
CREATE TABLE planners (planner TEXT, revenue REAL, events INTEGER, avg_discount REAL);
INSERT INTO planners VALUES ('Aoife Byrne', 688402.30, 511, 0.042), ('Ciaran Doyle', 540917.85, 602, 0.087),
  ('Marta Nowak', 419660.10, 298, 0.031), ('Sean Walsh', 260563.15, 211, 0.114);
CREATE TABLE recent (month TEXT, revenue REAL, bookings INTEGER);
INSERT INTO recent VALUES ('2026-08', 214377.60, 122), ('2026-09', 176218.45, 158), ('2026-10', 128904.30, 149),
  ('2026-11', 117652.95, 141), ('2026-12', 184787.55, 176);
CREATE TABLE menus (menu TEXT, covers INTEGER, revenue REAL, food_cost REAL);
INSERT INTO menus VALUES ('Buffet', 31420, 801755.20, 264579.35), ('Plated', 9865, 774310.45, 294238.10),
  ('Canapes', 14208, 333477.75, 80034.60);
