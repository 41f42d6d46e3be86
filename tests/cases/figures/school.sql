-- A made-up language school, as the summary tables that its questions give.
CREATE TABLE courses (course TEXT, enrolments INTEGER, fees REAL, refunds REAL);
INSERT INTO courses VALUES ('Business English', 412, 486310.40, 14220.00), ('Exam Prep', 655, 371845.75, 26930.50),
  ('Conversation', 903, 214377.10, 6115.25), ('Kids Club', 388, 96842.00, 1904.00), ('Private Tuition', 74, 88120.60, 0);
CREATE TABLE weeks (week_start TEXT, signups INTEGER, fees REAL);
INSERT INTO weeks VALUES ('2026-08-03', 41, 19842.50), ('2026-08-10', 38, 17655.00), ('2026-08-17', 57, 27410.25),
  ('2026-08-24', 96, 48233.80), ('2026-08-31', 142, 73918.45), ('2026-09-07', 88, 42106.30);
CREATE TABLE campuses (campus TEXT, this_year REAL, last_year REAL);
INSERT INTO campuses VALUES ('Toronto', 512644.20, 468120.75), ('Vancouver', 341290.35, 377815.10),
  ('Online', 268417.90, 151208.40), ('Montreal', 135143.40, 133902.15);
CREATE TABLE funnel (channel TEXT, leads INTEGER, enrolled INTEGER, spend REAL);
INSERT INTO funnel VALUES ('Search', 4820, 731, 58340.00), ('Social', 7315, 512, 61275.50), ('Agents', 1290, 603, 94410.00),
  ('Email', 2244, 586, 4180.25);
CREATE TABLE clients (client TEXT, fees REAL, last_booking TEXT, balance_due REAL);
INSERT INTO clients VALUES ('Northgate Mining', 92415.00, '2026-09-02', 18250.00), ('Harbour Bank', 71830.50, '2026-08-19', 0),
  ('Alder & Finch', 44260.25, '2026-03-11', 12940.75), ('Kestrel Air', 39775.00, '2026-07-28', 3300.00),
  ('Boreal Foods', 21508.80, '2025-12-04', 0), ('Tidewater Labs', 17192.10, '2026-08-30', 6415.20);
CREATE TABLE years (year INTEGER, fees REAL, students INTEGER);
INSERT INTO years VALUES (2022, 702418.30, 1544), (2023, 861907.55, 1802), (2024, 845230.10, 1731), (2025, 1131046.40, 2260);
CREATE TABLE terms (month TEXT, mode TEXT, fees REAL);
INSERT INTO terms VALUES ('2026-06', 'Classroom', 96410.20), ('2026-06', 'Remote', 27345.60), ('2026-07', 'Classroom', 118932.75),
  ('2026-07', 'Remote', 31208.15), ('2026-08', 'Classroom', 104287.40), ('2026-08', 'Remote', 44861.90);
