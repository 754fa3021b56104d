-- An old quote still finds its opportunity, and can say that it has gone.
SELECT quotes.number, title, amount, _removed_at IS NOT NULL AS removed
FROM quotes JOIN opportunities ON opportunities.id = quotes.opportunity;
