import { claude } from './claude.ts'
import { codex } from './codex.ts'
import { copilot } from './copilot.ts'
import type { Format } from './format.ts'

export const FORMATS: Format[] = [copilot, claude, codex]
