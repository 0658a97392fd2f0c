CREATE TABLE orders (customer_id text, day date, amount numeric(12, 2));
INSERT INTO orders VALUES
  ('alder', '2025-03-03', 120.10),
  ('alder', '2025-03-22', 310.45),
  ('birch', '2025-03-05', 75.25),
  ('birch', '2025-03-18', 199.99),
  ('cedar', '2025-03-04', 40.01),
  ('cedar-labs', '2025-03-12', 60.60),
  ('cedar-group', '2025-03-28', 500.00),
  ('birch', '2025-04-01', 18.00);
