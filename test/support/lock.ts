import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { findElectron } from '../../bin/electron.js'

// It ends with the test's process at the latest.
const HOLD = `const db = new (require('better-sqlite3'))(process.argv[1]); db.exec('BEGIN IMMEDIATE')
  console.log('locked'); process.stdin.on('end', () => db.close()).resume()`

/** Takes the database's write lock in another process. Returns how to end that process. */
export async function lockDatabase(home: string) {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  const holder = spawn(findElectron(), ['-e', HOLD, join(home, 'docket.db')], { env })
  await once(holder.stdout, 'data')
  return () => void holder.kill('SIGKILL')
}
