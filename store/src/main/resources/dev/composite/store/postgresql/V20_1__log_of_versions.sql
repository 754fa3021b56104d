DROP TABLE row_segments;

-- Blocks are compressed already.
ALTER TABLE segment_blocks ALTER content SET STORAGE EXTERNAL;
