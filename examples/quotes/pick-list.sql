-- A new quote can choose only an opportunity that is still there.
SELECT crm_id, title, account, amount, owner
FROM opportunities
WHERE _removed_at IS NULL
ORDER BY crm_id;
