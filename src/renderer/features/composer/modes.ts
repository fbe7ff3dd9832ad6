import type { AgentChoice } from '../../../shared/api/launching.ts'
import { type Mode, MODES } from '../../../shared/permissions.ts'
import { messages as sessionMessages } from '../../components/session/messages.ts'
import { useApi } from '../../data/api.ts'
import type { Option } from '../../ui/fields.tsx'
import { messages } from './messages.ts'

/**
 * Autonomous is offered only where the sandbox works, and only if all of `agents` have one. Finding out starts a
 * runtime, so it waits until `wanted`.
 */
export function useModeOptions(agents: AgentChoice[], wanted = true): Option<Mode>[] {
  const unconfined = agents.find(({ can }) => !can.sandbox)
  // Until the answer is in, the mode is on offer: a session that cannot have its sandbox refuses to run, and says why.
  const sandboxWorks = useApi('sandbox.support', {}, { enabled: wanted && !unconfined }).data?.enabled ?? true
  return MODES.map((value) => {
    const disabled = value === 'autonomous' && (unconfined !== undefined || !sandboxWorks)
    const label = sessionMessages.modes[value]
    return {
      value,
      disabled,
      label: !disabled ? label : unconfined ? messages.notWith(label, unconfined.name) : messages.needsSandbox(label),
    }
  })
}
