import { readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, sep } from 'node:path'
import { asFields, asText, isFields } from '../../../../shared/json.ts'
import { contextOf } from './context.ts'
import type { SavedCopilotLog } from './translator.ts'
import { type Identity, type LogFormat, isUuid, readBeside } from '../../logs/format.ts'

/** When Copilot rotates `events.jsonl`, it numbers the file that it closes. */
const ROTATED = /^events\.([1-9]\d*)\.jsonl$/

function placeOf(path: string): Pick<Identity, 'part' | 'mainPath'> {
  const number = Number(ROTATED.exec(basename(path))?.[1])
  return number ? { part: -1 / number, mainPath: join(dirname(path), 'events.jsonl') } : {}
}

/** Copilot also names sessions by itself, and says so. */
async function nameOf(path: string, sessionId: string): Promise<string | undefined> {
  const workspace = readBeside(`${dirname(path)}${sep}workspace.yaml`)
  if (!workspace || !/^name:/m.test(workspace) || /^user_named: false/m.test(workspace)) return undefined
  const document = (await import('yaml')).parseDocument(workspace, { schema: 'failsafe' })
  return (document.get('id') ?? sessionId) === sessionId ? asText(document.get('name')) : undefined
}

export const logs: LogFormat = {
  version: 2,
  homeVariable: 'COPILOT_HOME',
  folders: (home = join(homedir(), '.copilot')) => [join(home, 'session-state')],
  isRecord: ({ type, data, id, timestamp }) =>
    typeof type === 'string' && /^\w+\.\w|^abort$/.test(type) && isFields(data) && (id ?? timestamp) !== undefined,
  idOf: ({ id }) => id,
  identify({ type, data }, path) {
    if (type === 'session.start')
      return { sessionId: asText(asFields(data).sessionId), context: contextOf(asFields(data)), ...placeOf(path) }
    if (!/^(user\.message$|assistant\.(message|turn_)|tool\.execution_|session\.resume$)/.test(asText(type) ?? ''))
      return undefined
    // The log has lost its first record, but its folder is named after the session.
    return { sessionId: [basename(dirname(path))].find(isUuid), context: {}, ...placeOf(path) }
  },
  isPrompt: ({ type }) => type === 'user.message',
  partsOf: (path) =>
    basename(path) === 'events.jsonl'
      ? readdirSync(dirname(path)).flatMap((name) => (ROTATED.test(name) ? join(dirname(path), name) : []))
      : [],
  nameOf,
  translator: async (recall, saved, sessionId) =>
    new (await import('./translator.ts')).CopilotLogTranslator(sessionId, recall, saved as SavedCopilotLog | undefined),
}
