-- How often `composite verify --mend` has asked for the target to be mended, and is still waiting.
ALTER TABLE targets ADD COLUMN mend_requests BIGINT NOT NULL DEFAULT 0;
