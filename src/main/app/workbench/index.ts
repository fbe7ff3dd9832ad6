import type { Desk } from '../desk.ts'

export function registerWorkbench(_desk: Desk): void {}
