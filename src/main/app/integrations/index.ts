import type { Desk } from '../desk.ts'

export function registerIntegrations(_desk: Desk): void {}
