-- Keys sort by their bytes, as in SQLite, whatever the database's locale.
ALTER TABLE table_rows ALTER row_key TYPE TEXT COLLATE "C";
ALTER TABLE staged_changes ALTER item_key TYPE TEXT COLLATE "C";
ALTER TABLE findings ALTER finding_key TYPE TEXT COLLATE "C", ALTER subject TYPE TEXT COLLATE "C";
ALTER TABLE kept_records ALTER record_key TYPE TEXT COLLATE "C";

-- A subject or a column's name may be longer than PostgreSQL can index.
DROP INDEX findings_by_entry;
CREATE INDEX findings_by_entry ON findings (table_id, code, source_alias);
