// An agent would let a hook rewrite or approve a call behind the gate. So Docket runs such hooks, and passes on less.
import { execFile } from 'node:child_process'
import { asFields, asText, type Fields } from '../../../shared/json.ts'
import { findProgram } from '../../platform/programs.ts'
import { shellArguments } from '../../platform/shells.ts'
import { system, type System } from '../../platform/system.ts'

export interface CommandHook {
  command: string
  /** With these, `command` is a program, and no shell reads it. */
  args?: string[]
  /** The system's own, if left out. */
  shell?: System['shell']
  matcher?: string
  timeoutSeconds?: number
}

/** Where a relayed hook runs. */
export interface HookProcess {
  cwd: string
  env: Record<string, string>
}

/** A gate's hook that times out denies its call, and a person may be away for days. */
export const GATE_PATIENCE_SECONDS = 14 * 86_400

const DEFAULT_SECONDS = 600
const BLOCKING_EXIT_CODE = 2

async function argumentsOf(
  { command, args, shell = system.shell }: CommandHook,
  { env }: HookProcess,
): Promise<string[]> {
  if (!args) return shellArguments(command, shell, env.PATH)
  const expand = (word: string): string => word.replace(/\$\{(\w+)\}/g, (whole, name: string) => env[name] ?? whole)
  const found = await findProgram(expand(command), env.PATH)
  return [found?.command ?? expand(command), ...(found?.args ?? []), ...args.map(expand)]
}

/** The hook's answer. Plain output is returned as `text`, and a hook that fails has no opinion. */
export async function runHook(hook: CommandHook, input: Fields, place: HookProcess): Promise<Fields> {
  const [program = '', ...args] = await argumentsOf(hook, place)
  const timeout = (hook.timeoutSeconds ?? DEFAULT_SECONDS) * 1000
  return new Promise((resolve) => {
    const child = execFile(program, args, { ...place, timeout, windowsHide: true }, (error, output, errors) => {
      if (error) return resolve(error.code === BLOCKING_EXIT_CODE ? { decision: 'block', reason: errors } : {})
      try {
        resolve(asFields(JSON.parse(output)))
      } catch {
        resolve({ text: output.trim() })
      }
    })
    child.stdin?.on('error', () => undefined).end(JSON.stringify(input))
  })
}

/** A matcher is a list of whole names, or else a regular expression. */
export function matches(matcher: string | undefined, names: string[]): boolean {
  if (!matcher || matcher === '*') return true
  if (/^[\w|]+$/.test(matcher)) return names.some((name) => matcher.split('|').includes(name))
  try {
    return names.some((name) => new RegExp(matcher).test(name))
  } catch {
    return false
  }
}

/** Why one of the hooks before a call refuses it. They can do nothing else. `names` are those that the tool goes by. */
export async function objection(
  hooks: CommandHook[],
  names: string[],
  input: Fields,
  place: HookProcess,
): Promise<string | undefined> {
  const answers = hooks.filter(({ matcher }) => matches(matcher, names)).map((hook) => runHook(hook, input, place))
  for (const { decision, reason, hookSpecificOutput } of await Promise.all(answers)) {
    const { permissionDecision, permissionDecisionReason = reason } = asFields(hookSpecificOutput)
    if (decision === 'block' || permissionDecision === 'deny')
      return asText(permissionDecisionReason)?.trim() || 'A hook refused this call.'
  }
  return undefined
}

export const beforeCall = (permissionDecision: 'allow' | 'deny', more: Fields): Fields => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, ...more },
})

export const denying = (reason: string): Fields => beforeCall('deny', { permissionDecisionReason: reason })
