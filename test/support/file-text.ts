import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { zstdDecompressSync } from 'node:zlib'
import Sqlite from 'better-sqlite3'

/** Reads a copy, so that looking at a store neither locks it nor folds in its log. */
function packsIn(file: string) {
  const folder = mkdtempSync(join(tmpdir(), 'docket-packs-'))
  for (const end of ['', '-wal']) if (existsSync(file + end)) copyFileSync(file + end, join(folder, `copy${end}`))
  const db = new Sqlite(join(folder, 'copy'))
  try {
    const hasPacks = db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'packs'").get()
    const packed = "SELECT bytes FROM packs UNION ALL SELECT state FROM imported_logs WHERE hex(state) GLOB '28B52FFD*'"
    return hasPacks ? db.prepare<[], Buffer>(packed).pluck().all() : []
  } finally {
    db.close()
    rmSync(folder, { recursive: true })
  }
}

/** Whether a file holds a text, also inside a store's packs and import states, where a search of its bytes would miss it. */
export const holdsText = (file: string, text: string) =>
  readFileSync(file).includes(text) ||
  (/(docket|backups.*)\.db$/.test(file) && packsIn(file).some((pack) => zstdDecompressSync(pack).includes(text)))
