// How the window, the reports and the command line word a decision.
import { defineMessages } from './i18n.ts'
import { decisionClass } from './projection/calls.ts'
import { describeReason } from './reasons.ts'
import type { Call, DecisionClass } from './views.ts'

/** What to call whoever answered. Reports and other people's records say "a person", since anyone may read them. */
export type Person = 'you' | 'a person'

export const decisionWords = defineMessages({
  en: {
    /** As the subject of a sentence. */
    who: (person: Person): string => (person === 'you' ? 'You' : 'A person'),
    allowedBy: (person: Person) => `Allowed by ${person}`,
    deniedBy: (person: Person) => `Denied by ${person}`,
    classes: {
      'allowed-by-rule': 'Allowed by rule',
      allowed: 'Allowed',
      denied: 'Denied',
      unanswered: 'Unanswered',
      none: 'No decision on record',
    },
    denials: {
      rule: 'Denied by rule',
      unattended: 'Denied: nobody to ask',
      system: 'Denied by the system',
      agent: "Denied by the agent's settings",
    },
    allowedByAgent: "Allowed by the agent's settings",
    allowedByMode: (mode: string) => `Allowed by mode “${mode}”`,
    inMode: (label: string, mode: string) => `${label}, in mode “${mode}”`,
    noneShort: 'No decision',
    waiting: 'Waiting for you',
    bypassed: 'Ran with no decision',
    byRule: (rule: string) => `Auto-allowed: ${rule}`,
  },
  zh: {
    who: (person) => (person === 'you' ? '你' : '有人'),
    allowedBy: (person) => (person === 'you' ? '由你允许' : '由人允许'),
    deniedBy: (person) => (person === 'you' ? '由你拒绝' : '由人拒绝'),
    classes: {
      'allowed-by-rule': '由规则允许',
      allowed: '已允许',
      denied: '已拒绝',
      unanswered: '未答复',
      none: '没有决定记录',
    },
    denials: { rule: '由规则拒绝', unattended: '已拒绝：无人可问', system: '由系统拒绝', agent: '由智能体的设置拒绝' },
    allowedByAgent: '由智能体的设置允许',
    allowedByMode: (mode) => `由“${mode}”模式允许`,
    inMode: (label, mode) => `${label}（“${mode}”模式）`,
    noneShort: '无决定',
    waiting: '等待你处理',
    bypassed: '未经决定即执行',
    byRule: (rule) => `自动允许：${rule}`,
  },
})

/** The label of a class of decisions, for totals and filters. */
export const classLabel = (kind: DecisionClass, person: Person = 'a person'): string =>
  kind === 'allowed-by-user' ? decisionWords.allowedBy(person) : decisionWords.classes[kind]

/** Where nobody is known to have been asked, the agent's mode is the best account of why a call ran. */
export const withMode = (label: string, { mode }: Call): string => (mode ? decisionWords.inMode(label, mode) : label)

/** The label of one call's decision. Unlike its class, it says who denied. */
export function decisionLabel(call: Call, person: Person = 'a person'): string {
  if (call.verdict === 'allowed' && call.by === 'agent')
    return call.mode ? decisionWords.allowedByMode(call.mode) : decisionWords.allowedByAgent
  if (call.verdict === 'none') return withMode(decisionWords.classes.none, call)
  if (call.verdict !== 'denied' || !call.by) return classLabel(decisionClass(call), person)
  return call.by === 'user' ? decisionWords.deniedBy(person) : decisionWords.denials[call.by]
}

/** A decision with its rule, wait and reason, for the command line, which is in English only. */
export function decisionDetails(
  { verdict, by, mode, rule, reason, waitedMs }: Pick<Call, 'verdict' | 'by' | 'mode' | 'rule' | 'reason' | 'waitedMs'>,
  person: Person = 'you',
): string {
  const who = {
    user: ` by ${person}`,
    rule: ` by rule ${rule}`,
    unattended: ', unattended',
    system: ' by the system',
    agent: ` by the agent's ${mode ? `mode ${mode}` : 'settings'}`,
    '': '',
  }[by ?? '']
  const remembered = by === 'user' && rule ? `, remembered as ${rule}` : ''
  const waited = waitedMs ? ` after ${(waitedMs / 1000).toFixed(1)} s` : ''
  return verdict === 'none'
    ? `no decision${mode ? `, in mode ${mode}` : ''}`
    : `${verdict}${who}${waited}${remembered}${reason ? ` (${describeReason(reason)})` : ''}`
}
