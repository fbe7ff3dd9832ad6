import type { Desk } from '../desk.ts'
import { handle } from '../ipc.ts'

const servers = () => import('../../integrations/mcp-servers.ts')
const agents = () => import('../../integrations/custom-agents.ts')

export function registerTools({ page, dialogs }: Desk): void {
  function changed(): void {
    for (const topic of ['settings', 'keys']) page.changed(topic)
  }

  handle('mcp.save', async ({ server, secrets }) => {
    const { confirmProgram } = await import('./confirm.ts')
    await (await servers()).saveServer(server, secrets, (program) => confirmProgram(dialogs, program))
    changed()
  })
  handle('mcp.setEnabled', async ({ id, enabled }) => {
    const { setServerEnabled } = await servers()
    setServerEnabled(id, enabled)
    changed()
  })
  handle('mcp.remove', async ({ id }) => {
    await (await servers()).removeServer(id)
    changed()
  })
  handle('mcp.test', async ({ id }) => (await import('../../copilot/mcp-tools.ts')).listServerTools(id))
  handle('customAgents.save', async ({ agent }) => {
    const { saveCustomAgent } = await agents()
    saveCustomAgent(agent)
    changed()
  })
  handle('customAgents.remove', async ({ id }) => {
    const { removeCustomAgent } = await agents()
    removeCustomAgent(id)
    changed()
  })
}
