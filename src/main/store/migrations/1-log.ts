export const logTables = `
  CREATE TABLE sessions (
    key      INTEGER PRIMARY KEY AUTOINCREMENT,
    id       TEXT NOT NULL UNIQUE,
    launch   TEXT,  -- JSON: how to run it again. Null for a session that cannot be resumed.
    owner    TEXT,  -- The lock file of the process that is running it.
    archived INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX sessions_owned ON sessions (owner) WHERE owner IS NOT NULL;

  CREATE TABLE events (
    key     INTEGER PRIMARY KEY,  -- session * 2^32 + seq
    session INTEGER NOT NULL,
    id      TEXT,
    type    TEXT NOT NULL,
    chain   BLOB NOT NULL,
    salt    BLOB,
    digest  BLOB,  -- Stands in for salt and body when the content is withheld or erased.
    body    TEXT   -- The event as JSON: the very bytes that the chain covers.
  ) STRICT;
  CREATE UNIQUE INDEX events_by_id ON events (session, id);
  CREATE INDEX events_by_type ON events (session, type);

  CREATE TABLE rules (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    scope        TEXT NOT NULL,
    place        TEXT NOT NULL,  -- The session's id, the project's folder, or '' for everywhere.
    effect       TEXT NOT NULL,
    pattern      TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    last_used_at INTEGER,
    UNIQUE (place, scope, effect, pattern)
  ) STRICT;

  CREATE TABLE meta (name TEXT PRIMARY KEY, value ANY) STRICT;
`
