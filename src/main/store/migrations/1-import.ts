export const importTables = `
  CREATE TABLE imported_sessions (
    session   INTEGER PRIMARY KEY REFERENCES sessions (key) ON DELETE CASCADE,
    source    TEXT NOT NULL,
    source_id TEXT NOT NULL,  -- The log's own id for the session.
    origin    TEXT            -- The hash of its first record. Null while only its subagents' files have been seen.
  ) STRICT;
  CREATE INDEX imported_sessions_by_source ON imported_sessions (source, source_id);

  CREATE TABLE imported_logs (
    path    TEXT PRIMARY KEY,
    session INTEGER NOT NULL REFERENCES sessions (key) ON DELETE CASCADE,
    files   TEXT NOT NULL,    -- JSON: how far its file, and each of its subagents', has been read.
    seq     INTEGER NOT NULL, -- The session's last event at that point,
    state   BLOB              -- and what the translator needs to go on from it.
  ) STRICT;
  CREATE INDEX imported_logs_by_session ON imported_logs (session);

  -- Keeps a deleted session from being imported again unasked.
  CREATE TABLE deleted_imports (source TEXT, source_id TEXT, PRIMARY KEY (source, source_id)) STRICT, WITHOUT ROWID;
  CREATE TRIGGER remember_deleted_import AFTER DELETE ON imported_sessions BEGIN
    INSERT OR IGNORE INTO deleted_imports VALUES (old.source, old.source_id);
  END;
`
