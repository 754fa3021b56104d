-- When the table's writer last staged or committed. It only rises, and checkpoints hold it too, so a job can tell that the store was restored.
ALTER TABLE composites ADD COLUMN written_at BIGINT NOT NULL DEFAULT 0;

-- Whether a job is meant to be running: one has started, and was not stopped in good order.
ALTER TABLE composites ADD COLUMN followed BOOLEAN NOT NULL DEFAULT FALSE;
-- How often that job has restarted since it last caught up.
ALTER TABLE composites ADD COLUMN restarts BIGINT NOT NULL DEFAULT 0;
