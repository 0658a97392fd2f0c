-- All revenue, under the id that each customer has after all merges.
WITH RECURSIVE latest AS (
  SELECT DISTINCT ON (id) id, _merged_into FROM customer_history ORDER BY id, valid_from DESC
), chain (id, survivor) AS (
  SELECT id, id FROM latest WHERE _merged_into IS NULL
  UNION ALL
  SELECT latest.id, chain.survivor FROM latest JOIN chain ON latest._merged_into = chain.id
)
SELECT coalesce(chain.survivor, o.customer_id) AS customer, sum(o.amount) AS revenue
FROM orders o
LEFT JOIN chain ON chain.id = o.customer_id
GROUP BY customer
ORDER BY customer;
