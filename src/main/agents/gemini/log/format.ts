import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { asFields, asList, asText, extraOf, type Fields, isFields } from '../../../../shared/json.ts'
import { type LogFormat, readBeside, timeOf } from '../../logs/format.ts'
import type { GeminiState } from './translator.ts'

const MESSAGE_TYPES: unknown[] = ['user', 'gemini', 'info', 'warning', 'error']

const isHeader = ({ sessionId, projectHash }: Fields): boolean =>
  typeof sessionId === 'string' && typeof projectHash === 'string'

const isMessage = ({ id, type, content, timestamp }: Fields): boolean =>
  typeof id === 'string' && MESSAGE_TYPES.includes(type) && content !== undefined && timestamp !== undefined

export const logs: LogFormat = {
  version: 2,
  homeVariable: 'GEMINI_CLI_HOME',
  folders: (home = homedir()) => [join(home, '.gemini', 'tmp')],
  isRecord: (fields) =>
    isHeader(fields) || isMessage(fields) || isFields(fields.$set ?? fields.$patch) || '$rewindTo' in fields,
  // A message is written again whenever it changes, so its own id does not tell records apart.
  idOf: () => undefined,
  // A message keeps its first time, and its calls have the time of each change.
  timeOf: ({ timestamp, startTime, toolCalls }) =>
    asList(toolCalls).reduce<number | undefined>(
      (latest, call) => Math.max(latest ?? 0, timeOf(asFields(call).timestamp) ?? 0) || undefined,
      timeOf(timestamp ?? startTime),
    ),
  identify(fields, path) {
    if (!isHeader(fields) && !(isMessage(fields) && fields.type === 'gemini')) return undefined
    const [id, folder] = [asText(fields.sessionId), dirname(path)]
    // A subagent's log lies in a folder that is named after its session.
    if (id && fields.kind === 'subagent' && basename(dirname(folder)) === 'chats') {
      const context = { folder: asText(asList(fields.directories)[0]) }
      return { sessionId: basename(folder), context, subagent: { id } }
    }
    // The log has only a hash of its project's path. Resuming and compressing may start a new file with the same id.
    return { sessionId: id, origin: id, context: { folder: readBeside(join(folder, '..', '.project_root'), 4096) } }
  },
  subagentFolder: (path, sessionId) => join(dirname(path), sessionId),
  fileName: /^session-.*\.json$/,
  recordsIn(document) {
    const messages = asList(document.messages).map(asFields)
    // Programs that were forked from Gemini CLI write the same document, with their own name as the type of a reply.
    const isOwn = isHeader(document) && messages.every(({ type, model }) => !model || type === 'gemini')
    return isOwn ? [extraOf(document, ['messages', 'lastUpdated']) ?? {}, ...messages] : undefined
  },
  translator: async (recall, saved) =>
    new (await import('./translator.ts')).GeminiTranslator(recall, saved as GeminiState | undefined),
}
