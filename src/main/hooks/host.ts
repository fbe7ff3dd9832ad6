// The host answers every attached agent's hooks. Its socket carries calls and news, and never an approval: the agent
// runs as the same user, and could send one.
import { hash } from 'node:crypto'
import { rmSync, writeFileSync } from 'node:fs'
import type { IncomingMessage, Server, ServerResponse } from 'node:http'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { DocketError, messageOf } from '../../shared/errors.ts'
import { asFields, asText } from '../../shared/json.ts'
import { passedVariables } from '../agents/hook-callers.ts'
import type { HookReply } from '../agents/hooks.ts'
import { hookFolder } from '../config/attachments.ts'
import type { AskPerson } from '../gate/asking.ts'
import { type Ancestor, ancestorsFrom } from '../platform/ancestors.ts'
import { privateFolder } from '../platform/paths.ts'
import { prepareGate } from '../policy/calls/decide.ts'
import { jsonForShell } from '../platform/shells.ts'
import { denial, PASS } from './checkpoint.ts'
import { refreshHookClients } from './install.ts'
import type { Caller, HookedAdapter, HostSetup } from './request.ts'
import { AttachedSessions, hookedAdapter, report } from './sessions.ts'
import { type HostInfo, listen, tellHost } from './socket.ts'

/** Far above what a model writes in one call. */
const LARGEST_PAYLOAD_BYTES = 64e6
/** The client takes less than a byte a second for a host that hangs. */
const HEARTBEAT = { ms: 2000, text: '........' }
const DRAIN_MS = 1000
const LOCK_RETRY_MS = 30
const LOCK_PATIENCE_MS = 15_000

async function readPayload(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = []
  let bytes = 0
  for await (const chunk of request as AsyncIterable<Buffer>)
    if ((bytes += chunk.length) <= LARGEST_PAYLOAD_BYTES) chunks.push(chunk)
  if (bytes > LARGEST_PAYLOAD_BYTES) throw new Error('The call is larger than 64 MB.')
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)))
  } catch {
    // The parser's message would quote the payload, which may hold a secret.
    throw new Error('The hook’s payload is not JSON.')
  }
}

function callerOf({ headers }: IncomingMessage, { hooks }: HookedAdapter): Caller {
  const valueOf = (name: string): string | undefined =>
    Buffer.from(asText(headers[`x-env-${name.toLowerCase()}`]) ?? '', 'latin1').toString() || undefined
  const names = passedVariables(hooks)
  let ancestors: Promise<Ancestor[]> | undefined
  return {
    env: Object.fromEntries(names.map((name) => [name, valueOf(name)])),
    ancestors: () => (ancestors ??= ancestorsFrom(Number(headers['x-parent']))),
  }
}

export class Host {
  readonly #setup: HostSetup
  readonly #kind: HostInfo['kind']
  readonly #sessions: AttachedSessions
  readonly #answering = new Map<ServerResponse, Promise<void>>()
  readonly #closing = new AbortController()
  readonly #closed = Promise.withResolvers<void>()
  /** Resolves once the host has let go of its sessions and its lock. */
  readonly closed = this.#closed.promise
  #server?: Server

  constructor(setup: HostSetup) {
    this.#setup = setup
    this.#kind = setup.ask ? 'window' : 'headless'
    this.#sessions = new AttachedSessions({ ...setup, ask: setup.ask && this.#untilClosing(setup.ask) })
  }

  /** False when another host is at work. The window's takes the place of a headless one. */
  async start(): Promise<boolean> {
    const { store } = this.#setup.core
    const starting = join(privateFolder(hookFolder(store.home)), 'starting')
    // Hooks wait for a host that has left this mark, instead of starting another.
    writeFileSync(starting, '')
    prepareGate().catch(report)
    return this.#listen().finally(() => rmSync(starting, { force: true }))
  }

  async #listen(): Promise<boolean> {
    const { store } = this.#setup.core
    for (const deadline = Date.now() + LOCK_PATIENCE_MS; !(await store.write.claimHost()); await delay(LOCK_RETRY_MS)) {
      const other = await tellHost(store.home, this.#kind === 'window' ? 'stop' : 'ping')
      if (other?.kind === 'window' || other?.kind === this.#kind) return false
      if (Date.now() > deadline)
        throw new DocketError('host-hangs', 'Another host holds the lock, and does not answer.')
    }
    try {
      refreshHookClients(store.home)
      await this.#sessions.start()
      this.#server = await listen(store.home, (request, response) => this.#route(request, response))
      return true
    } catch (error) {
      await this.close()
      throw error
    }
  }

  /** A hook that is cut off here sends its request to the next host, so no call is lost or decided by the closing. */
  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return this.closed
    this.#closing.abort()
    this.#server?.close()
    await Promise.race([Promise.all(this.#answering.values()), delay(DRAIN_MS, undefined, { ref: false })])
    for (const response of this.#answering.keys()) response.destroy()
    await this.#sessions.close()
    await this.#setup.core.store.write.releaseHost().catch(report)
    this.#closed.resolve()
  }

  #untilClosing(ask: AskPerson): AskPerson {
    const closing = this.#closing.signal
    return async (request, signal) => {
      const answer = closing.aborted ? undefined : await ask(request, AbortSignal.any([signal, closing]))
      return answer && !closing.aborted ? answer : new Promise(() => undefined)
    }
  }

  #route(request: IncomingMessage, response: ServerResponse): void {
    const [, order, agent = '', event = ''] = request.url?.split('/') ?? []
    const adapter = hookedAdapter(agent)
    const info = JSON.stringify({ kind: this.#kind, pid: process.pid })
    response.setHeader('connection', 'close')
    if (this.#closing.signal.aborted) response.destroy()
    else if (order === 'stop' && this.#kind === 'headless') void this.close().then(() => response.end(info))
    else if (order === 'stop' || order === 'ping') response.end(info)
    else if (order !== 'hook' || !adapter) response.writeHead(404).end()
    else {
      const answered = this.#answer(adapter, event, request, response).catch(report)
      this.#answering.set(
        response,
        answered.finally(() => this.#answering.delete(response)),
      )
    }
  }

  /** The body is any number of dots, then `=` and what the hook must print. */
  async #answer(
    adapter: HookedAdapter,
    name: string,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const gone = new AbortController()
    const heartbeat = setInterval(() => response.write(HEARTBEAT.text), HEARTBEAT.ms)
    response.on('close', () => {
      clearInterval(heartbeat)
      if (!response.writableEnded && !this.#closing.signal.aborted) gone.abort()
    })
    const reply = await this.#reply(adapter, name, request, gone.signal).catch((error: unknown) => {
      if (this.#closing.signal.aborted) return undefined
      report(error)
      const remedy = `If this goes on, the user can run "docket detach ${adapter.id}".`
      return name === adapter.hooks.gateEvent ? denial(`It could not be judged: ${messageOf(error)} ${remedy}`) : PASS
    })
    clearInterval(heartbeat)
    if (reply) response.end(`=${jsonForShell(adapter.hooks.encode(name, reply))}`)
    else response.destroy()
  }

  async #reply(adapter: HookedAdapter, name: string, request: IncomingMessage, gone: AbortSignal): Promise<HookReply> {
    const { hooks } = adapter
    const caller = callerOf(request, adapter)
    const decoded = hooks.decode(name, asFields(await readPayload(request)))
    if (name === hooks.gateEvent && decoded?.type !== 'before-tool')
      throw new Error('The hook’s payload names no call.')
    if (!decoded) return PASS
    const event = (await hooks.refine?.(decoded, caller)) ?? decoded
    // With the call in it, an id that is used twice cannot put another call in the first one's place on record.
    const given = asText(request.headers['x-request']) ?? crypto.randomUUID()
    const id = hash('sha256', JSON.stringify([given, 'call' in event && event.call])).slice(0, 32)
    return this.#sessions.handle(adapter, { id, event, caller, gone })
  }
}
