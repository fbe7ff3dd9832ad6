import type { Desk } from '../desk.ts'

export function registerTimeline(_desk: Desk): void {}
