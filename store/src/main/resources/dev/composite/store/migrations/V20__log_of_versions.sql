-- A run of changes in key order. Its version is 0 while it is held. description is JSON: its blocks and its counts.
CREATE TABLE segments (
  table_id BIGINT NOT NULL,
  segment_id BIGINT NOT NULL,
  channel TEXT NOT NULL,
  position BIGINT NOT NULL,
  version BIGINT NOT NULL,
  published_at BIGINT NOT NULL,
  folded BOOLEAN NOT NULL,
  description TEXT NOT NULL,
  PRIMARY KEY (table_id, segment_id)
);

-- A segment's entries, packed and compressed. They count only once a commit has put their segment above.
CREATE TABLE segment_blocks (
  table_id BIGINT NOT NULL,
  segment_id BIGINT NOT NULL,
  block_number BIGINT NOT NULL,
  content BYTEA NOT NULL,
  PRIMARY KEY (table_id, segment_id, block_number)
);

-- The version that table_rows has been brought to, and its live rows. The log has every change after log_start.
-- This is apart from composites, so that a fold keeps no commit waiting.
CREATE TABLE folds (
  table_id BIGINT PRIMARY KEY,
  version BIGINT NOT NULL DEFAULT 0,
  row_count BIGINT NOT NULL DEFAULT 0,
  log_start BIGINT NOT NULL DEFAULT 0
);
INSERT INTO folds SELECT table_id, version, row_count, version FROM composites;

-- The last version that someone waits to see in table_rows: that of a build, a decision or a job's catching up.
ALTER TABLE composites ADD COLUMN awaited_version BIGINT NOT NULL DEFAULT 0;
-- What a reader has found damaged in the log, until the table's job has dealt with it.
ALTER TABLE composites ADD COLUMN damage TEXT NOT NULL DEFAULT '';

-- A job that resumes from before this format sends all its rows again, so nothing that was staged is lost.
DROP TABLE staged_changes;
DROP INDEX table_rows_by_version;
DROP INDEX table_rows_removed_by_version;
