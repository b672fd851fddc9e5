-- A small shop's database: loaded, queried, changed and checked.

-- Small pages make deep trees and long overflow chains.
PRAGMA page_size = 1024;
PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA foreign_keys = ON;

CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE, region TEXT, profile TEXT);
CREATE TABLE product(code TEXT PRIMARY KEY, price REAL CHECK (price > 0), stock INT) WITHOUT ROWID;
CREATE TABLE sale(
  id INTEGER PRIMARY KEY,
  customer INT REFERENCES customer ON DELETE CASCADE,
  product TEXT REFERENCES product,
  quantity INT,
  day TEXT,
  note TEXT,
  month TEXT AS (substr(day, 1, 7))
);
CREATE INDEX sale_customer ON sale(customer, day DESC);
CREATE TRIGGER take_stock AFTER INSERT ON sale BEGIN
  UPDATE product SET stock = stock - new.quantity WHERE code = new.product;
END;

CREATE TABLE dice AS
WITH RECURSIVE roll(n, r) AS (
  VALUES (1, 7) UNION ALL SELECT n + 1, r * 48271 % 2147483647 FROM roll WHERE n < 5000 * size()
) SELECT * FROM roll;

BEGIN;
INSERT INTO customer
SELECT n, char(65 + r % 26, 97 + r / 26 % 26, 224 + r % 7) || printf('%x', r % 9973),
       json_array('north', 'south', 'east', 'west', NULL) ->> (r % 5),
       json_object('age', 18 + r % 70, 'tags', json_array(r % 3, r % 11, 't' || r % 17))
FROM dice WHERE n <= 300 * size();
INSERT INTO product SELECT printf('P%03d', n - 1), (1 + r % 9000) / 100.0, 1000 FROM dice WHERE n <= 200;
INSERT INTO sale
SELECT n, 1 + r % (300 * size()), printf('P%03d', r / 7 % 200), 1 + r / 11 % 9,
       date('2020-01-01', r / 13 % 1000 || ' days'),
       iif(r % 50, hex(r), replace(hex(zeroblob(r % 1500)), '00', n))
FROM dice;
COMMIT;

CREATE INDEX sale_note ON sale(note);
CREATE INDEX sale_bulk ON sale(product, quantity * 2) WHERE quantity > 6;
CREATE VIEW revenue AS
SELECT sale.*, region, quantity * price AS amount
FROM sale JOIN product ON code = product JOIN customer ON customer.id = customer;
ANALYZE;
SELECT * FROM sqlite_stat1 ORDER BY tbl, idx;

-- Joins, grouping, sorting and windows.
SELECT region, month, count(*), count(DISTINCT product), round(sum(amount), 2), max(amount)
FROM revenue GROUP BY 1, 2 ORDER BY 1 NULLS LAST, 2;
SELECT day, rank() OVER (ORDER BY total DESC), ntile(7) OVER by_day, lag(total, 2) OVER by_day,
       avg(total) OVER (by_day ROWS BETWEEN 6 PRECEDING AND 1 FOLLOWING)
FROM (SELECT day, sum(quantity) AS total FROM sale GROUP BY day)
WINDOW by_day AS (ORDER BY day) ORDER BY day;
SELECT name, count(sale.id), group_concat(product, ' ' ORDER BY day, sale.id)
FROM customer LEFT JOIN sale ON customer = customer.id AND quantity > 7
GROUP BY customer.id ORDER BY name, customer.id LIMIT 200;
SELECT code, stock, (SELECT max(day) FROM sale WHERE product = code AND quantity > 6) FROM product
WHERE code IN (SELECT product FROM sale WHERE note LIKE '31_2%' OR customer BETWEEN 5 AND 9);
SELECT product FROM sale WHERE quantity = 1 AND month = '2020-03'
UNION SELECT code FROM product WHERE price < 5
EXCEPT SELECT code FROM product WHERE code GLOB 'P?[1-4]*' ORDER BY 1 DESC;
EXPLAIN QUERY PLAN SELECT * FROM revenue WHERE customer IN (3, 4) AND day > '2021' ORDER BY amount;

-- Text, numbers, dates and JSON.
SELECT upper(name), length(name), instr(name, 'a'), trim(name, 'ABC012'), quote(CAST(name AS BLOB)),
       printf('%,12d %.9e %-8.3s|', id * 1234567, 1.0 / id, name), CAST(id || '.25e3' AS REAL),
       strftime('%j %w %W %H:%M', id * 987654, 'unixepoch', 'start of month', '+90 minutes')
FROM customer WHERE id <= 100;
SELECT value, count(*), sum(profile ->> '$.age')
FROM customer, json_each(profile, '$.tags') GROUP BY value;
SELECT json_patch(json_set(jsonb(profile), '$.tags[#]', name), '{"age": null, "vip": [true]}')
FROM customer WHERE id % 29 = 0;

-- Changes, some of them undone.
SAVEPOINT doomed;
DELETE FROM customer WHERE id % 2;
UPDATE sale SET note = note || note;
SELECT count(*), sum(length(note)) FROM sale;
ROLLBACK TO doomed;
RELEASE doomed;
DELETE FROM customer WHERE region = 'west';
UPDATE sale SET note = substr(note, 3), quantity = quantity + 1 WHERE id % 3 = 0;
INSERT INTO product SELECT printf('P%03d', r % 400), 1, n FROM dice WHERE n < 1000
ON CONFLICT DO UPDATE SET stock = stock + excluded.stock;
ALTER TABLE sale RENAME COLUMN note TO remark;
DROP TABLE dice;
PRAGMA incremental_vacuum;
PRAGMA integrity_check;
VACUUM;
PRAGMA page_count;
PRAGMA foreign_key_check;
SELECT sql FROM sqlite_schema ORDER BY name;
SELECT * FROM product;
SELECT id % 64, count(*), sum(quantity * id), sum(length(remark)), substr(max(remark), 1, 20)
FROM sale GROUP BY 1;
