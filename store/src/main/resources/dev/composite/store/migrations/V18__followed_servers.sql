-- A hash of where the connection led, so that a slot that is left there can be reported. Nothing if it is not known.
ALTER TABLE followed_logs ADD COLUMN address TEXT NOT NULL DEFAULT '';
