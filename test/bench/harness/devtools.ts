import type { Readable, Writable } from 'node:stream'

const PATIENCE_MS = 60_000

/** Chromium's debugging protocol over a pipe. Unlike a test driver, it turns on nothing that slows the page. */
export class DevTools {
  readonly #requests: Writable
  readonly #waiting = new Map<number, PromiseWithResolvers<any>>()
  #lastId = 0
  #sessionId?: string

  constructor(requests: Writable, replies: Readable) {
    let rest = ''
    this.#requests = requests.on('error', () => {})
    replies.setEncoding('utf8').on('data', (chunk: string) => {
      const messages = (rest + chunk).split('\0')
      rest = messages.pop()
      for (const { id, result, error } of messages.map((message) => JSON.parse(message))) {
        if (error) this.#waiting.get(id)?.reject(new Error(error.message))
        else this.#waiting.get(id)?.resolve(result)
      }
    })
    replies.on('error', () => {})
    replies.on('close', () => this.#waiting.forEach(({ reject }) => reject(new Error('The window has closed.'))))
  }

  send(method: string, params = {}) {
    const [id, reply] = [++this.#lastId, Promise.withResolvers<any>()]
    const timer = setTimeout(() => reply.reject(new Error(`No answer: ${JSON.stringify(params)}`)), PATIENCE_MS)
    this.#waiting.set(id, reply)
    this.#requests.write(`${JSON.stringify({ id, method, params, sessionId: this.#sessionId })}\0`)
    return reply.promise.finally(() => {
      clearTimeout(timer)
      this.#waiting.delete(id)
    })
  }

  /** From here on, requests go to the page. False while there is none. */
  async attach() {
    const { targetInfos } = await this.send('Target.getTargets')
    const page = targetInfos.find(({ type, url }) => type === 'page' && url.includes('.html'))
    if (page) this.#sessionId = (await this.send('Target.attachToTarget', { ...page, flatten: true })).sessionId
    return Boolean(page)
  }
}
