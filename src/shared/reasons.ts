import type { Reason } from './permissions.ts'

export const describeReason = (reason: Reason): string => [reason.code, reason.subject].filter(Boolean).join(': ')
export const describeRule = (rule: string): string => (rule.includes('(') ? rule : rule.replaceAll('-', ' '))
