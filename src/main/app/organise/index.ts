import type { Desk } from '../desk.ts'

export function registerOrganise(_desk: Desk): void {}
