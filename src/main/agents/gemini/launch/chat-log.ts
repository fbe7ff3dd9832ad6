import { statSync } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { asFields, asList, asText, type Fields } from '../../../../shared/json.ts'
import { readAt } from '../../logs/reading/bytes.ts'
import { parseObject } from '../../logs/reading/salvage.ts'

/** A log's name ends in the start of the conversation's id. Should there be several, the one in use was written last. */
export async function findLog(geminiFolder: string, nativeId: string): Promise<string | undefined> {
  const root = join(geminiFolder, 'tmp')
  const projects = await readdir(root).catch(() => [])
  const lists = projects.map(async (project) => {
    const chats = join(root, project, 'chats')
    const names = (await readdir(chats).catch(() => [])).filter((name) =>
      name.endsWith(`-${nativeId.slice(0, 8)}.jsonl`),
    )
    return Promise.all(
      names.map(async (name) => ({ file: join(chats, name), at: (await stat(join(chats, name))).mtimeMs })),
    )
  })
  return (await Promise.all(lists)).flat().sort((a, b) => b.at - a.at)[0]?.file
}

/** Follows the log of one conversation. A message is written again whenever it changes. */
export class ChatLog {
  readonly #folder: string
  readonly #nativeId: string
  #file?: string
  #inode?: number
  #offset = 0

  constructor(geminiFolder: string, nativeId: string) {
    this.#folder = geminiFolder
    this.#nativeId = nativeId
  }

  get isFound(): boolean {
    return this.#file !== undefined
  }

  /** The model's messages that were written since the last call. */
  async read(): Promise<Fields[]> {
    const file = (this.#file ??= await findLog(this.#folder, this.#nativeId))
    // Each call waits for this, and a trip through the thread pool takes longer than reading a few new lines.
    const found = file && statSync(file, { throwIfNoEntry: false })
    if (!file || !found) return []
    if (found.ino !== this.#inode || found.size < this.#offset) this.#offset = 0
    this.#inode = found.ino
    if (found.size === this.#offset) return []
    const bytes = readAt(file, this.#offset, Infinity)
    const whole = bytes.lastIndexOf('\n') + 1
    this.#offset += whole
    return bytes
      .toString('utf8', 0, whole)
      .split('\n')
      .map((line) => parseObject(line.trim()) ?? {})
      .flatMap((record) => [record, ...asList(asFields(record.$set).messages).map(asFields)])
      .filter(({ type, id }) => type === 'gemini' && asText(id))
  }
}
