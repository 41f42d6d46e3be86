-- A made-up coffee wholesaler, for SQLite. The rows come from arithmetic, so they never vary.
CREATE TABLE Accounts (AccountNo INTEGER PRIMARY KEY, Company TEXT, Country TEXT, Tier TEXT, Owner TEXT);
INSERT INTO Accounts VALUES
(101, 'Café Lumière', 'France', 'Gold', 'Priya Nair'),
(102, 'Studio 54 Espresso', 'Germany', 'Silver', 'Tom Becker'),
(103, 'Bean & Barrel', 'UK', 'Gold', 'Priya Nair'),
(104, 'Nordlys Kaffe', 'Norway', 'Bronze', 'Lucía Ortega'),
(105, 'Hotel Miramar', 'Spain', 'Gold', 'Lucía Ortega'),
(106, 'Kranich Bäckerei', 'Germany', 'Bronze', 'Tom Becker'),
(107, '24/7 Office Supply', 'UK', 'Silver', 'Sam Okafor'),
(108, 'Hotel Alpenblick', 'Germany', 'Gold', 'Tom Becker'),
(109, 'La Taza', 'Spain', 'Silver', 'Sam Okafor');

CREATE TABLE Blends (Sku TEXT PRIMARY KEY, Blend TEXT, Line TEXT, PricePerKg REAL, CostPerKg REAL);
INSERT INTO Blends VALUES
('ES-100', 'House Espresso', 'Espresso', 18.5, 11.2),
('ES-200', 'Blend No. 9', 'Espresso', 22.9, 12.4),
('FI-310', 'Kenya AA', 'Filter', 31.0, 21.7),
('FI-320', 'Huila Reserve', 'Filter', 27.4, 16.9),
('DC-500', 'Night Owl', 'Decaf', 24.0, 18.3);

CREATE TABLE Invoices (InvoiceNo INTEGER PRIMARY KEY, AccountNo INTEGER, Sku TEXT, IssuedOn TEXT, Kg INTEGER, DaysToPay INTEGER);
WITH RECURSIVE draws(n, x) AS (SELECT 1, 20240 UNION ALL SELECT n + 1, x * 48271 % 2147483647 FROM draws WHERE n < 1400)
INSERT INTO Invoices
SELECT 70000 + n, 101 + min(x % 9, x / 11 % 13),
  CASE min(x / 7 % 5, x / 53 % 7) WHEN 0 THEN 'ES-100' WHEN 1 THEN 'ES-200' WHEN 2 THEN 'FI-310' WHEN 3 THEN 'FI-320' ELSE 'DC-500' END,
  date('2023-01-01', '+' || max(x / 13 % 731, x / 9973 % 400) || ' days'), 10 + x / 101 % 190, 5 + x / 997 % (30 + x % 9 * 5)
FROM draws;

CREATE VIEW Sales AS
SELECT *, round(Kg * PricePerKg, 2) AS Net, round(Kg * CostPerKg, 2) AS Cost
FROM Invoices JOIN Accounts USING (AccountNo) JOIN Blends USING (Sku);

CREATE TABLE Quotas (Owner TEXT, Quota REAL);
INSERT INTO Quotas VALUES ('Priya Nair', 600000), ('Tom Becker', 640000), ('Lucía Ortega', 420000), ('Sam Okafor', 200000);
