import { agentName } from '../../data/agent-names.ts'
import type { Option } from '../../ui/fields.tsx'
import { projectName } from './status.ts'

export const plainOptions = (values: string[]): Option<string>[] => values.map((value) => ({ value, label: value }))

export const agentOptions = (agents: string[]): Option<string>[] =>
  agents.map((value) => ({ value, label: agentName(value) }))

/** Projects that share a name go by their whole paths. */
export function projectOptions(projects: string[]): Option<string>[] {
  const byName = Map.groupBy(projects, projectName)
  return projects.map((value) => ({
    value,
    label: byName.get(projectName(value))?.length === 1 ? projectName(value) : value,
  }))
}
