import type { Desk } from '../desk.ts'

export function registerAudit(_desk: Desk): void {}
