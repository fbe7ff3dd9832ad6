// Codex keeps the names of threads in one file for all, where a later line replaces an earlier one.
import { statSync } from 'node:fs'
import { dirname, sep } from 'node:path'
import { asText } from '../../../../shared/json.ts'
import { readBeside } from '../../logs/format.ts'
import { parseObject } from '../../logs/reading/salvage.ts'

const INDEX_LIMIT = 1e8

let last: { stamp: string; names: Map<unknown, string | undefined> } | undefined

export async function nameOf(path: string, sessionId: string): Promise<string | undefined> {
  const [, home] = /^(.*)[\\/](?:archived_)?sessions[\\/]/s.exec(path) ?? []
  const file = `${home ?? dirname(path)}${sep}session_index.jsonl`
  const stats = statSync(file, { throwIfNoEntry: false })
  if (!stats) return undefined
  const stamp = `${file} ${stats.size} ${stats.mtimeMs}`
  if (last?.stamp !== stamp) {
    const entries = (readBeside(file, INDEX_LIMIT) ?? '').split('\n').map((line) => parseObject(line.trim()))
    last = { stamp, names: new Map(entries.map((entry) => [entry?.id, asText(entry?.thread_name)])) }
  }
  return last.names.get(sessionId)
}
