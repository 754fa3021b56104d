-- A fold may update most of a page's rows. With room for them on that page, it leaves the index alone.
ALTER TABLE table_rows SET (fillfactor = 50);
