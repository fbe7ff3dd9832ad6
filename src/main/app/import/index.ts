import type { Desk } from '../desk.ts'

export function registerImport(_desk: Desk): void {}
