import { asFields, asNumber, asText, type Fields } from '../../../shared/json.ts'
import { checksIn } from '../../../shared/shortfalls.ts'
import type { OpenCall } from '../live/open-calls.ts'
import type { RawEvent } from './raw-event.ts'

interface Command {
  call: OpenCall
  /** What the runtime answered when it left the command running. */
  answer: Fields
  /** A run has ended meanwhile, and recorded that answer. */
  recorded?: boolean
}

/** What the runtime tells the model when a command outlasts its wait, or was started in the background. */
export const isLeftRunning = (data: Fields): boolean =>
  data.success === true &&
  data.shellExecution === undefined &&
  /<command (?:started in [\w ]*background|with (?:shellId|id): \S+ (?:is still running|moved to background))[^<]*>\s*$/.test(
    asText(asFields(data.result).content)?.slice(-1000) ?? '',
  )

export const commandOf = ({ called }: OpenCall): string => String(asFields(called.data.arguments).command)

const WATCHES = /\bwatch(?:All)?(?![\w.=/-])/
const SERVES = /\b(?:dev|serve|server|runserver|start|preview)(?![\w/-])/
const LISTENS = /\b(?:localhost|127\.0\.0\.1|0\.0\.0\.0):\d|\blistening\b/i

/** Whether a command will probably end by itself: a check, or one that the agent meant to wait for and that is no server. */
export function willEnd(call: OpenCall): boolean {
  const target = commandOf(call)
  if (WATCHES.test(target)) return false
  const lastStep =
    target
      .split(/&&|;|\n/)
      .findLast((step) => step.trim())
      ?.trim() ?? ''
  if (checksIn({ kind: 'shell', target: lastStep }).length > 0) return true
  const { mode } = asFields(call.called.data.arguments)
  return mode !== 'async' && !SERVES.test(lastStep) && !LISTENS.test(call.output?.read().output ?? '')
}

const shellIdOf = (data: Fields): unknown => asFields(asFields(data.result).structuredContent).shellId

/** Commands that go on after their call was answered. Their calls stay open, so that each gets its own exit code. */
export class BackgroundCommands {
  readonly #byShell = new Map<unknown, Command>()

  /** False if the runtime gave no id to follow it by, or one that is in use. */
  add(call: OpenCall, answer: Fields): boolean {
    const shellId = shellIdOf(answer)
    if (shellId === undefined || this.#byShell.has(shellId)) return false
    this.#byShell.set(shellId, { call, answer })
    return true
  }

  calls(): OpenCall[] {
    return Array.from(this.#byShell.values(), ({ call }) => call)
  }

  byShell(): Map<string, OpenCall> {
    return new Map(Array.from(this.#byShell, ([shellId, { call }]) => [String(shellId), call]))
  }

  take(shellId: unknown): Command | undefined {
    const command = this.#byShell.get(shellId)
    this.#byShell.delete(shellId)
    return command
  }

  /** The command whose end this event tells of, if any. One that was stopped has no exit code. */
  takeEnded({ type, data }: RawEvent): (Command & { exitCode?: number }) | undefined {
    const notice = type === 'system.notification' ? asFields(data.kind) : undefined
    const shellId = notice ? notice.shellId : shellIdOf(data)
    const exitCode = asNumber((notice ?? asFields(data.shellExecution)).exitCode)
    const stopped = /^<command with id: \S+ stopped>/.test(asText(asFields(data.result).content) ?? '')
    const ended = exitCode !== undefined || stopped || asText(notice?.type)?.endsWith('_completed')
    const command = ended ? this.take(shellId) : undefined
    return command && { ...command, exitCode }
  }

  /** Each command is given once. It is still followed, so that a later run records its exit code. */
  unrecorded(): Command[] {
    const commands = [...this.#byShell.values()].filter(({ recorded }) => !recorded)
    for (const command of commands) command.recorded = true
    return commands
  }
}
