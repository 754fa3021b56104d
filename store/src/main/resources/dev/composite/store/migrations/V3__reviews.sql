-- JSON: the last fan-out ratio that a person approved, and the join that it was approved for.
ALTER TABLE composites ADD COLUMN approved_ratio TEXT;

-- A review is open until it has an ending, and a composite has at most one that is open.
CREATE TABLE reviews (
  table_id BIGINT NOT NULL,
  review_number BIGINT NOT NULL,
  opened_at BIGINT NOT NULL,
  -- JSON: the figures when it opened, the latest, and some of the held changes.
  first_breach TEXT NOT NULL,
  breach TEXT NOT NULL,
  samples TEXT NOT NULL,
  ruling TEXT,
  decided_by TEXT,
  decided_at BIGINT,
  reason TEXT,
  ending TEXT,
  ended_at BIGINT,
  PRIMARY KEY (table_id, review_number)
);
