-- A whole read of a connection with `reuse`, for every composite of the tenant that reads the same.
CREATE TABLE snapshots (
  tenant TEXT NOT NULL,
  source_key TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  taken_at BIGINT NOT NULL,
  purge_at BIGINT NOT NULL,
  PRIMARY KEY (tenant, source_key)
);

CREATE TABLE snapshot_chunks (
  tenant TEXT NOT NULL,
  source_key TEXT NOT NULL,
  chunk_number BIGINT NOT NULL,
  content BYTEA NOT NULL,
  PRIMARY KEY (tenant, source_key, chunk_number)
);
