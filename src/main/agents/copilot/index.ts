import type { AgentAdapter } from '../adapter.ts'
import { describeWith } from '../tools.ts'
import { system } from '../../platform/system.ts'
import { hooks } from './hooks.ts'
import { stateRoot } from './folders.ts'
import { logs } from './log/format.ts'
import { withoutExitNote } from './payloads.ts'
import { TOOLS } from './tools.ts'

export const copilot: AgentAdapter = {
  id: 'copilot',
  name: 'Copilot CLI',
  tracingProvider: 'github.copilot',
  settingsFiles: ['.copilot', '.github/copilot', '.github/hooks', '.mcp.json'],
  instructionFiles: [
    'AGENTS.md',
    'CLAUDE.md',
    'GEMINI.md',
    '.claude/CLAUDE.md',
    '.github/copilot-instructions.md',
    '.github/instructions/',
  ],
  usualTools: {
    shell: system.shell,
    read: 'view',
    write: 'edit',
    url: 'web_fetch',
  },
  describe: (call) => describeWith(TOOLS, call),
  withoutExitNote,
  hooks,
  logs,
  launch: {
    capabilities: {
      coverage: 'every-call',
      rewrite: true,
      batchesCalls: true,
      sandbox: true,
      steer: true,
      rewind: true,
      fork: true,
      compact: true,
      questions: true,
      plans: true,
    },
    stateRoot,
    personalFolders: ['.copilot/skills'],
    projectFolders: ['.github/prompts', '.github/skills', '.claude/commands', '.claude/skills'],
    load: async () => (await import('./launcher.ts')).launcher,
  },
}
