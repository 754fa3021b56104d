-- An index serves a comparison with the rows' keys only if it has their collation.
ALTER TABLE reviewed_rows ALTER row_key TYPE TEXT COLLATE "C";
