-- An invented subscription business with declared keys, and a flat export of a shop's order lines.
-- Loads on SQLite and PostgreSQL.

CREATE TABLE plans (code TEXT PRIMARY KEY, title TEXT, monthly_price REAL, seats_included INTEGER);
CREATE TABLE owners (id INTEGER PRIMARY KEY, full_name TEXT, team TEXT, quota INTEGER);
CREATE TABLE accounts (id INTEGER PRIMARY KEY, name TEXT, industry TEXT, owner_id INTEGER REFERENCES owners (id), employees INTEGER);
CREATE TABLE subscriptions (id INTEGER PRIMARY KEY, account_id INTEGER REFERENCES accounts (id), plan TEXT REFERENCES plans (code), seats INTEGER, mrr REAL, started TIMESTAMP, churned TIMESTAMP);
CREATE TABLE bills (id INTEGER PRIMARY KEY, subscription_id INTEGER REFERENCES subscriptions (id), issued TEXT, currency_code TEXT, amount_minor INTEGER, credit_minor INTEGER, amount_usd REAL, fx_rate REAL);
CREATE TABLE tickets (id INTEGER PRIMARY KEY, account_id INTEGER REFERENCES accounts (id), severity TEXT, minutes INTEGER);
CREATE TABLE export (ORDNO TEXT, ORDDT TEXT, CUSTNM TEXT, WAEHRUNG TEXT, MENGE INTEGER, UMSATZ REAL, RABATT TEXT, PREIS TEXT);

INSERT INTO plans VALUES
('solo','Solo',9.5,1),('team','Team',49.5,10),('corp','Corporate',199.5,50);
INSERT INTO owners VALUES
(1,'Edda Marlowe','Inbound',900),(2,'Piet Osk','Inbound',700),(3,'Runa Velt','Outbound',1100);
INSERT INTO accounts VALUES
(1,'Account A','Health Care',3,241),(2,'Account B','Health Care',3,303),(3,'Account C','Retail',1,265),(4,'Account D','Health Care',3,317),
(5,'Account E','Retail',NULL,51),(6,'Account F','Health Care',2,75),(7,'Account G','Retail',3,358),(8,'Account H','Logistics',1,307),
(9,'Account J','Health Care',2,337),(10,'Account K','Logistics',NULL,318),(11,'Account L','Logistics',1,322),(12,'Account M','Retail',3,35),
(13,'Account N','Retail',1,100),(14,'Account P','Retail',3,18);
INSERT INTO subscriptions VALUES
(1,8,'team',29,535.54,'2025-02-05 14:20:00','2025-05-31 08:00:00'),(2,4,'corp',19,454.3,'2025-03-28 14:20:00',NULL),
(3,8,'corp',18,371.44,'2025-01-28 14:20:00',NULL),(4,12,'team',21,684.37,'2025-02-28 14:20:00',NULL),(5,1,'solo',37,691.76,'2025-03-17 14:20:00',NULL),
(6,5,'team',5,862.62,'2025-01-28 14:20:00',NULL),(7,4,'solo',4,427.76,'2025-02-28 14:20:00',NULL),(8,7,'solo',37,569.84,'2025-03-28 14:20:00',NULL),
(9,6,'solo',20,305.33,'2025-01-17 14:20:00',NULL),(10,3,'solo',7,18.76,'2025-02-17 14:20:00',NULL),(11,3,'corp',36,176.85,'2025-03-28 14:20:00',NULL),
(12,12,'solo',27,582.55,'2025-01-05 14:20:00',NULL),(13,7,'solo',1,249.39,'2025-02-28 14:20:00',NULL),
(14,1,'solo',12,360.3,'2025-03-28 14:20:00','2025-05-31 08:00:00'),(15,10,'solo',3,890.47,'2025-01-05 14:20:00',NULL),
(16,5,'solo',40,302.1,'2025-02-17 14:20:00',NULL),(17,2,'solo',6,194.98,'2025-03-28 14:20:00',NULL),(18,1,'corp',24,340.19,'2025-01-17 14:20:00',NULL),
(19,10,'team',37,129.94,'2025-02-17 14:20:00',NULL),(20,11,'solo',20,818.41,'2025-03-28 14:20:00',NULL);
INSERT INTO bills VALUES
(1,1,'2025-04-15T09:10:00','SEK',25777,500,25.78,0.1),(2,1,'2025-05-15T09:10:00','SEK',83341,500,83.34,0.1),
(3,2,'2025-04-30T09:10:00','EUR',51783,500,569.61,1.1),(4,2,'2025-05-30T09:10:00','EUR',11188,NULL,123.07,1.1),
(5,3,'2025-04-15T09:10:00','SEK',14510,NULL,14.51,0.1),(6,3,'2025-05-30T09:10:00','SEK',68055,NULL,68.06,0.1),
(7,4,'2025-04-30T09:10:00','USD',52229,NULL,522.29,1),(8,4,'2025-05-30T09:10:00','USD',79080,NULL,790.8,1),
(9,5,'2025-04-15T09:10:00','EUR',69067,500,759.74,1.1),(10,5,'2025-05-15T09:10:00','EUR',9914,NULL,109.05,1.1),
(11,6,'2025-04-15T09:10:00','SEK',63722,NULL,63.72,0.1),(12,6,'2025-05-15T09:10:00','SEK',28739,500,28.74,0.1),
(13,7,'2025-04-15T09:10:00','EUR',3072,NULL,33.79,1.1),(14,7,'2025-05-30T09:10:00','EUR',54826,NULL,603.09,1.1),
(15,8,'2025-04-15T09:10:00','EUR',8824,NULL,97.06,1.1),(16,8,'2025-05-30T09:10:00','EUR',37857,500,416.43,1.1),
(17,9,'2025-04-15T09:10:00','USD',75895,NULL,758.95,1),(18,9,'2025-05-15T09:10:00','USD',48367,NULL,483.67,1),
(19,10,'2025-04-15T09:10:00','USD',44280,500,442.8,1),(20,10,'2025-05-15T09:10:00','USD',5498,NULL,54.98,1),
(21,11,'2025-04-30T09:10:00','USD',47754,NULL,477.54,1),(22,11,'2025-05-15T09:10:00','USD',3686,NULL,36.86,1),
(23,12,'2025-04-30T09:10:00','USD',9717,NULL,97.17,1),(24,12,'2025-05-15T09:10:00','USD',18805,NULL,188.05,1),
(25,13,'2025-04-30T09:10:00','EUR',60287,500,663.16,1.1),(26,13,'2025-05-15T09:10:00','EUR',6728,NULL,74.01,1.1),
(27,14,'2025-04-15T09:10:00','EUR',47015,500,517.17,1.1),(28,14,'2025-05-15T09:10:00','EUR',62933,NULL,692.26,1.1),
(29,15,'2025-04-30T09:10:00','EUR',4867,500,53.54,1.1),(30,15,'2025-05-30T09:10:00','EUR',2804,NULL,30.84,1.1),
(31,16,'2025-04-15T09:10:00','SEK',77272,500,77.27,0.1),(32,16,'2025-05-15T09:10:00','SEK',10369,NULL,10.37,0.1),
(33,17,'2025-04-15T09:10:00','SEK',84708,NULL,84.71,0.1),(34,17,'2025-05-30T09:10:00','SEK',55458,NULL,55.46,0.1),
(35,18,'2025-04-30T09:10:00','EUR',77046,NULL,847.51,1.1),(36,18,'2025-05-15T09:10:00','EUR',61536,500,676.9,1.1),
(37,19,'2025-04-15T09:10:00','EUR',68340,NULL,751.74,1.1),(38,19,'2025-05-15T09:10:00','EUR',79711,NULL,876.82,1.1),
(39,20,'2025-04-15T09:10:00','SEK',3821,500,3.82,0.1),(40,20,'2025-05-30T09:10:00','SEK',15696,500,15.7,0.1);
INSERT INTO tickets VALUES
(1,NULL,'high',68),(2,NULL,'high',80),(3,2,'low',135),(4,2,'high',171),(5,7,'high',64),(6,5,'high',173),(7,4,'low',165),(8,6,'low',57),(9,6,'low',152),
(10,5,'low',37),(11,2,'high',92),(12,NULL,'low',73),(13,2,'low',118),(14,7,'high',57),(15,6,'high',163),(16,8,'high',175),(17,5,'high',85),
(18,1,'low',74),(19,9,'low',176),(20,11,'high',149),(21,5,'high',169),(22,12,'low',167),(23,2,'high',119),(24,3,'low',199),(25,4,'low',39),
(26,12,'low',164),(27,1,'high',30),(28,10,'high',22),(29,10,'low',54),(30,7,'high',48);
INSERT INTO export VALUES
('A0','02 Nov 2024','Haus Ahorn','EUR',8,269.75,'5%','EUR 272.75'),('A0','02 Nov 2024','Cafe Birke','EUR',6,272.15,'0%','EUR 753.12'),
('A1','11 Nov 2024','Haus Ahorn','CHF',7,425.14,'0%','EUR 1,359.82'),('A1','11 Nov 2024','Haus Ahorn','CHF',7,466.64,'0%','EUR 585.02'),
('A2','20 Nov 2024','Cafe Birke','EUR',8,102.45,'5%','EUR 568.32'),('A2','20 Nov 2024','Cafe Birke','EUR',8,166.6,'5%','EUR 152.95'),
('A3','29 Nov 2024','Haus Ahorn','CHF',4,124.93,'10%','EUR 1,470.84'),('A3','29 Nov 2024','Cafe Birke','CHF',9,488.49,'10%','EUR 396.52'),
('A4','08 Dec 2024','Haus Ahorn','EUR',6,254.84,'5%','EUR 664.15'),('A4','08 Dec 2024','Cafe Birke','EUR',5,246.29,'5%','EUR 331.35'),
('A5','17 Dec 2024','Haus Ahorn','CHF',7,400.93,'5%','EUR 802.02'),('A5','17 Dec 2024','Haus Ahorn','CHF',8,78.59,'0%','EUR 1,351.35'),
('A6','26 Dec 2024','Cafe Birke','EUR',8,291.58,'0%','EUR 133.61'),('A6','26 Dec 2024','Haus Ahorn','EUR',8,265.7,'10%','EUR 1,247.58'),
('A7','04 Jan 2025','Haus Ahorn','CHF',9,259.54,'0%','EUR 388.49'),('A7','04 Jan 2025','Cafe Birke','CHF',4,155.71,'5%','EUR 1,452.82'),
('A8','13 Jan 2025','Cafe Birke','EUR',8,104.48,'0%','EUR 175.85'),('A8','13 Jan 2025','Haus Ahorn','EUR',7,18.74,'5%','EUR 776.45'),
('A9','22 Jan 2025','Cafe Birke','CHF',9,401.53,'0%','EUR 187.29'),('A9','22 Jan 2025','Haus Ahorn','CHF',3,37.62,'0%','EUR 691.11'),
('A10','31 Jan 2025','Cafe Birke','EUR',5,126.91,'10%','EUR 194.82'),('A10','31 Jan 2025','Cafe Birke','EUR',8,264.87,'5%','EUR 291.22'),
('A11','09 Feb 2025','Haus Ahorn','CHF',5,69.08,'5%','EUR 58.26'),('A11','09 Feb 2025','Haus Ahorn','CHF',4,10.86,'10%','EUR 486.51'),
('A12','18 Feb 2025','Cafe Birke','EUR',4,311.78,'5%','EUR 752.02'),('A12','18 Feb 2025','Haus Ahorn','EUR',9,313.65,'0%','EUR 300.60'),
('A13','27 Feb 2025','Cafe Birke','CHF',1,190.99,'10%','EUR 1,238.64'),('A13','27 Feb 2025','Haus Ahorn','CHF',9,106.11,'0%','EUR 803.34');
