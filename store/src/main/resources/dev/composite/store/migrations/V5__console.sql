-- For charts. The ratio and the threshold are decimals as text, and null without a join.
ALTER TABLE history ADD COLUMN unmatched_keys BIGINT NOT NULL DEFAULT 0;
ALTER TABLE history ADD COLUMN errors BIGINT NOT NULL DEFAULT 0;
ALTER TABLE history ADD COLUMN fanout_ratio TEXT;
ALTER TABLE history ADD COLUMN fanout_threshold TEXT;

-- Only a token's SHA-256 is kept.
CREATE TABLE tokens (
  tenant TEXT NOT NULL,
  name TEXT NOT NULL,
  token_hash TEXT NOT NULL UNIQUE,
  role_name TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  PRIMARY KEY (tenant, name)
);
