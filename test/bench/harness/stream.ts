import type { ServerResponse } from 'node:http'
import { setTimeout as pause } from 'node:timers/promises'
import { now } from './window.ts'

/** A model's reply that is sent delta by delta, at a rate that does not drift when the machine is busy. */
export class Stream {
  /** When each delta was sent. */
  readonly sentAt: number[] = []
  readonly #response: ServerResponse

  constructor(response: ServerResponse) {
    this.#response = response.writeHead(200, { 'content-type': 'text/event-stream' })
    this.#write({ delta: { role: 'assistant' } })
  }

  async send(deltas: string[], perSecond: number) {
    const startedAt = now()
    for (const [index, content] of deltas.entries()) {
      const early = startedAt + (index * 1000) / perSecond - now()
      if (early > 0) await pause(early)
      this.sentAt.push(now())
      this.#write({ delta: { content } })
    }
  }

  end() {
    this.#write({ delta: {}, finish_reason: 'stop' })
    this.#response.end('data: [DONE]\n\n')
  }

  #write(choice: object) {
    this.#response.write(`data: ${JSON.stringify({ id: 'bench', choices: [{ index: 0, ...choice }] })}\n\n`)
  }
}

export const deltasOf = (text: string, length: number) => text.match(new RegExp(`[^]{1,${length}}`, 'g'))

/** Joins pieces until there are this many characters. */
export function textOf(length: number, piece: () => string) {
  let text = ''
  while (text.length < length) text += piece()
  return text
}
