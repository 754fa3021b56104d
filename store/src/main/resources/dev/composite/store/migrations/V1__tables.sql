-- Plain SQL that SQLite and PostgreSQL share. Times are milliseconds since 1970, in UTC.

CREATE TABLE composites (
  table_id BIGINT PRIMARY KEY,
  tenant TEXT NOT NULL,
  id TEXT NOT NULL,
  file_name TEXT NOT NULL,

  -- What is published. state is JSON: the status, the columns, and findings about the whole table.
  state TEXT,
  version BIGINT NOT NULL DEFAULT 0,
  row_count BIGINT NOT NULL DEFAULT 0,

  -- A lineage is one run of Flink state, from empty. Its first release replaces all that is stored.
  lineage TEXT NOT NULL DEFAULT '',
  plan_fingerprint TEXT NOT NULL DEFAULT '',
  last_cut BIGINT NOT NULL DEFAULT 0,
  rows_levelled BOOLEAN NOT NULL DEFAULT FALSE,
  findings_levelled BOOLEAN NOT NULL DEFAULT FALSE,
  -- Rises with each attempt of the writer. An earlier attempt can write nothing more.
  fence BIGINT NOT NULL DEFAULT 0,

  loading BOOLEAN NOT NULL DEFAULT FALSE,
  rebuilds_requested BIGINT NOT NULL DEFAULT 0,
  rebuilds_started BIGINT NOT NULL DEFAULT 0,
  UNIQUE (tenant, id)
);

-- Each key's latest row. A removed row stays as a tombstone, with the cells that it last had.
CREATE TABLE table_rows (
  table_id BIGINT NOT NULL,
  row_key TEXT NOT NULL,
  cells TEXT NOT NULL,
  winner_sources BIGINT NOT NULL,
  all_sources BIGINT NOT NULL,
  contributing_sources TEXT NOT NULL,
  version BIGINT NOT NULL,
  removed_at BIGINT,
  PRIMARY KEY (table_id, row_key)
) ${clustered};

CREATE TABLE findings (
  table_id BIGINT NOT NULL,
  finding_key TEXT NOT NULL,
  code TEXT NOT NULL,
  source_alias TEXT NOT NULL,
  column_name TEXT NOT NULL,
  subject TEXT NOT NULL,
  detail TEXT NOT NULL,
  computed_at BIGINT NOT NULL,
  PRIMARY KEY (table_id, finding_key)
) ${clustered};

CREATE INDEX findings_by_entry ON findings (table_id, code, source_alias, column_name, subject, computed_at);

-- Parts of a window that is not complete yet. No content means a removal.
CREATE TABLE staged_changes (
  table_id BIGINT NOT NULL,
  lane TEXT NOT NULL,
  item_key TEXT NOT NULL,
  cut BIGINT NOT NULL,
  content TEXT,
  PRIMARY KEY (table_id, lane, item_key, cut)
) ${clustered};

CREATE TABLE history (
  table_id BIGINT NOT NULL,
  entry_number BIGINT NOT NULL,
  happened_at BIGINT NOT NULL,
  kind TEXT NOT NULL,
  status TEXT NOT NULL,
  version BIGINT NOT NULL,
  row_count BIGINT NOT NULL,
  inserted BIGINT NOT NULL,
  updated BIGINT NOT NULL,
  removed BIGINT NOT NULL,
  PRIMARY KEY (table_id, entry_number)
);

CREATE TABLE schema_events (
  table_id BIGINT NOT NULL,
  version BIGINT NOT NULL,
  happened_at BIGINT NOT NULL,
  code TEXT NOT NULL,
  field_name TEXT NOT NULL
);

CREATE INDEX schema_events_by_version ON schema_events (table_id, version);

-- A source that is read by changes cannot be read again, so its records are kept as they came.
CREATE TABLE kept_records (
  table_id BIGINT NOT NULL,
  source_alias TEXT NOT NULL,
  key_fields TEXT NOT NULL,
  record_key TEXT NOT NULL,
  sequence_number BIGINT NOT NULL,
  file_name TEXT NOT NULL,
  place TEXT NOT NULL,
  fields TEXT,
  problem TEXT,
  repeated BOOLEAN NOT NULL,
  PRIMARY KEY (table_id, source_alias, key_fields, record_key)
) ${clustered};

CREATE INDEX kept_records_in_order ON kept_records (table_id, source_alias, sequence_number);

CREATE TABLE kept_files (
  table_id BIGINT NOT NULL,
  source_alias TEXT NOT NULL,
  file_name TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  PRIMARY KEY (table_id, source_alias, file_name)
);
