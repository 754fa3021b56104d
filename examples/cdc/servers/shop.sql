CREATE TABLE customers (id integer PRIMARY KEY, name text NOT NULL, since date);
CREATE TABLE orders (
  id integer PRIMARY KEY,
  customer_id integer NOT NULL,
  amount numeric(12, 2) NOT NULL,
  placed_at timestamptz NOT NULL
);
INSERT INTO customers VALUES (1, 'Acme Ltd', '2019-03-01'), (2, 'Birch & Sons', '2024-11-20');
INSERT INTO orders VALUES
  (10, 1, 1200.10, '2026-01-05 09:30Z'),
  (11, 1, 0.20, '2026-02-01 12:00Z'),
  (12, 2, 75.00, '2026-02-03 16:45Z');
