export const auditTables = `
  CREATE TABLE sealing_keys (public_key TEXT PRIMARY KEY) STRICT;

  -- Audit files that were opened here. They keep their own chain and seal, under a local id.
  CREATE TABLE received_files (
    session     INTEGER PRIMARY KEY REFERENCES sessions (key) ON DELETE CASCADE,
    original_id TEXT NOT NULL,
    seal        TEXT NOT NULL
  ) STRICT;
`
