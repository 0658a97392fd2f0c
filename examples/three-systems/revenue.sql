-- Revenue by plan at each month's end, in DuckDB.
SELECT strftime(month, '%Y-%m') AS month, plan, sum(mrr) AS revenue
FROM range(DATE '2025-01-01', DATE '2025-05-01', INTERVAL 1 MONTH) AS months(month)
JOIN read_json('history.jsonl')
  ON valid_from::TIMESTAMP < month + INTERVAL 1 MONTH
  AND (valid_to IS NULL OR valid_to::TIMESTAMP >= month + INTERVAL 1 MONTH)
WHERE plan IS NOT NULL
GROUP BY ALL
ORDER BY ALL;
