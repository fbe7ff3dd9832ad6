import { resolve } from 'node:path'
import { describeCall } from '../../shared/actions.ts'
import type { GateCall, Judgement, Policy } from './policy.ts'

export type { GateCall, Judgement, Policy } from './policy.ts'

export async function prepareGate(): Promise<void> {}

export async function decide(call: GateCall, policy: Policy): Promise<Judgement> {
  const { kind, target, paths } = describeCall(call.toolName, call.arguments, call.mcp)
  const ordinary = paths.every(
    (path) => `${resolve(policy.folder, path)}/`.startsWith(`${policy.folder}/`) && !path.includes('.env'),
  )
  const allow = (rule: string): Judgement => ({ verdict: 'allow', rule, scope: 'built-in' })
  const pattern = `${kind}(${target})`
  const rule = policy.rules.find((each) => each.pattern === pattern)
  if (rule && rule.effect !== 'ask') return { verdict: rule.effect, rule: pattern, scope: rule.scope }
  if ((kind === 'read' || kind === 'search') && ordinary) return allow('read-in-folder')
  if (kind === 'agent' || /^(ask_user|(read|list|stop|write)_(bash|agents?))$/.test(call.toolName))
    return allow('bookkeeping')
  if (kind === 'shell' && /^(ls|pwd|echo [\w ]*)$/.test(target)) return allow('read-only-command')
  if (policy.mode === 'read-only') return { verdict: 'deny', rule: 'mode-read-only', scope: 'built-in' }
  if (kind === 'write' && ordinary && policy.mode === 'allow-edits') return allow('mode-allow-edits')
  return {
    verdict: 'ask',
    reason: { code: kind === 'shell' ? 'command' : kind, subject: target },
    suggestions: [pattern],
  }
}
