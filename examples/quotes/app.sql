-- The app as it is before the composite is bound: one opportunity typed in, and a quote for it.
CREATE TABLE opportunities (
  id INTEGER PRIMARY KEY,
  crm_id TEXT NOT NULL UNIQUE,
  title TEXT NOT NULL,
  account TEXT,
  amount NUMERIC,
  closes DATE,
  owner TEXT NOT NULL
);
CREATE TABLE quotes (
  number TEXT PRIMARY KEY,
  opportunity INTEGER NOT NULL REFERENCES opportunities (id)
);
INSERT INTO opportunities (id, crm_id, title, owner) VALUES (1, 'OPP-2', 'fence?', 'field sales');
INSERT INTO quotes VALUES ('Q-100', 1);
