import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** Each session's id and lines. */
export function* readLogs(folder) {
  for (const id of readdirSync(join(folder, 'session-state')))
    yield [
      id,
      readFileSync(join(folder, 'session-state', id, 'events.jsonl'), 'utf8')
        .trimEnd()
        .split('\n'),
    ]
}

/** What a person would search: prompts, replies, arguments and results. */
export const textOf = ({ data }) =>
  data.content ?? data.result?.content ?? (data.arguments ? Object.values(data.arguments).join(' ') : '')
