-- Rises whenever the status, a note or an error may have changed.
ALTER TABLE composites ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;

-- Targets and other composites read what has changed since a version.
CREATE INDEX table_rows_by_version ON table_rows (table_id, version, row_key);

-- A long record_key is a hash, as PostgreSQL indexes only so much. This is then the key itself.
ALTER TABLE kept_records ADD COLUMN long_key TEXT;

-- How far each target has got. One that has left the definition stays, in case it returns.
CREATE TABLE targets (
  table_id BIGINT NOT NULL,
  target TEXT NOT NULL,
  standing TEXT NOT NULL,
  shape TEXT NOT NULL DEFAULT '',
  rows_version BIGINT NOT NULL DEFAULT 0,
  removals_version BIGINT NOT NULL DEFAULT 0,
  PRIMARY KEY (table_id, target)
);

-- The message keys that may be live in a topic, where they are not the rows' own keys.
CREATE TABLE message_keys (
  table_id BIGINT NOT NULL,
  target TEXT NOT NULL,
  key_hash TEXT NOT NULL,
  message_key TEXT NOT NULL,
  owner TEXT NOT NULL,
  PRIMARY KEY (table_id, target, key_hash)
) ${clustered};
CREATE INDEX message_keys_by_owner ON message_keys (table_id, target, owner);
