const SESSION = 'REFERENCES sessions (key) ON DELETE CASCADE'

const record = `
  CREATE TABLE sealing_keys (public_key TEXT PRIMARY KEY) STRICT;

  -- Audit files that were opened here. They keep their own chain and seal, under a local id.
  CREATE TABLE received_files (
    session     INTEGER PRIMARY KEY ${SESSION},
    original_id TEXT NOT NULL,
    seal        TEXT NOT NULL
  ) STRICT;

  -- The signed bytes of such a file's malformed events. In events, a harmless stand-in takes their place.
  CREATE TABLE unreadable_events (key INTEGER PRIMARY KEY, original TEXT NOT NULL) STRICT;

  CREATE TABLE deletions (id INTEGER PRIMARY KEY, note TEXT NOT NULL) STRICT;

  CREATE TABLE traces_sent (session INTEGER PRIMARY KEY ${SESSION}, seq INTEGER NOT NULL) STRICT;
`

// All of these are made from the events and their projection, some time after them.
const ledger = `
  CREATE TABLE ledger_progress (
    session  INTEGER PRIMARY KEY ${SESSION},
    seq      INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,  -- That of the summary, once the ledger has caught up with it.
    file     INTEGER NOT NULL DEFAULT 0,  -- How many tallies there are of each kind.
    command  INTEGER NOT NULL DEFAULT 0,
    host     INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE ledger (
    key       INTEGER PRIMARY KEY,  -- That of its tool.called event.
    session   INTEGER NOT NULL,
    called_at INTEGER NOT NULL,
    project   TEXT NOT NULL,
    agent     TEXT NOT NULL,
    decision  TEXT NOT NULL,
    marks     INTEGER NOT NULL,  -- One bit for each, the gravest lowest.
    changed   INTEGER NOT NULL,
    own       INTEGER NOT NULL,  -- 0 in a received file, whose claims stay out of the ledger across sessions.
    open      TEXT               -- The call as it was last seen, while more may be recorded of it.
  ) STRICT;
  CREATE INDEX ledger_by_time ON ledger (called_at) WHERE own;
  CREATE INDEX ledger_by_project ON ledger (project, called_at) WHERE own;
  CREATE INDEX ledger_by_agent ON ledger (agent, called_at) WHERE own;
  CREATE INDEX ledger_by_decision ON ledger (decision, called_at) WHERE own;
  CREATE INDEX ledger_marked_by_time ON ledger (called_at, marks) WHERE own AND marks != 0;
  CREATE INDEX ledger_marked ON ledger (session, marks & -marks, key, marks) WHERE marks != 0;
  CREATE INDEX ledger_open ON ledger (session) WHERE open IS NOT NULL;

  CREATE TABLE ledger_files (
    key  INTEGER NOT NULL,
    path TEXT NOT NULL,  -- One that the call names, or that changed while the run of this command went on.
    PRIMARY KEY (key, path)
  ) STRICT, WITHOUT ROWID;

  -- Counts of the ledger's rows by the quarter of an hour, which fits the days of every time zone.
  CREATE TABLE ledger_totals (
    session   INTEGER NOT NULL ${SESSION},
    called_at INTEGER NOT NULL,
    project   TEXT NOT NULL,
    agent     TEXT NOT NULL,
    decision  TEXT NOT NULL,
    marks     INTEGER NOT NULL,
    changed   INTEGER NOT NULL,
    own       INTEGER NOT NULL,
    calls     INTEGER NOT NULL,
    PRIMARY KEY (session, called_at, project, agent, decision, marks, changed)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE ledger_tallies (
    session       INTEGER NOT NULL ${SESSION},
    kind          TEXT NOT NULL,
    name          TEXT NOT NULL,
    calls         INTEGER NOT NULL,
    lines_added   INTEGER NOT NULL,
    lines_removed INTEGER NOT NULL,
    first_key     INTEGER NOT NULL,
    last_key      INTEGER NOT NULL,
    UNIQUE (session, kind, name)
  ) STRICT;
  CREATE INDEX ledger_tallies_in_order ON ledger_tallies (session, kind, first_key);
`

export const auditTables = record + ledger
