// A bare import: parse, SHA-256, insert, FTS5. It masks, chains and derives nothing, and does not wait for the disk.
import { hash } from 'node:crypto'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { readLogs, textOf } from './logs.js'

const [folder, home] = process.argv.slice(2)
const db = new Sqlite(join(home, 'bare.db'))
db.exec(`
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE events (id INTEGER PRIMARY KEY, session TEXT, hash BLOB, body TEXT);
  CREATE VIRTUAL TABLE words USING fts5(text, content = '');
`)
const insert = db.prepare('INSERT INTO events (session, hash, body) VALUES (?, ?, ?)')
const index = db.prepare('INSERT INTO words (rowid, text) VALUES (?, ?)')
let events = 0
const store = db.transaction((sessionId, lines) => {
  for (const line of lines) {
    const text = textOf(JSON.parse(line))
    events = insert.run(sessionId, hash('sha256', line, 'buffer'), line).lastInsertRowid
    if (text) index.run(events, text)
  }
})
for (const [sessionId, lines] of readLogs(folder)) store(sessionId, lines)
db.close()
console.log(JSON.stringify({ events }))
