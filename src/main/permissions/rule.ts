import { DocketError } from '../../shared/errors.ts'

export function parseRule(pattern: string): { kind: string; body: string } {
  const [, kind, body] = /^(shell|read|write|url|mcp|tool)\((.+)\)$/.exec(pattern.trim()) ?? []
  if (!kind || !body) throw new DocketError('usage', `${pattern} is not a rule. Write one like shell(npm test *).`)
  return { kind, body }
}
