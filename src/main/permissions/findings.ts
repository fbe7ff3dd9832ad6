import { describeCall } from '../../shared/actions.ts'
import type { FindingKind } from '../../shared/findings.ts'
import type { GateCall } from './policy.ts'

export async function analyseCall(
  call: GateCall,
  folder: string | null,
): Promise<{ findings: FindingKind[]; hosts: string[] }> {
  const { kind, paths } = describeCall(call.toolName, call.arguments, call.mcp)
  const findings: FindingKind[] = kind === 'url' ? ['network'] : []
  if (folder && paths.some((path) => path.startsWith('/') && !path.startsWith(folder))) findings.push('outside-folder')
  return { findings, hosts: [] }
}
