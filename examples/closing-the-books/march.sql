-- March's revenue by what each customer was on the day of the order, as it was known at the time :known.
SELECT c.region, c.tier, sum(o.amount) AS revenue
FROM orders o
JOIN customer_audit c
  ON c.id = o.customer_id AND c.valid_from <= o.day AND (c.valid_to IS NULL OR o.day < c.valid_to)
WHERE o.day >= '2025-03-01' AND o.day < '2025-04-01'
  AND c.known_from <= :'known' AND (c.known_to IS NULL OR :'known' < c.known_to)
GROUP BY c.region, c.tier
ORDER BY c.region, c.tier;
