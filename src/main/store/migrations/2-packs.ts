export const packsTable = `
  CREATE TABLE packs (
    key     INTEGER PRIMARY KEY,  -- That of its first event.
    span    INTEGER NOT NULL,     -- From there to its last.
    types   INTEGER NOT NULL,     -- A bit for each type that it holds.
    size    INTEGER NOT NULL,     -- Unpacked.
    chains  BLOB NOT NULL,        -- The chain's values at its first and its last event.
    entries BLOB NOT NULL,        -- See packs.ts.
    bytes   BLOB NOT NULL         -- The bodies of events, end to end, as one Zstandard frame.
  ) STRICT;
  CREATE INDEX packs_listed ON packs (key, span, types, size);
`

export const packTables = `${packsTable}
  CREATE TABLE packed_ids (session INTEGER, id TEXT, seq INTEGER NOT NULL, PRIMARY KEY (session, id)) STRICT, WITHOUT ROWID;

  CREATE TABLE passages (key INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, bytes BLOB NOT NULL) STRICT;
  CREATE INDEX passages_by_checksum ON passages (checksum);
  CREATE TABLE passage_uses (
    pack    INTEGER REFERENCES packs ON DELETE CASCADE,
    start   INTEGER,  -- In the unpacked bytes.
    passage INTEGER NOT NULL,
    PRIMARY KEY (pack, start)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX passage_users ON passage_uses (passage);
  CREATE TRIGGER passage_unused AFTER DELETE ON passage_uses BEGIN
    DELETE FROM passages WHERE key = old.passage AND NOT EXISTS (SELECT 1 FROM passage_uses WHERE passage = old.passage);
  END;

  -- The events of version 1 are packed in the background.
  INSERT INTO meta SELECT 'packed_up_to', 0 WHERE EXISTS (SELECT 1 FROM events);

  -- Sessions whose derived rows are to be made again, and deleted ones whose rows are not all gone yet.
  CREATE TABLE outdated_sessions (session INTEGER PRIMARY KEY REFERENCES sessions (key) ON DELETE CASCADE) STRICT;
  CREATE TABLE dropped_sessions (session INTEGER PRIMARY KEY) STRICT;
`
