-- The fingerprint of the plan that made the published rows.
ALTER TABLE composites ADD COLUMN published_plan TEXT;
UPDATE composites SET published_plan = plan_fingerprint;

-- The published rows that the open review has said all along would be removed.
CREATE TABLE reviewed_rows (
  table_id BIGINT NOT NULL,
  row_key TEXT NOT NULL,
  PRIMARY KEY (table_id, row_key)
) ${clustered};

-- Once a review is approved, first_breach has the figures that were approved.
UPDATE reviews SET first_breach = breach WHERE ruling = 'APPROVED';
