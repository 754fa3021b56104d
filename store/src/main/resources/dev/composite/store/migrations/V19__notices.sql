-- The notices that a receiver has yet to take, in order.
CREATE TABLE notices (
  table_id BIGINT NOT NULL,
  target TEXT NOT NULL,
  place BIGINT NOT NULL,
  notice_id TEXT NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (table_id, target, place)
) ${clustered};

-- The troubles of the table when notices were last queued for the target. Only a receiver has them.
ALTER TABLE targets ADD COLUMN troubles TEXT;

-- Both were message keys. A topic may be called notices too, but none of its owners starts like this.
UPDATE targets SET troubles = (
  SELECT owner FROM message_keys
  WHERE table_id = targets.table_id AND target = targets.target AND key_hash = 'seen' AND owner LIKE '{"lasting":%')
WHERE target LIKE '%.notices';

-- A notice's key was its id of 40 characters, a space and its body. Its owner was its place.
INSERT INTO notices
SELECT table_id, target, CAST(owner AS BIGINT), substr(message_key, 1, 40), substr(message_key, 42)
FROM message_keys JOIN targets USING (table_id, target)
WHERE troubles IS NOT NULL AND key_hash <> 'seen';

DELETE FROM message_keys WHERE (table_id, target) IN (SELECT table_id, target FROM targets WHERE troubles IS NOT NULL);
