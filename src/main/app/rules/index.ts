import type { Desk } from '../desk.ts'

export function registerRules(_desk: Desk): void {}
