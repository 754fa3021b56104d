-- A job on a cluster starts its own lineage. One that is listed here has been replaced, and must not start it again.
ALTER TABLE composites ADD COLUMN past_lineages TEXT NOT NULL DEFAULT '';
ALTER TABLE composites ADD COLUMN on_cluster BOOLEAN NOT NULL DEFAULT FALSE;

-- When the rows were last known to be current: the last window that was not held.
ALTER TABLE composites ADD COLUMN released_at BIGINT NOT NULL DEFAULT 0;

-- Tombstones up to this version may be gone, so a reader that is further behind must compare all rows.
ALTER TABLE composites ADD COLUMN pruned_version BIGINT NOT NULL DEFAULT 0;
CREATE INDEX table_rows_removed ON table_rows (table_id, removed_at) WHERE removed_at IS NOT NULL;
