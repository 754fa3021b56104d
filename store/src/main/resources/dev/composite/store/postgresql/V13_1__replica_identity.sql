-- Under a publication of all tables, PostgreSQL deletes nothing from a table that has no replica identity.
-- Every other logged table has a primary key.
ALTER TABLE schema_events REPLICA IDENTITY FULL;
