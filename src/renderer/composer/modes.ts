import { type Mode, MODES } from '../../shared/permissions.ts'
import { messages as sessionMessages } from '../sessions/messages.ts'
import type { Option } from '../ui/fields.tsx'
import { messages } from './messages.ts'

export const modeOptions = (sandboxed: boolean): Option<Mode>[] =>
  MODES.map((value) => {
    const disabled = value === 'autonomous' && !sandboxed
    const label = sessionMessages.modes[value]
    return { value, disabled, label: disabled ? messages.needsSandbox(label) : label }
  })
